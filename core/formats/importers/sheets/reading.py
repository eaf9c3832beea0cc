"""This module fills a token from a sheet's lines and its chat palette, for whichever game they are of."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from masume.core.errors import Refusal
from masume.core.formats.importers.characters import SheetLine, with_sheet
from masume.core.formats.importers.sheets import arianrhod, dnd5e
from masume.core.formats.importers.sheets.arianrhod_enemy_skills import enemy_skills
from masume.core.formats.importers.sheets.figures import SheetFigures, label_key, whole_number
from masume.core.formats.importers.sheets.game_sheet import GameSheet
from masume.core.formats.importers.sheets.palette import definitions, palette_lines, palette_rolls
from masume.core.i18n import _
from masume.core.model.abilities import Ability, RemindStep
from masume.core.model.tokens import Side, Token
from masume.core.rules.ability_text import ability_name
from masume.core.rules.loading import load_ruleset
from masume.core.rules.ruleset import RuleSet

MAX_SHEET_LINES = 2000
_SHORT_LINE, _SHORT_LINES_A_ROW = 12, 3
_YTSHEET_ID = re.compile(r"/ar2e/[^?\s]{0,40}\?(?:\S{0,80}&)?id=(\w{1,40})")
_TEMPORARY_HP = ("一時的hp", "一時hp")


class SheetReading(NamedTuple):
    """This is a token with its sheet filled in, and what else the sheet tells."""

    token: Token
    not_understood: tuple[str, ...]
    rules: str
    """This names the rule set that the sheet is of, if its labels show that."""
    side: Side
    """This is the side that such a sheet is usually on. The token's own is left as it was."""
    source_id: str
    source_text: str


def read_sheet(token: Token, lines: Sequence[SheetLine], palette: str, rules: RuleSet) -> SheetReading:
    """Reads a sheet for a map under `rules`. Whatever becomes no stat and no ability is in the notes."""
    if len(lines) + palette.count("\n") > MAX_SHEET_LINES:
        text = _("Its sheet and chat palette have more than {limit} lines.")
        raise Refusal(text.format(limit=MAX_SHEET_LINES))
    defined = [SheetLine(label, value) for label, value in definitions(palette)]
    values = [(line.label, line.value) for line in (*lines, *defined)]
    figures = SheetFigures(values)
    commands = palette_lines(palette, figures)
    sheet, game = GameSheet(), ""
    if dnd5e.recognises(figures):
        sheet, game = dnd5e.read(figures, lines, commands), dnd5e.RULES
    elif arianrhod.recognises(figures) or rules.based_on == arianrhod.RULES:
        game = arianrhod.RULES if arianrhod.recognises(figures) else ""
        sheet = arianrhod.read(SheetFigures([*values, *arianrhod.rolled_figures(commands)]), commands)
        sheet.abilities += enemy_skills(figures)
    rules = load_ruleset(game) if game and game != rules.based_on else rules
    rest = [
        _worked_out(line, figures) for line in (*lines, *defined) if label_key(line.label) not in sheet.labels
    ]
    token = with_sheet(token, rest, rules).with_stats(sheet.stats | _most_fate(rest, game))
    noted = set(token.notes.splitlines())
    rolls = palette_rolls(
        [each for each in commands if each.text not in sheet.palette_lines], rules, token.stats
    )
    left = SheetLine(_("Chat palette"), "\n".join(line.text for line in rolls.left))
    token = replace(
        token.with_stats(rolls.stats),
        size=sheet.size or token.size,
        speed_ft=sheet.speeds,
        element=sheet.element,
        abilities=with_distinct_names([*rolls.abilities, *sheet.abilities]),
        notes="\n".join(filter(None, [token.notes, left.value and left.text])),
    )
    not_understood = (
        *(line.text for line in rest if line.text in noted and _is_figure(line)),
        *(line.text for line in rolls.left if line.is_command),
        *reminders(token.abilities, rules),
    )
    source_text = "\n".join([token.name, *_in_rows(lines), "", palette]).strip()
    return SheetReading(token, not_understood, game, sheet.side, _source_id(figures), source_text)


def _in_rows(lines: Iterable[SheetLine]) -> Iterator[str]:
    """Yields a sheet's lines as text, with short ones side by side."""
    texts = (line.text if line.value else line.label for line in lines if line.value or line.group)
    for is_short, run in groupby(texts, lambda text: len(text) <= _SHORT_LINE and "\n" not in text):
        alike, across = list(run), _SHORT_LINES_A_ROW if is_short else 1
        yield from ("   ".join(alike[start : start + across]) for start in range(0, len(alike), across))


def _source_id(figures: SheetFigures) -> str:
    found = _YTSHEET_ID.search(figures.text("URL"))
    return f"ytsheet:{found[1]}" if found else ""


def _worked_out(line: SheetLine, figures: SheetFigures) -> SheetLine:
    if label_key(line.label) in _TEMPORARY_HP:
        # Its maximum is only the length of a slider.
        return line._replace(most="")
    is_formula = line.label and re.search("[{｛]", line.value)
    value = whole_number(figures.expanded(line.value) or "") if is_formula else None
    return line if value is None else line._replace(value=str(value))


def _most_fate(lines: Iterable[SheetLine], game: str) -> dict[str, int]:
    """Returns the maximum of Fate, by which a later import knows how much has been spent."""
    maximums = (whole_number(line.most) for line in lines if label_key(line.label) == "フェイト")
    most = next(filter(None, maximums), None)
    return {"max-fate": most} if most and game == arianrhod.RULES else {}


def _is_figure(line: SheetLine) -> bool:
    is_personal = label_key(line.label) in ("", "年齢", "身長", "体重")
    return not is_personal and (whole_number(line.value) is not None or "{" in line.value)


def with_distinct_names(abilities: Iterable[Ability]) -> tuple[Ability, ...]:
    """Numbers the second of one name, since uses are counted by name. An exact copy is left out."""
    named: dict[str, list[Ability]] = {}
    distinct = []
    for ability in abilities:
        earlier = named.setdefault(ability.name, [])
        if ability not in earlier:
            earlier.append(ability)
            numbered = {"name": f"{ability.name} {len(earlier)}", "name_ja": ""}
            distinct.append(ability.model_copy(update=numbered) if earlier[1:] else ability)
    return tuple(distinct)


def reminders(abilities: Iterable[Ability], rules: RuleSet) -> Iterator[str]:
    """Yields the name of each ability that the board cannot run, or the part of it that is left to the GM."""
    for ability in abilities:
        name = ability_name(ability, rules)
        if not ability.do and not ability.effects:
            yield name
        elif ability.listed_kind != "spell":
            left = [step.remind for step in ability.steps if isinstance(step, RemindStep)]
            if left:
                yield _("{name}: {what}").format(name=name, what=" ".join(left))
