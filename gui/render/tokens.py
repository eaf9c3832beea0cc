"""Works out where tokens lie, and paints them there."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPaintEngine, QPainter

from masume.core.model.edited import matching
from masume.core.model.grid import Spot, square_at
from masume.core.model.map import Map, changed_ids, in_order
from masume.core.model.tokens import SIZES, Token
from masume.core.play.health import is_bloodied
from masume.core.rules.loading import rules_of
from masume.core.rules.narrator import height_text
from masume.core.rules.secret_conditions import is_secret
from masume.core.rules.status import Status, is_beaten, is_down
from masume.gui.render import marks
from masume.gui.render.caches import cached_image
from masume.gui.render.camera import Camera
from masume.gui.render.sprites import Face, TokenSpriteCache, paint_outlines, token_sprite

FREE_TEXT_ICON = "mdi6.tag"
BLOODIED_ICON = "mdi6.heart-half-full"
SECRET_ICON = "mdi6.tag-hidden"
"""This is the icon of a free-text condition that the players do not see."""
_GHOST, _DOWN = 0.35, 0.6
_BADGE_PIXELS = 20
"""This is the least width at which a badge can be told from another."""


TokenPlaces = list[tuple[Token, QRectF]]
"""This lists each token with its disc in squares, the lowest first."""
_SpriteSource = Callable[[Face, int, int], QImage]
"""This is `token_sprite` behind a cache."""


class _PlacedSprite(NamedTuple):
    """Holds a token as it is drawn at one zoom, in device pixels."""

    face: Face
    centre: QPointF
    width: float
    badge: int
    opacity: float
    image: QImage
    corner: tuple[int, int]

    @staticmethod
    def of(
        sprites: _SpriteSource, face: Face, centre: QPointF, width: float, badge: int = 0, opacity: float = 1
    ) -> "_PlacedSprite":
        image = sprites(face, max(4, round(width)), badge)
        corner = round(centre.x() - image.width() / 2), round(centre.y() - image.height() / 2)
        return _PlacedSprite(face, centre, width, badge, opacity, image, corner)


def condition_icon(map_: Map, name: str) -> str:
    rule = rules_of(map_).conditions.get(name)
    return rule.icon if rule else FREE_TEXT_ICON


def face_of(map_: Map, token: Token, plain: bool = False) -> Face:
    """Returns what a token's sprite shows. `plain` leaves out its state, for lists."""
    picture = map_.pictures.get(token.picture) if token.picture else None
    face = Face(token.side, token.name or token.id, token.icon, picture, mark=token.copy_mark)
    if plain:
        return face
    health = token.health
    names, rules = [condition.name for condition in token.conditions if not health.dead], rules_of(map_)
    if not health.dead and (following := {name for name, rule in rules.conditions.items() if rule.follows}):
        names += [name for name in Status(token, rules).conditions if name in following]
    secret = {condition.name for condition in token.conditions if is_secret(condition, rules)}
    badges = tuple(dict.fromkeys(SECRET_ICON if n in secret else condition_icon(map_, n) for n in names))
    if is_bloodied(rules, token):
        badges = (BLOODIED_ICON, *badges)
    return face._replace(
        badges=badges, facing=token.facing, health=None if health.dead else health.fraction, dead=health.dead
    )


def swallower_of(map_: Map, token: Token) -> Token | None:
    sourced = any(condition.source for condition in token.conditions)
    sources = Status(token, rules_of(map_)).sources("inside-source") if sourced else []
    return next(
        (map_.tokens[token_id] for token_id in sources if token_id in map_.tokens and token_id != token.id),
        None,
    )


def carrier_of(map_: Map, token: Token) -> Token | None:
    return swallower_of(map_, token) or _mount_of(map_, token)


def _mount_of(map_: Map, token: Token) -> Token | None:
    return map_.tokens.get(token.mount) if token.mount else None


def _layer(map_: Map, token: Token) -> tuple[bool, bool, int, str]:
    """Ranks a token for stacking. The fallen lie lowest, except those of the party, since help may come.

    Equals go by their names, since their ids would tell the players which was placed first.
    """
    beaten = not token.mount and is_beaten(Status(token, rules_of(map_)))
    return not (token.health.dead or beaten), token.mount is not None, -SIZES.index(token.size), token.label


def token_places(map_: Map) -> TokenPlaces:
    """Lays out the tokens.

    Those that share a square are set apart, and the swallowed lie on their swallower.
    """
    return _laid_out(map_, sorted(in_order(map_.tokens), key=partial(_layer, map_)))


def _laid_out(map_: Map, ordered: list[Token]) -> TokenPlaces:
    inside = {token.id: swallower for token in ordered if (swallower := swallower_of(map_, token))}
    tokens = [token for token in ordered if token.id not in inside]
    sharing: dict[tuple[object, ...], list[str]] = {}
    riding = {token.id: mount for token in tokens if (mount := _mount_of(map_, token))}
    footprints = {token.id: token.footprint for token in tokens}
    for token in (token for token in tokens if token.id not in riding):
        sharing.setdefault(footprints[token.id], []).append(token.id)
    places: TokenPlaces = []
    for token in tokens:
        x, y, span, _span = footprint = footprints[token.id]
        mates, centre = sharing.get(footprint, []), QPointF(x + span / 2, y + span / 2)
        side = span - 0.12 - {"tiny": 0.34, "small": 0.1}.get(token.size, 0)
        if mount := riding.get(token.id):
            centre = (centre * 2 + QRectF(*mount.footprint).center() * 3) / 5
            if mount.span <= token.span:  # As when it squeezes: some of it must still show.
                side, centre = side * 0.7, centre - QPointF(0.16, 0.16) * token.span
        elif len(mates) > 1:
            side = min(side, token.span * 0.56)
            dx, dy = ((-1, -1), (1, 1), (1, -1), (-1, 1))[mates.index(token.id) % 4]
            centre += QPointF(dx, dy) * token.span * 0.22
        places.append((token, QRectF(centre.x() - side / 2, centre.y() - side / 2, side, side)))
    for swallower in {each.id: each for each in inside.values()}.values():
        swallowed = [token for token in ordered if inside.get(token.id) is swallower]
        box = QRectF(*swallower.footprint)
        side = min(0.62, box.width() * 0.45, box.width() * 0.9 / len(swallowed))
        left, top = box.center().x() - side * len(swallowed) / 2, box.bottom() - side - box.height() * 0.1
        places += [
            (token, QRectF(left + side * index, top, side, side)) for index, token in enumerate(swallowed)
        ]
    return places


def token_places_after(places: TokenPlaces, old: Map, new: Map) -> TokenPlaces:
    """Lays out the tokens, given their places on an earlier map. Most changes leave their order alone."""
    keys = changed_ids(old.tokens, new.tokens)
    same_rules = old.rules == new.rules and old.house_rules is new.house_rules
    if not same_rules or any(_stacking(old, key) != _stacking(new, key) for key in keys):
        return token_places(new)
    places = [(new.tokens[token.id], disc) for token, disc in places]
    moved = [key for key in keys if old.tokens[key].footprint != new.tokens[key].footprint]
    if not moved:
        return places
    if any(carrier_of(new, token) for token in matching(new.tokens, _may_be_carried)):
        return _laid_out(new, [token for token, _disc in places])
    # Only those that share a mover's squares make room for it.
    corners = {map_.tokens[key].at for map_ in (old, new) for key in moved}
    again = {
        place[0].id: place for place in _laid_out(new, [each for each, _disc in places if each.at in corners])
    }
    return [again.get(place[0].id, place) for place in places]


def _may_be_carried(token: Token) -> bool:
    return bool(token.mount or token.conditions)


def _stacking(map_: Map, token_id: str) -> object:
    """Returns all but its squares that a token contributes to the layout."""
    if (token := map_.tokens.get(token_id)) is None:
        return None
    swallower = swallower_of(map_, token)
    return token.mount, swallower and swallower.id, _layer(map_, token)


def token_under(places: TokenPlaces, spot: Spot) -> Token | None:
    """Returns the topmost token whose disc holds a spot, or else the topmost on that square."""
    square = square_at(spot)
    there = [
        (token, disc)
        for token, disc in reversed(places)
        if (token.at[0] <= square[0] and token.at[1] <= square[1] and token.footprint.holds(square))
        or disc.contains(*spot)
    ]
    return next((token for token, disc in there if disc.contains(*spot)), there[0][0] if there else None)


def on_screen(disc: QRectF, camera: Camera) -> QRectF:
    return QRectF(camera.point((disc.left(), disc.top())), camera.point((disc.right(), disc.bottom())))


class TokenPainter:
    """Paints all the tokens of a view. It keeps their sprites, so that a pan only copies them."""

    def __init__(self) -> None:
        self._sprites = TokenSpriteCache()
        self._placed: dict[str, tuple[Token, QRectF, _PlacedSprite]] = {}
        self._placed_for: object = None

    def paint(
        self, painter: QPainter, map_: Map, places: TokenPlaces, camera: Camera, without: Collection[str] = ()
    ) -> None:
        """Paints the tokens that are in view, except those whose ids are in `without`."""
        key = (
            camera.scale,
            camera.density,
            camera.emphasis,
            map_.rules,
            map_.house_rules,
            set(map_.pictures),
        )
        earlier = self._placed if key == self._placed_for else {}
        self._placed_for, self._placed = key, {}
        near, pixels = QRectF(*camera.visible.grown(1)), camera.scale * camera.density
        left, top = camera.origin
        unscaled = camera.density == 1 and not _is_svg(painter)
        for token, disc in places:
            if token.id in without or not near.intersects(disc):
                continue
            kept = earlier.get(token.id)
            if kept and kept[:2] == (token, disc):
                placed = kept[2]
            else:
                centre, width = disc.center() * pixels, disc.width() * pixels
                placed = _place_sprite(self._sprite, map_, token, centre, width, camera)
            self._placed[token.id] = token, disc, placed
            if unscaled and placed.opacity == 1:
                painter.drawImage(left + placed.corner[0], top + placed.corner[1], placed.image)
            else:
                _paint_placed(painter, placed, camera.origin, camera.density)
            if token.elevation:
                _paint_elevation(painter, map_, token, on_screen(disc, camera), camera)

    def draw_sprites(self, map_: Map, places: TokenPlaces, camera: Camera) -> Iterator[None]:
        """Draws, one at each step, the sprites that `paint` would need."""
        near, pixels = QRectF(*camera.visible.grown(1)), camera.scale * camera.density
        for token, disc in places:
            if near.intersects(disc):
                _place_sprite(self._sprite, map_, token, QPointF(), disc.width() * pixels, camera)
                yield

    def _sprite(self, face: Face, pixels: int, badge: int) -> QImage:
        return self._sprites.get(token_sprite, face, pixels, badge, cache=self._sprites)


def paint_token(
    painter: QPainter, map_: Map, token: Token, box: QRectF, camera: Camera, opacity: float = 1
) -> None:
    """Paints one token in a box of the view, such as a token that is being dragged or that glides."""
    centre, width = box.center() * camera.density, box.width() * camera.density
    placed = _place_sprite(_lone_sprite, map_, token, centre, width, camera)
    _paint_placed(painter, placed._replace(opacity=placed.opacity * opacity), (0, 0), camera.density)
    _paint_elevation(painter, map_, token, box, camera)


def paint_face(painter: QPainter, face: Face, box: QRectF, density: float) -> None:
    """Paints a token's face in a box of a list or a card."""
    placed = _PlacedSprite.of(_lone_sprite, face, box.center() * density, box.width() * density)
    _paint_placed(painter, placed, (0, 0), density)


def _lone_sprite(face: Face, pixels: int, badge: int) -> QImage:
    return cached_image(token_sprite, face, pixels, badge)


def _place_sprite(
    sprites: _SpriteSource, map_: Map, token: Token, centre: QPointF, width: float, camera: Camera
) -> _PlacedSprite:
    face = face_of(map_, token)
    if token.hidden:
        face = face._replace(badges=("mdi6.incognito", *face.badges))
    badge = max(camera.scale * 0.36, _BADGE_PIXELS * camera.emphasis**0.6) * camera.density
    return _PlacedSprite.of(
        sprites, face, centre, width, round(badge) if face.badges else 0, opacity_of(map_, token)
    )


def opacity_of(map_: Map, token: Token) -> float:
    """Returns a token's opacity. One that is down and out must not look like one that fights on."""
    status = Status(token, rules_of(map_))
    if not token.health.dead:
        if status.having("absent"):
            return _GHOST
        if is_down(status):
            return _DOWN
    return 0.6 if token.hidden or token.beneath else 1


def _is_svg(painter: QPainter) -> bool:
    return painter.paintEngine().type() == QPaintEngine.Type.SVG


def _paint_placed(painter: QPainter, placed: _PlacedSprite, origin: tuple[int, int], density: float) -> None:
    """Paints a token's sprite or, in an SVG, its outlines."""
    (x, y), side, opacity = placed.corner, placed.image.width() / density, painter.opacity()
    painter.setOpacity(opacity * placed.opacity)
    if _is_svg(painter):
        centre = (placed.centre + QPointF(*origin)) / density
        paint_outlines(painter, placed.face, centre, placed.width / density, placed.badge / density)
    else:
        painter.drawImage(
            QRectF((origin[0] + x) / density, (origin[1] + y) / density, side, side), placed.image
        )
    painter.setOpacity(opacity)


def _paint_elevation(painter: QPainter, map_: Map, token: Token, box: QRectF, camera: Camera) -> None:
    if token.elevation and camera.scale >= 12:
        text = ("↑" if token.elevation > 0 else "↓") + height_text(abs(token.elevation), rules_of(map_))
        marks.pill(painter, box.topRight(), text, max(9 * camera.emphasis, camera.scale * 0.2), marks.CREAM)
