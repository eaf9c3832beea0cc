"""What the players are shown of the tokens that they can see."""

import math
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from masume.core.i18n import pgettext
from masume.core.model.map import Options
from masume.core.model.sheet import Condition, Health, Spent
from masume.core.model.tokens import Speeds, Token
from masume.core.rules.engagements import ALONE
from masume.core.rules.referee import Referee
from masume.core.rules.status import Status

ROUGH_STEPS = 4
"""Rough hit points are quarters, rounded up: `hp` of this `max_hp`."""
_NUMBER = re.compile(r"(?<=\S) \d{1,2}\Z")


def shows_moves(token: Token) -> bool:
    """Whether the players may see its range and its routes."""
    return token.side != "enemy"


def public_tokens(referee: Referee, shown: Collection[str]) -> dict[str, Token]:
    map_, tokens = referee.map, {}
    # What the GM called an engagement may be a secret, so it is named after its first member.
    engagements = {"": "", ALONE: ALONE}
    names = _public_names([map_.tokens[name] for name in shown], map_.options)
    for token in (map_.tokens[name] for name in sorted(shown)):
        engagement = engagements.setdefault(token.engagement, f"e:{token.id}")
        public = _public(token, names[token.id], shown, map_.options, engagement)
        tokens[token.id] = _with_what_follows(public, referee.status(token))
    return tokens


def _with_what_follows(public: Token, true: Status) -> Token:
    """A condition that follows from something withheld, as being down does from hit points, is spelt out."""
    rules = true.rules.conditions
    following = [name for name in true.conditions if name in rules and rules[name].follows]
    if not following:
        return public
    plain = Status(public, true.rules, true.setting).conditions
    return replace(
        public, conditions=(*public.conditions, *(Condition(n) for n in following if n not in plain))
    )


def _public(token: Token, name: str, shown: Collection[str], options: Options, engagement: str) -> Token:
    return Token(
        token.id,
        token.at,
        name,
        token.size,
        token.side,
        speed_ft=token.speed_ft if shows_moves(token) else Speeds(),
        spent=token.spent if shows_moves(token) else Spent(),
        mode=token.mode,
        elevation=token.elevation,
        vehicle=token.vehicle,
        beneath=token.beneath,
        squeezing=token.squeezing,
        mount=token.mount if token.mount in shown else None,
        facing=token.facing,
        icon=token.icon,
        picture=token.picture,
        miniature=token.miniature,
        health=_public_health(token, options),
        action_value=token.action_value if shows_moves(token) else 0,
        conditions=tuple(
            Condition(
                each.name, each.source if each.source in shown else None, each.level, switches=each.switches
            )
            for each in token.conditions
        ),
        engagement=engagement,
    )


def _public_names(shown: Collection[Token], options: Options) -> dict[str, str]:
    """The only one of its name in view goes without its number, which would tell of the others."""
    names = {token.id: _public_name(token, options) for token in shown}
    kinds = Counter(_NUMBER.sub("", name) for name in names.values())
    for token in shown:
        if token.side != "party" and kinds[kind := _NUMBER.sub("", names[token.id])] == 1:
            names[token.id] = kind
    return names


def _public_name(token: Token, options: Options) -> str:
    """A masked name keeps its number, so that the table can still tell one from another."""
    if token.side == "party" or token.identified or not options.mask_names:
        return token.name
    mask = pgettext("masked name", "Enemy") if token.side == "enemy" else pgettext("masked name", "Stranger")
    number = re.search(r"\d{1,3}\Z", token.name)
    return f"{mask} {number[0]}" if number else mask


def _public_health(token: Token, options: Options) -> Health:
    health = token.health
    if token.side == "party":
        return health
    if options.enemy_hp == "exact":
        return Health(health.hp, health.max_hp, health.temp_hp, health.wounds, health.dead)
    if options.enemy_hp == "rough" and health.fraction is not None:
        return Health(math.ceil(health.fraction * ROUGH_STEPS), ROUGH_STEPS, dead=health.dead)
    return Health(dead=health.dead)
