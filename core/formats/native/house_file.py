"""This module opens and saves a house rule set as a .toml file of its own."""

import contextlib
import re
from pathlib import Path

from masume.core.errors import Refusal
from masume.core.formats.files import encoded, reading, write_atomically
from masume.core.formats.parsing import decode
from masume.core.i18n import _

SUFFIX = ".toml"


def open_house(path: Path) -> str:
    """Returns the file's text. Mistakes are no reason to refuse it, so long as it is a rule set at all."""
    from masume.core.rules.house.source import MAX_LENGTH, HouseSource  # tomlkit is slow to load.

    too_long = _("It is longer than the {limit} characters that a rule set may have.").format(
        limit=MAX_LENGTH
    )
    with contextlib.suppress(OSError, ValueError):  # Reading then names the cause.
        if path.stat().st_size > 4 * MAX_LENGTH + 4:
            raise Refusal(_("Cannot open {file}: {cause}").format(file=path, cause=too_long))
    with reading(path) as data:
        text = re.sub(r"\r\n?", "\n", decode(data)).lstrip("\ufeff").rstrip("\x1a\0 \t\n") + "\n"
        if len(text) > MAX_LENGTH:
            raise Refusal(too_long)
        if not HouseSource(text).data.keys() & {"based-on", "conditions", "terrain", "cover-defence"}:
            raise Refusal(_("It is not a rule set: it has no based_on, conditions or terrain."))
        return text


def save_house(text: str, path: Path) -> None:
    with contextlib.suppress(OSError):  # Writing then names the cause.
        path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, encoded(text))


def kept_in(folder: Path) -> tuple[dict[Path, str], list[str]]:
    """Returns the texts of the sets in a folder, and why any others could not be opened."""
    texts, refusals = {}, []
    for path in sorted(folder.glob("*")):
        try:
            if path.suffix.lower() == SUFFIX:
                texts[path] = open_house(path)
        except Refusal as refusal:
            refusals.append(str(refusal))
    return texts, refusals
