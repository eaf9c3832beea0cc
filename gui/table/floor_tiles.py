"""Draws one floor of the players' copy as tiles, without light or fog, so that all seats share them."""

import hashlib
from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property

import numpy as np
import shapely
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QImage, QPainter

from masume.core.model.floors import floor_below, floor_view
from masume.core.model.grid import Rect
from masume.core.model.ink import InkStroke
from masume.core.model.layers import Grid, Mask, extent
from masume.core.model.map import Map, in_order
from masume.core.model.shapes import Shape
from masume.core.placement.wall_index import WallIndex
from masume.gui.render import art
from masume.gui.render.caches import MIB, ArtCache, ResultCache, image_bytes
from masume.gui.render.floor_layers import OpeningLayer, RoofLayer, roof_look
from masume.gui.render.ink import paint_ink
from masume.gui.render.labels import markings_near
from masume.gui.render.pyramid import ImagePyramid
from masume.gui.render.renderer import (
    PictureRenderer,
    daylight_of,
    look_beneath,
    look_of,
    paint_labels,
    paint_paper,
)
from masume.gui.render.rule_overlay import numbers_in, paint_rules
from masume.gui.render.scene import Look, TerrainScene, cut_scene
from masume.gui.table.sendable_ground import SIDE, explored_near, sendable

TILE = 8
"""A tile is this many squares wide."""
_GROUND_PARTS = ("walls", "features", "shapes", "lights", "grounds", "background", "options", "roofs", "ink")
_TILES_KEPT = 200
_Ground = tuple[Grid, TerrainScene]
"""This is how much of each pixel of a tile may be sent, and the scene of the squares that have any."""


class TileCaches:
    """These caches outlast a step of the game."""

    def __init__(self, art_cache: ArtCache) -> None:
        self.art = art_cache
        self.pyramids = ResultCache(2)
        self.images = ResultCache(48 * MIB, image_bytes)
        """The art of ground and of roofs often stays the same when more of it comes to be shown."""


class FloorTiles:
    """This class draws the tiles of one floor as it is now. A tile's key says all that it depends on."""

    def __init__(self, whole: Map, floor: int, caches: TileCaches, look: Look | None = None) -> None:
        self.view, self._caches = floor_view(whole, floor), caches
        self._whole, self._floor, self._below = whole, floor, floor_below(whole, floor)
        look = look or look_of(self.view, rules_overlay=False)
        self._look = replace(look, open_below=self._below is not None)
        self._walls = WallIndex(self.view.walls)
        self._levels, self._grounds, self._keys = (ResultCache(_TILES_KEPT) for _cache in range(3))

    def serves(self, whole: Map, floor: int) -> bool:
        """Says whether another copy has the same tiles, as it does after most moves and for each seat."""
        old, new = self.view, floor_view(whole, floor)
        if (floor, floor_below(whole, floor)) != (self._floor, self._below) or old.painted is not new.painted:
            return False
        if old.fog and new.fog:
            same_fog = old.fog.known is new.fog.known and old.fog.edges is new.fog.edges
        else:
            same_fog = old.fog is new.fog
        return (
            same_fog
            and (old.rules, old.house_rules) == (new.rules, new.house_rules)
            and all(getattr(old, part) == getattr(new, part) for part in _GROUND_PARTS)
            and (self._below is None or self.beneath.serves(whole, self._below))
        )

    @cached_property
    def opening(self) -> OpeningLayer | None:
        return None if self._below is None else OpeningLayer(self.view)

    @cached_property
    def beneath(self) -> "FloorTiles":
        assert self._below is not None
        look = look_beneath(self._whole, self._below, self._look)
        return FloorTiles(self._whole, self._below, self._caches, look)

    def opening_in(self, area: Rect) -> OpeningLayer | None:
        """Returns the floor's opening, if the floor beneath shows through it in an area."""
        opening = self.opening
        return (
            opening
            if opening and opening.squares[area.grown(1).clip(self.view.bounds).slices].any()
            else None
        )

    def has_ground(self, area: Rect) -> bool:
        """Says quickly whether an area may have ground to send."""
        return area.overlaps(self.view.bounds) and bool(explored_near(self.view, area.grown(1)).cells.any())

    def levels(self, area: Rect) -> Grid:
        """Returns how much of each pixel of an area may be sent, at `SIDE` pixels a square."""
        tile = area.union(Rect(area.x // TILE * TILE, area.y // TILE * TILE, TILE, TILE))
        levels = self._levels.get(_sendable_levels, tile, view=self.view, walls=self._walls)
        return levels[Rect(*(side * SIDE for side in area.moved(-tile.x, -tile.y))).slices]

    def _look_for(self, is_draft: bool) -> Look:
        return (
            replace(self._look, draft=True, numbers=False)
            if is_draft and self._look.style == "illustrated"
            else self._look
        )

    def _ground(self, area: Rect, is_draft: bool) -> _Ground | None:
        levels, look = self.levels(area), self._look_for(is_draft)
        return self._grounds.get(_cut_ground, area, look, levels=levels, view=self.view, walls=self._walls)

    def _opening_key(self, area: Rect) -> bytes | None:
        opening, near = self.opening_in(area), area.grown(2)
        return (
            (opening.outline & shapely.box(near.x, near.y, near.right, near.bottom)).wkb if opening else None
        )

    def ground_key(self, area: Rect, is_draft: bool = False) -> Hashable:
        """Returns the key of a tile's ground, or None if it has none. No browser may learn a key."""
        return self._keys.get(_ground_key, area, is_draft, tiles=self)

    def work_out_ground_key(self, area: Rect, is_draft: bool) -> Hashable:
        if not (ground := self._ground(area, is_draft)):
            return None
        levels, scene = ground
        seen = hashlib.blake2b(levels.tobytes())
        background = self.view.background
        picture = background and (background.picture, background.at, background.size)
        opening = self._opening_key(area)
        beneath = opening and (opening, self.beneath.ground_key(area, is_draft))
        if picture or opening:
            # These have fog edges of their own, which reach in from outside the tile.
            seen.update(explored_near(self.view, area.grown(2)).cells.tobytes())
        numbers = tuple(numbers_in(self.view, area.grown(1), self._look_for(is_draft)))
        return area, scene.key, seen.digest(), picture, numbers, beneath

    def ground_image(self, area: Rect, pixels: int, is_draft: bool = False) -> QImage:
        image = QImage(area.width * pixels, area.height * pixels, QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.black)
        if not (ground := self._ground(area, is_draft)):
            return image
        levels, scene = ground
        view, camera = self.view, PictureRenderer.camera(area, pixels)
        picture = view.pictures[view.background.picture] if view.background else None
        pyramid = self._caches.pyramids.get(ImagePyramid, picture) if picture else None
        with QPainter(image) as painter:
            paint_paper(painter, view, self._look, camera, pyramid)
            corner = QPoint(scene.area.x - area.x, scene.area.y - area.y) * pixels
            draw = _draft_art if is_draft else _ground_art
            painter.drawImage(
                corner, self._caches.images.get(draw, scene.key, pixels, scene=scene, cache=self._caches.art)
            )
            paint_rules(painter, view, self._look_for(is_draft), camera)
            if opening := self.opening_in(area):
                opening.paint(painter, self.beneath.ground_image(area, pixels, is_draft), camera, self._look)
            if not (levels == 255).all():
                _black_out(painter, levels, image.rect())
        return image

    def draft_image(self, area: Rect, drawn: Rect, wanted: Mask) -> QImage:
        """Draws the `wanted` pixels of an area's mask, which all lie in `drawn`. The rest is transparent."""
        image = QImage(area.width * SIDE, area.height * SIDE, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            painter.drawImage(
                QPoint(drawn.x - area.x, drawn.y - area.y) * SIDE,
                self.ground_image(drawn, SIDE, is_draft=True),
            )
        np.frombuffer(image.bits(), np.uint32).reshape(wanted.shape)[~wanted] = 0
        return image

    def _ink_in(self, area: Rect) -> list[InkStroke]:
        near = shapely.box(area.x - 1, area.y - 1, area.right + 1, area.bottom + 1)
        own = (stroke for stroke in in_order(self._whole.ink) if stroke.floor == self._floor)
        return [stroke for stroke in own if shapely.MultiPoint(stroke.spots).envelope.intersects(near)]

    def over_key(self, area: Rect) -> Hashable:
        """Returns the key of what lies over a tile's shade, or None if nothing does."""
        view, near = self.view, area.grown(2)
        markings = tuple(markings_near(view, area))
        ink = tuple((stroke.spots, stroke.colour) for stroke in self._ink_in(area))
        roofs = tuple(
            (roof.shape, roof.lifted and roof.lifted.over(near).cells.tobytes())
            for roof in view.roofs
            if roof.shape.area.overlaps(near)
        )
        opening = self._opening_key(area)
        below = opening and self.beneath.over_key(area)
        beneath = below and (below, opening, explored_near(view, near).cells.tobytes())
        if not (markings or ink or roofs or beneath):
            return None
        return area, markings, ink, roofs, beneath, self._look, daylight_of(view), view.rules

    def over_image(self, area: Rect, pixels: int) -> QImage:
        """Draws what the board shows over its fog: labels, the roofs that the party has seen, and ink."""
        image = QImage(area.width * pixels, area.height * pixels, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.transparent)
        view, camera = self.view, PictureRenderer.camera(area, pixels)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if (opening := self.opening_in(area)) and self.beneath.over_key(area):
                opening.paint(painter, self.beneath.over_image(area, pixels), camera, self._look)
            paint_labels(painter, view, self._look, camera)
            if shapes := tuple(roof.shape for roof in view.roofs if roof.shape.area.overlaps(area.grown(2))):
                look = roof_look(self._look)
                roofs = self._caches.images.get(_roof_art, shapes, area, pixels, look, tiles=self)
                self.roofs.paint(painter, roofs, camera, self._look, daylight_of(view))
            paint_ink(painter, self._ink_in(area), camera)
        return image

    @cached_property
    def roofs(self) -> RoofLayer:
        return RoofLayer(self.view.roofs, self.view.bounds)

    def draw_roofs(self, area: Rect, pixels: int, look: Look) -> QImage:
        return PictureRenderer(self.roofs.map, look, art_cache=self._caches.art).draw(area, pixels)


def squares_holding(pixels: Grid, area: Rect) -> Rect | None:
    """Returns the squares of an area that hold the pixels of its mask which are not zero, if any are."""
    if not pixels.any():
        return None
    used = extent(np.asarray(pixels.reshape(area.height, SIDE, area.width, SIDE).any(axis=(1, 3))))
    return used and used.moved(area.x, area.y)


def _sendable_levels(area: Rect, view: Map, walls: WallIndex) -> Grid:
    return sendable(view, walls, area)


def _ground_key(area: Rect, is_draft: bool, tiles: FloorTiles) -> Hashable:
    return tiles.work_out_ground_key(area, is_draft)


def _cut_ground(area: Rect, look: Look, levels: Grid, view: Map, walls: WallIndex) -> _Ground | None:
    used = squares_holding(levels, area)
    return (levels, cut_scene(view, walls, used, look)) if used else None


def _ground_art(_key: bytes, pixels: int, scene: TerrainScene, cache: ArtCache) -> QImage:
    return art.draw_scene(scene, pixels, cache)


def _draft_art(_key: bytes, pixels: int, scene: TerrainScene, cache: ArtCache) -> QImage:
    """Draws art with plain walls, since real ones are slow to draw and show little so small."""
    if not scene.surround:
        return art.draw_scene(scene, pixels, cache)
    bare = replace(scene, strokes=(), surround=replace(scene.surround, strokes=()))
    image = art.draw_scene(bare, pixels, cache)
    with QPainter(image) as painter:
        painter.translate(-scene.area.x * pixels, -scene.area.y * pixels)
        art.paint_plain_walls(painter, scene.strokes, scene.look, pixels)
    return image


def _roof_art(_shapes: tuple[Shape, ...], area: Rect, pixels: int, look: Look, tiles: FloorTiles) -> QImage:
    """Draws the roofs near an area. The shapes are only the cache's key, since lifting one changes no art."""
    return tiles.draw_roofs(area, pixels, look)


def _black_out(painter: QPainter, levels: Grid, place: QRect) -> None:
    """Darkens a tile by a mask. Smoothing lets a pixel of the unknown through, so a hard edge follows."""
    modes = Qt.TransformationMode
    for darkness, mode in (
        (255 - levels, modes.SmoothTransformation),
        ((levels == 0) * 255, modes.FastTransformation),
    ):
        cover = (darkness.astype(np.uint32) << 24).tobytes()
        image = QImage(cover, levels.shape[1], levels.shape[0], QImage.Format.Format_ARGB32_Premultiplied)
        painter.drawImage(0, 0, image.scaled(place.size(), mode=mode))
