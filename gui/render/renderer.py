"""Draws a map: live into a view, or finished into a picture. Both paint the same parts in the same order."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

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
from masume.gui.render.fog import PlayersFog, paint_players_fog, veil_changes, veil_picture
from masume.gui.render.ink import paint_ink
from masume.gui.render.kept_image import KeptImage, painted_image, stretch_from
from masume.gui.render.labels import markings_differ, paint_map_labels
from masume.gui.render.map_changes import has_same_ground
from masume.gui.render.other_floors import other_places, paint_way_marks
from masume.gui.render.painter_state import state_restored
from masume.gui.render.pyramid import ImagePyramid, PictureTiles, StoredPyramid
from masume.gui.render.regions import rects_outside
from masume.gui.render.render_queue import RenderQueues
from masume.gui.render.rule_overlay import KeptRules, paint_rules
from masume.gui.render.scene import Look, TerrainScene, cut_scene
from masume.gui.render.shade import LightCache
from masume.gui.render.tokens import TokenPainter, TokenPlaces, token_places, token_places_after, token_under

_EXPORT_CHUNK = 16
_MOST_STRETCH = 3
_LAYER_REACH = 2
"""The shadow of a roof, and the edge of an opening, lie within so many squares of it."""


def look_of(map_: Map, rules_overlay: bool = True) -> Look:
    """Returns the map's own style or, over a picture, the light overlay or only the doors."""
    if map_.background:
        return Look("overlay" if rules_overlay else "doors", grid=rules_overlay)
    return Look(map_.options.style, map_.options.setting)


def _shows_picture(look: Look) -> bool:
    return look.style in ("overlay", "doors")


def paint_paper(
    painter: QPainter, map_: Map, look: Look, camera: Camera, pyramid: PictureTiles | None
) -> None:
    """Paints the blank paper and the map's picture, in device pixels."""
    pixels, (x, y) = camera.scale * camera.density, camera.origin
    paper = QRect(x, y, round(map_.width * pixels), round(map_.height * pixels))
    painter.fillRect(paper, QColor("#202226") if _shows_picture(look) else art.paper_colour(look))
    if pyramid and (where := map_.background):
        target = QRectF(x + where.at[0] * pixels, y + where.at[1] * pixels, *(n * pixels for n in where.size))
        with state_restored(painter):
            painter.setClipRect(paper)
            pyramid.paint(painter, target, painter.viewport())
            if map_.fog:
                veil_picture(painter, map_, map_.fog, camera)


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


class GroundOverlay(Protocol):
    """Lies over the ground of a live view, and is kept in one image with it."""

    complete: bool
    """This says whether it had nothing left to work out when it was last prepared."""

    def prepare(self, camera: Camera) -> list[Rect]:
        """Gets ready to paint a view, and returns the squares that have changed since it last did."""

    def paint(self, painter: QPainter, camera: Camera) -> None:
        """Paints all or a part of that view."""

    def paint_roughly(self, painter: QPainter, camera: Camera) -> None:
        """Paints quickly, and square by square, a view that it was not prepared for."""


class Renderer:
    """Paints one floor of a map into one live view, with what its openings show and its roofs.

    It keeps the ground as one image. A frame first prepares each part of the ground, which tells where it
    has changed, and then paints only there.
    """

    def __init__(self, render_queues: RenderQueues, map_: Map, for_players: bool = False) -> None:
        """With `for_players`, nothing that the map loses stays on show while its new art is drawn."""
        self._queues, self.whole, self.floor, self._for_players = render_queues, map_, 0, for_players
        self.map = floor_view(map_, 0)
        """This is the floor that is shown."""
        self.look = look_of(self.map)
        self._chunks = Chunks(render_queues, self.map, self.look, for_players)
        self._beneath: tuple[OpeningLayer, Renderer] | None = None
        self._roofs: tuple[RoofLayer, Renderer] | None = None
        self._rules, self._fog = KeptRules(render_queues.idle, self.map, self.look), PlayersFog()
        self._overlay: GroundOverlay | None = None
        self._pyramid: PictureTiles | None = None
        self._token_painter, self._sprite_scale = TokenPainter(), 0.0
        self.places = token_places(self.map)
        """These are all the tokens that are drawn, with those of other floors last."""
        self._others: TokenPlaces = []
        self._ground, self._surround = KeptImage(), QColor()
        self._prepared_map = self.map
        self._prepared_for: Camera | None = None
        """Nothing is left to prepare for this camera."""
        self._all_changed, self._hides_outdated_art = True, False
        self._has_all_art = self._is_edited = self._is_stretched = False
        self._is_prepared_ahead = False
        """The parts have told of their changes since the ground was last painted, so none of it may stay."""

    @property
    def complete(self) -> bool:
        """Says whether the last paint showed finished art everywhere."""
        return self._has_all_art and not self._is_stretched and (not self._overlay or self._overlay.complete)

    def show(
        self, whole: Map, look: Look, floor: int = 0, roofs: bool = False, also: Collection[str] = ()
    ) -> None:
        """Turns to a floor. `roofs` shows a GM's overhead roofs, and `also` names tokens of other floors."""
        old, was_layered = self.map, bool(self._others or self.map.roofs)
        self._show_ground(whole, look, floor, roofs_to_draw(whole, floor, roofs, False, look))
        self._others = other_places(whole, floor, also)
        if self._others or self.map.roofs or was_layered:
            self.places = own_places(self.map) + self._others
        elif old.tokens is not self.map.tokens:
            self.places = token_places_after(self.places, old, self.map)

    def foresee(self, whole: Map, camera: Camera) -> None:
        """Works out the fog and the edits of a map that may be shown next, and changes no frame."""
        map_ = floor_view(whole, self.floor)
        self._fog.foresee(map_, camera)
        self._chunks.foresee(map_)

    def _show_ground(
        self, whole: Map, look: Look, floor: int, roofs: Sequence[ShownRoof], needed: Mask | None = None
    ) -> None:
        old, map_, below = self.map, floor_view(whole, floor), floor_below(whole, floor)
        look = replace(look, open_below=True) if below is not None else look
        if (whole.floors or self.whole.floors) and old.floor_id != map_.floor_id:
            # No art of the last floor may stand in for this one's.
            self._chunks.withdraw()
            self._chunks, self._all_changed = Chunks(self._queues, map_, look, self._for_players), True
        self._all_changed |= look != self.look or (old.bounds, old.background) != (
            map_.bounds,
            map_.background,
        )
        is_same = floor == self.floor and has_same_ground(self.whole, whole)
        self.whole, self.floor, self.map, self.look = whole, floor, map_, look
        self._all_changed |= self._show_beneath(below, needed)
        self._all_changed |= self._show_roofs(roofs)
        self._is_edited = True
        if self._all_changed or not is_same:
            self._prepared_for = None

    def _show_beneath(self, below: int | None, needed: Mask | None) -> bool:
        """Turns the layer of the floor beneath to the map, and returns whether it changed."""
        earlier = self._beneath
        self._beneath, self._chunks.needed = None, needed
        if below is not None:
            opening = earlier[0] if earlier and earlier[0].serves(self.map) else OpeningLayer(self.map)
            wanted = np.ones_like(opening.squares) if needed is None else needed
            self._chunks.needed = wanted & opening.own_squares
            if (through := wanted & opening.squares).any():
                renderer = earlier[1] if earlier else Renderer(self._queues, self.whole, self._for_players)
                look = look_beneath(self.whole, below, self.look)
                roofs = roofs_to_draw(self.whole, below, False, True, look)
                renderer._show_ground(self.whole, look, below, roofs, through)
                self._beneath = opening, renderer
        return earlier != self._beneath

    def _show_roofs(self, roofs: Sequence[ShownRoof]) -> bool:
        earlier, bounds = self._roofs, self.map.bounds
        self._roofs = None
        if roofs:
            layer = earlier[0] if earlier and earlier[0].serves(roofs, bounds) else RoofLayer(roofs, bounds)
            renderer = earlier[1] if earlier else Renderer(self._queues, layer.map, self._for_players)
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

    def lay_over(self, overlay: GroundOverlay | None) -> None:
        if overlay is not self._overlay:
            self._overlay, self._all_changed, self._prepared_for = overlay, True, None

    def art_arrived(self) -> bool:
        """Makes the next paint use any new art, and returns whether the view was waiting for some."""
        if not self.complete:
            self._prepared_for = None
        return not self.complete

    def hide_outdated_art(self) -> None:
        """Shows plain colours, rather than art of an earlier map, until the new art is ready."""
        self._hides_outdated_art, self._prepared_for = True, None
        for layer in self._layers:
            layer.hide_outdated_art()

    def forget_ground(self) -> None:
        """Makes the next frame paint all of the ground, and patch none."""
        self._ground.clear()

    def paint_ground(self, painter: QPainter, camera: Camera, surround: QColor) -> None:
        if surround != self._surround:
            self._surround, self._prepared_for, self._all_changed = surround, None, True
        view, camera = camera, self._ground.camera_for(camera)
        changed = [] if self._prepared_for == camera else self._prepare(camera)
        self._prepared_for, self._is_stretched = None, False
        if changed is None or self._is_prepared_ahead:
            self._ground.clear()
        self._is_prepared_ahead = False
        changed = (changed or []) + (self._overlay.prepare(camera) if self._overlay else [])
        self._ground.update(camera, changed, partial(self._paint_part, surround=surround))
        self._prepared_for, self._is_edited = camera, False
        self._ground.paint(painter, view)

    def _prepare(self, camera: Camera) -> list[Rect] | None:
        """Gets ready to paint a view. Returns the squares that have changed, or None if all may have."""
        old, map_, all_changed, self._all_changed = self._prepared_map, self.map, self._all_changed, True
        background = map_.background if _shows_picture(self.look) else None
        earlier_pyramid = self._pyramid
        self._pyramid, is_sharp = self._pyramid_of(background, camera) if background else (None, True)
        all_changed |= self._pyramid is not earlier_pyramid or markings_differ(old, map_)
        all_changed |= daylight_of(old) != daylight_of(map_)
        self._chunks.show(map_, self.look)
        if self._hides_outdated_art:
            self._chunks.hide_outdated_art(map_.bounds)
        changed = self._chunks.prepare(camera) + self._rules.prepare(map_, self.look, camera)
        changed += self._fog.prepare(map_, camera)
        if background and not all_changed:
            changed += veil_changes(old, map_, camera)
        for layer in self._layers:
            in_layer = layer._prepare(camera)
            changed += [map_.bounds] if in_layer is None else in_layer
        self._has_all_art = self._chunks.complete and self._rules.complete
        self._has_all_art &= all(layer.complete for layer in self._layers)
        self._has_all_art &= is_sharp
        self._prepared_map, self._all_changed, self._hides_outdated_art = map_, False, False
        return None if all_changed else changed

    def _pyramid_of(self, background: Background, camera: Camera) -> tuple[PictureTiles | None, bool]:
        """Returns the best tiles so far of a picture, and whether they will do. It asks for the rest."""
        queue, store, key = self._queues.pictures, self._queues.chunk_store, background.picture
        if decoded := queue.get(key):
            return decoded, True
        picture, stored = self.map.pictures[key], queue.get((key, "stored"))
        if store and stored is None:
            queue.request(self, {(key, "stored"): partial(StoredPyramid, picture, store)})
            return None, False
        queue.request(self, {key: partial(ImagePyramid, picture, store, stored)})
        return stored, bool(stored and stored.is_sharp_at(background.size[0] * camera.scale * camera.density))

    def _paint_part(self, painter: QPainter, camera: Camera, surround: QColor) -> None:
        """Paints, in device pixels, all or a part of the view that was prepared."""
        near = camera.visible.grown(1)
        if not self.map.bounds.encloses(near):
            painter.fillRect(painter.viewport(), surround)
        if not self._chunks.opaque(camera):
            paint_paper(painter, self.map, self.look, camera, self._pyramid)
        self._chunks.paint(painter, camera)
        painter.scale(camera.density, camera.density)
        self._rules.paint(painter, camera)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._fog.paint(painter, camera)
        near = near.grown(_LAYER_REACH).clip(self.map.bounds)
        if self._beneath and self._beneath[0].squares[near.slices].any():
            opening, beneath = self._beneath
            opening.paint(painter, beneath._part_image(camera, surround), camera, self.look)
        paint_labels(painter, self.map, self.look, camera)
        if self._roofs and self._roofs[0].squares[near.slices].any():
            layer, roofs = self._roofs
            layer.paint(
                painter, roofs._part_image(camera, surround), camera, self.look, daylight_of(self.map)
            )
        if self._overlay:
            self._overlay.paint(painter, camera)

    def _part_image(self, camera: Camera, surround: QColor) -> QImage:
        return painted_image(camera, partial(self._paint_part, surround=surround))

    def can_stretch(self, camera: Camera) -> bool:
        """Says whether the last ground is still the map's, and at a zoom that is near enough."""
        kept = self._ground.camera
        if kept is None or self._is_edited or self._all_changed or kept.scale == camera.scale:
            return False
        return 1 / _MOST_STRETCH <= camera.scale / kept.scale <= _MOST_STRETCH

    def paint_stretched_ground(self, painter: QPainter, camera: Camera) -> None:
        """Paints the last ground stretched to another zoom, and plain colours where that does not reach."""
        self._is_stretched = True
        with state_restored(painter):
            painter.scale(1 / camera.density, 1 / camera.density)
            place = self._ground.place_for(camera)
            for margin in rects_outside(camera.device_rect, place):
                painter.drawImage(
                    margin.topLeft(), painted_image(camera.part(margin), self._paint_plain_part)
                )
        self._ground.paint(painter, camera)

    def _paint_plain_part(self, painter: QPainter, camera: Camera) -> None:
        painter.fillRect(painter.viewport(), self._surround)
        paint_paper(painter, self.map, self.look, camera, self._pyramid)
        if not (area := camera.visible.clip(self.map.bounds)).empty:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
            painter.drawImage(
                camera.pixel_rect(area), art.draw_plain(self.map.terrain.window(area), self.look)
            )
        if self._overlay:
            painter.scale(camera.density, camera.density)
            self._overlay.paint_roughly(painter, camera)

    def paint_tokens(
        self, painter: QPainter, camera: Camera, without: Collection[str] = (), in_haste: bool = False
    ) -> None:
        """Paints the tokens. `in_haste`, and over stretched ground, it stretches the last zoom's sprites."""
        if "tokens" in self.look.hidden:
            return
        with state_restored(painter):
            is_near = 1 / _MOST_STRETCH <= self._sprite_scale / camera.scale <= _MOST_STRETCH
            if not (is_near and (in_haste or self._is_stretched)):
                self._sprite_scale = camera.scale
            own_camera = (
                camera
                if self._sprite_scale == camera.scale
                else stretch_from(painter, self._sprite_scale, camera)
            )
            self._token_painter.paint(painter, self.map, self.places, own_camera, without)
        others = [place for place in self._others if place[0].id not in without]
        paint_way_marks(painter, self.whole, self.floor, others, camera)

    def prepare_zoom(self, camera: Camera) -> Iterator[None]:
        """Makes in steps, behind the stretched ground, the sprites, art and shade of a camera's frame."""
        yield from self._token_painter.draw_sprites(self.map, self.places, camera)
        if self.can_stretch(camera):
            self._is_prepared_ahead, self._prepared_for = True, None
            self._prepare(camera)
            yield
            for renderer in (self, *self._layers):
                yield from renderer._chunks.scale_art(camera)
        if self._overlay and self.can_stretch(camera):
            self._is_prepared_ahead = True
            self._overlay.prepare(camera)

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
        paint_rules(painter, self.map, self.look, camera)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.map.fog:
            paint_players_fog(painter, self.map, self.map.fog, camera, self._lights)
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
