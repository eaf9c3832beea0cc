"""The set-up script's decisions. Nothing is really installed."""

import importlib.util
import re
import sys
import tomllib
from fnmatch import fnmatch
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).resolve().parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
INSTALL = "apt-get install -y --no-install-recommends"


@pytest.fixture
def dev(monkeypatch, tmp_path):
    """The script on a Debian that lacks nothing, with its commands recorded in `ran`."""
    spec = importlib.util.spec_from_file_location("dev", ROOT / "packaging" / "dev.py")
    spec.loader.exec_module(script := importlib.util.module_from_spec(spec))
    script.ran, script.status = [], 0
    script.call = lambda *command: script.ran.append(" ".join(map(str, command))) or script.status
    script.sys = SimpleNamespace(**vars(sys) | {"platform": "linux", "stderr": None})
    script.shutil = SimpleNamespace(which=lambda name: name)
    script.loads, script.has_japanese_font = lambda _library: True, lambda: True
    script.administrator_prefix = lambda: None
    script.ENVIRONMENT, script.PYTHON = tmp_path, tmp_path / "python"
    script.PYTHON.touch()
    monkeypatch.chdir(tmp_path)
    return script


def lack_a_library(dev):
    dev.loads = lambda library: library != "libxcb-cursor.so.0"


def test_a_complete_system_is_left_alone(dev, capsys):
    dev.install_system_packages()
    assert not dev.ran and not capsys.readouterr().out


@pytest.mark.parametrize("prefix", [[], ["sudo", "-n"]])
def test_what_is_missing_is_installed_if_it_may_be(dev, prefix):
    lack_a_library(dev)
    dev.administrator_prefix = lambda: prefix
    dev.install_system_packages()
    assert dev.ran[-1].split() == [
        *prefix,
        *f"env DEBIAN_FRONTEND=noninteractive {INSTALL} libxcb-cursor0 -qq".split(),
    ]


@pytest.mark.parametrize("prefix", [None, []], ids=["may not", "tried and failed"])
def test_otherwise_the_exact_command_is_printed(dev, capsys, prefix):
    lack_a_library(dev)
    dev.administrator_prefix, dev.status = lambda: prefix, 100
    with pytest.raises(SystemExit, match="1"):
        dev.install_system_packages()
    assert f"sudo apt-get update && sudo {INSTALL} libxcb-cursor0\n" in capsys.readouterr().out
    assert bool(dev.ran) == (prefix is not None)


@pytest.mark.parametrize(
    ("command", "program", "package"),
    [("test", "tmxrasterizer", "tiled"), ("test", "chromium", "chromium"), ("lint", "npm", "npm")],
)
def test_a_program_is_installed_only_for_the_check_that_runs_it(dev, command, program, package):
    dev.shutil.which, dev.administrator_prefix = lambda name: name != program, list
    dev.install_system_packages()
    assert dev.ran == []
    dev.install_system_packages(command)
    assert f" {package} " in dev.ran[-1]


def test_the_library_of_the_browser_driver_is_installed_only_for_the_tests(dev):
    dev.loads, dev.administrator_prefix = lambda library: library != "libatomic.so.1", list
    dev.install_system_packages()
    assert dev.ran == []
    dev.install_system_packages("test")
    assert " libatomic1 " in dev.ran[-1]


@pytest.mark.parametrize("failing", ["types", "style"])
def test_lint_fails_with_either_check_of_the_page(dev, failing):
    dev.lay_out_for_mypy = lambda: None
    assert dev.lint() == 0
    dev.call = lambda *command: int(command[-1] == failing)
    assert dev.lint() == 1


def test_lint_fails_without_node_and_says_so(dev, capsys):
    dev.shutil.which = lambda _name: None
    assert dev.lint_page() == 1
    assert "Node.js" in capsys.readouterr().out


def test_a_missing_font_is_mentioned_and_stops_nothing(dev, capsys):
    dev.has_japanese_font = lambda: False
    dev.install_system_packages()
    assert "fonts-noto-cjk" in capsys.readouterr().out


def test_another_linux_is_told_what_it_lacks_and_other_systems_are_not_examined(dev, capsys):
    lack_a_library(dev)
    dev.shutil.which = lambda _name: None
    dev.install_system_packages()
    assert "equivalents of: libxcb-cursor0" in capsys.readouterr().out
    dev.sys.platform = "darwin"
    dev.install_system_packages()
    assert not dev.ran and not capsys.readouterr().out


def test_the_environment_is_installed_once_and_again_for_the_tools(dev):
    for command in ("run", "run", "test", "run", "test"):
        assert dev.main([command]) == 0
    assert [line.endswith("[dev]") for line in dev.ran if "pip install" in line] == [False, True]
    assert dev.ran[2] == str(dev.SCRIPTS / "masume")


@pytest.mark.parametrize(("command", "markers"), [("test", "not sweep"), ("sweeps", "sweep")])
def test_each_tier_runs_in_parallel_and_in_ci_and_the_callers_arguments_come_last(dev, command, markers):
    assert dev.main([command, "-n0", "-k", "doors"]) == 0
    assert "-m pytest --numprocesses=auto " in dev.ran[-1]
    assert dev.ran[-1].endswith(f" -m {markers} -n0 -k doors")
    assert f"dev.py {command} --strict-samples\n" in (ROOT / ".ci" / "run").read_text("utf-8")


def test_a_failed_install_is_tried_again_next_time(dev):
    dev.status = 1
    with pytest.raises(SystemExit):
        dev.main(["run"])
    dev.status = 0
    dev.main(["run", "a.masume"])
    assert "pip install" in dev.ran[-2] and dev.ran[-1].endswith("a.masume")


def test_an_unknown_command_prints_the_usage(dev, capsys):
    assert dev.main(["dance"]) == 2 and "dev.py run" in capsys.readouterr().out and not dev.ran


def test_every_requirement_is_pinned_by_name_and_version_alone():
    lines = (ROOT / "packaging" / "constraints.txt").read_text("utf-8").splitlines()
    pins = [re.fullmatch(r"([\w.-]+)==[\w.]+( *;.*)?", line) for line in lines if line and line[0] != "#"]
    wanted = PROJECT["project"]["dependencies"] + PROJECT["project"]["optional-dependencies"]["dev"]
    assert all(pins)
    assert {re.split("[<>=]", each)[0].lower() for each in wanted} <= {
        pin[1].lower().replace("_", "-") for pin in pins
    }


def test_every_kind_of_asset_goes_into_the_wheel():
    patterns = ["*.py", "*.pyc", "*.po", "*.pot", ".*", *PROJECT["tool"]["setuptools"]["package-data"]["*"]]
    held = [
        path for folder in ("assets", "maps", "docs") for path in (ROOT / folder).rglob("*") if path.is_file()
    ]
    assert not [path for path in held if not any(fnmatch(path.name, pattern) for pattern in patterns)]
