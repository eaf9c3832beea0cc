"""Composes a map's picture as Tiled draws it."""

import io
import math
from collections.abc import Set

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from masume.core import progress
from masume.core.formats.importers.compositing import largest_zoom, transformed
from masume.core.formats.importers.tiled.assets import LoadedTileset, TiledAssets
from masume.core.formats.importers.tiled.layers import FlatLayer, MapFrame, anchor
from masume.core.formats.importers.tiled.model import WHITE, TiledMap, TiledObject, Tileset
from masume.core.formats.loaded import ImportReport
from masume.core.i18n import _
from masume.core.model.features import Picture
from masume.core.model.grid import Rect, Spot
from masume.core.model.layers import Grid
from masume.core.progress import part, steps

_WIDEST_TILE = 1024
_REACH = 16
"""This is how many cells off the map a tile may lie and still be drawn onto it."""
_KEPT_PIXELS = 32_000_000
"""Sprites are kept for use again until they hold this many pixels."""

_Pair = NDArray[np.float64]
_Sprite = tuple[Image.Image, int, int]
"""A sprite comes with the offset of its top-left corner from its cell's."""


def _nearest(value: float) -> int:
    return math.floor(value + 0.5)


def _tinted(image: Image.Image, flat_layer: FlatLayer, opacity: float = 1) -> Image.Image:
    strength = flat_layer.opacity * min(max(opacity, 0), 1)
    if flat_layer.tint == WHITE and strength == 1:
        return image
    factors = (*flat_layer.tint[:3], flat_layer.tint[3] * strength)
    return image.point([round(level * factor / 255) for factor in factors for level in range(256)])


def _shown(start: int, length: int, room: int, repeats: bool) -> Grid:
    """Returns which of a picture's columns, or rows, fall on the canvas."""
    indexes = np.arange(room) - start
    return indexes % length if repeats else indexes[(indexes >= 0) & (indexes < length)]


def _fitted(tileset: Tileset, image: Image.Image, room: Spot) -> tuple[_Pair, _Pair]:
    """Returns how a tile is stretched to fill some room, and where in that its top-left corner then lies."""
    stretch = np.divide(room, image.size)
    if tileset.fillmode == "preserve-aspect-fit":
        stretch[:] = stretch.min()
    return stretch, (room - stretch * image.size) / 2 + stretch * (tileset.tileoffset.x, tileset.tileoffset.y)


class TilePainter:
    """This draws a map's layers into one picture."""

    def __init__(self, map_: TiledMap, frame: MapFrame, assets: TiledAssets, report: ImportReport) -> None:
        self._map, self._frame, self._assets, self._report = map_, frame, assets, report
        width, height = frame.columns * map_.tilewidth, frame.rows * map_.tileheight
        shrink = min(1, largest_zoom(width, height), _WIDEST_TILE / max(frame.tile))
        self._cell = (max(1, int(map_.tilewidth * shrink)), max(1, int(map_.tileheight * shrink)))
        self._zoom = (self._cell[0] / map_.tilewidth, self._cell[1] / map_.tileheight)
        if shrink < 1:
            report.add(
                _("The picture would be huge, so a tile was reduced to {pixels} pixels.").format(
                    pixels=self._cell[0]
                )
            )
        size = (frame.columns * self._cell[0], frame.rows * self._cell[1])
        self._canvas = Image.new("RGBA", size, map_.backgroundcolor or 0)
        self._painted = False

    def picture(self, flat_layers: list[FlatLayer], undrawn: Set[int]) -> Picture | None:
        """Returns the picture, or None if it is blank. Objects whose `id()` is in `undrawn` are left out."""
        shown = [flat_layer for flat_layer in flat_layers if flat_layer.visible]
        for index, flat_layer in enumerate(shown):
            with part(index / (len(shown) + 1), (index + 1) / (len(shown) + 1), _("Drawing the tiles…")):
                self._paint(flat_layer, undrawn)
        if not self._painted:
            return None
        progress.report()
        self._canvas.save(encoded := io.BytesIO(), "PNG", compress_level=3)
        return Picture.of(encoded.getvalue(), self._canvas.size)

    def _paint(self, flat_layer: FlatLayer, undrawn: Set[int]) -> None:
        if flat_layer.source.mode != "normal":
            self._report.count(_("Layers with a blend mode were drawn plainly: {count}."))
        if flat_layer.gids is not None:
            self._paint_tiles(flat_layer, flat_layer.gids)
        elif flat_layer.source.image:
            self._paint_picture(flat_layer)
        objects = [
            self._assets.completed(each) for each in flat_layer.source.objects if id(each) not in undrawn
        ]
        if flat_layer.source.draworder == "topdown":
            objects.sort(key=lambda found: found[0].y)
        for each, loaded_tileset, number in steps(objects):
            if each.gid and each.visible:
                self._paint_object(flat_layer, each, loaded_tileset, number)

    def _on_canvas(self, flat_layer: FlatLayer, x: float, y: float) -> Spot:
        x, y = self._frame.pixel(flat_layer, x, y)
        return x * self._zoom[0], y * self._zoom[1]

    def _put(self, image: Image.Image, x: int, y: int) -> None:
        box = (
            max(0, -x),
            max(0, -y),
            min(image.width, self._canvas.width - x),
            min(image.height, self._canvas.height - y),
        )
        if box[0] < box[2] and box[1] < box[3]:
            self._canvas.alpha_composite(image, (max(0, x), max(0, y)), box)
            self._painted = True

    def _zoomed(self, image: Image.Image) -> Image.Image:
        width, height = (
            max(1, round(side * zoom)) for side, zoom in zip(image.size, self._zoom, strict=True)
        )
        return image.resize((width, height), Image.Resampling.BOX)

    def _miss(self, count: int) -> None:
        self._report.count(_("Tiles whose picture is missing were left blank: {count}."), count)

    def _sprite(self, flat_layer: FlatLayer, gid: int) -> _Sprite | None:
        loaded_tileset, number = self._assets.locate(gid)
        if not loaded_tileset or not (image := self._assets.sprite(loaded_tileset, number)):
            return None
        fills_cell = loaded_tileset.tileset.tilerendersize == "grid"
        room = self._cell if fills_cell else self._zoomed(image).size
        stretch, corner = _fitted(loaded_tileset.tileset, image, room)
        width, height = (max(1, round(side)) for side in stretch * image.size)
        image = _tinted(image.resize((width, height), Image.Resampling.BOX), flat_layer)
        # A tile stands on the bottom left of its cell.
        return image, _nearest(corner[0]), _nearest(corner[1]) + self._cell[1] - room[1]

    def _paint_tiles(self, flat_layer: FlatLayer, gids: Grid) -> None:
        (width, height), order = self._cell, self._map.renderorder
        corner = self._on_canvas(
            flat_layer, flat_layer.area.x * self._map.tilewidth, flat_layer.area.y * self._map.tileheight
        )
        left, top = map(_nearest, corner)
        if (
            min(left, top) < 0
            or left + gids.shape[1] * width > self._canvas.width
            or top + len(gids) * height > self._canvas.height
        ):
            self._report.count(_("Layers that are shifted over the map's edge were cut there: {count}."))
        near = Rect(-left // width, -top // height, self._frame.columns, self._frame.rows).grown(_REACH)
        near = near.clip(Rect(0, 0, gids.shape[1], len(gids)))
        gids, left, top = gids[near.slices], left + near.x * width, top + near.y * height
        sprites: dict[int, _Sprite | None] = {}
        for row in steps(range(len(gids))[:: -1 if order.endswith("up") else 1]):
            used, which = np.unique(gids[row], return_inverse=True)
            if sum(each[0].width * each[0].height for each in sprites.values() if each) > _KEPT_PIXELS:
                sprites.clear()
            sprites |= {gid: self._sprite(flat_layer, gid) for gid in used.tolist() if gid not in sprites}
            kinds, y = [sprites[gid] for gid in used.tolist()], top + row * height
            self._miss(int((np.array([kind is None for kind in kinds]) & (used != 0))[which].sum()))
            if not any(kinds):
                continue
            if all(not kind or (kind[0].size, *kind[1:]) == (self._cell, 0, 0) for kind in kinds):
                # No tile overlaps another, so the row is put together at once.
                blank = np.zeros((height, width, 4), np.uint8)
                tiles = np.stack([np.asarray(kind[0]) if kind else blank for kind in kinds], axis=1)
                self._put(Image.fromarray(tiles[:, which].reshape(height, -1, 4)), left, y)
                continue
            for column in range(len(which))[:: -1 if order.startswith("left") else 1]:
                if kind := kinds[which[column]]:
                    progress.report()
                    self._put(kind[0], left + column * width + kind[1], y + kind[2])

    def _paint_picture(self, flat_layer: FlatLayer) -> None:
        layer = flat_layer.source
        if not (image := self._assets.picture(layer.image, self._assets.folder, layer.transparentcolor)):
            return
        image, (x, y) = (
            _tinted(self._zoomed(image), flat_layer),
            map(_nearest, self._on_canvas(flat_layer, 0, 0)),
        )
        columns = _shown(x, image.width, self._canvas.width, layer.repeatx)
        rows = _shown(y, image.height, self._canvas.height, layer.repeaty)
        if len(columns) and len(rows):
            shown = Image.fromarray(np.asarray(image)[rows[:, None], columns])
            self._put(shown, 0 if layer.repeatx else max(0, x), 0 if layer.repeaty else max(0, y))

    def _paint_object(
        self, flat_layer: FlatLayer, each: TiledObject, loaded_tileset: LoadedTileset | None, number: int
    ) -> None:
        if not loaded_tileset or not (image := self._assets.sprite(loaded_tileset, number)):
            self._miss(1)
            return
        width, height = each.width or image.width, each.height or image.height
        stretch, corner = _fitted(loaded_tileset.tileset, image, (width, height))
        corner -= np.multiply(anchor(loaded_tileset.tileset), (width, height))
        cos, sin = math.cos(math.radians(each.rotation)), math.sin(math.radians(each.rotation))
        turn = np.diag(self._zoom) @ [[cos, -sin], [sin, cos]]
        matrix, origin = turn * stretch, turn @ corner + self._on_canvas(flat_layer, each.x, each.y)
        if min(abs(stretch)) < 1e-4:
            return
        if np.allclose(matrix, np.eye(2)):
            self._put(_tinted(image, flat_layer, each.opacity), *map(_nearest, origin))
            return
        if placed := transformed(_tinted(image, flat_layer, each.opacity), matrix, origin, self._canvas.size):
            self._put(*placed)
