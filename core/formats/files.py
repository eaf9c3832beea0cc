"""Reading a file, and writing one so that a failure loses nothing."""

import contextlib
import errno
import gc
import hashlib
import itertools
import os
import secrets
import shutil
import stat
import time
from collections.abc import Iterator
from pathlib import Path

from masume.core.errors import Refusal
from masume.core.formats import masume_file
from masume.core.formats.limits import check_segments, check_token_count
from masume.core.formats.migration import older_version
from masume.core.formats.reading import LONGEST_MESSAGE, decode, parse_json
from masume.core.i18n import _
from masume.core.model.map import Map
from masume.core.spelling import shortened

MAX_BYTES = 512 * 1024 * 1024
_WINDOWS_HELD = (32, 33)
"""Its sharing and lock violations."""
_PAUSES = (0.05, 0.15, 0.4)
_ABANDONED_AFTER_S = 3600


def cause_of(error: OSError) -> str:
    """The system words its errors in English, so the common ones are worded here."""
    if _is_held(error):
        return _("Another program, such as a sync client, is holding the file.")
    causes = {
        errno.ENOENT: _("No such file or directory"),
        errno.EACCES: _("Permission denied"),
        errno.EISDIR: _("Is a directory"),
        errno.ENOTDIR: _("Not a directory"),
        errno.ENAMETOOLONG: _("File name too long"),
        errno.ENOSPC: _("No space left on device"),
        errno.EROFS: _("Read-only file system"),
    }
    return causes.get(error.errno or 0) or error.strerror or str(error)


def _is_held(error: OSError) -> bool:
    return error.errno == errno.EBUSY or getattr(error, "winerror", 0) in _WINDOWS_HELD


def _check_readable(path: Path) -> None:
    try:
        status = path.stat()
    except ValueError as error:
        raise Refusal(_("That is not a possible name for a file.")) from error
    # A pipe would be waited on for ever, and a device may have no end.
    if not stat.S_ISREG(status.st_mode):
        raise Refusal(_("It is a folder or a device, not a file."))
    if status.st_size > MAX_BYTES:
        raise Refusal(_("It is larger than the limit of 512 MB."))


@contextlib.contextmanager
def reading(path: Path) -> Iterator[bytes]:
    """Gives a file's bytes, and puts the file's name on any refusal of them."""
    try:
        _check_readable(path)
        with uncollected():
            yield path.read_bytes()
    except (Refusal, OSError) as error:
        cause = cause_of(error) if isinstance(error, OSError) else shortened(str(error), LONGEST_MESSAGE)
        raise Refusal(_("Cannot open {file}: {cause}").format(file=path, cause=cause)) from error


@contextlib.contextmanager
def uncollected() -> Iterator[None]:
    """A big file makes millions of objects and no cycles, and searching them for cycles doubles the time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def fingerprint(path: Path) -> str:
    """Tells whether a file's content has changed, which its date does not. Empty if it cannot be read."""
    try:
        _check_readable(path)
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (Refusal, OSError):
        return ""


def save_map(map_: Map, path: Path) -> str:
    """Gives the new file's fingerprint. A map that could not be opened again is refused."""
    with uncollected():
        data = encoded(masume_file.dumps(map_))
    try:
        check_segments([list(wall.points) for wall in map_.walls.values()])
        check_token_count(len(map_.tokens))
        if len(data) > MAX_BYTES:
            raise Refusal(_("It is larger than the limit of 512 MB."))
    except Refusal as refusal:
        raise _cannot_save(path, refusal) from refusal
    _back_up_if_older(path, data[: data.index(b",", data.index(b'"version"'))])
    write_atomically(path, data)
    return hashlib.sha256(data).hexdigest()


def _back_up_if_older(path: Path, present_head: bytes) -> None:
    """An older Masume cannot open what is about to be written, so the file that it can open is kept."""
    try:
        with reading(path) as old:
            content = None if old.startswith(present_head + b",") else parse_json(decode(old))
    except Refusal:
        return
    if isinstance(content, dict) and masume_file.recognises(content) and (version := older_version(content)):
        names = (f"{path.stem}.v{version}{f'-{n}' if n > 1 else ''}{path.suffix}" for n in itertools.count(1))
        write_atomically(
            next(free for name in names if not os.path.lexists(free := path.with_name(name))), old
        )


def encoded(text: str) -> bytes:
    # Half of a surrogate pair can come in through a JSON escape, and goes out as one again.
    return text.encode("utf-8", "backslashreplace")


def write_json(path: Path, text: str) -> None:
    write_atomically(path, encoded(text))


def _cannot_save(path: Path, cause: object) -> Refusal:
    return Refusal(_("Cannot save {file}: {cause}").format(file=path, cause=cause))


def write_atomically(path: Path, data: bytes) -> None:
    """The file is either wholly the old one or wholly the new one, whatever happens."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".masume-{secrets.token_hex(4)}.tmp"
    try:
        if target.exists() and not target.is_file():
            raise OSError(0, _("It is a folder or a device, not a file."))
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(0, _("The file is read-only."))
        _remove_abandoned_drafts(target.parent)
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        _replace_patiently(draft, target)
    except OSError as error:
        raise _cannot_save(path, cause_of(error)) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
    _sync_folder(target.parent)


def _replace_patiently(draft: Path, target: Path) -> None:
    """Sync clients and virus scanners hold a file for a moment; Windows may call that access denied."""
    for pause in _PAUSES:
        try:
            draft.replace(target)
        except OSError as error:
            if not (_is_held(error) or isinstance(error, PermissionError)):
                raise
            time.sleep(pause)
        else:
            return
    draft.replace(target)


def _sync_folder(folder: Path) -> None:
    """Makes the new name outlast a power cut, where the system can."""
    with contextlib.suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _remove_abandoned_drafts(folder: Path) -> None:
    """A process that is killed while saving leaves its draft behind."""
    with contextlib.suppress(OSError):
        for draft in folder.glob(f".masume-{'[0-9a-f]' * 8}.tmp"):
            if draft.stat().st_mtime < time.time() - _ABANDONED_AFTER_S:
                draft.unlink()
