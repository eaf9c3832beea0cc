"""Runs the real Windows code under Wine, on Debian. Run it through `dev.py test-windows`.

With no arguments it runs the tests that touch the system. Other arguments go to pytest. With
`--installer` it builds the desktop program and its installer instead, and tries them as a user would.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build" / "wine"
PYTHON_FOLDER, PREFIX = WORK / "python", WORK / "prefix"
SITE_PACKAGES = PYTHON_FOLDER / "Lib" / "site-packages"
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"
PROGRAMS = {
    "wine": "wine wine64",
    "x86_64-w64-mingw32-ld": "binutils-mingw-w64-x86-64",
    "makensis": "nsis",
    "Xvfb": "xvfb",
    "xdotool": "xdotool",
    "micromamba": "micromamba, from conda-forge",
}
# Wine 8.0 lacks functions that Python 3.12 and later versions of PySide6 call.
_PYTHON, _PYSIDE = "python=3.11.16", "PySide6-Essentials==6.9.3"
_TOOLS = ("pytest-qt", "pytest-xdist", "hypothesis", "jsonschema", "Babel", "pyinstaller")
# pip judges a requirement's markers by the system that it runs on, so it would leave these out.
_ONLY_ON_WINDOWS = ("colorama", "pefile", "pywin32-ctypes")
_WITHOUT_UI_SETTINGS = (
    "\nfrom PySide6.QtGui import QGuiApplication\nQGuiApplication.setDesktopSettingsAware(False)\n"
)
SYSTEM_TESTS = (
    "tests/core/formats/test_files.py",
    "tests/core/formats/test_recovery.py",
    *(f"tests/gui/test_{name}.py" for name in ("cli", "saving", "recovery", "faults", "kills", "settings")),
    *(f"tests/gui/test_{name}.py" for name in ("room_for_text", "table_guards", "table_host")),
)


def environment() -> dict[str, str]:
    return os.environ | {
        "WINEPREFIX": str(PREFIX),
        "WINEDEBUG": "-all",
        "WINEPATH": windows_path(PYTHON_FOLDER / "Library" / "bin"),
        "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe,winemenubuilder.exe=;ucrtbase=n,b",
        # Only this platform draws text as Windows does. Wine drops QT_ variables, and renames this to one.
        "WINEQT_QPA_PLATFORM": "windows",
        "PYTHONPATH": "",
        "MASUME_HOME": "",
        "LC_ALL": "C.UTF-8",
    }


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def _run(*command: object) -> None:
    subprocess.run([str(part) for part in command], check=True, env=environment(), stdin=subprocess.DEVNULL)


def _pip_install(*arguments: object) -> None:
    for_windows = ("--platform=win_amd64", "--python-version=3.11", "--only-binary=:all:")
    quietly = ("--quiet", "--disable-pip-version-check", "--no-warn-conflicts")
    _run(
        sys.executable, "-m", "pip", "install", *quietly, *for_windows, "--target", SITE_PACKAGES, *arguments
    )


def _create_prefix() -> None:
    """Makes a Windows 10 with Python, and adds the two libraries that numpy and pydantic miss in Wine."""
    _run(
        "micromamba", "create", "-qy", "-p", PYTHON_FOLDER, "--platform=win-64", "-c", "conda-forge", _PYTHON
    )
    # Windows would take this folder and `Lib` for one.
    shutil.rmtree(PYTHON_FOLDER / "lib")
    _run("wineboot", "-i")
    _run("winecfg", "-v", "win10")
    system = PREFIX / "drive_c" / "windows" / "system32"
    (system / "ucrtbase.dll").unlink()
    shutil.copy(PYTHON_FOLDER / "ucrtbase.dll", system)
    with tempfile.TemporaryDirectory() as folder:
        exports, empty = Path(folder, "exports.def"), Path(folder, "empty.o")
        exports.write_text("EXPORTS ProcessPrng=advapi32.SystemFunction036\n")
        _run("x86_64-w64-mingw32-as", "-o", empty, os.devnull)
        _run(
            "x86_64-w64-mingw32-ld",
            "--shared",
            "-e",
            "0",
            "-o",
            system / "bcryptprimitives.dll",
            empty,
            exports,
        )


def set_up() -> None:
    """Makes the Windows system if the requirements have changed, and installs this checkout in it."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = repr(project).encode() + CONSTRAINTS.read_bytes()
    stamp, digest = WORK / "installed", hashlib.sha256(wanted).hexdigest()
    if not (stamp.exists() and stamp.read_text() == digest):
        shutil.rmtree(WORK, ignore_errors=True)
        WORK.mkdir(parents=True)
        _create_prefix()
        pins = CONSTRAINTS.read_text().splitlines()
        kept = (pin for pin in pins if not pin.lower().startswith(("pyside", "shiboken")))
        (WORK / "constraints.txt").write_text("\n".join(kept))
        pinned = ("--constraint", WORK / "constraints.txt")
        # pyvips is plain Python, but is published only as source, which pip installs for no other system.
        _run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", *pinned, "--wheel-dir", WORK, "pyvips")
        _pip_install(*pinned, "--find-links", WORK, ROOT, _PYSIDE, *_TOOLS, *_ONLY_ON_WINDOWS)
        with (SITE_PACKAGES / "PySide6" / "__init__.py").open("a") as module:
            module.write(_WITHOUT_UI_SETTINGS)
        stamp.write_text(digest)
    for package in ("core", "gui", "assets", "maps", "docs"):
        shutil.rmtree(SITE_PACKAGES / "masume" / package, ignore_errors=True)
        shutil.copytree(ROOT / package, SITE_PACKAGES / "masume" / package)


def python(*arguments: object) -> int:
    """Runs the Windows Python. It starts only if its input and output are pipes."""
    command = ["wine", str(PYTHON_FOLDER / "python.exe"), *map(str, arguments)]
    pipes = subprocess.PIPE, subprocess.PIPE, subprocess.STDOUT
    with subprocess.Popen(command, -1, None, *pipes, cwd=ROOT, env=environment()) as child:
        assert child.stdin and child.stdout
        child.stdin.close()
        while output := os.read(child.stdout.fileno(), 4096):
            os.write(sys.stdout.fileno(), output)
    return child.returncode


@contextmanager
def _virtual_screen() -> Iterator[None]:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"
        try:
            yield
        finally:
            subprocess.run(["wineserver", "-k"], env=environment(), check=False)
            server.terminate()


def main(arguments: list[str]) -> int:
    if missing := [package for program, package in PROGRAMS.items() if not shutil.which(program)]:
        sys.exit(f"Install these first: {' '.join(missing)}")
    with _virtual_screen():
        set_up()
        if arguments == ["--installer"]:
            return python("packaging/desktop/build.py") or subprocess.call(
                [sys.executable, ROOT / "packaging" / "try_installer.py"]
            )
        return python("-m", "pytest", *(arguments or SYSTEM_TESTS))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
