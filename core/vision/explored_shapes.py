"""This module keeps the shapes of the players' copy, each as far as it is explored and guessed beyond."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import reduce

import numpy as np

from masume.core.model.edited import changed_ids, edited, tracked
from masume.core.model.grid import Rect
from masume.core.model.item_index import shapes_in
from masume.core.model.layers import Mask, extent, window
from masume.core.model.shapes import Shape
from masume.core.vision.guessed_shapes import guessed
from masume.core.vision.seen_shapes import SHAPE_REACH, drawn_beyond, pieces_of, source_id

_OFF_THE_MAP = 8
"""Ground this many squares off the map counts as explored, where the square at the map's edge is."""


class ExploredShapes:
    """This class follows one floor. It works a shape out again only when it, or the fog on it, changes."""

    def __init__(self) -> None:
        self._remembered: Mapping[str, Shape] = {}
        self._explored: Mask = np.zeros((0, 0), bool)
        self._shown: Mapping[str, Shape] = tracked({})
        self._inputs: dict[str, Hashable] = {}

    def of(self, remembered: Mapping[str, Shape], explored: Mask) -> Mapping[str, Shape]:
        """`explored` marks the squares of which anything has been seen."""
        if explored.shape != self._explored.shape:
            self._remembered, self._explored, self._shown, self._inputs = {}, explored, tracked({}), {}
        keys = changed_ids(self._remembered, remembered)
        touched = [side[key] for side in (self._remembered, remembered) for key in keys if key in side]
        if area := extent(explored != self._explored):
            touched += shapes_in(remembered, area.grown(SHAPE_REACH))
        added, gone = dict[str, Shape](), list[str]()
        for key in {source_id(piece) for piece in touched}:
            if (pieces := self._pieces(key, remembered, explored)) is not None:
                added |= {each.id: each for each in pieces if self._shown.get(each.id) != each}
                gone += [each.id for each in pieces_of(self._shown, key)[len(pieces) :]]
        if added or gone:
            self._shown = edited(self._shown, added, gone)
        self._remembered, self._explored = remembered, explored
        return self._shown

    def _pieces(self, key: str, remembered: Mapping[str, Shape], explored: Mask) -> list[Shape] | None:
        """Returns what is shown of one shape, or None if that cannot have changed."""
        parts = pieces_of(remembered, key)
        earlier = self._inputs.pop(key, None)
        if not parts:
            return []
        area = reduce(Rect.union, (part.area for part in parts))
        area = area.grown(SHAPE_REACH).clip(Rect(0, 0, *explored.shape[::-1]).grown(_OFF_THE_MAP))
        near = window(explored, area)
        if near.all():
            return parts
        if not (used := extent(near)):
            return []
        area, near = used.moved(area.x, area.y), near[used.slices]
        beyond = drawn_beyond(parts[0], remembered)
        self._inputs[key] = inputs = tuple(parts), area, near.tobytes(), beyond
        if inputs == earlier:
            return None
        pieces = guessed(parts, near, area, beyond)
        ids = (f"{key}/{number}" for number in range(len(pieces)))
        return [
            each if each.id == name else replace(each, id=name)
            for each, name in zip(pieces, ids, strict=True)
        ]
