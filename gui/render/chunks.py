"""A view's terrain, drawn in cached chunks at several levels of detail."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter

from masume.core.model.fog import explored
from masume.core.model.grid import Rect
from masume.core.model.layers import LAYERS, extent
from masume.core.model.map import Map, changed_ids
from masume.core.model.walls import Segment, Wall
from masume.core.placement.wall_index import WallIndex
from masume.gui.render import art
from masume.gui.render.art.pad import FORMAT
from masume.gui.render.camera import Camera
from masume.gui.render.fog import NIGHT
from masume.gui.render.right_of_way import give_way
from masume.gui.render.scene import MARGIN, Look, Scene, cut_scene, strokes_of
from masume.gui.render.studio import Job, Studio

LEVELS = (1, 2, 4, 8, 16, 24, 32, 48, 64, 96, 128, 192, 256)
"""The sizes of a square, in pixels, at which chunks are drawn."""
FIRST_ART_LEVEL = 16
_MOST_SLOTS = 600
_MOST_CUT = 5000
"""With more walls and props than this, the worker finds the walls of a distant view, and not the window."""
_FOG_RIM = 2
"""The fog's soft edge shows less than so many squares of unknown ground."""
_NEAREST_LEVELS = {
    level: [LEVELS[other] for other in sorted(range(len(LEVELS)), key=lambda other: abs(other - index))[1:6]]
    for index, level in enumerate(LEVELS)
}


_Place = tuple[int, int]
"""A chunk's column and row."""


def level_for(pixels: float) -> int:
    """The next level up, so that a chunk is only ever shrunk; but plain colours may stretch."""
    if pixels < 13:
        return max([LEVELS[0], *(level for level in LEVELS[:4] if level <= pixels * 1.4)])
    return next((level for level in LEVELS if level >= pixels * 0.97), LEVELS[-1])


def chunk_side(level: int) -> int:
    return 512 // level if level < FIRST_ART_LEVEL else 8 if level <= 64 else 4


def draw_chunk(scene: Scene, level: int) -> QImage:
    if level >= FIRST_ART_LEVEL:
        return _marked_opaque(art.draw_scene(scene, level))
    area = scene.area
    image = _plain(scene).scaled(area.width * level, area.height * level)
    with QPainter(image) as painter:
        painter.translate(-area.x * level, -area.y * level)
        art.paint_plain_walls(painter, scene.strokes, scene.look, level)
    return image


def _with_walls(scene: Scene, walls: Mapping[str, Wall], level: int) -> QImage:
    near, segments = scene.area.grown(1), list[Segment]()
    for wall in walls.values():
        give_way()
        if wall.area.overlaps(near):
            segments += wall.segments()
    return draw_chunk(replace(scene, strokes=strokes_of(segments)), level)


def _retouched(old: QImage, scene: Scene, changed: Rect, level: int) -> QImage:
    image, area, part = old.convertToFormat(FORMAT), scene.area, scene.part(changed)
    with QPainter(image) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
        painter.drawImage(
            (part.area.x - area.x) * level, (part.area.y - area.y) * level, art.draw_scene(part, level)
        )
    return _marked_opaque(image)


def _marked_opaque(image: QImage) -> QImage:
    """If it is, then it is copied rather than blended, and needs no paper beneath."""
    if np.frombuffer(image.constBits(), np.uint32).min(initial=0xFFFFFFFF) >= 0xFF000000:
        image.reinterpretAsFormat(QImage.Format.Format_RGB32)
    return image


def _plain(scene: Scene) -> QImage:
    image = art.draw_plain(scene.terrain, scene.look).copy(
        MARGIN, MARGIN, scene.area.width, scene.area.height
    )
    return image.convertToFormat(FORMAT)


@dataclass
class _Slot:
    """One chunk's place at one level."""

    area: Rect
    scene: Scene | None = None
    """What should be there; None after an edit nearby."""
    key: Hashable = None
    shown: tuple[Scene, Hashable] | None = None
    """The last finished art that was there."""
    job: tuple[Hashable, Job] | None = None


class Chunks:
    def __init__(self, studio: Studio, map_: Map, look: Look) -> None:
        self._studio, self._map, self._look = studio, map_, look
        self._walls = WallIndex(map_.walls)
        self._slots: dict[tuple[int, int, int], _Slot] = {}
        self._scenes: dict[Rect, Scene] = {}
        """Levels whose chunks have the same side share these."""
        self._scaled: dict[Hashable, QImage] = {}
        self.complete = False
        """Whether the last paint showed finished art everywhere."""

    def show(self, map_: Map, look: Look) -> bool:
        """Returns whether anything that is drawn here changed."""
        old, self._map = self._map, map_
        touched = self._walls.update(map_.walls)
        if look != self._look or old.bounds != map_.bounds or bool(old.fog) != bool(map_.fog):
            self._look, self._slots, self._scenes = look, {}, {}
            return True
        if area := old.terrain.changed_area(map_.terrain):
            touched.append(area)
        known = [side.fog.known for side in (old, map_) if side.fog]
        if known and known[0] is not known[1] and (area := extent(known[0] != known[1])):
            touched.append(area)
        for name in changed_ids(old.features, map_.features):
            touched += [side.features[name].footprint for side in (old, map_) if name in side.features]
        if len(touched) > 16:
            touched = [Rect.around(corner for a in touched for corner in (a[:2], (a.right, a.bottom)))]
        for area in touched:
            reach = area.grown(MARGIN + 1)
            for slot in self._slots.values():
                if slot.area.overlaps(reach):
                    slot.scene = None
                    self._scenes.pop(slot.area, None)
        return bool(touched)

    def opaque(self, camera: Camera) -> bool:
        """Whether `paint` would cover all of the map that is in view."""
        level = level_for(camera.scale * camera.density)
        slots = (self._slots.get((level, *place)) for place in self._in_view(camera, level)[0])
        images = (slot and slot.scene and self._studio.get(slot.key) for slot in slots)
        return all(isinstance(image, QImage) and not image.hasAlphaChannel() for image in images)

    def _in_view(self, camera: Camera, level: int) -> tuple[list[_Place], list[_Place]]:
        """The chunks that can be seen, and those that the players' fog covers, which need no art."""
        side, bounds, fog = chunk_side(level), self._map.bounds, self._map.fog
        places = list(camera.visible.clip(bounds).tiles(side))
        if not (fog and places):
            return places, []
        near = camera.visible.grown(_FOG_RIM).clip(bounds)
        known = explored(fog.known, fog.edges, near)
        shows = known.squares | (known.cells != 0)
        seen, covered = list[_Place](), list[_Place]()
        for place in places:
            area = _tile(place, side).grown(_FOG_RIM).clip(near).moved(-near.x, -near.y)
            (seen if shows[area.slices].any() else covered).append(place)
        return seen, covered

    def paint(self, painter: QPainter, camera: Camera) -> None:
        """In device pixels. Chunks that are not ready are asked for, and something coarser stands in."""
        level = level_for(camera.scale * camera.density)
        seen, covered = self._in_view(camera, level)
        for each in covered:
            painter.fillRect(_place(_tile(each, chunk_side(level)).clip(self._map.bounds), camera), NIGHT)
        slots = [self._slot(level, each) for each in seen]
        waiting: list[tuple[float, Hashable, Job]] = []
        scaled: dict[Hashable, QImage] = {}
        for slot in slots:
            slot.scene = slot.scene or self._cut(slot, level)
            if self._studio.get(slot.key) is not None:
                slot.shown, slot.job = (slot.scene, slot.key), None
            else:
                waiting.append((self._urgency(slot, camera), slot.key, self._job(slot, slot.scene, level)))
            place = _place(slot.area, camera)
            if slot.shown and (image := self._studio.get(slot.shown[1])) is not None and not place.isEmpty():
                sized = (slot.shown[1], place.width(), place.height())
                scaled[sized] = self._scaled.get(sized) or image.scaled(
                    place.size(), mode=Qt.TransformationMode.SmoothTransformation
                )
                painter.drawImage(place.topLeft(), scaled[sized])
                if slot.shown[1] != slot.key:
                    _paint_edits(painter, slot.shown[0], slot.scene, camera)
            else:
                self._stand_in(painter, slot.scene, level, camera)
        self._scaled, self.complete = scaled, not waiting
        self._studio.wish(self, {key: job for _urgency, key, job in sorted(waiting, key=lambda w: w[0])})
        for stale in list(self._slots)[: max(0, len(self._slots) - len(slots) - _MOST_SLOTS)]:
            self._scenes.pop(self._slots.pop(stale).area, None)

    def _cut(self, slot: _Slot, level: int) -> Scene:
        """Gives the slot its key too."""
        map_, look = self._map, self._look
        if level < FIRST_ART_LEVEL and len(map_.walls) + len(map_.features) > _MOST_CUT:
            # A bare scene does not tell what will be drawn, so nothing else can share its art.
            slot.key, bare = object(), replace(look, hidden=look.hidden | {"walls", "features"})
            return cut_scene(map_, self._walls, slot.area, bare)
        scene = self._scenes.get(slot.area) or cut_scene(map_, self._walls, slot.area, look)
        self._scenes[slot.area], slot.key = scene, (scene.key, level)
        return scene

    def _job(self, slot: _Slot, scene: Scene, level: int) -> Job:
        """After an edit only the part that it can reach is drawn again, on a copy of the old art."""
        if slot.job is None or slot.job[0] != slot.key:
            job: Job = partial(draw_chunk, scene, level)
            if scene.look != self._look:
                job = partial(_with_walls, replace(scene, look=self._look), self._map.walls, level)
            elif slot.shown and level >= FIRST_ART_LEVEL and (old := self._studio.get(slot.shown[1])):
                area = slot.shown[0].reach_of_changes(scene)
                job = partial(_retouched, old, scene, area, level)
            slot.job = slot.key, job
        return slot.job[1]

    def _slot(self, level: int, place: _Place) -> _Slot:
        key = (level, *place)
        slot = self._slots.pop(key, None) or _Slot(_tile(place, chunk_side(level)).clip(self._map.bounds))
        self._slots[key] = slot
        return slot

    @staticmethod
    def _urgency(slot: _Slot, camera: Camera) -> float:
        """Chunks whose own squares were edited come first, then the rest from the middle outward."""
        if slot.shown and slot.scene and _edited(slot.shown[0], slot.scene).any():
            return -1
        return abs(slot.area.x + slot.area.width / 2 - camera.centre[0]) + abs(
            slot.area.y + slot.area.height / 2 - camera.centre[1]
        )

    def _stand_in(self, painter: QPainter, scene: Scene, level: int, camera: Camera) -> None:
        painter.save()
        painter.setClipRect(_place(scene.area, camera))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        for other in _NEAREST_LEVELS[level]:
            slots = [self._slots.get((other, *place)) for place in scene.area.tiles(chunk_side(other))]
            ready = [(s.area, image) for s in slots if s and s.scene and (image := self._studio.get(s.key))]
            if len(ready) == len(slots):
                for area, image in ready:
                    painter.drawImage(_place(area, camera), image)
                break
        else:
            painter.drawImage(_place(scene.area, camera), _plain(scene))
        painter.restore()


def _tile(place: _Place, side: int) -> Rect:
    return Rect(place[0] * side, place[1] * side, side, side)


def _place(area: Rect, camera: Camera) -> QRect:
    """Neighbours round their shared edge alike, so no seam opens at any zoom."""
    pixels, (x, y) = camera.scale * camera.density, camera.origin
    left, top = round(area.x * pixels), round(area.y * pixels)
    return QRect(x + left, y + top, round(area.right * pixels) - left, round(area.bottom * pixels) - top)


def _edited(old: Scene, new: Scene) -> np.ndarray:
    differs = np.logical_or.reduce([old.terrain[layer] != new.terrain[layer] for layer in LAYERS])
    return np.asarray(differs[MARGIN:-MARGIN, MARGIN:-MARGIN])


def _paint_edits(painter: QPainter, old: Scene, new: Scene, camera: Camera) -> None:
    """An edit shows at once in plain colours, over the old art, until its own art is ready."""
    painter.save()
    painter.setClipRect(_place(new.area, camera))
    if (edited := _edited(old, new)).any():
        plain = _plain(new)
        np.frombuffer(plain.bits(), np.uint32).reshape(edited.shape)[~edited] = 0
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        painter.drawImage(_place(new.area, camera), plain)
    if added := set(new.strokes) - set(old.strokes):
        painter.translate(*camera.origin)
        art.paint_plain_walls(painter, tuple(added), new.look, camera.scale * camera.density)
    painter.restore()
