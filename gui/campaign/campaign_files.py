"""Makes, opens and closes a campaign, and brings maps into it."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QObject, QStandardPaths, QTimer
from PySide6.QtWidgets import QLineEdit, QMessageBox

from masume.core.campaign.folder import MAPS, campaign_folder_of, free_path, make_campaign, make_folder
from masume.core.errors import Refusal
from masume.core.file_names import file_name
from masume.core.formats.files import fingerprint
from masume.core.formats.native.masume_file import SUFFIX
from masume.core.formats.opening import SUFFIXES
from masume.core.i18n import _
from masume.gui.campaign.store import CampaignStore
from masume.gui.file_dialogs import (
    MessageButton,
    ask_folder,
    ask_open_paths,
    ask_which,
    message_box,
    sample_paths,
)
from masume.gui.safety.alerts import Alerts
from masume.gui.widgets import Dialog, button, configured, form, label, row
from masume.gui.workspace import Tab, Workspace


class MapFileCommands(Protocol):
    """A campaign needs this much of the window's Open, Save and Close."""

    def open(self, path: Path) -> bool: ...

    def save(self, tab: Tab, ask: bool = False, to: Path | None = None) -> bool: ...

    def save_all(self) -> None: ...

    def close(self, tab: Tab) -> None: ...


def _usual_parent(store: CampaignStore) -> Path:
    documents = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
    return (
        store.campaign.folder.parent if store.campaign else documents if documents.is_dir() else Path.home()
    )


class NewCampaignDialog(Dialog):
    """This dialog asks for a campaign's name, and suggests a folder of that name."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.dialog_parent, _("New campaign"))
        self._store = CampaignStore.of(workspace)
        self._parent_folder = _usual_parent(self._store)
        self.name = configured(QLineEdit(_("My campaign")), accessibleName=_("Name"))
        self.folder = configured(QLineEdit(), accessibleName=_("Folder"))
        text = _("A campaign is an ordinary folder, which you can copy, move or sync.")
        place = row(self.folder, button(_("Choose…"), self._choose))
        self.lay_out(form((_("Name"), self.name), (_("Folder"), place)), label(text, "secondary", wrap=True))
        self.setMinimumWidth(520)
        self.name.selectAll()
        self.name.textChanged.connect(self._suggest)
        self._suggest()

    def _suggest(self) -> None:
        if not self.folder.isModified():
            self.folder.setText(str(self._parent_folder / file_name(self.name.text(), "")))

    def _choose(self) -> None:
        if chosen := ask_folder(self, _("The folder to make the campaign in"), self._parent_folder):
            self._parent_folder = chosen
            self.folder.setModified(False)
            self._suggest()

    def on_accept(self) -> None:
        folder, name = Path(os.path.expanduser(self.folder.text().strip())), self.name.text().strip()  # noqa: PTH111
        if not (name and folder.is_absolute()):
            raise Refusal(_("A campaign needs a name, and the whole path of a folder."))
        make_campaign(folder, name)
        self._store.open(folder)
        self._store.show_home()


class CampaignFiles(QObject):
    """This object carries out the commands that concern a campaign's folder."""

    def __init__(
        self, workspace: Workspace, files: MapFileCommands, alerts: Alerts, has_started: Callable[[], bool]
    ) -> None:
        super().__init__(workspace)
        self._workspace, self._files, self._alerts, self._has_started = workspace, files, alerts, has_started
        self._store = CampaignStore.of(workspace)
        self._store.open_file = files.open
        self._checked: object = None
        workspace.added.connect(self._take_map_made_at_home)
        for signal in (self._store.changed, workspace.switched, workspace.saved):
            signal.connect(self._notice_outside_change)

    def choose_and_open(self) -> None:
        """Asks for a folder, and offers to make a campaign of one that is none."""
        parent = self._workspace.dialog_parent
        chosen = ask_folder(parent, _("Open a campaign"), _usual_parent(self._store))
        if chosen is None:
            return
        try:
            if campaign_folder_of(chosen) is None:
                text = _("“{folder}” is not a campaign yet. Make it one, with the maps and notes in it?")
                wording = {MessageButton.Yes: _("Make a campaign")}
                answer = ask_which(
                    parent, text.format(folder=chosen.name), wording, QMessageBox.Icon.Question
                )
                if answer != MessageButton.Yes:
                    return
                make_campaign(chosen, chosen.name)
        except Refusal as refusal:
            message_box(parent, str(refusal)).open()
        else:
            self._files.open(chosen)

    def close(self) -> None:
        """Closes the campaign's maps, asking about unsaved work, and then the campaign."""
        for tab in self._store.open_tabs().values():
            if tab in self._workspace.tabs:
                self._files.close(tab)
            if tab in self._workspace.tabs:
                return
        self._store.close()

    def save_all(self) -> None:
        self._files.save_all()

    def go_on(self) -> None:
        """Opens the party's map for play, or else the map that was saved last."""
        campaign = self._store.campaign
        if campaign and not campaign.party_map(self._store.maps()):
            self._store.refresh()
        maps = self._store.maps()
        if not (campaign and maps):
            return
        stamps = {
            file: each.stamp for file, each in campaign.index.files.items() if each.stamp and not each.problem
        }
        party_map = campaign.party_map(maps)
        file = party_map or max(maps, key=lambda file: stamps.get(file, (0, 0)))
        if self._files.open(campaign.folder / file) and party_map:
            self._workspace.use_tool("select")

    def can_add(self, tab: Tab) -> bool:
        campaign = self._store.campaign
        return campaign is not None and campaign.relative(tab.path) is None

    def add(self, tab: Tab) -> bool:
        """Saves an open map in the campaign's folder. Any file that it came from stays as it is."""
        campaign = self._store.campaign
        if not (campaign and self.can_add(tab) and tab in self._workspace.tabs):
            return False
        try:
            make_folder(campaign.folder / MAPS)
        except Refusal as refusal:
            message_box(self._workspace.dialog_parent, str(refusal)).open()
            return False
        path = free_path(campaign.folder / MAPS, tab.path.stem if tab.path else tab.title, SUFFIX)
        if saved := self._files.save(tab, to=path):
            self._workspace.notify(
                _("Saved in the campaign as {file}.").format(file=campaign.relative(tab.path) or tab.path)
            )
        return saved

    def choose_and_add(self) -> None:
        workspace = self._workspace
        kinds = f"{_('Maps and pictures')} ({' '.join(f'*{suffix}' for suffix in SUFFIXES)})"
        start = _usual_parent(self._store)
        self.add_files(ask_open_paths(workspace.dialog_parent, _("Add maps"), start, kinds, several=True))

    def add_files(self, paths: list[Path]) -> None:
        """Opens all of the files before it saves any, so that the links between them follow."""
        campaign = self._store.campaign
        tabs = [self._workspace.tab for path in paths if self._files.open(path)]
        if campaign and tabs:
            self._store.open(campaign.folder)
        for tab in [tab for tab in tabs if self.add(tab)]:
            if tab.document.unsaved:
                self._files.save(tab)
        if tabs[1:]:
            self._store.show_home()

    def _take_map_made_at_home(self, tab: Tab) -> None:
        is_new = not (tab.path or tab.dated or tab.source in sample_paths()) and (
            tab.imported or not tab.source
        )
        if self._store.campaign and is_new and not self._workspace.has_map and self._has_started():
            QTimer.singleShot(0, self, partial(self.add, tab))

    def _notice_outside_change(self) -> None:
        tab, campaign = self._workspace.tab, self._store.campaign
        file = campaign.relative(tab.path) if campaign else None
        known = campaign.index.files.get(file) if campaign and file else None
        checked = (tab.path, tab.fingerprint, known.stamp) if known and not known.problem else None
        if checked == self._checked:
            return
        self._checked = checked
        self._alerts.clear("campaign")
        if checked and tab.path and fingerprint(tab.path) not in (tab.fingerprint, ""):
            text = _("{file} was changed outside this window.").format(file=tab.path.name)
            self._alerts.tell("campaign", text, remedy=(_("Open the new version"), self._read_again))

    def _read_again(self) -> None:
        """Opens the file of the map in front again. Unsaved work stays open, as a map with no file."""
        workspace, tab = self._workspace, self._workspace.tab
        if path := tab.path:
            if tab.document.unsaved:
                tab.path, tab.dated = None, _("your version")
                self._store.let_go(tab)
            else:
                workspace.close(tab)
            self._files.open(path)
