"""Keeps the interpreter's own habits from stalling the window."""

import ctypes
import gc
import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from masume.core.game.action import Action
from masume.core.game.area_actions import ApplyArea, DescribeArea, PlaceArea, RollArea
from masume.core.game.door_actions import SwingDoor
from masume.core.game.health_actions import ChangeHitPoints
from masume.core.game.move_actions import Move
from masume.core.game.turn_actions import EndTurn
from masume.core.game.use_actions import AnswerUse, ApplyUse, UseAbility
from masume.core.rules.dice import is_roll
from masume.gui.jobs import start_job
from masume.gui.workspace import Workspace

_SWITCH_S = 0.0002
"""Art is drawn on a thread. The window waits this long for the interpreter after every call into Qt."""
_M_ARENA_MAX = -8
"""glibc gives each thread a heap of its own unless this is 1, and each keeps its own freed pictures."""
_LOOK_MS = 200
_COLLECTIONS = 700, 10, 100
"""Python's own thresholds, but for that of a full collection, which is the one that can be felt."""
_STEP_MS = 150
"""No garbage is collected for this long after an action begins, by when both windows have shown it."""
_USUAL_ACTIONS: tuple[type[Action], ...] = (
    *(Move, SwingDoor, UseAbility, AnswerUse, ApplyUse, ChangeHitPoints, EndTurn),
    *(PlaceArea, DescribeArea, RollArea, ApplyArea),
)


def tune_interpreter(workspace: Workspace) -> None:
    """Tunes thread switching, the heap and garbage collection, for the life of the program."""
    sys.setswitchinterval(_SWITCH_S)
    if sys.platform == "linux":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    # A full collection would read every wall of every open map. Closing a map is what leaves garbage there.
    workspace.added.connect(lambda _tab: gc.freeze())
    workspace.closed.connect(lambda _tab: gc.unfreeze())
    gc.set_threshold(*_COLLECTIONS)
    _collect_after_steps(workspace)
    timer = QTimer(workspace, interval=_LOOK_MS)
    timer.setObjectName("warm-up")

    unbuilt = list(_USUAL_ACTIONS)

    def warm_up_when_idle() -> None:
        # A file may be being read on a thread, behind its dialog.
        if workspace.render_queues.busy or QApplication.activeModalWidget():
            return
        if len(unbuilt) == len(_USUAL_ACTIONS):
            # The interpreter must not be torn down in the middle of an import.
            start_job(warm_up, finish_before_exit=True)
        # pydantic cannot build a model on one thread while another uses it, so these go here, one at a time.
        unbuilt.pop(0).model_rebuild()
        if not unbuilt:
            timer.stop()

    timer.timeout.connect(warm_up_when_idle)
    # The wait begins once the window is up, so that nothing is loaded beside its first paint.
    QTimer.singleShot(0, timer, timer.start)


def _collect_after_steps(workspace: Workspace) -> None:
    timer = QTimer(workspace, singleShot=True, interval=_STEP_MS)
    timer.timeout.connect(lambda: gc.enable())
    workspace.destroyed.connect(lambda: gc.enable())

    def put_off_collecting() -> None:
        if gc.isenabled():
            gc.disable()
            timer.start()

    workspace.submitting.connect(put_off_collecting)


def warm_up() -> None:
    """Loads what start-up leaves out, before the first roll needs it."""
    is_roll("1d6")
