"""This module lists what is offered between turns: legendary actions, and those of a round's phases."""

from typing import NamedTuple

from masume.core.model.abilities import Ability
from masume.core.model.fight import PHASE_MOMENTS, Phase
from masume.core.model.map import Map, in_order
from masume.core.model.questions import UseQuestion
from masume.core.model.tokens import Token
from masume.core.play.ability_triggers import triggered
from masume.core.play.counters import LEGENDARY, held_of, is_before_own_turn, shortfall
from masume.core.play.initiative_slots import members
from masume.core.rules.action_economy import barred, is_active, is_fighting, unable
from masume.core.rules.referee import Referee


class TurnOffer(NamedTuple):
    """A token may use one of these abilities before play goes on."""

    token: Token
    abilities: tuple[Ability, ...]
    left: int | None = None
    """It has this many legendary actions left."""


def offers(referee: Referee) -> list[TurnOffer]:
    fight = referee.map.fight
    if fight is None:
        return []
    found = phase_offers(referee, fight.phase) if fight.phase else _legendary_offers(referee)
    return [offer for offer in found if offer.token.id not in fight.acted_between]


def phase_offers(referee: Referee, phase: Phase) -> list[TurnOffer]:
    """Returns, in the order of turns, those who have an ability for this phase that they can pay for."""
    found = []
    for slot in referee.map.fight.order if referee.map.fight else ():
        for token in members(referee.map, slot):
            abilities = tuple(
                each.ability
                for each in triggered(referee, PHASE_MOMENTS[phase], token.id, None)
                if each.token.id == token.id
                and each.ability.trigger
                and each.ability.trigger.setting == "offer"
                if _can_use(referee, token, each.ability)
            )
            if abilities:
                found.append(TurnOffer(token, abilities))
    return found


def open_set_up_skill(map_: Map) -> Ability | None:
    """Returns a skill of the set-up that has not been applied yet, and so could still change the order."""
    if not (map_.fight and map_.fight.phase == "set-up"):
        return None
    used = (each.ability for each in in_order(map_.questions) if isinstance(each, UseQuestion))
    return next((each for each in used if each.trigger and each.trigger.at == PHASE_MOMENTS["set-up"]), None)


def _legendary_offers(referee: Referee) -> list[TurnOffer]:
    """They are offered from the end of another's turn until the creature whose turn it is does anything."""
    map_, fight = referee.map, referee.map.fight
    if not (fight and fight.current and fight.last_turn):
        return []
    acting = members(map_, fight.current)
    if not fight.current.surprised and any(token.spent.actions or token.spent.movement for token in acting):
        return []
    found = []
    for token in in_order({key: token for key, token in map_.tokens.items() if token.abilities}):
        slot = fight.slot_of(token.id)
        if not (slot and is_fighting(map_, token)) or slot.id == fight.last_turn:
            continue
        if is_active(map_, token) and not is_before_own_turn(map_, token):
            continue
        legendary = (each for each in referee.status(token).abilities if each.listed_kind == "legendary")
        if abilities := tuple(each for each in legendary if _can_use(referee, token, each)):
            found.append(TurnOffer(token, abilities, held_of(referee, token, LEGENDARY)))
    return found


def _can_use(referee: Referee, token: Token, ability: Ability) -> bool:
    return not (
        unable(referee, token) or barred(referee, token, *ability.tags) or shortfall(referee, token, ability)
    )
