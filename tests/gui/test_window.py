"""The window round the modes: files, tabs, the camera, menus and settings."""

import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QKeyEvent, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from masume.core.campaign.folder import make_campaign
from masume.core.formats.native.saving import save_map
from masume.core.formats.opening import open_map
from masume.core.model.layers import Surface
from masume.core.model.map import Map, Options
from masume.gui import theme
from masume.gui.file_dialogs import sample_paths
from masume.gui.settings import Settings
from masume.gui.window.map_dialogs import LegendWindow
from masume.gui.window.start_page import StartPage
from support.driver import LEFT, MIDDLE, NONE, SHIFT, Answer, answer_boxes, mid
from support.scenes import scene, token


def wheel(gm, at, pixels=(0, 0), angle=(0, 0), phase=Qt.ScrollPhase.NoScrollPhase):
    event = QWheelEvent(at, at, QPoint(*pixels), QPoint(*angle), Qt.MouseButton.NoButton, NONE, phase, False)
    QApplication.sendEvent(gm.canvas, event)


def test_draw_place_move_save_and_reopen(gm, monkeypatch, tmp_path):
    gm.keys("Ctrl+N")
    gm.dialog().name.setFocus()
    gm.type("Ford")
    gm.accept()
    gm.window.activateWindow()
    assert gm.window.mode.name == "draw"
    gm.pick_rule("Water 2")
    gm.drag(mid(6, 0), mid(6, 19))
    gm.keys("W")
    gm.drag((10, 0), (10, 20))
    gm.keys("D")
    gm.click((10, 4.5))
    gm.keys("Ctrl+2", "T")
    gm.click(mid(4, 4))
    gm.keys("V")
    gm.click((10, 4.5))
    gm.press(mid(4, 4))
    gm.hover(mid(12, 4))
    assert gm.canvas.tool.controller.preview.route.cost == 10
    gm.release(mid(12, 4))
    path = tmp_path / "地図 1.masume"
    gm.answer_file_dialogs(monkeypatch, path)
    gm.keys("Ctrl+S")
    saved = gm.map
    assert not gm.window.isWindowModified()
    gm.keys("Ctrl+W")
    assert gm.window.start_page.isVisible()
    recent = gm.window.start_page.content.recent
    QTest.mouseClick(recent.viewport(), LEFT, pos=recent.visualItemRect(recent.item(0)).center())
    assert gm.map == saved
    assert (gm.map.name, gm.map.terrain.surface[9, 7]) == ("Ford", Surface.WATER_2)
    assert [each.at for each in gm.map.tokens.values()] == [(12, 4)]
    assert [wall.open for wall in gm.map.walls.values() if wall.kind == "door"] == [True]


def test_the_wheel_and_a_pinch_zoom_at_the_pointer(gm):
    gm.open(scene())
    at = gm.canvas.camera.point((5, 4))
    scale = gm.canvas.camera.scale
    wheel(gm, at, angle=(0, 240))
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(gm.canvas, QNativeGestureEvent(kind, device, 2, at, at, at, 0.25, QPointF()))
    assert gm.canvas.camera.scale == pytest.approx(scale * 1.2**2 * 1.25)
    assert gm.canvas.camera.spot(at) == pytest.approx((5, 4), abs=0.03)


@pytest.mark.parametrize("way", ["middle", "space", "trackpad"])
def test_panning(gm, way):
    gm.open(scene(token("a", 5, 5)))
    before = gm.canvas.camera
    if way == "trackpad":
        wheel(gm, QPointF(300, 300), pixels=(round(before.scale * 2), 0), phase=Qt.ScrollPhase.ScrollUpdate)
    else:
        if way == "space":
            QTest.keyPress(gm.canvas, Qt.Key.Key_Space)
        gm.drag(mid(5, 5), mid(7, 5), button=MIDDLE if way == "middle" else LEFT)
    assert gm.canvas.camera.centre == pytest.approx((6, 5), abs=0.03)
    assert (gm.canvas.camera.scale, gm.map.tokens["a"].at) == (before.scale, (5, 5))


def test_each_tab_keeps_its_history_and_its_camera(gm):
    gm.open(scene(token("a", 1, 1))).drag(mid(1, 1), mid(2, 2))
    gm.keys("Ctrl+=")
    camera = gm.canvas.camera
    gm.open(scene(name="R&D"))
    assert not gm.window.commands["undo"].isEnabled()
    assert gm.window.tabs.bar.tabText(1) == "R&&D"
    gm.keys("Ctrl+Tab")
    assert (gm.canvas.camera, gm.workspace.document.undo_label) == (camera, "Move a")


def test_every_way_out_asks_about_unsaved_work(gm, monkeypatch):
    gm.open(scene(token("a", 1, 1))).drag(mid(1, 1), mid(2, 2))
    asked = answer_boxes(monkeypatch, Answer.Cancel, Answer.Cancel, Answer.Cancel, Answer.Discard)
    gm.keys("Ctrl+W", "Ctrl+Q")
    assert not gm.window.close()
    assert (len(asked), len(gm.workspace.tabs)) == (3, 1)
    gm.keys("Ctrl+W")
    assert gm.workspace.tabs == []


def test_a_failed_save_says_why_and_leaves_the_map_unsaved(gm, monkeypatch, tmp_path):
    gm.open(scene(token("a", 1, 1))).drag(mid(1, 1), mid(2, 2))
    gm.answer_file_dialogs(monkeypatch, tmp_path / "gone" / "map.masume")
    asked = answer_boxes(monkeypatch, Answer.Cancel)
    gm.keys("Ctrl+S")
    assert "map.masume" in asked[0]
    assert gm.workspace.document.unsaved


def test_a_bad_file_is_refused_and_the_open_map_is_untouched(gm, tmp_path):
    before = gm.open(scene()).map
    (tmp_path / "bad.masume").write_text('{"format": "masume", "version": 1, "width": 4}')
    gm.window.files.open(tmp_path / "bad.masume")
    assert "height is missing" in gm.dialog().text()
    assert gm.map is before


def test_a_dropped_file_opens_once(gm, tmp_path):
    save_map(scene(name="Dropped"), tmp_path / "map.masume")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(tmp_path / "map.masume"))])
    for _twice in range(2):
        gm.window.dropEvent(QDropEvent(QPointF(300, 300), Qt.DropAction.CopyAction, data, LEFT, NONE))
    assert [tab.title for tab in gm.workspace.tabs] == ["Dropped"]


def test_a_drop_is_never_taken_as_a_move_which_would_delete_the_file(gm, tmp_path):
    save_map(scene(), tmp_path / "map.masume")
    data, kinds = QMimeData(), Qt.DropAction
    data.setUrls([QUrl.fromLocalFile(str(tmp_path / "map.masume"))])
    drop = QDropEvent(QPointF(300, 300), kinds.CopyAction | kinds.MoveAction, data, LEFT, SHIFT)
    assert drop.proposedAction() == kinds.MoveAction
    gm.window.dropEvent(drop)
    assert drop.isAccepted() and drop.dropAction() == kinds.CopyAction


def test_many_tabs_stay_wide_enough_to_read(gm):
    for level in range(10):
        gm.workspace.add_new(Map.blank(2, 2, f"The catacombs, level {level}"))
    gm.qtbot.wait(1)
    bar = gm.window.tabs.bar
    assert min(bar.tabRect(index).width() for index in range(10)) >= 150 and gm.window.width() == 1280
    assert bar.rect().contains(bar.tabRect(9).center())


def test_the_status_bar_follows_an_edit_and_its_undo_under_a_still_pointer(gm):
    gm.open(Map.blank(6, 6), "draw").click((2.5, 2.5))
    assert gm.window.status.terrain.text() == "Paved  ·  Flagstones"
    gm.keys("Ctrl+Z")
    assert gm.window.status.terrain.text() == "Flat"


@pytest.mark.start_page_samples
def test_a_sample_opens_from_the_start_page_as_a_map_that_save_will_not_write_over(gm):
    games = [tile.text().splitlines()[1] for tile in gm.window.findChild(StartPage).samples.values()]
    assert set(games[:4]) == set(games)
    gm.push("Mill Crossing")
    assert gm.workspace.tab.path is None
    assert len(gm.map.tokens) > 5


@pytest.mark.parametrize("path", sample_paths(), ids=lambda path: path.stem)
def test_the_samples_open_without_a_warning(path):
    assert open_map(path).warnings == ()


def test_the_command_palette_finds_a_tool_of_the_other_mode(gm):
    gm.open(scene(), "draw").keys("Ctrl+K")
    gm.dialog().search.setFocus()
    gm.type("meas")
    gm.keys("Return")
    assert (gm.window.mode.name, gm.canvas.tool.name) == ("play", "measure")


@pytest.mark.parametrize("mode", ["draw", "play"])
def test_no_two_actions_share_a_shortcut_and_every_tool_fits_the_toolbar(gm, mode):
    gm.open(scene(), mode)
    actions = [gm.window.commands[each.name] for each in gm.window.commands.table if each.mode in ("", mode)]
    keys = Counter(key.toString() for action in actions for key in action.shortcuts())
    assert [key for key, count in keys.items() if count > 1 or not key] == []
    shown = [action for action in gm.window.toolbar.actions() if action.isVisible()]
    assert all(gm.window.toolbar.widgetForAction(action).isVisible() for action in shown)


def test_map_settings_are_one_undo_step(gm):
    gm.open(scene()).keys("Ctrl+,")
    gm.dialog().picker.diagonal.setCurrentIndex(2)
    gm.dialog().height_sight.setChecked(True)
    gm.accept()
    assert (gm.workspace.referee.map_index.diagonal, gm.map.options.height_sight) == ("1", True)
    gm.workspace.document.undo()
    assert gm.map == scene()


def test_the_legend_follows_the_style(gm):
    gm.open(scene()).keys("F2")
    legend = gm.window.findChild(LegendWindow)
    before = legend.picture.pixmap().toImage()
    gm.window.commands["style-ink"].trigger()
    assert legend.picture.pixmap().toImage() != before


def test_the_status_bar_names_the_square(gm):
    water = {"legend": {"~": "water-2"}, "rows": ["~" * 30] * 12}
    gm.open(scene(width=30, height=12, layers={"surface": water})).hover(mid(20, 11))
    assert (gm.window.status.square.text(), gm.window.status.terrain.text()) == ("U12", "Water 2")


def test_theme_scale_and_layout_are_remembered(gm, monkeypatch):
    answer_boxes(monkeypatch, Answer.Cancel)
    gm.open(scene())
    try:
        for name in ("theme-light", "scale-150", "panel-side"):
            gm.window.commands[name].trigger()
        assert gm.window.grab().toImage().pixelColor(640, 8).lightness() > 200
        gm.window.close()
    finally:
        theme.apply(QApplication.instance(), "dark")
    settings = Settings.load()
    assert (settings.theme, settings.scale) == ("light", 150)
    again = type(gm.window)(settings)
    assert again.dockWidgetArea(again.dock) == Qt.DockWidgetArea.LeftDockWidgetArea
    again.deleteLater()


def test_the_window_starts_without_the_libraries_that_are_slow_to_load():
    later = {"PIL", "aiohttp", "lark", "networkx", "pathvalidate", "pyvips", "tomlkit", "masume.core.engines"}
    later |= {"masume.gui.draw.panel", "masume.gui.tokens.sheet", "masume.gui.render.art.props"}
    later |= {"masume.gui.campaign.home", "masume.gui.play.token_card", "masume.gui.window.map_dialogs"}
    later |= {"masume.core.game.player.rights", "masume.core.game.open_questions"}
    code = "import sys, masume.gui.app, masume.gui.window.main_window; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "masume.gui.canvas.canvas" in loaded and not later & loaded


def test_a_file_that_is_double_clicked_on_macos_opens(tmp_path):
    save_map(scene(name="Clicked"), path := tmp_path / "map.masume")
    code = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from masume.gui import app

def click():
    QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(sys.argv[1]))
    (window,) = (each for each in QApplication.topLevelWidgets() if hasattr(each, "files"))
    (timer := QTimer(window, interval=20)).start()
    timer.timeout.connect(lambda: window.startup.done and (print(window.workspace.map.name), window.close()))

app.start_without_display()
QTimer.singleShot(0, click)
sys.exit(app.run([]))
"""
    done = subprocess.run([sys.executable, "-c", code, path], capture_output=True, check=True, timeout=120)
    assert done.stdout.split()[0] == b"Clicked"


@pytest.mark.parametrize("mode", ["draw", "play"])
def test_no_button_drops_off_the_toolbar_and_none_shifts_under_the_pointer(gm, mode):
    gm.window.commands["tour"].trigger()
    gm.keys("F5")
    gm.window.activateWindow()
    for name in (mode, "blackout", "freeze"):
        gm.window.commands[name].trigger()
    bar, places = gm.window.toolbar, set()
    for tool in gm.window.modes[mode].tools:
        gm.window.commands[tool.name].trigger()
        gm.qtbot.wait(1)
        buttons = [bar.widgetForAction(action) for action in bar.actions() if action.isVisible()]
        assert all(button.isVisible() for button in buttons)
        places.add(tuple(button.x() for button in buttons))
    assert len(places) == 1


def test_a_file_shortcut_works_from_a_text_field(gm):
    gm.open(scene())
    field = gm.window.modes["play"].panel.dice
    field.setFocus()
    override = QKeyEvent(QEvent.Type.ShortcutOverride, Qt.Key.Key_E, Qt.KeyboardModifier.ControlModifier)
    override.ignore()
    assert QApplication.sendEvent(field, override) and not override.isAccepted()
    gm.keys("Ctrl+E")
    assert gm.dialog().windowTitle() == "Export or print"


@pytest.mark.parametrize(("rules", "diagonal"), [("dnd5e", "alternating"), ("kijin", None)])
@pytest.mark.parametrize("keys", ["Ctrl+N", "Ctrl+G"])
def test_a_new_map_of_the_same_game_counts_diagonals_alike(gm, keys, rules, diagonal):
    gm.open(replace(Map.blank(4, 4), options=Options(diagonal="alternating"))).keys(keys)
    gm.dialog().picker.pick(rules, "")
    gm.accept()
    assert len(gm.workspace.tabs) == 2 and gm.map.options.diagonal == diagonal


def test_the_draw_panel_is_built_when_draw_is_first_entered(gm):
    panel = gm.open(scene()).window.modes["draw"].panel
    assert not panel.children()
    gm.keys("Ctrl+1")
    assert panel.children() and panel.content.isVisible()


def test_a_recent_campaign_goes_by_its_name(gm, tmp_path):
    make_campaign(tmp_path / "x", "The Salt Road")
    gm.workspace.settings.recent = [str(tmp_path / "x"), str(tmp_path / "gone.masume")]
    page = gm.window.start_page.content
    page.hide()
    page.show()
    names = [page.recent.item(row).text().splitlines()[0] for row in range(page.recent.count())]
    assert names == ["The Salt Road", "gone.masume"]
