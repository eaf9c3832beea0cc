"""What Play mode draws beneath the tokens, whichever tool is in hand."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath

from masume.core.model.grid import Square
from masume.core.model.map import COVERS
from masume.core.model.tokens import Token
from masume.core.placement.overlays import cover_map, threatened
from masume.core.rules.attack import reach_ft
from masume.core.rules.referee import Referee
from masume.gui.play.table import Table
from masume.gui.render import marks, overlays
from masume.gui.render.camera import Camera
from masume.gui.render.fog import paint_fog
from masume.gui.render.glyphs import paint_glyph

_COVER_RADIUS = 30
_SHADES = {"half": 0.25, "three-quarters": 0.45, "total": 0.7}
_SAFE = QColor("#101A3A")
_LEAST_SCALE_FOR_ICONS = 22


def paint_underlay(table: Table, painter: QPainter, camera: Camera) -> None:
    if table.map.options.fog != "off" and (fog := table.workspace.document.players_map.fog):
        paint_fog(painter, table.map, fog, camera, opacity=0.5)
    advice, token = table.advice, table.chosen
    overlays.paint_ground(painter, camera, advice)
    if token and table.overlay == "cover":
        grades = advice.kept(("cover", token.id), lambda: _cover_from(advice.referee, token))
        for cover, (squares, shape) in grades.items():
            painter.fillPath(overlays.seen_by(camera, shape), marks.faded(_SAFE, _SHADES[cover]))
            if cover != "total" and camera.scale >= _LEAST_SCALE_FOR_ICONS:
                _paint_icons(painter, camera, squares, overlays.COVER_ICONS[cover])
    elif token and table.overlay == "threats":
        shape = advice.kept(("threats", token.id), lambda: _threats_to(advice.referee, token))
        path = overlays.seen_by(camera, shape)
        painter.fillPath(path, marks.faded(marks.DANGER, 0.28))
        painter.fillPath(path, QBrush(marks.faded(marks.DARK, 0.45), Qt.BrushStyle.BDiagPattern))
        marks.cased(painter, path, marks.DANGER, 1.5)


def _paint_icons(painter: QPainter, camera: Camera, squares: list[Square], icon: str) -> None:
    visible, inset = camera.visible, camera.scale * 0.32
    for square in filter(visible.holds, squares):
        box = camera.rect(visible._replace(x=square[0], y=square[1], width=1, height=1))
        paint_glyph(painter, icon, box.adjusted(inset, inset, -inset, -inset), marks.faded(marks.WHITE, 0.8))


def _cover_from(referee: Referee, token: Token) -> dict[str, tuple[list[Square], QPainterPath]]:
    area, grades = cover_map(referee.board, token, radius=_COVER_RADIUS, prone=bool(referee.prone(token)))
    found = {}
    for cover in _SHADES:
        squares = [(area.x + x, area.y + y) for y, x in np.argwhere(grades == COVERS.index(cover)).tolist()]
        found[cover] = squares, overlays.border(squares)
    return found


def _threats_to(referee: Referee, token: Token) -> QPainterPath:
    return overlays.border(
        s for foe in referee.foes(token) for s in threatened(referee.board, foe, reach_ft(foe))
    )
