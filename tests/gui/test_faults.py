"""Exceptions that nothing expected, and signals from outside."""

import signal
import subprocess
import sys
import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QTimer

from masume.core.errors import Refusal
from masume.core.formats.recovery.store import records, recover
from masume.gui.safety import log
from masume.gui.settings import user_folder
from support.driver import mid
from support.scenes import scene, token


def boom(*_arguments):
    raise ZeroDivisionError("<b>boom</b>")


@pytest.fixture
def gm(gm):
    return gm.open(scene(token("a", 1, 1), options={"style": "symbols"}))


def paint_badly(gm):
    gm.canvas.underlay = boom
    gm.canvas.update()


WAYS = {
    "command": lambda gm: QTimer.singleShot(
        0, lambda: gm.workspace.document.do("Break", lambda m: boom(m.put()))
    ),
    "slot": lambda gm: QTimer.singleShot(0, boom),
    "paint": paint_badly,
    "art": lambda gm: gm.workspace.render_queues.art.request(object(), {object(): boom}),
    "thread": lambda gm: threading.Thread(target=boom).start(),
}


@pytest.mark.qt_log_ignore("QPainter::end: Painter ended with", extend=True)
@pytest.mark.parametrize("way", WAYS)
def test_a_fault_is_logged_and_told_once_and_the_window_goes_on(gm, qtbot, way):
    before, alerts = gm.map, gm.window.alerts
    with gm.window.faults.caught():
        for _again in range(5):
            WAYS[way](gm)
            qtbot.wait(30)
        qtbot.waitUntil(alerts.isVisible)
        gm.canvas.underlay = None
        # On a busy machine some of the faults are still on their way.
        gm.workspace.render_queues.art.stop()
        qtbot.wait(30)
        assert gm.map is before and "<b>boom</b>" in alerts.texts["fault"]
        assert log.log_path().read_text("utf-8").count("in boom") == 1
        gm.push("Dismiss", alerts)
        gm.drag(mid(1, 1), mid(3, 3))
    assert (gm.map.tokens["a"].at, alerts.isVisible()) == ((3, 3), False)


def test_a_fault_in_a_drag_takes_the_drag_back(gm, qtbot):
    before = gm.map
    gesture = gm.workspace.document.begin("Drag")
    gesture.add(lambda map_: replace(map_, name="Half done"))
    with gm.window.faults.caught():
        QTimer.singleShot(0, lambda: gesture.add(boom))
        qtbot.waitUntil(gm.window.alerts.isVisible)
    assert (gm.map, gm.workspace.document.undo_label) == (before, None)


def test_a_fault_of_many_lines_leaves_the_map_in_view(gm, qtbot):
    class Wordy(Exception):
        def __repr__(self):
            return "a line\n" * 40

    gm.window.faults.report(Wordy())
    qtbot.waitUntil(gm.window.alerts.isVisible)
    assert gm.window.alerts.sizeHint().height() < 100


def test_a_refusal_is_only_a_notice(gm, qtbot):
    gm.window.faults.report(Refusal("Not there."))
    qtbot.waitUntil(lambda: gm.window.notice.text.text() == "Not there.")
    assert gm.window.alerts.isHidden() and not log.log_path().exists()


def test_the_log_is_bounded_and_a_fault_is_told_even_without_one(gm, qtbot, monkeypatch):
    monkeypatch.setattr(log, "MOST_BYTES", 10)
    for number in range(3):
        assert log.log_exception(ValueError(f"\udc93 {number}"))
    assert sorted(each.read_text("utf-8").split()[-1] for each in log.log_path().parent.iterdir()) == [
        "1",
        "2",
    ]
    monkeypatch.setenv("MASUME_HOME", str(log.log_path()))
    gm.window.faults.report(ValueError())
    qtbot.waitUntil(gm.window.alerts.isVisible)


PROGRAM = """
import signal, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox
from masume.core.model.map import Map
from masume.gui import app

def answer(box):
    print(box.text(), "behind a menu" if QApplication.activePopupWidget() else "", flush=True)
    return QMessageBox.StandardButton[input()]

def begin():
    (window,) = (each for each in QApplication.topLevelWidgets() if hasattr(each, "files"))
    window.workspace.add_new(Map.blank(4, 4, "Cellar"))
    if sys.argv[1] == "dialog":
        window.commands["map-settings"].trigger()
        print("ready", flush=True)
    else:
        QTimer.singleShot(0, lambda: print("ready", flush=True))
        window.menu_bar.actions()[0].menu().exec()

# A test run in the background starts with these ignored.
for number in (signal.SIGHUP, signal.SIGINT):
    signal.signal(number, signal.SIG_DFL)
QMessageBox.exec = answer
app.start_without_display()
QTimer.singleShot(0, begin)
sys.exit(app.run([]))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("answered", "busy_with"), [(True, "dialog"), (False, "dialog"), (True, "menu")])
def test_a_signal_asks_and_a_second_ends_it_with_the_work_kept(answered, busy_with):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "encoding": "utf-8"}
    with subprocess.Popen([sys.executable, "-c", PROGRAM, busy_with], **pipes) as process:
        (watchdog := threading.Timer(60, process.kill)).start()
        assert process.stdout.readline() == "ready\n"
        process.send_signal(signal.SIGHUP if answered else signal.SIGINT)
        assert process.stdout.readline().strip() == "Save the changes to “Cellar”?"
        if answered:
            print("Discard", file=process.stdin, flush=True)
        else:
            process.terminate()
        status = process.wait()
        watchdog.cancel()
    (record,) = records(user_folder() / "recovery")
    assert (status, record.about.state) == ((0, "discarded") if answered else (-signal.SIGTERM, "unsaved"))
    assert recover(record, record.versions[0]).map.name == "Cellar"


CLOSED_WHILE_OPENING = """
import os, signal, sys
from pathlib import Path
from PySide6.QtCore import QEventLoop
from masume.gui import app
from masume.gui.window.open_save import MapFiles

def open_slowly(files, path):
    os.kill(os.getpid(), signal.SIGTERM)
    QEventLoop().exec()

MapFiles.open = open_slowly
app.start_without_display()
sys.exit(app.run([Path("large.masume")]))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_signal_ends_the_program_while_its_first_file_is_being_opened():
    assert subprocess.run([sys.executable, "-c", CLOSED_WHILE_OPENING], timeout=60).returncode == 0
