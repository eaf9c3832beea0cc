"""Asks for a seat's pictures without a server, and lays them together as the page does."""

import time

import numpy as np
from PySide6.QtCore import QCoreApplication, QRectF
from PySide6.QtGui import QImage, QPainter

from masume.gui.render.export import to_pillow
from masume.gui.table.pictures import Viewport


def settle(pictures):
    deadline = time.monotonic() + 60
    while pictures.busy:
        assert time.monotonic() < deadline
        time.sleep(0.001)
        QCoreApplication.processEvents()


def shown(pictures, copy, area=None, floor=0, pixels=32, seat="seat"):
    """Returns all that a seat which starts afresh is told of."""
    pictures.forget(seat)
    pictures.show(seat, copy, floor, Viewport(area or copy.bounds, pixels))
    settle(pictures)
    return pictures.of(seat)


def decoded(pictures, name):
    return QImage.fromData(pictures.store.get(name).data)


def laid(pictures, seat_pictures, area, layers=("ground", "shade", "over"), pixels=32):
    """Returns the colours of some layers, indexed `[y, x, colour]`."""
    image = QImage(area.width * pixels, area.height * pixels, QImage.Format.Format_RGB32)
    image.fill(0)
    modes, shade = QPainter.CompositionMode, seat_pictures.shade
    with QPainter(image) as painter:
        painter.scale(pixels, pixels)
        painter.translate(-area.x, -area.y)
        for layer in layers:
            painter.setCompositionMode(
                modes.CompositionMode_Multiply if layer == "shade" else modes.CompositionMode_SourceOver
            )
            if layer == "shade":
                parts = [(shade.rect, shade.picture)] if shade else []
            else:
                parts = [(tile.rect, getattr(tile, layer)) for tile in seat_pictures.tiles.values()]
            for rect, name in parts:
                if name:
                    painter.drawImage(QRectF(*rect), decoded(pictures, name))
    return np.asarray(to_pillow(image)).astype(int)
