"""The players' copy: a map of its own, which holds nothing that they may not know.

Whatever is shown to players is drawn from it, and their routes are found on it.
"""

from collections.abc import Mapping
from dataclasses import replace

from masume.core.model.layers import Mask
from masume.core.model.map import Fog, Map, Options
from masume.core.model.sheet import Condition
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
            options=Options(
                options.diagonal,
                options.hostiles_block,
                options.height_sight,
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
        return copy.put(map_.pictures[map_.background.picture]) if map_.background else copy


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
        speed_ft=token.speed_ft if ours else Speeds(),
        mode=token.mode,
        elevation=token.elevation,
        vehicle=token.vehicle,
        beneath=token.beneath,
        squeezing=token.squeezing,
        mount=token.mount if token.mount in shown else None,
        facing=token.facing,
        icon=token.icon,
        conditions=tuple(
            Condition(
                condition.name, condition.source if condition.source in shown else None, condition.level
            )
            for condition in token.conditions
        ),
    )
