"""Kills the real program at random moments. Each next start must bring back all but the last five seconds.

`MASUME_KILLS=200 pytest -s tests/gui/test_kills.py` is the full run. It fails unless everything in the
repertoire has been done, and has been found again after a kill.
"""

import json
import os
import random
import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from masume.core.formats.native.saving import save_map
from masume.core.formats.opening import open_map
from masume.core.model.features import Picture
from masume.core.rules.ruleset import RULESETS
from masume.gui.safety.log import log_path
from support.pictures import encoded
from support.random_actions import small_fight, with_background
from support.repertoire import EVERYTHING
from support.victim import digest

KILLS = int(os.environ.get("MASUME_KILLS", "3"))
FULL_RUN, IN_A_ROW = 200, 10
BOUND_S = 5


def fight(run):
    noise = np.random.default_rng(0).integers(0, 256, (400, 640, 3), np.uint8)
    ground = Picture.of(encoded(Image.fromarray(noise)), (640, 400))
    return with_background(small_fight(RULESETS[run % len(RULESETS)], random.Random(run)), ground)


def live_and_die(path, seed, life_s, in_a_save, wanted):
    """What it printed, and when it was killed. Its life is timed from a few steps on, for a busy machine."""
    command = [sys.executable, "-m", "support.victim", str(path), seed, *wanted]
    events, killed = [], []
    with subprocess.Popen(command, cwd=Path(__file__).parents[1], stdout=subprocess.PIPE) as victim:

        def kill():
            victim.kill()
            killed.append(time.time())

        (timer := threading.Timer(240, kill)).start()
        most_steps = 30 if wanted and KILLS >= FULL_RUN else 6
        due, steps_first = None, random.Random(seed).randrange(most_steps) if life_s else 0
        for line in (line for line in victim.stdout if line.endswith(b"\n")):
            events.append(event := json.loads(line))
            steps_first -= event["event"] == "did"
            if (event["event"] == "saving" if in_a_save else steps_first <= 0) and due is None:
                timer.cancel()
                due = random.Random(seed).uniform(0, 0.012) if in_a_save else life_s
                (timer := threading.Timer(due, kill)).start()
        timer.cancel()
        timer.join()
    assert killed and due is not None, "it ended by itself, or hung"
    return events, killed[0]


def split_by_the_kill(events, name, recovered):
    """The events of one map up to the first change that is missing, and from there on."""
    events, before = [each for each in events if each.get("map") == name], events[0]["maps"].get(name)
    kept = [index for index, each in enumerate(events) if each.get("digest") == recovered]
    assert (kept and recovered) or recovered == before, f"{name} came back as it never was"
    later = range(kept[-1] + 1 if kept and recovered else 0, len(events))
    cut = next((index for index in later if events[index]["event"] == "state"), len(events))
    return events[:cut], events[cut:]


@pytest.fixture(scope="module")
def survived():
    """Counts, over all the runs, what was done before a state that the next start recovered."""
    return Counter()


ONE_KILL_IN_A_SAVE = (6, 1)
RUNS = [(first, min(IN_A_ROW, KILLS - first)) for first in range(0, KILLS, IN_A_ROW)]


@pytest.mark.parametrize(("first", "count"), [ONE_KILL_IN_A_SAVE, *RUNS])
def test_a_kill_loses_at_most_five_seconds(tmp_path, survived, first, count):
    save_map(start := fight(first // IN_A_ROW), path := tmp_path / "戦い 1.masume")
    known = {digest(start)}
    last, losses, in_saves = None, [], 0
    for number in range(first, first + count + 1):
        chance = random.Random(number)
        # A short life shows that earlier work stays, and only a long one can overstep the bound.
        life_s = chance.uniform(BOUND_S + 0.5, BOUND_S + 2) if number % 5 == 0 else chance.uniform(0, 1)
        final, wanted = number == first + count, [name for name in EVERYTHING if not survived[name]]
        events, killed = live_and_die(
            path, str(number), 0 if final else life_s, number % 5 == 1 and not final, wanted
        )
        assert not log_path().exists(), log_path().read_text("utf-8")
        for name in ("On file", "Never saved") if last else ():
            kept, missing = split_by_the_kill(last[0], name, events[0]["maps"].get(name))
            survived.update(each["name"] for each in kept if each["event"] == "did")
            losses.append(last[1] - missing[0]["time"] if missing else 0)
        last = events, killed
        known |= {each["digest"] for each in events if each["event"] == "state"}
        assert digest(open_map(path).map) in known
        in_saves += [each["event"] for each in events if "sav" in each["event"]][-1:] == ["saving"]
    left_out = [name for name in EVERYTHING if not survived[name]]
    print(f"{count} kills, {in_saves} in a save, {len(known)} states, at most {max(losses):.2f} s lost")
    print(
        f"{survived.total()} things done so far, and {len(left_out)} kinds left out, such as {left_out[:5]}"
    )
    assert len(known) > 3 and max(losses) <= BOUND_S
    if first + count == KILLS >= FULL_RUN:
        assert left_out == []
