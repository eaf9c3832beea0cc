"""Times the real window and the core on seeded maps, and prints Markdown tables."""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import zip_longest
from pathlib import Path

from masume.core.formats.native.saving import save_map

from . import campaign, clock, floors, maps, phones, placement, released, starting, targets

_EVERYWHERE = ("autosave", "door", "drop", "pan", "zoom", "dab", "save", "memory")
_ON_ONE_MAP = {
    "idle": "cave-200",
    "area": "forest-200",
    "attack": "dungeon-200",
    "turn": "dungeon-200",
    "crowd": "dungeon-200",
    "glide": "forest-60",
}
_CORE = {**placement.ROWS, "floors": floors.on_floors}
_EDITED, _OPENED = "forest-1000", "dungeon-1000"
ROWS = ("edits", *_CORE, *_EVERYWHERE, *_ON_ONE_MAP, "again", "inn", "phones", "picture", "campaign", "start")
_WINDOW = f"""
import runpy
from masume.gui.fast_imports import prepare_libraries
# The command does this before numpy is imported. Without it, numpy's threads take the window's second core.
prepare_libraries()
runpy.run_module("{__package__}.window", run_name="__main__")
"""


def _core(row, names, samples):
    """The maps take turns, so that a slow spell of the machine falls on all alike."""
    for pieces in zip_longest(*(list(row(name)) for name in names)):
        for name, piece in zip(names, pieces, strict=True):
            if piece:
                figure, work = piece
                samples[name][figure] += [clock.timed(work) for _number in range(3)]


def _window(rows, name, runs=1):
    """The figures of the last of some runs, which share one user's folder."""
    with tempfile.TemporaryDirectory() as home:
        save_map(maps.built(name), path := Path(home, f"{name}.masume"))
        command = [sys.executable, "-c", _WINDOW, str(path), *rows]
        environment = os.environ | {"MASUME_HOME": home}
        return [json.loads(subprocess.check_output(command, env=environment)) for _run in range(runs)][-1]


def _in_turns(rows, name, rounds, baseline):
    """The released commit and this one take turns, so that a slow spell of the machine falls on both."""
    samples = defaultdict(list)
    is_compared = baseline and name != "inn" and (name == _OPENED or not set(rows).isdisjoint(released.ROWS))
    for _round in range(rounds):
        theirs = baseline.window(rows, name) if is_compared else {}
        for figure, values in (theirs | _window(rows, name)).items():
            samples[figure] += values
    return samples


def _with_phones(name, rounds):
    """The same drops are made with and without phones, in turns."""
    samples = defaultdict(list)
    for row in ("no phones", "phones") * rounds:
        for figure, values in _window([row], name).items():
            if "phone" in figure or figure.startswith("drop alone"):
                samples[figure] += values
    return samples


def _inn():
    """The inn's dabs have rows of their own, so that the generated maps do not hide them."""
    figures = _window(["dab"], "empty inn")
    own = {"first screenful": "screenful", "inn dab": "dab", "inn dab art": "dab art"}
    return (
        {name: figures.pop(figure) for name, figure in own.items()}
        | figures
        | _window(["export"], "empty inn")
    )


def _load():
    return f"{os.getloadavg()[0]:.1f}" if hasattr(os, "getloadavg") else "unknown"


def main():
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS, metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("--maps", nargs="+", choices=maps.MAKERS, metavar="MAP", help=", ".join(maps.MAKERS))
    parser.add_argument("--rounds", type=int, default=1, help="how often to run the window's rows")
    parser.add_argument("--alone", action="store_true", help=f"leave out the ratios to {released.COMMIT}")
    parser.add_argument("--limits", action="store_true", help="time the largest files allowed, instead")
    asked = parser.parse_args()
    if asked.limits:
        sys.exit(subprocess.call([sys.executable, "-m", f"{__package__}.limits"]))
    with tempfile.TemporaryDirectory() as folder:
        is_compared = not asked.alone and released.is_at_hand()
        _run(asked, released.Released(Path(folder)) if is_compared else None)


def _run(asked, baseline):
    names, began, load = asked.maps or list(maps.MAKERS), time.monotonic(), _load()
    failed = []
    samples = {name: defaultdict(list) for name in names}
    if "edits" in asked.rows and _EDITED in names:
        samples[_EDITED]["growth"] = _window(["edits"], _EDITED)["growth"]
    for row in (row for row in asked.rows if row in _CORE):
        print(f"{time.monotonic() - began:.0f} s: {row}", file=sys.stderr)
        _core(_CORE[row], names, samples)
    for name in names:
        # A row for one map sets its own scene, so it begins on the map as it was made.
        alone = [
            [row] for row in asked.rows if row in _ON_ONE_MAP and (asked.maps or _ON_ONE_MAP[row] == name)
        ]
        for rows in filter(None, [[row for row in asked.rows if row in _EVERYWHERE], *alone]):
            print(f"{time.monotonic() - began:.0f} s: {name}", file=sys.stderr)
            try:
                samples[name] = _in_turns(rows, name, asked.rounds, baseline) | samples[name]
            except subprocess.CalledProcessError:
                failed.append(name)
    for name in names if "again" in asked.rows else ():
        print(f"{time.monotonic() - began:.0f} s: {name} again", file=sys.stderr)
        samples[name]["screenful again"] = _window([], name, runs=2)["screenful"]
    if "inn" in asked.rows:
        print(f"{time.monotonic() - began:.0f} s: inn", file=sys.stderr)
        try:
            samples["empty inn"] = _inn()
        except subprocess.CalledProcessError:
            failed.append("inn")
    for name in (asked.maps or phones.MAPS) if "phones" in asked.rows else ():
        print(f"{time.monotonic() - began:.0f} s: phones on {name}", file=sys.stderr)
        try:
            samples[name] = _with_phones(name, asked.rounds) | samples[name]
        except subprocess.CalledProcessError:
            failed.append(name)
    if "picture" in asked.rows:
        samples["picture"] = json.loads(
            subprocess.check_output([sys.executable, "-m", f"{__package__}.picture"])
        )
    if "campaign" in asked.rows:
        samples["campaign"] = campaign.campaign()
    if "start" in asked.rows:
        samples["sample"] = starting.start()
    found = targets.medians(samples)
    print(
        targets.verdicts(found),
        targets.details(found, [name for name in samples if samples[name]]),
        sep="\n\n",
        end="\n\n",
    )
    print(
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores,"
        f" Python {platform.python_version()}. The run took {time.monotonic() - began:.0f} s."
        f" Load average: {load} before, {_load()} after."
    )
    if failed:
        sys.exit(f"The window's rows failed, and are left out, on: {', '.join(failed)}")


if __name__ == "__main__":
    main()
