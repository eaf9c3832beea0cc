"""This module reads an Arianrhod sheet by its labels, which are those of ゆとシート."""

from collections.abc import Iterator, Sequence
from typing import Any

from masume.core.formats.importers.sheets.figures import SheetDice, SheetFigures, dice_sum, label_key
from masume.core.formats.importers.sheets.game_sheet import GameSheet
from masume.core.formats.importers.sheets.palette import PaletteLine
from masume.core.formats.parsing import validate
from masume.core.model.abilities import Ability
from masume.core.rules.arianrhod_labels import ABILITIES, SPECIAL_CHECKS
from masume.core.rules.ruleset import USUAL_DICE, dice_key

RULES = "arianrhod"
SKILL_CHECKS = {"魔術判定": "知力", "呪歌判定": "精神", "錬金術判定": "器用"}
"""Only skills call for these, each of which rests on an ability."""
_COMBAT = {
    "命中": "accuracy",
    "回避": "evasion",
    "物理防御力": "physical-defence",
    "魔法防御力": "magical-defence",
    "行動値": "action-value",
    "移動力": "movement",
}
_MOST_DICE = 99


def recognises(figures: SheetFigures) -> bool:
    signs = (
        ("命中ダイス", "回避ダイス"),
        ("器用", "感知", "フェイト"),
        ("エネミースキル",),
        ("能動", "受動"),
    )
    return any(figures.has(*labels) for labels in signs) or figures.has(*ABILITIES, "物理防御力", "移動力")


def _rolled_labels(line: PaletteLine) -> tuple[str, str] | None:
    """Returns the labels of the bonus and the dice of one of the rolls that every sheet has."""
    name = label_key(line.comment)
    bare = name.removesuffix("判定")
    if line.roll is None or [sides for _count, sides in line.roll.dice] != [6]:
        return None
    if name == "攻撃力":
        return name, "攻撃ダイス"
    if bare in ("命中", "回避", *SPECIAL_CHECKS):
        return bare, f"{bare}ダイス"
    return (f"{bare}判定", f"{bare}判定ダイス") if bare in ABILITIES or name in SKILL_CHECKS else None


def rolled_figures(lines: Sequence[PaletteLine]) -> Iterator[tuple[str, str]]:
    """Yields the figures that a palette states only in its rolls, as `4+3D 命中判定` does."""
    for line in lines:
        if line.roll and (labels := _rolled_labels(line)):
            yield from zip(labels, map(str, (line.roll.plus, line.roll.dice[0][0])), strict=True)


def dice_of(figures: SheetFigures, *labels: str) -> int | None:
    count = figures.number(*(f"{label}ダイス" for label in labels))
    return count if count and 0 < count <= _MOST_DICE else None


def weapon_damage(figures: SheetFigures) -> SheetDice | None:
    power = figures.number("攻撃力")
    return None if power is None else dice_sum(f"{dice_of(figures, '攻撃') or USUAL_DICE}D+{power}")


def read(figures: SheetFigures, lines: Sequence[PaletteLine]) -> GameSheet:
    is_enemy = figures.has("エネミースキル") or figures.has("データ作成者")
    sheet = GameSheet("enemy" if is_enemy else "party" if figures.has("フェイト") else "neutral")
    for label, key in (ABILITIES | _COMBAT).items():
        if (value := figures.number(label, f"{label}判定")) is not None:
            sheet.stats[key] = value
    checks = ABILITIES | {"命中": "accuracy", "回避": "evasion"}
    for label, key in (checks | {label: key for label, (key, _base) in SPECIAL_CHECKS.items()}).items():
        if count := dice_of(figures, label, f"{label}判定"):
            sheet.stats[dice_key(key)] = count
    if damage := weapon_damage(figures):
        attack = {"attack": "", "hit": [{"damage": damage.text, "type": "physical"}]}
        weapon = {"name": "Weapon attack", "name_ja": "武器攻撃", "action": "major", "do": [attack]}
        sheet.abilities.append(validate(Ability, weapon))
    sheet.abilities += _skill_checks(figures)
    if effects := list(_check_bonuses(figures)):
        bonuses = {"name": "Bonuses to checks", "name_ja": "判定への修正", "effects": effects}
        sheet.abilities.append(validate(Ability, bonuses))
    sheet.element = figures.text("属性").strip("―-")
    sheet.labels |= {"属性", "エネミースキル", *_labels_read(figures)}
    sheet.palette_lines = {line.text for line in lines if _is_on_sheet(line, figures)}
    return sheet


def _labels_read(figures: SheetFigures) -> Iterator[str]:
    for label in (*ABILITIES, *_COMBAT, *SPECIAL_CHECKS, *SKILL_CHECKS):
        yield from (each for each in (label, f"{label}判定") if figures.number(each) is not None)
        yield from (f"{each}ダイス" for each in (label, f"{label}判定") if dice_of(figures, each))
    if weapon_damage(figures):
        yield from ("攻撃力", *(["攻撃ダイス"] if dice_of(figures, "攻撃") else []))


def _is_on_sheet(line: PaletteLine, figures: SheetFigures) -> bool:
    labels = _rolled_labels(line)
    if labels is None or line.roll is None:
        return False
    return (line.roll.plus, line.roll.dice[0][0]) == tuple(map(figures.number, labels))


def _check_bonuses(figures: SheetFigures) -> Iterator[dict[str, Any]]:
    """Yields what a check has beyond the figure that the board rolls it with."""
    totals = [
        (key, figures.number(f"{label}判定"), figures.number(label)) for label, key in ABILITIES.items()
    ]
    totals += [
        (key, figures.number(label), figures.number(f"{base}判定", base))
        for label, (key, base) in SPECIAL_CHECKS.items()
    ]
    for key, total, usual in totals:
        if total is not None and usual is not None and total != usual:
            yield {"type": "roll", "on": ["check"], "when": [key], "plus": total - usual}


def check_step(figures: SheetFigures, label: str) -> dict[str, Any]:
    """Returns the step that rolls an ability, or one of the checks that skills call for."""
    base = SKILL_CHECKS.get(label, label.removesuffix("判定"))
    total, usual = figures.number(label), figures.number(f"{base}判定", base)
    usual_dice = dice_of(figures, f"{base}判定", base) or USUAL_DICE
    return {
        "check": ABILITIES[base],
        "plus": 0 if total is None or usual is None else total - usual,
        "dice": (dice_of(figures, label) or usual_dice) - usual_dice,
    }


def _skill_checks(figures: SheetFigures) -> Iterator[Ability]:
    """Yields each of the skills' checks that differs from a plain check of its ability."""
    for label in SKILL_CHECKS:
        step = check_step(figures, label)
        if step["plus"] or step["dice"]:
            yield validate(Ability, {"name": label, "do": [step]})
