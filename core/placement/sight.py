"""Sight and cover between two creatures, by geometry alone."""

from dataclasses import dataclass
from typing import NamedTuple

from masume.core.model.grid import Rect, Square
from masume.core.model.layers import Ceiling, Obstacle
from masume.core.model.map import COVERS, Cover
from masume.core.model.message import Message, Phrase
from masume.core.model.sheet import AttackKind
from masume.core.model.tokens import Token
from masume.core.model.walls import Wall
from masume.core.placement.board import Board
from masume.core.placement.distance import distance
from masume.core.placement.line import Block, Line

_TOTAL = COVERS.index("total")

WALL_BLOCKS = Phrase("sight.wall", "{kind:wall} blocks the line")
SQUARE_BLOCKS = Phrase("sight.square", "{obstacle:obstacle} at {at:square} blocks the line")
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


def sight(board: Board, viewer: Token, target: Token, attack: AttackKind = "ranged") -> Sight:
    """An attack from the sky needs sight, and takes no other cover."""
    mine, theirs = viewer.footprint, target.footprint
    line = Line(mine.centre, theirs.centre)
    layer, grades = board.map.terrain.obstacle, board.tables.cover[target.size].tolist()
    walls = line.wall_contacts(board.walls.touching(line.start, line.end))
    between = line.obstacle_contacts(layer, mine, theirs)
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
    apart = distance(mine, theirs, board.diagonal)
    if not found.block:
        return Sight(True, "none", False, apart)
    hard = find([grade * obstacle.is_hard for grade, obstacle in zip(grades, Obstacle, strict=True)])
    reasons = _explain(board, found)
    if hard.block and not set(map(str, hard.block.blockers)) <= set(map(str, found.block.blockers)):
        reasons += [COVER_HARD(cause=cause) for cause in _explain(board, hard)]
    squares = tuple(blocker for blocker in found.block.blockers if not isinstance(blocker, Wall))
    cover = COVERS[found.grade]
    return Sight(not found.blind, cover, hard.grade > 0, apart, squares, found.block.fraction, tuple(reasons))


def _explain(board: Board, found: _Finding) -> list[Message]:
    reasons: list[Message] = []
    for blocker in found.block.blockers if found.block else ():
        if isinstance(blocker, Wall):
            reason = WALL_BLOCKS(kind=blocker.kind, secret=blocker.kind == "secret-door")
        else:
            phrase = COVER_OWN if found.own else SQUARE_BLOCKS if found.blind else COVER_BETWEEN
            reason = phrase(obstacle=Obstacle(board.map.terrain.obstacle[blocker[::-1]]).slug, at=blocker)
        if reason not in reasons:
            reasons.append(reason)
    return reasons


def ceiling_over(board: Board, footprint: Rect) -> Ceiling:
    """The most covered of the squares counts."""
    return Ceiling(board.map.terrain.ceiling[footprint.clip(board.map.bounds).slices].max(initial=0))
