import numpy as np
import pytest

from masume.core.model.cells import VisibilityMask
from masume.core.model.grid import UNIT, Rect
from masume.core.model.walls import WALL_KINDS, Wall
from masume.core.placement import wall_index
from masume.core.placement.wall_index import REGION, WallIndex

AREAS = [Rect(x, y, 20, 20) for x in range(-20, 110, 19) for y in range(-20, 110, 19)]


def some_walls(seed):
    """Long and short, with repeated points, and many with ends on the borders of regions."""
    random, walls = np.random.default_rng(seed), {}
    for number in range(40):
        step = random.choice([1, UNIT, REGION * UNIT])
        points = random.integers(0, 100 * UNIT // step + 1, (random.integers(1, 6), 2)) * step
        walls[f"w{number}"] = Wall(f"w{number}", tuple(map(tuple, points.tolist())), WALL_KINDS[number % 4])
    return walls


def assert_holds(index, walls):
    segments = [segment for wall in walls.values() for segment in wall.segments()]
    for area in AREAS:
        low, high = np.array(area[:2]) * UNIT, np.array([area.right, area.bottom]) * UNIT
        near = [
            s
            for s in segments
            if (np.maximum(s.a, s.b) >= low).all() and (np.minimum(s.a, s.b) <= high).all()
        ]
        assert {(s.a, s.b, s.wall.id) for s in index.segments_in(area)} == {
            (s.a, s.b, s.wall.id) for s in near
        }


@pytest.mark.parametrize(("seed", "most_followed"), [(0, 1000), (1, 1000), (2, 5)])
def test_two_indexes_of_one_map_find_its_walls_and_go_their_own_ways(seed, most_followed, monkeypatch):
    monkeypatch.setattr(wall_index, "_MOST_FOLLOWED", most_followed)
    walls, later = some_walls(seed), dict(list(some_walls(seed + 10).items())[:30])
    kept = WallIndex(walls)
    assert_holds(kept, walls)
    assert_holds(kept.at(later), later)
    assert_holds(kept, walls)
    assert_holds(WallIndex({}), {})


def test_the_segments_near_a_mask_are_those_within_a_quarter_of_a_square_of_its_squares():
    def upright(name, x):
        return Wall(name, ((round(x * UNIT), 5 * UNIT), (round(x * UNIT), 6 * UNIT)))

    places = {"west": 4.7, "by-west": 4.8, "on": 5.5, "by-east": 6.2, "east": 6.3, "beyond-the-area": 10.2}
    squares = np.zeros((10, 10), bool)
    squares[5, [5, 9]] = True
    index = WallIndex({name: upright(name, x) for name, x in places.items()})
    near = index.segments_near(VisibilityMask.of(Rect(0, 0, 10, 10), squares))
    assert [segment.wall.id for segment in near] == ["by-west", "on", "by-east", "beyond-the-area"]
