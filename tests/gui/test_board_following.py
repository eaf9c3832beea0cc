"""The board follows a step after the GM's window has answered, and nobody can read it out of date."""

from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication

from masume.core.game.move_actions import Move
from masume.core.game.turn_actions import EndTurn
from masume.core.vision.players_copy import PlayersCopy
from masume.gui.render.chunks import Chunks
from support.board import board, seen
from support.scenes import fighter, scene, token, under_way

PLAIN = {"style": "symbols"}


def hide(gm, name):
    gm.workspace.document.do("Hide", lambda map_: map_.put(replace(map_.tokens[name], hidden=True)))


@pytest.fixture
def shown(gm):
    return board(gm.open(scene(token("a", 1, 1), token("b", 4, 1, "enemy"), options=PLAIN)))


def test_the_gms_map_is_painted_without_waiting_for_the_copy(gm, shown, qtbot, monkeypatch):
    seen(gm)
    copies, of_vision = [], PlayersCopy.of_vision
    monkeypatch.setattr(PlayersCopy, "of_vision", lambda *each: copies.append(each) or of_vision(*each))
    hide(gm, "b")
    gm.canvas.grab()
    assert not copies
    qtbot.waitUntil(lambda: "b" not in gm.window.board.scene_so_far.map.tokens)
    assert copies


def test_a_reader_who_comes_sooner_gets_the_new_state(gm, shown):
    hide(gm, "b")
    assert list(gm.window.board.scene.map.tokens) == ["a"]
    hide(gm, "a")
    assert not shown.scene.map.tokens


@pytest.mark.parametrize("blacked_out", [False, True])
def test_a_paint_that_comes_sooner_holds_nothing_that_was_just_hidden(gm, shown, blacked_out):
    before = seen(gm)
    gm.window.board.black_out(blacked_out)
    hide(gm, "b")
    if blacked_out:
        gm.window.board.black_out(False)
    at_once = shown.grab().toImage()
    assert before != at_once == seen(gm)


def test_a_freeze_keeps_the_step_just_before_it(gm, shown):
    hide(gm, "b")
    gm.window.board.freeze(True)
    hide(gm, "a")
    assert list(gm.window.board.scene.map.tokens) == ["a"]


def test_a_turn_among_the_unseen_leaves_the_very_same_copy_and_prepares_no_ground(gm, monkeypatch):
    cast = fighter("x", 5, 5, "enemy", hidden=True), fighter("y", 6, 5, "enemy", hidden=True)
    board(gm.open(scene(*cast, fighter("a", 1, 1), fight=under_way("x", "y", "a"), options=PLAIN)))
    seen(gm)
    gm.finished()
    copy = gm.workspace.document.players_map
    monkeypatch.delattr(Chunks, "prepare")
    assert gm.workspace.submit(EndTurn()).changed
    gm.canvas.grab()
    assert gm.window.board.scene.map is copy
    monkeypatch.undo()


@pytest.mark.parametrize(("goal", "waits"), [((13, 10), True), ((30, 10), False)])
def test_the_view_is_fitted_after_a_glide_unless_that_would_leave_it(gm, goal, waits):
    hero = token("a", 10, 10, senses={"darkvision": 20})
    options = {**PLAIN, "fog": "sight", "light": "dark"}
    shown = board(gm.open(scene(hero, width=60, height=30, options=options)))
    QApplication.processEvents()
    before = shown.camera
    gm.workspace.submit(Move(token="a", to=goal))
    assert shown.scene.glides and (shown.camera == before) == waits
    shown.scene.advance(60)
    assert shown.camera != before and shown.camera.visible.holds(goal)
