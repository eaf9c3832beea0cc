from dataclasses import replace

import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from masume.core.editing.drawing.features import new_prop, place
from masume.core.formats.native.masume_file import dumps, loads
from masume.core.formats.own_art import OwnArtLibrary
from masume.core.model.grid import Rect
from masume.core.model.layers import Obstacle, Surface
from masume.core.model.map import Map, Options
from masume.core.model.prop_catalogue import CATALOGUE
from masume.gui.draw.item_pages import PropPalette
from masume.gui.settings import user_folder
from support.driver import ALT, CTRL, LEFT, NONE, SHIFT

FIELD = replace(Map.blank(16, 10), options=Options(style="symbols"))
TABLED = place(
    FIELD, replace(new_prop("table", (5, 4.5)), free=new_prop("table", (5, 4.5)).pose._replace(size=(2, 1)))
)


def props(gm):
    return list(gm.map.features.values())


def turn_wheel(gm, spot, notches, modifiers):
    at, phase = gm.canvas.camera.point(spot), Qt.ScrollPhase.NoScrollPhase
    turned = QPoint(0, round(120 * notches))
    gm.canvas.wheelEvent(
        QWheelEvent(at, at, QPoint(), turned, Qt.MouseButton.NoButton, modifiers, phase, False)
    )


def drop(gm, path, on=None):
    on = on or gm.canvas
    files, at = QMimeData(), QPointF(on.mapTo(gm.window, on.rect().center()))
    files.setUrls([QUrl.fromLocalFile(path)])
    gm.window.dropEvent(QDropEvent(at, Qt.DropAction.CopyAction, files, LEFT, NONE))


def test_a_prop_is_found_by_typing_and_faces_the_way_it_is_dragged_with_its_rule(gm):
    gm.open(FIELD, "draw").keys("P")
    gm.search("pillar")
    assert gm.canvas.hasFocus()
    gm.drag((3.25, 3.75), (5, 3.8))
    gm.click((8.5, 3.5))
    first, second = props(gm)
    assert (first.prop, first.pose.centre, first.pose.angle) == ("pillar", (3.25, 3.75), 270)
    assert second.pose.angle == 270 and second.variant != first.variant
    assert gm.map.terrain.obstacle[3, 3] == Obstacle.IMPASSABLE
    gm.drag((3.25, 3.75), (3.25, 6.75))
    assert gm.map.terrain.obstacle[[3, 6], 3].tolist() == [Obstacle.NONE, Obstacle.IMPASSABLE]


def test_keys_and_the_wheel_turn_and_size_the_next_prop_and_it_snaps_if_asked(gm):
    scale = gm.open(FIELD, "draw").canvas.camera.scale
    gm.keys("P", ".", "Ctrl+R", "]")
    for _part in range(4):
        turn_wheel(gm, (5, 5), 0.5, SHIFT)
    turn_wheel(gm, (5, 5), 1, ALT)
    gm.find_button("Snap to the grid").click()
    gm.click((5.4, 4.9))
    (table,) = props(gm)
    assert (table.pose.centre, table.pose.angle, gm.canvas.camera.scale) == ((5.5, 5), 135, scale)
    assert table.pose.size[0] == pytest.approx(CATALOGUE["table"].size[0] * 1.12**2, abs=0.01)


def test_the_palette_draws_only_what_it_shows_and_the_ghost_is_the_real_art(gm):
    gm.open(FIELD, "draw").keys("P")
    palette, thumbnails = gm.window.findChild(PropPalette), gm.canvas.tool.state.thumbnails
    asked, get = set(), thumbnails.get
    thumbnails.get = lambda thumbnail, pixels: asked.add(thumbnail) or get(thumbnail, pixels)
    palette.show_group("Everything")
    palette.view.grab()
    assert 8 <= len(asked) <= 30 < len(palette.found.rows)
    gm.search("bearskin")
    middle = gm.canvas.camera.point((8, 5)).toPoint()
    bare = gm.finished().pixelColor(middle)
    gm.hover((8, 5))

    def is_brown():
        colour = gm.canvas.grab().toImage().pixelColor(middle)
        return colour != bare and colour.red() > colour.green() > colour.blue() and colour.lightness() < 150

    gm.qtbot.waitUntil(is_brown)
    assert gm.map == FIELD


def test_handles_turn_scale_and_stretch_a_prop_each_in_one_step(gm):
    gm.open(TABLED, "draw").keys("V")
    gm.click((5, 4.5))
    gm.drag((6, 5), (7, 5.5))
    assert props(gm)[0].pose.size == (4, 2)
    gm.drag((7, 4.5), (9, 4))
    assert props(gm)[0].pose[:2] == ((6, 4.5), (6, 2))
    gm.drag((6, 5.5 + 22 / gm.canvas.camera.scale), (2, 4.5))
    assert props(gm)[0].pose.angle == 90
    gm.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert gm.map == TABLED


def test_a_selected_props_rule_light_and_secrecy_are_shown_and_changed(gm):
    gm.open(TABLED, "draw").keys("V")
    gm.click((5, 4.5))
    assert gm.field("Rule").currentText() == "Small hard cover"
    gm.set_field("Rule", "Impassable")
    gm.set_field("Light", 3)
    assert gm.map.terrain.obstacle[4, 4] == Obstacle.IMPASSABLE
    assert [(light.at, light.bright) for light in gm.map.lights.values()] == [((5, 4.5), 3)]
    gm.find_button("Secret").click()
    assert not gm.workspace.document.players_map.features
    gm.keys("Ctrl+Z")
    assert not gm.find_button("Secret").isChecked()


def test_a_prop_is_copied_by_a_drag_by_duplicate_and_onto_another_map(gm):
    gm.open(TABLED, "draw").keys("V")
    gm.drag((5, 4.5), (9, 4.5), modifiers=CTRL)
    gm.keys("Ctrl+D", "Right", "Ctrl+C")
    assert [prop.pose.centre for prop in props(gm)] == [(5, 4.5), (9, 4.5), (10.1, 5.5)]
    gm.keys("Del")
    assert len(props(gm)) == 2
    gm.open(FIELD, "draw").hover((3, 3))
    gm.keys("Ctrl+V")
    assert [(prop.prop, prop.pose.centre) for prop in props(gm)] == [("table", (3, 3))]


def test_scatter_leaves_no_gap_on_a_fast_stroke_keeps_off_water_and_is_one_step(gm):
    surface = FIELD.terrain.surface.copy()
    surface[:, 7:9] = Surface.WATER_1
    before = gm.open(FIELD.with_layer("surface", surface), "draw").map
    gm.keys("K")
    gm.search("bush")
    gm.push("Dense")
    gm.drag((1, 5), (15, 5))
    columns = {int(prop.pose.centre[0]) for prop in props(gm)}
    assert {column // 4 for column in columns} == {0, 1, 2, 3} and not columns & {7, 8}
    gm.keys("Ctrl+Z")
    assert gm.map == before


def test_furnish_fills_a_room_another_way_at_each_click_and_says_where_there_is_none(gm):
    gm.open(FIELD, "draw").keys("M")
    gm.drag((1, 1), (7, 6))
    gm.keys("U")
    gm.push("Bedroom")
    arrangements = []
    for _click in range(2):
        gm.click((4, 4))
        arrangements.append({prop.pose for prop in props(gm)})
        assert any("bed" in prop.prop for prop in props(gm))
        assert all(Rect(1, 1, 6, 5).holds(prop.at) for prop in props(gm))
    assert not arrangements[0] <= arrangements[1]
    with gm.qtbot.waitSignal(gm.workspace.noticed) as notice:
        gm.click((12, 8))
    assert "no room" in notice.args[0]


@pytest.fixture
def art(tmp_path):
    (folder := tmp_path / "art").mkdir()
    idol = Image.new("RGBA", (64, 64))
    idol.paste("gold", (8, 8, 56, 56))
    idol.save(folder / "idol.png")
    Image.new("RGB", (64, 64), "purple").save(folder / "slime.jpg")
    (folder / "broken.png").write_text("not a picture")
    return folder


def test_a_dropped_folder_gives_props_and_grounds_with_the_rules_chosen_once(gm, art):
    drop(gm.open(FIELD), art)
    dialog = gm.dialog()
    assert dialog.skipped.isVisible() and "broken.png" in dialog.skipped.toPlainText()
    gm.set_field("Rule", "Impassable", dialog)
    gm.push("Select all", dialog)
    gm.set_field("Size in squares", 1, dialog)
    gm.accept()
    gm.window.activateWindow()
    gm.click((3.5, 3.5))
    gm.keys("B")
    gm.click((8.5, 8.5))
    assert gm.map.terrain.obstacle[3, 3] == Obstacle.IMPASSABLE and len(gm.workspace.tabs) == 1
    reopened = loads(dumps(gm.map)).map
    assert len(reopened.pictures) == 2 and [ground.name for ground in reopened.grounds.values()] == ["slime"]
    drop(gm, art)
    assert gm.field("Rule", gm.dialog()).currentText() == "Impassable"
    gm.push("Remove", gm.dialog())
    gm.accept()
    assert [each.name for each in OwnArtLibrary(user_folder() / "art").entries()] == ["slime"]


def test_a_picture_dropped_on_the_map_opens_and_one_dropped_on_the_panel_becomes_art(gm, art):
    drop(gm.open(FIELD, "draw"), art / "idol.png", gm.window.dock)
    assert [entry.name for entry in gm.dialog().pictures.found.rows] == ["idol"]
    gm.dialog().reject()
    drop(gm, art / "slime.jpg")
    assert not QApplication.activeModalWidget() and gm.map.background and len(gm.workspace.tabs) == 2
    assert not OwnArtLibrary(user_folder() / "art").entries()
