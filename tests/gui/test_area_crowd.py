from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox

from masume.core.play import areas
from masume.gui.play.caught_rows import CaughtRows
from support.scenes import scene, token


@pytest.fixture
def caught(gm):
    crowd = [token(f"t{n}", 4 + n % 5, 2 + n // 5) for n in range(25)]
    gm.open(scene(*crowd)).keys("A")
    gm.click((6, 4))
    (question,) = gm.map.questions.values()
    gm.workspace.document.do("Describe", lambda map_: map_.put(replace(question, ability="dex", dc=12)))
    QApplication.processEvents()
    return next(rows for rows in gm.canvas.findChildren(CaughtRows) if rows.isVisible())


def targets(gm):
    (question,) = gm.map.questions.values()
    return question.targets


def middle_of(rows, number, x):
    return QPoint(x, rows.rows[number].top + rows.rows[number].height // 2)


def test_the_last_of_a_crowd_is_spared_by_a_press_on_its_pictured_tick(gm, caught):
    assert [row.name for row in caught.rows] == [f"t{n}" for n in range(25)]
    point = middle_of(caught, 24, 7)
    assert caught.childAt(point) is None
    QTest.mouseClick(caught, Qt.MouseButton.LeftButton, pos=point)
    QApplication.processEvents()
    assert [each.token for each in targets(gm) if each.spared] == ["t24"]
    assert not caught.childAt(point).isChecked() and not caught.save_field("t24").isEnabled()


def test_a_pointed_row_looks_as_its_picture_did_and_takes_a_verdict(gm, caught):
    point = middle_of(caught, 3, caught.width() - 10)
    pictured = caught.grab().toImage()
    assert caught.childAt(point) is None
    caught.save_field("t3")
    assert largest_difference(pictured, caught.grab().toImage()) <= 2
    QTest.mouseMove(caught, point := middle_of(caught, 4, point.x()))
    gm.click_widget(caught.childAt(point))
    assert [(each.token, each.saved) for each in targets(gm) if each.saved is not None] == [("t4", False)]


def largest_difference(first, second):
    return max(abs(a - b) for a, b in zip(bytes(first.constBits()), bytes(second.constBits()), strict=True))


def test_tab_goes_through_the_rows_in_order_whichever_was_reached_first(gm, caught):
    caught.save_field("t9")
    caught.save_field("t1").setFocus()
    gm.keys("Tab", "Tab", "Tab")
    tick = QApplication.focusWidget()
    assert isinstance(tick, QCheckBox) and tick.accessibleName() == "t2"


def test_the_cover_on_the_card_follows_an_obstacle_that_is_painted(gm, caught):
    assert not any(row.cover for row in caught.rows)
    obstacle = gm.map.painted.obstacle.copy()
    obstacle[:, 7] = 1
    gm.workspace.document.do("Paint", lambda map_: map_.with_layer("obstacle", obstacle))
    QApplication.processEvents()
    question = next(iter(gm.map.questions.values()))
    covers = areas.covers(gm.workspace.referee, question)
    expected = [covers.get(each.token, "none") != "none" for each in question.targets]
    assert any(expected) and [bool(row.cover) for row in caught.rows] == expected
