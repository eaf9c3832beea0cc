"""Distance between footprints, through walls and terrain."""

from masume.core.model.grid import FEET_PER_SQUARE, Rect
from masume.core.model.map import Diagonal


def distance(one: Rect, other: Rect, diagonal: Diagonal) -> float:
    """The steps between the nearest squares of two footprints."""
    across = max(0, one.x - other.right + 1, other.x - one.right + 1)
    down = max(0, one.y - other.bottom + 1, other.y - one.bottom + 1)
    return combined(across, down, diagonal)


def combined(one: float, other: float, diagonal: Diagonal) -> float:
    """The longer of two distances at right angles, plus what the diagonal rule adds for the shorter."""
    longer, shorter = max(one, other), min(one, other)
    if diagonal == "1":
        return longer
    return longer + (shorter // 2 if diagonal == "alternating" else shorter / 2)


def within(one: Rect, other: Rect, reach_ft: float = FEET_PER_SQUARE) -> bool:
    """Reach and adjacency count a diagonal as 1, whatever the map's rule."""
    return distance(one, other, "1") * FEET_PER_SQUARE <= reach_ft
