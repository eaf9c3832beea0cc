"""A shape's rules hold on the squares whose centres it covers."""

import numpy as np
import pytest
import shapely

from masume.core.editing.drawing.shape_edits import new_shape
from masume.core.model.grid import Rect
from masume.core.model.laid_rules import squares_of


@pytest.mark.parametrize("kind", ["river", "water", "room"])
@pytest.mark.parametrize("seed", range(6))
def test_the_squares_of_a_tangled_shape_are_those_that_shapely_finds(kind, seed):
    points = np.random.default_rng(seed).uniform(-5, 45, (9, 2)).round(2).tolist()
    shape = new_shape(kind, [*map(tuple, points)], form="curved" if seed % 2 else "straight")
    for area in (Rect(-20, -20, 90, 90), Rect(7, 11, 30, 9), Rect(20, 20, 1, 1), Rect(200, 0, 70, 3)):
        ys, xs = np.mgrid[area.y : area.bottom, area.x : area.right]
        expected = shapely.contains_xy(shape.outline, xs + 0.5003, ys + 0.5002)
        assert np.array_equal(squares_of(shape, area), expected)
    assert squares_of(shape, shape.area).any()
