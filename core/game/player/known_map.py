"""A known map is the players' copy, with the sheets of the tokens that one player owns."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from masume.core.editing.document import Document
from masume.core.i18n import language
from masume.core.model.floors import floor_view
from masume.core.model.grid import Rect, Square
from masume.core.model.map import Map
from masume.core.model.message import Message
from masume.core.model.sheet import Condition, Spent
from masume.core.model.step_result import StepResult
from masume.core.model.tokens import Token
from masume.core.play.between_turns import offers
from masume.core.rules.narrator import Narrator
from masume.core.rules.referee import Referee
from masume.core.rules.secret_conditions import is_secret
from masume.core.vision.players_copy import effects_on_moves, public_fight, public_name
from masume.core.vision.seen_floors import seen_floors, token_on_seen_floor

if TYPE_CHECKING:
    from masume.core.game.open_questions import OpenQuestion


class _Shared:
    """All the known maps of one true map share this, which is worked out only if it is asked for."""

    def __init__(self, true_referee: Referee, latest: Referee | None) -> None:
        self.true_referee, self.latest = true_referee, latest

    @cached_property
    def open_questions(self) -> list["OpenQuestion"]:
        from masume.core.game.open_questions import open_questions

        return open_questions(self.true_referee)

    def referee_of(self, map_: Map) -> Referee:
        """Returns a referee that shares what it can with the last one, since a new one is slow to start."""
        self.latest = self.latest.at(map_) if self.latest else Referee(map_)
        return self.latest


@dataclass(frozen=True, eq=False)
class KnownMap:
    """This is what one player knows of a map. Whatever is named `true_` is not for the player's eyes."""

    map: Map
    token_ids: tuple[str, ...]
    """The player owns these tokens."""
    true_floors: tuple[int, ...]
    """This is the true number of each floor."""
    _shared: _Shared

    @cached_property
    def referee(self) -> Referee:
        return self._shared.referee_of(self.map)

    @property
    def true_referee(self) -> Referee:
        return self._shared.true_referee

    @property
    def true_questions(self) -> list["OpenQuestion"]:
        return self._shared.open_questions

    def true_floor(self, floor: int, token_id: str) -> int:
        """Returns the true number of a floor for a token, which may be flying beside an unseen one."""
        if floor == self.map.tokens[token_id].floor:
            return self.true_referee.map.tokens[token_id].floor
        return self.true_floors[floor]

    def is_explored(self, square: Square, floor: int, span: int = 1) -> bool:
        """Says whether the party knows all the squares of a creature of this span that stands on one."""
        fog, area = floor_view(self.map, floor).fog, Rect(*square, span, span)
        return self.map.bounds.encloses(area) and (fog is None or bool(fog.known[area.slices].all()))

    def say(self, message: Message) -> str:
        """Words a message that is meant for the player. A creature that they cannot see goes unnamed."""
        return Narrator(self.map, for_players=True).say(replace(message, audience="all"))


class KnownMaps:
    """This class makes the known maps of one document, and keeps each until the map changes."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._shared: _Shared | None = None
        self._known: dict[tuple[str, tuple[str, ...]], KnownMap] = {}

    def of(self, token_ids: Iterable[str]) -> KnownMap:
        """Returns the known map, in the present language. An id that is not on the map is left out."""
        document, shared = self._document, self._shared
        if shared is None or shared.true_referee.map is not document.settled:
            shared = self._shared = _Shared(
                document.referee.at(document.settled), shared.latest if shared else None
            )
            self._known = {}
        own = tuple(token_id for token_id in token_ids if token_id in document.settled.tokens)
        if (language(), own) not in self._known:
            floors = document.players_floors
            map_ = _with_own_tokens(document.players_map, shared.true_referee, floors, own)
            self._known[language(), own] = KnownMap(map_, own, floors, shared)
        return self._known[language(), own]

    def after(self, step: StepResult, token_ids: tuple[str, ...]) -> KnownMap:
        """Returns the known map that a step would leave. Nothing changes."""
        foreseen = self._document.foresee(step)
        for _piece in foreseen.pieces:
            pass
        assert foreseen.vision and foreseen.players_map
        referee, floors = foreseen.vision.referee, seen_floors(foreseen.vision.map)
        own = tuple(token_id for token_id in token_ids if token_id in referee.map.tokens)
        shared = _Shared(referee, self._shared.latest if self._shared else None)
        return KnownMap(_with_own_tokens(foreseen.players_map, referee, floors, own), own, floors, shared)


def _with_own_tokens(copy: Map, referee: Referee, floors: tuple[int, ...], own: tuple[str, ...]) -> Map:
    """A player knows their own tokens, and their turns, even where the rest of the party does not."""
    true, shown = referee.map, {*copy.tokens, *own}
    fight, early = public_fight(referee, shown)
    if fight and true.fight and true.fight.phase and not fight.current:
        acted = tuple(token_id for token_id in true.fight.acted_between if token_id in own)
        fight = replace(
            fight, phase=true.fight.phase if party_is_offered(referee) else None, acted_between=acted
        )
    tokens = {key: _as_named(token, true) for key, token in copy.tokens.items()}
    for token_id in own:
        token = _own_token(referee, true.tokens[token_id], shown)
        token = replace(
            token,
            name=token.name or public_name(token, true.options),
            spent=Spent() if token_id in early else token.spent,
            engagement=copy.tokens[token_id].engagement if token_id in copy.tokens else "",
        )
        tokens[token_id] = token_on_seen_floor(true, floors, token) if true.floors else token
    return replace(copy, tokens=tokens, fight=fight)


def party_is_offered(referee: Referee) -> bool:
    return any(offer.token.side == "party" for offer in offers(referee))


def _as_named(public: Token, true: Map) -> Token:
    """The copy has its masked names in the GM's language, and does not say who has been identified."""
    token = true.tokens[public.id]
    name = public_name(token, true.options)
    if (name, token.identified) == (public.name, public.identified):
        return public
    return replace(public, name=name, identified=token.identified)


def _own_token(referee: Referee, token: Token, shown: set[str]) -> Token:
    """Builds the token from what its player may know, so that a new field starts as a secret."""
    conditions = (each for each in token.conditions if not is_secret(each, referee.rules))
    return Token(
        token.id,
        token.at,
        token.name,
        token.size,
        token.side,
        speed_ft=token.speed_ft,
        mode=token.mode,
        reach_ft=token.reach_ft,
        elevation=token.elevation,
        floor=token.floor,
        vehicle=token.vehicle,
        beneath=token.beneath,
        squeezing=token.squeezing,
        mount=token.mount if token.mount in shown else None,
        facing=token.facing,
        icon=token.icon,
        picture=token.picture,
        miniature=token.miniature,
        light=token.light,
        hovers=token.hovers,
        health=token.health,
        stats=token.stats,
        action_value=token.action_value,
        element=token.element,
        creature_type=token.creature_type,
        abilities=token.abilities,
        used=token.used,
        switches=token.switches,
        items=token.items,
        senses_ft=token.senses_ft,
        resistances=token.resistances,
        vulnerabilities=token.vulnerabilities,
        immunities=token.immunities,
        conditions=tuple(_own_condition(referee, token, each, shown) for each in conditions),
        tried=token.tried,
        spent=replace(token.spent, came_from=None, came_from_floor=0),
        number=token.number,
    )


def _own_condition(referee: Referee, bearer: Token, condition: Condition, shown: set[str]) -> Condition:
    """A player knows all of what their own side has put on them, and no figure of what anyone else has."""
    rules, source = referee.rules, referee.map.tokens.get(condition.source or "")
    known_source = condition.source if condition.source in shown else None
    if (source and source.side == bearer.side) or rules.gives(condition, "concentrates"):
        return replace(condition, source=known_source, attention=None, extra={})
    can_escape = condition.escape is not None and condition.name in rules.conditions
    return Condition(
        condition.name,
        known_source,
        condition.level,
        switches=condition.switches,
        shown=condition.shown,
        name_ja=condition.name_ja,
        effects=effects_on_moves(condition),
        escape=0 if can_escape else None,
    )
