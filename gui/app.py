"""Starts Qt, with a window or without one."""

import gc
import os
import sys
from collections.abc import Sequence
from functools import partial
from importlib import resources
from pathlib import Path

from PySide6.QtCore import QEvent, QLibraryInfo, QLocale, Qt, QTranslator, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication, QWidget

from masume.core import i18n
from masume.core.errors import Refusal
from masume.core.formats.files import uncollected
from masume.core.formats.loaded import ImportChoices
from masume.core.i18n import _
from masume.gui import theme
from masume.gui.file_dialogs import first_sample
from masume.gui.safety.log import log_crashes
from masume.gui.safety.signals import handling_end_signals
from masume.gui.settings import Settings


class Application(QApplication):
    """The application also hears of files that the system asks it to open."""

    file_wanted = Signal(object)
    """The `Path` of a double-clicked file, which macOS gives as an event and not as an argument."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_wanted.emit(Path(event.file()))
            return True
        return super().event(event)


def _application(*arguments: str) -> QApplication:
    running = QApplication.instance()
    return running if isinstance(running, QApplication) else Application(["masume", *arguments])


def start_without_display() -> None:
    """Starts Qt offscreen, except on Windows, which always has a display and finds no fonts offscreen."""
    theme.apply(_application(*([] if sys.platform == "win32" else ["-platform", "offscreen"])), "dark")


def desktop_language() -> str:
    return i18n.system_language(next(iter(QLocale.system().uiLanguages()), ""))


def run(paths: Sequence[Path], choices: ImportChoices | None = None) -> int:
    """Runs the window, and returns the exit status. `choices` are for those of `paths` that are imports."""
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        raise Refusal(_("There is no display to open a window on."))
    settings = Settings.load()
    i18n.set_language(settings.language or desktop_language())
    if settings.scale != 100:
        os.environ.setdefault("QT_SCALE_FACTOR", str(settings.scale / 100))
    application = _application()
    application.setApplicationName("Masume")
    application.setDesktopFileName("masume")
    application.setWindowIcon(QIcon(str(resources.files("masume.assets").joinpath("icon.svg"))))
    translator = QTranslator(application)
    if translator.load(
        f"qtbase_{i18n.language()}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    ):
        application.installTranslator(translator)
    theme.apply(application, settings.theme)
    with uncollected():
        from masume.gui.interpreter_tuning import tune_interpreter
        from masume.gui.window.main_window import MainWindow

        window = MainWindow(settings)
        gc.freeze()
    tune_interpreter(window.workspace)
    application.commitDataRequest.connect(window.shutdown.log_out, Qt.ConnectionType.DirectConnection)
    if isinstance(application, Application):
        application.file_wanted.connect(window.startup.open)
    log_crashes()
    with window.faults.caught(), handling_end_signals(partial(_leave, window)):
        if not (settings.welcomed or paths or settings.recent):
            settings.welcomed, paths = True, [first_sample()]
            window.workspace.save_settings()
            window.tour.begin()
        window.startup.begin(paths, choices)
        if settings.problem:
            window.workspace.notify(settings.problem)
        # A signal may have closed the window already, while a file was being opened.
        return 0 if window.startup.ended else application.exec()


def _leave(window: QWidget) -> None:
    """Closes the window and ends the program, which an open menu or dialog would keep running."""
    while popup := QApplication.activePopupWidget():
        popup.hide()
    if window.close():
        QApplication.exit()
