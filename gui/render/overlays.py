"""Paints ranges, routes, sight lines and areas, alike on the GM's canvas and the players' board."""

from itertools import groupby, pairwise

import shapely
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPolygonF, QRadialGradient, QTransform

from masume.core.i18n import language
from masume.core.model.fight import Area
from masume.core.model.floors import floor_below, floor_view
from masume.core.model.fog import Fog
from masume.core.model.grid import Point, Rect, Square
from masume.core.model.item_index import segments_touching
from masume.core.model.layers import window
from masume.core.model.map import in_order
from masume.core.model.names import name_of
from masume.core.model.tokens import Token
from masume.core.placement.areas import covered
from masume.core.placement.map_index import MapIndex
from masume.core.placement.movement import Route
from masume.core.placement.positions import positions_along, token_at
from masume.core.play.preview import TacticalPreview
from masume.core.rules.engagements import engagements
from masume.core.rules.referee import Referee
from masume.gui.render import marks
from masume.gui.render.borders import Border
from masume.gui.render.camera import Camera
from masume.gui.render.floor_layers import open_squares
from masume.gui.render.glyphs import paint_glyph
from masume.gui.render.other_floors import way_icon
from masume.gui.render.rule_overlay import paint_marks_on
from masume.gui.render.tokens import TokenPlaces, on_screen, paint_token

AREA = QColor("#FF9A4D")
LASTING_AREA = QColor("#C9A0FF")
COVER_ICONS = {"half": "mdi6.shield-half-full", "three-quarters": "mdi6.shield", "total": "mdi6.close-thick"}
_ENGAGEMENT_MARGIN = 0.2
_OTHER_FLOOR = 0.4
"""A route has this opacity where it runs on another floor."""


def _weight(camera: Camera) -> float:
    return min(6 * camera.emphasis, max(2.6 * camera.emphasis**0.7, camera.scale / 16))


def _text_size(camera: Camera) -> float:
    return max(12 * camera.emphasis, min(26, camera.scale * 0.3))


def shown_squares(map_index: MapIndex, area: Area) -> Border:
    """Returns an area's squares on the index's floor, with those beneath that show through its openings."""
    squares = covered(map_index, area, map_index.floor).squares()
    if (below := floor_below(map_index.whole, map_index.floor)) is not None:
        through = open_squares(map_index.map)
        squares += [(x, y) for x, y in shown_squares(map_index.on(below), area).squares if through[y, x]]
    return Border(squares)


def paint_area(painter: QPainter, camera: Camera, area: Area, shape: Border) -> None:
    colour = LASTING_AREA if area.stays else AREA
    shape.fill(painter, camera, marks.faded(colour, 0.3))
    if area.difficult:
        shape.fill(painter, camera, QBrush(marks.faded(marks.DARK, 0.5), Qt.BrushStyle.DiagCrossPattern))
    shape.stroke(painter, camera, colour, _weight(camera) * 0.8, dashed=area.secret)
    if area.name and shape.squares:
        box = QRectF(*Rect.around(shape.squares))
        name = (area.name_ja if language() == "ja" else "") or area.name
        marks.pill(painter, camera.point((box.center().x(), box.top())), name, 12 * camera.emphasis, colour)


def paint_ground(
    painter: QPainter, camera: Camera, preview: TacticalPreview, floor: int, places: TokenPlaces
) -> None:
    """Paints the areas, and a glow under whoever of those in `places` has the turn."""
    map_index = preview.referee.map_index.on(floor)
    map_ = map_index.map
    shapes = preview.kept_squares(
        ("area shapes", floor),
        lambda: [(area, shown_squares(map_index, area)) for area in in_order(map_index.whole.areas)],
    )
    for area, shape in shapes:
        paint_area(painter, camera, area, shape)
    if map_.fight and (slot := map_.fight.current):
        for token, disc in places:
            if token.id in slot.tokens and token.id in map_.tokens:
                paint_glow(painter, camera, on_screen(disc, camera))


def paint_glow(painter: QPainter, camera: Camera, box: QRectF) -> None:
    radius = box.width() / 2 + camera.scale * 0.34
    glow = QRadialGradient(box.center(), radius)
    glow.setColorAt(box.width() / 2 / radius, marks.faded(marks.AMBER, 1))
    glow.setColorAt((box.width() / 2 + camera.scale * 0.1) / radius, marks.faded(marks.AMBER, 0.85))
    glow.setColorAt(1, marks.faded(marks.AMBER, 0))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(glow)
    painter.drawEllipse(box.center(), radius, radius)


def paint_engagements(painter: QPainter, camera: Camera, preview: TacticalPreview, floor: int) -> None:
    """Outlines each engagement: in red if both sides stand in it, and pale if it is among friends."""
    referee = preview.referee
    if not referee.rules.engagements:
        return

    def outlines() -> list[tuple[QPainterPath, QColor]]:
        return [
            (_engagement_outline(members), marks.DANGER if _is_hostile(referee, members) else marks.WHITE)
            for members in engagements(referee)
            if any(member.floor == floor for member in members)
        ]

    origin = camera.point((0, 0))
    to_view = QTransform(camera.scale, 0, 0, camera.scale, origin.x(), origin.y())
    for shape, colour in preview.kept(("engagement outlines", floor), outlines):
        path = to_view.map(shape)
        painter.fillPath(path, marks.faded(colour, 0.34))
        pen = marks.pen(colour, max(2.0, camera.scale / 16))
        painter.strokePath(path, marks.pen(QColor(0, 0, 0, 110), pen.widthF() + 2))
        painter.strokePath(path, pen)


def _engagement_outline(members: tuple[Token, ...]) -> QPainterPath:
    discs = []
    for member in members:
        radius = member.span / 2
        centre = shapely.Point(member.at[0] + radius, member.at[1] + radius)
        discs.append(centre.buffer(radius + _ENGAGEMENT_MARGIN, quad_segs=8))
    shape = shapely.union_all(discs)
    if any(member.engagement for member in members):
        # Those that the GM has joined may stand far apart, so one band goes round them all.
        shape = shape.convex_hull
    else:
        shape = shape.buffer(0.6, quad_segs=8).buffer(-0.6, quad_segs=8)
    path = QPainterPath()
    for part in shapely.get_parts(shape):
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in part.exterior.coords]))
    return path


def _is_hostile(referee: Referee, members: tuple[Token, ...]) -> bool:
    return {"party", "enemy"} <= {t.side for t in members if not referee.status(t).down}


def _border_of_band(
    band: frozenset[Square], taken: frozenset[Square], doors: frozenset[tuple[Point, Point]]
) -> Border:
    """Returns a band of the range. Squares that creatures have taken make no hole, and no door is hidden."""
    around = ((1, 0), (-1, 0), (0, 1), (0, -1))
    holes = {
        (x, y) for x, y in taken if all((x + i, y + j) in band or (x + i, y + j) in taken for i, j in around)
    }
    return Border(band | {(x, y) for x, y in holes if any((x + i, y + j) in band for i, j in around)}, doors)


def paint_range(painter: QPainter, camera: Camera, preview: TacticalPreview, floor: int) -> None:
    """Paints the move as a solid line and the dash as a broken one."""
    token, bands = preview.token, preview.bands_on(floor)
    if not token or not bands:
        return

    def shapes() -> list[Border]:
        near = Rect.around(bands.dash | bands.move | {token.at}).grown(2)
        view = floor_view(preview.referee.map, floor)
        doors = frozenset(
            (wall.points[first], wall.points[first + 1])
            for wall, first in segments_touching(view.walls, near)
            if wall.kind == "door" and not wall.open
        )
        others = (other.footprint for other in view.tokens.values())
        taken = frozenset(square for place in others if place.overlaps(near) for square in place.squares())
        return [preview.made_from(_border_of_band, band, taken, doors) for band in bands]

    move, dash = preview.kept_squares(("range shapes", token.id, floor), shapes)
    if bands.dash != bands.move:
        dash.stroke(painter, camera, marks.RANGE, _weight(camera) * 0.7, dashed=True)
    if len(bands.move) > token.span**2:
        move.fill(painter, camera, marks.faded(marks.RANGE, 0.13))
        move.stroke(painter, camera, marks.RANGE, _weight(camera) * 0.9)


def paint_ghost(
    painter: QPainter, camera: Camera, preview: TacticalPreview, token: Token, colour: QColor = marks.AMBER
) -> None:
    """Paints a faint token in a dashed ring, where it would end a move."""
    inset = camera.scale * 0.06
    box = camera.rect(token.footprint).adjusted(inset, inset, -inset, -inset)
    paint_token(painter, preview.referee.map, token, box, camera, 0.62)
    ring = QPainterPath()
    ring.addEllipse(box)
    marks.cased(painter, ring, colour, _weight(camera) * 0.8, dashed=True)


def paint_route(painter: QPainter, camera: Camera, preview: TacticalPreview, floor: int) -> None:
    """Paints a route in amber as far as this turn goes, and in red beyond. A cross marks a failing step.

    Its stretches on other floors are faint, and an arrow marks where it changes floors.
    """
    token, route, left = preview.token, preview.route, preview.budget
    if not token or not route or not left or not (route.steps or route.stop):
        return
    map_, weight, places = preview.referee.map, _weight(camera), route.positions
    waypoints = positions_along(preview.focus.waypoints, token.floor)
    # The marks tell why the move costs what it does, and what cover there is at its end.
    marked = [Rect(*place.at, route.span, route.span) for place in places if place.floor == floor]
    marked += [marked[-1].grown(1)] if route.end.floor == floor else []
    paint_marks_on(painter, floor_view(map_, floor), camera, {at for area in marked for at in area.squares()})

    def centre(at: Square) -> QPointF:
        return camera.rect(Rect(*at, route.span, route.span)).center()

    points, total, affordable = [centre(at) for at in route.path], 0.0, 0
    for step in route.steps:
        total += step.cost
        if total <= left.with_dash:
            affordable += 1
    far = marks.DANGER if map_.fight else marks.AMBER
    if route.steps and points[0] != points[1]:
        first = QLineF(points[0], points[1])
        points[0] = first.pointAt(min(1, camera.scale * route.span * 0.46 / first.length()))
    for on, stretch in groupby(range(len(places)), lambda number: places[number].floor):
        numbers = list(stretch)
        start, end = max(0, numbers[0] - 1), numbers[-1] + 1
        painter.setOpacity(1 if on == floor else _OTHER_FLOOR)
        marks.cased(painter, marks.polyline(points[max(start, affordable) : end]), far, weight, dashed=True)
        marks.cased(painter, marks.polyline(points[start : min(end, affordable + 1)]), marks.AMBER, weight)
    painter.setOpacity(1)
    painter.setPen(marks.pen(marks.DARK, 1.2))
    for place, point in zip(places[1:-1], points[1:-1], strict=True):
        if place.floor == floor:
            radius = weight * (2.2 if place in waypoints else 1.2)
            painter.setBrush(marks.AMBER if place in waypoints else marks.CREAM)
            painter.drawEllipse(point, radius, radius)
    for place, following in pairwise(places):
        if place.floor != following.floor:
            icon = way_icon(map_, place.floor, following.floor)
            paint_badge(painter, camera, centre(following.at), icon, marks.AMBER)
    goal, fog = token_at(token, waypoints[-1]), floor_view(map_, route.end.floor).fog
    if route.stop and fog and _leaves_the_known(fog, route):
        paint_ghost(painter, camera, preview, goal, marks.WHITE)
    elif route.stop:
        paint_ghost(painter, camera, preview, goal, marks.DANGER)
        if route.barred and route.barred_floor == floor:
            near = max(abs(a - b) for a, b in zip(route.barred, route.path[-1], strict=True)) == 1
            failing = QLineF(centre(route.path[-1]), centre(route.barred))
            if near:
                marks.cased(
                    painter, marks.polyline([failing.p1(), failing.p2()]), marks.DANGER, weight, dashed=True
                )
            paint_badge(
                painter, camera, failing.center() if near else failing.p2(), "mdi6.close-thick", marks.DANGER
            )
    elif viewer := preview.viewer:
        colour = marks.AMBER if affordable == len(route.steps) else far
        paint_ghost(painter, camera, preview, viewer, colour)
        size = _text_size(camera)
        below = QPointF(points[-1].x(), camera.rect(viewer.footprint).bottom() + size * 0.9)
        rules = preview.referee.rules
        marks.pill(painter, below, rules.length(rules.whole_move(total)), size, colour)


def _leaves_the_known(fog: Fog, route: Route) -> bool:
    """Says whether a route stops where the players' copy has no ground, which may yet be open."""
    place = Rect(*(route.barred or route.path[-1]), route.span, route.span)
    return not window(fog.known, place, outside=1).all()


def paint_badge(painter: QPainter, camera: Camera, centre: QPointF, icon: str, colour: QColor) -> None:
    radius = _text_size(camera) * 0.85
    painter.setPen(marks.pen(colour, 1.2))
    painter.setBrush(marks.DARK)
    painter.drawEllipse(centre, radius, radius)
    paint_glyph(
        painter,
        icon,
        QRectF(centre.x() - radius * 0.7, centre.y() - radius * 0.7, radius * 1.4, radius * 1.4),
        colour,
    )


def paint_sight(
    painter: QPainter, camera: Camera, preview: TacticalPreview, floor: int, captioned: bool = False
) -> None:
    """Paints the sight line: solid up to whatever gives cover, and dashed beyond it."""
    viewer, target, sight = preview.viewer, preview.target, preview.sight
    if not viewer or not target or not sight:
        return
    line = QLineF(camera.rect(viewer.footprint).center(), camera.rect(target.footprint).center())
    weight, length = _weight(camera) * 0.75, max(line.length(), 1)
    start, end = (
        min(0.5, camera.scale * viewer.span * 0.45 / length),
        max(0.5, 1 - camera.scale * target.span * 0.45 / length),
    )
    split = min(max(sight.fraction, start), end)
    colour = marks.DANGER if sight.cover == "total" else marks.AMBER
    if sight.squares and viewer.floor == target.floor == floor:
        paint_marks_on(painter, floor_view(preview.referee.map, floor), camera, sight.squares)
        Border(sight.squares).stroke(painter, camera, colour, weight * 0.8)
    marks.cased(
        painter, marks.polyline([line.pointAt(split), line.pointAt(end)]), marks.WHITE, weight, dashed=True
    )
    marks.cased(painter, marks.polyline([line.pointAt(start), line.pointAt(split)]), marks.WHITE, weight)
    if sight.cover != "none":
        paint_badge(painter, camera, line.pointAt(split), COVER_ICONS[sight.cover], colour)
    if captioned:
        size = _text_size(camera) * 1.2
        text = f"{preview.referee.rules.length(sight.distance)} · {name_of('cover', sight.cover)}"
        box = camera.rect(target.footprint)
        y = box.bottom() + size if line.dy() >= 0 else box.top() - size
        marks.pill(painter, QPointF(box.center().x(), y), text, size, marks.CREAM)
