"""The players' copy: a map of its own, which holds nothing that they may not know.

Whatever is shown to players is drawn from it, and their routes are found on it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from masume.core.model.fight import Area, Fight, Place
from masume.core.model.grid import UNIT
from masume.core.model.layers import Mask
from masume.core.model.map import Fog, Map, Options
from masume.core.model.sheet import Condition, End, Health, Spent
from masume.core.model.tokens import Speeds, Token
from masume.core.model.walls import Wall
from masume.core.rules.memory import as_players_see, in_view, remembered
from masume.core.rules.referee import Referee


class PlayersCopy:
    """Follows one map. Each copy shares what it can with the last, so that caches built on it hold."""

    def __init__(self) -> None:
        self._true_walls: Mapping[str, Wall] | None = None
        self._walls: Mapping[str, Wall] = {}

    def of(self, referee: Referee) -> Map:
        """Built up from what may be shown, never by taking secrets out, so a new field starts as a secret."""
        map_ = remembered(referee)
        options = map_.options
        copy = Map(
            map_.terrain,
            rules=map_.rules,
            house_rules=map_.house_rules,
            options=Options(
                options.diagonal,
                options.hostiles_block,
                options.height_sight,
                options.manual,
                style=options.style,
                setting=options.setting,
            ),
            background=map_.background,
        )
        seen = None
        if options.fog != "off" and (memory := map_.memory):
            seen = in_view(referee)
            fog = Fog(memory.known, seen)
            copy = replace(
                copy, terrain=memory.terrain, walls=memory.walls, features=memory.features, fog=fog
            )
        else:
            if map_.walls is not self._true_walls:
                self._true_walls = map_.walls
                self._walls = {name: as_players_see(wall) for name, wall in map_.walls.items()}
            features = {name: feature for name, feature in map_.features.items() if not feature.gm_only}
            copy = replace(copy, walls=self._walls, features=features)
        shown = {name for name, token in map_.tokens.items() if _is_shown(referee, token, seen)}
        copy = copy.put(*(_public(map_.tokens[name], shown) for name in shown))
        pictures = [token.picture for token in copy.tokens.values()] + [
            map_.background and map_.background.picture
        ]
        copy = copy.put(*(map_.pictures[name] for name in pictures if name in map_.pictures and name))
        return replace(copy.put(*_public_areas(map_, shown, seen)), fight=_public_fight(map_, shown))


def _public_areas(map_: Map, shown: set[str], seen: Mask | None) -> Iterator[Area]:
    for area in map_.areas.values():
        x, y = (
            min(max(units // UNIT, 0), side - 1)
            for units, side in zip(area.origin, map_.bounds[2:], strict=True)
        )
        anchors = {area.source, area.follows} - {None}
        if not area.secret and anchors <= shown and (seen is None or anchors or seen[y, x]):
            yield replace(area, name="", end=End(), extra={})


def _public_fight(map_: Map, shown: set[str]) -> Fight | None:
    """Whose turn it is, if the players can see that."""
    place = map_.fight and map_.fight.current
    tokens = tuple(name for name in place.tokens if name in shown) if place else ()
    return Fight((Place("now", tokens, surprised=place.surprised),), 1, "now") if place and tokens else None


def shows_moves(token: Token) -> bool:
    """Whether the players may see its range and its routes."""
    return token.side != "enemy"


def _is_shown(referee: Referee, token: Token, seen: Mask | None) -> bool:
    if token.hidden:
        return False
    if token.side == "party":
        return True
    if referee.status(token).having("unseen"):
        return False
    return seen is None or bool(seen[token.footprint.clip(referee.map.bounds).slices].any())


def _public(token: Token, shown: set[str]) -> Token:
    ours = token.side == "party"
    return Token(
        token.id,
        token.at,
        token.name,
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
        health=token.health if ours else Health(dead=token.health.dead),
        conditions=tuple(
            Condition(
                condition.name, condition.source if condition.source in shown else None, condition.level
            )
            for condition in token.conditions
        ),
    )
