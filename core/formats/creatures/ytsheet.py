"""This module reads the JSON of ゆとシート for Arianrhod, which alone of its forms has the skills."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from masume.core.errors import Refusal
from masume.core.formats.creatures.imported import (
    CreatureSource,
    ImportedCreature,
    ImportedCreatures,
    any_has,
    as_list,
    read_each,
)
from masume.core.formats.importers.characters import SheetLine
from masume.core.formats.importers.sheets import arianrhod
from masume.core.formats.importers.sheets.arianrhod_sentences import DAMAGE_TYPES
from masume.core.formats.importers.sheets.arianrhod_skills import (
    ALREADY_COUNTED,
    SkillRow,
    Weapon,
    is_melee,
    metres,
    skill_abilities,
)
from masume.core.formats.importers.sheets.figures import SheetFigures, dice_sum, plain, whole_number
from masume.core.formats.importers.sheets.reading import (
    MAX_SHEET_LINES,
    read_sheet,
    reminders,
    with_distinct_names,
)
from masume.core.formats.parsing import validate, without_point
from masume.core.i18n import _
from masume.core.model.abilities import Ability
from masume.core.model.tokens import Token
from masume.core.rules.arianrhod_labels import ABILITIES
from masume.core.rules.loading import load_ruleset
from masume.core.rules.ruleset import USUAL_DICE
from masume.core.spelling import shortened, slug

_NAMES = ("characterName", "enemyName", "aka")
_ABILITY_COLUMNS = dict(zip(ABILITIES, ("Str", "Dex", "Agi", "Int", "Sen", "Mnd", "Luk"), strict=True))
_CHECK_COLUMNS = {
    **{f"{label}判定": column for label, column in _ABILITY_COLUMNS.items()},
    "トラップ探知": "TrapDetect",
    "トラップ解除": "TrapRelease",
    "危険感知": "DangerDetect",
    "エネミー識別": "EnemyLore",
    "アイテム鑑定": "Appraisal",
    "魔術判定": "Magic",
    "呪歌判定": "Song",
    "錬金術判定": "Alchemy",
}
_POOLS = {"HP": ("hpTotal", "hp"), "MP": ("mpTotal", "mp"), "フェイト": ("fateTotal",)}
_LINES = {
    "CL": ("level",),
    **{label: (f"stt{column}Total", f"stt{column}") for label, column in _ABILITY_COLUMNS.items()},
    **{label: (f"roll{column}",) for label, column in _CHECK_COLUMNS.items()},
    **{f"{label}ダイス": (f"roll{column}Dice",) for label, column in _CHECK_COLUMNS.items()},
    "能動": ("action",),
    "受動": ("reaction",),
    "命中": ("battleTotalAcc",),
    "命中ダイス": ("battleDiceAcc",),
    "攻撃力": ("battleTotalAtk",),
    "攻撃ダイス": ("battleDiceAtk",),
    "回避": ("battleTotalEva", "dodge"),
    "回避ダイス": ("battleDiceEva",),
    "物理防御力": ("battleTotalDef", "armorP"),
    "魔法防御力": ("battleTotalMDef", "armorM"),
    "行動値": ("battleTotalIni", "initiative"),
    "移動力": ("battleTotalMove", "mobility"),
    "所持金": ("moneyTotal",),
    "成長点": ("expRest",),
    "識別値": ("identifyTarget",),
    "属性": ("element",),
    "PL": ("playerName",),
    "分類": ("taxon",),
    "種族": ("raceFree", "race"),
    "メインクラス": ("classMain",),
    "サポートクラス": ("classSupport",),
    "称号クラス": ("classTitle",),
    "エネミースキル": ("skills",),
    "携帯品": ("items",),
    "説明": ("freeNote", "description"),
    "URL": ("sheetURL",),
}
_EQUIPMENT = {
    "HandR": "右手",
    "HandL": "左手",
    "Head": "頭部",
    "Body": "胴部",
    "Sub": "補助防具",
    "Other": "装身具",
}
_SKILL_COLUMNS = ("Name", "Lv", "Timing", "Roll", "Target", "Range", "Cost", "Reqd", "Note")


class _Sheet:
    """This reads the values of one sheet, which ゆとシート keeps flat, as text that is escaped for HTML."""

    def __init__(self, content: Any) -> None:
        if not isinstance(content, dict):
            raise Refusal(_("It is not a sheet."))
        self._content = content

    def text(self, *keys: str) -> str:
        """Returns the value of the first of the keys that has one."""
        values = (without_point(self._content.get(key)) for key in keys)
        texts = (str(value).strip() for value in values if type(value) in (str, int, float))
        return re.sub(r"<br ?/?>", "\n", html.unescape(next(filter(None, texts), ""))).strip()

    def name(self, *keys: str) -> str:
        """Returns a name without the reading that may be written over it."""
        return " ".join(re.sub(r"[|｜]([^|｜《]{1,60})《[^》]{0,60}》", r"\1", self.text(*keys)).split())

    def rows(self, table: str, column: str = "Name") -> list[str]:
        """Returns the beginnings of the keys of a table's rows that are filled in, such as `skill3`."""
        found = (re.fullmatch(rf"{table}([0-9]{{1,4}}){column}", key) for key in self._content)
        numbers = sorted(int(each[1]) for each in found if each and self.text(each[0]))
        if len(numbers) > MAX_SHEET_LINES:
            text = _("Its sheet and chat palette have more than {limit} lines.")
            raise Refusal(text.format(limit=MAX_SHEET_LINES))
        return [f"{table}{number}" for number in numbers]


def read(source: CreatureSource) -> ImportedCreatures | None:
    entries = as_list(source.json)
    is_of_any_game = any_has(entries, *_NAMES) and any_has(entries, "ver", "game")
    if not (is_of_any_game or any_has(entries, "battleTotalAcc", "armorP")):
        return None
    return read_each(_("ゆとシート"), entries, _creature, _name_of, arianrhod.RULES)


def _name_of(entry: Any) -> str:
    return _Sheet(entry).name(*_NAMES) if isinstance(entry, dict) else ""


def _creature(entry: Any) -> ImportedCreature:
    sheet, rules = _Sheet(entry), load_ruleset(arianrhod.RULES)
    game = sheet.text("game") or (
        "ar2e" if sheet.text("battleTotalMDef", "battleTotalAcc", "armorP") else "?"
    )
    if slug(game) != "ar2e":
        text = _("It is a ゆとシート of another game ({game}). Paste its output for CCFOLIA instead.")
        raise Refusal(text.format(game=shortened(game, 20)))
    if not sheet.name(*_NAMES):
        raise Refusal(_("It has no name."))
    lines = list(_lines(sheet))
    figures = SheetFigures((line.label, line.value) for line in lines)
    weapons = list(_weapons(sheet, figures))
    rows = [
        SkillRow(sheet.name(f"{row}Name"), *(sheet.text(row + column) for column in _SKILL_COLUMNS[1:]))
        for row in sheet.rows("skill")
    ]
    own = [_weapon_attack(weapon) for weapon in weapons if weapon.name]
    own += [_enemy_attack(sheet, row) for row in sheet.rows("attack")]
    own += skill_abilities(rows, figures, next(iter(weapons), None))
    reading = read_sheet(Token("", (0, 0), sheet.name(*_NAMES)), lines, sheet.text("chatPalette"), rules)
    is_armed = any(weapon.name for weapon in weapons)
    others = [each for each in reading.token.abilities if not (is_armed and each.name == "Weapon attack")]
    token = replace(
        reading.token,
        side="enemy" if sheet.text("enemyName") else "party",
        abilities=with_distinct_names([*own, *others]),
    )
    skills = (f"《{row.name}》 " + " / ".join(filter(None, row[1:])) for row in rows)
    attacks = (" / ".join(_attack_columns(sheet, row)) for row in sheet.rows("attack"))
    source_text = "\n\n".join([reading.source_text, *attacks, *skills])
    source_id = f"ytsheet:{sheet.text('id')}" if sheet.text("id") else reading.source_id
    left = reminders((each for each in own if not each.text.endswith(ALREADY_COUNTED)), rules)
    return ImportedCreature(token, source_text, source_id, (*reading.not_understood, *left))


def _lines(sheet: _Sheet) -> Iterator[SheetLine]:
    for label, keys in _POOLS.items():
        if value := sheet.text(*keys):
            yield SheetLine(label, value, value)
    is_mob = sheet.text("isMob") not in ("", "0")
    # An enemy's form keeps the figures of both kinds, whichever kind it is.
    unused = _ABILITY_COLUMNS if is_mob else ("能動", "受動")
    for label, keys in _LINES.items():
        if label not in unused and (value := sheet.text(*keys)):
            yield SheetLine(label, value)
    for place, label in _EQUIPMENT.items():
        if name := sheet.name(f"armament{place}Name"):
            yield SheetLine(label, f"{name} {sheet.text(f'armament{place}Note')}".strip())
    for row in sheet.rows("geis"):
        yield SheetLine("誓約", f"{sheet.text(f'{row}Name')} {sheet.text(f'{row}Note')}".strip())
    for row in sheet.rows("loot", "Item"):
        yield SheetLine("ドロップ品", f"{sheet.text(f'{row}Num')} {sheet.text(f'{row}Item')}".strip())
    for row in sheet.rows("unitStatus", "Label"):
        yield SheetLine(sheet.text(f"{row}Label"), sheet.text(f"{row}Value"))


def _weapons(sheet: _Sheet, figures: SheetFigures) -> Iterator[Weapon]:
    """Yields what is in the hands. A character with no weapon there has one without a name."""
    damage = arianrhod.weapon_damage(figures)
    if damage is None:
        return
    hands = [
        hand
        for hand in "RL"
        if sheet.text(f"armamentHand{hand}Name")
        and sheet.text(f"armamentHand{hand}Type") != "盾"
        and (whole_number(sheet.text(f"armamentHand{hand}Atk")) or sheet.text(f"armamentHand{hand}Type"))
    ]
    for hand in hands:
        # The sheet's totals count both hands, which is right only where one of them holds no weapon.
        accuracy, power = (
            whole_number(sheet.text(f"battleTotal{column}{hand}")) if hands[1:] else None
            for column in ("Acc", "Atk")
        )
        own = damage if power is None else damage._replace(plus=power)
        yield Weapon(
            sheet.name(f"armamentHand{hand}Name"), accuracy, own, sheet.text(f"armamentHand{hand}Range")
        )
    if not hands:
        yield Weapon("", None, damage)


def _attack(name: str, step: dict[str, Any], written_range: str, left: list[str]) -> Ability:
    distance = metres(written_range)
    if distance is None and not is_melee(written_range):
        step, left = step | {"kind": "ranged"}, [*left, f"射程：{written_range}"]
    steps = [step, *({"remind": each} for each in left)]
    target = {"range": distance} if distance else None
    return validate(
        Ability, {"name": name, "action": "major", "unit": "metres", "target": target, "do": steps}
    )


def _weapon_attack(weapon: Weapon) -> Ability:
    step = {"attack": weapon.accuracy, "hit": [{"damage": weapon.damage.text, "type": "physical"}]}
    return _attack(weapon.name, step, weapon.range, [])


def _attack_columns(sheet: _Sheet, row: str) -> list[str]:
    columns = ("Name", "Acc", "AccDice", "Dmg", "DmgDice", "Type", "DmgType", "Range")
    return [sheet.text(row + column) for column in columns]


def _enemy_attack(sheet: _Sheet, row: str) -> Ability:
    name, accuracy, dice, power, damage_dice, way, kind, written_range = _attack_columns(sheet, row)
    damage = dice_sum(f"{damage_dice or USUAL_DICE}D+{power or 0}") if power or damage_dice else None
    hit = {"damage": damage.text if damage else "", "type": DAMAGE_TYPES.get(plain(kind)[:2], "")}
    more_dice = (whole_number(dice) or USUAL_DICE) - USUAL_DICE
    step = {"attack": whole_number(accuracy), "dice": more_dice, "hit": [hit]}
    element = re.fullmatch("魔法(〈.〉)", kind)
    left = [f"属性：{element[1]}"] if element else [kind] if kind and kind not in DAMAGE_TYPES else []
    attack = _attack(name, step, written_range, left)
    return attack.model_copy(update={"tags": ("magic",)}) if way == "魔法" else attack
