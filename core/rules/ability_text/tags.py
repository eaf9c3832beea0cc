"""This module words the tags of `when` and `unless`.

A tag that describes the roll or the damage is a noun, such as "melee". Any other is a clause.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from masume.core.i18n import N_, _, pgettext
from masume.core.model.abilities import ATTACK_KINDS
from masume.core.model.names import name_of
from masume.core.rules.ability_text.terms import (
    Terms,
    any_of,
    capitalised,
    creature_type_name,
    listed,
    with_details,
)

OTHER = "other:"
_TYPE_OF_OTHER = "other:type:"
ROLL_TAGS = {
    "attack": N_("attacks"),
    "save": N_("saves"),
    "check": N_("checks"),
    "melee": N_("melee"),
    "ranged": N_("ranged"),
    "sky": N_("from the sky"),
    "area": N_("area"),
    "weapon": N_("weapon"),
    "spell": N_("spell"),
    "magical": N_("magical"),
    "silvered": N_("silvered"),
    "adamantine": N_("adamantine"),
    "finesse": N_("finesse"),
    "unarmed": N_("unarmed"),
    "concentration": N_("concentration"),
    "critical": N_("critical hits"),
    "limited": N_("limited uses"),
    "sight": N_("by sight"),
    "hearing": N_("by hearing"),
    "smell": N_("by smell"),
    "disease": N_("disease"),
    "curse": N_("curses"),
    "sleep": N_("sleep"),
    "death": N_("death saves"),
    "opportunity": N_("opportunity attacks"),
    "ammunition": N_("ammunition"),
    "thrown": N_("thrown"),
    "light": N_("light weapons"),
    "heavy": N_("heavy weapons"),
    "one-handed": N_("one-handed"),
    "two-handed": N_("two-handed"),
    "cantrip": N_("cantrips"),
    "evocation": N_("evocation"),
    "verbal": N_("spoken spells"),
    "multiattack": N_("Multiattack"),
    "abjuration": N_("abjuration"),
    "conjuration": N_("conjuration"),
    "divination": N_("divination"),
    "enchantment": N_("enchantment"),
    "illusion": N_("illusion"),
    "necromancy": N_("necromancy"),
    "transmutation": N_("transmutation"),
    "healing": N_("healing"),
    "ignores-cover": N_("ignores cover"),
}
ROLL_CLAUSES = {
    "advantage": N_("the roll has advantage"),
    "disadvantage": N_("the roll has disadvantage"),
    "combat-advantage": N_("the attack has combat advantage"),
    "failed": N_("the roll fails"),
    "failed-by-5": N_("the roll fails by 5 or more"),
    "outranked": N_("the spell's level is no higher than the slot's"),
    "several-targets": N_("there are several targets"),
    "direct": N_("the condition is not merely implied"),
}
CREATURE_CLAUSES = {
    "bloodied": N_("{who} is at half HP or less"),
    "hurt": N_("{who} is wounded"),
    "held": N_("{who} is held"),
    "nimble": N_("{who} can act and move"),
    "can-act": N_("{who} can act"),
    "flying": N_("{who} is flying"),
    "engaged": N_("{who} is engaged"),
    "sunlight": N_("{who} is in sunlight"),
    "water": N_("{who} is in water"),
    "form": N_("{who} has changed form"),
    "source-in-sight": N_("{who} sees the source"),
    "source-sensed": N_("{who} sees or hears the source"),
}
PAIR_CLAUSES = {
    "near": N_("{other} is adjacent"),
    "far": N_("{other} is not adjacent"),
    "sees-other": N_("{who} sees {other}"),
    "blind": N_("{who} cannot see {other}"),
    "unseen": N_("{other} cannot see {who}"),
    "same-engagement": N_("{other} is in the same engagement"),
    "allied": N_("{other} is an ally"),
    "ally-near": N_("an ally is next to {other}"),
    "outsized": N_("{other} is two or more sizes larger"),
    "holds-other": N_("{who} is holding {other}"),
    "held-by-other": N_("{who} is held by {other}"),
    "other-is-source": N_("{other} caused this"),
    "marked-other": N_("{who} has marked {other}"),
    "source-targeted": N_("the source is a target"),
    "leaves-me-out": N_("{who} is not a target"),
}
_CLAUSES_WITH_A_VALUE = {
    "type:": N_("{who} is of type {value}"),
    "has:": N_("{who} is {value}"),
    "took:": N_("{who} took {value} damage since its last turn"),
    "immune:": N_("{who} cannot be {value}"),
    "form:": N_("{who} is in {value} form"),
    "size<=": N_("{who} is {value} or smaller"),
    "size>=": N_("{who} is {value} or larger"),
    "hp<=": N_("{who} has {value} HP or fewer"),
    "hp>=": N_("{who} has at least {value} HP"),
    "damage<=": N_("the damage is {value} or less"),
    "damage>=": N_("the damage is {value} or more"),
    "slot>=": N_("the slot is of level {value} or higher"),
    "slot<=": N_("the slot is of level {value} or lower"),
    "charged>=": N_("{who} has charged {value}"),
    "stat:": N_("{who} has {value}"),
}
_FORMS = {
    "humanoid": N_("humanoid"),
    "hybrid": N_("hybrid"),
    "animal": N_("animal"),
    "wolf": N_("wolf"),
    "bear": N_("bear"),
    "boar": N_("boar"),
    "rat": N_("rat"),
    "tiger": N_("tiger"),
    "bat": N_("bat"),
    "mist": N_("mist"),
    "object": N_("object"),
}


class _Statement(NamedTuple):
    """A statement is a clause that still lacks its value, such as "the target is of type …"."""

    template: str
    about_other: bool


def only_when(clause: str, when: Collection[str], unless: Collection[str], terms: Terms) -> str:
    """Returns the clause of a step with the tags that limit it."""
    template = _("{clause} if {facts}")
    return _limited(clause, when, unless, terms, _("the target"), template)


def target_only_when(target: str, when: Collection[str], unless: Collection[str], terms: Terms) -> str:
    """Returns the words for a target with the tags that limit it."""
    template = _("{clause}, only if {facts}")
    return _limited(target, when, unless, terms, _("the target"), template)


def effect_only_when(clause: str, when: Collection[str], unless: Collection[str], terms: Terms) -> str:
    """Returns the clause of a lasting effect with the tags that limit it."""
    template = _("{clause} if {facts}")
    return _limited(clause, when, unless, terms, _("the other creature"), template)


def moment_only_when(moment: str, when: Collection[str], unless: Collection[str], terms: Terms) -> str:
    """Returns the moment of a trigger with the tags that limit it."""
    template = _("{clause}, if {facts}")
    return _limited(moment, when, unless, terms, _("the other creature"), template)


def _limited(
    clause: str, when: Collection[str], unless: Collection[str], terms: Terms, other: str, template: str
) -> str:
    """`other` is what the other party is called, and `template` joins the clause to what must be true."""
    kinds, facts = _split(when, terms, other)
    not_kinds, not_facts = _alternatives("|".join(sorted(unless)), terms, other) if unless else ([], [])
    details = []
    if kinds:
        details.append(_("{kinds} only").format(kinds=listed(kinds)))
    if not_kinds:
        details.append(_("except {kinds}").format(kinds=any_of(not_kinds)))
    clause = with_details(clause, details)
    if facts:
        clause = template.format(clause=clause, facts=pgettext("between facts", " and ").join(facts))
    if not_facts:
        clause = with_details(clause, [_("unless {facts}").format(facts=_either(not_facts))])
    return clause


def tag_label(tag: str, terms: Terms) -> str:
    """Returns one tag's words by themselves, as a menu lists it."""
    kinds, facts = _alternatives(tag, terms, _("the other creature"))
    return capitalised(any_of([*kinds, *facts]))


def roll_tag_name(tag: str, terms: Terms) -> str:
    """Returns the noun for a tag that describes a roll, an ability or damage."""
    kind, _colon, name = tag.partition(":")
    if kind == "against" and name:
        return _("against being {condition}").format(condition=terms.condition(name))
    if tag.startswith(_TYPE_OF_OTHER):
        return creature_type_name(tag.removeprefix(_TYPE_OF_OTHER))
    if kind == "ability" and name:
        return terms.ability(name) or name.replace("-", " ").title()
    if tag in (*ATTACK_KINDS, "opportunity"):
        return terms.rules.shared(ROLL_TAGS[tag])
    if tag in terms.rules.abilities or tag in terms.rules.defences:
        return terms.stat_name(tag)
    if tag in ROLL_TAGS and terms.rules.term(tag) == tag:
        return terms.rules.shared(ROLL_TAGS[tag])
    return terms.condition(tag) if terms.rules.term(tag) == tag else terms.word(tag)


def _split(tags: Iterable[str], terms: Terms, other: str) -> tuple[list[str], list[str]]:
    """Returns the nouns and the clauses for tags that must all hold."""
    kinds, facts = [], []
    for tag in sorted(tags):
        either_kind, either_fact = _alternatives(tag, terms, other)
        if not either_fact:
            kinds.append(any_of(either_kind))
            continue
        if either_kind:
            either_fact.append(_("the roll is {kinds}").format(kinds=any_of(either_kind)))
        facts.append(_either(either_fact))
    return kinds, facts


def _either(facts: Iterable[str]) -> str:
    return pgettext("between facts", " or ").join(facts)


def _alternatives(tag: str, terms: Terms, other: str) -> tuple[list[str], list[str]]:
    """Returns the nouns and the clauses of `a|b`. Clauses that differ only in their value become one."""
    kinds: list[str] = []
    values: dict[_Statement, list[str]] = {}
    for each in tag.split("|"):
        bare = each.removeprefix(OTHER)
        template, value = _clause(bare, terms)
        if each.startswith(_TYPE_OF_OTHER):
            kinds.append(roll_tag_name(each, terms))
        elif template:
            values.setdefault(_Statement(template, bare != each), []).append(value)
        else:
            kinds.append(roll_tag_name(bare, terms))
    it = pgettext("the bearer", "it")
    facts = [
        _(template).format(
            who=other if about_other else it, other=it if about_other else other, value=any_of(held)
        )
        for (template, about_other), held in values.items()
    ]
    return kinds, facts


def _clause(tag: str, terms: Terms) -> tuple[str, str]:
    """Returns a tag's template and the words of its value. A tag that is a noun has no template."""
    for table in (ROLL_CLAUSES, CREATURE_CLAUSES, PAIR_CLAUSES):
        if tag in table:
            return table[tag], ""
    for prefix, template in _CLAUSES_WITH_A_VALUE.items():
        if tag.startswith(prefix):
            if prefix == "has:" and tag.removeprefix(prefix) not in terms.rules.conditions:
                template = N_("{who} has the condition {value}")
            return template, _value(prefix, tag.removeprefix(prefix), terms)
    return "", ""


def _value(prefix: str, value: str, terms: Terms) -> str:
    match prefix:
        case "type:":
            return creature_type_name(value)
        case "has:" | "immune:":
            return terms.condition(value)
        case "form:" if value in _FORMS:
            return _(_FORMS[value])
        case "size<=" | "size>=":
            return name_of("size", value)
        case "charged>=" if value.isdecimal():
            return terms.length(float(value))
        case "stat:" if "<=" in value:
            stat, _sign, limit = value.partition("<=")
            return _("{stat} {limit} or less").format(stat=terms.word(stat), limit=limit)
        case "stat:" if value.removesuffix(">=1") in terms.rules.senses:
            return terms.word(value.removesuffix(">=1"))
        case "stat:":
            stat, _sign, limit = value.partition(">=")
            return _("{stat} {limit} or more").format(stat=terms.word(stat), limit=limit)
    return terms.word(value)
