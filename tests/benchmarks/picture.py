"""The row for a 16,000 x 16,000 JPEG, in a process of its own."""

import json
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPointF

from . import clock, play
from .rig import Rig

_MAKE = """
import sys
from PIL import Image
Image.effect_noise((2000, 2000), 60).convert("RGB").resize((16000, 16000), 0).save(sys.argv[1])
"""


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ["MASUME_HOME"] = home
        # Another process makes it, so that the memory for that is not counted.
        subprocess.run([sys.executable, "-c", _MAKE, path := Path(home, "huge.jpg")], check=True)
        gm, start = Rig(), clock.now()
        gm.window.files.open(path)
        gm.row = "picture"
        gm.workspace.use_tool("select")
        gm.shown()
        gm.until(lambda: gm.drawn() and not gm.workspace.render_queues.busy)
        gm.figures["picture shown"].append((clock.now() - start) * 1000)
        gm.canvas.zoom(70 / gm.canvas.camera.scale)
        gm.shown()
        gm.until(gm.drawn)
        for _frame in range(100):
            gm.time(
                "picture pan", partial(gm.canvas.aim, gm.canvas.camera.panned(QPointF(37, 23))), gm.canvas
            )
        play.memory(gm)
        gm.figures["picture memory"] = gm.figures.pop("memory")
        print(json.dumps(gm.figures), flush=True)
        gm.workspace.render_queues.stop()
    os._exit(0)


if __name__ == "__main__":
    main()
