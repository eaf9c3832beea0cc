"""This module has the controls of the export dialog, which say where the map goes and how."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QListView,
    QListWidget,
    QListWidgetItem,
    QSpinBox,
    QWidget,
)

from masume.core.formats.exporters.options import (
    FORMATS,
    MOST_OVERLAP_MM,
    MOST_PIXELS_A_SQUARE,
    PLAYERS_WHOLE_MAP,
    Export,
)
from masume.core.formats.exporters.pictures import keeps_picture
from masume.core.i18n import N_, _, pgettext
from masume.core.model.floors import all_floors, bottom_up, floor_title, floor_view
from masume.core.model.map import STYLES, Map
from masume.core.model.names import name_of
from masume.core.spelling import shortened
from masume.gui import theme
from masume.gui.widgets import choice, choose, label, tip

_KEY = Qt.ItemDataRole.UserRole
_HEADINGS = {"png": N_("Picture"), "pdf": N_("Paper"), "roll20": N_("Online table")}
"""Each heading is keyed by the format that it stands above."""
_ICONS = {
    "svg": "mdi6.vector-square",
    "pdf": "mdi6.file-document-outline",
    "print": "mdi6.printer-outline",
    "uvtt": "mdi6.wall",
    "foundry": "mdi6.wall",
    "udonarium": "mdi6.cube-outline",
    "ccfolia-characters": "mdi6.clipboard-account-outline",
}


class FormatList(QListWidget):
    """Lists the formats that a map can be exported to, under headings."""

    def __init__(self, target: str) -> None:
        super().__init__()
        self.setAccessibleName(_("Format"))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for name, kind in FORMATS.items():
            if name in _HEADINGS:
                heading = QListWidgetItem(self)
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                self.setItemWidget(heading, text := label(_(_HEADINGS[name]), "heading"))
                text.setAlignment(Qt.AlignmentFlag.AlignBottom)
            item = QListWidgetItem(theme.icon(_ICONS.get(name, "mdi6.image-outline")), _(kind.label), self)
            item.setData(_KEY, name)
        self.pick(target)
        self.ensurePolished()
        self.setFixedWidth(self.sizeHintForColumn(0) + 16)

    @property
    def target(self) -> str:
        return str(self.currentItem().data(_KEY))

    def pick(self, target: str) -> None:
        self.setCurrentRow(next(n for n in range(self.count()) if self.item(n).data(_KEY) == target))


class ExportOptionsForm(QWidget):
    """Shows those of an export's options that mean something for the format, the view and the map."""

    changed = Signal()

    def __init__(self, map_: Map) -> None:
        super().__init__()
        self._map, self._target = map_, "png"
        self._was_shown_to_players = self._was_for_players = False
        own = _("The map's picture") if map_.background else _("As on the map")
        offered = [style for style in STYLES if style != "illustrated" or not map_.background]
        styles = [(style, name_of("style", style)) for style in offered]
        floors = [(number, shortened(floor_title(map_, number), 20)) for number in reversed(bottom_up(map_))]
        scales = [
            ("fit", _("Fit to one page")),
            ("inch", _("1 inch a square")),
            ("25mm", _("25 mm a square")),
        ]
        turns = [("auto", _("Automatic")), ("portrait", _("Portrait")), ("landscape", _("Landscape"))]
        pixels = QSpinBox(minimum=0, maximum=MOST_PIXELS_A_SQUARE)
        pixels.setSpecialValueText(_("Automatic"))
        overlap = QSpinBox(minimum=0, maximum=MOST_OVERLAP_MM, suffix=" mm")
        papers = [("a4", "A4"), ("a3", "A3"), ("b5", "B5 (JIS)"), ("b4", "B4 (JIS)"), ("letter", _("Letter"))]
        rows: dict[str, tuple[str, QComboBox | QSpinBox | QCheckBox]] = {
            "for_players": (
                _("Shows"),
                choice([(False, _("The GM's view")), (True, _("The players' view"))]),
            ),
            "fog": ("", QCheckBox(_("Only what they have seen"))),
            "darkness": ("", QCheckBox(_("As dark as on their board"))),
            "floor": (pgettext("storey", "Floor"), choice([(None, _("All floors")), *floors])),
            "style": (_("Style"), choice([(None, own), *styles])),
            "pixels": (_("Pixels a square"), pixels),
            "image": (_("Picture"), choice([("png", "PNG"), ("jpeg", "JPEG"), ("webp", "WebP")])),
            "scale": (_("Scale"), choice(scales)),
            "paper": (_("Paper"), choice(papers)),
            "orientation": (_("Orientation"), choice(turns)),
            "overlap_mm": (_("Overlap"), overlap),
            "marks": (
                _("Rule marks"),
                choice([(None, ""), (True, _("On every square")), (False, _("No marks"))]),
            ),
            "grid": ("", QCheckBox(_("Grid"))),
            "roofs": ("", QCheckBox(_("Roofs"))),
            "tokens": ("", QCheckBox(_("Tokens"))),
            "legend": ("", QCheckBox(_("Legend"))),
            "notes": ("", QCheckBox(_("Keyed notes"))),
            "room": ("", QCheckBox(_("As a whole room"))),
            "secret_doors": ("", QCheckBox(_("Secret doors as ordinary doors"))),
        }
        self.fields = {name: field for name, (_text, field) in rows.items()}
        self.fields["fog"].setToolTip(tip(_("Turn it off for the whole map, still without your secrets.")))
        self.fields["room"].setToolTip(
            tip(_("Keeps the characters' places, but replaces what is in the room."))
        )
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        for text, field in rows.values():
            if isinstance(field, QCheckBox):
                self._form.addRow(field)
                field.toggled.connect(self._on_change)
            else:
                self._form.addRow(text, field)
                signal = field.currentIndexChanged if isinstance(field, QComboBox) else field.valueChanged
                signal.connect(self._on_change)

    @property
    def export(self) -> Export:
        return Export.to(self._target, **{name: _value(field) for name, field in self.fields.items()})

    def show_export(self, export: Export) -> None:
        self._target, self._was_shown_to_players = export.target, export.shown_to_players
        self._was_for_players = export.for_players
        # The floor is not remembered, and stays as it is from format to format.
        export = export.model_copy(update={"floor": _value(self.fields["floor"])})
        for name, field in self.fields.items():
            value = getattr(export, name)
            with QSignalBlocker(field):
                if isinstance(field, QCheckBox):
                    field.setChecked(value)
                elif isinstance(field, QSpinBox):
                    field.setValue(value)
                else:
                    choose(field, value)
        self._on_change()

    def _on_change(self) -> None:
        export = self.export
        if export.shown_to_players and not (self._was_shown_to_players or export.for_players):
            # The GM has just chosen a true scale, and such sheets go on the table.
            self.show_export(export.model_copy(update=PLAYERS_WHOLE_MAP))
            return
        if export.format.family == "paper" and export.for_players != self._was_for_players:
            # A handout is the bare map on one sheet, and the GM's copy has everything.
            is_gms = not export.for_players
            self.show_export(export.model_copy(update={"tokens": is_gms, "legend": is_gms}))
            return
        self._was_shown_to_players = export.shown_to_players
        floors = all_floors(self._map)
        has_roofs = any(shape.overhead for floor in floors for shape in floor.shapes.values())
        over_picture = keeps_picture(floor_view(self._map, export.floor or 0), export)
        fog, light = self._map.options.fog, self._map.options.light
        useful = {
            "fog": export.for_players and (fog != "off" or has_roofs),
            "floor": bool(self._map.floors),
            "roofs": has_roofs and not (export.for_players and export.fog),
            "darkness": export.for_players and export.fog and (fog == "sight" or light != "bright"),
            "marks": not (over_picture and export.for_players),
            "notes": not export.for_players,
            "overlap_mm": export.scale != "fit",
            "room": export.tokens,
            "secret_doors": not export.for_players
            and any(wall.kind == "secret-door" for floor in floors for wall in floor.walls.values()),
        }
        for name, field in self.fields.items():
            taken = name in ("for_players", "fog", "floor", *export.format.takes)
            self._form.setRowVisible(field, taken and useful.get(name, True))
        if isinstance(marks := self.fields["marks"], QComboBox) and isinstance(
            rows := marks.view(), QListView
        ):
            marks.setItemText(0, _("Rules over the picture") if over_picture else _("Heights only"))
            rows.setRowHidden(1, over_picture)
        self.changed.emit()


def _value(field: QComboBox | QSpinBox | QCheckBox) -> object:
    if isinstance(field, QCheckBox):
        return field.isChecked()
    return field.value() if isinstance(field, QSpinBox) else field.currentData()
