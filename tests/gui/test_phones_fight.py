"""Four browsers and the real window play a fight of three rounds."""

import contextlib
from dataclasses import replace
from functools import partialmethod

import pytest
from playwright.sync_api import expect
from PySide6.QtWidgets import QLabel

from masume.core.game.action_types import read_action
from masume.core.game.open_questions import open_questions
from masume.gui.table.host import TableHost
from support.browser import HOSTNAME, Device, running_chromium
from support.driver import mid
from support.phones import ServedTable
from support.srd_table import CASTER, shipped
from support.storeys import house
from support.table import SWORD, foe, hero


def house_with_an_orc():
    spells = [shipped("Magic Missile"), shipped("Shield")]
    map_ = house(fog="sight").put(
        hero("a", (5, 5), name="Aria", hp=30, attacks=[SWORD]),
        hero("w", (6, 6), name="Wren", hp=30, stats=CASTER, abilities=spells),
        hero("p", (9, 4), name="Pip", hp=30),
        hero("t", (5, 3), name="Tor", hp=30),
        foe("o", (6, 5), name="Orc", hp=90, stats={"ac": 12}, attacks=[SWORD]),
    )
    return replace(map_, options=replace(map_.options, style="symbols", fog_chosen=True))


@pytest.fixture
def phones(gm, monkeypatch):
    monkeypatch.setattr(TableHost, "__init__", partialmethod(TableHost.__init__, other_names=[HOSTNAME]))
    monkeypatch.setattr(TableHost, "open", partialmethod(TableHost.open, port=0))
    gm.open(house_with_an_orc()).keys("F9")
    hosting = gm.window.phones.hosting
    served = ServedTable(hosting.host, hostname=HOSTNAME)
    with contextlib.closing(served), running_chromium() as browser:
        devices = [Device(browser, served) for _player in range(4)]
        devices[-1].network = devices[-1].watch_sockets()
        for device, token_id in zip(devices, "awpt", strict=True):
            device.join(f"Player {token_id}", token_id)
        gm.push("Done", hosting.dialog)
        gm.window.activateWindow()
        yield devices
        assert [error for device in devices for error in device.errors] == []


def test_four_phones_and_the_window_play_three_rounds(gm, phones):
    aria, wren, pip, tor = phones
    until = aria.wait_until

    def gm_does(**action):
        assert gm.workspace.submit(read_action(action))

    def gm_presses(key):
        gm.canvas.setFocus()
        gm.keys(key)

    def gm_applies():
        until(lambda: not any(each.purpose for each in open_questions(gm.workspace.referee)))
        if gm.map.questions:  # The window closes a miss by itself.
            gm_presses("Return")
        assert not gm.map.questions

    def end_turns(*players):
        for player in players:
            player.press("End turn")
        players[-1].says("Orc’s turn")

    gm_does(do="start", order=list("awpto"))

    # In the first round there is an attack, a spell, a change of floor and a reaction.
    aria.says("Your turn")
    aria.tap_square((6, 5))
    aria.press("Sword", "Sword", "Enter my dice", "15", "Send 15", "6", "Send 6")
    gm_applies()
    assert gm.map.tokens["o"].health.hp == 82
    aria.press("End turn")
    wren.says("Your turn")
    wren.press("Actions", "Magic Missile", "Orc", "Orc", "Orc", "Magic Missile", "Enter my dice")
    wren.press(*["3", "Send 3"] * 3)
    gm_applies()
    assert gm.map.tokens["o"].health.hp == 70
    wren.press("End turn")
    pip.says("Your turn")
    pip.tap_square((10, 3))
    pip.press("Go up", "→ Go up")
    until(lambda: gm.map.tokens["p"].floor == 1)
    end_turns(pip, tor)
    gm_does(do="use", token="o", ability="Sword", targets=["w"], by_hand=True)
    gm_does(do="answer", question=open_questions(gm.workspace.referee)[0].id, total=14)
    wren.press("Shield")
    expect(wren.dock.locator(".chip.condition")).to_contain_text("Shield")
    assert gm.map.tokens["w"].health.hp == 30
    gm_applies()

    # In the second, a phone loses the network while its turn comes, and the orc provokes an attack.
    tor.network.cut()
    tor.says("Connection lost")
    gm_does(do="end-turn")
    for player in (aria, wren, pip):
        player.press("End turn")
    until(lambda: any("Player t, whose phone" in each.text() for each in gm.canvas.findChildren(QLabel)))
    tor.network.mend()
    tor.says("Your turn")
    tor.tap_square((7, 3))
    tor.press("Move 10 ft")
    end_turns(tor)
    assert gm.map.tokens["t"].at == (7, 3)
    gm.drag(mid(6, 5), mid(7, 5))
    aria.press("Sword", "1", "Send 1")
    aria.says("misses")
    gm_applies()

    # In the third, Pip comes down again, and Wren lets a reaction go by.
    gm_does(do="end-turn")
    aria.press("End turn")
    wren.press("End turn")
    pip.says("Your turn")
    pip.press("Go down", "Go down:")
    until(lambda: gm.map.tokens["p"].floor == 0)
    end_turns(pip, tor)
    notices = []
    gm.workspace.noticed.connect(notices.append)
    gm_does(do="use", token="o", ability="Sword", targets=["w"], by_hand=True)
    gm_does(do="answer", question=open_questions(gm.workspace.referee)[0].id, total=14)
    wren.press("Let it go by")
    until(lambda: "Wren lets it go by" in notices)
    assert gm.map.fight.round == 3
    for player in phones:
        expect(player.page.locator(".round-number b")).to_have_text("3")


def test_a_players_turn_ends_only_after_the_gm_has_dropped_a_token(gm, phones):
    aria = phones[0]
    gm.workspace.submit(read_action({"do": "start", "order": list("awpto")}))
    aria.says("Your turn")
    gm.press(mid(9, 4))
    gm.hover(mid(9, 5))
    aria.press("End turn")
    aria.says("Waiting for the GM")
    assert gm.map.fight.current.tokens == ("a",)
    gm.hover(mid(9, 6))
    gm.release(mid(9, 6))
    aria.says("Wren’s turn")
    assert (gm.map.tokens["p"].at, gm.map.tokens["w"].at) == ((9, 6), (6, 6))
