"""The tool that a fight is played with: select, drag, plan and click doors."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QApplication, QMenu

from masume.core.game.door_actions import SwingDoor
from masume.core.game.game import Game
from masume.core.game.move_actions import MOST_WAYPOINTS, ForcedKind
from masume.core.i18n import N_, _
from masume.core.model.grid import Rect, Square, to_spot
from masume.core.model.tokens import Token
from masume.core.model.walls import Wall
from masume.core.placement.openings import stairs_under
from masume.core.placement.positions import Waypoint, token_at
from masume.core.play.preview import Focus, centred
from masume.gui.play import ground_menu, moving
from masume.gui.play.ability_aim import AbilityAim
from masume.gui.play.aim_overlay import paint_aim, paint_aim_under
from masume.gui.play.controller import PlayController
from masume.gui.play.hp_entry import HpEntry
from masume.gui.play.moving import ForcedMovePicker
from masume.gui.play.pointing import PointerTarget
from masume.gui.play.questions import Questions
from masume.gui.play.token_menu import fill_token_menu
from masume.gui.play.work_ahead import WorkAhead
from masume.gui.render import marks, overlays
from masume.gui.render.camera import Camera
from masume.gui.render.selection_rings import SelectionRings
from masume.gui.tokens.edit_token import edit_token
from masume.gui.tokens.portraits import drop_picture
from masume.gui.tool import GroundClick, Pointer, Tool

_Key = Qt.Key
_STEPS: dict[int, Square] = {
    _Key.Key_Left: (-1, 0),
    _Key.Key_Right: (1, 0),
    _Key.Key_Up: (0, -1),
    _Key.Key_Down: (0, 1),
    _Key.Key_Home: (-1, -1),
    _Key.Key_PageUp: (1, -1),
    _Key.Key_End: (-1, 1),
    _Key.Key_PageDown: (1, 1),
}
_DRAG_PIXELS = 5
_STAIRS_MS = 700
"""A drag that rests on stairs for this long goes on at their other end."""


class SelectTool(Tool):
    """This is the tool that a fight is played with."""

    name, icon, shortcut = "select", "mdi6.cursor-default-outline", "V"
    label = N_("Select")
    hint = N_(
        "Drag a token, or click a square to plan a move. Point at another token for cover. Type -7 to hurt."
    )
    cursor = Qt.CursorShape.ArrowCursor

    def __init__(
        self,
        controller: PlayController,
        questions: Questions,
        aiming: AbilityAim,
        menu_fillers: Sequence[Callable[[QMenu, Pointer], None]] = (),
        ground_clicks: Sequence[GroundClick] = (),
    ) -> None:
        super().__init__(controller.workspace)
        self._questions, self._menu_fillers = questions, menu_fillers
        self._ground_clicks = ground_clicks
        self.controller = controller
        self.aiming = aiming
        self._pointing, self._rings = PointerTarget(controller, aiming), SelectionRings()
        self._press_was_aim = False
        self.hp_entry = HpEntry(controller)
        self._pressed: Pointer | None = None
        self._pointer: Pointer | None = None
        self._held: Token | None = None
        self._held_in: Game | None = None
        """The players of this game wait until the token is let go."""
        self._dragging = False
        self._passed: tuple[Waypoint, ...] = ()
        self._stairs: int | None = None
        """The dragged token is over stairs that lead to this floor."""
        self._stairs_timer = QTimer(controller, singleShot=True, interval=_STAIRS_MS)
        self._stairs_timer.timeout.connect(self._take_stairs)
        self._forced_move: ForcedMovePicker | None = None
        self._in_hand = False
        self.work_ahead = WorkAhead(controller)
        self.workspace.focus_changed.connect(lambda: self._expect(None))
        self.workspace.selection_changed.connect(self._refocus)
        controller.destination_wanted.connect(self.pick_destination)
        self.workspace.changed.connect(lambda: self._on_change())
        aiming.changed.connect(self._pointing.start_afresh)

    def activate(self) -> None:
        self._in_hand = True
        self._pointing.start_afresh()
        self._refocus()

    def deactivate(self) -> None:
        self._in_hand = False
        self._refocus()

    def change_floor(self) -> None:
        """Keeps the drag, the route or the aim, so that it can go on upstairs."""
        self._stairs_timer.stop()
        self._stairs = self._stairs_ahead()

    def _stairs_ahead(self) -> int | None:
        if not (self._dragging and self._held and self._pointer):
            return None
        there = replace(self._held, at=self._goal(self._pointer, self._held), floor=self.controller.floor)
        return next((place.floor for place in stairs_under(self.controller.referee.map_index, there)), None)

    def _watch_stairs(self) -> None:
        """Starts the wait when a drag comes onto stairs. It must leave them before they lead back."""
        earlier, self._stairs = self._stairs, self._stairs_ahead()
        if self._stairs is None:
            self._stairs_timer.stop()
        elif self._stairs != earlier:
            self._stairs_timer.start()

    def _take_stairs(self) -> None:
        if self._stairs is not None and self._dragging:
            self.workspace.show_floor(self._stairs)

    def _refocus(self) -> None:
        chosen = self.controller.chosen
        self.workspace.set_focus(Focus(chosen.id if chosen and self._in_hand else None))

    def _on_change(self) -> None:
        if self._held and self.controller.map.tokens.get(self._held.id) is not self._held:
            self._let_go()

    def _expect(self, door: Wall | None) -> None:
        """Has the door under the pointer, or else the move that is planned, worked out ahead."""
        focus, action = self.workspace.focus, None
        if door:
            (x, y), (to_x, to_y) = map(to_spot, door.points[:2])
            self.work_ahead.expect(
                SwingDoor(at=((x + to_x) / 2, (y + to_y) / 2), floor=self.controller.floor)
            )
            return
        if focus.token and focus.waypoints and not focus.target:
            action = moving.move_to(focus.token, focus.waypoints, focus.drops)
        self.work_ahead.expect(action)

    def _change_focus(self, **changes: Any) -> None:
        self.workspace.set_focus(replace(self.workspace.focus, **changes))

    def _let_go(self) -> None:
        if self._held_in:
            self._held_in.gm_holds_token = False
        self._pressed, self._held, self._held_in, self._dragging, self._passed = None, None, None, False, ()
        self._watch_stairs()
        self.workspace.hint("")

    def cancel(self) -> bool:
        if self.aiming.cancel():
            return True
        focus = self.workspace.focus
        busy = bool(self._pressed or self._forced_move or focus.waypoints or focus.target)
        self._let_go()
        self._forced_move = None
        self._refocus()
        return busy

    def leave(self) -> None:
        self._pointer = self._pointing.door = None
        if self.aiming.user:
            self.aiming.point_at(None)
        elif not QApplication.activePopupWidget():
            self._change_focus(target=None)

    def press(self, pointer: Pointer) -> None:
        self._press_was_aim = self.aiming.user is not None
        if self._press_was_aim:
            self.aiming.click(pointer.spot)
            return
        if forced_move := self._forced_move:
            self.cancel()
            forced_move.send(pointer)
            return
        self._pressed, self._held = pointer, self.controller.token_at(pointer.spot)
        if door := self._pointing.door_under(pointer):
            self._held = None
            self._expect(door)
        if (token := self._held) is None:
            return
        self._held_in = self.workspace.tab.game
        self._held_in.gm_holds_token = True
        selection = self.workspace.tab.selection
        if pointer.shift:
            self.controller.toggle_selected(token)
        elif token.id not in selection:
            self.workspace.select([token.id])
        else:
            self.workspace.show_floor(token.floor)

    def double_click(self, pointer: Pointer) -> None:
        """Takes a quick second click of an aim as a click, and drops it if the first has ended the aim."""
        if self.aiming.user:
            self.press(pointer)
        elif self._press_was_aim:
            return
        elif (token := self.controller.token_at(pointer.spot)) and not self._pointing.door_under(pointer):
            edit_token(self.workspace, token.id)
        else:
            self.press(pointer)

    def move(self, pointer: Pointer) -> None:
        self._pointer = pointer
        if self.aiming.user:
            self.cursor = Qt.CursorShape.CrossCursor
            self.aiming.point_at(pointer.spot)
            return
        if self.hp_entry.isVisible():
            return
        if self._pressed is None:
            clickable = not self._forced_move and (self._pointing.follow(pointer) or self._opener(pointer))
            self.cursor = Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.ArrowCursor
            self._expect(self._pointing.door)
            return
        apart = sum(abs(a - b) for a, b in zip(pointer.spot, self._pressed.spot, strict=True))
        self._dragging = self._dragging or apart * pointer.scale > _DRAG_PIXELS
        if self._dragging and self._held:
            by_rules = not pointer.ctrl and self.controller.chosen is not None
            goal = moving.waypoint_at(
                self.controller, self._held, self._goal(pointer, self._held), pointer.shift
            )
            waypoints = (*self._passed, goal) if by_rules else ()
            self._change_focus(waypoints=waypoints, drops=pointer.shift, target=None)
            self.workspace.hint(
                _("Space adds a waypoint. Shift lets it drop down cliffs. Ctrl places it freely.")
                if self._stairs_ahead() is None
                else _("Rest here to go on at the other end of the stairs.")
            )
            self._watch_stairs()
            self._expect(None)

    def _goal(self, pointer: Pointer, token: Token) -> Square:
        grip, (x, y) = (self._pressed or pointer).spot, to_spot(token.footprint.centre)
        return centred(
            token, (x + pointer.spot[0] - grip[0], y + pointer.spot[1] - grip[1]), self.controller.map.bounds
        )

    def release(self, pointer: Pointer) -> None:
        pressed, held, dragging = self._pressed, self._held, self._dragging
        goal = self._goal(pointer, held) if held else pointer.square
        self._let_go()
        if pressed is None:
            return
        if held and dragging and self.workspace.focus.waypoints:
            moving.take_route(self.controller)
        elif held and dragging:
            moving.place_freely(
                self.controller,
                self.workspace.selected,
                goal[0] - held.at[0],
                goal[1] - held.at[1],
                None if held.floor == self.controller.floor else self.controller.floor,
            )
        elif held and not pointer.shift:
            self.workspace.select([held.id])
        elif dragging:
            box = Rect.around([pressed.square, pointer.square])
            inside = [
                token.id
                for token in self.workspace.floor_map.tokens.values()
                if box.overlaps(token.footprint)
            ]
            self.workspace.select([*(self.workspace.tab.selection if pointer.shift else ()), *inside])
        elif not held and self._pointing.door_under(pointer):
            ground_menu.click_door(self.controller, pointer.spot)
        elif not held:
            self._click_ground(pointer)

    def _opener(self, pointer: Pointer) -> Callable[[], None] | None:
        return next(filter(None, (click(pointer) for click in self._ground_clicks)), None)

    def _open_or_let_go(self, pointer: Pointer) -> None:
        if opener := self._opener(pointer):
            opener()
        else:
            self.workspace.select([])

    def _click_ground(self, pointer: Pointer) -> None:
        """Within its range a click plans a move, and a second click there makes it. Elsewhere it lets go."""
        preview, planned = self.controller.preview, self.workspace.focus.waypoints
        if not (token := preview.token):
            self._open_or_let_go(pointer)
            return
        goal = moving.waypoint_at(
            self.controller, token, centred(token, pointer.spot, self.controller.map.bounds)
        )
        bands = preview.bands_on(token_at(token, goal).floor)
        if not bands or not (pointer.square in bands.dash or pointer.shift):
            self._open_or_let_go(pointer)
        elif planned[-1:] == (goal,):
            moving.take_route(self.controller)
        else:
            passed = planned[: MOST_WAYPOINTS - 1] if pointer.shift else ()
            self._change_focus(waypoints=(*passed, goal), target=None)

    def key(self, event: QKeyEvent) -> bool:
        key, focus = event.key(), self.workspace.focus
        if self.aiming.user:
            return self._key_while_aiming(event)
        if self._dragging:
            if key == _Key.Key_Space and 0 < len(focus.waypoints) < MOST_WAYPOINTS:
                self._passed = tuple(at for at, _same in groupby(focus.waypoints))
            return True
        if key in _STEPS and self.workspace.selected:
            moving.step(self.controller, _STEPS[key])
        elif key in (_Key.Key_Return, _Key.Key_Enter):
            return event.isAutoRepeat() or self._enter(focus)
        elif event.text().isdecimal():
            return self._questions.start_typing(event.text()) or self._call_out(event.text())
        elif event.text() == "d":
            return self._questions.start_typing("d")
        elif event.text() in ("-", "+", "="):
            return self._type_hit_points(event.text())
        else:
            return False
        return True

    def _key_while_aiming(self, event: QKeyEvent) -> bool:
        """Enter uses the ability. A digit is the slot's level, or else begins a player's total."""
        aiming, text = self.aiming, event.text()
        if event.key() in (_Key.Key_Return, _Key.Key_Enter):
            aiming.finish()
        elif text.isdecimal() and aiming.levels:
            if int(text) in aiming.levels:
                aiming.set_level(int(text))
        elif text.isdecimal() and (target := self.workspace.focus.target) and not aiming.picked:
            aiming.picked.append(target)
            aiming.use(by_hand=True)
            self._questions.start_typing(text)
        else:
            return False
        return True

    def _type_hit_points(self, sign: str) -> bool:
        under = self.controller.token_at(self._pointer.spot) if self._pointer else None
        pointed = self.workspace.focus.target or (under.id if under else None)
        self._change_focus(target=None)
        return self.hp_entry.begin(sign, pointed)

    def _call_out(self, digit: str) -> bool:
        """A number typed at a target begins the total that its player rolled."""
        focus = self.workspace.focus
        under = self.controller.token_at(self._pointer.spot) if self._pointer else None
        if not focus.target and under and focus.token not in (None, under.id):
            # The pointer still rests on the target of the attack before.
            self._change_focus(target=under.id)
        if not self.workspace.focus.target:
            return False
        self._pointing.card.strike(self._pointing.card.explained, by_hand=True)
        return self._questions.start_typing(digit)

    def _enter(self, focus: Focus) -> bool:
        """Answers the card that waits, or else makes the attack or the move that is being tried."""
        if not focus.waypoints and self._questions.answer_newest():
            return True
        if focus.target:
            self._pointing.card.strike(self._pointing.card.explained)
        elif focus.waypoints:
            moving.take_route(self.controller)
        return bool(focus.target or focus.waypoints)

    def pick_destination(self, how: ForcedKind, token_id: str) -> None:
        self._forced_move = ForcedMovePicker(self.controller, how, token_id)
        self._change_focus(waypoints=(), target=None)
        self.workspace.hint(_("Click where it goes. Esc cancels."))

    def fill_menu(self, menu: QMenu, pointer: Pointer) -> None:
        if self.aiming.cancel():
            return
        if door := self._pointing.door_under(pointer):
            ground_menu.fill_door_menu(self.controller, menu, door, pointer.spot)
        elif token := self.controller.token_at(pointer.spot):
            fill_token_menu(self.controller, menu, token)
        ground_menu.fill_secrets_menu(self.controller, menu, pointer.square)
        ground_menu.fill_area_menu(self.controller, menu, pointer.square)
        for fill in self._menu_fillers:
            fill(menu, pointer)

    def drop_picture(self, path: Path, pointer: Pointer) -> bool:
        return drop_picture(self.workspace, path, pointer)

    def paint_under(self, painter: QPainter, camera: Camera) -> None:
        if self.aiming.user:
            paint_aim_under(self.controller, self.aiming, painter, camera)
        elif self.controller.overlay == "none" or self._dragging:
            overlays.paint_range(painter, camera, self.controller.preview, self.controller.floor)
        self._pointing.paint_door(painter, camera)

    def paint(self, painter: QPainter, camera: Camera) -> None:
        controller, preview, pointer = self.controller, self.controller.preview, self._pointer
        for token, disc in self.controller.canvas.renderer.places:
            if token.id in self.workspace.tab.selection and token not in controller.acting:
                self._rings.paint(painter, disc, camera)
        self.hp_entry.paint_rings(painter, camera)
        overlays.paint_route(painter, camera, preview, controller.floor)
        overlays.paint_sight(painter, camera, preview, controller.floor)
        if self.aiming.user:
            paint_aim(controller, self.aiming, painter, camera)
            return
        moving.paint_route_note(controller, painter, camera)
        if pointer is None:
            return
        if self._forced_move:
            self._forced_move.paint(painter, camera, pointer)
        elif self._dragging and self._held and not preview.route:
            x, y = self._goal(pointer, self._held)
            for token in self.workspace.selected:
                moved = token.footprint.moved(x - self._held.at[0], y - self._held.at[1])
                overlays.paint_ghost(
                    painter, camera, preview, replace(token, at=(moved.x, moved.y)), marks.WHITE
                )
        elif self._dragging and self._pressed and not self._held:
            painter.setPen(marks.pen(marks.WHITE, 1))
            painter.setBrush(marks.faded(marks.RANGE, 0.15))
            painter.drawRect(
                QRectF(camera.point(self._pressed.spot), camera.point(pointer.spot)).normalized()
            )
        elif not self._pressed:
            self._pointing.paint_words(painter, camera, pointer)
