"""A prop brings its rules and its light, and they move and go with it."""

import itertools
import math
from dataclasses import replace

import numpy as np

from masume.core.editing.check import check
from masume.core.editing.drawing.features import feature_under, new_prop, place, posed, without_feature
from masume.core.editing.drawing.scatter import scatter
from masume.core.editing.drawing.shape_edits import new_shape
from masume.core.editing.patch import Patch
from masume.core.model.grid import square_at
from masume.core.model.laid_rules import rule_source
from masume.core.model.layers import GroundMaterial, Obstacle, Surface
from masume.core.model.map import Map
from masume.core.model.prop_rules import PropLight, PropRule
from masume.core.rules.narrator import Narrator
from support.shapes import drawn, room, tower, with_door
from support.table import Table, hero

BLANK = Map.blank(20, 20)
RULE = PropRule(Obstacle.SMALL_HARD, difficult=True, light=PropLight(2, 4))


def bench(centre, angle=0, **fields):
    return posed(replace(new_prop("bench", centre, angle), rule=RULE, **fields), size=(3, 0.8))


def covered(map_):
    return {(x, y) for y, x in np.argwhere(map_.terrain.obstacle).tolist()}


def test_the_rules_and_the_light_move_turn_and_go_with_the_prop():
    map_ = place(BLANK, bench((4.5, 4.5)))
    prop = map_.features["f1"]
    assert covered(map_) == {(3, 4), (4, 4), (5, 4)}
    assert map_.terrain.surface[4, 3] == Surface.ROUGH
    assert rule_source(map_, (3, 4), "obstacle") is prop
    moved = place(map_, posed(prop, (9.5, 9.5), angle=90))
    assert covered(moved) == {(9, 8), (9, 9), (9, 10)}
    assert [(light.at, light.dim) for light in moved.lights.values()] == [((9.5, 9.5), 4)]
    undone = Patch.between(map_, moved).reversed().applied(moved)
    assert (undone, undone.terrain) == (map_, map_.terrain)
    assert without_feature(moved, moved.features["f1"]) == BLANK


def test_a_prop_between_centres_rules_its_own_square_and_the_stronger_rule_wins():
    pillar = posed(new_prop("pillar", (4.1, 4.1)), size=(0.4, 0.4))
    map_ = place(place(BLANK, pillar), bench((4.5, 4.5)))
    assert map_.terrain.obstacle[4, 3:6].tolist() == [
        Obstacle.SMALL_HARD,
        Obstacle.IMPASSABLE,
        Obstacle.SMALL_HARD,
    ]
    assert feature_under(map_, (4.15, 4.2), ["prop"]).prop == "pillar"


def test_a_change_to_a_props_light_is_kept_on_the_prop():
    map_ = place(BLANK, bench((4.5, 4.5)))
    (light,) = map_.lights.values()
    off = map_.put(replace(light, on=False))
    moved = place(off, posed(off.features["f1"], (8, 8)))
    assert [(each.on, each.at) for each in moved.lights.values()] == [(False, (8, 8))]
    assert map_.with_items(remove=[light]).features["f1"].rule.light is None


def test_a_secret_prop_brings_nothing_until_it_is_revealed():
    map_ = place(BLANK, bench((4.5, 4.5), secret=True))
    assert (map_.terrain, map_.lights) == (BLANK.terrain, {})
    revealed = map_.put(replace(map_.features["f1"], secret=False))
    assert (len(covered(revealed)), len(revealed.lights)) == (3, 1)


def test_a_move_that_changes_no_rule_keeps_the_very_same_terrain():
    map_ = place(drawn(room((1, 1), (9, 9))), bench((4.5, 4.5)))
    terrain = map_.terrain
    assert place(map_, posed(map_.features["f1"], (4.55, 4.5))).terrain is terrain


def test_scatter_repeats_overlaps_nothing_and_keeps_to_ground_like_its_start():
    map_ = drawn(new_shape("road", [(0, 10), (20, 10)]), room((2, 2), (6, 6)))
    models = [new_prop("boulder", (0, 0)), new_prop("barrel", (0, 0))]
    strewn = scatter(map_, models, (10, 10), 8, 0.8, seed=3, like=(12, 4))
    props = list(strewn.features.values())
    assert len(props) > 30
    assert len({prop.variant for prop in props}) > 25
    assert scatter(strewn, models, (10, 10), 8, 0.8, seed=3, like=(12, 4)) == strewn
    assert scatter(map_, models, (10, 10), 8, 0.8, seed=4, like=(12, 4)) != strewn
    assert {map_.terrain.material[square_at(prop.pose.centre)[::-1]] for prop in props} == {
        GroundMaterial.NONE
    }
    for one, other in itertools.combinations(props, 2):
        assert (
            math.dist(one.pose.centre, other.pose.centre) >= (min(one.pose.size) + min(other.pose.size)) / 2
        )


def test_the_check_passes_sound_shapes_and_finds_a_pillar_in_a_doorway():
    river, bridge = new_shape("river", [(16, -2), (16, 22)]), new_shape("bridge", [(13, 5), (19, 5)], width=2)
    map_ = drawn(room((4, 4), (11, 10), wall="timber"), tower((4, 4), 2.5), river, bridge)
    map_ = with_door(with_door(map_, (8.5, 10)), (5.8, 5.8))
    assert check(map_, "medium") == []
    found = check(place(map_, new_prop("pillar", (8.5, 9.5))), "medium")
    assert ("check.blocked-door", (8, 9)) in [(each.message.code, each.at) for each in found]


def test_the_check_passes_over_the_squares_that_a_cut_corner_halves():
    shut = drawn(new_shape("room", [(4, 2), (13, 2), (13, 10), (7, 10), (4, 7)]))
    assert [each.message.code for each in check(shut, "medium")] == ["check.cut-off"]
    assert check(with_door(shut, (9.5, 10)), "medium") == []


def test_a_table_is_climbed_over_and_a_barrel_is_passed():
    def step_onto(change):
        table = Table(hero(at=(1, 1))).edit(change)
        (step,) = table.route("a", (2, 1)).steps
        return step.cost, [Narrator(table.map).say(reason) for reason in step.reasons[1:]]

    counter = new_shape("counter", [(2.5, 0), (2.5, 3)])
    assert step_onto(lambda map_: place(map_, new_prop("table", (3, 1.5)))) == (
        2,
        ["Table is difficult: doubled"],
    )
    assert step_onto(lambda map_: place(map_, new_prop("barrel", (2.5, 1.5)))) == (1, [])
    assert step_onto(lambda map_: map_.put(replace(counter, id="s1")))[0] == 2
