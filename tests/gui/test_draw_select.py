from dataclasses import replace

from PySide6.QtGui import QGuiApplication

from masume.core.editing.drawing.resize import resized
from masume.core.model.grid import Rect
from masume.core.model.layers import Obstacle
from masume.core.model.map import Map
from masume.core.model.tokens import Token
from support.driver import CTRL, mid
from support.sketch import edges, painted, sketch, wall

SCENE = resized(sketch("--.2....~~", "........~~"), Rect(0, 0, 16, 10)).put(
    wall("w", (0, 2), (4, 2)), Token("t", (3, 1))
)


def select(gm, map_=SCENE):
    gm.open(map_, "draw").keys("S")
    gm.drag(mid(0, 0), mid(3, 1))


def test_a_selection_moves_across_all_layers_in_one_step(gm):
    select(gm)
    gm.drag(mid(1, 1), mid(3, 3), mid(5, 7))
    assert painted(gm.map, "obstacle") == {(4, 6), (5, 6)} and painted(gm.map, "height") == {(7, 6)}
    assert gm.map.tokens["t"].at == (7, 7) and edges(gm.map)[0] == ((4, 8), (5, 8))
    gm.keys("Ctrl+Z")
    assert gm.map == SCENE


def test_what_a_selection_is_dropped_on_comes_back_when_it_moves_on(gm):
    select(gm)
    gm.drag(mid(1, 1), mid(7, 1))
    assert (9, 1) not in painted(gm.map, "surface")
    gm.keys("Down")
    assert (9, 1) in painted(gm.map, "surface") and gm.map.tokens["t"].at == (9, 3)


def test_a_selection_cannot_be_pushed_off_the_map(gm):
    select(gm)
    gm.drag(mid(3, 1), (-0.4, 5.5))
    assert gm.map.tokens["t"].at == (3, 5)


def test_ctrl_and_a_drag_make_a_copy(gm):
    select(gm)
    gm.drag(mid(1, 1), mid(1, 5), modifiers=CTRL)
    assert sorted(token.at for token in gm.map.tokens.values()) == [(3, 1), (3, 5)]


def test_a_selection_turns_and_flips_with_its_bridges(gm):
    select(gm)
    gm.keys("Ctrl+R")
    assert gm.map.terrain.obstacle[:2, 1].tolist() == [Obstacle.BRIDGE_FLAT_NS] * 2
    gm.push("Rotate left")
    gm.keys("Shift+H")
    assert gm.map.tokens["t"].at == (0, 1)
    gm.push("Flip top")
    assert gm.map.tokens["t"].at == (0, 0) and painted(gm.map, "obstacle") == {(2, 1), (3, 1)}


def test_a_cut_is_pasted_into_another_map_after_a_turn(gm):
    select(gm)
    gm.keys("Ctrl+X")
    assert not (gm.map.tokens or gm.map.walls or painted(gm.map, "obstacle"))
    gm.open(Map.blank(12, 8), "draw").hover((5, 4))
    gm.keys("Ctrl+V", "Ctrl+R")
    assert gm.map.tokens and gm.workspace.document.undo_label is None
    gm.click((7, 4))
    assert painted(gm.map, "obstacle") == {(7, 2), (7, 3)} and gm.map.tokens["t"].at == (6, 5)
    assert not gm.map.extra
    gm.keys("Ctrl+Z")
    assert gm.map == Map.blank(12, 8)


def test_escape_drops_a_paste(gm):
    select(gm)
    gm.keys("Ctrl+C", "Ctrl+V")
    gm.hover(mid(8, 6))
    assert len(gm.map.tokens) == 2
    gm.keys("Esc")
    gm.hover(mid(9, 6))
    assert gm.map == SCENE


def test_other_text_on_the_clipboard_is_not_pasted(gm):
    gm.open(SCENE, "draw")
    QGuiApplication.clipboard().setText("2d6")
    with gm.qtbot.waitSignal(gm.workspace.noticed):
        gm.keys("Ctrl+V")
    assert gm.canvas.tool.name == "brush"


def test_a_locked_layer_stays_behind(gm):
    select(gm)
    gm.workspace.view(replace(gm.workspace.viewing, locked=frozenset({"tokens", "height"})))
    gm.keys("Ctrl+A", "Del")
    assert gm.map.tokens and painted(gm.map, "height") and not (gm.map.walls or painted(gm.map, "surface"))


def test_the_map_is_cropped_to_a_selection(gm):
    select(gm)
    gm.push("Crop")
    assert gm.map == resized(SCENE, Rect(0, 0, 4, 2))
