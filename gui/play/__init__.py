"""Play mode: the tools, panels and cards that a fight is run with."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from masume.core.game.dice_actions import SetAutomation
from masume.core.i18n import _
from masume.core.model.fight import AUTOMATIONS, Automation
from masume.core.model.names import name_of
from masume.core.model.tokens import Token
from masume.gui.canvas.canvas import Canvas
from masume.gui.encounters.encounter_tool import EncounterTool
from masume.gui.encounters.pen_tool import PenTool
from masume.gui.menu_actions import MenuAction, WindowExtension, WindowMode
from masume.gui.play import token_menu
from masume.gui.play.ability_aim import AbilityAim
from masume.gui.play.area_tool import AreaTool
from masume.gui.play.controller import Overlay, PlayController
from masume.gui.play.fight import fight_items
from masume.gui.play.measure_tool import MeasureTool
from masume.gui.play.panel import PlayPanel
from masume.gui.play.questions import Questions
from masume.gui.play.select_tool import SelectTool
from masume.gui.play.underlay import paint_underlay
from masume.gui.tokens.edit_token import edit_token
from masume.gui.tokens.tool import TokenTool
from masume.gui.tool import Tool
from masume.gui.workspace import Workspace


def play_mode(workspace: Workspace, canvas: Canvas, extensions: Sequence[WindowExtension] = ()) -> WindowMode:
    fillers = [extension.fill_menu for extension in extensions if extension.fill_menu]
    controller = PlayController(
        workspace, canvas, [each.fill_token_menu for each in extensions if each.fill_token_menu]
    )
    area, token = AreaTool(controller), TokenTool(workspace, controller.token_menu_fillers)
    added = [tool for extension in extensions for tool in extension.play_tools]
    questions = Questions(controller, lambda: canvas.tool in tools)
    aiming = AbilityAim(controller)
    clicks = [extension.on_ground for extension in extensions if extension.on_ground]
    select = SelectTool(controller, questions, aiming, fillers, clicks)
    tools: list[Tool] = [
        select,
        MeasureTool(workspace),
        area,
        *added,
        PenTool(workspace),
        token,
        EncounterTool(workspace),
    ]
    panel = PlayPanel(controller, aiming, {tool.name: tool.panel for tool in tools if tool.panel})
    dice = MenuAction(
        "fight-dice", "fight", _("Type dice"), panel.dice.setFocus, shortcut="R", group="log", mode="play"
    )
    actions = [*_token_items(controller, panel), *fight_items(controller), dice, *_switches(controller)]
    return WindowMode(
        "play",
        _("Play"),
        "mdi6.play",
        tools,
        panel,
        actions,
        partial(paint_underlay, controller),
        panel.least_width,
        shading=controller.shading,
    )


def _token_items(controller: PlayController, panel: PlayPanel) -> Iterator[MenuAction]:
    workspace = controller.workspace
    action = partial(
        MenuAction, menu="edit", group="tokens", enabled=lambda: bool(workspace.tab.selection), mode="play"
    )

    def select_party() -> None:
        workspace.select(
            t.id for t in controller.map.tokens.values() if t.side == "party" and not t.health.dead
        )

    def with_selection(run: Callable[[PlayController, list[Token]], None]) -> Callable[[], None]:
        return lambda: run(controller, workspace.selected)

    yield action("token-party", label=_("Select the party"), run=select_party, shortcut="P", enabled=None)
    yield action(
        "token-sheet",
        label=_("Edit sheet…"),
        run=lambda: edit_token(workspace, workspace.tab.selection[0]),
        shortcut="E",
    )
    yield action(
        "token-condition", label=_("Add a condition"), run=lambda: panel.token.open_conditions(), shortcut="C"
    )
    yield action(
        "token-hide",
        label=_("Hide or reveal tokens"),
        run=with_selection(token_menu.toggle_hidden),
        shortcut="H",
    )
    yield action(
        "token-copy", label=_("Copy tokens"), run=with_selection(token_menu.duplicate), shortcut="Ctrl+D"
    )
    yield action(
        "token-remove",
        label=_("Remove tokens"),
        run=with_selection(token_menu.remove),
        shortcut="Del; Backspace",
    )


def _switches(controller: PlayController) -> Iterator[MenuAction]:
    def overlay(name: Overlay, text: str, shortcut: str) -> MenuAction:
        def flip() -> None:
            controller.overlay = "none" if controller.overlay == name else name
            controller.workspace.repaint()

        return MenuAction(
            f"overlay-{name}",
            "fight",
            text,
            flip,
            shortcut,
            group="overlays",
            checked=lambda: controller.overlay == name,
            mode="play",
        )

    def automation(name: Automation) -> MenuAction:
        def is_on() -> bool:
            return name not in controller.map.options.manual

        text = name_of("automation", name)
        return MenuAction(
            f"automate-{name}",
            "fight/automation",
            text,
            lambda: controller.submit(SetAutomation(automation=name, on=not is_on())),
            group="automation",
            checked=is_on,
            worded=lambda: text if name in controller.rules.automations else "",
        )

    yield overlay("cover", _("Show cover from the selected token"), "O")
    yield overlay("threats", _("Show the squares that its enemies threaten"), "Shift+O")
    yield from map(automation, AUTOMATIONS)
