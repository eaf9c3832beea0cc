"""Defines the Encounter tool, which places the group that its panel holds."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtGui import QPainter, QPainterPath

from masume.core.encounters.spreading import spread
from masume.core.errors import Refusal
from masume.core.game.encounter_actions import PlaceGroup
from masume.core.i18n import N_, _
from masume.core.model.grid import Rect, Square
from masume.core.model.tokens import Token
from masume.gui.lazy_widget import LazyWidget
from masume.gui.render import marks
from masume.gui.render.camera import Camera
from masume.gui.render.tokens import on_screen, paint_token, token_places
from masume.gui.tokens.portraits import refuses_locked
from masume.gui.tool import Pointer, Tool
from masume.gui.workspace import Workspace

if TYPE_CHECKING:
    from masume.gui.encounters.encounter_panel import EncounterPanel


def _build_panel(workspace: Workspace) -> "EncounterPanel":
    from masume.gui.encounters.encounter_panel import EncounterPanel

    return EncounterPanel(workspace)


class EncounterTool(Tool):
    """With this tool a drag spreads the chosen creatures over a rectangle, and a click gathers them."""

    name, icon, shortcut = "encounter", "mdi6.account-multiple-plus-outline", "Shift+T"
    label = N_("Encounter")
    hint = N_("Pick creatures from the list. Then drag over where they stand, or click to gather them there.")
    panel: LazyWidget["EncounterPanel"]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.panel = LazyWidget(lambda: _build_panel(workspace))
        self._start: Square | None = None
        self._pointer: Pointer | None = None
        self._preview: tuple[object, list[Token]] = (None, [])
        """This holds the last placing that was previewed, after what it depended on."""

    def activate(self) -> None:
        self.panel.content.library_store.load()

    def deactivate(self) -> None:
        self._pointer, self._preview = None, (None, [])

    def press(self, pointer: Pointer) -> None:
        self._start, self._pointer = pointer.square, pointer

    def move(self, pointer: Pointer) -> None:
        self._pointer = pointer

    def leave(self) -> None:
        if self._start is None:
            self._pointer = None

    def cancel(self) -> bool:
        was_dragging, self._start = self._start is not None, None
        return was_dragging

    def _area(self, pointer: Pointer) -> Rect:
        return Rect.around([self._start or pointer.square, pointer.square]).clip(self.workspace.map.bounds)

    def release(self, pointer: Pointer) -> None:
        workspace, panel, area = self.workspace, self.panel.content, self._area(pointer)
        if not self.cancel() or area.empty or refuses_locked(workspace):
            return
        if not (sheets := panel.sheets()):
            workspace.notify(_("Pick some creatures from the list first."))
            return
        action = PlaceGroup(
            sheets=tuple(sheets),
            at=(area.x, area.y),
            to=(area.right - 1, area.bottom - 1),
            floor=workspace.floor,
            portraits=panel.portraits(),
        )
        if placed := workspace.submit(action):
            panel.mark_placed()
            workspace.select(placed.new_token_ids)
            workspace.view(replace(workspace.viewing, hidden=workspace.viewing.hidden - {"tokens"}))
            # The next click is far more often meant for one of them than for a second group.
            workspace.use_tool("select")

    def _ghosts(self, area: Rect) -> list[Token]:
        workspace, sheets = self.workspace, self.panel.content.sheets()
        if (basis := (area, workspace.floor, workspace.document.history_state, sheets)) != self._preview[0]:
            try:
                placed = spread(workspace.referee, sheets, area, workspace.floor)
            except Refusal:
                placed = []
            self._preview = basis, [replace(each, id=str(number)) for number, each in enumerate(placed)]
        return self._preview[1]

    def paint(self, painter: QPainter, camera: Camera) -> None:
        if not self._pointer or (area := self._area(self._pointer)).empty:
            return
        ghosts = self._ghosts(area)
        if self._start:
            outline = QPainterPath()
            outline.addRect(camera.rect(area))
            marks.cased(painter, outline, marks.AMBER if ghosts else marks.DANGER, 1.5, dashed=True)
        alone = replace(self.workspace.floor_map, tokens={}).put(*ghosts, *self.panel.content.portraits())
        for ghost, disc in token_places(alone):
            paint_token(painter, alone, ghost, on_screen(disc, camera), camera, opacity=0.65)
