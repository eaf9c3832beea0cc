"""This module turns the name of a map or a rule set into the name of a file."""

from masume.core.i18n import _

_MOST_BYTES = 200
"""File systems take 255, and the rest is room for a suffix and a copy's number."""


def file_name(name: str, suffix: str) -> str:
    """The result ends in `suffix`, and Windows, macOS and Linux all accept it."""
    from pathvalidate import sanitize_filename  # The window starts without it.

    printable = "".join(each if each.isprintable() else " " for each in name)
    # A name that begins with a dot is hidden on macOS and Linux.
    stem = sanitize_filename(printable, " ", platform="universal", max_len=_MOST_BYTES, fs_encoding="utf-8")
    stem = " ".join(stem.split()).strip(". ") or _("Untitled map")
    return sanitize_filename(stem + suffix, platform="universal", fs_encoding="utf-8")
