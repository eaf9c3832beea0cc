"""Shows the turn order, or outside a fight the list of tokens. Rows are dragged, and initiatives typed in."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QRegion,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from masume.core.errors import Refusal
from masume.core.game.action import answer_fields
from masume.core.game.turn_actions import MoveSlot, RollInitiative, delay_label
from masume.core.i18n import N_, _
from masume.core.model.fight import InitiativeSlot
from masume.core.model.floors import floor_numbers, floor_title
from masume.core.model.map import in_order
from masume.core.model.tokens import SIDES, Token
from masume.core.play.initiative_slots import members
from masume.core.play.order import initiatives_to_ask
from masume.core.play.wording import condition_name, death_saves, health_text
from masume.core.rules.status import is_down
from masume.gui import theme
from masume.gui.lists import ListIndex, PlainListView, RowModel
from masume.gui.play.answers import typed_roll
from masume.gui.play.controller import PlayController
from masume.gui.play.token_menu import fill_token_menu
from masume.gui.render import marks
from masume.gui.render.glyphs import paint_glyph
from masume.gui.render.other_floors import way_icon
from masume.gui.render.tokens import face_of, paint_face
from masume.gui.rule_text import hp_name
from masume.gui.widgets import popup_menu, tip

ROW = 22
"""Each row is this many pixels high."""
_INITIATIVE_WIDTH, _HEALTH_WIDTH, _BADGE_WIDTH = 30, 36, 14
_MOST_BADGES = 3
_LEFT = Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight


class OrderRow(NamedTuple):
    """A row holds one token and its standing in the fight. It is painted again only when this changes."""

    token: Token
    slot: InitiativeSlot | None
    first: bool
    """The first token of a slot shows the initiative."""
    active: bool
    selected: bool
    rules: tuple[str, str]
    """The map's rule set and house rules decide the icons of the token's conditions."""
    floor: str = ""
    """This is the name of the token's floor, if that is not the one shown."""
    floor_icon: str = ""


def paint_health_bar(painter: QPainter, box: QRectF, fraction: float) -> None:
    if fraction > 0.5:
        tone = "good"
    elif fraction > 0.25:
        tone = "accent"
    else:
        tone = "enemy"
    painter.setPen(Qt.PenStyle.NoPen)
    for colour, part in (("hover", 1), (tone, fraction)):
        painter.setBrush(theme.colour(colour))
        painter.drawRoundedRect(QRectF(box.x(), box.y(), box.width() * part, box.height()), 2.5, 2.5)


def _initiative_text(slot: InitiativeSlot) -> str:
    return "" if slot.initiative is None else f"{slot.initiative:g}"


class _OrderModel(RowModel[OrderRow]):
    def __init__(self, controller: PlayController, parent: QObject) -> None:
        super().__init__(parent)
        self._controller = controller

    def look_alike(self, old: OrderRow, new: OrderRow) -> bool:
        """A hero's step may bring a crowd into view or take it out, of which the rows show nothing."""
        if (old.token.met, old.token.last_seen) == (new.token.met, new.token.last_seen):
            return False
        token = replace(old.token, met=new.token.met, last_seen=new.token.last_seen)
        return old._replace(token=token) == new

    def text_of(self, row: OrderRow) -> str:
        """Lists in words what the row shows by numbers, colours and icons."""
        token, slot, referee = row.token, row.slot, self._controller.workspace.referee
        facts = [token.label]
        if slot and slot.initiative is not None:
            facts.append(_("Initiative {total}").format(total=_initiative_text(slot)))
        facts.append(row.floor)
        if row.active:
            facts.append(_("Its turn"))
        if health := health_text(token.health):
            facts.append(_("{stat} {value}").format(stat=hp_name(referee.rules), value=health))
        facts.append(death_saves(token.health))
        if token.hidden:
            facts.append(_("Hidden"))
        if slot and slot.delayed:
            facts.append(delay_label(referee.rules))
        if slot and slot.surprised:
            facts.append(referee.rules.shared(N_("Surprised")))
        facts += [condition_name(held, referee.rules) for held in referee.status(token).conditions.values()]
        return _(", ").join(fact for fact in facts if fact)


class _OrderDelegate(QStyledItemDelegate):
    def __init__(self, controller: PlayController, model: _OrderModel, view: "OrderList") -> None:
        super().__init__(view)
        self._controller, self._model, self._view = controller, model, view

    def sizeHint(self, option: QStyleOptionViewItem, index: ListIndex) -> QSize:
        return QSize(0, ROW)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ListIndex) -> None:
        if not self._view.being_painted.intersects(option.rect):
            return
        row, box = self._model.rows[index.row()], QRectF(option.rect.adjusted(4, 0, -4, 0))
        highlighted = row.active
        if self._view.edited_slot_id is not None:
            highlighted = row.slot is not None and row.slot.id == self._view.edited_slot_id
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if highlighted or row.selected:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("accent_wash" if highlighted else "control"))
            painter.drawRoundedRect(box.adjusted(0, 1, 0, -1), 6, 6)
        left = box.left() + 8
        if row.slot:
            left = box.left() + _INITIATIVE_WIDTH - 2
            number = _initiative_text(row.slot) or "–"
            painter.setFont(marks.font(13))
            painter.setPen(theme.colour("accent_text" if highlighted else "secondary"))
            number_box = QRectF(box.left(), box.top(), _INITIATIVE_WIDTH - 7, ROW)
            painter.drawText(number_box, _RIGHT, number if row.first else "〃")
        workspace = self._controller.workspace
        face = face_of(workspace.map, row.token)
        plain_face = face._replace(health=None, badges=(), facing=None)
        face_box = QRectF(left, box.center().y() - 8.5, 17, 17)
        paint_face(painter, plain_face, face_box, self._view.devicePixelRatioF())
        right = _paint_health(painter, row.token, box)
        right = _paint_floor(painter, row, QRectF(left + 23, box.top(), right - left - 23, ROW))
        faint = row.token.hidden or is_down(workspace.referee.status(row.token))
        painter.setFont(marks.font(13, bold=highlighted))
        painter.setPen(theme.colour("secondary" if faint else "text"))
        _paint_name(painter, row, face.badges, QRectF(left + 23, box.top(), right - left - 23, ROW))
        painter.restore()


def _paint_health(painter: QPainter, token: Token, box: QRectF) -> float:
    """Paints the hit points over their bar, or the death saves. Returns the x at which the name must end."""
    saves = death_saves(token.health)
    text = saves or health_text(token.health)
    painter.setFont(marks.font(11, bold=False))
    painter.setPen(theme.colour("text" if saves else "secondary"))
    has_bar = token.health.fraction is not None and not saves
    painter.drawText(box.adjusted(0, 0, -5, -4 if has_bar else 0), _RIGHT, text)
    if token.health.fraction is not None and has_bar:
        bar = QRectF(box.right() - 5 - _HEALTH_WIDTH, box.bottom() - 6, _HEALTH_WIDTH, 3)
        paint_health_bar(painter, bar, token.health.fraction)
    width = max(_HEALTH_WIDTH, painter.fontMetrics().horizontalAdvance(text)) if text else 0
    return box.right() - 6 - width


def _paint_floor(painter: QPainter, row: OrderRow, box: QRectF) -> float:
    """Paints the floor of a token that is on another. Returns the x at which the name must end."""
    if not row.floor:
        return box.right()
    painter.setFont(marks.font(11, bold=False))
    room = int(box.width() - marks.text_width(row.token.label, 13) - _BADGE_WIDTH - 10)
    text = painter.fontMetrics().elidedText(row.floor, Qt.TextElideMode.ElideRight, room) if room > 28 else ""
    painter.setPen(theme.colour("secondary"))
    painter.drawText(box.adjusted(0, 0, -4, 0), _RIGHT, text)
    left = box.right() - 4 - painter.fontMetrics().horizontalAdvance(text) - _BADGE_WIDTH
    paint_glyph(
        painter, row.floor_icon, QRectF(left, box.center().y() - 6.5, 13, 13), theme.colour("secondary")
    )
    return left


def _paint_name(painter: QPainter, row: OrderRow, condition_icons: Sequence[str], box: QRectF) -> None:
    """Paints the token's name, and after it the icons of its states."""
    states = {
        "mdi6.incognito": row.token.hidden,
        "mdi6.timer-sand": row.slot and row.slot.delayed,
        "mdi6.exclamation-thick": row.slot and row.slot.surprised,
    }
    badges = [*(icon for icon, shown in states.items() if shown), *condition_icons][:_MOST_BADGES]
    room = int(box.width() - _BADGE_WIDTH * len(badges) - 4)
    name = painter.fontMetrics().elidedText(row.token.label, Qt.TextElideMode.ElideMiddle, room)
    painter.drawText(box, _LEFT, name)
    left = box.left() + painter.fontMetrics().horizontalAdvance(name) + 5
    for number, icon in enumerate(badges):
        badge_box = QRectF(left + _BADGE_WIDTH * number, box.center().y() - 6.5, 13, 13)
        paint_glyph(painter, icon, badge_box, theme.colour("secondary"))


class OrderList(PlainListView):
    """The list is no taller than its rows. With less room it scrolls, and follows the turn."""

    def __init__(self, controller: PlayController) -> None:
        super().__init__()
        self._controller = controller
        self._model = _OrderModel(controller, self)
        self._pressed: tuple[int, QPoint] | None = None
        """The left button went down on this row, at this point."""
        self._drop_before: int | None = None
        """A dragged row would land before the row of this number."""
        self._slots_to_ask: list[str] = []
        self._unrolled: set[str] = set()
        """These slots had no initiative when the field opened, and a player may yet roll it."""
        self._followed: tuple[int | None, str | None] = (None, None)
        """The list has scrolled to the active row of this number, and to this selected token."""
        self.edited_slot_id: str | None = None
        self.most_rows: int | None = None
        """The list scrolls rather than show more rows than this."""
        self.being_painted = QRegion()
        """Qt would have all the rows between two that have changed painted too."""
        self.setModel(self._model)
        self.setItemDelegate(_OrderDelegate(controller, self._model, self))
        self.setUniformItemSizes(True)
        self.setVerticalScrollMode(PlainListView.ScrollMode.ScrollPerPixel)
        self.setMinimumHeight(ROW)
        self.editor = QLineEdit(self.viewport())
        self.editor.setStyleSheet("padding: 0")
        self.editor.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.editor.setAccessibleName(_("Initiative"))
        self.editor.setToolTip(
            tip(_("The total, or d14 for a die that was thrown. Empty lets the board roll."))
        )
        self.editor.hide()
        self.editor.returnPressed.connect(self._take_initiative)
        self.editor.installEventFilter(self)
        controller.workspace.floor_changed.connect(self.refresh)

    @property
    def rows(self) -> list[OrderRow]:
        return self._model.rows

    def refresh(self) -> None:
        map_ = self._controller.map
        rows = self._rows_now()
        self._model.set_rows(rows)
        self.setAccessibleName(_("Turn order") if map_.fight else _("Tokens"))
        self.setMaximumHeight(max(1, len(rows[: self.most_rows])) * ROW + 4)
        self._follow()
        if self.edited_slot_id is not None and self.edited_slot_id not in self._slot_ids():
            self._stop_editing()
        elif self.edited_slot_id is not None:
            self._follow_edited_slot(self.edited_slot_id)

    def _follow_edited_slot(self, slot_id: str) -> None:
        """Keeps the field on its row, and moves on if a player has rolled there before anything was typed."""
        if self._was_rolled_meanwhile(slot_id) and not self.editor.text():
            self._stop_editing()
            self._ask_next()
        else:
            self._place_editor(self._find_slot(slot_id)[0])

    def _was_rolled_meanwhile(self, slot_id: str) -> bool:
        return slot_id in self._unrolled and self._find_slot(slot_id)[1].initiative is not None

    def _find_slot(self, slot_id: str) -> tuple[int, InitiativeSlot]:
        return next(
            (number, row.slot) for number, row in enumerate(self.rows) if row.slot and row.slot.id == slot_id
        )

    def _place_editor(self, number: int) -> None:
        self._show_row(number)
        self.editor.setGeometry(2, number * ROW - self.verticalOffset(), _INITIATIVE_WIDTH - 1, ROW)

    def _rows_now(self) -> list[OrderRow]:
        workspace, map_ = self._controller.workspace, self._controller.map
        fight, selection, shown = map_.fight, set(workspace.tab.selection), workspace.floor
        rules = map_.rules, map_.house_rules
        floors = [
            ("" if number == shown else floor_title(map_, number), way_icon(map_, shown, number))
            for number in floor_numbers(map_)
        ]

        def row_of(token: Token, slot: InitiativeSlot | None, first: bool) -> OrderRow:
            active = bool(slot and fight and slot.id == fight.active)
            return OrderRow(token, slot, first, active, token.id in selection, rules, *floors[token.floor])

        if fight:
            return [
                row_of(token, slot, not number)
                for slot in fight.order
                for number, token in enumerate(members(map_, slot))
            ]
        tokens = sorted(in_order(map_.tokens), key=lambda t: (t.health.dead, SIDES.index(t.side)))
        return [row_of(token, None, first=True) for token in tokens]

    def dataChanged(self, first: ListIndex, last: ListIndex, roles: Sequence[int] = ()) -> None:
        """Paints only the row that has changed. A `QListView` would lay out and paint them all."""
        QAbstractItemView.dataChanged(self, first, last, roles)

    def _slot_ids(self) -> set[str]:
        return {row.slot.id for row in self.rows if row.slot}

    def _follow(self) -> None:
        """Scrolls to a token that has just been selected, or else to the turn if its row has changed."""
        active = next((number for number, row in enumerate(self.rows) if row.active), None)
        selected = next((number for number, row in enumerate(self.rows) if row.selected), None)
        selected_id = None if selected is None else self.rows[selected].token.id
        if selected is not None and selected_id != self._followed[1]:
            self._show_row(selected)
        elif active is not None and active != self._followed[0]:
            self._show_row(active)
        self._followed = active, selected_id

    def _show_row(self, number: int) -> None:
        """Scrolls to a row, and to the one after it, which is the next to act."""
        for each in (min(number + 1, len(self.rows) - 1), number):
            self.scrollTo(self._model.index(each))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.updateGeometries()
        if self.edited_slot_id is None:
            self._followed = None, self._followed[1]
            self._follow()

    def row_rect(self, token_id: str) -> QRect | None:
        for number, row in enumerate(self.rows):
            if row.token.id == token_id:
                return self.visualRect(self._model.index(number))
        return None

    def paintEvent(self, event: QPaintEvent) -> None:
        self.being_painted = event.region()
        super().paintEvent(event)
        if self._drop_before is not None:
            y = min(max(self._drop_before * ROW - self.verticalOffset(), 1), self.height() - 1)
            with QPainter(self.viewport()) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(marks.pen(theme.colour("accent"), 2))
                painter.drawLine(8, y, self.width() - 8, y)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        index = self.indexAt(point)
        if event.button() == Qt.MouseButton.LeftButton and index.isValid():
            self._pressed = index.row(), point

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if self._pressed and self._controller.map.fight:
            far = (point - self._pressed[1]).manhattanLength() > QApplication.startDragDistance()
            if far or self._drop_before is not None:
                self._drop_before = min(
                    max(round((point.y() + self.verticalOffset()) / ROW), 0), len(self.rows)
                )
                self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, drop_before = self._pressed, self._drop_before
        self._pressed = self._drop_before = None
        if pressed is None or pressed[0] >= len(self.rows):
            return
        row, point = self.rows[pressed[0]], pressed[1]
        if row.slot and drop_before is not None:
            self._move_slot(row.slot, drop_before)
        elif row.slot and point.x() < _INITIATIVE_WIDTH + 2:
            self._slots_to_ask, self._unrolled = [], self._slots_without_initiative()
            self.edit_initiative(row.slot.id)
        elif event.modifiers() & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier):
            self._controller.toggle_selected(row.token)
        else:
            self._controller.workspace.select([row.token.id])
            self._controller.bring_into_view(row.token)
        self.viewport().update()

    def _move_slot(self, slot: InitiativeSlot, row_number: int) -> None:
        before = next((row.slot.id for row in self.rows[row_number:] if row.slot and row.first), None)
        self._controller.workspace.submit(MoveSlot(slot=slot.id, before=before))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        index = self.indexAt(event.pos())
        if index.isValid():
            menu = popup_menu(self)
            fill_token_menu(self._controller, menu, self.rows[index.row()].token)
            menu.popup(event.globalPos())

    def edit_initiative(self, slot_id: str) -> None:
        """Opens the field over the slot's number. It stays open while the rows change beneath it."""
        number, slot = self._find_slot(slot_id)
        self.edited_slot_id = slot_id
        self.editor.setText(_initiative_text(slot))
        self._place_editor(number)
        self.editor.show()
        self.editor.selectAll()
        self.editor.setFocus()
        self.viewport().update()

    def ask_initiatives(self) -> None:
        """Opens the field on each initiative that the GM should type, one after another."""
        workspace = self._controller.workspace
        self._slots_to_ask = initiatives_to_ask(workspace.referee, workspace.tab.game.own_dice)
        self._unrolled = self._slots_without_initiative()
        self._ask_next()

    def _slots_without_initiative(self) -> set[str]:
        fight = self._controller.map.fight
        return {slot.id for slot in (fight.order if fight else ()) if slot.initiative is None}

    def _ask_next(self) -> None:
        listed = self._slot_ids()
        self._slots_to_ask = [
            each for each in self._slots_to_ask if each in listed and not self._was_rolled_meanwhile(each)
        ]
        if self._slots_to_ask:
            self.edit_initiative(self._slots_to_ask.pop(0))

    def _take_initiative(self) -> None:
        slot_id, text = self.edited_slot_id, self.editor.text()
        if slot_id is None:
            return
        self._unrolled.discard(slot_id)
        unchanged = bool(text) and not self.editor.isModified()
        if unchanged or self._submit_initiative(slot_id, text):
            self._stop_editing()
            self.refresh()
            self._ask_next()

    def _submit_initiative(self, slot_id: str, text: str) -> bool:
        workspace = self._controller.workspace
        try:
            action = RollInitiative(slot=slot_id, **answer_fields(typed_roll(text)))
        except Refusal as refusal:
            workspace.notify(str(refusal))
            return False
        return workspace.submit(action) is not None

    def _stop_editing(self) -> None:
        self.edited_slot_id = None
        if self.editor.hasFocus():
            self._controller.canvas.setFocus()
        self.editor.hide()
        self.viewport().update()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Closes the field on Esc, and when it loses the keyboard. A click elsewhere keeps what was typed."""
        if not isinstance(watched, QLineEdit):
            return super().eventFilter(watched, event)
        is_key_press = event.type() == QEvent.Type.KeyPress
        escaped = is_key_press and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
        slot_id, is_left = self.edited_slot_id, event.type() == QEvent.Type.FocusOut
        if slot_id is not None and (escaped or is_left):
            is_typed = self.editor.isModified() and bool(self.editor.text())
            self._stop_editing()
            if is_left and is_typed and self.isActiveWindow():
                self._submit_initiative(slot_id, self.editor.text())
        return escaped
