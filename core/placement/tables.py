"""The terrain tables: what entering a square costs, and what cover it gives."""

import tomllib
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from importlib import resources

import numpy as np

from masume.core.model.layers import Grid, Obstacle, Surface
from masume.core.model.map import COVERS
from masume.core.model.tokens import SIZES, Size


class Going(IntEnum):
    """How hard a square is to enter. Effects never add up: the greatest applies."""

    NORMAL = 0
    SWIM = 1
    DIFFICULT = 2
    BARRED = 3


@dataclass(frozen=True, eq=False)
class Tables:
    """Each array is indexed by a layer's value, so that it can look up a whole layer at once."""

    surface: dict[Size, Grid]
    vehicle: Grid
    obstacle: dict[Size, Grid]
    cover: dict[Size, Grid]
    """Indexes into `COVERS`."""
    hard_cover_damage: int


@cache
def standard_tables() -> Tables:
    data = tomllib.loads(resources.files("masume.assets").joinpath("rules/placement.toml").read_text("utf-8"))
    goings = [going.name.lower() for going in Going]

    def by_size(table: str, rows: list[str], grades: list[str]) -> dict[Size, Grid]:
        unlisted = [grades[0]] * len(SIZES)
        return {
            size: np.array([grades.index(data[table].get(row, unlisted)[column]) for row in rows], np.uint8)
            for column, size in enumerate(SIZES)
        }

    surfaces, obstacles = [s.slug for s in Surface], [o.family for o in Obstacle]
    return Tables(
        surface=by_size("surface", surfaces, goings),
        vehicle=np.array([goings.index(data["vehicle"].get(name, "normal")) for name in surfaces], np.uint8),
        obstacle=by_size("obstacle", obstacles, goings),
        cover=by_size("cover", obstacles, list(COVERS)),
        hard_cover_damage=data["hard_cover_damage"],
    )
