"""This module reads the sentences in which a creature moves, heals, hides or makes a check."""

import re

from masume.core.rules.stat_blocks.draft import Data, Draft, SentenceReader
from masume.core.rules.stat_blocks.uses import MANOEUVRES, choice_of_manoeuvres, read_uses
from masume.core.rules.stat_blocks.wording import DICE, IT, NUMBER, SCORE, THING
from masume.core.spelling import slug

_CURES = {
    "poison": "poisoned",
    "blindness": "blinded",
    "deafness": "deafened",
    "disease": "Diseased",
    "curse": "Cursed",
}


def _read_movement(draft: Draft, sentence: str) -> bool:
    step: Data
    sentence, _joint, uses = sentence.partition(", and it makes ")
    if found := re.fullmatch(
        "SELF (?:teleports|can teleport)(?:, along with any equipment it is wearing or carrying,)? "
        f"up to ({NUMBER}) feet to an unoccupied space it can see",
        sentence,
    ):
        step = {"move": "teleport", "distance": int(found[1])}
    elif found := re.fullmatch(
        "SELF (moves|can then fly|flies) up to (half )?its (?:fly(?:ing)? )?speed( without provoking "
        "opportunity attacks)?",
        sentence,
    ):
        kind = "shift" if found[3] else "walk" if found[1] == "moves" else "fly"
        step = {"move": kind, "distance": "half-speed" if found[2] else "speed"}
    else:
        return False
    place = len(draft.steps)
    if uses and not read_uses(draft, f"SELF makes {uses}"):
        return False
    draft.steps.insert(place, step | ({"on": "self"} if draft.has_target or uses else {}))
    return True


def _read_manoeuvres(draft: Draft, sentence: str) -> bool:
    found = re.fullmatch(f"SELF takes the ({MANOEUVRES}) action", sentence)
    if found:
        draft.steps.append(choice_of_manoeuvres(found[1]))
    return bool(found)


def _read_once_a_round(draft: Draft, sentence: str) -> bool:
    """A condition bars it, since uses come back with the round and not with their owner's turn."""
    pattern = "(?:failure or success: )?SELF can't take this action again until the start of its next turn"
    if not re.fullmatch(pattern, sentence) or not draft.steps:
        return False
    tag = slug(draft.fields["name"])
    draft.fields["tags"] = [*draft.fields.get("tags", ()), tag]
    effects = [{"type": "bar", "bars": [tag]}]
    name = {"apply": f"{draft.fields['name']} used", "name_ja": f"{draft.fields['name']}（使用済み）"}
    draft.steps.append(name | {"on": "self", "end": "turn-start", "whose": "source", "effects": effects})
    draft.save = draft.condition = draft.branch = None
    return True


def _read_check(draft: Draft, sentence: str) -> bool:
    found = re.fullmatch(rf"SELF makes an? {SCORE} \(([a-z ]+)\) check", sentence)
    if found:
        draft.steps.append({"check": found[1]})
    return bool(found)


def _read_healing(draft: Draft, sentence: str) -> bool:
    ailment = f"(?:{'|'.join(_CURES)})"
    found = re.fullmatch(
        f"(SELF|the target) regains ({DICE}) hit points(?: and is freed from any "
        f"((?:{ailment},? (?:or )?)*{ailment}))?",
        sentence,
    )
    if not found or (found[1] == "SELF") == draft.has_target:
        return False
    draft.outcomes.append({"heal": found[2]})
    if found[3]:
        draft.outcomes.append({"remove": [_CURES[word] for word in re.findall(ailment, found[3])]})
    return True


def _read_invisibility(draft: Draft, sentence: str) -> bool:
    found = re.fullmatch(
        "SELF (?:turns|and its light become) invisible until it attacks(,? (?:or )?casts a "
        f"spell)?(?:,? or uses {THING})?, "
        r"or until its concentration (?:ends|is broken)(?:, up to 1 hour)? \(as if "
        r"concentrating on a spell\)",
        sentence,
    )
    if not found or draft.has_target:
        return False
    draft.add([{"apply": "invisible", "end": "concentration", "ends_on": ["attacks", "casts"]}])
    return True


def _read_parry(draft: Draft, sentence: str) -> bool:
    found = re.fullmatch(
        f"SELF adds ({NUMBER}) to its ac against one melee attack that would hit it", sentence
    )
    if found and not draft.has_target:
        draft.fields["trigger"] = {"at": "hit", "to": "self", "when": ["melee"]}
        draft.steps.append({"alter": "defence", "plus": found[1]})
        return True
    must_see = re.fullmatch(f"to do so, {IT} must see the attacker and be wielding a melee weapon", sentence)
    if must_see and draft.fields.get("trigger", {}).get("at") == "hit":
        draft.fields["trigger"]["when"].append("sees-other")
        return True
    return False


DEED_READERS: tuple[SentenceReader, ...] = (
    _read_movement,
    _read_manoeuvres,
    _read_once_a_round,
    _read_check,
    _read_healing,
    _read_invisibility,
    _read_parry,
)
