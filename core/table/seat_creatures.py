"""This module builds a seat's state of the creatures that it sees, and of the turn order."""

from collections.abc import Iterator

from masume.core.i18n import N_, _
from masume.core.model.fight import Fight, InitiativeSlot
from masume.core.model.floors import base_of
from masume.core.model.tokens import Token
from masume.core.play.conditions import describe
from masume.core.play.initiative_slots import group_name, members
from masume.core.play.wording import condition_name, death_saves, health_text, round_title
from masume.core.rules.ability_text import describe_effects
from masume.core.rules.action_economy import is_active
from masume.core.rules.narrator import Narrator, height_text
from masume.core.rules.referee import Referee
from masume.core.rules.status import is_beaten, is_down
from masume.core.table.protocol import SeatCondition, SeatHealth, SeatOrder, SeatOrderRow, SeatToken
from masume.core.table.viewpoint import Viewpoint


def seat_token(viewpoint: Viewpoint, token: Token) -> SeatToken:
    referee, is_own = viewpoint.referee, viewpoint.owns(token.id)
    return SeatToken(
        id=viewpoint.aliases.tokens.alias(token.id),
        name=token.label,
        side=token.side,
        at=token.at,
        span=token.span,
        floor=token.floor,
        own=is_own,
        active=is_active(referee.map, token),
        health=_health(referee, token, is_own),
        conditions=tuple(_conditions(referee, token, is_own)),
        note=_whereabouts(viewpoint, token),
    )


def _whereabouts(viewpoint: Viewpoint, token: Token) -> str:
    rise = base_of(viewpoint.copy, token.floor) - base_of(viewpoint.copy, viewpoint.floor)
    floor = "" if not rise else _("On a floor above") if rise > 0 else _("On a floor below")
    height = height_text(token.elevation, viewpoint.referee.rules, with_sign=True) if token.elevation else ""
    return " · ".join(filter(None, [floor, height]))


def _health(referee: Referee, token: Token, is_own: bool) -> SeatHealth:
    """Rough hit points are kept as quarters, which are no figures to print."""
    health = token.health
    is_exact = is_own or token.side == "party" or referee.map.options.enemy_hp == "exact"
    text = f"{health_text(health)} {death_saves(health)}".strip() if is_exact else ""
    return SeatHealth(
        fraction=health.fraction, text=_("Dead") if health.dead else text, down=is_down(referee.status(token))
    )


def _conditions(referee: Referee, token: Token, is_own: bool) -> Iterator[SeatCondition]:
    for held in referee.status(token).conditions.values():
        name = condition_name(held, referee.rules)
        yield SeatCondition(
            name=f"{name} {held.level}" if held.level > 1 else name,
            text="\n".join(_explanation(referee, token, held.name)) if is_own else "",
        )


def _explanation(referee: Referee, token: Token, name: str) -> Iterator[str]:
    """Yields what a condition does, whom it came from and when it ends, as far as the player knows."""
    rules, narrator = referee.rules, Narrator(referee.map, for_players=True)
    if (rule := rules.conditions.get(name)) and rule.text:
        yield rules.word(rule.text)
    for condition in (each for each in token.conditions if each.name == name):
        if condition.effects:
            yield describe_effects(condition.effects, rules)
        yield from filter(None, map(narrator.say, describe(referee.map, condition)))


def seat_order(viewpoint: Viewpoint, fight: Fight) -> SeatOrder:
    rules = viewpoint.referee.rules
    rows = tuple(filter(None, (_order_row(viewpoint, slot, slot.id == fight.active) for slot in fight.order)))
    title, active = round_title(fight, rules), next((row for row in rows if row.active), None)
    between_turns = (
        rules.term(fight.phase) if fight.phase else title if fight.round else _("The fight is about to begin")
    )
    return SeatOrder(
        round=fight.round,
        title=title,
        turn_title=rules.shared(N_("{name}’s turn")).format(name=active.name) if active else between_turns,
        own_turn_title=rules.shared(N_("Your turn")),
        rows=rows,
    )


def _order_row(viewpoint: Viewpoint, slot: InitiativeSlot, is_current: bool) -> SeatOrderRow | None:
    """Returns the row that the board has for a turn. A group is one row, and the beaten have none."""
    referee = viewpoint.referee
    standing = [token for token in members(referee.map, slot) if not is_beaten(referee.status(token))]
    standing += (
        Token("", (0, 0), seen.name, side=seen.side, number=seen.number) for seen in slot.out_of_sight
    )
    if not standing:
        return None
    first, tokens = standing[0], viewpoint.aliases_of(token.id for token in standing)
    return SeatOrderRow(
        name=first.label if len(standing) == 1 else f"{group_name(standing)} ×{len(standing)}",
        side=first.side,
        tokens=tokens,
        active=is_current,
        own=any(viewpoint.owns(token.id) for token in standing),
        note=_("Waiting to act") if slot.delayed else "" if tokens else _("Out of sight"),
    )
