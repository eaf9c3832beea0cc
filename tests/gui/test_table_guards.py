"""Each guard of the table's server, tried on a server of the test's own on loopback."""

import contextlib
import errno
import json
import socket
from dataclasses import replace
from pathlib import Path

import aiohttp
import pytest

from masume.core.errors import Refusal
from masume.core.table import seats
from masume.core.table.protocol import PROTOCOL_VERSION, PingMessage
from masume.gui.render.render_queue import RenderQueues
from masume.gui.table import server
from masume.gui.table.guards import USUAL_LIMITS
from masume.gui.table.host import TableHost
from support.phones import LOOPBACK, ROOMY, serving
from support.scenes import fighter, scene

pytestmark = pytest.mark.usefixtures("themed", "language")
PING = {"type": "ping", "at": [1, 1]}


def duel():
    return scene(fighter("Aria", 1, 1), fighter("Orc", 5, 1, "enemy"))


@pytest.fixture
def table():
    with serving(duel()) as table:
        yield table


def limited(**limits):
    return serving(duel(), limits=replace(ROOMY, **limits))


def plain_socket(table):
    return socket.create_connection((LOOPBACK, table.port), timeout=30)


def read_to_end(connection):
    data = b""
    with contextlib.suppress(ConnectionResetError):
        while piece := connection.recv(65536):
            data += piece
    return data


def ending_of(phone):
    phone.table.wait_until(lambda: phone.ended)
    return phone.closed_with


def test_the_usual_limits_are_those_of_the_manual():
    limits = USUAL_LIMITS
    assert (limits.message_bytes, limits.messages_a_second, limits.greeting_seconds) == (4096, 20, 5)


def test_nothing_listens_until_the_gm_invites_and_never_on_every_address(qapp, monkeypatch):
    asked = []
    monkeypatch.setattr(socket, "create_server", asked.append)
    host = TableHost(RenderQueues(qapp), qapp)
    for every_address in ("0.0.0.0", "", "::"):
        with pytest.raises(Refusal):
            host.open(every_address)
    assert host.invitation is None and not asked


def test_secrets_differ_from_one_start_to_the_next(qapp):
    first, second = (TableHost(RenderQueues(qapp), qapp) for _start in range(2))
    assert first.seats.secret != second.seats.secret


def test_a_busy_port_is_passed_over_or_named(table, monkeypatch):
    monkeypatch.setattr(server, "USUAL_PORTS", (table.port, 0))
    with server.listen(LOOPBACK, None) as listening:
        assert listening.getsockname()[0] == LOOPBACK and listening.getsockname()[1] != table.port
    with pytest.raises(Refusal, match=f"Another program is using port {table.port}"):
        server.listen(LOOPBACK, table.port)


@pytest.mark.parametrize(
    ("code", "words"), [(errno.EADDRNOTAVAIL, "does not have"), (errno.EACCES, "not let")]
)
def test_an_address_that_fails_names_the_cause_and_leaves_the_table_as_it_was(
    table, monkeypatch, code, words
):
    def refuse(_address):
        raise OSError(code, "")

    before = table.host.invitation
    monkeypatch.setattr(socket, "create_server", refuse)
    with pytest.raises(Refusal, match=words):
        table.host.open(LOOPBACK, 0)
    assert table.host.invitation == before and table.fetch("/").status == 200


def test_only_our_own_host_is_answered(table):
    for host in ("other.test", f"other.test:{table.port}", f"localhost:{table.port}", LOOPBACK):
        response = table.fetch("/", headers={"Host": host})
        assert response.status == 421 and b"<" not in response.data
        assert "other.test" not in str(response.headers)
    with plain_socket(table) as connection:
        connection.sendall(b"GET / HTTP/1.0\r\n\r\n")
        assert b" 421 " in read_to_end(connection)
    with pytest.raises(aiohttp.WSServerHandshakeError, match="421"):
        table.connect(headers={"Host": "other.test"}, origin="http://other.test")


def test_only_our_own_page_may_open_the_socket(table):
    for origin in (None, "null", "http://other.test", f"http://{LOOPBACK}", f"{table.origin}.other.test"):
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            table.connect(origin=origin)
    assert table.fetch("/socket", headers={"Origin": table.origin}).status == 400


def test_every_response_has_the_policy_and_none_has_a_cookie_or_cors(table):
    hana = table.join("Hana", ["Aria"])
    for path in ("/", "/tv", "/missing", f"/pictures/{hana.values('face')[0]['picture']}"):
        headers = table.fetch(path, headers={"Origin": "http://other.test"}).headers
        policy = headers["Content-Security-Policy"]
        assert "default-src 'none'; script-src 'self';" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy and "*" not in policy
        assert (headers["X-Content-Type-Options"], headers["Server"]) == ("nosniff", "Masume")
        assert not [name for name in headers if name.lower().startswith(("set-cookie", "access-control"))]


def test_nothing_is_uploaded(table):
    for method in ("POST", "PUT", "DELETE", "OPTIONS"):
        assert table.fetch("/", method).status == 405
    assert table.fetch("/", data=b"x" * 100).status == 400


def test_only_the_pages_own_files_are_served(table):
    folder = Path(__file__).parents[2] / "assets" / "table"
    assert table.fetch("/").data == table.fetch("/tv").data == (folder / "index.html").read_bytes()
    for script in folder.glob("*.js"):
        response = table.fetch(f"/{script.name}")
        assert response.data == script.read_bytes()
        assert response.headers["Content-Type"].startswith("text/javascript")
    assert table.fetch("/", headers={"If-None-Match": table.fetch("/").headers["Etag"]}).status == 304
    for path in ("/protocol.d.ts", "/../icon.svg", "/%2e%2e/masume.schema.json", "/pictures/", "/pictures/0"):
        with plain_socket(table) as connection:
            connection.sendall(f"GET {path} HTTP/1.1\r\nHost: {LOOPBACK}:{table.port}\r\n\r\n".encode())
            assert read_to_end(connection).startswith(b"HTTP/1.1 404")


def test_what_is_not_http_is_refused_without_a_line_in_the_log(table, caplog):
    for nonsense in (
        b"\x16\x03\x01\x02\x00\r\n\r\n",
        b"GET / HTTP/1.1\r\nHost\r\n\r\n",
        b"GET /" + b"a" * 9000,
    ):
        with plain_socket(table) as connection:
            connection.sendall(nonsense)
            assert b" 400 " in read_to_end(connection)
    assert not caplog.records


def test_a_wrong_or_old_secret_gets_nothing_and_the_gm_is_not_disturbed(table):
    knocks, old = [], table.host.invitation.secret
    hana = table.join("Hana", ["Aria"])
    table.host.knocked.connect(knocks.append)
    table.host.renew_invitation()
    for fields in ({"secret": ""}, {"secret": old}, {"secret": "", "device_pass": "0" * 32}):
        stranger = table.connect().greet("Ken", **fields)
        assert ending_of(stranger) == "bad-invitation" and len(stranger.messages) == 1
    assert not knocks and hana.come_back().token("Aria")["own"]


@pytest.mark.parametrize("role", ["player", "board"])
def test_nothing_of_the_game_comes_before_admission(table, role):
    hana, waiting = table.join("Hana", ["Aria"]), table.connect().greet("Ken", role)
    before = table.game.document.map
    waiting.look()
    waiting.send(PING)
    assert waiting.ask("move", token="t1", start=[1, 1], to=[2, 2])["code"] == "not-admitted"
    assert table.game.document.map is before and not hana.of_type("ping")
    hana.send(PING)
    assert hana.ask("move", token="t1", start=[1, 1], to=[2, 2])["type"] == "done"
    assert [message["type"] for message in waiting.messages] == ["waiting", "refused"]


def test_a_board_only_watches(table):
    board = table.join_board()
    assert board.ask("move", token="t1", start=[1, 1], to=[2, 2])["code"] == "not-admitted"
    assert set(board.state) == {"status", "frame"}


def test_a_full_waiting_list_says_so(table, monkeypatch):
    monkeypatch.setitem(seats.MAX_WAITING, "player", 1)
    first = table.connect().greet("Hana")
    assert ending_of(table.connect().greet("Ken")) == "full"
    first.close()
    assert table.join("Ken").state and [seat.name for seat in table.host.seats] == ["Ken"]


@pytest.mark.parametrize(
    ("first", "code"),
    [
        (PING, "bad-message"),
        ("[" * 4000, "bad-message"),
        (b"{}", "bad-message"),
        ({"type": "hello", "version": PROTOCOL_VERSION + 1}, "version"),
        ({"type": "hello", "version": PROTOCOL_VERSION + 1, "later": True}, "version"),
    ],
    ids=["intent", "nonsense", "binary", "version", "version with new keys"],
)
def test_a_connection_begins_with_a_greeting_of_our_version(table, first, code):
    phone = table.connect()
    phone.send(first)
    assert ending_of(phone) == code and not list(table.host.seats)


def test_a_silent_socket_and_a_silent_connection_are_closed():
    with limited(greeting_seconds=0.05) as table:
        assert ending_of(table.connect()) == "no-greeting"
    with limited(idle_seconds=0.05) as table, plain_socket(table) as connection:
        connection.sendall(b"GET / HTTP/1.1\r\n")
        assert read_to_end(connection) == b""


def test_a_bad_intent_is_refused_in_the_players_language_and_the_seat_stays(table):
    hana = table.join("Hana", ["Aria"])
    for fields in ({"to": [1e99, 0]}, {"to": [2, 2], "force": True}, {"to": "far"}):
        assert hana.ask("plan", token="t1", **fields)["code"] == "bad-message"
    hana.send('{"type": "look", "at": [0, 0], "width": 100000, "height": 1}')
    hana.send({"type": "language", "language": "ja"})
    hana.send("nonsense")
    table.settle()
    viewport, nonsense = hana.of_type("refused")[-2:]
    assert viewport["id"] is None and viewport["reason"].isascii() and not nonsense["reason"].isascii()
    assert hana.ask("plan", token="t1", to=[2, 2])["type"] == "planned"
    hana.greet("Ken")
    assert ending_of(hana) == "bad-message"


@pytest.mark.parametrize(("size", "code"), [(4097, "bad-message"), (100_000, None)])
def test_a_message_over_4_kb_ends_the_connection(table, size, code):
    hana = table.join("Hana", ["Aria"])
    hana.send(json.dumps(PING).ljust(4096))
    hana.send(json.dumps(PING).ljust(size))
    assert ending_of(hana) == code
    assert hana.come_back().state


def test_a_flood_ends_that_connection_alone():
    with limited(messages_a_second=20) as table:
        hana, flooder = table.join("Hana", ["Aria"]), table.join("Ken")

        async def flood():
            for _number in range(500):
                await flooder.socket.send_json({"type": "look", "at": [0, 0], "width": 1, "height": 1})

        table.run(flood())
        assert ending_of(flooder) == "too-fast"
        assert hana.ask("move", token="t1", start=[1, 1], to=[2, 2])["type"] == "done"


def test_only_the_latest_plan_is_worked_out_and_other_intents_cannot_pile_up(table):
    hana = table.join("Hana", ["Aria"])
    for number in range(50):
        hana.send({"type": "plan", "id": str(number), "token": "t1", "to": [2, 2]})
    table.settle()
    assert [reply["id"] for reply in hana.of_type("planned")] == ["49"]
    for number in range(ROOMY.waiting_intents + 1):
        hana.send({"type": "move", "id": f"m{number}", "token": "t1", "start": [1, 1], "to": [2, 2]})
    table.run(hana.catch_up())
    assert ending_of(hana) == "too-fast" and table.game.document.undo_label is None


def test_pings_are_rationed():
    with limited(pings_a_second=0.5) as table:
        hana = table.join("Hana", ["Aria"])
        for _number in range(10):
            hana.send(PING)
        table.settle()
        assert 1 <= len(hana.of_type("ping")) < 5


def test_a_device_that_stops_reading_is_dropped_and_holds_nobody_up():
    with limited(unsent_bytes=200_000) as table:
        hana = table.join("Hana", ["Aria"])
        connection = table.host._devices.find(hana.seat.id).feed.connection
        with table.clients_stalled():
            for _number in range(2000):
                connection.send(PingMessage(at=(0, 0), name="x" * 50_000))
                if connection.ended:
                    break
            assert connection.ended
            table.wait_until(lambda: not hana.seat.connected)
        assert hana.come_back().token("Aria")["own"]


@pytest.mark.parametrize("limit", ["connections_of_one_address", "connections"])
def test_connections_are_counted(limit):
    with limited(**{limit: 2}) as table:
        hana, ken = table.join("Hana", ["Aria"]), table.join("Ken")
        with plain_socket(table) as third:
            assert read_to_end(third) == b""
        ken.close()
        assert hana.ask("plan", token="t1", to=[2, 2])["type"] == "planned" and ken.come_back().state


def test_requests_are_rationed():
    with limited(requests_a_second=1) as table:
        statuses = [table.fetch("/").status for _number in range(10)]
        assert statuses[:2] == [200, 200] and 429 in statuses


def test_heartbeats_come_and_a_phone_that_has_gone_silent_is_noticed():
    with limited(heartbeat_seconds=0.1) as table:
        hana = table.connect()
        table.wait_until(lambda: hana.heartbeats >= 2 or hana.ended)
        assert hana.heartbeats >= 2
        ken = table.connect().greet("Ken")
        with table.clients_stalled():
            table.wait_until(lambda: not ken.seat.connected)
        assert ken.seat in table.host.seats.waiting
