"""Paints the invitation on the players' screen, for their phones to scan."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from masume.core.i18n import _
from masume.gui.player_view.framing import ScreenMetrics
from masume.gui.render import marks
from masume.gui.render.fog import NIGHT

_QUIET_MODULES = 4
"""The standard for QR codes asks for a light margin this many modules wide."""

QrModules = tuple[bytes, ...]
"""These are the rows of a QR code, in which a dark module is not zero."""


class InvitationSlide(NamedTuple):
    """The slide holds the code, the address that it leads to, and who has joined."""

    modules: QrModules
    address: str
    joined: tuple[str, ...] = ()


def paint_qr_code(painter: QPainter, modules: QrModules, room: QRectF, density: float) -> QRectF:
    """Paints a code in the middle of a square, with modules of whole device pixels, and returns its box."""
    count = len(modules) + 2 * _QUIET_MODULES
    module = max(1, int(room.width() * density / count)) / density
    corner = room.center() - QPointF(count, count) * module / 2
    box = QRectF(
        round(corner.x() * density) / density, round(corner.y() * density) / density, *[count * module] * 2
    )
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(marks.WHITE)
    painter.drawRoundedRect(box, module, module)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for row, line in enumerate(modules, _QUIET_MODULES):
        for column, dark in enumerate(line, _QUIET_MODULES):
            if dark:
                place = QRectF(box.x() + column * module, box.y() + row * module, module, module)
                painter.fillRect(place, Qt.GlobalColor.black)
    painter.restore()
    return box


def paint_invitation(painter: QPainter, slide: InvitationSlide, metrics: ScreenMetrics) -> None:
    width, height, shorter = metrics.width, metrics.height, min(metrics[:2])
    painter.fillRect(QRectF(0, 0, width + 1, height + 1), marks.faded(NIGHT, 0.92))
    room = QRectF(0, 0, shorter * 0.62, shorter * 0.62)
    room.moveCenter(QPointF(width / 2, height / 2 - shorter * 0.03))
    code = paint_qr_code(painter, slide.modules, room, metrics.density)

    def write(text: str, middle: float, size: float, colour: QColor) -> None:
        painter.setFont(marks.font(shorter * size))
        painter.setPen(colour)
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, round(width * 0.94))
        painter.drawText(QRectF(0, middle - shorter, width, 2 * shorter), Qt.AlignmentFlag.AlignCenter, text)

    write(_("Scan to join the table"), code.top() - shorter * 0.07, 0.06, marks.CREAM)
    hint = _("Use the same Wi-Fi as the GM · {address}").format(address=slide.address)
    write(hint, code.bottom() + shorter * 0.055, 0.034, marks.faded(marks.CREAM, 0.75))
    if slide.joined:
        joined = _("At the table: {names}").format(names=_(", ").join(slide.joined))
        write(joined, code.bottom() + shorter * 0.125, 0.04, marks.AMBER)
