"""Asks for a file's place, and tells of a failure."""

from importlib import resources
from pathlib import Path

from PySide6.QtCore import QSize, QStandardPaths, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QHeaderView, QMessageBox, QTreeView, QWidget

from masume.core.campaign.folder import MAPS, campaign_folder_of
from masume.core.file_names import file_name
from masume.core.formats.native.masume_file import SUFFIX
from masume.core.formats.opening import SUFFIXES
from masume.core.i18n import _
from masume.gui.workspace import Tab, Workspace

MessageButton = QMessageBox.StandardButton
_Place = QStandardPaths.StandardLocation
_PLACES = (_Place.DesktopLocation, _Place.DocumentsLocation, _Place.DownloadLocation, _Place.PicturesLocation)


def sample_paths() -> list[Path]:
    return sorted(Path(str(resources.files("masume.maps"))).resolve().glob(f"*{SUFFIX}"))


def first_sample() -> Path:
    """Returns the sample that a new GM is shown."""
    return next(path for path in sample_paths() if path.stem == "mill-crossing")


def message_box(
    parent: QWidget | None, text: str, icon: QMessageBox.Icon = QMessageBox.Icon.Warning
) -> QMessageBox:
    box = QMessageBox(icon, "Masume", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def ask_which(
    parent: QWidget | None,
    text: str,
    wording: dict[MessageButton, str],
    icon: QMessageBox.Icon = QMessageBox.Icon.Warning,
) -> int:
    """Asks a question, and returns the answer. The first is the default, and Cancel is always one."""
    box = message_box(parent, text, icon)
    for answer, words in wording.items():
        box.addButton(answer).setText(words)
    if MessageButton.Cancel not in wording:
        box.addButton(MessageButton.Cancel)
    box.setDefaultButton(next(iter(wording)))
    return box.exec()


def accept_copy(event: QDropEvent) -> None:
    """Accepts a drop as a copy. A file manager may propose a move, and would then delete the file."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.setAccepted(event.dropAction() == Qt.DropAction.CopyAction)


def _chosen_in(dialog: QFileDialog) -> list[Path]:
    """Runs a file dialog, and returns the chosen paths.

    Where the system has no dialog, Qt's own is cramped, and lacks the usual folders and some Japanese.
    """
    if listing := dialog.findChild(QTreeView):
        dialog.resize(QSize(860, 500).boundedTo(dialog.screen().availableSize()))
        listing.header().setStretchLastSection(False)
        listing.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        listing.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, _("Folder:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, _("Kind of file:"))
    usual = map(QStandardPaths.writableLocation, _PLACES)
    places = [QUrl.fromLocalFile(folder) for folder in usual if folder and Path(folder).is_dir()]
    dialog.setSidebarUrls([*dialog.sidebarUrls(), *places])
    chosen = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    dialog.deleteLater()
    return chosen


def ask_open_paths(
    parent: QWidget | None, title: str, folder: Path, kinds: str, several: bool = False
) -> list[Path]:
    dialog = QFileDialog(parent, title, str(folder), kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if several else QFileDialog.FileMode.ExistingFile)
    return _chosen_in(dialog)


def map_file_kinds() -> str:
    patterns = " ".join(f"*{suffix}" for suffix in SUFFIXES)
    return f"{_('Maps and pictures')} ({patterns});;{_('All files')} (*)"


def ask_folder(parent: QWidget | None, title: str, start: Path) -> Path | None:
    dialog = QFileDialog(parent, title, str(start))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return next(iter(_chosen_in(dialog)), None)


def ask_save_path(
    workspace: Workspace,
    tab: Tab,
    title: str,
    kind: str,
    suffix: str,
    tail: str = "",
    other_suffixes: tuple[str, ...] = (),
) -> Path | None:
    """Suggests a place beside the map's file, with `tail` after its name, but no export in `maps`.

    The suffix is added to a name that has neither it nor one of `other_suffixes`, so a file of another kind
    is never replaced.
    """
    beside = tab.path or (tab.source if tab.source not in sample_paths() else None)
    name = file_name(beside.stem if beside else tab.title, tail + suffix)
    folder = beside.parent if beside else last_folder(workspace)
    if suffix != SUFFIX and folder.name == MAPS and campaign_folder_of(folder) == folder.parent:
        folder = folder.parent
    start = folder / name
    dialog = QFileDialog(workspace.dialog_parent, title, str(start), f"{kind} (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix[1:])
    chosen = next(iter(_chosen_in(dialog)), None)
    # Qt adds the suffix only to a name with no dot in it.
    if chosen and chosen.suffix.lower() not in (suffix, *other_suffixes):
        chosen = chosen.with_name(chosen.name + suffix)
        if chosen.exists() and not may_replace(workspace, [chosen]):
            return None
    return chosen


def may_replace(workspace: Workspace, paths: list[Path]) -> bool:
    text = (
        _("These files exist already. Replace them?\n{file}")
        if paths[1:]
        else _("{file} exists already. Replace it?")
    )
    box = message_box(workspace.dialog_parent, text.format(file="\n".join(path.name for path in paths)))
    box.setStandardButtons(MessageButton.Yes | MessageButton.Cancel)
    box.setDefaultButton(MessageButton.Cancel)
    return box.exec() == MessageButton.Yes


def protected_files(workspace: Workspace) -> list[Path | None]:
    """Returns the files that open maps were read from, which no export may replace."""
    return [path for tab in workspace.tabs for path in (tab.path, tab.source, *tab.files_read)]


def last_folder(workspace: Workspace) -> Path:
    recent = workspace.settings.recent
    if recent and recent[0] == workspace.settings.campaign:
        return Path(recent[0])
    return Path(recent[0]).parent if recent else Path.home()
