"""Shows one game to the phones where there is no window, as the board would."""

from PySide6.QtCore import QObject, Signal

from masume.core.editing.patch import Patch
from masume.core.editing.undo_guard import UndoGuard
from masume.core.game.game import Game
from masume.gui.player_view.framing import FRAME_METRICS, CameraPreset
from masume.gui.player_view.player_scene import PlayerScene
from masume.gui.player_view.preferences import BoardOptions
from masume.gui.render.render_queue import RenderQueues
from masume.gui.table.host import TableHost


class ScriptBoard(QObject):
    """This board keeps the table dark wherever the window's would: without fog chosen, or after an undo
    that bares a secret.
    """

    withheld_changed = Signal()

    def __init__(self, host: TableHost, render_queues: RenderQueues, game: Game) -> None:
        super().__init__(host)
        self._host, self._game = host, game
        self._guard = UndoGuard(game.document)
        self._guard.board_is_open = True
        self._fog_accepted = self._blackout = self._frozen = self._begun = False
        self._was_withheld = self.withheld
        self.scene = PlayerScene(render_queues, BoardOptions(), self)
        self.scene.fit_to(FRAME_METRICS, BoardOptions())
        host.use_scene(self.scene)
        game.document.settled_listeners.append(self._stepped)
        self._follow()

    @property
    def withheld(self) -> str:
        """Returns `fog` or `undo` if the table stays dark until the GM has answered, and else nothing."""
        if self._guard.asks_for_fog and not self._fog_accepted:
            return "fog"
        return "undo" if self._guard.bared else ""

    def show_anyway(self) -> None:
        """Lets the players see what was withheld."""
        self._guard.accept_fog()
        self._guard.accept_secrets()
        self._fog_accepted = self._guard.asks_for_fog
        self._follow()

    def black_out(self, blackout: bool) -> None:
        self._blackout = blackout
        self._follow()

    def freeze(self, frozen: bool) -> None:
        self._frozen = frozen
        self._follow()

    def _stepped(self, _patch: Patch) -> None:
        self._fog_accepted &= self._guard.asks_for_fog
        self._follow()

    def _follow(self) -> None:
        document, withheld = self._game.document, self.withheld
        dark = self._blackout or bool(withheld)
        document.on_board = not withheld
        self.scene.black_out(dark)
        if not (withheld or self._frozen):
            copy = document.players_map
            if self._begun:
                self.scene.follow(copy, jumped=copy.tokens)
            else:
                self.scene.begin(copy, CameraPreset())
                self._begun = True
        self._host.present(self._game, blackout=dark, frozen=self._frozen)
        if withheld != self._was_withheld:
            self._was_withheld = withheld
            self.withheld_changed.emit()
