"""Finds the text on screen that has too little room."""

from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QStyle,
    QStyleOptionComboBox,
    QStyleOptionToolButton,
    QToolButton,
)

from masume.gui.widgets import ElidedLabel

SCREEN = (1280, 720)
_DEEPEST = 12


def _text_and_need(widget):
    """What it says, and the width and height that this takes."""
    if isinstance(widget, QLabel) and not isinstance(widget, ElidedLabel):
        if widget.wordWrap():
            return widget.text(), 0, widget.heightForWidth(widget.width())
        return widget.text(), *widget.sizeHint().toTuple()
    if isinstance(widget, QToolButton) and not widget.icon().isNull():
        widget.initStyleOption(option := QStyleOptionToolButton())
        if option.toolButtonStyle == Qt.ToolButtonStyle.ToolButtonIconOnly:
            return "", 0, 0
    if isinstance(widget, QAbstractButton):
        needed = widget.fontMetrics().size(0, widget.text().replace("&", ""))
        return widget.text(), needed.width() + (0 if widget.icon().isNull() else 16), needed.height()
    if isinstance(widget, QComboBox) and not widget.isEditable():
        widget.initStyleOption(option := QStyleOptionComboBox())
        field = widget.style().subControlRect(
            QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, widget
        )
        text = widget.currentText()
        return text, widget.fontMetrics().boundingRect(text).right() + widget.width() - field.width(), 0
    if isinstance(widget, QLineEdit) and not widget.text():
        return widget.placeholderText(), widget.fontMetrics().horizontalAdvance(widget.placeholderText()), 0
    return "", 0, 0


def _sticks_out(widget):
    """Of what holds it, unless that can be scrolled to it."""
    holder = widget
    while not holder.isWindow():
        holder = holder.parentWidget()
        box = QRect(widget.mapTo(holder, QPoint()), widget.size())
        if isinstance(area := holder.parentWidget(), QAbstractScrollArea) and area.viewport() is holder:
            return box.right() > holder.width() and not area.horizontalScrollBar().isVisible()
        if not holder.rect().adjusted(-1, -1, 1, 1).contains(box):
            return True
    return False


def clipped():
    """Each text that is cut short, and each dialog or menu too big for a small screen."""
    for _pass in range(2):
        QApplication.processEvents()
    # Layouts alone, so that no timer changes a text after them. Each asks its parent's in the next pass.
    for _pass in range(_DEEPEST):
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    found = set()
    for widget in filter(lambda widget: widget.isVisible(), QApplication.allWidgets()):
        text, width, height = _text_and_need(widget)
        if text and (width > widget.width() + 1 or height > widget.height() + 1 or _sticks_out(widget)):
            found.add(f"{type(widget).__name__} in {type(widget.parent()).__name__}: {text}")
        if widget.isWindow():
            needed = widget.sizeHint() if isinstance(widget, QMenu) else widget.minimumSizeHint()
            if needed.width() > SCREEN[0] or needed.height() > SCREEN[1] - 40:
                found.add(f"{type(widget).__name__} {widget.windowTitle()} needs {needed.toTuple()}")
    return found
