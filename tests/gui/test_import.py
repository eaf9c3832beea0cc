import json
import threading
from dataclasses import replace

from click.testing import CliRunner
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QComboBox, QLabel, QMessageBox

from masume.core.model.floors import all_floors
from masume.core.model.grid import to_spot
from masume.core.model.layers import Obstacle
from masume.core.model.map import Map
from masume.core.progress import report
from masume.gui.cli import masume
from masume.gui.importing import reading
from masume.gui.importing.as_floors import add_files_as_floors
from masume.gui.importing.report_card import ImportReportCard
from masume.gui.importing.stack_dialog import SEPARATELY, StackDialog
from masume.gui.progress import ProgressDialog
from support.driver import LEFT, NONE
from support.imports import HERO, INPUTS, ccfolia, foundry, watabou, written, zipped
from support.pictures import decoded, encoded, picture


def card_of(gm):
    QApplication.processEvents()
    return gm.window.findChild(ImportReportCard)


def words(card):
    return "\n".join(each.text() for each in card.findChildren(QLabel) if each.isVisible())


def pick(gm, index):
    (box,) = (box for box in card_of(gm).findChildren(QComboBox) if box.isVisible())
    box.setCurrentIndex(index)
    box.activated.emit(index)


def drop(gm, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    gm.window.dropEvent(QDropEvent(QPointF(300, 300), Qt.DropAction.CopyAction, data, LEFT, NONE))


def test_the_account_stays_with_its_map_until_it_is_closed_and_can_be_had_again(gm, tmp_path):
    drop(gm, written(tmp_path / "dungeon.xyz", watabou(4)))
    card, tab = card_of(gm), gm.workspace.tab
    assert "Portcullises became windows" in words(card) and tab.path is None
    assert card.parentWidget().rect().contains(card.geometry())
    gm.open(Map.blank(3, 3))
    assert not card.isVisible() and not gm.window.commands["import-account"].isEnabled()
    gm.workspace.switch_to(tab)
    gm.push("Close the account")
    assert not card.isVisible()
    gm.window.commands["import-account"].trigger()
    assert card.isVisible()


def test_a_cell_becomes_a_block_on_request_and_work_done_meanwhile_is_kept(gm, tmp_path):
    gm.window.files.open(written(tmp_path / "a.json", watabou()))
    pick(gm, 1)
    assert [tab.document.map.width for tab in gm.workspace.tabs] == [20] and gm.workspace.tab.imported
    gm.workspace.document.do("Rename", lambda map_: replace(map_, name="Mine"))
    assert not card_of(gm).isVisible()
    gm.window.commands["import-account"].trigger()
    pick(gm, 0)
    assert [(tab.title == "Mine", tab.document.map.width) for tab in gm.workspace.tabs] == [
        (True, 20),
        (False, 10),
    ]


def test_a_dungeons_outer_walls_stand_clear_of_the_edge(gm, tmp_path):
    gm.window.files.open(written(tmp_path / "a.json", watabou()))
    xs, ys = zip(*(to_spot(point) for wall in gm.map.walls.values() for point in wall.points), strict=True)
    assert (min(xs), min(ys), max(xs), max(ys)) == (1, 1, gm.map.width - 1, gm.map.height - 1)


def test_a_scenes_missing_picture_is_asked_for(gm, tmp_path, monkeypatch):
    gm.window.files.open(written(tmp_path / "a.json", foundry(background={"src": "<b>x.png"})))
    assert "“<b>x.png” is not beside" in words(card_of(gm))
    gm.answer_file_dialogs(monkeypatch, written(tmp_path / "far" / "b.png", picture(size=(10, 8)).data))
    gm.push("Choose its picture")
    assert gm.map.background and len(gm.workspace.tabs) == 1 and "not beside" not in words(card_of(gm))


def test_no_card_covers_a_picture_whose_grid_is_to_be_fitted(gm, tmp_path):
    gm.window.files.open(written(tmp_path / "a.png", picture(size=(700, 700)).data))
    assert gm.canvas.tool.name == "fit-grid" and not card_of(gm).isVisible()
    assert not gm.window.notice.text.text()


def test_a_pasted_character_stands_on_free_ground_and_is_one_step(gm):
    map_ = Map.blank(5, 5)
    rock = map_.terrain.obstacle.copy()
    rock[2, 2] = Obstacle.IMPASSABLE
    gm.open(map_.with_layer("obstacle", rock))
    QGuiApplication.clipboard().setText(json.dumps(ccfolia()))
    gm.keys("Ctrl+V")
    gm.accept()
    gm.keys("Ctrl+V")
    gm.dialog().updates.click()
    gm.accept()
    first, second = gm.map.tokens.values()
    assert len({first.at, second.at, (2, 2)}) == 3 and gm.workspace.selected == [second]
    assert (second.label, second.health.hp) == ("アル 2", 12)
    gm.keys("Ctrl+Z")
    assert [token.name for token in gm.map.tokens.values()] == ["アル"]


def test_a_file_of_characters_joins_the_map_in_front(gm, tmp_path):
    gm.open(Map.blank(9, 9))
    drop(gm, written(tmp_path / "hero.zip", zipped({"data.xml": HERO})))
    gm.accept()
    assert len(gm.workspace.tabs) == 1 and [token.name for token in gm.map.tokens.values()] == ["勇者 & co"]


def test_a_long_import_shows_progress_and_can_be_cancelled(gm, tmp_path, monkeypatch):
    def endless(*_arguments):
        for _moment in range(2000):
            report(0.5)
            threading.Event().wait(0.01)
        raise AssertionError("it was never cancelled")

    def cancel():
        if isinstance(dialog := QApplication.activeModalWidget(), ProgressDialog):
            dialog.reject()

    monkeypatch.setattr(reading, "open_map", endless)
    timer = QTimer(gm.window, interval=20)
    timer.timeout.connect(cancel)
    timer.start()
    assert not gm.window.files.open(written(tmp_path / "a.json", watabou()))
    assert not gm.workspace.tabs and "was not opened" in gm.window.notice.text.text()


def test_the_choices_are_flags(tmp_path):
    def info(*arguments):
        return json.loads(CliRunner().invoke(masume, ["info", "--json", *map(str, arguments)]).stdout)

    dungeon, scene = written(tmp_path / "a.json", watabou(4)), written(tmp_path / "b.json", foundry())
    assert (info(dungeon)["width"], info(dungeon, "--cell", "block")["width"]) == (8, 16)
    assert "Portcullises" in info(dungeon)["warnings"][0] and not info(scene)["picture"]
    assert info(scene, "--picture", written(tmp_path / "c.png", picture().data))["picture"]
    tables = written(tmp_path / "d.xml", '<room><game-table width="3"/><game-table width="5"/></room>')
    assert info(tables, "--table", 2)["width"] == 5


def test_an_import_takes_the_open_maps_rules_and_keeps_them_when_it_is_read_again(gm, tmp_path):
    house = 'name = "Ours"\nbased_on = "dnd4e-house"\n'
    gm.workspace.settings.rule_preset = "by-the-book"
    gm.open(replace(Map.blank(3, 3), rules="Ours", house_rules=house))
    gm.window.files.open(written(tmp_path / "a.json", watabou()))
    pick(gm, 1)
    map_ = gm.workspace.map
    assert (map_.width, map_.rules, map_.house_rules, map_.options.hostiles_block) == (
        20,
        "Ours",
        house,
        True,
    )


def test_the_account_outlasts_the_question_of_the_preset(gm, tmp_path):
    gm.workspace.settings.rule_preset = None
    gm.window.files.open(written(tmp_path / "a.json", watabou()))
    (answer,) = (each for each in QApplication.activeModalWidget().buttons() if each.text() == "By the book")
    answer.click()
    assert gm.workspace.map.options.hostiles_block and card_of(gm).isVisible()


def test_imports_that_are_opened_together_share_one_question_of_the_preset(gm, tmp_path):
    gm.workspace.settings.rule_preset = None
    drop(gm, *(written(tmp_path / f"{name}.json", watabou()) for name in "abc"))
    QApplication.processEvents()
    (question,) = (box for box in gm.window.findChildren(QMessageBox) if box.isVisible())
    (answer,) = (each for each in question.buttons() if each.text() == "By the book")
    answer.click()
    drop(gm, written(tmp_path / "d.json", watabou()))
    QApplication.processEvents()
    assert not QApplication.activeModalWidget()
    assert [tab.document.map.options.hostiles_block for tab in gm.workspace.tabs] == [True] * 4


def test_the_page_of_a_pdf_is_picked_on_the_card(gm, tmp_path):
    pages = [Image.new("1", size) for size in ((720, 72), (1440, 72))]
    drop(gm, written(tmp_path / "a.pdf", encoded(pages[0], "PDF", save_all=True, append_images=pages[1:])))
    assert gm.workspace.map.width == 10 and "Page" in words(card_of(gm))
    pick(gm, 1)
    assert [tab.document.map.width for tab in gm.workspace.tabs] == [20]


def test_transparent_line_art_lies_on_paper(themed, tmp_path):
    result = CliRunner().invoke(
        masume, ["convert", str(INPUTS / "ink-transparent.png"), str(tmp_path / "a.png")]
    )
    assert result.exit_code == 0, result.output
    greys = decoded((tmp_path / "a.png").read_bytes()).convert("L").histogram()
    assert sum(greys[200:]) > sum(greys) / 2 and sum(greys[:60])


def floor_files(folder, *names):
    return [written(folder / f"Inn {name} [4x3].png", picture(size=(40, 30)).data) for name in names]


def test_several_pictures_open_as_floors_in_the_order_that_is_shown(gm, monkeypatch, tmp_path):
    def reorder(dialog):
        shown = [dialog.floors.item(row).text().split()[1] for row in range(3)]
        assert shown == ["attic", "hall", "cellar"] and not dialog.up.isEnabled()
        dialog.down.click()
        return 1

    monkeypatch.setattr(StackDialog, "exec", reorder)
    gm.window.files.open_several(paths := floor_files(tmp_path, "hall", "cellar", "attic"))
    assert [(floor.name, floor.base) for floor in all_floors(gm.workspace.map)] == [
        ("attic", 0),
        ("hall", 4),
        ("cellar", -4),
    ]
    assert gm.workspace.document.unsaved and set(gm.workspace.tab.files_read) == set(paths)
    tabs = len(gm.workspace.tabs)
    monkeypatch.setattr(StackDialog, "exec", lambda _dialog: SEPARATELY)
    gm.window.files.open_several(paths)
    assert len(gm.workspace.tabs) == tabs + 3


def test_a_file_is_added_as_a_floor_in_one_step(gm, monkeypatch, tmp_path):
    before = gm.open(Map.blank(4, 3)).workspace.map
    gm.answer_file_dialogs(monkeypatch, *floor_files(tmp_path, "cellar"))
    monkeypatch.setattr(StackDialog, "exec", lambda _dialog: 1)
    add_files_as_floors(gm.workspace)
    assert (gm.workspace.floor, gm.workspace.map.floors[0].base) == (
        1,
        -4,
    ) and gm.workspace.floor_map.background
    gm.keys("Ctrl+Z")
    assert gm.workspace.map == before
