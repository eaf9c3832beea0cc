"""Paints what the GM's own map shows of the fog and the darkness."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from masume.core.model.features import Light
from masume.core.model.fog import Daylight, Fog, Pool
from masume.core.model.grid import Rect, square_at
from masume.core.model.layers import Grid
from masume.core.model.map import Map, changed_ids
from masume.core.rules.referee import Referee
from masume.gui.render import marks
from masume.gui.render.camera import Camera
from masume.gui.render.fog import paint_shade, shade_area_for, veil_pixels
from masume.gui.render.glyphs import paint_glyph
from masume.gui.render.kept_shade import KeptShade, ShadeSource
from masume.gui.render.renderer import paint_labels
from masume.gui.render.shade import SMOOTH_SIDE, LightCache, ShadeArea, gms_shade
from masume.gui.workspace import Workspace

_SMALLEST_SCALE = 12
_LAMPS_A_FRAME = 24


class Shading:
    """This lays the fog and the darkness over the GM's map, as a `GroundOverlay`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._shade = workspace, KeptShade(_gms_pixels)
        self._map: Map | None = None
        """This is the floor that is shaded, if it needs any shade."""
        self._fog: Fog | None = None
        self._daylight: Daylight = "bright"
        self._prepared_for: tuple[Map, Map, tuple[int, ShadeArea]] | None = None
        self._camera: Camera | None = None
        self._pools_so_far = 0
        self.complete = True

    def prepare(self, camera: Camera) -> list[Rect]:
        workspace, earlier = self._workspace, self._prepared_for
        maps = workspace.map, workspace.document.settled
        view = workspace.floor, shade_area_for(workspace.map, camera)
        is_same = earlier and earlier[0] is maps[0] and earlier[1] is maps[1] and earlier[2] == view
        # The lamps that are left wait while the view moves.
        moves, self._camera = camera != self._camera, camera
        self._pools_so_far = self._pools_so_far if is_same else 0
        changed = [] if is_same and (self.complete or moves) else self._update(camera)
        self._prepared_for = *maps, view
        if not self.complete:
            # Work that is done at once brings the next frame, as new art does.
            workspace.render_queues.idle.request(self, iter(()))
        return changed

    def foresee(self, referee: Referee, fog: Fog | None, camera: Camera) -> None:
        """Works out the shade of a floor that may be shown next, with the players' fog on it."""
        options, shade_area = referee.map.options, shade_area_for(referee.map, camera)
        if shade_area.area.empty:
            return
        pools: list[Pool] = []
        if options.light != "bright":
            # The referee keeps the lights that it traces.
            pools, _is_all = referee.drawn_pools_so_far(shade_area.area, _LAMPS_A_FRAME)
        self._shade.foresee(
            ShadeSource(None if options.fog == "off" else fog, options.light, pools), shade_area
        )

    def _update(self, camera: Camera) -> list[Rect]:
        workspace, old = self._workspace, self._map
        map_, daylight = workspace.floor_map, workspace.map.options.light
        shade_area, self.complete = shade_area_for(map_, camera), True
        was_light, self._daylight = self._daylight == "bright", daylight
        if shade_area.area.empty or (map_.options.fog == "off" and daylight == "bright"):
            self._map = None
            self._shade.clear()
            return [camera.visible] if old else []
        self._fog = None if map_.options.fog == "off" else self._players_fog()
        pools = [] if daylight == "bright" else self._pools(shade_area)
        changed = self._shade.update(ShadeSource(self._fog, daylight, pools), shade_area)
        self._map = map_
        if old is None or was_light != (daylight == "bright"):
            return [camera.visible]
        keys = changed_ids(old.lights, map_.lights)
        lamps = (each.lights[key] for each in (old, map_) for key in keys if key in each.lights)
        return changed + [Rect(*square_at(lamp.at), 1, 1).grown(1) for lamp in lamps]

    def _pools(self, shade_area: ShadeArea) -> list[Pool]:
        """Returns the pools of light. A distant view may hold thousands, and gains a few at each frame."""
        referee = self._workspace.floor_referee
        if shade_area.side >= SMOOTH_SIDE:
            return referee.drawn_pools_in(shade_area.area)
        pools, is_all = referee.drawn_pools_so_far(shade_area.area, _LAMPS_A_FRAME)
        # The count stops growing if there are more than the referee keeps.
        self.complete, self._pools_so_far = is_all or len(pools) <= self._pools_so_far, len(pools)
        return pools

    def paint(self, painter: QPainter, camera: Camera) -> None:
        if self._map:
            paint_shade(painter, self._shade.pixels, self._shade.shade_area, camera)
            paint_labels(painter, self._map, self._workspace.look, camera)
            if self._daylight != "bright" and camera.scale >= _SMALLEST_SCALE:
                paint_lamps(painter, camera, self._map.lights.values(), small=True)

    def paint_roughly(self, painter: QPainter, camera: Camera) -> None:
        if self._map and not (area := camera.visible.clip(self._map.bounds)).empty:
            shade_area = ShadeArea(area, 1)
            paint_shade(
                painter, veil_pixels(gms_shade(self._fog, self._daylight, (), shade_area)), shade_area, camera
            )

    def _players_fog(self) -> Fog | None:
        """Returns the fog of the floor that is shown. A floor that the players lack is all unknown."""
        document, floor = self._workspace.document, self._workspace.floor
        if floor in document.players_floors:
            return document.players_fog(floor)
        return Fog(np.zeros((document.map.height, document.map.width), bool))


def _gms_pixels(source: ShadeSource, shade_area: ShadeArea, cache: LightCache) -> Grid:
    return veil_pixels(gms_shade(*source, shade_area, cache))


def paint_lamps(
    painter: QPainter, camera: Camera, lights: Iterable[Light], chosen: str | None = None, small: bool = False
) -> None:
    left, top, width, height = camera.visible.grown(1)
    side = min(18, camera.scale * 0.45) if small else min(30, max(20, camera.scale * 0.6))
    for light in (
        each for each in lights if 0 <= each.at[0] - left < width and 0 <= each.at[1] - top < height
    ):
        box = QRectF(0, 0, side, side)
        box.moveCenter(camera.point(light.at))
        painter.setPen(marks.pen(marks.WHITE, 2) if light.id == chosen else marks.pen(marks.CREAM, 0.8))
        painter.setBrush(marks.faded(marks.DARK, 0.9))
        painter.drawEllipse(box)
        glyph, ink = ("mdi6.fire", QColor(light.colour)) if light.on else ("mdi6.fire-off", QColor("#8A8F98"))
        paint_glyph(painter, glyph, box.adjusted(side * 0.14, side * 0.14, -side * 0.14, -side * 0.14), ink)
