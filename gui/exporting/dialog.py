"""The dialog that exports a map."""

from PySide6.QtWidgets import QCheckBox, QSpinBox

from masume.core.i18n import _
from masume.core.model.map import STYLES
from masume.gui.file_dialogs import ask_save_path
from masume.gui.render.export import Export, save_png
from masume.gui.widgets import Dialog, choice, form, label, named_choice
from masume.gui.workspace import Workspace


class ExportDialog(Dialog):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.dialog_parent, _("Export a picture"))
        self._workspace, map_ = workspace, workspace.map
        self.audience = choice([(False, _("The GM's view")), (True, _("The players' view"))])
        self.art = named_choice("style", STYLES, map_.options.style)
        self.pixels = QSpinBox(minimum=4, maximum=512, value=64)
        self.grid, self.tokens = QCheckBox(_("Grid")), QCheckBox(_("Tokens"))
        self.legend, size = QCheckBox(_("Legend beneath the map")), label(role="secondary")
        self.grid.setChecked(True)
        self.tokens.setChecked(True)

        def show_size(pixels: int) -> None:
            size.setText(
                _("{width} × {height} pixels").format(width=map_.width * pixels, height=map_.height * pixels)
            )

        self.pixels.valueChanged.connect(show_size)
        show_size(self.pixels.value())
        rows = (
            (_("Shows"), self.audience),
            (_("Style"), self.art),
            (_("Pixels a square"), self.pixels),
            ("", size),
        )
        self.lay_out(form(*rows), self.grid, self.tokens, self.legend)

    def on_accept(self) -> None:
        workspace = self._workspace
        if path := ask_save_path(workspace, workspace.tab, _("Export a picture"), _("PNG picture"), ".png"):
            switches = (box.isChecked() for box in (self.grid, self.tokens, self.legend))
            export = Export(
                self.audience.currentData(), self.art.currentData(), self.pixels.value(), *switches
            )
            save_png(workspace.map, export, path)
            workspace.notify(_("Exported {file}").format(file=path))
