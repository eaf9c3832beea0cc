"""Sight and cover between two creatures, by geometry alone."""

from collections.abc import Container
from dataclasses import dataclass
from typing import NamedTuple

from masume.core.model.grid import FEET_PER_SQUARE, Rect, Square
from masume.core.model.layers import Ceiling, Obstacle
from masume.core.model.map import COVERS, Cover
from masume.core.model.message import Message, Phrase
from masume.core.model.sheet import AttackKind
from masume.core.model.tokens import Token
from masume.core.model.walls import Wall
from masume.core.placement.board import Board
from masume.core.placement.distance import combined, distance, within
from masume.core.placement.heights import (
    HIGH_GROUND,
    Slope,
    body_levels,
    contacts_between,
    squares_above,
    standing_level,
    top_level,
)
from masume.core.placement.line import Block, Line
from masume.core.placement.sweep import Eye
from masume.core.placement.view import eye_of

_TOTAL = COVERS.index("total")
_IS_HARD = [*(obstacle.is_hard for obstacle in Obstacle), True]
"""By obstacle, then for `HIGH_GROUND`."""

WALL_BLOCKS = Phrase("sight.wall", "{kind:wall} blocks the line")
SQUARE_BLOCKS = Phrase("sight.square", "{obstacle:obstacle} at {at:square} blocks the line")
GROUND_BLOCKS = Phrase("sight.ground", "High ground at {at:square} blocks the line")
COVER_BETWEEN = Phrase("cover.between", "{obstacle:obstacle} at {at:square} lies between")
COVER_OWN = Phrase("cover.own", "{obstacle:obstacle} at {at:square}, where the target stands")
COVER_HARD = Phrase("cover.hard", "Hard because of: {cause:message}")


@dataclass(frozen=True)
class Sight:
    visible: bool
    cover: Cover
    hard: bool
    distance: float
    squares: tuple[Square, ...] = ()
    """The squares that gave the cover."""
    fraction: float = 1
    """How far along the line the cover lies."""
    reasons: tuple[Message, ...] = ()


class _Finding(NamedTuple):
    grade: int
    block: Block | None = None
    own: bool = False
    blind: bool = False


def _height_apart(board: Board, one: Token, other: Token, prone: Container[str]) -> float:
    """In squares, between the nearest squares of the two bodies; 0 unless the map counts height."""
    if not board.map.options.height_sight:
        return 0
    mine, theirs = standing_level(board, one), standing_level(board, other)
    lower = one if mine < theirs else other
    return squares_above(max(mine, theirs), min(mine, theirs), body_levels(lower.size, lower.id in prone))


def apart(board: Board, one: Token, other: Token, prone: Container[str] = ()) -> float:
    """The distance in squares. `prone` holds the ids of the prone tokens."""
    level = distance(one.footprint, other.footprint, board.diagonal)
    height = _height_apart(board, one, other, prone)
    return combined(level, height, board.diagonal) if height else level


def in_reach(board: Board, one: Token, other: Token, reach_ft: float, prone: Container[str] = ()) -> bool:
    """Reach counts every diagonal as 1, upward ones too. Walls play no part."""
    return (
        within(one.footprint, other.footprint, reach_ft)
        and _height_apart(board, one, other, prone) * FEET_PER_SQUARE <= reach_ft
    )


def sight(
    board: Board, viewer: Token, target: Token, attack: AttackKind = "ranged", prone: Container[str] = ()
) -> Sight:
    """An attack from the sky needs sight, and takes no other cover. `prone` holds the ids of prone tokens."""
    eye = eye_of(board, viewer.footprint, viewer, viewer.id in prone)
    return sight_from(board, eye, target, apart(board, viewer, target, prone), attack, target.id in prone)


def sight_from(
    board: Board, eye: Eye, target: Token, away: float, attack: AttackKind = "ranged", prone: bool = False
) -> Sight:
    """The same from any point. `away` is the distance to report, and `prone` is said of the target."""
    mine, theirs = eye.spared, target.footprint
    line, slope = Line(eye.point, theirs.centre), None
    if eye.level is not None:
        slope = Slope(eye.level, top_level(board, target, prone), eye.decks and not target.beneath)
    layer, grades = board.map.terrain.obstacle, [*board.tables.cover[target.size].tolist(), _TOTAL]
    walls = line.wall_contacts(board.walls.touching(line.start, line.end))
    between = contacts_between(board.map.terrain, line, slope, mine, theirs)
    own = [(s, int(layer[s[1], s[0]])) for s in theirs.clip(board.map.bounds).squares() if not mine.holds(s)]

    def find(grade_of: list[int]) -> _Finding:
        def block(grade: int) -> Block | None:
            return line.block(walls + [contact for contact, value in between if grade_of[value] >= grade])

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

    found = find(grades)
    if not found.block:
        return Sight(True, "none", False, away)
    hard = find([grade * is_hard for grade, is_hard in zip(grades, _IS_HARD, strict=True)])
    high = [contact.blocker for contact, value in between if value == HIGH_GROUND]
    reasons = _explain(board, found, high)
    if hard.block and not set(map(str, hard.block.blockers)) <= set(map(str, found.block.blockers)):
        reasons += [COVER_HARD(cause=cause) for cause in _explain(board, hard, high)]
    squares = tuple(blocker for blocker in found.block.blockers if not isinstance(blocker, Wall))
    cover = COVERS[found.grade]
    return Sight(not found.blind, cover, hard.grade > 0, away, squares, found.block.fraction, tuple(reasons))


def _explain(board: Board, found: _Finding, high_ground: Container[object]) -> list[Message]:
    reasons: list[Message] = []
    for blocker in found.block.blockers if found.block else ():
        if isinstance(blocker, Wall):
            reason = WALL_BLOCKS(kind=blocker.kind, secret=blocker.kind == "secret-door")
        elif blocker in high_ground:
            reason = GROUND_BLOCKS(at=blocker)
        else:
            phrase = COVER_OWN if found.own else SQUARE_BLOCKS if found.blind else COVER_BETWEEN
            reason = phrase(obstacle=Obstacle(board.map.terrain.obstacle[blocker[::-1]]).slug, at=blocker)
        if reason not in reasons:
            reasons.append(reason)
    return reasons


def ceiling_over(board: Board, footprint: Rect) -> Ceiling:
    """The most covered of the squares counts."""
    return Ceiling(board.map.terrain.ceiling[footprint.clip(board.map.bounds).slices].max(initial=0))
