"""These lie on a map beside its squares and walls: text, props, arrival points, lights and the picture."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import shapely

from masume.core.model.grid import Rect, Spot, Square, square_at
from masume.core.model.layers import Grid, Mask, Surface
from masume.core.model.prop_catalogue import CATALOGUE
from masume.core.model.prop_rules import NO_RULE, PropLight, PropRule

FeatureKind = Literal["label", "note", "prop", "arrival", "title", "compass", "scale-bar"]
Prop = str
"""The name of a prop in the catalogue."""
PROPS: tuple[Prop, ...] = tuple(CATALOGUE)
MAX_PROP_SIDE = 100
FIRST_WAYS: tuple[Prop, ...] = ("stairs-up", "stairs-down", "ladder", "trapdoor")
WAYS: tuple[Prop, ...] = (*FIRST_WAYS, "spiral-stair")
"""The props that can be linked to another place."""
GOING_DOWN: tuple[Prop, ...] = ("stairs-down", "trapdoor")
EITHER_WAY: tuple[Prop, ...] = ("ladder", "spiral-stair")
SECRET_PROPS: tuple[Prop, ...] = ("trap", "trapdoor")
"""The props that start secret, whether they are drawn, generated or imported."""
FIRST_PROPS: tuple[Prop, ...] = (
    *FIRST_WAYS,
    *(
        "trap",
        "chest",
        "table",
        "chair",
        "bed",
        "shelf",
        "altar",
        "statue",
        "well",
        "campfire",
        "bones",
        "rug",
    ),
)
"""Version 1 had these props. Placed on whole squares as it placed them, they bring no rule by default."""


@dataclass(frozen=True)
class Link:
    """A link says where stairs or the like lead."""

    map: str = ""
    """The other map's file, from this one's folder. Empty for this map."""
    arrival: str = ""
    """The id of the feature there at which travellers arrive."""
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)
    floor: int | None = None
    """With no `map`, the link leads to the same squares of this floor, and back."""


def rule_on_squares(prop: Prop) -> PropRule:
    """Returns the rule of a prop that a file puts on whole squares without giving it one."""
    return NO_RULE if prop in FIRST_PROPS else CATALOGUE[prop].rule


def usual_extent(kind: FeatureKind, prop: Prop | None = None) -> tuple[float, float]:
    """Returns a feature's natural width and depth, in squares."""
    return CATALOGUE[prop].size if prop else {"compass": (2, 2), "scale-bar": (4, 0.6)}.get(kind, (1, 1))


class Pose(NamedTuple):
    """A pose says exactly where a feature lies, in squares."""

    centre: Spot
    size: tuple[float, float]
    """Its width and depth before it is turned."""
    angle: float = 0
    """Degrees clockwise."""
    mirrored: bool = False
    """Whether its left and right change places, before it is turned."""

    @property
    def direction(self) -> tuple[float, float]:
        """Returns the cosine and the sine of its angle."""
        radians = math.radians(self.angle)
        return math.cos(radians), math.sin(radians)

    @property
    def corners(self) -> list[Spot]:
        (x, y), (width, depth) = self.centre, self.size
        cos, sin = self.direction
        offsets = [
            (across * width / 2, down * depth / 2) for across, down in ((-1, -1), (1, -1), (1, 1), (-1, 1))
        ]
        return [(x + dx * cos - dy * sin, y + dx * sin + dy * cos) for dx, dy in offsets]

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        (x, y), (width, depth) = self.centre, self.size
        cos, sin = map(abs, self.direction)
        dx, dy = width / 2, depth / 2
        return (
            x - dx * cos - dy * sin,
            y - dx * sin - dy * cos,
            x + dx * cos + dy * sin,
            y + dx * sin + dy * cos,
        )

    def covers(self, xs: Grid, ys: Grid) -> Mask:
        """Says which of these places lie on it."""
        cos, sin = self.direction
        dx, dy = xs - self.centre[0], ys - self.centre[1]
        across, down = abs(dx * cos + dy * sin), abs(dy * cos - dx * sin)
        covered: Mask = (across <= self.size[0] / 2) & (down <= self.size[1] / 2)
        return covered


@dataclass(frozen=True)
class Feature:
    """A feature is a label, a note, a prop, an arrival point, a title, a compass or a scale bar.

    Notes and arrival points are always the GM's alone, and so is a link. The rest are if `secret`.
    """

    id: str
    kind: FeatureKind
    at: Square
    text: str = ""
    prop: Prop | None = None
    size: tuple[int, int] = (1, 1)
    """The squares that it covers, as it lies on the map."""
    turn: int = 0
    """Quarter turns clockwise."""
    secret: bool = False
    link: Link | None = None
    free: Pose | None = None
    """Where it lies, if that is not on whole squares. `at`, `size` and `turn` then follow from this."""
    variant: int = 0
    """The seed of its look."""
    rule: PropRule = NO_RULE
    """What a prop brings to its squares, once it is no secret."""
    picture: str = ""
    """The GM's own picture, for a prop that is not from the catalogue."""
    text_size: float = 0
    """The height of its letters in squares, or 0 for the usual."""
    furnished: bool = False
    """Furnish placed it and the GM has not changed it since, so furnishing again may replace it."""
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if self.free:
            left, top, right, bottom = self.free.bounds
            x, y = square_at(self.free.centre)
            # These are the squares whose centres it can cover, and that of its own centre.
            first_x, first_y = min(x, math.ceil(left - 0.501)), min(y, math.ceil(top - 0.501))
            last_x, last_y = max(x, math.floor(right - 0.5001)), max(y, math.floor(bottom - 0.5001))
            object.__setattr__(self, "at", (first_x, first_y))
            object.__setattr__(self, "size", (last_x - first_x + 1, last_y - first_y + 1))
            object.__setattr__(self, "turn", round(self.free.angle / 90) % 4)

    @cached_property
    def pose(self) -> Pose:
        (x, y), (width, height) = self.at, self.size
        size = (height, width) if self.turn % 2 else (width, height)
        return self.free or Pose((x + width / 2, y + height / 2), size, self.turn * 90)

    @cached_property
    def body(self) -> shapely.Polygon:
        """Holds the turned rectangle in which it is drawn."""
        return shapely.Polygon(self.pose.corners)

    @cached_property
    def area(self) -> Rect:
        """Holds every square that its body reaches into."""
        return Rect.over(self.free.bounds).union(self.footprint) if self.free else self.footprint

    def lies_in(self, area: Rect) -> bool:
        """Says whether it belongs to an area: all its squares are there or, if it lies freely, its centre."""
        return area.holds(square_at(self.free.centre)) if self.free else area.encloses(self.footprint)

    @property
    def light(self) -> PropLight | None:
        """Returns the light that it is giving now."""
        light = self.rule.light
        return light if light and light.on and not self.secret else None

    @property
    def footprint(self) -> Rect:
        return Rect(*self.at, *self.size)

    @property
    def gm_only(self) -> bool:
        return self.secret or self.kind in ("note", "arrival")

    @property
    def is_way(self) -> bool:
        return self.kind == "prop" and self.prop in WAYS

    @property
    def leads_to(self) -> int | None:
        """Returns the number of the floor of this map to which it leads, if it joins two floors."""
        return self.link.floor if self.link and not self.link.map else None

    @property
    def is_destination(self) -> bool:
        """Says whether travellers can be sent to it."""
        return self.is_way or self.kind == "arrival"


@dataclass(frozen=True)
class Light:
    """This is a placed light. Radii are in squares."""

    id: str
    at: Spot
    bright: float
    dim: float
    colour: str = "#ffffff"
    on: bool = True
    """One that is off lights nothing."""
    only_in_dark: bool = False
    """It lights nothing while the map is brightly lit."""
    owner: str = ""
    """The id of the prop that gives it."""
    extra: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Picture:
    """A picture is an encoded PNG, JPEG or WebP, known by the hash of its bytes."""

    id: str
    data: bytes = field(repr=False, compare=False)
    pixels: tuple[int, int]

    @staticmethod
    def of(data: bytes, pixels: tuple[int, int]) -> "Picture":
        return Picture(hashlib.sha256(data).hexdigest(), data, pixels)


@dataclass(frozen=True)
class OwnArt:
    """This is a picture of the GM's own, with what was chosen for it once."""

    name: str
    picture: Picture
    kind: Literal["prop", "ground"] = "prop"
    size: tuple[float, float] = (1, 1)
    """How many squares one copy covers."""
    rule: PropRule = NO_RULE
    """The rule of a prop."""
    surface: Surface = Surface.FLAT
    """The usual rule of a ground."""


@dataclass(frozen=True)
class Background:
    """A background is the picture that stands in for the drawn art, and where it lies, in squares."""

    picture: str
    at: Spot
    size: tuple[float, float]
    extra: Mapping[str, Any] = field(default_factory=dict)
