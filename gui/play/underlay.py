"""What Play mode draws beneath the tokens, whichever tool is in hand."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter

from masume.core.i18n import _
from masume.core.model.grid import Rect, Square
from masume.core.model.map import COVERS
from masume.core.model.tokens import Token
from masume.core.placement.areas import covered
from masume.core.placement.overlays import cover_map, threatened
from masume.core.play.attack_ruling import longest_reach_ft
from masume.core.play.preview import TacticalPreview
from masume.core.play.zones import aura_areas
from masume.core.rules.referee import Referee
from masume.gui.play.controller import Overlay, PlayController
from masume.gui.render import marks, overlays
from masume.gui.render.borders import Border
from masume.gui.render.camera import Camera

_COVER_RADIUS = 30
_SHADES = {"half": 0.2, "three-quarters": 0.42, "total": 0.75}
_SAFE = QColor("#101A3A")
_FRACTIONS = {"half": "½", "three-quarters": "¾"}
_LEAST_SCALE_FOR_TEXT = 18


def paint_underlay(controller: PlayController, painter: QPainter, camera: Camera) -> None:
    preview, token, floor = controller.preview, controller.chosen, controller.floor
    token = token if token and token.floor == floor else None
    overlays.paint_ground(painter, camera, preview, floor, controller.canvas.renderer.places)
    _paint_auras(preview, painter, camera, floor)
    overlays.paint_engagements(painter, camera, preview, floor)
    if token and controller.overlay == "cover":
        grades = preview.kept(("cover", token.id), lambda: _cover_from(preview.referee, token))
        for cover, (squares, shape) in grades.items():
            shape.fill(painter, camera, marks.faded(_SAFE, _SHADES[cover]))
            if cover != "total" and camera.scale >= _LEAST_SCALE_FOR_TEXT:
                _paint_grades(painter, camera, squares, _FRACTIONS[cover])
    elif token and controller.overlay == "threats":
        shape = preview.kept(("threats", token.id), lambda: _threats_to(preview.referee, token))
        shape.fill(painter, camera, marks.faded(marks.DANGER, 0.28))
        shape.fill(painter, camera, QBrush(marks.faded(marks.DARK, 0.45), Qt.BrushStyle.BDiagPattern))
        shape.stroke(painter, camera, marks.DANGER, 1.5)
    if controller.overlay != "none":
        _paint_caption(painter, camera, controller.overlay, token)


def _paint_auras(preview: TacticalPreview, painter: QPainter, camera: Camera, floor: int) -> None:
    """Outlines each aura in the colour of its bearer's side. Only the GM's map shows them."""
    referee = preview.referee

    def shapes() -> list[tuple[Border, QColor]]:
        found = []
        for area in aura_areas(referee):
            bearer = referee.map.tokens.get(area.follows or area.source or "")
            colour = marks.SIDES[bearer.side] if bearer else overlays.LASTING_AREA
            found.append((Border(covered(referee.map_index, area, floor).squares()), colour))
        return found

    for shape, colour in preview.kept_squares(("auras", floor), shapes):
        shape.fill(painter, camera, marks.faded(colour, 0.12))
        shape.stroke(painter, camera, colour, 1.2, dashed=True)


def _paint_grades(painter: QPainter, camera: Camera, squares: list[Square], fraction: str) -> None:
    painter.setFont(marks.font(camera.scale * 0.5))
    painter.setPen(marks.faded(marks.WHITE, 0.85))
    for square in filter(camera.visible.holds, squares):
        painter.drawText(camera.rect(Rect(*square, 1, 1)), Qt.AlignmentFlag.AlignCenter, fraction)


def _paint_caption(painter: QPainter, camera: Camera, overlay: Overlay, token: Token | None) -> None:
    if token is None:
        text = _("Select one token to see this overlay.")
    elif overlay == "cover":
        text = _("Cover from {name}: ½, ¾, and dark for total. O turns it off.").format(name=token.label)
    else:
        text = _("Squares where enemies threaten {name}. Shift+O turns it off.").format(name=token.label)
    marks.pill(painter, QPointF(camera.width / 2, camera.height - 20), text, 13, marks.DARK, marks.WHITE)


def _cover_from(referee: Referee, token: Token) -> dict[str, tuple[list[Square], Border]]:
    area, grades = cover_map(referee.map_index, token, radius=_COVER_RADIUS, prone=bool(referee.prone(token)))
    found = {}
    for cover in _SHADES:
        squares = [(area.x + x, area.y + y) for y, x in np.argwhere(grades == COVERS.index(cover)).tolist()]
        found[cover] = squares, Border(squares)
    return found


def _threats_to(referee: Referee, token: Token) -> Border:
    elevation = token.elevation if token.mode == "fly" else 0
    threats = (
        threatened(referee.map_index, foe, longest_reach_ft(referee, foe), elevation)
        for foe in referee.foes(token)
        if foe.floor == token.floor
    )
    return Border(square for squares in threats for square in squares)
