"""Asking for a file's place, and telling of a failure."""

from importlib import resources
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from masume.core.formats.masume_file import SUFFIX
from masume.core.i18n import _
from masume.gui.workspace import Tab, Workspace


def sample_paths() -> list[Path]:
    return sorted(Path(str(resources.files("masume.maps"))).resolve().glob(f"*{SUFFIX}"))


def first_sample() -> Path:
    """The one that a new GM is shown."""
    return next(path for path in sample_paths() if path.stem == "mill-crossing")


def message_box(
    parent: QWidget | None, text: str, icon: QMessageBox.Icon = QMessageBox.Icon.Warning
) -> QMessageBox:
    box = QMessageBox(icon, "Masume", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def ask_save_path(
    workspace: Workspace, tab: Tab, title: str, kind: str, suffix: str, tail: str = ""
) -> Path | None:
    """Suggests a place beside the map's file, with `tail` after its name.

    The suffix is added before overwriting is asked about.
    """
    beside = tab.path or (tab.source if tab.source not in sample_paths() else None)
    stem = beside.stem if beside else "".join(c for c in tab.title if c not in '/\\:*?"<>|')
    start = (beside.parent if beside else last_folder(workspace)) / f"{stem}{tail}{suffix}"
    dialog = QFileDialog(workspace.dialog_parent, title, str(start), f"{kind} (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix[1:])
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    # Qt adds the suffix only to a name with no dot in it.
    if chosen and suffix == SUFFIX and chosen.suffix.lower() != SUFFIX:
        chosen = chosen.with_name(chosen.name + SUFFIX)
        if chosen.exists() and not _may_replace(workspace, chosen):
            return None
    return chosen


def _may_replace(workspace: Workspace, path: Path) -> bool:
    box = message_box(workspace.dialog_parent, _("{file} exists already. Replace it?").format(file=path.name))
    box.setStandardButtons(QMessageBox.StandardButton.Yes | QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(QMessageBox.StandardButton.Cancel)
    return box.exec() == QMessageBox.StandardButton.Yes


def last_folder(workspace: Workspace) -> Path:
    recent = workspace.settings.recent
    return Path(recent[0]).parent if recent else Path.home()
