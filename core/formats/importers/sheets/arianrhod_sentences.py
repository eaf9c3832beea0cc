"""This module recognises the sentences of an Arianrhod skill's effect, in full or as players shorten them."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from masume.core.formats.importers.sheets.figures import SheetDice, dice_sum, plain

STATUSES = {"重圧": "pressure", "転倒": "knocked-down", "毒": "poison", "マヒ": "paralysis", "放心": "daze"}
ENDS = {"メインプロセス": "main-process", "ラウンド": "clean-up", "シーン": "scene", "シナリオ": "scenario"}
DAMAGE_TYPES = {"物理": "physical", "魔法": "magical", "貫通": "penetrating"}
CHANGED_STATS = {
    "行動値": "action-value",
    "物理防御力": "physical-defence",
    "魔法防御力": "magical-defence",
}
_LONGEST_SENTENCE = 200

_AMOUNT = r"(?P<amount>[-+*()\[\]0-9D]++)点?"
_PLUS = rf"[にを]?\+{_AMOUNT}(?:する)?"
_DO = r"(?:を行な?う)?"
_KIND = r"(?:(?P<element>〈.〉)(?:属性)?の?)?(?P<type>物理|魔法|貫通)ダメージ"
_WAY = "武器|白兵|射撃|魔法"
_THAT_ATTACK = rf"(?:[そこ]の攻撃の|(?:(?:対象|あなた|自身)(?:の|が行な?う))?(?P<of>{_WAY})?攻撃の)?"
_MORE_DAMAGE = rf"{_THAT_ATTACK}(?:ダメージ(?:ロール)?|DR){_PLUS}"
_TAKEN = r"(?:(?:対象|あなた|自身)(?:が受ける(?:予定の)?|への)|その)?(?P<type>物理|魔法)?ダメージ"
_IF = "(?:なら|の場合|の時|のとき)、?"
_SENTENCES = (
    ("attack", rf"(?:対象に)?(?P<way>{_WAY}|特殊)攻撃{_DO}"),
    ("damage", rf"(?:[そこ]の攻撃の)?ダメージは{_AMOUNT}(?<=\(){_KIND}\)(?:となる)?"),
    ("damage", rf"(?:対象に)?{_AMOUNT}の?{_KIND}(?:を与える)?(?:の?魔法攻撃{_DO})?"),
    ("more-damage", _MORE_DAMAGE),
    ("against-several", rf"(?:[そこ]の)?(?:攻撃の)?(?:対象が)?2体以上(?:を対象)?{_IF}{_MORE_DAMAGE}"),
    ("accuracy", rf"{_THAT_ATTACK}命中(?:判定)?(?:の達成値)?{_PLUS}"),
    ("roll", rf"その判定(?:の達成値)?{_PLUS}"),
    ("evasion", rf"(?:その)?回避(?:判定)?(?:の達成値)?{_PLUS}"),
    ("stat", rf"(?:(?:対象|あなた|自身)の)?【?(?P<stat>{'|'.join(CHANGED_STATS)})】?{_PLUS}"),
    ("less-damage", rf"{_TAKEN}[にを]?-{_AMOUNT}(?:する)?"),
    ("less-damage", rf"{_TAKEN}を?{_AMOUNT}軽減(?:する)?"),
    ("heal", rf"(?:(?:対象|あなた|自身)の)?【?(?P<pool>HP|MP)】?を?{_AMOUNT}回復(?:する|させる)?"),
    (
        "status",
        r"(?:[そこ]の攻撃で)?(?:対象に)?1点でも(?:HP)?ダメージを与え(?:た場合|たら|ると)、?(?:さらに)?(?:対象に)?"
        rf"\[(?P<status>{'|'.join(STATUSES)})\](?:を与える)?",
    ),
    ("reroll", r"その判定を振り直す"),
    ("cover", rf"(?:対象[にを])?カバー(?:する|{_DO})"),
    (
        "covers-after-acting",
        r"(?:あなたが)?行動済みでも(?:可能|カバーを行な?うことができる?)(?:、.{0,30}行動済みにならない)?",
    ),
    ("with-attack", rf"(?P<of>{_WAY})?攻撃と同時に使用(?:する)?"),
    (
        "lasts",
        rf"(?:この効果は)?(?P<end>{'|'.join(ENDS)})(?:の?終了時?まで(?:持続(?:する)?)?|中?持続(?:する)?)",
    ),
    ("critical", r"クリティカル:ダイスロール増加"),
    (
        "preamble",
        rf"(?:対象に)?(?:ダメージ(?:増加|軽減)|[HM]P回復){_DO}|対象の【?[HM]P】?を回復する"
        r"|(?:DR|ダメージロール|判定)の直[前後]に使用する",
    ),
)


class EffectSentence(NamedTuple):
    """This is one sentence of an effect. Its kind is empty if it was not recognised."""

    written: str
    kind: str = ""
    parts: Mapping[str, str] = {}
    amount: SheetDice = SheetDice((), 0)


def with_figures(text: str, figures: Mapping[str, int]) -> str:
    """Returns text in its plain spelling, with numbers in the place of such names as SL and 【筋力】."""
    text = plain(text).upper().replace("<", "〈").replace(">", "〉")
    for name, value in figures.items():
        text = text.replace(name, f"({value})")
    return text


def _amount(formula: str) -> SheetDice | None:
    """Reads an amount that may stand in square brackets, whole or in part: `[(3)D+2]`, `[3]D`."""
    formula = formula.removesuffix("(")
    if whole := re.fullmatch(r"\[([^\[\]]*)\]", formula):
        formula = whole[1]
    return dice_sum(formula.replace("[", "(").replace("]", ")"))


def effect_sentences(effect: str, figures: Mapping[str, int]) -> Iterator[EffectSentence]:
    for written in filter(None, map(str.strip, re.split(r"(?<=[。\n])", effect))):
        text = with_figures(written, figures).rstrip("。") if len(written) <= _LONGEST_SENTENCE else ""
        yield next(_readings(written, text), EffectSentence(written))


def _readings(written: str, text: str) -> Iterator[EffectSentence]:
    for kind, pattern in _SENTENCES:
        if found := re.fullmatch(pattern, text):
            parts = found.groupdict("")
            if amount := _amount(parts.get("amount", "0")):
                yield EffectSentence(written, kind, parts, amount)


def worked_out(text: str, figures: Mapping[str, int]) -> str:
    """Returns a reminder with its formulas in square brackets worked out, led by any level that it names."""

    def figure(found: re.Match[str]) -> str:
        formula = with_figures(found[1], figures)
        amount = _amount(formula) if formula != with_figures(found[1], {}) else None
        return amount.text if amount else found[0]

    text = re.sub(r"[\[［]([^\[\]［］]{1,40})[\]］]", figure, text)
    return f"SL{figures['SL']}。{text}" if "SL" in plain(text) and "SL" in figures else text
