"""`masume play`."""

import os
from functools import partial
from pathlib import Path

import click

from masume.core.editing.document import Document
from masume.core.editing.drawing.links import with_links_rebased
from masume.core.errors import Refusal
from masume.core.formats.loaded import ImportChoices
from masume.core.formats.native.saving import save_map
from masume.core.formats.opening import open_map
from masume.core.game.game import Game
from masume.core.game.player_script import PlayerScript
from masume.core.game.script import answer_line, line_refused
from masume.core.i18n import N_, _
from masume.core.table.invitation import read_address
from masume.gui.cli.common import FILE, check_replaceable, import_options, open_with_warnings
from masume.gui.cli.json_lines import answer_each_line


@click.command(help=N_("Play by script: JSON actions and queries, one a line, from standard input."))
@click.argument("file", type=FILE)
@click.option("--save", "target", metavar="OUT", type=FILE, help=N_("Save the map to OUT at the end."))
@click.option("--real-dice", is_flag=True, help=N_("Have every roll wait for its faces."))
@click.option(
    "--as", "token_id", metavar="TOKEN", help=N_("Play as this token's player, who learns no secret.")
)
@click.option("--invite", metavar="ADDRESS", help=N_("Let phones join at this computer's HOST or HOST:PORT."))
@click.option("--force", is_flag=True, help=N_("Replace OUT even if it is another map."))
@import_options
def play(
    file: Path,
    target: Path | None,
    real_dice: bool,
    token_id: str | None,
    invite: str | None,
    force: bool,
    choices: ImportChoices,
) -> None:
    if token_id is not None and invite is not None:
        raise click.UsageError(_("Only the GM can invite. Leave out --as."))
    address = None if invite is None else read_address(invite)
    # A warning may name something that is hidden.
    loaded = open_with_warnings(file, choices) if token_id is None else open_map(file, choices)
    if target:
        # This comes first, so that a whole fight is not played only to be lost.
        _check_writable(target)
        check_replaceable(file, target, loaded, force)
    game = Game(Document(loaded.map), real_dice)
    if address:
        from masume.gui.cli.invite import serve_table

        serve_table(game, *address)
    else:
        answer = partial(answer_line, game) if token_id is None else PlayerScript(game, token_id).answer_line
        answer_each_line(answer, line_refused)
    if target:
        save_map(with_links_rebased(game.document.map, file.absolute(), target.absolute()), target)


def _check_writable(target: Path) -> None:
    if target.suffix.lower() != ".masume":
        raise Refusal(_("{file} must end in .masume. Use “masume convert” to export it.").format(file=target))
    if target.is_dir() or not os.access(target.absolute().parent, os.W_OK):
        raise Refusal(_("{file} cannot be written. Check its folder.").format(file=target))
