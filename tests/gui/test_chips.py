"""A chip's button is kept while it looks the same, and always does what the latest chip says."""

from masume.gui.play.chips import Chip, ChipButton, ChipLook, ChipRows


def test_a_kept_button_runs_the_latest_chip_and_shows_its_state(qtbot):
    qtbot.addWidget(rows := ChipRows(200))
    ran, look = [], ChipLook("Action", checked=True)
    rows.show_chips([Chip(look, lambda: ran.append("first")), Chip(ChipLook("Prone"))])
    action, prone = rows.findChildren(ChipButton)
    action.click()
    rows.show_chips([Chip(look, lambda: ran.append("second"))])
    assert action.isChecked() and prone.isHidden()
    action.click()
    assert ran == ["first", "second"]
