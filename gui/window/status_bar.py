"""Shows the square under the pointer, the tool's hint, the zoom, and whether the map is saved."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStatusBar

from masume.core.i18n import _
from masume.core.model.floors import floor_title, floor_view
from masume.core.model.grid import Rect, Square, square_name
from masume.core.model.layers import VALUES
from masume.core.model.map import Map, in_order
from masume.core.model.names import name_of
from masume.core.placement.openings import floor_beneath
from masume.core.placement.spatial_index import features_in
from masume.core.rules.loading import rules_of
from masume.gui.render.camera import FULL_SIZE
from masume.gui.rule_text import level_text
from masume.gui.widgets import ElidedLabel, label, tip
from masume.gui.workspace import Workspace


def describe_square(map_: Map, square: Square) -> str:
    """Names the square's surface, and whatever else on it is not the default."""
    x, y = square
    parts = [
        name_of(layer, values(map_.terrain[layer][y, x]).slug)
        for layer, values in VALUES.items()
        if layer == "surface" or map_.terrain[layer][y, x]
    ]
    if level := int(map_.terrain.height[y, x]):
        parts.append(_("height {level}").format(level=level_text(rules_of(map_), level)))
    for feature in in_order(features_in(map_.features, Rect(x, y, 1, 1))):
        text = " ".join(feature.text.split())
        if text and feature.kind != "label":
            parts.append(text)
        elif feature.prop:
            parts.append(name_of("prop", feature.prop))
    return "  ·  ".join(parts)


class StatusBar(QStatusBar):
    """This bar runs along the bottom of the GM's window while a map is open."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(sizeGripEnabled=False)
        self._workspace = workspace
        self._tool_hint = ""
        self._pointed: Square | None = None
        self.square, self.terrain, self.hint = label(), ElidedLabel(), ElidedLabel("secondary")
        self.square.setStyleSheet("font-weight: 600")
        self.square.setMinimumWidth(46)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.scale, self.zoom, self.state = (label(role="secondary") for _each in range(3))
        # With room for any figure, a zoom moves none of the other labels.
        self.zoom.setMinimumWidth(self.zoom.fontMetrics().horizontalAdvance("0000%"))
        self.zoom.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for widget, stretch in ((self.square, 0), (self.terrain, 0), (self.hint, 1)):
            self.addPermanentWidget(widget, stretch)
        for widget in (self.scale, self.zoom, self.state):
            self.addPermanentWidget(widget)
        workspace.hinted.connect(self._show_hint)

    def show_tool_hint(self, text: str) -> None:
        self._tool_hint = text
        self._show_hint("")

    def _show_hint(self, text: str) -> None:
        self.hint.setText(text or self._tool_hint)
        self.hint.setToolTip(tip(self.hint.text()))

    def point_at(self, square: Square | None) -> None:
        map_, self._pointed = self._workspace.floor_map, square
        square = square if square and map_.bounds.holds(square) else None
        self.square.setText(square_name(square) if square else "")
        self.terrain.setText(self._describe(square) if square else "")

    def _describe(self, square: Square) -> str:
        """Describes a square of the floor that is shown or, through an opening, of the floor that shows."""
        workspace = self._workspace
        beneath = (
            floor_beneath(workspace.floor_referee.map_index, Rect(*square, 1, 1))
            if workspace.map.floors
            else None
        )
        if beneath is None or beneath == workspace.floor:
            return describe_square(workspace.floor_map, square)
        text = _("Open to “{floor}”").format(floor=floor_title(workspace.map, beneath))
        return f"{text}  ·  {describe_square(floor_view(workspace.map, beneath), square)}"

    def show_zoom(self, scale: float) -> None:
        self.zoom.setText(f"{scale / FULL_SIZE:.0%}")

    def refresh(self) -> None:
        workspace = self._workspace
        self.setVisible(workspace.has_map)
        self.point_at(self._pointed)
        self.scale.setText(_("1 square = {length}").format(length=workspace.referee.rules.length(1)))
        self.scale.setVisible(workspace.referee.rules.unit != "squares")
        if workspace.document.unsaved:
            self.state.setText(_("Unsaved"))
        else:
            self.state.setText(_("Saved") if workspace.tab.path else "")
