"""Puts both windows where `screens` says, as displays come and go."""

import math
import time

from PySide6.QtCore import QObject, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QScreen, QWindow
from PySide6.QtWidgets import QApplication, QWidget

from masume.core.i18n import _
from masume.core.model.grid import Rect
from masume.gui.board import screens
from masume.gui.board.player_window import PlayerWindow
from masume.gui.board.preferences import Preferences
from masume.gui.board.screens import Arrangement, Display, Seating

_SETTLE_MS = 700
_OVERHANG = 16
"""The pixels by which the GM's window may reach under the board."""
_SHAKEN_S = 3
"""For so long after a display came or went, a window that moves was moved by the system and not by the GM."""


def _display(screen: QScreen) -> Display:
    make = " ".join(filter(None, (screen.manufacturer(), screen.model(), screen.serialNumber())))
    inches = math.hypot(*screen.physicalSize().toTuple()) / screens.MM_AN_INCH
    return Display(screen.name(), _rect(screen.geometry()), screen.devicePixelRatio(), make, inches)


def _rect(box: QRect) -> Rect:
    return Rect(box.x(), box.y(), box.width(), box.height())


def connected() -> list[Display]:
    return [_display(screen) for screen in QGuiApplication.screens()]


def _screen(display: Display) -> QScreen | None:
    return next((screen for screen in QGuiApplication.screens() if _display(screen) == display), None)


def _display_of(window: QWidget) -> Display:
    """By its place, since Qt's word lags when displays shift; but Wayland tells no places."""
    placed = not QGuiApplication.platformName().startswith("wayland")
    found = screens.display_at(connected(), _rect(window.geometry())) if placed else None
    return found or _display(window.screen())


def _send(window: QWidget, display: Display) -> None:
    """To the middle of a display, at the size that it had if that fits."""
    state, screen = window.windowState() & ~Qt.WindowState.WindowMinimized, _screen(display)
    room = screen.availableGeometry() if screen else QRect(*display.area)
    window.setWindowState(Qt.WindowState.WindowNoState)
    box = QRect(room.topLeft(), window.size().boundedTo(room.adjusted(0, 0, -8, -48).size()))
    box.moveCenter(room.center())
    if screen and (handle := window.windowHandle()):
        # Or the place would be scaled by the density of the display that it leaves.
        handle.setScreen(screen)
    window.setGeometry(box)
    window.setWindowState(state)


class Placer(QObject):
    changed = Signal()
    noticed = Signal(str)

    def __init__(self, gms_window: QWidget, preferences: Preferences) -> None:
        super().__init__(gms_window)
        self._gms_window, self._preferences = gms_window, preferences
        self._board: PlayerWindow | None = None
        self._seating = Seating("")
        self._arrangement = Arrangement(None, None)
        self._shaken_until = 0.0
        self._gms_hidden = False
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle.timeout.connect(self._settled)
        application = QGuiApplication.instance()
        if isinstance(application, QGuiApplication):
            application.screenAdded.connect(self._watch)
            application.screenAdded.connect(self.replugged)
            application.screenRemoved.connect(self.replugged)
            application.focusWindowChanged.connect(self._fetch_stray)
        for screen in QGuiApplication.screens():
            self._watch(screen)

    def _watch(self, screen: QScreen) -> None:
        screen.geometryChanged.connect(self.replugged)

    @property
    def gms_display(self) -> Display:
        return _display_of(self._gms_window)

    @property
    def players_display(self) -> Display | None:
        """The one that the board fills, or would fill if it were opened now."""
        if self._board:
            return self._arrangement.players
        return screens.arrange(self._fresh_seating(), connected()).players

    @property
    def display(self) -> Display:
        """The one that the board is on, or would be."""
        return self.players_display or _display_of(self._board or self._gms_window)

    @property
    def waiting(self) -> bool:
        """The board is open, but its display is unplugged."""
        return bool(self._board and self._seating.players and not self._arrangement.players)

    def _fresh_seating(self) -> Seating:
        return screens.seat(connected(), self.gms_display.key, self._preferences.now.display)

    def open(self, board: PlayerWindow) -> None:
        self._board = board
        if handle := self._gms_window.windowHandle():
            handle.screenChanged.connect(self.moved, Qt.ConnectionType.UniqueConnection)
        self.choose()

    def choose(self) -> None:
        """Seat the board afresh, by the preferences."""
        if self._board:
            self._seating = self._fresh_seating()
            self._arrange()
            self._settle.start()
        self.changed.emit()

    def close(self) -> None:
        self._board = None
        self._settle.stop()
        self._hide_gms(False)

    def replugged(self) -> None:
        """A display came, went or changed. Systems go on moving windows for a while, so it is done twice."""
        if self._board:
            self._shaken_until, was_waiting = time.monotonic() + _SHAKEN_S, self.waiting
            self._seating = screens.reseat(self._seating, connected(), self._preferences.now.display)
            self._arrange()
            self._settle.start()
            if self.waiting and not was_waiting:
                self.noticed.emit(_("The players' display is unplugged. The board comes back with it."))
        self.changed.emit()

    def moved(self) -> None:
        """A window is on another display now."""
        if self._board:
            self._settle.start()

    def _settled(self) -> None:
        here, (gms, players) = self.gms_display, self._arrangement
        if not players and not self.waiting:
            self._seating = Seating(here.key)
        elif here != gms and not self._gms_hidden and time.monotonic() > self._shaken_until:
            if here in screens.spare(connected(), players):
                self._seating = self._seating._replace(gms=here.key)
            else:
                self.noticed.emit(_("That display is the players'. Close the player view to work there."))
        self._arrange()
        self.changed.emit()

    def _arrange(self) -> None:
        if not (board := self._board):
            return
        self._arrangement = gms, players = screens.arrange(self._seating, connected())
        # The GM's window goes first, since the board uncovers its display for a moment as it moves.
        covered = players and players.area.grown(-_OVERHANG).overlaps(_rect(self._gms_window.geometry()))
        if gms and self._seating.players and (covered or not gms.area.overlaps(self.gms_display.area)):
            _send(self._gms_window, gms)
        self._hide_gms(gms is None and players is not None, gms)
        if players:
            board.fill(players, _screen(players))
        elif self.waiting:
            board.hide()
        elif not board.is_plain:
            board.become_plain()
            if gms:
                _send(board, gms)
            board.setVisible(True)
        for window in QApplication.topLevelWidgets():
            self._fetch(window)

    def _hide_gms(self, hidden: bool, home: Display | None = None) -> None:
        """The board stays on top, so the GM's window is covered even before it is minimised."""
        window, minimised = self._gms_window, Qt.WindowState.WindowMinimized
        if hidden:
            window.setWindowState(window.windowState() | minimised)
        elif self._gms_hidden:
            window.setWindowState(window.windowState() & ~minimised)
            if home:
                _send(window, home)
        self._gms_hidden = hidden
        if self._board:
            self._board.set_alone(hidden)

    def _fetch_stray(self, _focused: QWindow | None) -> None:
        if self._board and (window := QApplication.activeWindow()):
            self._fetch(window)

    def _fetch(self, window: QWidget) -> None:
        """A dialog that lies on the players' display goes to the GM's."""
        gms, players = self._arrangement
        ours = window is self._board or window is self._gms_window
        dialog = window.windowType() in (Qt.WindowType.Window, Qt.WindowType.Dialog, Qt.WindowType.Tool)
        if gms and players and dialog and not ours and window.isVisible() and _display_of(window) == players:
            _send(window, gms)
