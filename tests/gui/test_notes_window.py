"""A GM writes notes, opens the room key in play, shows handouts, and finds the night in the log."""

from datetime import datetime

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QImage
from PySide6.QtWidgets import QApplication

from masume.core.campaign.notes.files import write_note
from masume.core.campaign.notes.handouts import add_handout
from masume.core.errors import Refusal
from masume.core.game.action import Redo, Undo
from masume.core.game.dice_actions import RollDice
from masume.core.game.health_actions import DealDamage, ReverseLogLine
from masume.core.game.table_actions import ResetForPlay
from masume.core.model.features import Feature
from masume.core.model.map import in_order
from masume.gui.campaign.notes import night_recorder
from masume.gui.campaign.notes.handout_pages import HandoutPages
from masume.gui.campaign.notes.notebook import PageAddress
from masume.gui.play.log_export import export_players_log
from masume.gui.settings import user_folder
from support.board import board
from support.campaigns import character, map_path, place, write_campaign
from support.driver import RIGHT, Answer, answer_boxes, mid
from support.scenes import fighter

MARKS = Feature("f1", "label", (8, 2), "The long cellar"), Feature("f2", "note", (4, 6), "<b>Trap</b> *here*")


@pytest.fixture
def folder(gm, tmp_path):
    inn = place("Inn", character("Aria"), fighter("Lurker", 5, 5, "enemy", hidden=True)).put(*MARKS)
    lair = place("Dragon lair", fighter("Dragon", 3, 3, "enemy"))
    folder = write_campaign(tmp_path / "campaign", inn, lair, place("Road", character("Bram")))
    write_note(
        folder / "notes/Plot.md", "[[Inn#The long cellar]] [[Dragon]] [[Nobody]] <https://example.invalid>"
    )
    write_note(folder / "maps/Inn.md", "# Inn\n## The long cellar\nRats.\n## Attic\nBats.\n")
    write_note(folder / "handouts/Letter.md", "Come to [[Dragon lair|the hill]].\n\n![[../notes/plan.png]]")
    picture = QImage(40, 30, QImage.Format.Format_RGB32)
    picture.fill(0xFF0000)
    picture.save(str(folder / "notes/plan.png"))
    gm.window.files.open(folder)
    gm.window.campaigns.refresh()
    return folder


def open_map(gm, folder, name="Inn"):
    gm.window.files.open(map_path(folder, name))
    gm.workspace.use_tool("select")
    QApplication.processEvents()


def read(gm, file, editing=False):
    notes = gm.window.notes
    notes.open(PageAddress(file), editing)
    QApplication.processEvents()
    return notes.map_panel if gm.workspace.has_map else notes.home_panel


def test_a_note_is_named_typed_linked_deleted_and_had_back(gm, folder):
    gm.keys("F3")
    gm.push("New note")
    gm.type("Rumours")
    gm.keys("Return")
    gm.type("See [[cell")
    panel, path = gm.window.notes.home_panel, folder / "notes/Rumours.md"
    gm.qtbot.keyClick(panel.page.editor.choices, "\r")
    gm.qtbot.waitUntil(lambda: path.read_text() == "See [[Inn#The long cellar]]")
    panel.page.editor.insertPlainText("\xa0soon")
    gm.push("More", panel)
    gm.choose("Delete")
    assert not path.exists()
    panel.list.chosen.emit(next(file for file in panel.list.rows if file.startswith(".trash")))
    gm.push("Restore")
    assert path.read_text("utf-8") == "See [[Inn#The long cellar]]\xa0soon"


def test_links_open_what_they_name_and_the_note_comes_along(gm, folder, monkeypatch):
    opened, notices = [], []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    gm.workspace.noticed.connect(notices.append)
    view = read(gm, "notes/Plot.md").page.view
    assert view.toHtml().count("line-through") == 1
    view.anchorClicked.emit(QUrl("link:1"))
    assert (gm.map.name, [token.name for token in gm.workspace.selected]) == ("Dragon lair", ["Dragon"])
    view = gm.window.notes.map_panel.page.view
    with gm.qtbot.waitSignal(gm.workspace.place_wanted) as place_wanted:
        view.anchorClicked.emit(QUrl("link:0"))
    assert gm.map.name == "Inn"
    assert place_wanted.args[0].holds((8, 2))
    view.anchorClicked.emit(QUrl("link:2"))
    assert "Nobody" in notices[-1]
    answer_boxes(monkeypatch, Answer.Cancel)
    view.anchorClicked.emit(QUrl("link:3"))
    assert opened == []


def test_an_outside_change_reaches_the_editor_before_more_is_typed(gm, folder):
    editor, path = read(gm, "maps/Inn.md", editing=True).page.editor, folder / "maps/Inn.md"
    path.write_text("theirs")
    gm.window.notes.notebook.save()
    editor.insertPlainText("mine ")
    gm.window.close()
    assert path.read_text() == "mine theirs"


def test_typing_that_cannot_be_saved_is_kept_elsewhere_until_it_can(gm, folder):
    editor, path = read(gm, "notes/Plot.md", editing=True).page.editor, folder / "notes/Plot.md"
    editor.setPlainText("mine")
    path.unlink()
    path.mkdir()
    notebook, spare = gm.window.notes.notebook, user_folder() / "unsaved-notes/Plot.md"
    gm.window.campaign_files.close()
    assert spare.read_text() == "mine"
    assert "note-unsaved" in gm.window.alerts.texts
    path.rmdir()
    notebook.save()
    assert (path.read_text(), spare.exists(), gm.window.alerts.texts) == ("mine", False, {})


def test_the_list_of_notes_leaves_the_map_half_of_the_window(gm, folder):
    open_map(gm, folder)
    gm.keys("F3")
    gm.qtbot.wait(1)
    assert gm.window.notes.dock.isVisible() and gm.canvas.width() > 640


def test_a_click_on_a_place_opens_its_part_of_the_key_beside_the_map(gm, folder):
    open_map(gm, folder)
    gm.click((9.4, 2.5))
    panel = gm.window.notes.map_panel
    assert (panel.page.name.text(), panel.page.view.toPlainText()) == ("The long cellar", "Rats.")
    gm.qtbot.wait(1)
    assert gm.window.width() == 1280 and gm.canvas.width() > 640
    assert (
        gm.window.notes.dock.geometry().right() < gm.canvas.mapTo(gm.window, gm.canvas.rect().topLeft()).x()
    )
    gm.click(mid(1, 1))
    gm.click(mid(4, 6), button=RIGHT)
    gm.choose("Read")
    assert panel.page.name.text() == "<b>Trap</b> *here*"
    gm.push("Write in the key")
    gm.type("Deep.")
    gm.keys("Esc", "Esc")
    gm.click(mid(4, 6))
    assert panel.page.view.toPlainText() == "Deep."


def test_a_gms_note_opens_on_a_map_without_a_campaign(gm):
    gm.open(place("Alone").put(Feature("f1", "note", (4, 4), "Well\n[[Deep]] <i>and</i>\n# dark")))
    gm.click(mid(4, 4))
    assert gm.window.notes.map_panel.page.view.toPlainText() == "[[Deep]] <i>and</i>\n# dark"


def test_a_handout_is_shown_in_a_click_and_nothing_else_can_be(gm, folder):
    open_map(gm, folder)
    scene, notes = board(gm).scene, gm.window.notes
    panel = read(gm, "")
    assert list(panel.list.show_buttons) == ["handouts/Letter.md"]
    for file in ("notes/Plot.md", "notes/plan.png", "maps/Inn.md", "handouts/../notes/Plot.md"):
        notes.slides.step(file)
        assert scene.handout is None
    gm.click_widget(panel.list.show_buttons["handouts/Letter.md"])
    pages = HandoutPages(folder, "handouts/Letter.md", notes.notebook.targets)
    assert scene.handout == pages.page(0)
    assert pages.document.toPlainText().strip() == "Come to the hill."
    gm.push("Put away", panel)
    assert scene.handout is None


def test_a_long_text_has_pages_and_a_bad_picture_is_refused(gm, folder, tmp_path):
    (tmp_path / "Diary.txt").write_text("A day passed.\n" * 20)
    (tmp_path / "Broken.png").write_text("no picture")
    open_map(gm, folder)
    scene, notes, shown = board(gm).scene, gm.window.notes, []
    with pytest.raises(Refusal, match="Broken"):
        add_handout(folder, tmp_path / "Broken.png")
    added = notes.notebook.add_handouts(
        [tmp_path / "Broken.png", tmp_path / "Diary.txt", folder / "notes/plan.png"]
    )
    assert added == ["handouts/Diary.md", "handouts/plan.png"]
    for _click in range(3):
        notes.slides.step(added[0])
        shown.append(scene.handout)
    assert shown[0] != shown[1]
    assert [each is None for each in shown] == [False, False, True]


@pytest.fixture
def clock(monkeypatch):
    class Clock:
        time = datetime(2030, 5, 4, 23, 30)

        def now(self):
            return self.time

    monkeypatch.setattr(night_recorder, "datetime", made := Clock())
    return made


def logs(gm, folder):
    gm.window.notes.recorder.write()
    paths = (folder / each / "2030-05-04.md" for each in ("log", "log/players"))
    return [path.read_text("utf-8") if path.exists() else "" for path in paths]


def hurt(gm, name, amount):
    (token,) = (token for token in gm.map.tokens.values() if token.name == name)
    assert gm.workspace.submit(DealDamage(tokens=(token.id,), amount=amount))


def rows(text):
    return [line.removeprefix("- ") for line in text.splitlines() if line.startswith("- ")]


def test_a_night_runs_across_maps_and_past_midnight_and_keeps_its_secrets(
    gm, folder, clock, monkeypatch, tmp_path
):
    open_map(gm, folder)
    board(gm)
    hurt(gm, "Aria", 3)
    hurt(gm, "Lurker", 4)
    gm.workspace.submit(RollDice(dice="S1d20", faces=(17,)))
    gm.answer_file_dialogs(monkeypatch, tmp_path / "own.txt")
    export_players_log(gm.workspace)
    clock.time = datetime(2030, 5, 5, 0, 30)
    open_map(gm, folder, "Dragon lair")
    hurt(gm, "Dragon", 5)
    for_gm, for_players = logs(gm, folder)
    assert all(
        word in for_gm for word in ("Aria", "Lurker", "17", "## 00:30 [Dragon lair](../maps/Dragon%20lair")
    )
    assert rows(for_players) == (tmp_path / "own.txt").read_text("utf-8").splitlines() != []
    assert not any(word in for_players for word in ("Lurker", "17", "Dragon", "Inn"))


def test_a_map_that_the_board_is_not_on_stays_out_of_the_players_version(gm, folder, clock):
    open_map(gm, folder)
    board(gm)
    hurt(gm, "Aria", 3)
    open_map(gm, folder, "Road")
    hurt(gm, "Bram", 2)
    for_gm, for_players = logs(gm, folder)
    assert ("Bram" in for_gm, "Bram" in for_players, "Aria" in for_players) == (True, False, True)


def test_undone_lines_go_and_the_gms_own_words_stay(gm, folder, clock):
    open_map(gm, folder)
    board(gm)
    write_note(folder / "log/2030-05-04.md", "# Earlier\n- Aria takes damage\n")
    hurt(gm, "Aria", 3)
    first = logs(gm, folder)
    hurt(gm, "Aria", 3)
    both = logs(gm, folder)
    assert [len(rows(each)) for each in both] == [3, 2]
    gm.workspace.submit(Undo())
    assert logs(gm, folder) == first
    gm.workspace.submit(Redo())
    assert logs(gm, folder) == both
    write_note(folder / "log/2030-05-04.md", both[0] + "She swore revenge.\n")
    gm.workspace.submit(ReverseLogLine(line=in_order(gm.map.log)[0].id))
    assert all(each.count("(reversed)") == 1 for each in logs(gm, folder))
    for _step in range(3):
        gm.workspace.submit(Undo())
    assert logs(gm, folder) == ["# Earlier\n- Aria takes damage\nShe swore revenge.\n", "# 2030-05-04\n"]


@pytest.mark.parametrize("blacked_out", [False, True], ids=["no board", "blacked out"])
def test_a_trial_that_no_player_was_shown_never_enters_the_players_version(gm, folder, clock, blacked_out):
    open_map(gm, folder)
    if blacked_out:
        board(gm)
        gm.window.board.black_out(True)
    hurt(gm, "Aria", 3)
    gm.window.commands["save"].trigger()
    board(gm)
    gm.window.board.black_out(False)
    hurt(gm, "Aria", 2)
    assert [len(rows(each)) for each in logs(gm, folder)] == [2, 1]


@pytest.mark.parametrize("ending", ["reset", "close"])
def test_what_the_players_watched_stays_when_the_map_is_reset_or_not_saved(gm, folder, clock, ending):
    open_map(gm, folder)
    board(gm)
    hurt(gm, "Aria", 3)
    before = logs(gm, folder)
    if ending == "reset":
        gm.workspace.submit(ResetForPlay())
    else:
        gm.workspace.close(gm.workspace.tab)
    assert logs(gm, folder) == before and "Aria" in before[1]
    if ending == "reset":
        gm.workspace.submit(Undo())
        assert logs(gm, folder) == before
