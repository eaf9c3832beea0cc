"""Joins the game, the seats, the pictures and the sockets. All of it runs on the GUI thread."""

from collections.abc import Collection, Iterable
from copy import deepcopy
from dataclasses import replace
from random import Random, SystemRandom

from PySide6.QtCore import QObject, Signal

from masume.core.editing.patch import Patch
from masume.core.errors import Refusal
from masume.core.game.game import Game
from masume.core.game.player.questions import PlayerQuestion
from masume.core.i18n import _
from masume.core.model.grid import Spot
from masume.core.table.intents import MoveRequest
from masume.core.table.invitation import Invitation
from masume.core.table.protocol import (
    PingMessage,
)
from masume.core.table.seats import Seats
from masume.gui.player_view.player_scene import PlayerScene
from masume.gui.render.render_queue import RenderQueues
from masume.gui.table.board_frames import BoardFrames
from masume.gui.table.devices import Device, Devices
from masume.gui.table.guards import USUAL_LIMITS, ServerLimits
from masume.gui.table.pictures import TablePictures
from masume.gui.table.server import TableServer, listen
from masume.gui.table.table_mode import TableMode

_KEY_BYTES = 16


class TableHost(QObject):
    """The host is the table as the GM runs it. It listens to nothing until it is opened."""

    changed = Signal()
    """The invitation, a seat, a setting or a move that awaits approval has changed."""
    played = Signal()
    """The shown map has taken a step, or a player has answered without changing it."""
    knocked = Signal(object)
    """This `Seat` has asked to join."""
    noticed = Signal(str)
    """Only the GM may read this."""
    pinged = Signal(object, int, str)
    """A player of this name has pointed at a spot of a floor, which is numbered as the players know it."""

    def __init__(
        self,
        render_queues: RenderQueues,
        parent: QObject | None = None,
        *,
        random: Random | None = None,
        limits: ServerLimits = USUAL_LIMITS,
        other_names: Collection[str] = (),
    ) -> None:
        """Only tests give the last three. `other_names` are host names to accept besides the address."""
        super().__init__(parent)
        random = random or SystemRandom()
        self.seats = Seats(random)
        self.anyone_arrived = False
        """This says whether any device has reached the present address."""
        self._limits, self._other_names, self._mode = limits, other_names, TableMode()
        self._server: TableServer | None = None
        self._pictures = TablePictures(render_queues, random.randbytes(_KEY_BYTES), self)
        self._scene: PlayerScene | None = None
        self._frames: BoardFrames | None = None
        self._pinger = ""
        """This is the name of the player whose ping is being put on the scene."""
        self._devices = devices = Devices(self.seats, self._mode, self._pictures, render_queues, limits, self)
        devices.greeted.connect(self._note_arrival)
        devices.changed.connect(self._seats_changed)
        devices.pinged.connect(self._player_pinged)
        devices.knocked.connect(self.knocked)
        devices.noticed.connect(self.noticed)
        devices.intent_answered.connect(self.played)

    # Opening and closing.

    @property
    def invitation(self) -> Invitation | None:
        server = self._server
        return Invitation(server.host, server.port, self.seats.secret) if server else None

    def open(self, host: str, port: int | None = None) -> Invitation:
        """Starts to listen on one address with a new secret, or raises a `Refusal` and changes nothing."""
        old = self._server
        if not (old and old.host == host and port in (None, old.port)):
            self._server = TableServer(
                listen(host, port), self._pictures.store, self._devices.wake, self._limits, self._other_names
            )
            self.anyone_arrived = False
            if old:
                old.stop()
        return self.renew_invitation()

    def renew_invitation(self) -> Invitation:
        """Makes the last code useless to any device that has not scanned it yet."""
        self.seats.renew_secret()
        self.changed.emit()
        assert self.invitation
        return self.invitation

    def close(self) -> None:
        """Says goodbye to every device, forgets every seat, and stops listening."""
        if server := self._server:
            self._server = None
            for device in self._devices:
                self._devices.remove(device, "ended")
            server.stop()
            self._pictures.stop()
            if self._frames:
                self._frames.stop()
            self._mode.paused = False
            self._seats_changed()

    @property
    def busy(self) -> bool:
        """Says whether anything is queued or being drawn. An intent that is held does not count."""
        drawing = self._pictures.busy or bool(self._frames and self._frames.busy)
        return drawing or self._devices.busy

    def _note_arrival(self) -> None:
        self.anyone_arrived = True

    # What the GM decides.

    def admit(self, seat_id: str, token_ids: Iterable[str] = ()) -> None:
        """Admits a device with these tokens of the shown map, in place of any that it had."""
        device = self._devices.find(self.seats.admit(seat_id, token_ids).id)
        request = device.feed.intents.request
        self._devices.outdate(device)
        if request and request.token not in device.seat.token_ids:
            device.queue.decide_move(False)
        self._seats_changed()

    def remove(self, seat_id: str) -> None:
        """Turns a device away, or takes its seat from it."""
        self._devices.remove(self._devices.find(seat_id), "removed")
        self._seats_changed()

    @property
    def paused(self) -> bool:
        return self._mode.paused

    def pause(self, paused: bool) -> None:
        self._mode.paused = paused
        self._refresh_all()
        self.changed.emit()

    @property
    def approving_moves(self) -> bool:
        return self._mode.approving_moves

    def approve_moves(self, approving: bool) -> None:
        self._mode.approving_moves = approving
        self._refresh_all()
        self.changed.emit()

    @property
    def move_requests(self) -> list[MoveRequest]:
        return [request for device in self._devices if (request := device.feed.intents.request)]

    def decide(self, request_id: str, allow: bool) -> None:
        """Makes or turns down a move that awaits approval."""
        for device in self._devices:
            if (request := device.feed.intents.request) and request.id == request_id:
                device.queue.decide_move(allow)
                self.changed.emit()
                return
        raise Refusal(_("That move no longer waits for approval."), "no-such-request")

    def questions_of(self, seat_id: str) -> list[PlayerQuestion]:
        """Returns what a seat's player has yet to answer. Asking uses up none of the seat's ids."""
        device, game = self._devices.find(seat_id), self._mode.game
        if not (game and device.seat.token_ids):
            return []
        return deepcopy(device.feed.intents.questions).of(game.known_map(device.seat.token_ids))

    # What the board shows.

    def use_scene(self, scene: PlayerScene) -> None:
        """Takes the scene that browsers show as the board, and on which everybody's pings meet."""
        self._scene, self._frames = scene, BoardFrames(scene, self._pictures.store, self)
        self._frames.changed.connect(self._show_frame)
        scene.pinged.connect(self._scene_pinged)
        scene.changed.connect(self._devices.let_board_paint)

    def present(self, game: Game | None, blackout: bool = False, frozen: bool = False) -> None:
        """Says which game the players are shown, if any, and whether it is blacked out or frozen."""
        mode = self._mode
        if mode == replace(mode, game=game, blackout=blackout, frozen=frozen):
            return
        if frozen and game is mode.game and not blackout:
            # Even a phone that is asleep must wake to the moment of the freeze, and to nothing later.
            for device in self._devices:
                device.feed.update_view()
        earlier, mode.game, mode.blackout, mode.frozen = mode.game, game, blackout, frozen
        if game is not earlier:
            self._turn_from(earlier)
        self._refresh_all()

    def _turn_from(self, earlier: Game | None) -> None:
        if earlier:
            earlier.document.settled_listeners.remove(self._stepped)
            earlier.own_dice = frozenset()
        if game := self._mode.game:
            game.document.settled_listeners.append(self._stepped)
            self._mode.unseen_turn.follow(game)
        self.seats.follow(game.document if game else None)
        for device in self._devices:
            device.feed.forget_map()
            device.queue.decide_move(False)
        self._seats_changed()

    def _stepped(self, _patch: Patch) -> None:
        before = [seat.token_ids for seat in self.seats]
        self.seats.follow(self._mode.game.document if self._mode.game else None)
        self._follow_unseen_turn()
        self._devices.follow_step()
        self.played.emit()
        if before != [seat.token_ids for seat in self.seats]:
            self._seats_changed()

    def _follow_unseen_turn(self) -> None:
        turn, game = self._mode.unseen_turn, self._mode.game
        withheld = turn.withholds
        if game:
            turn.follow(game)
        if not (self._mode.live_game and self.seats.admitted):
            turn.let_out()
        if self._frames:
            self._frames.hold_back(turn.withholds)
        if turn.withholds and not withheld:
            self.noticed.emit(
                _("The phones are waiting for you to end a turn that the players do not know of.")
            )

    def _seats_changed(self) -> None:
        admitted = self.seats.admitted
        if game := self._mode.game:
            # A phone sleeps between its turns, so its rolls wait for it whether or not it is connected.
            game.own_dice = frozenset(token_id for seat in admitted for token_id in seat.token_ids)
        if self._frames:
            self._frames.watch(any(seat.role == "board" and seat.connected for seat in admitted))
            self._mode.frame = self._frames.frame
        self.changed.emit()

    def _refresh_all(self) -> None:
        """Tells every device of a change in how the table is run, which nothing may withhold."""
        self._mode.unseen_turn.let_out()
        if self._frames:
            self._frames.hold_back(False)
        for device in self._devices:
            self._devices.refresh_soon(device)

    def _show_frame(self) -> None:
        self._mode.frame = self._frames.frame if self._frames else None
        for device in self._devices:
            if device.seat.role == "board":
                device.feed.send_changes()

    # Pings.

    def _player_pinged(self, device: Device, spot: Spot) -> None:
        view, name = device.feed.view, device.seat.name
        if not (view and self._mode.live_game):
            return
        if self._scene:
            self._scene.wanted.emit()
        if self._scene and self._scene.floor == view.floor:
            self._pinger = name
            self._scene.ping(spot)
        else:
            self._send_ping(spot, view.floor, name)
        self.pinged.emit(spot, view.floor, name)

    def _scene_pinged(self, spot: Spot) -> None:
        name, self._pinger = self._pinger, ""
        if self._scene:
            self._send_ping(spot, self._scene.floor, name)

    def _send_ping(self, spot: Spot, floor: int, name: str) -> None:
        if self._mode.name != "dark":
            for device in self._devices:
                if device.seat.admitted and device.feed.shown_floor == floor:
                    device.feed.send(PingMessage(at=(round(spot[0], 2), round(spot[1], 2)), name=name))
