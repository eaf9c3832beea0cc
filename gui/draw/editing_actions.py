"""Declares Draw mode's menu commands."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from masume.core.editing.drawing.resize import with_picture
from masume.core.i18n import _
from masume.core.model.grid import BLOCK
from masume.gui import theme
from masume.gui.draw.base import DrawTool, ToolCommand
from masume.gui.draw.edit_tool import EditTool
from masume.gui.draw.fit_tool import FitGridTool
from masume.gui.draw.own_art_dialog import choose_art_folder
from masume.gui.draw.paint_tools import FillTool
from masume.gui.draw.resize_dialog import ResizeDialog
from masume.gui.draw.select_tool import MarqueeTool
from masume.gui.draw.state import DrawState
from masume.gui.map_edits import edit_map
from masume.gui.menu_actions import MenuAction
from masume.gui.widgets import button, tip
from masume.gui.workspace import Workspace


def selection_actions(
    in_hand: Callable[[], DrawTool], marquee: MarqueeTool, editor: EditTool
) -> Iterator[MenuAction]:
    """Yields the commands on a selection. Most also serve whatever the tool in hand holds."""

    def offered(command: ToolCommand) -> Callable[[], bool]:
        return lambda: in_hand().offers(command)

    def cut() -> None:
        if in_hand() is marquee:
            marquee.cut()
        else:
            in_hand().copy()
            in_hand().delete()

    def paste() -> None:
        if not editor.paste():
            marquee.paste()

    edit = partial(MenuAction, menu="edit", mode="draw", group="piece")
    turning = partial(edit, group="turn")
    yield edit(
        "piece-cut",
        label=_("Cut"),
        run=cut,
        shortcut="Ctrl+X",
        icon="mdi6.content-cut",
        enabled=offered("copy"),
    )
    yield edit(
        "piece-copy",
        label=_("Copy"),
        run=lambda: in_hand().copy(),
        shortcut="Ctrl+C",
        icon="mdi6.content-copy",
        enabled=offered("copy"),
    )
    yield edit("piece-paste", label=_("Paste"), run=paste, shortcut="Ctrl+V", icon="mdi6.content-paste")
    yield edit(
        "piece-duplicate",
        label=_("Duplicate"),
        run=lambda: in_hand().duplicate(),
        shortcut="Ctrl+D",
        icon="mdi6.content-duplicate",
        enabled=offered("duplicate"),
    )
    yield edit(
        "piece-delete",
        label=_("Delete"),
        run=lambda: in_hand().delete(),
        shortcut="Del; Backspace",
        icon="mdi6.delete-outline",
        enabled=offered("delete"),
    )
    yield turning(
        "rotate-left",
        label=_("Rotate left"),
        run=lambda: in_hand().rotate(-1),
        shortcut="Ctrl+Shift+R",
        icon="mdi6.rotate-left",
        enabled=offered("rotate"),
    )
    yield turning(
        "rotate-right",
        label=_("Rotate right"),
        run=lambda: in_hand().rotate(1),
        shortcut="Ctrl+R",
        icon="mdi6.rotate-right",
        enabled=offered("rotate"),
    )
    yield turning(
        "flip-across",
        label=_("Flip left–right"),
        run=lambda: in_hand().flip(across=True),
        shortcut="Shift+H",
        icon="mdi6.flip-horizontal",
        enabled=offered("flip"),
    )
    yield turning(
        "flip-down",
        label=_("Flip top–bottom"),
        run=lambda: in_hand().flip(across=False),
        shortcut="Shift+V",
        icon="mdi6.flip-vertical",
        enabled=offered("flip"),
    )
    yield edit(
        "piece-all", label=_("Select all"), run=marquee.select_all, shortcut="Ctrl+A", icon="mdi6.select-all"
    )
    yield edit(
        "crop",
        menu="map",
        group="size",
        label=_("Crop to selection"),
        run=marquee.crop,
        icon="mdi6.crop",
        enabled=lambda: marquee.area is not None,
    )


def tool_actions(state: DrawState, in_hand: Callable[[], DrawTool], fill: FillTool) -> Iterator[MenuAction]:
    def swap_grid() -> None:
        state.choose(cell=1 if state.choices.cell == BLOCK else BLOCK)

    def search() -> None:
        if not in_hand().searches:
            state.workspace.use_tool("prop")
        state.search_wanted.emit()

    def on_tool(name: str, text: str, keys: str, command: ToolCommand, *arguments: int) -> MenuAction:
        def run() -> None:
            getattr(in_hand(), command)(*arguments)

        return brush(name, label=text, run=run, shortcut=keys, enabled=lambda: in_hand().offers(command))

    brush = partial(MenuAction, menu="tools", mode="draw", group="brush")
    yield on_tool("brush-larger", _("Larger"), "]", "size", 1)
    yield on_tool("brush-smaller", _("Smaller"), "[", "size", -1)
    yield on_tool("turn-right", _("Turn a little right"), ".", "turn", 1)
    yield on_tool("turn-left", _("Turn a little left"), ",", "turn", -1)
    yield on_tool("vary", _("Next form or variant"), "Y", "vary")
    yield brush("search-palette", label=_("Search the palette"), run=search, shortcut="/")
    yield brush("fill-map", label=_("Fill the whole map"), run=fill.fill_map, shortcut="Shift+F")
    yield MenuAction(
        "own-art",
        "map",
        _("Add a folder of your own art…"),
        partial(choose_art_folder, state),
        icon="mdi6.folder-image",
        group="picture",
    )
    yield brush("swap-grid", label=_("Swap between block and square"), run=swap_grid, shortcut="X")


def map_actions(
    workspace: Workspace, fit: FitGridTool, show_check: Callable[[], None]
) -> Iterator[MenuAction]:
    def remove_picture() -> None:
        edit_map(workspace, _("Remove the picture"), partial(with_picture, picture=None))

    yield MenuAction(
        "generate",
        "file",
        _("Generate a map…"),
        partial(_generate, workspace),
        "Ctrl+G",
        "mdi6.dice-multiple-outline",
        "open",
        needs_map=False,
    )
    yield MenuAction(
        "resize",
        "map",
        _("Resize…"),
        lambda: ResizeDialog(workspace).open(),
        icon="mdi6.resize",
        group="size",
    )
    yield MenuAction(
        "picture-under",
        "map",
        _("Put a picture under the map…"),
        fit.choose_picture,
        icon="mdi6.image-plus",
        group="picture",
    )
    yield MenuAction(
        "picture-remove",
        "map",
        _("Remove the picture"),
        remove_picture,
        group="picture",
        enabled=lambda: workspace.floor_map.background is not None,
    )
    yield MenuAction("check", "map", _("Check the map"), show_check, "F7", "mdi6.map-check-outline", "check")


class ActionButtons(QWidget):
    """This widget offers menu commands as buttons, two to a row."""

    def __init__(self, workspace: Workspace, actions: Sequence[MenuAction]) -> None:
        super().__init__()
        self._buttons = [(action, button(action.label, action.run, small=True)) for action in actions]
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(3)
        for index, (action, made) in enumerate(self._buttons):
            made.setIcon(theme.icon(action.icon))
            made.setToolTip(tip(action.shortcut))
            grid.addWidget(made, *divmod(index, 2))
        workspace.selection_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        for action, made in self._buttons:
            made.setEnabled(action.enabled is None or action.enabled())


def _generate(workspace: Workspace) -> None:
    from masume.gui.draw.generate_dialog import GenerateDialog

    GenerateDialog(workspace).open()
