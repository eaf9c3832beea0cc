import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from masume.core.formats.opening import open_map
from masume.gui import app
from masume.gui.cli import masume
from support.imports import foundry, layer, tiles_picture, tmx, written
from support.pictures import decoded, picture
from support.samples import sample

HALL = {
    "format": "masume",
    "version": 1,
    "name": "広間",
    "width": 7,
    "height": 3,
    "walls": [
        {"kind": kind, "points": [[x, 0], [x + 1, 0]]}
        for x, kind in enumerate(("door", "secret-door", "window"))
    ],
    "tokens": [{"id": "a", "at": [0, 1], "side": "party"}, {"id": "b", "at": [5, 1], "hidden": True}],
}
SIGHT = '{"ask": "sight", "from": "a", "to": "b"}'
NO_DISPLAY = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


@pytest.fixture
def hall(tmp_path):
    (path := tmp_path / "大 広間.masume").write_text(json.dumps(HALL))
    return path


def run(*arguments, stdin=None):
    return CliRunner().invoke(masume, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def process(*arguments, before=""):
    """The real entry point in a process of its own, with no display."""
    code = f"import sys\n{before}\nfrom masume.gui.cli import main\nmain()"
    return subprocess.Popen(
        [sys.executable, "-c", code, *map(str, arguments)],
        env={key: value for key, value in os.environ.items() if key not in NO_DISPLAY},
        **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
    )


def finish(*arguments, before=""):
    with process(*arguments, before=before) as child:
        out, errors = child.communicate(SIGHT.encode())
    return child.returncode, out, errors


def test_info_gives_the_counts(hall):
    assert json.loads(run("info", hall, "--json").stdout) == {
        "floors": [{"floor": 0, "name": "", "base": 0, "tokens": 2}],
        "name": "広間",
        "rules": "dnd5e",
        "width": 7,
        "height": 3,
        "tokens": 2,
        "wall_segments": 0,
        "doors": 2,
        "windows": 1,
        "lights": 0,
        "picture": False,
        "warnings": [],
    }
    assert "Doors: 2\n" in run("info", hall).stdout


def test_a_name_cannot_steer_the_terminal(hall):
    hall.write_text(json.dumps(HALL | {"name": "a\x1b]0;b\nc"}))
    assert run("info", hall).stdout.startswith("Name: a\\x1b]0;b\\nc\n")


def test_warnings_go_to_standard_error_and_into_the_json(hall):
    hall.write_text(json.dumps(HALL | {"mood": 1}))
    result = run("info", hall, "--json")
    (warning,) = json.loads(result.stdout)["warnings"]
    assert (result.exit_code, result.stderr) == (0, f"masume: warning: {warning}\n")


@pytest.mark.parametrize(
    "command", [["info"], ["query"], ["play"], ["check"], ["convert", "out.masume"], []], ids=str
)
def test_a_refused_file_gives_status_1_and_one_plain_line(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    result = run(*command[:1], "gone.masume", *command[1:])
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith("masume: Cannot open gone.masume: ") and result.stderr.count("\n") == 1


@pytest.mark.parametrize(
    "arguments",
    ["info", "info a --nope", "--nope", "convert a b.png --view all", "convert a b.masume --view player"],
)
def test_wrong_usage_gives_status_2(arguments):
    result = run(*arguments.split())
    assert (result.exit_code, result.stdout) == (2, "") and "Usage" in result.stderr


@pytest.mark.parametrize("command", ["info", "query", "play", "roll", "check"])
def test_these_commands_never_import_qt(hall, command):
    barred = "sys.modules.update(PySide6=None, shiboken6=None, qtpy=None)"
    status, out, errors = finish(command, "2d6" if command == "roll" else hall, before=barred)
    assert (status, errors) == (0, b"") and out


def test_no_importer_imports_qt(tmp_path):
    written(tmp_path / "tiles.png", tiles_picture())
    path = written(tmp_path / "a.tmx", tmx(layer("walls", [[1]])))
    status, out, _warnings = finish("info", path, before="sys.modules.update(PySide6=None, shiboken6=None)")
    assert status == 0 and b"Picture: yes" in out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_a_query_is_answered_before_the_next_is_sent(hall, encoding):
    with process("query", hall) as child:
        child.stdin.write("\ufeff".encode(encoding))
        for line, key in (
            (SIGHT, "visible"),
            ("{oops", "error"),
            ('{"ask": "range", "token": "a"}', "squares"),
        ):
            child.stdin.write(f"{line}\n".encode(encoding))
            child.stdin.flush()
            assert key in json.loads(child.stdout.readline())
    assert child.returncode == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_queries_are_read_as_windows_writes_them(hall, encoding):
    text = f'\ufeff{SIGHT}\r\n\r\n{{"ask": "view", "token": "誰"}}\r\n'
    seen, unknown = map(json.loads, run("query", hall, stdin=text.encode(encoding)).stdout.splitlines())
    assert seen["distance"] == 5 and "誰" in unknown["error"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b" " * 5_000_000 + SIGHT.encode(), "limit of 1 MB"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"ask": "view", "token": "a", "radius": NaN}', "NaN, which is not a number"),
        (b'{"ask": "view", "token": "%b"}' % (b"x" * 9000), "no token"),
        (b'{"ask": "view", "token": "a", "radius": %b}' % (b"9" * 9000), "too many digits"),
        (b"\x81\xff\x81", "UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_gets_one_short_error_and_the_next_is_answered(hall, line, cause):
    result = run("query", hall, stdin=b"\n" + line + b"\r \r" + SIGHT.encode())
    bad, good = map(json.loads, result.stdout.splitlines())
    assert cause in bad["error"] and len(bad["error"]) < 200 and good["distance"] == 5


def test_check_and_query_take_an_imports_choices(tmp_path):
    path = written(tmp_path / "a.json", foundry())
    for command in ("check", "query"):
        assert "no table, level or page 2" in run(command, path, "--level", 2, stdin="").stderr


def test_convert_writes_a_map_file_by_extension_or_as_told(tmp_path):
    source = sample("uvtt/headmasters-quarters-v02.dd2vtt")
    for name, *more in (["a.MASUME"], ["b.json", "--to", "masume"]):
        assert run("convert", source, tmp_path / name, *more).exit_code == 0
        assert open_map(tmp_path / name).map == open_map(source).map
    assert "--to" in run("convert", source, tmp_path / "c.txt").stderr


def test_convert_never_destroys_its_source(tmp_path):
    (path := tmp_path / "cave.png").write_bytes(data := picture(size=(140, 140)).data)
    assert run("convert", path, path).exit_code == 1 and path.read_bytes() == data


def test_a_picture_is_exactly_the_map_and_needs_no_display(hall, tmp_path):
    assert finish("convert", hall, tmp_path / "a.png", "--pixels", 25) == (0, b"", b"")
    assert decoded((tmp_path / "a.png").read_bytes()).size == (175, 75)


def test_the_players_picture_leaves_out_hidden_tokens(themed, hall, tmp_path):
    def pixels(view):
        assert run("convert", hall, tmp_path / "a.png", "--view", view, "--pixels", 20).exit_code == 0
        return decoded((tmp_path / "a.png").read_bytes()).tobytes()

    with_hidden = pixels("gm"), pixels("player")
    hall.write_text(json.dumps(HALL | {"tokens": HALL["tokens"][:1]}))
    assert pixels("gm") != with_hidden[0] and pixels("player") == with_hidden[1]


def test_a_picture_too_large_to_hold_is_refused(themed, hall, tmp_path):
    hall.write_text(json.dumps(HALL | {"width": 500, "height": 500}))
    result = run("convert", hall, tmp_path / "a.png", "--pixels", 512)
    assert result.exit_code == 1 and "too big" in result.stderr and not (tmp_path / "a.png").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_the_window_says_when_there_is_no_display(hall):
    assert finish(hall) == (1, b"", b"masume: There is no display to open a window on.\n")


def test_a_pipe_gets_utf_8_whatever_the_code_page(hall):
    as_on_windows = "for stream in sys.stdout, sys.stderr: stream.reconfigure(encoding='cp1252')"
    assert "広間" in finish("info", hall, before=as_on_windows)[1].decode()
    assert "無い" in finish("info", "無い.masume", before=as_on_windows)[2].decode()


@pytest.mark.parametrize(
    ("variable", "desktop", "language"),
    [(None, "ja-JP", "ja"), (None, "en-GB", "en"), ("en_US.UTF-8", "ja-JP", "en")],
)
def test_with_no_language_in_the_environment_the_desktop_is_asked(monkeypatch, variable, desktop, language):
    for name in ("MASUME_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    if variable:
        monkeypatch.setenv("LANG", variable)
    monkeypatch.setattr(app.QLocale, "system", lambda: app.QLocale(desktop))
    assert app.desktop_language() == language
