"""The rows for a table of six phones, which join the real window over loopback."""

import math
import time
from functools import partial
from importlib import import_module
from itertools import pairwise

import numpy as np

from masume.core.placement.movement import reachable
from masume.core.rules.referee import Referee
from support.driver import mid

from . import clock
from .gestures import carry, random_goal
from .maps import PARTY, SEED

MAPS = ("dungeon-200", "forest-200", "cave-200")
ACROSS, DOWN, PIXELS = 15, 26, 64
MOVES = 5
_now = time.process_time if clock.now is time.thread_time else clock.now
"""Messages arrive on the clients' thread, so one thread's own clock will not do."""
_CREATURES, _GROUND = ("token", "sprite"), ("tile", "shade")


def drop_alone(gm):
    """The drops that `six_phones` makes first, with nobody invited."""
    _drop(gm, "drop alone")


def six_phones(gm):
    gm.workspace.settings.invite_address = "127.0.0.1"
    gm.window.phones.invite()
    hosting = gm.window.phones.hosting
    hosting.dialog.hide()
    # No other row may have aiohttp loaded.
    table = import_module("support.phones").ServedTable(hosting.host)
    phones = [table.join(f"Player {number}", [f"p{number}"]) for number in range(PARTY)]
    _look_about(gm, phones)
    gm.figures["phone first view"].append(max(_first_view_bytes(phone) for phone in phones) / 1000)
    _drop(gm, "drop with phones", lambda: not hosting.host.busy)
    visited = [gm.map.tokens["p0"].at]
    for number in range(2 * MOVES):
        _look_about(gm, phones)
        known = gm.workspace.tab.game.document.players_map
        costs = reachable(Referee(known).travel(known.tokens["p0"]), 6)
        visited.append(max(sorted(costs), key=lambda square: min(math.dist(square, at) for at in visited)))
        _move(gm, table, visited[-1], is_planned=number >= MOVES)
    assert all(phone.seat.connected for phone in phones)
    table.close()
    gm.window.phones.stop()


def _drop(gm, figure, phones_served=lambda: True):
    random = np.random.default_rng(SEED)
    for _number in range(MOVES):
        carry(gm, "p0", goal := random_goal(gm, "p0", random))
        gm.time(figure, partial(gm.release, mid(*goal)), gm.canvas, gm.board)
        assert gm.map.tokens["p0"].at == goal
        gm.until(phones_served)
        gm.rest()


def _own_token(phone):
    return next(token for token in phone.values("token") if token["own"])


def _look_about(gm, phones):
    for phone in phones:
        x, y = _own_token(phone)["at"]
        at = [x - ACROSS // 2, y - DOWN // 2]
        phone.send({"type": "look", "at": at, "width": ACROSS, "height": DOWN, "pixels": PIXELS})
    phones[0].table.settle()
    gm.rest()


def _pictures(phone):
    keys = ("picture", "ground", "draft", "over", "grey")
    sent = (message.get("state") or message.get("put") or {} for message in phone.messages)
    return {value[key] for values in sent for value in values.values() for key in keys if value.get(key)}


def _first_view_bytes(phone):
    """Counts the page's files as they are sent, every message, and every picture that is named."""
    files = import_module("masume.gui.table.page_files").read_page_files()
    page = sum(len(file.compressed) for file in set(files.values()))
    pictures = sum(len(phone.fetch(f"/pictures/{name}").data) for name in _pictures(phone))
    return page + pictures + len("".join(phone.traffic).encode())


def _of_kinds(states, kinds):
    return [{key: value for key, value in state.items() if value["kind"] in kinds} for state in states]


def _ground_arrival(moments):
    """Returns when the last draft had come, and every phone knew of all the squares that show ground."""

    def seen(states):
        return [{key: tile["seen"] for key, tile in each.items()} for each in _of_kinds(states, ("tile",))]

    def drafts(states):
        return {(index, value.get("draft")) for index, state in enumerate(states) for value in state.values()}

    drafted = [when for (_then, old), (when, new) in pairwise(moments) if drafts(new) - drafts(old)]
    whole = next(when for when, states in moments if seen(states) == seen(moments[-1][1]))
    return max(whole, *drafted) if drafted else moments[-1][0]


def _move(gm, table, goal, is_planned):
    """Times one phone's move until all six hold the final tokens, the new ground's names, and the last.

    A move that `is_planned` has been tapped first, as on the page, and the table has had time to work ahead.
    """
    phone, moments = table.phones[0], []
    token, move_id = _own_token(phone), f"move{len(phone.messages)}"
    if is_planned:
        phone.ask("plan", token=token["id"], to=list(goal))

    def note():
        moments.append((_now(), [each.state for each in table.phones]))

    for each in table.phones:
        each.on_message = note
    note()
    phone.send({"type": "move", "id": move_id, "token": token["id"], "start": token["at"], "to": list(goal)})
    gm.until(lambda: phone.reply_to(move_id) and not table.host.busy)
    table.settle()
    assert phone.reply_to(move_id)["type"] == "done", phone.reply_to(move_id)
    (began, first), (_ended, last) = moments[0], moments[-1]
    explored = _of_kinds(first, ("tile",)) != _of_kinds(last, ("tile",))
    figures = {"phone move": _CREATURES, "phone ground sharp" if explored else "phone shade": _GROUND}
    for figure, kinds in ({"phone move planned": _CREATURES} if is_planned else figures).items():
        final = _of_kinds(last, kinds)
        arrived = next(when for when, states in moments if _of_kinds(states, kinds) == final)
        gm.figures[figure].append((arrived - began) * 1000)
    if explored and not is_planned:
        gm.figures["phone ground"].append((_ground_arrival(moments) - began) * 1000)
