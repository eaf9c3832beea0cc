"""Defines the small widgets that every panel and dialog uses. None of them reads users' text as markup."""

import html
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QButtonGroup,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListWidget,
    QMenu,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from masume.core.errors import Refusal
from masume.core.model.names import name_of
from masume.gui import theme

WidgetT = TypeVar("WidgetT", bound=QWidget)
Child = QWidget | QLayout | None
"""A layout takes these as its children, and None for a stretch."""


def configured(widget: WidgetT, **properties: object) -> WidgetT:
    """Sets Qt properties; PySide's constructors take inherited ones too, but its type stubs do not."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    return widget


def list_widget() -> QListWidget:
    """Returns a list that has the theme already, since rows that are added before it has would overlap."""
    made = QListWidget()
    made.ensurePolished()
    return made


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Returns a plain-text label. `role` is `heading`, `secondary`, `title`, `headline` or `warning`."""
    made = QLabel(
        text.upper() if role == "heading" else text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap
    )
    made.setProperty("role", role)
    return made


def tip(text: str) -> str:
    """Escapes text for a tooltip, which would otherwise guess at markup."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def literal(text: str) -> str:
    """Escapes text for a button, a menu or a tab, which would take an ampersand for a mnemonic."""
    return text.replace("&", "&&")


def button(text: str, run: Callable[[], object], role: str = "", small: bool = False) -> QPushButton:
    """Returns a button that calls `run`. `role` is `primary` or `chip`."""
    made = QPushButton(literal(text), autoDefault=False)
    made.setProperty("role", role)
    made.setProperty("small", small)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: run())
    return made


def icon_button(icon: str, text: str, run: Callable[[], object] | None = None) -> QToolButton:
    made = configured(QToolButton(), toolTip=tip(text), accessibleName=text)
    made.setIcon(theme.icon(icon))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if run:
        made.clicked.connect(lambda: run())
    return made


def choice(options: Iterable[tuple[object, str]], current: object = None) -> QComboBox:
    """Returns a drop-down of values and their texts. Its `currentData` is the chosen value."""
    made = QComboBox(maxVisibleItems=20)
    for value, text in options:
        made.addItem(text, value)
    choose(made, current)
    return made


def named_choice(kind: str, slugs: Iterable[str], current: object = None) -> QComboBox:
    return choice(((slug, name_of(kind, slug)) for slug in slugs), current)


def choose(box: QComboBox, value: object) -> None:
    box.setCurrentIndex(next((i for i in range(box.count()) if box.itemData(i) == value), 0))


def separator() -> QFrame:
    line = QFrame()
    line.setProperty("role", "rule")
    line.setFixedHeight(1)
    return line


def _filled(layout: QBoxLayout, children: Iterable[Child], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for child in children:
        if child is None:
            layout.addStretch(1)
        elif isinstance(child, QLayout):
            layout.addLayout(child)
        else:
            layout.addWidget(child)
    return layout


def row(*children: Child, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QHBoxLayout(), children, margin, spacing)


def column(*children: Child, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QVBoxLayout(), children, margin, spacing)


def discard(widget: QWidget) -> None:
    """Hides a child, and deletes it later. It is moved away, or its place would then be painted again."""
    widget.hide()
    widget.move(-widget.width(), 0)
    widget.deleteLater()


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            discard(widget)
        elif inner := item.layout():
            clear(inner)


class Dialog(QDialog):
    """This dialog has OK and Cancel. Show it with `open`, which does not block; `on_accept` does its work."""

    def __init__(self, parent: QWidget | None, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        standard = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        self.buttons.accepted.connect(self._try)
        self.buttons.rejected.connect(self.reject)
        self.problem = label(role="warning", wrap=True)
        self.problem.hide()

    def lay_out(self, *children: Child) -> None:
        self.setLayout(column(*children, self.problem, self.buttons, margin=16, spacing=10))

    def on_accept(self) -> None:
        """Does the dialog's work. A `Refusal` raised here is shown, and the dialog stays open."""
        raise NotImplementedError

    def show_problem(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.show()

    def _try(self) -> None:
        try:
            self.on_accept()
        except Refusal as refusal:
            self.show_problem(str(refusal))
        else:
            self.accept()


class ElidedLabel(QLabel):
    """This label takes whatever width is left, and ends in an ellipsis if that is too little."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setMinimumWidth(20)

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, box.width())
        with QPainter(self) as painter:
            painter.drawText(box, int(self.alignment()), text)


class SegmentedControl(QWidget):
    """This control shows buttons side by side, or in rows of `columns`. At most one of them is down."""

    def __init__(
        self,
        options: Iterable[tuple[Any, str]],
        on_choose: Callable[[Any], object],
        columns: int = 6,
        icons: Sequence[str] = (),
    ) -> None:
        """With `icons`, each button shows its icon in place of its text."""
        super().__init__()
        self._group = QButtonGroup(self)
        self._values = []
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(3)
        for index, (value, text) in enumerate(options):
            segment = button("" if icons else text, partial(on_choose, value), small=True)
            if icons:
                configured(segment, icon=theme.icon(icons[index]), toolTip=tip(text), accessibleName=text)
            segment.setCheckable(True)
            segment.setMinimumWidth(24)
            grid.addWidget(segment, *divmod(index, columns))
            self._group.addButton(segment)
            self._values.append(value)

    @property
    def segments(self) -> list[QAbstractButton]:
        return self._group.buttons()

    def show_value(self, value: object) -> None:
        """Presses the button of this value, or none if no button has it. It calls nobody back."""
        self._group.setExclusive(False)
        for segment, own_value in zip(self._group.buttons(), self._values, strict=True):
            segment.setChecked(own_value == value)
        self._group.setExclusive(True)


def flow(widgets: Iterable[QWidget], width: int, spacing: int = 4) -> QBoxLayout:
    """Returns rows of the widgets, each as full as `width` allows."""
    rows: list[list[QWidget]] = []
    room = 0
    for widget in widgets:
        widget.ensurePolished()
        needed = min(widget.sizeHint().width(), widget.maximumWidth())
        if not rows or needed > room:
            rows.append([])
            room = width
        rows[-1].append(widget)
        room -= needed + spacing
    return column(*(row(*widgets, None, spacing=spacing) for widgets in rows), spacing=spacing)


def popup_menu(parent: QWidget) -> QMenu:
    """Returns a menu that is deleted after one showing."""
    menu = QMenu(parent, toolTipsVisible=True)
    menu.aboutToHide.connect(menu.deleteLater)
    return menu


def mark_wrong(field: QWidget, wrong: bool) -> None:
    field.setProperty("wrong", wrong)
    field.style().polish(field)


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Sets a property by which the style sheet chooses a widget's look."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)


def lay_out_now(widget: QWidget) -> None:
    """Has a widget whose children have changed measured again at once. Qt would do so only later."""
    if layout := widget.layout():
        layout.activate()


def show_new_children(parent: QWidget) -> None:
    """Shows newly added widgets at once. Qt would do so only later, and until then measure wrongly."""
    was_shown_or_hidden = Qt.WidgetAttribute.WA_WState_ExplicitShowHide
    for child in (parent, *parent.findChildren(QWidget)):
        if not child.testAttribute(was_shown_or_hidden) and not child.isWindow():
            child.show()


def open_beneath(widget: QWidget, fill: Callable[[QMenu], None]) -> None:
    """Opens a menu under a widget. It belongs to the window, since what it does may remove the widget."""
    menu = popup_menu(widget.window())
    fill(menu)
    menu.popup(widget.mapToGlobal(widget.rect().bottomLeft()))


def form(*rows: tuple[str, object]) -> QFormLayout:
    layout = QFormLayout()
    for text, field in rows:
        layout.addRow(text, field)  # type: ignore[call-overload]
    return layout
