"""What one token means for every square round it: the cover from it, and what it threatens."""

import numpy as np

from masume.core.model.grid import FEET_PER_SQUARE, Rect, Square
from masume.core.model.layers import Grid
from masume.core.model.map import COVERS
from masume.core.model.tokens import Size, Token
from masume.core.placement.board import Board
from masume.core.placement.heights import BODY_LEVELS
from masume.core.placement.sight import in_reach
from masume.core.placement.sweep import unblocked
from masume.core.placement.view import View, eye_of, opaque


def cover_map(
    board: Board, viewer: Token, size: Size = "medium", radius: int = 24, prone: bool = False
) -> tuple[Rect, Grid]:
    """The index into `COVERS` that a standing target would have, on each square, from a ranged attack.

    The rectangle reaches `radius` squares from the viewer each way. `prone` is said of the viewer.
    A large or bigger target is judged as if it stood on the one square.
    """
    area = viewer.footprint.grown(radius).clip(board.map.bounds)
    grades, eye = board.tables.cover[size], eye_of(board, viewer.footprint, viewer, prone)
    cover = grades[board.map.terrain.obstacle[area.slices]]
    cover[viewer.footprint.clip(area).moved(-area.x, -area.y).slices] = 0
    for grade in range(len(COVERS) - 1, 0, -1):
        if grade in grades:
            wanted = cover < grade
            cover[wanted & ~unblocked(board, eye, area, wanted, grades >= grade, BODY_LEVELS[size])] = grade
    return area, cover


def threatened(board: Board, token: Token, reach_ft: float) -> set[Square]:
    """The squares, its own included, where it would see a standing medium creature and reach it in melee."""
    area = token.footprint.grown(int(reach_ft // FEET_PER_SQUARE)).clip(board.map.bounds)
    everywhere = np.ones((area.height, area.width), bool)
    seen = unblocked(board, eye_of(board, token.footprint, token), area, everywhere, opaque(board))
    return {at for at in View(area, seen).squares() if in_reach(board, token, Token("", at), reach_ft)}
