"""The second window. It is handed the players' copy of a map, and never the GM's."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QGuiApplication, QMouseEvent, QPainter, QScreen

from masume.core.i18n import _
from masume.core.model.map import Map
from masume.core.rules.advice import Advice, Focus
from masume.core.rules.players import shows_moves
from masume.core.rules.referee import Referee
from masume.gui.canvas.map_view import MapView
from masume.gui.render import overlays
from masume.gui.render.camera import Camera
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
        self.advice = Advice()
        self._referee, self._focus = Referee(players_map), Focus()
        self.follow(players_map)

    def attend(self, focus: Focus) -> None:
        """The range, the route and the sight line are found afresh on the players' copy."""
        self._focus = focus
        self.update()

    def paint_pieces(self, painter: QPainter, camera: Camera) -> None:
        map_ = self.renderer.map
        token = map_.tokens.get(self._focus.token or "")
        self.advice.consider(self._referee.at(map_), self._focus if token and shows_moves(token) else Focus())
        overlays.paint_ground(painter, camera, self.advice)
        overlays.paint_range(painter, camera, self.advice)
        super().paint_pieces(painter, camera)
        overlays.paint_route(painter, camera, self.advice)
        overlays.paint_sight(painter, camera, self.advice, captioned=True)

    def follow(self, players_map: Map) -> None:
        self.renderer.show(players_map, replace(look_of(players_map, rules_overlay=False), grid=True))
        self.update()

    def open_away_from(self, gms: QScreen) -> None:
        if screen := players_screen(QGuiApplication.screens(), gms):
            self.setScreen(screen)
            self.setGeometry(screen.geometry())
            # `showFullScreen` would also ask for the keyboard.
            self.setWindowState(Qt.WindowState.WindowFullScreen)
            self.setVisible(True)
        else:
            self.showNormal()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.aim(None)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()
