"""Paints the board's picture. It is handed the players' copy of a map, and never the GM's.

The players' window and the GM's preview both show it, so they cannot differ. Whatever stands still is kept
as one image, and a frame of a glide or a ping touches only the few pixels that move.
"""

import time
from collections.abc import Collection, Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QPainter, QPainterPath

from masume.core.model.floors import floor_numbers, floor_view
from masume.core.model.grid import Rect, Spot
from masume.core.model.map import Map
from masume.core.model.tokens import Token
from masume.core.placement.movement import Route
from masume.core.placement.positions import positions_along
from masume.core.play.preview import Focus, TacticalPreview
from masume.core.rules.referee import Referee
from masume.core.vision.players_copy import shows_moves
from masume.gui.player_view import captions, floors, slides
from masume.gui.player_view.aiming import paint_aim
from masume.gui.player_view.captions import RecentRolls
from masume.gui.player_view.framing import CameraPreset, ScreenMetrics, active_tokens, camera_of
from masume.gui.player_view.glides import Glide, glides_between
from masume.gui.player_view.invitation_slide import InvitationSlide
from masume.gui.player_view.pings import Pings
from masume.gui.player_view.preferences import BoardOptions
from masume.gui.render import marks, overlays
from masume.gui.render.camera import Camera
from masume.gui.render.fog import NIGHT
from masume.gui.render.kept_pictures import KeptPictures
from masume.gui.render.other_floors import seen_from
from masume.gui.render.render_queue import RenderQueues
from masume.gui.render.renderer import Renderer, look_of
from masume.gui.render.tokens import on_screen, paint_token

_FRAME_MS, _ART_MS = 20, 250
_LONGEST_FRAME_S = 0.05
"""A slow frame holds a glide up rather than skipping most of it."""
_USUAL_LETTER = 14


class PlayerScene(QObject):
    """The scene holds what the board shows, and paints it."""

    changed = Signal()
    """All of it must be painted again."""
    partly_changed = Signal(list)
    """Only these rectangles must."""
    pinged = Signal(object)
    wanted = Signal()
    """A view is about to read it, so whoever feeds it must catch up."""

    def __init__(
        self, render_queues: RenderQueues, options: BoardOptions, parent: QObject | None = None
    ) -> None:
        super().__init__(parent)
        self._render_queues, self._options = render_queues, options
        self.metrics, self.preset = ScreenMetrics(), CameraPreset()
        self.handout: QImage | None = None
        self.card: float | None = None
        """The pixels of a millimetre, while the card for calibrating is shown."""
        self.invitation: InvitationSlide | None = None
        self.blackout = False
        self.is_behind = False
        """Whoever feeds it sets this while there is a step that it has yet to be given."""
        self.camera = Camera()
        self._turns: list[captions.TurnEntry] = []
        self._frames = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._frames.timeout.connect(self._next_frame)
        self._last_frame = 0.0
        self._art = QTimer(self, singleShot=True)
        self._art.timeout.connect(self._show_art)
        self.rolls, self._pictures = RecentRolls(self), KeptPictures()
        self.rolls.faded.connect(self._redraw)
        render_queues.finished.connect(self._art_arrived)
        self.begin(Map.blank(1, 1), CameraPreset())

    def begin(self, copy: Map, preset: CameraPreset) -> None:
        """Turns to another map. Nothing that was drawn for the last may stand in for it."""
        self.renderer, self._referee = Renderer(self._render_queues, copy, for_players=True), Referee(copy)
        self.tactical_preview, self.pings, self.preset = TacticalPreview(), Pings(), preset
        self.glides: dict[str, Glide] = {}
        self._focus = self._planned = self._shown_focus = Focus()
        self._shown_route: Route | None = None
        """This route was last painted on this map, for `_shown_focus`."""
        self._followed: str | None = None
        self._still = QImage()
        self.rolls.begin(copy)
        self._show(copy)

    @property
    def map(self) -> Map:
        return self.renderer.whole

    @property
    def floor(self) -> int:
        """Returns the floor that is shown, by its number on the players' copy."""
        return self.renderer.floor

    def follow(self, copy: Map, jumped: Collection[str] = ()) -> None:
        """Turns to a later state of the same map. Tokens glide there, but for those that `jumped`."""
        if copy is self.map:
            return
        unfinished = {
            token_id: glide
            for token_id, glide in self.glides.items()
            if token_id in copy.tokens and copy.tokens[token_id].at == glide.end
        }
        shown = self._shown_route if self._shown_focus == self._planned else None
        self.glides = unfinished | glides_between(self._referee, self.map, copy, self._planned, jumped, shown)
        self._planned, self._shown_route = Focus(), None
        self.rolls.follow(copy)
        ways = [
            Rect(*at, copy.tokens[token_id].span, copy.tokens[token_id].span)
            for token_id, glide in self.glides.items()
            for at in (*glide.path, glide.end)
        ]
        self._show(copy, keeps_camera=self._shows_all(ways))
        self._animate()

    def _shows_all(self, ways: Sequence[Rect]) -> bool:
        """Says whether tokens glide within the view. It is then fitted anew only once they have arrived."""
        clear = QRectF(0, self._top, self.camera.width, self.camera.height - self._top)
        return bool(ways) and all(clear.contains(self.camera.rect(way)) for way in ways)

    def foresee(self, copy: Map) -> None:
        """Gets ready for a copy that may follow. Nothing of it is shown unless that very copy does."""
        if len(copy.floors) == len(self.map.floors):
            now = self.map.tokens
            goals = [t.footprint for t in copy.tokens.values() if t.id in now and now[t.id].at != t.at]
            fitted = camera_of(self.preset, self.metrics, copy, self._top)
            self.renderer.foresee(copy, self.camera if self._shows_all(goals) else fitted)

    def set_focus(self, focus: Focus) -> None:
        """Takes the GM's focus. The range, route and sight line are found afresh on the players' copy."""
        before, self._focus = self._public_focus, focus
        self._planned = focus if focus.waypoints else self._planned
        if self._floor_to_show(self.map) != self.floor:
            self._show(self.map)
        elif self._public_focus != before:
            self._stale = True
            self.changed.emit()

    @property
    def _public_focus(self) -> Focus:
        """Returns as much of the GM's focus as the players may see.

        It falls back on the active token, since a missing range would tell of an unseen one's turn.
        """
        tokens, focus = self.map.tokens, self._focus
        token = tokens.get(focus.token) if focus.token else None
        source = focus.area.source if focus.area else None
        if not (token and shows_moves(token)) or source not in (None, token.id):
            focus = Focus(next((each.id for each in active_tokens(self.map) if shows_moves(each)), None))
        if focus.token in self.glides:
            return Focus()
        return focus if focus.target in tokens else replace(focus, target=None)

    def frame(self, preset: CameraPreset) -> None:
        earlier, self.preset = self.preset, preset
        if preset != earlier and self._aimed() != self.camera:
            self._redraw()

    def fit_to(self, metrics: ScreenMetrics, options: BoardOptions) -> None:
        if (metrics, options) != (self.metrics, self._options):
            self.metrics, self._options = metrics, options
            self._show(self.map)

    def black_out(self, blackout: bool) -> None:
        if self.blackout and not blackout:
            # Old art may hold what the GM has changed unseen.
            self.renderer.hide_outdated_art()
            self._stale = True
        self.blackout = blackout
        self.changed.emit()

    def hand_out(self, handout: QImage | None) -> None:
        self.handout = handout
        self._redraw()

    def show_card(self, pixels_a_mm: float | None) -> None:
        self.card = pixels_a_mm
        self._redraw()

    def show_invitation(self, invitation: InvitationSlide | None) -> None:
        if invitation != self.invitation:
            self.invitation = invitation
            self.changed.emit()

    def ping(self, spot: Spot) -> None:
        self.pings.ping(spot)
        self._animate()
        self.pinged.emit(spot)

    def point(self, spot: Spot | None) -> None:
        before = self._moving_boxes()
        self.pings.point(spot)
        self.partly_changed.emit(before + self._moving_boxes())
        self._animate()

    @property
    def letter(self) -> float:
        return captions.letter_height(self.metrics, self._options.text_size)

    @property
    def _top(self) -> float:
        """Returns the pixels that the turn order takes."""
        return self.letter * captions.ORDER_HEIGHT if self._turns else 0

    def _aimed(self) -> Camera:
        camera = camera_of(self.preset, self.metrics, self.map, self._top)
        return replace(camera, emphasis=max(1, self.letter / _USUAL_LETTER))

    def _show(self, copy: Map, keeps_camera: bool = False) -> None:
        floor = self._floor_to_show(copy)
        look = look_of(floor_view(copy, floor), rules_overlay=False)
        look = replace(look, grid=self._options.grid, marks=self._options.marks)
        self._referee = self._referee.at(copy)
        in_sight = seen_from(self._referee, floors.party_of(copy), floor) if copy.floors else set()
        self._elsewhere = floors.seen_elsewhere(self._referee, floor) if copy.floors else []
        self.renderer.show(copy, look, floor, also=in_sight)
        self._turns = captions.turns_of(copy) if self._options.order else []
        self._redraw(keeps_camera)

    def _floor_to_show(self, copy: Map) -> int:
        """Returns the floor of the token to follow, or that on which its planned route would end."""
        token = floors.token_to_follow(copy, self._focus, self._followed) if copy.floors else None
        if token is None:
            return 0
        self._followed = token.id if token.side == "party" else self._followed
        planned = positions_along(self._focus.waypoints if self._focus.token == token.id else (), token.floor)
        return planned[-1].floor if planned and planned[-1].floor in floor_numbers(copy) else token.floor

    def _redraw(self, keeps_camera: bool = False) -> None:
        if not keeps_camera:
            self.camera = self._aimed()
        self._stale = True
        self.changed.emit()

    def _art_arrived(self) -> None:
        """Shows new art soon. Painting holds up the worker, so it does so seldom while more is coming."""
        if not self.renderer.complete and not (self._render_queues.busy and self._art.isActive()):
            self._art.start(_ART_MS if self._render_queues.busy else 0)

    def _show_art(self) -> None:
        """Shows the art that has arrived, unless that would hold up a glide."""
        if not self.glides and self.renderer.art_arrived():
            self._redraw()

    @property
    def moving(self) -> bool:
        return bool(self.glides) or self.pings.moving

    def _animate(self) -> None:
        if self.moving and not self._frames.isActive():
            self._last_frame = time.monotonic()
            self._frames.start()

    def _next_frame(self) -> None:
        last, self._last_frame = self._last_frame, time.monotonic()
        self.advance(min(_LONGEST_FRAME_S, self._last_frame - last))

    def advance(self, seconds: float) -> None:
        before = self._moving_boxes()
        self.pings.advance(seconds)
        for glide in self.glides.values():
            glide.elapsed += seconds
        if self.glides and all(glide.elapsed >= glide.seconds for glide in self.glides.values()):
            self.glides = {}
            self.renderer.art_arrived()
            self._redraw()
        self.partly_changed.emit(before + self._moving_boxes())
        if not self.moving:
            self._frames.stop()

    def _gliding(self) -> list[tuple[Token, QRectF]]:
        return [
            (token, on_screen(disc.translated(QPointF(*self.glides[token.id].offset)), self.camera))
            for token, disc in (self.renderer.places if self.glides else ())
            if token.id in self.glides
        ]

    def _moving_boxes(self) -> list[QRectF]:
        """Returns the rectangles of all that moves, with room for a token's glow, badges and height."""
        boxes, spare = self.pings.boxes(self.camera), self.camera.scale * 0.4 + self.letter * 1.5
        for _token, box in self._gliding():
            reach = spare + box.width() * 0.5
            boxes.append(box.adjusted(-reach, -reach, reach, reach))
        return boxes

    @property
    def dark(self) -> bool:
        """Says whether the players see only black. The card tells nothing, so it shows in a blackout."""
        return self.blackout and self.card is None

    @property
    def covered(self) -> bool:
        """Says whether a handout or the card is shown instead of the map."""
        return self.card is not None or self.handout is not None

    def still(self) -> QImage:
        """Returns an upright image of all that does not move, whether or not it is blacked out."""
        if self._stale:
            self._stale, metrics = False, self.metrics
            size = round(metrics.width * metrics.density), round(metrics.height * metrics.density)
            if (self._still.width(), self._still.height()) != size:
                self._still = QImage(*size, QImage.Format.Format_RGB32)
            self._still.setDevicePixelRatio(metrics.density)
            with self._render_queues.paused(), QPainter(self._still) as painter:
                self._paint_still(painter)
        return self._still

    def still_afresh(self) -> QImage:
        """Returns that image painted whole. A patched one differs faintly with the order that art came in."""
        self.renderer.forget_ground()
        self._stale = True
        return self.still()

    def _paint_still(self, painter: QPainter) -> None:
        camera, copy, tactical_preview = self.camera, self.map, self.tactical_preview
        if self.covered:
            painter.fillRect(QRectF(0, 0, camera.width + 1, camera.height + 1), NIGHT)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.card is not None:
                slides.paint_card(painter, self.card, self.metrics)
            elif self.handout is not None:
                slides.paint_handout(painter, self.handout, self.metrics)
            return
        self.renderer.paint_ground(painter, camera, NIGHT)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        tactical_preview.consider(self._referee, self._public_focus)
        standing = [place for place in self.renderer.places if place[0].id not in self.glides]
        overlays.paint_ground(painter, camera, tactical_preview, self.floor, standing)
        overlays.paint_engagements(painter, camera, tactical_preview, self.floor)
        if copy.fight and not tactical_preview.focus.area:
            # While the party only explores, a range would just lie over the walls and doors.
            overlays.paint_range(painter, camera, tactical_preview, self.floor)
        undrawn = {*self.glides, *(token.id for token in copy.tokens.values() if token.miniature)}
        for token, disc in self.renderer.places:
            if token.miniature and token.id not in self.glides:
                _paint_base(painter, token, on_screen(disc, camera))
        # The end of a glide paints everything again.
        self.renderer.paint_tokens(painter, camera, without=undrawn, in_haste=bool(self.glides))
        self.renderer.paint_ink(painter, camera)
        if area := tactical_preview.focus.area:
            paint_aim(painter, camera, tactical_preview.referee.map_index.on(self.floor), area)
        overlays.paint_route(painter, camera, tactical_preview, self.floor)
        self._shown_focus, self._shown_route = tactical_preview.focus, tactical_preview.route
        overlays.paint_sight(painter, camera, tactical_preview, self.floor, captioned=True)
        captions.paint_order(painter, copy, self._turns, self.metrics, self.letter, self._pictures)
        floors.paint_other_floors(
            painter, copy, self.floor, self._elsewhere, self.metrics, self._top, self.letter
        )
        if self._options.rolls:
            captions.paint_rolls(painter, copy, self.rolls.shown, camera, self.letter, self._pictures)

    def paint_moving(self, painter: QPainter) -> None:
        """Paints the gliding tokens and the pings over `still`."""
        if self.covered:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for token, box in self._gliding():
            if token in active_tokens(self.map):
                overlays.paint_glow(painter, self.camera, box)
            if token.miniature:
                _paint_base(painter, token, box)
            else:
                paint_token(painter, self.map, token, box, self.camera)
        self.pings.paint(painter, self.camera)


def _paint_base(painter: QPainter, token: Token, box: QRectF) -> None:
    """Paints a ring where a real miniature should stand, after a pan, a push or a journey."""
    ring = QPainterPath()
    ring.addEllipse(box)
    marks.cased(painter, ring, marks.SIDES[token.side], 1.5)
