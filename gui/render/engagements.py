"""Engagements, drawn as an outline round those who are in each."""

import shapely
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPolygonF

from masume.core.model.map import Map
from masume.core.model.tokens import Token
from masume.core.rules.engagements import engagements
from masume.core.rules.referee import Referee
from masume.gui.render import marks
from masume.gui.render.camera import Camera
from masume.gui.render.overlays import seen_by

_MARGIN = 0.12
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
        if members[0].engagement
        else shape.buffer(0.6, quad_segs=8).buffer(-0.6, quad_segs=8)
    )
    path = QPainterPath()
    for part in shapely.get_parts(shape):
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in part.exterior.coords]))
    return path


def paint_engagements(painter: QPainter, camera: Camera, referee: Referee) -> None:
    """One with enemies in it is red, and one among friends is pale."""
    if not referee.rules.engagements:
        return
    found = next((shapes for map_, shapes in _outlines if map_ is referee.map), None)
    if found is None:
        found = [
            (
                _outline(members),
                marks.DANGER if {"party", "enemy"} <= {t.side for t in members} else marks.WHITE,
            )
            for members in engagements(referee)
        ]
        _outlines[:] = [*_outlines[1 - _KEPT :], (referee.map, found)]
    for shape, colour in found:
        path = seen_by(camera, shape)
        painter.fillPath(path, marks.faded(colour, 0.26))
        pen = marks.pen(colour, max(1.5, camera.scale / 20))
        pen.setStyle(Qt.PenStyle.DashLine)
        painter.strokePath(path, pen)
