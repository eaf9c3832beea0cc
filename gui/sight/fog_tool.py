"""Lifting the fog by hand, and putting it back."""

from dataclasses import replace

from PySide6.QtGui import QPainter, QPainterPath

from masume.core.i18n import N_, _
from masume.core.model.grid import Rect, Square
from masume.core.model.map import Map
from masume.core.rules.memory import remembered, with_revealed
from masume.gui.render import marks
from masume.gui.render.camera import Camera
from masume.gui.tool import Pointer, Tool
from masume.gui.workspace import Workspace


class FogTool(Tool):
    name, icon, shortcut = "fog", "mdi6.weather-fog", "F"
    label = N_("Fog")
    hint = N_(
        "Drag to show the players a part of the map; with Shift, to hide it. Map settings turn the fog off."
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._start: Square | None = None
        self._area, self._hiding = Rect(0, 0, 0, 0), False

    def press(self, pointer: Pointer) -> None:
        self._start = pointer.square
        self.move(pointer)

    def move(self, pointer: Pointer) -> None:
        self._area = Rect.around([self._start or pointer.square, pointer.square]).clip(
            self.workspace.map.bounds
        )
        self._hiding = pointer.shift

    def cancel(self) -> bool:
        dragging, self._start = self._start is not None, None
        return dragging

    def release(self, pointer: Pointer) -> None:
        """On a map with no fog, the first drag brings it: everywhere else, or with Shift only there."""

        def change(map_: Map) -> Map:
            if map_.options.fog == "off":
                map_ = replace(
                    with_revealed(map_, map_.bounds, self._hiding),
                    options=replace(map_.options, fog="manual"),
                )
            map_ = with_revealed(map_, self._area, not self._hiding)
            return map_ if self._hiding else remembered(self.workspace.referee.at(map_), self._area)

        if self.cancel() and not self._area.empty:
            self.workspace.do(_("Hide in fog") if self._hiding else _("Lift the fog"), change)

    def paint(self, painter: QPainter, camera: Camera) -> None:
        if self._start is not None:
            path = QPainterPath()
            path.addRect(camera.rect(self._area))
            painter.fillPath(path, marks.faded(marks.DARK if self._hiding else marks.WHITE, 0.25))
            marks.cased(painter, path, marks.WHITE, 1.5, dashed=self._hiding)
