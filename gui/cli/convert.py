"""`masume convert`."""

from pathlib import Path

import click

from masume.core.errors import Refusal
from masume.core.formats.files import save_map
from masume.core.i18n import N_, _
from masume.core.model.map import STYLES, Style
from masume.gui.cli.common import FILE, open_with_warnings

FORMATS = ("masume", "png")


@click.command(help=N_("Convert IN to OUT, by OUT's extension."))
@click.argument("source", metavar="IN", type=FILE)
@click.argument("target", metavar="OUT", type=FILE)
@click.option(
    "--to", type=click.Choice(FORMATS, case_sensitive=False), help=N_("The format, whatever the extension.")
)
@click.option(
    "--view", type=click.Choice(["gm", "player"]), default="gm", help=N_("Whose view a picture shows.")
)
@click.option(
    "--style", type=click.Choice(STYLES), help=N_("The style of a picture; the map's own if not given.")
)
@click.option(
    "--pixels", type=click.IntRange(1, 512), default=64, help=N_("Pixels a square; 64 if not given.")
)
@click.option("--legend", is_flag=True, help=N_("Put a legend beneath the picture."))
def convert(
    source: Path, target: Path, to: str | None, view: str, style: Style | None, pixels: int, legend: bool
) -> None:
    to = to or target.suffix[1:].lower()
    if to not in FORMATS:
        text = _("Cannot tell the format of {file}. End its name in .masume or .png, or give --to.")
        raise Refusal(text.format(file=target))
    if to == "masume" and view == "player":
        raise click.UsageError(_("--view player is for pictures; a .masume file holds the GM's secrets."))
    map_, _warnings, native, *_rest = open_with_warnings(source)
    if target.exists() and target.samefile(source) and not (native and to == "masume"):
        raise Refusal(_("Converting {file} onto itself would destroy it.").format(file=source))
    if to == "masume":
        save_map(map_, target)
        return
    from masume.gui.app import start_without_display
    from masume.gui.render.export import Export, save_png

    start_without_display()
    save_png(map_, Export(view == "player", style, pixels, legend=legend), target)
