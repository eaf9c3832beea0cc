"""Times a pan at 1920x1080 and a glide on a 3840x2160 board, with 100 tokens. It prints a Markdown table."""

import os
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
sys.path.insert(0, str(Path(__file__).parents[1]))

from PySide6.QtCore import QEvent, QEventLoop, QObject, QPointF, QTimer
from PySide6.QtWidgets import QApplication

from masume.core.editing.document import Document
from masume.core.formats.opening import open_map
from masume.core.model.sheet import Condition, Health
from masume.core.model.tokens import Token
from masume.gui import theme
from masume.gui.file_dialogs import sample_paths
from masume.gui.render.camera import Camera
from masume.gui.settings import Settings
from masume.gui.window.main_window import MainWindow
from masume.gui.workspace import Tab


class Paints(QObject):
    def __init__(self, widget):
        super().__init__(widget)
        self.times = []
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self.times.append(time.perf_counter())
        return False


def wait(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def finish(view):
    wait(100)
    while not view.settled:
        wait(20)


def crowded():
    sample = open_map(next(path for path in sample_paths() if path.stem == "mill-crossing")).map
    places = [(x, y) for y in (3, 5, 7, 14, 16, 18, 19) for x in range(4, 34, 2)][:99]
    crowd = [
        Token(
            f"t{n}",
            at,
            f"Orc {n}",
            side="enemy",
            health=Health(7, 15),
            conditions=(Condition("prone"),) * (n % 2),
        )
        for n, at in enumerate(places)
    ]
    return replace(sample, tokens={}).put(Token("hero", (12, 11), "Hero", side="party"), *crowd)


def pan(canvas):
    finish(canvas)
    frames = []
    for step in range(60):
        start = time.perf_counter()
        canvas.aim(canvas.camera.panned(QPointF((-1) ** step * 9, 0)))
        canvas.repaint()
        frames.append((time.perf_counter() - start) * 1000)
    return frames


def glide(window, paints):
    """The gaps between frames, without the first and the last, which paint the whole board."""
    board, gaps = window.board.window, []
    for x in (22, 12, 22, 12):
        finish(board)
        paints.times.clear()
        window.workspace.do("move", lambda map_, x=x: map_.put(replace(map_.tokens["hero"], at=(x, 11))))
        finish(board)
        gaps += [(b - a) * 1000 for a, b in pairwise(paints.times[1:-1])]
    return gaps


def main():
    sys.setswitchinterval(0.001)
    theme.apply(QApplication([]), "dark")
    window = MainWindow(Settings())
    window.resize(1920, 1080)
    window.workspace.add(Tab(Document(crowded()), camera=Camera((18, 11), 52)))
    window.show()
    finish(window.canvas)
    figures = {"A pan frame": pan(window.canvas)}
    window.workspace.select(["hero"])
    figures["A pan frame with a range"] = pan(window.canvas)
    window.board.toggle()
    board = window.board.window
    board.resize(3840, 2160)
    paints = Paints(board)
    figures["A glide, frame to frame"] = glide(window, paints)
    window.commands["board-rotate"].trigger()
    figures["The same, rotated"] = glide(window, paints)
    print("| | Median (worst), ms |\n|---|---|")
    for name, times in figures.items():
        print(f"| {name} | {statistics.median(times):.1f} ({max(times):.0f}) |")
    paints.times.clear()
    start = time.process_time()
    wait(3000)
    print(f"Idle for 3 s: {len(paints.times)} paints, {(time.process_time() - start) * 1000:.0f} ms of CPU")
    window.workspace.studios.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["MASUME_HOME"] = home
        main()
