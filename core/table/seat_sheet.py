"""This module builds a seat's state of one of its own characters: the sheet, and what it can do now."""

from collections.abc import Iterable, Iterator, Sequence

from masume.core.engines.two_d6.items import UNAPPRAISED
from masume.core.game.player.deeds import Deed, deeds_of
from masume.core.game.player.moves import reach, why_not_act, why_not_move
from masume.core.i18n import _
from masume.core.model.sheet import Belonging
from masume.core.model.tokens import Token
from masume.core.play.budget import budget
from masume.core.play.stat_block import StatBlock, StatLine, stat_block
from masume.core.play.use_rulings import is_ready
from masume.core.rules.action_economy import is_active, is_fighting, lacks, shown_action_kinds
from masume.core.rules.referee import Referee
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


def character_state(viewpoint: Viewpoint, token: Token) -> Iterator[tuple[str, StateValue]]:
    """Yields the keys and values of one character. Only the focused one has doors and a reach."""
    known, alias = viewpoint.known, viewpoint.aliases.tokens.alias(token.id)
    deeds, block = deeds_of(known, token.id), stat_block(known.referee, token)
    sections = []
    for title, abilities in _listed_abilities(viewpoint, token, block, deeds).items():
        sections.append(SeatSection(title=title, abilities=tuple(each.id for each in abilities)))
        yield from ((f"ability/{each.id}", each) for each in abilities)
    yield f"sheet/{alias}", _sheet(alias, token, block, sections)
    yield f"turn/{alias}", _turn(viewpoint, token, deeds)
    if token is not viewpoint.focus:
        return
    for deed in deeds:
        if deed.at and deed.ends and not deed.why_not:
            door = SeatDoor(at=deed.at, ends=deed.ends, open=deed.open, label=deed.label)
            yield f"door/{deed.at[0]:g},{deed.at[1]:g}", door
    if is_active(known.map, token) and not why_not_move(known, token.id):
        yield "reach", SeatReach(squares=tuple(sorted(reach(known, token.id).move)))


def _sheet(alias: str, token: Token, block: StatBlock, sections: Sequence[SeatSection]) -> SeatSheet:
    return SeatSheet(
        token=alias,
        name=block.name,
        subtitle=block.subtitle,
        figures=_figures(block.figures),
        scores=_figures(block.scores),
        details=_figures(block.details),
        counters=tuple(
            SeatCounter(label=each.label, left=each.left, most=each.most) for each in block.counters
        ),
        items=tuple(map(_item, token.items)),
        sections=tuple(sections),
    )


def _figures(lines: Iterable[StatLine]) -> tuple[SeatFigure, ...]:
    return tuple(SeatFigure(label=line.label, value=line.value) for line in lines)


def _item(item: Belonging) -> SeatFigure:
    """What an item does is a secret until it has been appraised."""
    return SeatFigure(
        label=item.name if item.count == 1 else f"{item.name} ×{item.count}",
        value=_("Not yet appraised") if UNAPPRAISED in item.tags else item.text,
    )


def _listed_abilities(
    viewpoint: Viewpoint, token: Token, block: StatBlock, deeds: Sequence[Deed]
) -> dict[str, list[SeatAbility]]:
    """Returns the abilities under the stat block's titles, and then those that any creature has."""
    unlisted = [deed for deed in deeds if deed.kind == "ability"]
    listed: dict[str, list[SeatAbility]] = {}
    for section in block.sections:
        for entry in section.entries:
            deed = next(each for each in unlisted if each.ability == entry.ability)
            unlisted.remove(deed)
            ability = _ability(viewpoint, token, deed, entry.text.summary, entry.text.text)
            listed.setdefault(section.title, []).append(ability)
    for deed in unlisted:
        ability = _ability(viewpoint, token, deed, deed.summary, deed.text)
        listed.setdefault(_("Other actions"), []).append(ability)
    return listed


def _ability(viewpoint: Viewpoint, token: Token, deed: Deed, summary: str, text: str) -> SeatAbility:
    assert deed.ability is not None
    return SeatAbility(
        id=viewpoint.aliases.abilities.alias((token.id, deed.key)),
        token=viewpoint.aliases.tokens.alias(token.id),
        name=deed.label,
        summary=summary,
        text=text,
        aim=deed.aim,
        most_targets=deed.most,
        levels=tuple(
            SeatLevel(level=each, label=_("Level {level}").format(level=each)) for each in deed.levels
        ),
        choices=deed.choices,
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
        actions=tuple(_actions_left(referee, token)),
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
        yield SeatCounter(
            label=referee.rules.term(kind), left=0 if lacks(referee, token, kind) else 1, most=1
        )
