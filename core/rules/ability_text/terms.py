"""This module words the smallest parts of an ability: names, figures, distances and lists."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from masume.core.i18n import N_, _, language, pgettext
from masume.core.model.abilities import Ability, ApplyStep, ZoneStep, all_steps
from masume.core.model.effects import Tags
from masume.core.model.names import name_of
from masume.core.model.tokens import Token
from masume.core.rules.creature_tags import creature_has
from masume.core.rules.ruleset import RuleSet
from masume.core.rules.srd.spells import class_features, find_spell
from masume.core.spelling import slug

STAT_IN_BRACES = re.compile(r"\{([^{}]+)\}")
_TRAILING_NUMBERS = re.compile(r"(?:^[-+]?|[-+])[0-9]{1,9}(?:[-+][0-9]{1,9})*$")
_LEVEL_TAG = re.compile(r"stat:level[<>]=[0-9]+")
_NUMBER = re.compile(r"[-+]?[0-9]+")

_SHORT_ABILITIES = {
    "str": N_("Str"),
    "dex": N_("Dex"),
    "con": N_("Con"),
    "int": N_("Int"),
    "wis": N_("Wis"),
    "cha": N_("Cha"),
}
FIGURES_OF_A_USE = {
    "slot": N_("slot level"),
    "dealt": N_("damage dealt"),
    "damage": N_("the damage"),
    "spell-level": N_("the spell's level"),
    "surge-value": N_("surge value"),
}
"""These may stand in braces although they are not typed on a sheet."""
_OTHER_STATS = {
    "speed": N_("speed"),
    "fly": N_("flying speed"),
    "swim": N_("swimming speed"),
    "climb": N_("climbing speed"),
    "max-hp": N_("maximum HP"),
    "hp": N_("HP"),
    "critical-range": N_("critical range"),
}
_COUNTERS = {
    "slot": N_("Spell slot"),
    "legendary": N_("Legendary actions"),
}
_COMMON_CONDITIONS = {
    "asleep": N_("asleep"),
    "burning": N_("burning"),
    "cursed": N_("cursed"),
    "diseased": N_("diseased"),
    "lycanthropy": N_("lycanthropy"),
    "mummy-rot": N_("mummy rot"),
    "possessed": N_("possessed"),
    "surprised": N_("surprised"),
}
"""Abilities of different creatures put these on and take them off, though no rule set has them."""
CREATURE_TYPES = {
    "aberration": N_("aberration"),
    "beast": N_("beast"),
    "celestial": N_("celestial"),
    "construct": N_("construct"),
    "dragon": N_("dragon"),
    "elemental": N_("elemental"),
    "fey": N_("fey"),
    "fiend": N_("fiend"),
    "giant": N_("giant"),
    "humanoid": N_("humanoid"),
    "monstrosity": N_("monstrosity"),
    "ooze": N_("ooze"),
    "plant": N_("plant"),
    "undead": N_("undead"),
}
_SUBTYPES = {
    "swarm": N_("swarm"),
    "elf": N_("elf"),
    "dwarf": N_("dwarf"),
    "gnome": N_("gnome"),
    "human": N_("human"),
    "orc": N_("orc"),
    "gnoll": N_("gnoll"),
    "goblinoid": N_("goblinoid"),
    "grimlock": N_("grimlock"),
    "kobold": N_("kobold"),
    "lizardfolk": N_("lizardfolk"),
    "merfolk": N_("merfolk"),
    "sahuagin": N_("sahuagin"),
    "demon": N_("demon"),
    "devil": N_("devil"),
    "titan": N_("titan"),
    "shapechanger": N_("shapechanger"),
    "any race": N_("any race"),
}
_TYPE_WORD = re.compile("|".join(rf"\b{word}\b" for word in (*CREATURE_TYPES, *_SUBTYPES)))


def english_or_japanese(english: str, japanese: str) -> str:
    """Returns the one of two texts that is in the user's language, or the only one that is given."""
    return (japanese or english) if language() == "ja" else (english or japanese)


def ability_name(ability: Ability, rules: RuleSet) -> str:
    """Returns the ability's name in the user's language. A nameless attack is called after its kind."""
    if name := english_or_japanese(ability.name, ability.name_ja):
        return name
    if attack := ability.attack_step:
        return name_of("attack", attack.kind or "melee")
    return _("Unnamed")


def counter_name(key: str, rules: RuleSet) -> str:
    """Returns what a counter is called, such as `slot-3`, `mp` or `uses:Fire Breath`."""
    kind, _dash, level = key.partition("-")
    if kind == "slot" and level.isdecimal():
        return _("Level {level} slots").format(level=level)
    if key in _COUNTERS:
        return _(_COUNTERS[key])
    if key.startswith("uses:"):
        return key.removeprefix("uses:")
    term = rules.term(key)
    return capitalised(key.replace("-", " ")) if term == key else term


def creature_type_name(creature_type: str) -> str:
    """Returns a type such as `humanoid (elf)` with each word that Masume knows in the user's language."""
    known = CREATURE_TYPES | _SUBTYPES
    return _TYPE_WORD.sub(lambda found: _(known[found[0]]), creature_type)


def usual_creature_types(rules: RuleSet) -> list[str]:
    """Returns the types that a rule set offers. The games of six-sided dice have no fixed list."""
    return [] if rules.checks else list(CREATURE_TYPES)


def read_creature_type(typed: str) -> str:
    """Returns a type that was typed in the user's language with the English words that tags ask for."""
    keys = {_(name): key for key, name in (CREATURE_TYPES | _SUBTYPES).items()}
    return re.sub(
        r"\w+", lambda found: keys.get(found[0], found[0]), unicodedata.normalize("NFKC", typed).strip()
    )


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def uncapitalised(text: str) -> str:
    """Returns a label as it stands within a sentence. AC stays as it is, and so does Lay on Hands."""
    is_title = any(word.istitle() for word in text.split()[1:][-1:])
    return text if text[:2].isupper() or is_title else text[:1].lower() + text[1:]


def listed(items: Iterable[str]) -> str:
    return _(", ").join(filter(None, items))


def in_turn(clauses: Iterable[str]) -> str:
    """Joins clauses that may have commas of their own."""
    return pgettext("between clauses", "; ").join(filter(None, clauses))


def all_of(items: Iterable[str]) -> str:
    items = [item for item in items if item]
    if len(items) > 2:
        return _ending_with(pgettext("three or more", "{first} and {last}"), items)
    return _ending_with(_("{first} and {last}"), items)


def any_of(items: Iterable[str]) -> str:
    return _ending_with(_("{first} or {last}"), items)


def _ending_with(template: str, items: Iterable[str]) -> str:
    *first, last = [item for item in items if item] or [""]
    return template.format(first=listed(first), last=last) if first else last


def with_details(text: str, details: Iterable[str]) -> str:
    """Returns the text with the details in brackets. Brackets that end the text take them in."""
    between = pgettext("between details", "; ")
    if not (joined := between.join(filter(None, details))):
        return text
    if text.endswith((")", "）")):
        return f"{text[:-1]}{between}{joined}{text[-1]}"
    return _("{text} ({details})").format(text=text, details=joined)


def _conditions_put_on(ability: Ability) -> Iterator[ApplyStep]:
    for step in all_steps(ability.do):
        if isinstance(step, ApplyStep):
            yield from filter(None, [step, step.then])
        elif isinstance(step, ZoneStep):
            for trigger in step.triggers:
                yield from _conditions_put_on(trigger)


@dataclass(frozen=True)
class Terms:
    """These are the words of one rule set and, if an ability has an owner, the figures of its sheet."""

    rules: RuleSet
    owner: Token | None = None
    described: Ability | None = None
    """This is the ability that is being worded."""

    @property
    def _abilities(self) -> list[Ability]:
        """Returns the abilities that the one being worded may refer to."""
        own = self.owner.abilities if self.owner else ()
        return [*filter(None, [self.described]), *own, *self.rules.common.values()]

    def open_tags(self, when: Tags, unless: Tags) -> tuple[Tags, Tags] | None:
        """Returns the tags that the owner's level leaves open, or None if it rules the part out."""
        if self.owner is None or "level" not in self.owner.stats:
            return when, unless
        verdicts = {
            tag: creature_has(self.owner, (), tag) for tag in when | unless if _LEVEL_TAG.fullmatch(tag)
        }
        if any(holds != (tag in when) for tag, holds in verdicts.items()):
            return None
        return when.difference(verdicts), unless.difference(verdicts)

    def word(self, key: str) -> str:
        """Returns a term of the game as it stands within a sentence. A word that it lacks stays as typed."""
        if key in _COUNTERS:
            return uncapitalised(_(_COUNTERS[key]))
        if key in _OTHER_STATS:
            return _(_OTHER_STATS[key])
        term = self.rules.term(key)
        return key.replace("-", " ") if term == key else uncapitalised(term)

    def stat_name(self, key: str) -> str:
        """Returns the name of what is rolled or rolled against, such as Dex or Reflex."""
        if key in _SHORT_ABILITIES:
            return _(_SHORT_ABILITIES[key])
        return any_of(
            self.stat_name(each) if each in _SHORT_ABILITIES else capitalised(self.word(each))
            for each in key.split("|")
        )

    def is_rolled(self, key: str) -> bool:
        """Tells whether saves or checks are made with the stat of this key."""
        return key in self.rules.abilities or key in self.rules.more_stats

    def condition(self, name: str, name_ja: str = "") -> str:
        if name in self.rules.conditions:
            # A Japanese name that is a verb, such as つかまれた, needs a noun to stand in a sentence.
            term = self.word(name)
            return f"{term}状態" if term.endswith(("た", "ない")) else term
        if slug(name) in _COMMON_CONDITIONS:
            return english_or_japanese(slug(name), name_ja or _(_COMMON_CONDITIONS[slug(name)]))
        if name_ja:
            return english_or_japanese(self.word(name), name_ja)
        steps = (step for ability in self._abilities for step in _conditions_put_on(ability))
        named = next((step for step in steps if step.name_ja and slug(step.apply) == slug(name)), None)
        return (
            english_or_japanese(named.apply, named.name_ja)
            if named
            else self.ability(name) or self.word(name)
        )

    def ability(self, name: str) -> str:
        """Returns the name of the ability that another one refers to, or an empty text if there is none."""
        found = next((each for each in self._abilities if slug(each.name) == slug(name)), None)
        found = found or self.rules.common.get(slug(name))
        if found is None and self.rules.more_stats:
            features = (each.ability for each in class_features())
            found = next((each for each in features if slug(each.name) == slug(name)), None)
        if found is None and self.rules.more_stats:
            found = find_spell(name.replace("-", " "))
        return english_or_japanese(found.name or name, found.name_ja) if found else ""

    def length(self, distance: float) -> str:
        """Words a distance that is in the rule set's unit."""
        return self.rules.length(distance / self.rules.per_square)

    def figure(self, figure: int | str) -> str:
        """Words a number or dice. A stat in braces gives way to the owner's figure, or else to its name."""
        text = STAT_IN_BRACES.sub(lambda found: self._stat_figure(found[1]), str(figure))
        text = text.replace("+-", "-").replace("--", "+")
        if numbers := _TRAILING_NUMBERS.search(text):
            total = sum(int(number) for number in _NUMBER.findall(numbers[0]))
            before = text[: numbers.start()]
            text = f"{before}{total:+}".removesuffix("+0") if before else str(total)
        return re.sub(r"-(?=[0-9\[])", "−", text)

    def bonus(self, figure: int | str) -> str:
        """Words a figure with its sign."""
        text = self.figure(figure)
        return text if not text or text.startswith(("+", "−")) else f"+{text}"

    def extra_dice(self, count: int) -> str:
        """Words the dice that are added to a check in a game of six-sided dice."""
        return self.bonus(f"{count}D6") if count else ""

    def _stat_figure(self, key: str) -> str:
        target = self.described and self.described.target
        is_own_surge = key == "surge-value" and target and target.who == "self"
        if self.owner and (key not in FIGURES_OF_A_USE or is_own_surge):
            value = self.rules.stat(self.owner, key)
            if value is not None:
                return str(value)
        return f"[{self.figure_name(key)}]"

    def figure_name(self, key: str) -> str:
        whose, _dash, stat = key.partition("-")
        if whose in ("target", "bearer") and stat:
            return _("target's {stat}").format(stat=self.figure_name(stat))
        if whose == "dealt" and stat:
            return _("{type} damage dealt").format(type=self.word(stat))
        if key in FIGURES_OF_A_USE:
            return _(FIGURES_OF_A_USE[key])
        return self.word(key)

    def damage(self, amount: str, damage_type: str) -> str:
        """Words damage, of which the amount and the type may each be unknown."""
        amount, kind = self.figure(amount), any_of(map(self.word, damage_type.split("|")))
        if amount and kind:
            return _("{amount} {type} damage").format(amount=amount, type=kind)
        if kind:
            return _("{type} damage").format(type=kind)
        return _("{amount} damage").format(amount=amount) if amount else _("damage")
