"""This module reads and changes the slots of the turn order. It starts and ends no turn."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.abilities import LastingEffect
from masume.core.model.effects import StatEffect
from masume.core.model.fight import Fight, InitiativeSlot
from masume.core.model.map import Map
from masume.core.model.message import Phrase
from masume.core.model.tokens import Token
from masume.core.play.context import ActionContext
from masume.core.play.engine import engine_of
from masume.core.rules.factors import Odds, RollSpec, condition_factors
from masume.core.rules.referee import Referee

TURN = Phrase("fight.turn", "{who:token} starts a turn")


def group_name(tokens: Iterable[Token]) -> str:
    """Returns the name of those that share a turn: each kind of creature once, with no numbers."""
    return _(", ").join(dict.fromkeys(token.as_new().label for token in tokens))


def members(map_: Map, slot: InitiativeSlot) -> list[Token]:
    """Returns a slot's living tokens. The slot of the dead is kept for whatever ends on their turn."""
    return [
        map_.tokens[token_id]
        for token_id in slot.tokens
        if token_id in map_.tokens and not map_.tokens[token_id].health.dead
    ]


def fight_of(context: ActionContext) -> Fight:
    if context.map.fight is None:
        raise Refusal(_("No fight is under way."), "no-fight")
    return context.map.fight


def slot_named(context: ActionContext, slot_id: str) -> InitiativeSlot:
    for slot in fight_of(context).order:
        if slot.id == slot_id:
            return slot
    raise Refusal(_("That turn is no longer in the order."))


def change_fight(context: ActionContext, **fields: Any) -> None:
    context.map = replace(context.map, fight=replace(fight_of(context), **fields))


def set_order(context: ActionContext, order: Iterable[InitiativeSlot]) -> None:
    change_fight(context, order=tuple(order))


def change_slot(context: ActionContext, slot_id: str, **fields: Any) -> None:
    set_order(context, (replace(p, **fields) if p.id == slot_id else p for p in fight_of(context).order))


def put_before(context: ActionContext, slot_id: str, before: str | None) -> None:
    """Puts a slot before another, or last. It takes its neighbour's initiative, so that it stays there."""
    moving = slot_named(context, slot_id)
    rest = [slot for slot in fight_of(context).order if slot is not moving]
    index = next((index for index, slot in enumerate(rest) if slot.id == before), len(rest))
    if before == slot_id or not rest:
        return
    above, below = (rest[i].initiative if 0 <= i < len(rest) else None for i in (index - 1, index))
    initiative = moving.initiative
    if below is not None and (initiative is None or initiative < below):
        initiative = below
    if index and (above is None or (initiative is not None and initiative > above)):
        initiative = above
    set_order(context, [*rest[:index], replace(moving, initiative=initiative), *rest[index:]])


def fixed_initiative(referee: Referee, token: Token) -> int | None:
    """Returns the token's place in the order, under a rule set that never rolls for it."""
    engine = engine_of(referee.rules)
    return None if engine.rolls_initiative else referee.stat(token, engine.initiative_stat)


def initiative_spec(referee: Referee, token: Token) -> RollSpec:
    engine = engine_of(referee.rules)
    if not engine.rolls_initiative:
        return RollSpec(None, None, Odds())
    ability = engine.initiative_ability
    factors = condition_factors(referee, token, "check", ability) if ability else ()
    return RollSpec(token.stats.get(engine.initiative_stat), None, Odds(tuple(factors)))


def follow_changed_initiative(context: ActionContext, effects: Iterable[LastingEffect]) -> None:
    """What changes an action value in the set-up counts for the round that follows it."""
    fight, stat = context.map.fight, engine_of(context.referee.rules).initiative_stat
    is_changed = any(isinstance(each, StatEffect) and each.stat == stat for each in effects)
    if is_changed and fight and fight.phase == "set-up":
        sort_by_fixed_initiative(context)


def sort_by_fixed_initiative(context: ActionContext) -> None:
    """Where the order is never rolled. The party wins ties."""
    ranked = []
    for slot in fight_of(context).order:
        living = members(context.map, slot)
        total = fixed_initiative(context.referee, living[0]) if living else slot.initiative
        if living and total is None:
            return
        ranked.append((replace(slot, initiative=total), bool(living) and living[0].side == "party"))
    set_order(
        context,
        (slot for slot, _ours in sorted(ranked, key=lambda each: (-(each[0].initiative or 0), not each[1]))),
    )
