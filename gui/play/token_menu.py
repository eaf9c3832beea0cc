"""The menu of everything that can be done to a token, or to the selection that it is part of."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal

from PySide6.QtWidgets import QMenu

from masume.core.game.action import Action
from masume.core.game.health_actions import SetDead, Stabilise
from masume.core.game.move_actions import (
    Dismount,
    Fall,
    Mount,
    SetBeneath,
    SetMovementMode,
    SetSqueezing,
    Shove,
    can_squeeze,
)
from masume.core.game.question_actions import AskForSaves
from masume.core.game.token_actions import Duplicate, Hide, Remove, Reveal, RevealGroup, SetSide
from masume.core.game.turn_actions import JoinFight, LeaveFight, RollInitiative, SetSurprised, StepIn
from masume.core.i18n import _
from masume.core.model.fight import InitiativeSlot
from masume.core.model.floors import bottom_up, floor_title
from masume.core.model.names import name_of
from masume.core.model.tokens import MODES, SIDES, Token
from masume.core.placement.openings import drop_under
from masume.core.play.action_option import ForToken, TowardTarget
from masume.core.play.engine import engine_of
from masume.core.play.moves import possible_mounts
from masume.core.play.order import hidden_groups
from masume.core.play.turns import may_step_in
from masume.core.play.wording import names
from masume.gui import theme
from masume.gui.play.attack_card import add_overrules
from masume.gui.play.condition_menu import fill_condition_menu
from masume.gui.play.controller import PlayController
from masume.gui.play.moving import place_freely, stair_moves
from masume.gui.play.option_buttons import fill_options
from masume.gui.tokens.crop_dialog import crop_portrait
from masume.gui.tokens.edit_token import edit_token
from masume.gui.tokens.library_store import save_to_library
from masume.gui.widgets import literal

_SHOVE_SQUARES = (1, 2, 3, 4, 6)


def _ids(tokens: list[Token]) -> tuple[str, ...]:
    return tuple(token.id for token in tokens)


def remove(controller: PlayController, tokens: list[Token]) -> None:
    if controller.submit(Remove(tokens=_ids(tokens))):
        controller.workspace.notify(_("Removed {name}. Ctrl+Z undoes that.").format(name=names(tokens)))


def duplicate(controller: PlayController, tokens: list[Token]) -> None:
    if accepted := controller.submit(Duplicate(tokens=_ids(tokens))):
        controller.workspace.select(accepted.new_token_ids)


def _hide_or_reveal(tokens: list[Token]) -> Hide | Reveal:
    return Reveal(tokens=_ids(tokens)) if all(token.hidden for token in tokens) else Hide(tokens=_ids(tokens))


def toggle_hidden(controller: PlayController, tokens: list[Token]) -> None:
    controller.submit(_hide_or_reveal(tokens))


def _add_action(
    controller: PlayController, menu: QMenu, action: Action, icon: str = "", text: str = ""
) -> None:
    """Adds an item that submits an action. Without a `text` it bears the name of the action's undo step."""
    item = menu.addAction(literal(text or action.label(controller.map)), controller.submitter(action))
    if icon:
        item.setIcon(theme.icon(icon, "secondary"))


def _add_switch(controller: PlayController, menu: QMenu, action: Action, on: bool, text: str = "") -> None:
    item = menu.addAction(text or action.label(controller.map), controller.submitter(action))
    item.setCheckable(True)
    item.setChecked(on)


def _add_submenu(menu: QMenu, icon: str, text: str) -> QMenu:
    return menu.addMenu(theme.icon(icon, "secondary"), literal(text))


def _add_item(menu: QMenu, icon: str, text: str, run: Callable[[], object]) -> None:
    menu.addAction(theme.icon(icon, "secondary"), literal(text), run)


def fill_token_menu(controller: PlayController, menu: QMenu, token: Token) -> None:
    """Fills the menu in three groups: the turn, the standing in the fight, and the token itself."""
    workspace, source, rules = controller.workspace, controller.chosen, controller.rules
    tokens = workspace.selected if token.id in workspace.tab.selection else [token]
    ids = _ids(tokens)
    if source and source.id != token.id:
        toward = _add_submenu(menu, "mdi6.target", f"{source.label} → {token.label}")
        _fill_toward(controller, toward, source, token)
    fill_condition_menu(controller, _add_submenu(menu, "mdi6.tag-plus-outline", _("Add a condition")), tokens)
    if rules.areas == "save" and not all(each.health.dead for each in tokens):
        abilities = _add_submenu(menu, "mdi6.dice-d20-outline", _("Ask for a save"))
        for ability in rules.abilities:
            _add_action(controller, abilities, AskForSaves(tokens=ids, ability=ability))
    fill_movement_menu(controller, _add_submenu(menu, "mdi6.walk", _("Movement")), token, tokens)
    for icon, text, take in stair_moves(controller, token):
        _add_item(menu, icon, text, take)
    if controller.map.floors:
        _fill_floor_menu(controller, _add_submenu(menu, "mdi6.layers-outline", _("Put on a floor")), tokens)
    fill_options(controller, menu, ForToken(token))
    menu.addSeparator()
    _add_fight_items(controller, menu, token, tokens)
    menu.addSeparator()
    _add_item(menu, "mdi6.pencil-outline", _("Edit sheet…"), partial(edit_token, workspace, token.id))
    if token.picture:
        _add_item(menu, "mdi6.crop", _("Crop the portrait…"), partial(crop_portrait, workspace, token))
    sides = _add_submenu(menu, "mdi6.flag-outline", _("Side"))
    for side in SIDES:
        _add_switch(controller, sides, SetSide(tokens=ids, side=side), token.side == side)
    for fill in controller.token_menu_fillers:
        fill(menu, token)
    _add_item(menu, "mdi6.bookshelf", _("Save to the library"), partial(save_to_library, workspace, ids))
    _add_item(menu, "mdi6.content-copy", _("Copy"), partial(duplicate, controller, tokens))
    _add_item(menu, "mdi6.delete-outline", _("Remove"), partial(remove, controller, tokens))


def _fill_floor_menu(controller: PlayController, menu: QMenu, tokens: list[Token]) -> None:
    for floor in reversed(bottom_up(controller.map)):
        put = partial(place_freely, controller, tokens, 0, 0, floor)
        item = menu.addAction(literal(floor_title(controller.map, floor)), put)
        item.setEnabled(any(token.floor != floor for token in tokens))


def _fill_toward(controller: PlayController, menu: QMenu, source: Token, token: Token) -> None:
    fill_options(controller, menu, TowardTarget(source, token), flat=True)
    menu.addSeparator()
    titles: dict[Literal["push", "pull"], str] = {
        "push": _("Push from {name}"),
        "pull": _("Pull toward {name}"),
    }
    for how, title in titles.items():
        distances = menu.addMenu(literal(title.format(name=source.label)))
        for squares in _SHOVE_SQUARES:
            shove = Shove(token=token.id, source=source.id, how=how, squares=squares)
            _add_action(controller, distances, shove, text=controller.rules.length(squares))
    cover = menu.addMenu(literal(_("Cover from {name}").format(name=source.label)))
    add_overrules(controller, cover, source, token)


def _add_fight_items(controller: PlayController, menu: QMenu, token: Token, tokens: list[Token]) -> None:
    ids, fight, referee = _ids(tokens), controller.map.fight, controller.referee
    hiding = _hide_or_reveal(tokens)
    _add_action(
        controller, menu, hiding, "mdi6.incognito" if isinstance(hiding, Hide) else "mdi6.eye-outline"
    )
    if token.group in hidden_groups(controller.map):
        _add_action(controller, menu, RevealGroup(group=token.group), "mdi6.eye-outline")
    if fight and (slot := fight.slot_of(token.id)):
        turn_menu = _add_submenu(menu, "mdi6.format-list-numbered", _("Turn order"))
        _fill_turn_menu(controller, turn_menu, token, slot, ids)
    elif not token.health.dead:
        text = _("Join the fight") if fight else _("Start a fight")
        _add_action(controller, menu, JoinFight(tokens=ids), "mdi6.sword-cross", text)
    if engine_of(referee.rules).is_dying(referee, token):
        _add_action(controller, menu, Stabilise(token=token.id), "mdi6.bandage")
    icon = "mdi6.heart-pulse" if token.health.dead else "mdi6.skull-outline"
    _add_action(controller, menu, SetDead(tokens=ids, dead=not token.health.dead), icon)


def _fill_turn_menu(
    controller: PlayController, menu: QMenu, token: Token, slot: InitiativeSlot, ids: tuple[str, ...]
) -> None:
    if may_step_in(controller.referee, slot):
        _add_action(controller, menu, StepIn(slot=slot.id))
    if engine_of(controller.rules).rolls_initiative and not token.health.dead:
        _add_action(controller, menu, RollInitiative(slot=slot.id), text=_("Roll initiative"))
    if controller.rules.surprise != "never":
        _add_action(controller, menu, SetSurprised(tokens=ids, surprised=not slot.surprised))
    _add_action(controller, menu, LeaveFight(tokens=ids))


def fill_movement_menu(controller: PlayController, menu: QMenu, token: Token, tokens: list[Token]) -> None:
    referee, rules, ids = controller.referee, controller.rules, _ids(tokens)
    for mode in MODES:
        speed = referee.status(replace(token, mode=mode, conditions=())).points
        text = f"{name_of('mode', mode)}  {rules.length(rules.whole_move(speed))}"
        _add_switch(controller, menu, SetMovementMode(tokens=ids, mode=mode), token.mode == mode, text)
    menu.addSeparator()
    _add_switch(controller, menu, SetBeneath(tokens=ids, beneath=not token.beneath), token.beneath)
    if can_squeeze(controller.map, token):
        _add_switch(
            controller, menu, SetSqueezing(token=token.id, squeezing=not token.squeezing), token.squeezing
        )
    if token.mount:
        _add_action(controller, menu, Dismount(token=token.id))
    else:
        for mount in possible_mounts(referee, token):
            _add_action(controller, menu, Mount(token=token.id, mount=mount.id))
    if token.elevation > 0 or drop_under(referee.map_index, token):
        _add_action(controller, menu, Fall(token=token.id))
    menu.addSeparator()
    menu.addAction(_("Slide to…"), lambda: controller.destination_wanted.emit("slide", token.id))
    menu.addAction(_("Teleport to…"), lambda: controller.destination_wanted.emit("teleport", token.id))
