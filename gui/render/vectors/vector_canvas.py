"""Records the art as SVG elements instead of pixels."""

import base64
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from functools import reduce
from math import ceil, floor, inf, sqrt
from xml.etree.ElementTree import Element, SubElement

import shapely
from PySide6.QtCore import QBuffer, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen, QTransform

from masume.core.formats.exporters.outlines import straightened
from masume.core.model.grid import UNIT, Spot, to_point
from masume.core.model.layers import Mask
from masume.core.progress import report
from masume.gui.render.art.colours import Palette
from masume.gui.render.art.contours import FULL, PERIOD, ColourBand, EdgeStyle, points_on_edge
from masume.gui.render.art.drawing import Drawing, blank_image
from masume.gui.render.art.pen import AnyOutline, PenFunction, path_of, record
from masume.gui.render.art.scene_canvas import EdgedRegion, SceneCanvas
from masume.gui.render.art.shapes import ShapeOutline, box, centred_box, closed, polyline
from masume.gui.render.art.sprite_pen import ArtSprite, DrawFunction, FillPaint, SpritePen
from masume.gui.render.caches import ArtCache, ResultCache
from masume.gui.render.scene import TerrainScene, WallStroke

UNITS = 60
"""A square is this many units wide, so a line of weight 1 is one unit wide."""


GridPoint = tuple[int, int, int]
"""A grid point is given by its x, its y and its case."""

_SAMPLES = 12
_CORNERS = {1: (-0.5, -0.5), 2: (0.5, -0.5), 4: (-0.5, 0.5), 8: (0.5, 0.5)}
_SIDES = {3: (1, 2), 12: (4, 8), 5: (1, 4), 10: (2, 8)}


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def add(parent: Element, tag: str, **attributes: str | float) -> Element:
    """Adds an element to `parent`. An underscore in an attribute's name stands for a hyphen."""
    written = {
        name.replace("_", "-"): value if isinstance(value, str) else number(value)
        for name, value in attributes.items()
    }
    return SubElement(parent, tag, written)


def paint(kind: str, colour: str | QColor) -> dict[str, str | float]:
    """Returns the attributes for a `fill` or a `stroke`."""
    colour = QColor(colour)
    return {kind: colour.name()} | ({f"{kind}_opacity": colour.alphaF()} if colour.alpha() < 255 else {})


def lines_data(lines: Iterable[Iterable[Spot]], scale: float = 1, closed: bool = False) -> str:
    runs = (" ".join(f"{number(x * scale)},{number(y * scale)}" for x, y in line) for line in lines)
    ending = "Z" if closed else ""
    return "".join(f"M{run}{ending}" for run in runs if run)


def path_data(path: QPainterPath) -> str:
    kinds = QPainterPath.ElementType
    commands = {kinds.MoveToElement: "M", kinds.LineToElement: "L", kinds.CurveToElement: "C"}
    elements = (path.elementAt(index) for index in range(path.elementCount()))
    return "".join(f"{commands.get(e.type, ' ')}{number(e.x)},{number(e.y)}" for e in elements)


def _to_border(point: Spot, inner: Spot) -> Spot:
    """Returns where a line that ends at `point` leaves its tile. Samples stop half a step short."""
    (x, y), across = point, abs(point[0]) > abs(point[1])
    beyond = 1.5 * x - 0.5 * inner[0], 1.5 * y - 0.5 * inner[1]
    return (0.5 if x > 0 else -0.5, beyond[1]) if across else (beyond[0], 0.5 if y > 0 else -0.5)


def _courses(edge: EdgeStyle, case: int, x: int, y: int, at: float) -> list[list[Spot]]:
    """Returns one line across a tile, or two where the tile has two opposite corners."""
    points = [point[:2] for point in points_on_edge(edge, case, x, y, _SAMPLES, at)]
    count = len(points) // _SAMPLES
    lines = [points[first::count] for first in range(count)]
    if not edge.radius and case not in _SIDES:
        # The samples would cut a sharp corner off.
        lines = [
            [a, min((a[0], b[1]), (b[0], a[1]), key=lambda p: p[0] ** 2 + p[1] ** 2), b] for a, *_, b in lines
        ]
    return [[_to_border(line[0], line[1]), *line, _to_border(line[-1], line[-2])] for line in lines]


def lines_along(
    edge: EdgeStyle, points: Iterable[GridPoint], at: float, cache: ResultCache
) -> Iterator[list[Spot]]:
    """Yields the line that runs `at` outside a region's edge, a tile at a time."""
    for x, y, case in points:
        if 0 < case < FULL:
            for line in cache.get(_courses, edge, case, x % PERIOD, y % PERIOD, at):
                yield [(x + dx, y + dy) for dx, dy in line]


def shape_of(
    edge: EdgeStyle, points: Iterable[GridPoint], at: float, cache: ResultCache
) -> Iterator[list[Spot]]:
    """Yields the rings round a region that is grown by `at`, to be filled by the even-odd rule."""
    parts: list[shapely.Geometry] = []
    for x, y, case in points:
        whole = shapely.box(x - 0.5, y - 0.5, x + 0.5, y + 0.5)
        if case == FULL:
            parts.append(whole)
        elif case:
            own = case in _CORNERS or case in _SIDES
            bits = [bit for bit in _CORNERS if bool(case & bit) == own]
            closings = [_SIDES[case][::-1]] if case in _SIDES else [(bit,) for bit in bits]
            pieces = [
                shapely.Polygon([*line, *((x + _CORNERS[b][0], y + _CORNERS[b][1]) for b in closing)]).buffer(
                    0
                )
                for line, closing in zip(lines_along(edge, [(x, y, case)], at, cache), closings, strict=True)
            ]
            parts += pieces if own else [whole.difference(shapely.union_all(pieces))]
    for polygon in shapely.get_parts(shapely.union_all(parts).simplify(0.002)):
        if isinstance(polygon, shapely.Polygon):
            yield from ([(x, y) for x, y in ring.coords] for ring in (polygon.exterior, *polygon.interiors))


def _points(path: QPainterPath) -> list[list[Spot]]:
    return [[(point.x(), point.y()) for point in line.toList()] for line in path.toSubpathPolygons()]


class _VectorPen(SpritePen):
    """Draws a sprite as paths. It cuts shapes to the painter's clip itself, since not every reader clips."""

    def __init__(
        self, painter: QPainter, palette: Palette, group: Element, edge: QPainterPath | None
    ) -> None:
        super().__init__(painter, palette, UNITS)
        self._group, self._edge = group, edge

    def _clip(self) -> QPainterPath | None:
        if not self.painter.hasClipping():
            return self._edge
        clip = self.painter.transform().map(self.painter.clipPath())
        return clip.intersected(self._edge) if self._edge else clip

    def fill(self, outline: ShapeOutline, colour: FillPaint) -> None:
        path = self.painter.transform().map(closed(outline))
        if (clip := self._clip()) and not clip.contains(path):
            path = path.intersected(clip)
        if isinstance(colour, str):
            flat = QColor(colour)
        else:
            flat = colour.gradient().stops()[0][1] if colour.gradient() else colour.color()
        if not path.isEmpty() and flat.alpha():
            made = add(self._group, "path", d=path_data(path), **paint("fill", flat))
            if path.fillRule() == Qt.FillRule.OddEvenFill:
                made.set("fill-rule", "evenodd")

    def stroke(self, line: ShapeOutline, colour: str, weight: float = 1.0, dash: float = 0) -> None:
        frame = self.painter.transform()
        path = frame.map(line if isinstance(line, QPainterPath) else polyline(line))
        data = path_data(path)
        if (clip := self._clip()) and not clip.contains(path):
            within = shapely.union_all([shapely.Polygon(ring).buffer(0) for ring in _points(clip)])
            cuts = [shapely.LineString(run).intersection(within) for run in _points(path) if len(run) > 1]
            data = lines_data(part.coords for part in shapely.get_parts(cuts) if part.length)
        if data:
            width = weight * self._weight * sqrt(abs(frame.determinant()))
            made = add(self._group, "path", d=data, stroke_width=width, **paint("stroke", colour))
            if dash:
                made.set("stroke-dasharray", " ".join(number(width * (dash / weight + n)) for n in (0, 1)))


def trace_sprite(
    group: Element, draw: DrawFunction, arguments: tuple[Hashable, ...], palette: Palette, tile: bool
) -> None:
    """Adds a sprite's paths to `group`, about the origin. A `tile` is cut off at its square's edges."""
    scratch = blank_image(1, 1)
    with QPainter(scratch) as painter:
        painter.scale(UNITS, UNITS)
        draw(_VectorPen(painter, palette, group, centred_box(UNITS, UNITS) if tile else None), *arguments)


def trace_drawing(group: Element, drawing: Drawing, palette: Palette) -> None:
    """Adds a drawing's colours to `group` as paths, and any picture in it as a picture."""
    scratch = blank_image(1, 1)
    with QPainter(scratch) as painter:
        painter.scale(UNITS, UNITS)
        pen = _VectorPen(painter, palette, group, None)
        for path, brush, clips in drawing.colours:
            painter.setClipping(False)
            if clips:
                painter.setClipPath(reduce(QPainterPath.intersected, clips))
            if isinstance(brush, QPen):
                pen.stroke(path, brush.color().name(QColor.NameFormat.HexArgb), brush.widthF() * UNITS)
            elif isinstance(brush, QBrush) and brush.style() == Qt.BrushStyle.TexturePattern:
                _add_picture(group, brush.textureImage(), brush.transform() * painter.transform())
            else:
                pen.fill(path, QBrush(brush))


def _add_picture(group: Element, image: QImage, frame: QTransform) -> None:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    source = {"xlink:href": f"data:image/png;base64,{base64.b64encode(buffer.data().data()).decode('ascii')}"}
    matrix = " ".join(
        f"{part:.5f}" for part in (frame.m11(), frame.m12(), frame.m21(), frame.m22(), frame.dx(), frame.dy())
    )
    add(group, "image", width=image.width(), height=image.height(), transform=f"matrix({matrix})", **source)


class VectorCanvas(SceneCanvas):
    """Records the ink and symbols styles, defining each sprite once. `painter` only keeps the opacity."""

    def __init__(
        self, scene: TerrainScene, painter: QPainter, cache: ArtCache, definitions: Element, group: Element
    ) -> None:
        super().__init__(scene, UNITS, painter, cache)
        self._definitions, self._group = definitions, group
        self._names: dict[Hashable, str] = {}

    def _use(
        self, draw: DrawFunction, arguments: tuple[Hashable, ...], x: float, y: float, tile: bool
    ) -> None:
        report()
        if (name := self._names.get((draw, arguments))) is None:
            definition = add(self._definitions, "g", id=f"f{len(self._names)}")
            trace_sprite(definition, draw, arguments, self.palette, tile)
            name = self._names[draw, arguments] = f"#{definition.get('id')}" if len(definition) else ""
        if name:
            used = add(self._group, "use", x=x * UNITS, y=y * UNITS, **{"xlink:href": name})
            if self.painter.opacity() < 1:
                used.set("opacity", number(self.painter.opacity()))

    def stamp(self, sprite: ArtSprite, x: float, y: float, *arguments: Hashable) -> None:
        if (
            -sprite.reach < x < self.area.width + sprite.reach
            and -sprite.reach < y < self.area.height + sprite.reach
        ):
            self._use(sprite.draw, arguments, x, y, sprite.reach == 0.5)

    def stamp_squares(
        self, sprite: ArtSprite, mask: Mask, variants: int, *arguments: Hashable, salt: int = 0
    ) -> None:
        for x, y, place_hash in self.squares(mask, ceil(sprite.reach - 0.5), salt):
            self.stamp(sprite, x + 0.5, y + 0.5, place_hash % variants, *arguments)

    def stamp_blocks(self, tile: ArtSprite, mask: Mask, *arguments: Hashable) -> None:
        for x, y, _number in self.squares(mask):
            self.stamp(tile, x + 0.5, y + 0.5, x % 2, y % 2, *arguments)

    def stamp_large(self, draw: DrawFunction, at: Spot, reach: Spot, *arguments: Hashable) -> None:
        self._use(draw, arguments, *at, tile=False)

    def _drawing(self, draw: PenFunction, arguments: tuple[Hashable, ...]) -> Drawing:
        return self.cache.drawings.get(record, draw, arguments, self.palette)

    def _defined(self, draw: PenFunction, arguments: tuple[Hashable, ...]) -> dict[str, str]:
        """Defines a drawing once, and returns the attribute that refers to it."""
        report()
        if (name := self._names.get((draw, arguments))) is None:
            name = self._names[draw, arguments] = f"f{len(self._names)}"
            trace_drawing(add(self._definitions, "g", id=name), self._drawing(draw, arguments), self.palette)
        return {"xlink:href": f"#{name}"}

    def place(
        self,
        draw: PenFunction,
        at: Spot,
        *arguments: Hashable,
        angle: float = 0,
        scale: float = 1,
        reach: float = inf,
        glimmers: bool = True,
        transposed: bool = False,
    ) -> None:
        frame = f"translate({number(at[0] * UNITS)} {number(at[1] * UNITS)})"
        frame += " matrix(0 1 1 0 0 0)" if transposed else ""
        frame += f" rotate({number(angle)}) scale({number(scale)})" if angle or scale != 1 else ""
        used = add(self._group, "use", transform=frame, **self._defined(draw, arguments))
        if self.painter.opacity() < 1:
            used.set("opacity", number(self.painter.opacity()))

    def lay(
        self,
        draw: PenFunction,
        period: tuple[int, int],
        outline: AnyOutline | None,
        *arguments: Hashable,
        angle: float = 0,
    ) -> None:
        path = box(*self.area) if outline is None else path_of(outline)
        if not path.intersects(QRectF(*self.area)) or not self._drawing(draw, arguments).colours:
            return
        with self._masked_by(path_data(QTransform.fromScale(UNITS, UNITS).map(path))):
            turned, tile = (
                add(self._group, "g", transform=f"rotate({number(angle)})"),
                self._defined(draw, arguments),
            )
            bounds = QTransform().rotate(-angle).mapRect(path.boundingRect() & QRectF(*self.area))
            # What juts out of a tile beyond these comes in too.
            for row in range(floor((bounds.top() - 1) / period[1]), ceil((bounds.bottom() + 1) / period[1])):
                for column in range(
                    floor((bounds.left() - 1) / period[0]), ceil((bounds.right() + 1) / period[0])
                ):
                    add(turned, "use", x=column * period[0] * UNITS, y=row * period[1] * UNITS, **tile)

    @contextmanager
    def layer(self) -> Iterator[None]:
        yield

    def fill(self, colour: str) -> None:
        add(self._group, "rect", width=self.width, height=self.height, **paint("fill", colour))

    def trace_walls(self, strokes: list[WallStroke], half: float) -> bool:
        # Where a wall is cut would betray a secret door.
        walls = straightened([(to_point(stroke.a), to_point(stroke.b)) for stroke in strokes])
        for cap, on_axis in (("square", True), ("round", False)):
            lines = [(a, b) for a, b in sorted(walls) if (a[0] == b[0] or a[1] == b[1]) == on_axis]
            self._stroke(lines_data(lines, UNITS / UNIT), self.palette.line, 2 * half, cap)
        return True

    def _stroke(self, data: str, colour: str, width: float, cap: str = "round") -> None:
        if data:
            add(
                self._group,
                "path",
                d=data,
                stroke_width=width * UNITS,
                stroke_linecap=cap,
                **paint("stroke", colour),
            )

    def _grid_points(self, region: EdgedRegion) -> list[GridPoint]:
        cases = self._near(region, 0)
        return list(self._points(cases, cases > 0, 0))

    def _region_data(self, region: EdgedRegion, grown: float) -> str:
        report()
        rings = shape_of(region.edge, self._grid_points(region), grown, self.cache.edge_points)
        return lines_data(rings, UNITS, closed=True)

    def paint_bands(self, region: EdgedRegion, *bands: ColourBand, shift: Spot = (0, 0)) -> None:
        for band in bands:
            if band.start < -0.5:
                _fill(self._group, self._region_data(region, band.end), band.colour)
            else:
                middle = (band.start + band.end) / 2
                lines = lines_along(region.edge, self._grid_points(region), middle, self.cache.edge_points)
                self._stroke(lines_data(lines, UNITS), band.colour, band.end - band.start)

    @contextmanager
    def clipped_to(self, region: EdgedRegion, grown: float = 0.0) -> Iterator[None]:
        with self._masked_by(self._region_data(region, grown)):
            yield

    @contextmanager
    def within(self, outline: AnyOutline) -> Iterator[None]:
        with self._masked_by(path_data(QTransform.fromScale(UNITS, UNITS).map(path_of(outline)))):
            yield

    @contextmanager
    def _masked_by(self, data: str) -> Iterator[None]:
        """Clips to a path with a mask, since Qt's own reader passes over a clipping path."""
        name, outer = f"m{len(self._definitions)}", self._group
        frame = {"x": 0, "y": 0, "width": self.width, "height": self.height}
        _fill(add(self._definitions, "mask", id=name, maskUnits="userSpaceOnUse", **frame), data, "white")
        self._group = add(outer, "g", mask=f"url(#{name})")
        yield
        self._group = outer


def _fill(parent: Element, data: str, colour: str) -> None:
    add(parent, "path", d=data or "M0,0", fill_rule="evenodd", **paint("fill", colour))
