"""This module reads a file, and writes one so that a failure loses nothing."""

import contextlib
import errno
import gc
import hashlib
import json
import os
import secrets
import shutil
import stat
import time
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path

from masume.core.errors import Refusal
from masume.core.formats.parsing import LONGEST_MESSAGE
from masume.core.i18n import _
from masume.core.spelling import shortened

MAX_BYTES = 512 * 1024 * 1024
_WINDOWS_HELD = (32, 33)
"""These are the codes of Windows for a sharing violation and a lock violation."""
_WINDOWS_DENIED = 5
_PAUSES = (0.05, 0.15, 0.4)
_ABANDONED_AFTER_S = 3600


class CannotSave(Refusal):
    """A file could not be written, and the old one is still in place."""

    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(_("Cannot save {file}: {cause}").format(file=path, cause=cause))
        self.path = path
        self.written: list[Path] = []
        """These are the files of the same save that were already replaced, and could not be put back."""


def cause_of(error: OSError) -> str:
    """Returns the cause of a system error, translated if it is a common one."""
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


def is_file(path: Path) -> bool:
    """Tells whether a regular file is there. A path that cannot be looked at counts as none."""
    try:
        return path.is_file()
    except (OSError, ValueError):
        return False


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
    """Pauses the garbage collector.

    A big file makes millions of objects and no cycles, and searching them for cycles doubles the time.
    """
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def composed(path: Path | None) -> str:
    """Gives a form for comparing paths. macOS may write é or が as two characters, and others as one."""
    return unicodedata.normalize("NFC", str(path or ""))


def as_on_disk(path: Path) -> Path:
    """Gives the path with each name in the Unicode form that it has on disk, as far as it exists."""
    with contextlib.suppress(OSError, ValueError):
        if not path.exists() and path.parent != path:
            folder = as_on_disk(path.parent)
            wanted = composed(folder / path.name)
            return next((each for each in folder.iterdir() if composed(each) == wanted), folder / path.name)
    return path


def fingerprint(path: Path) -> str:
    """Tells whether a file's content has changed, which its date does not. Empty if it cannot be read."""
    try:
        _check_readable(path)
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (Refusal, OSError):
        return ""


def encoded(text: str) -> bytes:
    # Half of a surrogate pair can come in through a JSON escape, and goes out as one again.
    return text.encode("utf-8", "backslashreplace")


def write_json(path: Path, text: str) -> None:
    write_atomically(path, encoded(text))


def write_atomically(path: Path, data: bytes) -> None:
    """Writes a file so that it is either wholly the old one or wholly the new one, whatever happens."""
    write_together({path: data})


def write_together(contents: Mapping[Path, bytes], plans: Path | None = None) -> None:
    """Writes all of the files or none.

    No file is replaced until all are whole on disk. If one then fails, the earlier ones are put back.
    While several are being replaced, a file in the folder `plans` lists what is left to do after a crash.
    """
    targets = {path: Path(os.path.realpath(path)) for path in contents}
    temporaries: dict[Path, Path] = {}
    originals: dict[Path, Path] = {}
    replaced: list[Path] = []
    with contextlib.ExitStack() as cleanup:
        try:
            for number, (path, target) in enumerate(targets.items(), 1):
                temporaries[path] = cleanup.enter_context(_temporary_file(target, contents[path]))
                if number < len(targets) and target.exists():
                    originals[path] = cleanup.enter_context(_temporary_file(target, target.read_bytes()))
            with _planned(plans, {temporaries[path]: target for path, target in targets.items()}):
                for path, target in targets.items():
                    _replace_patiently(temporaries[path], target)
                    replaced.append(path)
                    _sync_folder(target.parent)
        except OSError as error:
            failure = CannotSave(path, cause_of(error))
            failure.written = [each for each in replaced if not _put_back(originals.get(each), targets[each])]
            raise failure from error


@contextlib.contextmanager
def _planned(plans: Path | None, targets: Mapping[Path, Path]) -> Iterator[None]:
    """Lists, for the length of the block, which temporary file is to replace which file."""
    if plans is None or len(targets) < 2:
        yield
        return
    plan = plans / f"{secrets.token_hex(8)}.json"
    steps = [(str(temporary), str(target), fingerprint(target)) for temporary, target in targets.items()]
    # A full or locked settings folder must not keep the GM from saving elsewhere.
    with contextlib.suppress(OSError, Refusal):
        plans.mkdir(parents=True, exist_ok=True)
        write_json(plan, json.dumps(steps))
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            plan.unlink()


def finish_interrupted_saves(plans: Path) -> None:
    """Replaces the files that a crash left unreplaced, but none that has been changed since."""
    for plan in plans.glob("*.json"):
        with contextlib.suppress(OSError, ValueError, TypeError):
            for temporary, target, old_fingerprint in json.loads(plan.read_bytes()):
                if is_file(Path(temporary)) and fingerprint(Path(target)) == old_fingerprint:
                    _replace_patiently(Path(temporary), Path(target))
                    _sync_folder(Path(target).parent)
            plan.unlink()


@contextlib.contextmanager
def _temporary_file(target: Path, data: bytes) -> Iterator[Path]:
    """Gives a temporary file beside `target` that is ready to take its place."""
    if target.exists() and not target.is_file():
        raise OSError(0, _("It is a folder or a device, not a file."))
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(0, _("The file is read-only."))
    _remove_abandoned_files(target.parent)
    temporary = target.parent / f".masume-{secrets.token_hex(4)}.tmp"
    try:
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, temporary)
        yield temporary
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def _put_back(original: Path | None, target: Path) -> bool:
    """Restores a file, or deletes it if it had no `original`, and tells whether that worked."""
    try:
        if original:
            _replace_patiently(original, target)
        else:
            target.unlink()
    except OSError:
        return False
    return True


def _replace_patiently(temporary: Path, target: Path) -> None:
    """Replaces a file, in several tries.

    Sync clients and virus scanners hold a file for a moment; Windows may call that access denied.
    """
    for pause in _PAUSES:
        try:
            temporary.replace(target)
        except OSError as error:
            if not (_is_held(error) or isinstance(error, PermissionError)):
                raise
            time.sleep(pause)
        else:
            return
    try:
        temporary.replace(target)
    except PermissionError as error:
        # The folder has just taken a new file and the old one is not read-only, so only a holder is left.
        if getattr(error, "winerror", 0) == _WINDOWS_DENIED:
            raise OSError(errno.EBUSY, error.strerror) from error
        raise


def _sync_folder(folder: Path) -> None:
    """Makes the new name outlast a power cut, where the system can."""
    with contextlib.suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _remove_abandoned_files(folder: Path) -> None:
    """Deletes the temporary files of processes that were killed while saving."""
    with contextlib.suppress(OSError):
        for temporary in folder.glob(f".masume-{'[0-9a-f]' * 8}.tmp"):
            if temporary.stat().st_mtime < time.time() - _ABANDONED_AFTER_S:
                temporary.unlink()
