"""An engagement is one place, and a move is shown in whole metres."""

import pytest

from masume.core.game.attack_actions import OverruleCover
from masume.core.game.turn_actions import ToggleSpent
from masume.core.model.abilities import Ability
from masume.core.model.sheet import Attack
from masume.core.play import moves
from masume.core.play.approach import approach
from support.table import creature, foe, hero


def chain(table):
    """The hero a is engaged with c only by way of b."""
    return table(hero(action_value=9), foe(), foe("c", (3, 1)), foe("d", (5, 1)))


def test_melee_reaches_everyone_in_the_engagement_and_nobody_else(table):
    game = chain(table)
    assert game.odds(target="c")["allowed"] and not game.odds(target="d")["allowed"]


def test_melee_reaches_round_a_corner_unless_the_gm_rules_total_cover(table):
    rows = "..... .###. ....."
    game = table(hero(at=(2, 0)), foe(at=(1, 0)), foe("c", (0, 0)), foe("d", (0, 1)), rows=rows)
    game.put(foe("e", (0, 2)), foe("f", (1, 2)), foe("g", (2, 2)))
    assert game.ruling(Attack(), target="g").sight.cover == "total"
    assert game.odds(target="g")["allowed"] and not game.odds("ranged", target="g")["allowed"]
    assert not game.submit(OverruleCover(token="a", target="g", cover="total")).odds(target="g")["allowed"]


def test_a_step_within_the_engagement_is_a_move_and_leaves_the_major_action(table):
    game = chain(table).begin()
    assert not game.engine.route_notes(game.referee, game["a"], game.route("a", (2, 0)))
    assert game.walk("a", (2, 0)).walk("a", (3, 0))["a"].spent.actions == ("minor", "move")
    assert game.walk("a", (0, 0))["a"].spent.actions == ("minor", "move", "major", "disengage")


def test_a_step_within_the_engagement_meets_no_blockade(table):
    game = table(hero(action_value=9), foe("b", (2, 1), "blocking")).begin()
    assert (game.walk("a", (2, 0))["a"].at, game.asked) == ((2, 0), [])
    assert (game.walk("a", (5, 0))["a"].at, game.asked) == ((2, 0), [("check", "a")])


def test_a_step_within_the_engagement_that_it_has_disengaged_to_needs_nothing_more(table):
    game = table(hero(action_value=9), foe(), foe("c", (1, 5))).begin().walk("a", (1, 4)).walk("a", (2, 4))
    assert "disengaging" not in game.lines[-1] and game["a"].spent.actions == ("major", "disengage")


def test_a_step_that_leaves_one_of_two_enemies_is_disengaging(table):
    game = table(hero(action_value=9), foe(), foe("c", (0, 1))).begin()
    assert "disengage" in game.walk("a", (2, 0))["a"].spent.actions


@pytest.mark.parametrize("action_value", range(16))
def test_a_move_is_shown_as_action_value_plus_five_metres(table, action_value):
    game = table(hero(action_value=action_value))
    rules, left = game.referee.rules, game.budget("a")
    assert rules.length(rules.whole_move(left.move)) == f"{action_value + 5} m"
    assert rules.length(left.shown_left(rules)) == f"{action_value + 5} m"


def test_what_a_move_costs_and_leaves_are_whole_metres_that_add_up(table):
    game = table(hero(action_value=8)).begin()
    rules, route = game.referee.rules, game.route("a", (3, 2))
    assert sum(int(game.say(line).split()[0]) for line in moves.itemise(rules, route)) == 4
    assert "(4 m from" in game.walk("a", (3, 2)).lines[-1]
    assert rules.length(game.budget("a").shown_left(rules)) == "9 m"


def test_the_log_shows_a_full_move_as_its_whole_metres(table):
    assert "(13 m from" in table(hero(action_value=8)).begin().walk("a", (9, 2)).lines[-1]


def test_a_flyer_well_overhead_is_not_in_the_engagement(table):
    game = table(hero(), foe(mode="fly", elevation=8))
    assert not game.odds()["allowed"] and game.edit_sheet("b", elevation=0).odds()["allowed"]


def test_a_rider_is_engaged_with_whoever_stands_by_its_mount(table):
    game = table(hero(mount="m"), creature("m", (1, 1), size="large"), foe(at=(3, 2)))
    assert game.engine.reaches(game.referee, game["a"], game["b"])


def test_a_move_up_to_a_foe_is_offered_only_while_it_leaves_the_major_action(table):
    strike = Ability.model_validate({"name": "Strike", "action": "major", "do": [{"attack": ""}]})

    def offered(game):
        return approach(game.referee, game["a"], strike, game["c"])

    free = table(hero(action_value=9), foe("c", (5, 1))).begin()
    assert offered(free).at == (4, 1)
    assert offered(free.submit(ToggleSpent(token="a", action="minor"))) is None
    assert offered(table(hero(action_value=9), foe(), foe("c", (5, 1))).begin()) is None
