"""Buttons and menus for whatever the rule set offers to a token, toward a target or on a question."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtWidgets import QMenu

from masume.core.game.attack_actions import TakeOption
from masume.core.i18n import _
from masume.core.model.tokens import Token
from masume.core.play.action_option import ActionOption, ForToken, OptionScope
from masume.core.play.options import options_in
from masume.gui import theme
from masume.gui.play.chips import Chip, ChipLook, menu_chip
from masume.gui.play.controller import PlayController
from masume.gui.widgets import literal, tip

_OBJECTION_ICON = "mdi6.alert-outline"


def _add_item(controller: PlayController, menu: QMenu, scope: OptionScope, option: ActionOption) -> None:
    """Adds an option with what the rules say against it in its text, so that it is read before the click."""
    text = option.label
    if option.objection:
        text = _("{option} — {objection}").format(
            option=text, objection=controller.workspace.say(option.objection)
        )
    item = menu.addAction(literal(text), controller.submitter(TakeOption.of(scope, option)))
    item.setToolTip(tip(option.tooltip))
    menu.setToolTipsVisible(True)
    if option.objection:
        item.setIcon(theme.icon(_OBJECTION_ICON, "secondary"))


def _fill(
    controller: PlayController, menu: QMenu, scope: OptionScope, options: Iterable[ActionOption], flat: bool
) -> None:
    menus: dict[tuple[str, ...], QMenu] = {(): menu}
    for option in options:
        path: tuple[str, ...] = ()
        titles = [option.within] if flat else [option.group, option.within]
        for title in filter(None, titles):
            outer, path = menus[path], (*path, title)
            if path not in menus:
                menus[path] = outer.addMenu(literal(title))
        _add_item(controller, menus[path], scope, option)


def fill_options(controller: PlayController, menu: QMenu, scope: OptionScope, flat: bool = False) -> None:
    """Adds all the options of a scope. With `flat` their groups get no menus of their own."""
    _fill(controller, menu, scope, options_in(controller.referee, scope), flat)


def group_chips(controller: PlayController, scope: OptionScope, options: list[ActionOption]) -> list[Chip]:
    """Returns a chip for each group of these options. Its menu lists them as they are when it opens."""

    def fill(group: str, menu: QMenu) -> None:
        in_group = (option for option in options_in(controller.referee, scope) if option.group == group)
        _fill(controller, menu, scope, in_group, flat=True)

    groups = dict.fromkeys(option.group for option in options if option.group)
    return [menu_chip(group, partial(fill, group)) for group in groups]


def option_chip(
    controller: PlayController, scope: OptionScope, option: ActionOption, role: str, width: int
) -> Chip:
    objection = controller.workspace.say(option.objection) if option.objection else ""
    look = ChipLook(
        option.label,
        role if option.ticked is None else "chip",
        option.ticked,
        tooltip="\n".join(filter(None, [objection, option.tooltip])),
        widest=width,
    )
    if option.objection:
        look = look._replace(icon=_OBJECTION_ICON, faint_icon=True, icon_side=12)
    return Chip(look, controller.submitter(TakeOption.of(scope, option)))


def add_grouped_options(controller: PlayController, menu: QMenu, scope: OptionScope) -> None:
    """Adds a submenu for each group of a scope's options."""
    grouped = (option for option in options_in(controller.referee, scope) if option.group)
    _fill(controller, menu, scope, grouped, flat=False)


def option_chips(controller: PlayController, token: Token, width: int) -> list[Chip]:
    """Returns a chip for each of a token's options that is in no group."""
    scope = ForToken(token)
    alone = (option for option in options_in(controller.referee, scope) if not option.group)
    return [option_chip(controller, scope, option, "chip", width) for option in alone]
