"""Checks the drawings of props and of painted cover."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtGui import QColor, QTransform

from masume.core.editing.drawing.features import new_prop, place, posed
from masume.core.model.features import Feature
from masume.core.model.grid import Rect, to_point
from masume.core.model.layers import GroundMaterial, Obstacle
from masume.core.model.map import Map
from masume.core.model.prop_catalogue import CATALOGUE, PROP_GROUPS
from masume.core.model.walls import Wall
from masume.core.placement.wall_index import WallIndex
from masume.gui.render.art import draw_scene
from masume.gui.render.art.colours import palette_of
from masume.gui.render.art.detail import FINISHED_DETAIL
from masume.gui.render.art.drawing import bytes_of
from masume.gui.render.art.pen import record
from masume.gui.render.art.props.drawings import DRAWINGS
from masume.gui.render.art.props.painting import GROWN_OVERHANG, GROWN_SPREAD, OVERHANG, place_prop
from masume.gui.render.renderer import PictureRenderer
from masume.gui.render.scene import Look, cut_scene

pytestmark = pytest.mark.usefixtures("qapp")

SIDE, MIDDLE = 10, (5, 5)
CLEAR = Look("doors")
"""This look draws props in colour on a clear ground."""
VERSION_1 = (
    "stairs-up stairs-down ladder trapdoor trap chest table chair bed shelf altar statue well campfire"
    " bones rug"
)


def drawn(map_, look=CLEAR, pixels=28):
    image = draw_scene(cut_scene(map_, WallIndex(map_.walls), map_.bounds, look), pixels)
    return bytes_of(image).astype(int)


def alone(prop, look=CLEAR, pixels=28, ground=None):
    return drawn(place(ground or Map.blank(SIDE, SIDE), prop), look, pixels)


def usual(name, variant=0):
    return replace(new_prop(name, MIDDLE), variant=variant)


def covered(picture, least=128):
    """Returns the left, top, right and bottom of what is drawn, in squares."""
    rows, columns = (picture[..., 3] >= least).nonzero()
    return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]) * SIDE / len(picture)


def record_prop(name, size, variant, palette, fine=True):
    """Returns the marks of a prop, which are quicker to make than its pixels."""
    drawings = []

    def record_it(draw, _at, *arguments, **_placing):
        drawings.append(drawings[0] if drawings else record(draw, arguments, palette, fine))

    place_prop(SimpleNamespace(place=record_it, detail=FINISHED_DETAIL), name, MIDDLE, size, variant)
    return drawings[0]


def filled(**layers):
    map_ = Map.blank(SIDE, SIDE)
    for layer, value in layers.items():
        map_ = map_.with_layer(layer, np.full((SIDE, SIDE), value, np.uint8))
    return map_


def test_the_drawings_are_those_of_the_catalogue():
    assert set(DRAWINGS) == set(CATALOGUE)
    assert set(VERSION_1.split()) <= set(CATALOGUE)


def test_every_prop_fills_its_rectangle_and_looks_like_no_other():
    seen = {}
    for name, kind in CATALOGUE.items():
        picture = alone(usual(name), pixels=16)
        left, top, right, bottom = covered(picture, 8) - 5
        assert max(-left, right) <= kind.size[0] / 2 + OVERHANG / 2, name
        assert max(-top, bottom) <= kind.size[1] / 2 + OVERHANG / 2, name
        assert (right - left) * (bottom - top) >= kind.size[0] * kind.size[1] / 4, name
        assert seen.setdefault(hash(picture.tobytes()), name) == name


def test_what_grows_gives_no_light_and_stays_as_near_as_the_art_assumes():
    for name in (name for name, kind in CATALOGUE.items() if kind.fit == "grow"):
        drawing = record_prop(name, (1.28, 1.28), 1, palette_of(Look()), fine=False)
        reach = round(100 * (0.64 * GROWN_SPREAD + GROWN_OVERHANG))
        assert Rect(0, 0, 0, 0).grown(reach).encloses(drawing.extent(QTransform.fromScale(100, 100))), name
        assert not drawing.glimmers, name


def test_every_prop_has_lines_in_ink_and_no_colour():
    ink = palette_of(Look("ink"))
    for name, kind in CATALOGUE.items():
        marks = record_prop(name, kind.size, 0, ink).colours
        colours = {
            (mark.paint.color() if hasattr(mark.paint, "color") else mark.paint).name() for mark in marks
        }
        assert "#000000" in colours and colours <= {"#000000", "#ffffff"}, name


@pytest.mark.parametrize("group", PROP_GROUPS)
def test_the_variants_of_every_prop_differ(group):
    palette = palette_of(Look())
    for name, kind in (item for item in CATALOGUE.items() if item[1].group == group):
        first, second = (record_prop(name, kind.size, variant, palette).colours for variant in (0, 1))
        assert [mark[:2] for mark in first] != [mark[:2] for mark in second], name


@pytest.mark.parametrize("group", PROP_GROUPS)
def test_the_parts_of_a_prop_stay_in_place_in_ink_and_from_afar(group):
    def parts(kind, style, fine):
        solids = record_prop(kind.name, kind.size, 1, palette_of(Look(style)), fine).solids
        # Ink draws flames without their glow.
        return [mark.path for mark in solids if not (isinstance(mark.paint, QColor) and mark.paint.green())]

    moved = [
        kind.name
        for kind in CATALOGUE.values()
        if kind.group == group
        and not parts(kind, "illustrated", True)
        == parts(kind, "illustrated", False)
        == parts(kind, "ink", True)
    ]
    assert moved == []


@pytest.mark.parametrize("size", [(0.1, 0.1), (0.1, 100), (7, 0.4), (100, 100)])
def test_a_stretched_prop_of_any_size_takes_a_bounded_number_of_marks(size):
    ink = palette_of(Look("ink"))
    for name in (name for name, kind in CATALOGUE.items() if kind.fit == "stretch"):
        assert 0 < len(record_prop(name, size, 0, ink, fine=False).colours) < 10_000, name


@pytest.mark.parametrize(("size", "turn"), [((1, 1), 0), ((3, 1), 0), ((1, 3), 0), ((2, 4), 1)])
def test_a_version_1_prop_keeps_to_its_squares_and_spans_them(size, turn):
    for name in VERSION_1.split():
        left, top, right, bottom = (
            covered(alone(Feature("p", "prop", (3, 3), "", name, size, turn), pixels=16)) - 3
        )
        assert min(left, top) > -0.2 and right < size[0] + 0.2 and bottom < size[1] + 0.2, name
        assert max(right - left, bottom - top) > max(size) * 0.45, name


def test_a_prop_on_whole_squares_makes_room_for_a_wall_and_for_a_secret_door_alike():
    table = Feature("p", "prop", (3, 3), prop="table", size=(2, 1))
    pictures = [
        alone(table, ground=Map.blank(SIDE, SIDE).put(Wall("w", (to_point((3, 3)), to_point((5, 3))), kind)))[
            int(3.3 * 28) :
        ]
        for kind in ("wall", "secret-door")
    ]
    assert (pictures[0] == pictures[1]).all()
    assert (pictures[0] != alone(table)[int(3.3 * 28) :]).any()


@pytest.mark.parametrize("change", [{"angle": 0}, {"angle": 90}, {"angle": 200}, {"mirrored": True}])
def test_a_turned_or_mirrored_tree_is_still_lit_from_the_top_left(change):
    green = alone(posed(usual("tree"), **change))[..., 1]
    assert green[112:140, 112:140].mean() > green[140:168, 140:168].mean() + 8


def test_a_fire_whose_light_is_off_has_no_flames():
    fire = usual("campfire")
    out = replace(fire, rule=replace(fire.rule, light=replace(fire.rule.light, on=False)))
    flames = [((each[..., 2] > 220) & (each[..., 0] < 90)).sum() for each in (alone(fire), alone(out))]
    assert flames[0] > 20 and flames[1] == 0


def test_a_conifer_carries_snow_only_where_it_stands_on_snow():
    white = [
        (alone(usual("conifer"), ground=filled(material=material))[..., :3].min(axis=2) > 200).sum()
        for material in (GroundMaterial.SNOW, GroundMaterial.GRASS)
    ]
    assert white[0] > 200 and white[1] == 0


@pytest.mark.parametrize("cover", [Obstacle(value) for value in range(1, 7)], ids=lambda cover: cover.slug)
def test_painted_cover_suits_the_material_beneath(cover, monkeypatch):
    placed = []
    monkeypatch.setattr(
        "masume.gui.render.art.cover.place_prop",
        lambda _canvas, name, *_rest, **_options: placed.append(name),
    )
    monkeypatch.setattr(
        "masume.gui.render.art.cover._own_drawing", lambda _pen, name, *_rest: placed.append(name)
    )
    found = {}
    for material in (GroundMaterial.GRASS, GroundMaterial.PLANKS, GroundMaterial.SNOW):
        PictureRenderer(filled(material=material, obstacle=cover), Look("ink")).draw(Rect(4, 4, 2, 2), 8)
        found[material.slug] = set(placed)
        placed.clear()
    assert found["grass"] and found["planks"] and not found["grass"] & found["planks"]
    assert found["snow"] == found["grass"] if cover.is_hard else found["snow"] <= {"bare-shrub", "conifer"}
