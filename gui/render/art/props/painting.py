"""Puts props on a map: fits each drawing to its size, and tells it where it stands."""

from functools import cache, lru_cache, partial
from math import floor, hypot, log, radians, sqrt
from typing import NamedTuple

import shapely

from masume.core.model.features import Feature
from masume.core.model.grid import Spot, square_at
from masume.core.model.layers import Grid, GroundMaterial
from masume.core.model.prop_catalogue import CATALOGUE, PropKind, PropLayer
from masume.gui.render.art.built.wall_lines import SECRET_COLOUR
from masume.gui.render.art.colours import CREAM, OUTLINE
from masume.gui.render.art.noise import place_hash
from masume.gui.render.art.pen import Pen
from masume.gui.render.art.props.drawings import DRAWINGS, SITUATED
from masume.gui.render.art.props.footing import FROZEN, WalledSides, materials_beneath
from masume.gui.render.art.props.outlines import corners_of_rect, lines, spaced
from masume.gui.render.art.props.tables import counter_shape
from masume.gui.render.art.props.variation import USUAL, PropChance, PropSituation
from masume.gui.render.art.scene_canvas import SceneCanvas
from masume.gui.render.art.shapes import between, turned
from masume.gui.render.scene import MARGIN

OVERHANG = 1.0
"""No drawing reaches further than this beyond its prop's rectangle, at its natural size."""
GROWN_SPREAD, GROWN_OVERHANG = 1.45, 0.35
"""What grows reaches at most the first of these times its radius, and then the second. It gives no light."""
_SECRET_OPACITY = 0.55
_VARIANTS, _GROWN_VARIANTS, _PLACED_VARIANTS = 60, 6, 4
"""A prop has this many looks. What grows or lies on whole squares comes in crowds, which share stamps."""
_GROWTH, _FINE_GROWTH = 1.25, 1.05
"""What grows is drawn at sizes that are the first of these ratios apart, and stamped at the second."""
_RADII = (0.15, 2.2)
_LARGEST_AREA, _LONGEST = 30, 20
"""A prop stretches up to these many squares. Beyond them it is enlarged, so that it stays quick to draw."""


class _Fitting(NamedTuple):
    """Says how a drawing fills a rectangle."""

    scale: float
    size: tuple[tuple[str, float], ...] = ()
    """These are the drawing's own arguments, by name."""
    sideways: bool = False
    copies: tuple[Spot, ...] = ((0, 0),)


def _nearest_power(value: float, ratio: float) -> float:
    return round(float(ratio ** round(log(value, ratio))), 3)


@lru_cache(maxsize=1024)
def _fitted(kind: PropKind, width: float, depth: float) -> _Fitting:
    natural_width, natural_depth = kind.size
    if kind.fit == "grow":
        wanted = min(width, depth) / 2
        radius = _nearest_power(min(max(wanted, _RADII[0]), _RADII[1]), _GROWTH)
        return _Fitting(_nearest_power(wanted / radius, _FINE_GROWTH), (("radius", radius),))
    if kind.fit == "scale":
        scale = min(width / natural_width, depth / natural_depth)
        columns, rows = (
            floor(side / natural / scale + 0.01)
            for side, natural in zip((width, depth), kind.size, strict=True)
        )
        return _Fitting(
            scale,
            copies=tuple((x, y) for x in spaced(width, width / columns) for y in spaced(depth, depth / rows)),
        )
    sideways = natural_width > 1.4 * natural_depth and depth > width
    if sideways:
        width, depth = depth, width
    scale = max(1, sqrt(width * depth / _LARGEST_AREA), max(width, depth) / _LONGEST)
    scale = max(0.01, round(min(scale, 2 * width / natural_width, 2 * depth / natural_depth), 2))
    size = min(width / scale, 2 * _LONGEST), min(depth / scale, 2 * _LONGEST)
    return _Fitting(scale, (("width", round(size[0], 2)), ("depth", round(size[1], 2))), sideways)


def _prop(
    pen: Pen,
    name: str,
    variant: int,
    size: tuple[tuple[str, float], ...],
    situation: PropSituation,
    mirrored: bool,
    outline_scale: float,
) -> None:
    options = {"situation": situation} if name in SITUATED else {}
    pen.outline_scale = outline_scale
    with pen.at(mirrored=mirrored):
        DRAWINGS[name](pen, PropChance(variant, name), **dict(size), **options)


def place_prop(
    canvas: SceneCanvas,
    name: str,
    centre: Spot,
    size: tuple[float, float],
    variant: int,
    situation: PropSituation = USUAL,
    angle: float = 0,
    mirrored: bool = False,
    transposed: bool = False,
) -> None:
    """Draws one of the catalogue's props in a rectangle. Only a square one may be `transposed`."""
    kind = CATALOGUE[name]
    fitting, grows = _fitted(kind, *size), kind.fit == "grow"
    outline_scale = 1 if 0.8 < fitting.scale < 1.25 else round(_nearest_power(fitting.scale, 1.4) ** -0.6, 2)
    reach = hypot(*size) / 2 + OVERHANG * max(1, fitting.scale)
    if grows:
        reach = min(reach, min(size) / 2 * GROWN_SPREAD + GROWN_OVERHANG * max(1, fitting.scale))
    if grows and not canvas.detail.varied_plants:
        variant, angle, mirrored = 0, 0, False
    for index, at in enumerate(turned(fitting.copies, radians(angle), centre)):
        look = (variant + index % 4) % (_GROWN_VARIANTS if grows else _VARIANTS)
        arguments = (
            name,
            look,
            fitting.size,
            situation if name in SITUATED else USUAL,
            mirrored,
            outline_scale,
        )
        canvas.place(
            _prop,
            at,
            *arguments,
            angle=angle - 90 * fitting.sideways,
            scale=fitting.scale,
            reach=reach,
            glimmers=not grows,
            transposed=transposed,
        )


def _situation(canvas: SceneCanvas, prop: Feature, materials: Grid) -> PropSituation:
    centre, light = prop.pose.centre, prop.rule.light
    # Only a prop that is small enough has its centre in the scene of every chunk that shows it.
    known = hypot(*prop.pose.size) / 2 < MARGIN - 1 and canvas.area.grown(MARGIN).holds(square_at(centre))
    material = canvas.value(materials, *square_at(centre)) if known else GroundMaterial.NONE
    situation = PropSituation(
        material in FROZEN, material == GroundMaterial.SEA, lit=light is None or light.on
    )
    for shape in canvas.scene.shapes if prop.prop == "dormer" else ():
        if shape.kind == "roof" and shapely.contains_xy(shape.outline, *centre):
            situation = situation._replace(roof=shape.look)
    return situation


def _secret_outline(pen: Pen, width: float, depth: float) -> None:
    corners = corners_of_rect(width - 0.08, depth - 0.08)
    dashes = []
    for index, corner in enumerate(corners):
        count = max(2, round((width if index % 2 else depth) / 0.16))
        dashes += [
            [between(corners[index - 1], corner, (dash + part) / count) for part in (0.25, 0.75)]
            for dash in range(count)
        ]
    pen.line([*corners, corners[0]], CREAM, 4.6, 0.75)
    pen.line(lines(dashes), OUTLINE if pen.ink else SECRET_COLOUR, 2.6)


def _paint_layer(canvas: SceneCanvas, layer: PropLayer) -> None:
    props = [
        (prop.prop, prop)
        for prop in canvas.scene.props
        if prop.prop in CATALOGUE and CATALOGUE[prop.prop].layer == layer
    ]
    if not props:
        return
    if layer == "overhead":
        props.sort(key=lambda named: min(named[1].pose.size))
    materials, walled = cache(partial(materials_beneath, canvas)), WalledSides(canvas)
    for name, prop in props:
        centre, size, angle, mirrored = prop.pose
        variant = prop.variant
        if not prop.free:
            # A prop on whole squares takes its look from its place, and makes room for the walls beside it.
            variant = variant or place_hash(*prop.at, 21) % _PLACED_VARIANTS
            if layer == "standing" and max(prop.size) < MARGIN:
                centre, (across, down) = walled.room_in(prop.footprint)
                size = (down, across) if prop.turn % 2 else (across, down)
        situation = _situation(canvas, prop, materials()) if name in SITUATED else USUAL
        canvas.painter.setOpacity(_SECRET_OPACITY if prop.secret else 1)
        place_prop(canvas, name, centre, size, variant, situation, angle, mirrored)
        canvas.painter.setOpacity(1)
        if prop.secret:
            canvas.place(_secret_outline, centre, *size, angle=angle)


def paint_props(canvas: SceneCanvas, *layers: PropLayer) -> None:
    """Paints the props of some layers. A secret one is faint, inside a dashed outline."""
    for layer in layers:
        for shape in canvas.scene.shapes if layer == "standing" else ():
            if shape.kind == "counter" and not shape.outline.is_empty:
                canvas.place(counter_shape, (0, 0), shape)
        _paint_layer(canvas, layer)
