"""Play mode."""

from PySide6.QtWidgets import QWidget

from masume.core.i18n import _
from masume.gui.actions import Mode
from masume.gui.tool import Tool
from masume.gui.workspace import Workspace


class Brush(Tool):
    name, label, hint, icon, shortcut = "select", "Select", "x", "mdi6.brush", "B"


def play_mode(workspace: Workspace, canvas: QWidget) -> Mode:
    return Mode("play", _("Play"), "mdi6.play", [Brush(workspace)], QWidget())
