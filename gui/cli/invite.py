"""This module is `masume play --invite`, which serves a table while it reads its script."""

import io
import sys
import threading
from collections.abc import Callable
from typing import cast

from PySide6.QtCore import QEventLoop, QObject, Qt, Signal

from masume.core.game.game import Game
from masume.core.game.script import line_refused
from masume.core.i18n import _
from masume.gui.app import start_without_display
from masume.gui.cli.json_lines import answer_one_line, input_lines
from masume.gui.cli.output import print_json, warn
from masume.gui.jobs import start_job
from masume.gui.render.render_queue import RenderQueues
from masume.gui.safety.signals import handling_end_signals
from masume.gui.table.host import TableHost
from masume.gui.table.script_board import ScriptBoard
from masume.gui.table.table_script import TableScript


class _InputReader(QObject):
    """The reader waits for standard input on a thread, and has each line answered on the GUI thread."""

    ended = Signal()
    _line_read = Signal(object)

    def __init__(self, answer: Callable[[bytes], None]) -> None:
        super().__init__()
        self._answer, self._answered = answer, threading.Semaphore(0)
        self._line_read.connect(self._answer_line, Qt.ConnectionType.QueuedConnection)

    def start(self) -> None:
        # After Ctrl+C, Python would abort on closing a standard input that a thread is still waiting for.
        stream = cast(io.TextIOWrapper, sys.stdin).detach()
        start_job(lambda: self._read(cast(io.BufferedIOBase, stream)))

    def _read(self, stream: io.BufferedIOBase) -> None:
        try:
            for line in input_lines(stream):
                self._line_read.emit(line)
                self._answered.acquire()
        finally:
            self.ended.emit()

    def _answer_line(self, line: bytes) -> None:
        try:
            self._answer(line)
        finally:
            self._answered.release()


def serve_table(game: Game, address: str, port: int | None) -> None:
    """Serves the game until the input ends or the program is told to stop."""
    start_without_display()
    queues, loop = RenderQueues(), QEventLoop()
    host = TableHost(queues)
    board = ScriptBoard(host, queues, game)
    script = TableScript(host, board, game, print_json)
    reader = _InputReader(lambda line: answer_one_line(line, script.answer_line, line_refused))
    reader.ended.connect(loop.quit, Qt.ConnectionType.QueuedConnection)
    try:
        with handling_end_signals(loop.quit):
            script.begin(host.open(address, port))
            if board.withheld:
                text = _("This map has no fog, so the players see nothing until you send {fog} or {show}.")
                warn(text.format(fog="set-fog-mode", show="show-anyway"))
            reader.start()
            loop.exec()
    finally:
        host.close()
        queues.stop()
