import numpy as np
import pytest
import shapely

from masume.core.model.grid import Rect
from masume.core.model.layers import polygons_of

AREA = Rect(-3, 4, 9, 7)


@pytest.mark.parametrize("share", [0.1, 0.4, 0.6, 0.9, 1])
@pytest.mark.parametrize("scale", [1, 1024])
def test_the_polygons_cover_the_squares_with_their_holes_and_touching_corners(share, scale):
    for seed in range(5):
        mask = np.random.default_rng(seed).random((AREA.height, AREA.width)) < share
        xs, ys = (np.argwhere(mask)[:, ::-1] + AREA[:2]).T * scale
        polygons = polygons_of(mask, AREA, scale)
        assert polygons.is_valid
        assert polygons.equals(shapely.union_all(shapely.box(xs, ys, xs + scale, ys + scale)))


def test_no_squares_give_no_polygons():
    assert polygons_of(np.zeros((AREA.height, AREA.width), bool), AREA).is_empty
