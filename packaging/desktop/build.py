"""Builds the desktop program for this system into dist/, with PyInstaller. Run it through dev.py build."""

import os
import platform
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

from installer import make_installer
from licences import write_licences
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
WORK = ROOT / "build" / "desktop"
DIST = ROOT / "dist"
FOLDER = DIST / "Masume"
PACKAGES = ("core", "gui", "assets", "maps", "docs")
VERSION = metadata.version("masume")
ICON_SIDE = 1024


def stage_source() -> None:
    """PyInstaller does not follow setuptools' package-dir, so it is shown the folders under `masume/`."""
    package = WORK / "source" / "masume"
    for name in PACKAGES:
        shutil.copytree(ROOT / name, package / name, ignore=shutil.ignore_patterns("__pycache__", "*.po"))
    (package / "__init__.py").touch()


def draw_icons() -> None:
    image = QImage(ICON_SIDE, ICON_SIDE, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "assets" / "icon.svg")).render(painter)
    image.save(str(WORK / "icon.png"))
    with Image.open(WORK / "icon.png") as picture:
        for suffix in ("ico", "icns"):
            picture.save(WORK / f"icon.{suffix}")


def freeze() -> None:
    places = ["--distpath", str(DIST), "--workpath", str(WORK / "pyinstaller")]
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN", *places]
    subprocess.run(
        [*command, str(HERE / "masume.spec")], check=True, env={**os.environ, "MASUME_WORK": str(WORK)}
    )


def add_papers(folder: Path) -> None:
    for name in ("LICENSE", "NOTICE.md"):
        shutil.copy(ROOT / name, folder)
    write_licences(folder / "licences", WORK / "binaries.txt")


def pack_linux() -> Path:
    add_papers(FOLDER)
    shutil.copytree(HERE / "linux", FOLDER, dirs_exist_ok=True)
    shutil.copy(ROOT / "assets" / "icon.svg", FOLDER / "masume.svg")
    name = DIST / f"Masume-{VERSION}-linux-{platform.machine()}"
    return Path(shutil.make_archive(str(name), "gztar", DIST, FOLDER.name))


def pack_windows() -> Path:
    """An installer where NSIS is on the path, and else a zip, which registers nothing."""
    add_papers(FOLDER)
    if shutil.which("makensis"):
        return make_installer(FOLDER, WORK, VERSION)
    return Path(shutil.make_archive(str(DIST / f"Masume-{VERSION}-windows"), "zip", DIST, FOLDER.name))


def pack_macos() -> Path:
    app, image = DIST / "Masume.app", DIST / f"Masume-{VERSION}-macos-{platform.machine()}.dmg"
    add_papers(app / "Contents" / "Resources")
    # Adding files breaks the signature that PyInstaller made, and Apple silicon runs nothing unsigned.
    subprocess.run(["codesign", "--force", "--deep", "--sign", "-", app], check=True)
    subprocess.run(["hdiutil", "create", "-volname", "Masume", "-srcfolder", app, "-ov", image], check=True)
    return image


def main() -> None:
    for folder in (WORK, FOLDER, DIST / "Masume.app"):
        shutil.rmtree(folder, ignore_errors=True)
    stage_source()
    draw_icons()
    freeze()
    pack = {"win32": pack_windows, "darwin": pack_macos}.get(sys.platform, pack_linux)
    print(f"Built {pack().relative_to(ROOT)}")


if __name__ == "__main__":
    main()
