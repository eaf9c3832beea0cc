"""Runs a widget's refresh once, after the event in hand and before the window is next painted."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, Signal


class DeferredCall(QObject):
    """A timer would run after the paint, which would show the widget out of date and then paint again."""

    _asked = Signal()

    def __init__(self, parent: QObject, call: Callable[[], None]) -> None:
        super().__init__(parent)
        self._call, self._is_due = call, False
        self._asked.connect(self.run_if_due, Qt.ConnectionType.QueuedConnection)

    def ask(self) -> None:
        if not self._is_due:
            self._is_due = True
            self._asked.emit()

    def cancel(self) -> None:
        self._is_due = False

    def run_if_due(self) -> None:
        if self._is_due:
            self._is_due = False
            self._call()
            # A layout that is asked for now, or a newly shown widget, would otherwise have a second paint.
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateLater)
