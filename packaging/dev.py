"""Sets up a local environment and runs Masume or its checks in it. Needs only Python 3.11 or newer.

python packaging/dev.py run [FILE...]     open the app
python packaging/dev.py test [ARG...]     run the quick tests, on several cores; arguments go to pytest
python packaging/dev.py sweeps [ARG...]   run the rest of the tests: the long sweeps of many cases
python packaging/dev.py test-windows      run the Windows code under Wine; --installer builds and tries that
python packaging/dev.py lint              run ruff, mypy, import-linter, tsc and Biome
python packaging/dev.py build             build the desktop program for this system into dist/
python packaging/dev.py bench [ARG...]    time the window and the core; --help lists the rows
python packaging/dev.py screenshots       remake the pictures of the manual
python packaging/dev.py messages          bring the translation catalogue up to date, and compile it
python packaging/dev.py schema            write the JSON Schemas and the phone page's types
"""

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"
PACKAGES = ("core", "gui", "assets", "maps", "docs")

# What Qt's wheels load from the system, and the Debian or Ubuntu package of each.
LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxcb.so.1": "libxcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libzstd.so.1": "libzstd1",
}
FONT_PACKAGES = ["fontconfig", "fonts-noto-cjk", "fonts-inter"]
# The programs that the checks run, and the package of each. Masume itself needs none of them.
TEST_PROGRAMS = {"tmxrasterizer": "tiled", "pdftoppm": "poppler-utils", "chromium": "chromium"}
PROGRAMS = {"test": TEST_PROGRAMS, "sweeps": TEST_PROGRAMS, "lint": {"npm": "npm"}}
# What Playwright's driver loads from the system, and the package of each.
TEST_LIBRARIES = {"libatomic.so.1": "libatomic1"}
JAVASCRIPT_CHECKS = ROOT / "packaging" / "javascript"
# Each command that runs tests, and the markers that it selects. Between them they select every test.
TEST_TIERS = {"test": "not sweep", "sweeps": "sweep"}
# A worker that has opened windows holds most of a gigabyte, so their number is capped.
IN_PARALLEL = ("--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal")


def call(*command: object) -> int:
    return subprocess.call([str(part) for part in command])


def require(*command: object) -> None:
    if status := call(*command):
        print(f"Failed: {' '.join(map(str, command))}", file=sys.stderr)
        sys.exit(status)


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def has_japanese_font() -> bool:
    if not shutil.which("fc-list"):
        return False
    return bool(subprocess.run(["fc-list", ":lang=ja"], capture_output=True, check=False).stdout.strip())


def missing_packages() -> list[str]:
    missing = [package for library, package in LIBRARIES.items() if not loads(library)]
    if not has_japanese_font():
        missing += FONT_PACKAGES
    if (
        not PYTHON.exists()
        and subprocess.run(
            [sys.executable, "-c", "import ensurepip"], capture_output=True, check=False
        ).returncode
    ):
        missing.append("python{}.{}-venv".format(*sys.version_info))
    return missing


def administrator_prefix() -> list[str] | None:
    """What to put before a command to run it as root without asking, or None if we may not."""
    if sys.platform != "win32" and os.geteuid() == 0:
        return []
    if shutil.which("sudo") and not subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode:
        return ["sudo", "-n"]
    return None


def install_system_packages(command: str = "run") -> None:
    if not sys.platform.startswith("linux"):
        return
    for_checks = [package for name, package in PROGRAMS.get(command, {}).items() if not shutil.which(name)]
    if command in TEST_TIERS:
        for_checks += [package for library, package in TEST_LIBRARIES.items() if not loads(library)]
    if not (missing := missing_packages() + for_checks):
        return
    if not shutil.which("apt-get"):
        print(f"Install your system's equivalents of: {' '.join(missing)}", file=sys.stderr)
        return
    install = ["apt-get", "install", "-y", "--no-install-recommends", *missing]
    if (prefix := administrator_prefix()) is not None:
        call(*prefix, "apt-get", "update", "-qq")
        if call(*prefix, "env", "DEBIAN_FRONTEND=noninteractive", *install, "-qq") == 0:
            return
    print(
        f"System packages are missing. Run:\n  sudo apt-get update && sudo {' '.join(install)}",
        file=sys.stderr,
    )
    # Without the fonts only Japanese text suffers, and without the others only a few checks.
    if set(missing) - {*FONT_PACKAGES, *for_checks}:
        sys.exit(1)


def install_extra(extra: str) -> None:
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    require(*pip, "--constraint", CONSTRAINTS, "--editable", f"{ROOT}[{extra}]" if extra else ROOT)


def install_environment(with_tools: bool) -> None:
    """Install again only when the requirements, or the checkout's place, have changed."""
    wanted = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes() + os.fsencode(ROOT)
    digest = hashlib.sha256(wanted).hexdigest()
    stamp = ENVIRONMENT / "masume-installed"
    have = stamp.read_text() if stamp.exists() and PYTHON.exists() else ""
    if have == f"{digest} dev" or (have == digest and not with_tools):
        return
    print("Installing into .venv; the first time takes a minute or two.", flush=True)
    require(sys.executable, "-m", "venv", ENVIRONMENT)
    install_extra("dev" if with_tools else "")
    stamp.write_text(f"{digest} dev" if with_tools else digest)


def lay_out_for_mypy() -> None:
    """mypy does not follow setuptools' package-dir, so it is shown the folders under `masume/`."""
    folder = ROOT / "build" / "typing" / "masume"
    folder.mkdir(parents=True, exist_ok=True)
    for name in PACKAGES:
        link = folder / name
        if link.is_symlink():
            continue
        shutil.rmtree(link, ignore_errors=True)
        try:
            link.symlink_to(Path("..", "..", "..", name), target_is_directory=True)
        except OSError:  # Windows allows links only in developer mode.
            shutil.copytree(ROOT / name, link)


def lint_page() -> int:
    if not (npm := shutil.which("npm")):
        print("Install Node.js: its npm runs the checks of the players' page.", file=sys.stderr)
        return 1
    in_folder = (npm, "--prefix", JAVASCRIPT_CHECKS)
    require(*in_folder, "install", "--no-package-lock", "--no-audit", "--no-fund", "--prefer-offline")
    statuses = [call(*in_folder, "run", "--silent", check) for check in ("types", "style")]
    return int(any(statuses))


def lint() -> int:
    lay_out_for_mypy()
    statuses = [
        call(PYTHON, "-m", "ruff", "check", "."),
        call(PYTHON, "-m", "ruff", "format", "--check", "."),
        call(PYTHON, "-m", "mypy", "--strict", "-p", "masume"),
        call(PYTHON, "-m", "mypy", "--strict", *sorted(Path("packaging").rglob("*.py"))),
        call(SCRIPTS / "lint-imports", "--no-logo"),
        lint_page(),
    ]
    return int(any(statuses))


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is what an older Python meets first
        sys.exit("Masume needs Python 3.11 or newer.")
    if not arguments or arguments[0] not in (
        "run",
        *TEST_TIERS,
        "test-windows",
        "lint",
        "bench",
        "build",
        "screenshots",
        "messages",
        "schema",
    ):
        print(__doc__, file=sys.stderr)
        return 2
    command, *rest = arguments
    install_system_packages(command)
    install_environment(with_tools=command != "run")
    if command == "run":
        return call(SCRIPTS / "masume", *rest)
    os.chdir(ROOT)
    if command in TEST_TIERS:
        # Python may have been told to keep no bytecode, and each process of the tests would then compile all.
        call(PYTHON, "-m", "compileall", "-qq", "core", "gui")
        return call(PYTHON, "-m", "pytest", *IN_PARALLEL, "-m", TEST_TIERS[command], *rest)
    if command == "test-windows":
        return call(PYTHON, "packaging/wine.py", *rest)
    if command == "bench":
        install_extra("bench")
        return call(PYTHON, "-m", "tests.benchmarks", *rest)
    if command == "build":
        install_extra("desktop")
        return call(PYTHON, "packaging/desktop/build.py")
    if command == "screenshots":
        return call(PYTHON, "packaging/screenshot.py")
    if command == "messages":
        return call(PYTHON, "packaging/messages.py")
    if command == "schema":
        status = call(PYTHON, "-m", "masume.core.formats.native.schema", "assets/masume.schema.json")
        return status or call(PYTHON, "-m", "masume.core.table.protocol_files", "assets")
    return lint()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
