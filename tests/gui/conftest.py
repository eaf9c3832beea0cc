import gc
from functools import partial

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from masume.core import i18n
from masume.gui import theme
from masume.gui.render.caches import ArtCache
from masume.gui.settings import Settings
from masume.gui.table import addresses
from masume.gui.window.main_window import MainWindow
from masume.gui.window.start_page import StartPage
from support.driver import Driver


@pytest.fixture(scope="session")
def themed(qapp):
    theme.apply(qapp, "dark")
    return qapp


@pytest.fixture(autouse=True, scope="session")
def shared_art_cache():
    """Makes every window and export use one cache of art, which is keyed by content and slow to fill."""
    parts = vars(ArtCache())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ArtCache, "__init__", lambda cache, pause=None: vars(cache).update(parts))
        patch.setattr(ArtCache, "limit", lambda cache, *sizes: None)
        yield


@pytest.fixture
def qtbot(qtbot):
    """Makes each wait last up to a minute, so that a busy machine fails no test."""
    for name in ("waitUntil", "waitActive", "waitExposed", "waitSignal"):
        setattr(qtbot, name, partial(getattr(qtbot, name), timeout=60_000))
    return qtbot


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    """Hides this computer's networks, so that Invite listens on loopback alone."""
    monkeypatch.setattr(addresses, "network_addresses", list)


@pytest.fixture
def language(request):
    """Sets English, unless a test gives another as an indirect parameter."""
    before = i18n.language()
    i18n.set_language(getattr(request, "param", "en"))
    yield i18n.language()
    i18n.set_language(before)


@pytest.fixture
def new_window(themed, language, qtbot):
    """Makes the driver of another real window, not yet shown. They share one user's folder."""
    windows = []
    # Whatever has outlived the earlier tests is set aside, so that no later collection has to walk it.
    gc.collect()
    gc.freeze()

    def make(settings=None):
        if settings is None:
            settings = Settings()
            settings.rule_preset = "placement"  # So that the one-time question is not asked.
        windows.append(window := MainWindow(settings))
        window.resize(1280, 720)
        return Driver(window, qtbot)

    yield make
    # Closing an edited dialog would ask whether to discard the edits, so each is hidden instead.
    while other := QApplication.activePopupWidget() or QApplication.activeModalWidget():
        other.hide()
    while windows:
        window = windows.pop()
        for tab in window.workspace.tabs:
            tab.path = tab.source = None
            tab.document.mark_saved()
        window.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    # Qt objects must not be collected later on a worker thread.
    gc.collect()


@pytest.fixture
def gm(new_window, qtbot, monkeypatch, request):
    """Shows the real window at 1280x720. Its start page lists the samples only in a test marked so."""
    if not request.node.get_closest_marker("start_page_samples"):
        monkeypatch.setattr(StartPage, "_add_samples", lambda page: None)
    driver = new_window()
    with qtbot.waitActive(driver.window):
        driver.window.show()
        driver.window.activateWindow()
    return driver
