"""Adding a condition in one click, and what a condition's chip offers."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from masume.core.i18n import _, language, pgettext
from masume.core.model.fight import Question
from masume.core.model.sheet import Condition, End
from masume.core.model.tokens import Token
from masume.core.rules.play import conditions, moves
from masume.core.rules.play.state import Play
from masume.gui import theme
from masume.gui.play.condition_dialog import ConditionDialog, nearest_tokens
from masume.gui.play.table import Table
from masume.gui.widgets import button, literal, open_beneath, tip

_MOST_SOURCES = 12


def put_on(
    table: Table, tokens: list[Token], condition: Condition, replacing: Condition | None = None
) -> None:
    def act(play: Play) -> None:
        for token in (token for token in tokens if token.id in play.map.tokens):
            if replacing:
                play.change(
                    token.id, conditions=tuple(c for c in play.token(token.id).conditions if c != replacing)
                )
            conditions.add_condition(play, token.id, condition)

    table.act(table.workspace.referee.rules.term(condition.name), act)


def fill_condition_menu(table: Table, menu: QMenu, tokens: list[Token]) -> None:
    add, rules = partial(put_on, table, tokens), table.workspace.referee.rules
    menu.addAction(
        _("With an end, ongoing damage or free text…"),
        lambda: ConditionDialog(table, tokens[0], None, add).show(),
    )
    if rules.save_dc is not None:
        until_it_saves = menu.addMenu(_("Until it saves"))
        _list_conditions(table, until_it_saves, tokens, lambda held: add(replace(held, end=End("save"))))
    menu.addSeparator()
    _list_conditions(table, menu, tokens, add)


def _list_conditions(
    table: Table, menu: QMenu, tokens: list[Token], add: Callable[[Condition], None]
) -> None:
    menu.setToolTipsVisible(True)
    rules = table.workspace.referee.rules
    # Kanji have no order that helps anyone find a word, so in Japanese the rule set's own order stands.
    for name in rules.conditions if language() == "ja" else sorted(rules.conditions, key=rules.term):
        rule = rules.conditions[name]
        icon = theme.icon(rule.icon)
        if rule.sourced or rule.levels > 1:
            choices = menu.addMenu(icon, rules.term(name))
            choices.menuAction().setToolTip(tip(rules.word(rule.text)))
            if rule.sourced:
                for source in nearest_tokens(table, tokens[0])[:_MOST_SOURCES]:
                    text = _("By {name}").format(name=source.label)
                    choices.addAction(literal(text), partial(add, Condition(name, source.id)))
                choices.addAction(_("By something else"), partial(add, Condition(name)))
            for level in range(1, rule.levels + 1) if rule.levels > 1 else ():
                choices.addAction(
                    _("Level {level}").format(level=level), partial(add, Condition(name, level=level))
                )
        elif rule.by_hand:
            menu.addAction(icon, rules.term(name), partial(add, Condition(name))).setToolTip(
                tip(rules.word(rule.text))
            )


def named_condition_chips(table: Table, hit: Question, text: str) -> list[QPushButton]:
    """One for each condition that the text names, which puts it on whoever was hit, by the attacker."""
    rules = table.workspace.referee.rules

    def chip_for(name: str) -> QPushButton:
        condition = Condition(name, hit.other if rules.conditions[name].sourced else None)
        add = partial(put_on, table, [table.map.tokens[hit.token or ""]])

        def fill(menu: QMenu) -> None:
            if rules.save_dc is not None:
                menu.addAction(_("Until it saves"), partial(add, replace(condition, end=End("save"))))
            menu.addAction(_("Until you remove it"), partial(add, condition))
            menu.addAction(
                _("Change its source or end…"),
                lambda: ConditionDialog(table, table.map.tokens[hit.token or ""], condition, add).show(),
            )

        chip: QPushButton = button(f"{rules.term(name)} ▾", lambda: open_beneath(chip, fill), "chip")
        chip.setIcon(theme.icon(rules.conditions[name].icon))
        return chip

    offered = (name for name, rule in rules.conditions.items() if rule.by_hand)
    return [chip_for(name) for name in offered if rules.term(name).casefold() in text.casefold()]


def fill_chip_menu(table: Table, menu: QMenu, token: Token, condition: Condition) -> None:
    rules = table.workspace.referee.rules
    label = _("End: {condition}").format(condition=rules.term(condition.name))
    if condition.name == rules.condition_with("crawls"):
        menu.addAction(
            _("Stand up"), lambda: table.act(_("Stand up"), lambda p: moves.stand_up(p, token.id, condition))
        )
    rule = rules.conditions.get(condition.name)
    for key, text in ((rule.switches if rule else {}) | rules.switches).items():
        switched = replace(condition, switches=tuple(sorted(set(condition.switches) ^ {key})))
        flip = partial(conditions.change_condition, name=token.id, condition=switched)
        action = menu.addAction(literal(rules.word(text)), partial(table.act, rules.word(text), flip))
        action.setCheckable(True)
        action.setChecked(key in condition.switches)
    menu.addAction(
        pgettext("condition", "Remove"),
        lambda: table.act(label, lambda p: conditions.remove_condition(p, token.id, condition)),
    )
    change = partial(put_on, table, [token], replacing=condition)
    if rules.save_dc is not None and condition.end.kind != "save":
        menu.addAction(_("Until it saves"), partial(change, replace(condition, end=End("save"))))
    menu.addAction(
        _("Change its source or end…"), lambda: ConditionDialog(table, token, condition, change).show()
    )
