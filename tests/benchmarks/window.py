"""Runs window rows on one map file, in a process of its own so that no map warms the caches for another."""

import json
import os
import sys
from pathlib import Path

from click.testing import CliRunner

from masume.gui import app
from masume.gui.cli import masume

from . import attack, clock, crowd, gestures, phones, play, stalls
from .rig import Rig

ROWS = {
    "autosave": play.autosave,
    "door": gestures.door,
    "drop": gestures.drop,
    "pan": gestures.pan,
    "zoom": gestures.zoom,
    "dab": gestures.dab,
    "save": play.save,
    "memory": play.memory,
    "idle": play.idle,
    "area": play.area,
    "attack": attack.attack,
    "turn": play.end_turn,
    "crowd": crowd.crowd,
    "glide": gestures.glide,
    "edits": play.edits,
    "no phones": phones.drop_alone,
    "phones": phones.six_phones,
}


def export(path):
    """Times an export with nothing cached, from the open map to the file on the disk."""
    app.start_without_display()
    arguments = ["convert", str(path), str(path.with_suffix(".png")), "--pixels", "100"]
    start = clock.now()
    result = CliRunner().invoke(masume, arguments, catch_exceptions=False)
    milliseconds = (clock.now() - start) * 1000
    assert result.exit_code == 0, result.output
    return milliseconds


def main(path, *rows):
    # An error in a slot would otherwise be printed and passed over.
    sys.excepthook = lambda *error: (sys.__excepthook__(*error), os._exit(1))
    if rows == ("export",):
        print(json.dumps({"export": [export(Path(path))]}), flush=True)
        os._exit(0)
    gm = stalls.counting_by_turns(Rig)()
    gm.open_file(Path(path))
    for name, row in ROWS.items():
        if name in rows:
            gm.row = name
            row(gm)
    print(json.dumps(gm.figures), flush=True)
    gm.workspace.render_queues.stop()
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
