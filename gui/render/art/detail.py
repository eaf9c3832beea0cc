"""Lists what finished art has and a draft leaves out, being slow to draw and hardly seen when small."""

from typing import NamedTuple

from masume.gui.render.scene import Look


class ArtDetail(NamedTuple):
    """Says how much trouble the painters take."""

    traces: bool
    """This says whether roads have ruts, rivers have currents, and floors have stains."""
    glimmers: bool
    """This says whether candles and the like give light."""
    varied_plants: bool
    """Without this, one drawing serves for all that grows of one kind and size."""
    cover_reach: int
    """Painted cover is looked for so many squares outside the area."""
    light_points: tuple[int, int]
    """Light is worked out at no fewer points across a square: the second number, where squares are large."""


FINISHED_DETAIL = ArtDetail(
    traces=True, glimmers=True, varied_plants=True, cover_reach=2, light_points=(24, 32)
)
_DRAFT_DETAIL = ArtDetail(
    traces=False, glimmers=False, varied_plants=False, cover_reach=0, light_points=(8, 8)
)


def detail_of(look: Look) -> ArtDetail:
    return _DRAFT_DETAIL if look.draft else FINISHED_DETAIL
