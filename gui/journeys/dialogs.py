"""These dialogs send tokens, link stairs and reset a map for play."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPainterPath
from PySide6.QtWidgets import QApplication, QCheckBox, QDialogButtonBox, QListWidgetItem, QWidget

from masume.core.editing.drawing.features import features_near
from masume.core.editing.drawing.links import other_end
from masume.core.editing.journeys.secrecy import as_secret_as, gives_away, players_follow
from masume.core.editing.journeys.travellers import party, with_companions
from masume.core.errors import Refusal
from masume.core.game.map_links import place_name
from masume.core.game.table_actions import ResetForPlay
from masume.core.i18n import _
from masume.core.model.features import Feature
from masume.core.model.floors import bottom_up, floor_title, floor_view
from masume.core.model.grid import Rect, Square, square_at
from masume.core.model.map import in_order
from masume.gui import theme
from masume.gui.canvas.map_view import MapView
from masume.gui.journeys.linking import LinkedFiles, StairLinks
from masume.gui.journeys.sending import Sender, cautions, namesake_warning, replaces_only_copies, secrecy_box
from masume.gui.render import marks
from masume.gui.render.camera import Camera
from masume.gui.render.renderer import look_of
from masume.gui.widgets import (
    Child,
    Dialog,
    button,
    choice,
    choose,
    column,
    configured,
    label,
    list_widget,
    row,
)
from masume.gui.workspace import Tab, Workspace

_OK = QDialogButtonBox.StandardButton.Ok


def _chosen(picker: "PlacePicker") -> Feature:
    if picker.place is None:
        raise Refusal(_("Click a place on the map."))
    return picker.place


class SendDialog(Dialog):
    """This dialog asks where tokens go. It lists the party and the selection, with `token_ids` ticked."""

    def __init__(
        self, workspace: Workspace, files: LinkedFiles, sender: Sender, token_ids: list[str]
    ) -> None:
        super().__init__(workspace.dialog_parent, _("Send to another place"))
        self._workspace, self._sender, self._here = workspace, sender, workspace.tab
        ours = [token.id for token in in_order(workspace.map.tokens) if token.side == "party"]
        self._offered = list(
            dict.fromkeys((*token_ids, *party(workspace.map), *ours, *workspace.tab.selection))
        )
        self.who = configured(list_widget(), accessibleName=_("Who goes"))
        self.who.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for token_id in self._offered:
            item = QListWidgetItem(workspace.map.tokens[token_id].label, self.who)
            item.setCheckState(Qt.CheckState.Checked if token_id in token_ids else Qt.CheckState.Unchecked)
        new_place = Feature("", "arrival", (0, 0), _("Here"))
        self.picker = PlacePicker(workspace, files, new_place, label(_("Who goes"), "heading"), self.who)
        self.notes, self.cautions = label(role="secondary", wrap=True), label(role="warning", wrap=True)
        # The board would show whatever such tokens see.
        self.replace_namesakes = configured(
            QCheckBox(_("Replace the tokens of the same name there")), checked=True
        )
        self.secret = secrecy_box()
        self.secret.toggled.connect(self._refresh)
        self.lay_out(self.picker, self.notes, self.cautions, self.secret, self.replace_namesakes)
        self.buttons.button(_OK).setText(_("Send"))
        self.picker.changed.connect(self._refresh)
        self.who.itemChanged.connect(self._refresh)
        self._refresh()

    @property
    def _ticked_ids(self) -> list[str]:
        ticked = Qt.CheckState.Checked
        return [
            token_id
            for row, token_id in enumerate(self._offered)
            if self.who.item(row).checkState() == ticked
        ]

    def _refresh(self) -> None:
        document, there, token_ids = self._here.document, self.picker.tab, self._ticked_ids
        going = with_companions(document.referee, token_ids)
        notes = [_("Choose a place from the list, or click any square.")]
        if brought := [
            document.map.tokens[token_id].label for token_id in going if token_id not in token_ids
        ]:
            notes.append(_("They bring along: {names}.").format(names=_(", ").join(brought)))
        self.notes.setText(" ".join(notes))
        origin, destination, away = document.map, there.document.map, there is not self._here
        self.secret.setVisible(players_follow(origin, going) and gives_away(origin, destination))
        if self.secret.isChecked():
            destination = as_secret_as(origin, destination)
        only_copies = replaces_only_copies(origin, there, going)
        if only_copies:
            self.replace_namesakes.setChecked(True)
        self.replace_namesakes.setVisible(
            away and not only_copies and bool(namesake_warning(origin, destination, going))
        )
        told = list(cautions(origin, destination, going, replace_namesakes=only_copies)) if away else []
        self.cautions.setText("\n".join(told))
        self.cautions.setVisible(bool(told))
        self.problem.hide()

    def on_accept(self) -> None:
        self._sender.send(
            self._here,
            self.picker.tab,
            self._ticked_ids,
            _chosen(self.picker).footprint,
            self.replace_namesakes.isChecked(),
            self.secret.isChecked(),
            self.picker.floor,
        )


class LinkDialog(Dialog):
    """This dialog asks where stairs lead."""

    def __init__(self, workspace: Workspace, files: LinkedFiles, links: StairLinks, stairs: Feature) -> None:
        super().__init__(workspace.dialog_parent, _("Link {place}").format(place=place_name(stairs)))
        self._links, self._stairs = links, stairs
        self.both = configured(QCheckBox(_("Link the way back too")), checked=True)
        self.picker = PlacePicker(workspace, files, other_end(stairs), self.both, except_id=stairs.id)
        hint = _("Choose stairs or an arrival point, or click a bare square to put matching stairs there.")
        self.replaces = label(_("Those already lead somewhere. That link will be replaced."), "warning", True)
        self.lay_out(self.picker, label(hint, "secondary", wrap=True), self.replaces)
        self.buttons.button(_OK).setText(_("Link"))
        self.picker.changed.connect(self._refresh)
        self.both.toggled.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        end = self.picker.place
        self.both.setEnabled(end is None or end.is_way)
        taken = end and end.link and end.link.arrival != self._stairs.id
        self.replaces.setVisible(bool(taken) and self.both.isChecked())
        self.problem.hide()

    def on_accept(self) -> None:
        picker = self.picker
        self._links.link(self._stairs, picker.tab, _chosen(picker), self.both.isChecked(), picker.floor)


class ResetDialog(Dialog):
    """This dialog asks how much of a map to reset for play."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.dialog_parent, _("Reset for play"))
        self._workspace = workspace
        text = _(
            "The party forgets what it has explored. The turn order, open questions, the log, areas, "
            "cover overrules and spent actions are cleared. Tokens stay where they are."
        )
        self.heal = QCheckBox(_("Restore everyone's hit points and remove all conditions"))
        self.doors = QCheckBox(_("Close all doors and windows"))
        self.lay_out(label(text, wrap=True), self.heal, self.doors)
        self.setMinimumWidth(440)
        self.buttons.button(_OK).setText(_("Reset"))

    def on_accept(self) -> None:
        reset = ResetForPlay(heal=self.heal.isChecked(), close_doors=self.doors.isChecked())
        if accepted := self._workspace.submit(reset):
            text = _("The map is ready for play.") if accepted.changed else _("There was nothing to reset.")
            self._workspace.notify(text)


_SIDE_WIDTH = 250
_LEAST_MARK = 7
"""In pixels, on each side of the chosen place, so that it can be found on a map of any size."""


class _MapPicture(MapView):
    """This view shows a map, marks the chosen place, and reports a click on a square."""

    clicked = Signal(object)
    fit_margin, fit_largest = 8.0, 48.0

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.render_queues, workspace.map, marks.DARK)
        self.marked: Rect | None = None
        self._pressed = self.rect().topLeft()
        self.setMinimumSize(640, 400)
        self.setCursor(Qt.CursorShape.CrossCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._pressed = event.position().toPoint()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        square = square_at(self.camera.spot(event.position()))
        moved = (event.position().toPoint() - self._pressed).manhattanLength()
        if moved < QApplication.startDragDistance() and self.renderer.map.bounds.holds(square):
            self.clicked.emit(square)

    def paint_pieces(self, painter: QPainter, camera: Camera) -> None:
        super().paint_pieces(painter, camera)
        if self.marked:
            frame, room = QPainterPath(), max(2, _LEAST_MARK - camera.scale / 2)
            frame.addRoundedRect(camera.rect(self.marked).adjusted(-room, -room, room, room), 4, 4)
            marks.cased(painter, frame, marks.AMBER, 3)


class PlacePicker(QWidget):
    """This widget picks a map, a floor and a place on it, from a list or on a picture.

    `new_place` is what a click on a bare square stands for. It has no id; `except_id` is never offered.
    """

    changed = Signal()

    def __init__(
        self, workspace: Workspace, files: LinkedFiles, new_place: Feature, *below: Child, except_id: str = ""
    ) -> None:
        super().__init__()
        self._workspace, self._files, self._new_place, self._except_id = (
            workspace,
            files,
            new_place,
            except_id,
        )
        self._here = self.tab = workspace.tab
        self._listed: list[Feature] = []
        self.maps = configured(choice(()), accessibleName=_("Map"))
        self.maps.setSizeAdjustPolicy(self.maps.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.floors = configured(choice(()), accessibleName=_("Storey"))
        self.floors.setSizeAdjustPolicy(self.maps.sizeAdjustPolicy())
        self.floor = 0
        self.places = configured(list_widget(), accessibleName=_("Destination"))
        self.places.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.places.setMinimumHeight(70)
        self.preview = _MapPicture(workspace)
        side = QWidget()
        side.setFixedWidth(_SIDE_WIDTH)
        choosing = row(label(_("Map"), "heading"), button(_("Open…"), self._open))
        choosing.setStretch(0, 1)
        side.setLayout(
            column(
                choosing,
                self.maps,
                self.floors,
                label(_("Destination"), "heading"),
                self.places,
                *below,
            )
        )
        self.setLayout(row(side, self.preview, spacing=12))
        self.maps.activated.connect(self._choose_map)
        self.floors.activated.connect(lambda: self.show_floor(self.floors.currentData()))
        self.places.currentRowChanged.connect(self._mark)
        self.preview.clicked.connect(self._click)
        self.show_map(next((tab for tab in reversed(workspace.tabs) if tab is not self._here), self._here))

    @property
    def place(self) -> Feature | None:
        index = self.places.currentRow()
        return self._listed[index] if 0 <= index < len(self._listed) else None

    def _choose_map(self, index: int) -> None:
        path = self.maps.itemData(index)
        self.show_map((self._files.open_behind(Path(path)) or self.tab) if path else self._tabs[index])

    def show_map(self, tab: Tab) -> None:
        self.tab, self._tabs, map_ = tab, list(self._workspace.tabs), tab.document.map
        self.maps.clear()
        for each in self._tabs:
            self.maps.addItem(_("This map") if each is self._here else each.title)
        for name, path in self._workspace.closed_maps():
            self.maps.addItem(theme.icon("mdi6.book-open-variant", "secondary"), name, str(path))
        self.maps.setCurrentIndex(self._tabs.index(tab))
        self.floors.clear()
        for number in reversed(bottom_up(map_)):
            self.floors.addItem(floor_title(map_, number), number)
        self.floors.setVisible(bool(map_.floors))
        self.show_floor(tab.floor)
        self.preview.aim(None)

    def show_floor(self, number: int) -> None:
        self.floor, map_ = number, self.tab.document.map
        choose(self.floors, number)
        view = floor_view(map_, number)
        self.preview.renderer.show(map_, look_of(view, rules_overlay=False), number)
        places = [f for f in in_order(view.features) if self._offers(f)]
        self._list(
            sorted(places, key=lambda feature: (feature.kind != self._new_place.kind, feature.text)), 0
        )

    def _offers(self, feature: Feature) -> bool:
        is_here = self.tab is self._here and self.floor == self._here.floor
        return feature.is_destination and not (is_here and feature.id == self._except_id)

    def _list(self, places: list[Feature], current: int) -> None:
        self._listed = places
        self.places.clear()
        for index, feature in enumerate(places):
            self.places.addItem(place_name(feature))
            icon = "mdi6.flag-variant" if feature.kind == "arrival" else "mdi6.stairs"
            self.places.item(index).setIcon(theme.icon(icon if feature.id else "mdi6.crosshairs"))
        self.places.setCurrentRow(current)
        self._mark()

    def _mark(self) -> None:
        self.preview.marked = self.place.footprint if self.place else None
        self.preview.update()
        self.changed.emit()

    def _click(self, square: Square) -> None:
        map_ = floor_view(self.tab.document.map, self.floor)
        places = [feature for feature in self._listed if feature.id]
        if under := next(filter(self._offers, features_near(map_, Rect(*square, 1, 1))), None):
            self._list(places, places.index(under))
        else:
            at = Rect(*square, *self._new_place.size).kept_within(map_.bounds)
            self._list([*places, replace(self._new_place, at=at)], len(places))

    def _open(self) -> None:
        if tab := self._files.ask_for_map():
            self.show_map(tab)
