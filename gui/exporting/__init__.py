"""Maps going out: as pictures, on paper, and to other programs."""

from collections.abc import Iterator

from masume.core.i18n import _
from masume.gui.actions import Action
from masume.gui.exporting.dialog import ExportDialog
from masume.gui.workspace import Workspace


def export_actions(workspace: Workspace) -> Iterator[Action]:
    yield Action(
        "export",
        "file",
        _("Export a picture…"),
        lambda: ExportDialog(workspace).open(),
        "Ctrl+E",
        "mdi6.image-outline",
        "export",
    )
