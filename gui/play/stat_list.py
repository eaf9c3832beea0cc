"""The body of a stat block: a list in which each ability is a button and each counter can be edited."""

from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QContextMenuEvent, QMouseEvent
from PySide6.QtWidgets import QLineEdit, QMenu

from masume.core.game.health_actions import SetCounter
from masume.core.game.question_actions import AskForSaves
from masume.core.game.use_actions import SetTrigger
from masume.core.i18n import _
from masume.core.model.abilities import Ability, TriggerSetting
from masume.core.model.tokens import Token
from masume.core.play.abilities import use_name
from masume.core.play.counters import CounterState
from masume.gui.lists import ListIndex, PlainListView, RowModel
from masume.gui.play.answers import submit_typed, whole_number
from masume.gui.play.controller import PlayController
from masume.gui.play.stat_delegate import PIP, StatDelegate, counter_box, pips_of
from masume.gui.play.stat_items import StatItem
from masume.gui.tokens.edit_token import edit_token
from masume.gui.widgets import popup_menu, tip

_EDITOR_WIDTH = 56


class _StatModel(RowModel[StatItem]):
    def text_of(self, row: StatItem) -> str:
        return row.spoken

    def data(self, index: ListIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if index.isValid() and role == Qt.ItemDataRole.ToolTipRole:
            item = self.rows[index.row()]
            if item.save:
                return tip(_("Click to ask for this save."))
            return tip(item.spoken) if item.kind == "spell" or (item.ability and item.aside) else None
        return super().data(index, role)


class StatList(PlainListView):
    """The items flow like words, so scores, counters and spells share their lines."""

    def __init__(self, controller: PlayController) -> None:
        super().__init__()
        self._controller = controller
        self._model = _StatModel(self)
        self._token_id: str | None = None
        self._edited: CounterState | None = None
        self.setModel(self._model)
        self.setItemDelegate(StatDelegate(self._model, self))
        self.setFlow(PlainListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(PlainListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(PlainListView.ScrollMode.ScrollPerPixel)
        # The bar's room is always kept, so that its coming does not wrap the text anew.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(20)
        self.verticalScrollBar().rangeChanged.connect(self._show_scroll_handle)
        self._show_scroll_handle()
        self.setMouseTracking(True)
        self.setAccessibleName(_("Stat block"))
        self.editor = QLineEdit(self.viewport())
        self.editor.setToolTip(tip(_("Type what is left, or a change such as -3.")))
        self.editor.hide()
        self.editor.returnPressed.connect(self._take_count)
        self.editor.editingFinished.connect(self.editor.hide)

    def _show_scroll_handle(self) -> None:
        self.verticalScrollBar().setEnabled(self.verticalScrollBar().maximum() > 0)

    @property
    def items(self) -> list[StatItem]:
        return self._model.rows

    def show_items(self, token_id: str | None, items: list[StatItem]) -> None:
        """Keeps its place while it shows the same token."""
        place = self.verticalScrollBar().value() if token_id == self._token_id else 0
        if (token_id, items) != (self._token_id, self.items):
            self._token_id = token_id
            self.editor.hide()
            self._model.reset_rows(items)
            self.doItemsLayout()
            self.verticalScrollBar().setValue(place)

    def _token(self) -> Token | None:
        return self._controller.map.tokens.get(self._token_id or "")

    def _item_at(self, point: QPoint) -> tuple[StatItem, QRect] | None:
        index = self.indexAt(point)
        return (self.items[index.row()], self.visualRect(index)) if index.isValid() else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        found = self._item_at(event.position().toPoint())
        clickable = found and (found[0].is_button or counter_box(*found).contains(event.position().toPoint()))
        shape = Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(shape)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, token = event.position().toPoint(), self._token()
        found = self._item_at(point)
        if event.button() != Qt.MouseButton.LeftButton or not found or not token:
            return
        item, box = found[0], counter_box(*found)
        if item.counter and (box.contains(point) or item.kind == "counter"):
            self._click_counter(token, item.counter, box, point)
        elif item.ability and item.is_button:
            self._controller.ability_wanted.emit(token.id, item.ability)
        elif item.save:
            self._controller.canvas.setFocus()
            self._controller.submit(AskForSaves(tokens=(token.id,), ability=item.save))

    def _click_counter(self, token: Token, counter: CounterState, box: QRect, point: QPoint) -> None:
        """A full pip spends one and an empty pip gives one back. A number opens to be typed over."""
        if pips_of(counter) and box.contains(point):
            left = counter.left
            change = -1 if (point.x() - box.left()) // PIP < left else 1
            self._controller.submit(SetCounter(token=token.id, counter=counter.key, value=left + change))
            return
        self._edited = counter
        left_edge = max(0, box.right() + 2 - _EDITOR_WIDTH)
        self.editor.setGeometry(left_edge, box.top() - 1, _EDITOR_WIDTH, box.height() + 2)
        self.editor.setText(str(counter.left))
        self.editor.show()
        self.editor.selectAll()
        self.editor.setFocus()

    def _take_count(self) -> None:
        token, counter = self._token(), self._edited
        if not token or not counter:
            return

        def action(text: str) -> SetCounter:
            value = whole_number(text.lstrip("+＋"))
            if text[0] in "+＋" or value < 0:
                value = max(0, counter.left + value)
            return SetCounter(token=token.id, counter=counter.key, value=value)

        if text := self.editor.text().strip():
            submit_typed(self._controller, action, text)
        self._controller.canvas.setFocus()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        found, token = self._item_at(event.pos()), self._token()
        if token and found and (ability := found[0].ability) and ability.name in _own_names(token):
            menu = popup_menu(self)
            self._add_trigger_settings(menu, token, ability)
            edit = partial(edit_token, self._controller.workspace, token.id, ability=use_name(ability))
            menu.addAction(_("Edit…"), edit)
            menu.popup(event.globalPos())

    def _add_trigger_settings(self, menu: QMenu, token: Token, ability: Ability) -> None:
        if ability.trigger is None:
            return
        settings: dict[TriggerSetting, str] = {
            "offer": _("Offer it when its moment comes"),
            "always": _("Always use it"),
            "never": _("Never offer it"),
        }
        for setting, text in settings.items():
            action = SetTrigger(token=token.id, ability=ability.name, mode=setting)
            item = menu.addAction(text, self._controller.submitter(action))
            item.setCheckable(True)
            item.setChecked(setting == ability.trigger.setting)
        menu.addSeparator()


def _own_names(token: Token) -> list[str]:
    """Returns the names of the abilities on a token's sheet, without those that a condition grants."""
    return [ability.name for ability in token.abilities]
