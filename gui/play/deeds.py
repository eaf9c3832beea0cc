"""Buttons and menus for whatever the rule set lets a token do."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QMenu, QPushButton

from masume.core.model.tokens import Token
from masume.core.rules.deeds import Deed
from masume.core.rules.engine import engine_of
from masume.core.rules.play.shaking import shaking_deeds
from masume.gui import theme
from masume.gui.play.table import Table
from masume.gui.widgets import button, literal, open_beneath, tip

_OBJECTED = "mdi6.alert-outline"


def deeds_of(table: Table, token: Token) -> list[Deed]:
    referee = table.workspace.referee
    if token.health.dead:
        return []
    return [*shaking_deeds(referee, token), *engine_of(referee.rules).deeds(referee, token)]


def _advice(table: Table, deed: Deed) -> str:
    return tip(
        "\n".join(filter(None, [table.workspace.say(deed.objection) if deed.objection else "", deed.advice]))
    )


def _add(table: Table, menu: QMenu, deed: Deed) -> None:
    """What the rules say against it is in its text, so that it is read before the click."""
    text = f"{deed.label} — {table.workspace.say(deed.objection)}" if deed.objection else deed.label
    action = menu.addAction(literal(text), partial(table.act, deed.label, deed.run))
    action.setToolTip(tip(deed.advice))
    menu.setToolTipsVisible(True)
    if deed.objection:
        action.setIcon(theme.icon(_OBJECTED, "secondary"))


def fill_deeds(table: Table, menu: QMenu, deeds: Iterable[Deed], flat: bool = False) -> None:
    """`flat` leaves out the menus of their groups."""
    menus: dict[tuple[str, ...], QMenu] = {(): menu}
    for deed in deeds:
        path: tuple[str, ...] = ()
        for title in filter(None, ("" if flat else deed.group, deed.within)):
            outer, path = menus[path], (*path, title)
            if path not in menus:
                menus[path] = outer.addMenu(literal(title))
        _add(table, menus[path], deed)


def menu_chip(title: str, fill: Callable[[QMenu], None]) -> QPushButton:
    chip: QPushButton = button(f"{title} ▾", lambda: open_beneath(chip, fill), "chip")
    return chip


def group_chips(table: Table, deeds: list[Deed], now: Callable[[], Iterable[Deed]]) -> list[QPushButton]:
    """One for each of their groups. `now` gives the deeds as they are when its menu opens."""

    def fill(group: str, menu: QMenu) -> None:
        fill_deeds(table, menu, (deed for deed in now() if deed.group == group), flat=True)

    return [
        menu_chip(group, partial(fill, group)) for group in dict.fromkeys(d.group for d in deeds if d.group)
    ]


def deed_button(table: Table, deed: Deed, role: str, width: int) -> QPushButton:
    made = button(
        deed.label,
        partial(table.act, deed.label, deed.run),
        "chip" if deed.ticked is not None else role,
        small=role != "chip",
    )
    made.setMaximumWidth(width)
    made.setToolTip(_advice(table, deed))
    if deed.ticked is not None:
        made.setCheckable(True)
        made.setChecked(deed.ticked)
    if deed.objection:
        made.setIcon(theme.icon(_OBJECTED, "secondary"))
        made.setIconSize(QSize(12, 12))
    return made


def deed_chips(table: Table, token: Token, width: int) -> list[QPushButton]:
    """A chip for each deed that stands alone, and one with a menu for each group."""

    def now() -> list[Deed]:
        return deeds_of(table, table.map.tokens[token.id]) if token.id in table.map.tokens else []

    deeds = deeds_of(table, token)
    alone = (deed_button(table, deed, "chip", width) for deed in deeds if not deed.group)
    return [*alone, *group_chips(table, deeds, now)]
