import threading
import time

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from masume.core.errors import Refusal
from masume.core.progress import Cancelled, Progress, part, report, steps, watching
from masume.gui import progress as progress_module
from masume.gui.progress import ProgressDialog, run_with_progress


def test_parts_share_the_whole():
    progress = Progress()
    with watching(progress), part(0.5, 1, "Drawing"), part(0, 0.5):
        shares = [progress.share for _item in steps("ab")]
    assert (shares, progress.text) == ([0.5, 0.625], "Drawing")


def test_work_that_nobody_watches_just_runs():
    with watching(Progress(cancelled=True)), pytest.raises(Cancelled):
        report()
    with part(0, 1):
        assert list(steps([1, 2])) == [1, 2]


def test_quick_work_runs_on_another_thread_and_shows_nothing(themed, monkeypatch):
    monkeypatch.setattr(progress_module, "PATIENCE_S", 60)
    monkeypatch.setattr(progress_module, "ProgressDialog", None)
    assert run_with_progress(None, "Working", threading.current_thread) is not threading.current_thread()


def test_a_refusal_comes_back(themed):
    def refuse():
        raise Refusal("No.")

    with pytest.raises(Refusal, match="No"):
        run_with_progress(None, "Working", refuse)


def test_slow_work_shows_how_far_it_is_and_escape_stops_it(themed, qtbot):
    def forever():
        while True:
            report(0.25, "A quarter")
            time.sleep(0.005)

    seen = []

    def cancel():
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, ProgressDialog) and dialog.text.text() and not seen:
            seen.append((dialog.bar.value() / dialog.bar.maximum(), dialog.text.text()))
            qtbot.keyClick(dialog, Qt.Key.Key_Escape)

    timer = QTimer(interval=20, timeout=cancel)
    timer.start()
    with pytest.raises(Cancelled):
        run_with_progress(None, "Working", forever)
    timer.stop()
    assert seen == [(0.25, "A quarter")]
