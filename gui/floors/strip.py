"""Defines the strip in the corner of the map, which lists a map's floors from the lowest up."""

from collections import Counter
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QMenu, QScrollArea, QToolButton, QWidget

from masume.core.i18n import _
from masume.core.model.floors import bottom_up, floor_title, floor_view
from masume.core.model.names import name_of
from masume.core.model.tokens import SIDES, Side
from masume.gui import theme
from masume.gui.canvas import rulers
from masume.gui.menu_actions import MenuActions
from masume.gui.render import marks
from masume.gui.widgets import clear, icon_button, open_beneath, popup_menu, row, tip
from masume.gui.workspace import Workspace

_HEIGHT, _WIDEST_NAME, _PADDING, _DOT_ROOM = 24, 160, 9, 17
_MARGIN, _FRAME = 4, 16
_ARRANGING = ("floor-settings", "floor-copy", "floor-raise", "floor-lower", "floor-remove")


class _FloorButton(QAbstractButton):
    """This button shows a floor's name, and how many of each side stand on it."""

    def __init__(self, strip: "FloorStrip") -> None:
        super().__init__()
        self._strip = strip
        self._counts: list[tuple[Side, int]] = []
        self._is_shown = False
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFixedHeight(_HEIGHT)

    def describe(self, title: str, counts: list[tuple[Side, int]], is_shown: bool) -> None:
        self._counts, self._is_shown = counts, is_shown
        lines = [title, *(f"{name_of('side', side)}: {count}" for side, count in counts)]
        self.setAccessibleName(title)
        self.setToolTip(tip("\n".join([*lines, _("Page Up and Page Down change floors.")])))
        self.updateGeometry()
        self.update()

    @property
    def _counts_width(self) -> float:
        return sum(_DOT_ROOM + marks.text_width(str(count), 11, bold=False) for _side, count in self._counts)

    def sizeHint(self) -> QSize:
        name = min(marks.text_width(self.accessibleName(), 12), _WIDEST_NAME)
        return QSize(round(name + self._counts_width + 2 * _PADDING + 2), _HEIGHT)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        box = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        fill = "accent_wash" if self._is_shown else "hover" if self.underMouse() else "control"
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colour("accent_text" if self._is_shown or self.hasFocus() else fill))
            painter.setBrush(theme.colour(fill))
            painter.drawRoundedRect(box, 6, 6)
            words = box.adjusted(_PADDING, 0, -_PADDING - self._counts_width, 0)
            painter.setFont(marks.font(12, bold=self._is_shown))
            painter.setPen(theme.colour("accent_text" if self._is_shown else "text"))
            title = painter.fontMetrics().elidedText(
                self.accessibleName(), Qt.TextElideMode.ElideMiddle, int(words.width()) + 2
            )
            painter.drawText(words, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, title)
            painter.setFont(marks.font(11, bold=False))
            left = words.right()
            for side, count in self._counts:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.colour(side))
                painter.drawEllipse(QPointF(left + _DOT_ROOM - 6, box.center().y()), 3.5, 3.5)
                painter.setPen(theme.colour("secondary"))
                painter.drawText(QPointF(left + _DOT_ROOM, box.center().y() + 4), str(count))
                left += _DOT_ROOM + marks.text_width(str(count), 11, bold=False)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._strip.commands["floor-settings"].trigger()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.click()
        self._strip.fill_menu(menu := popup_menu(self.window()))
        menu.popup(event.globalPos())


class FloorStrip(QFrame):
    """This strip switches floors. It is there only while the map in front has several."""

    def __init__(self, workspace: Workspace, commands: MenuActions, canvas: QWidget) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._workspace, self.commands = workspace, commands
        self.buttons: list[_FloorButton] = []
        """These go from the lowest floor to the highest."""
        self._stack = row(spacing=3)
        self.setProperty("role", "card")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.hide()

    def _lay_out(self) -> None:
        add, roofs = QToolButton(), QToolButton()
        for made, name in ((add, "floor-add"), (roofs, "show-roofs")):
            made.setDefaultAction(self.commands[name])
            made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._roofs = roofs
        more = icon_button(
            "mdi6.dots-horizontal", _("This floor"), lambda: open_beneath(more, self.fill_menu)
        )
        holder, area = QWidget(), QScrollArea(widgetResizable=True)
        self._area = area
        holder.setLayout(row(self._stack, None))
        area.setFixedHeight(_HEIGHT)
        area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setWidget(holder)
        self._commands_row = row(roofs, add, more, spacing=2)
        self.setLayout(layout := row(area, self._commands_row, spacing=2))
        layout.setContentsMargins(4, 1, 2, 1)
        self._canvas.installEventFilter(self)

    def _place(self) -> None:
        """Puts the strip at the bottom right, which no card takes. It is no wider than the map."""
        floors = sum(each.sizeHint().width() + self._stack.spacing() for each in self.buttons)
        width = floors + self._commands_row.sizeHint().width() + _FRAME
        right, bottom = self._canvas.width() - _MARGIN, self._canvas.height() - _MARGIN
        self.resize(min(width, right - rulers.LEFT - _MARGIN), self.minimumSizeHint().height())
        self.move(right - self.width(), bottom - self.height())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def fill_menu(self, menu: QMenu) -> None:
        menu.addActions([self.commands[name] for name in _ARRANGING])

    def refresh(self) -> None:
        map_ = self._workspace.map
        if map_.floors and not self.layout():
            self._lay_out()
        self.setVisible(bool(map_.floors))
        if not map_.floors:
            return
        self._roofs.setVisible(self.commands["show-roofs"].isVisible())
        floors = bottom_up(map_)
        if len(floors) != len(self.buttons):
            clear(self._stack)
            self.buttons = [_FloorButton(self) for _floor in floors]
            for place, made in enumerate(self.buttons):
                made.clicked.connect(partial(self._show_floor, place))
                self._stack.addWidget(made)
        for floor, made in zip(floors, self.buttons, strict=True):
            sides = Counter(
                each.side for each in floor_view(map_, floor).tokens.values() if not each.health.dead
            )
            counts = [(side, sides[side]) for side in SIDES if sides[side]]
            made.describe(floor_title(map_, floor), counts, floor == self._workspace.floor)
        self._place()
        self._area.ensureWidgetVisible(self.buttons[floors.index(self._workspace.floor)], 60, 0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Changes floors, which also reaches those that the strip has no room for."""
        if turn := event.angleDelta().y():
            self.commands["floor-up" if turn > 0 else "floor-down"].trigger()

    def _show_floor(self, place: int, _checked: bool = False) -> None:
        self._workspace.show_floor(bottom_up(self._workspace.map)[place])
        self._workspace.focus_map()
