"""Putting an export's files in place without destroying anything."""

import contextlib
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from masume.core.errors import Refusal
from masume.core.formats.files import write_atomically
from masume.core.i18n import _
from masume.core.progress import report


def check_target(path: Path, protected: Iterable[Path | None]) -> None:
    """`protected` are the files that open maps came from."""
    if not path.name:
        raise Refusal(_("It is a folder or a device, not a file."))
    for own in protected:
        with contextlib.suppress(OSError):
            if own and path.samefile(own):
                text = _("Exporting onto {file} would destroy the map's own file. Choose another name.")
                raise Refusal(text.format(file=path))


def companion_path(path: Path, suffix: str, data: bytes) -> Path:
    """A name beside `path` that is free, or that already holds exactly `data`."""
    for number in count(1):
        candidate = path.with_name(path.stem + (f"-{number}" if number > 1 else "") + suffix)
        if candidate.name.lower() == path.name.lower():
            continue
        with contextlib.suppress(OSError):
            if (
                candidate.is_file()
                and candidate.stat().st_size == len(data)
                and candidate.read_bytes() == data
            ):
                break
            if candidate.exists() or candidate.is_symlink():
                continue
        break
    return candidate


def write_files(path: Path, data: bytes, companion: tuple[Path, bytes] | None = None) -> None:
    """Both files or neither. This is the last moment at which an export can be cancelled."""
    report()
    added = None
    try:
        if companion and not _is_file(companion[0]):
            write_atomically(*companion)
            added = companion[0]
        write_atomically(path, data)
    except Refusal:
        if added:
            with contextlib.suppress(OSError):
                added.unlink()
        raise


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False
