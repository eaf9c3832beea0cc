"""This module decides sight and cover between two creatures, by geometry alone."""

from collections.abc import Container, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from masume.core.model.features import Feature
from masume.core.model.floors import floor_view
from masume.core.model.grid import Square
from masume.core.model.laid_rules import rule_source
from masume.core.model.layers import Ceiling, Obstacle
from masume.core.model.map import COVERS, Cover, Map
from masume.core.model.message import Message, Phrase
from masume.core.model.sheet import AttackKind
from masume.core.model.tokens import Size, Token
from masume.core.model.walls import Wall
from masume.core.placement.distance import apart, body_of
from masume.core.placement.floor_lines import FloorLine
from masume.core.placement.heights import (
    HIGH_GROUND,
    Slope,
    ceiling_over,
    comes_from_above,
    contacts_between,
    standing_level,
    top_level,
)
from masume.core.placement.line import Block, Contact, SightLine
from masume.core.placement.map_index import MapIndex
from masume.core.placement.openings import line_between
from masume.core.placement.sweep import Eye
from masume.core.placement.view import eye_of
from masume.core.placement.wall_index import WallTest, is_low_wall, is_terrain_wall, stops_sight

_TOTAL = COVERS.index("total")
_IS_HARD = [*(obstacle.is_hard for obstacle in Obstacle), True]
"""By obstacle, then for `HIGH_GROUND`."""

WALL_BLOCKS = Phrase("sight.wall", "{kind:wall} blocks the line")
SECOND_TERRAIN_WALL = Phrase("sight.terrain-wall", "The line passes one terrain wall, and a second blocks it")
CEILING_BLOCKS = Phrase("sight.ceiling", "A full ceiling hides it from above")
FLOOR_BLOCKS = Phrase("sight.floor", "A floor or a roof blocks the line at {at:square}")
LOW_WALL_BETWEEN = Phrase("cover.low-wall", "A low wall lies between")
SQUARE_BLOCKS = Phrase("sight.square", "{obstacle:obstacle} at {at:square} blocks the line")
GROUND_BLOCKS = Phrase("sight.ground", "High ground at {at:square} blocks the line")
COVER_BETWEEN = Phrase("cover.between", "{obstacle:obstacle} at {at:square} lies between")
COVER_OWN = Phrase("cover.own", "{obstacle:obstacle} at {at:square}, where the target stands")
COVER_HARD = Phrase("cover.hard", "Hard because of: {cause:message}")


@dataclass(frozen=True)
class Sight:
    """A sight says whether a target is visible, what cover it has, and why."""

    visible: bool
    cover: Cover
    hard: bool
    distance: float
    squares: tuple[Square, ...] = ()
    """The squares that gave the cover."""
    fraction: float = 1
    """How far along the line the cover lies."""
    reasons: tuple[Message, ...] = ()
    solid: bool = False
    """Whether hard things would give total cover by themselves."""
    ceiling: Ceiling = Ceiling.NONE
    """The target's ceiling, if the viewer looks from above it."""


class _Finding(NamedTuple):
    grade: int
    block: Block | None = None
    own: bool = False
    blind: bool = False


def sight(
    map_index: MapIndex,
    viewer: Token,
    target: Token,
    attack: AttackKind = "ranged",
    prone: Container[str] = (),
) -> Sight:
    """Returns the sight of a target. From the sky there is no lesser cover. `prone` holds token ids."""
    work_out = partial(_sight, map_index, viewer, target, attack, prone)
    if viewer.mount or target.mount:
        return work_out()
    # One attack asks about the same line several times: to explain it, to roll it, and to show its card.
    key = attack, _stance(viewer, prone), _stance(target, prone)
    return map_index.whole_caches.lines.get(key, work_out)


def _stance(token: Token, prone: Container[str]) -> Hashable:
    """Returns all that a line of sight depends on, of a token that is not mounted."""
    return (
        token.floor,
        token.footprint,
        token.size,
        token.elevation,
        token.beneath,
        token.mode,
        token.id in prone,
    )


def _sight(
    map_index: MapIndex, viewer: Token, target: Token, attack: AttackKind, prone: Container[str]
) -> Sight:
    eye = eye_of(map_index, viewer.footprint, viewer, viewer.id in prone)
    away = apart(body_of(map_index, viewer, prone), body_of(map_index, target, prone), map_index.diagonal)
    if across := line_between(map_index, viewer, target, prone):
        found = sight_from(map_index, eye, target, away, attack, across=across)
        return replace(found, ceiling=_thin_ceiling(map_index, viewer, target))
    map_index = map_index.on(target.floor)
    found = sight_from(map_index, eye, target, away, attack, target.id in prone)
    ceiling = _ceiling_between(map_index, eye, target)
    if ceiling is Ceiling.FULL and found.visible:
        return Sight(False, "total", found.hard, away, reasons=(CEILING_BLOCKS(),), ceiling=ceiling)
    return replace(found, ceiling=ceiling) if ceiling else found


def _thin_ceiling(map_index: MapIndex, viewer: Token, target: Token) -> Ceiling:
    """Returns the partial ceiling, such as a tree's, through which a viewer on a higher floor looks down."""
    mine, theirs = map_index.on(viewer.floor), map_index.on(target.floor)
    is_thin = ceiling_over(theirs.map.terrain, target.footprint) is Ceiling.PARTIAL
    return Ceiling.PARTIAL if is_thin and mine.base > theirs.base else Ceiling.NONE


def _ceiling_between(map_index: MapIndex, eye: Eye, target: Token) -> Ceiling:
    terrain = map_index.map.terrain
    if eye.feet is None or not (ceiling := ceiling_over(terrain, target.footprint)):
        return Ceiling.NONE
    feet = Slope(eye.feet, standing_level(map_index, target), eye.decks and not target.beneath)
    return (
        ceiling
        if comes_from_above(terrain, SightLine(eye.point, target.footprint.centre), feet)
        else Ceiling.NONE
    )


def low_wall_cover(map_index: MapIndex, size: Size) -> int:
    """Returns a low wall's index into `COVERS`: that of small hard cover, but never total."""
    return min(int(map_index.tables.cover[size][Obstacle.SMALL_HARD]), _TOTAL - 1)


def sight_from(
    map_index: MapIndex,
    eye: Eye,
    target: Token,
    away: float,
    attack: AttackKind = "ranged",
    prone: bool = False,
    across: FloorLine | None = None,
) -> Sight:
    """This is `sight` from any point, ceilings aside.

    `away` is the distance to report, and `prone` is said of the target. `across` is the line to a target
    on another floor than the eye.
    """
    if across and (closed := across.closed_floor()):
        return Sight(False, "total", True, away, (), closed.fraction, (FLOOR_BLOCKS(at=closed.at),), True)
    map_index = map_index.on(target.floor)
    mine, theirs = eye.spared, target.footprint
    line, slope = SightLine(eye.point, theirs.centre), None
    if eye.level is not None:
        slope = Slope(eye.level, top_level(map_index, target, prone), eye.decks and not target.beneath)
    layer, grades = map_index.map.terrain.obstacle, [*map_index.tables.cover[target.size].tolist(), _TOTAL]
    touched = [] if across else map_index.walls.touching(line.start, line.end)

    def wall_contacts(test: WallTest) -> list[Contact]:
        return across.wall_contacts(test) if across else line.wall_contacts(touched, test)

    terrain_walls, low_walls = wall_contacts(is_terrain_wall), wall_contacts(is_low_wall)
    between = (
        across.obstacle_contacts()
        if across
        else contacts_between(map_index.map.terrain, line, slope, mine, theirs)
    )
    own = [
        (s, int(layer[s[1], s[0]]))
        for s in theirs.clip(map_index.map.bounds).squares()
        if across or not mine.holds(s)
    ]

    def find(grade_of: list[int], stops: WallTest) -> _Finding:
        walls = wall_contacts(stops)

        def block(grade: int) -> Block | None:
            contacts = walls + [contact for contact, value in between if grade_of[value] >= grade]
            if low_walls and low_wall_cover(map_index, target.size) >= grade:
                contacts += low_walls
            return line.stop(contacts, terrain_walls) if grade == _TOTAL else line.block(contacts)

        if blocked := block(_TOTAL):
            return _Finding(_TOTAL, blocked, blind=True)
        if attack == "sky":
            return _Finding(0)
        best, square = max(((grade_of[value], square) for square, value in own), default=(0, (0, 0)))
        if attack == "ranged":
            for grade in range(_TOTAL - 1, best, -1):
                if blocked := block(grade):
                    return _Finding(grade, blocked)
        return _Finding(best, Block((square,), 1) if best else None, own=True)

    found = find(grades, stops_sight)
    if not found.block:
        return Sight(True, "none", False, away)
    hard_grades = [grade if is_hard else 0 for grade, is_hard in zip(grades, _IS_HARD, strict=True)]
    hard = find(hard_grades, lambda wall: wall.stops_sight and wall.is_hard)
    by_grade = sorted(between, key=lambda each: grades[each[1]])
    values = dict(own) | {
        each.blocker: value for each, value in by_grade if not isinstance(each.blocker, Wall)
    }
    reasons = _explain(found, values)
    if hard.block and not set(map(str, hard.block.blockers)) <= set(map(str, found.block.blockers)):
        reasons += [COVER_HARD(cause=cause) for cause in _explain(hard, values)]
    squares = tuple(blocker for blocker in found.block.blockers if not isinstance(blocker, Wall))
    cover, fraction = COVERS[found.grade], found.block.fraction
    return Sight(
        not found.blind, cover, hard.grade > 0, away, squares, fraction, tuple(reasons), hard.grade == _TOTAL
    )


def _explain(found: _Finding, values: Mapping[Square, int]) -> list[Message]:
    reasons: list[Message] = []
    for blocker in found.block.blockers if found.block else ():
        if isinstance(blocker, Wall):
            reason = _wall_reason(blocker)
        elif values[blocker] == HIGH_GROUND:
            reason = GROUND_BLOCKS(at=blocker)
        else:
            phrase = SQUARE_BLOCKS if found.blind else COVER_BETWEEN
            if found.own:
                phrase = COVER_OWN
            reason = phrase(obstacle=Obstacle(values[blocker]).slug, at=blocker)
        if reason not in reasons:
            reasons.append(reason)
    return reasons


def reasons_naming_props(map_: Map, viewer: Token, target: Token, found: Sight) -> list[Message]:
    """Returns a sight's reasons, in which an obstacle that is a prop, such as a table, goes by that name."""

    def named(reason: Message) -> Message:
        if "obstacle" not in reason.args or viewer.floor != target.floor:
            return reason
        x, y = reason.args["at"][:2]
        source = rule_source(floor_view(map_, target.floor), (x, y), "obstacle")
        if isinstance(source, Feature) and source.prop:
            return replace(reason, args={**reason.args, "prop": source.prop})
        return reason

    return [named(reason) for reason in found.reasons]


def _wall_reason(wall: Wall) -> Message:
    if is_terrain_wall(wall):
        return SECOND_TERRAIN_WALL()
    if is_low_wall(wall):
        return LOW_WALL_BETWEEN()
    return WALL_BLOCKS(kind=wall.kind, secret=wall.kind == "secret-door")
