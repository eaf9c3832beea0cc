"""The Fight menu: starting, stepping and ending a fight, for the panel and the menu bar alike."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QCheckBox, QMenu, QSpinBox

from masume.core.game.attack_actions import TakeOption
from masume.core.game.dice_actions import SeedDice
from masume.core.game.token_actions import RevealGroup, beaten_enemies
from masume.core.game.turn_actions import (
    DelayTurn,
    EndFight,
    EndTurn,
    JoinFight,
    PrepareFight,
    Rest,
    RestLength,
    RollMissingInitiatives,
    SurpriseSide,
    delay_label,
    is_preparing,
    slots_without_initiative,
)
from masume.core.i18n import N_, _
from masume.core.model.tokens import Side
from masume.core.play.action_option import ActionOption, ForTable
from masume.core.play.between_turns import open_set_up_skill
from masume.core.play.engine import engine_of
from masume.core.play.options import options_in
from masume.core.play.order import hidden_groups
from masume.core.play.turns import may_delay
from masume.core.rules.ability_text import ability_name
from masume.gui.encounters.rewards_banner import open_rewards
from masume.gui.menu_actions import MenuAction
from masume.gui.play.controller import PlayController
from masume.gui.play.log_export import export_gms_log, export_players_log
from masume.gui.play.token_menu import remove
from masume.gui.widgets import Dialog, label, literal, row

_MOST_TABLE_OPTIONS = 2
"""The menu bar is built once, so it has this many places for the rule set's own options."""


def next_label(controller: PlayController) -> str:
    """Returns the text of the button that starts the fight, begins it, or ends the turn."""
    fight = controller.map.fight
    if fight and fight.phase:
        return _("End the set-up") if fight.phase == "set-up" else _("End the clean-up")
    return (EndTurn() if fight else PrepareFight()).label(controller.map)


def next_step(controller: PlayController) -> None:
    controller.canvas.setFocus()
    if skill := open_set_up_skill(controller.map):
        text = _("{skill} is not settled yet. Finish its card, or dismiss it.")
        controller.workspace.notify(text.format(skill=ability_name(skill, controller.rules)))
        return
    if controller.map.fight:
        if is_preparing(controller.map) and slots_without_initiative(controller.map):
            controller.submit(RollMissingInitiatives())
        if not controller.pass_within_group():
            controller.submit(EndTurn())
        return
    prepare = PrepareFight(selected=controller.workspace.tab.selection, ask_party=True)
    if not controller.submit(prepare):
        return
    # The order needs the panel now, and Begin selects whoever is first.
    controller.workspace.select([])
    controller.initiative_wanted.emit()
    if left_out := prepare.left_out(controller.map):
        text = _("Far off and unseen, so not in the fight: {count}. Right-click one to have it join.")
        controller.workspace.notify(text.format(count=len(left_out)))


def _join_selected(controller: PlayController) -> None:
    if controller.submit(JoinFight(tokens=controller.workspace.tab.selection, ask_party=True)):
        controller.initiative_wanted.emit()


class SeedDialog(Dialog):
    """This dialog makes the board's rolls repeatable."""

    def __init__(self, controller: PlayController) -> None:
        super().__init__(controller.workspace.dialog_parent, _("Seed the dice"))
        self._controller, seed = controller, controller.map.options.seed
        self.seeded = QCheckBox(_("Use this seed"))
        self.seeded.setChecked(seed is not None)
        self.seed = QSpinBox(minimum=-999_999, maximum=999_999, value=seed or 0)
        self.seed.valueChanged.connect(lambda: self.seeded.setChecked(True))
        self.lay_out(
            label(_("With a seed, the same play on this map gives the same rolls."), "secondary"),
            row(self.seeded, self.seed),
        )

    def on_accept(self) -> None:
        self._controller.submit(SeedDice(seed=self.seed.value() if self.seeded.isChecked() else None))


def _item(
    group: str,
    name: str,
    text: str,
    run: Callable[[], object],
    enabled: Callable[[], bool] | None = None,
    shortcut: str = "",
    worded: Callable[[], str] | None = None,
) -> MenuAction:
    """Returns an item of the Fight menu. One whose `worded` text is empty is not shown."""
    return MenuAction(
        f"fight-{name}",
        "fight",
        text,
        run,
        shortcut,
        group=group,
        enabled=enabled,
        mode="play",
        worded=worded,
    )


def _turn_items(controller: PlayController) -> Iterator[MenuAction]:
    item, step = partial(_item, "turns"), partial(next_step, controller)
    yield item("start", _("Start fight"), step, lambda: controller.map.fight is None)
    yield item(
        "next",
        _("End turn"),
        step,
        lambda: controller.map.fight is not None,
        "N",
        worded=lambda: (
            next_label(controller) if controller.map.fight else controller.rules.shared(N_("End turn"))
        ),
    )
    yield item(
        "delay",
        _("Delay"),
        lambda: controller.submit(DelayTurn()),
        lambda: may_delay(controller.referee),
        worded=lambda: delay_label(controller.rules),
    )


def _order_items(controller: PlayController) -> Iterator[MenuAction]:
    item, roll_text = partial(_item, "order"), _("Roll the missing initiatives")

    def surprise(side: Side, text: str) -> MenuAction:
        return item(
            f"surprise-{side}",
            _(text),
            lambda: controller.submit(SurpriseSide(side=side)),
            lambda: is_preparing(controller.map),
            worded=lambda: "" if controller.rules.surprise == "never" else controller.rules.shared(text),
        )

    yield item(
        "join",
        _("Add the selected tokens"),
        partial(_join_selected, controller),
        lambda: bool(controller.workspace.tab.selection),
        "J",
    )
    yield item(
        "roll",
        roll_text,
        lambda: controller.submit(RollMissingInitiatives()),
        lambda: bool(slots_without_initiative(controller.map)),
        worded=lambda: roll_text if engine_of(controller.rules).rolls_initiative else "",
    )
    yield surprise("party", N_("The party is surprised"))
    yield surprise("enemy", N_("The enemies are surprised"))


def _ending_items(controller: PlayController) -> Iterator[MenuAction]:
    item = partial(_item, "end")

    def rest(length: RestLength, text: str) -> MenuAction:
        return item(
            f"{length}-rest",
            text,
            lambda: controller.submit(Rest(length=length, selected=controller.workspace.tab.selection)),
            worded=lambda: controller.rules.word(controller.rules.rests.get(length, "")),
        )

    def table_option(index: int) -> MenuAction:
        def offered() -> ActionOption | None:
            options = options_in(controller.referee, ForTable())
            return options[index] if index < len(options) else None

        def take() -> None:
            if option := offered():
                controller.submit(TakeOption.of(ForTable(), option))

        def text() -> str:
            option = offered()
            return option.label if option else ""

        return item(f"option-{index}", "", take, worded=text)

    yield item(
        "end", _("End fight"), lambda: controller.submit(EndFight()), lambda: controller.map.fight is not None
    )
    yield item(
        "rewards",
        _("Experience and loot…"),
        lambda: open_rewards(controller.workspace),
        lambda: any(token.side == "party" for token in controller.map.tokens.values()),
        worded=lambda: controller.rules.shared(N_("Experience and loot…")),
    )
    yield item(
        "clear",
        _("Remove the beaten enemies"),
        lambda: remove(controller, beaten_enemies(controller.referee)),
        lambda: bool(beaten_enemies(controller.referee)),
    )
    yield rest("short", _("Short rest"))
    yield rest("long", _("Long rest"))
    yield from map(table_option, range(_MOST_TABLE_OPTIONS))


def _log_items(controller: PlayController) -> Iterator[MenuAction]:
    item = partial(_item, "log")
    for name, text, export in (
        ("log", _("Export the log for the players…"), export_players_log),
        ("gm-log", _("Export the log for the GM…"), export_gms_log),
    ):
        yield item(name, text, partial(export, controller.workspace), lambda: bool(controller.map.log))
    yield item("seed", _("Seed the dice…"), lambda: SeedDialog(controller).open())


def fight_items(controller: PlayController) -> Iterator[MenuAction]:
    """Yields the items of the Fight menu."""
    for items in (_turn_items, _order_items, _ending_items, _log_items):
        yield from items(controller)


def fill_ambush_menu(controller: PlayController, menu: QMenu) -> None:
    for hidden_group in hidden_groups(controller.map):
        reveal = RevealGroup(group=hidden_group)
        menu.addAction(literal(reveal.label(controller.map)), controller.submitter(reveal))


def fill_fight_menu(controller: PlayController, menu: QMenu) -> None:
    """Fills the panel's menu with what can be done now, led by any ambush that is waiting."""
    fill_ambush_menu(controller, menu)
    group = ""
    for item in fight_items(controller):
        text = item.worded() if item.worded else item.label
        if text and item.group != "turns" and (item.enabled is None or item.enabled()):
            if item.group != group:
                group = item.group
                menu.addSeparator()
            menu.addAction(text, item.run)
