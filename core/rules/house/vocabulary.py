"""This module lists every word that a house rule may use, and finds those that a rule set can act on."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import get_args

from masume.core.i18n import N_, _
from masume.core.model.effects import Trait
from masume.core.model.names import name_of
from masume.core.model.sheet import ATTACK_KINDS
from masume.core.model.tokens import SIZES
from masume.core.rules.effects import EVENTS
from masume.core.rules.ruleset import RuleSet, standard_ruleset

WordLabels = dict[str, str]
"""This maps slugs to what they mean in the user's language."""

EFFECTS = {
    "roll": N_("Changes a roll"),
    "stat": N_("Changes a stat"),
    "speed": N_("Changes speed"),
    "trait": N_("Has a trait"),
    "bar": N_("Cannot use"),
    "harm": N_("Takes damage"),
    "resist": N_("Resists damage"),
    "immunity": N_("Is immune to"),
    "reminder": N_("Reminds the GM"),
}
TRAITS = {
    "no-actions": N_("Can take no actions"),
    "one-action": N_("Has only one action a turn"),
    "no-turn": N_("Its turn is skipped"),
    "blind": N_("Cannot see"),
    "deaf": N_("Cannot hear"),
    "unseen": N_("Cannot be seen"),
    "untargetable": N_("Cannot be targeted, except by areas"),
    "lies": N_("Lies on the ground"),
    "crawls": N_("Pays extra for each step, crawling"),
    "falls": N_("Falls if it is aloft"),
    "falls-instead": N_("The condition ends when it falls"),
    "flies": N_("Flies"),
    "rides": N_("Moves at its mount's speed"),
    "shares-square": N_("Others may stop in its square"),
    "blocks-way": N_("Blocks the way of those who disengage"),
    "cannot-flank": N_("Cannot flank"),
    "half-damage": N_("Its attacks deal half damage"),
    "half-max-hp": N_("Its maximum hit points are halved"),
    "best-healing": N_("Regains the most that healing dice allow"),
    "sees-unseen": N_("Sees the invisible"),
    "no-temp-hp": N_("Gains no temporary hit points"),
    "no-healing": N_("Regains no hit points"),
    "no-opportunity": N_("Provokes no opportunity attacks"),
    "evasion": N_("Takes half or no damage after a Dexterity save for half"),
    "magic-weapons": N_("Its attacks are magical"),
    "enters-squares": N_("May stop in the squares of others"),
    "resists-all": N_("Resists every type of damage"),
    "helpless": N_("Is open to a coup de grace"),
    "shuns-source": N_("Takes no step toward the source"),
    "spares-source": N_("Cannot attack the source"),
    "held-by-source": N_("Is held, while the source can act and reach it"),
    "inside-source": N_("Is inside the source"),
    "concentrates": N_("Is concentrating"),
    "surprised": N_("Counts as surprised"),
    "absent": N_("Is off the board"),
    "timeless": N_("Is outside time: nothing ticks or harms it"),
    "dying": N_("Makes death saves"),
    "no-death-saves": N_("Makes no death saves"),
    "dead": N_("Dies"),
}
OCCASIONS = {
    "attack": N_("Its attacks"),
    "attacked": N_("Attacks on it"),
    "save": N_("Its saves"),
    "check": N_("Its checks"),
    "checked": N_("Checks aimed at it"),
    "damage": N_("The damage of its hits"),
    "damaged": N_("The damage of hits on it"),
}
ROLLS = ("attack", "attacked", "save", "check", "checked")
"""A reminder can come at these occasions."""
ROLL_MODIFIERS = {
    "advantage": N_("Advantage"),
    "disadvantage": N_("Disadvantage"),
    "failure": N_("Always fails"),
    "critical": N_("A hit is critical"),
    "penalty": N_("The map's penalty"),
    "combat-advantage": N_("Grants combat advantage"),
}
TAGS = {
    "near": N_("The other is adjacent"),
    "far": N_("The other is not adjacent"),
    "sees-other": N_("It sees the other"),
    "blind": N_("It is blind to the other"),
    "unseen": N_("It is invisible to the other"),
    "nimble": N_("It can act and move"),
    "source-in-sight": N_("It sees the source"),
    "source-sensed": N_("It sees or hears the source"),
    "other-is-source": N_("The other is the source"),
    "source-targeted": N_("The source is among its targets"),
    "same-engagement": N_("The other is in its engagement"),
    "allied": N_("The other is on its side"),
    "ally-near": N_("An ally of its own is beside the other"),
    "holds-other": N_("It holds the other"),
    "held-by-other": N_("The other holds it"),
    "marked-other": N_("It has marked the other"),
    "leaves-me-out": N_("It is not among the targets"),
    "outsized": N_("The other is two or more sizes larger"),
    "can-act": N_("It can act"),
    "held": N_("It is held"),
    "engaged": N_("It is engaged with an enemy"),
    "surprised": N_("It is surprised"),
    "area": N_("It is an area attack"),
    "direct": N_("The condition is not merely implied"),
}
CREATURE_TAGS = {
    "bloodied": N_("It has half its hit points or fewer"),
    "hurt": N_("It has lost hit points"),
    "flying": N_("It is flying"),
    "sunlight": N_("It is in sunlight"),
    "water": N_("It is in water"),
    "form": N_("It is in another form"),
}
"""These ask about the bearer alone, so any effect may have them."""
DAMAGE_TAGS = {
    "magical": N_("It is magical"),
    "silvered": N_("The weapon is silvered"),
    "weapon": N_("It is a weapon attack"),
    "spell": N_("It is a spell"),
    "critical": N_("The hit is critical"),
}
MOMENTS = {
    "gained": N_("On gaining it"),
    "turn-start": N_("As its turn starts"),
    "turn-end": N_("As its turn ends"),
    "round-end": N_("As the round ends"),
    "moved": N_("When it moves"),
    "damaged": N_("When it takes damage"),
    "caught": N_("When an area catches it"),
    "rest": N_("When it rests"),
    "scene": N_("When the scene ends"),
    "attacks": N_("When it attacks"),
    "casts": N_("When it casts a spell"),
    "source-turn-start": N_("As the source's turn starts"),
}
ENDS = {
    "never": N_("When the GM removes it"),
    "turn-start": N_("At the start of a creature's next turn"),
    "turn-end": N_("At the end of a creature's next turn"),
    "rounds": N_("After some rounds"),
    "save": N_("On a save at the end of its turn"),
    "encounter": N_("With the fight"),
    "concentration": N_("With a creature's concentration"),
    "main-process": N_("Until the main process ends"),
    "own-turn": N_("Until its own turn ends"),
    "clean-up": N_("Until the round ends"),
    "scene": N_("Until the scene ends"),
    "scenario": N_("Until the scenario ends"),
}
OF_ONE_GAME = frozenset(
    {"blocks-way", "cannot-flank", "dying", "helpless", "no-death-saves", "resists-all", "rides", "surprised"}
    | {"concentrates", "checked", "critical", "penalty", "combat-advantage", "scene"}
)
"""Only the engine of a set whose own conditions use one of these acts on it."""
_SITUATIONAL = ("roll", "reminder", "resist", "immunity")
"""Only these effects can ask about more than their bearer."""
_BEARERS_TAG = re.compile(
    r"(type|has|took|immune|form):[^:<>=|]+"
    rf"|(hp|stat:[a-z0-9-]+)[<>]=-?[0-9]{{1,9}}|size[<>]=({'|'.join(SIZES)})"
)
_SITUATIONS_TAG = re.compile(
    rf"other:({_BEARERS_TAG.pattern}|{'|'.join(CREATURE_TAGS)})"
    r"|(against|ability):[^:<>=|]+|(damage|charged)[<>]=[0-9]{1,9}"
)


@cache
def _used(rules: str, field: str) -> tuple[str, ...]:
    parts = (part for rule in standard_ruleset(rules).conditions.values() for part in (rule, *rule.effects))
    values = (value for part in parts if (value := vars(part).get(field)))
    return tuple(
        {word: 0 for value in values for word in ([value] if isinstance(value, str) else sorted(value))}
    )


class Vocabulary:
    """This offers the words that one condition of one rule set may use in each field."""

    def __init__(self, rules: RuleSet, switches: Mapping[str, str] | None = None) -> None:
        self._rules, self._base = rules, standard_ruleset(rules.based_on)
        self._switches = {
            key: rules.word(text) for key, text in {**rules.switches, **(switches or {})}.items()
        }

    def _used(self, *fields: str) -> list[str]:
        """Returns the words that the base set's own conditions use in these fields."""
        return [word for field in fields for word in _used(self._base.name, field)]

    def _offered(self, table: Mapping[str, str], *fields: str, without: Iterable[str] = ()) -> WordLabels:
        idle = OF_ONE_GAME.union(without).difference(self._used(*fields))
        return {word: _(text) for word, text in table.items() if word not in idle}

    def _terms(self, *groups: Iterable[str]) -> WordLabels:
        return {word: self._rules.term(word) for group in groups for word in group}

    def _moments(self, *without: str) -> WordLabels:
        rules = self._rules
        events = {event: MOMENTS.get(event, event) for event in EVENTS}
        spending = _("When it spends: {action}")
        if not rules.rests:
            without = (*without, "rest")
        if "slot-1" not in rules.more_stats:
            without = (*without, "casts")
        return self._offered(events, "at", "ends_on", without=without) | {
            kind: spending.format(action=rules.term(kind)) for kind in rules.actions
        }

    def _tags(self) -> WordLabels:
        rules = self._rules
        without = ["direct"] if rules.areas == "attack" else ["direct", "area"]
        without += ["leaves-me-out", *([] if rules.engagements else ["engaged"])]
        without += [] if "marked" in rules.conditions else ["marked-other"]
        own = self._terms(rules.abilities, rules.defences, rules.sheet.attack_tags)
        own |= self._terms(word for word in self._used("when", "unless") if word in rules.tags)
        situations = {word: _(text) for word, text in TAGS.items() if word not in without}
        situations |= {word: _(text) for word, text in (CREATURE_TAGS | DAMAGE_TAGS).items()}
        return situations | {kind: name_of("attack", kind) for kind in ATTACK_KINDS} | own | self._switches

    def _creature_tags(self) -> WordLabels:
        return {word: _(text) for word, text in CREATURE_TAGS.items()} | self._switches

    def for_condition(self, field: str) -> WordLabels | None:
        """Returns the field's words, or None if it is free or its own type says what it may hold."""
        rules = self._rules
        match field:
            case "implies" | "leaves":
                return self._terms(rules.conditions)
            case "ends_with_source":
                return {"dead": _(TRAITS["dead"])} | self._terms(rules.conditions)
            case "end":
                in_use = (rule.end for rule in rules.conditions.values())
                return {kind: _(ENDS[kind]) for kind in (*self._base.offered_ends, *in_use)}
            case "save_ability":
                return {"": _("The GM decides")} | self._terms(rules.abilities)
            case "ends_on":
                return self._moments("gained", "source-turn-start")
            case "shaken_off":
                return self._terms(rules.actions)
        return None

    def for_effect(self, kind: str, field: str, at: str = "") -> WordLabels | None:
        """Returns the words for a field of an effect. A reminder's tags depend on its moment, `at`."""
        rules, rolls_d6 = self._rules, self._rules.checks is not None
        match field:
            case "type":
                return {word: _(text) for word, text in EFFECTS.items()}
            case "trait":
                return self._offered(TRAITS | {t: t for t in get_args(Trait) if t not in TRAITS}, "trait")
            case "on":
                return self._offered(OCCASIONS, "on", without=["save"] if rolls_d6 else ())
            case "gives":
                return self._offered(ROLL_MODIFIERS, "gives", without=ROLL_MODIFIERS if rolls_d6 else ())
            case "when" | "unless" if kind == "reminder" and at not in ROLLS:
                return {"direct": _(TAGS["direct"])} | self._creature_tags()
            case "when" | "unless" if kind not in _SITUATIONAL:
                return self._creature_tags()
            case "stat":
                own = {"speed": _("Speed"), "max-hp": _("Max HP")}
                pools = {*rules.counters, *(counter.most for counter in rules.counters.values())}
                return self._terms(key for key in (*rules.stats, *rules.abilities) if key not in pools) | own
            case "damage_type":
                return {"": "—"} | self._terms(rules.damage_types)
            case "to" if kind == "resist":
                return self._terms(rules.damage_types)
            case "when" | "unless":
                return self._tags()
            case "at" if kind == "reminder":
                return self._moments() | {
                    word: text
                    for word, text in (self.for_effect("roll", "on") or {}).items()
                    if word in ROLLS
                }
            case "at":
                # Damage that followed from damage would never stop.
                return self._moments("gained", "damaged")
            case "bars":
                words = self._terms(
                    rules.actions, rules.manoeuvres, rules.sheet.attack_tags, self._used("bars")
                )
                skills = {"skill": _("Any skill")} | self._terms(rules.sheet.skill_tags, rules.abilities)
                return words | (skills if rules.sheet.skill else {})
            case "to":
                tags = (tag for rule in rules.conditions.values() for tag in rule.tags)
                return self._terms(rules.conditions, rules.damage_types, tags, self._used("to"))
        return None

    def is_own(self, field: str, word: str, kind: str = "roll") -> bool:
        """Tells whether a word that no list offers may stand: one that the base set uses, or `hp<=10`."""
        if field in ("when", "unless") and _BEARERS_TAG.fullmatch(word):
            return True
        if field in ("when", "unless") and kind not in _SITUATIONAL:
            return False
        if field in ("when", "unless") and _SITUATIONS_TAG.fullmatch(word):
            return True
        return field not in ("implies", "leaves", "ends_with_source") and word in self._used(field)
