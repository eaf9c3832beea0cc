"""Draws the panel's small pictures with the real art, on a worker and only once they are asked for."""

import math
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter

from masume.core.editing.drawing.features import posed
from masume.core.editing.drawing.paint import paint_swatch
from masume.core.editing.drawing.region import Region
from masume.core.model.features import Feature, Picture
from masume.core.model.layers import GroundMaterial
from masume.core.model.map import Map
from masume.core.rules.referee import Referee
from masume.gui.render.art import draw_scene, draw_swatch
from masume.gui.render.caches import MIB, ArtCache
from masume.gui.render.render_queue import RenderJob
from masume.gui.render.scene import Look, cut_scene
from masume.gui.workspace import Workspace

_MOST_WANTED = 64
_PARTS_BYTES, _DRAWINGS_BYTES = 4 * MIB, 2 * MIB
_BACKDROP = QColor("#7C8270")
_PROP_MARGIN = 1.2
"""A prop's picture is this many times as wide as the prop, for its outline and whatever juts out."""


class Thumbnail(NamedTuple):
    """A thumbnail names a picture by the function that draws it, and by what it shows."""

    draw: Callable[[Any, Look, int, ArtCache], QImage]
    subject: Hashable


class Thumbnails(QObject):
    """This object has thumbnails drawn in the style and the setting of the map in front."""

    arrived = Signal()
    """A picture that was missing is there now, or the style has changed."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._queue = workspace, workspace.render_queues.art
        self._wanted: dict[Hashable, RenderJob] = {}
        self._cache = ArtCache(workspace.render_queues.pause)
        """A page of thumbnails would push the map's own parts out of the views' cache."""
        self._cache.limit(_PARTS_BYTES, _DRAWINGS_BYTES)
        self._look = Look()
        self._follow_look()
        self._queue.finished.connect(self._collect)
        workspace.changed.connect(self._follow_look)
        workspace.switched.connect(self._follow_look)

    def get(self, thumbnail: Thumbnail, pixels: int) -> QImage | None:
        """Returns the picture, or None if it has yet to be drawn."""
        key = thumbnail, self._look, pixels
        image: QImage | None = self._queue.get(key)
        if image is None and key not in self._wanted:
            self._wanted[key] = partial(thumbnail.draw, thumbnail.subject, self._look, pixels, self._cache)
            self._wanted = dict(list(self._wanted.items())[-_MOST_WANTED:])
            self._request()
        return image

    def _request(self) -> None:
        self._queue.request(self, {key: job for key, job in self._wanted.items() if not self._queue.get(key)})

    def _collect(self) -> None:
        if drawn := [key for key in self._wanted if self._queue.get(key)]:
            for key in drawn:
                del self._wanted[key]
            self.arrived.emit()

    def _follow_look(self) -> None:
        options = self._workspace.map.options
        if (look := Look(options.style, options.setting, grid=False, marks=False)) != self._look:
            self._look = look
            self.arrived.emit()


def draw_middle(map_: Map, span: float, look: Look, pixels: int, cache: ArtCache) -> QImage:
    """Draws the middle `span` squares of a small square map, `pixels` wide."""
    scale = math.ceil(pixels / span * 1.5)
    art = draw_scene(cut_scene(map_, Referee(map_).map_index.walls, map_.bounds, look), scale, cache)
    margin, side = round((map_.width - span) / 2 * scale), round(span * scale)
    smooth = Qt.TransformationMode.SmoothTransformation
    return art.copy(margin, margin, side, side).scaled(pixels, pixels, mode=smooth)


def field_of(material: GroundMaterial, side: int) -> Map:
    map_ = Map.blank(side, side)
    return paint_swatch(map_, Region.of(map_.bounds), material)


def draw_named(name: tuple[str, str], look: Look, pixels: int, cache: ArtCache) -> QImage:
    """Draws a rule, a material or a kind of wall, by the kind and the slug of `name_of`."""
    return draw_swatch(*name, replace(look, marks=name[0] != "material"), pixels, cache)


def prop_span(prop: Feature) -> float:
    """Returns how many squares wide a prop's picture is."""
    return max(prop.pose.size) * _PROP_MARGIN


def draw_prop_alone(
    subject: tuple[Feature, Picture | None], look: Look, pixels: int, cache: ArtCache
) -> QImage:
    """Draws a prop, with its picture if it is the GM's own, on a clear background."""
    prop, picture = subject
    side = math.ceil(prop_span(prop))
    map_ = Map.blank(side, side).put(replace(posed(prop, centre=(side / 2, side / 2)), id="f"))
    map_ = map_.put(picture) if picture else map_
    return draw_middle(map_, prop_span(prop), replace(look, style="doors"), pixels, cache)


def draw_prop(subject: tuple[Feature, Picture | None], look: Look, pixels: int, cache: ArtCache) -> QImage:
    return _on_backdrop(draw_prop_alone(subject, look, pixels, cache), pixels)


def draw_picture(picture: Picture, _look: Look, pixels: int, _cache: ArtCache) -> QImage:
    """Draws the whole of one of the GM's own pictures."""
    fitted, smooth = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
    return _on_backdrop(QImage.fromData(picture.data).scaled(pixels, pixels, fitted, smooth), pixels)


def _on_backdrop(art: QImage, pixels: int) -> QImage:
    image = QImage(pixels, pixels, QImage.Format.Format_RGB32)
    image.fill(_BACKDROP)
    box = QRectF(art.rect())
    box.moveCenter(QRectF(image.rect()).center())
    with QPainter(image) as painter:
        painter.drawImage(box.topLeft(), art)
    return image
