"""Runs the rows of the released commit, with its own code and maps, for the targets that are ratios to it."""

import compileall
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

COMMIT = "57ab5f8"
ROWS = ("autosave", "door", "drop", "pan", "zoom", "dab", "area", "turn", "attack")
"""These rows have a ratio to it, or count toward the longest stall."""
_ROOT = Path(__file__).resolve().parents[2]
_SAVE_MAP = """
import sys
from pathlib import Path
from masume.core.formats.files import save_map
from tests.benchmarks import maps
save_map(maps.built(sys.argv[1]), Path(sys.argv[2]))
"""
_WINDOW = """
import sys
from tests.benchmarks import attack, stalls, window
window.Rig = stalls.counting_by_turns(window.Rig)
window.ROWS["attack"] = attack.attack
window.main(*sys.argv[1:])
"""


def is_at_hand():
    """A shallow clone or a source archive does not hold the commit."""
    command = ["git", "-C", _ROOT, "cat-file", "-e", f"{COMMIT}^{{commit}}"]
    return bool(shutil.which("git")) and not subprocess.call(command, stderr=subprocess.DEVNULL)


class Released:
    """This is the released commit, unpacked into a folder."""

    def __init__(self, folder):
        self._folder, self._checkout = folder, folder / "checkout"
        archive = subprocess.check_output(["git", "-C", _ROOT, "archive", COMMIT])
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(self._checkout, filter="data")
        for package in ("core", "gui", "assets", "maps"):
            shutil.move(self._checkout / package, self._checkout / "masume" / package)
        for name in ("attack.py", "stalls.py"):
            shutil.copy(Path(__file__).with_name(name), self._checkout / "tests" / "benchmarks")
        if (_ROOT.parent / "shared").exists():
            (folder / "shared").symlink_to(_ROOT.parent / "shared", target_is_directory=True)
        compileall.compile_dir(self._checkout / "masume", quiet=1)

    def _python(self, script, *arguments):
        with tempfile.TemporaryDirectory() as home:
            environment = os.environ | {"MASUME_HOME": home, "PYTHONPATH": str(self._checkout)}
            command = [sys.executable, "-c", script, *arguments]
            return subprocess.check_output(command, cwd=self._checkout, env=environment)

    def window(self, rows, name):
        """Returns the samples of each figure, as `released FIGURE`. A row that fails there gives none."""
        path = self._folder / f"{name}.masume"
        if not path.exists():
            self._python(_SAVE_MAP, name, path)
        try:
            figures = json.loads(self._python(_WINDOW, path, *(row for row in rows if row in ROWS)))
        except subprocess.CalledProcessError:
            print(f"{COMMIT} failed on {name}, so those rows have no ratio to it.", file=sys.stderr)
            return {}
        return {f"released {figure}": values for figure, values in figures.items()}
