"""Draws a map: live into a view, or finished into a picture. Both take the same steps in the same order."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import shapely
from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.features import Background
from masume.core.model.floors import floor_below, floor_view
from masume.core.model.fog import Daylight, ShownRoof
from masume.core.model.grid import Rect, Spot
from masume.core.model.layers import Mask
from masume.core.model.map import Map, in_order
from masume.core.model.tokens import Token
from masume.core.placement.wall_index import WallIndex
from masume.core.progress import steps
from masume.gui.render import art
from masume.gui.render.art.compose import even_parts
from masume.gui.render.caches import ArtCache
from masume.gui.render.camera import Camera
from masume.gui.render.chunks import Chunks
from masume.gui.render.floor_layers import OpeningLayer, RoofLayer, roof_look, roofs_to_draw
from masume.gui.render.fog import paint_players_fog, veil_picture
from masume.gui.render.ink import paint_ink
from masume.gui.render.labels import paint_map_labels
from masume.gui.render.other_floors import other_places, paint_way_marks
from masume.gui.render.pyramid import ImagePyramid
from masume.gui.render.render_queue import RenderQueues
from masume.gui.render.rule_overlay import paint_rules
from masume.gui.render.scene import Look, TerrainScene, cut_scene
from masume.gui.render.shade import LightCache
from masume.gui.render.tokens import TokenPainter, TokenPlaces, token_places, token_under

_EXPORT_CHUNK = 16


def look_of(map_: Map, rules_overlay: bool = True) -> Look:
    """Returns the map's own style or, over a picture, the light overlay or only the doors."""
    if map_.background:
        return Look("overlay" if rules_overlay else "doors", grid=rules_overlay)
    return Look(map_.options.style, map_.options.setting)


def _shows_picture(look: Look) -> bool:
    return look.style in ("overlay", "doors")


def paint_paper(
    painter: QPainter, map_: Map, look: Look, camera: Camera, pyramid: ImagePyramid | None
) -> None:
    """Paints the blank paper and the map's picture, in device pixels."""
    pixels, (x, y) = camera.scale * camera.density, camera.origin
    paper = QRect(x, y, round(map_.width * pixels), round(map_.height * pixels))
    painter.fillRect(paper, QColor("#202226") if _shows_picture(look) else art.paper_colour(look))
    if pyramid and (where := map_.background):
        target = QRectF(x + where.at[0] * pixels, y + where.at[1] * pixels, *(n * pixels for n in where.size))
        painter.save()
        painter.setClipRect(paper)
        pyramid.paint(painter, target, painter.viewport())
        if map_.fog:
            veil_picture(painter, map_, map_.fog, camera)
        painter.restore()


def _paint_rules_and_fog(
    painter: QPainter, map_: Map, look: Look, camera: Camera, lights: LightCache
) -> None:
    paint_rules(painter, map_, look, camera)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if map_.fog:
        paint_players_fog(painter, map_, map_.fog, camera, lights)


def paint_labels(painter: QPainter, map_: Map, look: Look, camera: Camera) -> None:
    """Paints labels and notes. They go over any shade, so that they can be read in the dark."""
    if "features" not in look.hidden:
        paint_map_labels(painter, map_, camera, plain=look.style in ("ink", "symbols"))


def daylight_of(map_: Map) -> Daylight:
    """Returns the light on the roofs. Only the players' copy is drawn dark."""
    return map_.fog.daylight if map_.fog else "bright"


def own_places(view: Map) -> TokenPlaces:
    """Lays out a floor's tokens. With no fog to leave them out, the players' roofs hide those beneath."""
    places = token_places(view)
    if view.fog or not view.roofs:
        return places
    roofs = shapely.union_all([roof.shape.outline for roof in view.roofs])
    return [place for place in places if not shapely.contains_xy(roofs, *place[1].center().toTuple())]


class Renderer:
    """Paints one floor of a map into one live view, with what its openings show and its roofs.

    It keeps the ground as one image, which a moving pointer only copies.
    """

    def __init__(self, render_queues: RenderQueues, map_: Map) -> None:
        self._queues, self.whole, self.floor = render_queues, map_, 0
        self.map = floor_view(map_, 0)
        """This is the floor that is shown."""
        self.look = look_of(self.map)
        self._chunks = Chunks(render_queues, self.map, self.look)
        self._beneath: tuple[OpeningLayer, Renderer] | None = None
        self._roofs: tuple[RoofLayer, Renderer] | None = None
        self._lights, self._token_painter = LightCache(), TokenPainter()
        self.places = token_places(self.map)
        """These are all the tokens that are drawn, with those of other floors last."""
        self._others: TokenPlaces = []
        self._ground = QImage()
        self._drawn: tuple[Camera, int] | None = None
        self.complete = False
        """This says whether the last paint showed finished art everywhere."""

    def show(
        self, whole: Map, look: Look, floor: int = 0, roofs: bool = False, also: Collection[str] = ()
    ) -> None:
        """Turns to a floor. `roofs` shows a GM's overhead roofs, and `also` names tokens of other floors."""
        old, was_layered = self.map, bool(self._others or self.map.roofs)
        self._show_ground(whole, look, floor, roofs_to_draw(whole, floor, roofs, False, look))
        self._others = other_places(whole, floor, also)
        if old.tokens is not self.map.tokens or self._others or self.map.roofs or was_layered:
            self.places = own_places(self.map) + self._others

    def _show_ground(
        self, whole: Map, look: Look, floor: int, roofs: Sequence[ShownRoof], needed: Mask | None = None
    ) -> None:
        old, map_, below = self.map, floor_view(whole, floor), floor_below(whole, floor)
        look = replace(look, open_below=True) if below is not None else look
        if (whole.floors or self.whole.floors) and old.floor_id != map_.floor_id:
            # No art of the last floor may stand in for this one's.
            self._queues.art.request(self._chunks, {})
            self._chunks, self._drawn = Chunks(self._queues, map_, look), None
        self.whole, self.floor, self.map, self.look = whole, floor, map_, look
        changed = self._chunks.show(map_, look)
        changed |= self._show_beneath(below, needed)
        changed |= self._show_roofs(roofs)
        ruled = look.pictured and old.terrain is not map_.terrain
        if changed or ruled or (old.background, old.fog) != (map_.background, map_.fog):
            self._drawn = None

    def _show_beneath(self, below: int | None, needed: Mask | None) -> bool:
        """Turns the layer of the floor beneath to the map, and returns whether it changed."""
        earlier, earlier_needed = self._beneath, self._chunks.needed
        self._beneath, self._chunks.needed = None, needed
        if below is not None:
            opening = earlier[0] if earlier and earlier[0].serves(self.map) else OpeningLayer(self.map)
            wanted = np.ones_like(opening.squares) if needed is None else needed
            self._chunks.needed = wanted & opening.own_squares
            if (through := wanted & opening.squares).any():
                renderer = earlier[1] if earlier else Renderer(self._queues, self.whole)
                look = look_beneath(self.whole, below, self.look)
                roofs = roofs_to_draw(self.whole, below, False, True, look)
                renderer._show_ground(self.whole, look, below, roofs, through)
                self._beneath = opening, renderer
        same_needs = np.array_equal(np.asarray(earlier_needed), np.asarray(self._chunks.needed))
        return (
            earlier != self._beneath or not same_needs or bool(self._beneath and not self._beneath[1]._drawn)
        )

    def _show_roofs(self, roofs: Sequence[ShownRoof]) -> bool:
        earlier, bounds = self._roofs, self.map.bounds
        self._roofs = None
        if roofs:
            layer = earlier[0] if earlier and earlier[0].serves(roofs, bounds) else RoofLayer(roofs, bounds)
            renderer = earlier[1] if earlier else Renderer(self._queues, layer.map)
            renderer._show_ground(layer.map, roof_look(self.look), 0, (), layer.squares)
            self._roofs = layer, renderer
        return earlier != self._roofs

    @property
    def _layers(self) -> list["Renderer"]:
        return [layer[1] for layer in (self._beneath, self._roofs) if layer]

    def token_at(self, spot: Spot) -> Token | None:
        """Returns the token at a spot. One of another floor is only where it is drawn."""
        others = (token for token, disc in reversed(self._others) if disc.contains(*spot))
        return next(others, None) or token_under(self.places[: len(self.places) - len(self._others)], spot)

    def art_arrived(self) -> bool:
        """Makes the next paint use any new art, and returns whether the view was waiting for some."""
        if not self.complete:
            self._drawn = None
            for layer in self._layers:
                layer.art_arrived()
        return not self.complete

    def _pyramid(self, background: Background) -> ImagePyramid | None:
        pyramid: ImagePyramid | None = self._queues.pictures.get(background.picture)
        if pyramid is None:
            job = partial(ImagePyramid, self.map.pictures[background.picture])
            self._queues.pictures.request(self, {background.picture: job})
        return pyramid

    def paint_ground(self, painter: QPainter, camera: Camera, surround: QColor) -> None:
        painter.drawImage(0, 0, self._ground_image(camera, surround))

    def _ground_image(self, camera: Camera, surround: QColor) -> QImage:
        if self._drawn != (camera, surround.rgb()):
            self._drawn = camera, surround.rgb()
            size = round(camera.width * camera.density), round(camera.height * camera.density)
            if (self._ground.width(), self._ground.height()) != size:
                self._ground = QImage(*size, QImage.Format.Format_RGB32)
            self._ground.setDevicePixelRatio(1)
            if not self.map.bounds.encloses(camera.visible.grown(1)):
                self._ground.fill(surround)
            background = self.map.background if _shows_picture(self.look) else None
            pyramid = self._pyramid(background) if background else None
            with QPainter(self._ground) as ground:
                if not self._chunks.opaque(camera):
                    paint_paper(ground, self.map, self.look, camera, pyramid)
                self._chunks.paint(ground, camera)
                ground.scale(camera.density, camera.density)
                _paint_rules_and_fog(ground, self.map, self.look, camera, self._lights)
                if self._beneath:
                    opening, beneath = self._beneath
                    opening.paint(ground, beneath._ground_image(camera, surround), camera, self.look)
                paint_labels(ground, self.map, self.look, camera)
                if self._roofs:
                    layer, roofs = self._roofs
                    layer.paint(
                        ground,
                        roofs._ground_image(camera, surround),
                        camera,
                        self.look,
                        daylight_of(self.map),
                    )
            self._ground.setDevicePixelRatio(camera.density)
            self.complete = self._chunks.complete and (pyramid is not None or background is None)
            self.complete &= all(layer.complete for layer in self._layers)
        return self._ground

    def paint_tokens(self, painter: QPainter, camera: Camera, without: Collection[str] = ()) -> None:
        if "tokens" not in self.look.hidden:
            self._token_painter.paint(painter, self.map, self.places, camera, without)
            others = [place for place in self._others if place[0].id not in without]
            paint_way_marks(painter, self.whole, self.floor, others, camera)

    def paint_ink(self, painter: QPainter, camera: Camera) -> None:
        paint_ink(painter, (each for each in in_order(self.whole.ink) if each.floor == self.floor), camera)


def look_beneath(whole: Map, below: int, look: Look) -> Look:
    """Returns the look of a lower floor, which may have a picture where the upper has none."""
    view = floor_view(whole, below)
    if bool(view.background) != _shows_picture(look):
        own = look_of(view, rules_overlay=False)
        look = replace(look, style=own.style, setting=own.setting)
    return replace(look, open_below=False, marks=False)


class PictureRenderer:
    """Draws finished pictures of one floor of a map, whole or in parts, on any thread."""

    def __init__(
        self,
        map_: Map,
        look: Look,
        pyramid: ImagePyramid | None = None,
        art_cache: ArtCache | None = None,
        floor: int = 0,
        roofs: bool = False,
        from_above: bool = False,
    ) -> None:
        """`pyramid` is the floor's picture, if that is decoded already. See `roofs_to_draw` for the rest."""
        self.whole, self.floor, below = map_, floor, floor_below(map_, floor)
        shown_roofs = roofs_to_draw(map_, floor, roofs, from_above, look)
        map_, look = floor_view(map_, floor), replace(look, open_below=below is not None)
        self.map, self.look, self._walls = map_, look, WallIndex(map_.walls)
        self.art_cache = art_cache or ArtCache()
        self._lights, self._token_painter = LightCache(), TokenPainter()
        self.pyramid = None
        if map_.background and _shows_picture(look):
            self.pyramid = pyramid or ImagePyramid(map_.pictures[map_.background.picture])
            if self.pyramid.damaged:
                raise Refusal(_("The map's picture is damaged and cannot be decoded."))
        self._beneath: tuple[OpeningLayer, PictureRenderer] | None = None
        if below is not None and (opening := OpeningLayer(map_)).squares.any():
            lower = look_beneath(self.whole, below, look)
            self._beneath = (
                opening,
                PictureRenderer(self.whole, lower, None, self.art_cache, below, from_above=True),
            )
        self._roofs = RoofLayer(shown_roofs, map_.bounds) if shown_roofs else None

    @staticmethod
    def camera(area: Rect, pixels: int) -> Camera:
        centre = (area.x + area.width / 2, area.y + area.height / 2)
        return Camera(centre, pixels, area.width * pixels, area.height * pixels)

    def scenes(self, area: Rect, side: int) -> Iterator[TerrainScene]:
        for chunk in steps(list(even_parts(area, side))):
            yield cut_scene(self.map, self._walls, chunk, self.look)

    def paint_art(self, painter: QPainter, area: Rect, pixels: int) -> None:
        paint_paper(painter, self.map, self.look, self.camera(area, pixels), self.pyramid)
        for scene in self.scenes(area, max(_EXPORT_CHUNK, 768 // pixels)):
            at = scene.area.moved(-area.x, -area.y)
            painter.drawImage(at.x * pixels, at.y * pixels, art.draw_scene(scene, pixels, self.art_cache))

    def paint_fog_and_labels(self, painter: QPainter, area: Rect, pixels: int) -> None:
        """Paints what lies over the art and under the tokens, which includes the floor beneath and roofs."""
        camera, near = self.camera(area, pixels), area.grown(1).clip(self.map.bounds).slices
        _paint_rules_and_fog(painter, self.map, self.look, camera, self._lights)
        if self._beneath and self._beneath[0].squares[near].any():
            opening, beneath = self._beneath
            opening.paint(painter, beneath._draw_ground(area, pixels), camera, self.look)
        paint_labels(painter, self.map, self.look, camera)
        if self._roofs and self._roofs.squares[near].any():
            roofs = PictureRenderer(self._roofs.map, roof_look(self.look), art_cache=self.art_cache)
            self._roofs.paint(
                painter, roofs._draw_ground(area, pixels), camera, self.look, daylight_of(self.map)
            )

    def paint_tokens(self, painter: QPainter, area: Rect, pixels: int) -> None:
        if "tokens" not in self.look.hidden:
            camera, others = self.camera(area, pixels), other_places(self.whole, self.floor, ())
            self._token_painter.paint(painter, self.map, own_places(self.map) + others, camera)
            paint_way_marks(painter, self.whole, self.floor, others, camera)

    def draw(self, area: Rect, pixels: int) -> QImage:
        image = self._draw_ground(area, pixels)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint_tokens(painter, area, pixels)
        return image

    def _draw_ground(self, area: Rect, pixels: int) -> QImage:
        image = QImage(area.width * pixels, area.height * pixels, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            self.paint_art(painter, area, pixels)
            self.paint_fog_and_labels(painter, area, pixels)
        return image


def draw_picture(
    map_: Map, look: Look, pixels: int, cache: ArtCache | None = None, floor: int = 0, roofs: bool = False
) -> QImage:
    """Draws all of one floor, with what shows beneath it and nothing else, at `pixels` a square."""
    return PictureRenderer(map_, look, art_cache=cache, floor=floor, roofs=roofs).draw(map_.bounds, pixels)
