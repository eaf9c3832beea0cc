"""The natural ground is distinct, seamless, and true to the squares and shapes that it is drawn from."""

from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest

from masume.core.editing.drawing.features import new_prop, place
from masume.core.editing.drawing.shape_edits import add_shape, new_shape, rectangle
from masume.core.editing.generate import generate
from masume.core.model.grid import Rect, to_point
from masume.core.model.layers import GroundMaterial as Material
from masume.core.model.layers import Obstacle, Surface
from masume.core.model.map import Map
from masume.core.model.materials import GROUNDS
from masume.core.model.walls import Wall
from masume.core.placement.wall_index import WallIndex
from masume.gui.render.art import draw_scene
from masume.gui.render.art.land import tones, washes
from masume.gui.render.art.land.layout import GroundLayout
from masume.gui.render.art.land.relief import Relief
from masume.gui.render.art.land.survey import Survey
from masume.gui.render.art.land.washes import WashSamples
from masume.gui.render.art.scene_canvas import SceneCanvas
from masume.gui.render.caches import ArtCache
from masume.gui.render.scene import Look, cut_scene
from masume.gui.render.scene_changes import reach_of_changes

pytestmark = pytest.mark.usefixtures("qapp")

NATURAL = [material for material, kind in GROUNDS.items() if not kind.built]
COLOUR, INK = Look(grid=False), Look("ink", grid=False)
CACHE = ArtCache()
PIXELS = 32


def scene_of(map_, look=COLOUR, area=None):
    return cut_scene(map_, WallIndex(map_.walls), area or map_.bounds, look)


def drawn(map_, look=COLOUR, area=None, pixels=PIXELS):
    """Rows of red, green and blue."""
    image = draw_scene(scene_of(map_, look, area), pixels, CACHE)
    rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    return rows[..., 2::-1].astype(int)


def painted(map_, area, **values):
    for layer, value in values.items():
        grid = map_.painted[layer].copy()
        grid[area.slices] = value
        map_ = map_.with_layer(layer, grid)
    return map_


def covered(side, material):
    blank = Map.blank(side, side)
    return painted(blank, blank.bounds, material=material, surface=GROUNDS[material].surface)


def shaped(map_, *shapes):
    for shape in shapes:
        map_ = add_shape(map_, shape)
    return map_


def greenness(pixels):
    return pixels[..., 1] - pixels[..., 0]


@pytest.mark.parametrize("look", [COLOUR, INK], ids=["colour", "ink"])
def test_every_natural_material_has_a_look_of_its_own(look):
    pictures = {material: drawn(covered(3, material), look) for material in NATURAL}
    assert all(picture.std() > 2 for picture in pictures.values())
    for first, second in combinations(NATURAL, 2):
        assert (np.abs(pictures[first] - pictures[second]).max(2) > 30).sum() > 40, (first, second)


def landscape():
    map_ = painted(Map.blank(14, 14), Rect(0, 0, 14, 7), material=Material.SNOW)
    map_ = painted(map_, Rect(11, 9, 3, 5), material=Material.SEA, surface=Surface.WATER_3)
    map_ = painted(map_, Rect(0, 11, 2, 3), material=Material.LAVA)
    map_ = painted(map_, Rect(3, 11, 2, 2), surface=Surface.VOID)
    map_ = painted(map_, Rect(11, 0, 3, 3), height=2)
    map_ = shaped(
        map_,
        new_shape("plateau", [(-1, -1), (6, -1), (5, 4), (-1, 5)], level=4),
        new_shape("ramp", [(2, 4), (2.5, 9)]),
        new_shape("river", [(9, -1), (8, 5), (9, 9), (13, 12)]),
        new_shape("road", [(-1, 9), (4, 9.5), (7, 13)]),
        new_shape("road", [(1, 1), (2.5, 5), (3, 9)], style="trail", width=0.9),
        new_shape("room", rectangle((5, 7), (7, 9)), material=Material.PLANKS),
        new_shape("patch", [(5, 6), (7, 7), (6, 9)], material=Material.STRAW),
    )
    return place(place(map_, new_prop("boulder", (8.2, 4.2))), new_prop("boulder", (12.5, 10)))


@pytest.mark.parametrize(
    ("look", "pixels"), [(COLOUR, 32), (COLOUR, 16), (INK, 32)], ids=["near", "far", "ink"]
)
def test_chunks_of_a_landscape_equal_the_whole(look, pixels):
    map_ = landscape()
    whole = drawn(map_, look, pixels=pixels)
    for top, bottom in pairwise((0, 4, 9, 14)):
        for left, right in pairwise((0, 3, 8, 14)):
            chunk = drawn(map_, look, Rect(left, top, right - left, bottom - top), pixels)
            part = whole[top * pixels : bottom * pixels, left * pixels : right * pixels]
            assert np.abs(chunk - part).max() <= 2, (left, top)


def cavern(seed):
    """Returns a part of a generated cave, with its rock, pools, sand and cliffs."""
    return replace(generate("cave", seed, 40, 40), lights={}, features={})


def test_washing_only_the_squares_that_need_it_gives_what_washing_all_would(monkeypatch):
    places = [
        (landscape(), COLOUR, Rect(0, 0, 14, 14)),
        (cavern(1), Look(setting="cave"), Rect(12, 12, 14, 14)),
    ]
    sparing = [drawn(*each) for each in places]
    monkeypatch.setattr(SceneCanvas, "buried", np.False_)
    monkeypatch.setattr(
        Survey, "squares_near", lambda _survey, chosen, area: np.full((area.height, area.width), chosen.any())
    )
    for each, picture in zip(places, sparing, strict=True):
        assert np.abs(drawn(*each) - picture).max() <= 2


@pytest.mark.parametrize("pattern", [tones.wander, tones.fray, tones.earth], ids=["wander", "fray", "earth"])
def test_a_pattern_is_cached_in_two_bytes_a_point_and_loses_nothing_that_shows(pattern):
    exact = pattern.make(WashSamples(Rect(0, 0, pattern.period, pattern.period), 16, pattern.period))
    stored = washes._one_period(pattern, 16)
    assert stored.nbytes == 2 * exact.size
    assert np.abs(stored.steps * stored.step - exact)[2:-2, 2:-2].max() < 1e-4


def test_washes_cover_more_squares_than_an_image_has_rows():
    picture = drawn(painted(Map.blank(190, 190), Rect(0, 0, 190, 190), height=2), pixels=8)
    assert abs(picture[:200].mean() - picture[-100:].mean()) < 3


@pytest.mark.parametrize("points", [8, 32, 96])
def test_a_shore_wanders_no_further_than_its_washes_reach(points):
    period = tones.wander.period
    noise = tones.wander.make(WashSamples(Rect(0, 0, period, period), points, period))
    assert 0.3 < np.abs(noise).max() < tones.WIDEST_WANDER


@pytest.mark.parametrize(
    ("beside", "is_near"),
    [({}, True), ({"height": 1}, False), ({"surface": Surface.WATER_2}, False)],
    ids=["level ground", "a cliff", "a pool"],
)
def test_rock_is_redrawn_less_far_where_it_moves_no_cliff_and_no_bank(beside, is_near):
    look, dab = Look(setting="cave"), Rect(6, 6, 2, 2)
    old = painted(
        painted(Map.blank(14, 14), Rect(7, 0, 7, 14), obstacle=Obstacle.IMPASSABLE),
        Rect(0, 0, 7, 7),
        **beside,
    )
    new = painted(old, dab, obstacle=Obstacle.NONE)
    reach = reach_of_changes(scene_of(old, look), scene_of(new, look))
    assert (reach == Rect(7, 6, 1, 2).grown(3)) == is_near
    difference = np.abs(drawn(old, look) - drawn(new, look))
    assert difference.max() > 30
    difference[Rect(*(side * PIXELS for side in reach)).slices] = 0
    assert difference.max() <= 2


def test_foam_rings_rock_where_it_stands_in_the_water():
    look, pool = (
        Look(setting="cave", grid=False),
        painted(Map.blank(12, 12), Rect(0, 0, 12, 12), surface=Surface.WATER_3),
    )
    rock = Rect(6, 6, 2, 2)
    paler = (drawn(painted(pool, rock, obstacle=Obstacle.IMPASSABLE), look) - drawn(pool, look)).min(2) > 20
    paler[Rect(*(side * PIXELS for side in rock)).slices] = False
    assert paler.sum() > 30
    paler[Rect(*(side * PIXELS for side in rock.grown(1))).slices] = False
    assert not paler.any()


def test_washes_that_are_enlarged_have_no_seams():
    whole = drawn(landscape(), area=Rect(6, 2, 3, 2), pixels=96)
    assert np.abs(whole[:, 96:] - drawn(landscape(), area=Rect(7, 2, 2, 2), pixels=96)).max() <= 2


def test_grass_frays_into_open_sand_but_not_into_a_hut_or_over_planks():
    def grass_inside(map_):
        # This leaves out what a wall hides.
        return (
            greenness(drawn(map_))[2 * PIXELS + 8 : 6 * PIXELS - 8, 2 * PIXELS + 8 : 6 * PIXELS - 8] > 8
        ).sum()

    sand = painted(Map.blank(8, 8), Rect(2, 2, 4, 4), material=Material.SAND)
    walls = Wall("w", tuple(map(to_point, [(2, 2), (6, 2), (6, 6), (2, 6), (2, 2)])), material="planks")
    room = new_shape("room", rectangle((2, 2), (6, 6)), material=Material.SAND, wall=None)
    assert grass_inside(sand) > 20
    assert grass_inside(sand.put(walls)) == 0
    assert grass_inside(painted(sand, Rect(2, 2, 4, 4), material=Material.PLANKS)) == 0
    assert grass_inside(shaped(Map.blank(8, 8), room)) == 0


def test_an_edge_cuts_the_steps_of_squares_but_never_a_square_s_centre():
    survey = Survey.of(Rect(0, 0, 12, 12))
    centres = np.meshgrid(np.arange(12) + 0.5, np.arange(12) + 0.5)
    for seed in range(20):
        mask = np.random.default_rng(seed).random((20, 20)) < (seed + 1) / 21
        assert ((survey.at(survey.distance_to_squares(mask), *centres) < 0) == mask[4:-4, 4:-4]).all()
    along = np.linspace(2, 10, 50)
    stairs = survey.at(survey.distance_to_squares(np.tri(20, dtype=bool)), along + 0.5, along)
    assert np.abs(stairs).max() < 0.05


def test_a_ramp_slopes_evenly_and_its_cliffs_taper_away():
    hill = new_shape("plateau", rectangle((-4, -4), (16, 4)), form="straight", level=3)
    map_ = shaped(Map.blank(12, 12), hill, new_shape("ramp", [(6, 3.5), (6, 9.5)]))
    survey = Survey.of(map_.bounds)
    relief = Relief(scene_of(map_), survey)
    assert survey.at(relief.levels, [6] * 4, [2, 5.5, 7.5, 11]) == pytest.approx([3, 2, 1, 0], abs=0.05)
    ((face, _covered),) = relief.uncovered_faces()
    upper, lower, foot = survey.at(face.width, [8] * 3, [6.3, 8.2, 9.6])
    assert upper > lower > foot == 0


def test_a_river_deepens_towards_its_middle_and_freezes_between_snowy_banks():
    river = new_shape("river", [(4, -2), (4, 10)], width=4)
    summer, winter = (shaped(covered(8, ground), river) for ground in (Material.GRASS, Material.SNOW))
    layout = GroundLayout(scene_of(summer), summer.shapes.values())
    middle, aside, bank = layout.survey.at(layout.depth, [4, 5, 7], [4] * 3)
    assert middle > aside > bank == 0

    def pale(map_):
        return (drawn(map_)[:, round(2.4 * PIXELS) : round(5.6 * PIXELS)].min(2) > 165).mean()

    icy = shaped(covered(8, Material.GRASS), replace(river, style="icy"))
    assert min(pale(winter), pale(icy)) > pale(summer) + 0.03


@pytest.mark.parametrize("look", [COLOUR, INK], ids=["colour", "ink"])
def test_a_chasm_that_is_drawn_as_a_shape_is_dark(look):
    chasm = new_shape("patch", rectangle((1, 1), (7, 7)), material=Material.NONE, surface=Surface.VOID)
    middle, blank = Rect(3, 3, 2, 2), Map.blank(8, 8)
    assert drawn(shaped(blank, chasm), look, middle).mean() < drawn(blank, look, middle).mean() - 60


def test_water_comes_squarely_up_to_a_built_floor():
    pool = painted(
        covered(7, Material.TILES), Rect(2, 2, 3, 3), material=Material.WATER, surface=Surface.WATER_2
    )
    water = drawn(pool)[2 * PIXELS + 6 : 5 * PIXELS - 6, 2 * PIXELS + 6 : 5 * PIXELS - 6]
    assert (water[..., 2] > water[..., 0] + 15).all()


@pytest.mark.parametrize("look", [COLOUR, INK], ids=["colour", "ink"])
def test_a_room_or_a_road_takes_away_the_rock_that_was_painted_beneath_it(look):
    blank, middle = Map.blank(10, 10), Rect(4, 4, 2, 2)
    rock = painted(blank, blank.bounds, obstacle=Obstacle.IMPASSABLE)
    for shape in (
        new_shape("room", [(5, 5), (8.6, 5)], form="round"),
        new_shape("road", [(-2, 5), (12, 5)], width=7),
    ):
        assert (
            np.abs(drawn(shaped(rock, shape), look, middle) - drawn(shaped(blank, shape), look, middle)).max()
            <= 3
        )
    assert np.abs(drawn(rock, look, middle) - drawn(blank, look, middle)).mean() > 15


def test_snow_is_whiter_on_higher_ground():
    snow = covered(4, Material.SNOW)
    assert drawn(painted(snow, snow.bounds, height=3)).mean() > drawn(snow).mean() + 15


def test_a_patch_lies_on_an_earlier_floor_and_a_road_stops_at_a_room():
    room = shaped(Map.blank(8, 8), new_shape("room", rectangle((1, 1), (7, 7)), wall=None))
    inside = Rect(3, 3, 2, 2)
    straw = shaped(room, new_shape("patch", rectangle((2, 2), (6, 6)), material=Material.STRAW))
    road = shaped(room, new_shape("road", [(-2, 4), (4, 4)]))
    assert np.abs(drawn(straw, area=inside) - drawn(room, area=inside)).mean() > 15
    assert np.abs(drawn(road, area=inside) - drawn(room, area=inside)).max() <= 2
