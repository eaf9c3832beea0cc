"""Start-up, from the launch of the process, beside that of an empty PySide6 window."""

import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from importlib import resources

_EMPTY = """
import os
from PySide6.QtWidgets import QApplication, QMainWindow
class Window(QMainWindow):
    def paintEvent(self, event):
        print("empty window", flush=True)
        os._exit(0)
application = QApplication([])
window = Window()
window.showMaximized()
application.exec()
"""
_MASUME = """
import os
from masume.gui import cli, fast_imports
# The command does these before it imports the window, which this script must import to watch it.
fast_imports.prepare_libraries()
fast_imports.prepare_window()
from masume.gui.canvas.canvas import Canvas
from masume.gui.window.main_window import MainWindow
paint, show, painted = Canvas.paintEvent, MainWindow.show, []
def watched(canvas, event):
    paint(canvas, event)
    if not painted:
        painted.append(print("start", flush=True))
    if canvas.settled:
        print("start art", flush=True)
        os._exit(0)
Canvas.paintEvent = watched
MainWindow.show = lambda window: (window.resize(1920, 1080), show(window))
cli.main()
"""


def start():
    figures, sample = defaultdict(list), resources.files("masume.maps") / "mill-crossing.masume"
    for _number in range(5):
        for script in (_EMPTY, _MASUME):
            with tempfile.TemporaryDirectory() as home:
                began, command = time.perf_counter(), [sys.executable, "-c", script, str(sample)]
                environment = os.environ | {"MASUME_HOME": home}
                with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as child:
                    for line in child.stdout:
                        figures[line.strip()].append((time.perf_counter() - began) * 1000)
                assert child.returncode == 0
    return figures
