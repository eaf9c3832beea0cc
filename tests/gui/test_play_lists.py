"""The turn order and the log, as list views."""

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from masume.core.game.health_actions import ChangeHitPoints
from masume.core.model.message import LogEntry
from masume.core.model.tokens import Token
from masume.core.play.moves import MOVES
from masume.gui.play.log_view import LogView
from masume.gui.play.order_list import OrderList
from support.driver import LEFT
from support.scenes import fighter, scene, under_way


def spoken(view):
    """Returns what a screen reader is given for each row."""
    QApplication.processEvents()
    table = QAccessible.queryAccessibleInterface(view)
    return [table.child(row).text(QAccessible.Text.Name) for row in range(table.childCount())]


def test_a_row_of_the_order_says_in_words_what_it_shows_by_icons(gm):
    spy = fighter("b", 5, 5, "enemy", hidden=True, conditions=[{"name": "prone"}])
    gm.open(scene(fighter("a", 1, 1), spy, fight=under_way("a", "b")))
    assert spoken(gm.window.findChild(OrderList)) == [
        "a, Initiative 20, Its turn, HP 20/20",
        "b, Initiative 19, HP 20/20, Hidden, Prone",
    ]


def test_a_long_log_lays_out_only_what_shows_and_scrolls_from_its_end_to_its_start(gm):
    lines = [LogEntry(str(n), MOVES(who=Token("x", (0, 0), "Imp"), to=(0, n - 1))) for n in range(1, 3001)]
    gm.open(scene(fighter("a", 1, 1)).put(*lines))
    view = gm.window.findChild(LogView)
    assert spoken(view)[-1] == "Imp moves to A3000" and view.model().rowCount() < 50
    _entry, box = next(view.shown())
    assert 0 <= view.viewport().height() - box.bottom() <= 4
    view.verticalScrollBar().setValue(0)
    assert [entry.id for entry, _box in view.shown()] == ["1"]


def test_a_click_on_a_lines_total_reverses_it(gm):
    gm.open(scene(fighter("a", 1, 1)))
    gm.workspace.submit(ChangeHitPoints(tokens=("a",), text="-7"))
    view = gm.window.findChild(LogView)
    QApplication.processEvents()
    entry, box = next(view.shown())
    assert gm.map.tokens["a"].health.hp == 13
    QTest.mouseClick(view.viewport(), LEFT, pos=box.topRight().toPoint() + QPoint(-10, 10))
    assert gm.map.tokens["a"].health.hp == 20 and gm.map.log[entry.id].reversed


def test_ending_a_turn_refreshes_the_menus_once(gm, monkeypatch):
    gm.open(scene(fighter("a", 1, 1), fighter("b", 5, 5, "enemy"), fight=under_way("a", "b")))
    commands, calls = gm.window.commands, []
    refresh = commands.refresh
    monkeypatch.setattr(commands, "refresh", lambda *state: calls.append(refresh(*state)))
    gm.keys("N")
    assert gm.workspace.tab.selection == ("b",) and commands["undo"].isEnabled()
    assert len(calls) == 1
