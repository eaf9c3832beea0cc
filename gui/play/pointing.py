"""What the resting pointer is on: a door, the target of an attack, a token's name or a note."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication

from masume.core.editing.drawing.features import feature_at
from masume.core.model.floors import floor_title
from masume.core.model.grid import to_spot
from masume.core.model.tokens import Token
from masume.core.model.walls import Wall
from masume.core.spelling import shortened
from masume.gui.play.ability_aim import AbilityAim
from masume.gui.play.attack_card import AttackCard
from masume.gui.play.cards import paint_note
from masume.gui.play.controller import PlayController
from masume.gui.play.ground_menu import door_at
from masume.gui.render import marks
from masume.gui.render.camera import Camera
from masume.gui.tool import Pointer

_REST_MS, _REST_ON_GROUND_MS = 300, 900
_LONGEST_NOTE = 1500


class PointerTarget:
    """This follows what the resting pointer is on, and shows the attack card for a target."""

    def __init__(self, controller: PlayController, aiming: AbilityAim) -> None:
        self._controller, self.card = controller, AttackCard(controller, aiming)
        self.door: Wall | None = None
        self._passing_over: str | None = None
        self._ignored: Token | None = None
        self._struck: str | None = None
        """The pointer has stayed on this token since it was attacked."""
        self.card.struck.connect(self._note_strike)
        self._target_box: QRectF | None = None
        """The target was here on the screen when it was pointed at."""
        self._rest = QTimer(controller, singleShot=True)
        self._rest.timeout.connect(self._rested)
        controller.workspace.changed.connect(lambda: self._on_change())
        controller.canvas.camera_changed.connect(self._let_go_if_moved)
        controller.workspace.floor_changed.connect(self._on_change)
        controller.workspace.focus_changed.connect(self.card.refresh)

    def _note_strike(self, token_id: str) -> None:
        self._struck = token_id

    def _on_change(self) -> None:
        self.door = None
        self._let_go_if_moved()
        self.card.refresh()

    def _box_of(self, token_id: str | None) -> QRectF | None:
        token = self._controller.map.tokens.get(token_id or "")
        return self._controller.canvas.camera.rect(token.footprint) if token else None

    def _let_go_if_moved(self) -> None:
        """A target that has walked or scrolled from under a resting pointer is no longer pointed at."""
        canvas = self._controller.canvas
        box, spot = self._box_of(self._controller.workspace.focus.target), canvas.pointed_spot
        has_moved = box is not None and box != self._target_box and not self.card.isHidden()
        if box is not None and has_moved and not (spot and box.contains(canvas.camera.point(spot))):
            self._aim(None)

    def door_under(self, pointer: Pointer) -> Wall | None:
        """A token's face takes the click, even where a door is near."""
        places = self._controller.canvas.renderer.places
        covered = any(
            disc.adjusted(0.12, 0.12, -0.12, -0.12).contains(*pointer.spot) for _token, disc in places
        )
        return None if covered else door_at(self._controller, pointer)

    def start_afresh(self) -> None:
        """A token that another tool left the pointer on is not being aimed at."""
        spot = self._controller.canvas.pointed_spot
        self._ignored = self._controller.token_at(spot) if spot else None

    def follow(self, pointer: Pointer) -> bool:
        """Returns whether there is something to click."""
        self.door = self.door_under(pointer)
        token, focus = self._controller.token_at(pointer.spot), self._controller.workspace.focus
        if token is not self._ignored:
            self._ignored = None
        # A tremor of the hand must not bring the attack's card back beside that of its result.
        if not (token and token.id == self._struck and self._controller.map.questions):
            self._struck = None
        aimed = token and not (self._ignored or self._struck or self.door)
        target = token.id if token and aimed and focus.token not in (None, token.id) else None
        if target == focus.target or not self.card.holds(self._controller.canvas.camera.point(pointer.spot)):
            self._rest.stop()
            self._aim(target)
        else:
            self._passing_over = target
            self._rest.start(_REST_MS if target else _REST_ON_GROUND_MS)
        return bool(token or self.door)

    def _aim(self, target: str | None) -> None:
        self._target_box = self._box_of(target)
        self._controller.workspace.set_focus(replace(self._controller.workspace.focus, target=target))

    def _rested(self) -> None:
        """The way to the card crosses other tokens and bare ground. Only a rest there changes the target."""
        if self.card.isVisible() and not (self.card.underMouse() or QApplication.activePopupWidget()):
            self._aim(self._passing_over)

    def paint_door(self, painter: QPainter, camera: Camera) -> None:
        if self.door:
            line = marks.polyline([camera.point(to_spot(point)) for point in self.door.points])
            painter.strokePath(line, marks.pen(marks.faded(marks.AMBER, 0.5), camera.scale * 0.45))

    def _name_of(self, token: Token) -> str:
        if token.floor == self._controller.floor:
            return token.label
        return f"{token.label} · {floor_title(self._controller.map, token.floor)}"

    def _name_place(self, camera: Camera, token: Token) -> QPointF:
        """Returns the point above a token, or the one below it if its name would cover another above."""
        box = camera.rect(token.footprint)
        places = (QPointF(box.center().x(), y) for y in (box.top() - 12, box.bottom() + 12))
        return min(places, key=lambda place: self._controller.token_at(camera.spot(place)) is not None)

    def paint_words(self, painter: QPainter, camera: Camera, pointer: Pointer) -> None:
        controller = self._controller
        if controller.preview.target:
            return
        if token := controller.token_at(pointer.spot):
            marks.pill(
                painter, self._name_place(camera, token), self._name_of(token), 12, marks.DARK, marks.WHITE
            )
        elif "features" not in controller.workspace.viewing.hidden:
            feature = feature_at(controller.workspace.floor_map, pointer.square, ("note", "prop"))
            if feature and feature.text.strip():
                lines = [(shortened(feature.text.strip(), _LONGEST_NOTE), "text")]
                bounds = QRectF(0, 0, camera.width, camera.height)
                avoid = [(camera.rect(each.footprint), 1.0) for each in controller.tokens_in_view]
                paint_note(painter, lines, camera.rect(feature.footprint), bounds, avoid)
