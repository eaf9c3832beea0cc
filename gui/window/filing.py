"""Opening, saving and closing maps, with the questions that go with them."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox

from masume.core.editing.document import Document
from masume.core.errors import Refusal
from masume.core.formats import files, opening
from masume.core.formats.masume_file import SUFFIX
from masume.core.i18n import _
from masume.gui.file_dialogs import ask_save_path, last_folder, message_box, sample_paths
from masume.gui.importing import after_opening, read_map
from masume.gui.workspace import Tab, Workspace

_Answer = QMessageBox.StandardButton


class Filing:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def _remember(self, path: Path) -> None:
        self._workspace.settings.remember(path)
        self._workspace.save_settings()

    def choose_and_open(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in opening.SUFFIXES)
        kinds = f"{_('Maps and pictures')} ({patterns});;{_('All files')} (*)"
        start = str(last_folder(self._workspace))
        for name in QFileDialog.getOpenFileNames(self._workspace.dialog_parent, _("Open"), start, kinds)[0]:
            self.open(Path(name))

    def open(self, path: Path) -> bool:
        """A sample or an imported file opens as a new map, so that Save never writes over it."""
        workspace, path = self._workspace, path.resolve()
        if already := next((tab for tab in workspace.tabs if tab.path == path), None):
            workspace.switch_to(already)
            return True
        if (loaded := read_map(workspace, path)) is None:
            return False
        is_sample = path in sample_paths()
        if not is_sample:
            self._remember(path)
        workspace.add(Tab(Document(loaded.map), path if loaded.native and not is_sample else None, path))
        after_opening(workspace, loaded)
        return True

    def save(self, tab: Tab, ask: bool = False) -> bool:
        """After a failure it says why, and offers another place."""
        tab.document.cancel_gesture()
        path = None if ask else tab.path
        while path := path or ask_save_path(self._workspace, tab, _("Save map"), _("Masume map"), SUFFIX):
            try:
                files.save_map(tab.document.map, path)
            except Refusal as refusal:
                box = message_box(
                    self._workspace.dialog_parent, f"{refusal}\n\n{_('Save it somewhere else?')}"
                )
                box.setStandardButtons(_Answer.Yes | _Answer.Cancel)
                if box.exec() != _Answer.Yes:
                    return False
                path = None
                continue
            tab.path = path.resolve()
            tab.document.mark_saved()
            self._remember(tab.path)
            self._workspace.saved.emit()
            return True
        return False

    def may_close(self, tab: Tab) -> bool:
        if not tab.document.unsaved:
            return True
        self._workspace.switch_to(tab)
        question = _("Save the changes to “{name}”?").format(name=tab.title)
        box = message_box(self._workspace.dialog_parent, question, QMessageBox.Icon.Question)
        box.setStandardButtons(_Answer.Save | _Answer.Discard | _Answer.Cancel)
        box.setDefaultButton(_Answer.Save)
        answer = box.exec()
        return answer == _Answer.Discard or (answer == _Answer.Save and self.save(tab))

    def close(self, tab: Tab) -> None:
        if self.may_close(tab):
            self._workspace.close(tab)
