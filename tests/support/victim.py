"""The real program, drawing, fighting and saving without pause until it is killed.

`python -m support.victim FILE SEED WANTED...` takes what recovery offers, and prints each state that its maps
reach. WANTED names the part of the repertoire that it tries most.
"""

import hashlib
import json
import os
import random
import sys
import time
import traceback
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from masume.core.editing.document import Document
from masume.core.formats.native.masume_file import dumps
from masume.core.formats.recovery import recorder
from masume.core.game.sheet_actions import SetPortrait
from masume.core.model.map import Map
from masume.gui import app
from masume.gui.safety.recovery_dialogs import RecoveryDialog
from masume.gui.window.main_window import MainWindow
from support.driver import Driver, mid
from support.pictures import picture
from support.repertoire import DRAWING, EVERYTHING, INTENTS, Repertoire


def digest(map_):
    """Returns a hash of the map as it would reopen, since opening brings its explored ground up to date."""
    text = dumps(replace(Document(map_).map, pictures={})).encode()
    return hashlib.sha256(
        text + b"".join(map_.pictures[key].data for key in sorted(map_.pictures))
    ).hexdigest()


def say(event, **more):
    print(json.dumps({"event": event, "time": time.time(), **more}), flush=True)


def role_of(tab):
    """Returns a name for the tab that no action changes."""
    return "On file" if tab.path else "Never saved"


def stroke(gm, chance, spots):
    """Yields between the moves of the drag, so that a kill can come there."""
    gm.workspace.use_tool("brush")
    gm.pick_rule(chance.choice(["Paved", "Rough", "Water 1"]))
    gm.workspace.use_tool(chance.choice(["brush", "brush", "eraser", "wall"]))
    gm.press(spots[0])
    for spot in spots[1:]:
        gm.hover(spot)
        yield
    gm.release(spots[-1])


def act(gm, chance, repertoire, wanted):
    workspace, commands = gm.workspace, gm.window.commands
    on_file, never_saved = sorted(workspace.tabs, key=lambda tab: not tab.path)
    if workspace.tab is not (tab := never_saved if chance.random() < 0.1 else on_file):
        workspace.switch_to(tab)
    spots = [mid(chance.randrange(gm.map.width), chance.randrange(gm.map.height)) for _each in range(4)]
    tokens = sorted(gm.map.tokens)
    match chance.randrange((32 if wanted else 16) if tab is on_file else 2):
        case 0:
            yield from stroke(gm, chance, spots)
        case 1:
            repertoire.do(chance.choice(DRAWING))
        case 2 if tokens:
            workspace.use_tool("select")
            gm.drag(mid(*gm.map.tokens[chance.choice(tokens)].at), spots[0])
        case 3:
            commands["undo"].trigger()
        case 4 if tokens:
            portrait = picture((chance.randrange(256), 0, 0))
            workspace.submit(SetPortrait(token=chance.choice(tokens), portrait=portrait))
        case 5 | 6 | 11:
            say("saving")
            commands["save"].trigger()
            say("saved")
        case 7 | 8:
            repertoire.do(chance.choice(list(INTENTS)))
        case 9 | 10:
            repertoire.play()
        case _:
            repertoire.one_of(set(wanted) - set(repertoire.done) or EVERYTHING)


def work(window, chance, wanted):
    while not window.startup.done:
        if isinstance(offer := QApplication.activeModalWidget(), RecoveryDialog):
            offer.accept()
        yield
    workspace = window.workspace
    say("started", maps={role_of(tab): digest(tab.document.map) for tab in workspace.tabs})
    if len(workspace.tabs) < 2:
        workspace.add_new(Map.blank(16, 10, "Never saved"))
    for tab in workspace.tabs:

        def tell(_patch=None, tab=tab):
            say("state", map=role_of(tab), digest=digest(tab.document.map))

        tab.document.listeners.insert(0, tell)
        tell()
    gm = Driver(window, None)
    repertoire = Repertoire(gm, chance, lambda name: say("did", name=name, map=role_of(workspace.tab)))
    while True:
        yield from act(gm, chance, repertoire, wanted)
        yield


def main(path, seed, *wanted):
    # So that kills also come while generations are begun and dropped.
    recorder.GENERATION_S, recorder.MOST_GENERATIONS = 1.0, 4
    app.start_without_display()

    def begin():
        (window,) = (each for each in QApplication.topLevelWidgets() if isinstance(each, MainWindow))
        steps = work(window, random.Random(seed), wanted)

        def step():
            try:
                next(steps)
            except Exception:
                traceback.print_exc()
                os._exit(1)
            QTimer.singleShot(20, step)

        step()

    QTimer.singleShot(0, begin)
    app.run([Path(path)])


if __name__ == "__main__":
    main(*sys.argv[1:])
