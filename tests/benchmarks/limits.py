"""Times opening, saving, autosaving and refusing, at the limits. It prints a Markdown table."""

import json
import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer

from masume.core.editing.document import Document
from masume.core.errors import Refusal
from masume.core.formats.loaded import ImportChoices
from masume.core.formats.native.saving import save_map
from masume.core.formats.opening import open_map
from masume.core.model.features import Background, Picture
from masume.core.model.grid import UNIT
from masume.core.model.layers import LAYERS
from masume.core.model.map import Map
from masume.core.model.walls import Wall
from masume.gui import app
from masume.gui.interpreter_tuning import tune_interpreter
from masume.gui.settings import Settings
from masume.gui.window.main_window import MainWindow
from masume.gui.workspace import Tab
from support.pictures import encoded


def report(what, figure):
    print(f"| {what} | {figure} |", flush=True)


def processor_s():
    """Of this process and its children. Unlike the clock, it changes little on a busy machine."""
    return sum(os.times()[:4])


def seconds(work, times=3):
    def once():
        began = processor_s()
        work()
        return processor_s() - began

    return f"{sorted(once() for _each in range(times))[times // 2]:.2f} s"


def longest_stall(until):
    """The longest that the window's thread goes without a turn."""
    loop, timer, ticks = QEventLoop(), QTimer(interval=5), [time.perf_counter()]
    timer.timeout.connect(lambda: (ticks.append(time.perf_counter()), until() and loop.quit()))
    timer.start()
    began = processor_s()
    loop.exec()
    return f"{processor_s() - began:.1f} s; longest stall {np.diff(ticks).max() * 1000:.0f} ms"


def refuse(path):
    try:
        open_map(path)
    except Refusal:
        return
    raise AssertionError(f"{path} was not refused")


def big_maps():
    chance = np.random.default_rng(0)
    for side in (1000, 2000):
        map_ = Map.blank(side, side)
        for layer in LAYERS:
            map_ = map_.with_layer(layer, chance.integers(0, 3, (side, side)))
        yield f"{side:,} × {side:,} squares", map_
    ends = (divmod(n, 500) for n in range(200_000))
    walls = (
        Wall(f"w{n}", ((2 * x * UNIT, y * UNIT), (2 * x * UNIT + 700, y * UNIT + 300)))
        for n, (y, x) in enumerate(ends)
    )
    yield "200,000 walls", Map.blank(1000, 1000).with_items(walls)
    noise = encoded(Image.fromarray(chance.integers(0, 256, (3200, 3200, 3), np.uint8)), compress_level=0)
    picture = Picture.of(noise, (3200, 3200))
    # A picture that nothing uses is not saved.
    background = Background(picture.id, (0, 0), (40, 40))
    yield "a 30 MB picture", replace(Map.blank(40, 40).put(picture), background=background)


def files(window, folder):
    path, writer = folder / "map.masume", window.autosave.writer
    for name, map_ in big_maps():
        report(f"Save {name}", seconds(lambda map_=map_: save_map(map_, path)))
        report(f"Open {name}", seconds(lambda: window.files.read_again(path, ImportChoices())))
        window.workspace.add(tab := Tab(Document(map_)), to_front=False)
        tab.document.do("Rename", lambda each: replace(each, name="Changed"))
        report(f"First autosave of {name}", longest_stall(lambda: not writer._running))
        window.workspace.close(tab)
        writer.flush()
    walls = [{"id": f"w{n}", "points": [[n % 500, 0.5], [1, 2]]} for n in range(200_001)]
    path.write_text(json.dumps({"format": "masume", "version": 1, "width": 9, "height": 9, "walls": walls}))
    report("Refuse 200,001 walls", seconds(lambda: refuse(path)))


def far_over_the_limits():
    ours, place = {"format": "masume", "version": 1, "width": 9, "height": 9}, {"x": 1.5, "y": 2.5}
    room, tiles = {"resolution": {"map_size": place}}, {"height": 5000, "infinite": False}
    yield "1,000,000 tokens", ours | {"tokens": [{"name": "Goblin", "at": [1, 1]}] * 1_000_000}
    yield "1,000,000 walls of a Universal VTT", room | {"line_of_sight": [[place, place]] * 1_000_000}
    yield "a Tiled map of 5,000 × 5,000", tiles | {"layers": [{"data": [1] * 25_000_000}], "tilewidth": 8}


def imports(folder):
    path = folder / "map.json"
    for name, content in far_over_the_limits():
        path.write_text(json.dumps(content))
        report(f"Refuse {name}", seconds(lambda: refuse(path)))
    ends = (divmod(n, 500) for n in range(200_000))
    lines = [[{"x": 2 * x + 0.013, "y": y + 0.25}, {"x": 2 * x + 1.7, "y": y + 0.3}] for y, x in ends]
    path.write_text(json.dumps({"resolution": {"map_size": {"x": 1000, "y": 1000}}, "line_of_sight": lines}))
    report("Import a Universal VTT of 200,000 walls", seconds(lambda: open_map(path)))


def main():
    with tempfile.TemporaryDirectory() as name:
        os.environ["MASUME_HOME"] = name
        print("| What | Processor time |\n|---|---|")
        app.start_without_display()
        window = MainWindow(Settings())
        tune_interpreter(window.workspace)
        window.resize(1920, 1080)
        files(window, Path(name))
        window.close()
        imports(Path(name))


if __name__ == "__main__":
    main()
