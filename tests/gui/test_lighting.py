"""Shadows, shade and firelight follow from height, and are the same in every chunk."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QPainter

from masume.core.editing.drawing.features import new_prop
from masume.core.editing.drawing.shape_edits import add_shape, new_shape, rectangle
from masume.core.formats.exporters.options import Export
from masume.core.formats.exporters.views import ExportedFloor
from masume.core.model.features import Feature, Light, Picture, Pose
from masume.core.model.grid import Rect
from masume.core.model.layers import GroundMaterial, Obstacle
from masume.core.model.map import Map
from masume.core.model.materials import OwnGround
from masume.core.model.prop_rules import PropLight, PropRule
from masume.core.placement.wall_index import WallIndex
from masume.gui.render.art import draw_scene
from masume.gui.render.art.colours import palette_of
from masume.gui.render.art.drawing import blank_image, bytes_of
from masume.gui.render.art.fields import Samples, blurred
from masume.gui.render.art.height_sheet import HeightSheet
from masume.gui.render.art.lighting import light_scene
from masume.gui.render.art.pen import record
from masume.gui.render.art.scene_canvas import SceneCanvas
from masume.gui.render.art.shapes import box, centred_box
from masume.gui.render.caches import ArtCache
from masume.gui.render.renderer import draw_picture
from masume.gui.render.scene import LIGHT_REACH, Look, cut_scene
from masume.gui.render.scene_changes import reach_of_changes
from masume.gui.render.vectors.document import svg_of
from support.pictures import encoded
from support.sketch import wall

pytestmark = pytest.mark.usefixtures("qapp")

PIXELS = 32
CACHE = ArtCache()
BARE = Look(grid=False)
RED = 2


def scene_of(map_, area=None, look=BARE):
    return cut_scene(map_, WallIndex(map_.walls), area or map_.bounds, look)


def drawn(map_, area=None, look=BARE):
    image = draw_scene(scene_of(map_, area, look), PIXELS, CACHE)
    return bytes_of(image).astype(float)


def lit(paint, map_=None):
    """Returns the light that falls on an even grey floor, once `paint` has given things their heights."""
    scene, images = scene_of(map_ or Map.blank(8, 8)), []
    for each_scene, each_paint in ((scene, paint), (replace(scene, fires=()), lambda canvas: None)):
        image, unused = blank_image(8 * PIXELS, 8 * PIXELS), blank_image(1, 1)
        image.fill(0xFF606060)
        sheet = HeightSheet(scene.area.grown(LIGHT_REACH), PIXELS)
        with QPainter(unused) as painter:
            each_paint(SceneCanvas(scene.surroundings(), PIXELS, painter, CACHE, sheet))
        light_scene(image, each_scene, sheet, CACHE)
        images.append(bytes_of(image)[..., :3].astype(float))
    return images[0] / images[1]


def at(picture, x, y):
    return picture[int(y * PIXELS), int(x * PIXELS)]


def block(pen, height, glow=False):
    pen.lift(centred_box(2, 2), height, glow)


def rope(pen, height):
    pen.hang(centred_box(4, 0.25), height)


def candle(pen):
    pen.light(0, 0, 2)


def fire(x, y, **fields):
    rule = PropRule(light=PropLight(4, 8))
    return Feature("fire", "prop", (0, 0), prop="campfire", free=Pose((x, y), (2, 2)), rule=rule, **fields)


def test_a_shadow_falls_south_east_and_grows_with_height():
    low, tall = (lit(lambda canvas, h=height: canvas.place(block, (3, 3), h)) for height in (0.5, 2))
    assert at(tall, 3.8, 4.5)[RED] < 0.7 < 0.97 < at(low, 3.8, 4.5)[RED]
    assert at(tall, 3, 1.45)[RED] == at(tall, 3, 3)[RED] == 1
    blue, _green, red = at(tall, 3.8, 4.5)
    assert blue > red


def test_a_shadow_on_snow_is_longer():
    snowy = Map.blank(8, 8).with_layer("material", np.full((8, 8), GroundMaterial.SNOW))
    plain, snow = (lit(lambda canvas: canvas.place(block, (3, 3), 2), map_) for map_ in (None, snowy))
    assert at(snow, 4, 4.85)[RED] < 0.75 < 0.95 < at(plain, 4, 4.85)[RED]


def test_a_nook_is_shaded_on_the_sunny_side_too():
    light = lit(lambda canvas: canvas.place(block, (3, 3), 1))
    assert at(light, 3, 1.95)[RED] < 0.7 < at(light, 3, 1.7)[RED] < 1


def test_what_hangs_casts_a_detached_shadow():
    light = lit(lambda canvas: canvas.place(rope, (3, 3), 2))
    assert at(light, 4, 3)[RED] == at(light, 4, 3.4)[RED] == 1
    assert at(light, 4, 3.81)[RED] < 0.7


def test_a_bridge_shades_the_gorge_from_afar_and_things_stand_on_it():
    def paint(canvas):
        canvas.heights.ground[:] = -3
        canvas.suspend(box(0, 2, 8, 0.6), 0)
        canvas.place(block, (4, 2.3), 1, scale=0.2)

    light = lit(paint)
    assert at(light, 2, 2.3)[RED] == at(light, 2, 2.9)[RED] == 1
    assert at(light, 2, 3.5)[RED] < 0.7
    assert at(light, 4.24, 2.4)[RED] < 0.85


def test_what_glows_is_not_shaded():
    def paint(canvas, glow):
        canvas.place(block, (3, 3), 3)
        canvas.place(block, (4, 5.05), 0.1, glow)

    assert at(lit(lambda c: paint(c, False)), 3.8, 4.5)[RED] < 0.7
    assert at(lit(lambda c: paint(c, True)), 3.8, 4.5)[RED] == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize(
    ("state", "passes"),
    [
        ({"kind": "wall"}, False),
        ({"kind": "door"}, False),
        ({"kind": "secret-door"}, False),
        ({"kind": "door", "open": True}, True),
        ({"kind": "window"}, True),
    ],
)
def test_firelight_stops_where_sight_does(state, passes):
    walled = Map.blank(8, 8).put(wall("w", (4, 0), (4, 8), **state))
    hearth = lit(lambda canvas: None, walled.put(fire(3, 4)))
    glimmer = lit(lambda canvas: canvas.place(candle, (3.5, 4)), walled)
    for light in (hearth, glimmer):
        blue, green, red = at(light, 3.3, 4)
        assert red > green > blue and red > 1.4
        assert (light[:, int(4.2 * PIXELS) :].max() > 1) == passes


def test_rock_and_furniture_block_firelight():
    bare = Map.blank(8, 8).put(fire(2, 4))
    obstacle = bare.painted.obstacle.copy()
    obstacle[3:5, 3] = Obstacle.IMPASSABLE
    shelf = Feature("s", "prop", (3, 3), prop="shelf", size=(1, 2), turn=1)
    clear, rock, furnished, hidden = (
        at(lit(lambda canvas: None, map_), 4.6, 4)[RED]
        for map_ in (
            bare,
            bare.with_layer("obstacle", obstacle),
            bare.put(shelf),
            bare.put(replace(shelf, secret=True)),
        )
    )
    assert 1 == rock < furnished < 1.1 < 1.15 < clear == hidden


@pytest.mark.parametrize(("carved", "is_relit"), [((6, 5), False), ((5, 8), True)])
def test_carving_rock_redraws_firelight_only_where_it_changes(carved, is_relit):
    blank = Map.blank(18, 18).put(Light("l", (4.5, 8.5), 6, 12, "#ffa448"))
    obstacle = blank.painted.obstacle.copy()
    obstacle[:, 5] = obstacle[5, 6] = Obstacle.IMPASSABLE
    old = blank.with_layer("obstacle", obstacle.copy())
    obstacle[carved[::-1]] = Obstacle.NONE
    new = blank.with_layer("obstacle", obstacle)
    reach = reach_of_changes(scene_of(old), scene_of(new))
    assert (reach != Rect(*carved, 1, 1).grown(3)) == is_relit
    difference = np.abs(drawn(old) - drawn(new))
    assert difference.max() > 30
    difference[Rect(*(side * PIXELS for side in reach)).slices] = 0
    assert difference.max() <= 1


def test_only_a_light_that_shines_glows():
    blank, lamp = Map.blank(8, 8), Light("l", (4, 4), 4, 8, "#ffa448")
    assert lit(lambda canvas: None, blank.put(lamp)).max() > 1.3
    for dark in (replace(lamp, on=False), replace(lamp, only_in_dark=True), fire(4, 4, secret=True)):
        assert lit(lambda canvas: None, blank.put(dark)).max() == 1


def test_a_fire_far_outside_a_chunk_leaves_no_seam():
    map_ = Map.blank(16, 6).put(fire(2.2, 3.1), wall("w", (3.5, 0), (4.2, 2.5)), Light("l", (13, 1), 6, 12))
    whole = drawn(map_)
    assert (whole != drawn(Map.blank(16, 6)))[:, 8 * PIXELS : 9 * PIXELS].any()
    for left, right in pairwise((0, 3, 8, 9, 16)):
        chunk = drawn(map_, Rect(left, 0, right - left, 6))
        assert np.abs(chunk - whole[:, left * PIXELS : right * PIXELS]).max() <= 2


def test_a_turned_drawing_keeps_the_maps_light():
    def slab(pen):
        pen.solid(centred_box(2, 2), "#808080", weight=0, bevel=0.3)

    for angle in (0, 90, 180, 270):
        image = blank_image(8 * PIXELS, 8 * PIXELS)
        with QPainter(image) as painter:
            SceneCanvas(scene_of(Map.blank(8, 8)), PIXELS, painter, CACHE).place(slab, (4, 4), angle=angle)
        greys = bytes_of(image)[..., RED]
        assert at(greys, 4, 3.1) > at(greys, 4, 4) > at(greys, 4, 4.9)


def test_ink_has_only_black_and_white():
    def things(pen):
        pen.solid(centred_box(1, 1), "#b4653c", 0.3)
        pen.stain(0, 0, 1, "#ff0000", 0.5)
        pen.fill(centred_box(1, 1), "#00ff00", 0.3)
        pen.fade(centred_box(1, 1), (0, 0), (1, 1), "#ff0000", "#0000ff")

    marks = record(things, (), palette_of(Look("ink"))).colours
    paints = [mark.paint.color() if hasattr(mark.paint, "color") else mark.paint for mark in marks]
    assert [paint.name() for paint in paints] == ["#ffffff", "#000000", "#ffffff"]


def test_fields_agree_wherever_they_are_cut():
    whole, part = Samples(Rect(-3, -3, 12, 12), 8), Samples(Rect(2, 1, 4, 5), 8)
    assert np.abs(whole.onto(part, whole.cloud(1.3, 7)) - part.cloud(1.3, 7)).max() < 1e-5
    repeating = whole.cloud(0.9, 1, period=6)
    assert np.abs(repeating[:, :48] - repeating[:, 48:]).max() < 1e-5 < repeating.std()
    spike = np.zeros((21, 21), np.float32)
    spike[10, 10] = 1
    for radius in range(1, 6):
        tent = np.convolve(*[np.ones(2 * radius + 1) / (2 * radius + 1)] * 2)
        assert blurred(spike, radius).sum(axis=0)[10 - 2 * radius : 11 + 2 * radius] == pytest.approx(
            tent, abs=1e-6
        )


def own_picture():
    """Its left half is red and its right half clear."""
    pixels = np.zeros((40, 40, 4), np.uint8)
    pixels[:, :20] = (200, 0, 0, 255)
    return Picture.of(encoded(Image.fromarray(pixels), "PNG"), (40, 40))


@pytest.mark.parametrize(
    ("pose", "red_at"), [({}, (3.5, 4)), ({"angle": 90}, (4, 3.5)), ({"mirrored": True}, (4.5, 4))]
)
def test_the_gms_own_prop_is_drawn_as_it_lies(pose, red_at):
    picture = own_picture()
    prop = Feature("p", "prop", (0, 0), free=Pose((4, 4), (2, 2), **pose), picture=picture.id)
    image = drawn(Map.blank(8, 8).put(picture, prop))
    assert at(image, *red_at)[1] == 0 < 150 < at(image, *red_at)[RED]
    assert at(image, 8 - red_at[0], 8 - red_at[1])[1] > 80


def test_the_gms_own_prop_casts_the_shadow_of_what_is_not_clear_in_it():
    picture, blank = own_picture(), Map.blank(8, 8)
    rule = PropRule(Obstacle.SMALL_HARD)
    prop = Feature("p", "prop", (0, 0), free=Pose((4, 4), (2, 2)), picture=picture.id, rule=rule)
    light = drawn(blank.put(picture, prop))[..., 1] / drawn(blank)[..., 1]
    assert at(light, 4.06, 4) < 0.7
    assert at(light, 5.06, 4) == 1


def test_the_gms_own_ground_repeats_and_a_damaged_picture_is_grey():
    picture = own_picture()
    map_ = Map.blank(8, 8).with_layer("material", np.full((8, 8), GroundMaterial.OWN_1))
    ground = OwnGround(GroundMaterial.OWN_1.slug, picture.id, 2)
    image = drawn(map_.put(picture, ground))
    assert [at(image, x + 0.5, 4)[1] == 0 for x in range(6)] == [True, False] * 3
    damaged = Picture.of(b"not a picture", (40, 40))
    assert np.ptp(at(drawn(map_.put(damaged, replace(ground, picture=damaged.id))), 4, 4)[:3]) < 25


@pytest.mark.parametrize("style", ["illustrated", "ink", "symbols", "overlay"])
def test_every_style_and_size_draws_the_gms_own_art_in_squares_shapes_and_props(style):
    picture, own = own_picture(), GroundMaterial.OWN_16
    map_ = (
        Map.blank(8, 8).with_layer("material", np.eye(8) * own).put(picture, OwnGround(own.slug, picture.id))
    )
    for kind, top in (("room", 0), ("patch", 3), ("plateau", 5)):
        map_ = add_shape(map_, new_shape(kind, rectangle((4, top), (7, top + 2)), material=own))
    map_ = map_.put(Feature("p", "prop", (0, 0), free=Pose((2, 6), (2, 2), 30), picture=picture.id))
    for pixels in (5, 16):
        assert draw_picture(map_, Look(style), pixels, CACHE) != draw_picture(
            Map.blank(8, 8), Look(style), pixels, CACHE
        )
    floor = ExportedFloor(map_, map_, "", map_, 0)
    assert b"<image" in svg_of(floor, Export.to("svg", style="symbols" if style == "overlay" else style), 16)


def test_a_hearth_shines_more_strongly_than_a_lantern():
    def power(name):
        return scene_of(Map.blank(8, 8).put(replace(new_prop(name, (4, 4)), id="f"))).fires[0].power

    assert power("hearth") > power("cooking-hearth") > power("campfire") > power("lantern") == 0.5


def corner_block(pen):
    pen.solid([(0.2, -1), (1.5, -1), (1.5, -0.4), (0.2, -0.2)], "#c04020", 0.6)


def test_a_transposed_drawing_swaps_the_rows_and_columns_of_its_colours_and_heights():
    def stamped(transposed):
        scene, image = scene_of(Map.blank(4, 4)).surroundings(), blank_image(8 * PIXELS, 8 * PIXELS)
        sheet = HeightSheet(scene.area, PIXELS)
        with QPainter(image) as painter:
            SceneCanvas(scene, PIXELS, painter, CACHE, sheet).place(
                corner_block, (2, 2), transposed=transposed
            )
        return np.dstack([bytes_of(image), sheet.things()[0]])

    plain = stamped(False)
    assert plain[..., 4].any() and (plain != plain.swapaxes(0, 1)).any()
    assert (stamped(True) == plain.swapaxes(0, 1)).all()
