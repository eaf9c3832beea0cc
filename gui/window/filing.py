"""Opening, saving and closing maps, with the questions that go with them."""

import contextlib
import os
from pathlib import Path

from PySide6.QtWidgets import QMessageBox

from masume.core.editing.document import Document
from masume.core.errors import Refusal
from masume.core.formats import files, opening
from masume.core.formats.masume_file import SUFFIX
from masume.core.formats.reading import Loaded
from masume.core.formats.recovery import Record, Version
from masume.core.formats.samples import translated
from masume.core.i18n import _
from masume.core.model.map import Map
from masume.gui.file_dialogs import (
    Answer,
    ask_open_paths,
    ask_save_path,
    ask_which,
    last_folder,
    message_box,
    sample_paths,
)
from masume.gui.importing import after_opening, read_map
from masume.gui.safety.autosave import Autosave
from masume.gui.safety.overwriting import Overwriting, same_file
from masume.gui.safety.recovery_dialogs import VersionsDialog, when
from masume.gui.workspace import Tab, Workspace


def _resolved(path: Path) -> Path:
    """A name that no file can have is left for the reader to refuse."""
    with contextlib.suppress(ValueError):
        return Path(os.path.realpath(path))
    return path


def _changed_at(path: Path) -> int | None:
    with contextlib.suppress(OSError, ValueError):
        return path.stat().st_mtime_ns
    return None


def _tab(loaded: Loaded, path: Path, read_as_of: int | None) -> Tab:
    """A sample or an imported file opens as a new map, so that Save never writes over it."""
    with files.uncollected():
        document = Document(translated(loaded.map) if path in sample_paths() else loaded.map)
    if not loaded.native or path in sample_paths():
        return Tab(document, source=path, imported=True)
    known = files.fingerprint(path)
    # If it changed while it was being read, what it holds now is not known.
    return Tab(document, path, path, fingerprint=known if _changed_at(path) == read_as_of else "")


class Filing:
    def __init__(self, workspace: Workspace, autosave: Autosave) -> None:
        self._workspace, self._autosave = workspace, autosave
        self._overwriting = Overwriting(workspace)
        self._given_up: dict[Tab, Map] = {}

    def _remember(self, path: Path) -> None:
        self._workspace.settings.remember(path)
        self._workspace.save_settings()

    def choose_and_open(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in opening.SUFFIXES)
        kinds = f"{_('Maps and pictures')} ({patterns});;{_('All files')} (*)"
        parent, start = self._workspace.dialog_parent, last_folder(self._workspace)
        for path in ask_open_paths(parent, _("Open"), start, kinds, several=True):
            self.open(path)

    def _tab_of(self, path: Path) -> Tab | None:
        return next((tab for tab in self._workspace.tabs if same_file(tab.path, path)), None)

    def open(self, path: Path) -> bool:
        workspace, path = self._workspace, _resolved(path)
        if already := self._tab_of(path):
            workspace.switch_to(already)
            return True
        changed_at = _changed_at(path)
        if (loaded := read_map(workspace, path)) is None:
            return False
        if path not in sample_paths():
            self._remember(path)
        workspace.add(_tab(loaded, path, changed_at))
        after_opening(workspace, loaded)
        return True

    def read_again(self, path: Path) -> Tab | None:
        """A file that was open last time, with nothing asked or told. None if it is open already."""
        changed_at = _changed_at(path)
        return None if self._tab_of(path) else _tab(opening.open_map(path), path, changed_at)

    def resume(self, record: Record) -> tuple[Tab, tuple[str, ...]]:
        """Unsaved work goes back to its file, unless that is open with changes of its own."""
        tab, warnings = self._autosave.resume(record)
        if other := tab.path and self._tab_of(tab.path):
            if other.document.unsaved or other.fingerprint != tab.fingerprint:
                tab.path, tab.dated = None, when(record.versions[0].time)
            else:
                self._workspace.close(other)
        return tab, warnings

    def choose_version(self) -> None:
        records = self._autosave.records()
        in_front = next(
            (each for each in records if self._autosave.tab_of(each) is self._workspace.tab), None
        )
        VersionsDialog(self._workspace.dialog_parent, records, in_front, self._open_version).open()

    def _open_version(self, record: Record, version: Version) -> None:
        if version.latest and record.about.state == "unsaved" and not self._autosave.tab_of(record):
            tab, warnings = self.resume(record)
        else:
            tab, warnings = self._autosave.copy(record, version)
            tab.dated = when(version.time)
        self._workspace.add(tab)
        if warnings:
            self._workspace.notify("\n".join(warnings))

    def save(self, tab: Tab, ask: bool = False) -> bool:
        """After a failure it says why, and offers another place."""
        tab.document.cancel_gesture()
        path, elsewhere = None if ask else tab.path, {Answer.Yes: _("Save somewhere else…")}
        while path := path or ask_save_path(self._workspace, tab, _("Save map"), _("Masume map"), SUFFIX):
            path, answer = _resolved(path), int(Answer.Save)
            try:
                if doubt := self._overwriting.doubt(tab, path):
                    answer = ask_which(
                        self._workspace.dialog_parent, doubt, elsewhere | {Answer.Save: _("Save over it")}
                    )
                if answer == Answer.Save:
                    self._write(tab, path)
                    return True
            except Refusal as refusal:
                text = f"{refusal}\n\n{_('The map is not saved, and no file was changed.')}"
                answer = ask_which(
                    self._workspace.dialog_parent, text, elsewhere | {Answer.Retry: _("Try again")}
                )
            if answer not in (Answer.Yes, Answer.Retry):
                break
            path = path if answer == Answer.Retry else None
        return False

    def _write(self, tab: Tab, path: Path) -> None:
        tab.fingerprint = files.save_map(tab.document.map, path)
        tab.path, tab.dated = path, ""
        tab.document.mark_saved()
        self._overwriting.written(tab, path)
        self._remember(path)
        self._workspace.saved.emit()

    def may_close(self, tab: Tab) -> bool:
        tab.document.cancel_gesture()
        if not tab.document.unsaved:
            return True
        self._workspace.switch_to(tab)
        question = _("Save the changes to “{name}”?").format(name=tab.title)
        box = message_box(self._workspace.dialog_parent, question, QMessageBox.Icon.Question)
        box.setStandardButtons(Answer.Save | Answer.Discard | Answer.Cancel)
        box.setDefaultButton(Answer.Save)
        answer = box.exec()
        return answer == Answer.Discard or (answer == Answer.Save and self.save(tab))

    def may_leave(self) -> bool:
        """Logging out asks, and then closes the window, which does not ask the same again."""
        self._autosave.flush()
        front = self._workspace.tab
        for tab in list(self._workspace.tabs):
            if self._given_up.get(tab) is not tab.document.map and not self.may_close(tab):
                self._given_up.clear()
                return False
            self._given_up[tab] = tab.document.map
        # Each question brought its map to the front, and the next start opens what is there.
        if self._workspace.tab is not front:
            self._workspace.switch_to(front)
        return True

    def close(self, tab: Tab) -> None:
        if self.may_close(tab):
            self._workspace.close(tab)

    def finish(self) -> None:
        for tab in self._workspace.tabs:
            self._overwriting.release(tab)
        self._autosave.finish()
