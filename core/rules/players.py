"""The players' copy: a map of its own, which holds nothing that they may not know.

Whatever is shown to players is drawn from it, and their routes are found on it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from masume.core.model.fight import Area
from masume.core.model.grid import UNIT
from masume.core.model.layers import Mask
from masume.core.model.map import Fog, Map, Options
from masume.core.model.message import Message
from masume.core.model.sheet import End, Spent
from masume.core.model.tokens import Token
from masume.core.model.walls import Wall
from masume.core.rules.memory import as_players_see, in_view, remembered
from masume.core.rules.players_log import PublicRolls, named_in
from masume.core.rules.players_order import public_fight, starts_early
from masume.core.rules.players_tokens import public_token, shows_moves
from masume.core.rules.referee import Referee

__all__ = ["PlayersCopy", "as_witnessed", "shows_moves"]


class PlayersCopy:
    """Follows one map. Each copy shares what it can with the last, so that caches built on it hold."""

    def __init__(self) -> None:
        self._true_walls: Mapping[str, Wall] | None = None
        self._walls: Mapping[str, Wall] = {}
        self._rolls = PublicRolls()

    def of(self, referee: Referee) -> Map:
        """Built up from what may be shown, never by taking secrets out, so a new field starts as a secret."""
        map_ = remembered(referee)
        options = map_.options
        copy = Map(
            map_.terrain,
            rules=map_.rules,
            house_rules=map_.house_rules,
            options=_public_options(options),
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
        tokens = {name: public_token(map_.tokens[name], shown, options) for name in sorted(shown)}
        fight = public_fight(map_.fight, tokens)
        tokens |= {name: replace(tokens[name], spent=Spent()) for name in starts_early(map_.fight, fight)}
        copy = replace(copy, tokens=tokens, fight=fight, log=self._rolls.of(map_, tokens))
        pictures = [token.picture for token in copy.tokens.values()] + [
            map_.background and map_.background.picture
        ]
        copy = copy.put(*(map_.pictures[name] for name in pictures if name in map_.pictures and name))
        return copy.put(*_public_areas(map_, shown, seen))


def as_witnessed(referee: Referee, message: Message) -> Message:
    """A line about a creature that the players cannot see as it is written is the GM's alone, for good."""
    tokens = referee.map.tokens
    others = [tokens[name] for name in named_in(message) if name in tokens and tokens[name].side != "party"]
    if not others or message.audience == "gm":
        return message
    seen = None if referee.map.options.fog == "off" else in_view(referee)
    return message if all(_is_shown(referee, t, seen) for t in others) else replace(message, audience="gm")


def _public_options(options: Options) -> Options:
    """All but the seed, which would foretell the dice, and the fog, which has done its work."""
    return replace(options, seed=None, fog="off", extra={})


def _public_areas(map_: Map, shown: set[str], seen: Mask | None) -> Iterator[Area]:
    for area in map_.areas.values():
        x, y = (
            min(max(units // UNIT, 0), side - 1)
            for units, side in zip(area.origin, map_.bounds[2:], strict=True)
        )
        anchors = {area.source, area.follows} - {None}
        if not area.secret and anchors <= shown and (seen is None or anchors or seen[y, x]):
            yield replace(area, name="", end=End(), extra={})


def _is_shown(referee: Referee, token: Token, seen: Mask | None) -> bool:
    if token.hidden:
        return False
    if token.side == "party":
        return True
    if referee.status(token).having("unseen"):
        return False
    return seen is None or bool(seen[token.footprint.clip(referee.map.bounds).slices].any())
