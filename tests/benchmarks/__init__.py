"""The benchmark: `python packaging/dev.py bench --help`."""

import os
import sys
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["MASUME_LANGUAGE"] = "en"
# An installed program does not compile itself at every start.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.path.insert(0, str(Path(__file__).parents[1]))
