"""This module builds a seat's state of one of its own characters: the sheet, and what it can do now."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from masume.core.engines.two_d6.items import UNAPPRAISED
from masume.core.game.player.amount_wording import amounts_rolled
from masume.core.game.player.deeds import Deed, deeds_of
from masume.core.game.player.moves import reach, why_not_act, why_not_move
from masume.core.i18n import N_, _
from masume.core.model.sheet import Belonging
from masume.core.model.tokens import Token
from masume.core.play.budget import budget
from masume.core.play.extra_attacks import attacks_left, attacks_left_label
from masume.core.play.stat_block import CounterLine, StatLine, stat_block
from masume.core.play.use_rulings import is_ready
from masume.core.rules.action_economy import is_active, is_fighting, lacks, shown_action_kinds
from masume.core.rules.referee import Referee
from masume.core.rules.ruleset import RuleSet
from masume.core.table.ability_wording import AbilityWording, WordedAbility
from masume.core.table.protocol import (
    SeatAbility,
    SeatCounter,
    SeatDoor,
    SeatFigure,
    SeatLevel,
    SeatOption,
    SeatReach,
    SeatSection,
    SeatSheet,
    SeatTurn,
    StateValue,
)
from masume.core.table.viewpoint import Viewpoint


def character_state(
    viewpoint: Viewpoint, token: Token, wording: AbilityWording
) -> Iterator[tuple[str, StateValue]]:
    """Yields the keys and values of one character. Only the focused one has doors and a reach."""
    known, alias = viewpoint.known, viewpoint.aliases.tokens.alias(token.id)
    deeds = deeds_of(known, token.id)
    by_key, sections = {deed.key: deed for deed in deeds}, defaultdict(list)
    for words in wording.of(known.referee, token, deeds):
        ability = _ability(viewpoint, token, by_key[words.deed_key], words)
        sections[words.section].append(ability.id)
        yield f"ability/{ability.id}", ability
    yield f"sheet/{alias}", _sheet(viewpoint, token, sections)
    yield f"turn/{alias}", _turn(viewpoint, token, deeds)
    if token is not viewpoint.focus:
        return
    for deed in deeds:
        if deed.at and deed.ends and not deed.why_not:
            door = SeatDoor(at=deed.at, ends=deed.ends, open=deed.open, label=deed.label)
            yield f"door/{deed.at[0]:g},{deed.at[1]:g}", door
    if is_active(known.map, token) and not why_not_move(known, token.id):
        yield "reach", SeatReach(squares=tuple(sorted(reach(known, token.id).move)))


def _sheet(viewpoint: Viewpoint, token: Token, sections: Mapping[str, Sequence[str]]) -> SeatSheet:
    rules, block = viewpoint.referee.rules, stat_block(viewpoint.referee, token, with_abilities=False)
    return SeatSheet(
        token=viewpoint.aliases.tokens.alias(token.id),
        name=block.name,
        subtitle=block.subtitle,
        figures=_figures(block.figures),
        pools=tuple(_pools(rules, block.counters)),
        scores_title=rules.word(rules.sheet.abilities_title),
        scores=_figures(block.scores),
        details=_figures(block.details),
        counters=tuple(
            SeatCounter(label=each.label, left=each.left, most=each.most)
            for each in block.counters
            if each.most != 0
        ),
        items=tuple(map(_item, token.items)),
        sections=tuple(SeatSection(title=title, abilities=tuple(ids)) for title, ids in sections.items()),
    )


def _pools(rules: RuleSet, counters: Sequence[CounterLine]) -> Iterator[SeatFigure]:
    """Yields the rule set's own counters, and then all the spell slots as one figure, the lowest first."""
    held = [each for each in counters if each.most != 0]
    for each in (each for each in held if each.key in rules.counters):
        yield SeatFigure(label=each.label, value=f"{each.left}/{each.most}" if each.most else str(each.left))
    if slots := sorted(each for each in held if each.key.startswith("slot-")):
        yield SeatFigure(label=_("Spell slots"), value=" · ".join(str(each.left) for each in slots))


def _figures(lines: Iterable[StatLine]) -> tuple[SeatFigure, ...]:
    return tuple(SeatFigure(label=line.label, value=line.value) for line in lines)


def _item(item: Belonging) -> SeatFigure:
    """What an item does is a secret until it has been appraised."""
    return SeatFigure(
        label=item.name if item.count == 1 else f"{item.name} ×{item.count}",
        value=_("Not yet appraised") if UNAPPRAISED in item.tags else item.text,
    )


def _ability(viewpoint: Viewpoint, token: Token, deed: Deed, words: WordedAbility) -> SeatAbility:
    assert deed.ability is not None
    return SeatAbility(
        id=viewpoint.aliases.abilities.alias((token.id, deed.key)),
        token=viewpoint.aliases.tokens.alias(token.id),
        name=deed.label,
        summary=words.summary,
        text=words.text,
        aim=deed.aim,
        most_targets=deed.most,
        levels=tuple(
            SeatLevel(level=each, label=_("Level {level}").format(level=each)) for each in deed.levels
        ),
        choices=words.choices,
        ready=is_ready(viewpoint.referee, token, deed.ability),
        objection=deed.why_not,
    )


def _turn(viewpoint: Viewpoint, token: Token, deeds: Sequence[Deed]) -> SeatTurn:
    referee, rules, left = viewpoint.referee, viewpoint.referee.rules, budget(viewpoint.referee, token)
    movement = rules.length(rules.whole_move(left.move))
    if is_active(referee.map, token):
        movement = _("{left} left").format(left=rules.length(left.shown_left(rules)))
    return SeatTurn(
        token=viewpoint.aliases.tokens.alias(token.id),
        may_act=not why_not_act(viewpoint.known, token.id),
        may_end_turn=any(deed.kind == "end-turn" for deed in deeds),
        movement=movement,
        end_label=rules.shared(N_("End turn")),
        actions=tuple(_actions_left(referee, token)),
        may_attack_again=bool(attacks_left(referee, token)),
        rolled=tuple(amounts_rolled(viewpoint.known, token.id)),
        options=tuple(
            SeatOption(
                id=viewpoint.aliases.options.alias(deed.key),
                label=deed.label,
                text=deed.text,
                group=deed.group,
                objection=deed.why_not,
                ticked=deed.ticked,
            )
            for deed in deeds
            if deed.kind in ("option", "stairs")
        ),
    )


def _actions_left(referee: Referee, token: Token) -> Iterator[SeatCounter]:
    for kind in shown_action_kinds(referee, token) if is_fighting(referee.map, token) else ():
        partly_spent = attacks_left_label(referee, token, kind)
        is_left = bool(partly_spent) or not lacks(referee, token, kind)
        yield SeatCounter(label=partly_spent or referee.rules.term(kind), left=int(is_left), most=1)
