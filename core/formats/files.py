"""Reading a file, and writing one so that a failure loses nothing."""

import contextlib
import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path

from masume.core.errors import Refusal
from masume.core.formats import masume_file
from masume.core.i18n import _
from masume.core.model.map import Map

MAX_BYTES = 512 * 1024 * 1024


def _cause(error: OSError) -> str:
    """The system words its errors in English, so the common ones are worded here."""
    causes = {
        errno.ENOENT: _("No such file or directory"),
        errno.EACCES: _("Permission denied"),
        errno.EISDIR: _("Is a directory"),
        errno.ENOSPC: _("No space left on device"),
        errno.EROFS: _("Read-only file system"),
    }
    return causes.get(error.errno or 0) or error.strerror or str(error)


@contextlib.contextmanager
def reading(path: Path) -> Iterator[bytes]:
    """Gives a file's bytes, and puts the file's name on any refusal of them."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Refusal(_("It is larger than the limit of 512 MB."))
        yield path.read_bytes()
    except (Refusal, OSError) as error:
        cause = _cause(error) if isinstance(error, OSError) else error
        raise Refusal(_("Cannot open {file}: {cause}").format(file=path, cause=cause)) from error


def save_map(map_: Map, path: Path) -> None:
    write_json(path, masume_file.dumps(map_))


def write_json(path: Path, text: str) -> None:
    # Half of a surrogate pair can come in through a JSON escape, and goes out as one again.
    write_atomically(path, text.encode("utf-8", "backslashreplace"))


def write_atomically(path: Path, data: bytes) -> None:
    """The file is either wholly the old one or wholly the new one, whatever happens."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".masume-{secrets.token_hex(4)}.tmp"
    try:
        if target.exists() and not target.is_file():
            raise OSError(0, _("It is a folder or a device, not a file."))
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(0, _("The file is read-only."))
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise Refusal(_("Cannot save {file}: {cause}").format(file=path, cause=_cause(error))) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
