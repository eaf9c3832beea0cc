"""The players' copy holds only the seen part of materials, shapes and props."""

from dataclasses import replace
from random import Random

import pytest
import shapely

from masume.core.editing.drawing.features import new_prop, place
from masume.core.editing.drawing.own_pictures import own_ground, own_prop
from masume.core.editing.drawing.paint import paint_swatch
from masume.core.editing.drawing.region import Region
from masume.core.editing.drawing.shape_edits import change_shape, moved_shape, new_shape, remove_shape
from masume.core.editing.fog import room_at, with_fog
from masume.core.formats.exporters.options import Export
from masume.core.formats.exporters.views import views_of
from masume.core.formats.native.masume_file import dumps, loads
from masume.core.model.features import Light, OwnArt
from masume.core.model.grid import Rect
from masume.core.model.layers import Ceiling, GroundMaterial, Obstacle
from masume.core.model.map import Map, Options
from masume.core.model.shapes import USUAL_FIELDS
from masume.core.model.tokens import Token
from masume.core.rules.referee import Referee
from masume.core.vision.explored import reveal, update_explored, with_revealed
from masume.core.vision.players_copy import PlayersCopy
from support.pictures import picture
from support.shapes import drawn, room, tower, with_door


def blank(fog="sight", at=(6, 6), size=(30, 20)):
    return replace(Map.blank(*size), options=Options(fog=fog)).put(Token("a", at, side="party"))


def explored(map_):
    return update_explored(Referee(map_))


def copy_of(map_):
    return PlayersCopy().of(Referee(explored(map_)))


def hall(dice, fog="sight"):
    """Returns a map whose party is shut in a round or a slanting room, and a spot on that room's wall."""
    corners = [
        (x + dice.uniform(-1, 1), y + dice.uniform(-1, 1)) for x, y in ((2, 2), (10, 2), (10, 10), (2, 10))
    ]
    shape = dice.choice(
        [tower((6.3, 6.1), dice.uniform(3, 5)), new_shape("room", corners), room((2, 2), (10, 10))]
    )
    return drawn(shape, on=blank(fog)), shape.line.interpolate(dice.random(), normalized=True).coords[0]


@pytest.mark.parametrize("seed", range(12))
def test_what_lies_beyond_the_walls_changes_nothing(seed):
    dice = Random(seed)
    plain, _spot = hall(dice)
    floor = plain.shapes["s1"].outline
    beyond = shapely.box(0, 0, 16, 16) - floor
    changed = plain
    # These come right up to the wall from outside.
    for part in shapely.get_parts(beyond & shapely.box(7, 3, 16, 9)):
        changed = drawn(new_shape("room", part.exterior.coords[:-1], wall=None), on=changed)
    for _each in range(6):
        spot = floor.buffer(0.32).exterior.interpolate(dice.random(), normalized=True).coords[0]
        changed = place(
            changed, new_prop(dice.choice(["barrel", "lantern", "brazier"]), spot, dice.uniform(0, 90))
        )
    for kind in dice.sample(list(USUAL_FIELDS), 4):
        changed = drawn(
            new_shape(kind, [(dice.uniform(18, 29), dice.uniform(0, 20)) for _ in range(3)]), on=changed
        )
    changed = paint_swatch(changed, Region.of(Rect(13, 0, 17, 20)), GroundMaterial.LAVA)
    changed = place(*own_prop(changed, OwnArt("Idol", picture("red")), (20, 5))).put(
        Light("l1", (14, 6), 1, 2)
    )
    changed, material = own_ground(changed, OwnArt("Gold", picture("blue"), "ground"))
    changed = paint_swatch(changed, Region.of(Rect(20, 0, 3, 3)), material)
    one, other = copy_of(plain), copy_of(changed)
    assert (dumps(one), one.terrain) == (dumps(other), other.terrain)


@pytest.mark.parametrize("fog", ["off", "sight"])
@pytest.mark.parametrize("seed", range(8))
def test_a_secret_door_and_a_secret_prop_change_nothing(seed, fog):
    plain, spot = hall(Random(seed), fog)
    changed = with_door(plain, spot, "secret-door")
    for prop in ("pillar", "campfire"):
        changed = place(changed, replace(new_prop(prop, (7.5, 6.5)), secret=True))
    assert any(wall.kind == "secret-door" for wall in changed.walls.values())
    assert copy_of(changed) == copy_of(plain)
    plain, changed = (
        change_shape(each, moved_shape(each.shapes["s1"], 0.37, 0)) for each in (plain, changed)
    )
    assert copy_of(changed) == copy_of(plain)


def test_lifting_the_fog_from_a_round_room_shows_no_other_shape():
    canopy = new_shape("patch", [(5, 5), (7, 5), (6, 7)], ceiling=Ceiling.PARTIAL)
    referee = Referee(drawn(room((6, 2), (14, 10)), tower((6, 6), 3), canopy, on=blank("manual")))
    lifted = with_fog(referee, room_at(referee.map_index, (6, 5)), lifted=True)
    assert lifted.memory.known[6, 3:9].all()
    assert {piece.material.slug for piece in copy_of(lifted).shapes.values()} == {"bricks", "earth"}


def test_the_unseen_arm_of_a_room_is_not_in_the_copy():
    def with_arm(length):
        points = [(2, 2), (12, 2), (12, length), (10, length), (10, 4), (2, 4)]
        return copy_of(drawn(new_shape("room", points), on=blank(at=(2, 2))))

    assert with_arm(12) == with_arm(18)
    (piece,) = with_arm(18).shapes.values()
    assert piece.outline.covers(shapely.box(2, 2, 12, 4))


@pytest.mark.parametrize("kind", [kind for kind in USUAL_FIELDS if kind != "wall"])
def test_a_half_seen_shape_has_its_true_outline_and_rules_on_explored_ground(kind):
    shape = new_shape(kind, [(2, 3.2), (14, 5), (27, 4), (20, 17)])
    seen = Rect(0, 0, 9, 9)
    map_ = reveal(Referee(drawn(shape, on=blank("manual", at=(1, 1)))), seen)
    copy = copy_of(map_)
    assert copy.terrain.window(seen) == map_.terrain.window(seen)
    window = shapely.box(0, 0, 9.4, 9.4)
    held = shapely.union_all([piece.outline for piece in copy.shapes.values()])
    assert ((held ^ shape.outline) & window).area < 0.05
    assert max(piece.footprint.right for piece in copy.shapes.values()) <= 18
    assert loads(dumps(map_)).map.memory == map_.memory
    assert not with_revealed(map_, map_.bounds, revealed=False).memory.shapes


def test_the_party_remembers_a_shape_until_it_sees_that_it_is_gone():
    pond = new_shape("water", [(20, 4), (25, 5), (22, 9)])
    map_ = explored(drawn(room((2, 2), (10, 10)), pond, on=blank(at=(15, 6))))
    indoors = explored(map_.put(replace(map_.tokens["a"], at=(6, 6))))
    drained = explored(remove_shape(indoors, indoors.shapes["s2"]))
    assert "water" in {shape.kind for shape in copy_of(drained).shapes.values()}
    assert "water" not in {shape.kind for shape in copy_of(drained.put(map_.tokens["a"])).shapes.values()}


@pytest.mark.parametrize(("start", "is_kept"), [((2, 4.5), True), ((2, 1.5), False)])
def test_a_road_that_is_rerouted_in_the_fog_stays_unless_it_would_show_somewhere_new(start, is_kept):
    road = new_shape("road", [(2, 4.5), (12, 4.5), (27, 4.5)], form="straight")
    map_ = reveal(Referee(drawn(road, on=blank("manual", at=(1, 1)))), Rect(0, 0, 7, 9))
    (road,) = map_.shapes.values()
    rerouted = map_.put(replace(road, points=(start, (12, 4.5), (12, 18))))
    memory = reveal(Referee(rerouted), Rect(20, 0, 8, 9)).memory
    assert [each.points[-1] for each in memory.shapes.values()] == ([(12, 18)] if is_kept else [])


def test_seen_props_bring_their_rules_lights_and_pictures():
    map_ = drawn(room((2, 2), (10, 10)), on=blank())
    for name, spot in (
        ("pillar", (8.5, 6.5)),
        ("campfire", (4.2, 4.1)),
        ("candle", (2.2, 9.8)),
        ("table", (5, 8.5)),
    ):
        map_ = place(map_, new_prop(name, spot))
    map_ = place(*own_prop(map_, OwnArt("Idol", picture("red")), (5, 3)))
    copy = copy_of(map_)
    assert (copy.features, copy.lights, copy.pictures) == (map_.features, map_.lights, map_.pictures)
    assert copy.terrain.obstacle[6, 8] == Obstacle.IMPASSABLE


def test_the_players_whole_map_leaves_out_a_shape_behind_a_secret_door():
    map_ = with_door(
        drawn(room((2, 2), (10, 10)), room((10, 4), (14, 8), wall="brick"), on=blank("off")), (4.5, 2)
    )
    map_ = place(with_door(map_, (10, 5.5), "secret-door"), new_prop("brazier", (12.5, 6.5)))
    views = views_of(map_, Export(target="uvtt", for_players=True, fog=False))
    assert (list(views.pictured.shapes), views.data.features, views.data.lights) == (["s1"], {}, {})


def materials_along(map_, x):
    return {
        wall.material
        for each in map_.walls.values()
        for a, b, wall in each.segments()
        if a[0] == b[0] == x * 1024
    }


@pytest.mark.parametrize("kind", ["door", "secret-door"])
def test_a_shared_wall_does_not_betray_the_room_behind_it(kind):
    hall_alone = drawn(room((2, 2), (10, 10), wall="timber"), on=blank())
    both = drawn(room((10, 4), (14, 8), wall="brick"), on=hall_alone)
    plain, changed = (with_door(each, (10, 5.5), kind) for each in (hall_alone, both))
    assert materials_along(changed, 10) == {"timber", "brick"}
    assert copy_of(changed) == copy_of(plain)
    entered = explored(explored(changed).put(Token("a", (12, 6), side="party")))
    assert materials_along(copy_of(entered), 10) == {"timber", "brick"}
    assert materials_along(copy_of(entered.put(changed.tokens["a"])), 10) == {"timber", "brick"}


def test_nor_does_it_on_the_players_whole_map():
    map_ = drawn(room((2, 2), (10, 10), wall="timber"), room((10, 4), (14, 8), wall="brick"), on=blank("off"))
    map_ = with_door(with_door(map_, (4.5, 2)), (10, 5.5), "secret-door")
    views = views_of(map_, Export(target="uvtt", for_players=True, fog=False))
    assert materials_along(views.pictured, 10) == {"timber"}
