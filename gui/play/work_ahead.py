"""Works out, while the pointer rests, the door or the move that a click would then submit."""

from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QImage, QPainter

from masume.core.game.action import Action
from masume.core.model.floors import floor_view
from masume.core.play.preview import Focus, TacticalPreview
from masume.core.vision.seen_floors import seen_floors
from masume.gui.play.controller import PlayController
from masume.gui.render.overlays import paint_range

_REST_MS = 60


class WorkAhead(QObject):
    """This does the work in short pieces, between which the window answers. It changes and shows nothing."""

    def __init__(self, controller: PlayController) -> None:
        super().__init__(controller)
        self._controller = controller
        self._action: Action | None = None
        self._pieces: Iterator[None] = iter(())
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._do_a_piece)
        for signal in (controller.workspace.changed, controller.workspace.switched):
            signal.connect(lambda: self.expect(None))

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def expect(self, action: Action | None) -> None:
        """Says what a click would submit. Each call puts the work off until the pointer has rested again."""
        if action != self._action:
            self._action, self._pieces = action, self._work(action) if action else iter(())
        if action:
            self._timer.start(_REST_MS)
        else:
            self._timer.stop()

    def _do_a_piece(self) -> None:
        with self._controller.workspace.render_queues.paused():
            for _piece in self._pieces:
                self._timer.start(0)
                break

    def _work(self, action: Action) -> Iterator[None]:
        workspace = self._controller.workspace
        foreseen = workspace.tab.game.foresee(action)
        if foreseen is None:
            return
        yield
        # `yield from` would close the pieces when this is dropped, and a click may still want to finish them.
        for _piece in foreseen.pieces:
            yield
        if foreseen.players_map:
            workspace.foreseen.emit(foreseen.players_map)
            yield
        if vision := foreseen.vision:
            floor, seen = workspace.floor, seen_floors(vision.map)
            if foreseen.players_map and floor in seen:
                fog = floor_view(foreseen.players_map, seen.index(floor)).fog
                self._controller.shading.foresee(
                    vision.referee.on(floor), fog, self._controller.canvas.camera
                )
                yield
            # The referee keeps the steps that it prices.
            preview = TacticalPreview().consider(vision.referee, Focus(workspace.focus.token))
            # Painting the range on a scrap works out all that the canvas will need of it.
            scrap = QImage(1, 1, QImage.Format.Format_RGB32)
            with QPainter(scrap) as painter:
                paint_range(painter, self._controller.canvas.camera, preview, workspace.floor)
            self._controller.foreseen_preview = preview
