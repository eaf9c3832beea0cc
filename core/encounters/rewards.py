"""This module finds the foes that the party has yet to be rewarded for, and shares out what they bring."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from masume.core.model.edited import matching
from masume.core.model.foes import Foe
from masume.core.model.map import Map, fresh_ids, in_order
from masume.core.model.sheet import Belonging
from masume.core.model.tokens import Token
from masume.core.rules.referee import Referee
from masume.core.rules.ruleset import RuleSet
from masume.core.rules.status import is_beaten
from masume.core.vision.party_vision import PartyVision

EXPERIENCE, GOLD = "experience", "gold"
"""A hero's sheet keeps its rewards under these stats. A monster's `xp` is what it is worth."""


def has_gold(rules: RuleSet) -> bool:
    return GOLD in rules.stats or GOLD in rules.more_stats


def unrewarded_foes(referee: Referee) -> list[Foe]:
    """Returns the foes that rewards may be given for, those that are earned first.

    An enemy that the party knows of is listed even if it stands, since it may have fled or yielded.
    """
    enemies = list(filter(_awaits_reward, in_order(referee.map.tokens)))
    foes = [*in_order(referee.map.removed_foes), *_as_foes(referee, enemies)]
    listed = (foe for foe in foes if foe.beaten or foe.seen)
    return sorted(listed, key=lambda foe: (not is_earned(foe), not foe.beaten))


def earned_foes(referee: Referee) -> list[Foe]:
    """Returns only those that are earned, without asking whether the party sees any that stands."""
    enemies = matching(referee.map.tokens, _awaits_reward)
    beaten = in_order({token.id: token for token in enemies if is_beaten(referee.status(token))})
    return list(filter(is_earned, [*in_order(referee.map.removed_foes), *_as_foes(referee, beaten)]))


def is_earned(foe: Foe) -> bool:
    """Says whether a foe counts unless the GM says otherwise. One that died unseen would be given away."""
    return foe.beaten and foe.seen


def with_foes_kept(referee: Referee, leaving: Iterable[Token]) -> Map:
    """Returns the map with a record of each of these tokens that is a beaten enemy, or one in the fight."""
    map_, fight = referee.map, referee.map.fight

    def counts(token: Token) -> bool:
        return bool(fight and fight.round and fight.slot_of(token.id)) or is_beaten(referee.status(token))

    foes = _as_foes(referee, [token for token in leaving if _awaits_reward(token) and counts(token)])
    free_ids = fresh_ids("removed-", {**map_.removed_foes, **map_.tokens})
    return (
        map_.put(*(replace(foe, id=next(free_ids)) for foe in foes if foe.beaten or foe.seen))
        if foes
        else map_
    )


def _awaits_reward(token: Token) -> bool:
    return token.side == "enemy" and not token.rewarded


def _as_foes(referee: Referee, tokens: Sequence[Token]) -> list[Foe]:
    unmet = [token for token in tokens if not (token.met or token.last_seen)]
    party = PartyVision(referee) if unmet else None
    unseen = {token.id for token in unmet if party and not party.shows(token)}
    return [
        Foe(
            token.id,
            token.label,
            token.stats.get("xp"),
            max(0, token.stats.get(GOLD, 0)),
            tuple(item for item in token.items if item.name and item.count),
            beaten=is_beaten(referee.status(token)),
            seen=token.id not in unseen,
        )
        for token in tokens
    ]


def drop_table(foe: Token) -> list[str]:
    """Returns the lines of a foe's notes that say what it drops, as ゆとシート's enemies have them."""
    found = (re.match(r"(?:ドロップ品|drops?)[:：](.+)", line, re.I) for line in foe.notes.splitlines())
    return [each[1].strip() for each in found if each]


def even_share(total: int, heroes: int) -> int:
    """Returns each hero's experience, rounded down so that heroes who fight together stay level."""
    return total // heroes if heroes else 0


def coin_shares(total: int, heroes: int) -> list[int]:
    """Returns each hero's gold. No coin is lost: the first heroes get the odd ones."""
    return [total // heroes + (place < total % heroes) for place in range(heroes)]


def stacked(held: Sequence[Belonging], gained: Iterable[Belonging]) -> tuple[Belonging, ...]:
    """Returns both lots of items. One that differs from an earlier one only in its count is added to that."""
    items = list(held)
    for item in gained:
        alike = (place for place, other in enumerate(items) if replace(other, count=item.count) == item)
        if (place := next(alike, None)) is None:
            items.append(item)
        else:
            items[place] = replace(item, count=items[place].count + item.count)
    return tuple(items)
