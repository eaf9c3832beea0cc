"""Tries the Windows installer under Wine as a user would. `dev.py test-windows --installer` runs this."""

import json
import shutil
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

from wine import PREFIX, ROOT, environment, windows_path

sys.path.insert(0, str(ROOT / "packaging" / "desktop"))
from installer import make_installer

_PATIENCE_S = 180
_FIGHT = (
    {"do": "add", "entry": "Troll", "id": "troll", "at": [1, 1], "side": "enemy"},
    {"do": "start", "order": ["troll"]},
    {"do": "damage", "token": "troll", "amount": 7, "type": "fire"},
    {"do": "end-turn"},
)


def _start(*command: object) -> subprocess.Popen[bytes]:
    """Starts a Windows program with no Python on its path."""
    pipes = subprocess.PIPE, subprocess.PIPE, subprocess.PIPE
    return subprocess.Popen(
        ["wine", *map(str, command)], -1, None, *pipes, env=environment() | {"WINEPATH": ""}
    )


def _output(*command: object, typed: str = "") -> str:
    return _start(*command).communicate(typed.encode(), _PATIENCE_S)[0].decode()


def _check(what: str, holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + _PATIENCE_S
    while not holds():
        if time.monotonic() > deadline:
            sys.exit(f"Failed: {what}")
        time.sleep(0.5)
    print(f"Passed: {what}", flush=True)


def _has_window(title: str) -> bool:
    search = ["xdotool", "search", "--onlyvisible", "--name", title]
    return bool(subprocess.run(search, capture_output=True, env=environment(), check=False).stdout)


def _serve_phones(commands: Path, map_file: Path) -> None:
    with _start(commands, "play", windows_path(map_file), "--invite", "127.0.0.1:0") as server:
        assert server.stdout
        url = json.loads(server.stdout.readline())["url"]
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=30) as reply:
            page = reply.read()
    _check(
        "It serves the phones' page", lambda: page == (ROOT / "assets" / "table" / "index.html").read_bytes()
    )


def main() -> None:
    setup = make_installer(ROOT / "dist" / "Masume", ROOT / "build" / "desktop", metadata.version("masume"))
    user = next(each for each in (PREFIX / "drive_c" / "users").iterdir() if each.name != "Public")
    installed, settings = user / "AppData/Local/Programs/Masume", user / "AppData/Local/Masume"
    commands, map_file = installed / "masume-cli.exe", user / "酒場の 夜.masume"
    for folder in (installed, settings):
        shutil.rmtree(folder, ignore_errors=True)
    map_file.write_text(
        json.dumps({"format": "masume", "version": 1, "name": "酒場", "width": 9, "height": 9})
    )

    _output(setup, "/S")
    _check("It installs, with the LGPL's text", (installed / "licences" / "LGPL-3.0.txt").exists)
    described = _output(commands, "info", windows_path(map_file))
    _check("Japanese comes through a pipe as UTF-8", lambda: "酒場" in described)
    script = "".join(json.dumps(action) + "\n" for action in _FIGHT)
    played = _output(commands, "play", windows_path(map_file), "--save", windows_path(map_file), typed=script)
    _check("It plays a fight", lambda: [json.loads(line)["ok"] for line in played.splitlines()] == [True] * 4)
    picture = map_file.with_suffix(".png")
    _output(commands, "convert", windows_path(map_file), windows_path(picture))
    _output(commands, "convert", windows_path(picture), windows_path(picture.with_suffix(".pdf")))
    _check("It draws a map, and prints a picture", picture.with_suffix(".pdf").exists)
    _serve_phones(commands, map_file)

    # Windows merges a user's file types into those of the machine, and Wine does not.
    for key in (".masume", "Masume.Map"):
        _output("reg", "copy", rf"HKCU\Software\Classes\{key}", rf"HKCR\{key}", "/s", "/f")
    _start("start", windows_path(map_file))
    _check("A map opens by its file type", lambda: _has_window("酒場.*Masume"))
    _check("The session is recorded", (settings / "session.json").exists)
    _output(installed / "uninstall.exe", "/S", f"_?={windows_path(installed)}")
    _check("A running program is not uninstalled", commands.exists)
    subprocess.run(["wineserver", "--kill"], env=environment(), check=True)
    subprocess.run(["wineserver", "--wait"], env=environment(), check=True)

    beside_the_program = Path(shutil.copy(map_file, installed / "licences"))
    own_files = [map_file, beside_the_program, *(each for each in settings.rglob("*") if each.is_file())]
    before = [each.read_bytes() for each in own_files]
    _output(setup, "/S")
    _check("It installs over itself", lambda: "酒場" in _output(commands, "info", windows_path(map_file)))
    _output(installed / "uninstall.exe", "/S")
    left = {beside_the_program, beside_the_program.parent}
    _check("It uninstalls", lambda: set(installed.rglob("*")) == left)
    _check("The file type is gone", lambda: "Masume" not in _output("reg", "query", r"HKCU\Software\Classes"))
    _check("The user's files are whole", lambda: [each.read_bytes() for each in own_files] == before)


if __name__ == "__main__":
    main()
