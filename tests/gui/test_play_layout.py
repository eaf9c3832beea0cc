"""How the map, the bars and the Play panel share a window of 1280x720."""

from dataclasses import replace

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QToolButton

from masume.core.game.dice_actions import RollDice
from support.scenes import fighter, scene, under_way

CROWD = scene(fighter("a", 0, 0), *(fighter(f"e{n}", n, 3, "enemy") for n in range(10)))


def settled_panel(gm):
    for _step in range(3):
        QApplication.processEvents()
    return gm.window.modes["play"].panel


def toolbar_buttons(gm):
    return {each.text(): each for each in gm.window.toolbar.findChildren(QToolButton) if each.isVisible()}


def test_the_map_has_three_quarters_until_the_turns_begin_and_a_selection_never_moves_it(gm):
    gm.open(CROWD).window.tour.begin()
    side = settled_panel(gm)
    size = gm.canvas.size()
    assert size.width() >= 960 and gm.canvas.mapTo(gm.window, QPoint()).y() < 90
    gm.workspace.select(["e9"])
    settled_panel(gm)
    assert gm.canvas.size() == size and side.token.stat_list.height() > 100
    assert side.order.viewport().rect().contains(side.order.row_rect("e9"))
    gm.push("Start fight")
    gm.push("Begin")
    settled_panel(gm)
    assert gm.canvas.width() < size.width() and side.token.stat_list.height() > 300
    gm.window.commands["fight-end"].trigger()
    settled_panel(gm)
    assert gm.canvas.size() == size


def test_the_order_gives_way_before_a_stat_block_is_squashed(gm):
    gm.open(CROWD).window.tour.begin()
    gm.window.resize(1280, 600)
    gm.workspace.submit(RollDice(dice="1d20"))
    gm.workspace.select(["a"])
    card = settled_panel(gm).token
    assert card.height() >= card.minimumSizeHint().height() > 150


def test_a_fight_keeps_to_one_column_beside_the_boards_controls(gm):
    gm.open(scene(fighter("a", 0, 0), fighter("b", 3, 0, "enemy"), fight=under_way("a", "b"))).keys("F6")
    settled_panel(gm)
    assert gm.window.board_controls.panel_shown and gm.canvas.width() > 640


def test_starting_a_fight_from_a_tools_options_brings_the_order_back(gm):
    gm.open(CROWD).keys("T")
    assert not settled_panel(gm).order.isVisible()
    gm.push("Start fight")
    assert settled_panel(gm).order.editor.isVisible()


def test_every_tool_has_its_word_and_the_boards_switches_come_with_the_board(gm):
    gm.open(replace(CROWD, name="Yard"))
    settled_panel(gm)
    assert "Blackout" not in toolbar_buttons(gm)
    for name in ("player-view", "blackout"):
        gm.window.commands[name].trigger()
    settled_panel(gm)
    styles = {name: toolbar_buttons(gm)[name].toolButtonStyle() for name in ("Select", "Measure", "Blackout")}
    assert Qt.ToolButtonStyle.ToolButtonIconOnly not in styles.values(), styles


def test_several_selected_tokens_have_no_stat_block_and_leave_the_list_its_rows(gm):
    gm.open(CROWD).workspace.select(["e0", "e1"])
    order = settled_panel(gm).order
    assert all(order.viewport().rect().contains(order.row_rect(each)) for each in CROWD.tokens)
