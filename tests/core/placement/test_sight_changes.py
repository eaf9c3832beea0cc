"""Sight and light that are taken over from the map before equal those that are traced afresh."""

from dataclasses import replace

import pytest
from hypothesis import given, settings

from masume.core.model.features import Light
from masume.core.model.fog import Lamp
from masume.core.model.grid import UNIT, Rect
from masume.core.model.layers import Obstacle
from masume.core.model.map import Map, Options
from masume.core.model.tokens import Token
from masume.core.model.walls import OPENING_KINDS, Wall
from masume.core.placement import visibility_masks
from masume.core.placement.map_index import MapIndex
from masume.core.placement.visibility_masks import light_mask, sight_mask
from masume.core.rules.referee import Referee
from support.strategies import random_point, random_square, random_terrain, random_wall, scenes


def line(name, start, end, kind="wall", **more):
    return Wall(name, tuple((x * UNIT, y * UNIT) for x, y in (start, end)), kind, **more)


def changed(dice, map_, patch):
    wall = dice.choice(list(map_.walls.values()))
    match dice.randrange(8):
        case 0:
            return random_terrain(dice, map_, Rect(*random_square(dice, patch), 1, 1), 0.7)
        case 1:
            return map_.put(random_wall(dice, patch, f"w{dice.randrange(4)}"))
        case 2 if not wall.opens:
            return map_.with_items(remove=[wall])
        case 3 | 4:
            obstacle = map_.painted.obstacle.copy()
            dab = Rect(*random_square(dice, patch), dice.randint(1, 2), dice.randint(1, 2))
            obstacle[dab.slices] = dice.choice((Obstacle.NONE, Obstacle.FULL_SOFT, Obstacle.IMPASSABLE))
            return map_.with_layer("obstacle", obstacle)
    door = dice.choice([each for each in map_.walls.values() if each.opens])
    return map_.put(replace(door, open=not door.open))


@settings(max_examples=25)
@given(scenes())
def test_sight_and_light_after_a_change_equal_a_fresh_trace(scene):
    dice, patch = scene.dice(), scene.patch
    doors = [replace(random_wall(dice, patch, f"d{n}"), kind=dice.choice(OPENING_KINDS)) for n in range(3)]
    x = dice.randrange(patch.x + 1, patch.right)
    map_ = scene.map.put(*doors, line("screen", (x, patch.y), (x, patch.bottom - dice.randrange(2))))
    spots = [random_point(dice, patch, dice.choice((UNIT // 2, 1))) for _lamp in range(3)]
    lamps = [Lamp(spot, 1, dice.choice((0.5, 2, 8)), "#ffffff") for spot in spots]

    def answers(index):
        sights = [sight_mask(index, map_.tokens[name], False) for name in "ab"]
        return sights, [light_mask(index, lamp, with_rock) for lamp in lamps for with_rock in (False, True)]

    index = MapIndex(map_)
    answers(index)
    for _change in range(5):
        map_ = changed(dice, map_, patch)
        index = index.at(map_)
        if dice.random() < 0.8:
            assert answers(index) == answers(MapIndex(map_))


@pytest.fixture
def two_rooms():
    """A hero and a lamp are in the left room, and the door is in the far wall of the right one."""
    walls = line("between", (5, 0), (5, 9)), line("door", (8, 4), (8, 5), "door")
    return Map.blank(14, 9).put(Token("a", (2, 4)), *walls), Lamp((2 * UNIT, 4 * UNIT), 4, 9, "#ffffff")


def test_a_door_behind_a_wall_leaves_the_very_same_sight_and_light(two_rooms):
    map_, lamp = two_rooms

    def masks(index):
        return (
            sight_mask(index, map_.tokens["a"], False),
            light_mask(index, lamp),
            light_mask(index, lamp, True),
        )

    index = MapIndex(map_)
    before = masks(index)
    after = masks(index.at(map_.put(replace(map_.walls["door"], open=True))))
    assert [new is old for new, old in zip(after, before, strict=True)] == [True] * 3


def test_only_the_lines_through_a_door_are_tested_again(two_rooms, monkeypatch):
    map_ = two_rooms[0].with_items(remove=[two_rooms[0].walls["between"]])
    index, tested, unblocked = MapIndex(map_), [], visibility_masks.unblocked
    assert not sight_mask(index, map_.tokens["a"], False).touches(Rect(9, 4, 1, 1))

    def counting(map_index, eye, area, wanted, blocking):
        tested.append(int(wanted.sum()))
        return unblocked(map_index, eye, area, wanted, blocking)

    monkeypatch.setattr(visibility_masks, "unblocked", counting)
    index = index.at(map_.put(replace(map_.walls["door"], open=True)))
    assert sight_mask(index, map_.tokens["a"], False).touches(Rect(9, 4, 1, 1))
    assert tested == [8]


def test_only_the_lines_through_a_dab_are_tested_again(monkeypatch):
    map_ = Map.blank(14, 9).put(Token("a", (2, 4)))
    index, tested, unblocked = MapIndex(map_), [], visibility_masks.unblocked
    sight_mask(index, map_.tokens["a"], False)

    def counting(map_index, eye, area, wanted, blocking):
        tested.append(int(wanted.sum()))
        return unblocked(map_index, eye, area, wanted, blocking)

    monkeypatch.setattr(visibility_masks, "unblocked", counting)
    obstacle = map_.painted.obstacle.copy()
    obstacle[4, 11] = Obstacle.FULL_HARD
    index = index.at(map_.with_layer("obstacle", obstacle))
    assert not sight_mask(index, map_.tokens["a"], False).squares[4, 12:].any()
    assert tested == [3]


def test_many_lamps_can_be_traced_a_few_at_a_time():
    lights = (Light(f"l{x}", (x + 0.5, 0.5), 1, 2) for x in range(5))
    referee = Referee(replace(Map.blank(6, 2), options=Options(light="dark")).put(*lights))
    rounds = [referee.drawn_pools_so_far(referee.map.bounds, 2) for _round in range(3)]
    assert [(len(pools), is_all) for pools, is_all in rounds] == [(2, False), (4, False), (5, True)]
    assert rounds[-1][0] == referee.drawn_pools_in(referee.map.bounds)
