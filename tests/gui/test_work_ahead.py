"""While the pointer rests, the window works out what a click would do."""

import numpy as np
import pytest

from masume.core.editing import document
from masume.gui.render.kept_shade import KeptShade
from masume.gui.sight.shading import Shading
from support.driver import mid
from support.scenes import scene, token


@pytest.fixture
def rest(gm, qtbot, monkeypatch):
    """Opens a map, and gives the call that rests the pointer and then forbids any further tracing."""
    door = {"id": "door", "kind": "door", "points": [[6, 0], [6, 10]]}
    gm.open(scene(token("a", 1, 1), token("b", 8, 1, "enemy"), walls=[door], options={"fog": "sight"}))

    def wait():
        before, ahead = gm.map, gm.canvas.tool.work_ahead
        assert ahead.busy
        qtbot.waitUntil(lambda: not ahead.busy)
        assert gm.map is before and list(gm.workspace.document.players_map.tokens) == ["a"]
        monkeypatch.delattr(document, "vision_after")

    return wait


def test_a_door_under_the_pointer_is_worked_out_before_the_click(gm, rest):
    gm.hover((6, 3.3))
    rest()
    gm.click((6, 3.4))
    assert list(gm.workspace.document.players_map.tokens) == ["a", "b"]


def test_a_drag_that_rests_is_worked_out_before_the_drop(gm, rest):
    gm.press(mid(1, 1))
    gm.hover(mid(5, 4))
    rest()
    gm.release(mid(5, 4))
    assert gm.workspace.document.players_map.tokens["a"].at == (5, 4)


def test_the_shade_that_was_worked_out_ahead_is_used_and_is_that_of_the_step(gm, rest, monkeypatch):
    gm.canvas.grab()
    gm.press(mid(1, 1))
    gm.hover(mid(5, 4))
    gm.canvas.grab()
    rest()
    with monkeypatch.context() as patch:
        patch.delattr(KeptShade, "_patch_for")
        gm.release(mid(5, 4))
        gm.canvas.grab()
    used, fresh = gm.canvas.renderer._overlay, Shading(gm.workspace)
    fresh.prepare(gm.canvas.camera)
    assert np.array_equal(used._shade.pixels, fresh._shade.pixels)
