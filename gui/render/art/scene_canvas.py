"""Stamps sprites and paints regions on one scene's image.

Everything lands on whole pixels of the world, so that chunks meet exactly.
"""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from functools import cached_property
from math import ceil, floor, inf
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QTransform

from masume.core.model.grid import Rect, Spot
from masume.core.model.layers import Grid, Mask, Obstacle, dilated, extent
from masume.gui.render.art.colours import BLACK, GroundTexture, Palette, palette_of
from masume.gui.render.art.contours import (
    FULL,
    PERIOD,
    ColourBand,
    ColourBands,
    EdgeStyle,
    cases_of,
    colour_table,
    corners_of,
    edge_tile,
    points_on_edge,
)
from masume.gui.render.art.detail import detail_of
from masume.gui.render.art.drawing import FORMAT, Stamp, blank_image, bytes_of
from masume.gui.render.art.fields import FloatField, Samples, squares_under
from masume.gui.render.art.height_sheet import NOOK_REACH, HeightSheet
from masume.gui.render.art.noise import place_hash, place_hashes
from masume.gui.render.art.pen import SUN, AnyOutline, PenFunction, path_of
from masume.gui.render.art.sprite_pen import ArtSprite, DrawFunction, render_sprite
from masume.gui.render.art.stamps import FINE, Placing, StampSet, repeating_tile, silhouette
from masume.gui.render.art.textures import texture_block
from masume.gui.render.caches import ArtCache
from masume.gui.render.painter_state import state_restored
from masume.gui.render.scene import LIGHT_REACH, MARGIN, TerrainScene, WallStroke

_PIECE = 512
_DROP_SHADOW = (0.04, 0.08, 0.12)


class EdgedRegion(NamedTuple):
    """Describes some squares by their edge, so that colours can follow it."""

    cases: Grid
    """This holds the case of each inner grid point of the scene's terrain."""
    edge: EdgeStyle

    @staticmethod
    def of(mask: Mask, edge: EdgeStyle) -> "EdgedRegion":
        return EdgedRegion(cases_of(corners_of(mask)), edge)


class EdgePoint(NamedTuple):
    """Gives a place on a region's edge, with a random number of its own."""

    number: int
    x: float
    y: float
    heading: int
    """This is the outward direction, in `HEADINGS` to the circle."""


def _sprite_stamp(sprite: ArtSprite, arguments: tuple[Hashable, ...], palette: Palette, pixels: int) -> Stamp:
    """Draws a sprite, trimmed to what it covers. Its colours' offset says what was cut from left and top."""
    side = pixels + 2 * ceil((sprite.reach - 0.5) * pixels)
    stamp = render_sprite(sprite.draw, arguments, palette, pixels, (side / 2, side / 2), (side, side))
    if sprite.reach <= 0.5 or stamp.colours is None:
        return stamp
    drawn = extent(bytes_of(stamp.colours)[..., 3] > 0) or Rect(0, 0, 1, 1)
    colours = stamp.colours.copy(*drawn)
    colours.setOffset(QPoint(drawn.x, drawn.y))
    return Stamp(colours, None if stamp.heights is None else stamp.heights[:, *drawn.slices].copy())


class SceneCanvas:
    """Draws on the image of one scene. Places are in squares, and masks have the shape of its terrain."""

    def __init__(
        self,
        scene: TerrainScene,
        pixels: int,
        painter: QPainter,
        cache: ArtCache,
        heights: HeightSheet | None = None,
    ) -> None:
        self.heights = heights
        """This collects heights, if the scene is to be lit."""
        self.shown = scene.area.grown(-LIGHT_REACH) if heights else scene.area
        """Colours are kept only in these squares. The rest of the area is drawn for its shadows."""
        self.cache = cache
        self._used: dict[tuple[ArtSprite, tuple[Hashable, ...]], tuple[Stamp, int, int]] = {}
        """These sprites have been stamped here, and are quicker to find than in the shared cache."""
        self.scene = scene
        self.area = scene.area
        self.terrain = scene.terrain
        self.pixels = pixels
        self.painter = painter
        self.palette = palette_of(scene.look)
        self.ink = self.palette.ink
        self.fine = pixels >= FINE
        """This says whether the smallest details would show."""
        self.detail = detail_of(scene.look)

        self.solid: Mask = self.terrain.obstacle == Obstacle.IMPASSABLE
        self.left, self.top = self.area.x * pixels, self.area.y * pixels
        self.width, self.height = self.area.width * pixels, self.area.height * pixels
        self._kept = Rect(*(side * pixels for side in self.shown.moved(-self.area.x, -self.area.y)))
        """These are the pixels of the shown squares."""
        nooks = ceil(NOOK_REACH * pixels)
        self._casting = Rect(0, 0, self._kept.right + nooks, self._kept.bottom + nooks)
        """What stands on these pixels may shade the shown squares."""
        self._placed: dict[Hashable, StampSet] = {}

    @property
    def frame(self) -> QTransform:
        """Returns what takes the map's squares to the painter's pixels."""
        return QTransform(self.pixels, 0, 0, self.pixels, -self.left, -self.top)

    @cached_property
    def buried(self) -> Mask:
        """Marks, among the shown squares, those that rock will hide altogether."""
        buried, area = ~dilated(~self.solid), self.area.grown(MARGIN)
        # Rock is trimmed to the wall of a room.
        for room in (shape for shape in self.scene.shapes if shape.kind == "room" and shape.wall):
            buried[room.area.grown(1).clip(area).moved(-area.x, -area.y).slices] = False
        return buried[self.shown.moved(-area.x, -area.y).slices]

    def value(self, grid: Grid, x: int, y: int) -> int:
        return int(grid[y - self.area.y + MARGIN, x - self.area.x + MARGIN])

    def shows(self, mask: Mask, reach: int = 1) -> bool:
        """Says whether any of the mask's squares is within `reach` of the area."""
        skip = MARGIN - reach
        return bool(mask[skip:-skip, skip:-skip].any())

    def on_map(self, mask: Mask) -> Mask:
        """Returns the mask without the squares that only repeat the map's edge."""
        inside = self.scene.inside.moved(MARGIN - self.area.x, MARGIN - self.area.y).slices
        kept = np.zeros_like(mask)
        kept[inside] = mask[inside]
        return kept

    def squares(self, mask: Mask, reach: int = 0, salt: int = 0) -> list[tuple[int, int, int]]:
        """Returns x, y and a hash for each of the mask's squares within `reach` of the area, row by row."""
        skip = MARGIN - reach
        rows, columns = mask[skip:-skip, skip:-skip].nonzero()
        if not len(rows):
            return []
        xs, ys = columns + (self.area.x - reach), rows + (self.area.y - reach)
        return list(zip(xs.tolist(), ys.tolist(), place_hashes(xs, ys, salt).tolist(), strict=True))

    def stamp(self, sprite: ArtSprite, x: float, y: float, *arguments: Hashable) -> None:
        """Stamps a sprite with its origin at (x, y)."""
        pixels = self.pixels
        half = pixels / 2 + ceil((sprite.reach - 0.5) * pixels)
        left = floor(x * pixels - half + 0.501) - self.left
        top = floor(y * pixels - half + 0.501) - self.top
        if -2 * half < left < self.width and -2 * half < top < self.height:
            stamp, dx, dy = self._stamp_of(sprite, arguments)
            self._press(left + dx, top + dy, stamp)

    def _stamp_of(self, sprite: ArtSprite, arguments: tuple[Hashable, ...]) -> tuple[Stamp, int, int]:
        """Returns a sprite's stamp, and how much was trimmed from its left and its top."""
        found = self._used.get((sprite, arguments))
        if found is None:
            stamp = self.cache.parts.get(_sprite_stamp, sprite, arguments, self.palette, self.pixels)
            trimmed = QPoint() if stamp.colours is None else stamp.colours.offset()
            found = self._used[sprite, arguments] = stamp, trimmed.x(), trimmed.y()
        return found

    def _press(self, left: int, top: int, stamp: Stamp) -> None:
        if stamp.colours is not None:
            self.painter.drawImage(left, top, stamp.colours)
        if stamp.heights is not None and self.heights:
            self.heights.add(left, top, stamp.heights)

    def stamp_squares(
        self, sprite: ArtSprite, mask: Mask, variants: int, *arguments: Hashable, salt: int = 0
    ) -> None:
        """Stamps a sprite on each of the mask's squares. Its first argument is one of `variants` numbers."""
        pixels = self.pixels
        bleed = ceil((sprite.reach - 0.5) * pixels)
        left, top = self.left + bleed, self.top + bleed
        for x, y, number in self.squares(mask, ceil(sprite.reach - 0.5), salt):
            stamp, dx, dy = self._stamp_of(sprite, (number % variants, *arguments))
            self._press(x * pixels - left + dx, y * pixels - top + dy, stamp)

    def stamp_blocks(self, tile: ArtSprite, mask: Mask, *arguments: Hashable) -> None:
        """Stamps a tile on each of the mask's squares. Its first arguments are its place in its block."""
        pixels, shown = self.pixels, mask[MARGIN:-MARGIN, MARGIN:-MARGIN]
        if not shown.any():
            return
        stamps = [self._stamp_of(tile, (n % 2, n // 2, *arguments))[0] for n in range(4)]
        for x, y, _true in self._points(shown, shown, 0):
            self._press(x * pixels - self.left, y * pixels - self.top, stamps[x % 2 + y % 2 * 2])

    def stamp_large(self, draw: DrawFunction, at: Spot, reach: Spot, *arguments: Hashable) -> None:
        """Stamps a drawing of any size, piece by piece. It reaches `reach` across and down from `at`."""
        x, y = round(at[0] * self.pixels) - self.left, round(at[1] * self.pixels) - self.top
        across, down = ceil(reach[0] * self.pixels), ceil(reach[1] * self.pixels)
        whole = Rect(0, 0, 2 * across, 2 * down)
        seen = whole.clip(Rect(across - x, down - y, self.width, self.height))
        for column, row in seen.tiles(_PIECE):
            piece = whole.clip(Rect(column * _PIECE, row * _PIECE, _PIECE, _PIECE))
            origin = (across - piece.x, down - piece.y)
            stamp = self.cache.parts.get(
                render_sprite, draw, arguments, self.palette, self.pixels, origin, piece[2:]
            )
            self._press(x - origin[0], y - origin[1], stamp)

    def place(
        self,
        draw: PenFunction,
        at: Spot,
        *arguments: Hashable,
        angle: float = 0,
        scale: float = 1,
        reach: float = inf,
        glimmers: bool = True,
        transposed: bool = False,
    ) -> None:
        """Draws `draw(pen, *arguments)` with its origin `at` a place, in colour and in height.

        A drawing that is known to stay within `reach` of that place is passed over if it cannot show. If
        it is also known to have no `glimmers`, that is so sooner on the sides to which shadows fall.
        One that is `transposed` is mirrored in the line along which they fall, which costs next to nothing.
        """
        area, shown, pixels = self.area, self.shown, self.pixels
        beyond = reach + (0 if not self.heights else LIGHT_REACH if glimmers else NOOK_REACH)
        if not (
            area.x - reach < at[0] < shown.right + beyond and area.y - reach < at[1] < shown.bottom + beyond
        ):
            return
        key = draw, arguments, round(angle, 1) % 360, round(scale, 2), transposed
        if (stamps := self._placed.get(key)) is None:
            stamps = self._placed[key] = StampSet(
                Placing(draw, arguments, self.palette, pixels, *key[2:]), self.cache
            )
        x, y = floor(at[0] * pixels + 0.501) - self.left, floor(at[1] * pixels + 0.501) - self.top
        if self.palette.over_picture:
            self._drop_shadow(stamps, x, y)
        for piece, colours in stamps.colours(self._kept.moved(-x, -y)):
            self.painter.drawImage(x + piece.x, y + piece.y, colours)
        if self.heights:
            for piece, heights in stamps.heights(self._casting.moved(-x, -y)):
                self.heights.add(x + piece.x, y + piece.y, heights)
            if stamps.glimmers and self.detail.glimmers:
                self.heights.glimmers += stamps.glimmers_at(at)

    def _drop_shadow(self, stamps: StampSet, x: int, y: int) -> None:
        """Paints a plain shadow, since a map's picture has no heights to be lit by."""
        for length in _DROP_SHADOW:
            left, top = (
                start + round(length * part * self.pixels) for start, part in zip((x, y), SUN, strict=True)
            )
            for piece, heights in stamps.heights(Rect(-left, -top, self.width, self.height)):
                self.painter.drawImage(left + piece.x, top + piece.y, silhouette(heights))

    @contextmanager
    def colours_only(self) -> Iterator["SceneCanvas"]:
        """Gives a canvas of just the shown squares, on which what needs no height is drawn more quickly."""
        if not self.heights:
            yield self
            return
        self.painter.translate(*self._kept[:2])
        try:
            yield SceneCanvas(self._shown_scene, self.pixels, self.painter, self.cache)
        finally:
            self.painter.translate(-self._kept.x, -self._kept.y)

    @cached_property
    def _shown_scene(self) -> TerrainScene:
        return self.scene.part(self.shown)

    def samples(self, per_square: int | None = None, rim: int = 0) -> Samples:
        """Returns points over the shown squares and `rim` more: by default, one for each pixel."""
        return Samples(self.shown.grown(rim), per_square or self.pixels)

    def lay(
        self,
        draw: PenFunction,
        period: tuple[int, int],
        outline: AnyOutline | None,
        *arguments: Hashable,
        angle: float = 0,
    ) -> None:
        """Fills an outline, or everything, with a drawing that repeats every `period` squares.

        The drawing covers the squares from its origin to `period`. What juts out comes in at the other side.
        """
        placing = Placing(draw, arguments, self.palette, self.pixels, round(angle, 1) % 360, 1)
        self.lay_image(
            self.cache.parts.get(repeating_tile, placing, period, cache=self.cache), outline, angle
        )

    def lay_image(self, tile: QImage, outline: AnyOutline | None, angle: float = 0, scale: float = 1) -> None:
        """Fills an outline, or everything, with an image that repeats from the world's origin."""
        brush = QBrush(tile)
        brush.setTransform(QTransform().translate(-self.left, -self.top).rotate(angle).scale(scale, scale))
        with state_restored(self.painter):
            self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.painter.setRenderHint(
                QPainter.RenderHint.SmoothPixmapTransform, bool(angle % 90) or scale != 1
            )
            if outline is None:
                self.painter.fillRect(0, 0, self.width, self.height, brush)
            else:
                self.painter.fillPath(self.frame.map(path_of(outline)), brush)

    def suspend(self, outline: AnyOutline, height: float) -> None:
        """Adds a deck with air beneath it, such as a bridge. Its height is counted from level 0."""
        if sheet := self.heights:
            sheet.decks[sheet.samples.mask(outline) > 0.5] = height

    def mark_indoors(self, outline: AnyOutline) -> None:
        if (sheet := self.heights) and (area := squares_under(path := path_of(outline))).overlaps(self.area):
            samples, points = sheet.samples.part(area)
            np.maximum(sheet.indoors[points], samples.mask(path), out=sheet.indoors[points])

    def cover_of(
        self, region: EdgedRegion, samples: Samples, grown: float = 0, fade: float = 0
    ) -> FloatField:
        """Returns 1 inside a region and 0 outside it, at samples of the whole area."""
        image = blank_image(*samples.shape[::-1])
        with QPainter(image) as painter:
            coarse = SceneCanvas(self.scene, samples.per_square, painter, self.cache)
            coarse.paint_bands(region, ColourBand(BLACK, end=grown, fade_out=fade))
        return np.asarray(bytes_of(image)[..., 3] * np.float32(1 / 255))

    def raise_ground(self, region: EdgedRegion, rise: float, grown: float = 0, fade: float = 0) -> None:
        """Adds to the ground's height in a region. Its edge lies `grown` outside, and slopes over `fade`."""
        if sheet := self.heights:
            sheet.ground += rise * self.cover_of(region, sheet.samples, grown, fade)

    def trace_walls(self, strokes: list[WallStroke], half: float) -> bool:
        """Draws ink walls as lines, `half` wide on each side, if the canvas has vectors.

        Returns whether it has.
        """
        return False

    def fill(self, colour: str) -> None:
        self.painter.fillRect(0, 0, self.width, self.height, QColor(colour))

    def fill_texture(self, texture: GroundTexture, mask: Mask) -> None:
        """Textures at least the mask's squares and their neighbours. In ink the texture is white paper."""
        if self.ink:
            self.fill(self.palette.paper)
            return
        wanted = dilated(mask)[MARGIN:-MARGIN, MARGIN:-MARGIN]
        for x, y in {(x & ~1, y & ~1) for x, y, _true in self._points(wanted, wanted, 0)}:
            block = texture_block(texture, x, y, self.pixels, self.cache)
            self.painter.drawImage(x * self.pixels - self.left, y * self.pixels - self.top, block)

    def _near(self, region: EdgedRegion, reach: int) -> Grid:
        skip = MARGIN - 1 - reach
        return region.cases[skip:-skip, skip:-skip]

    def _points(self, cases: Grid, chosen: Mask, reach: int) -> Iterator[tuple[int, int, int]]:
        rows, columns = chosen.nonzero()
        xs, ys = columns + (self.area.x - reach), rows + (self.area.y - reach)
        return zip(xs.tolist(), ys.tolist(), cases[chosen].tolist(), strict=True)

    def paint_bands(self, region: EdgedRegion, *bands: ColourBand, shift: Spot = (0, 0)) -> None:
        """Paints a region by distance from its edge. `shift` moves it by less than a square."""
        reach = 0 if shift == (0, 0) else 1
        cases = self._near(region, reach)
        chosen = cases > 0
        if not self.cache.parts.get(colour_table, bands, self.pixels)[0]:
            chosen &= cases < FULL
        self._lay_tiles(region.edge, bands, self._points(cases, chosen, reach), shift)

    def _lay_tiles(
        self, edge: EdgeStyle, bands: ColourBands, points: Iterator[tuple[int, int, int]], shift: Spot
    ) -> None:
        pixels = self.pixels
        left = self.left + pixels // 2 - round(shift[0] * pixels)
        top = self.top + pixels // 2 - round(shift[1] * pixels)
        parts = self.cache.parts
        table = parts.get(colour_table, bands, pixels)
        period = PERIOD if edge.wobble else 1
        laid: dict[tuple[int, int, int], QImage] = {}
        for x, y, case in points:
            across, down = x * pixels - left, y * pixels - top
            if not (-pixels < across < self.width and -pixels < down < self.height):
                continue
            # A tile with no edge in it is the same everywhere.
            kind = (case, x % period, y % period) if 0 < case < FULL else (case, 0, 0)
            tile = laid.get(kind)
            if tile is None:
                # Tiles are so quick to colour, and so many, that keeping them would crowd out slower parts.
                tile = laid[kind] = edge_tile(edge, table, *kind, pixels, parts)
            self.painter.drawImage(across, down, tile)

    @cached_property
    def _spare(self) -> QImage:
        return QImage(self.width, self.height, FORMAT)

    @contextmanager
    def layer(self) -> Iterator[None]:
        """Draws a block on a clear image, which is then laid over this one. Layers do not nest."""
        image, below = self._spare, self.painter
        image.fill(0)
        try:
            with QPainter(image) as self.painter:
                yield
        finally:
            self.painter = below
        below.drawImage(0, 0, image)

    @contextmanager
    def within(self, outline: AnyOutline) -> Iterator[None]:
        """Keeps only the colours that a block draws inside an outline. The cut is rough."""
        with state_restored(self.painter):
            self.painter.setClipPath(self.frame.map(path_of(outline)), Qt.ClipOperation.IntersectClip)
            yield

    @contextmanager
    def clipped_to(self, region: EdgedRegion, grown: float = 0.0) -> Iterator[None]:
        """Keeps only what a block draws inside a region."""
        cases = self._near(region, 0)
        with self.layer():
            yield
            self.painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationIn)
            self._lay_tiles(
                region.edge, (ColourBand(BLACK, end=grown),), self._points(cases, cases < FULL, 0), (0, 0)
            )

    def edge_points(
        self, region: EdgedRegion, count: int, at: float = 0.0, reach: int = 1
    ) -> list[EdgePoint]:
        """Returns `count` places a square along a region's edge, `at` outside it, shuffled in a fixed way."""
        cases = self._near(region, reach)
        found = []
        for x, y, case in self._points(cases, (cases > 0) & (cases < FULL), reach):
            points = self.cache.edge_points.get(
                points_on_edge, region.edge, case, x % PERIOD, y % PERIOD, count, at
            )
            number = place_hash(x, y, round(at * 100) + count)
            for dx, dy, heading in points:
                number = number * 48271 % 0x7FFFFFFF
                found.append(EdgePoint(number, x + dx, y + dy, heading))
        return sorted(found)
