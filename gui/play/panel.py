"""Lays out Play mode's panel: the order, the selected creature and the log, in one column or in two."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QLineEdit, QSizePolicy, QStackedWidget, QWidget

from masume.core.game.dice_actions import RollDice
from masume.core.game.turn_actions import EndFight, is_preparing
from masume.core.i18n import N_, _
from masume.core.model.map import in_order
from masume.core.play.endings import beaten_side
from masume.core.play.engine import engine_of
from masume.core.play.order import hidden_groups
from masume.core.rules.dice import parse_faces
from masume.gui.encounters.rewards_banner import RewardsBanner
from masume.gui.lazy_widget import LazyWidget
from masume.gui.play import fight
from masume.gui.play.ability_aim import AbilityAim
from masume.gui.play.aim_bar import AimBar
from masume.gui.play.answers import submit_typed
from masume.gui.play.cards import STAT_BLOCK_WIDTH
from masume.gui.play.controller import PlayController
from masume.gui.play.deferred_call import DeferredCall
from masume.gui.play.log_view import LogView
from masume.gui.play.order_list import OrderList
from masume.gui.play.turn_offers import TurnOffers
from masume.gui.widgets import (
    ElidedLabel,
    button,
    column,
    configured,
    icon_button,
    label,
    literal,
    open_beneath,
    row,
    separator,
    tip,
)

if TYPE_CHECKING:
    from masume.gui.play.token_card import TokenCard


class EndOfFightBanner(QFrame):
    """This banner offers to end the fight, once a side has nobody left standing."""

    def __init__(self, controller: PlayController) -> None:
        super().__init__()
        self._controller = controller
        self.setProperty("role", "banner")
        self.text = label(wrap=True)
        end = button(_("End fight"), controller.submitter(EndFight()), "primary", small=True)
        fill = partial(fight.fill_ambush_menu, controller)
        self._ambush = button(
            _("Reveal a hidden group…"), lambda: open_beneath(self._ambush, fill), small=True
        )
        layout = column(self.text, self._ambush, end, spacing=4)
        self.setLayout(layout)
        layout.setContentsMargins(12, 5, 10, 5)

    def refresh(self) -> None:
        """Says who still makes death saves, since those stop with the turns."""
        referee = self._controller.referee
        side = beaten_side(referee)
        self.setVisible(side is not None)
        if side is None:
            return
        self._ambush.setVisible(side == "enemy" and bool(hidden_groups(referee.map)))
        lines = [_("No enemy is left.") if side == "enemy" else _("The party is down.")]
        engine = engine_of(referee.rules)
        if dying := [each.label for each in in_order(referee.map.tokens) if engine.is_dying(referee, each)]:
            lines.append(_("Still dying: {names}").format(names=_(", ").join(dying)))
        self.text.setText("\n".join(lines))


_FIGHT_COLUMN_WIDTH = 232
_TWO_COLUMNS_WIDTH = STAT_BLOCK_WIDTH + 1 + _FIGHT_COLUMN_WIDTH
_LEAST_MAP_WIDTH = 600
"""The panel keeps to one column rather than leave the map fewer pixels than this."""
_BESIDE_THE_HEADING = 50
"""The margins and the menu's button take this many pixels."""
_LEAST_LOG_HEIGHT, _LEAST_SHARED_LOG_HEIGHT = 116, 60
_ROWS_OVER_A_STAT_BLOCK = 5
_CREATURE_STRETCH = 6
_BRIEF_HEIGHT = 76
"""A hint needs this many pixels."""
_ANY_SIZE = 16_777_215


def _typed_dice(text: str) -> RollDice:
    """Reads dice notation, which may end in a colon and the faces that were thrown."""
    dice, colon, thrown = text.replace("：", ":").rpartition(":")
    if colon and thrown.strip()[:1].isdigit():
        return RollDice(dice=dice, faces=tuple(parse_faces(thrown)))
    return RollDice(dice=text)


def _token_card(controller: PlayController) -> "TokenCard":
    from masume.gui.play.token_card import TokenCard

    return TokenCard(controller)


class PlayPanel(QWidget):
    """This is the panel beside the map in Play mode.

    While the turns go round, the stat block has a column of its own. A tool's options take its place.
    """

    def __init__(
        self, controller: PlayController, aiming: AbilityAim, tool_pages: dict[str, QWidget]
    ) -> None:
        super().__init__()
        self._controller, self._tool_pages = controller, tool_pages
        self._token_card = LazyWidget(lambda: _token_card(controller))
        self._hint = configured(label(role="secondary", wrap=True), margin=12)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._pages = QStackedWidget()
        self._pages.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        for page in (self._hint, self._token_card, *tool_pages.values()):
            self._pages.addWidget(page)
        self.round = configured(ElidedLabel(), styleSheet="font-weight: 600")
        self.next = button("", self._next, "primary")
        self.order, self.log = OrderList(controller), LogView(controller)
        self.offers = TurnOffers(controller, _FIGHT_COLUMN_WIDTH)
        self.ending = EndOfFightBanner(controller)
        self.rewards = RewardsBanner(controller.workspace)
        self.dice = configured(QLineEdit(placeholderText="1d20"), accessibleName=_("Dice"))
        self.dice.returnPressed.connect(self._roll)
        self._divider = configured(QFrame(), role="rule", visible=False)
        self._divider.setFixedWidth(1)
        self.aim_bar = AimBar(controller, aiming, STAT_BLOCK_WIDTH)
        self._creature, self._over_log = QWidget(), separator()
        self._creature.setLayout(creature := column(self._pages, self.aim_bar, spacing=0))
        creature.setStretch(0, 1)
        self._has_two_columns = False
        self._fight = self._fight_column()
        self._columns = row(self._divider, self._fight, spacing=0)
        self.setLayout(self._columns)
        # Many changes come from this panel's own buttons, which must outlive their click.
        self._soon = DeferredCall(self, self._refresh)
        workspace = controller.workspace
        for signal in (
            workspace.changed,
            workspace.switched,
            workspace.selection_changed,
            workspace.viewing_changed,
        ):
            signal.connect(self._refresh_soon)
        controller.canvas.tool_changed.connect(self._follow_tool)
        controller.initiative_wanted.connect(self._ask_initiative)

    def _fight_column(self) -> QWidget:
        """Returns the column in which the order has the room that it needs, and the log has the rest."""
        more = icon_button(
            "mdi6.dots-horizontal",
            _("More for the fight"),
            lambda: open_beneath(more, partial(fight.fill_fight_menu, self._controller)),
        )
        title = row(self.round, more, spacing=0)
        title.setStretch(0, 1)
        self._top = top = row(title, self.next, spacing=2)
        top.setContentsMargins(10, 6, 8, 4)
        top.setStretch(0, 1)
        bottom = row(self.dice, button(_("Roll"), self._roll, small=True))
        bottom.setContentsMargins(8, 3, 8, 6)
        self.log.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        above = top, self.order, self.offers, self.ending, self.rewards, separator()
        self._stack = column(*above, self._creature, self._over_log, self.log, bottom, spacing=0)
        self._stack.setStretchFactor(self.order, 1000)
        self._stack.setStretchFactor(self._creature, _CREATURE_STRETCH)
        self._stack.setStretchFactor(self.log, 1)
        made = QWidget()
        made.setLayout(self._stack)
        return made

    def least_width(self, room: int) -> int:
        """Returns the width that the panel needs, of the `room` that it shares with the map."""
        state = self._controller.map.fight
        has_room = room - _TWO_COLUMNS_WIDTH >= _LEAST_MAP_WIDTH
        return _TWO_COLUMNS_WIDTH if state and state.round and has_room else STAT_BLOCK_WIDTH

    def resizeEvent(self, event: QResizeEvent) -> None:
        two_columns = self.width() >= _TWO_COLUMNS_WIDTH
        if two_columns == self._has_two_columns:
            return
        self._has_two_columns = two_columns
        if two_columns:
            self._columns.insertWidget(0, self._creature, 1)
        else:
            self._stack.insertWidget(self._stack.indexOf(self._over_log), self._creature, _CREATURE_STRETCH)
        self._creature.show()
        self._divider.setVisible(two_columns)
        self._fight.setMinimumWidth(_FIGHT_COLUMN_WIDTH if two_columns else 0)
        self._fight.setMaximumWidth(_FIGHT_COLUMN_WIDTH if two_columns else _ANY_SIZE)
        self._refresh()

    def _share_height(self) -> None:
        """In one column a tool's options take the order's height, and a stat block takes part of it."""
        page, is_shared = self._pages.currentWidget(), not self._has_two_columns
        is_options = is_shared and page in self._tool_pages.values()
        is_card = is_shared and page is self._token_card
        is_stat_block = is_card and self._controller.chosen is not None
        self.order.most_rows = _ROWS_OVER_A_STAT_BLOCK if is_stat_block else None
        self.order.setVisible(not is_options)
        is_brief = is_shared and not (is_options or is_stat_block)
        has_log = is_brief or not is_shared or bool(self._controller.map.log)
        self.log.setVisible(has_log)
        self.log.setMinimumHeight(_LEAST_SHARED_LOG_HEIGHT if is_shared else _LEAST_LOG_HEIGHT)
        self._over_log.setVisible(is_shared and has_log)
        least = self.token.minimumSizeHint().height() if is_card else _BRIEF_HEIGHT if is_brief else 0
        self._pages.setMinimumHeight(least)
        self._creature.setMaximumHeight(least if is_brief else _ANY_SIZE)

    @property
    def token(self) -> "TokenCard":
        """Returns the card of the selected tokens, which is built when it is first needed."""
        return self._token_card.content

    def _refresh_soon(self) -> None:
        if self.isVisible():
            self._soon.ask()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _next(self) -> None:
        fight.next_step(self._controller)

    def _ask_initiative(self) -> None:
        if self.order.isHidden():
            self._controller.workspace.use_tool("select")
        self._refresh()
        self.order.ask_initiatives()

    def _roll(self) -> None:
        typed = self.dice.text().strip() or self.dice.placeholderText()
        if submit_typed(self._controller, _typed_dice, typed):
            self.dice.selectAll()

    def _follow_tool(self) -> None:
        self._turn_page()
        self._share_height()
        self._refresh_soon()

    def _turn_page(self) -> None:
        controller = self._controller
        usual = self._token_card if controller.workspace.selected else self._hint
        self._pages.setCurrentWidget(self._tool_pages.get(getattr(controller.canvas.tool, "name", ""), usual))

    def _refresh(self) -> None:
        controller = self._controller
        self._turn_page()
        if self._pages.currentWidget() is self._token_card:
            self.token.refresh()
        self._share_height()
        self._hint.setText(self._what_next())
        self.round.setText(self._round_text())
        self.next.setText(literal(fight.next_label(controller)))
        self.next.setEnabled(bool(controller.map.tokens))
        self._fit_heading()
        self._suggest_dice()
        for part in (self.ending, self.rewards, self.offers, self.order, self.log):
            part.refresh()

    def _fit_heading(self) -> None:
        """Puts the button beneath the round, where a rule set's words are too long to share a line."""
        needed = self.round.sizeHint().width() + self.next.sizeHint().width() + _BESIDE_THE_HEADING
        direction = QBoxLayout.Direction
        room = _FIGHT_COLUMN_WIDTH if self._has_two_columns else STAT_BLOCK_WIDTH
        self._top.setDirection(direction.LeftToRight if needed <= room else direction.TopToBottom)

    def _round_text(self) -> str:
        state = self._controller.map.fight
        if state is None:
            return _("Tokens")
        if not state.round:
            return _("Turn order")
        if state.phase:
            return _("Set-up") if state.phase == "set-up" else _("Clean-up")
        if state.ambush:
            return self._controller.rules.shared(N_("Surprise round"))
        return _("Round {round}").format(round=state.round)

    def _what_next(self) -> str:
        map_ = self._controller.map
        if not map_.tokens:
            return _("Press T, or take the Token tool, to place tokens.")
        if is_preparing(map_) and not engine_of(self._controller.rules).rolls_initiative:
            return _("Click a number to change it, or drag a row. Then press Begin.")
        if is_preparing(map_):
            return _("Type each initiative, or drag a row. Begin rolls any that are blank.")
        return _("Select a token to see its stat block, and where it can go.")

    def _suggest_dice(self) -> None:
        rules = self._controller.rules
        self.dice.setPlaceholderText("2D6" if rules.checks else "1d20")
        text = _(
            "Dice such as 2d6+3 or {example}. Begin with S for a secret roll. "
            "End with : 3, 4 to give dice that were thrown."
        )
        self.dice.setToolTip(tip(text.format(example=rules.dice_example)))

    def minimumSizeHint(self) -> QSize:
        """The panel fits itself to the window, and never makes the window grow."""
        return QSize(0, 0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Esc in any of its fields gives the keyboard back to the map."""
        if event.key() == Qt.Key.Key_Escape:
            self._controller.canvas.setFocus()
        else:
            super().keyPressEvent(event)
