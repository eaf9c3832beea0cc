"""This module takes a map's layers out of their groups, reads their tile numbers, and places them."""

import base64
import contextlib
import math
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from masume.core.errors import Refusal
from masume.core.formats import files
from masume.core.formats.importers.tiled.model import (
    WHITE,
    Rgba,
    TiledChunk,
    TiledLayer,
    TiledMap,
    TiledObject,
    Tileset,
)
from masume.core.formats.importers.tiled.tmx import Csv
from masume.core.formats.limits import check_size
from masume.core.formats.parsing import number
from masume.core.i18n import _
from masume.core.model.grid import Rect, Spot
from masume.core.model.layers import Grid, extent
from masume.core.progress import report
from masume.core.spelling import shortened

_BYTES_A_TILE = 4
_NOWHERE = Rect(0, 0, 0, 0)


@dataclass(frozen=True, eq=False)
class FlatLayer:
    """This is a layer with what its groups add to it."""

    lineage: tuple[TiledLayer, ...] = ()
    """This holds its groups, outermost first, and then the layer itself."""
    offset: Spot = (0, 0)
    """This is in pixels."""
    opacity: float = 1
    tint: Rgba = WHITE
    visible: bool = True
    gids: Grid | None = None
    area: Rect = _NOWHERE
    """These are the tiles that `gids` covers."""

    @property
    def source(self) -> TiledLayer:
        return self.lineage[-1]


def read_layers(layers: list[TiledLayer], size: tuple[int, int] | None) -> list[FlatLayer]:
    """Returns the layers, bottom first. `size` is None for an infinite map."""
    flat_layers = list(_flattened(layers, FlatLayer()))
    chunks = {
        flat_layer: _chunks(flat_layer.source, size)
        for flat_layer in flat_layers
        if flat_layer.source.type == "tilelayer"
    }
    frames = {flat_layer: _frame(own) for flat_layer, own in chunks.items() if own}
    claimed = sum(
        max(f.width * f.height, sum(c.width * c.height for c in chunks[s])) for s, f in frames.items()
    )
    if claimed * _BYTES_A_TILE > files.MAX_BYTES:
        raise Refusal(_("Unpacked, it is larger than the limit of 512 MB."))
    return [
        _filled(flat_layer, chunks[flat_layer], frames[flat_layer]) if flat_layer in frames else flat_layer
        for flat_layer in flat_layers
    ]


def _flattened(layers: list[TiledLayer], around: FlatLayer) -> Iterator[FlatLayer]:
    for layer in layers:
        red, green, blue, alpha = (
            a * b // 255 for a, b in zip(around.tint, layer.tintcolor or WHITE, strict=True)
        )
        flat_layer = FlatLayer(
            (*around.lineage, layer),
            (around.offset[0] + layer.offsetx, around.offset[1] + layer.offsety),
            around.opacity * min(max(layer.opacity, 0), 1),
            (red, green, blue, alpha),
            around.visible and layer.visible,
        )
        yield from _flattened(layer.layers, flat_layer) if layer.type == "group" else [flat_layer]


def _chunks(layer: TiledLayer, size: tuple[int, int] | None) -> list[TiledChunk]:
    if layer.chunks or (size is None and not layer.data):
        return layer.chunks
    width, height = size or (0, 0)
    return [TiledChunk(width=layer.width or width, height=layer.height or height, data=layer.data)]


def _frame(chunks: list[TiledChunk]) -> Rect:
    left, top = min(chunk.x for chunk in chunks), min(chunk.y for chunk in chunks)
    right, bottom = max(c.x + c.width for c in chunks), max(c.y + c.height for c in chunks)
    if (right - left) * (bottom - top) * _BYTES_A_TILE > files.MAX_BYTES:
        check_size(right - left, bottom - top)
    return Rect(left, top, right - left, bottom - top)


def _filled(flat_layer: FlatLayer, chunks: list[TiledChunk], frame: Rect) -> FlatLayer:
    gids = np.zeros((frame.height, frame.width), np.uint32)
    for chunk in chunks:
        report()
        try:
            numbers = _numbers(chunk.data, flat_layer.source.compression, chunk.width * chunk.height)
        except Refusal as refusal:
            text = _("Layer “{name}”: {cause}").format(name=shortened(flat_layer.source.name), cause=refusal)
            raise Refusal(text) from refusal
        area = Rect(chunk.x - frame.x, chunk.y - frame.y, chunk.width, chunk.height)
        gids[area.slices] = numbers.reshape(chunk.height, chunk.width)
    used = extent(gids != 0) if gids.size else None
    return (
        replace(flat_layer, gids=gids[used.slices].copy(), area=used.moved(frame.x, frame.y))
        if used
        else flat_layer
    )


def _check_count(found: int, count: int) -> None:
    if found > count:
        raise Refusal(_("It has more tiles than the {count} that its size calls for.").format(count=count))
    if found < count:
        raise Refusal(_("It has {found} tiles; its size calls for {count}.").format(found=found, count=count))


def _numbers(data: Any, compression: str, count: int) -> Grid:
    if isinstance(data, Csv):
        text = data.rstrip(",")
        _check_count(text.count(",") + 1, count)
        data = text.split(",")
    if isinstance(data, str):
        unpacked = _unpacked(data, compression, count * _BYTES_A_TILE + _BYTES_A_TILE)
        _check_count(len(unpacked) // _BYTES_A_TILE, count)
        return np.frombuffer(unpacked, "<u4", count)
    _check_count(len(data) if isinstance(data, list) else 0, count)
    with contextlib.suppress(ValueError, TypeError, OverflowError):
        # Nearly every file has only plain numbers, and a map may have millions.
        gids = np.fromiter(map(int, data), np.int64, count) if _is_plain(data) else None
        if gids is not None and gids.min() >= 0 and gids.max() < 2**32:
            return gids.astype(np.uint32)
    return np.fromiter(
        (_gid(each, index) for index, each in enumerate(data if count else ())), np.uint32, count
    )


def _is_plain(data: Any) -> bool:
    return set(map(type, data)) <= {int, str}


def _gid(value: Any, index: int) -> int:
    try:
        gid = value if type(value) is int else float(number(value))
        if 0 <= gid < 2**32 and gid == int(gid):
            return int(gid)
    except (ValueError, TypeError):
        pass
    text = _("Tile {index} must be a tile's number; found “{found}”.")
    raise Refusal(text.format(index=index + 1, found=shortened(str(value).strip(), 20)))


def _unpacked(text: str, compression: str, most: int) -> bytes:
    """Unpacks a layer's data, to `most` bytes at the most."""
    try:
        data = base64.b64decode(text)
        if compression == "zstd":
            return _from_zstd(data, most)
        # The added 32 lets zlib take either its own header or gzip's.
        return zlib.decompressobj(zlib.MAX_WBITS + 32).decompress(data, most) if compression else data
    except (ValueError, zlib.error) as error:
        raise Refusal(_("Its tiles are damaged, and cannot be unpacked.")) from error


def _from_zstd(data: bytes, most: int) -> bytes:
    import zstandard

    try:
        return zstandard.ZstdDecompressor().stream_reader(data).read(most)
    except zstandard.ZstdError as error:
        raise ValueError(error) from error


def anchor(tileset: Tileset | None) -> Spot:
    """Returns the point of a tile object that its x and y give, as shares of its width and height."""
    name = tileset.objectalignment if tileset and tileset.objectalignment != "unspecified" else "bottomleft"
    across = next((share for side, share in (("left", 0), ("right", 1)) if side in name), 0.5)
    down = next((share for side, share in (("top", 0), ("bottom", 1)) if side in name), 0.5)
    return across, down


class MapFrame(NamedTuple):
    """This is the part of Tiled's plane that becomes the map."""

    origin: Spot
    columns: int
    rows: int
    tile: tuple[int, int]
    scale: int
    """This many squares make a tile."""

    def pixel(self, flat_layer: FlatLayer, x: float, y: float) -> Spot:
        return x + flat_layer.offset[0] - self.origin[0], y + flat_layer.offset[1] - self.origin[1]

    def shape(self, flat_layer: FlatLayer, each: TiledObject, tileset: Tileset | None) -> BaseGeometry:
        """Returns an object in squares: a point, a line or a polygon."""
        width, height = (
            (each.width or self.tile[0], each.height or self.tile[1])
            if each.gid
            else (each.width, each.height)
        )
        points = [(point.x, point.y) for point in each.polygon or each.polyline]
        shape: BaseGeometry = shapely.Point(0, 0)
        if len(points) > 1:
            shape = (
                shapely.Polygon(points)
                if len(set(points)) > 2 and each.polygon
                else shapely.LineString(points)
            )
        elif width and height and each.ellipse:
            shape = affinity.scale(shapely.Point(0.5, 0.5).buffer(0.5, 6), width, height, origin=(0, 0))
        elif width and height and each.capsule:
            radius = min(abs(width), abs(height)) / 2
            x, y = math.copysign(radius, width), math.copysign(radius, height)
            shape = shapely.MultiPoint([(x, y), (width - x, height - y)]).convex_hull.buffer(radius, 6)
        elif width and height:
            across, down = anchor(tileset) if each.gid else (0, 0)
            shape = affinity.translate(shapely.box(0, 0, width, height), -across * width, -down * height)
        elif width or height:
            shape = shapely.LineString([(0, 0), (width, height)])
        placed = affinity.translate(
            affinity.rotate(shape, each.rotation, (0, 0)), *self.pixel(flat_layer, each.x, each.y)
        )
        return affinity.scale(placed, self.scale / self.tile[0], self.scale / self.tile[1], origin=(0, 0))


def frame_of(map_: TiledMap, flat_layers: list[FlatLayer], scale: int) -> MapFrame:
    """Returns the map's frame. An infinite map is as large as its tiles reach."""
    tile = (map_.tilewidth, map_.tileheight)
    tiled = [flat_layer for flat_layer in flat_layers if flat_layer.gids is not None]
    if not map_.infinite or not tiled:
        if not (map_.width and map_.height):
            raise Refusal(_("It has no width or no height."))
        return MapFrame((0, 0), map_.width, map_.height, tile, scale)
    origin, size = [], []
    for axis, pixels in enumerate(tile):
        start = min(flat_layer.offset[axis] + flat_layer.area[axis] * pixels for flat_layer in tiled)
        end = max(
            flat_layer.offset[axis] + (flat_layer.area[axis] + flat_layer.area[axis + 2]) * pixels
            for flat_layer in tiled
        )
        # The grid is that of the bottom layer.
        start -= round(start - tiled[0].offset[axis], 6) % pixels
        origin.append(start)
        size.append(math.ceil(round((end - start) / pixels, 6)))
    return MapFrame((origin[0], origin[1]), size[0], size[1], tile, scale)
