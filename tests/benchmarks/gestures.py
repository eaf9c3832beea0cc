"""The rows for moving about and drawing. Each works the window with the events that a mouse would send."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from masume.core.model.grid import to_spot
from masume.core.model.layers import Obstacle, Surface
from masume.core.placement.movement import reachable
from masume.gui.canvas.map_view import WHEEL_NOTCH, ZOOM_STEP
from support.driver import LEFT, MIDDLE, NONE, mid

from . import clock
from .maps import SEED

_Type, _NO_BUTTON = QMouseEvent.Type, Qt.MouseButton.NoButton
_SWATCHES = (
    ("surface", (("Water 2", Surface.WATER_2), ("Void", Surface.VOID))),
    ("obstacle", (("Full soft cover", Obstacle.FULL_SOFT), ("Large hard cover", Obstacle.LARGE_HARD))),
)


def _send(gm, kind, at, button, held):
    QApplication.sendEvent(gm.canvas, QMouseEvent(kind, at, at, button, held, NONE))


def random_goal(gm, name, random):
    """A square that is 4 to 6 points away, on the screen."""
    costs = reachable(gm.workspace.referee.travel(gm.map.tokens[name]), 6)
    far = sorted(at for at, cost in costs.items() if cost >= min(4, max(costs.values())))
    return far[random.integers(len(far))]


def carry(gm, name, goal, cold=False):
    gm.look_at(name)
    gm.press(mid(*gm.map.tokens[name].at))
    gm.rest()
    if cold:
        gm.hover(mid(*goal))
    else:
        gm.time("drag", partial(gm.hover, mid(*goal)), gm.canvas)
    gm.rest(cold)


def door(gm):
    """The pointer first rests on the door, and then, as for a key or a phone, nothing is worked out ahead."""
    gm.look_at("p0")
    gm.workspace.select(["p0"])
    spot = tuple(np.mean([to_spot(point) for point in gm.map.walls["gate"].points], axis=0).tolist())
    for number, figure in enumerate(["door"] * 5 + ["door cold"] * 6):
        gm.hover(spot)
        gm.press(spot)
        gm.rest(cold=figure != "door")
        gm.time(figure, partial(gm.release, spot), gm.canvas, gm.board)
        assert gm.map.walls["gate"].open == (number % 2 == 0)
        gm.rest()


def drop(gm):
    """The cold drops are undone, so that the rows after this begin where the others left the token."""
    random = np.random.default_rng(SEED)
    for figure in ["drop"] * 5 + ["drop cold"] * 5:
        carry(gm, "p0", goal := random_goal(gm, "p0", random), cold=figure != "drop")
        gm.time(figure, partial(gm.release, mid(*goal)), gm.canvas, gm.board)
        assert gm.map.tokens["p0"].at == gm.window.board.scene.map.tokens["p0"].at == goal
        gm.rest()
    for _number in range(5):
        gm.workspace.document.undo()
        gm.rest()
    assert not gm.window.board.withheld


class _Ready(QWidget):
    """Draws a view from one ready pixmap."""

    def __init__(self, view):
        super().__init__()
        self.pixmap, self.place = view.grab(), QRectF(view.rect())
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setWindowFlag(Qt.WindowType.WindowDoesNotAcceptFocus)
        self.resize(view.size())
        self.show()
        QApplication.processEvents()

    def paintEvent(self, event):
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawPixmap(self.place, self.pixmap, QRectF(self.pixmap.rect()))

    def frames(self, place):
        self.place = place
        times = [clock.timed(self.repaint) for _frame in range(15)]
        self.close()
        return times


def pan(gm):
    """600 pixels onto ground that has no art yet, then back over finished art, with a range showing."""
    gm.look_at("p0")
    gm.workspace.select(["p0"])
    gm.rest()
    at = QPointF(gm.canvas.rect().center())
    _send(gm, _Type.MouseButtonPress, at, MIDDLE, MIDDLE)
    for figure, step in (("pan afresh", QPointF(24, 7)), ("pan", QPointF(-24, -7))):
        for _frame in range(25):
            at = at + step
            gm.time(figure, partial(_send, gm, _Type.MouseMove, at, _NO_BUTTON, MIDDLE), gm.canvas)
            gm.wait(8)
        gm.rest()
    _send(gm, _Type.MouseButtonRelease, at, MIDDLE, _NO_BUTTON)
    gm.figures["pixmap pan"] = _Ready(gm.canvas).frames(QRectF(gm.canvas.rect()).translated(24, 7))


def zoom(gm):
    """Four notches out and four back, a tenth of a second apart, while the art for each is still coming."""
    gm.look_at("p0")
    gm.workspace.select(["p0"])
    gm.rest()
    at = QPointF(gm.canvas.rect().center())
    for notch in [-WHEEL_NOTCH] * 4 + [WHEEL_NOTCH] * 4:
        phase = Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(at, at, QPoint(), QPoint(0, notch), _NO_BUTTON, NONE, phase, False)
        gm.time("zoom", partial(QApplication.sendEvent, gm.canvas, event), gm.canvas)
        gm.wait(100)
    gm.rest()
    gm.figures["pixmap zoom"] = _Ready(gm.canvas).frames(QRectF(QPointF(), gm.canvas.size() * ZOOM_STEP))


def dab(gm):
    gm.workspace.select([])
    gm.look_at("p0")
    gm.window.commands["draw"].trigger()
    x, y = gm.map.tokens["p0"].at
    for number in range(5):
        column, row = x - 8 + number * 4, y - 3 + number % 2 * 6
        layer, swatches = _SWATCHES[number % 2]
        gm.pick_rule(next(name for name, value in swatches if gm.map.terrain[layer][row, column] != value))
        gm.hover(spot := mid(column, row))
        gm.rest()
        before, at, start = gm.map, gm.canvas.camera.point(spot), clock.now()
        gm.time("dab", partial(_send, gm, _Type.MouseButtonPress, at, LEFT, LEFT), gm.canvas)
        gm.until(gm.drawn)
        gm.figures["dab art"].append((clock.now() - start) * 1000)
        gm.time("dab release", partial(_send, gm, _Type.MouseButtonRelease, at, LEFT, _NO_BUTTON))
        assert gm.map.terrain != before.terrain
    gm.window.commands["play"].trigger()
    gm.rest()


def glide(gm):
    """Frames a second, from the first frame to the last."""
    size, random, times = gm.board.size(), np.random.default_rng(SEED), gm.paints[gm.board].times
    gm.board.resize(3840, 2160)
    for _number in range(3):
        carry(gm, "p1", goal := random_goal(gm, "p1", random))
        times.clear()
        gm.time("drop at 4K", partial(gm.release, mid(*goal)), gm.board)
        assert gm.window.board.scene.glides
        gm.until(lambda: not gm.window.board.scene.glides)
        gm.figures["glide"].append((len(times) - 1) / (times[-1] - times[0]))
    gm.board.resize(size)
    gm.rest()
