"""Reading a file into the window, with whatever has to be asked and told."""

from collections.abc import Iterator
from pathlib import Path

from masume.core.errors import Refusal
from masume.core.formats.opening import open_map
from masume.core.formats.reading import Loaded
from masume.gui.actions import Action
from masume.gui.file_dialogs import message_box
from masume.gui.workspace import Workspace


def read_map(workspace: Workspace, path: Path) -> Loaded | None:
    """None where it was refused or cancelled. The GM has then been told."""
    try:
        return open_map(path)
    except Refusal as refusal:
        message_box(workspace.dialog_parent, str(refusal)).open()
        return None


def after_opening(workspace: Workspace, loaded: Loaded) -> None:
    """Its tab is now in front."""
    if loaded.warnings:
        workspace.notify("\n".join(loaded.warnings))
    if loaded.needs_grid:
        workspace.use_tool("fit-grid")


def import_actions(workspace: Workspace) -> Iterator[Action]:
    yield from ()
