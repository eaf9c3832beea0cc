"""A tool is one class. It takes map coordinates, so it can be tested without a window."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QMenu, QWidget

from masume.core.model.grid import Spot, Square, square_at
from masume.core.model.tokens import Token
from masume.gui.render.camera import Camera
from masume.gui.workspace import Workspace

TokenMenuFiller = Callable[[QMenu, Token], None]


@dataclass(frozen=True)
class Pointer:
    spot: Spot
    pressed: bool = False
    """Whether the left button is down."""
    shift: bool = False
    ctrl: bool = False
    alt: bool = False
    scale: float = 48
    """Pixels a square, for tolerances that should feel the same at any zoom."""

    @property
    def square(self) -> Square:
        """It may be off the map."""
        return square_at(self.spot)


class Tool:
    """The canvas repaints after each event that it passes on."""

    name: ClassVar[str]
    label: ClassVar[str]
    """Marked with `N_`, as `hint` is."""
    hint: ClassVar[str]
    icon: ClassVar[str]
    shortcut: ClassVar[str]
    cursor: Qt.CursorShape = Qt.CursorShape.CrossCursor
    panel: QWidget | None = None
    """Its options, shown beside the map while it is in hand."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def activate(self) -> None:
        """It became the tool in hand."""

    def deactivate(self) -> None:
        """It is put down, or another map comes to the front. Any drag has been cancelled."""

    def press(self, pointer: Pointer) -> None:
        """The left button went down."""

    def move(self, pointer: Pointer) -> None:
        """The pointer moved, or a modifier key changed, with or without the button."""

    def release(self, pointer: Pointer) -> None:
        """The left button came up. It also comes after a drag that was cancelled."""

    def double_click(self, pointer: Pointer) -> None:
        self.press(pointer)

    def leave(self) -> None:
        """The pointer left the canvas."""

    def key(self, event: QKeyEvent) -> bool:
        """Returns whether it used the key."""
        return False

    def cancel(self) -> bool:
        """Esc: drop whatever is under way, and return whether anything was."""
        return False

    def fill_menu(self, menu: QMenu, pointer: Pointer) -> None:
        """A right click. The menu shows only if something is put in it."""

    def drop_picture(self, path: Path, pointer: Pointer) -> bool:
        """A picture was dropped on the map. If no use is made of it, it opens as a map of its own."""
        return False

    def paint_under(self, painter: QPainter, camera: Camera) -> None:
        """Over the ground and under the tokens, in the view's pixels."""

    def paint(self, painter: QPainter, camera: Camera) -> None:
        """Over the tokens."""
