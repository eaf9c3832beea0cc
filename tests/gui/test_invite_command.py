"""`masume play --invite`, in a process of its own with no display."""

import asyncio
import contextlib
import json
import os
import signal
import subprocess
import sys

import aiohttp
import pytest
from click.testing import CliRunner

from masume.core.formats.native.saving import save_map
from masume.core.formats.opening import open_map
from masume.core.game.action_types import ACTION_TYPES, action_name
from masume.core.table.protocol import PROTOCOL_VERSION
from masume.gui.cli import masume
from masume.gui.table.table_script import TABLE_LINES
from support.scenes import fighter, scene


@pytest.fixture
def duel(tmp_path):
    save_map(scene(fighter("a", 1, 1), fighter("b", 5, 1, "enemy")), path := tmp_path / "duel.masume")
    return path


class RunningScript:
    def __init__(self, child):
        self.child, self.events = child, []
        self.invitation = json.loads(child.stdout.readline())

    def _read(self, is_wanted):
        while not is_wanted(line := json.loads(self.child.stdout.readline())):
            self.events.append(line)
        return line

    def send(self, **line):
        print(json.dumps(line), file=self.child.stdin, flush=True)
        return self._read(lambda answer: "event" not in answer)

    def event(self, name):
        earlier = next((each for each in self.events if each["event"] == name), None)
        return earlier or self._read(lambda line: line.get("event") == name)


@contextlib.contextmanager
def running(*arguments):
    # Tests that run in the background have Ctrl+C ignored, and would pass that on.
    as_in_a_terminal = "import signal; signal.signal(signal.SIGINT, signal.SIG_DFL)"
    code = f"{as_in_a_terminal}; from masume.gui.cli import main; main()"
    command = [sys.executable, "-c", code, "play", *arguments]
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in displays}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [*command, "--invite", "127.0.0.1:0"], env=environment, text=True, **pipes
    ) as child:
        yield RunningScript(child)


async def next_message(socket, wanted):
    while (message := await socket.receive_json(timeout=60))["type"] != wanted:
        pass
    return message


async def play_a_move(script):
    origin, secret = script.invitation["url"].split("/#")
    async with (
        aiohttp.ClientSession() as session,
        session.ws_connect(f"{origin}/socket", origin=origin) as socket,
    ):
        async with session.get(script.invitation["board_url"]) as page:
            assert page.content_type == "text/html"
        await socket.send_json({"type": "hello", "version": PROTOCOL_VERSION, "name": "花", "secret": secret})
        knock = script.event("knock")
        assert knock["name"] == "花" and not script.send(ask="devices")["devices"][0]["admitted"]
        assert script.send(do="admit", device="d9")["code"] == "no-such-device"
        assert script.send(do="admit", device=knock["device"], tokn="a")["code"] == "bad-action"
        assert script.send(do="admit", device=knock["device"], token="a")["ok"]
        (alias,) = (await next_message(socket, "snapshot"))["state"]["map"]["characters"]
        assert script.send(do="approve-moves")["ok"]
        await socket.send_json({"type": "move", "id": "m", "token": alias, "start": [1, 1], "to": [2, 2]})
        assert script.send(do="decide-move", request=script.event("move-request")["request"], allow=True)[
            "ok"
        ]
        await next_message(socket, "done")
        assert script.event("played")["action"] == {"do": "move", "token": "a", "to": [2, 2]}
        assert script.send(ask="status", token="a")["at"] == [2, 2]
        for line, mode in (("pause", "paused"), ("freeze", "frozen"), ("blackout", "dark")):
            assert script.send(do=line)["ok"]
            assert (await next_message(socket, "patch"))["put"]["status"]["mode"] == mode
        assert script.send(do="invite")["url"] != script.invitation["url"]
        script.child.stdin.close()
        assert (await next_message(socket, "closed"))["code"] == "ended"


def test_a_script_admits_a_phone_and_saves_what_it_played(duel, tmp_path):
    with running(duel, "--save", out := tmp_path / "out.masume") as script:
        asyncio.run(play_a_move(script))
        assert (script.child.wait(60), script.child.stderr.read()) == (0, "")
    assert open_map(out).map.tokens["a"].at == (2, 2)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl+C to one process")
def test_ctrl_c_closes_the_table_and_loses_nothing(duel, tmp_path):
    with running(duel, "--save", out := tmp_path / "out.masume") as script:
        assert script.send(do="damage", token="b", amount=3)["ok"]
        script.child.send_signal(signal.SIGINT)
        assert (script.child.wait(60), script.child.stderr.read()) == (0, "")
    assert open_map(out).map.tokens["b"].health.hp == 17


def test_a_bad_address_is_refused_and_a_player_cannot_invite(duel):
    refused = CliRunner().invoke(masume, ["play", str(duel), "--invite", "no address"])
    assert refused.exit_code == 1 and "is not an address" in refused.stderr and not refused.stdout
    assert (
        CliRunner().invoke(masume, ["play", str(duel), "--invite", "127.0.0.1:0", "--as", "a"]).exit_code == 2
    )


def test_no_line_of_the_table_hides_an_action():
    assert not TABLE_LINES.keys() & set(map(action_name, ACTION_TYPES))
