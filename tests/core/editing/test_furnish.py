import math
from dataclasses import replace
from itertools import combinations

import pytest
import shapely

from masume.core.editing.check import check, without_doors
from masume.core.editing.drawing.clips import paste
from masume.core.editing.drawing.features import place, posed
from masume.core.editing.drawing.selection import lift
from masume.core.editing.furnish import ROOM_KINDS, furnish
from masume.core.editing.furnish.layout import ground_under
from masume.core.editing.furnish.room_plan import room_at
from masume.core.errors import Refusal
from masume.core.formats.native.masume_file import dumps, loads
from masume.core.model.features import Feature
from masume.core.model.grid import to_point
from masume.core.model.layers import Obstacle, Surface
from masume.core.model.map import Map
from masume.core.model.prop_catalogue import CATALOGUE
from masume.core.model.tokens import Token
from masume.core.model.walls import Wall
from masume.core.placement.map_index import MapIndex
from masume.core.placement.movement import reachable
from masume.core.placement.travel import Travel, Traveller


def walled(*lines, size=(14, 12)):
    walls = [Wall(f"w{n}", tuple(map(to_point, points)), kind) for n, (kind, points) in enumerate(lines)]
    return Map.blank(*size).put(*walls)


HALL = walled(
    ("wall", [(2, 5), (2, 2), (5, 2)]),
    ("window", [(5, 2), (7, 2)]),
    ("wall", [(7, 2), (11, 2), (11, 5)]),
    ("door", [(11, 5), (11, 6)]),
    ("wall", [(11, 6), (11, 9), (2, 9), (2, 6)]),
    ("secret-door", [(2, 6), (2, 5)]),
)
RING = [(7 + 4 * math.cos(n * math.tau / 48), 6 + 4 * math.sin(n * math.tau / 48)) for n in range(1, 48)]
TOWER = walled(("wall", RING), ("door", [RING[-1], RING[0]]))
SLANTED = walled(("wall", [(5, 9.5), (1, 6), (6, 1), (12, 6), (7, 11), (6, 10.3)]))
ROOMS = {"hall": HALL, "tower": TOWER, "slanted, with a gap": SLANTED}


def standing(map_):
    return [ground_under(prop) for prop in map_.features.values() if CATALOGUE[prop.prop].layer != "flat"]


def test_every_recipe_names_props_of_the_catalogue():
    groups = [group for kind in ROOM_KINDS.values() for group in kind.groups]
    assert {name for group in groups for piece in group.pieces for name in piece.props.split()} <= {
        *CATALOGUE
    }


@pytest.mark.parametrize("room", ROOMS)
@pytest.mark.parametrize("kind", ROOM_KINDS)
def test_furniture_stands_apart_within_the_walls_and_clear_of_the_doorways(kind, room):
    plan, map_ = room_at(ROOMS[room], (7, 6)), furnish(ROOMS[room], (7, 6), kind, 1)
    bodies = standing(map_)
    assert len(map_.features) >= 6 and plan.doorways
    assert all(plan.floor.contains(body) for body in bodies)
    assert not any(one.intersects(other) for one, other in combinations(bodies, 2))
    assert not any(
        body.intersects(way.buffer(0.9, cap_style="flat")) for way in plan.doorways for body in bodies
    )


@pytest.mark.parametrize("kind", ROOM_KINDS)
def test_the_way_from_door_to_door_costs_what_it_did_and_nothing_is_walled_in(kind):
    map_ = furnish(HALL, (7, 6), kind, 2)
    costs = reachable(Travel(MapIndex(without_doors(map_)), Traveller(Token("t", (2, 5)))), 100)
    assert costs[10, 5] == 8
    assert not map_.terrain.obstacle[5, 2:11].any()
    assert check(map_, "medium") == []


def test_furniture_brings_its_rules():
    map_ = furnish(HALL, (7, 6), "tavern", 1)
    assert (map_.terrain.obstacle == Obstacle.SMALL_HARD).any() and map_.lights
    assert map_.painted == HALL.painted


def test_another_seed_replaces_the_arrangement_and_keeps_what_the_gm_placed():
    own = Feature("f1", "prop", (6, 7), prop="chest")
    first = furnish(HALL.put(own), (7, 6), "store", 1)
    secret = replace(next(prop for prop in first.features.values() if prop != own), secret=True)
    second = furnish(first.put(secret), (3, 3), "bedroom", 2)
    assert second.features["f1"] == own and second.features[secret.id] == secret
    assert not {prop.pose for prop in first.features.values()} & {
        prop.pose for prop in second.features.values()
    } - {own.pose, secret.pose}
    assert furnish(HALL.put(own), (7, 6), "store", 1) == first
    assert not any(body.intersects(ground_under(own)) for body in standing(first.with_items(remove=[own])))


def moved_in_a_selection(map_, prop):
    lifted = lift(map_, prop.footprint, ["features"])
    return paste(
        lifted.under, lifted.clip, (prop.at[0], prop.at[1] + (1 if prop.at[1] < 5 else -1)), ["features"]
    )


@pytest.mark.parametrize(
    "change",
    [
        lambda map_, prop: place(map_, posed(prop, centre=(7, 4))),
        lambda map_, prop: place(map_, posed(prop, angle=prop.pose.angle + 15)),
        lambda map_, prop: place(map_, replace(prop, variant=prop.variant + 1)),
        lambda map_, prop: place(map_, replace(posed(prop, centre=(7, 4)), id="")),
        moved_in_a_selection,
    ],
    ids=["moved", "turned", "varied", "copied", "moved in a selection"],
)
def test_furniture_that_the_gm_has_changed_stays_and_the_rest_is_replaced_even_after_saving(change):
    first = furnish(HALL, (7, 6), "store", 1)
    changed = change(first, next(iter(first.features.values())))
    own = [prop for prop in changed.features.values() if prop != first.features.get(prop.id)]
    second = furnish(loads(dumps(changed)).map, (3, 3), "bedroom", 2)
    assert own and [prop for prop in changed.features.values() if prop in second.features.values()] == own


def test_nothing_is_put_in_water_or_on_a_token():
    surface = HALL.painted.surface.copy()
    surface[2:5, 2:6] = Surface.WATER_1
    map_ = furnish(HALL.with_layer("surface", surface).put(Token("t", (10, 8))), (7, 6), "store", 1)
    assert not any(
        body.intersects(shapely.box(2, 2, 6, 5) | shapely.box(10, 8, 11, 9)) for body in standing(map_)
    )


def test_a_room_ends_at_a_gap_in_the_wall_between_two():
    map_ = walled(
        ("wall", [(1, 1), (13, 1), (13, 8), (1, 8), (1, 1)]),
        ("wall", [(7, 1), (7, 4)]),
        ("wall", [(7, 5), (7, 8)]),
    )
    assert all(prop.pose.centre[0] < 7 for prop in furnish(map_, (3, 3), "store", 1).features.values())


def test_rock_makes_a_room_too():
    rock = Map.blank(10, 10).painted.obstacle + Obstacle.IMPASSABLE
    rock[2:8, 2:8] = Obstacle.NONE
    assert room_at(Map.blank(10, 10).with_layer("obstacle", rock), (4, 4)).floor.area == pytest.approx(36)


def test_open_ground_takes_only_a_camp():
    with pytest.raises(Refusal, match="no room here"):
        furnish(Map.blank(20, 20), (10, 10), "tavern", 1)
    names = {prop.prop for prop in furnish(Map.blank(20, 20), (10, 10), "camp", 1).features.values()}
    assert {"campfire", "tent"} <= names


def test_a_room_with_no_dry_floor_is_refused():
    with pytest.raises(Refusal, match="no space"):
        furnish(HALL.with_layer("surface", HALL.painted.surface + Surface.WATER_2), (7, 6), "library", 1)
