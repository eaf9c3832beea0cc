"""This module is `masume convert`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from masume.core.editing.drawing.links import with_links_rebased
from masume.core.errors import Refusal
from masume.core.formats.exporters import options
from masume.core.formats.exporters.options import FORMATS, IMAGE_TYPES, Export, format_by_suffix
from masume.core.formats.loaded import ImportChoices
from masume.core.formats.native.saving import save_map
from masume.core.i18n import N_, _
from masume.core.model.floors import floor_numbers, floor_title
from masume.core.model.map import STYLES, Map
from masume.core.spelling import folded
from masume.gui.cli.common import FILE, check_replaceable, import_options, open_with_warnings
from masume.gui.cli.output import printable, warn

_TARGETS = ("masume", *(name for name in FORMATS if name != "print"))
_ALIASES = {"jpg": "jpeg", "dd2vtt": "uvtt"}


def _switch(name: str, text: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(f"--{name}/--no-{name}", default=None, help=text)


@click.command(help=N_("Convert IN to OUT, by OUT's extension."))
@click.argument("source", metavar="IN", type=FILE)
@click.argument("target", metavar="OUT", type=FILE)
@click.option(
    "--to",
    type=click.Choice((*_TARGETS, *_ALIASES), case_sensitive=False),
    help=N_("The format, whatever the extension."),
)
@click.option("--force", is_flag=True, help=N_("Replace OUT even if it is another map."))
@click.option(
    "--view",
    type=click.Choice(["gm", "player"]),
    help=N_(
        "Whose view is exported. What players will see is their whole map if not given; the rest is the GM's."
    ),
)
@click.option(
    "--floor",
    metavar="N|NAME|all",
    help=N_("The floor to export. If not given, a PDF has them all, and any other file the ground floor."),
)
@_switch("roofs", N_("Draw the roofs over the rooms."))
@_switch("fog", N_("Without fog, the players' view is the whole map, still without secrets."))
@click.option(
    "--style", type=click.Choice(STYLES), help=N_("The style of a picture; the map's own if not given.")
)
@click.option(
    "--pixels",
    type=click.IntRange(1, options.MOST_PIXELS_A_SQUARE),
    help=N_("Pixels a square; 64 for a picture if not given."),
)
@_switch("grid", N_("Draw the grid."))
@_switch("marks", N_("Mark every square's rules, or none; only heights are numbered if not given."))
@_switch("tokens", N_("Include the tokens."))
@_switch("legend", N_("Add a legend."))
@click.option(
    "--image", type=click.Choice(IMAGE_TYPES), help=N_("The type of picture for a virtual tabletop.")
)
@click.option("--paper", type=click.Choice(options.PAPERS, case_sensitive=False), help=N_("A PDF's paper."))
@click.option(
    "--scale", type=click.Choice(options.SCALES), help=N_("Fit a PDF to one page, or tile it at true scale.")
)
@click.option("--orientation", type=click.Choice(options.ORIENTATIONS), help=N_("How a PDF's paper lies."))
@click.option(
    "--overlap",
    "overlap_mm",
    type=click.IntRange(0, options.MOST_OVERLAP_MM),
    help=N_("How far tiled sheets overlap, in millimetres."),
)
@_switch("notes", N_("Add the keyed notes to the GM's PDF."))
@click.option(
    "--room", is_flag=True, default=None, help=N_("Write a whole Udonarium room, not only a table.")
)
@click.option(
    "--secret-doors",
    is_flag=True,
    default=None,
    help=N_("Write secret doors to Universal VTT as ordinary doors, not as wall."),
)
@click.option(
    "--above", type=FILE, multiple=True, help=N_("Add this file as a floor on top. Repeat it for more.")
)
@click.option(
    "--below", type=FILE, multiple=True, help=N_("Add this file as a cellar. Repeat it for deeper ones.")
)
@import_options
def convert(
    source: Path,
    target: Path,
    to: str | None,
    force: bool,
    view: str | None,
    floor: str | None,
    above: tuple[Path, ...],
    below: tuple[Path, ...],
    choices: ImportChoices,
    **flags: Any,
) -> None:
    to = _format_of(target, to)
    if to == "masume" and view == "player":
        raise click.UsageError(_("--view player is for exports; a .masume file holds the GM's secrets."))
    if to == "masume" and floor is not None:
        raise click.UsageError(_("--floor is for exports; a .masume file holds all the floors."))
    loaded = open_with_warnings(source, choices, above, below)
    check_replaceable(source, target, loaded, force, as_masume=to == "masume")
    given = {name: value for name, value in flags.items() if value is not None}
    for name in given.keys() - (() if to == "masume" else ("fog", *FORMATS[to].takes)):
        flag = "--" + name.removesuffix("_mm").replace("_", "-")
        warn(_("{flag} means nothing for {format}.").format(flag=flag, format=to))
    if to == "masume":
        save_map(with_links_rebased(loaded.map, source.absolute(), target.absolute()), target)
        return
    from masume.core.formats.exporters.views import views_of
    from masume.gui.app import start_without_display
    from masume.gui.exporting.export_files import export_map, export_paths

    start_without_display()
    export = _with_floor(loaded.map, _export(loaded.map, to, target, view, given), floor)
    paths = export_paths(views_of(loaded.map, export), export, target) if loaded.map.floors else [target]
    for path in paths if paths[1:] else ():
        check_replaceable(source, path, loaded, force, as_masume=False)
    done = export_map(loaded.map, export, target)
    for path in paths if paths[1:] else ():
        click.echo(printable(_("Exported {file}").format(file=path)))
    for path in done.paths[len(paths) :]:
        click.echo(printable(_("The scene's picture is {file}.").format(file=path)))
    if floor is None and export.floor is not None:
        text = _("Only “{floor}” was exported. Give --floor with another's number or name, or --floor all.")
        warn(text.format(floor=floor_title(loaded.map, export.floor)))
    for line in done.report.instructions:
        click.echo(line)
    for line in done.report.losses:
        warn(_("Left out or changed: {what}").format(what=line))


def _with_floor(map_: Map, export: Export, given: str | None) -> Export:
    """Returns the export of the floor that `--floor` names: all, a number, or else a name."""
    from masume.core.formats.exporters.views import usual_floor

    def name_key(name: str) -> str:
        return " ".join(folded(name).split())

    if given is None:
        is_whole = export.holds_all_floors or not map_.floors
        return export if is_whole else export.model_copy(update={"floor": usual_floor(map_, export)})
    if name_key(given) == "all":
        return export
    titles = {number: floor_title(map_, number) for number in floor_numbers(map_)}
    found = [number for number in titles if str(number) == name_key(given)]
    found = found or [number for number, title in titles.items() if name_key(title) == name_key(given)]
    if len(found) != 1:
        floors = _(", ").join(f"{number} {title}" for number, title in titles.items())
        text = _("“{given}” does not name one floor of this map. Give all, or one of: {floors}.")
        raise Refusal(text.format(given=given, floors=floors))
    return export.model_copy(update={"floor": found[0]})


def _format_of(target: Path, to: str | None) -> str:
    if to:
        return _ALIASES.get(to, to)
    if found := "masume" if target.suffix.lower() == ".masume" else format_by_suffix(target.suffix):
        return found
    text = _("Cannot tell the format of {file} from its name. Give --to, with one of: {formats}.")
    raise Refusal(text.format(file=target, formats=", ".join(_TARGETS)))


def _export(map_: Map, to: str, target: Path, view: str | None, given: dict[str, Any]) -> Export:
    usual: dict[str, Any] = {"for_players": view == "player"} if view else {}
    if Export.to(to, **usual | given).for_players:
        usual["legend"] = False
        if (
            map_.background
            and FORMATS[to].family == "picture"
            and given.get("style") in (None, "illustrated")
        ):
            usual["grid"] = False
    if FORMATS[to].family == "preset" and (named := format_by_suffix(target.suffix)) in IMAGE_TYPES:
        usual["image"] = named
    return Export.to(to, **usual | given)
