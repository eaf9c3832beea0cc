"""This module evens out the many ways in which one word may be typed."""

import unicodedata
from typing import Any


def folded(text: str) -> str:
    """Returns a text without its differences of case and of width."""
    return unicodedata.normalize("NFKC", text).casefold()


def slug(value: Any) -> Any:
    """Returns a word's standard spelling: `Water 2`, `WATER_2` and `ｗａｔｅｒ－２` all give `water-2`."""
    if not isinstance(value, str):
        return value
    return "-".join(unicodedata.normalize("NFKC", value).lower().replace("_", " ").split())


def shortened(text: str, most: int = 60) -> str:
    """Returns a file's own words, cut to fit in a message."""
    return text if len(text) <= most else text[: most - 1] + "…"
