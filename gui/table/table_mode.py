"""Holds what the GM has decided for every seat at once."""

from dataclasses import dataclass, field
from typing import Literal

from masume.core.game.game import Game
from masume.core.table.unseen_turn import UnseenTurn
from masume.gui.table.board_frames import Frame


@dataclass
class TableMode:
    """This says which game the seats are shown, and whether they may act in it."""

    game: Game | None = None
    blackout: bool = False
    frozen: bool = False
    paused: bool = False
    approving_moves: bool = False
    frame: Frame | None = None
    """Every browser that is a board shows this."""
    unseen_turn: UnseenTurn = field(default_factory=UnseenTurn)
    """While this withholds, no device is sent a state or a reply, as if the network were slow."""

    @property
    def name(self) -> Literal["playing", "paused", "frozen", "dark"]:
        if self.game is None or self.blackout:
            return "dark"
        return "frozen" if self.frozen else "paused" if self.paused else "playing"

    @property
    def live_game(self) -> Game | None:
        """Returns the game, unless its changes are being kept from the players."""
        return self.game if self.name in ("playing", "paused") else None
