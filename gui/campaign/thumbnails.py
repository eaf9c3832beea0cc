"""Draws the small picture of a campaign's map, and keeps it outside the campaign's folder."""

import contextlib
import hashlib
import math
import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage

from masume.core.campaign.folder import FileStamp
from masume.core.campaign.index import read_map_file
from masume.core.errors import Refusal
from masume.core.model.grid import Rect
from masume.core.model.map import Map
from masume.gui.render.caches import ArtCache
from masume.gui.render.renderer import PictureRenderer, look_of

THUMBNAIL = QSize(464, 290)
_MOST_SQUARES = 80
"""Of a wider map the middle is shown, since nothing could be made out of the whole."""
_MOST_PIXELS = 48


def draw_thumbnail(map_: Map, cache: ArtCache) -> QImage:
    shape = THUMBNAIL.height() / THUMBNAIL.width()
    width = min(map_.width, _MOST_SQUARES, math.ceil(map_.height / shape))
    height = min(map_.height, math.ceil(width * shape))
    area = Rect((map_.width - width) // 2, (map_.height - height) // 2, width, height)
    look = replace(look_of(map_, rules_overlay=False), hidden=frozenset({"tokens"}), grid=False)
    pixels = min(_MOST_PIXELS, max(8, math.ceil(THUMBNAIL.width() / width)))
    image = PictureRenderer(map_, look, art_cache=cache).draw(area, pixels)
    return image.scaled(
        THUMBNAIL, Qt.AspectRatioMode.KeepAspectRatioByExpanding, Qt.TransformationMode.SmoothTransformation
    ).copy(0, 0, THUMBNAIL.width(), THUMBNAIL.height())


class ThumbnailJob(NamedTuple):
    """This is the work of getting one map's picture, and also the key of its result."""

    file: str
    stamp: FileStamp
    folder: Path
    cache_folder: Path

    def run(self, cache: ArtCache) -> QImage:
        """Returns the kept picture, or else draws and keeps it. That of a damaged map is empty."""
        name = hashlib.sha256(os.fsencode(self.file)).hexdigest()[:24]
        kept = self.cache_folder / f"{name}-{self.stamp.changed_ns}-{self.stamp.size}.png"
        if not (image := QImage(str(kept))).isNull():
            return image
        try:
            image = draw_thumbnail(read_map_file(self.folder / self.file), cache)
        except Refusal:
            return QImage()
        with contextlib.suppress(OSError):
            self.cache_folder.mkdir(parents=True, exist_ok=True)
            for older in self.cache_folder.glob(f"{name}-*.png"):
                older.unlink()
            image.save(str(kept))
        return image


@dataclass(frozen=True)
class UnsavedThumbnailJob:
    """This is the work of drawing an open map that differs from its file. Nothing is kept on the disk."""

    identity: int
    """This is the map's `id`, by which jobs are told apart."""
    map: Map = field(compare=False)

    def run(self, cache: ArtCache) -> QImage:
        return draw_thumbnail(self.map, cache)
