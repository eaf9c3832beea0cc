"""Floors, walls, roofs, ships and walkways."""

from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
import shapely
from PySide6.QtGui import QPainter

from masume.core.editing.drawing.openings import opening_line, put_along
from masume.core.editing.drawing.shape_edits import add_shape, new_shape, rectangle, regular_polygon, ship
from masume.core.errors import Refusal
from masume.core.model.grid import Rect, to_point
from masume.core.model.layers import Ceiling, GroundMaterial
from masume.core.model.map import Map
from masume.core.model.shapes import SHAPE_STYLES
from masume.core.model.walls import WALL_MATERIALS, Wall
from masume.core.placement.wall_index import WallIndex
from masume.core.vision.seen_walls import as_players_see
from masume.gui.render.art import draw_scene
from masume.gui.render.art.built.floors import LAID, paint_grid_over
from masume.gui.render.art.built.roof_plan import plan_roof
from masume.gui.render.art.drawing import blank_image, bytes_of
from masume.gui.render.art.scene_canvas import SceneCanvas
from masume.gui.render.caches import ArtCache
from masume.gui.render.scene import Look, cut_scene

pytestmark = pytest.mark.usefixtures("qapp")

PIXELS = 32
CACHE = ArtCache()
BLANK = Map.blank(10, 8)


def drawn(map_, style="illustrated", area=None):
    """Returns the grey of each pixel."""
    scene = cut_scene(map_, WallIndex(map_.walls), Rect(*area or map_.bounds), Look(style, grid=False))
    image = draw_scene(scene, PIXELS, CACHE)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    return pixels[..., :3] @ (0.11, 0.59, 0.3)


def wall(*spots, name="w", **fields):
    return Wall(name, tuple(map(to_point, spots)), **fields)


def shaped(kind, points, on=BLANK, **fields):
    return add_shape(on, new_shape(kind, points, **fields))


def assert_all_differ(maps, style, area, fewest=40):
    greys = {name: drawn(map_, style, area) for name, map_ in (maps | {"nothing": BLANK}).items()}
    for first, second in combinations(greys, 2):
        assert (np.abs(greys[first] - greys[second]) > 24).sum() >= fewest, (first, second)


@pytest.mark.parametrize("style", ["illustrated", "ink"])
def test_every_floor_has_a_look_of_its_own(style):
    room = rectangle((0, 0), (6, 6))
    maps = {each: shaped("room", room, material=each, wall=None) for each in LAID}
    assert_all_differ(maps, style, (2, 2, 2, 2))


@pytest.mark.parametrize("style", ["illustrated", "ink", "symbols"])
def test_every_wall_material_has_a_look_of_its_own(style):
    maps = {each: BLANK.put(wall((1, 3), (5, 3), material=each)) for each in WALL_MATERIALS}
    assert_all_differ(maps, style, (2, 2, 2, 2))


@pytest.mark.parametrize("material", WALL_MATERIALS)
def test_every_kind_of_wall_can_be_told_apart_in_any_material(material):
    states = [(kind, False, False) for kind in ("wall", "low", "terrain", "curtain", "secret-door")]
    states += [(kind, *state) for kind in ("door", "window") for state in ((False, False), (True, False))]
    maps = {
        state: BLANK.put(Wall("w", (to_point((2.5, 3)), to_point((3.5, 3))), *state, material=material))
        for state in [*states, ("door", False, True)]
    }
    assert_all_differ(maps, "ink", (2, 2, 2, 2), 12)


@pytest.mark.parametrize("style", ["illustrated", "ink"])
def test_every_roof_and_walkway_has_a_look_of_its_own(style):
    across = [(0.5, 3), (6.5, 3)]
    maps = {each: shaped("roof", rectangle((1, 1), (5, 5)), style=each) for each in SHAPE_STYLES["roof"]}
    maps |= {each: shaped("bridge", across, style=each) for each in SHAPE_STYLES["bridge"]}
    maps |= {kind: shaped(kind, across) for kind in ("pier", "rope")}
    assert_all_differ(maps, style, (2, 2, 2, 2))


@pytest.mark.parametrize("reach", [7, 8], ids=["short of the wall", "beyond the wall"])
def test_a_painted_floor_ends_at_a_slanted_wall(reach):
    """The wall runs from corner to corner of the squares whose x and y add up to 7."""
    bare = BLANK.put(wall((0, 8), (8, 0), material="paper"))
    ys, xs = np.indices((8, 10))
    floored = bare.with_layer("material", np.uint8(GroundMaterial.CARPET) * (xs + ys < reach))
    ys, xs = (np.indices((4 * PIXELS, 4 * PIXELS)) + 0.5) / PIXELS + 2
    grass, carpet = (drawn(map_, area=(2, 2, 4, 4)) for map_ in (bare, floored))
    inside, outside = (xs + ys > 7.3) & (xs + ys < 7.7), (xs + ys > 8.3) & (xs + ys < 8.7)
    assert np.median((grass - carpet)[inside]) > 25
    assert np.median(np.abs(grass - carpet)[outside]) < 8


@pytest.mark.parametrize("material", ["stone", "timber", "palisade", "ruin"])
@pytest.mark.parametrize(
    ("points", "form", "door"),
    [
        (rectangle((2, 2), (8, 6)), "straight", (4.5, 2)),
        (rectangle((2, 2), (8, 6)), "straight", (2.5, 2)),
        ([(1, 1), (8.3, 3.1), (4, 7)], "straight", (4.65, 2.05)),
        ([(5, 4), (7.1, 4)], "round", (6.5, 2.5)),
    ],
    ids=["straight", "at a corner", "slanted", "round"],
)
def test_a_secret_door_leaves_no_trace_in_the_players_wall(material, points, form, door):
    plain = shaped("room", points, form=form, wall=material, wall_kind="wall")
    segments = [segment for each in plain.walls.values() for segment in each.segments()]
    near = min(
        segments, key=lambda each: shapely.LineString(each[:2]).distance(shapely.Point(to_point(door)))
    )
    secret = put_along(plain, opening_line(plain, near, door, door), "secret-door")
    area = (int(door[0]) - 2, 0, 5, 5)
    whole = drawn(plain, "ink", area)
    assert np.abs(drawn(secret, "ink", area) - whole).max() > 100
    players = replace(secret, walls={key: as_players_see(each) for key, each in secret.walls.items()})
    assert np.array_equal(drawn(players, "ink", area), whole)


@pytest.mark.parametrize("kind", ["low", "terrain", "curtain"])
def test_a_secret_door_is_refused_in_a_wall_from_which_it_would_stand_out(kind):
    fenced, line = BLANK.put(wall((1, 3), (6, 3), kind=kind)), (to_point((2, 3)), to_point((3, 3)))
    with pytest.raises(Refusal, match="would show"):
        put_along(fenced, line, "secret-door")
    assert "door" in {each.kind for each in put_along(fenced, line, "door").walls.values()}


@pytest.mark.parametrize("material", ["stone", "brick", "palisade", "hedge", "cave"])
@pytest.mark.parametrize("slope", [0, 0.37])
def test_a_wall_keeps_its_stones_as_more_of_it_is_seen(material, slope):
    def seen(end):
        pieces = [[(x, 2 + slope * x) for x in ends] for ends in pairwise(range(end + 1))]
        walls = (wall(*ends, name=f"w{index}", material=material) for index, ends in enumerate(pieces))
        return drawn(BLANK.put(*walls), "ink")

    whole = seen(9)
    for end in (4, 5, 6, 7):
        settled = slice(0, round((end - 0.75) * PIXELS))
        assert (np.abs(seen(end) - whole)[:, settled] > 128).sum() < 12, end


@pytest.mark.parametrize("style", ["illustrated", "ink"])
def test_buildings_and_ships_have_no_seams(style):
    map_ = shaped("quay", [(0, 0), (20, 0), (20, 3.3), (9, 3.3), (7, 5.3), (0, 5.3)], Map.blank(20, 12))
    map_ = shaped("room", [(8, 4), (10.6, 4)], map_, form="round", wall="castle")
    map_ = shaped("roof", [(12, 0.4), (19, 0.4), (19, 5), (16.5, 5), (16.5, 3), (12, 3)], map_)
    map_ = shaped("pier", [(2, 5), (2, 10), (6, 10.6)], map_)
    map_ = shaped(
        "patch", regular_polygon((3, 3), (5.5, 3), 5), map_, material=GroundMaterial.FLAGSTONES, angle=20
    )
    for shape in ship((7, 9.4), (19, 8.6)):
        map_ = add_shape(map_, shape)
    map_ = shaped("bridge", [(1, 7.6), (14, 5.2)], map_, style="rope")
    whole = drawn(map_, style)
    for top, bottom in pairwise((0, 4, 12)):
        for left, right in pairwise((0, 3, 9, 17, 20)):
            part = whole[top * PIXELS : bottom * PIXELS, left * PIXELS : right * PIXELS]
            chunk = drawn(map_, style, (left, top, right - left, bottom - top))
            assert np.abs(chunk - part).max() <= 3, (left, top)


@pytest.mark.parametrize(
    ("corners", "slopes", "valleys"),
    [
        (rectangle((0, 0), (6, 4)), 4, 0),
        ([(0, 0), (7, 0), (7, 3), (3, 3), (3, 6), (0, 6)], 6, 1),
        ([(0, 0), (8, 0), (8, 3), (5, 3), (5, 6), (3, 6), (3, 3), (0, 3)], 7, 2),
        (regular_polygon((3, 3), (5, 3), 40), 1, 0),
    ],
)
def test_a_roofs_slopes_share_out_its_outline(corners, slopes, valleys):
    outline = shapely.Polygon(corners)
    plan = plan_roof(outline, 0.2)
    faces = [slope.face for slope in plan.slopes]
    assert (len(faces), len(plan.valleys), bool(plan.peak)) == (slopes, valleys, slopes == 1)
    assert sum(face.area for face in faces) == pytest.approx(outline.area, rel=0.02)
    assert outline.difference(shapely.union_all(faces)).area < 0.05


def test_leaf_shade_spills_over_the_edges_of_its_squares():
    ceiling = BLANK.painted.ceiling.copy()
    ceiling[:, :5] = Ceiling.PARTIAL
    shade = (drawn(BLANK) - drawn(BLANK.with_layer("ceiling", ceiling)))[PIXELS:-PIXELS] > 4
    edges = shade.shape[1] - shade[:, ::-1].argmax(axis=1)
    assert np.ptp(edges) > 0.3 * PIXELS


@pytest.mark.parametrize(("pixels", "trembles"), [(64, False), (80, True)])
def test_the_grid_of_a_deck_trembles_only_where_that_of_the_ground_does(pixels, trembles):
    image = blank_image(pixels, pixels)
    scene = cut_scene(BLANK, WallIndex(BLANK.walls), Rect(0, 0, 1, 1), Look())
    with QPainter(image) as painter:
        paint_grid_over(SceneCanvas(scene, pixels, painter, CACHE), shapely.box(-1, -1, 2, 2))
    line = bytes_of(image)[8:-8, :6, 3]
    assert line.any()
    assert (line != line[0]).any() == trembles
