"""Counts stalls by turns of the event loop. `released.py` has the released commit use this same file."""

from itertools import pairwise

from PySide6.QtCore import QAbstractEventDispatcher

from . import clock


def counting_by_turns(rig_class):
    """A rig times a gesture together with the turns after it, between which the window would take input.

    This parts that time where each turn begins, but leaves the gesture joined to the first, which paints.
    """

    class ByTurns(rig_class):
        def __init__(self):
            self._turns = []
            super().__init__()
            QAbstractEventDispatcher.instance().awake.connect(lambda: self._turns.append(clock.now()))

        def _stalled(self, seconds):
            end = clock.now()
            turns, self._turns = [each for each in self._turns if each > end - seconds], []
            parts = pairwise([end - seconds, *turns[1:], end])
            super()._stalled(max(later - earlier for earlier, later in parts))

    return ByTurns
