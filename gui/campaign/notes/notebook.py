"""Holds the notes that are open, saves them as they are typed, and renames and deletes their files."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from masume.core.campaign.campaign import Campaign
from masume.core.campaign.folder import free_path
from masume.core.campaign.notes.files import NoteFile, delete_file, restore_file, write_note
from masume.core.campaign.notes.handouts import add_handout
from masume.core.campaign.notes.links import LinkTargets
from masume.core.campaign.notes.renaming import rename_with_links
from masume.core.errors import Refusal
from masume.core.formats.files import encoded, is_file, write_atomically
from masume.core.i18n import _
from masume.gui.campaign.store import CampaignStore
from masume.gui.safety.alerts import Alerts
from masume.gui.settings import user_folder
from masume.gui.workspace import Workspace

_SAVE_MS, _RETRY_MS = 500, 5000


class PageAddress(NamedTuple):
    """This says what a page shows: a file, or one place of a map with its part of that file."""

    file: str = ""
    heading: str = ""
    place_text: str = ""


class Notebook(QObject):
    """The notebook outlives every page, so a note that cannot be saved yet keeps its text."""

    changed = Signal()
    """A note's text, or the campaign's files, may have changed."""

    def __init__(self, workspace: Workspace, alerts: Alerts) -> None:
        super().__init__(workspace)
        self.workspace, self._alerts = workspace, alerts
        self.store = CampaignStore.of(workspace)
        self._open: dict[Path, NoteFile] = {}
        self._spare_copies: dict[Path, Path] = {}
        self._targets: LinkTargets | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.save)
        self.store.changed.connect(self._follow_folder)
        self.store.switched.connect(self._follow_folder)
        workspace.changed.connect(self._forget_targets)

    @property
    def campaign(self) -> Campaign:
        if self.store.campaign is None:
            raise Refusal(_("Notes are kept in a campaign, and none is open."))
        return self.store.campaign

    @property
    def targets(self) -> LinkTargets:
        self._targets = self._targets or LinkTargets(self.campaign, self.store.maps())
        return self._targets

    def _forget_targets(self) -> None:
        self._targets = None

    def _follow_folder(self) -> None:
        self._forget_targets()
        self.save()
        self.changed.emit()

    def refresh(self) -> None:
        """Looks at the folder at once."""
        if self.store.campaign and self.store.campaign.refresh():
            self.store.changed.emit()
        else:
            self._follow_folder()

    @contextlib.contextmanager
    def telling(self) -> Iterator[None]:
        """Shows a refusal within the block as a notice."""
        try:
            yield
        except Refusal as refusal:
            self.workspace.notify(str(refusal))

    def note(self, file: str) -> NoteFile:
        """Returns a note of the open campaign, or raises a `Refusal` that says why it cannot be read."""
        path = self.campaign.folder / file
        known = self._open.get(path)
        if not (known and (known.unsaved or is_file(path))):
            known = self._open[path] = NoteFile(path)
        return known

    def type_into(self, note: NoteFile, text: str) -> None:
        note.text, self._open[note.path] = text, note
        if not self._timer.isActive() or self._timer.remainingTime() > _SAVE_MS:
            self._timer.start(_SAVE_MS)

    def save(self) -> bool:
        """Saves what was typed, and takes in outside changes. It says whether all typing is on some disk."""
        self._timer.stop()
        had_trouble, causes, is_safe = "note-unsaved" in self._alerts.texts, [], True
        texts = {note: note.text for note in self._open.values()}
        for note in texts:
            try:
                kept = note.sync()
            except Refusal as refusal:
                spare = self._keep_spare_copy(note)
                causes += [str(refusal), _("A copy is kept as {file}").format(file=spare) if spare else ""]
                is_safe = is_safe and spare is not None
                continue
            if kept:
                text = _(
                    "“{name}” was also changed outside this window. Both versions are kept: see “{kept}”."
                )
                self._alerts.tell("note-changed", text.format(name=note.path.stem, kept=kept.stem))
            if spare := self._spare_copies.pop(note.path, None):
                with contextlib.suppress(OSError):
                    spare.unlink()
        if causes:
            text, detail = _("A note cannot be saved. Masume keeps trying."), "\n".join(filter(None, causes))
            if self._alerts.texts.get("note-unsaved") != f"{text}\n{detail}":
                self._alerts.tell("note-unsaved", text, detail, closable=False)
            self._timer.start(_RETRY_MS)
        elif had_trouble:
            self._alerts.clear("note-unsaved")
        if any(note.text != text for note, text in texts.items()):
            self.changed.emit()
        return is_safe

    def _keep_spare_copy(self, note: NoteFile) -> Path | None:
        folder = user_folder() / "unsaved-notes"
        with contextlib.suppress(Refusal, OSError):
            folder.mkdir(parents=True, exist_ok=True)
            spare = self._spare_copies.get(note.path) or free_path(folder, note.path.stem, ".md")
            write_atomically(spare, encoded(note.text))
            self._spare_copies[note.path] = spare
            return spare
        return None

    def _written(self, path: Path) -> str:
        self.refresh()
        return path.relative_to(self.campaign.folder).as_posix()

    def create(self, subfolder: str, name: str) -> str:
        path = free_path(self.campaign.folder / subfolder, name, ".md")
        write_note(path, "")
        return self._written(path)

    def create_if_missing(self, file: str, text: str) -> None:
        if not is_file(path := self.campaign.folder / file):
            write_note(path, text)
            self.refresh()

    def add_handouts(self, sources: list[Path]) -> list[str]:
        """Copies files into the handouts. Each that is refused is named, and the rest come in."""
        added, causes = [], []
        for source in sources:
            try:
                added.append(add_handout(self.campaign.folder, source))
            except Refusal as refusal:
                causes.append(str(refusal))
        if causes:
            self.workspace.notify("\n".join(causes))
        self.refresh()
        return [path.relative_to(self.campaign.folder).as_posix() for path in added]

    def _close_saved(self) -> None:
        """Closes every note before a file is moved, so that no late save can bring the old one back."""
        self.save()
        if any(note.unsaved for note in self._open.values()):
            raise Refusal(_("A note cannot be saved. Masume keeps trying."))
        self._open.clear()

    def rename(self, file: str, name: str) -> str:
        self._close_saved()
        return rename_with_links(self.campaign, self.store.maps(), file, name)

    def delete(self, file: str) -> None:
        self._close_saved()
        delete_file(self.campaign.folder, file)
        self.refresh()

    def restore(self, deleted: str) -> str:
        return self._written(restore_file(self.campaign.folder, deleted))
