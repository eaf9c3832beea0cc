"""Times the real window at 1920x1080 and 60 px a square. It prints a Markdown table."""

import os
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
sys.path.insert(0, str(Path(__file__).parents[1]))

import numpy as np
from PySide6.QtCore import QEventLoop, QPointF, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from masume.core.editing.document import Document
from masume.core.formats.opening import open_map
from masume.core.model.grid import Rect
from masume.core.model.layers import LAYERS, Terrain
from masume.gui import theme
from masume.gui.file_dialogs import sample_paths
from masume.gui.render.camera import Camera
from masume.gui.settings import Settings
from masume.gui.window.main_window import MainWindow
from masume.gui.workspace import Tab
from support.driver import LEFT, Driver, mid


def tiled(map_, side):
    """The sample's ground, repeated. It is shifted, so that none of the sample's chunks can be used again."""
    times = (side // map_.height + 2, side // map_.width + 2)
    area = Rect(2, 2, side, side).slices
    return replace(
        map_, terrain=Terrain(*(np.tile(map_.terrain[layer], times)[area].copy() for layer in LAYERS))
    )


def finish(gm):
    gm.canvas.update()
    QApplication.processEvents()
    while not gm.canvas.renderer.complete:
        loop = QEventLoop()
        QTimer.singleShot(5, loop.quit)
        loop.exec()


def timed(*steps):
    start = time.perf_counter()
    for step in steps:
        step()
    return (time.perf_counter() - start) * 1000


def measure(gm, map_):
    figures = {}
    tab = Tab(Document(map_), camera=Camera((18, 11), 60))
    figures["A screenful of art"] = [timed(partial(gm.workspace.add, tab), partial(finish, gm))]
    gm.keys("Ctrl+1")
    shown, finished = [], []
    for index, swatch in enumerate(["Water 2", "Rough", "Full soft cover", "Impassable", "Void"] * 3):
        gm.push(swatch)
        gm.hover(spot := mid(8 + index % 5 * 4, 4 + index // 5 * 6))
        finish(gm)
        point = gm.canvas.camera.point(spot).toPoint()
        shown.append(timed(partial(QTest.mousePress, gm.canvas, LEFT, pos=point), QApplication.processEvents))
        finished.append(shown[-1] + timed(lambda: finish(gm)))
        QTest.mouseRelease(gm.canvas, LEFT, pos=point)
    figures["A dab: first shown"], figures["A dab: finished art"] = shown, finished

    def pan(pixels):
        gm.canvas.aim(gm.canvas.camera.panned(QPointF(pixels, 0)))
        gm.canvas.repaint()

    figures["A pan frame"] = [timed(lambda step=step: pan((-1) ** step * 9)) for step in range(30)]
    gm.workspace.document.mark_saved()
    return figures


def main():
    sys.setswitchinterval(0.001)
    application = QApplication([])
    theme.apply(application, "dark")
    window = MainWindow(Settings())
    window.resize(1920, 1080)
    sample = open_map(next(path for path in sample_paths() if path.stem == "mill-crossing")).map
    window.workspace.add_new(sample.blank(1, 1))
    window.show()
    window.activateWindow()
    gm = Driver(window, None)
    finish(gm)
    runs = [measure(gm, sample), measure(gm, tiled(sample, 1000))]
    print("| Median (worst), ms | 36x22, first use of this zoom | 1000x1000, afterwards |\n|---|---|---|")
    for name in runs[0]:
        cells = (f"{statistics.median(run[name]):.0f} ({max(run[name]):.0f})" for run in runs)
        print(f"| {name} | {' | '.join(cells)} |")
    window.workspace.studios.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["MASUME_HOME"] = home
        main()
