import re
from dataclasses import replace

import pytest
from PySide6.QtGui import QImage

from masume.core.model.features import Feature
from masume.core.model.grid import Rect
from masume.core.model.layers import GroundMaterial, Obstacle, Surface
from masume.core.model.map import Map, Options
from masume.gui.draw import paint_tools
from masume.gui.draw.tool_page import ToolPage
from support.driver import CTRL, SHIFT, mid
from support.sketch import painted, sketch, wall

FIELD = Map.blank(16, 10)


def squares(*area):
    return set(Rect(*area).squares())


@pytest.mark.parametrize("key", ["B", "R", "O", "L", "F", "E", "H", "M", "W", "V", "D", "C", "P", "K"])
def test_each_tool_has_a_hint_and_a_preview_and_its_drag_is_one_step_that_escape_takes_back(gm, key):
    before = sketch(*["~" * 16] * 10).put(wall("w", (2, 2), (12, 2)))
    gm.open(replace(before, options=Options(style="symbols")), "draw").keys(key)
    before = gm.map
    assert gm.canvas.tool.shortcut == key and gm.window.status.hint.text() == gm.canvas.tool.hint
    path = [(2.2, 2.2), (5.5, 4.5), (9.5, 6.5)]
    bare = gm.finished()
    gm.hover(path[0])
    around = gm.canvas.camera.rect(Rect(1, 1, 4, 4)).toRect()
    assert gm.canvas.grab().toImage().copy(around) != bare.copy(around)
    gm.press(path[0])
    gm.hover(path[1])
    gm.keys("Esc")
    gm.release(path[2])
    assert gm.map == before
    gm.drag(*path)
    assert gm.map != before
    gm.keys("Ctrl+Z")
    assert gm.map == before and gm.workspace.document.undo_label is None


def test_the_brush_paints_whole_blocks_with_no_gap_on_a_fast_stroke(gm):
    gm.open(FIELD, "draw").pick_rule("Water 2")
    gm.drag(mid(1, 3), mid(14, 3))
    assert painted(gm.map, "surface") == squares(0, 2, 16, 2)
    assert gm.map.terrain.surface[2, 0] == Surface.WATER_2


def test_a_swatchs_art_is_made_once_while_the_pointer_hovers(gm, qtbot, monkeypatch):
    made = []
    monkeypatch.setattr(paint_tools, "make_parts", lambda scene, *_rest: made.append(scene) or QImage())
    gm.open(FIELD, "draw").pick_rule("Water 2")
    for spot in ((2.5, 2.5), (4.5, 2.5)):
        gm.hover(spot)
        gm.canvas.grab()
        qtbot.waitUntil(lambda: not gm.workspace.render_queues.busy)
    assert [(scene.terrain.surface == Surface.WATER_2).any() for scene in made].count(True) == 1
    assert not (gm.map.terrain.surface == Surface.WATER_2).any()


def test_the_brush_goes_by_square_and_grows(gm):
    gm.open(FIELD, "draw").keys("X", "]", "]", "]", "[")
    gm.click(mid(5, 5))
    assert painted(gm.map, "surface") == {(5, 4), (4, 5), (5, 5), (6, 5), (5, 6)}
    assert gm.find_button("Square").isChecked() and gm.find_button("3").isChecked()


@pytest.mark.parametrize("key", ["B", "R", "L"])
@pytest.mark.parametrize(("end", "axis"), [((9, 2), "ew"), ((2, 7), "ns")])
def test_a_bridge_takes_its_axis_from_the_drag(gm, key, end, axis):
    gm.open(FIELD, "draw").keys(key)
    gm.pick_rule("Flat bridge")
    gm.drag(mid(2, 2), mid(*end))
    assert {Obstacle(value).slug for value in gm.map.terrain.obstacle.flat} == {"none", f"bridge-flat-{axis}"}


def test_shapes_show_on_the_map_while_they_are_dragged(gm):
    gm.open(FIELD, "draw").keys("R")
    gm.press(mid(2, 2))
    gm.hover(mid(13, 9))
    assert painted(gm.map, "surface") == squares(2, 2, 12, 8)
    gm.release(mid(5, 3))
    assert painted(gm.map, "surface") == squares(2, 2, 4, 2)


def test_shift_makes_a_circle_and_a_level_line(gm):
    gm.open(FIELD, "draw").keys("X", "O")
    gm.drag(mid(1, 1), mid(4, 2), modifiers=SHIFT)
    assert painted(gm.map, "surface") == squares(1, 2, 4, 2) | squares(2, 1, 2, 4)
    gm.keys("L")
    gm.pick_rule("Full ceiling")
    gm.drag(mid(1, 8), mid(9, 9), modifiers=SHIFT)
    assert painted(gm.map, "ceiling") == squares(1, 8, 9, 1)


def test_a_surface_carves_rock_unless_told_not_to(gm):
    gm.open(sketch(*["#" * 6] * 2), "draw").click(mid(0, 0))
    assert painted(gm.map, "obstacle") == squares(2, 0, 4, 2)
    gm.find_button("A surface carves").click()
    gm.click(mid(2, 0))
    assert painted(gm.map, "obstacle") == squares(2, 0, 4, 2) and (2, 0) in painted(gm.map, "surface")


def test_a_fill_stops_at_a_wall_and_ignores_a_click_off_the_map(gm):
    gm.open(FIELD.put(wall("w", (5, 0), (5, 10))), "draw").keys("F")
    gm.click((-0.2, 3))
    gm.click(mid(1, 1))
    assert painted(gm.map, "surface") == squares(0, 0, 5, 10)


def test_the_eraser_takes_everything_or_one_layer(gm):
    gm.open(sketch("--..--", "--..--").put(Feature("f", "label", (0, 0), "Gate")), "draw").keys("E")
    gm.click(mid(0, 0))
    assert painted(gm.map, "surface") == squares(4, 0, 2, 2) and not gm.map.features
    gm.push("Obstacle")
    gm.click(mid(4, 0))
    assert painted(gm.map, "surface") and not painted(gm.map, "obstacle")


def test_the_eyedropper_picks_a_value_and_hands_back_the_tool(gm):
    gm.open(sketch("~|77....", "~|......"), "draw").keys("R", "I")
    gm.click(mid(1, 0))
    assert gm.canvas.tool.name == "rectangle" and gm.find_button("Flat bridge").isChecked()
    gm.click(mid(2, 0), CTRL)
    assert gm.workspace.document.undo_label is None
    gm.click(mid(6, 0))
    assert gm.map.terrain.height[1, 7] == 7


def test_the_eyedropper_reads_the_block_or_the_square(gm):
    gm.open(sketch("57....", "77...."), "draw").keys("B")
    for x in (2, 4):
        gm.click(mid(0, 0), CTRL)
        gm.click(mid(x, 0))
        gm.keys("X")
    assert gm.map.terrain.height[0, 2:].tolist() == [7, 7, 5, 0]


def test_height_is_raised_once_a_stroke_lowered_set_and_sloped(gm):
    gm.open(Map.blank(10, 2), "draw").keys("H")

    def levels():
        return gm.map.terrain.height[0, ::2].tolist()

    gm.drag(mid(0, 0), mid(3, 0), mid(0, 0))
    gm.click(mid(2, 0))
    gm.click(mid(4, 0), SHIFT)
    assert levels() == [1, 2, -1, 0, 0]
    gm.push("Lower")
    gm.click(mid(0, 0))
    gm.window.findChild(ToolPage).level.setValue(8)
    gm.click(mid(8, 0))
    assert levels() == [0, 2, -1, 0, 8]
    gm.push("Slope")
    gm.drag(mid(0, 0), mid(8, 0))
    assert levels() == [0, 2, 4, 6, 8]


def test_a_ground_brings_its_rule_and_either_is_changed_alone(gm):
    def square():
        return gm.map.terrain.material[0, 0], gm.map.terrain.surface[0, 0]

    gm.open(FIELD, "draw").push("Snow")
    gm.click(mid(0, 0))
    assert square() == (GroundMaterial.SNOW, Surface.UNEVEN)
    gm.search("marsh")
    assert gm.find_button("Marsh").isChecked()
    gm.set_field("Rule", "Unchanged: paint the look only")
    gm.click(mid(0, 0))
    assert square() == (GroundMaterial.MARSH, Surface.UNEVEN)
    gm.pick_rule("Rough")
    gm.click(mid(0, 0))
    assert square() == (GroundMaterial.MARSH, Surface.ROUGH)
    gm.click(mid(0, 0), CTRL)
    gm.set_field("Rule", "Paved")
    gm.click(mid(0, 0))
    assert square() == (GroundMaterial.MARSH, Surface.PAVED)


def test_the_whole_map_is_filled_beneath_a_room_and_a_fill_changes_the_rooms_own_floor(gm):
    gm.open(FIELD, "draw").keys("M")
    gm.drag((0, 0), (4, 4))
    gm.keys("F")
    gm.push("Sand")
    gm.push("Fill the whole map")
    assert (gm.map.painted.material == GroundMaterial.SAND).all()
    assert gm.map.terrain.material[1, 1] == GroundMaterial.PLANKS
    gm.push("Tiles")
    gm.click(mid(1, 1))
    assert [room.material for room in gm.map.shapes.values()] == [GroundMaterial.TILES]
    assert (gm.map.painted.material == GroundMaterial.SAND).all()


def test_the_toolbar_names_each_group_and_takes_up_its_last_tool(gm):
    gm.open(FIELD, "draw").keys("D", "B")
    gm.push("Wall", gm.window.toolbar)
    assert gm.canvas.tool.name == "door" and gm.find_button("Wall", gm.window.toolbar).isChecked()
    assert not gm.find_button("Paint", gm.window.toolbar).isChecked()
    gm.push("Wall", gm.window.dock)
    assert gm.canvas.tool.name == "wall"


@pytest.mark.parametrize(("switch", "word"), [("Lock", "locked"), ("Hide", "hidden")])
def test_a_locked_or_hidden_layer_is_left_alone_and_the_gm_is_told(gm, switch, word):
    before = sketch("-~", "~~")
    gm.open(before, "draw").window.modes["draw"].panel.content.setCurrentIndex(1)
    gm.push(f"{switch}: Surface")
    assert ("surface" in gm.canvas.renderer.look.hidden) == (switch == "Hide")
    with gm.qtbot.waitSignal(gm.workspace.noticed) as notice:
        gm.click(mid(0, 0))
    assert word in notice.args[0] and gm.map == before
    gm.keys("E")
    gm.click(mid(0, 0))
    assert not painted(gm.map, "obstacle") and gm.map.terrain.surface is before.terrain.surface


def test_a_swatch_tells_its_cost_and_cover_by_size(gm):
    gm.open(FIELD, "draw").push("Rules only")
    text = gm.find_button("Full hard cover").toolTip()
    rows = [re.findall(r"<nobr>(.*?)</nobr>", row) for row in text.split("<tr>")]
    assert ["Medium", "Normal", "Total cover"] in rows and ["Huge", "Difficult ×2", "Half cover"] in rows
    gm.pick_rule("Water 2")
    page = gm.window.findChild(ToolPage)
    assert page.meaning.text() == "Swim ×2: Tiny–Small · Difficult ×2: Medium–Large"


@pytest.mark.parametrize(("grid", "width"), [("Block", 4), ("Square", 3)])
def test_a_fill_goes_by_block_or_by_square(gm, grid, width):
    surface = FIELD.terrain.surface.copy()
    surface[:, 3:] = Surface.ROUGH
    gm.open(FIELD.with_layer("surface", surface), "draw").keys("F")
    gm.pick_rule("Paved")
    gm.push(grid)
    gm.click(mid(1, 1))
    assert (gm.map.terrain.surface == Surface.PAVED).sum(axis=1).tolist() == [width] * FIELD.height


def test_a_stroke_whose_release_is_lost_is_dropped(gm):
    before = gm.open(Map.blank(8, 8), "draw").map
    gm.keys("M")
    gm.press((0, 0))
    gm.hover((4, 4))
    assert gm.map != before
    gm.lose_release()
    gm.hover((6, 6))
    assert gm.map == before and not gm.workspace.document.dragging
