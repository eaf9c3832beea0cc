import gc

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from masume.gui import theme
from masume.gui.settings import Settings
from support.driver import Driver


@pytest.fixture(scope="session")
def themed(qapp):
    theme.apply(qapp, "dark")
    return qapp


@pytest.fixture
def gm(themed, qtbot):
    """The real window at 1280x720, on its start page."""
    from masume.gui.window.main_window import MainWindow

    window = MainWindow(Settings())
    window.resize(1280, 720)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    yield Driver(window, qtbot)
    while other := QApplication.activePopupWidget() or QApplication.activeModalWidget():
        other.close()
    for tab in window.workspace.tabs:
        tab.document.mark_saved()
    window.close()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    # Qt objects must not be collected later on a worker thread.
    gc.collect()
