"""`masume [FILE...]`."""

import sys
from pathlib import Path

import click

from masume.core.formats.files import reading
from masume.gui.cli.common import FILE


@click.command(hidden=True)
@click.argument("files", nargs=-1, type=FILE)
def window(files: tuple[Path, ...]) -> None:
    from masume.gui.app import run

    # A mistyped command looks like a file, and deserves an answer where it was typed.
    for path in files:
        if not path.is_file():
            with reading(path):
                pass
    sys.exit(run(files))
