"""Makes the outlines that sprites are drawn from, in squares."""

from collections.abc import Iterator, Sequence
from math import cos, hypot, sin, tau
from random import Random

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QPainterPath, QTransform

from masume.core.model.grid import Spot

ShapeOutline = QPainterPath | Sequence[Spot]
_WINDING = Qt.FillRule.WindingFill
_QUICK_ELEMENTS = 80


def winding_path() -> QPainterPath:
    """Returns an empty path that fills wherever any of its parts does, if all run the same way round."""
    path = QPainterPath()
    path.setFillRule(_WINDING)
    return path


class GatheredPaths:
    """Gathers small outlines by their colour and opacity, into paths of a size that is quick to fill.

    Each fill has a fixed cost, but Qt goes over a large path again and again, a few rows at a time.
    """

    def __init__(self) -> None:
        self._paths: dict[tuple[str, float], list[QPainterPath]] = {}

    def path_for(self, colour: str, alpha: float) -> QPainterPath:
        """Returns the path to which the next outline of this paint is to be added."""
        paths = self._paths.setdefault((colour, alpha), [])
        if not paths or paths[-1].elementCount() > _QUICK_ELEMENTS:
            paths.append(winding_path())
        return paths[-1]

    def take(self) -> list[tuple[QPainterPath, str, float]]:
        """Returns the paths with their paints, in the order of each paint's first use, and starts afresh."""
        taken, self._paths = self._paths, {}
        return [(path, *paint) for paint, paths in taken.items() for path in paths]


def polyline(points: Sequence[Spot]) -> QPainterPath:
    path = QPainterPath()
    if len(points):
        path.moveTo(*points[0])
        line_to = path.lineTo
        for x, y in points[1:]:
            line_to(x, y)
    return path


def closed(outline: ShapeOutline) -> QPainterPath:
    if isinstance(outline, QPainterPath):
        return outline
    path = polyline(outline)
    path.closeSubpath()
    return path


def polar(angle: float, radius: float, centre: Spot = (0, 0)) -> Spot:
    return centre[0] + radius * cos(angle), centre[1] + radius * sin(angle)


def between(a: Spot, b: Spot, part: float) -> Spot:
    return a[0] + (b[0] - a[0]) * part, a[1] + (b[1] - a[1]) * part


def turned(points: Sequence[Spot], angle: float, centre: Spot = (0, 0)) -> list[Spot]:
    """Returns the points turned clockwise about the origin, and then moved to `centre`."""
    c, s = cos(angle), sin(angle)
    return [(centre[0] + x * c - y * s, centre[1] + x * s + y * c) for x, y in points]


def lit(dx: float, dy: float) -> float:
    """Returns 1 for a face that looks at the light, at the top left, down to -1 for one that looks away."""
    return -(0.6 * dx + 0.8 * dy) / (hypot(dx, dy) or 1)


def spokes(count: int, rng: Random, slack: float = 0.25) -> Iterator[float]:
    """Yields nearly even angles round a circle."""
    start = rng.random() * tau
    return (start + (step + rng.uniform(-slack, slack)) * tau / count for step in range(count))


def anywhere(rng: Random, reach: float = 0.42, centre: Spot = (0, 0)) -> Spot:
    return centre[0] + rng.uniform(-reach, reach), centre[1] + rng.uniform(-reach, reach)


def oval(centre: Spot, radius: float, down: float | None = None) -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(QPointF(*centre), radius, down or radius)
    return path


def box(x: float, y: float, width: float, height: float, radius: float = 0) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(QRectF(x, y, width, height), radius, radius)
    return path


def centred_box(width: float, height: float, radius: float = 0, centre: Spot = (0, 0)) -> QPainterPath:
    """Returns a box that is given by its centre."""
    return box(centre[0] - width / 2, centre[1] - height / 2, width, height, radius)


def arch(a: Spot, pull: Spot, b: Spot) -> QPainterPath:
    path = QPainterPath(QPointF(*a))
    path.quadTo(*pull, *b)
    return path


def shard(centre: Spot, radius: float, corners: int, rng: Random, stretch: float = 1.0) -> list[Spot]:
    """Returns an irregular polygon, clockwise."""
    points = [polar(angle, radius * rng.uniform(0.84, 1.12)) for angle in spokes(corners, rng, 0.28)]
    return turned([(x * stretch, y) for x, y in points], rng.random() * tau, centre)


def cloud(centre: Spot, radius: float, lobes: int, rng: Random) -> QPainterPath:
    """Returns a scalloped disc."""
    angles = list(spokes(lobes, rng))
    notches = [polar(angle, radius * rng.uniform(0.78, 0.92), centre) for angle in angles]
    path = QPainterPath(QPointF(*notches[-1]))
    for angle, notch in zip(angles, notches, strict=True):
        path.quadTo(*polar(angle - tau / lobes / 2, radius * 1.16, centre), *notch)
    return path


def leaf(root: Spot, angle: float, length: float, width: float = 0.4) -> QPainterPath:
    left, tip, right = turned(
        [(length / 2, -length * width), (length, 0), (length / 2, length * width)], angle, root
    )
    path = arch(root, left, tip)
    path.quadTo(*right, *root)
    return path


def wave(centre: Spot, width: float, crests: float, height: float) -> list[Spot]:
    steps = round(crests * 8)
    return [
        (centre[0] + width * (step / steps - 0.5), centre[1] + height * sin(step * tau / 8))
        for step in range(steps + 1)
    ]


def lettering(text: str, height: float) -> QPainterPath:
    """Returns bold text as an outline, centred on the origin. `height` is the size of the type."""
    font = QFont()
    font.setPixelSize(64)
    font.setBold(True)
    path = QPainterPath()
    path.addText(0, 0, font, text)
    path.translate(-path.boundingRect().center())
    return QTransform.fromScale(height / 64, height / 64).map(path)
