"""Opening a file of any known format, and writing one so that a failure loses nothing."""

import contextlib
import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path

from masume.core.errors import Refusal
from masume.core.formats import masume_file, picture, uvtt
from masume.core.formats.reading import Loaded, decode, parse_json
from masume.core.i18n import _
from masume.core.model.map import Map

MAX_BYTES = 512 * 1024 * 1024
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
SUFFIXES = (masume_file.SUFFIX, ".dd2vtt", ".df2vtt", ".uvtt", *PICTURE_SUFFIXES)
"""For file dialogs. A format is recognised by its content."""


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


def open_map(path: Path) -> Loaded:
    with reading(path) as data:
        if picture.is_picture(data):
            return picture.read(data, path.stem)
        content = parse_json(decode(data))
        if isinstance(content, dict):
            if masume_file.recognises(content):
                return masume_file.read(content)
            if uvtt.recognises(content):
                return uvtt.read(content, path.stem)
        raise Refusal(
            _('It is not a Masume map (with "format": "masume"), a Universal VTT file or a picture.')
        )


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
