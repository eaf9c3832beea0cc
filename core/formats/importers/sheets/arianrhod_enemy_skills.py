"""This module reads an Arianrhod enemy's list of skills, which is free text, as rows of a table of skills."""

import re
from collections.abc import Iterator

from masume.core.formats.importers.sheets.arianrhod_sentences import effect_sentences
from masume.core.formats.importers.sheets.arianrhod_skills import SkillRow, is_known_timing, skill_abilities
from masume.core.formats.importers.sheets.figures import SheetFigures, plain
from masume.core.model.abilities import Ability

_ENTRY = r"《([^《》]{1,60})》 ?([0-9０-９]*)[ :：]*(.*)"
_WHOM = r"自身|単体|[0-9]{1,2}体|(?:範囲|場面)(?:\(選択\))?"
_COLUMNS = (
    rf"(?:(?P<range>至近|視界|[0-9]{{1,4}}m)(?:以?内)?の)?(?P<target>{_WHOM})(?:が対象|を対象とする|に有効)?",
    r"対象:(?P<target>.{1,20})",
    r"射程:?(?P<range>.{1,20})",
    r"(?:コスト:?|MPを?)(?P<cost>[0-9]{1,3})(?:点?消費(?:する)?)?",
    r"(?:使用条件:)?(?P<limit>1?(?:ラウンド|シーン|シナリオ)に?(?:[0-9]{1,3}|SL)回)(?:まで)?(?:使用可能)?",
)
"""A sentence of one of these forms stands for what a character's sheet has in a column."""
_ALLIES = r"\A味方(?:全員)?(?=[のが])"
_FOR_THE_ROUND = "ラウンド終了まで持続。"


def enemy_skills(figures: SheetFigures) -> Iterator[Ability]:
    """Yields each skill. One that begins with its timing is read as a character's is; any other is text."""
    entries = re.split(r"\n(?=[ 　]*《)", figures.text("エネミースキル"))
    for entry in filter(None, map(str.strip, entries)):
        found = re.fullmatch(_ENTRY, entry, re.S)
        name, level, wording = found.groups() if found else ("エネミースキル", "", entry)
        timing, _stop, rest = wording.strip().partition("。")
        listed = f"{name} {level}".strip()
        if rest and is_known_timing(timing):
            (ability,) = skill_abilities([_row(SkillRow(name, level, timing), rest)], figures, None)
            yield ability.model_copy(update={"name": listed})
        else:
            yield Ability(name=listed, text=wording.strip())


def _kind_of(sentence: str) -> str:
    """Returns how a sentence would be read, whatever its levels are. One that cannot be keeps its words."""
    return next(effect_sentences(sentence, {"SL": 1, "CL": 1})).kind


def _row(row: SkillRow, wording: str) -> SkillRow:
    effect = ""
    for sentence in filter(None, map(str.strip, re.split(r"(?<=[。\n])", wording))):
        matches = (re.fullmatch(pattern, plain(sentence).rstrip("。")) for pattern in _COLUMNS)
        if column := next(filter(None, matches), None):
            row = row._replace(**{key: value for key, value in column.groupdict().items() if value})
            continue
        if re.match(_ALLIES, sentence) and _kind_of(aimed := re.sub(_ALLIES, "対象", sentence)):
            row, sentence = row._replace(target=row.target or "場面(選択)"), aimed
        effect += sentence if sentence.endswith("。") else f"{sentence}。"
    row = row._replace(target=row.target or ("単体" if "対象" in effect else "自身"))
    # The order is settled afresh in each round, so a change to it that names no end is for this one.
    only_hastens = effect.count("。") == 1 and "行動値" in effect and _kind_of(effect) == "stat"
    if row.timing.startswith("セットアップ") and only_hastens:
        effect += _FOR_THE_ROUND
    return row._replace(effect=effect)
