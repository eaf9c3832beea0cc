"""This module defines a rule set as data, and loads Masume's own from `assets/rules`."""

import tomllib
from functools import cache, cached_property
from importlib import resources
from math import ceil
from typing import Any, Literal

from pydantic import Field

from masume.core.errors import Refusal
from masume.core.i18n import _, language, pgettext
from masume.core.model.abilities import Ability, Period
from masume.core.model.effects import RuleData, Trait, TraitEffect
from masume.core.model.grid import FEET_PER_SQUARE
from masume.core.model.map import Cover, Diagonal
from masume.core.model.message import Message
from masume.core.model.sheet import Condition, EndKind
from masume.core.model.tokens import Token
from masume.core.placement.tables import Tables, tables_with
from masume.core.rules.effects import ConditionRule

RULESETS = ("dnd5e", "dnd4e-house", "arianrhod", "kijin")
METRES_PER_SQUARE = 1.5
USUAL_DICE = 2


class Manoeuvre(RuleData):
    """This is something that a kind of action is spent on, beside attacking."""

    label: str
    spends: tuple[str, ...]
    """These are the kinds of action that can pay for it, the cheapest first."""
    moves: int = 0
    """This is how many more moves it gives."""
    squares: float = 0
    """This is movement that it gives beside those."""
    safe: bool = False
    """This tells whether moving then provokes nothing."""
    condition: str | None = None
    """The token has this condition until the start of its next turn."""
    chip: bool = True
    """This tells whether the token's card offers it. One that is not offered is taken by moving."""

    @property
    def is_move(self) -> bool:
        return bool(self.moves or self.squares)


class Sense(RuleData):
    """This is a way of perceiving, such as darkvision."""

    label: str
    pierces: frozenset[Trait] = frozenset()
    """Within its range, these traits hide nothing."""
    in_darkness: bool = False
    """Within its range, darkness hides nothing."""


class Counter(RuleData):
    """This is a stat that play spends and gains, which the token's card lets the GM change."""

    most: str | None = None
    """This is the key of its maximum."""
    party_default: int | None = None
    refill: Period | None = None
    """It comes back this often: to its maximum or, without one, to `party_default`."""


class Checks(RuleData):
    """This says how points go into a check that is made with six-sided dice."""

    points: str
    """This is the stat that buys a die, or another try."""
    most_bought: str | None = None
    """This is the stat that limits how many dice one roll may buy."""
    keep: int | None = None
    """This is how many of the dice count, if not all."""


class Wording(RuleData):
    """This is a game's own way to say one of the messages that all rule sets share."""

    text: str


def dice_key(check: str) -> str:
    """Returns the key of `Token.stats` that holds how many dice this check throws."""
    return f"{check}-dice"


class SheetLayout(RuleData):
    """This says what a token's sheet and card have under a rule set, beside its stats."""

    abilities_title: str = ""
    hp: str = ""
    """This is what it calls hit points, if not that."""
    shown: tuple[str, ...] = ()
    """These are the stats on the card."""
    scores: tuple[str, ...] = ()
    """If only these of its abilities head a stat block, the others are listed as skills."""
    parts: frozenset[
        Literal["temp-hp", "speeds", "elevation", "resistances", "vulnerabilities", "immunities", "element"]
    ] = frozenset()
    element: str = ""
    attack: tuple[str, ...] = ()
    """These are the fields of an attack that the set reads. The next two are for a skill and an item."""
    skill: tuple[str, ...] = ()
    item: tuple[str, ...] = ()
    attack_tags: tuple[str, ...] = ()
    skill_tags: tuple[str, ...] = ()
    item_tags: tuple[str, ...] = ()
    timings: tuple[str, ...] = ()


class RuleSet(RuleData):
    """This is all that a rule set says as data. Its engine holds what data cannot say."""

    name: str
    based_on: str
    """This is the one of Masume's own sets that this is, or is a copy of."""
    label: str
    unit: Literal["feet", "metres", "squares"]
    diagonal: Diagonal
    dice: Literal["plain", "dnd5e", "arianrhod", "kijin"]
    dice_example: str = "1d20+5>=12"
    """The dice field gives this roll, in the set's own notation, as an example."""
    advantage: bool = False
    """This tells whether the GM can give any attack advantage or disadvantage."""
    engine: str
    """This is the module for what data cannot say."""
    options: tuple[str, ...] = ()
    """These are the map's options that only this set reads."""
    automations: tuple[str, ...] = ()
    """These are the automations that have anything to do under this set."""
    cover_defence: dict[Cover, int] = Field(default_factory=dict)
    hard_cover: Literal["damage", "nothing"] = "damage"
    """This tells whether hard cover changes a hit's damage, where no house rule says."""
    partial_ceiling: Literal["disadvantage", "nothing"] = "disadvantage"
    critical: Literal["double-dice", "maximum", "nothing"] = "nothing"
    """This is what a critical hit does to the damage dice, beside anything that the engine does."""
    opportunity: Literal["leaving-reach", "moving-in-reach", "never"] = "never"
    surprise: Literal["turn", "round", "never"] = "never"
    one_action_in_ambush: bool = False
    delay: Literal["step-in", "wait", "never"] = "never"
    areas: Literal["save", "attack", "opposed"] = "save"
    """This tells whether each creature in an area saves against a DC, is attacked, or reacts to one result.
    """
    save_dc: int | None = None
    """This is the DC of every save, in a set whose saves have no ability."""
    rests: dict[Literal["short", "long"], str] = Field(default_factory=dict)
    speed_from: str | None = None
    """This names the stat that a token's move comes from: that many metres, and five.

    A sheet that has a `movement` moves that many metres instead.
    """
    moves_take_actions: bool = False
    """This tells whether a move costs an action. If not, each turn brings one move of its own."""
    engagements: bool = False
    checks: Checks | None = None
    check_dice: tuple[str, ...] = ()
    """These are the checks for which a sheet has a number of dice."""
    ends: tuple[EndKind, ...] = (
        "never",
        "turn-start",
        "turn-end",
        "rounds",
        "save",
        "encounter",
        "concentration",
    )
    """These are the game's own durations."""
    wording: dict[str, Wording] = Field(default_factory=dict)
    """These are its own words for shared messages, by the code of a `Phrase` or the English text of a label.
    """
    sheet: SheetLayout = Field(default_factory=SheetLayout)
    stats: dict[str, str] = Field(default_factory=dict)
    """These are the stats on a token's sheet beside its abilities: keys of `Token.all_stats`, and their
    labels.
    """
    more_stats: dict[str, str] = Field(default_factory=dict)
    """These are the stats that only some sheets have, such as skills and spell slots, with their labels."""
    xp_budgets: tuple[tuple[int, int, int], ...] = ()
    """For each level from 1, these are one hero's budgets for a low, a moderate and a high encounter."""
    fallbacks: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Where a sheet lacks one of these stats, the first of those listed that it has stands in."""
    phases: bool = False
    """This tells whether a round stops for abilities that are timed to its start or its end."""
    common: dict[str, Ability] = Field(default_factory=dict)
    """These are the things that any creature can do."""
    abilities: dict[str, str] = Field(default_factory=dict)
    """Saves and checks are made with these, which are keys of `Token.all_stats` too."""
    defences: tuple[str, ...] = ()
    counters: dict[str, Counter] = Field(default_factory=dict)
    damage_types: dict[str, str] = Field(default_factory=dict)
    senses: dict[str, Sense] = Field(default_factory=dict)
    actions: dict[str, str] = Field(default_factory=dict)
    """These are the kinds of action that a turn has one of."""
    reactions: tuple[str, ...] = ()
    """These are those of them that are taken on the turns of others."""
    closes: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Once an action or a manoeuvre is taken, these kinds of action are gone."""
    manoeuvres: dict[str, Manoeuvre] = Field(default_factory=dict)
    tags: dict[str, str] = Field(default_factory=dict)
    """These are the labels of the tags, timings and other words that the set uses."""
    switches: dict[str, str] = Field(default_factory=dict)
    """This says what the GM can say of any condition."""
    conditions: dict[str, ConditionRule] = Field(default_factory=dict)
    terrain: dict[str, Any] = Field(default_factory=dict)
    """This says what it changes in the tables of `assets/rules/placement.toml`."""
    problems: tuple[str, ...] = ()
    """These are the mistakes in a house rule set, each with its place. The rest of it is in force."""

    @cached_property
    def common_abilities(self) -> tuple[Ability, ...]:
        """Holds those of `common`, each with a name and in the rule set's unit."""
        named = (each.model_copy(update={"name": each.name or key}) for key, each in self.common.items())
        return tuple(ability.in_unit(self.unit) for ability in named)

    @cached_property
    def tables(self) -> Tables:
        own: dict[str, Any] = {"hard_cover_damage": 0} if self.hard_cover == "nothing" else {}
        return tables_with(own | self.terrain)

    @property
    def per_square(self) -> float:
        """Returns how many of its units a square is."""
        return {"feet": FEET_PER_SQUARE, "metres": METRES_PER_SQUARE, "squares": 1}[self.unit]

    @property
    def offered_ends(self) -> tuple[EndKind, ...]:
        """Returns its `ends`, without concentration if it has no condition for that."""
        concentrates = self.condition_with("concentrates")
        return tuple(kind for kind in self.ends if kind != "concentration" or concentrates)

    def length(self, squares: float) -> str:
        """Returns a distance or a movement cost, in this set's unit."""
        text = {"feet": _("{number} ft"), "metres": _("{number} m"), "squares": _("{number} sq")}[self.unit]
        return text.format(number=f"{squares * self.per_square:g}")

    def length_ft(self, feet: float) -> str:
        return self.length(feet / FEET_PER_SQUARE)

    def whole_move(self, points: float) -> float:
        """Returns the movement points to show for a move. A set that counts moves in metres shows whole ones.

        Rounding up gives back the metres of a move whose points were rounded down to a half.
        """
        return ceil(round(points * self.per_square, 6)) / self.per_square if self.speed_from else points

    def extra_dice(self, token: Token, *checks: str) -> int:
        """Returns the dice beyond the usual two, for the first of these checks that the token's sheet
        numbers.
        """
        given = (token.stats.get(dice_key(check)) for check in checks if check in self.check_dice)
        return next(filter(None, given), USUAL_DICE) - USUAL_DICE

    def condition_with(self, trait: Trait) -> str | None:
        """Returns the first condition that itself gives this trait, so that code need not know its name."""
        return next((name for name, rule in self.conditions.items() if rule.gives(trait)), None)

    def gives(self, condition: Condition, trait: Trait) -> bool:
        """Returns whether a condition itself gives a trait, by its rule or by an effect of its own."""
        rule = self.conditions.get(condition.name)
        own = (effect.trait for effect in condition.effects if isinstance(effect, TraitEffect))
        return bool(rule and rule.gives(trait)) or trait in own

    @property
    def listed_skills(self) -> list[str]:
        """Returns the abilities that a sheet and a stat block list apart, as skills."""
        return [key for key in self.abilities if self.sheet.scores and key not in self.sheet.scores]

    def stat(self, token: Token, key: str) -> int | None:
        """Returns a stat without lasting effects. A counter of which only the maximum is given is full."""
        stats, counter = token.all_stats, self.counters.get(key)
        most = (counter and counter.most) or f"max-{key}"
        for given in (key, most, *self.fallbacks.get(key, ())):
            if given in stats:
                return stats[given]
        if key == "surge-value" and token.health.max_hp:
            return token.health.max_hp // 4
        return counter.party_default if counter and token.side == "party" else None

    def word(self, text: str) -> str:
        """Returns one of the set's own texts in the user's language.

        Each game has its own Japanese for a word.
        """
        return pgettext(self.based_on, text) if text else ""

    def shared(self, text: str) -> str:
        """Returns a label that all sets share, marked with `N_`, in this game's words and the user's
        language.
        """
        return self.word(self.wording[text].text) if text in self.wording else _(text)

    def template(self, message: Message) -> str | None:
        """Returns the wording of a message in this game's words and the user's language."""
        own = self.wording.get(message.code)
        return self.word(own.text) if own else message.template

    def term(self, name: str) -> str:
        """Returns what a condition, an ability, a type of damage or the like is called.

        Free text stays as it is.
        """
        if rule := self.conditions.get(name):
            return (language() == "ja" and rule.label_ja) or self.word(rule.label)
        for table in (self.manoeuvres, self.senses):
            if name in table:
                return self.word(table[name].label)
        for labels in (
            self.actions,
            self.damage_types,
            self.abilities,
            self.stats,
            self.more_stats,
            self.tags,
        ):
            if name in labels:
                return self.word(labels[name])
        for other in RULESETS:  # A sheet keeps its types of damage under a set that lacks them.
            if label := standard_data(other).get("damage_types", {}).get(name):
                return pgettext(other, label)
        kind, _dash, amount = name.rpartition("-")
        return (
            f"{self.term(kind)} {amount}"
            if amount.isdecimal() and kind in (*self.damage_types, *self.tags)
            else name
        )


@cache
def standard_data(name: str) -> dict[str, Any]:
    """Returns one of Masume's own sets as its TOML has it. It is shared, so it must not be changed."""
    if name not in RULESETS:
        text = _("There is no rule set “{name}”. The rule sets are {known}.")
        raise Refusal(text.format(name=name, known=", ".join(RULESETS)))
    return tomllib.loads(resources.files("masume.assets").joinpath(f"rules/{name}.toml").read_text("utf-8"))


@cache
def standard_ruleset(name: str) -> RuleSet:
    """Returns one of Masume's own rule sets, and refuses any other name."""
    # Once an ability's long schema is built, every model that holds abilities uses that one.
    Ability.model_rebuild()
    return RuleSet.model_validate({"name": name, "based_on": name, **standard_data(name)})
