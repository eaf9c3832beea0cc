"""The names of the icons that QtAwesome's fonts hold. The package itself needs Qt, and is not imported."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

FONTS = {"mdi6": "materialdesignicons6", "fa6s": "fontawesome6-solid"}
"""By the prefix of an icon's name."""


def font_file(prefix: str, suffix: str) -> Path | None:
    package = find_spec("qtawesome")
    folders = (package and package.submodule_search_locations) or ()
    found = (path for folder in folders for path in Path(folder, "fonts").glob(f"{FONTS[prefix]}-*{suffix}"))
    return next(found, None) if prefix in FONTS else None


@cache
def characters(prefix: str) -> dict[str, str]:
    """The icons of one font by name, each with its code point in hexadecimal."""
    path = font_file(prefix, ".json")
    found: dict[str, str] = json.loads(path.read_text("utf-8")) if path else {}
    return found


def is_icon(name: str) -> bool:
    prefix, _dot, rest = name.partition(".")
    return prefix in FONTS and rest in characters(prefix)
