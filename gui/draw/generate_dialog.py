"""Lets the GM choose a generated map by its picture."""

import random
from dataclasses import replace
from functools import partial
from typing import NamedTuple, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QFormLayout, QLabel, QSpinBox

from masume.core.editing.generate import (
    BUILDINGS,
    LEAST_SIDE,
    MOST_SEED,
    MOST_SIDE,
    MOST_STOREYS,
    generate,
    generate_building,
)
from masume.core.editing.generate.storey_plans import BuildingKind
from masume.core.i18n import _
from masume.core.model.grid import BLOCK
from masume.core.model.map import SETTINGS, Map, Setting
from masume.core.model.names import name_of
from masume.core.play.switching import switch_rules
from masume.gui.edit_dialog import EditDialog
from masume.gui.house_rules.picker import RulesPicker
from masume.gui.house_rules.preset_question import offered_preset, remember_preset
from masume.gui.render.caches import ArtCache
from masume.gui.render.renderer import draw_picture
from masume.gui.render.scene import Look
from masume.gui.widgets import button, choice, column, label, row
from masume.gui.workspace import Workspace

_PREVIEW = (648, 432)
_EASY_SEEDS = 100_000
"""A seed that is rolled is short enough to note down."""


class _GeneratedMap(NamedTuple):
    map: Map
    image: QImage

    def sizeInBytes(self) -> int:
        return self.image.sizeInBytes()


class _Request(NamedTuple):
    """This is what the dialog asks for. A building has storeys, and any other place a size."""

    place: Setting | BuildingKind
    seed: int
    width: int
    height: int
    storeys: int

    def generate(self) -> Map:
        if self.place in BUILDINGS:
            return generate_building(self.place, self.seed, self.storeys)
        return generate(cast(Setting, self.place), self.seed, self.width, self.height)


def _generate_and_draw(request: _Request, density: float, cache: ArtCache) -> _GeneratedMap:
    map_ = request.generate()
    pixels = max(1, int(min(_PREVIEW[0] / map_.width, _PREVIEW[1] / map_.height) * density))
    image = draw_picture(map_, Look(setting=map_.options.setting, marks=False), pixels, cache)
    image.setDevicePixelRatio(density)
    return _GeneratedMap(map_, image)


class GenerateDialog(EditDialog):
    """This dialog previews the map for a place, a seed and a size, and opens it on OK."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.dialog_parent, _("Generate a map"))
        self._workspace, self._queue = workspace, workspace.render_queues.pictures
        places = [(setting, name_of("setting", setting)) for setting in SETTINGS]
        self.place = choice([*places, *((kind, _(text)) for kind, text in BUILDINGS.items())], "dungeon")
        self.storeys = QSpinBox(minimum=1, maximum=MOST_STOREYS, value=2)
        self.seed = QSpinBox(maximum=MOST_SEED, value=random.randrange(_EASY_SEEDS))
        self.across, self.down = (
            QSpinBox(minimum=LEAST_SIDE, maximum=MOST_SIDE, singleStep=BLOCK, value=side) for side in (36, 24)
        )
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(*_PREVIEW)
        self.busy = label(role="secondary")
        self._form = form = QFormLayout()
        form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
        form.addRow(_("Place"), self.place)
        self.across.setAccessibleName(_("Width in squares"))
        self.down.setAccessibleName(_("Height in squares"))
        self._size_row = row(self.across, self.down)
        form.addRow(_("Width and height in squares"), self._size_row)
        form.addRow(_("Storeys"), self.storeys)
        self.seed.setAccessibleName(_("Seed"))
        form.addRow(_("Seed"), row(self.seed, button(_("Another"), self._roll)))
        self.picker = RulesPicker(self, workspace.map, offered_preset(workspace))
        form.addRow(_("Rule set"), self.picker.box)
        self.picker.add_options_to(form, form.rowCount(), with_difference=False)
        self.lay_out(
            row(column(form, self.busy, None, spacing=10), self.preview, spacing=16), self.picker.difference
        )
        self.place.currentIndexChanged.connect(self._refresh)
        for box in (self.seed, self.across, self.down, self.storeys):
            box.valueChanged.connect(self._refresh)
        self._queue.finished.connect(self._refresh)
        self.finished.connect(self._stop)
        self._refresh()

    @property
    def _request(self) -> _Request:
        boxes = (self.seed, self.across, self.down, self.storeys)
        return _Request(self.place.currentData(), *(box.value() for box in boxes))

    def _roll(self) -> None:
        self.seed.setValue((self.seed.value() + random.randrange(1, _EASY_SEEDS)) % _EASY_SEEDS)

    def _refresh(self) -> None:
        request = self._request
        self._form.setRowVisible(self._size_row, request.place not in BUILDINGS)
        self._form.setRowVisible(self.storeys, request.place in BUILDINGS)
        if generated := self._queue.get(request):
            self.preview.setPixmap(QPixmap.fromImage(generated.image))
        else:
            cache = self._workspace.render_queues.art_cache
            job = partial(_generate_and_draw, request, self.devicePixelRatioF(), cache)
            self._queue.request(GenerateDialog, {request: job})
        self.busy.setText("" if generated else _("Drawing…"))

    def _stop(self) -> None:
        self._queue.request(GenerateDialog, {})

    def on_accept(self) -> None:
        generated = self._queue.get(self._request)
        map_ = generated.map if generated else self._request.generate()
        map_ = replace(map_, options=self.picker.applied_to(map_.options))
        self._workspace.add_new(switch_rules(map_, *self.picker.chosen))
        remember_preset(self._workspace, self.picker.chosen_preset)
        self._workspace.use_tool("brush")
