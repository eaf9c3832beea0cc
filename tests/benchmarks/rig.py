"""The real window at 1920x1080, with the players' board open beside it at the same size."""

import sys
from collections import defaultdict

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication

from masume.core.model.grid import to_spot
from masume.gui import app
from masume.gui.interpreter_tuning import tune_interpreter, warm_up
from masume.gui.play.work_ahead import WorkAhead
from masume.gui.render.camera import Camera
from masume.gui.settings import Settings
from masume.gui.window.main_window import MainWindow
from support.driver import Driver

from . import clock

SCREEN = (1920, 1080)
PIXELS = 60
_PATIENCE_MS = 120_000


class Paints(QObject):
    """When a widget began each paint, and when its window had put that paint, and its last, on the screen."""

    def __init__(self, widget):
        super().__init__(widget)
        self.times, self.ends, self.window_end = [], [], 0
        self._widget, self._window = widget, widget.window()
        for watched in {widget, self._window}:
            watched.installEventFilter(self)

    def eventFilter(self, watched, event):
        if watched is self._widget and event.type() == QEvent.Type.Paint:
            self.times.append(clock.now())
        elif watched is self._window and event.type() == QEvent.Type.UpdateRequest:
            count = len(self.times)
            watched.event(event)
            self.window_end = clock.now()
            if len(self.times) > count:
                self.ends.append(self.window_end)
            return True
        return False


class Rig(Driver):
    """Every wait and every timed piece of work also counts toward the longest stall of the row under way."""

    def __init__(self):
        app.start_without_display()
        super().__init__(MainWindow(Settings()), None)
        tune_interpreter(self.workspace)
        self.figures, self.row = defaultdict(list), ""
        self.window.resize(*SCREEN)
        self.window.show()
        self.window.activateWindow()
        self.work_ahead = self.window.findChild(WorkAhead)
        self.paints = {self.canvas: Paints(self.canvas)}
        QApplication.processEvents()

    def open_file(self, path):
        # The start page's thumbnails are no part of any row.
        self.until(lambda: not self.workspace.render_queues.busy)
        self.time("open", lambda: self.window.files.open(path), self.canvas)
        self.figures["screenful"].append(clock.timed(lambda: (self.look_at("p0"), self.until(self.drawn))))
        self.window.board.toggle()
        assert not self.window.board.withheld
        self.board = self.window.board.window
        self.board.resize(*SCREEN)
        self.paints[self.board] = Paints(self.board)
        self.rest()
        self.wait(300)
        self.until(lambda: not self.workspace.findChild(QTimer, "warm-up").isActive())
        warm_up()

    def look_at(self, name):
        self.canvas.aim(Camera(to_spot(self.map.tokens[name].footprint.centre), PIXELS))
        self.shown()

    def shown(self):
        """Lets the windows paint. The second round takes what the first asked for."""
        for _round in range(2):
            QApplication.processEvents()

    def time(self, figure, work, *views):
        """Times some work until its result is on the screen. Each of `views` must have painted,
        and so must the board if its scene has changed.

        The time runs to the end of the last paint of either window, panels included. Where the canvas is
        among the views, the figure with “ gm” after its name runs to the end of the canvas's first.
        """
        before = {view: len(paints.ends) for view, paints in self.paints.items()}
        start = clock.now()
        work()
        end = clock.now()
        self.shown()
        self._stalled(clock.now() - start)
        self.until(lambda: all(len(self.paints[view].ends) > before[view] for view in views))
        board = self.window.board
        self.until(lambda: not (board.window and (board.scene_so_far.is_behind or board.scene._stale)))
        end = max(end, *(paints.window_end for paints in self.paints.values()))
        self.figures[figure].append((end - start) * 1000)
        if self.canvas in views:
            self.figures[f"{figure} gm"].append(
                (self.paints[self.canvas].ends[before[self.canvas]] - start) * 1000
            )

    def _stalled(self, seconds):
        if self.row:
            stalls = self.figures[f"stall {self.row}"]
            stalls[:] = [max(*stalls, seconds * 1000, 0)]

    def until(self, done):
        if done():
            return
        loop, ticks = QEventLoop(), [clock.now()]
        heart = QTimer(interval=4, timerType=Qt.TimerType.PreciseTimer)

        def beat():
            ticks.append(clock.now())
            self._stalled(ticks[-1] - ticks[-2])
            if done() or len(ticks) * heart.interval() > _PATIENCE_MS:
                loop.quit()

        heart.timeout.connect(beat)
        heart.start()
        loop.exec()
        heart.stop()
        if not done():
            sys.exit(f"The row “{self.row}” waited in vain.")

    def wait(self, milliseconds):
        timer = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        timer.start(milliseconds)
        self.until(lambda: not timer.isActive())

    def drawn(self):
        return self.canvas.settled

    def rest(self, cold=False):
        """Until both windows show finished art, nothing moves, and the work ahead is done or else dropped."""
        if cold:
            self.work_ahead.expect(None)
        self.shown()
        busy = (self.workspace.render_queues, self.work_ahead)
        self.until(lambda: self.drawn() and self.board.settled and not any(each.busy for each in busy))
        self.shown()
