"""This module turns a stat block into a token. What a token has no field for goes into its notes."""

import re
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Literal

from masume.core.errors import Refusal
from masume.core.formats.creatures.imported import ImportedCreature
from masume.core.formats.creatures.printed_lines import SCORE_KEYS
from masume.core.formats.creatures.sections import with_breaths_together
from masume.core.formats.creatures.stat_block import PlainStatBlock
from masume.core.formats.creatures.stat_block_printing import printed
from masume.core.formats.parsing import number
from masume.core.i18n import _
from masume.core.model.abilities import Ability, RemindStep
from masume.core.model.sheet import Health
from masume.core.model.tokens import SIZES, Mode, Size, Speeds, Token
from masume.core.rules.loading import load_ruleset
from masume.core.rules.srd.challenge import XP_BY_CHALLENGE
from masume.core.rules.srd.known_spells import KnownSpell, spell_ability
from masume.core.rules.stat_blocks import Creature, read_entries
from masume.core.rules.stat_blocks.defences import read_defence
from masume.core.rules.stat_blocks.spellcasting import read_spellcasting
from masume.core.spelling import shortened, slug

_Defence = Literal["resistance", "vulnerability", "immunity"]
_LEGENDARY_ACTIONS = 3
_HIGHEST_SCORE = 99
_MOST_ENTRIES = 500
_SPEEDS = ("walk", "swim", "climb", "fly")
_DISTANCE = re.compile(r"\s*(\d{1,5})(?:\.0+)?(?![\d.,])\s*(?:ft\b\.?|feet\b|$)\s*(.*)", re.I | re.S)

TYPE_ICONS = {
    "aberration": "mdi6.eye",
    "beast": "mdi6.paw",
    "celestial": "mdi6.white-balance-sunny",
    "construct": "mdi6.robot",
    "dragon": "fa6s.dragon",
    "elemental": "mdi6.weather-tornado",
    "fey": "mdi6.butterfly",
    "fiend": "mdi6.emoticon-devil",
    "giant": "mdi6.arm-flex",
    "humanoid": "mdi6.account",
    "monstrosity": "mdi6.emoticon-angry",
    "ooze": "mdi6.liquid-spot",
    "plant": "mdi6.tree",
    "swarm": "mdi6.bug",
    "undead": "mdi6.ghost",
}


def creature_of(block: PlainStatBlock, source_text: str = "") -> ImportedCreature:
    """Returns the creature of a stat block. Without a `source_text` the block is printed as one."""
    if not block.name.strip():
        raise Refusal(_("It has no name."))
    check_entry_count(len(block.entries) + len(block.spells))
    words = printed(block)
    if re.search(r"[\ud800-\udfff]", words):
        raise Refusal(_("Its text holds half of a character. Save it again from its program."))
    unread = list(block.not_understood)
    if block.armour_class is None or block.hit_points is None:
        unread.append(_("Its armour class or its hit points are missing."))
    known_senses = (*load_ruleset("dnd5e").senses, "passive-perception")
    speeds = _distances(block.speeds, (*_SPEEDS, "burrow"), unread)
    senses = _distances(block.senses, known_senses, unread)
    stats = _stats(block, unread)
    for key, held in (("burrow", speeds), ("passive-perception", senses)):
        if key in held:
            stats[key] = int(held.pop(key))
    abilities, castings = _abilities(block, stats)
    resistances = _outright(block.resistances, "resistance", abilities, unread)
    vulnerabilities = _outright(block.vulnerabilities, "vulnerability", abilities, unread)
    immunities = _outright(block.immunities, "immunity", abilities, unread)
    # A stat block that lists speeds but no walking one is of a creature that cannot walk.
    walk = speeds.get("walk", 0 if speeds else Speeds.walk)
    swim, climb, fly = (speeds.get(name, 0) for name in _SPEEDS[1:])
    weapons = (each.target for each in abilities if each.attack_step and each.target)
    size = _size(block.size, unread)
    remarks = "\n".join(filter(None, [_particulars(block), *block.notes, *unread]))
    token = Token(
        "",
        (0, 0),
        " ".join(block.name.replace("\0", "").split()),
        size,
        "enemy",
        speed_ft=Speeds(walk, swim, climb, fly),
        mode=_usual_mode(walk, swim, fly),
        reach_ft=max((target.reach or 0 for target in weapons), default=0) or Token.reach_ft,
        icon=TYPE_ICONS.get(slug(block.type).partition("-")[0], ""),
        hovers=block.hovers,
        health=Health(block.hit_points, block.hit_points),
        stats=stats,
        creature_type=_creature_type(block.type),
        abilities=tuple(abilities),
        senses_ft=senses,
        resistances=resistances,
        vulnerabilities=vulnerabilities,
        immunities=immunities,
        notes="\n\n".join(filter(None, [remarks, *castings, block.description.strip()])),
    )
    not_understood = (*unread, *_reminders(abilities))
    return ImportedCreature(token, source_text or words, block.source_id, not_understood)


def check_entry_count(count: int) -> None:
    if count > _MOST_ENTRIES:
        text = _("It has {count} traits, actions and spells; the limit is {limit}.")
        raise Refusal(text.format(count=count, limit=_MOST_ENTRIES))


def _size(written: str, unread: list[str]) -> Size:
    """A creature that is "Medium or Small" takes the first of its sizes, and the rest is noted."""
    first, _hyphen, more = slug(written.strip(". ") or "medium").partition("-")
    size = next((size for size in SIZES if size == first), None)
    if size is None:
        text = _("Its size is “{size}”, which is none from Tiny to Gargantuan.")
        raise Refusal(text.format(size=shortened(written)))
    if more:
        unread.append(f"{_('Size')}: {written}")
    return size


def _outright(
    listed: list[str], kind: _Defence, abilities: list[Ability], unread: list[str]
) -> tuple[str, ...]:
    """Returns the plain types of damage and conditions. One with a proviso becomes a trait, or a note."""
    rules = load_ruleset("dnd5e")
    known = (*rules.damage_types, *(rules.conditions if kind == "immunity" else ()))
    remarks = {
        "resistance": _("Resistant to {what}."),
        "vulnerability": _("Vulnerable to {what}."),
        "immunity": _("Immune to {what}."),
    }
    for each in listed:
        if kind != "vulnerability" and (trait := read_defence(each, kind)):
            abilities.insert(0, trait)
        elif slug(each) not in known:
            unread.append(remarks[kind].format(what=each))
    return tuple(dict.fromkeys(slug(each) for each in listed if slug(each) in known))


def _usual_mode(walk: float, swim: float, fly: float) -> Mode:
    if walk or not (fly or swim):
        return "walk"
    return "fly" if fly else "swim"


def _creature_type(written: str) -> str:
    kind = " ".join(written.lower().split()).removesuffix("(any race)").strip()
    swarm = re.fullmatch(r"swarm of [a-z]+ ([a-z]+?)s?", kind)
    return f"{swarm[1]} (swarm)" if swarm else kind


def _stats(block: PlainStatBlock, unread: list[str]) -> dict[str, int]:
    stats = {} if block.armour_class is None else {"ac": block.armour_class}
    for key, score in block.scores.items():
        modifier = (score - 10) // 2
        if key in SCORE_KEYS and 1 <= score <= _HIGHEST_SCORE:
            stats |= {key: modifier, f"{key}-modifier": modifier, f"{key}-score": score}
        else:
            unread.append(f"{key.upper()} {score}")
    if (initiative := stats.get("dex") if block.initiative is None else block.initiative) is not None:
        stats["initiative"] = initiative
    stats |= block.saves | block.skills
    rating = _rating(block.challenge)
    if block.proficiency is not None:
        stats["proficiency"] = block.proficiency
    elif rating in XP_BY_CHALLENGE:
        stats["proficiency"] = proficiency_by_challenge(rating)
    # The sheet works the challenge out from the XP, so a stated challenge outranks a stated XP.
    if (xp := 0 if (rating, block.xp) == ("0", 0) else XP_BY_CHALLENGE.get(rating, block.xp)) is not None:
        stats["xp"] = xp
    if rating.strip("-—") and rating not in XP_BY_CHALLENGE:
        unread.append(f"{_('Challenge')}: {block.challenge}")
    if any(entry.kind == "legendary" for entry in block.entries):
        stats["max-legendary"] = block.legendary_actions or _LEGENDARY_ACTIONS
    return stats | block.stats


def _rating(challenge: str) -> str:
    rating: str = number(challenge).strip().replace("⁄", "/")
    return str(Fraction(rating)) if re.fullmatch(r"[0-9]{1,3}\.[0-9]{1,3}", rating) else rating


def proficiency_by_challenge(challenge: str) -> int:
    """Returns the bonus that goes with a challenge rating. It is 2 for any below 5, and for none."""
    rating = _rating(challenge)
    return 2 + (max(1, int(rating)) - 1) // 4 if rating in XP_BY_CHALLENGE and "/" not in rating else 2


def _abilities(block: PlainStatBlock, stats: dict[str, int]) -> tuple[list[Ability], list[str]]:
    """Returns all that the creature can do, and adds a caster's figures to its `stats`.

    A Spellcasting trait that has been read is no ability, so its wording is returned too, for the notes.
    """
    known: list[KnownSpell] = []
    entries, castings = list(block.entries), []
    for entry in block.entries:
        daily = re.search(r"(?i)\(([1-9])/day", entry.name)
        uses = int(daily[1]) if daily else entry.uses
        if "spellcasting" in slug(entry.name) and (casting := read_spellcasting(entry.text, stats, uses)):
            stats |= casting.stats
            known += casting.spells
            if entry.kind == "trait":
                entries.remove(entry)
                castings.append(f"{entry.name}. {entry.text}")
    named = {slug(spell.name) for spell in known}
    known += (spell for spell in block.spells if slug(spell.name) not in named)
    spells = [spell_ability(spell) for spell in known]
    creature = Creature(block.name, block.type)
    return read_entries(creature, with_breaths_together(entries), spells) + spells, castings


def _reminders(abilities: list[Ability]) -> Iterator[str]:
    """Yields the sentences that the wording reader left, and the spells of which only the name is known."""
    has_spells = any(ability.listed_kind == "spell" for ability in abilities)
    for ability in abilities:
        if has_spells and "spellcasting" in slug(ability.name):
            continue
        if ability.kind == "spell":
            if not ability.do and not ability.effects:
                yield ability.name
        elif ability.runs != "full":
            steps = (*ability.do, *(ability.attack_step.hit if ability.attack_step else ()))
            left = " ".join(step.remind for step in steps if isinstance(step, RemindStep))
            yield f"{ability.name}: {left}" if left else ability.name


def _distances(given: Mapping[str, object], known: Iterable[str], remarks: list[str]) -> dict[str, float]:
    """Gives those that a token has a field for, and notes any that says more than its feet."""
    feet = {}
    for name, value in given.items():
        found = _DISTANCE.fullmatch(number(str(value))) if name in known else None
        if found:
            feet[name] = float(found[1])
        if not found or found[2]:
            remarks.append(f"{name.replace('-', ' ').capitalize()}: {number(str(value))}")
    return feet


def _particulars(block: PlainStatBlock) -> str:
    given = (
        (_("Alignment"), block.alignment),
        (_("Languages"), block.languages),
        (_("Hit dice"), block.hit_dice),
    )
    return "; ".join(f"{label}: {value}" for label, value in given if value)
