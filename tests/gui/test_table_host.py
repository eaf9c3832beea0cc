"""A table in play: joining, coming back, the GM's switches, and intents that must wait."""

import socket
from dataclasses import replace
from functools import partial

import pytest
from PySide6.QtWidgets import QDialog

from masume.core.editing import document
from masume.core.editing.document import Document
from masume.core.game.game import Game
from masume.core.game.script import answer_line
from masume.core.vision.sightings import vision_after
from masume.gui.table import intent_queue
from masume.gui.table.table_work import TableWork
from support.phones import LOOPBACK, serving
from support.scenes import fighter, scene, under_way
from support.storeys import house

pytestmark = pytest.mark.usefixtures("themed", "language")


def skirmish(**more):
    return scene(fighter("Aria", 1, 1), fighter("Bram", 1, 3), fighter("Orc", 6, 1, "enemy"), **more)


@pytest.fixture
def table():
    with serving(skirmish()) as table:
        yield table


def gm_does(table, name, /, **fields):
    reply = answer_line(table.game, {"do": name, **fields})
    assert reply["ok"], reply
    table.settle()
    return reply


def move(phone, name, to, **more):
    token = phone.token(name)
    return phone.ask("move", token=token["id"], start=token["at"], to=to, **more)


def place_of(table, token_id):
    return table.game.document.settled.tokens[token_id].at


def test_a_phone_knocks_is_admitted_sees_the_map_and_moves(table):
    knocks = []
    table.host.knocked.connect(knocks.append)
    assert not table.host.anyone_arrived
    hana = table.connect().greet("Hana")
    assert [seat.name for seat in knocks] == ["Hana"] and table.host.anyone_arrived
    table.host.admit(knocks[0].id, ["Aria"])
    ken = table.join("Ken", ["Bram"])
    hana.look(width=8, height=8, pixels=16)
    tile = hana.fetch(f"/pictures/{hana.values('tile')[0]['ground']}")
    assert tile.headers["Content-Type"] == "image/webp" and tile.data.startswith(b"RIFF")
    assert move(hana, "Aria", [3, 1])["type"] == "done"
    assert [message["type"] for message in hana.messages[-2:]] == ["patch", "done"]
    assert hana.token("Aria")["at"] == ken.token("Aria")["at"] == [3, 1]
    assert "Hana" in table.game.document.undo_label
    assert move(ken, "Aria", [4, 1])["code"] == "not-permitted"


def test_a_phone_that_slept_comes_back_to_its_seat_and_a_repeated_intent_runs_once(table):
    hana = table.join("Hana", ["Aria"])
    intent = {"type": "move", "id": "once", "token": "t1", "start": [1, 1], "to": [2, 1]}
    hana.send(intent)
    table.settle()
    hana.close()
    table.wait_until(lambda: not hana.seat.connected)
    assert table.game.own_dice == {"Aria"}
    gm_does(table, "move", token="Aria", to=[1, 1])
    table.host.pause(True)
    again = hana.come_back()
    assert [message["type"] for message in again.messages] == ["snapshot"] and again.seat.connected
    again.send(intent)
    table.settle()
    assert again.reply_to("once")["type"] == "done" and place_of(table, "Aria") == (1, 1)


def test_a_phone_that_slept_while_waiting_keeps_its_place(table):
    hana = table.connect().greet("Hana")
    hana.close()
    table.host.admit(hana.seat.id, ["Aria"])
    assert hana.come_back().token("Aria")["own"] and len(list(table.host.seats)) == 1


def test_a_player_whose_browser_lost_its_pass_gets_the_old_seat_once_admitted_again(table):
    first = table.join("Hana", ["Aria"])
    assert table.join("Hana", ["Aria"]).seat.name == "Hana (2)"
    first.close()
    table.wait_until(lambda: not first.seat.connected)
    assert table.join("Hana", ["Bram"]).seat.name == "Hana (3)"
    assert table.join("Hana", ["Aria"]).state["status"]["name"] == "Hana" and first.seat is None


def test_a_second_tab_takes_the_seat_from_the_first(table):
    first = table.join("Hana", ["Aria"])
    second = first.come_back()
    table.wait_until(lambda: first.ended)
    table.settle()
    assert first.closed_with == "replaced" and second.seat.connected
    assert move(second, "Aria", [2, 2])["type"] == "done"


def test_a_removed_device_loses_its_seat_its_pass_and_what_it_had_sent(table):
    hana = table.join("Hana", ["Aria"])
    hana.send({"type": "move", "id": "late", "token": "t1", "start": [1, 1], "to": [2, 1]})
    table.run(hana.catch_up())
    table.host.remove(hana.seat.id)
    table.settle()
    assert hana.closed_with == "removed" and place_of(table, "Aria") == (1, 1) and not table.game.own_dice
    assert hana.come_back().closed_with == "bad-invitation"


def test_another_character_replaces_the_first(table):
    hana = table.join("Hana", ["Aria"])
    table.host.admit(hana.seat.id, ["Bram"])
    table.settle()
    assert [sheet["name"] for sheet in hana.values("sheet")] == ["Bram"]
    assert move(hana, "Aria", [2, 2])["code"] == "not-permitted"


def test_each_phone_has_its_own_language_and_can_change_it():
    with serving(skirmish(fight=under_way("Aria", "Orc"))) as table:
        hana, ken = table.join("Hana", ["Aria"], "ja"), table.join("Ken", ["Bram"])
        japanese = hana.state["order"]["title"]
        assert ken.state["order"]["title"] == "Round 1" != japanese
        ken.send({"type": "language", "language": "ja"})
        table.settle()
        assert ken.state["order"]["title"] == japanese


def test_a_pause_refuses_intents_and_goes_on_showing_the_game(table):
    hana = table.join("Hana", ["Aria"])
    table.host.pause(True)
    assert move(hana, "Aria", [2, 2])["code"] == hana.state["status"]["mode"] == "paused"
    gm_does(table, "move", token="Orc", to=[5, 5])
    assert hana.token("Orc")["at"] == [5, 5]
    table.host.pause(False)
    assert move(hana, "Aria", [2, 2])["type"] == "done"


def test_a_blackout_empties_every_device_and_sends_nothing_more(table):
    hana, board = table.join("Hana", ["Aria"]), table.join_board()
    hana.look(width=8, height=8, pixels=16)
    table.board.black_out(True)
    table.settle()
    assert set(hana.state) == set(board.state) == {"status"}
    assert hana.state["status"]["mode"] == board.state["status"]["mode"] == "dark"
    sent = len(hana.traffic), len(board.traffic)
    gm_does(table, "move", token="Orc", to=[5, 5])
    table.board.scene.ping((1, 1))
    hana.look(width=16, height=8, pixels=16)
    assert (len(hana.traffic), len(board.traffic)) == sent
    assert hana.ask("plan", token="t1", to=[2, 2])["code"] == "dark"
    table.board.black_out(False)
    table.settle()
    assert hana.token("Orc")["at"] == [5, 5] and hana.values("tile") and "frame" in board.state


def test_a_freeze_shows_nothing_later_even_to_a_phone_that_wakes_or_joins(table):
    hana, ken = table.join("Hana", ["Aria"]), table.join("Ken", ["Bram"])
    ken.close()
    table.wait_until(lambda: not ken.seat.connected)
    gm_does(table, "move", token="Orc", to=[6, 2])
    table.board.freeze(True)
    gm_does(table, "move", token="Orc", to=[9, 9])
    hana.send({"type": "language", "language": "ja"})
    ken, late = ken.come_back(), table.join("Late", ["Aria"])
    assert hana.token("Orc")["at"] == ken.token("Orc")["at"] == [6, 2] and set(late.state) == {"status"}
    assert hana.ask("plan", token="t1", to=[2, 2])["code"] == "frozen"
    table.board.freeze(False)
    table.settle()
    assert [phone.token("Orc")["at"] for phone in (hana, ken, late)] == [[9, 9]] * 3


def test_an_undo_that_bares_a_secret_darkens_the_table_until_the_gm_answers(table):
    gm_does(table, "hide", token="Orc")
    hana = table.join("Hana", ["Aria"])
    gm_does(table, "undo")
    assert table.board.withheld == "undo" and "Orc" not in "".join(hana.traffic)
    table.board.show_anyway()
    table.settle()
    assert hana.token("Orc")


def test_a_walled_map_with_no_fog_chosen_is_not_shown_unasked():
    with serving(house().put(skirmish().tokens["Aria"]), ask_for_fog=True) as table:
        hana = table.join("Hana", ["Aria"])
        assert table.board.withheld == "fog" and set(hana.state) == {"status"}
        gm_does(table, "set-fog-mode", mode="sight")
        assert hana.token("Aria")["own"]


def test_an_intent_waits_for_the_gms_drag_and_never_cancels_it(table):
    hana = table.join("Hana", ["Aria"])
    drag = table.game.document.begin("Rename")
    drag.add(lambda map_: replace(map_, name="Half done"))
    move(hana, "Aria", [2, 2])
    assert drag.active and place_of(table, "Aria") == (1, 1)
    assert hana.ask("plan", token="t1", to=[3, 3]) is None and drag.commit()
    table.wait_until(lambda: hana.of_type("planned"))
    assert [each["type"] for each in hana.messages if "id" in each] == ["done", "planned"]
    assert place_of(table, "Aria") == (2, 2) and table.game.document.map.name == "Half done"


def test_an_intent_waits_for_a_dialog_and_only_the_gm_is_told(table, qtbot, monkeypatch):
    monkeypatch.setattr(intent_queue, "_SILENT_S", 0)
    hana, notices = table.join("Hana", ["Aria"]), []
    table.host.noticed.connect(notices.append)
    qtbot.addWidget(dialog := QDialog())
    dialog.open()
    assert move(hana, "Aria", [2, 2]) is None and notices == ["Hana is waiting for you."]
    replies = [move(hana, "Aria", [3, 3]) for _number in range(intent_queue.MAX_HELD)]
    assert replies[-1]["code"] == "busy" and place_of(table, "Aria") == (1, 1)
    dialog.close()
    table.wait_until(lambda: len(hana.of_type("refused")) == intent_queue.MAX_HELD)
    assert place_of(table, "Aria") == (2, 2) and hana.of_type("refused")[-1]["code"] == "stale"


def test_a_held_move_does_not_run_after_a_pause(table):
    hana = table.join("Hana", ["Aria"])
    drag = table.game.document.begin("Drag")
    move(hana, "Aria", [2, 2])
    table.host.pause(True)
    drag.cancel()
    table.wait_until(lambda: hana.of_type("refused"))
    assert place_of(table, "Aria") == (1, 1)


def test_every_seat_gets_a_move_before_any_other_seat_gets_the_log(table):
    hana, ken, mio = (table.join(*each) for each in (("Hana", ["Aria"]), ("Ken", ["Bram"]), ("Mio", [])))
    sent = []
    for phone in (ken, mio):
        connection = table.host._devices.find(phone.seat.id).feed.connection
        connection.send = partial(
            lambda send, message: (sent.append(message), send(message)), connection.send
        )
    move(hana, "Aria", [3, 1])
    assert [{value.kind for value in each.put.values()} - {"map"} for each in sent] == [
        *[{"token", "sprite"}] * 2,
        *[{"log"}] * 2,
    ]


@pytest.mark.parametrize(("planned", "is_worked_ahead"), [([3, 1], True), ([2, 2], False)])
def test_a_plan_is_worked_ahead_unseen_and_used_only_for_that_move(
    table, monkeypatch, planned, is_worked_ahead
):
    hana, before, afresh = table.join("Hana", ["Aria"]), table.game.document.settled, []
    hana.ask("plan", token=hana.token("Aria")["id"], to=planned)
    assert table.game.document.settled is before and hana.messages[-1]["type"] == "planned"
    monkeypatch.setattr(document, "vision_after", lambda *step: afresh.append(step) or vision_after(*step))
    move(hana, "Aria", [3, 1])
    assert hana.token("Aria")["at"] == [3, 1] and bool(afresh) != is_worked_ahead


def test_a_move_waits_for_approval(table):
    hana = table.join("Hana", ["Aria"])
    table.host.approve_moves(True)
    for allow, outcome, place in ((False, "refused", (1, 1)), (True, "done", (2, 2))):
        pending = move(hana, "Aria", [2, 2])
        assert pending["type"] == "pending" and hana.state["status"]["pending"]
        (request,) = table.host.move_requests
        table.host.decide(request.id, allow)
        table.settle()
        assert hana.reply_to(pending["id"])["type"] == outcome and place_of(table, "Aria") == place
        assert not hana.state["status"]["pending"]
    move(hana, "Aria", [3, 3])
    table.host.admit(hana.seat.id, ["Bram"])
    assert not table.host.move_requests


def test_only_the_gm_is_told_what_stopped_a_move():
    with serving(
        scene(fighter("Aria", 0, 0), fighter("Ghoul", 2, 0, "enemy", hidden=True), height=1)
    ) as table:
        hana, notices = table.join("Hana", ["Aria"], "ja"), []
        table.host.noticed.connect(notices.append)
        assert move(hana, "Aria", [4, 0])["text"] and place_of(table, "Aria") == (1, 0)
        assert "Ghoul" in notices[0] and notices[0].isascii() and "Ghoul" not in "".join(hana.traffic)


def test_pings_reach_the_board_and_every_phone_on_that_floor():
    aria, bram = skirmish().tokens["Aria"], replace(skirmish().tokens["Bram"], at=(6, 4), floor=1)
    with serving(house().put(aria, bram)) as table:
        hana, ken, heard = table.join("Hana", ["Aria"]), table.join("Ken", ["Bram"]), []
        table.host.pinged.connect(lambda *ping: heard.append(ping))
        hana.send({"type": "ping", "at": [2.5, 3]})
        table.settle()
        assert table.board.scene.pings.moving
        ken.send({"type": "ping", "at": [5, 5]})
        table.settle()
        table.board.scene.ping((7, 7))
        table.settle()
        assert [(ping["at"], ping["name"]) for ping in hana.of_type("ping")] == [
            ([2.5, 3], "Hana"),
            ([7, 7], ""),
        ]
        assert [ping["name"] for ping in ken.of_type("ping")] == ["Ken"]
        assert [(floor, name) for _spot, floor, name in heard] == [(0, "Hana"), (1, "Ken")]


def test_nothing_of_one_map_works_on_the_next(table):
    hana, first = table.join("Hana", ["Aria"]), table.game
    table.host.approve_moves(True)
    move(hana, "Aria", [2, 2])
    scene_before, alias = hana.state["map"]["scene"], hana.token("Aria")["id"]
    second = Game(Document(scene({**fighter("t9", 1, 1), "name": "Aria"})))
    table.host.present(second)
    table.settle()
    assert hana.state["map"]["scene"] != scene_before and not table.host.move_requests
    assert (first.own_dice, second.own_dice) == (set(), {"t9"})
    assert hana.ask("move", token=alias, start=[1, 1], to=[2, 2])["code"] == "no-token"


def test_closing_says_goodbye_frees_the_port_and_forgets_every_seat(table):
    hana, waiting, silent = table.join("Hana", ["Aria"]), table.connect().greet("Ken"), table.connect()
    secret = table.host.invitation.secret
    hana.send({"type": "look", "at": [0, 0], "width": 16, "height": 10})
    table.host.close()
    table.wait_until(lambda: hana.ended and waiting.ended and silent.ended)
    assert {phone.closed_with for phone in (hana, waiting, silent)} == {"ended"}
    assert table.host.invitation is None and not list(table.host.seats) and not table.game.own_dice
    socket.create_server((LOOPBACK, table.port)).close()
    assert table.host.open(LOOPBACK, table.port).secret != secret
    assert hana.come_back().closed_with == "bad-invitation" and table.join("Hana", ["Aria"]).state


def test_closing_does_not_wait_for_a_phone_that_is_asleep(table):
    table.join("Hana", ["Aria"])
    with table.clients_stalled():
        table.host.close()
    assert table.host.invitation is None


def test_devices_take_turns_after_the_updates_and_qt_runs_between_tasks(qtbot, themed):
    work, done = TableWork(themed), []

    def greedy():
        done.append("greedy")
        if len(done) < 4:
            work.request("greedy", greedy)

    work.request("greedy", greedy)
    work.request("other", lambda: done.append("other"))
    for _twice in range(2):
        work.update("seat", lambda: done.append("update"))
    assert not done
    qtbot.waitUntil(lambda: not work.busy)
    assert done == ["update", "greedy", "other", "greedy"]
    work.deleteLater()
