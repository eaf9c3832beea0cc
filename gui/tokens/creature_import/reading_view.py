"""Shows an imported creature as the board will run it, under what was not understood."""

import html
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QTextBrowser

from masume.core.formats.creatures.imported import ImportedCreature
from masume.core.i18n import _
from masume.core.model.abilities import Ability
from masume.core.model.map import Map
from masume.core.model.tokens import Token
from masume.core.play.stat_block import stat_block
from masume.core.rules.referee import Referee
from masume.core.spelling import shortened
from masume.gui import theme
from masume.gui.tokens.ability_views import ability_html

_LONGEST_LINE = 160
_LONGEST_NOTES = 20_000


class ReadingView(QTextBrowser):
    """This shows a creature's stat block. All that came from a file is escaped."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(_("What was understood"))
        self.setOpenLinks(False)
        self.document().setDocumentMargin(10)

    def show_creature(self, creature: ImportedCreature, rules: str, house_rules: str) -> None:
        source = " ".join(creature.source_text.split())
        abilities = tuple(_without_text_of(source, each) for each in creature.token.abilities)
        token = replace(creature.token, id="t1", at=(0, 0), picture=None, abilities=abilities)
        alone = replace(Map.blank(token.span, token.span), rules=rules, house_rules=house_rules).put(token)
        self.setHtml("".join(_paragraphs(Referee(alone), token, creature.not_understood)))


def _without_text_of(source: str, ability: Ability) -> Ability:
    """An ability that has been read need not repeat the wording that stands beside it."""
    is_repeated = (ability.do or ability.effects) and " ".join(ability.text.split()) in source
    return ability.model_copy(update={"text": ""}) if is_repeated else ability


def _span(text: str, colour: str = "text", style: str = "") -> str:
    escaped = html.escape(text).replace("\n", "<br>")
    return f"<span style='color:{theme.colour(colour).name()};{style}'>{escaped}</span>"


def _paragraph(content: str, above: int = 4) -> str:
    return f"<p style='margin-top:{above}px;margin-bottom:0'>{content}</p>" if content else ""


def _heading(text: str, colour: str = "secondary") -> str:
    return _paragraph(_span(text, colour, "font-weight:600"), 12)


def _figures(figures: Iterable[tuple[str, str]]) -> str:
    pairs = (
        f"<nobr>{_span(label, 'secondary')}&nbsp;{_span(value, style='font-weight:600')}</nobr>"
        for label, value in figures
    )
    return _paragraph("&nbsp;&nbsp; ".join(pairs))


def _briefly(left: str, names: Iterable[str]) -> str:
    """An ability's reminder stands in full further down, so its name is enough here."""
    led = (name for name in names if left.startswith(_("{name}: {what}").format(name=name, what="")))
    return max(led, key=len, default=left)


def _paragraphs(referee: Referee, token: Token, not_understood: Sequence[str]) -> Iterator[str]:
    block = stat_block(referee, token)
    name = _span(token.name, style="font-size:large;font-weight:600")
    yield _paragraph(f"{name}&nbsp; {_span(block.subtitle, 'secondary')}", 0)
    for lines in (block.figures, block.scores):
        if lines and lines is block.scores and not referee.rules.checks:
            # These are saves under 5e, which would otherwise be taken for its modifiers.
            yield _paragraph(_span(referee.rules.word(referee.rules.sheet.abilities_title), "secondary"), 0)
        yield _figures((line.label, line.value) for line in lines)
    yield _figures(
        (each.label, str(each.left) if each.most is None else f"{each.left}/{each.most}")
        for each in block.counters
    )
    for line in block.details:
        yield _paragraph(f"{_span(line.label, 'secondary')}&nbsp; {_span(line.value)}")
    if not_understood:
        yield _heading(_("Left to you, as reminders or in its notes"), "accent_text")
        names = [entry.text.name for section in block.sections for entry in section.entries]
        brief = (shortened(_briefly(each, names), _LONGEST_LINE) for each in not_understood)
        marked = (f"✎\N{NO-BREAK SPACE}{each}" for each in brief)
        yield _paragraph("&nbsp;&nbsp; ".join(_span(each, "accent_text") for each in marked))
    for section in block.sections:
        yield _heading(section.title)
        yield from (_paragraph(ability_html(entry.text)) for entry in section.entries)
    if block.notes:
        yield _heading(_("Notes"))
        yield _paragraph(_span(shortened(block.notes, _LONGEST_NOTES)))
