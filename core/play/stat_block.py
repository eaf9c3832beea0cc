"""This module gathers all that a token's stat block shows, as data in the user's language."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from masume.core.i18n import N_, _
from masume.core.model.abilities import Ability
from masume.core.model.names import name_of, signed
from masume.core.model.tokens import Token
from masume.core.play.abilities import abilities_of
from masume.core.play.counters import counters_of
from masume.core.play.formulas import Formulas
from masume.core.play.use_rulings import is_ready
from masume.core.rules.ability_text import AbilityText, ability_name, counter_name, describe_ability
from masume.core.rules.ability_text.terms import Terms, capitalised, creature_type_name, listed
from masume.core.rules.referee import Referee
from masume.core.rules.ruleset import USUAL_DICE, RuleSet
from masume.core.rules.srd.challenge import challenge_of

_SECTIONS = {
    "granted": N_("For now"),
    "traits": N_("Traits"),
    "actions": N_("Actions"),
    "bonus": N_("Bonus actions"),
    "reactions": N_("Reactions"),
    "triggered": N_("When triggered"),
    "legendary": N_("Legendary actions"),
    "innate": N_("Spells without slots"),
    "spells-0": N_("Cantrips"),
}
_PHASES = {"round-start": "set-up", "round-end": "clean-up"}
_SPELL_LEVELS = range(1, 10)


class StatLine(NamedTuple):
    """This is one figure or line of a stat block, such as AC 15."""

    key: str
    label: str
    value: str


class CounterLine(NamedTuple):
    """This is what is left of one counter. Either number is None if it is not known."""

    key: str
    label: str
    left: int | None
    most: int | None


@dataclass(frozen=True)
class AbilityEntry:
    """This is one ability of a stat block, with its words."""

    ability: Ability
    text: AbilityText
    ready: bool
    """This is false where its uses or its slots are gone."""


@dataclass(frozen=True)
class Section:
    """A section lists the abilities that are used at one timing, or the spells of one level."""

    key: str
    title: str
    entries: tuple[AbilityEntry, ...]


@dataclass(frozen=True)
class StatBlock:
    """A stat block shows a token whole, with the lasting effects on its figures counted."""

    name: str
    subtitle: str
    figures: tuple[StatLine, ...]
    """These are the headline: its defences, its hit points and its speed."""
    scores: tuple[StatLine, ...]
    """These are the known saves, abilities or checks."""
    details: tuple[StatLine, ...]
    counters: tuple[CounterLine, ...]
    sections: tuple[Section, ...]
    notes: str


def stat_block(referee: Referee, token: Token, with_abilities: bool = True) -> StatBlock:
    rules = referee.rules
    size = "" if rules.checks and token.size == "medium" else name_of("size", token.size)
    return StatBlock(
        name=token.label,
        subtitle=" · ".join(filter(None, [size, kind_and_challenge(token)])),
        figures=tuple(_figures(referee, token)),
        scores=tuple(_scores(referee, token)),
        details=tuple(line for line in _details(referee, token) if line.value),
        counters=tuple(
            CounterLine(
                counter.key,
                ability_name(counter.ability, rules) if counter.ability else counter_name(counter.key, rules),
                counter.left,
                counter.most,
            )
            for counter in counters_of(referee, token)
        ),
        sections=ability_sections(referee, token) if with_abilities else (),
        notes=token.notes,
    )


def kind_and_challenge(token: Token) -> str:
    """Returns a creature's type and its challenge rating, as far as they are known."""
    parts = [creature_type_name(token.creature_type)]
    if challenge := challenge_of(token):
        parts.append(_("CR {challenge}").format(challenge=challenge))
    return " · ".join(filter(None, parts))


def ability_entry(referee: Referee, token: Token, ability: Ability) -> AbilityEntry:
    """Words one of a token's abilities. What grows with the user's level is shown as it now is."""
    shown = ability
    if "slot" not in ability.spend and referee.stat(token, "level") is not None:
        shown = Formulas(referee, token, ability).fixed(ability)
    return AbilityEntry(
        ability, describe_ability(shown, referee.rules, token), is_ready(referee, token, ability)
    )


def _figures(referee: Referee, token: Token) -> Iterator[StatLine]:
    rules, status = referee.rules, referee.status(token)
    for key in rules.sheet.shown:
        if (value := status.stat(key)) is not None:
            shown = _score(rules, token, key, value) if rules.extra_dice(token, key) else str(value)
            yield StatLine(key, rules.term(key), shown)
    if token.health.hp is not None:
        points = str(token.health.hp) if status.max_hp is None else f"{token.health.hp}/{status.max_hp}"
        yield StatLine("hp", rules.word(rules.sheet.hp) or _("HP"), points)
    yield StatLine("speed", rules.shared(N_("Speed")), rules.length(rules.whole_move(status.points)))


def _scores(referee: Referee, token: Token) -> Iterator[StatLine]:
    rules, terms = referee.rules, Terms(referee.rules)
    for key in rules.sheet.scores or rules.abilities:
        if key not in rules.sheet.shown and (value := referee.stat(token, key)) is not None:
            yield StatLine(key, terms.stat_name(key).strip("【】"), _score(rules, token, key, value))


def _score(rules: RuleSet, token: Token, key: str, value: int) -> str:
    more = rules.extra_dice(token, key)
    return (f"{USUAL_DICE + more}D" if more else "") + (signed(value) if value else "+0")


def _details(referee: Referee, token: Token) -> Iterator[StatLine]:
    rules, status, terms = referee.rules, referee.status(token), Terms(referee.rules)
    parts = rules.sheet.parts

    def with_length(name: str, feet: float) -> str:
        return f"{name} {rules.length_ft(feet)}" if feet else ""

    if "speeds" in parts:
        ways = [
            with_length(name_of("mode", way), getattr(status.speeds, way)) for way in ("swim", "climb", "fly")
        ]
        ways.append(with_length(rules.term("burrow"), token.stats.get("burrow", 0)))
        if any(ways):
            yield StatLine("speeds", _("Speed"), listed([rules.length_ft(status.speeds.walk), *ways]))
    defences = {
        "resistances": (_("Resistances"), token.resistances),
        "vulnerabilities": (_("Vulnerabilities"), token.vulnerabilities),
        "immunities": (_("Immunities"), token.immunities),
    }
    for key, (label, names) in defences.items():
        if key in parts:
            yield StatLine(key, label, listed(map(terms.word, names)))
    if "element" in parts:
        yield StatLine("element", rules.word(rules.sheet.element), token.element)
    senses = [with_length(rules.term(key), status.sense_ft(key)) for key in rules.senses]
    if "passive-perception" in rules.more_stats and (passive := status.stat("passive-perception")):
        senses.append(f"{rules.term('passive-perception')} {passive}")
    yield StatLine("senses", _("Senses"), listed(senses))
    trained = (key for key in (*rules.listed_skills, *skill_keys(rules)) if key in token.stats)
    yield StatLine(
        "skills", _("Skills"), listed(f"{rules.term(key)} {status.stat(key):+}" for key in trained)
    )
    casting = [(key, status.stat(key)) for key in ("spell-dc", "spell-attack") if key in rules.more_stats]
    for key, value in casting:
        if value is not None:
            yield StatLine(key, rules.term(key), str(value) if key == "spell-dc" else signed(value))


def skill_keys(rules: RuleSet) -> list[str]:
    """Returns the stats that are checks which a creature may be trained in, such as Stealth."""
    return [key for key in rules.more_stats if key in rules.fallbacks and not key.endswith("-modifier")]


def ability_sections(referee: Referee, token: Token) -> tuple[Section, ...]:
    rules = referee.rules
    entries: dict[str, list[AbilityEntry]] = {key: [] for key in _section_order(rules)}
    for number, ability in enumerate(abilities_of(referee, token)):
        is_granted = number >= len(token.abilities) and bool(ability.do) and not ability.trigger
        key = "granted" if is_granted else _section_key(ability, rules)
        entries[key].append(ability_entry(referee, token, ability))
    return tuple(Section(key, _title(key, rules), tuple(held)) for key, held in entries.items() if held)


def _section_order(rules: RuleSet) -> list[str]:
    spells = ["innate", "spells-0", *(f"spells-{level}" for level in _SPELL_LEVELS)]
    return [
        "granted",
        "traits",
        "set-up",
        "actions",
        "bonus",
        "reactions",
        "triggered",
        "clean-up",
        "legendary",
        *spells,
    ]


def _section_key(ability: Ability, rules: RuleSet) -> str:
    kind, trigger = ability.listed_kind, ability.trigger
    if kind == "spell":
        if level := ability.spend.get("slot"):
            return f"spells-{level}"
        return "spells-0" if ability.level == 0 else "innate"
    if kind == "legendary":
        return "legendary"
    if trigger and not trigger.forced and _PHASES.get(trigger.at) in rules.tags:
        return _PHASES[trigger.at]
    if kind == "reaction" or (trigger and not trigger.forced and "reaction" not in rules.actions):
        return "reactions" if "reaction" in rules.actions else "triggered"
    if kind == "trait":
        return "traits"
    return "bonus" if ability.action == "bonus" else "actions"


def _title(key: str, rules: RuleSet) -> str:
    if key in _SECTIONS:
        return rules.shared(_SECTIONS[key])
    if key.startswith("spells-"):
        return _("Level {level} spells").format(level=key.removeprefix("spells-"))
    return capitalised(rules.term(key))
