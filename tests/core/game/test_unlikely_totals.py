"""A total that the dice cannot give is questioned."""

import pytest

from masume.core.game.action_types import read_action
from masume.core.game.open_questions import open_questions
from masume.core.game.unlikely_totals import doubt_about
from masume.core.play.possible_totals import range_of_amount
from support.game import SIXES_STATS
from support.lasting import ability
from support.table import SWORD, Table, die_shows, foe, hero


@pytest.mark.parametrize(
    ("notations", "doubled", "totals"),
    [
        (["2D6"], False, (2, 12)),
        (["2D+3"], False, (5, 15)),
        (["1d8+2", "d6"], True, (6, 30)),
        (["1d20", "-1", "-1d4"], False, (-4, 18)),
        (["4d6kh3"], False, None),
        (["(1d6+1)*2"], False, None),
        ([""], False, None),
    ],
)
def test_only_a_plain_sum_has_a_range(notations, doubled, totals):
    assert range_of_amount(notations, doubled) == totals


def unquestioned(table):
    roll = next(each.roll for each in open_questions(table.referee) if each.roll)
    fine = [n for n in range(40) if not doubt_about(table.referee, roll.model_copy(update={"total": n}))]
    return fine[0], fine[-1]


def test_an_attack_and_its_critical_damage_allow_for_the_bonuses_that_are_called_with_them():
    rage = ability("Rage", effects=[{"type": "roll", "on": ["damage"], "plus": 2}])
    table = Table(hero(abilities=[rage]), foe(hp=50, stats={"ac": 10})).attack(SWORD, by_hand=True)
    assert unquestioned(table) == (5, 24)
    assert unquestioned(table.roll(die_shows(20))) == (6, 20)


def test_a_save_without_a_bonus_is_not_questioned():
    for stats, totals in (({"dex": 3}, (4, 23)), ({}, (0, 39))):
        table = Table(hero(stats=stats), manual=frozenset({"rolls"}))
        table.submit(read_action({"do": "ask-for-saves", "token": "a", "ability": "dex"}))
        assert unquestioned(table) == totals


def test_twenty_is_questioned_for_two_six_sided_dice():
    table = Table(hero(stats=SIXES_STATS), foe(hp=20, stats=SIXES_STATS), rules="arianrhod")
    assert unquestioned(table.attack(SWORD, by_hand=True)) == (6, 16)
