"""What the players read on the board: glides, the turn order, rolls, conditions and miniatures."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QContextMenuEvent, QImage, QPainter
from PySide6.QtWidgets import QApplication

from masume.core.game.health_actions import ChangeHitPoints
from masume.core.game.move_actions import ForceMove
from masume.core.model.fight import Fight
from masume.core.play.preview import Focus, TacticalPreview
from masume.core.rules.loading import load_ruleset
from masume.core.rules.referee import Referee
from masume.core.vision.players_copy import PlayersCopy
from masume.gui.play.log_view import LogView
from masume.gui.player_view.captions import fitting, round_title, turns_of
from masume.gui.player_view.glides import glides_between
from masume.gui.render.borders import Border
from masume.gui.render.camera import Camera
from masume.gui.render.overlays import paint_range
from masume.gui.render.tokens import TokenPainter, token_places, token_under
from support.board import board, pixels, seen
from support.driver import RIGHT, mid
from support.scenes import fighter, scene, token, under_way

PLAIN = {"style": "symbols"}
WALL = [{"points": [[6, 0], [6, 7]]}]


def copy_of(map_):
    return PlayersCopy().of(Referee(map_))


def glides(map_, **places):
    before = copy_of(map_)
    after = copy_of(map_.put(*(replace(map_.tokens[name], at=at) for name, at in places.items())))
    return {
        name: glide.path for name, glide in glides_between(Referee(before), before, after, Focus()).items()
    }


def test_a_glide_goes_round_a_wall_and_a_rider_goes_with_its_mount():
    paths = glides(scene(token("a", 4, 2), token("r", 4, 2, mount="a"), walls=WALL), a=(8, 2), r=(8, 2))
    assert paths["a"] == paths["r"] and max(y for _x, y in paths["a"]) >= 7


def test_a_glide_neither_bends_round_a_hidden_enemy_nor_uses_an_unfound_door():
    assert (3, 1) in glides(scene(token("a", 1, 1), token("b", 3, 1, "enemy", hidden=True)), a=(5, 1))["a"]
    door = {"kind": "secret-door", "points": [[6, 7], [6, 10]]}
    assert glides(scene(token("a", 4, 8), walls=[*WALL, door]), a=(8, 8)) == {}


def test_an_enemy_glides_only_where_it_is_seen():
    cast = token("a", 1, 1), token("near", 3, 3, "enemy"), token("far", 9, 1, "enemy")
    map_ = scene(*cast, walls=WALL, options={"fog": "sight"})
    assert set(glides(map_, near=(3, 6), far=(4, 1))) == {"near"}


def test_it_glides_through_the_planned_waypoints_and_repaints_only_round_the_token(gm):
    shown = board(gm.open(scene(token("a", 1, 1), options=PLAIN)))
    gm.press(mid(1, 1))
    gm.hover(mid(1, 7))
    gm.keys("Space")
    gm.hover(mid(9, 1))
    gm.release(mid(9, 1))
    player_scene, boxes = shown.scene, []
    assert (1, 7) in player_scene.glides["a"].path
    player_scene.advance(0.6)
    before = pixels(shown.grab().toImage())
    player_scene.partly_changed.connect(boxes.extend)
    player_scene.advance(0.1)
    rows, columns = np.nonzero((pixels(shown.grab().toImage()) != before).any(axis=2))
    assert len(rows) and all(
        any(box.contains(x, y) for box in boxes) for x, y in zip(columns, rows, strict=True)
    )
    assert max(box.width() for box in boxes) < shown.width() / 3


def test_a_teleport_does_not_glide(gm):
    shown = board(gm.open(scene(token("a", 1, 1), options=PLAIN)))
    for how, goal in (("teleport", (8, 1)), ("slide", (4, 1))):
        gm.workspace.submit(ForceMove(token="a", how=how, to=goal))
        assert bool(shown.scene.glides) == (how == "slide")


@pytest.mark.parametrize(
    ("enemy_hp", "shown"), [("none", ("", None)), ("rough", ("", 0.5)), ("exact", ("7/20", 0.35))]
)
def test_the_order_gives_enemy_hit_points_as_the_map_allows(enemy_hp, shown):
    orc = fighter("orc", 3, 3, "enemy") | {"health": {"hp": 7, "max_hp": 20}}
    map_ = scene(fighter("a", 1, 1), orc, fight=under_way("orc", "a"), options={"enemy_hp": enemy_hp})
    assert [turn[1:5] for turn in turns_of(copy_of(map_))] == [
        ("orc", *shown, True),
        ("a", "20/20", 1, False),
    ]


def test_an_enemy_that_is_down_leaves_the_order_and_a_hero_stays():
    down = {"health": {"hp": 0, "max_hp": 20}}
    cast = token("orc", 3, 3, "enemy"), token("a", 1, 1) | down, token("imp", 5, 5, "enemy") | down
    map_ = scene(*cast, fight=under_way("orc", "a", "imp"), rules="arianrhod")
    assert [turn.name for turn in turns_of(copy_of(map_))] == ["orc", "a"]


def test_the_order_shows_a_dying_hero_as_the_gm_sees_it():
    dying = token("a", 1, 1) | {"health": {"hp": 0, "max_hp": 49, "wounds": 3, "failures": 2}}
    (turn,) = turns_of(copy_of(scene(dying, fight=under_way("a"), rules="dnd4e-house")))
    assert turn.hp == "−3/49 ✗✗"


def test_the_round_is_named():
    fights = Fight(), Fight(round=1, ambush=True), Fight(round=1)
    assert [round_title(each, load_ruleset("dnd5e")) for each in fights] == [
        "Turn order",
        "Surprise round",
        "Round 1",
    ]


def test_an_engagement_shows_unless_the_other_is_hidden(gm):
    shots = []
    for foes in ([], [token("b", 5, 4, "enemy", hidden=True)], [token("b", 5, 4, "enemy")]):
        shown = board(gm.open(scene(token("a", 4, 4), *foes, rules="arianrhod", options=PLAIN)))
        shots.append(seen(gm).pixelColor(shown.camera.point((3.93, 4.5)).toPoint()))
    assert shots[0] == shots[1] != shots[2]


def test_an_order_too_long_for_the_screen_begins_with_the_active_turn():
    assert fitting([10] * 5, 3, room=50, more=5) == [0, 1, 2, 3, 4]
    assert fitting([10] * 5, 3, room=38, more=5) == [3, 4, 0]
    assert fitting([90, 10], 0, room=38, more=5) == [0]


def test_a_hidden_creatures_place_in_the_order_changes_no_pixel(gm):
    cast, shots = [fighter("a", 1, 1), fighter("b", 5, 5, "enemy")], []
    for hidden in (None, True, False):
        spy = [] if hidden is None else [fighter("spy", 9, 9, "enemy", hidden=hidden)]
        board(gm.open(scene(*cast, *spy, fight=under_way("a", *["spy"] * len(spy), "b"), options=PLAIN)))
        shots.append(pixels(seen(gm))[:40])
    assert np.array_equal(shots[0], shots[1]) and not np.array_equal(shots[0], shots[2])


def test_a_hidden_creatures_turn_looks_like_the_next_heros(gm):
    shots = []
    for spy in ([], [fighter("spy", 9, 9, "enemy", hidden=True)]):
        order = under_way("a", *["spy"] * len(spy), "b")
        board(gm.open(scene(fighter("a", 1, 1), fighter("b", 5, 5), *spy, fight=order, options=PLAIN)))
        gm.keys("N")
        shots.append(seen(gm))
    assert gm.workspace.tab.selection == ("spy",) and shots[0] == shots[1]


def test_a_public_roll_shows_for_a_while_and_a_secret_one_never(gm):
    shown = board(gm.open(scene(token("a", 1, 1), options=PLAIN)))
    before = seen(gm)
    for typed in ("S2d6", "2d6"):
        gm.keys("R", "Ctrl+A")
        gm.type(typed)
        gm.keys("Return")
        assert (seen(gm) == before) == typed.startswith("S")
    shown.scene.rolls.timer.start(0)
    gm.qtbot.waitUntil(lambda: seen(gm) == before)


@pytest.mark.parametrize("name", ["Turn order", "Grid", "Rule marks on every square"])
def test_each_switch_changes_the_board(gm, name):
    bushes = {"legend": {".": "none", "b": "small-soft"}, "rows": ["...b" * 4] * 10}
    board(
        gm.open(
            scene(
                fighter("a", 1, 1),
                fight=under_way("a"),
                layers={"obstacle": bushes},
                options={"fog_chosen": True},
            )
        )
    )
    before = seen(gm)
    gm.find_button(name).click()
    assert seen(gm) != before


def test_a_miniature_is_only_a_ring_and_still_sees(gm):
    board(gm.open(scene(options=PLAIN)))
    empty = seen(gm)
    board(gm.open(scene(token("a", 4, 4), options={**PLAIN, "fog": "sight"})))
    gm.click(mid(4, 4), button=RIGHT)
    gm.choose("Stands for a real miniature")
    gm.workspace.select([])
    x, y = gm.window.board.window.camera.point(mid(4, 4)).toPoint().toTuple()
    assert gm.map.tokens["a"].miniature
    assert seen(gm).pixelColor(x, y) == empty.pixelColor(x, y) != QColor("black")
    rim = gm.window.board.window.camera.point((4.2, 4.2)).toPoint()
    assert seen(gm).pixelColor(rim) != empty.pixelColor(rim)


def painted(paint, size=(400, 300)):
    image = QImage(*size, QImage.Format.Format_RGB32)
    image.fill(0)
    with QPainter(image) as painter:
        paint(painter, Camera((4, 3), 50, *size))
    return pixels(image)


def test_the_swallowed_lie_small_on_their_swallower_and_can_be_picked_there(themed):
    eaten = token("a", 0, 0, conditions=[{"name": "swallowed", "source": "worm"}])
    places = token_places(scene(eaten, token("worm", 4, 4, "enemy", size="huge"), rules="dnd4e-house"))
    last, disc = places[-1]
    assert last.id == "a" and disc.width() < 0.7 and QRectF(4, 4, 3, 3).contains(disc)
    assert [token_under(places, spot).id for spot in (disc.center().toTuple(), (5.5, 5))] == ["a", "worm"]


@pytest.mark.parametrize(("side", "on_top"), [("enemy", "ogre"), ("party", "a")])
def test_a_foe_that_is_down_lies_under_one_that_stands_over_it(side, on_top):
    fallen = token("a", 4, 4, side, health={"hp": 0, "max_hp": 9})
    map_ = scene(fallen, token("ogre", 4, 4, "enemy", size="large"), rules="kijin", options={"fog": "off"})
    for shown in (map_, PlayersCopy().of(Referee(map_))):
        assert token_under(token_places(shown), (4.6, 4.6)).id == on_top


def test_one_that_is_removed_from_play_is_a_ghost(themed):
    def brightest(*conditions):
        map_ = scene(token("a", 1, 1, conditions=list(conditions)), rules="dnd4e-house")
        return painted(
            lambda painter, camera: TokenPainter().paint(painter, map_, token_places(map_), camera)
        ).max()

    assert 40 < brightest("removed") < 100 < brightest("prone")


def test_a_border_fills_its_squares_and_lines_only_their_outside():
    ring = Border({(x, y) for x in range(1, 4) for y in range(1, 4)} - {(2, 2)})
    filled = painted(lambda painter, camera: ring.fill(painter, camera, QColor("white")))
    assert filled.all(axis=2).sum() == 8 * 50 * 50
    lined = painted(lambda painter, camera: ring.stroke(painter, camera, QColor("white"), 4))[:, :, 0] == 255
    assert [lined[125, x] for x in (50, 75, 100, 125, 150, 200)] == [1, 0, 1, 0, 1, 1] and not lined[75, 100]


@pytest.mark.parametrize(("kind", "is_lined"), [("door", False), ("secret-door", True)])
@pytest.mark.parametrize("is_upright", [False, True])
def test_the_outline_of_a_move_hides_no_door(themed, kind, is_lined, is_upright):
    lines = [("wall", 0, 2), (kind, 2, 3), ("wall", 3, 40)]
    walls = [
        {
            "id": f"w{start}",
            "kind": each,
            "points": [[3, at] if is_upright else [at, 3] for at in (start, end)],
        }
        for each, start, end in lines
    ]
    map_ = scene(fighter("a", 1, 1), walls=walls, width=40, height=40, fight=under_way("a"))
    preview = TacticalPreview().consider(Referee(map_), Focus("a"))
    bright = painted(lambda painter, camera: paint_range(painter, camera, preview, 0)).max(axis=2) > 200
    along = bright[:, 150] if is_upright else bright[150]
    assert along[75] and along[125] == is_lined


def test_the_log_is_exported_and_copied_as_the_players_unless_the_gm_asks(gm, monkeypatch, tmp_path):
    gm.open(scene(fighter("a", 1, 1), fighter("spy", 5, 5, "enemy", hidden=True)))
    gm.workspace.submit(ChangeHitPoints(tokens=("spy", "a"), text="-1d1+2"))
    gm.answer_file_dialogs(monkeypatch, path := tmp_path / "log.txt")
    gm.window.commands["fight-log"].trigger()
    assert path.read_text() == "a takes damage [3]\n"
    gm.window.commands["fight-gm-log"].trigger()
    assert "spy takes damage" in path.read_text()
    view = gm.window.findChild(LogView)
    gm.qtbot.waitUntil(lambda: bool(view.entries))
    at = next(view.shown())[1].center().toPoint()
    view.contextMenuEvent(QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at))
    gm.choose("Copy")
    assert QApplication.clipboard().text() == "a takes damage [3]"


def test_a_mixed_group_is_named_for_each_kind_in_it():
    kinds = {"b": "Skeleton", "c": "Skeleton", "d": "Ghoul"}
    foes = (token(key, 3, y, "enemy") | {"name": name} for y, (key, name) in enumerate(kinds.items()))
    fight = under_way("b")
    fight["order"][0]["tokens"] = list(kinds)
    assert [turn[1:3] for turn in turns_of(copy_of(scene(*foes, fight=fight)))] == [("Skeleton, Ghoul", "×3")]
