"""What the commands share."""

import json
import re
from pathlib import Path
from typing import Any

import click

from masume.core.formats.opening import open_map
from masume.core.formats.reading import Loaded
from masume.core.i18n import _

FILE = click.Path(path_type=Path, readable=False)
"""Unchecked, since a file that cannot be read is refused with status 1 and is no usage error."""


def printable(text: str) -> str:
    """A name from a file must not be able to steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def open_with_warnings(path: Path) -> Loaded:
    loaded = open_map(path)
    for warning in loaded.warnings:
        click.echo(_("masume: warning: {text}").format(text=printable(warning)), err=True)
    return loaded


def print_json(value: Any) -> None:
    click.echo(json.dumps(value))
