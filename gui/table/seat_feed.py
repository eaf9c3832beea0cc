"""Puts together all that one seat is shown, and sends its device whatever has changed."""

from masume.core.game.game import Game
from masume.core.i18n import _, in_language
from masume.core.model.grid import Rect
from masume.core.table.intents import SeatIntents
from masume.core.table.protocol import (
    LookIntent,
    SeatFace,
    SeatFrame,
    SeatShade,
    SeatSprite,
    SeatStatus,
    SeatTile,
    ServerMessage,
    StateValue,
)
from masume.core.table.seat_view import SeatView, SeatViewer
from masume.core.table.seats import Seat
from masume.core.table.state_stream import StateStream
from masume.gui.table.connection import Connection
from masume.gui.table.pictures import TablePictures, Viewport
from masume.gui.table.table_mode import TableMode


class SeatFeed:
    """A feed lasts as long as its seat, so a device that comes back finds its aliases and replies again."""

    def __init__(self, seat: Seat, mode: TableMode, pictures: TablePictures) -> None:
        self.seat, self._mode, self._pictures = seat, mode, pictures
        self.connection: Connection | None = None
        self.intents = SeatIntents()
        self.view: SeatView | None = None
        """This is what the player was last allowed to see. It stands still while the table is frozen."""
        self.stale = True
        """The game has changed since the view was made."""
        self._focus: str | None = None
        self._viewer, self._stream = SeatViewer(self.intents.questions), StateStream()
        self._viewport: Viewport | None = None
        self._token_pictures: dict[str, StateValue] = {}

    def attach(self, connection: Connection | None) -> None:
        """Turns to another connection, which will begin with a snapshot, or to none."""
        self.connection, self._stream, self._viewport = connection, StateStream(), None
        self.seat.connected = connection is not None
        self._pictures.forget(self.seat.id)

    def forget_map(self) -> None:
        self.view, self._focus, self.stale = None, None, True
        self._viewer.forget()
        self._pictures.forget(self.seat.id)

    def send(self, message: ServerMessage) -> None:
        if self.connection:
            self.connection.send(message)

    def look(self, intent: LookIntent) -> None:
        self._viewport = Viewport(Rect(*intent.at, intent.width, intent.height), intent.pixels)
        self._ask_for_ground()

    def focus_on(self, alias: str) -> None:
        """Follows another of the seat's own tokens from the next view on."""
        token_id = self.view and self.view.aliases.tokens.find(alias)
        if token_id in self.seat.token_ids:
            self._focus = token_id

    @property
    def shown_floor(self) -> int | None:
        """Returns the floor that the device shows, as the players number it, if it shows any."""
        if self.seat.role == "board":
            frame = self._mode.frame
            return frame.floor if frame and frame.rect else None
        return self.view.floor if self.view else None

    @property
    def _game_to_show(self) -> Game | None:
        return None if self._mode.unseen_turn.withholds else self._mode.live_game

    def update_view(self) -> None:
        """Makes the view afresh, if it is stale and the table is live."""
        game, seat = self._game_to_show, self.seat
        if self.stale and game and seat.admitted and seat.role == "player":
            self.stale = False
            self._take(self._viewer.view(game, seat.token_ids, seat.language, self._focus))

    def _take(self, view: SeatView) -> None:
        if not (self.view and self.view.on_map is view.on_map):
            self._token_pictures = self._draw_tokens(view)
        self.view = view

    def send_map_first(self) -> None:
        """Sends where everybody now stands, ahead of the `refresh` that must follow.

        A seat whose turn has begun or ended gets everything at once.
        """
        game, seat = self._game_to_show, self.seat
        if not (self.connection and self.stale and game and self.view):
            return
        if view := self._viewer.quick_view(self.view, game, seat.token_ids, seat.language, self._focus):
            self._take(view)
            self.send_changes()
        else:
            self.refresh()

    def refresh(self) -> None:
        """Brings the device up to date. The ground follows as it is drawn."""
        if self.connection:
            self.update_view()
            self._ask_for_ground()
            self.send_changes()

    def send_changes(self) -> None:
        if self._mode.unseen_turn.withholds:
            return
        if self.connection and self.seat.admitted and (message := self._stream.message_for(self._state())):
            self.connection.send(message)

    def _ask_for_ground(self) -> None:
        if self.view and self._viewport and self._mode.name != "dark":
            self._pictures.show(
                self.seat.id, self.view.copy, self.view.floor, self._viewport, self.view.scene
            )
        else:
            self._pictures.forget(self.seat.id)

    def _state(self) -> dict[str, StateValue]:
        if self.seat.role == "board":
            return self._board_state()
        mode, request = self._mode, self.intents.request
        status = SeatStatus(name=self.seat.name, role="player", mode=mode.name)
        if self.view is None or mode.name == "dark":
            return {"status": status}
        with in_language(self.seat.language):
            pending = _("Your move waits for the GM.") if request else self.view.pending
        status = status.model_copy(update={"needs_approval": mode.approving_moves, "pending": pending})
        return {"status": status, **self.view.state, **self._token_pictures, **self._ground()}

    def _board_state(self) -> dict[str, StateValue]:
        """Returns the board's frame alone. The scene has already applied any blackout or freeze to it."""
        frame = self._mode.frame
        dark = frame is None and self._mode.name == "dark"
        status = SeatStatus(name=self.seat.name, role="board", mode="dark" if dark else "playing")
        return {
            "status": status,
            **({"frame": SeatFrame(picture=frame.picture, rect=frame.rect)} if frame else {}),
        }

    def _draw_tokens(self, view: SeatView) -> dict[str, StateValue]:
        aliases, values = view.aliases.tokens, dict[str, StateValue]()
        drawn = self._pictures.tokens(view.creatures, view.floor)
        for layer, (token_id, (picture, rect, disc)) in enumerate(drawn.items()):
            alias = aliases.alias(token_id)
            values[f"sprite/{alias}"] = SeatSprite(
                token=alias, picture=picture, rect=rect, disc=disc, layer=layer
            )
        for token in view.creatures.tokens.values():
            alias = aliases.alias(token.id)
            values[f"face/{alias}"] = SeatFace(
                token=alias, picture=self._pictures.face(view.creatures, token)
            )
        return values

    def _ground(self) -> dict[str, StateValue]:
        tiles, shade = self._pictures.of(self.seat.id)
        values: dict[str, StateValue] = {
            f"tile/{column},{row}": SeatTile(
                ground=tile.ground, draft=tile.draft, over=tile.over, seen=tile.seen, rect=_floats(tile.rect)
            )
            for (column, row), tile in tiles.items()
        }
        if shade:
            values["shade"] = SeatShade(picture=shade.picture, grey=shade.grey, rect=_floats(shade.rect))
        return values


def _floats(rect: Rect) -> tuple[float, float, float, float]:
    return rect.x, rect.y, rect.width, rect.height
