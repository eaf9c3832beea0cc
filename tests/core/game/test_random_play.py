"""Plays every type of action at random, under each rule set, and checks what must hold whatever is played.

`MASUME_EXAMPLES` sets how much is played: there is one seed for every 12.
"""

import os
import random
from itertools import cycle, islice

import pytest

from masume.core.editing.document import Document
from masume.core.formats.native import masume_file
from masume.core.game.action import GM, Player, Redo, ReopenUse, Undo
from masume.core.game.action_types import ACTION_TYPES
from masume.core.game.game import Game, Refused
from masume.core.game.open_questions import open_questions
from masume.core.game.turn_actions import EndTurn, JoinFight
from masume.core.model.fight import AUTOMATIONS
from masume.core.model.floors import floor_numbers
from masume.core.model.map import DIAGONALS, FOG_MODES
from masume.core.model.questions import (
    AreaQuestion,
    CheckQuestion,
    DamageQuestion,
    PromptQuestion,
    SaveQuestion,
    UseQuestion,
)
from masume.core.placement.areas import floor_of
from masume.core.play import areas, checks
from masume.core.play.action_option import ForQuestion
from masume.core.play.damage_ruling import damage_due
from masume.core.play.questions import is_open
from masume.core.play.use_card import use_card
from masume.core.rules.loading import load_ruleset
from masume.core.rules.ruleset import RULESETS
from support.random_actions import (
    GENERATORS,
    LEAD_UPS,
    ROWS,
    action_of_type,
    random_action,
    starting_items,
    with_background,
    with_floors,
)
from support.table import Table, through_json, unworded

SEEDS = range(max(1, int(os.environ.get("MASUME_EXAMPLES", "60")) // 12))
STEPS = 80
MOST_GAMES = 60


def random_table(rules, rng, floors):
    table = Table(
        *starting_items(load_ruleset(rules), rng),
        rows=ROWS,
        rules=rules,
        rule=rng.choice(DIAGONALS),
        manual=tuple(sorted(rng.sample(AUTOMATIONS, rng.randint(0, 3)))),
        fog=rng.choice(FOG_MODES),
        penalty=rng.choice(["minus-2", "disadvantage"]),
        height_sight=rng.random() < 0.3,
    )
    if floors:
        table.document = Document(with_floors(table.map))
        table.game = Game(table.document)
    return table


def messages_of(question):
    match question:
        case PromptQuestion():
            return [question.title, *question.notes]
        case CheckQuestion():
            return [reason for roll in question.rolls for reason in roll.reasons]
        case DamageQuestion() | SaveQuestion() if question.result:
            return [question.result]
    return []


def messages_on(card):
    targets = [target for part in card.parts for target in part.targets]
    return [
        card.title,
        *card.warnings,
        *(each for part in card.parts for each in part.reminders),
        *(each for target in targets for each in (*target.outcomes, *target.details)),
        *(each for roll in card.rolls for each in filter(None, (roll.label, roll.working))),
        *(modifier.reason for roll in card.rolls for modifier in roll.modifiers),
        *(each for amount in card.amounts for each in (amount.label, *amount.working)),
    ]


def show_questions(table):
    """Asks what the window and a script ask in order to show each question, and checks its wording."""
    referee = table.referee
    shown = [question.to_json()["id"] for question in open_questions(referee)]
    assert len(set(shown)) == len(shown)
    for question in table.map.questions.values():
        assert [each.code for each in messages_of(question) if table.say(each).startswith(each.code)] == []
        if not is_open(referee, question):
            continue
        table.options_in(ForQuestion(question))
        match question:
            case UseQuestion():
                words = messages_on(use_card(referee, question))
                assert [each.code for each in words if table.say(each).startswith(each.code)] == []
            case CheckQuestion():
                checks.verdict(referee, question)
            case DamageQuestion():
                damage_due(referee, question)
            case AreaQuestion():
                areas.rollable(referee, question)
                for target in question.targets:
                    areas.due_from_area(referee, question, target)


def check_floors(table):
    """A rider is on its mount's floor, and an area on that of the token that it comes from."""
    tokens = table.map.tokens
    for token in tokens.values():
        assert token.floor in floor_numbers(table.map)
        assert token.floor == tokens.get(token.mount, token).floor
    for area in table.map.areas.values():
        assert area.floor == floor_of(table.referee.map_index, area)


def history_of(document):
    return [list(document.steps(backward)) for backward in (True, False)]


class RandomGame:
    """Plays one game, and takes each type of action that is accepted out of `unaccepted`."""

    def __init__(self, rules, rng, unaccepted, floors=False):
        self.table, self.rng, self.unaccepted = random_table(rules, rng, floors), rng, unaccepted
        self.first_map, self.question_ids = self.table.map, set()

    def play(self):
        table = self.table
        if self.rng.random() < 0.3:
            table.edit(with_background)
        if self.rng.random() < 0.7:
            self.submit(GM, JoinFight(tokens=tuple(table.map.tokens)))
            self.submit(GM, EndTurn())
        for step in range(1, STEPS + 1):
            if self.unaccepted:
                self.try_out(self.rng.choice(self.unaccepted))
            action = random_action(ACTION_TYPES, table.referee, self.rng)
            by_a_player = self.rng.random() < 0.15
            self.submit(Player(self.rng.choice("abc")) if by_a_player else GM, action)
            if step % 5 == 0:
                assert masume_file.loads(masume_file.dumps(table.map)).map == table.map

    def try_out(self, wanted_type):
        for action_type in [*LEAD_UPS.get(wanted_type, []), wanted_type]:
            if action := action_of_type(action_type, self.table.referee, self.rng):
                self.submit(GM, action)

    def submit(self, actor, action):
        table = self.table
        assert through_json(action) == action
        before, history = table.map, history_of(table.document)
        result = table.game.submit(actor, action)
        if isinstance(result, Refused):
            assert result.code and result.reason, action
            assert table.map is before and history_of(table.document) == history, action
            return
        if type(action) in self.unaccepted:
            self.unaccepted.remove(type(action))
        new_ids = set(table.map.questions) - set(before.questions)
        # Undo, redo and reopening bring back the very question that had the id.
        assert isinstance(action, Undo | Redo | ReopenUse) or not new_ids & self.question_ids, action
        self.question_ids |= new_ids
        assert not unworded(table.map), action
        assert not any(table[token_id].hidden for token_id in table.document.players_map.tokens), action
        show_questions(table)
        check_floors(table)


def check_history(table, first):
    """Checks that undo leads back to the first map, and redo from there to the last."""
    last, steps = table.map, 0
    while table.document.undo():
        steps += 1
    assert table.map == first
    for _step in range(steps):
        assert table.document.redo()
    assert table.map == last


def test_every_type_of_action_has_a_generator():
    assert set(GENERATORS) == set(ACTION_TYPES)


@pytest.mark.parametrize(("seed", "every_type"), [(0, False), *((seed, True) for seed in SEEDS)])
def test_random_play(seed, every_type):
    """Plays a game under each rule set, and with `every_type` goes on until each type has been accepted."""
    rng, unaccepted = random.Random(seed), list(ACTION_TYPES) if every_type else []
    for number, rules in enumerate(islice(cycle(RULESETS), MOST_GAMES), 1):
        game = RandomGame(rules, rng, unaccepted)
        game.play()
        check_history(game.table, game.first_map)
        if number >= len(RULESETS) and not unaccepted:
            break
    assert unaccepted == []


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("rules", RULESETS)
def test_random_play_on_floors(rules, seed):
    game = RandomGame(rules, random.Random(seed), list(ACTION_TYPES), floors=True)
    game.play()
    check_history(game.table, game.first_map)
