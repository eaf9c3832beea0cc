"""Leads a new GM through a move, an attack and the players' board, with a few hints beside the map."""

from typing import NamedTuple

from PySide6.QtWidgets import QFrame, QWidget

from masume.core.editing.patch import Items, Patch
from masume.core.i18n import N_, _
from masume.core.model.message import LogEntry
from masume.gui.player_view.controller import BoardController
from masume.gui.widgets import button, column, configured, icon_button, label, row
from masume.gui.workspace import Tab, Workspace


class Hint(NamedTuple):
    """A hint is one step of the tour."""

    text: str
    codes: tuple[str, ...] = ()
    """It has been followed when the log gains a line whose code begins so."""


HINTS = (
    Hint(
        N_("Drag one of the party, the tokens with a blue ring. The outline is how far it can go."),
        ("move.moves", "move.placed"),
    ),
    Hint(
        N_("With it selected, point at a red enemy. The card explains the cover; click a weapon to attack."),
        ("attack.", "check.rolls"),
    ),
    Hint(
        N_("Start fight puts everyone in order. The same button then ends each turn."),
        ("fight.round",),
    ),
    Hint(N_("Player view, or F5, opens the players' board. It shows nothing that they may not know.")),
    Hint(N_("That is all. Ctrl+Z takes anything back, Draw changes the map, and Ctrl+K finds any command.")),
)
_BOARD = 3


class Tour(QWidget):
    """The tour shows one hint at a time, and goes on to the next once that has been followed."""

    def __init__(self, workspace: Workspace, board: BoardController) -> None:
        super().__init__()
        self._workspace, self._board = workspace, board
        self.step: int | None = None
        self._tab: Tab | None = None
        self._playing = True
        self._count, self.text = configured(label(role="heading"), minimumWidth=28), label(wrap=True)
        self._next = button("", lambda: self._go((self.step or 0) + 1), small=True)
        strip = configured(QFrame(), role="card", objectName="hint")
        dismiss = icon_button("mdi6.close", _("Dismiss the hints"), lambda: self._go(len(HINTS)))
        strip.setLayout(column(self.text, row(self._count, None, self._next, dismiss), margin=8, spacing=2))
        self.setLayout(row(strip, margin=4))
        self.hide()
        workspace.changed.connect(self._follow)
        workspace.switched.connect(self._show)
        board.changed.connect(self._follow_board)

    def begin(self) -> None:
        """Starts the tour on the map that is in front, or on the first that comes."""
        self._tab = None
        self._go(0)

    def follow_mode(self, playing: bool) -> None:
        self._playing = playing
        self._show()

    def _go(self, step: int) -> None:
        self.step = step if step < len(HINTS) else None
        self._show()

    def _show(self) -> None:
        if self._tab is None and self._workspace.has_map:
            self._tab = self._workspace.tab
        self.setVisible(self.step is not None and self._playing and self._workspace.tab is self._tab)
        if self.step is not None:
            self._count.setText(f"{self.step + 1}/{len(HINTS)}")
            self.text.setText(_(HINTS[self.step].text))
            self._next.setText(_("Next") if self.step + 1 < len(HINTS) else _("Done"))

    def _follow(self, patch: Patch) -> None:
        if self.step is not None and self.isVisible():
            added = (
                each
                for change in patch.changes
                if isinstance(change, Items)
                for each in change.after.values()
            )
            if any(
                isinstance(each, LogEntry) and each.message.code.startswith(HINTS[self.step].codes)
                for each in added
            ):
                self._go(self.step + 1)

    def _follow_board(self) -> None:
        if self.step == _BOARD and self._board.tab:
            self._go(_BOARD + 1)
