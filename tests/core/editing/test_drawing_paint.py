import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from masume.core.editing.drawing.fill import flood
from masume.core.editing.drawing.paint import erase, lift, likely_axis, paint, slope
from masume.core.editing.drawing.parts import EAST, SOUTH, label_parts, regions
from masume.core.editing.drawing.region import Region
from masume.core.editing.drawing.shapes import box, drag_axis, ellipse, straightened, stroke
from masume.core.model.features import Feature
from masume.core.model.grid import Rect, square_at
from masume.core.model.layers import MAX_LEVEL, Obstacle, Surface
from masume.core.model.map import Map
from masume.core.placement.wall_index import WallIndex
from support.sketch import edges, painted, sketch, wall

spots = st.tuples(st.floats(-5, 30), st.floats(-5, 30))


def squares(region):
    return {square for square in region.area.squares() if region.holds(square)}


def flooded(map_, start, layer="surface", limit=None):
    return squares(flood(map_, WallIndex(map_.walls), start, layer, limit))


@given(spots, spots, st.sampled_from([1, 2]), st.integers(1, 6))
def test_a_stroke_of_any_speed_covers_both_ends_and_has_no_gap(start, end, cell, size):
    region = stroke(start, end, cell, size)
    assert len(list(regions(label_parts(region.mask)))) == 1
    for x, y in (start, end):
        assert region.holds(tuple(cell * value for value in square_at((x / cell, y / cell))))


def test_a_dab_by_block_covers_the_block_under_the_pointer():
    assert squares(stroke((3.9, 2.1), (3.9, 2.1), 2)) == set(Rect(2, 2, 2, 2).squares())


def test_a_wide_brush_is_round_and_centred():
    assert squares(stroke((5.5, 5.5), (5.5, 5.5), 1, 3)) == {(5, 4), (4, 5), (5, 5), (6, 5), (5, 6)}


def test_a_box_is_the_same_from_either_corner_and_can_be_made_square():
    assert box((5, 3), (0.5, 0.5), 2) == box((0.5, 0.5), (5, 3), 2) == Rect(0, 0, 6, 4)
    assert box((5.5, 5.5), (2.5, 6.5), 1, even=True) == Rect(2, 5, 4, 4)


@given(st.integers(1, 20), st.integers(1, 20))
def test_an_ellipse_is_symmetric_and_reaches_every_side_of_its_box(width, height):
    region = ellipse(Rect(3, 4, width, height))
    assert Rect.around(squares(region)) == Rect(3, 4, width, height)
    assert np.array_equal(region.mask, region.mask[::-1]) and np.array_equal(
        region.mask, region.mask[:, ::-1]
    )
    assert region.mask[0, 0] == (min(width, height) < 3)


def test_a_drag_gives_an_axis_and_can_be_straightened():
    assert [drag_axis((0, 0), end) for end in ((3, -1), (1, -3), (0.2, 0.1))] == ["ew", "ns", None]
    assert [straightened((0, 0), end) for end in ((9, 1), (1, 9), (-4, 5))] == [(9, 0), (0, 9), (-5, 5)]


def test_paint_is_clipped_to_the_map_and_shares_the_other_layers():
    before = Map.blank(4, 4)
    after = paint(before, Region.of(Rect(-2, 3, 4, 9)), "surface", Surface.ROUGH)
    assert painted(after, "surface") == {(0, 3), (1, 3)}
    assert after.terrain.obstacle is before.terrain.obstacle
    assert paint(after, Region.of(Rect(0, 3, 1, 1)), "surface", Surface.ROUGH) is after
    assert paint(after, Region.of(Rect(-9, -9, 2, 2)), "surface", Surface.VOID) is after


def test_the_eraser_takes_only_the_named_layers():
    map_ = sketch("~#~", "~#~").put(wall("w", (0, 1), (3, 1)), Feature("f", "label", (1, 0), "Gate"))
    column, index = Region.of(Rect(1, 0, 1, 2)), WallIndex(map_.walls)
    rest = erase(map_, index, column, ["obstacle"])
    assert not painted(rest, "obstacle") and (rest.walls, rest.features) == (map_.walls, map_.features)
    rest = erase(map_, index, column, ["walls", "features"])
    assert edges(rest) == [((0, 1), (1, 1)), ((2, 1), (3, 1))]
    assert not rest.features and rest.terrain == map_.terrain


def test_a_stroke_lifts_each_square_once_and_stops_at_the_limit():
    before = sketch("012")
    once = lift(before, Region.of(Rect(0, 0, 2, 1)), 1, before)
    assert lift(once, Region.of(Rect(1, 0, 2, 1)), 1, before).terrain.height.tolist() == [[1, 2, 3]]
    assert lift(before, Region.of(before.bounds), MAX_LEVEL, before).terrain.height.max() == MAX_LEVEL


def test_a_slope_runs_evenly_between_the_levels_at_its_ends():
    cliff = sketch("00000033")
    whole = Region.of(cliff.bounds)
    assert slope(cliff, whole, (0.5, 0.5), (7.5, 0.5), 2).terrain.height.tolist() == [
        [0, 0, 1, 1, 2, 2, 3, 3]
    ]
    assert slope(cliff, whole, (6.5, 0.5), (3.5, 0.5), 1).terrain.height.tolist() == [
        [0, 0, 0, 0, 1, 2, 3, 3]
    ]
    assert slope(cliff, whole, (0.2, 0.5), (0.8, 0.5), 1) is cliff


def test_a_clicked_bridge_crosses_the_river_and_a_clicked_narrow_follows_the_passage():
    assert likely_axis(sketch(".~.", ".~.", ".~."), (1, 1), Obstacle.BRIDGE_FLAT_NS) == "ew"
    assert likely_axis(sketch("...", "~~~", "..."), (1, 1), Obstacle.BRIDGE_FLAT_EW) == "ns"
    assert likely_axis(sketch(".|.", ".~.", ".~."), (1, 1), Obstacle.BRIDGE_FLAT_EW) == "ns"
    assert likely_axis(sketch("#.#", "#.#", "#.#"), (1, 1), Obstacle.NARROW_EW) == "ns"


@pytest.mark.parametrize("fields", [{}, {"kind": "door", "open": True}, {"kind": "window"}])
def test_any_wall_stops_a_fill(fields):
    map_ = Map.blank(5, 3).put(wall("w", (2, 0), (2, 3), **fields))
    assert flooded(map_, (0, 0)) == set(Rect(0, 0, 2, 3).squares())


def test_a_slanted_wall_gives_each_square_to_one_side():
    map_ = Map.blank(6, 6).put(wall("w", (0, 0), (6, 6)))
    above, below = flooded(map_, (5, 0)), flooded(map_, (0, 5))
    assert above.isdisjoint(below) and len(above | below) == 36


def test_a_fill_keeps_to_its_value_and_stops_at_rock():
    map_ = sketch("..#.", "~.#.")
    assert flooded(map_, (0, 0)) == {(0, 0), (1, 0), (1, 1)}
    assert flooded(map_, (0, 0), "ceiling") == {(0, 0), (1, 0), (0, 1), (1, 1)}


def test_a_fill_goes_as_far_as_it_must_unless_it_is_limited():
    map_ = Map.blank(300, 2)
    assert len(flooded(map_, (5, 0))) == 600
    assert len(flooded(map_, (5, 0), limit=40)) == 2 * 46


@given(arrays(bool, (5, 7, 8), fill=st.nothing()))
def test_parts_agree_with_networkx(masks):
    inside, links = masks[0] | masks[1], dict(zip((EAST, SOUTH, (1, 1), (-1, 1)), masks[1:], strict=True))
    graph = nx.empty_graph((x, y) for y, x in np.argwhere(inside).tolist())
    for (dx, dy), is_open in links.items():
        graph.add_edges_from(
            ((x, y), (x + dx, y + dy)) for x, y in graph if is_open[y, x] and (x + dx, y + dy) in graph
        )
    found = {frozenset(squares(region)) for region in regions(label_parts(inside, links))}
    assert found == {frozenset(part) for part in nx.connected_components(graph)}
