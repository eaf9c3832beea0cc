"""The art is seamless, repeatable and readable without colour."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter

from masume.core.model.features import PROPS, Feature
from masume.core.model.grid import Rect, to_point
from masume.core.model.layers import RULE_LAYERS, VALUES, Obstacle, Surface, Terrain
from masume.core.model.map import Map
from masume.core.model.materials import GROUNDS
from masume.core.model.walls import OPENING_KINDS, WALL_KINDS, Wall
from masume.core.placement.wall_index import WallIndex
from masume.gui.render.art import (
    draw_plain,
    draw_scene,
    draw_swatch,
    paint_plain_walls,
    paper_colour,
)
from masume.gui.render.art.drawing import blank_image
from masume.gui.render.caches import ArtCache, ResultCache, image_bytes, part_bytes
from masume.gui.render.legend import draw_legend, legend_groups
from masume.gui.render.renderer import PictureRenderer
from masume.gui.render.rule_overlay import paint_rules
from masume.gui.render.scene import Look, WallStroke, cut_scene
from support.any_place import any_place

pytestmark = pytest.mark.usefixtures("qapp")

OPAQUE = [
    Look(),
    Look(setting="dungeon"),
    Look(setting="cave"),
    Look("ink"),
    Look("ink", "dungeon"),
    Look("ink", "cave"),
    Look("symbols"),
]
LOOKS = [*OPAQUE, Look("overlay"), Look("doors")]
CACHE = ArtCache()


def named(look):
    return f"{look.style}-{look.setting}"


def pixels_of(image):
    """Rows of blue, green, red and alpha."""
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4).astype(int)


def scene_of(map_, look, area=None):
    return cut_scene(map_, WallIndex(map_.walls), area or map_.bounds, look)


def drawn(map_, look, pixels=32, area=None):
    return pixels_of(draw_scene(scene_of(map_, look, area), pixels, CACHE))


def wall(name, *spots, **state):
    return Wall(name, tuple(map(to_point, spots)), **state)


def painted(side, area, **values):
    map_ = Map.blank(side, side)
    for layer, value in values.items():
        grid = map_.terrain[layer].copy()
        grid[area.slices] = value
        map_ = map_.with_layer(layer, grid)
    return map_


def jumble(seed, side=14):
    """Patches of every layer, with walls at any angle and props of any size."""
    dice = np.random.default_rng(seed)
    terrain = Terrain.blank(side, side)
    choices = {
        "surface": range(8),
        "obstacle": [0, 5, 7, 7, *range(18)],
        "ceiling": range(3),
        "height": range(-3, 5),
    }
    for layer, values in choices.items():
        grid = terrain[layer].copy()
        for value in dice.permutation(values):
            x, y = dice.integers(0, side, 2)
            width, height = dice.integers(1, 4 if layer == "obstacle" else 7, 2)
            grid[y : y + height, x : x + width] = value
        terrain = terrain.with_layer(layer, grid)
    items = []
    for index in range(12):
        spots = dice.uniform(0, side, (2, 2)).round(index % 3).tolist()
        if index % 3 == 0:
            spots.insert(1, (spots[0][0], spots[1][1]))
        items.append(
            wall(
                f"w{index}",
                *spots,
                kind=WALL_KINDS[index % len(WALL_KINDS)],
                open=index > 7,
                locked=index % 5 == 0,
            )
        )
    for index, prop in enumerate(dice.choice(PROPS, 5).tolist()):
        at, size = dice.integers(0, side - 3, 2).tolist(), dice.integers(1, 4, 2).tolist()
        items.append(Feature(f"p{index}", "prop", tuple(at), "", prop, tuple(size), index % 4, index == 0))
    return Map(terrain).put(*items)


@pytest.mark.parametrize("pixels", [5, 16, 37])
@pytest.mark.parametrize("look", LOOKS, ids=named)
def test_chunks_equal_the_whole(look, pixels):
    """Each chunk sees only its own margin, so this also shows that nothing reaches further."""
    map_ = jumble(pixels)
    whole = drawn(map_, look, pixels)
    for top, bottom in pairwise((0, 4, 9, 14)):
        for left, right in pairwise((0, 3, 8, 14)):
            chunk = drawn(map_, look, pixels, Rect(left, top, right - left, bottom - top))
            part = whole[top * pixels : bottom * pixels, left * pixels : right * pixels]
            assert np.abs(chunk - part).max() <= 2


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("look", [Look(), Look("ink"), Look("symbols"), Look(setting="dungeon")], ids=named)
def test_chunks_of_a_place_with_shapes_equal_the_whole(look, seed):
    map_, pixels = any_place(seed), (16, 48, 37, 32)[seed]
    whole = drawn(map_, look, pixels)
    for top, bottom in pairwise((0, 9, 16)):
        for left, right in pairwise((0, 7, 11, 24)):
            chunk = drawn(map_, look, pixels, Rect(left, top, right - left, bottom - top))
            part = whole[top * pixels : bottom * pixels, left * pixels : right * pixels]
            assert np.abs(chunk - part).max() <= 3, (left, top)


def test_an_area_too_large_to_draw_at_once_has_no_seams():
    map_, look = jumble(1), Look("symbols")
    whole = drawn(map_, look, 100)
    assert np.abs(whole[800:1200, 800:1200] - drawn(map_, look, 100, Rect(8, 8, 4, 4))).max() <= 2


@pytest.mark.parametrize("look", OPAQUE, ids=named)
def test_every_pixel_is_painted(look):
    assert drawn(jumble(16), look, 16)[..., 3].min() == 255


def test_threads_that_share_a_tiny_cache_draw_the_same():
    scene = scene_of(jumble(2), Look(), Rect(4, 4, 4, 4))
    expected, tiny = draw_scene(scene, 16), ArtCache()
    tiny.parts = ResultCache(400_000, part_bytes)
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(draw_scene, [scene] * 3, [16] * 3, [tiny] * 3)) == [expected] * 3


def test_a_cache_keeps_what_is_in_use_and_forgets_the_rest():
    made = []

    def make(name):
        made.append(name)
        return blank_image(50, 50)

    cache = ResultCache(100_000, image_bytes)
    for name in [*(name for number in range(30) for name in (number, "busy")), 0]:
        cache.get(make, name)
    assert (made.count("busy"), made.count(0)) == (1, 2)
    assert cache.get(blank_image, 200, 200).width() == 200


def samples(kind):
    """A small map for each value of a kind, which shows it on the block at (2, 2)."""
    blank, block = Map.blank(6, 6), Rect(2, 2, 2, 2)
    if kind == "material":
        return {value.slug: painted(6, block, material=value) for value in GROUNDS}
    if kind in VALUES:
        return {value.slug: painted(6, block, **{kind: value}) for value in VALUES[kind]}
    if kind == "height":
        return {level: painted(6, block, height=level) for level in (-12, -2, -1, 0, 1, 2, 7, 8, 999)}
    if kind == "prop":
        props = [
            Feature("p", "prop", (2, 2), prop=prop, secret=secret)
            for prop in PROPS[::6]
            for secret in (False, True)
        ]
        return {(prop.prop, prop.secret): blank.put(prop) for prop in props} | {None: blank}
    states = [(kind, False, False) for kind in WALL_KINDS if kind not in OPENING_KINDS]
    states += [
        (kind, *state) for kind in OPENING_KINDS for state in ((False, False), (True, False), (False, True))
    ]
    return {state: blank.put(Wall("w", (to_point((2, 3)), to_point((3, 3))), *state)) for state in states}


@pytest.mark.parametrize(
    ("look", "kind"),
    [(look, kind) for look in LOOKS[:-1] for kind in (*RULE_LAYERS, "wall")]
    + [(look, kind) for look in (Look(), Look("ink"), Look("symbols")) for kind in ("material", "prop")],
    ids=lambda value: value if isinstance(value, str) else named(value),
)
def test_values_differ_in_greyscale(look, kind):
    greys = {}
    for name, map_ in samples(kind).items():
        area, marks = Rect(2, 2, 2, 2), replace(look, marks=kind in RULE_LAYERS)
        art = draw_scene(scene_of(map_, look, area), 37, CACHE)
        with QPainter(art) as painter:
            paint_rules(painter, map_, marks, PictureRenderer.camera(area, 37))
        image = pixels_of(art)
        # Whatever is transparent lies over a mid-grey picture.
        greys[name] = image[..., :3] @ (0.11, 0.59, 0.3) + (255 - image[..., 3]) / 2
    for first, second in combinations(greys, 2):
        assert (np.abs(greys[first] - greys[second]) > 24).sum() >= 12, (first, second)


@pytest.mark.parametrize("end", [(9, 1), (1, 9), (9, 9), (9, 5), (3, 9)])
@pytest.mark.parametrize("look", [Look(), Look("ink"), Look("overlay")], ids=named)
def test_a_wall_draws_the_same_however_it_is_split(look, end):
    spots = [(1 + (end[0] - 1) * part, 1 + (end[1] - 1) * part) for part in (0, 0.25, 0.3125, 0.75, 1)]
    blank = Map.blank(10, 10).put(wall("spur", (1, 1), (0.2, 0.5)))
    pieces = [wall(f"w{index}", *ends[:: (-1) ** index]) for index, ends in enumerate(pairwise(spots))]
    whole = drawn(blank.put(wall("w", spots[0], end)), look)
    assert np.abs(whole - drawn(blank.put(*pieces), look)).max() <= 2
    assert np.abs(whole - drawn(blank, look)).max() > 80


@pytest.mark.parametrize("look", [Look(), Look("ink")], ids=named)
def test_the_grid_can_be_turned_off(look):
    map_ = Map.blank(4, 4)
    assert (drawn(map_, look) != drawn(map_, replace(look, grid=False))).any()


def test_over_a_picture_only_what_is_painted_shows():
    map_ = painted(6, Rect(0, 0, 2, 2), surface=Surface.WATER_2).put(wall("w", (0, 3), (2, 3)))
    assert not drawn(map_, Look("doors")).any()
    alpha = drawn(map_, Look("overlay", grid=False))[..., 3]
    assert 0 < np.median(alpha[:64, :64]) < 100
    assert not alpha[:, 96:].any()
    assert drawn(map_.put(wall("s", (4, 1), (5, 1), kind="secret-door")), Look("doors")).any()


@pytest.mark.parametrize("look", OPAQUE, ids=named)
def test_plain_colours_are_near_the_average_of_the_art(look):
    look = replace(look, grid=False)
    cases = [{"surface": surface} for surface in Surface] + [
        {"obstacle": Obstacle.IMPASSABLE},
        {"height": -3},
    ]
    if look == Look(grid=False):
        cases += [{"material": material, "surface": kind.surface} for material, kind in GROUNDS.items()]
    for values in cases:
        map_ = painted(16, Rect(0, 0, 16, 16), **values)
        average = drawn(map_, look, 16).mean(axis=(0, 1))
        assert np.abs(pixels_of(draw_plain(map_.terrain, look))[0, 0] - average).max() < 22, values


def test_plain_leaves_out_what_is_hidden_or_unpainted():
    terrain = painted(3, Rect(0, 0, 1, 1), surface=7, obstacle=17, ceiling=2, height=999).terrain
    hidden = Look(hidden=frozenset({"surface", "obstacle", "ceiling", "height"}))
    assert (
        draw_plain(terrain, hidden) == draw_plain(Terrain.blank(3, 3), Look()) != draw_plain(terrain, Look())
    )
    assert np.count_nonzero(pixels_of(draw_plain(terrain, Look("overlay")))[..., 3]) == 1
    assert not pixels_of(draw_plain(terrain, Look("doors"))).any()


@pytest.mark.parametrize(
    ("look", "rows"),
    [
        (Look(), [True, True]),
        (Look("doors"), [False, True]),
        (Look(hidden=frozenset({"walls"})), [False, False]),
    ],
)
def test_plain_walls(look, rows):
    image = blank_image(40, 40)
    strokes = [
        WallStroke((1, 2), (9, 2), "wall", False, False),
        WallStroke((1, 7), (9, 7), "door", False, False),
    ]
    with QPainter(image) as painter:
        paint_plain_walls(painter, strokes, look, 4)
    assert [bool(half.any()) for half in np.split(pixels_of(image), 2)] == rows


@pytest.mark.parametrize("look", [Look(), Look("symbols"), Look("doors")], ids=named)
def test_each_entry_of_the_legend_has_a_swatch_of_its_own(look):
    for group in legend_groups(None, look):
        swatches = [draw_swatch(entry.kind, entry.slug, look, 44, CACHE) for entry in group.entries]
        assert {swatch.size().toTuple() for swatch in swatches} == {(44, 44)}
        # A plain wall is of stone, so only entries of one kind must differ.
        kinds = (entry.kind for entry in group.entries)
        assert len(
            {(kind, bytes(each.constBits())) for kind, each in zip(kinds, swatches, strict=True)}
        ) == len(swatches)


def test_the_legend_lists_only_what_the_map_uses():
    map_ = painted(4, Rect(0, 0, 2, 2), surface=Surface.ROUGH, height=-2)
    map_ = map_.put(wall("d", (0, 0), (1, 0), kind="door", locked=True))

    def names(look):
        return [entry.name for group in legend_groups(map_, look) for entry in group.entries]

    assert names(Look()) == ["Flat", "Rough", "Level −2 (−5 ft)", "Locked door"]
    assert names(Look(hidden=frozenset({"surface", "walls"}))) == ["Level −2 (−5 ft)"]


@pytest.mark.parametrize("look", [Look(), Look("ink"), Look("symbols")], ids=named)
def test_the_legend_pictures_a_maps_shapes_materials_and_props(look):
    map_ = any_place(0)
    entries = [entry for group in legend_groups(map_, look) for entry in group.entries]
    listed = {(entry.kind, entry.slug) for entry in entries}
    assert {("prop", prop.prop) for prop in map_.features.values()} <= listed
    assert {("material", "cobbles"), ("shape-kind", "hull"), ("shape-kind", "river")} <= listed
    shapes = [draw_swatch(*entry[:2], look, 44, CACHE) for entry in entries if entry.kind == "shape-kind"]
    assert len({bytes(swatch.constBits()) for swatch in shapes}) >= len(shapes) - 2


def test_the_legend_flows_into_columns():
    narrow, wide = (draw_legend(None, Look("symbols"), width, 0.5) for width in (150, 600))
    assert (narrow.width(), wide.width()) == (150, 600)
    assert narrow.height() > 2.5 * wide.height()
    assert wide.format() == QImage.Format.Format_ARGB32_Premultiplied
    assert wide.pixelColor(0, 0) == paper_colour(Look("symbols"))
