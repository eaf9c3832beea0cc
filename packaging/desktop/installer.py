"""Packs the Windows program into an installer with NSIS, which runs on Windows and on Linux."""

import subprocess
import sys
from pathlib import Path, PureWindowsPath

_RECIPE = Path(__file__).with_name("masume.nsi")


def _removals(folder: Path) -> str:
    """Returns a command for each file and folder, so that nothing of the user's is deleted with them."""
    lines = []
    for path in sorted(folder.rglob("*"), reverse=True):
        name = str(PureWindowsPath(path.relative_to(folder))).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n')
    return "".join(lines)


def make_installer(folder: Path, work: Path, version: str) -> Path:
    """Returns the installer, which lies beside the program's folder. `work` holds `icon.ico`."""
    output, removals = folder.with_name(f"Masume-{version}-setup.exe"), work / "removals.nsh"
    removals.write_text(_removals(folder), "utf-8")
    values: dict[str, object] = {"VERSION": version, "FOLDER": folder, "ICON": work / "icon.ico"}
    values |= {"REMOVALS": removals, "OUTPUT": output}
    if sys.platform != "win32":
        # Wine may run only 64-bit programs, and the NSIS for Windows can make only 32-bit ones.
        values["TARGET"] = "amd64-unicode"
    defined = [f"-D{key}={value}" for key, value in values.items()]
    subprocess.run(["makensis", "-V2", "-INPUTCHARSET", "UTF8", *defined, _RECIPE], check=True)
    return output
