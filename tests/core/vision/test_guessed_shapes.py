"""A half-explored shape is true on explored ground, and tells nothing of how it runs on in the fog."""

from dataclasses import replace
from math import cos, sin, tau
from random import Random

import numpy as np
import pytest
import shapely

from masume.core.editing.document import Document
from masume.core.editing.drawing.shape_edits import add_shape, new_shape
from masume.core.model.grid import Rect
from masume.core.model.layers import polygons_of
from masume.core.model.map import Map, Options
from masume.core.model.shapes import shape_problem
from masume.core.vision.explored import with_revealed
from masume.core.vision.guessed_shapes import guessed
from support.shapes import tower

AREA = Rect(0, 0, 30, 30)


def lit_by_a_torch(dice):
    """Returns a disc of squares, less the shadows of some pillars."""
    ys, xs = np.indices((30, 30)) + 0.5
    spokes = xs - dice.uniform(6, 24) + 1j * (ys - dice.uniform(8, 22))
    seen = np.abs(spokes) < dice.uniform(5, 14)
    for _pillar in range(dice.randint(0, 4)):
        behind = np.abs(np.angle(spokes) - dice.uniform(-3, 3)) < dice.uniform(0.1, 0.5)
        seen &= ~(behind & (np.abs(spokes) > dice.uniform(1, 5)))
    return seen


def outline_of(pieces):
    return shapely.union_all([shapely.Polygon(), *(piece.outline for piece in pieces)])


@pytest.mark.parametrize("seed", range(24))
def test_a_closed_shape_is_true_where_it_is_seen_and_the_same_whatever_is_added_in_the_fog(seed):
    dice = Random(seed)
    count, seen = dice.randint(4, 9), lit_by_a_torch(dice)
    spokes = ((dice.uniform(6, 12), tau * step / count) for step in range(count))
    points = [(15 + length * cos(angle), 15 + length * sin(angle)) for length, angle in spokes]
    curve = new_shape(dice.choice(["water", "hull", "roof", "room"]), points)
    shape, ground = (
        replace(curve, points=tuple(curve.line.coords[:-1]), form="straight"),
        polygons_of(seen, AREA),
    )
    pieces = guessed([shape], seen, AREA, 0)
    assert ((outline_of(pieces) ^ shape.outline) & ground).area < 0.06
    assert not any(map(shape_problem, pieces))
    false_edge = (outline_of(pieces).boundary & ground.buffer(0.25)) - shape.line.buffer(0.3)
    assert false_edge.length < 1
    furthest = max(map(shapely.Point, shape.points), key=ground.distance)
    bay = furthest.buffer(min(2, ground.distance(furthest) - 0.2), quad_segs=2)
    larger = replace(shape, points=tuple((shape.outline | bay).exterior.coords[:-1]))
    assert larger.outline.area > shape.outline.area and guessed([larger], seen, AREA, 0) == pieces


@pytest.mark.parametrize("seed", range(12))
def test_a_band_is_true_where_it_is_seen_and_the_same_however_it_ends(seed):
    dice = Random(seed)
    seen, kind = lit_by_a_torch(dice), dice.choice(["bridge", "road", "river", "counter"])
    points = [(x, dice.uniform(12, 18)) for x in (-30, -15, 2, 9, 15, 21, 28, 45, 60)]
    shape, longer = (new_shape(kind, each) for each in (points, [(-40, 0), *points, (70, 40)]))
    pieces = guessed([shape], seen, AREA, 0)
    assert pieces and ((outline_of(pieces) ^ shape.outline) & polygons_of(seen, AREA)).area < 0.06
    assert guessed([longer], seen, AREA, 0) == pieces


def document_of(shape, columns):
    map_ = with_revealed(add_shape(Map.blank(24, 12), shape), Rect(0, 0, columns, 12), True)
    return Document(replace(map_, options=Options(fog="manual")))


def pieces_of(shape, columns):
    return list(document_of(shape, columns).players_map.shapes.values())


def test_a_ramp_keeps_its_slope_and_does_not_tell_how_high_it_climbs():
    short, long = (
        document_of(new_shape("ramp", [(0, 4), (length, 4)], level=0, end_level=length // 2), 6).players_map
        for length in (10, 20)
    )
    assert (short.shapes, short.terrain) == (long.shapes, long.terrain)
    (piece,) = short.shapes.values()
    assert (piece.points[-1], piece.level, piece.end_level) == ((12, 4), 0, 7)
    assert short.terrain.height[4, :8].tolist() == [0, 1, 1, 2, 2, 3, 0, 0]


def test_water_keeps_its_true_depth_beside_a_bank_in_the_fog():
    document = document_of(new_shape("water", [(0, 0), (6.2, 0), (6.2, 12), (0, 12)], form="straight"), 6)
    (piece,) = document.players_map.shapes.values()
    explored = Rect(0, 0, 6, 12)
    assert piece.footprint.right > 8
    assert document.players_map.terrain.window(explored) == document.map.terrain.window(explored)


def test_a_circle_and_a_shape_whose_whole_edge_shows_stay_as_they_are():
    bridge = new_shape("bridge", [(1, 4), (5.5, 5)])
    for shape in (bridge, tower((5.4, 6), 1.5)):
        assert [(each.points, each.form) for each in pieces_of(shape, 6)] == [(shape.points, shape.form)]


def test_a_shape_grows_as_it_is_explored_and_is_the_same_object_meanwhile():
    bridge = new_shape("bridge", [(1, 4), (22, 4)])
    document, shown = document_of(bridge, 6), []
    for columns in (7, 8, 12, 24):
        document.do("Reveal", lambda map_, wide=columns: with_revealed(map_, Rect(0, 0, wide, 12), True))
        shown.append(document.players_map.shapes)
    assert [each["s1/0"].points[-1][0] for each in shown] == [12, 12, 16, 22] and shown[0] is shown[1]
    document.undo()
    assert document.players_map.shapes == shown[2]


@pytest.mark.parametrize(
    "points", [[(5, 4), (5, 4)], [(2, 4), (9, 4), (2, 4.5)], [(2, 2), (9, 7), (9, 2), (2, 7)]]
)
@pytest.mark.parametrize("kind", ["road", "bridge"])
def test_a_band_that_is_a_dot_or_runs_over_itself_is_still_true_where_it_is_seen(kind, points):
    shape = new_shape(kind, points, form="straight")
    pieces = guessed([shape], np.ones((12, 6), bool), Rect(0, 0, 6, 12), 0)
    assert pieces and ((outline_of(pieces) ^ shape.outline) & shapely.box(0, 0, 6, 12)).area < 0.06
