"""Makes the art look drawn by hand on paper: uneven washes, grain, and a tremor in every line."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from masume.core.model.grid import Rect
from masume.gui.render.art.drawing import bytes_of
from masume.gui.render.art.fields import FloatField, Samples, smoothstep, wrapped
from masume.gui.render.caches import ArtCache

_PAPER_PERIOD = 12
_TREMOR_PERIOD = 3
SMALLEST_TREMBLING = 68
"""With fewer pixels a square a trembling line would only look blurred."""
_TREMOR = 0.042
_MOST_TREMOR = 1
"""No colour is moved further than this many pixels."""
_SHIFT = 5
"""A tremor is a whole number, in which a pixel counts two to this power."""
_ROWS = 16


def _mottling(per_square: int) -> FloatField:
    samples = Samples(Rect(0, 0, _PAPER_PERIOD, _PAPER_PERIOD), per_square)
    pools = samples.cloud(0.9, 3, 5, period=_PAPER_PERIOD)
    tide = pools * 5 % 1
    grain = samples.cloud(max(0.03, 1.1 / per_square), 4, 1, period=_PAPER_PERIOD) - 0.5
    edges = smoothstep(0, 0.08, tide) * (1 - tide) - 0.46
    return np.asarray((pools - 0.5) * 0.1 - edges * 0.045 + grain * min(0.15, per_square * 0.004), np.float32)


def mottling_over(area: Rect, per_square: int, cache: ArtCache) -> FloatField:
    """Returns how much lighter the paper makes each point of an area, and of one more point all round."""
    shape = area.height * per_square + 2, area.width * per_square + 2
    return wrapped(
        cache.parts.get(_mottling, per_square), area.y * per_square - 1, area.x * per_square - 1, shape
    )


def _tremor(pixels: int) -> NDArray[np.int8]:
    """Returns how far colours move down and across. None crosses the side of its square, so chunks agree."""
    samples = Samples(Rect(0, 0, _TREMOR_PERIOD, _TREMOR_PERIOD), pixels)
    pushes = []
    for seed, places in enumerate((samples.ys, samples.xs)):
        push = (samples.cloud(0.36, seed + 1, 2, period=_TREMOR_PERIOD) - 0.5) * _TREMOR * pixels
        free = smoothstep(1 / pixels, 0.07, 0.5 - np.abs(places % 1 - 0.5))
        pushes.append(np.rint(push.clip(-_MOST_TREMOR, _MOST_TREMOR) * free * 2**_SHIFT))
    return np.array(pushes, np.int8).repeat(4, axis=2)


def _pushed(
    before: NDArray[np.int16], here: NDArray[np.int16], after: NDArray[np.int16], push: NDArray[np.int8]
) -> NDArray[np.int16]:
    """Returns the values that lie `push` further along the parabola through three neighbours."""
    moved = (before + after - here - here) * push
    moved >>= _SHIFT
    moved += after - before
    moved *= push
    moved += 1 << _SHIFT
    moved >>= _SHIFT + 1
    moved += here
    return moved.clip(0, 255, out=moved)


def tremble(image: QImage, area: Rect, cache: ArtCache) -> None:
    """Bends the lines of an area's image by up to a pixel."""
    pixels = image.width() // area.width
    if pixels < SMALLEST_TREMBLING:
        return
    colours = bytes_of(image).reshape(image.height(), -1)
    before = np.pad(colours, ((1, 1), (4, 4)))
    columns = np.arange(area.x * pixels * 4, area.right * pixels * 4)
    pushes = cache.parts.get(_tremor, pixels).take(columns, 2, mode="wrap")
    for top in range(0, len(colours), _ROWS):
        band = before[top : top + _ROWS + 2].astype(np.int16)
        down, across = pushes.take(np.arange(len(band) - 2) + top + area.y * pixels, 1, mode="wrap")
        band[1:-1, 4:-4] = _pushed(band[:-2, 4:-4], band[1:-1, 4:-4], band[2:, 4:-4], down)
        colours[top : top + _ROWS] = _pushed(band[1:-1, :-8], band[1:-1, 4:-4], band[1:-1, 8:], across)
