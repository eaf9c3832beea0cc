"""This module has the one dialog that exports and prints."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtPrintSupport import QPrinter
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QMessageBox, QScrollArea, QWidget

from masume.core.errors import Refusal
from masume.core.formats.exporters.characters import for_ccfolia
from masume.core.formats.exporters.export_report import ExportReport, report_on
from masume.core.formats.exporters.options import FORMATS, Export, recalled, remembering
from masume.core.formats.exporters.output import check_target, write_files
from masume.core.formats.exporters.paper import lay_out
from masume.core.formats.exporters.text import one_line
from masume.core.formats.exporters.views import views_of
from masume.core.formats.files import is_file
from masume.core.i18n import _
from masume.core.progress import Cancelled
from masume.gui.exporting.export_files import export_map, export_paths
from masume.gui.exporting.options_form import ExportOptionsForm, FormatList
from masume.gui.exporting.preview import ExportPreview
from masume.gui.exporting.preview_content import PreviewContent
from masume.gui.exporting.printing import pdf_of, print_dialog, print_map, set_paper
from masume.gui.file_dialogs import ask_save_path, may_replace, message_box, protected_files
from masume.gui.progress import run_with_progress
from masume.gui.widgets import column, label, row
from masume.gui.workspace import Workspace

_SIZE = QSize(1080, 620)
_SIDE = 280


def _bullets(lines: tuple[str, ...]) -> str:
    return "\n".join(f"• {line}" for line in lines)


class ExportDialog(QDialog):
    """Exports or prints the map in front.

    It stays open after a refusal or a cancelled export, and while characters are copied one by one.
    """

    def __init__(self, workspace: Workspace, printing: bool = False) -> None:
        super().__init__(workspace.dialog_parent)
        self.setWindowTitle(_("Export or print"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._workspace, self._map, self._stored = workspace, workspace.map, workspace.settings.export
        target = recalled(self._stored).target
        if printing:
            target = "print"
        elif target == "print":
            target = "pdf"
        self.formats = FormatList(target)
        self.choices = ExportOptionsForm(self._map)
        self.preview = ExportPreview(
            self._map, workspace.render_queues, next(iter(workspace.tab.selection), "")
        )
        self.next_steps, self.losses = label(wrap=True), label(role="secondary", wrap=True)
        self._headings = label(_("What to do next"), "heading"), label(_("Left out or changed"), "heading")
        self.problem, self.status = label(role="warning", wrap=True), label()
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        buttons.accepted.connect(self._try)
        buttons.rejected.connect(self.reject)
        self.go, self._close = buttons.button(standard.Ok), buttons.button(standard.Cancel)

        panel, side = QWidget(), QScrollArea(widgetResizable=True)
        told = (self._headings[0], self.next_steps, self._headings[1], self.losses)
        for heading in self._headings:
            heading.setContentsMargins(0, 10, 0, 0)
        panel.setLayout(column(self.choices, *told, None, spacing=4))
        side.setWidget(panel)
        side.setFixedWidth(_SIDE)
        side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        body, foot = (
            row(self.formats, self.preview, side, spacing=14),
            row(self.status, self.problem, buttons),
        )
        foot.setStretch(1, 1)
        whole = column(body, foot, margin=14, spacing=8)
        whole.setStretch(0, 1)
        self.setLayout(whole)
        self.resize(_SIZE.boundedTo(self.screen().availableSize() - QSize(40, 70)))

        self.formats.currentRowChanged.connect(self._on_format)
        self.choices.changed.connect(self._on_choice)
        self.preview.finished.connect(self._on_preview)
        self._show_report(ExportReport())
        self._on_format()

    def _on_format(self) -> None:
        target = self.formats.target
        self.go.setText({"print": _("Print…"), "ccfolia-characters": _("Copy")}.get(target, _("Export…")))
        self.choices.show_export(recalled(self._stored, target))

    def _on_choice(self) -> None:
        self._stored = remembering(self._stored, self.choices.export)
        self.status.clear()
        self.problem.clear()
        self.go.setEnabled(True)
        self.preview.show_export(self.choices.export)

    def _on_preview(self, made: PreviewContent | Refusal) -> None:
        self.go.setEnabled(isinstance(made, PreviewContent))
        self._show_report(made.report if isinstance(made, PreviewContent) else ExportReport())
        if isinstance(made, Refusal):
            self.problem.setText(str(made))

    def _show_report(self, export_report: ExportReport) -> None:
        texts = "\n".join(export_report.instructions), _bullets(export_report.losses)
        for heading, field, text in zip(self._headings, (self.next_steps, self.losses), texts, strict=True):
            field.setText(text)
            field.setVisible(bool(text))
            heading.setVisible(bool(text))

    def done(self, result: int) -> None:
        self.preview.stop()
        super().done(result)

    def _try(self) -> None:
        export = self.choices.export
        self.status.clear()
        self.problem.clear()
        try:
            if export.format.family == "characters":
                self._copy(export)
            elif export.target == "print":
                self._print(export)
            else:
                self._save(export)
        except Refusal as refusal:
            self.problem.setText(str(refusal))
        except Cancelled:
            self.status.setText(_("Cancelled. Nothing was written."))

    def _save(self, export: Export) -> None:
        workspace, map_, protected = self._workspace, self._map, protected_files(self._workspace)
        kind = export.format if export.format.suffixes else FORMATS[export.image]
        tail = "-players" if export.for_players else "-gm"
        path = ask_save_path(
            workspace, workspace.tab, self.windowTitle(), _(kind.label), export.suffix, tail, kind.suffixes
        )
        if path and self._may_write_floors(export, path):
            title = _("Exporting {file}").format(file=path.name)
            done = run_with_progress(self, title, lambda: export_map(map_, export, path, protected))
            files = "\n".join(_("Exported {file}").format(file=each) for each in done.paths)
            self._finish(files, done.report)

    def _may_write_floors(self, export: Export, path: Path) -> bool:
        """The file dialog asked only about the name that was typed, and each floor's file has another."""
        if not self._map.floors:
            return True
        paths = export_paths(views_of(self._map, export), export, path)
        existing = [each for each in paths if each != path and is_file(each)]
        return not existing or may_replace(self._workspace, existing)

    def _print(self, export: Export) -> None:
        views = views_of(self._map, export)
        map_, printer = views.data, QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setDocName(one_line(map_.name) or "Masume")
        set_paper(printer, export.paper, lay_out(views.floors()[0].data, export))
        asking = print_dialog(printer, self)
        accepted = asking.exec()
        asking.deleteLater()
        if not accepted:
            return
        if file := printer.outputFileName():
            path = Path(file)
            check_target(path, protected_files(self._workspace))
            title = _("Exporting {file}").format(file=path.name)
            run_with_progress(self, title, lambda: write_files({path: pdf_of(views, export, printer)}))
            text = _("Exported {file}").format(file=path)
        else:
            count = run_with_progress(self, _("Printing"), lambda: print_map(views, export, printer))
            text = _("Pages sent to the printer: {count}.").format(count=count)
        self._finish(text, report_on(views, export, 0)._replace(instructions=()))

    def _copy(self, export: Export) -> None:
        map_ = views_of(self._map, export).characters
        if token := map_.tokens.get(self.preview.page_key):
            QApplication.clipboard().setText(for_ccfolia(map_, token, export.for_players))
            self._remember()
            self._close.setText(_("Close"))
            self.preview.turn(1)
            self.status.setText(
                _("Copied {name}. Paste it in CCFOLIA.").format(name=one_line(token.label)[:40])
            )

    def _remember(self) -> None:
        self._workspace.settings.export = self._stored
        self._workspace.save_settings()

    def _finish(self, text: str, export_report: ExportReport) -> None:
        self._remember()
        self.accept()
        has_new_losses = any(each not in self.losses.text() for each in export_report.losses)
        if not (export_report.instructions or has_new_losses):
            self._workspace.notify(text)
            return
        losses = (
            [f"{_('Left out or changed')}\n{_bullets(export_report.losses)}"] if export_report.losses else []
        )
        told = "\n\n".join((text, *export_report.instructions, *losses))
        message_box(self._workspace.dialog_parent, told, QMessageBox.Icon.Information).open()
