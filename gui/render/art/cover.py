"""Chooses what stands for painted cover, by its kind and the ground beneath, and draws it with the props."""

from typing import Literal, NamedTuple

from masume.core.model.grid import Rect
from masume.core.model.layers import Ceiling, GroundMaterial, Obstacle, Surface
from masume.core.model.materials import GROUNDS
from masume.gui.render.art.noise import jitter
from masume.gui.render.art.pen import Pen
from masume.gui.render.art.props import plants, rocks, stores
from masume.gui.render.art.props.footing import FROZEN, WalledSides, materials_beneath
from masume.gui.render.art.props.materials import FOAM
from masume.gui.render.art.props.outlines import arc
from masume.gui.render.art.props.painting import place_prop
from masume.gui.render.art.props.variation import PropChance, PropSituation, put
from masume.gui.render.art.scene_canvas import SceneCanvas
from masume.gui.render.art.shapes import spokes

_Place = Literal["wilderness", "snow", "sand", "marsh", "waste", "dungeon", "cave"]
_Choices = tuple[tuple[str, float], ...]
"""Each choice is a prop, or one of `_OWN_DRAWINGS`, with its width in squares."""

_VARIANTS = 8
_NATURAL_VARIANTS = 4
"""What nature made has fewer, since each also serves transposed."""

_TREES = ("tree", "tree", "pale-tree", "conifer", "tree", "conifer", "pale-tree", "tree", "autumn-tree")


def _sized(names: tuple[str, ...], *widths: float) -> _Choices:
    return tuple((name, width) for name in names for width in widths)


_SOFT: dict[_Place, tuple[_Choices, _Choices, _Choices, _Choices]] = {
    "wilderness": (
        (("fern", 0.76),),
        _sized(("bush", "bush", "berry-bush"), 0.82),
        _sized(_TREES, 1.45, 1.62),
        _sized(_TREES, 2.5, 2.76),
    ),
    "snow": (
        (("bare-shrub", 0.8),),
        (("conifer", 0.9),),
        _sized(("conifer",), 1.45, 1.62),
        _sized(("conifer",), 2.5, 2.76),
    ),
    "sand": ((("bare-shrub", 0.8),), (("pale-tree", 0.82),), (("palm", 1.56),), (("palm", 2.76),)),
    "marsh": (
        (("reeds", 0.82),),
        (("pale-tree", 0.82),),
        _sized(("pale-tree", "tree"), 1.45, 1.62),
        _sized(("pale-tree", "tree"), 2.5),
    ),
    "waste": (
        (("bare-shrub", 0.64),),
        (("bare-shrub", 1.02),),
        (("dead-tree", 1.56),),
        (("dead-tree", 2.76),),
    ),
    "dungeon": ((("sacks", 0.85),), (("haystack", 0.9),), (("web", 1.28),), (("web", 2.4),)),
    "cave": (
        (("small-fungi", 1),),
        (("large-fungi", 1),),
        (("giant-mushroom", 1.28),),
        (("giant-mushroom", 2.2),),
    ),
}
"""Each place has choices for small, large and full cover, and for full cover over a block of four squares."""
_STONY: tuple[_Choices, ...] = ((("stones", 0.82),), (("boulder", 0.92),), (("crags", 1),))
_HARD: dict[_Place, tuple[_Choices, ...]] = {
    "dungeon": ((("barrel", 0.62),), (("crate", 0.8),), (("stacked-crates", 1),)),
    "cave": ((("low-spires", 1),), (("stalagmites", 1.02),), (("tall-spires", 1),)),
}
_PLACES: dict[GroundMaterial, _Place] = {
    **dict.fromkeys(FROZEN, "snow"),
    **dict.fromkeys(
        (GroundMaterial.GRASS, GroundMaterial.LEAVES, GroundMaterial.SOIL, GroundMaterial.CROPS), "wilderness"
    ),
    **dict.fromkeys((GroundMaterial.ASH, GroundMaterial.LAVA), "waste"),
    **{material: "dungeon" for material, kind in GROUNDS.items() if kind.built},
    GroundMaterial.RAKED_SAND: "wilderness",
    GroundMaterial.STRAW: "dungeon",
    GroundMaterial.SAND: "sand",
    GroundMaterial.MARSH: "marsh",
}
"""On any other material, the map's setting decides."""

_FURNISHINGS = ("sacks", "haystack", "barrel", "crate", "stacked-crates")
"""These make room for the walls beside them."""
_OWN_DRAWINGS = ("small-fungi", "large-fungi", "crags", "stacked-crates", "low-spires", "tall-spires")


def _ripples(pen: Pen, grade: int) -> None:
    rng = PropChance(grade)
    for gap, alpha in ((0.32, 0.7), (0.42, 0.35)):
        for angle in spokes(5, rng):
            pen.taper(rng.shaken(arc(gap + 0.07 * grade, angle, angle + 1.1), 0.012), FOAM, 2, alpha)


def _own_drawing(pen: Pen, name: str, variant: int, situation: PropSituation) -> None:
    """Draws a group that fills one square, and is not in the catalogue."""
    rng = PropChance(variant)
    match name:
        case "small-fungi":
            plants.fungi(pen, rng, ((0.2, 0.07), (0.2, 0.1), (0.21, 0.08), (0.14, 0.13)))
        case "large-fungi":
            plants.fungi(pen, rng, ((0.29, 0.12), (0.24, 0.18), (0.12, 0.27)))
        case "crags":
            rocks.crags(pen, rng, situation)
        case "stacked-crates":
            put(pen, rng, stores.stacked_crates, angle=90 * variant)
        case "low-spires":
            rocks.stalagmites(pen, rng, 0.37, (0.32, 0.4, 0.54))
        case _:
            rocks.stalagmites(pen, rng, 0.6, (0.4, 0.45, 0.5))


class _Piece(NamedTuple):
    """Describes one piece of cover. Pieces sort with the tallest last."""

    grade: int
    side: int
    number: int
    y: int
    x: int
    hard: bool


def _pieces(canvas: SceneCanvas) -> list[_Piece]:
    obstacle = canvas.terrain.obstacle
    cover = canvas.on_map((obstacle >= Obstacle.SMALL_SOFT) & (obstacle <= Obstacle.FULL_HARD))
    thicket = cover & (obstacle == Obstacle.FULL_SOFT)
    found = []
    for x, y, number in canvas.squares(cover, canvas.detail.cover_reach, 20):
        value, side = canvas.value(obstacle, x, y), 1
        if value == Obstacle.FULL_SOFT and all(
            canvas.value(thicket, *square) for square in ((x ^ 1, y), (x, y ^ 1), (x ^ 1, y ^ 1))
        ):
            if x % 2 or y % 2:
                continue
            side = 2
        found.append(_Piece((value + 1) // 2, side, number, y, x, value % 2 == 0))
    return sorted(found)


def _choices(canvas: SceneCanvas, piece: _Piece, material: GroundMaterial) -> _Choices:
    place = _PLACES.get(material, canvas.palette.setting)
    if not piece.hard:
        return _SOFT[place][piece.grade + piece.side - 2]
    terrain, square = canvas.terrain, (piece.x, piece.y)
    roofed = place == "wilderness" and canvas.value(terrain.ceiling, *square) == Ceiling.FULL
    paved = not material and canvas.value(terrain.surface, *square) == Surface.PAVED
    return _HARD.get("dungeon" if roofed or paved else place, _STONY)[piece.grade - 1]


def paint_cover(canvas: SceneCanvas) -> None:
    if not (pieces := _pieces(canvas)):
        return
    materials, walled = materials_beneath(canvas), WalledSides(canvas)
    for piece in pieces:
        grade, side, number, y, x, hard = piece
        material = GroundMaterial(canvas.value(materials, x, y))
        choices = _choices(canvas, piece, material)
        choice = number // _VARIANTS
        name, width = choices[choice % len(choices)]
        variant, transposed = number % _VARIANTS, False
        if name not in _FURNISHINGS:
            transposed, variant = variant >= _NATURAL_VARIANTS, variant % _NATURAL_VARIANTS
        if grade == 3 and not hard:
            # Crowns are slow to draw, so each kind has two. Where it has two sizes, each has one of them.
            variant = choice % 2
        situation = PropSituation(material in FROZEN, material == GroundMaterial.SEA)
        # Crowns stand off centre, so that a wood does not look like an orchard.
        stray = 0.04 if hard else 0.16 * width
        at = x + side / 2 + stray * jitter(number, 1), y + side / 2 + stray * jitter(number, 2)
        scale = 1.0
        if name in _FURNISHINGS:
            at, room = walled.room_in(Rect(x, y, 1, 1))
            scale = min(1, min(room) / width)
        if side == 1 and Surface(canvas.value(canvas.terrain.surface, x, y)).is_water:
            canvas.place(_ripples, at, grade, reach=1)
        if name in _OWN_DRAWINGS:
            canvas.place(
                _own_drawing, at, name, variant, situation, scale=scale, reach=1, transposed=transposed
            )
        else:
            angle = (variant - 3.5) * 2.5 + 90 * (variant % 4) if name in ("crate", "sacks") else 0
            size = width * scale, width * scale
            place_prop(canvas, name, at, size, variant, situation, angle, transposed=transposed)
