"""This module puts a step's price, or what bars it, into reasons."""

from collections.abc import Iterator

from masume.core.model.features import Feature
from masume.core.model.fight import Area
from masume.core.model.grid import Rect, Square
from masume.core.model.laid_rules import rule_source
from masume.core.model.layers import Obstacle, Surface
from masume.core.model.message import Message, Phrase
from masume.core.model.walls import Wall
from masume.core.placement.steps import DIRECTIONS, DOUBLES, StepFlags
from masume.core.placement.tables import TerrainDifficulty
from masume.core.placement.travel import Travel
from masume.core.placement.wall_index import is_low_wall

STRAIGHT = Phrase("step.straight", "Straight")
DIAGONAL = Phrase("step.diagonal", "Diagonal")
DIFFICULT_SURFACE = Phrase("step.difficult-surface", "{surface:surface} is difficult: doubled")
DIFFICULT_OBSTACLE = Phrase("step.difficult-obstacle", "{obstacle:obstacle} is difficult: doubled")
SWIMMING = Phrase("step.swim", "Swimming in {surface:surface}: doubled")
LOW_WALL = Phrase("step.low-wall", "Over a low wall: doubled")
SQUEEZING = Phrase("step.squeeze", "Squeezing: doubled")
CROWDED = Phrase("step.creature", "Through {who:token}: doubled")
NAMED_AREA = Phrase("step.named-area", "{name} makes the ground difficult: doubled")
AREA = Phrase("step.area", "An area ({shape:shape}) makes the ground difficult: doubled")
CRAWLING = Phrase("step.crawl", "Crawling: the plain price once more")
CLIMB_UP = Phrase("step.climb-up", "Climbing, {levels:rise} in height: {cost:distance} more")
CLIMB_DOWN = Phrase("step.climb-down", "Climbing down, {levels:rise} in height: {cost:distance} more")
DROP = Phrase("step.drop", "Dropping, {levels:rise} in height: free")
FALL = Phrase("step.fall", "Falling, {levels:rise} in height")
FLIGHT = Phrase("step.flight", "Flying, {levels:rise} in elevation: {cost:distance}")

OFF_MAP = Phrase("stop.edge", "That is off the map")
WALL = Phrase("stop.wall", "{kind:wall} in the way at {at:square}")
STRADDLE = Phrase("stop.straddle", "It would stand astride a wall at {at:square}")
CORNER = Phrase("stop.corner", "A diagonal step to {at:square} would cut a corner")
AXIS = Phrase("stop.axis", "A bridge or narrow is entered and left only at its ends")
VOID = Phrase("stop.void", "It would fall into the void at {at:square}")
DRY = Phrase("stop.dry", "A swimmer stays in water, and {at:square} has none")
BARRED_SURFACE = Phrase("stop.surface", "It cannot enter {at:square}: {surface:surface}")
BARRED_OBSTACLE = Phrase("stop.obstacle", "It cannot enter {at:square}: {obstacle:obstacle}")
HOSTILE = Phrase("stop.hostile", "{who:token} bars the way")
SHUNNED = Phrase("stop.shunned", "It will take no step toward {who:token}")
OCCUPIED = Phrase("stop.occupied", "{who:token} is already there")

_STRAIGHT, _DIAGONAL = STRAIGHT(), DIAGONAL()


def _terrain_reason(
    travel: Travel,
    at: Square,
    difficulty: TerrainDifficulty,
    left: Square | None = None,
    forced: bool = False,
) -> Message | None:
    """Names the terrain of that difficulty which a footprint enters at `at`, coming from `left`.

    The void does not keep out one that is `forced`.
    """
    ground = travel.ground(at)
    for square in travel.footprint(at).squares():
        x, y = square[0] - at[0], square[1] - at[1]
        if difficulty not in (ground.obstacle_difficulty.item(y, x), ground.surface_difficulty.item(y, x)):
            continue
        if left is not None and travel.footprint(left).holds(square):
            continue
        surface = Surface(ground.surface.item(y, x))
        if ground.obstacle_difficulty.item(y, x) == difficulty:
            family = Obstacle(ground.obstacle[y, x]).family
            if difficulty == TerrainDifficulty.BARRED:
                return BARRED_OBSTACLE(obstacle=family, at=square)
            return DIFFICULT_OBSTACLE(obstacle=family)
        if forced and surface is Surface.VOID:
            continue
        if difficulty == TerrainDifficulty.SWIM:
            return SWIMMING(surface=surface.slug)
        if difficulty != TerrainDifficulty.BARRED:
            return _difficult_surface(travel, square, surface)
        if travel.mover.mode == "swim":
            return DRY(at=square)
        return VOID(at=square) if surface is Surface.VOID else BARRED_SURFACE(surface=surface.slug, at=square)
    return None


def _difficult_surface(travel: Travel, square: Square, surface: Surface) -> Message:
    """Names the difficult ground, or else the prop that makes it so, such as a table."""
    source = rule_source(travel.map_index.map, square, "surface") if surface is Surface.ROUGH else None
    if isinstance(source, Feature) and source.prop:
        return DIFFICULT_SURFACE(surface=surface.slug, prop=source.prop)
    return DIFFICULT_SURFACE(surface=surface.slug)


def _walls_crossed(travel: Travel, at: Square, direction: int) -> Iterator[tuple[Square, Wall]]:
    """Yield each square of the footprint with each wall that its step touches."""
    for square in travel.footprint(at).squares():
        old = Rect(*square, 1, 1)
        for segment in travel.map_index.walls.touching(old.centre, old.moved(*DIRECTIONS[direction]).centre):
            yield square, segment.wall


def _low_wall_or_squeezing(travel: Travel, at: Square, direction: int) -> Message:
    low = any(is_low_wall(wall) for _square, wall in _walls_crossed(travel, at, direction))
    return LOW_WALL() if low else SQUEEZING()


def rise_reason(travel: Travel, rise: int) -> Message:
    cost = travel.climb(rise) / 2
    if travel.mover.mode == "fly":
        return FLIGHT(levels=rise, cost=cost)
    if travel.fall(rise):
        return FALL(levels=rise)
    return (CLIMB_UP if rise > 0 else CLIMB_DOWN)(levels=rise, cost=cost) if cost else DROP(levels=rise)


def area_reason(area: Area) -> Message:
    secret = area.secret
    return NAMED_AREA(name=area.name, secret=secret) if area.name else AREA(shape=area.shape, secret=secret)


def price_reasons(travel: Travel, at: Square, direction: int) -> tuple[Message, ...]:
    """Says why an allowed step costs what it does. The first reason is always its direction."""
    dx, dy = DIRECTIONS[direction]
    to, why = (at[0] + dx, at[1] + dy), travel.why(at, direction)
    reasons = [_DIAGONAL if dx and dy else _STRAIGHT]
    if why and why & DOUBLES:
        difficulty = TerrainDifficulty.DIFFICULT if why & StepFlags.DIFFICULT else TerrainDifficulty.SWIM
        reasons.append(
            _terrain_reason(travel, to, difficulty, at) or _low_wall_or_squeezing(travel, at, direction)
        )
    elif area := travel.hindrance(at, to):
        reasons.append(area_reason(area))
    elif met := travel.met(at, to):
        reasons.append(CROWDED(who=met[0]))
    if travel.mover.crawling:
        reasons.append(CRAWLING())
    if rise := travel.rise(at, to):
        reasons.append(rise_reason(travel, rise))
    return tuple(reasons)


def ground_bar_reason(travel: Travel, at: Square, direction: int, forced: bool = False) -> Message | None:
    """Says what bars a step, creatures aside. A `forced` one may enter the void or leave a bridge."""
    dx, dy = DIRECTIONS[direction]
    to, why = (at[0] + dx, at[1] + dy), travel.why(at, direction)
    if why & StepFlags.EDGE:
        return OFF_MAP()
    if why & StepFlags.WALL:
        for square, wall in _walls_crossed(travel, at, direction):
            if wall.stops_movement:
                return WALL(kind=wall.kind, at=square, secret=wall.kind == "secret-door")
    if why & StepFlags.TERRAIN and (
        reason := _terrain_reason(travel, to, TerrainDifficulty.BARRED, at, forced)
    ):
        return reason
    if why & StepFlags.STRADDLE:
        return STRADDLE(at=to)
    if why & StepFlags.CORNER:
        return CORNER(at=to)
    return AXIS() if why & StepFlags.AXIS and not forced else None


def bar_reason(travel: Travel, at: Square, direction: int) -> Message | None:
    """Says what bars a step, if anything does."""
    if reason := ground_bar_reason(travel, at, direction):
        return reason
    to = (at[0] + DIRECTIONS[direction][0], at[1] + DIRECTIONS[direction][1])
    if other := travel.approached(at, to):
        return SHUNNED(who=other)
    hostile = travel.blocker(travel.met(at, to))
    return HOSTILE(who=hostile) if hostile else None


def footing_reason(travel: Travel, at: Square) -> Message | None:
    """Says why the ground or the walls do not let it stand at `at`, if they do not."""
    if not travel.map_index.map.bounds.encloses(travel.footprint(at)):
        return OFF_MAP()
    return (
        None if travel.fits(at) else _terrain_reason(travel, at, TerrainDifficulty.BARRED) or STRADDLE(at=at)
    )
