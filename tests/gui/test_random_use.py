"""Seeded random drawing and play on the real window: nothing raises, no text is clipped, and undo goes back
to the start.

MASUME_STEPS sets the actions on each sample map in each language, and MASUME_SEED gives another run. From
850 on, the small fights go on until the whole repertoire has been done, and fail if some of it cannot be.
"""

import os
import random
from dataclasses import replace
from itertools import cycle, islice

import pytest

from masume.core.formats.native.masume_file import dumps, loads
from masume.core.formats.opening import open_map
from masume.core.i18n import LANGUAGES
from masume.core.rules.ruleset import RULESETS
from masume.gui.file_dialogs import sample_paths
from support.monkey import Monkey
from support.random_actions import small_fight, with_background
from support.repertoire import EVERYTHING

STEPS, SEED = int(os.environ.get("MASUME_STEPS", "45")), os.environ.get("MASUME_SEED", "")
FULL_RUN, STEPS_IN_A_FIGHT, MOST_FIGHTS = 850, 120, 40


def check_and_undo(gm, monkey, start):
    assert not monkey.clipped
    document = gm.workspace.document
    document.cancel_gesture()
    assert gm.map != start
    assert loads(dumps(gm.map)).map == gm.map
    while document.undo():
        pass
    assert gm.map == start


@pytest.mark.parametrize("language", LANGUAGES, indirect=True)
@pytest.mark.parametrize("path", sample_paths(), ids=lambda path: path.stem)
def test_random_use(gm, path, language):
    opened = open_map(path).map
    start = gm.open(replace(opened, options=replace(opened.options, seed=1, style="symbols"))).map
    monkey = Monkey(gm, random.Random(path.stem + language + SEED))
    for mode in ("play", "draw", "play"):
        gm.window.commands[mode].trigger()
        monkey.run(STEPS // 3)
    assert {mode for mode, _act in monkey.done} == {"draw", "play"}
    check_and_undo(gm, monkey, start)


@pytest.mark.parametrize("language", LANGUAGES, indirect=True)
def test_everything_is_done_in_small_fights(gm, language):
    """Some actions need one rule set, or a rare moment that no sample would reach."""
    chance, left_out, is_full = random.Random(language + SEED), set(EVERYTHING), STEPS >= FULL_RUN
    for number, rules in enumerate(islice(cycle(RULESETS), MOST_FIGHTS if is_full else 1), 1):
        fight = small_fight(rules, chance)
        start = gm.open(fight if number % 3 else with_background(fight)).map
        monkey = Monkey(gm, chance, left_out)
        monkey.run(min(STEPS, STEPS_IN_A_FIGHT))
        check_and_undo(gm, monkey, start)
        left_out = monkey.left_out
        print(f"After fight {number}, {len(left_out)} kinds are left out, such as {sorted(left_out)[:5]}")
        if number >= len(RULESETS) and not left_out:
            break
    assert left_out == set() if is_full else len(left_out) < len(EVERYTHING) - 10
