"""The phones follow the real window's board."""

import contextlib
import socket

import pytest

from masume.core.game.journeys import send_tokens
from masume.core.game.script import answer_line
from masume.core.model.grid import Rect
from masume.gui.player_view.point_tool import ping
from masume.gui.table import server
from masume.gui.table.board_link import BoardLink
from masume.gui.table.host import TableHost
from support.phones import LOOPBACK, ROOMY, ServedTable
from support.scenes import fighter, scene


@pytest.fixture
def table(gm):
    gm.open(scene({**fighter("t1", 1, 1), "name": "Aria"}, fighter("Orc", 6, 1, "enemy")))
    host = TableHost(gm.workspace.render_queues, gm.window, limits=ROOMY)
    BoardLink(host, gm.window.board)
    gm.window.board.set_remote(True)
    host.open(LOOPBACK, 0)
    table = ServedTable(host, gm.workspace.tab.game)
    yield table
    table.close()
    host.close()


def gm_does(table, name, /, **fields):
    assert answer_line(table.game, {"do": name, **fields})["ok"]
    table.settle()


def test_blackout_freeze_and_pings_reach_the_phones(gm, table):
    board, hana = gm.window.board, table.join("Hana", ["t1"])
    ping(board, (3, 3))
    board.freeze(True)
    gm_does(table, "move", token="Orc", to=[6, 5])
    assert hana.of_type("ping")[0]["at"] == [3, 3]
    assert (hana.state["status"]["mode"], hana.token("Orc")["at"]) == ("frozen", [6, 1])
    board.black_out(True)
    board.freeze(False)
    table.settle()
    assert set(hana.state) == {"status"}
    board.black_out(False)
    table.settle()
    assert hana.token("Orc")["at"] == [6, 5]


@pytest.mark.parametrize("frozen", [False, True])
def test_an_undo_that_bares_a_secret_reaches_no_phone(gm, table, frozen):
    gm_does(table, "hide", token="Orc")
    hana = table.join("Hana", ["t1"])
    gm.window.board.freeze(frozen)
    gm_does(table, "undo")
    gm.window.board.freeze(False)
    table.settle()
    assert hana.state["status"]["mode"] == "dark" and "Orc" not in "".join(hana.traffic)
    gm.window.board.settle_secrets(gm.workspace.tab, keep_hidden=False)
    table.settle()
    assert hana.token("Orc")


def test_a_map_that_the_gm_only_looks_at_is_private_and_a_character_follows_a_journey(gm, table):
    first, hana = gm.workspace.tab, table.join("Hana", ["t1"])
    sent = len(hana.traffic)
    gm.open(scene({**fighter("t1", 9, 9, "enemy", hidden=True), "name": "Lich"}))
    second = gm.workspace.tab
    table.settle()
    assert len(hana.traffic) == sent
    journey = send_tokens(first, second, ["t1"], Rect(2, 2, 1, 1))
    table.settle()
    gm.window.board.show(second)
    table.settle()
    assert hana.seat.token_ids == (journey.token_ids["t1"],) != ("t1",)
    aria = hana.token("Aria")
    assert hana.ask("move", token=aria["id"], start=aria["at"], to=[4, 4])["type"] == "done"
    assert "Lich" not in "".join(hana.traffic)
    gm.workspace.close(second)
    table.settle()
    assert hana.state["status"]["mode"] == "dark"


def test_quitting_with_phones_attached_says_goodbye_and_frees_the_port(gm, monkeypatch):
    monkeypatch.setattr(server, "USUAL_PORTS", (0,))
    gm.workspace.settings.invite_address = LOOPBACK
    gm.open(scene(fighter("Aria", 1, 1)))
    gm.workspace.document.mark_saved()
    gm.window.phones.invite()
    with contextlib.closing(ServedTable(gm.window.phones.hosting.host)) as table:
        hana, board = table.join("Hana", ["Aria"]), table.join_board()
        hana.send({"type": "look", "at": [0, 0], "width": 16, "height": 10})
        assert gm.window.close()
        table.wait_until(lambda: hana.ended and board.ended)
        assert hana.closed_with == board.closed_with == "ended"
        socket.create_server((LOOPBACK, table.port)).close()


def test_the_board_follows_after_the_gms_paint_with_phones_too(gm, table):
    hana, scene_so_far = table.join("Hana", ["t1"]), gm.window.board.scene_so_far
    assert answer_line(table.game, {"do": "hide", "token": "Orc"})["ok"]
    assert "Orc" in scene_so_far.map.tokens
    table.settle()
    assert list(gm.window.board.scene.map.tokens) == ["t1"]
    assert len(hana.values("token")) == 1
