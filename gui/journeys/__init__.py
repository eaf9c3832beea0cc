"""From map to map: arrival points, linked stairs, and sending the party across."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from masume.gui.actions import Addition
from masume.gui.board.link import BoardLink
from masume.gui.workspace import Tab, Workspace


def journeys_addition(
    workspace: Workspace,
    board: BoardLink,
    open_file: Callable[[Path], bool],
    save: Callable[[Tab], bool] | None = None,
    canvas: QWidget | None = None,
) -> Addition:
    return Addition()
