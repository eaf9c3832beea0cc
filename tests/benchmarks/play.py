"""The rows for a fight, and for a long session."""

import resource
import sys
import time
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer

from masume.core.editing.document import Document
from masume.core.game.area_actions import DescribeArea
from masume.core.game.turn_actions import StartFight
from masume.core.model.grid import Rect
from masume.core.model.layers import Surface
from masume.core.model.map import fresh_ids, in_order
from masume.core.model.sheet import Damage
from masume.core.placement.spatial_index import features_in, tokens_in, walls_near
from masume.gui.play.area_card import AreaCard
from masume.gui.workspace import Tab
from support.driver import mid

from . import clock
from .maps import SEED

FIGHTERS, TURNS, TABS, LOG_LINES = 20, 300, 10, 5000
CAUGHT, EDITS = 40, 10_000


def _nearest(map_, count):
    lead = np.array(map_.tokens["p0"].at)
    return sorted(in_order(map_.tokens), key=lambda token: ((token.at - lead) ** 2).sum())[:count]


def end_turn(gm):
    """One round of twenty turns at the start, and the same round again at the end."""
    gm.workspace.submit(StartFight(order=tuple(token.id for token in _nearest(gm.map, FIGHTERS))))
    step = gm.window.commands["fight-next"].trigger

    def one_round(figure):
        for _turn in range(FIGHTERS):
            gm.rest()
            gm.time(figure, step, gm.canvas)

    one_round("first turn")
    row, gm.row = gm.row, ""
    for number in range(TABS - 1):
        gm.workspace.add(Tab(Document(replace(gm.map, name=f"Floor {number}"))), to_front=False)
    lines = islice(cycle(in_order(gm.map.log)), LOG_LINES)
    ids = fresh_ids(in_order(gm.map.log)[0].id.rstrip("0123456789"), gm.map.log)
    gm.workspace.document.do("Log", lambda map_: map_.put(*(replace(line, id=next(ids)) for line in lines)))
    for _turn in range(TURNS - FIGHTERS):
        step()
    gm.rest()
    gm.row = row
    one_round("late turn")
    assert gm.map.fight.round == TURNS // FIGHTERS + 2 and len(gm.map.log) >= LOG_LINES


def _gathered(map_, ground, places):
    """Clears the ground of all that could shelter anyone, and stands the foes on these places."""
    foes = sorted(
        (t for t in in_order(map_.tokens) if t.side == "enemy"), key=lambda t: not ground.holds(t.at)
    )
    packed = [replace(token, at=at, stats={"dex": 1}) for token, at in zip(foes, places, strict=False)]
    found = tokens_in(map_.tokens, ground), features_in(map_.features, ground)
    in_the_way = [*walls_near(map_, ground), *(item for items in found for item in items.values())]
    obstacle = map_.painted.obstacle.copy()
    obstacle[ground.slices] = 0
    return map_.with_layer("obstacle", obstacle).with_items(packed, in_the_way)


def area(gm):
    """A sphere on open ground is placed, its saves and damage are rolled, and it is applied."""
    x, y = gm.map.tokens["p0"].at
    x, ground = x + 9, Rect(x + 4, y - 5, 10, 10)
    places = sorted(ground.squares(), key=lambda at: np.hypot(at[0] + 0.5 - x, at[1] + 0.5 - y))
    gm.workspace.document.do("Gather", partial(_gathered, ground=ground, places=places[:CAUGHT]))
    gm.look_at("p0")
    for _number in range(3):
        wounded = sum(token.health.hp for token in gm.map.tokens.values())
        gm.workspace.use_tool("area")
        gm.press((x, y))
        gm.rest()
        gm.time("area placed", partial(gm.release, (x, y)), gm.canvas)
        (question,) = gm.map.questions.values()
        assert len(question.targets) == CAUGHT
        described = DescribeArea(
            question=question.id, ability="dex", dc=14, damage=(Damage("8d6", "fire"),), half=True
        )
        gm.rest()
        gm.time("area described", partial(gm.workspace.submit, described))
        for figure, text in (("area rolled", "Roll"), ("area applied", "Apply to all")):
            gm.rest()
            gm.wait(600)
            card = next(card for card in gm.canvas.findChildren(AreaCard) if card.isVisible())
            gm.time(figure, gm.find_button(text, card).click, gm.canvas)
        assert sum(token.health.hp for token in gm.map.tokens.values()) <= wounded - 4 * CAUGHT


def idle(gm):
    """In per cent of a core, over two of autosave's rounds of checking."""
    gm.hover(mid(*gm.map.tokens["p0"].at))
    gm.rest()
    gm.window.autosave.flush()
    gm.wait(500)
    loop, start = QEventLoop(), time.process_time()
    QTimer.singleShot(6000, loop.quit)
    loop.exec()
    gm.figures["idle"].append((time.process_time() - start) / 6 * 100)


def autosave(gm):
    """The first change to a map writes the whole of it."""
    writer = gm.window.autosave.writer
    gm.workspace.document.do("Rename", lambda map_: replace(map_, name="Changed"))
    gm.until(lambda: not writer._running)
    assert not writer.failure


def save(gm):
    for number in range(3):
        gm.workspace.document.do("Rename", partial(replace, name=f"Saved {number}"))
        gm.figures["save"].append(clock.timed(gm.window.files.save, gm.workspace.tab))
        assert not gm.workspace.document.unsaved


def _megabytes(field):
    """Linux's `ru_maxrss` carries over from the parent process, so the status file is read instead."""
    status = Path("/proc/self/status")
    if status.exists():
        return int(status.read_text().partition(f"{field}:")[2].split()[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 1024)


def memory(gm):
    """The peak, after the rows before it."""
    gm.figures["memory"].append(_megabytes("VmHWM"))


def edits(gm):
    """Blocks are painted all over a document that no window shows, since drawing each would take minutes."""
    document, random, start = Document(gm.map), np.random.default_rng(SEED), _megabytes("VmRSS")

    def painted(map_):
        surface = map_.painted.surface.copy()
        block = surface[Rect(*random.integers(0, map_.width - 2, 2).tolist(), 2, 2).slices]
        block[:] = (block + 1) % len(Surface)
        return map_.with_layer("surface", surface)

    for _edit in range(EDITS):
        assert document.do("Paint", painted)
    gm.figures["growth"].append(_megabytes("VmRSS") - start)
