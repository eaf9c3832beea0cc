"""Engagements, drawn as an outline round those who are in each."""

import shapely
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPolygonF, QTransform

from masume.core.model.map import Map
from masume.core.model.tokens import Token
from masume.core.rules.engagements import engagements
from masume.core.rules.referee import Referee
from masume.gui.render import marks
from masume.gui.render.camera import Camera

_MARGIN = 0.2
_KEPT = 2
"""One for the GM's map and one for the players' copy."""
_outlines: list[tuple[Map, list[tuple[QPainterPath, QColor]]]] = []


def _outline(members: tuple[Token, ...]) -> QPainterPath:
    discs = [
        shapely.Point(t.at[0] + t.span / 2, t.at[1] + t.span / 2).buffer(t.span / 2 + _MARGIN, quad_segs=8)
        for t in members
    ]
    shape = shapely.union_all(discs)
    # Those that the GM has joined may stand far apart, so one band goes round them all.
    shape = (
        shape.convex_hull
        if any(member.engagement for member in members)
        else shape.buffer(0.6, quad_segs=8).buffer(-0.6, quad_segs=8)
    )
    path = QPainterPath()
    for part in shapely.get_parts(shape):
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in part.exterior.coords]))
    return path


def _is_hostile(referee: Referee, members: tuple[Token, ...]) -> bool:
    return {"party", "enemy"} <= {t.side for t in members if not referee.status(t).down}


def paint_engagements(painter: QPainter, camera: Camera, referee: Referee) -> None:
    """One with both sides standing in it is red, and one among friends is pale."""
    if not referee.rules.engagements:
        return
    found = next((shapes for map_, shapes in _outlines if map_ is referee.map), None)
    if found is None:
        found = [
            (
                _outline(members),
                marks.DANGER if _is_hostile(referee, members) else marks.WHITE,
            )
            for members in engagements(referee)
        ]
        _outlines[:] = [*_outlines[1 - _KEPT :], (referee.map, found)]
    origin = camera.point((0, 0))
    to_view = QTransform(camera.scale, 0, 0, camera.scale, origin.x(), origin.y())
    for shape, colour in found:
        path = to_view.map(shape)
        painter.fillPath(path, marks.faded(colour, 0.34))
        pen = marks.pen(colour, max(2.0, camera.scale / 16))
        painter.strokePath(path, marks.pen(QColor(0, 0, 0, 110), pen.widthF() + 2))
        painter.strokePath(path, pen)
