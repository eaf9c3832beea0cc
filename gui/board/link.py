"""Keeps the players' window in step with the map in front."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from masume.core.i18n import _
from masume.core.rules.advice import Focus
from masume.gui.actions import Action, Addition
from masume.gui.board.player_window import PlayerWindow
from masume.gui.canvas.canvas import Canvas
from masume.gui.workspace import Tab, Workspace


class BoardLink(QObject):
    """The board stays on the map that it was opened on, so that the GM can look at another in private."""

    def __init__(
        self, workspace: Workspace, gms_window: QWidget, canvas: Canvas, toggled: Callable[[], None]
    ) -> None:
        super().__init__(gms_window)
        self._workspace, self._gms_window, self._toggled = workspace, gms_window, toggled
        self.window: PlayerWindow | None = None
        self.tab: Tab | None = None
        workspace.changed.connect(self._follow)
        workspace.switched.connect(self._follow)
        workspace.focus_changed.connect(self._follow)
        application = QGuiApplication.instance()
        if isinstance(application, QGuiApplication):
            application.screenRemoved.connect(self._unplugged)

    def addition(self) -> Addition:
        toggle = Action(
            "player-view",
            "players",
            _("Player view"),
            self.toggle,
            "F5",
            "mdi6.monitor",
            "board",
            lambda: self.showing_this_map,
        )
        return Addition([toggle])

    @property
    def showing_this_map(self) -> bool:
        return self.tab is self._workspace.tab

    def toggle(self) -> None:
        """Show the map in front to the players, or close their window if it already shows it."""
        if self.showing_this_map:
            self.close()
        else:
            self.show(self._workspace.tab)

    def show(self, tab: Tab) -> None:
        """Put this map on the board, which opens if it is closed."""
        self.tab = tab
        if self.window is None:
            self.window = PlayerWindow(self._workspace.studios, self.tab.document.players_map)
            self.window.closed.connect(self._forget)
            self.window.open_away_from(self._gms_window.screen())
        self._follow()
        self.window.aim(None)

    def remembered(self) -> dict[str, Any]:
        """What `restore` needs to reopen the board on `tab`, as JSON values. Empty while it is closed."""
        return {"open": True} if self.window else {}

    def restore(self, tab: Tab, state: Mapping[str, Any]) -> None:
        """Reopen the board as it was."""
        if state:
            self.show(tab)

    def close(self) -> None:
        if self.window:
            self.window.close()

    def _unplugged(self, _screen: QScreen) -> None:
        """A full-screen board must not land on top of the GM's work."""
        if self.window and self.window.isFullScreen() and self.window.screen() is self._gms_window.screen():
            self.close()

    def _forget(self) -> None:
        if self.window:
            self.window.deleteLater()
        self.window = self.tab = None
        self._toggled()

    def _follow(self) -> None:
        if self.window and self.tab:
            if self.tab not in self._workspace.tabs:
                self.close()
                return
            if (copy := self.tab.document.players_map) is not self.window.renderer.map:
                self.window.follow(copy)
            self.window.attend(self._workspace.focus if self.showing_this_map else Focus())
