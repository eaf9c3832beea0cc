"""This module declares every message between a browser and Masume, and every value of a seat's state.

Each message is one JSON object on one WebSocket. All wording arrives in the seat's language, so the page
knows no rule. Tokens, questions and options are named by the seat's own aliases. Places are in squares.
"""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, model_validator

PROTOCOL_VERSION = 1
MAX_NAME_LENGTH = 40
MAX_VIEWPORT_SQUARES = 128

SeatLanguage = Literal["en", "ja"]
DeviceRole = Literal["player", "board"]
Alias = Annotated[str, Field(min_length=1, max_length=64)]
WholeCoordinate = Annotated[int, Field(ge=-10_000, le=10_000)]
SeatCoordinate = Annotated[float, Field(ge=-10_000, le=10_000)]
SeatSquare = tuple[WholeCoordinate, WholeCoordinate]
SeatSpot = tuple[SeatCoordinate, SeatCoordinate]
SeatFloor = Annotated[int, Field(ge=0, le=1000)]
SeatRect = tuple[float, float, float, float]
"""These are left, top, width and height."""


class ProtocolModel(BaseModel):
    """Nothing is coerced, and an unknown key is refused."""

    model_config = ConfigDict(
        strict=True,
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        json_schema_serialization_defaults_required=True,
        defer_build=True,
    )


# What a browser sends.


class HelloMessage(ProtocolModel):
    """This opens every connection. A board whose address was typed in has no secret."""

    type: Literal["hello"] = "hello"
    version: int
    role: DeviceRole = "player"
    name: str = Field("", max_length=MAX_NAME_LENGTH)
    language: SeatLanguage = "en"
    secret: str = Field("", max_length=128)
    """This came in the fragment of the invitation's address."""
    device_pass: str = Field("", max_length=128)
    """This came in an earlier `waiting`."""


class LanguageMessage(ProtocolModel):
    """The player has chosen another language. A patch rewords the state."""

    type: Literal["language"] = "language"
    language: SeatLanguage


class LookIntent(ProtocolModel):
    """The page shows these squares, and is told the pictures that cover them."""

    type: Literal["look"] = "look"
    at: SeatSquare
    width: int = Field(ge=1, le=MAX_VIEWPORT_SQUARES)
    height: int = Field(ge=1, le=MAX_VIEWPORT_SQUARES)
    pixels: float = Field(64, gt=0, le=4096)
    """A square is this many device pixels wide."""


class FocusIntent(ProtocolModel):
    """A player with several characters has picked one, whose floor is then shown."""

    type: Literal["focus"] = "focus"
    token: Alias


class PingIntent(ProtocolModel):
    """The player points at a spot of the shown floor."""

    type: Literal["ping"] = "ping"
    at: SeatSpot


class RepliedIntent(ProtocolModel):
    """The reply to such an intent bears its id."""

    id: Alias
    """The page makes this up at random. A repeated id gets the stored reply, and changes nothing."""


class RouteIntent(RepliedIntent):
    """Such an intent names a route."""

    token: Alias
    to: SeatSquare
    floor: SeatFloor | None = None
    """The goal is on this floor. Without one it is on the token's own."""
    via: tuple[SeatSquare, ...] = Field((), max_length=32)


class PlanIntent(RouteIntent):
    """The player asks what a move would come to. The reply is `planned` or `refused`."""

    type: Literal["plan"] = "plan"


class MoveIntent(RouteIntent):
    """The player makes a move."""

    type: Literal["move"] = "move"
    start: SeatSquare
    """The premise is that the token still stands here."""


class DoorIntent(RepliedIntent):
    """The player opens or shuts a door."""

    type: Literal["door"] = "door"
    token: Alias
    at: SeatSpot
    open: bool
    """The door is to become so. The premise is that it is not so yet."""


class AimedIntent(RepliedIntent):
    """Such an intent names an ability and what it is aimed at."""

    token: Alias
    ability: Alias | None = None
    level: int | None = Field(None, ge=0, le=99)
    choice: int | None = Field(None, ge=0, le=99)
    """This is an index into the ability's `choices`."""
    targets: tuple[Alias, ...] = Field((), max_length=32)
    at: SeatSpot | None = None
    """An area, or a teleport, is aimed at this spot of the shown floor."""


class TargetIntent(AimedIntent):
    """The player asks what an ability would do. The reply is `targeted` or `refused`.

    With no ability and one target, the reply lists the abilities and options that can reach it.
    """

    type: Literal["target"] = "target"


class ActIntent(AimedIntent):
    """The player uses an ability, or takes an option. An option toward a target names it in `targets`."""

    type: Literal["act"] = "act"
    option: Alias | None = None
    walk_to: SeatSquare | None = None
    """The token first moves to this square, where the `approach` of a `targeted` reply ends."""
    start: SeatSquare
    """The premise is that the token still stands here."""

    @model_validator(mode="after")
    def _names_one_thing(self) -> Self:
        if (self.ability is None) == (self.option is None):
            raise ValueError("give either an ability or an option")
        return self


class AnswerIntent(RepliedIntent):
    """The player answers a question with faces, a total or an option. With none of them, Masume rolls."""

    type: Literal["answer"] = "answer"
    question: Alias
    faces: tuple[Annotated[int, Field(ge=1, le=1000)], ...] | None = Field(None, min_length=1, max_length=100)
    total: int | None = Field(None, ge=-9999, le=9999)
    option: Alias | None = None

    @model_validator(mode="after")
    def _gives_one_answer(self) -> Self:
        if sum(each is not None for each in (self.faces, self.total, self.option)) > 1:
            raise ValueError("give only one of faces, total and option")
        return self


class EndTurnIntent(RepliedIntent):
    """The player ends a turn."""

    type: Literal["end-turn"] = "end-turn"
    token: Alias
    round: int = Field(ge=0, le=1_000_000)
    """The premise is that it is this token's turn in this round."""


ChangingIntent = MoveIntent | DoorIntent | ActIntent | AnswerIntent | EndTurnIntent
GameIntent = PlanIntent | TargetIntent | ChangingIntent
BrowserMessage = Annotated[
    HelloMessage | LanguageMessage | LookIntent | FocusIntent | PingIntent | GameIntent,
    Field(discriminator="type"),
]


# The parts of a seat's state.


class SeatHealth(ProtocolModel):
    """This is as much of a creature's health as the players may know."""

    fraction: float | None = None
    """A bar is filled this far, from 0 to 1. Without it there is no bar."""
    text: str = ""
    down: bool = False


class SeatCondition(ProtocolModel):
    """A condition is in force. Only one's own character has its `text`."""

    name: str
    text: str = ""


class SeatFigure(ProtocolModel):
    """This is one figure or line of a sheet, such as AC 18."""

    label: str
    value: str


class SeatCounter(ProtocolModel):
    """This is what is left of slots, points or uses. A number is null where it is not known."""

    label: str
    left: int | None
    most: int | None


class SeatOption(ProtocolModel):
    """An option is a button. Its alias goes in the `option` of an `act` or an `answer`."""

    id: str
    label: str
    text: str = ""
    group: str = ""
    """It is listed under this title. In a question, the title is picked first."""
    objection: str = ""
    """It cannot be taken now, for this reason."""
    ticked: bool | None = None
    """An option that is a switch is on or off."""


class SeatLevel(ProtocolModel):
    """A spell can be cast with a slot of this level."""

    level: int
    label: str


class SeatSection(ProtocolModel):
    """A sheet lists these abilities, by their aliases, under one title."""

    title: str
    abilities: tuple[str, ...]


class SeatOrderRow(ProtocolModel):
    """This is one turn of the order. One with no tokens is out of sight."""

    name: str
    side: Literal["party", "enemy", "neutral"]
    tokens: tuple[str, ...]
    active: bool
    own: bool
    note: str = ""


# The values of a seat's state. Each docstring begins with the value's key.


class SeatStatus(ProtocolModel):
    """`status` says who this device is, and whether it may act."""

    kind: Literal["status"] = "status"
    name: str
    role: DeviceRole
    mode: Literal["playing", "paused", "frozen", "dark"]
    """In any mode but `playing`, intents are refused. In the dark the state holds nothing else."""
    needs_approval: bool = False
    """The GM approves each move."""
    pending: str = ""
    """This says what of the player's waits for the GM."""


class SeatMap(ProtocolModel):
    """`map` describes the shown floor."""

    kind: Literal["map"] = "map"
    scene: int
    """This changes with the map or the floor. The page then drops its plan and centres the view again."""
    floor: int
    bounds: SeatRect
    """All explored ground lies within this."""
    centre: SeatSpot
    """The view starts here."""
    characters: tuple[str, ...]
    """These are the seat's own tokens on this map."""
    focus: str | None
    """The shown floor is that of this character."""


class SeatToken(ProtocolModel):
    """`token/ALIAS` is a creature in sight. If it can be drawn on the shown floor, it has a sprite."""

    kind: Literal["token"] = "token"
    id: str
    name: str
    side: Literal["party", "enemy", "neutral"]
    at: SeatSquare
    span: int
    floor: int
    own: bool
    active: bool
    health: SeatHealth
    conditions: tuple[SeatCondition, ...]
    note: str = ""
    """This says how high it flies, and the like."""


class SeatOrder(ProtocolModel):
    """`order` is present during a fight."""

    kind: Literal["order"] = "order"
    round: int
    title: str
    turn_title: str
    """This says whose turn it is."""
    own_turn_title: str
    """This is said in its place to a player whose character may act."""
    rows: tuple[SeatOrderRow, ...]


class SeatSheet(ProtocolModel):
    """`sheet/ALIAS` is the sheet of one of the seat's own tokens."""

    kind: Literal["sheet"] = "sheet"
    token: str
    name: str
    subtitle: str
    figures: tuple[SeatFigure, ...]
    """These are the headline: defences, hit points and speed."""
    pools: tuple[SeatFigure, ...]
    """These are the rule set's main counters, such as MP, which stay in view."""
    scores_title: str
    """This says what the scores are, as in “Saving throws”."""
    scores: tuple[SeatFigure, ...]
    details: tuple[SeatFigure, ...]
    counters: tuple[SeatCounter, ...]
    items: tuple[SeatFigure, ...]
    sections: tuple[SeatSection, ...]


class SeatAbility(ProtocolModel):
    """`ability/ALIAS` is something that one of the seat's own tokens can do, or always has."""

    kind: Literal["ability"] = "ability"
    id: str
    token: str
    name: str
    summary: str
    """This is one short line, for a list."""
    text: str
    aim: Literal["passive", "self", "creatures", "area", "square"]
    """It is only read; needs no aiming; takes `targets`; or, for the last two, takes `at`."""
    most_targets: int = 1
    """It takes up to this many at its lowest level. A target may be named more than once."""
    levels: tuple[SeatLevel, ...] = ()
    """It can be cast with these slots."""
    choices: tuple[str, ...] = ()
    """The player first picks one of these, such as the skill to check."""
    ready: bool
    """This is false where its uses or its slots are gone."""
    objection: str = ""
    """It cannot be used now, for this reason."""


class SeatTurn(ProtocolModel):
    """`turn/ALIAS` says what one of the seat's own tokens can do now."""

    kind: Literal["turn"] = "turn"
    token: str
    may_act: bool
    """It is this token's turn, or there is no fight."""
    may_end_turn: bool
    movement: str
    """This says how far it can still move."""
    end_label: str
    """This is the rule set's word for ending a turn."""
    actions: tuple[SeatCounter, ...]
    """These are its action, bonus action, reaction and the like."""
    may_attack_again: bool = False
    """The action of its last attack pays for another."""
    rolled: tuple[str, ...] = ()
    """It has rolled this damage or healing, which is not yet applied. A second line gives the working."""
    options: tuple[SeatOption, ...]


class SeatDoor(ProtocolModel):
    """`door/X,Y` is a door of the shown floor that the focused character stands beside."""

    kind: Literal["door"] = "door"
    at: SeatSpot
    ends: tuple[SeatSpot, SeatSpot]
    open: bool
    label: str


class SeatStairs(ProtocolModel):
    """`stairs/X,Y,FLOOR` is a way off the shown floor. A `plan` to it with its `floor` takes it."""

    kind: Literal["stairs"] = "stairs"
    rect: SeatRect
    floor: int | None
    """This is null until the party has seen where the stairs lead, as it does by standing on them."""
    label: str


class SeatArea(ProtocolModel):
    """`area/NUMBER` is an area of effect, or an engagement, that lies on the shown floor."""

    kind: Literal["area"] = "area"
    style: Literal["effect", "zone", "engagement"]
    """An effect is about to be applied, and a zone stays."""
    squares: tuple[SeatSquare, ...]


class SeatReach(ProtocolModel):
    """`reach` holds the squares that the focused character can get to, on its turn in a fight."""

    kind: Literal["reach"] = "reach"
    squares: tuple[SeatSquare, ...]


class SeatQuestion(ProtocolModel):
    """`question/ALIAS` waits for this player. It asks for a roll, for one of its options, or for either."""

    kind: Literal["question"] = "question"
    id: str
    number: int
    """The lowest is the oldest, and is shown first."""
    token: str
    title: str
    text: str = ""
    is_roll: bool
    """It takes a total, or the faces of its `dice`."""
    dice: tuple[int, ...] = ()
    """These are the sides of each die to throw."""
    totals: tuple[int, int] | None = None
    """Its total can lie from the first of these to the second. Any other is questioned, but taken."""
    can_roll: bool = False
    """Masume can roll it for the player."""
    options: tuple[SeatOption, ...] = ()
    """Where it asks for no roll, the first of these does nothing."""


class SeatLogLine(ProtocolModel):
    """`log/NUMBER` is one of the latest lines of the log. The highest number is the newest."""

    kind: Literal["log"] = "log"
    number: int
    text: str
    total: int | None = None


class SeatTile(ProtocolModel):
    """`tile/X,Y` is a picture of the ground. Every picture is fetched by its name."""

    kind: Literal["tile"] = "tile"
    ground: str | None
    draft: str | None
    """This is a coarse picture of newly seen ground, which lies over `ground` until that is drawn afresh."""
    over: str | None
    """This is drawn over the shade."""
    seen: str
    """Row by row, this has a 1 for each square on which the pictures show ground, and a 0 for any other."""
    rect: SeatRect


class SeatShade(ProtocolModel):
    """`shade` is multiplied over the ground."""

    kind: Literal["shade"] = "shade"
    picture: str
    grey: str | None = None
    """The ground loses its colour where this picture is opaque."""
    rect: SeatRect


class SeatSprite(ProtocolModel):
    """`sprite/ALIAS` is a token as it is drawn on the shown floor."""

    kind: Literal["sprite"] = "sprite"
    token: str
    picture: str
    rect: SeatRect
    disc: SeatRect
    """This is the box of its ring, for taps and highlights."""
    layer: int
    """A sprite is drawn over those of a lower layer."""


class SeatFace(ProtocolModel):
    """`face/ALIAS` is a token's plain picture, for the order and the sheet."""

    kind: Literal["face"] = "face"
    token: str
    picture: str


class SeatFrame(ProtocolModel):
    """`frame` is the whole picture of a browser that is the board."""

    kind: Literal["frame"] = "frame"
    picture: str
    rect: SeatRect | None = None
    """It shows these squares, so that pings can be placed. A handout shows none."""


StateValue = Annotated[
    SeatStatus
    | SeatMap
    | SeatToken
    | SeatOrder
    | SeatSheet
    | SeatAbility
    | SeatTurn
    | SeatDoor
    | SeatStairs
    | SeatArea
    | SeatReach
    | SeatQuestion
    | SeatLogLine
    | SeatTile
    | SeatShade
    | SeatSprite
    | SeatFace
    | SeatFrame,
    Field(discriminator="kind"),
]


# What Masume sends.


class WaitingMessage(ProtocolModel):
    """The GM has yet to admit this device."""

    type: Literal["waiting"] = "waiting"
    device_pass: str
    """The page keeps this for its next `hello`."""
    code: str = ""
    """A board shows this, for the GM to confirm."""


class SnapshotMessage(ProtocolModel):
    """The device is admitted, and this is its whole state."""

    type: Literal["snapshot"] = "snapshot"
    rev: int
    state: dict[str, StateValue]


class PatchMessage(ProtocolModel):
    """This changes the state. Its `rev` is one more than the last that this connection was sent."""

    type: Literal["patch"] = "patch"
    rev: int
    put: dict[str, StateValue]
    drop: tuple[str, ...]


class PlannedReply(ProtocolModel):
    """This is what a move would come to, as far as the player can know."""

    type: Literal["planned"] = "planned"
    id: str
    path: tuple[SeatSquare, ...]
    """These are the route's squares on the shown floor, from where the token stands."""
    within_reach: int
    """This many of them can be reached with the movement that is left."""
    is_paid_for: bool
    """The movement that is left pays for all of it, on every floor."""
    label: str
    """This is for the button, as in “Move 20 ft”."""
    notes: tuple[str, ...] = ()
    provokes: tuple[str, ...] = ()
    """The first of the notes name these tokens, one each."""
    safer: tuple[SeatOption, ...] = ()
    """After one of these options, such as Disengage, the move would provoke nobody.

    Its text then stands in place of the notes.
    """
    objection: str = ""
    """The move would be refused, for this reason."""


class TargetedReply(ProtocolModel):
    """This is what an ability would do, as far as the player can know."""

    type: Literal["targeted"] = "targeted"
    id: str
    label: str
    squares: tuple[SeatSquare, ...] = ()
    """The area would cover these squares."""
    targets: tuple[str, ...] = ()
    """It would affect these tokens."""
    candidates: tuple[str, ...] = ()
    """These tokens could be picked."""
    most_targets: int = 1
    repeats: bool = False
    """One creature may be picked more than once."""
    notes: tuple[str, ...] = ()
    abilities: tuple[str, ...] = ()
    """Where only a target was named, these abilities can reach it."""
    after_moving: tuple[str, ...] = ()
    """Of those abilities, these take a move first."""
    approach: PlannedReply | None = None
    """This move brings the target within reach, and is made first."""
    options: tuple[SeatOption, ...] = ()
    objection: str = ""
    """The use would be refused, for this reason."""


class PendingReply(ProtocolModel):
    """The intent waits for the GM. A `done` or a `refused` of the same id follows."""

    type: Literal["pending"] = "pending"
    id: str
    text: str


class DoneReply(ProtocolModel):
    """The intent was carried out. Any text is shown for a moment."""

    type: Literal["done"] = "done"
    id: str
    text: str = ""


class RefusedReply(ProtocolModel):
    """Nothing has changed. The id is null where the message had none, or could not be read."""

    type: Literal["refused"] = "refused"
    id: str | None
    code: str
    reason: str


class PingMessage(ProtocolModel):
    """Somebody points at a spot of the shown floor."""

    type: Literal["ping"] = "ping"
    at: SeatSpot
    name: str = ""
    """The GM has no name."""


class HeartbeatMessage(ProtocolModel):
    """The connection is alive. A page that misses two of these connects again."""

    type: Literal["heartbeat"] = "heartbeat"
    seconds: float
    """The next comes after this long."""


ClosingCode = Literal[
    "version",
    "bad-invitation",
    "removed",
    "replaced",
    "full",
    "ended",
    "too-fast",
    "too-slow",
    "bad-message",
    "no-greeting",
]


class ClosedMessage(ProtocolModel):
    """This is the last message of a connection."""

    type: Literal["closed"] = "closed"
    code: ClosingCode
    """After any of the first five, the page does not connect again by itself."""
    reason: str


IntentReply = PlannedReply | TargetedReply | PendingReply | DoneReply | RefusedReply
ServerMessage = Annotated[
    WaitingMessage
    | SnapshotMessage
    | PatchMessage
    | IntentReply
    | PingMessage
    | HeartbeatMessage
    | ClosedMessage,
    Field(discriminator="type"),
]

BROWSER_MESSAGES: TypeAdapter[BrowserMessage] = TypeAdapter(BrowserMessage)
"""Its `validate_json` reads what a browser sent."""
