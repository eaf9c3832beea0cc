"""Draws a view's terrain in cached chunks, at several levels of detail."""

from collections import defaultdict
from collections.abc import Generator, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from itertools import compress
from math import hypot
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from cachetools import FIFOCache
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter, QRegion

from masume.core.model.cells import moved_to
from masume.core.model.fog import explored
from masume.core.model.grid import Rect
from masume.core.model.layers import Mask, dilated
from masume.core.model.map import Map
from masume.core.placement.wall_index import WallIndex
from masume.gui.render.camera import Camera
from masume.gui.render.chunk_jobs import (
    WantedChunk,
    draw_chunks,
    draw_distant,
    draw_with_walls,
    grouped,
)
from masume.gui.render.fires import FIRE_REACH
from masume.gui.render.fog import NIGHT
from masume.gui.render.map_changes import changed_areas, changed_fires, withdrawn_areas
from masume.gui.render.regions import rects_of
from masume.gui.render.render_queue import RenderJob, RenderQueues
from masume.gui.render.scene import (
    FOG_CARRY,
    LIGHT_REACH,
    MARGIN,
    Look,
    TerrainScene,
    cut_scene,
    cut_unlit_scene,
)
from masume.gui.render.scene_changes import reach_of_changes
from masume.gui.render.stand_ins import FloorVersion, PlainEdits, paint_without_art

LEVELS = (1, 2, 4, 8, 16, 24, 32, 48, 64, 96, 128, 192, 256)
"""Chunks are drawn with a square at one of these sizes, in pixels."""
FIRST_ART_LEVEL = 16


_MOST_SLOTS_OUT_OF_VIEW = 600
_MOST_CUT = 5000
"""With more walls and props than this, the worker finds the walls of a distant view, and not the window."""
_GROUP_PIXELS, _NEAR_GROUP_PIXELS = 768, 1280
"""Chunks are drawn together up to so many pixels across: the second, where squares are large."""
_FOG_RIM = 2
"""The fog's soft edge shows less than so many squares of unknown ground."""
_MOST_AREAS = 16
"""More changed areas than this count as one."""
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


@dataclass(eq=False)
class _Slot:
    """Tracks what is drawn in one chunk's place at one level."""

    level: int
    area: Rect
    scene: TerrainScene | None = None
    """This is what should be there. It is None after an edit nearby."""
    key: Hashable = None
    shown: tuple[TerrainScene, Hashable] | None = None
    """This is the scene and the key of the last finished art that was there."""
    shown_floor: FloorVersion | None = None
    """Once an edit has outdated that art, it may stand in only while this says what it was drawn from."""
    edited: Rect | None = None
    """These squares of its own may have been edited since then."""
    job: tuple[Hashable, RenderJob] | None = None
    group: Rect | None = None
    """The job draws these squares, for this slot and its neighbours."""
    place: object = field(default_factory=object)
    """This stands for the slot in the store of chunks, which must not keep its scenes alive."""


class _Piece(NamedTuple):
    """Says what is painted on some squares of the view. Equal pieces look the same."""

    area: Rect
    content: Hashable
    """This identifies an image of art, a scene in plain colours, or the edits over outdated art."""
    only: tuple[Rect, ...] = ()
    """If there are any of these, the rest of the area is left to other pieces."""


class Chunks:
    """Paints one view's terrain, and asks the render queue for the art that it lacks.

    After an edit a frame shows the old art, and the edit in plain colours. The scenes for the new art are
    cut once the frame is on the screen.
    """

    def __init__(self, render_queues: RenderQueues, map_: Map, look: Look, for_players: bool = False) -> None:
        """With `for_players`, old art never stands in where the map has lost something."""
        self._queues, self._map, self._look = render_queues, map_, look
        self._for_players = for_players
        self._walls = WallIndex(map_.walls)
        self._slots_in_view: dict[_SlotKey, _Slot] = {}
        self._slots_out_of_view: FIFOCache[_SlotKey, _Slot] = FIFOCache(_MOST_SLOTS_OUT_OF_VIEW)
        self._scenes: WeakValueDictionary[Rect, TerrainScene] = WeakValueDictionary()
        """Levels whose chunks have the same side share these."""
        self._level = LEVELS[0]
        self._covered: list[_Piece] = []
        self._art: dict[_Piece, QImage] = {}
        self._edits: dict[_Piece, PlainEdits] = {}
        self._foreseen_edits: PlainEdits | None = None
        self._plain: dict[_Piece, TerrainScene] = {}
        self._scaled: dict[_Piece, QImage] = {}
        self._on_show: set[_Slot] = set()
        """The frame uses the art of these slots."""
        self._cutting: list[_Slot] = []
        self._revision = 0
        """This counts the edits."""
        self.needed: Mask | None = None
        """Only the chunks near these squares need art, since another floor is laid over the rest."""
        self._camera: Camera | None = None
        self._heading = (0, 0)
        """The view last panned this way, if there has been no zoom or edit since."""
        self.complete = False
        """This says whether the frame has finished art everywhere."""

    def show(self, map_: Map, look: Look) -> None:
        """Turns to a map and a look."""
        if map_ is self._map and look == self._look:
            return
        old, earlier, self._map = self._map, FloorVersion(self._map, self._walls), map_
        touched = self._walls.changed_areas(map_.walls)
        self._walls = self._walls.at(map_.walls)
        if look != self._look or old.bounds != map_.bounds or bool(old.fog) != bool(map_.fog):
            self._look = look
            self._queues.idle.cancel(self)
            self._slots_in_view.clear()
            self._slots_out_of_view.clear()
            self._scenes.clear()
            return
        touched += changed_areas(old, map_, look)
        if len(touched) > _MOST_AREAS:
            touched = [reduce(Rect.union, touched)]
        fires = changed_fires(old, map_, touched) if look.style == "illustrated" else []
        if not (touched or fires):
            return
        self._queues.idle.cancel(self)
        self._heading, self._revision = (0, 0), self._revision + 1
        carry = FOG_CARRY if map_.fog else 0
        self._outdate({*(area.grown(carry + MARGIN + LIGHT_REACH) for area in touched), *fires}, earlier)
        for area in touched:
            self._note_edit(area.grown(max(1, carry)))
        for area in withdrawn_areas(old, map_) if self._for_players else ():
            self.hide_outdated_art(area.grown(carry + MARGIN + FIRE_REACH))

    def foresee(self, map_: Map) -> None:
        """Works out the edits that would lie over the present art if a map were shown next."""
        self._foreseen_edits = None
        if not self._on_show or map_.bounds != self._map.bounds:
            return
        if touched := self._walls.changed_areas(map_.walls) + changed_areas(self._map, map_, self._look):
            on_show = reduce(Rect.union, (slot.area for slot in self._on_show))
            if not (area := reduce(Rect.union, touched).grown(FOG_CARRY).clip(on_show)).empty:
                earlier, now = (FloorVersion(each, self._walls.at(each.walls)) for each in (self._map, map_))
                self._foreseen_edits = PlainEdits(earlier, now, area, self._look_at(self._level))

    def _outdate(self, areas: set[Rect], earlier: FloorVersion) -> None:
        whole = reduce(Rect.union, areas)

        def is_reached(area: Rect) -> bool:
            return whole.overlaps(area) and any(map(area.overlaps, areas))

        for slot in self._all_slots():
            if slot.scene and is_reached(slot.area):
                if slot in self._on_show and slot.shown and slot.shown[1] == slot.key:
                    slot.shown_floor, slot.edited = earlier, None
                slot.scene = None
        for scene_area in filter(is_reached, list(self._scenes)):
            self._scenes.pop(scene_area, None)

    def _note_edit(self, area: Rect) -> None:
        for slot in self._on_show:
            if slot.shown_floor and slot.area.overlaps(area):
                own = area.clip(slot.area)
                slot.edited = own.union(slot.edited or own)

    def hide_outdated_art(self, area: Rect) -> None:
        """Shows plain colours in an area, rather than old art, until the new is ready."""
        for slot in self._on_show:
            if slot.area.overlaps(area):
                slot.shown_floor = None

    def withdraw(self) -> None:
        """Gives up the art that it has asked for."""
        self._queues.idle.cancel(self)
        self._queues.art.request(self, {})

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

    def prepare(self, camera: Camera) -> list[Rect]:
        """Chooses what a frame shows and asks for what it lacks. Returns where it differs from the last."""
        before, level = self._pieces(), level_for(camera.scale * camera.density)
        seen, covered = self._in_view(camera, level)
        slots = self._bring_into_view(level, seen + self._ahead(camera, level, seen))
        slots, coming = slots[: len(seen)], slots[len(seen) :]
        self._level, side = level, chunk_side(level)
        self._covered = [_Piece(_tile(place, side).clip(self._map.bounds), None) for place in covered]
        self._choose_pieces(slots, camera)
        self._scaled = {piece: image for piece, image in self._scaled.items() if piece in self._art}
        waiting = [slot for slot in slots if not self._finished(slot)]
        self.complete = not waiting
        self._ask_for_art(waiting or [slot for slot in coming if not self._finished(slot)], camera)
        return [piece.area for piece in before ^ self._pieces()]

    def _pieces(self) -> set[_Piece]:
        return {*self._covered, *self._art, *self._edits, *self._plain}

    def _choose_pieces(self, slots: list[_Slot], camera: Camera) -> None:
        """Gives each slot its own art, or else that of the nearest level, or else plain colours."""
        shown, left = self._find_art(slots, camera)
        # Plain colours need a scene in any case, and its art may turn out to be ready.
        if uncut := [slot for slot in slots if slot.scene is None and left.intersects(QRect(*slot.area))]:
            for _step in self._cut_all(uncut):
                pass
            shown, left = self._find_art(slots, camera)
        self._plain = {
            _Piece(slot.area, slot.key, _areas_of(left & QRect(*slot.area))): slot.scene
            for slot in slots
            if slot.scene and left.intersects(QRect(*slot.area))
        }
        images = {slot: self._queues.art.get(slot.shown[1]) for slot in shown if slot.shown}
        # Near an edit, many chunks have a new key and the same image, which need not be painted again.
        self._art = {
            _Piece(slot.area, image.cacheKey(), shown[slot]): image for slot, image in images.items()
        }
        self._edits = self._edits_over(shown)
        # Outdated art serves only while it stays on show, so that nothing comes back.
        for slot in self._on_show - shown.keys():
            slot.shown_floor = None
        self._on_show = set(shown)

    def _has_art(self, slot: _Slot) -> bool:
        """Says whether a slot has art to show: its own, or outdated art that may stand in."""
        if self._finished(slot):
            return True
        return bool(slot.shown_floor and slot.shown and self._queues.art.get(slot.shown[1]) is not None)

    def _find_art(self, slots: list[_Slot], camera: Camera) -> tuple[dict[_Slot, tuple[Rect, ...]], QRegion]:
        """Returns the slots with art to show, the parts used of other levels, and the squares left."""
        found: dict[_Slot, tuple[Rect, ...]] = {slot: () for slot in slots if self._has_art(slot)}
        missing = [slot.area.clip(camera.visible.grown(1)) for slot in slots if slot not in found]
        left = reduce(QRegion.united, (QRect(*area) for area in missing), QRegion())
        others = [slot for slot in self._all_slots() if slot.level != self._level] if missing else []
        for slot in sorted(others, key=lambda each: _unlikeness(each.level, self._level)):
            if left.intersects(place := QRect(*slot.area)) and self._has_art(slot):
                found[slot] = _areas_of(left & place)
                left -= QRegion(place)
        return found, left

    def _edits_over(self, shown: Mapping[_Slot, tuple[Rect, ...]]) -> dict[_Piece, PlainEdits]:
        """Returns the edits to paint over outdated art, one for each version of the floor that it shows."""
        areas: dict[FloorVersion, list[Rect]] = defaultdict(list)
        for slot, only in shown.items():
            if slot.shown_floor and slot.edited:
                areas[slot.shown_floor] += [area.clip(slot.edited) for area in only or [slot.area]]
        edits, now, look = {}, FloorVersion(self._map, self._walls), self._look_at(self._level)
        for earlier, parts in areas.items():
            if only := tuple(area for area in parts if not area.empty):
                piece = _Piece(reduce(Rect.union, only), (earlier, self._revision), only)
                edits[piece] = self._edits.get(piece) or self._plain_edits(earlier, now, piece.area, look)
        return edits

    def _plain_edits(self, earlier: FloorVersion, now: FloorVersion, area: Rect, look: Look) -> PlainEdits:
        if self._foreseen_edits and self._foreseen_edits.serves(earlier, now, area, look):
            return self._foreseen_edits
        return PlainEdits(earlier, now, area, look)

    def _ask_for_art(self, slots: list[_Slot], camera: Camera) -> None:
        if all(slot.scene and slot.job and slot.job[0] == slot.key for slot in slots):
            self._queues.idle.cancel(self)
            self._queues.art.request(self, self._jobs(slots, self._level, camera, None))
        elif slots != self._cutting or not self._queues.idle.works_for(self):
            # Beginning again at every frame of a pan might never let it finish.
            self._cutting = slots
            self._queues.idle.request(self, self._cut_and_ask(slots, camera))

    def _cut_and_ask(self, slots: list[_Slot], camera: Camera) -> Iterator[None]:
        whole = yield from self._cut_all(slots)
        # A slot turns to its new art only when a frame is prepared.
        waiting = [slot for slot in slots if self._queues.art.get(slot.key) is None]
        self._queues.art.request(self, self._jobs(waiting, self._level, camera, whole))

    def opaque(self, camera: Camera) -> bool:
        """Says whether `paint` would cover all of the map that is in view."""
        near = camera.visible.grown(1)
        clear = [*self._plain, *(piece for piece, image in self._art.items() if image.hasAlphaChannel())]
        return not any(piece.area.overlaps(near) for piece in clear)

    def paint(self, painter: QPainter, camera: Camera) -> None:
        """Paints, in device pixels, all or a part of the frame that was prepared."""
        near = camera.visible.grown(1)
        for piece in self._covered:
            if piece.area.overlaps(near):
                painter.fillRect(camera.pixel_rect(piece.area), NIGHT)
        for piece, image in self._art.items():
            if piece.area.overlaps(near) and not (place := camera.pixel_rect(piece.area)).isEmpty():
                self._paint_art(painter, piece, image, place, camera)
        for piece, edits in self._edits.items():
            if piece.area.overlaps(near):
                with _clipped(painter, piece.only, camera):
                    edits.paint(painter, camera)
        if plain := {piece: scene for piece, scene in self._plain.items() if piece.area.overlaps(near)}:
            with _clipped(painter, [area for piece in plain for area in piece.only], camera):
                paint_without_art(painter, list(plain.values()), camera, self._level >= FIRST_ART_LEVEL)

    def _paint_art(
        self, painter: QPainter, piece: _Piece, image: QImage, place: QRect, camera: Camera
    ) -> None:
        if piece.only:
            with _clipped(painter, piece.only, camera):
                painter.drawImage(place, image)
        else:
            painter.drawImage(place.topLeft(), self._scaled_art(piece, image, place))

    def _scaled_art(self, piece: _Piece, image: QImage, place: QRect) -> QImage:
        if piece not in self._scaled or self._scaled[piece].size() != place.size():
            self._scaled[piece] = image.scaled(place.size(), mode=Qt.TransformationMode.SmoothTransformation)
        return self._scaled[piece]

    def scale_art(self, camera: Camera) -> Iterator[None]:
        """Shrinks in steps the art of the frame that was prepared, which `paint` would else do at once."""
        for piece, image in list(self._art.items()):
            if not piece.only and not (place := camera.pixel_rect(piece.area)).isEmpty():
                self._scaled_art(piece, image, place)
                yield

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
        slot.shown, slot.job, slot.shown_floor = (slot.scene, slot.key), None, None
        return True

    def _look_at(self, level: int) -> Look:
        """Returns the look in which scenes are cut. That of a distant view may leave things to the worker."""
        if level < FIRST_ART_LEVEL and len(self._map.walls) + len(self._map.features) > _MOST_CUT:
            return replace(self._look, hidden=self._look.hidden | {"walls", "features"})
        return self._look

    def _cut_all(self, slots: list[_Slot]) -> Generator[None, None, TerrainScene | None]:
        """Gives scenes and keys to the slots that lack them, in steps. Returns the scene that they share."""
        slots, whole = [slot for slot in slots if slot.scene is None], None
        if self._level < FIRST_ART_LEVEL:
            for slot in slots:
                look = self._look_at(slot.level)
                slot.scene = cut_unlit_scene(self._map, self._walls, slot.area, look)
                # A bare scene does not tell what will be drawn, so nothing else can share its art.
                slot.key = (slot.scene.key, slot.level) if look == self._look else object()
                yield
            return None
        scenes = {slot: self._scenes.get(slot.area) for slot in slots}
        if uncut := [slot.area for slot, scene in scenes.items() if scene is None]:
            whole = cut_scene(self._map, self._walls, reduce(Rect.union, uncut), self._look)
            yield
        for slot, scene in scenes.items():
            if scene := scene or (whole and whole.part(slot.area)):
                self._scenes[slot.area], slot.scene, slot.key = scene, scene, (scene.key, slot.level)
            yield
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
        wanted = {slot: self._wanted(slot, slot.scene) for slot in slots if slot.scene}
        drawn = [slot for slot, chunk in wanted.items() if not chunk.changed.empty]
        longest = max(2 * chunk_side(level), _GROUP_PIXELS // level, min(20, _NEAR_GROUP_PIXELS // level))
        groups = [
            (whole, [drawn[index] for index in indexes])
            for whole, indexes in grouped([wanted[slot].changed for slot in drawn], longest)
        ]
        # Those that look as they did go with the first group, so as not to wait for a turn of their own.
        if same := [slot for slot in wanted if slot not in drawn]:
            groups = groups or [(same[0].area, [])]
            groups[0][1].extend(same)
        cache, store = self._queues.art_cache, self._queues.chunk_store
        for whole, members in groups:
            scene = cut if cut and cut.area.encloses(whole) else self._scenes.get(whole)
            scene = scene or cut_scene(self._map, self._walls, whole, self._look)
            job = partial(draw_chunks, scene, [wanted[slot] for slot in members], level, cache, store)
            for slot in members:
                slot.job, slot.group = (slot.key, job), whole

    def _wanted(self, slot: _Slot, scene: TerrainScene) -> WantedChunk:
        old = self._queues.art.get(slot.shown[1]) if slot.shown else None
        changed = reach_of_changes(slot.shown[0], scene) if old and slot.shown else slot.area
        return WantedChunk((scene.key, slot.level), slot.area, changed, old, slot.place)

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
        self._queues.fit_to_view(self, 4 * len(places) * (chunk_side(level) * level) ** 2)
        return list(in_view.values())

    @staticmethod
    def _urgency(slot: _Slot, camera: Camera) -> float:
        """Ranks a slot: those whose own squares were edited come first, then from the middle outward."""
        if slot.shown_floor and slot.edited:
            return -1
        x, y, width, height = slot.group or slot.area
        return abs(x + width / 2 - camera.centre[0]) + abs(y + height / 2 - camera.centre[1])


def _areas_of(region: QRegion) -> tuple[Rect, ...]:
    """Returns the rectangles of a region whose unit is the square."""
    return tuple(Rect(part.x(), part.y(), part.width(), part.height()) for part in rects_of(region))


@contextmanager
def _clipped(painter: QPainter, areas: Iterable[Rect], camera: Camera) -> Iterator[None]:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    painter.setClipRegion(reduce(QRegion.united, map(camera.pixel_rect, areas), QRegion()))
    yield
    painter.restore()


def _unlikeness(other: int, level: int) -> tuple[bool, float]:
    return other < FIRST_ART_LEVEL, max(other / level, level / other)


def _tile(place: _Place, side: int) -> Rect:
    return Rect(place[0] * side, place[1] * side, side, side)
