"""Draw mode."""

from PySide6.QtWidgets import QWidget

from masume.core.i18n import _
from masume.gui.actions import Mode
from masume.gui.tool import Tool
from masume.gui.workspace import Workspace


class Brush(Tool):
    name, label, hint, icon, shortcut = "brush", "Brush", "x", "mdi6.brush", "B"


def draw_mode(workspace: Workspace) -> Mode:
    return Mode("draw", _("Draw"), "mdi6.pencil", [Brush(workspace)], QWidget())
