import numpy as np
import pytest

from masume.core.model.cells import packed
from masume.core.model.grid import UNIT, Rect
from masume.core.placement import rays


@pytest.mark.parametrize("offset", [(0, 0), (UNIT // 2, UNIT // 2), (300, 700)])
def test_the_shortcuts_reach_the_cells_that_asking_of_each_would(offset):
    random, eye, area = (
        np.random.default_rng(3),
        (50 * UNIT + offset[0], 47 * UNIT + offset[1]),
        Rect(8, 5, 84, 85),
    )
    starts = random.integers(0, 100 * UNIT, (150, 2))
    blockers = np.hstack([starts, starts + random.integers(-UNIT, UNIT, starts.shape)])
    y, x = np.mgrid[area.slices] + 0.5
    lengths, ray = rays._cells(x - eye[0] / UNIT, y - eye[1] / UNIT)
    expected = packed(lengths < rays._depths(eye, 55, blockers)[ray])
    assert np.array_equal(rays.cells_reached(eye, 55, area, np.ones(x.shape, bool), blockers), expected)
