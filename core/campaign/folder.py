"""This module says how a campaign's folder is laid out, and lists what is in it."""

import contextlib
import itertools
import os
import re
import unicodedata
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from masume.core.errors import Refusal
from masume.core.file_names import file_name
from masume.core.formats.files import CannotSave, cause_of, is_file, reading, write_json
from masume.core.formats.native.masume_file import SUFFIX, lay_out
from masume.core.formats.parsing import check_version, decode, parse_json, validate
from masume.core.formats.part import Numeric, Part, Slug
from masume.core.i18n import _

CAMPAIGN_FILE = "masume-campaign.json"
MAPS, CHARACTERS, NOTES = "maps", "characters", "notes"
NOTE_SUFFIXES = (".md", ".markdown")
VERSION = 1
MAX_ENTRIES = 20_000
"""A campaign's folder may hold this many files and folders, of any kind."""

_BACKUP = re.compile(r"\.v[0-9]+(-[0-9]+)?\.masume$")


class FileStamp(NamedTuple):
    """A stamp tells, without reading a file, that it has changed."""

    changed_ns: int
    size: int

    @staticmethod
    def of(file: Path | os.DirEntry[str]) -> "FileStamp":
        status = file.stat()
        return FileStamp(status.st_mtime_ns, status.st_size)


class _CampaignFile(Part):
    format: Annotated[Literal["masume-campaign"], Slug]
    version: Annotated[int, Field(ge=1, le=VERSION), Numeric]
    name: str = ""


def campaign_folder_of(path: Path) -> Path | None:
    """Returns the folder of the campaign that this file or folder is in."""
    return next((each for each in (path, *path.parents) if is_file(each / CAMPAIGN_FILE)), None)


def place_key(file: str) -> str:
    """Returns a relative path in the one Unicode form that character files hold, whatever the system."""
    return unicodedata.normalize("NFC", file)


def relative_path(folder: Path, path: Path | None) -> str | None:
    """Returns the `place_key` of a file within the folder, or None if it is outside."""
    return place_key(path.relative_to(folder).as_posix()) if path and path.is_relative_to(folder) else None


def make_campaign(folder: Path, name: str) -> None:
    """Makes a folder a campaign. Any maps and notes that it holds already belong to it."""
    if existing := campaign_folder_of(folder):
        raise Refusal(_("{folder} is a campaign already.").format(folder=existing))
    if folder.is_dir():
        list_files(folder)
    make_folder(folder)
    write_json(
        folder / CAMPAIGN_FILE, lay_out({"format": "masume-campaign", "version": VERSION, "name": name})
    )


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CannotSave(folder, cause_of(error)) from error


def read_name(folder: Path) -> str:
    """Returns the campaign's name, or raises a `Refusal` that names its damaged file."""
    with reading(folder / CAMPAIGN_FILE) as data:
        check_version(content := parse_json(decode(data)), VERSION)
        return " ".join(validate(_CampaignFile, content).name.split()) or folder.name


def campaign_name(path: Path) -> str:
    """Returns the name of the campaign whose folder this is. It is empty if none can be read there."""
    try:
        return read_name(path)
    except Refusal:
        return ""


def free_path(folder: Path, name: str, suffix: str, taken: Collection[Path] = ()) -> Path:
    """Returns a path for a new file of this name, numbered if there is one already."""
    tails = itertools.chain([""], (f" {number}" for number in itertools.count(2)))
    paths = (folder / file_name(name, tail + suffix) for tail in tails)
    # Windows and macOS take two names that differ only in case for one.
    planned = {str(path).casefold() for path in taken}
    return next(path for path in paths if not os.path.lexists(path) and str(path).casefold() not in planned)


def is_map(file: str) -> bool:
    """Says whether a file is a map, and not the copy that is kept of one in an older format."""
    return file.lower().endswith(SUFFIX) and not _BACKUP.search(file)


def list_files(folder: Path) -> dict[str, FileStamp]:
    """Returns the maps and notes by their relative paths. What is hidden, as `.git` is, is left out."""
    found = {}
    for count, (relative, entry) in enumerate(_entries(folder)):
        if count >= MAX_ENTRIES:
            text = _("{folder} holds more than {limit} files, which is the limit for a campaign.")
            raise Refusal(text.format(folder=folder, limit=MAX_ENTRIES))
        if is_map(relative) or relative.lower().endswith(NOTE_SUFFIXES):
            with contextlib.suppress(OSError):  # It was deleted a moment ago.
                if entry.is_file():
                    found[relative] = FileStamp.of(entry)
    return found


def _entries(folder: Path) -> Iterator[tuple[str, os.DirEntry[str]]]:
    waiting = [""]
    for prefix in waiting:
        with contextlib.suppress(OSError), os.scandir(folder / prefix) as entries:
            for entry in entries:
                if not entry.name.startswith("."):
                    yield prefix + entry.name, entry
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(f"{prefix}{entry.name}/")
