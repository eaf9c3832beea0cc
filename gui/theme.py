"""Provides the dark and light colours, the style sheet, and icons that follow the theme."""

from functools import lru_cache
from importlib import resources
from string import Template

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QIconEngine, QPainter, QPalette, QPixmap, QPixmapCache
from PySide6.QtWidgets import QApplication

from masume.gui.render.glyphs import paint_glyph

_THEMES = {
    "dark": {
        "chrome": "#16181C",
        "panel": "#1E2126",
        "control": "#2A2E35",
        "hover": "#373C45",
        "line": "#30343C",
        "text": "#E6E4DF",
        "secondary": "#9AA0A8",
        "disabled": "#5C616A",
        "accent": "#E8B85A",
        "accent_text": "#E8B85A",
        "accent_wash": "#3A3428",
        "on_accent": "#1B1710",
        "surround": "#0F1013",
        "party": "#5CB3F0",
        "enemy": "#F0705A",
        "neutral": "#D8D2C2",
        "good": "#7CC47F",
    },
    "light": {
        "chrome": "#ECEAE4",
        "panel": "#F8F7F3",
        "control": "#E2DFD7",
        "hover": "#D3CFC4",
        "line": "#CFCBC0",
        "text": "#23252A",
        "secondary": "#5E636B",
        "disabled": "#A5A49F",
        "accent": "#E8B85A",
        "accent_text": "#875A00",
        "accent_wash": "#F5E6C2",
        "on_accent": "#1B1710",
        "surround": "#C4C1B8",
        "party": "#14649E",
        "enemy": "#B93520",
        "neutral": "#665D47",
        "good": "#35853B",
    },
}
_FAMILIES = ["Inter", "Segoe UI", "Noto Sans", "Noto Sans CJK JP", "Yu Gothic UI", "Hiragino Sans"]
_SYMBOL_FAMILIES = ["Segoe UI Symbol", "DejaVu Sans"]
"""On Windows, Qt looks only among Japanese fonts for a sign such as ▾ that follows Japanese text."""
_FILL = 0.9

_colours = {name: QColor(value) for name, value in _THEMES["dark"].items()}


def colour(name: str) -> QColor:
    """Returns a colour of the theme. The object changes with the theme, so whatever holds it follows."""
    return _colours[name]


class _Glyph(QIconEngine):
    """Draws an icon from the icon fonts, in the theme's colours as they are at that moment."""

    def __init__(self, name: str, off: QColor, on: QColor) -> None:
        super().__init__()
        self._name, self._off, self._on = name, off, on

    def _tone(self, mode: QIcon.Mode, state: QIcon.State) -> QColor:
        if mode == QIcon.Mode.Disabled:
            return colour("disabled")
        return self._on if state == QIcon.State.On else self._off

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        side = min(rect.width(), rect.height()) * _FILL
        box = QRectF(0, 0, side, side)
        box.moveCenter(QRectF(rect).center())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_glyph(painter, self._name, box, self._tone(mode, state))
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        key, made = f"{self._name} {size.width()} {size.height()} {self._tone(mode, state).rgba()}", QPixmap()
        if not size.isEmpty() and not QPixmapCache.find(key, made):
            made = QPixmap(size)
            made.fill(Qt.GlobalColor.transparent)
            with QPainter(made) as painter:
                self.paint(painter, made.rect(), mode, state)
            QPixmapCache.insert(key, made)
        return made

    def clone(self) -> QIconEngine:
        return _Glyph(self._name, self._off, self._on)


@lru_cache(maxsize=1024)
def icon(name: str, tone: str = "text", checked: str | None = "accent_text") -> QIcon:
    """Returns an icon by its name, or a blank one if there is no such icon."""
    return QIcon(_Glyph(name, colour(tone), colour(checked or tone)))


def apply(application: QApplication, name: str) -> None:
    theme = _THEMES[name]
    for key, value in theme.items():
        _colours[key].setRgb(QColor(value).rgb())
    palette, role = QPalette(colour("control"), colour("panel")), QPalette.ColorRole
    roles = {
        "text": (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        "chrome": (role.Base, role.ToolTipBase),
        "panel": (role.AlternateBase,),
        "accent": (role.Highlight, role.Accent),
        "on_accent": (role.HighlightedText,),
        "secondary": (role.PlaceholderText,),
        "accent_text": (role.Link,),
    }
    for key, parts in roles.items():
        for part in parts:
            palette.setColor(part, colour(key))
    for part in roles["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, part, colour("disabled"))
    font = QFont(application.font())
    font.setFamilies([*_FAMILIES, font.family(), *_SYMBOL_FAMILIES])
    font.setPixelSize(13)
    folder = resources.files("masume.assets").joinpath("theme")
    sheet = Template(folder.joinpath("window.qss").read_text("utf-8"))
    if not application.styleSheet():
        application.setStyle("Fusion")
        application.setFont(font)
    application.setPalette(palette)
    application.setStyleSheet(sheet.substitute(theme, folder=str(folder).replace("\\", "/")))
