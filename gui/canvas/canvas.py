"""This module has the GM's canvas."""

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QEnterEvent, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from masume.core.model.grid import Rect, Spot
from masume.gui import theme
from masume.gui.canvas.floor_marks import paint_roof_outlines, paint_stair_marks
from masume.gui.canvas.map_view import WHEEL_NOTCH, MapView
from masume.gui.canvas.rulers import Rulers
from masume.gui.render.camera import FULL_SIZE, Camera
from masume.gui.render.other_floors import seen_from
from masume.gui.tool import Pointer, Tool
from masume.gui.widgets import popup_menu
from masume.gui.workspace import Workspace

_Button, _Modifier = Qt.MouseButton, Qt.KeyboardModifier
_MODIFIER_KEYS: dict[int, Qt.KeyboardModifier] = {
    Qt.Key.Key_Shift: _Modifier.ShiftModifier,
    Qt.Key.Key_Control: _Modifier.ControlModifier,
    Qt.Key.Key_Alt: _Modifier.AltModifier,
}
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (1, 0),
    Qt.Key.Key_Right: (-1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}


class Handle(Protocol):
    """Lies over the map, and can be dragged whichever tool is in hand."""

    def cursor_at(self, point: QPointF, camera: Camera) -> Qt.CursorShape | None:
        """Returns the cursor for a point, or None where the handle leaves the pointer to the tool."""

    def press(self, point: QPointF, camera: Camera) -> None: ...

    def drag(self, point: QPointF, camera: Camera) -> None: ...

    def paint(self, painter: QPainter, camera: Camera) -> None: ...


class Canvas(MapView):
    """Shows the map that is in front, and hands the pointer and the keys to the tool in hand."""

    pointed = Signal(object)
    """This carries the square under the pointer, or None."""
    tool_changed = Signal()
    fit_margin = 26.0
    fit_largest = 96.0

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.render_queues, workspace.map, theme.colour("surround"))
        self._workspace = workspace
        self._aimed_tab = workspace.tab
        """The camera is this tab's. A switch of tabs can resize the canvas before it has been told."""
        self.tool = Tool(workspace)
        self.underlay: Callable[[QPainter, Camera], None] | None = None
        self.overlay: Callable[[QPainter, Camera], None] | None = None
        """This is drawn over the tokens, whichever mode is in use."""
        self.handle: Handle | None = None
        self._rulers = Rulers()
        self._focused: str | None = None
        self._dragging_handle = False
        self._position: QPointF | None = None
        self._right_press: QPointF | None = None
        self._pressed = self._space_held = False
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        workspace.changed.connect(self._show)
        workspace.viewing_changed.connect(self._show)
        workspace.switched.connect(self._switch)
        workspace.focus_changed.connect(self._follow_focus)
        workspace.floor_changed.connect(self._change_floor)
        workspace.selection_changed.connect(self.update)
        workspace.repaint_wanted.connect(self.update)
        workspace.keys_wanted.connect(self.setFocus)
        workspace.place_wanted.connect(self._go_to)
        self.camera_changed.connect(self._keep_camera)

    def _show(self) -> None:
        workspace = self._workspace
        self._focused = workspace.focus.token
        roofs = workspace.viewing.roofs or self.tool.shows_roofs
        self.renderer.show(workspace.map, workspace.look, workspace.floor, roofs, self._seen_elsewhere())
        # Qt paints the cards with the map, and once more if one of them asks for a paint after the map has.
        for card in self.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
            card.update()
        self.update()

    def _seen_elsewhere(self) -> set[str]:
        """Returns the ids of the token in focus, and of those on other floors that it has a line to."""
        workspace = self._workspace
        token = workspace.map.tokens.get(self._focused or "")
        if token is None or not workspace.map.floors:
            return set()
        return {token.id, *seen_from(workspace.referee, [token], workspace.floor)}

    def _follow_focus(self) -> None:
        if self._workspace.map.floors and self._workspace.focus.token != self._focused:
            self._show()

    def _switch(self) -> None:
        self._show()
        self.renderer.hide_outdated_art()
        self._aimed_tab = self._workspace.tab
        self.aim(self._aimed_tab.camera)
        self.use(self.tool)

    def _change_floor(self) -> None:
        self._show()
        self.tool.change_floor()
        self._point(QApplication.keyboardModifiers())

    def _keep_camera(self) -> None:
        self._aimed_tab.camera = self._camera

    def _go_to(self, area: Rect) -> None:
        camera = self.camera
        self.aim(camera.fitted(area.grown(2), largest=max(camera.scale, FULL_SIZE / 2)))

    def use(self, tool: Tool) -> None:
        self._cancel()
        self.tool.deactivate()
        earlier, self.tool, self._pressed = self.tool, tool, False
        if earlier.shows_roofs != tool.shows_roofs:
            self._show()
        tool.activate()
        self.tool_changed.emit()
        self._point(_Modifier.NoModifier)
        self._refresh()

    def _cancel(self) -> bool:
        had_gesture = self._workspace.document.cancel_gesture()
        tool_was_busy = self.tool.cancel()
        return had_gesture or tool_was_busy

    def pointer_at(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> Pointer:
        camera = self.camera
        shift, ctrl, alt = (bool(modifiers & modifier) for modifier in _MODIFIER_KEYS.values())
        return Pointer(camera.spot(position), self._pressed, shift, ctrl, alt, camera.scale)

    @property
    def pointed_spot(self) -> Spot | None:
        return None if self._position is None else self.camera.spot(self._position)

    def _handle_cursor(self) -> Qt.CursorShape | None:
        if self.handle is None or self._position is None or self._pressed:
            return None
        return self.handle.cursor_at(self._position, self.camera)

    def _refresh(self) -> None:
        if self._pan_from:
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
        elif self._space_held:
            self.setCursor(Qt.CursorShape.OpenHandCursor)
        else:
            self.setCursor(self._handle_cursor() or self.tool.cursor)
        self.update()

    def paint_pieces(self, painter: QPainter, camera: Camera) -> None:
        layers = (
            self.underlay,
            self._paint_floor_marks,
            self.tool.paint_under,
            self.renderer.paint_tokens,
            self.renderer.paint_ink,
            self.overlay,
            self.tool.paint,
        )
        for paint in filter(None, (*layers, self.handle.paint if self.handle else None)):
            painter.save()
            paint(painter, camera)
            painter.restore()
        if self._workspace.settings.rulers:
            bounds = self.renderer.map.bounds
            square = self._position and self.pointer_at(self._position, _Modifier.NoModifier).square
            self._rulers.paint(painter, camera, bounds, square if square and bounds.holds(square) else None)

    def _paint_floor_marks(self, painter: QPainter, camera: Camera) -> None:
        workspace = self._workspace
        if not (workspace.viewing.roofs or self.tool.shows_roofs or "ceiling" in workspace.viewing.hidden):
            paint_roof_outlines(painter, camera, workspace.floor_map)
        if "features" not in workspace.viewing.hidden:
            paint_stair_marks(painter, camera, workspace.map, workspace.floor, self.pointed_spot)

    def event(self, event: QEvent) -> bool:
        """Keeps the keypad's 9 and 3 for the tool, where the other Page Up and Page Down change floors."""
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
            and event.modifiers() == _Modifier.KeypadModifier
        ):
            event.accept()
            return True
        return super().event(event)

    def _end_lost_drag(self, event: QMouseEvent) -> None:
        """Ends a drag whose release was taken by a dialog that opened while a button was down."""
        if not event.buttons():
            self._pan_from = self._right_press = None
        if not event.buttons() & _Button.LeftButton:
            self._dragging_handle = False
            if self._pressed:
                self._cancel()
                self._pressed = False
                self.tool.release(self.pointer_at(event.position(), event.modifiers()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._end_lost_drag(event)
        self._position = event.position()
        left = event.button() == _Button.LeftButton and not self._space_held
        if left and self.handle and self._handle_cursor():
            self._dragging_handle = True
            self.handle.press(event.position(), self.camera)
        elif left:
            self._pressed = True
            pointer = self.pointer_at(event.position(), event.modifiers())
            if event.type() == QEvent.Type.MouseButtonDblClick:
                self.tool.double_click(pointer)
            else:
                self.tool.press(pointer)
        else:
            self._right_press = event.position() if event.button() == _Button.RightButton else None
            super().mousePressEvent(event)
        self._refresh()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._end_lost_drag(event)
        self._position = event.position()
        if self._right_press is not None:
            if (event.position() - self._right_press).manhattanLength() < QApplication.startDragDistance():
                return
            self._right_press = None
        if self._dragging_handle and self.handle:
            self.handle.drag(event.position(), self.camera)
        elif self._pan_from is not None:
            super().mouseMoveEvent(event)
        else:
            self._point(event.modifiers())

    def _point(self, modifiers: Qt.KeyboardModifier) -> None:
        if self._position is not None:
            pointer = self.pointer_at(self._position, modifiers)
            self.tool.move(pointer)
            self.pointed.emit(pointer.square)
            self._refresh()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pointer = replace(self.pointer_at(event.position(), event.modifiers()), pressed=False)
        if event.button() == _Button.LeftButton and self._dragging_handle:
            self._dragging_handle = False
        elif event.button() == _Button.LeftButton and self._pressed:
            self._pressed = False
            with self._render_queues.paused():
                self.tool.release(pointer)
        else:
            super().mouseReleaseEvent(event)
            if self._right_press is not None and not self._pressed:
                menu = popup_menu(self)
                self.tool.fill_menu(menu, pointer)
                if menu.isEmpty():
                    menu.deleteLater()
                else:
                    menu.popup(event.globalPosition().toPoint())
            self._right_press = None
        self._refresh()

    def wheelEvent(self, event: QWheelEvent) -> None:
        # With Shift or Alt held, some systems report the wheel as turning sideways.
        notches = (event.angleDelta().y() or event.angleDelta().x()) / WHEEL_NOTCH
        if self.tool.wheel(self.pointer_at(event.position(), event.modifiers()), notches):
            self._refresh()
        else:
            super().wheelEvent(event)

    def enterEvent(self, event: QEnterEvent) -> None:
        """Takes the keys as soon as the map is pointed at, unless the GM is typing."""
        focused = QApplication.focusWidget()
        typing = focused and (
            focused.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
            or focused.inherits("QAbstractSpinBox")
            # Closing the list of a drop-down on a card counts as entering the map beneath it.
            or (focused.inherits("QComboBox") and self.isAncestorOf(focused))
        )
        if self.isActiveWindow() and not typing:
            self.setFocus()

    def leaveEvent(self, event: QEvent) -> None:
        self._position = None
        self.tool.leave()
        self.pointed.emit(None)
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._space_held = False
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in _MODIFIER_KEYS:
            self._point(event.modifiers() | _MODIFIER_KEYS[key])
        elif key == Qt.Key.Key_Escape:
            if not self._cancel():
                self._workspace.select([])
        elif self.tool.key(event):
            pass
        elif key == Qt.Key.Key_Space:
            self._space_held = True
        elif key in _ARROWS:
            self.aim(self.camera.panned(QPointF(*_ARROWS[key]) * 80))
        else:
            event.ignore()
        self._refresh()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space_held = False
            self._refresh()
        elif event.key() in _MODIFIER_KEYS:
            self._point(event.modifiers() & ~_MODIFIER_KEYS[event.key()])
