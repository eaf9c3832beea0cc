"""Draws the art of chunks on the worker. Neighbours are drawn as one, since each drawing has a costly rim."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QImage, QPainter

from masume.core.model.grid import Rect
from masume.core.model.map import Map
from masume.core.model.walls import Segment
from masume.gui.render import art
from masume.gui.render.art.drawing import FORMAT
from masume.gui.render.art.plain import paint_plain_things
from masume.gui.render.caches import ArtCache
from masume.gui.render.chunk_store import ChunkKey, ChunkStore
from masume.gui.render.render_queue import SeveralResults
from masume.gui.render.scene import LIGHT_REACH, MARGIN, TerrainScene, props_reaching, strokes_of
from masume.gui.render.worker_pause import WorkerPause

_SMALLEST_PROPS = 4
"""With fewer pixels a square, a view leaves props out."""
_SQUARES_A_CALL = 40
"""Drawing at all takes about as long as drawing this many squares."""


class WantedChunk(NamedTuple):
    """Describes a chunk that lacks its art."""

    key: ChunkKey
    area: Rect
    changed: Rect
    """Only these squares differ from the `old` art, if there is any."""
    old: QImage | None
    place: Hashable
    """Later art for the same place in the same view has the same value here."""


def draw_chunks(
    scene: TerrainScene, chunks: Sequence[WantedChunk], level: int, cache: ArtCache, store: ChunkStore | None
) -> SeveralResults:
    """Reads the chunks that are on the disk, and draws one part of a scene for all the rest."""
    images, missing = SeveralResults(), []
    for chunk in chunks:
        if chunk.changed.empty:
            images[chunk.key] = chunk.old
        elif store and (stored := store.read(chunk.key)):
            images[chunk.key] = stored
        else:
            missing.append(chunk)
    if missing:
        area = reduce(Rect.union, (chunk.changed for chunk in missing))
        drawn = art.draw_scene(scene if area == scene.area else scene.part(area), level, cache)
        images.update({chunk.key: _marked_opaque(_cut_out(chunk, drawn, area, level)) for chunk in missing})
    if store:
        for chunk in chunks:
            store.add(chunk.place, chunk.key, images[chunk.key])
    return images


def make_parts(scene: TerrainScene, level: int, cache: ArtCache) -> QImage:
    """Draws a scene only for the tiles, patterns and stamps that this leaves in the cache."""
    return art.draw_scene(scene, level, cache).copy(0, 0, 1, 1)


def _cut_out(chunk: WantedChunk, drawn: QImage, drawn_area: Rect, level: int) -> QImage:
    """Returns a chunk's art: a copy of its old art, if any, with the changed squares taken from `drawn`."""
    source = QRect(*(side * level for side in chunk.changed.moved(-drawn_area.x, -drawn_area.y)))
    if chunk.old is None:
        return drawn.copy(source)
    image, within = chunk.old.convertToFormat(FORMAT), chunk.changed.moved(-chunk.area.x, -chunk.area.y)
    with QPainter(image) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
        painter.drawImage(QPoint(within.x, within.y) * level, drawn, source)
    return image


def _cost(area: Rect) -> int:
    return (area.width + 2 * LIGHT_REACH) * (area.height + 2 * LIGHT_REACH) + _SQUARES_A_CALL


def grouped(areas: Sequence[Rect], longest: int) -> list[tuple[Rect, list[int]]]:
    """Joins areas wherever one drawing is quicker than two. Each group lists the indexes of its areas."""

    def cheapest(indexes: list[int]) -> list[tuple[Rect, list[int]]]:
        whole = reduce(Rect.union, (areas[index] for index in indexes))
        axis = int(whole.height > whole.width)
        middle = whole[axis] + whole[axis + 2] / 2
        first = [index for index in indexes if areas[index][axis] + areas[index][axis + 2] / 2 <= middle]
        if len(first) == len(indexes):
            # They lie in one row or one column, so that only the order tells them apart.
            first = indexes[: len(indexes) // 2]
        if not first:
            return [(whole, indexes)]
        apart = cheapest(first) + cheapest([index for index in indexes if index not in first])
        joined = max(whole[2:]) <= longest and _cost(whole) <= sum(_cost(area) for area, _indexes in apart)
        return [(whole, indexes)] if joined else apart

    return cheapest(list(range(len(areas)))) if areas else []


def _marked_opaque(image: QImage) -> QImage:
    """Marks an image as opaque if it is, so that it is copied and needs no paper beneath."""
    if np.frombuffer(image.constBits(), np.uint32).min(initial=0xFFFFFFFF) >= 0xFF000000:
        image.reinterpretAsFormat(QImage.Format.Format_RGB32)
    return image


def plain_colours(scene: TerrainScene) -> QImage:
    image = art.draw_plain(scene.terrain, scene.look).copy(
        MARGIN, MARGIN, scene.area.width, scene.area.height
    )
    return image.convertToFormat(FORMAT)


def draw_distant(scene: TerrainScene, level: int) -> QImage:
    """Draws a chunk that is too small for art."""
    area = scene.area
    image = plain_colours(scene).scaled(area.width * level, area.height * level)
    with QPainter(image) as painter:
        painter.translate(-area.x * level, -area.y * level)
        paint_plain_things(painter, scene if level >= _SMALLEST_PROPS else replace(scene, props=()), level)
        art.paint_plain_walls(painter, scene.strokes, scene.look, level)
    return image


def draw_with_walls(scene: TerrainScene, map_: Map, level: int, pause: WorkerPause) -> QImage:
    """Draws a distant chunk whose scene was cut without walls and props, finding them on the worker."""
    near, segments = scene.area.grown(1), list[Segment]()
    for wall in () if "walls" in scene.look.hidden else map_.walls.values():
        pause.wait()
        if wall.area.overlaps(near):
            segments += wall.segments()
    props = () if "features" in scene.look.hidden or level < _SMALLEST_PROPS else props_reaching(map_, near)
    return draw_distant(replace(scene, strokes=strokes_of(segments), props=props), level)
