"""This module decides who is in the fight, and in what order."""

from collections.abc import Container, Sequence
from dataclasses import replace

from masume.core.model.fight import Fight, InitiativeSlot
from masume.core.model.map import Map, in_order
from masume.core.model.message import Phrase
from masume.core.model.sheet import Spent
from masume.core.model.tokens import Token
from masume.core.play.context import ActionContext
from masume.core.play.initiative_slots import (
    change_slot,
    fight_of,
    fixed_initiative,
    members,
    put_before,
    set_order,
)
from masume.core.play.joining import give_initiative
from masume.core.play.joining import reveal as reveal
from masume.core.play.rolls import RollAnswer
from masume.core.play.turns import hand_over
from masume.core.rules.referee import Referee

LEAVES = Phrase("fight.leaves", "{who:token} leaves the fight")

_EARSHOT = 6
"""An unseen enemy within this many squares of a seen one joins the fight."""


def likely_fighters(map_: Map) -> list[str]:
    """Returns who joins when the GM has chosen nobody: the party, and the enemies that are out in the
    open.
    """
    return [t.id for t in in_order(map_.tokens) if t.side != "neutral" and not t.hidden and not t.health.dead]


def in_the_fray(map_: Map, token_ids: Sequence[str], seen: Container[str]) -> list[str]:
    """Returns the party, and the enemies that are seen, near one that is, or of its group.

    Where no enemy is seen there is nothing to go by, and it gives them all.
    """
    tokens = [map_.tokens[token_id] for token_id in token_ids]
    met = [token for token in tokens if token.side != "party" and token.id in seen]

    def joins(token: Token) -> bool:
        near = token.footprint.grown(_EARSHOT)
        heard = (each for each in met if each.floor == token.floor and near.overlaps(each.footprint))
        return token.id in seen or any(heard) or any(each.group and each.group == token.group for each in met)

    return [token.id for token in tokens if token.side == "party" or not met or joins(token)]


def hidden_groups(map_: Map) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for token in in_order(map_.tokens):
        if token.hidden and token.group:
            groups.setdefault(token.group, []).append(token.id)
    return groups


def roll_initiative(context: ActionContext, slot_id: str, answer: RollAnswer) -> None:
    earlier = fight_of(context)
    give_initiative(context, slot_id, answer)
    _skip_nobody(context, slot_id, earlier)


def move_slot(context: ActionContext, slot_id: str, before: str | None) -> None:
    """Puts a slot before another, or last."""
    earlier = fight_of(context)
    put_before(context, slot_id, before)
    _skip_nobody(context, slot_id, earlier)


def _skip_nobody(context: ActionContext, moved: str, earlier: Fight) -> None:
    """If the turn under way was moved down, those that it passed go first, and it is taken up after them."""
    was, now = ([slot.id for slot in fight.order] for fight in (earlier, fight_of(context)))
    if moved == earlier.active and now.index(moved) > was.index(moved):
        hand_over(context, was.index(moved))


def set_surprised(context: ActionContext, token_ids: Sequence[str], surprised: bool) -> None:
    for slot in fight_of(context).order:
        if set(slot.tokens) & set(token_ids) and slot.surprised != surprised:
            change_slot(context, slot.id, surprised=surprised)
            if slot.begun and not surprised:
                context.put(*(replace(token, spent=Spent()) for token in members(context.map, slot)))


def leave(context: ActionContext, token_ids: Sequence[str]) -> None:
    """Takes tokens out of the fight.

    The active slot stays even when it empties, so the order goes on from there.
    """
    fight = fight_of(context)
    for token_id in filter(fight.slot_of, token_ids):
        context.log(LEAVES(who=context.change(token_id, spent=Spent())))
    kept = (
        replace(p, tokens=tuple(token_id for token_id in p.tokens if token_id not in token_ids))
        for p in fight.order
    )
    set_order(context, (slot for slot in kept if slot.tokens or slot.id == fight.active))


def initiatives_to_ask(referee: Referee, own_dice: Container[str]) -> list[str]:
    """Returns the ids of the slots whose initiative the GM is asked to type, from the top of the order down.

    They are the blank ones, except those of the `own_dice` tokens, whose players are asked on their phones.
    """
    fight = referee.map.fight
    if not fight:
        return []

    def is_asked(slot: InitiativeSlot, tokens: list[Token]) -> bool:
        fixed = fixed_initiative(referee, tokens[0])
        if fixed is not None:
            return not fight.round and not fixed
        return slot.initiative is None and not any(token.id in own_dice for token in tokens)

    return [
        slot.id for slot in fight.order if (tokens := members(referee.map, slot)) and is_asked(slot, tokens)
    ]
