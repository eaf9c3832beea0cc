"""One scene being drawn. Everything lands on whole pixels of the world, so that chunks meet exactly."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from math import ceil, floor, tau
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter

from masume.core.model.grid import Rect, Spot
from masume.core.model.layers import Grid, Mask, Obstacle, dilated
from masume.gui.render.art.chance import roll, rolls
from masume.gui.render.art.colours import BLACK
from masume.gui.render.art.contours import (
    FULL,
    PERIOD,
    Band,
    Coat,
    Edge,
    cases_of,
    colour_table,
    corners_of,
    edge_tile,
    rim_points,
)
from masume.gui.render.art.pad import Draw, Figure, blank_image, render
from masume.gui.render.art.palette import Palette, Wash, palette_of
from masume.gui.render.art.store import STORE
from masume.gui.render.art.washes import SPAN, wash_block
from masume.gui.render.scene import MARGIN, Scene

HEADINGS = 24
"""How many directions a figure that follows an edge is drawn in."""

_PIECE = 512


class Region(NamedTuple):
    cases: Grid
    """The case of each inner grid point of the scene's terrain."""
    edge: Edge

    @staticmethod
    def of(mask: Mask, edge: Edge) -> "Region":
        return Region(cases_of(corners_of(mask)), edge)


class RimPoint(NamedTuple):
    roll: int
    x: float
    y: float
    heading: int
    """The outward direction, in `HEADINGS` to the circle."""


def _stamp(figure: Figure, arguments: tuple[Hashable, ...], palette: Palette, pixels: int) -> QImage:
    side = pixels + 2 * ceil((figure.reach - 0.5) * pixels)
    return render(figure.draw, arguments, palette, pixels, (side / 2, side / 2), (side, side))


class Sheet:
    """Places are in squares of the map. Masks have the shape of the scene's terrain."""

    def __init__(self, scene: Scene, pixels: int, painter: QPainter) -> None:
        self.scene = scene
        self.area = scene.area
        self.terrain = scene.terrain
        self.pixels = pixels
        self.painter = painter
        self.palette = palette_of(scene.look)
        self.ink = self.palette.ink
        self.solid: Mask = self.terrain.obstacle == Obstacle.IMPASSABLE
        self.left, self.top = self.area.x * pixels, self.area.y * pixels
        self.width, self.height = self.area.width * pixels, self.area.height * pixels

    def value(self, grid: Grid, x: int, y: int) -> int:
        return int(grid[y - self.area.y + MARGIN, x - self.area.x + MARGIN])

    def shows(self, mask: Mask, reach: int = 1) -> bool:
        """Whether any of the mask's squares is within `reach` of the area."""
        skip = MARGIN - reach
        return bool(mask[skip:-skip, skip:-skip].any())

    def on_map(self, mask: Mask) -> Mask:
        """The mask without the squares that only repeat the map's edge."""
        inside = self.scene.inside.moved(MARGIN - self.area.x, MARGIN - self.area.y).slices
        kept = np.zeros_like(mask)
        kept[inside] = mask[inside]
        return kept

    def squares(self, mask: Mask, reach: int = 0, salt: int = 0) -> list[tuple[int, int, int]]:
        """x, y and a roll for each of the mask's squares within `reach` of the area, row by row."""
        skip = MARGIN - reach
        rows, columns = np.nonzero(mask[skip:-skip, skip:-skip])
        if not len(rows):
            return []
        xs, ys = columns + (self.area.x - reach), rows + (self.area.y - reach)
        return list(zip(xs.tolist(), ys.tolist(), rolls(xs, ys, salt).tolist(), strict=True))

    def put(self, figure: Figure, x: float, y: float, *arguments: Hashable) -> None:
        """Stamp a figure with its origin at (x, y)."""
        pixels = self.pixels
        half = pixels / 2 + ceil((figure.reach - 0.5) * pixels)
        left = floor(x * pixels - half + 0.501) - self.left
        top = floor(y * pixels - half + 0.501) - self.top
        if -2 * half < left < self.width and -2 * half < top < self.height:
            self.painter.drawImage(left, top, STORE.get(_stamp, figure, arguments, self.palette, pixels))

    def strew(self, figure: Figure, mask: Mask, variants: int, *arguments: Hashable, salt: int = 0) -> None:
        """Stamp a figure on each of the mask's squares. Its first argument is one of `variants` numbers."""
        for x, y, number in self.squares(mask, ceil(figure.reach - 0.5), salt):
            self.put(figure, x + 0.5, y + 0.5, number % variants, *arguments)

    def place(self, draw: Draw, at: Spot, reach: Spot, *arguments: Hashable) -> None:
        """Stamp a figure of any size, which reaches so far across and down from `at`, piece by piece."""
        x, y = round(at[0] * self.pixels) - self.left, round(at[1] * self.pixels) - self.top
        across, down = ceil(reach[0] * self.pixels), ceil(reach[1] * self.pixels)
        whole = Rect(0, 0, 2 * across, 2 * down)
        seen = whole.clip(Rect(across - x, down - y, self.width, self.height))
        for column, row in seen.tiles(_PIECE):
            piece = whole.clip(Rect(column * _PIECE, row * _PIECE, _PIECE, _PIECE))
            origin = (across - piece.x, down - piece.y)
            stamp = STORE.get(render, draw, arguments, self.palette, self.pixels, origin, piece[2:])
            self.painter.drawImage(x - origin[0], y - origin[1], stamp)

    def flood(self, colour: str) -> None:
        self.painter.fillRect(0, 0, self.width, self.height, QColor(colour))

    def wash(self, wash: Wash, mask: Mask) -> None:
        """Cover at least the mask's squares and their neighbours. In ink the wash is the white paper."""
        if self.ink:
            self.flood(self.palette.paper)
            return
        for x, y in {(x & ~1, y & ~1) for x, y, _roll in self.squares(dilated(mask))}:
            block = STORE.get(wash_block, wash, x % SPAN, y % SPAN, self.pixels)
            self.painter.drawImage(x * self.pixels - self.left, y * self.pixels - self.top, block)

    def _near(self, region: Region, reach: int) -> Grid:
        skip = MARGIN - 1 - reach
        return region.cases[skip:-skip, skip:-skip]

    def _points(self, cases: Grid, chosen: Mask, reach: int) -> Iterator[tuple[int, int, int]]:
        rows, columns = np.nonzero(chosen)
        xs, ys = columns + (self.area.x - reach), rows + (self.area.y - reach)
        return zip(xs.tolist(), ys.tolist(), cases[chosen].tolist(), strict=True)

    def coat(self, region: Region, *coat: Band, shift: Spot = (0, 0)) -> None:
        """Paint a region by distance from its edge, moved by less than a square."""
        reach = int(shift != (0, 0))
        cases = self._near(region, reach)
        chosen = cases > 0
        if not colour_table(coat, self.pixels)[0]:
            chosen &= cases < FULL
        self._lay(region.edge, coat, self._points(cases, chosen, reach), shift)

    def _lay(self, edge: Edge, coat: Coat, points: Iterator[tuple[int, int, int]], shift: Spot) -> None:
        pixels = self.pixels
        left = self.left + pixels // 2 - round(shift[0] * pixels)
        top = self.top + pixels // 2 - round(shift[1] * pixels)
        plain = {case: STORE.get(edge_tile, edge, coat, case, 0, 0, pixels) for case in (0, FULL)}
        period = PERIOD if edge.wobble else 1
        for x, y, case in points:
            tile = plain.get(case)
            if tile is None:
                tile = STORE.get(edge_tile, edge, coat, case, x % period, y % period, pixels)
            self.painter.drawImage(x * pixels - left, y * pixels - top, tile)

    @contextmanager
    def layer(self) -> Iterator[None]:
        """Draw on a clear sheet, which is then laid over this one."""
        image, below = blank_image(self.width, self.height), self.painter
        try:
            with QPainter(image) as self.painter:
                yield
        finally:
            self.painter = below
        below.drawImage(0, 0, image)

    @contextmanager
    def within(self, region: Region, grown: float = 0.0) -> Iterator[None]:
        """Keep only what is drawn inside a region."""
        cases = self._near(region, 0)
        with self.layer():
            yield
            self.painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationIn)
            self._lay(region.edge, (Band(BLACK, end=grown),), self._points(cases, cases < FULL, 0), (0, 0))

    def rim(self, region: Region, count: int, at: float = 0.0, reach: int = 1) -> list[RimPoint]:
        """`count` places a square along a region's edge, `at` outside it, shuffled in a fixed way."""
        cases = self._near(region, reach)
        found = []
        for x, y, case in self._points(cases, (cases > 0) & (cases < FULL), reach):
            points = rim_points(region.edge, case, x % PERIOD, y % PERIOD, count, at)
            for step, (dx, dy, angle) in enumerate(points):
                number = roll(x * 32 + step, y, round(at * 100))
                found.append(RimPoint(number, x + dx, y + dy, round(angle / tau * HEADINGS) % HEADINGS))
        return sorted(found)
