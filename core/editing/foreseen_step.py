"""A step that the GM seems about to take is worked out beforehand, a piece at a time."""

from collections.abc import Iterator

from masume.core.model.map import Map
from masume.core.model.step_result import StepResult
from masume.core.vision.players_copy import PlayersCopy
from masume.core.vision.sightings import Vision, working_out_vision


class ForeseenStep:
    """This is what the party would see of one step. It is used only if that very step is then taken."""

    def __init__(self, before: Vision, step: StepResult, on_board: bool, copier: PlayersCopy) -> None:
        self._before, self._step, self._on_board = before, step, on_board
        self.vision: Vision | None = None
        self.players_map: Map | None = None
        self.pieces = self._work_out(copier)
        """Each `next` does a piece of the work."""

    def _work_out(self, copier: PlayersCopy) -> Iterator[None]:
        vision = self.vision = yield from working_out_vision(self._before, self._step, self._on_board)
        yield
        self.players_map = copier.of_vision(vision)
        yield

    def vision_after(self, before: Vision, step: StepResult, on_board: bool) -> Vision | None:
        """Returns the vision after a step if that is the foreseen one, and finishes it if need be."""
        if before is not self._before or on_board != self._on_board or step != self._step:
            return None
        if self.vision is None:
            for _piece in self.pieces:
                if self.vision:
                    break
        return self.vision
