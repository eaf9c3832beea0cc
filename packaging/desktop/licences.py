"""Gathers the licence of everything that the desktop build bundles."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

_IS_LICENCE = re.compile(r"(?i)(^|[-_.])(licen[cs]e|copying|notice)")
_COMMON = Path("/usr/share/common-licenses")
_TEXTS = Path(__file__).with_name("licence_texts")
_FONTS = Path(__file__).resolve().parents[2] / "assets" / "fonts"
_ABOUT = """\
Masume is under the MIT licence, in the file LICENSE beside this folder. It bundles what is listed below.
Each folder here holds the licence texts that came with that part.

Qt, PySide6 and libvips are used under the GNU Lesser General Public License 3, whose text is LGPL-3.0.txt,
with GPL-3.0.txt. They are separate, unchanged libraries that you may replace. Their source is at
https://download.qt.io/official_releases/ and https://github.com/libvips/libvips, and the notices for what Qt
itself contains are at https://doc.qt.io/qt-6/licenses-used-in-qt.html.

The icon fonts are Material Design Icons (Pictogrammers, Apache License 2.0) and Font Awesome 6 Free Solid
(Fonticons, Inc., SIL Open Font License 1.1). Their licences are in the folder icon-fonts.

"""


def distributions() -> list[metadata.Distribution]:
    """What Masume needs to run, and what that needs; and PyInstaller, whose loader starts it."""
    found = {"masume": metadata.distribution("masume")}
    waiting = [found["masume"]]
    for distribution in waiting:
        for needed in map(Requirement, distribution.requires or ()):
            if not needed.marker or needed.marker.evaluate({"extra": ""}):
                each = metadata.distribution(needed.name)
                if found.setdefault(each.name, each) is each:
                    waiting.append(each)
    return sorted(waiting[1:], key=lambda each: each.name.lower())


def licence_of(distribution: metadata.Distribution) -> str:
    fields = distribution.metadata
    classified = (
        c.rpartition(" :: ")[2] for c in fields.get_all("Classifier") or () if c.startswith("License")
    )
    named = [*(fields.get_all("License-Expression") or ()), *classified, *(fields.get_all("License") or ())]
    return named[0].splitlines()[0] if named else "see its folder"


def _texts(distribution: metadata.Distribution) -> Iterator[Path]:
    for file in distribution.files or ():
        if (_IS_LICENCE.search(file.name) or "licenses" in file.parts) and file.suffix not in (".py", ".pyc"):
            yield Path(str(file.locate()))


def _system_packages(binaries: Path) -> Iterator[tuple[str, Path]]:
    """The Debian packages that bundled libraries came from, each with its copyright file."""
    names = [
        Path(line)
        for line in binaries.read_text("utf-8").splitlines()
        if line.startswith(("/lib", "/usr/lib"))
    ]
    if names and shutil.which("dpkg"):
        patterns = [f"*/{name.parent.name}/{name.name}" for name in names]
        listed = subprocess.run(["dpkg", "-S", *patterns], capture_output=True, text=True, check=False).stdout
        for package in sorted({line.partition(":")[0] for line in listed.splitlines()}):
            if (text := Path("/usr/share/doc", package, "copyright")).is_file():
                yield package, text


def _keep(text: Path, folder: Path) -> None:
    """Two parts of one package may call their licences the same."""
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(
        text, folder / (f"{text.parent.name}-{text.name}" if (folder / text.name).exists() else text.name)
    )


def write_licences(folder: Path, binaries: Path) -> None:
    lines = [f"Python {sys.version.split()[0]}: PSF-2.0"]
    for place in (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)):
        for text in place.glob("LICENSE*"):
            _keep(text, folder / "Python")
    for each in (*distributions(), metadata.distribution("pyinstaller")):
        lines.append(f"{each.name} {each.version}: {licence_of(each)}")
        for text in _texts(each):
            _keep(text, folder / each.name)
    shutil.copytree(_TEXTS, folder, dirs_exist_ok=True)
    for text in _FONTS.glob("LICENSE*"):
        _keep(text, folder / "icon-fonts")
    for package, text in _system_packages(binaries):
        lines.append(f"{package}: a system library")
        _keep(text, folder / "system" / package)
    if _COMMON.is_dir():
        shutil.copytree(_COMMON, folder / "common-licenses")
    (folder / "README.txt").write_text(_ABOUT + "\n".join(lines) + "\n", "utf-8")
