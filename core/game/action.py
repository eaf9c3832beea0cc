"""The base of every action, who may submit one, and the types of an action's fields."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, GetCoreSchemaHandler, model_validator
from pydantic_core import core_schema

from masume.core.errors import Refusal
from masume.core.formats.native.items import PARTS, from_part, to_json
from masume.core.formats.part import Id, Integer, LargeInteger
from masume.core.i18n import _, ngettext
from masume.core.model.floors import floor_numbers
from masume.core.model.grid import Square
from masume.core.model.map import Map
from masume.core.model.tokens import MAX_TOKENS, Token
from masume.core.placement.positions import (
    Position,
    positions_along,
)
from masume.core.play.context import ActionContext
from masume.core.play.rolls import RollAnswer
from masume.core.rules.action_economy import is_active
from masume.core.rules.referee import Referee
from masume.core.spelling import shortened


@dataclass(frozen=True)
class GameMaster:
    """The GM may submit any action."""


@dataclass(frozen=True)
class Player:
    """A player owns one token, and may do only what a player at the table could."""

    token_id: str
    name: str = ""
    """The player's undo steps bear this name."""

    def may_act(self, map_: Map, token_id: str) -> bool:
        """Returns whether this is the player's own living token, on its turn or outside any fight."""
        if token_id != self.token_id or map_.tokens[token_id].health.dead:
            return False
        return map_.fight is None or is_active(map_, map_.tokens[token_id])


Actor = GameMaster | Player
GM = GameMaster()


class ActionData(BaseModel):
    """Whatever can be submitted is an immutable value, and `do` names its type in JSON.

    A misspelt key would do the wrong thing in silence, so no unknown key is allowed.
    """

    model_config = ConfigDict(
        frozen=True, extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True
    )

    do: str

    def to_json(self) -> dict[str, Any]:
        """Returns the action as a line of `masume play`, without the fields that have their default."""
        return {"do": self.do, **self.model_dump(mode="json", exclude_defaults=True)}


class Action(ActionData):
    """An action is one change in play. It holds ids and choices, never a route or a ruling."""

    has_consequences: ClassVar[bool] = True
    """The rules then draw whatever follows. An action that only sets the map up may say that they do not."""

    @abstractmethod
    def label(self, map_: Map) -> str:
        """Returns the name of its undo step, given the map as it is before the action."""

    @abstractmethod
    def run(self, context: ActionContext) -> None:
        """Makes the change, or raises a `Refusal` if it is not legal on the map as it now is."""

    def ruled_label(self, referee: Referee) -> str:
        """Returns the name of its undo step. An action overrides this if the name depends on a ruling."""
        return self.label(referee.map)

    def merge_key(self) -> str | None:
        """Returns a key by which actions in a row become one undo step, or None if it is a step alone."""
        return None

    def starts_use(self, referee: Referee) -> bool:
        """Returns whether a use that it opens is one undo step with it."""
        return False

    def question_id(self, referee: Referee) -> str | None:
        """Returns the id of the stored question that it answers, if any."""
        return None

    def permits(self, player: Player, referee: Referee) -> bool:
        """Returns whether this player may submit it now. By default only the GM may."""
        return False


class Undo(ActionData):
    """Takes back the latest step of the map's history. Only the GM may."""

    do: Literal["undo"] = "undo"


class Redo(ActionData):
    """Makes again the step that was last taken back, with the same dice. Only the GM may."""

    do: Literal["redo"] = "redo"


class ReopenUse(ActionData):
    """Takes back the applying of the latest use, and keeps its dice, as for a late reaction."""

    do: Literal["reopen-use"] = "reopen-use"


AnyAction = Action | Undo | Redo | ReopenUse


class AsInFile:
    """Marks a field that holds a value of the model, such as `Annotated[Condition, AsInFile]`.

    In JSON the value has the form that it has in a map file. An item without an id gets an empty one.
    """

    @classmethod
    def __get_pydantic_core_schema__(
        cls, model_type: type, handler: GetCoreSchemaHandler
    ) -> core_schema.CoreSchema:
        def read(value: Any, read_part: core_schema.ValidatorFunctionWrapHandler) -> Any:
            if isinstance(value, model_type):
                return value
            part = read_part(value)
            if "id" in type(part).model_fields and part.id is None:
                return from_part(part, id="")
            return from_part(part)

        def write(value: Any) -> Any:
            data = to_json(value)
            if data.get("id") == "":
                del data["id"]
            return data

        return core_schema.no_info_wrap_validator_function(
            read,
            handler.generate_schema(PARTS[model_type]),
            serialization=core_schema.plain_serializer_function_ser_schema(write),
        )


SquareField = tuple[Integer, Integer]
WaypointField = Annotated[tuple[Integer, ...], Field(min_length=2, max_length=3)]
"""A waypoint is a square, and may have its floor as a third number."""
Selection = Annotated[tuple[Id, ...], Field(max_length=MAX_TOKENS)]
TokenIds = Annotated[tuple[Id, ...], Field(min_length=1, max_length=MAX_TOKENS)]


class ActionOnTokens(Action):
    """This action is on one token or several. In JSON, `"token": "a"` is short for `"tokens": ["a"]`."""

    tokens: TokenIds

    @model_validator(mode="before")
    @classmethod
    def _one_token(cls, data: Any) -> Any:
        if isinstance(data, dict) and "token" in data and "tokens" not in data:
            others = {key: value for key, value in data.items() if key != "token"}
            return {**others, "tokens": [data["token"]]}
        return data

    def token_ids(self, map_: Map) -> list[str]:
        """Returns the ids, each once, or refuses if any is not on the map."""
        return [token.id for token in find_tokens(map_, self.tokens)]


def several_answers() -> Refusal:
    """Returns the refusal of an action that answers one roll in more than one way."""
    return Refusal(_("Give only one of “faces”, “total”, “verdict” and “choice”."))


class ActionWithRoll(Action):
    """This action takes the faces that were thrown, or a total. With neither, the board rolls."""

    faces: tuple[LargeInteger, ...] = ()
    total: Integer | None = None

    @model_validator(mode="after")
    def _faces_or_total(self) -> Self:
        if self.faces and self.total is not None:
            raise several_answers()
        return self

    @property
    def roll_answer(self) -> RollAnswer:
        return RollAnswer(self.faces, self.total)


class ActionWithVerdict(ActionWithRoll):
    """This action takes a roll, or else the GM's verdict on whether it succeeds."""

    verdict: bool | None = None
    critical: bool = False

    @model_validator(mode="after")
    def _roll_or_verdict(self) -> Self:
        if self.verdict is not None and (self.faces or self.total is not None):
            raise several_answers()
        if self.critical and not self.verdict:
            raise Refusal(_("“critical” goes only with a “verdict” of true."))
        return self

    @property
    def roll_answer(self) -> RollAnswer:
        return RollAnswer(self.faces, self.total, self.verdict, self.critical)


def answer_fields(answer: RollAnswer) -> dict[str, Any]:
    """Returns the fields by which an action carries this answer."""
    if answer.verdict is not None:
        return {"verdict": answer.verdict, "critical": answer.critical}
    return {"faces": answer.faces, "total": answer.total}


def check_on_map(map_: Map, square: Square) -> None:
    """Refuses a square that is outside the map."""
    if not map_.bounds.holds(square):
        raise Refusal(
            _("The square {x}, {y} is outside the map.").format(x=square[0], y=square[1]), "off-map"
        )


def check_floor(map_: Map, floor: int) -> int:
    """Returns a floor's number, or refuses one that the map does not have."""
    if floor not in floor_numbers(map_):
        raise Refusal(_("The map has no floor {floor}.").format(floor=floor), "no-floor")
    return floor


def checked_waypoints(map_: Map, token: Token, waypoints: Iterable[Sequence[int]]) -> tuple[Position, ...]:
    """Returns a token's waypoints with their floors, or refuses one that is not on the map."""
    places = tuple(positions_along(waypoints, token.floor))
    for place in places:
        check_on_map(map_, place.at)
        check_floor(map_, place.floor)
    return places


def find_token(map_: Map, token_id: str) -> Token:
    """Returns the token with this id, or refuses."""
    if token_id not in map_.tokens:
        raise Refusal(_("There is no token “{id}”.").format(id=shortened(token_id)), "no-token")
    return map_.tokens[token_id]


def find_tokens(map_: Map, token_ids: Iterable[str]) -> list[Token]:
    """Returns the tokens with these ids, each once, or refuses if any is missing."""
    return [find_token(map_, token_id) for token_id in dict.fromkeys(token_ids)]


def tokens_label(map_: Map, token_ids: Iterable[str]) -> str:
    """Returns the name of a single token, or else how many there are."""
    tokens = find_tokens(map_, token_ids)
    if len(tokens) == 1:
        return tokens[0].label
    return ngettext("{count} token", "{count} tokens", len(tokens)).format(count=len(tokens))
