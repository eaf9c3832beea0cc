"""Turns a stat block into the items that its list shows, with each counter beside what it pays for."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from masume.core.i18n import _
from masume.core.model.abilities import Ability
from masume.core.model.tokens import Token
from masume.core.play.counters import LEGENDARY, USES, CounterState, counters_of
from masume.core.play.stat_block import AbilityEntry, Section, StatBlock
from masume.core.rules.ability_text import counter_name
from masume.core.rules.ability_text.describe import run_together
from masume.core.rules.referee import Referee
from masume.core.spelling import shortened

ItemKind = Literal["score", "counter", "text", "heading", "ability", "spell"]
_MOST_SPELLS_IN_FULL = 3
_LONGEST_NOTES = 3000


@dataclass(frozen=True)
class StatItem:
    """This is one item of the list. A `spell` shows only its name, so that many share a line."""

    kind: ItemKind
    title: str = ""
    aside: str = ""
    """This stands beside the title: an ability's cost, or a score's value."""
    text: str = ""
    reminder: str = ""
    """This is the part of an ability that the board leaves to the GM."""
    counter: CounterState | None = None
    ability: Ability | None = None
    ready: bool = True
    save: str = ""
    """A click on a score asks for this save."""

    @property
    def is_button(self) -> bool:
        return bool(self.save) or (self.ability is not None and not self.ability.is_passive)

    @property
    def spoken(self) -> str:
        """Returns in words all that the item shows, for a screen reader and for a spell's tooltip."""
        lines = [" · ".join(filter(None, [self.title, self.aside, count_text(self.counter)])), self.text]
        if self.reminder:
            lines.append(_("Left to you: {reminder}").format(reminder=self.reminder))
        if not self.ready:
            lines.append(_("It is spent, but a click still uses it."))
        return "\n".join(filter(None, lines))


def count_text(counter: CounterState | None) -> str:
    if counter is None:
        return ""
    return str(counter.left) if counter.most is None else f"{counter.left}/{counter.most}"


def stat_items(referee: Referee, token: Token, block: StatBlock) -> list[StatItem]:
    """Returns the items from top to bottom. What can be used comes before what is only read."""
    rules = referee.rules
    counters = {counter.key: counter for counter in counters_of(referee, token)}
    spells = sum(_is_spell(entry) for section in block.sections for entry in section.entries)
    brief = spells > _MOST_SPELLS_IN_FULL

    def rank(section: Section) -> tuple[bool, ...]:
        """What a condition grants is easily forgotten, so it leads. A caster's spells come next."""
        is_of_spells = brief and all(map(_is_spell, section.entries))
        return section.key != "granted", section.key == "traits", not is_of_spells

    listed = [
        item
        for section in sorted(block.sections, key=rank)
        for item in _section_items(section, counters, brief)
    ]
    placed = {item.counter.key for item in listed if item.counter}
    saves = rules.abilities if rules.areas == "save" else ()
    # Untitled, saving throws would be taken for the ability modifiers that a printed stat block has here.
    items = [StatItem("heading", rules.word(rules.sheet.abilities_title))] if saves and block.scores else []
    items += [
        StatItem("score", score.label, score.value, save=score.key if score.key in saves else "")
        for score in block.scores
    ]
    # The uses of what any creature can do are listed only once they are spent, to be given back.
    items += [
        StatItem("counter", counter_name(key, rules), counter=counter)
        for key, counter in counters.items()
        if key not in placed and (counter.ability is None or counter.left != counter.most)
    ]
    details = [_("{name}: {what}").format(name=each.label, what=each.value) for each in block.details]
    items += listed
    if details:
        items += [StatItem("heading", _("Details")), StatItem("text", text="\n".join(details))]
    if notes := block.notes.strip():
        items += [StatItem("heading", _("Notes")), StatItem("text", text=shortened(notes, _LONGEST_NOTES))]
    return items


def _is_spell(entry: AbilityEntry) -> bool:
    return entry.ability.listed_kind == "spell"


def _section_items(section: Section, counters: dict[str, CounterState], brief: bool) -> Iterator[StatItem]:
    yield StatItem("heading", section.title, counter=counters.get(_pool_of(section)))
    for entry in section.entries:
        sentences = entry.text.sentences
        yield StatItem(
            "spell" if brief and _is_spell(entry) else "ability",
            entry.text.name,
            entry.text.cost,
            run_together(each.text for each in sentences if not each.is_reminder),
            run_together(each.text for each in sentences if each.is_reminder),
            counters.get(f"{USES}{entry.ability.used_key}"),
            entry.ability,
            entry.ready,
        )


def _pool_of(section: Section) -> str:
    """Returns the key of the spell slots or the legendary actions that pay for a section, if any do."""
    for entry in section.entries:
        spend = entry.ability.spend
        if LEGENDARY in spend:
            return LEGENDARY
        if "slot" in spend and _is_spell(entry):
            return f"slot-{spend['slot']}"
    return ""
