"""Lists the creatures that an area has caught, each with its save and the damage that is due to it."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import (
    QFocusEvent,
    QFont,
    QFontMetrics,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QPixmapCache,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QLineEdit, QWidget

from masume.core.game.action import answer_fields
from masume.core.game.area_actions import AnswerArea, SpareFromArea
from masume.core.i18n import _
from masume.core.model.map import Cover
from masume.core.model.names import name_of
from masume.core.model.questions import AreaQuestion, AreaTarget
from masume.core.play import areas
from masume.core.play.rolls import RollAnswer
from masume.gui import theme
from masume.gui.play.answers import entry, typed_roll
from masume.gui.play.controller import PlayController
from masume.gui.widgets import configured, icon_button, row, tip

_ROW_GAP, _GAP = 4, 3
_FIELD_WIDTH, _FIELD_PADDING = 40, 9
_LEFT = Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight


class _Row(NamedTuple):
    target: AreaTarget
    name: str
    due: str
    cover: str
    top: int
    height: int


class _SaveControls(QWidget):
    """These controls take one creature's save: its total, or else the GM's verdict."""

    def __init__(self, controller: PlayController, question: AreaQuestion, target: AreaTarget) -> None:
        super().__init__()

        def give(answer: RollAnswer) -> None:
            controller.submit(AnswerArea(question=question.id, token=target.token, **answer_fields(answer)))

        tooltip = _("The total of the roll, or d14 for a die that was thrown. Press Enter.")
        self.total = entry(
            controller, f"save {target.token}", "", tooltip, lambda text: give(typed_roll(text))
        )
        self.total.setFixedWidth(_FIELD_WIDTH)
        self.verdicts = {}
        attacked = (("mdi6.sword", _("Hit"), False), ("mdi6.shield-outline", _("Miss"), True))
        saving = (("mdi6.check", _("Success"), True), ("mdi6.close", _("Failure"), False))
        for icon, text, saved in saving if controller.rules.areas == "save" else attacked:
            # Where the area attacks, the roll that succeeds is the attacker's.
            succeeds = not saved if question.attack else saved
            verdict = icon_button(icon, text, partial(give, RollAnswer(verdict=succeeds)))
            self.verdicts[saved] = configured(verdict, checkable=True)
        self.setLayout(row(self.total, *self.verdicts.values(), spacing=_GAP))
        self._shown: AreaTarget | None = None
        self.follow(target)

    def follow(self, target: AreaTarget) -> None:
        for saved, verdict in self.verdicts.items():
            verdict.setChecked(target.saved is saved)
        if target != self._shown:
            self._shown = target
            self.total.clear()
            total = "" if target.total is None else str(target.total)
            configured(self.total, placeholderText=total, accessibleName=total)
            self.setEnabled(not target.spared)


class CaughtRows(QWidget):
    """Controls are slow to make, so a row only pictures them until the pointer or a key reaches it."""

    def __init__(self, controller: PlayController, question: AreaQuestion) -> None:
        super().__init__()
        self._controller, self._question, self._shape = controller, question, _shape_of(controller, question)
        self.rows: list[_Row] = []
        self._covers: dict[str, Cover] = {}
        self._covers_from: object = None
        self._ticks: dict[int, QCheckBox] = {}
        self._saves: dict[int, _SaveControls] = {}
        """The rows of these numbers have been given their controls."""
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if question.targets else Qt.FocusPolicy.NoFocus)
        self.setAccessibleName(_("Tokens"))

    def fits(self, question: AreaQuestion) -> bool:
        return self._shape == _shape_of(self._controller, question)

    def follow(self, question: AreaQuestion) -> None:
        self._question, self.rows = question, []
        if not question.targets:
            self.hide()
            return
        referee, first = self._controller.referee, question.targets[0]
        covers, top = self._covers_now(), 0
        pictures = [self._tick_picture(first), *([self._save_picture(first)] if question.ability else [])]
        least = max(round(picture.deviceIndependentSize().height()) for picture in pictures)
        name_height, cover_height = self.fontMetrics().height(), QFontMetrics(self._small_font()).height()
        for target in question.targets:
            due, cover = "", covers.get(target.token, "none")
            if question.amounts and not target.spared and areas.is_decided(question, target):
                due = _("takes {amount}").format(amount=areas.due_from_area(referee, question, target)[0])
            note = "" if cover == "none" else name_of("cover", cover)
            height = max(least, name_height + (cover_height if note else 0))
            self.rows.append(_Row(target, referee.map.tokens[target.token].label, due, note, top, height))
            top += height + _ROW_GAP
        self.setFixedHeight(top - _ROW_GAP)
        self._show_controls()
        self.update()

    def _covers_now(self) -> dict[str, Cover]:
        """Returns each creature's cover, which no answer to the question can change."""
        referee = self._controller.referee
        map_, ground = referee.map, referee.map_index.whole_caches
        source = ground, referee.rules, map_.options, map_.tokens, map_.areas, map_.fight
        if source != self._covers_from:
            self._covers, self._covers_from = areas.covers(referee, self._question), source
        return self._covers

    def save_field(self, token_id: str) -> QLineEdit | None:
        """Returns the field for a creature's save, if the area allows one."""
        if not self._question.ability:
            return None
        number = next(number for number, each in enumerate(self.rows) if each.target.token == token_id)
        self._give_controls(number)
        return self._saves[number].total

    def _give_controls(self, number: int) -> None:
        if number in self._ticks:
            return
        controller, question, target = self._controller, self._question, self.rows[number].target
        tick = self._ticks[number] = configured(QCheckBox(self), toolTip=tip(_("Untick to spare it.")))
        tick.clicked.connect(
            lambda on: controller.submit(
                SpareFromArea(question=question.id, token=target.token, spared=not on)
            )
        )
        if question.ability:
            self._saves[number] = _SaveControls(controller, question, target)
            self._saves[number].setParent(self)
        self._show_controls_of(number)
        self.update(0, self.rows[number].top, self.width(), self.rows[number].height)

    def _show_controls(self) -> None:
        for number in self._ticks:
            self._show_controls_of(number)

    def _show_controls_of(self, number: int) -> None:
        shown, tick = self.rows[number], self._ticks[number]
        tick.setAccessibleName(shown.name)
        tick.setChecked(not shown.target.spared)
        tick.setGeometry(self._tick_box(shown))
        tick.show()
        if save := self._saves.get(number):
            save.follow(shown.target)
            save.setGeometry(self._save_box(shown))
            save.show()

    def _tick_picture(self, target: AreaTarget) -> QPixmap:
        return self._picture(
            f"tick {target.spared}", lambda: configured(QCheckBox(), checked=not target.spared)
        )

    def _save_picture(self, target: AreaTarget) -> QPixmap:
        def without_total() -> QWidget:
            made = _SaveControls(self._controller, self._question, target)
            made.total.setPlaceholderText("")
            return made

        return self._picture(f"{self._controller.rules.areas} {target.spared} {target.saved}", without_total)

    def _picture(self, state: str, make: Callable[[], QWidget]) -> QPixmap:
        """Returns a picture of the widget that `make` gives, which is made only once for each state."""
        density, picture = self.devicePixelRatioF(), QPixmap()
        key = f"caught {state} {density} {theme.colour('text').rgb()}"
        if not QPixmapCache.find(key, picture):
            widget = make()
            widget.ensurePolished()
            widget.resize(widget.sizeHint())
            picture = QPixmap(widget.size() * density)
            picture.setDevicePixelRatio(density)
            picture.fill(Qt.GlobalColor.transparent)
            widget.render(picture, renderFlags=QWidget.RenderFlag.DrawChildren)
            widget.deleteLater()
            QPixmapCache.insert(key, picture)
        return picture

    def _tick_box(self, shown: _Row) -> QRect:
        return _box_of(self._tick_picture(shown.target), shown)

    def _save_box(self, shown: _Row) -> QRect:
        box = _box_of(self._save_picture(shown.target), shown)
        return box.translated(self.width() - box.width(), 0)

    def _small_font(self) -> QFont:
        font = QFont(self.font())
        font.setPixelSize(11)
        return font

    def paintEvent(self, event: QPaintEvent) -> None:
        top, bottom = event.rect().top(), event.rect().bottom()
        rows = [
            (number, shown)
            for number, shown in enumerate(self.rows)
            if shown.top <= bottom and shown.top + shown.height > top
        ]
        # Each change of font or pen is slow, so the words go in one pass for each.
        with QPainter(self) as painter:
            painter.setPen(theme.colour("secondary"))
            rooms = [(shown, self._paint_controls(painter, shown, number)) for number, shown in rows]
            painter.setFont(self._small_font())
            rooms = [(shown, self._paint_notes(painter, shown, room)) for shown, room in rooms]
            painter.setFont(self.font())
            painter.setPen(theme.colour("text"))
            for shown, room in rooms:
                _write(painter, room, shown.name)

    def _paint_controls(self, painter: QPainter, shown: _Row, number: int) -> QRect:
        """Paints the controls that the row has not been given yet, and returns the room between them."""
        target, is_pictured = shown.target, number not in self._ticks
        room = QRect(0, shown.top, self.width(), shown.height)
        picture = self._tick_picture(target)
        box = _box_of(picture, shown)
        room.setLeft(box.width() + _GAP)
        if is_pictured:
            painter.drawPixmap(box.topLeft(), picture)
        if self._question.ability:
            picture = self._save_picture(target)
            box = _box_of(picture, shown)
            box.moveRight(room.right())
            room.setRight(box.left() - _GAP - 1)
            if is_pictured:
                painter.drawPixmap(box.topLeft(), picture)
            if is_pictured and target.total is not None:
                field = QRect(box.left(), box.top(), _FIELD_WIDTH, box.height())
                _write(painter, field.adjusted(_FIELD_PADDING, 0, -_FIELD_PADDING, 0), str(target.total))
        return room

    def _paint_notes(self, painter: QPainter, shown: _Row, room: QRect) -> QRect:
        """Paints a row's cover and its damage, and returns the room that is left for its name."""
        if shown.cover:
            beneath = room.adjusted(0, self.fontMetrics().height(), 0, 0)
            _write(painter, beneath, shown.cover)
            room.setBottom(beneath.top() - 1)
        if shown.due:
            room.setRight(painter.drawText(room, _RIGHT, shown.due).left() - _GAP - 1)
        return room

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_controls()

    def _reach(self, point: QPoint) -> None:
        for number, shown in enumerate(self.rows):
            if shown.top <= point.y() < shown.top + shown.height:
                self._give_controls(number)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._reach(event.position().toPoint())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Takes a press that no move has come before, as on a touch screen or after the wheel."""
        point = event.position().toPoint()
        self._reach(point)
        control = self.childAt(point) if event.button() == Qt.MouseButton.LeftButton else None
        if isinstance(control, QAbstractButton):
            control.click()
        elif isinstance(control, QLineEdit):
            control.setFocus()

    def _give_all_controls(self) -> list[QWidget]:
        """Gives every row its controls, and returns them in the order in which Tab goes through them."""
        controls: list[QWidget] = []
        for number in range(len(self.rows)):
            self._give_controls(number)
            controls.append(self._ticks[number])
            if save := self._saves.get(number):
                controls += [save.total, *save.verdicts.values()]
        for earlier, later in pairwise([self, *controls]):
            self.setTabOrder(earlier, later)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return controls

    def focusInEvent(self, event: QFocusEvent) -> None:
        usable = [control for control in self._give_all_controls() if control.isEnabled()]
        usable[-1 if event.reason() == Qt.FocusReason.BacktabFocusReason else 0].setFocus(event.reason())

    def focusNextPrevChild(self, forward: bool) -> bool:
        if self.focusPolicy() != Qt.FocusPolicy.NoFocus:
            self._give_all_controls()
        return super().focusNextPrevChild(forward)


def _shape_of(controller: PlayController, question: AreaQuestion) -> object:
    return controller.rules.areas, bool(question.ability), [each.token for each in question.targets]


def _box_of(picture: QPixmap, shown: _Row) -> QRect:
    """Returns a box of the picture's size, at the left of a row and halfway down it."""
    size = picture.deviceIndependentSize().toSize()
    return QRect(QPoint(0, shown.top + (shown.height - size.height()) // 2), size)


def _write(painter: QPainter, box: QRect, text: str) -> None:
    painter.drawText(
        box, _LEFT, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, box.width())
    )
