"""This module is `masume [FILE...]`, which opens the window."""

import sys
from pathlib import Path

import click

from masume.core.campaign.folder import campaign_folder_of
from masume.core.errors import Refusal
from masume.core.formats.files import reading
from masume.core.formats.loaded import ImportChoices
from masume.core.i18n import _
from masume.gui.cli.common import FILE, rules_option, under_rules
from masume.gui.safety.restart import restarting_if_asked


@click.command(hidden=True)
@click.argument("files", nargs=-1, type=FILE)
@rules_option
def window(files: tuple[Path, ...], rules: str | None) -> None:
    choices = None if rules is None else under_rules(ImportChoices(), rules)
    from masume.gui.app import run

    # A mistyped command looks like a file, and deserves an answer where it was typed.
    for path in files:
        if path.is_dir() and not campaign_folder_of(path.resolve()):
            text = _("{folder} is a folder, but not a campaign. Campaign > Open a campaign… makes it one.")
            raise Refusal(text.format(folder=path))
        if not (path.is_file() or path.is_dir()):
            with reading(path):
                pass
    with restarting_if_asked():
        status = run(files, choices)
    sys.exit(status)
