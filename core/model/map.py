"""The map is one immutable value that holds the terrain and the state of the fight on it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any, Literal, TypeVar, get_args

import numpy as np

from masume.core.model.cells import Bits
from masume.core.model.edited import changed_ids as changed_ids
from masume.core.model.edited import edited, matching, tracked
from masume.core.model.features import Background, Feature, Light, Picture
from masume.core.model.fight import Area, Automation, Fight
from masume.core.model.foes import Foe
from masume.core.model.fog import Daylight as Daylight
from masume.core.model.fog import Fog as Fog
from masume.core.model.fog import ShownRoof
from masume.core.model.grid import Rect
from masume.core.model.ink import InkStroke
from masume.core.model.item_index import Item as Item
from masume.core.model.laid_rules import LaidRules, laid_rules
from masume.core.model.layers import Grid, GroundMaterial, Layer, Mask, Terrain, frozen
from masume.core.model.materials import OWN_MATERIALS, OwnGround
from masume.core.model.message import LogEntry
from masume.core.model.prop_lights import with_lights_in_step
from masume.core.model.questions import Question
from masume.core.model.shapes import Shape
from masume.core.model.tokens import Token
from masume.core.model.walls import Wall

Diagonal = Literal["1.5", "1", "alternating"]
FogMode = Literal["off", "manual", "sight"]
Style = Literal["illustrated", "ink", "symbols"]
Setting = Literal["wilderness", "dungeon", "cave"]
HpShown = Literal["none", "rough", "exact"]
Penalty = Literal["minus-2", "disadvantage"]
Cover = Literal["none", "half", "three-quarters", "total"]
DIAGONALS: tuple[Diagonal, ...] = get_args(Diagonal)
FOG_MODES: tuple[FogMode, ...] = get_args(FogMode)
STYLES: tuple[Style, ...] = get_args(Style)
SETTINGS: tuple[Setting, ...] = get_args(Setting)
COVERS: tuple[Cover, ...] = get_args(Cover)


@dataclass(frozen=True)
class Options:
    """The options are the GM's choices for one map, and are saved with it."""

    diagonal: Diagonal | None = None
    """None leaves it to the rule set."""
    hostiles_block: bool = False
    hard_cover_damage: bool = True
    """Whether hard cover takes 3 off the damage of a hit, in the rule sets that have that rule."""
    height_sight: bool = False
    manual: tuple[Automation, ...] = ()
    """The automations that are switched off."""
    seed: int | None = None
    """Makes the board's rolls repeatable."""
    fog: FogMode = "off"
    fog_chosen: bool = False
    """Whether the GM has said what the board shows of this map, so that no fog is meant."""
    style: Style = "illustrated"
    setting: Setting = "wilderness"
    light: Daylight = "bright"
    """How much light there is where no lamp shines."""
    enemy_hp: HpShown = "none"
    """What the players are shown of the hit points of those outside the party."""
    mask_names: bool = False
    """Whether the players are kept from the names of those outside the party."""
    penalty: Penalty = "minus-2"
    """How a rule set reads its penalties, where it has two readings."""
    great_success: int = 12
    """The least that two kept dice show for a great success."""
    great_failure: int = 2
    extra: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Overrule:
    """An overrule is the GM's word on the cover of one token from another. It lapses when either moves."""

    id: str
    viewer: str
    target: str
    cover: Cover
    extra: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Memory:
    """The memory is the ground as the party last saw it. Where `known` is false the terrain is blank."""

    known: Mask
    terrain: Terrain
    """The painted squares. Rules follow from these, the shapes and the props, as they do on a map."""
    walls: Mapping[str, Wall] = field(default_factory=dict)
    features: Mapping[str, Feature] = field(default_factory=dict)
    edges: Bits = field(default_factory=lambda: np.zeros((0, 0), np.uint64))
    """Where a wall or a shadow divides a square: the cells of a known one that have not been seen, and those
    of an unknown one that have. Left out, there are none."""
    shapes: Mapping[str, Shape] = field(default_factory=dict)
    """The parts of shapes that it has seen."""

    def __post_init__(self) -> None:
        if not self.edges.size:
            object.__setattr__(self, "edges", np.zeros(self.known.shape, np.uint64))
        for name in ("walls", "features", "shapes"):
            object.__setattr__(self, name, tracked(getattr(self, name)))
        frozen(self.known)
        frozen(self.edges)

    @staticmethod
    def blank(width: int, height: int) -> Memory:
        return Memory(np.zeros((height, width), bool), Terrain.blank(width, height))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Memory)
            and np.array_equal(self.known, other.known)
            and np.array_equal(self.edges, other.edges)
            and (self.terrain, self.walls, self.features) == (other.terrain, other.walls, other.features)
            and self.shapes == other.shapes
        )


@dataclass(frozen=True)
class Floor:
    """A floor is a storey over the map's grid. Its heights count from its base, and `void` is an opening."""

    id: str
    """This stays the same while floors are added, removed and reordered."""
    painted: Terrain
    name: str = ""
    base: int = 0
    """Its height over floor 0, in levels. No two floors have the same."""
    walls: Mapping[str, Wall] = field(default_factory=dict)
    features: Mapping[str, Feature] = field(default_factory=dict)
    lights: Mapping[str, Light] = field(default_factory=dict)
    shapes: Mapping[str, Shape] = field(default_factory=dict)
    background: Background | None = None
    memory: Memory | None = None
    fog: Fog | None = None
    roofs: tuple[ShownRoof, ...] = ()
    extra: Mapping[str, Any] = field(default_factory=dict)
    laid: LaidRules | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        for name in ("walls", "features", "lights", "shapes"):
            object.__setattr__(self, name, tracked(getattr(self, name)))


GROUND_ID = "ground"
"""Floor 0 has this id until it changes places with another."""
GROUND_FIELDS = (
    "painted",
    "walls",
    "features",
    "lights",
    "shapes",
    "background",
    "memory",
    "fog",
    "roofs",
    "laid",
)
"""Each floor has its own of these. The map's are those of floor 0."""

ItemT = TypeVar("ItemT", bound=Item)

COLLECTIONS: dict[type, str] = {
    Wall: "walls",
    Token: "tokens",
    Feature: "features",
    Light: "lights",
    Shape: "shapes",
    OwnGround: "grounds",
    Overrule: "overrules",
    Area: "areas",
    InkStroke: "ink",
    Foe: "removed_foes",
    **dict.fromkeys(get_args(Question), "questions"),
    LogEntry: "log",
    Picture: "pictures",
}


@dataclass(frozen=True)
class Map:
    """A map is never changed in place: a change makes a new one that shares what it did not touch.

    So any map is a snapshot that a worker may read. Collections go by id, and their order means
    nothing; `in_order` gives the one order that files and lists use.
    """

    painted: Terrain
    """The squares as the brushes left them. Rulings read `terrain`."""
    name: str = ""
    rules: str = "dnd5e"
    options: Options = field(default_factory=Options)
    walls: Mapping[str, Wall] = field(default_factory=dict)
    tokens: Mapping[str, Token] = field(default_factory=dict)
    features: Mapping[str, Feature] = field(default_factory=dict)
    lights: Mapping[str, Light] = field(default_factory=dict)
    shapes: Mapping[str, Shape] = field(default_factory=dict)
    grounds: Mapping[str, OwnGround] = field(default_factory=dict)
    overrules: Mapping[str, Overrule] = field(default_factory=dict)
    areas: Mapping[str, Area] = field(default_factory=dict)
    fight: Fight | None = None
    questions: Mapping[str, Question] = field(default_factory=dict)
    last_question: int = 0
    """The map has asked questions up to this number, and never uses those numbers again."""
    log: Mapping[str, LogEntry] = field(default_factory=dict)
    background: Background | None = None
    pictures: Mapping[str, Picture] = field(default_factory=dict)
    memory: Memory | None = None
    house_rules: str = ""
    """The TOML of the custom rule set that `rules` names. Empty for one of Masume's own."""
    fog: Fog | None = None
    """Set only on the players' copy."""
    roofs: tuple[ShownRoof, ...] = ()
    """Only the players' copy has these: the roofs to draw over it, the lowest first."""
    floors: tuple[Floor, ...] = ()
    """These are floors 1, 2 and so on. `floors.floor_view` gives any floor as a map."""
    floor_id: str = GROUND_ID
    floor_name: str = ""
    """These two are the id and the name of floor 0."""
    view_of: int | None = field(default=None, compare=False)
    """On the view of one floor of several, this is that floor's number."""
    other_floors: tuple[Floor, ...] = field(default=(), compare=False, repr=False)
    """On such a view, these are the rest, whose pictures, grounds and links an edit must not break."""
    ink: Mapping[str, InkStroke] = field(default_factory=dict)
    """These are the GM's quick marks on all floors. The view of one floor holds them all."""
    removed_foes: Mapping[str, Foe] = field(default_factory=dict)
    """These enemies were taken off the map before the party was rewarded for them."""
    extra: Mapping[str, Any] = field(default_factory=dict)
    """Fields of the file that this version does not know. They are written back as they came."""
    laid: LaidRules | None = field(default=None, compare=False, repr=False)
    """The last `terrain` that was worked out, for this map or for one that it was edited from."""

    def __post_init__(self) -> None:
        """Each of these collections then owns its indexes."""
        for name in ("walls", "features", "lights", "shapes", "tokens", "areas"):
            object.__setattr__(self, name, tracked(getattr(self, name)))

    @staticmethod
    def blank(width: int, height: int, name: str = "") -> Map:
        return Map(Terrain.blank(width, height), name)

    @cached_property
    def terrain(self) -> Terrain:
        """Holds the painted squares with the rules of the shapes and the props laid over them."""
        laid = laid_rules(self, self.laid)
        object.__setattr__(self, "laid", laid)
        return laid.terrain

    @cached_property
    def floor_views(self) -> dict[int, Map]:
        """Holds the views that `floors.floor_view` has made of this map."""
        return {}

    @property
    def bounds(self) -> Rect:
        return self.painted.bounds

    @property
    def width(self) -> int:
        return self.bounds.width

    @property
    def height(self) -> int:
        return self.bounds.height

    def overrule(self, viewer: str, target: str) -> Overrule | None:
        return next((o for o in self.overrules.values() if (o.viewer, o.target) == (viewer, target)), None)

    def with_layer(self, layer: Layer, grid: Grid) -> Map:
        return replace(self, painted=self.painted.with_layer(layer, grid))

    def with_items(self, add: Iterable[Item] = (), remove: Iterable[Item] = ()) -> Map:
        """Take out `remove`, then put in `add`, each replacing any item of its kind and id.

        A prop and its light change together.
        """
        add, remove = with_lights_in_step(self.features, self.lights, list(add), list(remove))
        edits: dict[str, tuple[dict[str, Item], list[str]]] = defaultdict(lambda: ({}, []))
        for item in remove:
            edits[COLLECTIONS[type(item)]][1].append(item.id)
        for item in add:
            edits[COLLECTIONS[type(item)]][0][item.id] = item
        changed: dict[str, Any] = {name: edited(getattr(self, name), *edit) for name, edit in edits.items()}
        if changed.keys() & {"features", "shapes", "grounds"}:
            return replace(self, **changed)
        return self._with_same_ground(**changed)

    def without_log(self) -> Map:
        return self._with_same_ground(log={})

    def _with_same_ground(self, **changed: Any) -> Map:
        # Play puts items by the thousand. This takes a fifth of the time of `replace`, and keeps `terrain`.
        map_ = object.__new__(Map)
        vars(map_).update(vars(self), **changed)
        vars(map_).pop("floor_views", None)
        return map_

    def put(self, *items: Item) -> Map:
        return self.with_items(add=items)


def fresh_ids(prefix: str, taken: Mapping[str, object]) -> Iterator[str]:
    """Yields ids that `taken` does not hold."""
    return (new_id for number in count(len(taken) + 1) if (new_id := f"{prefix}{number}") not in taken)


def in_order(items: Mapping[str, ItemT]) -> list[ItemT]:
    """Returns the items by id, with a trailing number counted as a number: t2 comes before t10."""

    def key(item_id: str) -> tuple[str, int, str]:
        stem = item_id.rstrip("0123456789")
        return stem, len(item_id) - len(stem), item_id

    return [items[item_id] for item_id in sorted(items, key=key)]


def grounds_of(map_: Map) -> list[Map | Floor]:
    """Returns what holds the drawing of each floor, also if the map is the view of one."""
    return [map_, *map_.floors, *map_.other_floors]


def own_materials_in_use(map_: Map) -> set[GroundMaterial]:
    """Returns the GM's own grounds that are painted, on a shape, or in the party's memory."""
    if not map_.grounds:
        return set()
    floors = grounds_of(map_)
    drawn = [(floor.painted, floor.shapes) for floor in floors]
    drawn += [(floor.memory.terrain, floor.memory.shapes) for floor in floors if floor.memory]
    values = {shape.material for _terrain, shapes in drawn for shape in shapes.values()}
    for terrain, _shapes in drawn:
        values |= set(np.unique(terrain.material[terrain.material >= GroundMaterial.OWN_1]).tolist())
    return {material for material in OWN_MATERIALS if material in values}


def pictures_in_use(map_: Map) -> set[str]:
    """Returns the ids of the pictures that the map's tokens, props, grounds and background name."""
    floors = grounds_of(map_)
    props = [floor.features for floor in floors] + [floor.memory.features for floor in floors if floor.memory]
    holders = [
        *map_.tokens.values(),
        *(prop for features in props for prop in matching(features, _has_picture)),
        *map_.grounds.values(),
        *(floor.background for floor in floors),
    ]
    return {holder.picture for holder in holders if holder and holder.picture}


def _has_picture(feature: Feature) -> bool:
    return bool(feature.picture)


def without_unused_pictures(map_: Map) -> Map:
    slugs = {material.slug for material in own_materials_in_use(map_)}
    if unused := [ground for key, ground in map_.grounds.items() if key not in slugs]:
        map_ = map_.with_items(remove=unused)
    used = pictures_in_use(map_)
    return map_.with_items(remove=[picture for key, picture in map_.pictures.items() if key not in used])
