"""This module reads a file into the window, with whatever has to be asked and told."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from masume.core.editing.document import Document
from masume.core.errors import Refusal
from masume.core.formats.loaded import ImportChoices, LoadedMap
from masume.core.formats.opening import open_map, open_map_or_creatures
from masume.core.i18n import _
from masume.core.model.floors import all_floors
from masume.core.model.map import Map
from masume.core.progress import Cancelled
from masume.gui.file_dialogs import message_box
from masume.gui.house_rules.preset_question import ask_preset_once, with_usual_preset
from masume.gui.importing.report_card import ImportCardContent, ImportReportCard, found_card
from masume.gui.progress import run_with_progress
from masume.gui.workspace import Tab, Workspace

if TYPE_CHECKING:
    from masume.core.formats.creatures.imported import ImportedCreatures

_Found = TypeVar("_Found")


def read_map(workspace: Workspace, path: Path) -> "LoadedMap | ImportedCreatures | None":
    """Reads a file for a new tab. It returns None if that was refused or cancelled, and tells the GM why.

    Where a map is in front, a file that holds only creatures gives those.
    """
    read = open_map_or_creatures if workspace.has_map else open_map
    found = read_with_progress(workspace, path, partial(read, path, usual_choices(workspace)))
    return with_preset(workspace, found) if isinstance(found, LoadedMap) else found


def usual_choices(workspace: Workspace) -> ImportChoices:
    """An import is for the rule set that the command line named, or else that of the map in front."""
    usual = ImportChoices(rules=workspace.map.rules, house_rules=workspace.map.house_rules)
    return _in_window(workspace.import_choices or usual)


def _in_window(choices: ImportChoices) -> ImportChoices:
    """The window gives a dungeon a margin. The command line keeps the file's own size, for scripts."""
    return choices._replace(margin=True)


def read_quietly(workspace: Workspace, path: Path, choices: ImportChoices) -> LoadedMap:
    """Reads a file with nothing asked or told. It raises `Refusal`."""
    return with_preset(workspace, open_map(path, _in_window(choices)))


def with_preset(workspace: Workspace, loaded: LoadedMap) -> LoadedMap:
    return loaded if loaded.native else loaded._replace(map=with_usual_preset(workspace, loaded.map))


def _read(workspace: Workspace, path: Path, choices: ImportChoices) -> LoadedMap | None:
    loaded = read_with_progress(workspace, path, partial(open_map, path, _in_window(choices)))
    return loaded and with_preset(workspace, loaded)


def read_with_progress(workspace: Workspace, path: Path, read: Callable[[], _Found]) -> _Found | None:
    """Reads on a worker. It returns None if that was refused or cancelled, and tells the GM."""
    try:
        return run_with_progress(workspace.dialog_parent, _("Opening {file}").format(file=path.name), read)
    except Refusal as refusal:
        message_box(workspace.dialog_parent, str(refusal)).open()
    except Cancelled:
        workspace.notify(_("{file} was not opened.").format(file=path.name))
    return None


def after_opening(workspace: Workspace, loaded: LoadedMap, choices: ImportChoices | None = None) -> None:
    """Shows the report of the map that has just been opened in front, and asks what is left to ask."""
    show_report(workspace, loaded, choices)
    # A file that is read again with other choices has had the question already.
    if not loaded.native and choices is None:
        ask_preset_once(workspace)


def show_report(workspace: Workspace, loaded: LoadedMap, choices: ImportChoices | None = None) -> None:
    """Shows what was changed or left out, and takes up the tool that fits a grid if there is none."""
    if loaded.origin or loaded.warnings:
        title = (
            _("Imported: {format}").format(format=loaded.origin) if loaded.origin else _("About this file")
        )
        report = ImportCardContent(
            title,
            _summary(loaded.map),
            loaded.warnings,
            loaded.offered,
            choices or ImportChoices(),
            workspace.map,
        )
        # The card would lie over the very picture whose corners are to be clicked, but the page comes first.
        report.shown = loaded.offered.pages or not loaded.needs_grid
        import_card(workspace).show_report(report)
    if loaded.needs_grid:
        workspace.use_tool("fit-grid")


def _summary(map_: Map) -> str:
    floors = all_floors(map_)
    kinds = [wall.kind for floor in floors for wall in floor.walls.values()]
    notes = [each for floor in floors for each in floor.features.values() if each.kind == "note"]
    counts = (
        (_("Floors {count}"), len(floors) if map_.floors else 0),
        (_("Doors {count}"), kinds.count("door") + kinds.count("secret-door")),
        (_("Windows {count}"), kinds.count("window")),
        (_("Lights {count}"), sum(len(floor.lights) for floor in floors)),
        (_("Tokens {count}"), len(map_.tokens)),
        (_("GM notes {count}"), len(notes)),
    )
    size = _("{width} × {height} squares").format(width=map_.width, height=map_.height)
    found = [text.format(count=count) for text, count in counts if count]
    return " · ".join([size, *(each.replace(" ", "\u00a0") for each in found)])


def import_card(workspace: Workspace) -> ImportReportCard:
    return found_card(workspace) or ImportReportCard(workspace, partial(_read_again, workspace))


def _read_again(workspace: Workspace, choices: ImportChoices) -> None:
    """Reads the file in front again.

    The new reading takes the old one's place, unless the GM has worked on that.
    """
    old = workspace.tab
    choices = choices._replace(rules=workspace.map.rules, house_rules=workspace.map.house_rules)
    if not old.source or not (loaded := _read(workspace, old.source, choices)):
        return
    worked_on = old.path or old.document.undo_label
    # The file alone no longer gives this map, so it is work to be kept.
    document = Document(loaded.map, saved=False)
    workspace.add(Tab(document, source=old.source, imported=True, files_read=loaded.files_read))
    if worked_on:
        workspace.notify(_("The map that you have changed stays open in its own tab."))
    else:
        workspace.close(old)
    after_opening(workspace, loaded, choices)
