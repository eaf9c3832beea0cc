"""Works out which of a floor's pixels may be sent to a phone.

The players' copy holds shapes a little beyond what was seen, and a phone can be made to show what its fog
covers. So all but the explored ground and the walls round it is blacked out before a tile is encoded.
"""

import numpy as np
import shapely
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QImage, QPainter

from masume.core.model.cells import FINE, VisibilityMask, spread
from masume.core.model.fog import explored
from masume.core.model.grid import UNIT, Rect
from masume.core.model.layers import Grid, Mask
from masume.core.model.map import Map
from masume.core.placement.wall_index import WallIndex
from masume.gui.render import marks
from masume.gui.render.floor_layers import half_width
from masume.gui.render.shade import with_neighbours

SIDE = 2 * FINE
"""A square is this many pixels wide in a mask."""
_WALL_REACH = 7
"""A wall is sent no further than this many pixels from explored ground."""
_EAVES = 0.2
"""Ground is sent this far under a roof's edge, so that no black shows beside it."""


def explored_near(view: Map, area: Rect) -> VisibilityMask:
    """Returns what has been seen of an area, which may reach beyond the map."""
    inside = area.clip(view.bounds)
    if inside.empty:
        return VisibilityMask.of(area, np.zeros((area.height, area.width), bool))
    seen = explored(view.fog.known, view.fog.edges, inside) if view.fog else VisibilityMask.of(inside)
    return seen.over(area)


def sendable(view: Map, walls: WallIndex, area: Rect) -> Grid:
    """Returns how much of each pixel of an area may be sent, from 0 to 255. The edge is soft only inward."""
    near = area.grown(1)
    inner = np.s_[SIDE:-SIDE, SIDE:-SIDE]
    on_map = spread(VisibilityMask.of(view.bounds.clip(near)).over(near).cells, SIDE)
    seen = spread(explored_near(view, near).cells, SIDE) & ~_under_roofs(view, near)
    if not seen.any() or (seen == on_map).all():
        return np.asarray(seen[inner] * np.uint8(255))
    built = _wall_bodies(walls, near) & on_map
    if built.any():
        built &= _grown(seen, _WALL_REACH)
    # The map's own edge hides nothing, and so stays sharp.
    kept = ~_grown(~(seen | built) & on_map, 2)
    levels = with_neighbours(with_neighbours(kept.astype(np.uint16), np.add), np.add) * 255 // 81
    return np.asarray(np.where(built, 255, levels * seen)[inner], np.uint8)


def _grown(mask: Mask, pixels: int) -> Mask:
    for _step in range(pixels):
        mask = with_neighbours(mask, np.logical_or)
    return mask


def _wall_bodies(walls: WallIndex, area: Rect) -> Mask:
    """Marks the pixels that walls and shut doors cover. Ground shows through a fence, so that has none."""
    image = QImage(area.width * SIDE, area.height * SIDE, QImage.Format.Format_Grayscale8)
    image.fill(0)
    with QPainter(image) as painter:
        painter.translate(-area.x * SIDE, -area.y * SIDE)
        painter.scale(SIDE / UNIT, SIDE / UNIT)
        for a, b, wall in walls.segments_in(area):
            if not (wall.open or wall.kind == "low"):
                pen = marks.pen(marks.WHITE, 2 * half_width(wall) * UNIT)
                pen.setCapStyle(Qt.PenCapStyle.SquareCap)
                painter.setPen(pen)
                painter.drawLine(QLineF(*a, *b))
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width()) > 0


def _under_roofs(view: Map, area: Rect) -> Mask:
    """Marks what a roof hides on a map without fog, where nothing else keeps it from the players."""
    hidden = np.zeros((area.height * SIDE, area.width * SIDE), bool)
    if view.fog and view.fog.views is not None:
        return hidden
    for roof in view.roofs:
        if roof.shape.area.overlaps(area):
            rows, columns = (np.indices(hidden.shape) + 0.5) / SIDE
            under = shapely.contains_xy(roof.shape.outline.buffer(-_EAVES), area.x + columns, area.y + rows)
            hidden |= under & ~spread(roof.lifted.over(area).cells, SIDE) if roof.lifted else under
    return hidden
