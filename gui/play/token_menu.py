"""Everything that can be done to a token, or to the selection that it is part of."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu

from masume.core.editing.tokens import duplicate_tokens, remove_tokens
from masume.core.i18n import _
from masume.core.model.names import name_of
from masume.core.model.tokens import MODES, SIDES, SPANS, Token
from masume.core.placement.forced import shove
from masume.core.rules.engine import engine_of
from masume.core.rules.play import falling, health, moves, order
from masume.core.rules.play.state import Play
from masume.gui import tokens as sheets
from masume.gui.play.attack_card import add_deeds_toward, add_overrules
from masume.gui.play.condition_menu import fill_condition_menu
from masume.gui.play.deeds import deeds_of, fill_deeds
from masume.gui.play.table import Table
from masume.gui.play.wording import names
from masume.gui.widgets import literal

_SHOVES = (1, 2, 3, 4, 6)


def remove(table: Table, tokens: list[Token]) -> None:
    def act(play: Play) -> None:
        play.map = remove_tokens(play.map, [token.id for token in tokens])

    table.act(_("Remove {name}").format(name=names(tokens)), act)


def duplicate(table: Table, tokens: list[Token]) -> None:
    copied, ids = duplicate_tokens(table.map, [token.id for token in tokens])
    table.workspace.do(_("Copy {name}").format(name=names(tokens)), lambda _map: copied)
    table.workspace.select(ids)


def toggle_hidden(table: Table, tokens: list[Token]) -> None:
    if all(token.hidden for token in tokens):
        table.act(_("Reveal"), lambda play: order.reveal(play, [token.id for token in tokens]))
    else:
        set_all(table, _("Hide from the players"), tokens, hidden=True)


def set_all(table: Table, label: str, tokens: list[Token], **fields: Any) -> None:
    table.act(label, lambda play: play.put(*(replace(play.token(token.id), **fields) for token in tokens)))


def _offer(table: Table, menu: QMenu, label: str, act: Callable[[Play], object]) -> None:
    menu.addAction(literal(label), lambda: table.act(label, act))


def _switch(
    table: Table, menu: QMenu, label: str, tokens: list[Token], field: str, value: object, on: bool
) -> None:
    action = menu.addAction(label, lambda: set_all(table, label, tokens, **{field: value}))
    action.setCheckable(True)
    action.setChecked(on)


def fill_token_menu(table: Table, menu: QMenu, token: Token) -> None:
    workspace, source = table.workspace, table.chosen
    tokens = workspace.selected if token.id in workspace.tab.selection else [token]
    ids = [each.id for each in tokens]
    menu.addAction(_("Edit sheet…"), partial(sheets.edit_token, workspace, token.id))
    fill_condition_menu(table, menu.addMenu(_("Add a condition")), tokens)
    rules = workspace.referee.rules
    if rules.areas == "save":
        saves = menu.addMenu(_("Ask for a save"))
        for key in rules.abilities:
            _offer(table, saves, rules.term(key), partial(_ask_saves, ids=ids, ability=key))
    fill_deeds(table, menu, deeds_of(table, token))
    fill_movement_menu(table, menu.addMenu(_("Movement")), token, tokens)
    if source and source.id != token.id:
        menu.addSeparator()
        toward = QMenu(literal(f"{source.label} → {token.label}"), menu)
        add_deeds_toward(table, toward, source, token)
        if not toward.isEmpty():
            menu.addMenu(toward)
        for text, how in ((_("Push from {name}"), "push"), (_("Pull toward {name}"), "pull")):
            distances = menu.addMenu(literal(text.format(name=source.label)))
            for squares in _SHOVES:
                act = partial(_shove, name=token.id, source=source, squares=squares, how=how)
                _offer(table, distances, workspace.referee.rules.length(squares), act)
        add_overrules(
            table, menu.addMenu(literal(_("Cover from {name}").format(name=source.label))), source, token
        )
    menu.addSeparator()
    _add_fight_items(table, menu, token, tokens)
    menu.addSeparator()
    sides = menu.addMenu(_("Side"))
    for side in SIDES:
        _switch(table, sides, name_of("side", side), tokens, "side", side, token.side == side)
    menu.addAction(_("Copy"), partial(duplicate, table, tokens))
    menu.addAction(_("Save to the library"), partial(sheets.save_to_library, workspace, ids))
    menu.addAction(_("Remove"), partial(remove, table, tokens))


def _ask_saves(play: Play, ids: list[str], ability: str) -> None:
    for name in ids:
        play.ask("save", token=name, ability=ability)


def _shove(play: Play, name: str, source: Token, squares: int, how: str) -> None:
    moves.force(
        play, name, how, shove(play.referee.board, play.token(name), source.footprint, squares, how == "pull")
    )


def _add_fight_items(table: Table, menu: QMenu, token: Token, tokens: list[Token]) -> None:
    ids, fight = [each.id for each in tokens], table.map.fight
    hidden = all(each.hidden for each in tokens)
    menu.addAction(
        _("Reveal") if hidden else _("Hide from the players"), partial(toggle_hidden, table, tokens)
    )
    if group := order.hidden_groups(table.map).get(token.group):
        _offer(
            table,
            menu,
            _("Reveal the group “{name}”").format(name=token.group),
            lambda play: order.reveal(play, group),
        )
    if fight and (place := fight.place_of(token.id)):
        text = _("Not surprised") if place.surprised else _("Surprised")
        if table.workspace.referee.rules.surprise != "never":
            _offer(table, menu, text, lambda play: order.set_surprised(play, ids, not place.surprised))
        _offer(table, menu, _("Leave the fight"), lambda play: order.leave(play, ids))
    else:
        _offer(
            table,
            menu,
            _("Join the fight") if fight else _("Start a fight"),
            lambda play: order.join(play, ids),
        )
    change = health.revive if token.health.dead else health.die
    affected = [each.id for each in tokens if each.health.dead == token.health.dead]
    _offer(
        table,
        menu,
        _("Not dead") if token.health.dead else _("Dead"),
        lambda play: [change(play, n) for n in affected],
    )
    referee = table.workspace.referee
    if engine_of(referee.rules).is_dying(referee, token):
        _offer(table, menu, _("Stabilise"), lambda play: health.stabilise(play, token.id))


def fill_movement_menu(table: Table, menu: QMenu, token: Token, tokens: list[Token]) -> None:
    rules = table.workspace.referee.rules
    for mode in MODES:
        speed = table.workspace.referee.status(replace(token, mode=mode, conditions=())).points
        text = f"{name_of('mode', mode)}  {rules.length(speed)}"
        _switch(table, menu, text, tokens, "mode", mode, token.mode == mode)
    menu.addSeparator()
    _switch(table, menu, _("Beneath bridges"), tokens, "beneath", not token.beneath, token.beneath)
    if SPANS[token.size] > 1 and table.map.bounds.encloses(replace(token, squeezing=False).footprint):
        _switch(table, menu, _("Squeezing"), [token], "squeezing", not token.squeezing, token.squeezing)
    if token.mount:
        _offer(table, menu, _("Dismount"), lambda play: moves.mount(play, token.id, None))
    else:
        for steed in moves.possible_mounts(table.workspace.referee, token):
            _offer(
                table,
                menu,
                _("Mount {name}").format(name=steed.label),
                partial(moves.mount, name=token.id, steed=steed.id),
            )
    if token.elevation > 0:
        _offer(
            table, menu, _("Fall"), lambda play: falling.fall(play, token.id, token.elevation, ordered=True)
        )
    menu.addSeparator()
    menu.addAction(_("Slide to…"), lambda: table.destination_wanted.emit("slide", token.id))
    menu.addAction(_("Teleport to…"), lambda: table.destination_wanted.emit("teleport", token.id))
