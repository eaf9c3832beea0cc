"""Opening a map in any known format, which is recognised by its content."""

from pathlib import Path

from masume.core.errors import Refusal
from masume.core.formats import masume_file, picture, uvtt
from masume.core.formats.files import reading
from masume.core.formats.reading import Loaded, decode, parse_json
from masume.core.i18n import _

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
SUFFIXES = (masume_file.SUFFIX, ".dd2vtt", ".df2vtt", ".uvtt", *PICTURE_SUFFIXES)
"""For file dialogs. A format is recognised by its content."""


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
