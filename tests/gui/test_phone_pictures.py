"""The pictures that phones and browser boards are sent show the map, and nothing that is not known."""

import gc
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QColor, QImage

from masume.core.editing.document import Document
from masume.core.editing.drawing.shape_edits import add_shape, new_shape, rectangle
from masume.core.model.features import Feature, Picture
from masume.core.model.grid import Rect
from masume.core.model.ink import InkStroke
from masume.core.model.layers import Surface
from masume.core.model.map import Map
from masume.core.model.shapes import SHAPE_KINDS
from masume.core.model.sheet import Condition
from masume.core.vision.explored import with_revealed
from masume.gui.player_view.framing import CameraPreset, ScreenMetrics
from masume.gui.player_view.player_scene import PlayerScene
from masume.gui.player_view.preferences import BoardOptions
from masume.gui.render.export import to_pillow
from masume.gui.render.map_changes import withdrawn_areas
from masume.gui.render.render_queue import RenderQueues
from masume.gui.render.renderer import draw_picture, look_of
from masume.gui.table.board_frames import BoardFrames
from masume.gui.table.floor_tiles import FloorTiles, TileCaches
from masume.gui.table.picture_store import PictureStore
from masume.gui.table.pictures import LARGEST_VIEW, TablePictures, Viewport
from support.pictures import encoded
from support.seat_pictures import decoded, laid, settle, shown
from support.secrets import SECRETS, SETTINGS, UNSEEN_FLOORS, World, pair
from support.sketch import wall
from support.storeys import GALLERY, house, with_gallery
from support.table import foe, hero

KEY = b"0123456789abcdef"
FIRST_TILE = Rect(0, 0, 8, 8)


@pytest.fixture(scope="module")
def render_queues(themed):
    yield (made := RenderQueues())
    made.stop()


@pytest.fixture
def pictures(render_queues):
    yield (made := TablePictures(render_queues, KEY))
    made.stop()


def copy_of(map_, **options):
    return Document(replace(map_, options=replace(map_.options, **options))).players_map


def half_explored(map_):
    """Returns the players' copy of a map of which the first six columns are known."""
    return copy_of(with_revealed(map_, Rect(0, 0, 6, 8), True), fog="manual")


def unencoded(render_queues, copy):
    image = FloorTiles(copy, 0, TileCaches(render_queues.art_cache)).ground_image(FIRST_TILE, 32)
    return np.asarray(to_pillow(image))


def colour(colours, x, y, pixels=32):
    return colours[int(y * pixels), int(x * pixels)]


def test_a_phone_shows_in_the_dark_what_the_board_does(pictures):
    copy = World(1, "dark", "drawn", "square").table().document.players_map
    copy = replace(copy, tokens={}, fog=replace(copy.fog, greys=()))
    board = np.asarray(to_pillow(draw_picture(copy, look_of(copy), 32))).astype(int)
    phone = laid(pictures, shown(pictures, copy), copy.bounds)
    explored = np.s_[:, : 6 * 32]
    assert np.abs(phone - board)[explored].mean() < 4 < 40 < board[explored].mean()


@pytest.mark.parametrize("secret", [*SECRETS, *UNSEEN_FLOORS])
def test_a_secret_changes_no_picture_of_a_phone(pictures, secret):
    number = [*SECRETS, *UNSEEN_FLOORS].index(secret)
    for setting in (SETTINGS[number % 8], SETTINGS[(number + 6) % 8]):
        copies = [table.document.players_map for table in pair(secret, setting, number)]
        plain, changed = ((shown(pictures, copy), pictures.tokens(copy, 0)) for copy in copies)
        assert plain == changed and plain[0].tiles


def test_what_the_party_sees_changes_the_pictures(pictures):
    table = World(1, "bright", "drawn", "square").table()
    shut = shown(pictures, table.document.players_map)
    opened = shown(pictures, table.swing("door").document.players_map)
    assert set(shut.tiles) == {(0, 0)} and set(opened.tiles) == {(0, 0), (1, 0)}
    assert shut.tiles[0, 0] != opened.tiles[0, 0] and shut.shade != opened.shade


def crossing(kind, bend=None):
    """Returns a shape that runs from the left into the fog, and turns aside at `bend`."""
    if new_shape(kind, rectangle((0, 0), (1, 1))).closed:
        far = [(bend, 2), (bend + 1, 0.5), (bend + 2, 7.5), (bend, 6)] if bend else [(14, 2), (14, 6)]
        return new_shape(kind, [(1, 2), *far, (1, 6)], form="straight")
    return new_shape(kind, [(0, 4), (bend, 4), (bend + 2, 7)] if bend else [(0, 4), (15, 4)], form="straight")


@pytest.mark.parametrize("kind", ["bridge", "river", "hull", "road", "plateau", "pier", "water", "roof"])
def test_a_shape_that_is_known_beyond_the_fog_is_black_there(render_queues, kind):
    copy = half_explored(add_shape(Map.blank(16, 8), crossing(kind)))
    assert max(shape.area.right for shape in copy.shapes.values()) > 7
    tile = unencoded(render_queues, copy)
    assert not tile[:, 6 * 32 :].any() and tile[:, : 5 * 32].any(axis=2).mean() > 0.99


@pytest.mark.parametrize(
    ("kind", "style"),
    [*((kind, "") for kind in SHAPE_KINDS if kind != "wall"), ("bridge", "rope"), ("bridge", "stone")],
)
def test_how_ground_runs_on_in_the_fog_changes_no_byte(render_queues, kind, style):
    """The shape bends, or ends, as near to the explored ground as it can without showing there."""

    def tile_and_board(shape):
        shape = replace(shape, style=style, level=1 if kind == "plateau" else shape.level)
        copy = half_explored(add_shape(Map.blank(16, 8), shape))
        board = to_pillow(draw_picture(copy, look_of(copy), 16))
        return unencoded(render_queues, copy).tobytes(), board.tobytes()

    straight = crossing(kind)
    near = 6.2 + {"plateau": 0.55, "hull": 0.25}.get(kind, 0 if straight.closed else straight.width * 0.45)
    ending = replace(straight, points=tuple((min(x, near), y) for x, y in straight.points))
    usual, bent_in_view = tile_and_board(straight), tile_and_board(crossing(kind, 4))
    assert usual == tile_and_board(crossing(kind, near)) == tile_and_board(ending)
    assert usual[0] != bent_in_view[0] and usual[1] != bent_in_view[1]


def test_the_board_keeps_its_art_when_two_pieces_of_a_shape_join_but_not_when_it_is_taken_away():
    map_ = with_revealed(add_shape(Map.blank(16, 8), crossing("river")), Rect(12, 0, 4, 8), True)
    apart, joined = half_explored(map_), half_explored(with_revealed(map_, Rect(6, 0, 6, 8), True))
    assert (len(apart.shapes), len(joined.shapes)) == (2, 1) and not withdrawn_areas(apart, joined)
    assert withdrawn_areas(joined, replace(joined, shapes={}))


def test_a_wall_at_the_edge_of_the_fog_shows_whole_and_nothing_behind_it(render_queues):
    tile = unencoded(render_queues, half_explored(Map.blank(16, 8).put(wall("w", (6, 0), (6, 8)))))
    assert tile[:, int(6.1 * 32)].mean() > 40 and not tile[:, int(6.35 * 32) :].any()


def test_tiles_do_not_tell_the_size_of_the_map(pictures):
    small, large = (half_explored(Map.blank(width, 8)) for width in (15, 40))
    assert shown(pictures, small, Rect(0, 0, 40, 20)) == shown(pictures, large, Rect(0, 0, 40, 20))


def test_without_fog_a_roof_hides_the_ground_and_the_tokens_beneath_it(pictures):
    corners = rectangle((2, 2), (6, 6))
    hut = add_shape(Map.blank(8, 8), new_shape("room", corners))
    hut = add_shape(hut, new_shape("roof", corners, overhead=True)).put(hero("a", (0, 0)), foe("b", (3, 3)))
    outside, inside = copy_of(hut, fog="off"), copy_of(hut.put(hero("a", (4, 4))), fog="off")
    from_outside = shown(pictures, outside)
    assert colour(laid(pictures, from_outside, FIRST_TILE, ["ground"]), 4, 4).max() < 4
    assert colour(laid(pictures, from_outside, FIRST_TILE), 3.3, 3).max() > 40
    assert colour(laid(pictures, shown(pictures, inside), FIRST_TILE, ["ground"]), 4.4, 4.4).max() > 40
    assert [set(pictures.tokens(copy, 0)) for copy in (outside, inside)] == [{"a"}, {"a", "b"}]


def test_an_opening_shows_the_floor_beneath_and_who_stands_there(pictures):
    map_ = with_gallery(house()).put(hero("a", (9, 3), floor=1), foe("b", (6, 6)))
    surface = map_.painted.surface.copy()
    surface[GALLERY.slices] = Surface.WATER_3
    dry = copy_of(replace(map_, shapes={}), fog="off")
    flooded = copy_of(replace(map_, shapes={}).with_layer("surface", surface), fog="off")
    before, after = (laid(pictures, shown(pictures, copy, floor=1), map_.bounds) for copy in (dry, flooded))
    assert np.abs(colour(after, 6.5, 6.5) - colour(before, 6.5, 6.5)).max() > 20
    assert np.abs(colour(after, 10.5, 6.5) - colour(before, 10.5, 6.5)).max() < 8
    assert pictures.tokens(dry, 1)["b"].picture != pictures.tokens(dry, 0)["b"].picture


def test_labels_and_ink_lie_over_the_shade(pictures):
    stroke = InkStroke("i1", ((9, 4), (14, 4)), "#ff0000")
    seat = shown(
        pictures, half_explored(Map.blank(16, 8).put(Feature("f1", "label", (2, 2), "Well"), stroke))
    )
    assert seat.tiles[0, 0].over and seat.tiles[1, 0].ground is None
    red, green, _blue = colour(laid(pictures, seat, Rect(0, 0, 16, 8)), 12, 4)
    assert red > 150 > green


def test_a_move_over_known_ground_changes_the_shade_and_no_tile(pictures):
    table = World(1, "dark", "drawn", "square").table().place("a", (2, 3)).place("a", (4, 3))
    before = shown(pictures, table.document.players_map)
    after = shown(pictures, table.place("a", (2, 3)).document.players_map)
    assert after.tiles == before.tiles and after.shade.picture != before.shade.picture
    assert after.shade.grey


def test_the_steps_are_the_same_whatever_is_cached_and_the_shade_comes_first(pictures):
    copy, steps = World(1, "dark", "drawn", "square").table().swing("door").document.players_map, []
    pictures.changed.connect(lambda seat: steps.append(pictures.of(seat)))
    shown(pictures, copy)
    shown(pictures, copy)
    assert [len(step.tiles) for step in steps] == [0, 2, 2, 2] * 2 and steps[:4] == steps[4:]
    assert steps[0].shade


def test_newly_seen_ground_is_sent_before_tiles_that_it_only_touches_up(pictures):
    map_ = add_shape(Map.blank(24, 8), new_shape("river", [(0, 4), (23, 4)], form="straight"))
    map_ = map_.put(Feature("f1", "prop", (12, 1), prop="altar"))
    first, second = (
        copy_of(with_revealed(each, Rect(0, 0, known, 8), True), fog="manual")
        for each, known in ((replace(map_, features={}), 17), (map_, 20))
    )
    before, steps = shown(pictures, first).tiles, []
    pictures.changed.connect(lambda seat: steps.append(pictures.of(seat).tiles))
    pictures.show("seat", second, 0, Viewport(map_.bounds, 32))
    settle(pictures)
    changed = [[place for place in tiles if tiles[place] != before[place]] for tiles in steps]
    assert changed[:4] == [[], [(2, 0)], [(2, 0)], [(1, 0), (2, 0)]]


def test_a_draft_shows_just_the_newly_seen_ground_until_the_sharp_tile_comes(pictures, monkeypatch):
    def encode_and_keep(image, kind):
        picture = encode(image, kind)
        before_encoding[picture.name] = np.asarray(to_pillow(image, "RGBA"))
        return picture

    encode, before_encoding = pictures.store.encode, {}
    monkeypatch.setattr(pictures.store, "encode", encode_and_keep)
    map_ = Map.blank(8, 8)
    first, second = (
        copy_of(with_revealed(map_, Rect(0, 0, known, 8), True), fog="manual") for known in (3, 6)
    )
    old, steps = shown(pictures, first).tiles[0, 0], []
    pictures.changed.connect(lambda seat: steps.append(pictures.of(seat).tiles[0, 0]))
    pictures.show("seat", second, 0, Viewport(FIRST_TILE, 32))
    settle(pictures)
    shaded, drafted, sharp = steps
    assert shaded == old and (old.seen, drafted.seen) == ("11100000" * 8, "11111100" * 8)
    assert drafted.ground == old.ground and sharp.ground != old.ground and sharp.draft is None
    draft = np.asarray(to_pillow(decoded(pictures, drafted.draft), "RGBA"))
    assert (draft[:, 3 * 16 : 6 * 16 - 2, 3] == 255).all() and draft[:, 4 * 16, 1].mean() > 80
    assert not draft[:, : 2 * 16, 3].any() and not draft[:, 6 * 16 :, 3].any()
    # Lossy WebP turns transparent black into faint colours, more so at its quickest setting. They are made
    # from what it is given, so that is what must be blank.
    assert not before_encoding[drafted.draft][:, 6 * 16 :].any()


def test_a_draft_has_about_the_colours_of_the_art_and_nothing_of_the_unexplored(render_queues):
    props = (
        Feature("t", "prop", (1, 1), prop="tree", size=(3, 3)),
        Feature("c", "prop", (4, 6), prop="chest"),
    )
    copy = half_explored(Map.blank(8, 8).put(*props))
    tiles = FloorTiles(copy, 0, TileCaches(render_queues.art_cache))
    seen = tiles.levels(FIRST_TILE) > 0
    draft = np.asarray(to_pillow(tiles.draft_image(FIRST_TILE, Rect(0, 0, 6, 8), seen), "RGBA"))
    assert not draft[~seen].any() and not seen[:, 6 * 16 :].any()
    full = np.asarray(to_pillow(tiles.ground_image(FIRST_TILE, 16)))
    drafted, drawn = (each[..., :3].reshape(8, 16, 8, 16, 3).mean(axis=(1, 3)) for each in (draft, full))
    assert np.abs(drafted - drawn).mean() < 3
    for x, y in ((2, 2), (4, 6)):
        assert np.abs(drafted[y, x] - drawn[y, x]).max() < np.abs(drafted[y, x] - drawn[6, 1]).max()


def test_old_tiles_stay_through_a_step_but_not_into_another_scene(pictures):
    first, second = (copy_of(Map.blank(8, 8), fog="off", setting=each) for each in ("wilderness", "dungeon"))
    old = shown(pictures, first)
    pictures.show("seat", second, 0, Viewport(FIRST_TILE, 32))
    assert pictures.of("seat") == old
    pictures.show("seat", first, 0, Viewport(FIRST_TILE, 32), scene="another")
    assert not pictures.of("seat").tiles
    settle(pictures)
    assert pictures.of("seat") == old


@pytest.mark.parametrize("area", [Rect(-5000, -5000, 10_200, 10_200), Rect(9000, 9000, 0, 0)])
def test_a_viewport_is_bounded(pictures, area):
    seat = shown(pictures, copy_of(Map.blank(200, 200), fog="off", style="symbols"), area, pixels=999)
    sides = {decoded(pictures, tile.ground).width() for tile in seat.tiles.values()}
    assert len(seat.tiles) <= (LARGEST_VIEW // 8 + 1) ** 2 and sides == ({256} if area.width else set())


def test_a_name_follows_from_the_bytes_and_the_key_and_lasts_while_it_is_held(themed):
    image = QImage(8, 8, QImage.Format.Format_RGB32)
    image.fill(QColor("teal"))
    store = PictureStore(KEY)
    picture = store.encode(image, "ground")
    name = picture.name
    assert store.encode(image.copy(), "ground") is picture is store.get(name)
    assert PictureStore(b"another key").encode(image, "ground").name != name
    del picture
    gc.collect(0)
    assert store.get(name) is None


def test_a_sprite_tells_neither_an_id_nor_the_corners_of_a_portrait(pictures):
    def sprite(token, *more):
        return pictures.tokens(copy_of(Map.blank(4, 4).put(token, *more), fog="off"), 0)[token.id].picture

    assert sprite(replace(foe("t7"), name="")) == sprite(replace(foe("t9"), name=""))
    assert sprite(foe("b")) != sprite(foe("b", (2, 1), Condition("prone")))
    portraits = []
    for corner in ("red", "blue"):
        image = Image.new("RGB", (200, 200), "green")
        image.paste(corner, (0, 0, 16, 16))
        portrait = Picture.of(encoded(image, "PNG"), image.size)
        portraits.append(sprite(foe("b", picture=portrait.id), portrait))
    assert portraits[0] == portraits[1] != sprite(foe("b"))


def test_a_browser_board_gets_the_finished_scene_its_handouts_and_nothing_in_a_blackout(
    render_queues, pictures, qtbot
):
    scene = PlayerScene(render_queues, BoardOptions())
    scene.fit_to(ScreenMetrics(280, 160), BoardOptions())
    scene.begin(copy_of(Map.blank(14, 8).put(hero()), fog="off"), CameraPreset())
    frames = BoardFrames(scene, pictures.store)

    def frame():
        qtbot.waitUntil(lambda: not frames.busy)
        return frames.frame

    assert frame() is None
    frames.watch(True)
    of_map = frame()
    assert of_map.rect == (0, 0, 14, 8) and scene.renderer.complete
    assert pictures.store.get(of_map.picture).media_type == "image/jpeg"
    sent, still = (
        np.asarray(to_pillow(each)).astype(int) for each in (decoded(pictures, of_map.picture), scene.still())
    )
    assert np.abs(sent - still).mean() < 4
    handout = QImage(28, 16, QImage.Format.Format_RGB32)
    handout.fill(QColor("red"))
    scene.hand_out(handout)
    assert frame().rect is None and decoded(pictures, frames.frame.picture).pixelColor(140, 80).red() > 240
    scene.hand_out(None)
    scene.black_out(True)
    assert frames.frame is None and frame() is None
    scene.black_out(False)
    assert frame() == of_map
    frames.stop()
