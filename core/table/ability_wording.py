"""This module words a character's abilities for a seat, which is most of the work of its view."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from masume.core.game.player.deeds import Deed
from masume.core.i18n import _, language
from masume.core.model.abilities import Ability
from masume.core.model.effects import StatEffect
from masume.core.model.tokens import Token
from masume.core.play.abilities import first_choices
from masume.core.play.stat_block import ability_entry, ability_sections
from masume.core.play.wording import choice_name
from masume.core.rules.ability_text import AbilityText
from masume.core.rules.ability_text.targets import range_text
from masume.core.rules.ability_text.terms import Terms
from masume.core.rules.referee import Referee


class WordedAbility(NamedTuple):
    """These are the words of the ability that a deed uses."""

    deed_key: str
    section: str
    summary: str
    text: str
    choices: tuple[str, ...]


class AbilityWording:
    """This class keeps the words of one seat's abilities for as long as what they are made of stays."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, list[WordedAbility]]] = {}

    def of(self, referee: Referee, token: Token, deeds: Sequence[Deed]) -> list[WordedAbility]:
        """Returns the abilities in the stat block's order, and then those that any creature has."""
        abilities = {deed.key: deed.ability for deed in deeds if deed.ability}
        stat_effects = [effect for _held, effect in referee.status(token).effects(StatEffect)]
        figures = token.all_stats, token.health.max_hp, token.side, stat_effects
        inputs = language(), referee.rules, abilities, figures
        if token.id not in self._kept or self._kept[token.id][0] != inputs:
            self._kept[token.id] = inputs, list(_worded(referee, token, abilities))
        return self._kept[token.id][1]


def _summary(referee: Referee, ability: Ability, words: AbilityText, choices: tuple[str, ...]) -> str:
    """Returns the cost, main figures and range, less a closing condition that is named as the ability is."""
    figures, aim = words.summary.removesuffix(_(", ") + words.name), ability.target
    # One of many choices would pass for the only one.
    figures = "" if len(choices) > 1 and choices[0].startswith(figures) else figures
    is_ranged = aim is not None and (aim.range or 0) > referee.rules.per_square
    distance = range_text(aim, Terms(referee.rules)) if aim and is_ranged else ""
    return " · ".join(part for part in (words.cost, figures, distance) if part and part != words.name)


def _worded(referee: Referee, token: Token, abilities: dict[str, Ability]) -> Iterator[WordedAbility]:
    def worded(key: str, section: str, words: AbilityText) -> WordedAbility:
        choices = tuple(choice_name(each, referee.rules, token) for each in first_choices(abilities[key]))
        return WordedAbility(
            key, section, _summary(referee, abilities[key], words, choices), words.text, choices
        )

    unlisted = list(abilities)
    for section in ability_sections(referee, token):
        for entry in section.entries:
            key = next(each for each in unlisted if abilities[each] == entry.ability)
            unlisted.remove(key)
            yield worded(key, section.title, entry.text)
    for key in unlisted:
        yield worded(key, _("Other actions"), ability_entry(referee, token, abilities[key]).text)
