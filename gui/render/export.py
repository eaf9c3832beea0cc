"""A map as a PNG file, for the command line and the window alike."""

from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice
from PySide6.QtGui import QImage, QImageWriter, QPainter

from masume.core.errors import Refusal
from masume.core.formats.files import write_atomically
from masume.core.model.map import Map, Style
from masume.core.rules.players import PlayersCopy
from masume.core.rules.referee import Referee
from masume.gui.render.legend import draw_legend
from masume.gui.render.renderer import draw_picture, look_of
from masume.gui.render.scene import Look


@dataclass(frozen=True)
class Export:
    for_players: bool = False
    style: Style | None = None
    """None is the map's own. A map with a picture keeps it, unless `ink` or `symbols` is asked for."""
    pixels: int = 64
    grid: bool = True
    tokens: bool = True
    legend: bool = False


def draw_export(map_: Map, export: Export) -> QImage:
    if export.for_players:
        map_ = PlayersCopy().of(Referee(map_))
    look = look_of(map_, rules_overlay=not export.for_players)
    if export.style and not (map_.background and export.style == "illustrated"):
        look = Look(export.style, map_.options.setting)
    look = replace(
        look, grid=look.grid and export.grid, hidden=frozenset([] if export.tokens else ["tokens"])
    )
    image = draw_picture(map_, look, export.pixels)
    if not export.legend:
        return image
    legend = draw_legend(map_, look, image.width(), max(0.5, export.pixels / 48))
    sheet = QImage(image.width(), image.height() + legend.height(), QImage.Format.Format_RGB32)
    sheet.fill(0xFFFFFFFF)
    with QPainter(sheet) as painter:
        painter.drawImage(0, 0, image)
        painter.drawImage(0, image.height(), legend)
    return sheet


def save_png(map_: Map, export: Export, path: Path) -> None:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QImageWriter(buffer, b"png")
    if not writer.write(draw_export(map_, export)):
        raise Refusal(writer.errorString())
    write_atomically(path, bytes(buffer.data().data()))
