"""The stat block of the selected token: its state in the fight above, and all that it can do beneath."""

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QFrame,
    QLabel,
    QLineEdit,
    QMenu,
    QSizePolicy,
    QWidget,
)

from masume.core.game.health_actions import ChangeHitPoints
from masume.core.game.move_actions import SetElevation
from masume.core.i18n import N_, _
from masume.core.model.floors import floor_title
from masume.core.model.layers import MAX_LEVEL
from masume.core.model.names import name_of
from masume.core.model.tokens import Token
from masume.core.placement.heights import LEVELS_PER_SQUARE
from masume.core.play.action_option import ForToken
from masume.core.play.budget import Budget, budget
from masume.core.play.health import is_bloodied
from masume.core.play.options import options_in
from masume.core.play.stat_block import StatLine, stat_block
from masume.core.play.wording import death_saves, health_text, names
from masume.core.rules.action_economy import is_active, is_fighting
from masume.core.rules.ruleset import RuleSet
from masume.gui.play.cards import STAT_BLOCK_WIDTH
from masume.gui.play.chips import ChipRows
from masume.gui.play.condition_menu import fill_condition_menu
from masume.gui.play.controller import PlayController
from masume.gui.play.moving import stair_moves
from masume.gui.play.option_buttons import option_chips
from masume.gui.play.order_list import paint_health_bar
from masume.gui.play.stat_items import stat_items
from masume.gui.play.stat_list import StatList
from masume.gui.play.token_chips import (
    action_chips,
    condition_chips,
    joining_chips,
    other_actions_chips,
    stair_chips,
)
from masume.gui.play.token_menu import fill_movement_menu, fill_token_menu
from masume.gui.render.sprites import Face
from masume.gui.render.tokens import face_of, paint_face
from masume.gui.widgets import (
    ElidedLabel,
    button,
    clear,
    column,
    configured,
    icon_button,
    label,
    open_beneath,
    row,
    separator,
    show_new_children,
    tip,
)

INNER_WIDTH = STAT_BLOCK_WIDTH - 24
_LONE_FIGURE_WIDTH = 44


class HeightBox(QDoubleSpinBox):
    """This box holds an elevation. Its arrows go by a square, and what is typed is rounded to a level."""

    level_changed = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._per_level = 1.0
        self.setKeyboardTracking(False)
        self.valueChanged.connect(self._take)

    def show_level(self, level: int, rules: RuleSet) -> None:
        self._per_level = rules.per_square / LEVELS_PER_SQUARE
        self.blockSignals(True)
        self.setRange(-MAX_LEVEL * self._per_level, MAX_LEVEL * self._per_level)
        self.setSingleStep(rules.per_square)
        self.setSuffix(rules.length(0).removeprefix("0"))
        self.setValue(level * self._per_level)
        self.blockSignals(False)

    def textFromValue(self, value: float) -> str:
        return f"{value:g}".replace(".", self.locale().decimalPoint())

    def _take(self, height: float) -> None:
        level = round(height / self._per_level)
        if level * self._per_level == height:
            self.level_changed.emit(level)
        else:
            self.setValue(level * self._per_level)


def _framed(caption: QLabel, content: QWidget) -> QFrame:
    caption.setStyleSheet("font-size: 11px")
    content.setStyleSheet(
        "font-weight: 600; background: transparent; border: none; padding: 0; text-align: left"
    )
    content.setFixedHeight(19)
    made = configured(QFrame(), role="box")
    made.setLayout(layout := column(caption, content, spacing=0))
    layout.setContentsMargins(6, 1, 2, 1)
    made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return made


def _share(widget: QWidget, figure: StatLine) -> int:
    """Returns a box's share of a row, so that no caption is cut short while another has room to spare."""
    width = widget.fontMetrics().horizontalAdvance
    return max(width(figure.label) * 11 // 13, width(figure.value)) + 16


def _health_note(rules: RuleSet, token: Token) -> str:
    if is_bloodied(rules, token):
        return _("bloodied")
    if token.health.dead:
        return _("dead")
    return _("stable") if token.health.stable else death_saves(token.health)


class _Portrait(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.face: Face | None = None
        self.setFixedSize(32, 30)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.face:
            with QPainter(self) as painter:
                paint_face(painter, self.face, QRectF(3, 3, 24, 24), self.devicePixelRatioF())


class _Bar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.fraction: float | None = None
        self.setFixedHeight(5)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.fraction is not None:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                paint_health_bar(painter, QRectF(self.rect()), self.fraction)


class TokenCard(QWidget):
    """This card shows the selected token, or what several selected tokens share."""

    def __init__(self, controller: PlayController) -> None:
        super().__init__()
        self._controller = controller
        self._shown: object = None
        self._figures_shown: list[StatLine] | None = None
        self._portrait, self._bar = _Portrait(), _Bar()
        self.name, self.kind, self.health = ElidedLabel("title"), ElidedLabel("secondary"), ElidedLabel()
        self.health.setStyleSheet("font-weight: 600")
        self.hp = configured(
            QLineEdit(placeholderText=_("Type −7 or +5")),
            minimumWidth=108,
            maximumWidth=108,
            accessibleName=_("Hurt or heal"),
        )
        self.hp.setToolTip(
            tip(
                _(
                    "-7 hurts, and so does -2d6 fire. +5 heals. "
                    "t8 gives temporary HP. 12/20 sets the hit points."
                )
            )
        )
        self.hp.returnPressed.connect(self._adjust)
        self._speed_name, self.speed = (
            label(role="secondary"),
            button("", lambda: open_beneath(self.speed, self._fill_movement)),
        )
        self.elevation = HeightBox()
        self.elevation.setToolTip(tip(_("Its height above its square, for a flyer or a climber.")))
        self.elevation.level_changed.connect(self._climb)
        self._stats_area, self._boxes = QWidget(), row(spacing=4)
        self._elevation_box = _framed(label(_("Elevation"), "secondary"), self.elevation)
        self._speed_box = _framed(self._speed_name, self.speed)
        self._figures, self._lone_figure = row(spacing=4), row()
        self._boxes.addLayout(self._lone_figure)
        for each, stretch in ((self._speed_box, 84), (self._elevation_box, 62)):
            self._boxes.addWidget(each, stretch)
        self._stats_area.setLayout(column(self._figures, self._boxes, spacing=3))
        self._hp_name = label(role="secondary")
        self._add = icon_button("mdi6.tag-plus-outline", _("Add a condition"), self.open_conditions)
        more = icon_button("mdi6.dots-horizontal", _("More"), lambda: open_beneath(more, self._fill_more))
        self._chips, self.stat_list = ChipRows(INNER_WIDTH), StatList(controller)
        self.kind.setStyleSheet("font-size: 11px")
        top = row(self._portrait, column(self.name, self.kind, spacing=0), self._add, more, spacing=3)
        top.setStretch(1, 1)
        hp = row(self._hp_name, self.health, self._bar, self.hp)
        hp.setStretch(2, 1)
        state = column(top, hp, self._stats_area, self._chips, spacing=4)
        state.setContentsMargins(12, 4, 12, 6)
        body = row(self.stat_list)
        body.setContentsMargins(10, 6, 0, 0)
        self.setLayout(layout := column(state, separator(), body, spacing=0))
        layout.setStretch(2, 1)

    def _fill_more(self, menu: QMenu) -> None:
        fill_token_menu(self._controller, menu, self._controller.workspace.selected[0])

    def _fill_movement(self, menu: QMenu) -> None:
        tokens = self._controller.workspace.selected
        fill_movement_menu(self._controller, menu, tokens[0], tokens)

    def open_conditions(self) -> None:
        open_beneath(
            self._add,
            lambda menu: fill_condition_menu(self._controller, menu, self._controller.workspace.selected),
        )

    def _adjust(self) -> None:
        selection, text = self._controller.workspace.tab.selection, self.hp.text()
        if not (selection and text.strip()) or self._controller.submit(
            ChangeHitPoints(tokens=selection, text=text)
        ):
            self.hp.clear()
            self._controller.canvas.setFocus()

    def _climb(self, elevation: int) -> None:
        if token := self._controller.chosen:
            self._controller.submit(SetElevation(token=token.id, elevation=elevation))

    def refresh(self) -> None:
        controller, tokens = self._controller, self._controller.workspace.selected
        map_, token, referee = controller.map, controller.chosen, controller.referee
        left = budget(referee, token) if token else None
        block = stat_block(referee, token) if token else None
        options = [option.label for option in options_in(referee, ForToken(token))] if token else []
        options += [text for _icon, text, _take in stair_moves(controller, token)] if token else []
        floor = floor_title(map_, token.floor) if token and map_.floors else ""
        state = (floor, tokens, left, block, map_.fight, referee.rules, options)
        if state == self._shown or not tokens:
            return
        self._shown = state
        self._portrait.face = face_of(map_, tokens[0], plain=True)
        self.name.setText(names(tokens))
        self._hp_name.setText(referee.rules.word(referee.rules.sheet.hp) or _("HP"))
        self._stats_area.setVisible(token is not None)
        self._bar.fraction = token.health.fraction if token else None
        if token and left and block:
            self._show_facts(
                [
                    _("hidden") if token.hidden else "",
                    floor,
                    block.subtitle,
                    token.group,
                    name_of("side", token.side),
                ]
            )
            self._show_state(token, left)
            self._show_figures([each for each in block.figures if each.key not in ("hp", "speed")])
            self._show_chips(token)
            self.stat_list.show_items(token.id, stat_items(referee, token, block))
        else:
            self._show_facts([each.label for each in tokens])
            self.health.setText("")
            self._chips.show_chips()
            self.stat_list.show_items(None, [])
        show_new_children(self)
        for painted in (self._portrait, self._bar):
            painted.update()

    def _show_facts(self, facts: list[str]) -> None:
        self.kind.setText(" · ".join(filter(None, facts)))
        self.kind.setToolTip(tip(self.kind.text()))

    def _show_state(self, token: Token, left: Budget) -> None:
        rules = self._controller.rules
        self.health.setText(f"{health_text(token.health) or '–'}  {_health_note(rules, token)}".strip())
        self._elevation_box.setVisible("elevation" in rules.sheet.parts)
        is_plain = rules.speed_from and token.mode == "walk"
        self._speed_name.setText(rules.shared(N_("Speed")) if is_plain else name_of("mode", token.mode))
        counted = _("{left} left").format(left=rules.length(left.shown_left(rules)))
        self.speed.setText(
            counted if is_active(self._controller.map, token) else rules.length(rules.whole_move(left.move))
        )
        self.elevation.show_level(token.elevation, rules)

    def _show_figures(self, figures: list[StatLine]) -> None:
        """Shows the defences. A lone one goes beside the speed, and several have a row."""
        if figures == self._figures_shown:
            return
        self._figures_shown = figures
        clear(self._figures)
        clear(self._lone_figure)
        is_lone = len(figures) == 1
        self._boxes.setStretch(0, _LONE_FIGURE_WIDTH if is_lone else 0)
        for figure in figures:
            caption = ElidedLabel("secondary")
            caption.setText(figure.label)
            value = configured(label(figure.value), accessibleName=figure.label)
            box = configured(_framed(caption, value), toolTip=tip(figure.label))
            (self._lone_figure if is_lone else self._figures).addWidget(box, _share(box, figure))

    def _show_chips(self, token: Token) -> None:
        """Conditions come and go most often, so they have the last rows to themselves."""
        controller = self._controller
        turn = action_chips if is_fighting(controller.map, token) else joining_chips
        chips = [
            *turn(controller, token),
            *other_actions_chips(controller, token),
            *option_chips(controller, token, INNER_WIDTH),
        ]
        self._chips.show_chips(chips, stair_chips(controller, token), condition_chips(controller, token))
