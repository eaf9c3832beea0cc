"""This package brings other programs' files into the window."""

from collections.abc import Iterator
from functools import partial

from masume.core.i18n import _
from masume.gui.importing.as_floors import add_files_as_floors
from masume.gui.importing.reading import import_card
from masume.gui.importing.report_card import found_card
from masume.gui.menu_actions import MenuAction
from masume.gui.workspace import Workspace


def import_actions(workspace: Workspace) -> Iterator[MenuAction]:
    def has_report() -> bool:
        return bool((card := found_card(workspace)) and card.report)

    yield MenuAction(
        "add-files-as-floors",
        "file",
        _("Add files as floors…"),
        partial(add_files_as_floors, workspace),
        group="import",
    )
    yield MenuAction(
        "import-account",
        "file",
        _("Show the import report"),
        lambda: import_card(workspace).set_shown(True),
        group="import",
        enabled=has_report,
    )
