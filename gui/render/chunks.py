"""Draws a view's terrain in cached chunks, at several levels of detail."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from itertools import compress
from math import hypot
from weakref import WeakValueDictionary

import numpy as np
from cachetools import FIFOCache
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter, QRegion

from masume.core.model.cells import moved_to
from masume.core.model.fog import explored
from masume.core.model.grid import Rect, square_at
from masume.core.model.layers import Mask, dilated, extent
from masume.core.model.map import Map, changed_ids
from masume.core.placement.wall_index import WallIndex
from masume.gui.render.camera import Camera
from masume.gui.render.chunk_jobs import (
    SharedArt,
    WantedChunk,
    draw_distant,
    draw_with_walls,
    grouped,
    unchanged_art,
)
from masume.gui.render.fires import FIRE_REACH, bare_fires
from masume.gui.render.fog import NIGHT
from masume.gui.render.render_queue import RenderJob, RenderQueues
from masume.gui.render.scene import (
    FOG_CARRY,
    Look,
    TerrainScene,
    changed_shape_areas,
    cut_scene,
    cut_unlit_scene,
    reach_of,
)
from masume.gui.render.stand_ins import edited_squares, paint_edits, paint_without_art, pixel_rect

LEVELS = (1, 2, 4, 8, 16, 24, 32, 48, 64, 96, 128, 192, 256)
"""Chunks are drawn with a square at one of these sizes, in pixels."""
FIRST_ART_LEVEL = 16


_MOST_SLOTS_OUT_OF_VIEW = 600
_VIEWS_KEPT = 2.2
"""The cache has room for this many times the art in view: an edit or a zoom needs the old and the new."""
_MOST_CUT = 5000
"""With more walls and props than this, the worker finds the walls of a distant view, and not the window."""
_GROUP_PIXELS = 768
"""Chunks are drawn together up to this many pixels across, or twice as many where squares are large."""
_FOG_RIM = 2
"""The fog's soft edge shows less than so many squares of unknown ground."""
_UNPAINTED_PARTS = ("walls", "features", "pictures", "grounds")
_Place = tuple[int, int]
"""A place is a chunk's column and row."""
_SlotKey = tuple[int, _Place]
"""A slot is known by its level and its place."""


def level_for(pixels: float) -> int:
    """Returns the next level up, so that art is only ever shrunk. Plain colours may be stretched."""
    if pixels < 13:
        return max([LEVELS[0], *(level for level in LEVELS[:4] if level <= pixels * 1.4)])
    return next((level for level in LEVELS if level >= pixels * 0.97), LEVELS[-1])


def chunk_side(level: int) -> int:
    if level < FIRST_ART_LEVEL:
        return 512 // level
    return 8 if level < 48 else 4


def _changed_areas(old: Map, new: Map, look: Look) -> list[Rect]:
    """Returns where two maps of one size differ in anything that is drawn but walls and fires."""
    if old.grounds != new.grounds:
        return [new.bounds]
    before, after = (each.painted if look.pictured else each.terrain for each in (old, new))
    areas = [area] if (area := before.changed_area(after)) else []
    known = [each.fog.known for each in (old, new) if each.fog]
    if known and known[0] is not known[1] and (area := extent(known[0] != known[1])):
        areas.append(area)
    for key in changed_ids(old.features, new.features):
        areas += [each.features[key].area for each in (old, new) if key in each.features]
    keys = changed_ids(old.shapes, new.shapes)
    return areas + changed_shape_areas(
        each.shapes[key] for each in (old, new) for key in keys if key in each.shapes
    )


def _changed_fires(old: Map, new: Map, touched: list[Rect]) -> list[Rect]:
    """Returns the areas of the fires that have changed, or that shine on something that may block them."""
    alike = (
        old.walls is new.walls
        and old.features is new.features
        and old.painted.obstacle is new.painted.obstacle
    )
    fires = (
        set()
        if alike
        else {fire for area in touched for each in (old, new) for fire in bare_fires(each, area)}
    )
    areas = [fire.area.grown(1) for fire in fires]
    if old.options.light != new.options.light:
        areas += [new.bounds] if any(lamp.only_in_dark for lamp in new.lights.values()) else []
    for key in changed_ids(old.lights, new.lights):
        lamps = (each.lights[key] for each in (old, new) if key in each.lights)
        areas += [Rect(*square_at(lamp.at), 1, 1).grown(FIRE_REACH + 1) for lamp in lamps if not lamp.owner]
    return areas


@dataclass(eq=False)
class _Slot:
    """Tracks what is drawn in one chunk's place at one level."""

    level: int
    area: Rect
    scene: TerrainScene | None = None
    """This is what should be there. It is None after an edit nearby."""
    unpainted: TerrainScene | None = None
    """This is the last scene, while only squares and shapes have changed since. It saves cutting the rest."""
    key: Hashable = None
    shown: tuple[TerrainScene, Hashable] | None = None
    """This is the scene and the key of the last finished art that was there."""
    job: tuple[Hashable, RenderJob] | None = None
    group: Rect | None = None
    """The job draws these squares, for this slot and its neighbours."""
    place: object = field(default_factory=object)
    """This stands for the slot in the store of chunks, which must not keep its scenes alive."""


class Chunks:
    """Paints one view's terrain, and asks the render queue for the art that it lacks."""

    def __init__(self, render_queues: RenderQueues, map_: Map, look: Look) -> None:
        self._queues, self._map, self._look = render_queues, map_, look
        self._walls = WallIndex(map_.walls)
        self._slots_in_view: dict[_SlotKey, _Slot] = {}
        self._slots_out_of_view: FIFOCache[_SlotKey, _Slot] = FIFOCache(_MOST_SLOTS_OUT_OF_VIEW)
        self._scenes: WeakValueDictionary[Rect, TerrainScene] = WeakValueDictionary()
        """Levels whose chunks have the same side share these."""
        self._scaled: dict[Hashable, QImage] = {}
        self._on_show: set[_Slot] = set()
        """The last paint used the art of these slots."""
        self.needed: Mask | None = None
        """Only the chunks near these squares need art, since another floor is laid over the rest."""
        self._camera: Camera | None = None
        self._heading = (0, 0)
        """The view last panned this way, if there has been no zoom or edit since."""
        self.complete = False
        """This says whether the last paint showed finished art everywhere."""

    def show(self, map_: Map, look: Look) -> bool:
        """Turns to a map and a look, and returns whether anything that is drawn here changed."""
        old, self._map = self._map, map_
        touched = self._walls.changed_areas(map_.walls)
        self._walls = self._walls.at(map_.walls)
        if look != self._look or old.bounds != map_.bounds or bool(old.fog) != bool(map_.fog):
            self._look = look
            self._slots_in_view.clear()
            self._slots_out_of_view.clear()
            self._scenes.clear()
            return True
        touched += _changed_areas(old, map_, look)
        if len(touched) > 16:
            touched = [Rect.around(corner for a in touched for corner in (a[:2], (a.right, a.bottom)))]
        fires = _changed_fires(old, map_, touched) if look.style == "illustrated" else []
        touched = [*(reach_of(area.grown(FOG_CARRY if map_.fog else 0)) for area in touched), *fires]
        slots, scene_areas = self._all_slots(), list(self._scenes)
        only_painted = all(getattr(old, part) is getattr(map_, part) for part in _UNPAINTED_PARTS)
        for slot in () if only_painted else slots:
            slot.unpainted = None
        if not touched:
            return False
        self._heading = (0, 0)
        for reach in touched:
            for slot in slots:
                if slot.scene and slot.area.overlaps(reach):
                    slot.scene, slot.unpainted = None, slot.scene if only_painted else None
            for scene_area in scene_areas:
                if scene_area.overlaps(reach):
                    self._scenes.pop(scene_area, None)
        return True

    def opaque(self, camera: Camera) -> bool:
        """Says whether `paint` would cover all of the map that is in view."""
        level = level_for(camera.scale * camera.density)
        seen, _covered = self._in_view(camera, level)
        for place in seen:
            slot = self._slots_in_view.get((level, place)) or self._slots_out_of_view.get((level, place))
            image = self._queues.art.get(slot.key) if slot and slot.scene else None
            if image is None or image.hasAlphaChannel():
                return False
        return True

    def _in_view(self, camera: Camera, level: int) -> tuple[list[_Place], list[_Place]]:
        """Returns the chunks that can be seen, and those under the players' fog, which need no art."""
        side, bounds, fog = chunk_side(level), self._map.bounds, self._map.fog
        places = list(camera.visible.clip(bounds).tiles(side))
        if not places or (fog is None and self.needed is None):
            return places, []
        near = camera.visible.grown(_FOG_RIM).clip(bounds)
        shows = np.ones((near.height, near.width), bool) if self.needed is None else self.needed[near.slices]
        if fog:
            known = explored(fog.known, fog.edges, near)
            shows = shows & (known.squares | (known.cells != 0))
        for _step in range(_FOG_RIM):
            shows = dilated(shows)
        tiled = _tile(places[0], side).union(_tile(places[-1], side))
        by_chunk = moved_to(shows, near, tiled).reshape(-1, side, tiled.width // side, side)
        seen = by_chunk.any(axis=(1, 3)).ravel()
        return list(compress(places, seen)), list(compress(places, ~seen))

    def paint(self, painter: QPainter, camera: Camera) -> None:
        """Paints in device pixels.

        It requests chunks that are not ready, and shows coarser ones meanwhile.
        """
        level = level_for(camera.scale * camera.density)
        seen, covered = self._in_view(camera, level)
        for each in covered:
            painter.fillRect(pixel_rect(_tile(each, chunk_side(level)).clip(self._map.bounds), camera), NIGHT)
        ahead = self._ahead(camera, level, seen)
        slots = self._bring_into_view(level, seen + ahead)
        slots, coming = slots[: len(seen)], slots[len(seen) :]
        repainted = self._cut_repainted(slots) if level >= FIRST_ART_LEVEL else None
        waiting: list[_Slot] = []
        scaled: dict[Hashable, QImage] = {}
        on_show, missing = list[_Slot](), list[TerrainScene]()
        for slot in slots:
            slot.scene = slot.scene or self._cut(slot)
            if not self._finished(slot):
                waiting.append(slot)
            place = pixel_rect(slot.area, camera)
            if (
                slot.shown
                and (image := self._queues.art.get(slot.shown[1])) is not None
                and not place.isEmpty()
            ):
                sized = (slot.shown[1], place.width(), place.height())
                scaled[sized] = self._scaled.get(sized) or image.scaled(
                    place.size(), mode=Qt.TransformationMode.SmoothTransformation
                )
                painter.drawImage(place.topLeft(), scaled[sized])
                if slot.shown[1] != slot.key:
                    paint_edits(painter, slot.shown[0], slot.scene, camera)
                on_show.append(slot)
            else:
                missing.append(slot.scene)
        if missing:
            on_show += self._stand_in(painter, missing, level, camera)
        self._on_show = set(on_show)
        self._scaled, self.complete = scaled, not waiting
        for slot in coming if self.complete else ():
            slot.scene = slot.scene or self._cut(slot)
            if not self._finished(slot):
                waiting.append(slot)
        self._queues.art.request(self, self._jobs(waiting, level, camera, repainted))

    def _ahead(self, camera: Camera, level: int, seen: list[_Place]) -> list[_Place]:
        """Returns the chunks that a pan will reach next, whose art is drawn once the view has its own."""
        before, self._camera = self._camera, camera
        if before is None or before.scale != camera.scale:
            self._heading = (0, 0)
        elif before.centre != camera.centre:
            dx, dy = (now - then for now, then in zip(camera.centre, before.centre, strict=True))
            self._heading = (round(dx / hypot(dx, dy)), round(dy / hypot(dx, dy)))
        if self._heading == (0, 0) or level < FIRST_ART_LEVEL:
            return []
        (x, y), (across, down), side = camera.centre, self._heading, chunk_side(level)
        further = self._in_view(replace(camera, centre=(x + across * side, y + down * side)), level)[0]
        return sorted({*further} - {*seen}, key=lambda place: place[::-1])

    def _finished(self, slot: _Slot) -> bool:
        """Says whether a slot's art is ready, and if so makes the slot show it."""
        if slot.scene is None or self._queues.art.get(slot.key) is None:
            return False
        slot.shown, slot.job = (slot.scene, slot.key), None
        return True

    def _cut(self, slot: _Slot) -> TerrainScene:
        """Cuts a slot's scene from the map, and gives the slot its key."""
        map_, look, level = self._map, self._look, slot.level
        if level < FIRST_ART_LEVEL and len(map_.walls) + len(map_.features) > _MOST_CUT:
            # A bare scene does not tell what will be drawn, so nothing else can share its art.
            slot.key, bare = object(), replace(look, hidden=look.hidden | {"walls", "features"})
            return cut_unlit_scene(map_, self._walls, slot.area, bare)
        if level < FIRST_ART_LEVEL:
            scene = cut_unlit_scene(map_, self._walls, slot.area, look)
        else:
            scene = self._scenes[slot.area] = self._scenes.get(slot.area) or cut_scene(
                map_, self._walls, slot.area, look
            )
            slot.unpainted = None
        slot.key = scene.key, level
        return scene

    def _cut_repainted(self, slots: list[_Slot]) -> TerrainScene | None:
        """Gives scenes to the slots round a brush stroke from a single cut, which it returns."""
        repainted = [slot for slot in slots if slot.unpainted]
        if not repainted:
            return None
        whole = cut_scene(
            self._map, self._walls, reduce(Rect.union, (slot.area for slot in repainted)), self._look
        )
        for slot in repainted:
            if slot.unpainted:
                self._scenes[slot.area] = scene = slot.unpainted.repainted(whole)
                slot.scene, slot.key, slot.unpainted = scene, (scene.key, slot.level), None
        return whole

    def _jobs(
        self, waiting: list[_Slot], level: int, camera: Camera, cut: TerrainScene | None
    ) -> dict[Hashable, RenderJob]:
        """Returns the jobs of the slots that lack their art, the most urgent first."""
        jobless = [slot for slot in waiting if slot.job is None or slot.job[0] != slot.key]
        if level >= FIRST_ART_LEVEL:
            self._plan_art(jobless, level, cut)
        else:
            self._plan_distant(jobless, level)
        ranked = sorted(waiting, key=lambda slot: self._urgency(slot, camera))
        return dict(slot.job for slot in ranked if slot.job)

    def _plan_distant(self, slots: list[_Slot], level: int) -> None:
        for slot in slots:
            if (scene := slot.scene) and scene.look == self._look:
                slot.job = slot.key, partial(draw_distant, scene, level)
            elif scene:
                whole = replace(scene, look=self._look)
                slot.job = (
                    slot.key,
                    partial(draw_with_walls, whole, self._map, level, self._queues.pause),
                )

    def _plan_art(self, slots: list[_Slot], level: int, cut: TerrainScene | None) -> None:
        """Gives each slot a job. After an edit it redraws only the part that may differ.

        `cut` is a scene that has just been cut, of which the worker may take parts.
        """
        wanted: list[tuple[_Slot, WantedChunk]] = []
        store = self._queues.chunk_store
        for slot in slots:
            if not slot.scene:
                continue
            old = self._queues.art.get(slot.shown[1]) if slot.shown else None
            changed = slot.shown[0].reach_of_changes(slot.scene) if old and slot.shown else slot.area
            chunk = WantedChunk((slot.scene.key, level), slot.area, changed, old, slot.place)
            if old and changed.empty:
                slot.job = slot.key, partial(unchanged_art, chunk, old, store)
            else:
                wanted.append((slot, chunk))
        longest = max(2 * chunk_side(level), _GROUP_PIXELS // level, min(16, 2 * _GROUP_PIXELS // level))
        for whole, indexes in grouped([chunk.changed for _slot, chunk in wanted], longest):
            scene = cut if cut and cut.area.encloses(whole) else self._scenes.get(whole)
            scene = scene or cut_scene(self._map, self._walls, whole, self._look)
            members = [wanted[index] for index in indexes]
            shared = SharedArt(
                scene, [chunk for _slot, chunk in members], level, self._queues.art_cache, store
            )
            for slot, chunk in members:
                slot.job, slot.group = (slot.key, partial(shared.art_of, chunk)), whole

    def _all_slots(self) -> list[_Slot]:
        return [*self._slots_out_of_view.values(), *self._slots_in_view.values()]

    def _bring_into_view(self, level: int, places: list[_Place]) -> list[_Slot]:
        """Returns the slots of these places. The others that were in view are kept for a while."""
        in_view = {}
        for place in places:
            key = (level, place)
            slot = self._slots_in_view.pop(key, None) or self._slots_out_of_view.pop(key, None)
            in_view[key] = slot or _Slot(level, _tile(place, chunk_side(level)).clip(self._map.bounds))
        self._slots_out_of_view.update(self._slots_in_view)
        self._slots_in_view = in_view
        self._queues.art.reserve(
            self, round(_VIEWS_KEPT * len(places) * (chunk_side(level) * level) ** 2 * 4)
        )
        return list(in_view.values())

    @staticmethod
    def _urgency(slot: _Slot, camera: Camera) -> float:
        """Ranks a slot: those whose own squares were edited come first, then from the middle outward."""
        if slot.shown and slot.scene and edited_squares(slot.shown[0], slot.scene).any():
            return -1
        x, y, width, height = slot.group or slot.area
        return abs(x + width / 2 - camera.centre[0]) + abs(y + height / 2 - camera.centre[1])

    def _stand_in(
        self, painter: QPainter, missing: list[TerrainScene], level: int, camera: Camera
    ) -> list[_Slot]:
        """Fills missing chunks with the nearest level's art or plain colours, and returns the slots used.

        Art that an edit has outdated serves only while it stays on show, so that nothing comes back.
        """
        left, served = QRegion(), []
        for scene in missing:
            left += pixel_rect(scene.area, camera)
        others = (each for each in self._all_slots() if each.area.overlaps(camera.visible))
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        for slot in sorted(others, key=lambda each: _unlikeness(each.level, level)):
            place = pixel_rect(slot.area, camera)
            if not (left.intersects(place) and (self._finished(slot) or slot in self._on_show)):
                continue
            if slot.shown and (image := self._queues.art.get(slot.shown[1])) is not None:
                painter.setClipRegion(left & place)
                painter.drawImage(place, image)
                slot.scene = slot.scene or self._cut(slot)
                if slot.shown[1] != slot.key:
                    paint_edits(painter, slot.shown[0], slot.scene, camera)
                left -= QRegion(place)
                served.append(slot)
        bare = [scene for scene in missing if left.intersects(pixel_rect(scene.area, camera))]
        painter.setClipRegion(left)
        paint_without_art(painter, bare, camera, level >= FIRST_ART_LEVEL)
        painter.restore()
        return served


def _unlikeness(other: int, level: int) -> tuple[bool, float]:
    return other < FIRST_ART_LEVEL, max(other / level, level / other)


def _tile(place: _Place, side: int) -> Rect:
    return Rect(place[0] * side, place[1] * side, side, side)
