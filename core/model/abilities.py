"""This module holds the closed vocabulary of abilities, as immutable data in the spelling of the files.

`docs/abilities.md` is its reference. An ability is a cost, an optional trigger, a target and steps.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    Field,
    SerializerFunctionWrapHandler,
    Tag,
    model_serializer,
    model_validator,
)
from pydantic_core import PydanticCustomError, PydanticKnownError

from masume.core.i18n import _
from masume.core.model.effects import (
    Affected,
    AuraEffect,
    Effect,
    ReminderEffect,
    RuleData,
    Tags,
)
from masume.core.spelling import shortened, slug

AbilityKind = Literal["action", "legendary", "reaction", "spell", "trait"]
Runs = Literal["full", "part", "reminder"]
Period = Literal["turn", "round", "encounter", "scene", "scenario", "short-rest", "long-rest"]
AttackKind = Literal["ranged", "melee", "sky"]
EndKind = Literal[
    "never",
    "turn-start",
    "turn-end",
    "rounds",
    "save",
    "encounter",
    "concentration",
    "main-process",
    "own-turn",
    "clean-up",
    "scene",
    "scenario",
]
CardMoment = Literal["declared", "rolled", "hit", "missed", "damage-roll", "damage-rolled"]
"""These come about while a use is open, and a reaction to them is offered on its card."""
Moment = Literal[
    CardMoment,
    "gained",
    "turn-start",
    "turn-end",
    "round-start",
    "round-end",
    "moved",
    "entered",
    "damaged",
    "dropped",
    "caught",
    "rest",
    "scene",
]
Relation = Literal["self", "ally", "enemy", "any"]
TriggerSetting = Literal["offer", "always", "never"]
TargetShape = Literal["sphere", "cube", "cone", "line", "burst", "blast", "engagement"]
MoveKind = Literal["push", "pull", "slide", "walk", "shift", "fly", "teleport"]
AlterKind = Literal[
    "pass",
    "fail",
    "hit",
    "miss",
    "critical",
    "roll",
    "defence",
    "reroll",
    "advantage",
    "disadvantage",
    "damage",
    "healing",
    "spare",
    "cover",
    "cancel",
]
Unit = Literal["feet", "metres", "squares"]
PER_SQUARE: dict[Unit, float] = {"feet": 5, "metres": 1.5, "squares": 1}
ATTACK_KINDS: tuple[AttackKind, ...] = get_args(AttackKind)
CARD_MOMENTS: tuple[CardMoment, ...] = get_args(CardMoment)
MOST_NESTED_CHECKS = 2
MOST_STEPS = 40
_LONGEST_FORMULA = 200
_DISTANCE_KEYS = frozenset({"range", "long_range", "reach", "size", "width", "within", "distance", "spread"})
_STAT = re.compile(r"\{[\w:-]+\}")
_DICE = r"[0-9]*d(?:[0-9]+|%)(?:(?:[kd][hl]?|ro?|!+)[<>=]*[0-9]*)*"
_TERM = rf"[-+(]*+(?>{_DICE}|[0-9]+)\)*+"
_AMOUNT = re.compile(rf"{_TERM}(?:[-+*/]{_TERM}[cfru]?)*+")
_SUM = re.compile(r"[-+]?[0-9]+(?:[-+][0-9]+)*")


def _plain(formula: str) -> str:
    """Returns a formula with a number in the place of each stat, and without spaces."""
    return "".join(_STAT.sub("1", formula).lower().split())


def is_amount(text: str) -> bool:
    """Returns whether a text is dice or a number, a word that stands for an amount, or empty."""
    plain = _plain(_normalised(text))
    return text in ("", "half", "dealt") or (
        _AMOUNT.fullmatch(plain) is not None and plain.count("(") == plain.count(")")
    )


def _checked_amount(text: str) -> str:
    if not is_amount(text):
        raise _fault(_("“{text}” is not dice or a number, such as 2d6+3.").format(text=shortened(text)))
    return text


def _normalised(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-").strip()


def _as_text(value: Any) -> Any:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return _normalised(str(value)) if type(value) in (int, str) else value


def _as_number_if_one(value: Any) -> int | str:
    """Checks the type by hand, since a union would name each of its members as a place of the fault."""
    text = _as_text(value)
    if not isinstance(text, str) or len(text) > _LONGEST_FORMULA:
        raise PydanticKnownError("int_type")
    if text and not _SUM.fullmatch(_plain(text)):
        cause = _("“{text}” is not a whole number or a sum of stats in braces.")
        raise _fault(cause.format(text=shortened(text)))
    return int(text) if re.fullmatch(r"[-+]?[0-9]+", text) else text


_Slug = BeforeValidator(slug)
_Word = Annotated[str, _Slug]
_Name = Annotated[str, Field(min_length=1)]
_Length = Annotated[float, Field(ge=0, le=100_000)]
_Count = Annotated[int, Field(ge=0, le=10**18)]
_ExtraDice = Annotated[int, Field(ge=-99, le=99)]
Amount = Annotated[
    str,
    BeforeValidator(_as_text, json_schema_input_type=int | str),
    Field(max_length=_LONGEST_FORMULA),
    AfterValidator(_checked_amount),
]
"""An amount is dice or a number, with any stats in braces: `2d6+{str-mod}`. The table gives an empty one."""
WholeNumber = Annotated[int | str, BeforeValidator(_as_number_if_one)]
"""This is a whole number, or a sum of stats in braces: `8+{proficiency}`. It is not known if it is empty."""


class Scaling(RuleData):
    """An amount, a count or an area grows with the slot that is spent, or with the user's level."""

    dice: Amount = ""
    count: Annotated[int, Field(ge=0, le=99)] = 0
    size: _Length = 0
    by: Literal["slot", "level"] = "slot"
    every: Annotated[int, Field(ge=1, le=9)] = 1
    """It grows once for this many slot levels above the lowest."""
    at: tuple[int, ...] = (5, 11, 17)
    """By level, it grows once at each of these."""


class Trigger(RuleData):
    """A trigger says at what moment an ability may be used, or runs by itself."""

    at: Annotated[Moment, _Slug]
    by: Annotated[Relation, _Slug] | None = None
    """This is who acts: who attacks, rolls, moves, deals the damage or starts a turn."""
    to: Annotated[Relation, _Slug] | None = None
    """This is who is acted on: who is attacked, is damaged or drops."""
    within: _Length | None = None
    when: Tags = frozenset()
    unless: Tags = frozenset()
    forced: bool = False
    mode: TriggerSetting | None = None
    """The GM has chosen this, in place of what `forced` says."""

    @property
    def setting(self) -> TriggerSetting:
        return self.mode or ("always" if self.forced else "offer")


MOST_TARGETS = 99
"""An ability with this many targets has any number of them."""


class Targeting(RuleData):
    """This says whom an ability is aimed at. A file spells the first two of `who` as a bare word."""

    who: Annotated[Literal["self", "other", "chosen"], _Slug] = "chosen"
    """`other` is the other party of the trigger."""
    reach: _Length | None = None
    """With a reach it is used in melee. With a range too, it is thrown at those beyond the reach."""
    range: _Length | None = None
    """Without a range, an area starts at the user and anything else has the user's own reach."""
    long_range: _Length | None = None
    count: Annotated[int, Field(ge=1, le=MOST_TARGETS)] = 1
    """An area with a count above 1 acts on no more creatures than that."""
    pool: Amount = ""
    """These hit points are rolled, and it acts only on those whom they pay for, the weakest first."""
    repeats: bool = False
    """One creature may be picked several times, and the steps run once for each pick."""
    spread: _Length | None = None
    """The further targets must be within this of the first."""
    shape: Annotated[TargetShape, _Slug] | None = None
    size: _Length = 0
    """This is the radius of a sphere or a burst, the side of a cube or a blast, or else the length."""
    width: _Length | None = None
    side: Annotated[Affected, _Slug] = "any"
    when: Tags = frozenset()
    unless: Tags = frozenset()
    scale: Scaling | None = None

    @property
    def is_whole_scene(self) -> bool:
        """Says whether it takes any number of creatures and names no distance, so that none is too far."""
        return self.count == MOST_TARGETS and not (self.range or self.reach or self.shape)

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        if self.is_area and not self.size:
            raise _fault(_("An area needs a size."))
        return self

    @model_serializer(mode="wrap")
    def _to_bare_word(self, dump: SerializerFunctionWrapHandler) -> Any:
        return self.who if self.who != "chosen" and self == Targeting(who=self.who) else dump(self)

    @property
    def is_area(self) -> bool:
        return self.shape not in (None, "engagement")


class _Step(RuleData):
    when: Tags = frozenset()
    unless: Tags = frozenset()
    on: Literal["target", "self"] = "target"
    spend: dict[_Word, _Count] = Field(default_factory=dict)
    """The creature that the step is run on pays this. One that cannot is passed over."""


class _D20Step(_Step):
    advantage: Tags = frozenset()
    """The roll has advantage where any of these holds."""
    disadvantage: Tags = frozenset()


class AttackStep(_D20Step):
    """The user makes an attack roll against each target."""

    attack: WholeNumber
    """Without a bonus the rule set supplies the sheet's, if it has one."""
    kind: Annotated[AttackKind, _Slug] | None = None
    """Without a kind, the target's `reach` and `range` decide."""
    defence: _Word = ""
    dice: _ExtraDice = 0
    hit: "Steps" = ()
    miss: "Steps" = ()


class SaveStep(_D20Step):
    """Each target makes a saving throw."""

    save: _Word
    dc: WholeNumber = ""
    fail: "Steps" = ()
    pass_: "Steps" = Field(default=(), alias="pass")
    immune: bool = False
    """A creature that passes is immune to the ability until it rests."""


class CheckStep(_Step):
    """The user makes a check, against a DC or against each target's own check. `pass` is its success."""

    check: _Word
    against: _Word = ""
    """The target rolls this. Of several that `|` parts, it rolls its best."""
    dc: WholeNumber = ""
    plus: WholeNumber = 0
    dice: _ExtraDice = 0
    pass_: "Steps" = Field(default=(), alias="pass")
    fail: "Steps" = ()


class DamageStep(_Step):
    """This step deals damage. `half` is half of what the check's other branch deals."""

    damage: Amount
    type: _Word = ""
    scale: Scaling | None = None
    drains: bool = False
    """The target's maximum HP fall by as much, until a long rest."""


class HealStep(_Step):
    """This step heals. `dealt` is the damage that the use has dealt, and `half` is half of that."""

    heal: Amount
    temp: bool = False
    scale: Scaling | None = None


class BecomeStep(_Step):
    """This step sets a creature's health outright."""

    become: Literal["dead", "0-hp", "1-hp", "stable"]


class GainStep(_Step):
    """This step adds to a counter, or gives back a kind of action."""

    gain: _Word
    amount: Amount = "1"


class _Lasting(_Step):
    name_ja: str = ""
    end: Annotated[EndKind, _Slug] | None = None
    """Without an end, a condition has its usual one."""
    whose: Literal["target", "source"] = "target"
    """The end counts this creature's turns."""
    rounds: Annotated[int, Field(ge=1, le=100_000)] | None = None
    """It lasts at most this long, whatever its end is."""
    ends_on: tuple[_Word, ...] = ()
    effects: "LastingEffects" = ()


class ApplyStep(_Lasting):
    """This step puts on a condition: one of the rule set's, or a new name with effects of its own."""

    apply: _Name
    also: tuple[_Name, ...] = ()
    """These conditions come and go with it."""
    level: Annotated[int, Field(ge=1, le=99)] = 1
    switches: tuple[_Word, ...] = ()
    ongoing: Amount = ""
    type: _Word = ""
    """The ongoing damage is of this type."""
    save: _Word = ""
    """This save is repeated to end it. With `end="save"` alone, it is the save that was failed."""
    dc: WholeNumber = ""
    escape: WholeNumber = ""
    escape_with: str = ""
    """The escape is a check of the best of these stats, which `|` parts, and not of the usual ones."""
    once: bool = False
    """It ends when one of its effects has changed a roll."""
    then: "ApplyStep | None" = None
    """It worsens to this when its save is failed again."""
    immune: bool = False
    """When it ends, the creature is immune to the ability until it rests."""
    most: Annotated[int, Field(ge=1, le=99)] | None = None
    """The user keeps it on at most this many creatures."""


class ZoneStep(_Lasting):
    """This step makes the ability's area stay."""

    zone: str
    """Without a name of its own, it has the ability's."""
    difficult: bool = False
    obscured: bool = False
    follows: bool = False
    beside: bool = False
    """Aimed at a creature, it is centred on the nearest square next to that, as a floating weapon is."""
    distance: _Length | None = None
    """With a distance the step makes no zone, but moves the user's zone of this name up to so far."""
    side: Annotated[Affected, _Slug] = "any"
    triggers: Annotated[tuple["Ability", ...], Field(max_length=MOST_STEPS)] = ()
    """Each is run on the creature that sets its trigger off."""


class RemoveStep(_Step):
    """This step ends conditions, by their names or their tags."""

    remove: Annotated[
        tuple[_Name, ...],
        BeforeValidator(
            lambda value: [value] if isinstance(value, str) else value,
            json_schema_input_type=str | list[str],
        ),
    ]


class MoveStep(_Step):
    """This step pushes or pulls a creature, or lets it be moved."""

    move: Annotated[MoveKind, _Slug]
    distance: _Length | Literal["speed", "half-speed"] = "speed"


class UseStep(_Step):
    """This step uses another of the user's abilities, found by its name or a tag, or a manoeuvre."""

    use: _Name
    count: Annotated[int, Field(ge=1, le=20)] = 1


class Choice(RuleData):
    """This is one of the things that a `choose` step offers. A file may give bare steps for it."""

    name: str = ""
    name_ja: str = ""
    do: "Steps" = ()

    @model_validator(mode="before")
    @classmethod
    def _from_bare_steps(cls, data: Any) -> Any:
        if isinstance(data, list | tuple):
            return {"do": data}
        return {"do": [data]} if _step_tag(data) else data


class ChooseStep(_Step):
    """The user picks one of several lists of steps. The first is taken unless another is picked."""

    choose: Annotated[tuple[Choice, ...], Field(min_length=1, max_length=MOST_STEPS)]


class AlterStep(_Step):
    """This step changes the roll or the damage that set the ability's trigger off."""

    alter: Annotated[AlterKind, _Slug]
    plus: Amount = ""
    dice: _ExtraDice = 0
    times: Annotated[float, Field(ge=0, le=10)] = 1
    type: _Word = ""
    scale: Scaling | None = None


class RemindStep(_Step):
    """This step tells the GM of something that the board does not do."""

    remind: _Name
    ja: str = ""


STEP_KEYS: dict[str, type[_Step]] = {
    "attack": AttackStep,
    "apply": ApplyStep,
    "save": SaveStep,
    "check": CheckStep,
    "damage": DamageStep,
    "heal": HealStep,
    "become": BecomeStep,
    "gain": GainStep,
    "zone": ZoneStep,
    "remove": RemoveStep,
    "move": MoveStep,
    "use": UseStep,
    "choose": ChooseStep,
    "alter": AlterStep,
    "remind": RemindStep,
}
"""The first of these keys that a step has says which kind of step it is."""


def _step_tag(step: Any) -> str | None:
    """The tags are bracketed, so that they can be left out where the place of a fault is named."""
    for key, kind in STEP_KEYS.items():
        if isinstance(step, kind) or (isinstance(step, dict) and key in step):
            return f"<{key}>"
    return None


RollStep = AttackStep | SaveStep | CheckStep
AbilityStep = Annotated[
    Annotated[AttackStep, Tag("<attack>")]
    | Annotated[SaveStep, Tag("<save>")]
    | Annotated[CheckStep, Tag("<check>")]
    | Annotated[DamageStep, Tag("<damage>")]
    | Annotated[HealStep, Tag("<heal>")]
    | Annotated[BecomeStep, Tag("<become>")]
    | Annotated[GainStep, Tag("<gain>")]
    | Annotated[ApplyStep, Tag("<apply>")]
    | Annotated[ZoneStep, Tag("<zone>")]
    | Annotated[RemoveStep, Tag("<remove>")]
    | Annotated[MoveStep, Tag("<move>")]
    | Annotated[UseStep, Tag("<use>")]
    | Annotated[ChooseStep, Tag("<choose>")]
    | Annotated[AlterStep, Tag("<alter>")]
    | Annotated[RemindStep, Tag("<remind>")],
    Discriminator(
        _step_tag,
        custom_error_type="step",
        custom_error_message="A step needs one of {expected}",
        custom_error_context={"expected": ", ".join(STEP_KEYS)},
    ),
]
Steps = Annotated[tuple[AbilityStep, ...], Field(max_length=MOST_STEPS)]


class GrantEffect(RuleData):
    """This effect gives the bearer an ability."""

    type: Literal["grant"]
    ability: "Ability"
    level: Annotated[int, Field(ge=1, le=99)] = 1
    when: Tags = frozenset()
    unless: Tags = frozenset()


LastingEffect = Effect | AuraEffect | GrantEffect
LastingEffects = Annotated[
    tuple[Annotated[LastingEffect, Field(discriminator="type")], ...], Field(max_length=MOST_STEPS)
]


def _from_bare_word(data: Any) -> Any:
    return {"who": data} if isinstance(data, str) else data


class Ability(RuleData):
    """An ability is anything that a creature can do or always has: an attack, a spell, a skill, a trait."""

    name: str = ""
    name_ja: str = ""
    kind: Annotated[AbilityKind, _Slug] | None = None
    """Without a kind, `listed_kind` works one out."""
    level: Annotated[int, Field(ge=0, le=9)] | None = None
    """This is a spell's own level, which is 0 for a cantrip."""
    action: _Word = ""
    spend: dict[_Word, _Count] = Field(default_factory=dict)
    """These come off the user's counters. `slot` is one spell slot of at least that level."""
    uses: Annotated[int, Field(ge=1, le=999)] | None = None
    per: Annotated[Period, _Slug] = "long-rest"
    recharge: Annotated[int, Field(ge=2, le=6)] | None = None
    shares: str = ""
    """Abilities with the same word here share their uses or their recharge."""
    concentration: bool = False
    """It takes concentration although none of its steps ends with that."""
    trigger: Trigger | None = None
    target: Annotated[
        Targeting | None,
        BeforeValidator(_from_bare_word, json_schema_input_type=Literal["self", "other"] | Targeting | None),
    ] = None
    """Without a target it is used on the user or, if the user set its trigger off, on the other party."""
    do: Steps = ()
    effects: LastingEffects = ()
    """These are always in force."""
    tags: tuple[_Word, ...] = ()
    weight: _Length = 0
    unit: Unit | None = None
    """Its distances are in this unit. Without one, they are in the rule set's."""
    text: str = ""
    """These are the GM's own words about it."""
    text_is_run: bool = False
    """The steps do all that the text says, so it is no reminder."""
    extra: dict[str, Any] = Field(default_factory=dict)
    """Other programs may keep anything here."""

    @model_validator(mode="before")
    @classmethod
    def _null_means_default(cls, data: Any) -> Any:
        return _without_nulls(data)

    @model_validator(mode="after")
    def _check_whole(self) -> Self:
        if _check_depth(self.do) > MOST_NESTED_CHECKS:
            raise _fault(_("Checks can be nested two deep at most."))
        if not 1 <= self.spend.get("slot", 1) <= 9:
            raise _fault(_("A spell slot's level is from 1 to 9."))
        return self

    @property
    def listed_kind(self) -> AbilityKind:
        if self.kind:
            return self.kind
        if "legendary" in self.spend:
            return "legendary"
        if self.level is not None or "slot" in self.spend:
            return "spell"
        if self.trigger:
            is_chosen = not self.trigger.forced and bool(self.spend or "skill" in self.tags)
            return "reaction" if self.action or is_chosen else "trait"
        return "action" if self.action or self.do else "trait"

    @property
    def is_passive(self) -> bool:
        """Returns whether there is nothing to use: it has no cost and no steps."""
        return not (self.do or self.action or self.spend or self.uses or self.recharge or self.trigger)

    @property
    def used_key(self) -> str:
        """Returns the key of `Token.used` that counts its uses."""
        return self.shares or self.name

    @property
    def steps(self) -> list[AbilityStep]:
        """Returns all of its steps, those in branches too."""
        return list(all_steps(self.do))

    @property
    def attack_step(self) -> AttackStep | None:
        return next((step for step in all_steps(self.do) if isinstance(step, AttackStep)), None)

    @property
    def concentrates(self) -> bool:
        """Returns whether using it starts a concentration. What a spell grants shares that spell's."""
        if "from-spell" in self.tags:
            return self.concentration
        lasting = (step for step in all_steps(self.do) if isinstance(step, _Lasting))
        return self.concentration or any(step.end == "concentration" for step in lasting)

    @property
    def runs(self) -> Runs:
        """Returns whether the board does all of it, a part of it, or only reminds the GM."""
        reminders = set(_are_reminders(self))
        return "full" if reminders == {False} else "part" if False in reminders else "reminder"

    def in_unit(self, unit: Unit) -> "Ability":
        """Returns the ability with its distances in the unit of the rule set that is being played."""
        if self.unit is None or self.unit == unit:
            return self
        scaled: Ability = _scaled(self, PER_SQUARE[unit] / PER_SQUARE[self.unit])
        return scaled.model_copy(update={"unit": unit})

    def to_data(self) -> dict[str, Any]:
        """Returns the ability as a file spells it, without what has its default."""
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)


def _without_nulls(data: Any) -> Any:
    """Leaves out each null, as the rest of a file does. A null attack bonus or amount is one not known."""
    if isinstance(data, list):
        return [_without_nulls(each) for each in data]
    if not isinstance(data, dict):
        return data
    unknown = {key: "" for key in ("attack", "damage", "heal") if key in data and data[key] is None}
    given = ((key, value) for key, value in data.items() if value is not None)
    return unknown | {key: value if key == "extra" else _without_nulls(value) for key, value in given}


def _fault(cause: str) -> PydanticCustomError:
    return PydanticCustomError("ability", "{cause}", {"cause": cause})


def branches(step: AbilityStep) -> tuple[tuple[AbilityStep, ...], ...]:
    """Returns the lists of steps within a step. A check's first is the one that its user hopes for."""
    match step:
        case AttackStep():
            return step.hit, step.miss
        case SaveStep():
            return step.fail, step.pass_
        case CheckStep():
            return step.pass_, step.fail
        case ChooseStep():
            return tuple(choice.do for choice in step.choose)
    return ()


def all_steps(steps: Iterable[AbilityStep]) -> Iterator[AbilityStep]:
    """Yields each step and then those in its branches."""
    for step in steps:
        yield step
        for branch in branches(step):
            yield from all_steps(branch)


def _check_depth(steps: Iterable[AbilityStep]) -> int:
    depths = (
        isinstance(step, RollStep) + max(map(_check_depth, branches(step)), default=0) for step in steps
    )
    return max(depths, default=0)


def _are_reminders(ability: Ability) -> Iterator[bool]:
    """Yields, for each thing that the ability does, whether it is only a reminder."""
    effects = list(ability.effects)
    for step in all_steps(ability.do):
        if not isinstance(step, ChooseStep):
            yield isinstance(step, RemindStep)
        if isinstance(step, _Lasting):
            effects += step.effects
        if isinstance(step, ZoneStep):
            for trigger in step.triggers:
                yield from _are_reminders(trigger)
    for effect in effects:
        if isinstance(effect, GrantEffect):
            yield from _are_reminders(effect.ability)
        else:
            yield isinstance(effect, ReminderEffect)


def _scaled(value: Any, factor: float) -> Any:
    """Returns part of an ability with every distance in it multiplied."""
    if isinstance(value, tuple):
        return tuple(_scaled(each, factor) for each in value)
    if not isinstance(value, RuleData):
        return value
    changes = {}
    for key, held in value:
        if key in _DISTANCE_KEYS and isinstance(held, int | float):
            changes[key] = round(held * factor, 6)
        elif not (isinstance(held, Ability) and held.unit):
            changes[key] = _scaled(held, factor)
    return value.model_copy(update=changes)
