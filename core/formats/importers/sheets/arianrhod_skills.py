"""This module turns an Arianrhod skill into an ability: its columns, and its effect where plain."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from masume.core.formats.importers.sheets.arianrhod import SKILL_CHECKS, check_step, dice_of
from masume.core.formats.importers.sheets.arianrhod_sentences import (
    CHANGED_STATS,
    DAMAGE_TYPES,
    ENDS,
    STATUSES,
    EffectSentence,
    effect_sentences,
    with_figures,
    worked_out,
)
from masume.core.formats.importers.sheets.figures import (
    SheetDice,
    SheetFigures,
    label_key,
    plain,
    whole_number,
)
from masume.core.formats.parsing import validate
from masume.core.model.abilities import MOST_TARGETS, Ability
from masume.core.rules.arianrhod_labels import ABILITIES
from masume.core.rules.ruleset import USUAL_DICE

ALREADY_COUNTED = "加算済み。"
"""This ends the text of a passive skill that leaves the GM nothing to add."""
_Data = dict[str, Any]
_BLANK = re.compile(r"[-―—ー─]*|なし")
_TIMINGS: dict[str, _Data] = {
    "メジャー": {"action": "major"},
    "マイナー": {"action": "minor"},
    "セットアップ": {"trigger": {"at": "round-start"}},
    "クリンアップ": {"trigger": {"at": "round-end"}},
    "クリンナップ": {"trigger": {"at": "round-end"}},
    "判定の直前": {"trigger": {"at": "declared", "by": "self"}},
    "判定の直後": {"trigger": {"at": "rolled", "by": "self"}},
    "命中判定の直前": {"trigger": {"at": "declared", "by": "self", "when": ["attack"]}},
    "命中判定の直後": {"trigger": {"at": "rolled", "by": "self", "when": ["attack"]}},
    "回避判定の直前": {"trigger": {"at": "declared", "to": "self", "when": ["attack"]}},
    "リアクション": {"trigger": {"at": "declared", "to": "self", "when": ["attack"]}},
    "DRの直前": {"trigger": {"at": "damage-roll", "by": "self"}},
    "DRの直後": {"trigger": {"at": "damage-rolled", "to": "ally"}},
}
_ALWAYS_ON = ("パッシブ", "メイキング")
_PERIODS = {"ラウンド": "round", "シーン": "scene", "シナリオ": "scenario"}
_WITH_AN_ATTACK: _Data = {"trigger": {"at": "declared", "by": "self", "when": ["attack"]}}
_COVERING: _Data = {"trigger": {"at": "damage-roll", "to": "ally"}}
_ATTACKS_OF: dict[str, _Data] = {
    "武器": {"unless": ["magic"]},
    "白兵": {"when": ["melee"], "unless": ["magic"]},
    "射撃": {"when": ["ranged"], "unless": ["magic"]},
    "魔法": {"when": ["magic"]},
}
"""A bonus to one kind of attack counts under these conditions."""


class SkillRow(NamedTuple):
    """This is a row of a sheet's table of skills, as it is written."""

    name: str
    level: str = ""
    timing: str = ""
    check: str = ""
    target: str = ""
    range: str = ""
    cost: str = ""
    limit: str = ""
    effect: str = ""


class Weapon(NamedTuple):
    """This is what a character attacks with, with all its own figures counted in."""

    name: str
    accuracy: int | None
    """None is the accuracy on the sheet."""
    damage: SheetDice
    range: str = ""


@dataclass
class _Reading:
    """This holds one skill while it is read. Each step takes the sentences that it can run."""

    row: SkillRow
    figures: SheetFigures
    left: list[str] = field(default_factory=list)
    """These are the columns that are left to the GM."""
    taken: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        values = {f"【{label}】": self.figures.number(label) for label in ABILITIES}
        values |= {"SL": whole_number(self.row.level), "CL": self.figures.number("CL", "レベル")}
        self.values = {name: value for name, value in values.items() if value is not None}
        self.sentences = list(effect_sentences(self.row.effect, self.values))
        self.timing = _timing_key(self.row.timing)

    @property
    def is_passive(self) -> bool:
        return self.timing.startswith(_ALWAYS_ON) and not whole_number(self.row.cost)

    def find(self, kind: str) -> EffectSentence | None:
        return next((each for each in self.sentences if each.kind == kind), None)

    def take(self, kind: str) -> EffectSentence | None:
        if sentence := self.find(kind):
            self.taken.add(sentence.written)
        return sentence

    def leave(self, column: str, written: str) -> None:
        if not _is_blank(written):
            self.left.append(f"{column}：{written}。")

    def reminder(self, has_steps: bool) -> str:
        """Returns what is left to the GM. A preamble only announces what the steps do."""
        unread = (
            each.written
            for each in self.sentences
            if each.written not in self.taken and not (has_steps and each.kind == "preamble")
        )
        return worked_out("".join([*self.left, *unread]), self.values)


def _timing_key(written: str) -> str:
    timing = re.sub(r"(?<!\Aリ)アクション|プロセス", "", plain(written).replace("ダメージロール", "DR"))
    return re.sub(r"(?<!の)(直[前後])\Z", r"の\1", timing)


def is_known_timing(written: str) -> bool:
    return _timing_key(written) in _TIMINGS


def _is_blank(written: str) -> bool:
    return _BLANK.fullmatch(plain(written)) is not None


def skill_abilities(
    rows: Sequence[SkillRow], figures: SheetFigures, weapon: Weapon | None
) -> Iterator[Ability]:
    readings = [_Reading(row, figures) for row in rows]
    to_magic = [amount for each in readings if (amount := _passive_magic_damage(each))]
    for reading in readings:
        data: _Data = {"name": reading.row.name, "tags": ["skill"], "unit": "metres"}
        if label_key(reading.row.name) == "ファインドトラップ":
            data["tags"].append("find-trap")
        data |= _passive(reading) if reading.is_passive else _active(reading, data, weapon, to_magic)
        yield validate(Ability, data)


def _passive_magic_damage(reading: _Reading) -> SheetDice | None:
    """Returns what a passive skill adds to every magic attack's damage, for which a sheet has no total."""
    more = reading.find("more-damage")
    is_always = reading.is_passive and _is_blank(reading.row.limit) and len(reading.sentences) == 1
    return more.amount if more and is_always and more.parts["of"] == "魔法" else None


def _passive(reading: _Reading) -> _Data:
    """The sheet's totals hold what a passive skill adds, so running it would count it twice."""
    reading.leave("使用条件", reading.row.limit)
    text = reading.reminder(False)
    if _passive_magic_damage(reading):
        return {"text": f"{text}各魔法攻撃に{ALREADY_COUNTED}"}
    return {"text": f"{text}判定のダイス数に{ALREADY_COUNTED}" if _is_in_sheet_dice(reading) else text}


def _is_in_sheet_dice(reading: _Reading) -> bool:
    """Returns whether the skill only adds dice to a check, for which the sheet has that many more dice."""
    added = re.fullmatch(r"(命中|回避|魔術)判定に\+([1-9])D6?(?:する)?。?", plain(reading.row.effect), re.I)
    if added is None:
        return False
    base = {"命中": "器用", "回避": "敏捷", "魔術": "知力"}[added[1]]
    usual = dice_of(reading.figures, f"{base}判定", base) or USUAL_DICE
    return (dice_of(reading.figures, added[1], f"{added[1]}判定") or 0) >= usual + int(added[2])


def _active(reading: _Reading, data: _Data, weapon: Weapon | None, to_magic: Sequence[SheetDice]) -> _Data:
    data = data | _timing(reading)
    data |= _costs(reading, _is_on_card(data))
    steps = _steps(reading, data, weapon, to_magic)
    _aim(reading, data, next((step for step in steps if "attack" in step), None), weapon)
    unread = reading.reminder(bool(steps))
    return data | {"do": [*steps, *([{"remind": unread}] if unread else [])]}


def _timing(reading: _Reading) -> _Data:
    if reading.timing == "DRの直前" and reading.find("cover"):
        return _COVERING
    if reading.timing in _TIMINGS:
        return _TIMINGS[reading.timing]
    if reading.find("with-attack") and (reading.find("more-damage") or reading.find("accuracy")):
        return _WITH_AN_ATTACK
    reading.leave("タイミング", reading.row.timing)
    return {"kind": "action"}


def _is_on_card(data: _Data) -> bool:
    """Returns whether the skill answers a use that is under way."""
    return data.get("trigger", {}).get("at") not in (None, "round-start", "round-end")


def _costs(reading: _Reading, is_on_card: bool) -> _Data:
    data: _Data = {}
    cost = whole_number(reading.row.cost)
    if cost and cost > 0:
        data["spend"] = {"mp": cost}
    elif cost != 0:
        reading.leave("コスト", reading.row.cost)
    written = with_figures(reading.row.limit, reading.values)
    limit = re.fullmatch(rf"1?({'|'.join(_PERIODS)})に?\[?([-+*()0-9]+)\]?回", written)
    if limit and 0 < (uses := whole_number(limit[2]) or 0) < 1000:
        return data | {"uses": uses, "per": _PERIODS[limit[1]]}
    # A card offers each reaction only once anyway.
    if not (is_on_card and written == "防御中1回"):
        reading.leave("使用条件", reading.row.limit)
    return data


def _steps(
    reading: _Reading, data: _Data, weapon: Weapon | None, to_magic: Sequence[SheetDice]
) -> list[_Data]:
    check = label_key(reading.row.check).removesuffix("判定") + "判定"
    is_on_card = _is_on_card(data)
    if check == "魔術判定":
        data["tags"].append("magic")
    if not is_on_card and (attack := _attack(reading, check, weapon, to_magic)):
        return [attack]
    steps = _alterations(reading, data) if is_on_card else [*_recovery(reading), *_lasting(reading)]
    if not is_on_card and (check in SKILL_CHECKS or check.removesuffix("判定") in ABILITIES):
        # Nobody resists healing or a bonus, so only a fumble fails.
        return [check_step(reading.figures, check) | ({"dc": 0, "pass": steps} if steps else {})]
    if check != "自動成功判定":
        reading.leave("判定", reading.row.check)
    return steps


def _count(amount: SheetDice) -> int:
    return sum(count for count, _sides in amount.dice)


def _total(amounts: Sequence[SheetDice]) -> SheetDice:
    return SheetDice(tuple(die for each in amounts for die in each.dice), sum(each.plus for each in amounts))


def _attack(
    reading: _Reading, check: str, weapon: Weapon | None, to_magic: Sequence[SheetDice]
) -> _Data | None:
    """Returns the attack that the skill makes. The table is asked for damage that could not be read."""
    declared = reading.find("attack")
    way = declared.parts["way"] if declared else "武器" if plain(reading.row.range) == "武器" else ""
    is_magic = way == "魔法" or re.search("魔法攻撃を行|の魔法ダメージを与", reading.row.effect)
    step: _Data
    if way in ("武器", "白兵", "射撃") and check in ("命中判定", "判定") and weapon:
        step = {"attack": "" if weapon.accuracy is None else weapon.accuracy, "dice": 0}
        damage, kind = [weapon.damage], "physical"
    elif check in SKILL_CHECKS and (is_magic or reading.find("damage")):
        figures, base = reading.figures, SKILL_CHECKS[check]
        bonus, dice = figures.number(check, f"{base}判定", base), dice_of(figures, check, f"{base}判定")
        if bonus is None:
            return None
        # The board gives every attack the dice of the sheet's accuracy.
        step = {"attack": bonus, "dice": (dice or USUAL_DICE) - (dice_of(figures, "命中") or USUAL_DICE)}
        damage, kind = [], "magical"
    else:
        return None
    reading.take("attack")
    reading.take("critical")
    if own := reading.take("damage"):
        damage, kind = (
            [own.amount, *(to_magic if check == "魔術判定" else ())],
            DAMAGE_TYPES[own.parts["type"]],
        )
        reading.leave("属性", own.parts["element"])
    if damage and (more := reading.take("more-damage")):
        damage.append(more.amount)
    if surer := reading.take("accuracy"):
        step["dice"] += _count(surer.amount)
        if surer.amount.plus:
            step["attack"] = (
                f"{'{accuracy}' if step['attack'] == '' else step['attack']}{surer.amount.plus:+}"
            )
    step["hit"] = [{"damage": _total(damage).text if damage else "", "type": kind}]
    if damage and (more := reading.take("against-several")):
        step["hit"].append({"damage": more.amount.text, "type": kind, "when": ["several-targets"]})
    if status := reading.take("status"):
        step["hit"].append({"apply": STATUSES[status.parts["status"]], "when": ["damage>=1"]})
    return step


def _tags_of(sentence: EffectSentence) -> _Data:
    """Returns the conditions under which a bonus to some kind of attack, or against some damage, counts."""
    if sentence.kind == "less-damage" and sentence.parts["type"]:
        return {"when": [DAMAGE_TYPES[sentence.parts["type"]]]}
    return _ATTACKS_OF.get(sentence.parts.get("of", ""), {})


def _narrow(trigger: _Data, conditions: _Data) -> None:
    for key, tags in conditions.items():
        trigger[key] = [*trigger.get(key, []), *tags]


def _alterations(reading: _Reading, data: _Data) -> list[_Data]:
    """Returns what the skill changes in the use that sets it off, and narrows its trigger to fit."""
    trigger = data["trigger"] = dict(data["trigger"])
    is_own = trigger.get("by") == "self"
    # A roll is offered for change only to its maker, so a skill for another's roll stays a reminder.
    if is_own and plain(reading.row.target) != "自身" and not _is_blank(reading.row.target):
        del data["trigger"]
        data["kind"] = "action"
        reading.leave("タイミング", reading.row.timing)
        return []
    kinds = {
        ("declared", True): ("accuracy", "roll", "more-damage"),
        ("declared", False): ("evasion",),
        ("rolled", True): ("reroll", "accuracy", "roll"),
        ("damage-roll", True): ("more-damage",),
        ("damage-roll", False): ("cover",),
        ("damage-rolled", False): ("less-damage",),
    }
    kind = next((each for each in kinds[trigger["at"], is_own] if reading.find(each)), None)
    sentence = reading.take(kind) if kind else None
    if sentence is None:
        return []
    amount = sentence.amount
    for each in filter(None, (sentence, reading.take("with-attack"))):
        _narrow(trigger, _tags_of(each))
    if kind == "accuracy":
        _narrow(trigger, {"when": ["attack"]})
    if kind == "cover":
        reading.take("covers-after-acting")
        return [{"alter": "cover"}]
    if kind == "reroll":
        return [{"alter": "reroll"}]
    if kind == "less-damage":
        is_simple = not (amount.plus and amount.dice) and not amount.dice[1:]
        return [{"alter": "damage", "plus": f"-{amount.text}" if is_simple else f"-({amount.text})"}]
    if kind == "more-damage":
        return [{"alter": "damage", "plus": amount.text}]
    alter = "defence" if kind == "evasion" else "roll"
    return [{"alter": alter, "dice": _count(amount), "plus": amount.plus or ""}]


def _recovery(reading: _Reading) -> list[_Data]:
    if (sentence := reading.take("heal")) is None:
        return []
    amount = sentence.amount.text
    return [{"heal": amount} if sentence.parts["pool"] == "HP" else {"gain": "mp", "amount": amount}]


def _lasting(reading: _Reading) -> list[_Data]:
    """Returns a condition with the skill's bonuses, if it says how long they last."""
    if not reading.find("lasts"):
        return []
    effects: list[_Data] = []
    if more := reading.take("more-damage"):
        effects.append({"type": "roll", "on": ["damage"], "plus": more.amount.text, **_tags_of(more)})
    if surer := reading.take("accuracy"):
        bonus = {"plus": surer.amount.plus, "dice": _count(surer.amount)}
        effects.append({"type": "roll", "on": ["attack"], **bonus, **_tags_of(surer)})
    if changed := reading.take("stat"):
        stat = CHANGED_STATS[changed.parts["stat"]]
        effects.append({"type": "stat", "stat": stat, "plus": changed.amount.text})
    lasts = reading.take("lasts") if effects else None
    return [{"apply": reading.row.name, "end": ENDS[lasts.parts["end"]], "effects": effects}] if lasts else []


def metres(written: str) -> int | None:
    found = re.fullmatch(r"([0-9]{1,4})m?", plain(written), re.I)
    return int(found[1]) if found else None


def is_melee(written: str) -> bool:
    return plain(written) == "至近" or _is_blank(written)


def _aim(reading: _Reading, data: _Data, attack: _Data | None, weapon: Weapon | None) -> None:
    """Gives the ability its target and its range. Those of a reaction narrow its trigger instead."""
    row, trigger = reading.row, data.get("trigger", {})
    whom = with_figures(row.target, reading.values)
    written_range = weapon.range if weapon and plain(row.range) == "武器" else row.range
    distance = metres(written_range)
    if distance is None and not is_melee(written_range):
        reading.leave("射程", written_range)
        if attack:
            attack["kind"] = "ranged"
    if _is_on_card(data):
        if trigger.get("to") == "ally" and whom == "自身":
            trigger["to"] = "self"
        elif trigger.get("to") == "ally" and plain(written_range) == "至近":
            _narrow(trigger, {"when": ["same-engagement"]})
        elif trigger.get("to") == "ally":
            trigger["within"] = distance
        if whom not in ("自身", "単体"):
            reading.leave("対象", row.target)
        return
    if whom == "自身" or (_BLANK.fullmatch(whom) and not attack):
        data["target"] = "self"
        return
    helps = bool(reading.taken) and not attack
    target: _Data = {"range": distance, "side": "ally" if helps else "any"}
    count = whole_number(whom.removesuffix("体")) if whom.endswith("体") else None
    if whom in ("範囲", "範囲(選択)"):
        side = "any" if whom == "範囲" else "enemy" if attack else target["side"]
        target |= {"shape": "engagement", "side": side}
    elif whom == "場面(選択)":
        target["count"] = MOST_TARGETS
    elif count and 0 < count <= MOST_TARGETS:
        target["count"] = count
    elif whom != "単体" and not _BLANK.fullmatch(whom):
        reading.leave("対象", row.target)
        target["count"] = 1 if whom.startswith("単体") else MOST_TARGETS
    data["target"] = target
