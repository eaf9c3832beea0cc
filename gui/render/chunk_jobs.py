"""Draws the art of chunks on the worker. Neighbours are drawn as one, since each drawing has a costly rim."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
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


@dataclass(eq=False)
class SharedArt:
    """Draws a part of a scene once, for all the chunks that take a piece of it and are not on the disk."""

    scene: TerrainScene
    chunks: Sequence[WantedChunk]
    level: int
    cache: ArtCache
    store: ChunkStore | None

    @cached_property
    def _stored(self) -> dict[ChunkKey, QImage]:
        found = {chunk.key: self.store.read(chunk.key) for chunk in self.chunks} if self.store else {}
        return {key: image for key, image in found.items() if image is not None}

    @cached_property
    def _drawn(self) -> tuple[Rect, QImage]:
        area = reduce(Rect.union, (chunk.changed for chunk in self.chunks if chunk.key not in self._stored))
        scene = self.scene if area == self.scene.area else self.scene.part(area)
        return area, art.draw_scene(scene, self.level, self.cache)

    def art_of(self, chunk: WantedChunk) -> QImage:
        if chunk.key in self._stored:
            return self._stored[chunk.key]
        (drawn_area, drawn), area, level = self._drawn, chunk.area, self.level
        source = QRect(*(side * level for side in chunk.changed.moved(-drawn_area.x, -drawn_area.y)))
        if chunk.old is None:
            image = drawn.copy(source)
        else:
            image = chunk.old.convertToFormat(FORMAT)
            with QPainter(image) as painter:
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
                painter.drawImage(QPoint(*chunk.changed.moved(-area.x, -area.y)[:2]) * level, drawn, source)
        image = _marked_opaque(image)
        if self.store:
            self.store.add(chunk.place, chunk.key, image)
        return image


def unchanged_art(chunk: WantedChunk, old: QImage, store: ChunkStore | None) -> QImage:
    """Returns the art of a chunk whose scene has changed in nothing that shows."""
    if store:
        store.add(chunk.place, chunk.key, old)
    return QImage(old)


def _cost(area: Rect) -> int:
    return (area.width + 2 * LIGHT_REACH) * (area.height + 2 * LIGHT_REACH) + _SQUARES_A_CALL


def grouped(areas: Sequence[Rect], longest: int) -> list[tuple[Rect, list[int]]]:
    """Joins areas wherever one drawing is quicker than two. Each group lists the indexes of its areas."""
    groups: list[tuple[Rect, list[int]]] = []
    for index, area in enumerate(areas):
        for number, (whole, members) in enumerate(groups):
            joined = whole.union(area)
            # A full row has room below it for the chunks that come next.
            spare = _cost(area) // 2 if len(members) > 1 else 0
            if max(joined[2:]) <= longest and _cost(joined) <= _cost(whole) + _cost(area) + spare:
                groups[number] = joined, [*members, index]
                break
        else:
            groups.append((area, [index]))
    return groups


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
