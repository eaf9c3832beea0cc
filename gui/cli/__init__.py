"""The `masume` command. Only opening the window and drawing a picture import Qt."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from masume.core import i18n
from masume.core.errors import Refusal
from masume.core.i18n import N_, _
from masume.gui.cli.output import printable
from masume.gui.cli.usage import translate_usage
from masume.gui.fast_imports import prepare_libraries, prepare_window

_COMMANDS = ("info", "convert", "query", "play", "roll", "check")
_OWN_OPTIONS = ("--help", "-h", "--version")


class _Masume(click.Group):
    """Loads a command only when it is called, and takes anything that is no command for files to open."""

    def main(self, *args: Any, **settings: Any) -> Any:
        """An argument is the name that it spells: on Windows click would take `[30x20]` for a wildcard."""
        settings["windows_expand_args"] = False
        return super().main(*args, **settings)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in (*_COMMANDS, "window"):
            return None
        if cmd_name == "window":
            prepare_window()
        command: click.Command = getattr(import_module(f"masume.gui.cli.{cmd_name}"), cmd_name)
        return _translated(command)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _translated(self)
        is_command = bool(args) and args[0] in (*_COMMANDS, *_OWN_OPTIONS)
        return super().parse_args(ctx, args if is_command else ["window", *args])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            click.echo(f"masume: {printable(str(refusal))}", err=True)
            ctx.exit(1)


def _translated(command: click.Command) -> click.Command:
    command.help = command.help and _(command.help)
    for option in command.params:
        if isinstance(option, click.Option):
            option.help = option.help and _(option.help)
    return command


@click.group(
    cls=_Masume,
    help=N_("A map editor and battle board. With files or with nothing, it opens the window."),
    subcommand_metavar="[--rules SET] [FILE...] | COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="masume")
def masume() -> None:
    pass


def main() -> None:
    prepare_libraries()
    i18n.set_language(i18n.system_language())
    translate_usage()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write to a pipe or a file in its code page, which may have no Japanese.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    masume(prog_name="masume")
