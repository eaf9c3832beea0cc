import json
import subprocess
import sys
from dataclasses import replace

import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest

from masume.core.editing.generate import generate
from masume.core.formats.native.saving import save_map
from masume.core.model.map import Map
from masume.core.model.tokens import Token
from masume.gui.draw.check_page import CheckPage
from masume.gui.draw.fit_tool import FitSection
from masume.gui.draw.panel import LayersPage
from support.driver import LEFT, NONE, mid
from support.grids import gridded
from support.sketch import sketch


@pytest.fixture
def picture(tmp_path):
    Image.new("RGB", (700, 420), "olive").save(path := tmp_path / "inn.png")
    return path


def test_the_grid_is_fitted_to_an_opened_picture_by_two_clicks(gm, picture):
    gm.window.files.open(picture)
    assert not gm.workspace.viewing.grid
    gm.click((1, 1))
    gm.click((8, 5.5))
    gm.drag((8, 5.5), (9, 5))
    across, down = gm.window.findChild(FitSection).counts
    across.setValue(16)
    assert down.value() == 8
    gm.keys("Return")
    assert (gm.map.width, gm.map.height) == (20, 12)
    assert gm.map.background.size == pytest.approx((20, 12)) and gm.workspace.viewing.grid


def test_the_squares_between_two_clicks_can_be_typed_at_once(gm, picture):
    gm.window.files.open(picture)
    gm.click((1, 1))
    gm.click((9, 5))
    gm.keys("1", "7", "Backspace", "6", "Return")
    assert (gm.map.width, gm.map.height) == (20, 12)


def test_a_pictures_own_grid_is_found_and_taken_with_enter_or_clicked_over(gm, tmp_path):
    (path := tmp_path / "inn.png").write_bytes(gridded((400, 280), 40, (0, 0)))
    gm.window.files.open(path)
    tool = gm.canvas.tool
    gm.qtbot.waitUntil(lambda: tool.proposed)
    gm.keys("Return")
    assert gm.map.bounds[2:] == (10, 7) and gm.map.background.size == pytest.approx((10, 7), abs=0.05)
    gm.keys("G")
    gm.workspace.add_new(Map.blank(3, 3))
    assert not tool.points and gm.workspace.tabs[0].viewing.grid
    gm.workspace.switch_to(gm.workspace.tabs[0])
    assert tool.proposed and not gm.workspace.viewing.grid
    gm.click((3, 3))
    assert tool.points == [pytest.approx((3, 3))]


def test_a_picture_is_put_under_a_map_and_removed(gm, picture, monkeypatch):
    before = sketch(*["~" * 20] * 20)
    gm.open(before, "draw").answer_file_dialogs(monkeypatch, picture)
    gm.window.commands["picture-under"].trigger()
    assert gm.map.background.size == (20, 12) and gm.canvas.tool.name == "fit-grid"
    gm.window.commands["picture-remove"].trigger()
    assert gm.map == before


def test_a_picture_dropped_with_the_grid_tool_in_hand_goes_under_the_map(gm, picture):
    gm.open(Map.blank(10, 10), "draw").keys("G")
    files, at = QMimeData(), QPointF(gm.canvas.mapTo(gm.window, gm.canvas.rect().center()))
    files.setUrls([QUrl.fromLocalFile(picture)])
    gm.window.dropEvent(QDropEvent(at, Qt.DropAction.CopyAction, files, LEFT, NONE))
    assert len(gm.workspace.tabs) == 1 and gm.map.background.size == (10, 6)


def test_a_file_that_is_no_picture_is_refused(gm, picture, monkeypatch):
    picture.write_text("not a picture")
    gm.open(Map.blank(4, 4), "draw").answer_file_dialogs(monkeypatch, picture)
    with gm.qtbot.waitSignal(gm.workspace.noticed) as notice:
        gm.window.commands["picture-under"].trigger()
    assert "not a readable" in notice.args[0] and not gm.map.background


def test_a_generated_map_is_for_the_game_of_the_one_in_front(gm):
    gm.open(replace(Map.blank(2, 2), rules="kijin")).keys("Ctrl+G")
    gm.accept()
    assert (len(gm.workspace.tabs), gm.map.rules) == (2, "kijin")


def test_the_generated_map_is_the_one_previewed_and_can_be_edited(gm):
    gm.keys("Ctrl+G")
    dialog = gm.dialog()
    dialog.across.setValue(20)
    dialog.down.setValue(16)
    first = dialog.seed.value()
    gm.push("Another", dialog)
    seed = dialog.seed.value()
    gm.qtbot.waitUntil(lambda: not dialog.busy.text())
    assert seed != first and not dialog.preview.pixmap().isNull()
    gm.accept()
    assert gm.map == generate("dungeon", seed, 20, 16)
    gm.click(mid(0, 0))
    assert gm.workspace.document.undo_label == "Brush"


def test_a_building_is_generated_by_its_storeys_and_not_by_a_size(gm):
    gm.keys("Ctrl+G")
    dialog = gm.dialog()
    assert dialog.across.isVisible() and not dialog.storeys.isVisible()
    dialog.place.setCurrentText("Tower")
    assert dialog.storeys.isVisible() and not dialog.across.isVisible()
    dialog.storeys.setValue(3)
    gm.accept()
    assert gm.workspace.document.map.name.startswith("Tower") and len(gm.workspace.document.map.floors) == 2


def test_the_resize_dialog_warns_refuses_and_resizes(gm):
    gm.open(Map.blank(8, 6).put(Token("a", (0, 0)), Token("b", (7, 5))), "draw")
    gm.window.commands["resize"].trigger()
    dialog = gm.dialog()
    dialog.sides["right"].setValue(-8)
    gm.accept()
    assert "each side" in dialog.problem.text()
    dialog.sides["left"].setValue(4)
    dialog.sides["right"].setValue(-2)
    assert "10 × 6" in dialog.outcome.text() and "Tokens ×1" in dialog.outcome.text()
    gm.accept()
    assert gm.map.width == 10 and [token.at for token in gm.map.tokens.values()] == [(4, 0)]


def test_the_layers_page_chooses_the_style(gm):
    gm.open(Map.blank(4, 4), "draw").window.modes["draw"].panel.content.setCurrentIndex(1)
    style = gm.window.findChild(LayersPage).art["style"]
    QTest.keyClick(style, Qt.Key.Key_Down)
    assert gm.map.options.style == "ink"
    gm.keys("Ctrl+Z")
    assert style.currentData() == "illustrated"


def test_a_finding_is_gone_to_and_leaves_the_list_when_mended(gm):
    gm.open(sketch(*["." * 50 + "##" + "." * 4] * 4)).keys("F7")
    page = gm.window.findChild(CheckPage)
    gm.qtbot.waitUntil(lambda: page.list.count() == 1)
    assert "cannot be reached" in page.list.item(0).text()
    row = page.list.visualItemRect(page.list.item(0))
    QTest.mouseClick(page.list.viewport(), Qt.MouseButton.LeftButton, pos=row.center())
    assert gm.canvas.camera.centre == (54, 2)
    gm.keys("E")
    gm.click(mid(50, 0))
    gm.qtbot.waitUntil(lambda: page.status.text() == "Nothing looks wrong.")
    assert page.list.count() == 0


def test_the_check_command_lists_findings_without_qt(tmp_path):
    save_map(sketch("...#."), path := tmp_path / "cells.masume")
    script = "import sys; sys.modules['PySide6'] = None; from masume.gui.cli import main; main()"

    def run(*options):
        command = [sys.executable, "-c", script, "check", str(path), "--size", "medium", *options]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout

    assert run() == "An area at E1 cannot be reached on foot (squares: 1)\n"
    (finding,) = json.loads(run("--json"))["findings"]
    assert (finding["code"], finding["at"], finding["squares"]) == ("check.cut-off", [4, 0], 1)
