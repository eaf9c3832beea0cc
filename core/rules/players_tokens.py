"""What the players are shown of the tokens that they can see."""

import math
import re
from collections.abc import Collection

from masume.core.i18n import pgettext
from masume.core.model.map import Map, Options
from masume.core.model.sheet import Condition, Health, Spent
from masume.core.model.tokens import Speeds, Token

ROUGH_STEPS = 4
"""Rough hit points are quarters, rounded up: `hp` of this `max_hp`."""


def shows_moves(token: Token) -> bool:
    """Whether the players may see its range and its routes."""
    return token.side != "enemy"


def public_tokens(map_: Map, shown: Collection[str]) -> dict[str, Token]:
    return {name: _public(map_.tokens[name], shown, map_.options) for name in sorted(shown)}


def _public(token: Token, shown: Collection[str], options: Options) -> Token:
    return Token(
        token.id,
        token.at,
        _public_name(token, options),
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
        conditions=tuple(
            Condition(
                condition.name, condition.source if condition.source in shown else None, condition.level
            )
            for condition in token.conditions
        ),
    )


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
