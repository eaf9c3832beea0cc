"""Puts the parts of the GM's window together, and keeps them in step with the workspace."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QFileInfo, QPointF, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragMoveEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QMenu, QMenuBar, QSizePolicy, QStackedWidget, QWidget

from masume.core.campaign.folder import campaign_folder_of, campaign_name
from masume.core.formats.opening import PICTURE_SUFFIXES
from masume.core.i18n import _
from masume.core.model.map import Map
from masume.gui.campaign.campaign_files import CampaignFiles
from masume.gui.campaign.differing_strip import DifferingStrip
from masume.gui.campaign.extension import campaign_extension
from masume.gui.campaign.home_page import HomePage
from masume.gui.campaign.notes.extension import NoteControls
from masume.gui.campaign.store import CampaignStore
from masume.gui.canvas.canvas import Canvas
from masume.gui.canvas.notice import Notice
from masume.gui.draw import draw_mode
from masume.gui.file_dialogs import accept_copy, first_sample
from masume.gui.floors.commands import floor_actions
from masume.gui.floors.stair_menu import fill_stair_menu
from masume.gui.floors.strip import FloorStrip
from masume.gui.importing.report_card import found_card
from masume.gui.journeys import journeys_extension
from masume.gui.lazy_widget import LazyWidget
from masume.gui.menu_actions import MenuAction, MenuActions, WindowExtension, WindowMode
from masume.gui.play import play_mode
from masume.gui.play.deferred_call import DeferredCall
from masume.gui.player_view.controller import BoardController
from masume.gui.player_view.controls import BoardControls
from masume.gui.safety.alerts import Alerts
from masume.gui.safety.autosave import Autosave
from masume.gui.safety.faults import Faults
from masume.gui.settings import Settings
from masume.gui.sight import sight_extension
from masume.gui.table.invite_controls import InviteControls
from masume.gui.tokens.creature_import import import_dialog
from masume.gui.tool import Tool
from masume.gui.widgets import column, configured, literal, row
from masume.gui.window import action_table
from masume.gui.window.menus import CommandPalette, build_menus
from masume.gui.window.open_save import MapFiles
from masume.gui.window.shutdown import Shutdown
from masume.gui.window.start_page import StartPage
from masume.gui.window.startup import Startup
from masume.gui.window.status_bar import StatusBar
from masume.gui.window.tab_strip import TabStrip
from masume.gui.window.toolbar import Toolbar
from masume.gui.window.tour import Tour
from masume.gui.workspace import Tab, Workspace


class MainWindow(QMainWindow):
    """The GM works in this window. It owns the workspace, and builds every other part round it."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.workspace = workspace = Workspace(settings, self)
        self.alerts = Alerts()
        self.faults = Faults(workspace, self.alerts)
        self.autosave = Autosave(workspace)
        self.files = MapFiles(workspace, self.autosave)
        self.campaigns = CampaignStore.of(workspace)
        self.campaign_files = CampaignFiles(workspace, self.files, self.alerts, lambda: self.startup.done)
        self.shutdown = Shutdown(workspace, self.files, self.autosave)
        self.canvas = Canvas(workspace)
        self.board = BoardController(workspace, self, self.canvas)
        self.phones = InviteControls(self.board)
        self.board_controls = BoardControls(self.board, self.phones.invite_action)
        self.notes = NoteControls(self.board, self.alerts)
        journeys = journeys_extension(workspace, self.board, self.files.open, self.files.save, self.canvas)
        floors = WindowExtension(
            list(floor_actions(workspace)), fill_menu=partial(fill_stair_menu, workspace)
        )
        self._extensions = (
            self.board_controls.extension(),
            self.phones.extension(),
            sight_extension(workspace),
            campaign_extension(workspace, self.campaign_files),
            self.notes.extension(),
            floors,
            journeys,
        )
        self.modes = {
            mode.name: mode
            for mode in (draw_mode(workspace, journeys), play_mode(workspace, self.canvas, self._extensions))
        }
        self.mode = self.modes["play"]
        self._last_tool = {name: mode.tools[0] for name, mode in self.modes.items()}
        self._soon = DeferredCall(self, self._refresh)
        self._map_shown: Map | None = None
        self._panel_width = 0
        self._fit_panel_soon = DeferredCall(self, self._fit_panel)
        self.commands = MenuActions(self, list(self._all_actions()), self._refresh)
        self.menu_bar = QMenuBar()
        self._add_recent_menu(build_menus(self.menu_bar, self.commands)["file"])
        self.toolbar = Toolbar(self.commands, list(self.modes.values()))
        self.addToolBar(self.toolbar)
        self.floor_strip = FloorStrip(workspace, self.commands, self.canvas)
        self.status = StatusBar(workspace)
        self.setStatusBar(self.status)
        self.tabs = TabStrip(workspace, self.files)
        self.start_page = LazyWidget(partial(StartPage, workspace, self.files, self.commands))
        self.home_page = HomePage(workspace, self.start_page, self.commands)
        self.differing = DifferingStrip(workspace)
        self.startup = Startup(self, workspace, self.files, self.autosave, self.alerts, self.board)
        self.tour = Tour(workspace, self.board)
        self._lay_out()
        self.board.changed.connect(self._refresh)
        self.phones.changed.connect(self._refresh)
        self.phones.card_made.connect(self.notice.keep_clear_of)
        self.phones.card_made.connect(lambda card: card.stand_above(self.floor_strip))
        self.board.changed.connect(self._uncover_board_question)
        self.autosave.troubled.connect(self._show_autosave_trouble)
        workspace.changed.connect(self._follow_history)
        workspace.selection_changed.connect(self._follow_selection)
        for signal in (
            workspace.switched,
            workspace.saved,
            workspace.floor_changed,
            self.campaigns.switched,
        ):
            signal.connect(self._refresh)
        workspace.viewing_changed.connect(self._refresh)
        workspace.added.connect(self._refresh)
        workspace.switched.connect(self.canvas.setFocus)
        workspace.noticed.connect(self.notice.tell)
        workspace.tool_wanted.connect(self._use_by_name)
        self.canvas.pointed.connect(self.status.point_at)
        self.canvas.camera_changed.connect(lambda: self.status.show_zoom(self.canvas.camera.scale))
        self.canvas.resized.connect(self._fit_panel_soon.ask)
        self._use(self.mode, self._last_tool[self.mode.name])

    def _lay_out(self) -> None:
        # Qt styles a whole subtree again whenever it gets a new parent, so the containers go in first.
        top, centre, side = configured(QWidget(), objectName="tabs"), QWidget(), QWidget()
        self.setMenuWidget(top)
        self.menu_bar.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        top.setLayout(row(self.menu_bar, self.tabs, None, spacing=12))
        self.setCentralWidget(centre)
        self._pages = QStackedWidget()
        centre.setLayout(column(self.alerts, self.differing, self._pages, spacing=0))
        # While Home is hidden, its own least width must not keep the docks from narrowing the map.
        self.home_page.setMinimumWidth(1)
        self._pages.addWidget(self.home_page)
        self._pages.addWidget(self.canvas)
        self.notice = Notice(centre)
        self.notice.keep_clear_of(self.floor_strip)
        self.dock = QDockWidget(features=QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self.dock.setObjectName("side")
        self.dock.setTitleBarWidget(QWidget())
        self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.dock)
        self.dock.setWidget(configured(side, objectName="panel", minimumHeight=360))
        self._panels = QStackedWidget()
        self._panels.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        side.setLayout(column(self.tour, self._panels, spacing=0))
        for mode in self.modes.values():
            self._panels.addWidget(mode.panel)
        self.resize((self.screen().availableSize() - QSize(16, 48)).boundedTo(QSize(1600, 950)))
        settings = self.workspace.settings
        self.restoreGeometry(QByteArray.fromBase64(settings.geometry.encode("ascii", "ignore")))
        self.restoreState(QByteArray.fromBase64(settings.layout.encode("ascii", "ignore")))

    def _all_actions(self) -> Iterator[MenuAction]:
        workspace = self.workspace
        yield from action_table.file_actions(workspace, self.files, self.close)
        yield from action_table.history_actions(workspace)
        for number, mode in enumerate(self.modes.values(), 1):
            yield MenuAction(
                mode.name,
                "view",
                mode.label,
                partial(self._enter, mode),
                f"Ctrl+{number}",
                mode.icon,
                "modes",
                checked=partial(lambda mode: self.mode is mode, mode),
            )
        yield from (action for extension in self._extensions for action in extension.actions)
        yield from action_table.view_actions(workspace, self.canvas)
        yield MenuAction(
            "panel-side", "view", _("Move the panel to the other side"), self._swap_panel, group="preferences"
        )
        yield from action_table.preference_actions(workspace, partial(self.shutdown.restart, self.close))
        yield from action_table.map_actions(workspace)
        for mode in self.modes.values():
            for tool in mode.tools:
                is_current = partial(lambda tool: self.canvas.tool is tool, tool)
                use = partial(self._use, mode, tool)
                action = MenuAction(
                    tool.name, "tools", _(tool.label), use, tool.shortcut, tool.icon, "tools", is_current
                )
                worded = partial(self._tool_label, tool) if tool.needs_floors else None
                yield replace(action, mode=mode.name, worded=worded)
            yield from mode.actions
        yield action_table.guide_action(workspace, self)
        yield MenuAction(
            "commands",
            "help",
            _("Find a command…"),
            self._find_command,
            "Ctrl+K; Ctrl+Shift+P",
            "mdi6.magnify",
            needs_map=False,
        )
        yield MenuAction(
            "shortcuts",
            "help",
            _("Keyboard shortcuts"),
            partial(self._find_command, True),
            "F1",
            needs_map=False,
        )
        yield MenuAction("tour", "help", _("Show the first steps"), self._show_first_steps, needs_map=False)
        yield action_table.about_action(workspace)

    def _tool_label(self, tool: Tool) -> str:
        return _(tool.label) if self.workspace.map.floors else ""

    def _find_command(self, shortcuts_only: bool = False) -> None:
        CommandPalette(self, self.commands, self.workspace.has_map, shortcuts_only).open()

    def _show_first_steps(self) -> None:
        if not self.workspace.map.tokens:
            self.files.open(first_sample())
        self._use_by_name("select")
        self.tour.begin()

    def _swap_panel(self) -> None:
        left, right = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea
        self.addDockWidget(left if self.dockWidgetArea(self.dock) == right else right, self.dock)

    def _add_recent_menu(self, file_menu: QMenu) -> None:
        menu = QMenu(_("Open recent"), file_menu)
        file_menu.insertMenu(file_menu.actions()[file_menu.actions().index(self.commands["open"]) + 1], menu)

        def fill() -> None:
            menu.clear()
            for name in self.workspace.settings.recent:
                campaign = campaign_name(Path(name))
                text = f"{campaign} — {name}" if campaign else name
                menu.addAction(literal(text), partial(self.files.open, Path(name)))
            menu.setEnabled(not menu.isEmpty())

        file_menu.aboutToShow.connect(fill)

    def _use_by_name(self, name: str) -> None:
        """Takes up a tool, or enters a mode, by name."""
        for mode in self.modes.values():
            if name == mode.name:
                self._enter(mode)
            for tool in mode.tools:
                if name == tool.name:
                    self._use(mode, tool)

    def _enter(self, mode: WindowMode) -> None:
        self._use(mode, self._last_tool[mode.name])

    def _use(self, mode: WindowMode, tool: Tool) -> None:
        self.mode, self._last_tool[mode.name] = mode, tool
        self._panels.setCurrentWidget(mode.panel)
        self.tour.follow_mode(mode.name == "play" and tool.panel is None)
        self.status.show_tool_hint(_(tool.hint))
        self.canvas.underlay = mode.underlay
        self.canvas.renderer.lay_over(mode.shading)
        self.canvas.use(tool)
        self._refresh()

    def _fit_panel(self) -> None:
        """Gives the panel the width that it needs whenever that changes. In between, the GM may widen it."""
        if not self.dock.isVisible():
            return
        width = self.mode.panel_width(self._pages.width() + self.dock.width())
        if width != self._panel_width:
            self._panel_width = width
            self.dock.setMinimumWidth(width)
            self.resizeDocks([self.dock], [width], Qt.Orientation.Horizontal)

    def _show_autosave_trouble(self, cause: str) -> None:
        if cause:
            text = _(
                "Autosave is not working, so a crash would lose your unsaved changes. Masume keeps trying."
            )
            self.alerts.tell("autosave", text, cause, (_("Save now"), self.files.save_all), closable=False)
        else:
            self.alerts.clear("autosave")
            self.workspace.notify(_("Autosave is working again."))

    def _follow_history(self) -> None:
        """Refreshes the window after a change, but not inside a drag, where the menus cannot change."""
        if not self.workspace.document.dragging:
            self._refresh_once()

    def _follow_selection(self) -> None:
        """Refreshes the window, unless the selection came with a change that it is about to hear of."""
        if self.workspace.map is self._map_shown:
            self._refresh_once()
        else:
            self._soon.ask()

    def _refresh_once(self) -> None:
        """Leaves the refresh until the running menu action has ended, or has opened a dialog."""
        if self.commands.running:
            self._soon.ask()
        else:
            self._refresh()

    def _uncover_board_question(self) -> None:
        """Puts an import's report away, since it would lie over the question of what the players may see."""
        if self.board.withheld is self.workspace.tab and (report := found_card(self.workspace)):
            report.set_shown(False)

    def _refresh(self) -> None:
        workspace, document = self.workspace, self.workspace.document
        self._soon.cancel()
        self._map_shown = workspace.map
        self.commands.refresh(workspace.has_map, self.mode.name)
        undo, redo = document.undo_label, document.redo_label
        self.commands["undo"].setText(literal(_("Undo: {step}").format(step=undo)) if undo else _("Undo"))
        self.commands["redo"].setText(literal(_("Redo: {step}").format(step=redo)) if redo else _("Redo"))
        self._pages.setCurrentWidget(self.canvas if workspace.has_map else self.home_page)
        self.dock.setVisible(workspace.has_map)
        self._fit_panel()
        self.toolbar.setVisible(workspace.has_map)
        self.toolbar.show_phones(self.phones.status)
        self.toolbar.refresh(self.board.is_open)
        self.tabs.refresh(self.board.tab)
        self.status.refresh()
        self.floor_strip.refresh()
        self.setWindowTitle(_title(workspace.tab) if workspace.has_map else _home_title(self.campaigns))
        self.setWindowModified(document.unsaved)

    def showEvent(self, event: QShowEvent) -> None:
        """Lays the tab bar out again, since one that gained its tabs while hidden does not do so."""
        self.tabs.bar.updateGeometry()
        self._fit_panel()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        is_text = data.hasText() and not data.hasUrls() and self.workspace.has_map
        if is_text or any(url.isLocalFile() for url in data.urls()):
            accept_copy(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        accept_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        accept_copy(event)
        self.activateWindow()
        place = QPointF(self.canvas.mapFrom(self, event.position().toPoint()))
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        art = [path for path in paths if self._is_art(path, event.position())]
        if art and (drop_art := self.modes["draw"].drop_art):
            drop_art(art)
        if self.campaigns.campaign and not self.workspace.has_map:
            self.campaign_files.add_files([path for path in paths if path not in art])
            return
        maps = []
        on_map = self.workspace.has_map and self.canvas.rect().contains(place.toPoint())
        pointer = self.canvas.pointer_at(place, event.modifiers())
        at = pointer.square if on_map else None
        if not event.mimeData().hasUrls():
            import_dialog(self.workspace, at).take(event.mimeData())
        for path in (path for path in paths if path not in art):
            is_picture = path.suffix.lower() in PICTURE_SUFFIXES
            if not (on_map and is_picture and self.canvas.tool.drop_picture(path, pointer)):
                maps.append(path)
        if maps[1:]:
            # They may bring up a question, and the program that they came from waits until the drop returns.
            QTimer.singleShot(0, self, lambda: self.files.open_several(maps, at))
        elif maps:
            self.files.open(maps[0], at)

    def _is_art(self, path: Path, place: QPointF) -> bool:
        """Says whether a drop is for the GM's own art: a folder anywhere, or a picture on the Draw panel."""
        on_panel = (
            self.mode.drop_art and self.dock.isVisible() and self.dock.geometry().contains(place.toPoint())
        )
        is_art_folder = QFileInfo(path).isDir() and campaign_folder_of(path) != path
        return is_art_folder or bool(on_panel and path.suffix.lower() in PICTURE_SUFFIXES)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self.notes.may_close() and self.shutdown.may_close()):
            event.ignore()
            return
        settings = self.workspace.settings
        settings.geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        settings.layout = bytes(self.saveState().toBase64().data()).decode()
        self.workspace.save_settings()
        self.notes.recorder.write()
        self.startup.end()
        self.files.finish()
        self.phones.stop()
        self.board.close()
        self.workspace.render_queues.stop()


def _home_title(campaigns: CampaignStore) -> str:
    return f"{campaigns.campaign.name.replace('[*]', '')}[*] — Masume" if campaigns.campaign else "Masume[*]"


def _title(tab: Tab) -> str:
    """Returns the title, with the file's name if the map has another. Qt marks unsaved work at [*]."""
    file = f" — {tab.path.name}" if tab.path and tab.path.stem != tab.title else ""
    return f"{tab.title}{file}".replace("[*]", "") + "[*] — Masume"
