"""This package is Draw mode: the map editor's tools, panel and commands."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from masume.core.i18n import _, pgettext
from masume.gui.canvas.floor_marks import FloorGhost
from masume.gui.draw.base import DrawTool
from masume.gui.draw.edit_tool import EditTool
from masume.gui.draw.editing_actions import ActionButtons, map_actions, selection_actions, tool_actions
from masume.gui.draw.feature_tools import ArrivalTool, LabelTool, NoteTool
from masume.gui.draw.fit_tool import FitGridTool, FitSection
from masume.gui.draw.floor_tools import OpeningTool, RoofTool
from masume.gui.draw.own_art_dialog import add_art
from masume.gui.draw.paint_tools import (
    BrushTool,
    EllipseTool,
    EraserTool,
    EyedropperTool,
    FillTool,
    HeightTool,
    LineTool,
    RectangleTool,
)
from masume.gui.draw.prop_tools import FurnishTool, PropTool, ScatterTool
from masume.gui.draw.select_tool import MarqueeTool
from masume.gui.draw.shape_tools import PathTool, RoomTool
from masume.gui.draw.state import DrawState
from masume.gui.draw.wall_tools import DoorTool, WallTool
from masume.gui.lazy_widget import LazyWidget
from masume.gui.menu_actions import ToolGroup, WindowExtension, WindowMode
from masume.gui.workspace import Workspace

if TYPE_CHECKING:
    from masume.gui.draw.panel import DrawPanel

_ITEM_COMMANDS = ("piece-duplicate", "piece-delete", "rotate-left", "rotate-right")


def draw_mode(workspace: Workspace, journeys: WindowExtension) -> WindowMode:
    state = DrawState(workspace, journeys.fill_menu)
    fill, editor, marquee, fit = FillTool(state), EditTool(state), MarqueeTool(state), FitGridTool(state)
    strokes = [BrushTool(state), RectangleTool(state), EllipseTool(state), LineTool(state)]
    groups = [
        ToolGroup(
            pgettext("tool group", "Paint"), [*strokes, fill, EyedropperTool(state), HeightTool(state)]
        ),
        ToolGroup(pgettext("tool group", "Room"), [RoomTool(state), RoofTool(state), OpeningTool(state)]),
        ToolGroup(pgettext("tool group", "Wall"), [WallTool(state), DoorTool(state)]),
        ToolGroup(pgettext("tool group", "Path"), [PathTool(state)]),
        ToolGroup(pgettext("tool group", "Prop"), [PropTool(state), ScatterTool(state), FurnishTool(state)]),
        ToolGroup(pgettext("tool group", "Text"), [LabelTool(state), NoteTool(state), ArrivalTool(state)]),
        ToolGroup(pgettext("tool group", "Erase"), [EraserTool(state)]),
        ToolGroup(pgettext("tool group", "Edit"), [editor, marquee, fit]),
    ]
    tools = {tool.name: tool for group in groups for tool in group.tools if isinstance(tool, DrawTool)}

    def in_hand() -> DrawTool:
        return tools.get(state.choices.tool, strokes[0])

    on_selection = list(selection_actions(in_hand, marquee, editor))

    def build_panel() -> "DrawPanel":
        from masume.gui.draw.item_pages import SelectedPage
        from masume.gui.draw.paint_page import PaintPage
        from masume.gui.draw.panel import DrawPanel
        from masume.gui.draw.tool_page import ToolPage

        on_area = [action for action in on_selection if action.name != "piece-duplicate"]
        on_item = [action for action in on_selection if action.name in _ITEM_COMMANDS]
        sections: dict[str, Callable[[], QWidget]] = {
            "palette": lambda: PaintPage(state, fill.fill_map),
            "selected": lambda: SelectedPage(state, ActionButtons(workspace, on_item)),
            "selection": lambda: ActionButtons(workspace, on_area),
            "fit": lambda: FitSection(fit),
        }
        return DrawPanel(state, ToolPage(state, groups, sections))

    def show_check() -> None:
        workspace.use_tool("draw")
        panel.content.show_check()

    panel = LazyWidget(build_panel)
    actions = [*on_selection, *tool_actions(state, in_hand, fill), *map_actions(workspace, fit, show_check)]
    return WindowMode(
        "draw",
        _("Draw"),
        "mdi6.pencil",
        [*tools.values()],
        panel,
        actions,
        FloorGhost(workspace).paint,
        groups=groups,
        drop_art=partial(add_art, state),
    )
