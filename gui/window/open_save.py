"""Opens, saves and closes maps, and asks the questions that go with that."""

import contextlib
import gc
import os
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QMessageBox

from masume.core.campaign.folder import CAMPAIGN_FILE, campaign_folder_of
from masume.core.editing.document import Document
from masume.core.errors import Refusal
from masume.core.formats import files
from masume.core.formats.loaded import ImportChoices, LoadedMap
from masume.core.formats.native import saving
from masume.core.formats.native.masume_file import SUFFIX
from masume.core.formats.native.samples import translated
from masume.core.formats.recovery.store import Record, Version
from masume.core.i18n import _
from masume.core.model.grid import Square
from masume.core.model.map import Map
from masume.gui.campaign.store import CampaignStore
from masume.gui.file_dialogs import (
    MessageButton,
    ask_open_paths,
    ask_save_path,
    ask_which,
    last_folder,
    map_file_kinds,
    message_box,
    sample_paths,
)
from masume.gui.importing.as_floors import offer_as_floors
from masume.gui.importing.reading import after_opening, read_map, read_quietly
from masume.gui.safety.autosave import Autosave
from masume.gui.safety.overwrite_guard import OverwriteGuard, same_file
from masume.gui.safety.recovery_dialogs import VersionsDialog, when
from masume.gui.settings import save_plans_folder
from masume.gui.tokens.creature_import import import_dialog
from masume.gui.workspace import Tab, Workspace


def _resolved(path: Path) -> Path:
    """Returns the real path. A name that no file can have is left for the reader to refuse."""
    with contextlib.suppress(ValueError):
        return Path(os.path.realpath(path))
    return path


def _changed_at(path: Path) -> int | None:
    with contextlib.suppress(OSError, ValueError):
        return path.stat().st_mtime_ns
    return None


def _new_tab(loaded: LoadedMap, path: Path, read_as_of: int | None) -> Tab:
    """Makes a file's tab. A sample or an import opens as a new map, so that Save never writes over it."""
    with files.uncollected():
        document = Document(translated(loaded.map) if path in sample_paths() else loaded.map)
    if not loaded.native or path in sample_paths():
        return Tab(document, source=path, imported=True, files_read=loaded.files_read)
    known = files.fingerprint(path)
    # If it changed while it was being read, what it holds now is not known.
    return Tab(document, path, path, fingerprint=known if _changed_at(path) == read_as_of else "")


def _has_lost_its_file(tab: Tab) -> bool:
    """Says whether the file that the map came from no longer holds it."""
    if tab.path:
        return not tab.fingerprint or files.fingerprint(tab.path) != tab.fingerprint
    return tab.source is not None and _changed_at(tab.source) is None


def _titles(tabs: Iterable[Tab]) -> str:
    return _(", ").join(tab.title for tab in tabs)


class MapFiles:
    """This object carries out Open, Save, Save as, Close and Earlier versions."""

    def __init__(self, workspace: Workspace, autosave: Autosave) -> None:
        self._workspace, self._autosave = workspace, autosave
        self._overwrite_guard = OverwriteGuard(workspace)
        self._answered_for: dict[Tab, Map] = {}

    def _remember(self, path: Path) -> None:
        self._workspace.settings.remember(path)
        self._workspace.save_settings()

    def choose_and_open(self) -> None:
        parent, start = self._workspace.dialog_parent, last_folder(self._workspace)
        self.open_several(ask_open_paths(parent, _("Open"), start, map_file_kinds(), several=True))

    def open_several(self, paths: Sequence[Path], at: Square | None = None) -> None:
        """Opens files. Several pictures or Universal VTT files may be the floors of one map."""
        if not offer_as_floors(self._workspace, paths):
            for path in paths:
                self.open(path, at)

    def _tab_of(self, path: Path) -> Tab | None:
        return next((tab for tab in self._workspace.tabs if same_file(tab.path, path)), None)

    def open(self, path: Path, at: Square | None = None) -> bool:
        """Opens a file, or brings its tab to the front. Returns False if there is no map to show.

        A file of creatures goes to their preview, to be placed round `at`.
        """
        workspace, path = self._workspace, _resolved(path)
        if (folder := campaign_folder_of(path)) and (path.name == CAMPAIGN_FILE or os.path.isdir(path)):  # noqa: PTH112
            self._open_campaign(folder)
            return False
        if already := self._tab_of(path):
            workspace.switch_to(already)
            return True
        # The collector would go through all of a large map before `added` has it put aside.
        with files.uncollected():
            return self._read_into_tab(path, at)

    def _read_into_tab(self, path: Path, at: Square | None) -> bool:
        workspace, changed_at = self._workspace, _changed_at(path)
        if (loaded := read_map(workspace, path)) is None:
            return False
        if not isinstance(loaded, LoadedMap):
            import_dialog(workspace, at).add(loaded)
            return False
        if path not in sample_paths():
            self._remember(path)
        if not loaded.native:
            # An importer's libraries may leave garbage, which must not be put aside with the map.
            gc.collect(0)
        workspace.add(_new_tab(loaded, path, changed_at))
        after_opening(workspace, loaded)
        return True

    def _open_campaign(self, folder: Path) -> None:
        store = CampaignStore.of(self._workspace)
        try:
            store.open(folder)
        except Refusal as refusal:
            message_box(self._workspace.dialog_parent, str(refusal)).open()
        else:
            store.show_home()

    def read_again(self, path: Path, choices: ImportChoices) -> Tab | None:
        """Reads a file that was open last time, asking nothing. Returns None if it is open already."""
        if self._tab_of(path):
            return None
        changed_at = _changed_at(path)
        return _new_tab(read_quietly(self._workspace, path, choices), path, changed_at)

    def resume(self, record: Record) -> tuple[Tab, tuple[str, ...]]:
        """Recovers unsaved work. It goes back to its file, unless that is open with changes of its own."""
        tab, warnings = self._autosave.resume(record)
        on_file = files.fingerprint(tab.path) if tab.path else tab.fingerprint
        # Masume may have ended between saving the map and noting that it had.
        if on_file != tab.fingerprint and on_file == saving.fingerprint_if_saved(tab.document.map):
            tab.fingerprint = on_file
            tab.document.mark_saved()
            tab.travel.mark_saved()
        if tab.path and (other := self._tab_of(tab.path)):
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

    def save(self, tab: Tab, ask: bool = False, to: Path | None = None) -> bool:
        """Saves a map and the other ends of its unsaved journeys, or else changes no file.

        After a failure it says why, and offers another place.
        """
        group = self._workspace.saved_with(tab)
        places = {each: None if ask and each is tab else each.path for each in group}
        places[tab] = to or places[tab]
        for each in group:
            each.document.cancel_gesture()
        while paths := self._settle_paths(places):
            try:
                self._write(paths)
            except files.CannotSave as failure:
                answer = self._ask_after(failure, failure.written)
                if answer not in (MessageButton.Yes, MessageButton.Retry):
                    break
                # If it was the copy of an older file that failed, its folder tells whose it was.
                named = [each for each in group if paths[each] == failure.path]
                beside = [each for each in group if paths[each].parent == failure.path.parent]
                places = dict(paths)
                if answer == MessageButton.Yes:
                    places[[*named, *beside, tab][0]] = None
            else:
                if group[1:]:
                    text = _("Also saved, as the other end of a journey: {maps}.")
                    self._workspace.notify(text.format(maps=_titles(group[1:])))
                return True
        return False

    def save_all(self) -> None:
        """Saves every unsaved map, and stops at the first that is not saved.

        Those without a file come last, so that declining to name one leaves no other unsaved.
        """
        for tab in sorted(self._workspace.tabs, key=lambda tab: tab.path is None):
            if tab.document.unsaved and not self.save(tab):
                return
        self._workspace.notify(_("Every map is saved."))

    def _settle_paths(self, places: dict[Tab, Path | None]) -> dict[Tab, Path] | None:
        """Settles where each map goes, asking where that is not known. None means that the GM cancelled."""
        paths: dict[Tab, Path] = {}
        for tab, place in places.items():
            title = _("Save map")
            if paths:
                title = _("Save “{name}”, the other end of the journey").format(name=tab.title)
            path = self._place_for(tab, place, title, paths.values())
            if path is None:
                return None
            paths[tab] = path
        return paths

    def _place_for(self, tab: Tab, path: Path | None, title: str, taken: Collection[Path]) -> Path | None:
        while path := path or ask_save_path(self._workspace, tab, title, _("Masume map"), SUFFIX):
            path, answer = _resolved(path), int(MessageButton.Save)
            try:
                if any(same_file(other, path) for other in taken):
                    raise Refusal(_("{file} is open in another tab.").format(file=path.name))
                if warning := self._overwrite_guard.warning_for(tab, path):
                    wording = {
                        MessageButton.Yes: _("Save somewhere else…"),
                        MessageButton.Save: _("Save over it"),
                    }
                    answer = ask_which(self._workspace.dialog_parent, warning, wording)
            except Refusal as refusal:
                answer = self._ask_after(refusal)
            if answer == MessageButton.Save:
                return path
            if answer not in (MessageButton.Yes, MessageButton.Retry):
                break
            if answer == MessageButton.Yes:
                path = None
        return None

    def _ask_after(self, refusal: Refusal, written: Collection[Path] = ()) -> int:
        outcome = _("The map is not saved, and no file was changed.")
        if written:
            text = _("Only {files} was saved, so the travellers are in two files until you save again.")
            outcome = text.format(files=_(", ").join(path.name for path in written))
        wording = {MessageButton.Yes: _("Save somewhere else…"), MessageButton.Retry: _("Try again")}
        return ask_which(self._workspace.dialog_parent, f"{refusal}\n\n{outcome}", wording)

    def _write(self, paths: dict[Tab, Path]) -> None:
        # Travellers are written where they arrived first, so that a crash in between loses nobody.
        tabs = sorted(paths, key=lambda tab: -sum(tab.travel.balance.values()))
        with CampaignStore.of(self._workspace).saving(paths) as characters:
            maps = {paths[tab]: tab.document.map for tab in tabs}
            # After a crash, recovery must not bring back a map that is older than its file.
            self._autosave.flush()
            fingerprints = saving.save_maps(maps, characters, save_plans_folder())
        states = {tab: tab.document.history_state for tab in tabs}
        for tab in tabs:
            tab.travel.mark_saved()
        # Links follow one new file name at a time, and that may change the maps that come after.
        for tab, path in paths.items():
            tab.path, tab.fingerprint, tab.dated = path, fingerprints[path], ""
            tab.document.mark_saved(states[tab])
            self._overwrite_guard.written(tab, path)
            self._remember(path)
            self._workspace.saved.emit()

    def notice_lost_files(self) -> None:
        """Marks as unsaved each map whose file was deleted or changed outside Masume."""
        for tab in self._workspace.tabs:
            if not tab.document.unsaved and _has_lost_its_file(tab):
                tab.document.mark_unsaved()

    def _ask_to_close(self, tab: Tab) -> list[Tab]:
        """Gives the maps that may now be closed, which is none if the GM cancelled.

        Discarding one end of a journey discards the other: saved alone, that would double or lose the party.
        """
        workspace = self._workspace
        tab.document.cancel_gesture()
        if _has_lost_its_file(tab):
            tab.document.mark_unsaved()
            question = _("The file of “{name}” was deleted or changed outside this window. Save the map?")
        elif tab.document.unsaved:
            question = _("Save the changes to “{name}”?")
        else:
            return [tab]
        workspace.switch_to(tab)
        question = question.format(name=tab.title)
        others = [each for each in workspace.tabs if each is not tab and tab in workspace.saved_with(each)]
        if others:
            text = _("An unsaved journey joins it to {maps}. They are saved together, or discarded together.")
            question += "\n\n" + text.format(maps=_titles(others))
        box = message_box(workspace.dialog_parent, question, QMessageBox.Icon.Question)
        box.setStandardButtons(MessageButton.Save | MessageButton.Discard | MessageButton.Cancel)
        box.setDefaultButton(MessageButton.Save)
        if others:
            box.button(MessageButton.Discard).setText(_("Close these maps without saving"))
        answer = box.exec()
        if answer == MessageButton.Discard:
            return [tab, *others]
        return [tab] if answer == MessageButton.Save and self.save(tab) else []

    def may_close_all(self) -> bool:
        """Asks about each unsaved map. It remembers the answers, since a logout asks and then closes."""
        self._autosave.flush()
        front = self._workspace.tab
        # A save may update the links on a map that has had its turn, which is then asked about again.
        while tab := next(
            (t for t in self._workspace.tabs if self._answered_for.get(t) is not t.document.map), None
        ):
            if not (answered := self._ask_to_close(tab)):
                self._answered_for.clear()
                return False
            self._answered_for |= {each: each.document.map for each in answered}
        # Each question brought its map to the front, and the next start opens what is there.
        if self._workspace.tab is not front:
            self._workspace.switch_to(front)
        return True

    def close(self, tab: Tab) -> None:
        """Closes a map, after asking about its unsaved work."""
        for each in self._ask_to_close(tab):
            self._workspace.close(each)

    def finish(self) -> None:
        """Releases every file and ends autosave, as the window closes."""
        for tab in self._workspace.tabs:
            self._overwrite_guard.release(tab)
        self._autosave.finish()
