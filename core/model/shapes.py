"""A shape is a room, a road, a hull or the like, whose points stay editable. Squares take rules from it."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, TypeVar, get_args

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from masume.core.i18n import _
from masume.core.model import curves
from masume.core.model.grid import MAX_SIDE, Rect, Spot, Square
from masume.core.model.layers import Ceiling, GroundMaterial, Layer, Obstacle, Surface
from masume.core.model.walls import WallKind, WallMaterial

_Measure = TypeVar("_Measure")

ShapeKind = Literal[
    "room",
    "patch",
    "road",
    "river",
    "water",
    "plateau",
    "ramp",
    "wall",
    "quay",
    "hull",
    "deck",
    "pier",
    "bridge",
    "counter",
    "rope",
    "roof",
]
SHAPE_KINDS: tuple[ShapeKind, ...] = get_args(ShapeKind)
ShapeForm = Literal["straight", "curved", "round"]
SHAPE_STYLES: dict[ShapeKind, tuple[str, ...]] = {
    "road": ("ruts", "trail", "paved", "gutter"),
    "river": ("plain", "icy"),
    "water": ("plain", "icy"),
    "bridge": ("planks", "stone", "rope", "gangplank"),
    "roof": ("tiles", "slate", "shingles", "thatch"),
}
"""The looks that a kind can have. The first is the usual one."""
USUAL_FIELDS: dict[ShapeKind, dict[str, Any]] = {
    "room": {"closed": True, "material": GroundMaterial.FLAGSTONES, "wall": "stone"},
    "patch": {"closed": True, "form": "curved", "material": GroundMaterial.EARTH},
    "road": {"form": "curved", "width": 2, "material": GroundMaterial.EARTH},
    "river": {"form": "curved", "width": 3, "material": GroundMaterial.WATER},
    "water": {"closed": True, "form": "curved", "material": GroundMaterial.WATER},
    "plateau": {"closed": True, "form": "curved"},
    "ramp": {"form": "curved", "width": 3},
    "wall": {"wall": "stone"},
    "quay": {"closed": True, "material": GroundMaterial.COBBLES},
    "hull": {"closed": True, "form": "curved", "material": GroundMaterial.DECK, "wall": "rail"},
    "deck": {"closed": True, "material": GroundMaterial.DECK, "wall": "rail"},
    "pier": {"width": 2, "material": GroundMaterial.PLANKS},
    "bridge": {"width": 1.4, "material": GroundMaterial.PLANKS},
    "counter": {"form": "curved", "width": 0.6},
    "rope": {"form": "curved"},
    "roof": {"closed": True},
}
"""What a new shape of each kind has, unless the GM or the file says otherwise."""
MAX_SHAPES = 10_000
MAX_SHAPE_POINTS = 2_000
MAX_SHAPE_WIDTH = 100
MAX_SHAPE_LENGTH = 20_000

_LINES: tuple[ShapeKind, ...] = ("wall", "rope")
_ROUND_ENDED: tuple[ShapeKind, ...] = ("road", "river", "patch", "water", "plateau")
_TIERS: dict[ShapeKind, int] = {"ramp": 1, "hull": 3, "deck": 4, "pier": 4, "bridge": 5, "counter": 6}
_TIERS |= {"roof": 7, "rope": 8}
_GROUND_TIER = 2


@dataclass(frozen=True)
class Shape:
    """A closed shape is what its points enclose, and an open one a band along them, in squares."""

    id: str
    kind: ShapeKind
    points: tuple[Spot, ...]
    form: ShapeForm = "straight"
    """A round shape is a circle's centre and a point of its rim or, if it is open, three points of an arc."""
    closed: bool = False
    corners: tuple[int, ...] = ()
    """The numbers of the points at which a curve bends sharply."""
    width: float = 1
    material: GroundMaterial = GroundMaterial.NONE
    wall: WallMaterial | None = None
    """The material of the walls along its line. With none, it has no walls."""
    wall_kind: WallKind = "wall"
    style: str = ""
    level: int | None = None
    """The height of its ground, or of a ramp's first point. None leaves the height as it is."""
    end_level: int | None = None
    """The height of a ramp's last point."""
    surface: Surface | None = None
    """This and the next two replace the rule that its kind and its material usually bring."""
    obstacle: Obstacle | None = None
    ceiling: Ceiling | None = None
    overhead: bool = False
    """A roof that is overhead is the ceiling of the rooms beneath it. Any other roof is a solid building."""
    angle: float = 0
    """The way that its planks or tiles run, in degrees clockwise."""
    order: float = 0
    """Among shapes that lie on the ground, a higher number lies over a lower."""
    painted_over: frozenset[tuple[Layer, int, int]] = frozenset()
    """Each layer and square on which the GM has since painted, and where the paint therefore counts."""
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)

    @property
    def look(self) -> str:
        """Returns its style, or its kind's usual one."""
        return self.style or SHAPE_STYLES.get(self.kind, ("",))[0]

    @property
    def has_round_ends(self) -> bool:
        return self.kind in _ROUND_ENDED

    @cached_property
    def spans(self) -> list[curves.Spots]:
        """Holds its line from each point to the next. A round shape is one span."""
        if self.form == "round":
            return [curves.circle_span(*self.points) if self.closed else curves.arc_span(*self.points)]
        if self.form == "curved":
            return curves.curved_spans(self.points, self.closed, self.corners)
        return curves.straight_spans(self.points, self.closed)

    @cached_property
    def line(self) -> shapely.LineString:
        """Holds an open shape's centre line, or a closed one's ring."""
        return shapely.LineString(np.vstack([self.spans[0][:1], *(span[1:] for span in self.spans)]))

    @cached_property
    def outline(self) -> BaseGeometry:
        """Holds the ground that it covers. A wall and a rope cover none."""
        if self.kind in _LINES:
            return shapely.Polygon()
        if self.closed:
            parts = shapely.get_parts(
                shapely.get_parts(shapely.make_valid(shapely.Polygon(self.line.coords)))
            )
            faces = [shapely.Polygon(part.exterior) for part in parts if part.area]
            return faces[0] if len(faces) == 1 else shapely.union_all([shapely.Polygon(), *faces])
        if self.has_round_ends:
            return self.line.buffer(self.width / 2)
        return self.line.buffer(self.width / 2, cap_style="flat", join_style="mitre", mitre_limit=2)

    @cached_property
    def visible(self) -> BaseGeometry:
        """Holds its outline, less the squares on which another material has been painted."""
        if not (squares := self.painted_on("material")):
            return self.outline
        xs, ys = np.array(squares).T
        return self.outline.difference(shapely.union_all(shapely.box(xs, ys, xs + 1, ys + 1)))

    @cached_property
    def area(self) -> Rect:
        """Holds a rectangle round every square that it touches, a plateau's cliff included."""
        return self.footprint.grown(2 if self.kind == "plateau" else 1)

    @property
    def footprint(self) -> Rect:
        """Returns the rectangle of squares that its outline reaches into."""
        return Rect.over((self.line if self.outline.is_empty else self.outline).bounds)

    @cached_property
    def _measured(self) -> dict[Hashable, Any]:
        return {}

    def measured(self, measure: Callable[..., _Measure], *arguments: Hashable) -> _Measure:
        """Returns and keeps `measure(self, *arguments)`, which must not read what is painted over it."""
        if (key := (measure, *arguments)) not in self._measured:
            self._measured[key] = measure(self, *arguments)
        found: _Measure = self._measured[key]
        return found

    def with_paint(self, painted_over: frozenset[tuple[Layer, int, int]]) -> "Shape":
        """Returns it with other squares painted over. It shares its geometry, so that a dab stays quick."""
        return self._with_same_geometry(painted_over=painted_over)

    def as_piece(self, piece_id: str) -> "Shape":
        """Returns it as the party remembers it, under another id and without the fields of other programs."""
        return self._with_same_geometry(id=piece_id, extra={})

    def _with_same_geometry(self, **fields: Any) -> "Shape":
        shape = replace(self, **fields)
        vars(shape).update(spans=self.spans, line=self.line, outline=self.outline, area=self.area)
        vars(shape).update(_measured=self._measured)
        return shape

    def painted_on(self, layer: Layer) -> list[Square]:
        return sorted((x, y) for each, x, y in self.painted_over if each == layer)


def fewest_points(form: ShapeForm, closed: bool) -> int:
    """Returns how many points a shape needs. A round one has exactly so many."""
    return 2 if closed == (form == "round") else 3


def shape_problem(shape: Shape) -> str:
    """Says why a shape cannot be, or nothing if it can."""
    count, fewest = len(shape.points), fewest_points(shape.form, shape.closed)
    most = fewest if shape.form == "round" else MAX_SHAPE_POINTS
    if not fewest <= count <= most:
        if fewest == most:
            return _("A circle has 2 points, its centre and one on its rim. An arc has 3.")
        return _("This shape must have from {fewest} to {most} points.").format(fewest=fewest, most=most)
    if not all(0 <= corner < count for corner in shape.corners):
        return _("A shape's corners must be the numbers of its points, from 0.")
    if not 0 < shape.width <= MAX_SHAPE_WIDTH:
        return _("A shape is at most {limit} squares wide.").format(limit=MAX_SHAPE_WIDTH)
    if shape.style and shape.style not in SHAPE_STYLES.get(shape.kind, ()):
        return _("A {kind} has no style “{style}”.").format(kind=shape.kind, style=shape.style)
    if shape.overhead and shape.kind != "roof":
        return _("Only a roof can be overhead.")
    left, top, right, bottom = shape.line.bounds
    reach = [left, top, right, bottom, *(value for point in shape.points for value in point)]
    if min(reach) < -MAX_SIDE or max(reach) > 2 * MAX_SIDE or shape.line.length > MAX_SHAPE_LENGTH:
        return _("A shape's line is at most {limit} squares long, and stays near the map.").format(
            limit=MAX_SHAPE_LENGTH
        )
    return ""


def stacked(shapes: Iterable[Shape]) -> list[Shape]:
    """Returns the shapes from the bottom up: bare hills, ramps, the ground, and what is built over it."""

    def key(shape: Shape) -> tuple[int, int, float, int, str]:
        if shape.kind == "plateau" and not shape.material:
            return 0, abs(shape.level or 0), shape.order, len(shape.id), shape.id
        return _TIERS.get(shape.kind, _GROUND_TIER), 0, shape.order, len(shape.id), shape.id

    return sorted(shapes, key=key)
