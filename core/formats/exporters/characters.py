"""This module writes a token as a character sheet, for Udonarium and CCFOLIA."""

import json
from typing import NamedTuple

from masume.core.formats.exporters.chat_palette import chat_palette
from masume.core.formats.exporters.text import brief, one_line, plain
from masume.core.i18n import _
from masume.core.model.abilities import Ability, RemindStep
from masume.core.model.effects import ReminderEffect
from masume.core.model.map import Map
from masume.core.model.names import name_of
from masume.core.model.tokens import Token
from masume.core.rules.ability_text import ability_name
from masume.core.rules.ability_text.terms import english_or_japanese
from masume.core.rules.loading import rules_of
from masume.core.rules.ruleset import RuleSet, dice_key

CELLS_A_SQUARE = 2
"""CCFOLIA's cells are 24 pixels wide, which is too small for a piece."""
_RESOURCES = {"mp": "max-mp", "fate": ""}
"""These are stats that are spent in play under any rule set, and those that hold their maximums."""
_COLOURS = {"party": "#5cb3f0", "enemy": "#f0705a", "neutral": "#888888"}


class Resource(NamedTuple):
    """A resource, such as hit points, has a present value and a maximum."""

    label: str
    value: int
    most: int


class ExportedCharacter(NamedTuple):
    """This holds what Udonarium and CCFOLIA are told of one token."""

    name: str
    resources: list[Resource]
    stats: list[tuple[str, int]]
    memo: str
    commands: list[str]
    """These are the lines of the chat palette."""


def character_of(map_: Map, token: Token, for_players: bool) -> ExportedCharacter:
    rules = rules_of(map_)
    stats = token.all_stats if token.action_value else token.stats
    spent = _RESOURCES | {key: counter.most or "" for key, counter in rules.counters.items()}
    spent |= {key.removeprefix("max-"): key for key in stats if key.startswith("max-")}
    resources = []
    hp, most = token.health.hp, token.health.max_hp
    # A rough gauge in the players' copy is held as quarters, which are no hit points.
    rough = for_players and token.side != "party" and map_.options.enemy_hp != "exact"
    if (hp is not None or most is not None) and not rough:
        resources.append(_resource("HP", hp, most))
    resources += [
        _resource(_label(rules, now), stats.get(now), stats.get(top))
        for now, top in spent.items()
        if now in stats or top in stats
    ]
    resource_keys = {*spent, *spent.values()}
    as_on_the_sheet = dict.fromkeys(
        [*rules.stats, *rules.abilities, *map(dice_key, rules.check_dice), *stats]
    )
    other_stats = [
        (_label(rules, key), stats[key])
        for key in as_on_the_sheet
        if key in stats and key not in resource_keys
    ]
    conditions = ", ".join(rules.term(condition.name) for condition in token.conditions)
    lines = [
        conditions,
        token.notes,
        *(f"{ability_name(each, rules)}: {words}" for each in token.abilities if (words := _own_words(each))),
    ]
    lines += [f"{item.name} ×{item.count} {item.text}".strip() for item in token.items]
    memo = plain("\n".join(line for line in lines if line))
    return ExportedCharacter(one_line(token.label), resources, other_stats, memo, chat_palette(map_, token))


def _own_words(ability: Ability) -> str:
    """Returns an ability's text and its reminders, which are what no roll of the palette can say."""
    steps = (
        english_or_japanese(step.remind, step.ja) for step in ability.steps if isinstance(step, RemindStep)
    )
    effects = (effect.text for effect in ability.effects if isinstance(effect, ReminderEffect))
    return " ".join(filter(None, dict.fromkeys([ability.text, *steps, *effects])))


def _label(rules: RuleSet, key: str) -> str:
    for check in rules.check_dice:
        if key == dice_key(check):
            return _("{check} dice").format(check=_label(rules, check))
    term = one_line(rules.term(key))
    return (
        _("{ability} save").format(ability=term) if key in rules.abilities and rules.areas == "save" else term
    )


def _resource(label: str, value: int | None, most: int | None) -> Resource:
    return Resource(label, (most or 0) if value is None else value, (value or 0) if most is None else most)


def for_ccfolia(map_: Map, token: Token, for_players: bool) -> str:
    """Returns what CCFOLIA takes from the clipboard: one character, on one line."""
    character = character_of(map_, token, for_players)
    slot = map_.fight and map_.fight.slot_of(token.id)
    rolled = slot.initiative if slot else None
    params = [(label, str(value)) for label, value in character.stats]
    # The width does not tell: a large creature's is also the one that CCFOLIA gives to everybody.
    if token.size != "medium":
        params.append((_("Size"), name_of("size", token.size)))
    data = {
        "name": character.name,
        "memo": character.memo,
        "initiative": token.action_value if rolled is None else brief(rolled),
        "status": [
            {"label": resource.label, "value": resource.value, "max": resource.most}
            for resource in character.resources
        ],
        "params": [{"label": label, "value": value} for label, value in params],
        "commands": "\n".join(character.commands),
        "width": token.span * CELLS_A_SQUARE,
        "height": token.span * CELLS_A_SQUARE,
        "color": _COLOURS[token.side],
        "secret": not for_players and token.side != "party",
    }
    return json.dumps({"kind": "character", "data": data}, ensure_ascii=False)
