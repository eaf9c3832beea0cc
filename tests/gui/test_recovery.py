"""What the next start brings back. A copy of the user's folder, without its locks, stands for a crash."""

import itertools
import json
import os
import shutil
import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from masume.core.formats.native.saving import save_map
from masume.core.formats.opening import open_map
from masume.core.formats.recovery import recorder, store
from masume.core.model.grid import Rect
from masume.gui.file_dialogs import sample_paths
from masume.gui.journeys.sending import Sender
from masume.gui.safety import autosave
from masume.gui.settings import user_folder
from masume.gui.window import open_save
from support.driver import Answer, answer_boxes, mid
from support.scenes import scene, token


def rename(gm, name):
    gm.workspace.document.do("Rename", lambda map_: replace(map_, name=name))


def titles(gm):
    return [tab.title for tab in gm.workspace.tabs]


def started(gm):
    gm.qtbot.waitUntil(lambda: gm.window.startup.done)
    return gm


@pytest.fixture
def start(new_window):
    def begin(*paths):
        gm = new_window()
        gm.window.startup.begin(paths)
        return gm

    return begin


@pytest.fixture
def crash(start, tmp_path, monkeypatch):
    numbers = itertools.count()

    def and_start_again(gm):
        gm.window.startup._save_session()
        gm.window.autosave.writer.flush()
        copy = tmp_path / f"after {next(numbers)}"
        shutil.copytree(user_folder(), copy, ignore=shutil.ignore_patterns("*.lock*"))
        monkeypatch.setenv("MASUME_HOME", str(copy))
        return start()

    return and_start_again


@pytest.fixture
def files(tmp_path):
    for name in "abc":
        save_map(
            scene(token("t", 1, 1), name=name, options={"style": "symbols"}), tmp_path / f"{name}.masume"
        )
    return [tmp_path / f"{name}.masume" for name in "abc"]


@pytest.fixture
def at_work(start, files):
    """`a` is as on file, `b` has been changed and is in front, and `New` was never saved."""
    gm = started(start(*files[:2]))
    gm.workspace.add_new(scene(name="New"))
    gm.workspace.switch_to(gm.workspace.tabs[1])
    rename(gm, "b changed")
    return gm


def test_recovered_maps_take_their_places_and_save_goes_to_the_file(at_work, crash, files, monkeypatch):
    at_work.canvas.zoom(2)
    gm = crash(at_work)
    assert {record.about.name for record in gm.dialog().ticked} == {"b changed", "New"}
    gm.push("Recover", gm.dialog())
    assert titles(started(gm)) == ["a", "b changed", "New"]
    assert [tab.document.unsaved for tab in gm.workspace.tabs] == [False, True, True]
    assert (gm.map, gm.canvas.camera.scale) == (at_work.map, at_work.canvas.camera.scale)
    assert open_map(files[1]).map.name == "b"
    answer_boxes(monkeypatch)
    gm.window.commands["save"].trigger()
    assert open_map(files[1]).map.name == "b changed"


@pytest.fixture
def restart(monkeypatch):
    # Whatever is handed over is then taken back after the test.
    monkeypatch.setenv("MASUME_RESTART", "")

    def by_choosing_a_size(gm, *answers):
        asked = answer_boxes(monkeypatch, Answer.Yes, *answers)
        gm.window.commands["scale-125"].trigger()
        return asked

    return by_choosing_a_size


def test_a_restart_brings_every_map_back_with_no_question(at_work, restart, start, files):
    assert len(restart(at_work)) == 1 and at_work.window.isHidden()
    gm = started(start())
    assert (titles(gm), gm.workspace.tab.path) == (["a", "b changed", "New"], files[1])
    assert [tab.document.unsaved for tab in gm.workspace.tabs] == [False, True, True]
    assert "MASUME_RESTART" not in os.environ


def test_a_restart_asks_about_work_that_autosave_cannot_keep(at_work, restart, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(autosave.Autosave, "flush", lambda _self: False)
        assert "Save the changes" in restart(at_work, Answer.Cancel)[1]
    assert at_work.window.isVisible() and not os.environ["MASUME_RESTART"]


def test_recovered_work_survives_a_second_crash_and_is_offered_once(at_work, crash):
    (gm := crash(at_work)).dialog().accept()
    assert len(crash(started(gm)).dialog().ticked) == 2


def test_what_is_put_off_or_unticked_is_offered_again(at_work, crash, start):
    gm = crash(at_work)
    gm.dialog().close()
    assert titles(started(gm)) == ["a", "b"] and gm.window.close()
    table = (gm := start()).dialog().table
    table.findItems("New", Qt.MatchFlag.MatchExactly)[0].setCheckState(0, Qt.CheckState.Unchecked)
    gm.dialog().accept()
    assert (titles(started(gm)), gm.map.name) == (["a", "b changed"], "b changed")
    assert [record.about.name for record in gm.window.autosave.left_unsaved()] == ["New"]


def open_version(gm, name, earlier=None):
    gm.window.commands["versions"].trigger()
    table = gm.dialog().table
    (item,) = table.findItems(name, Qt.MatchFlag.MatchExactly)
    table.setCurrentItem(item if earlier is None else item.child(earlier))
    gm.accept()


def test_what_is_discarded_is_not_offered_again_but_can_be_reached(at_work, crash, start):
    (gm := crash(at_work)).push("Discard", gm.dialog())
    assert started(gm).window.close()
    open_version(gm := started(start()), "b changed")
    assert (gm.map, gm.workspace.tab.path, gm.workspace.document.unsaved) == (at_work.map, None, True)


def test_a_crash_as_a_save_ends_brings_back_what_was_saved(at_work, crash, files, monkeypatch):
    monkeypatch.setattr(autosave, "PAUSE_S", 60)
    writer, save_maps = at_work.window.autosave.writer, open_save.saving.save_maps
    writer.flush()
    rename(at_work, "b saved")

    def save_and_write_no_more(*arguments):
        monkeypatch.setattr(recorder.Recorder, "write", lambda *_arguments: None)
        return save_maps(*arguments)

    monkeypatch.setattr(open_save.saving, "save_maps", save_and_write_no_more)
    at_work.window.commands["save"].trigger()
    (gm := crash(at_work)).dialog().accept()
    tab = started(gm).workspace.tab
    assert (tab.title, tab.path, tab.document.unsaved) == ("b saved", files[1], False)


def test_recovering_over_a_file_that_was_saved_since_asks_first(at_work, crash, files, monkeypatch):
    save_map(scene(name="Newer"), files[1])
    (gm := crash(at_work)).dialog().accept()
    asked = answer_boxes(monkeypatch, Answer.Cancel)
    started(gm).window.commands["save"].trigger()
    assert "changed outside" in asked[0]


@pytest.mark.parametrize("changed", [False, True])
def test_work_that_was_put_off_replaces_its_files_tab_unless_that_has_changed(at_work, crash, files, changed):
    (gm := crash(at_work)).dialog().reject()
    started(gm)
    if changed:
        rename(gm, "b otherwise")
    open_version(gm, "b changed")
    assert [tab.path for tab in gm.workspace.tabs] == files[:2] + [None] * changed
    assert gm.map.name == "b changed"


def test_an_earlier_generation_opens_beside_the_map(start, files, monkeypatch):
    monkeypatch.setattr(recorder, "GENERATION_S", 0)
    gm = started(start(files[0]))
    for name in ("first", "second"):
        rename(gm, name)
        gm.window.autosave.flush()
    open_version(gm, "second", earlier=0)
    open_version(gm, "second", earlier=1)
    assert [tab.document.map.name for tab in gm.workspace.tabs] == ["second", "first", "a"]


def test_a_stroke_is_kept_while_it_is_still_being_drawn(start, crash, files):
    gm = started(start(files[0]))
    gm.workspace.use_tool("draw")
    gm.pick_rule("Water 2")
    gm.press(mid(2, 2))
    gm.hover(mid(8, 2))
    (after := crash(gm)).dialog().accept()
    assert gm.workspace.document.dragging and started(after).map.terrain.surface[2, 5]


def test_saved_undone_and_discarded_work_is_not_offered(at_work, crash, monkeypatch):
    at_work.window.autosave.flush()
    at_work.workspace.document.undo()
    answer_boxes(monkeypatch, Answer.Discard)
    at_work.window.files.close(at_work.workspace.tabs[2])
    at_work.workspace.switch_to(at_work.workspace.tabs[0])
    rename(at_work, "a saved")
    at_work.window.commands["save"].trigger()
    assert titles(started(crash(at_work))) == ["a saved", "b"]


def test_a_second_copy_neither_offers_nor_tidies_nor_restores_what_the_first_has(at_work, start, monkeypatch):
    monkeypatch.setattr(store, "MOST_RECORDS", 0)
    at_work.window.commands["save"].trigger()
    kept = {record.folder for record in at_work.window.autosave.records()}
    second = started(start())
    assert (titles(second), second.window.autosave.records()) == ([], [])
    assert second.window.close() and len(kept) == 2 and all(folder.exists() for folder in kept)
    answer_boxes(monkeypatch, Answer.Discard)
    assert at_work.window.close()
    assert titles(third := started(start())) == ["a", "b changed"]
    assert third.window.autosave.records() == []


@pytest.mark.qt_log_ignore("Got unexpected locking error")
def test_a_failing_autosave_is_shown_until_it_works_again(gm, qtbot):
    user_folder().mkdir()
    (in_the_way := user_folder() / "recovery").touch()
    rename(gm.open(scene()), "Changed")
    alerts = gm.window.alerts
    qtbot.waitUntil(alerts.isVisible)
    assert (
        "Autosave is not working" in alerts.texts["autosave"]
        and ("File already exists" if os.name == "nt" else "Not a directory") in alerts.texts["autosave"]
    )
    in_the_way.unlink()
    qtbot.waitUntil(alerts.isHidden)
    (record,) = store.records(in_the_way)
    assert store.recover(record, record.versions[0]).map.name == "Changed"


def test_a_disk_that_hangs_is_shown_and_does_not_hold_up_the_window(gm, qtbot, monkeypatch):
    monkeypatch.setattr(autosave, "BEHIND_S", 0.1)
    monkeypatch.setattr(os, "fsync", lambda _handle: answering.wait(20))
    answering = threading.Event()
    rename(gm.open(scene()), "Changed")
    qtbot.waitUntil(gm.window.alerts.isVisible)
    rename(gm, "Changed again")
    assert "taking too long" in gm.window.alerts.texts["autosave"]
    answering.set()
    qtbot.waitUntil(gm.window.alerts.isHidden)


@pytest.mark.parametrize("killed", [False, True])
def test_the_tabs_their_cameras_and_the_board_come_back(start, crash, files, killed):
    gm = started(start(*files, sample_paths()[0]))
    tabs = gm.workspace.tabs
    gm.workspace.switch_to(tabs[2])
    gm.canvas.zoom(3)
    gm.window.board.show(tabs[0])
    gm.workspace.switch_to(tabs[1])
    again = started(crash(gm) if killed else gm.window.close() and start())
    restored = again.workspace.tabs
    assert (titles(again), again.map.name, again.window.board.tab) == (titles(gm), "b", restored[0])
    assert again.window.board.scene.blackout and not gm.window.board.scene.blackout
    assert [tab.path for tab in restored] == [*files, None] and restored[0].camera is None
    assert (restored[2].camera.centre, restored[2].camera.scale) == (
        tabs[2].camera.centre,
        tabs[2].camera.scale,
    )


def test_a_file_that_has_gone_is_said_and_the_others_open(start, files):
    started(start(*files)).window.close()
    files[2].unlink()
    gm = started(start())
    assert (titles(gm), gm.map.name, QApplication.activeModalWidget()) == (["a", "b"], "a", None)
    assert "c.masume: No such file" in gm.window.alerts.texts["startup"]


def test_maps_that_twice_ended_the_program_while_opening_stay_closed(start, files):
    started(start(*files)).window.close()
    stored = json.loads((path := user_folder() / "session.json").read_bytes())
    path.write_text(json.dumps(stored | {"attempts": 1}))
    gm = start()
    assert json.loads(path.read_bytes())["attempts"] == 2
    assert started(gm).window.close() and json.loads(path.read_bytes())["attempts"] == 0
    path.write_text(json.dumps(stored | {"attempts": 2}))
    assert titles(gm := started(start())) == [] and "ended twice" in gm.window.alerts.texts["startup"]


def test_leaving_while_work_is_offered_keeps_the_work_and_the_tabs(at_work, crash, start):
    offer = (gm := crash(at_work)).dialog()
    assert gm.window.close()
    offer.reject()
    assert titles(gm) == []
    (gm := start()).dialog().accept()
    assert titles(started(gm)) == ["a", "b changed", "New"]


def test_recovery_data_that_is_deleted_is_written_again_unprompted(gm, qtbot):
    rename(gm.open(scene()), "Changed")
    gm.window.autosave.flush()
    # Windows keeps the lock file, which is open.
    shutil.rmtree(root := gm.window.autosave.root, ignore_errors=os.name == "nt")
    qtbot.waitUntil(lambda: [each.about.name for each in store.records(root)] == ["Changed"])


def test_a_fault_in_opening_one_map_does_not_stop_the_start(start, files, monkeypatch):
    monkeypatch.setattr(
        open_save, "read_map", lambda _workspace, path: 1 / (path != files[0]) and open_map(path)
    )
    gm = started(start(*files[:2]))
    assert titles(gm) == ["b"] and "ZeroDivisionError" in gm.window.alerts.texts["startup"]


def test_a_file_that_the_system_asks_for_waits_for_the_offer(at_work, crash, files):
    (gm := crash(at_work)).window.startup.open(files[1])
    gm.window.startup.open(files[2])
    gm.dialog().accept()
    assert (titles(started(gm)), gm.map.name) == (["a", "b changed", "New", "c"], "c")


def test_a_discarded_sample_stays_closed(start, crash, files, monkeypatch):
    gm = started(start(files[0], sample_paths()[0]))
    rename(gm, "Mine")
    after_crash = crash(gm)
    after_crash.push("Discard", after_crash.dialog())
    assert titles(started(after_crash)) == ["a"]
    after_crash.window.files.open(sample_paths()[0])
    rename(after_crash, "Mine")
    answer_boxes(monkeypatch, Answer.Discard)
    assert after_crash.window.close()
    again = started(start())
    assert titles(again) == ["a"] and again.workspace.has_map


def test_the_ends_of_a_journey_are_recovered_and_saved_together(start, crash, files):
    gm = started(start(*files[:2]))
    here, there = gm.workspace.tabs
    Sender(gm.workspace, gm.window.board).send(here, there, ["t"], Rect(5, 5, 1, 1))
    gm = crash(gm)
    offer = gm.dialog()
    for state, ticked in ((Qt.CheckState.Unchecked, 0), (Qt.CheckState.Checked, 2)):
        offer.table.topLevelItem(0).setCheckState(0, state)
        assert len(offer.ticked) == ticked
    gm.push("Recover", offer)
    assert gm.window.files.save(started(gm).workspace.tabs[0])
    assert [len(open_map(path).map.tokens) for path in files[:2]] == [0, 2]
