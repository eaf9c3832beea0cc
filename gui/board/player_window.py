"""The second window. It is handed the players' copy of a map, and never the GM's."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QGuiApplication, QMouseEvent, QScreen

from masume.core.i18n import _
from masume.core.model.map import Map
from masume.gui.canvas.map_view import MapView
from masume.gui.render.fog import NIGHT
from masume.gui.render.renderer import look_of
from masume.gui.render.studio import Studios

ScreenT = TypeVar("ScreenT")


def players_screen(screens: Sequence[ScreenT], gms: ScreenT) -> ScreenT | None:
    """A display that the GM is not using, if there is one."""
    return next((screen for screen in screens if screen is not gms), None)


class PlayerWindow(MapView):
    closed = Signal()

    def __init__(self, studios: Studios, players_map: Map) -> None:
        super().__init__(studios, players_map, NIGHT)
        self.setWindowTitle(_("Masume player view"))
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setWindowFlag(Qt.WindowType.WindowDoesNotAcceptFocus)
        self.resize(960, 600)
        self.follow(players_map)

    def follow(self, players_map: Map) -> None:
        self.renderer.show(players_map, replace(look_of(players_map, rules_overlay=False), grid=True))
        self.update()

    def open_away_from(self, gms: QScreen) -> None:
        if screen := players_screen(QGuiApplication.screens(), gms):
            self.setScreen(screen)
            self.setGeometry(screen.geometry())
            self.showFullScreen()
        else:
            self.showNormal()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.aim(None)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()
