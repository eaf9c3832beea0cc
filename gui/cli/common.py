"""What the commands share."""

import functools
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from masume.core.formats.opening import open_map
from masume.core.formats.reading import CELLS, Cell, Choices, Loaded
from masume.core.i18n import N_, _

FILE = click.Path(path_type=Path, readable=False)
"""Unchecked, since a file that cannot be read is refused with status 1 and is no usage error."""


def printable(text: str) -> str:
    """A name from a file must not be able to steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def import_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the flags for what an imported file leaves open, and hands them to the command as `choices`."""

    @click.option(
        "--cell",
        type=click.Choice(CELLS, case_sensitive=False),
        default="square",
        help=N_("What a cell of a Watabou, Tiled or Udonarium map is; a square if not given."),
    )
    @click.option("--picture", type=FILE, help=N_("The picture of a Foundry scene, if it is not beside it."))
    @click.option(
        "--table",
        "--level",
        "table",
        type=click.IntRange(1),
        help=N_("Which table of a Udonarium room, or level of a Foundry scene, counted from 1."),
    )
    @functools.wraps(command)
    def with_choices(cell: Cell, picture: Path | None, table: int | None, **others: Any) -> None:
        command(choices=Choices(cell, picture, table), **others)

    return with_choices


def open_with_warnings(path: Path, choices: Choices | None = None) -> Loaded:
    loaded = open_map(path, choices)
    for warning in loaded.warnings:
        click.echo(_("masume: warning: {text}").format(text=printable(warning)), err=True)
    return loaded


def print_json(value: Any) -> None:
    click.echo(json.dumps(value))
