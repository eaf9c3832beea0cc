"""The controls that are particular to Arianrhod and Kijin: dice on the sheet, durations and whole metres."""

from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication

from masume.core.model.sheet import Condition, Damage, End
from masume.gui.play.condition_dialog import ConditionDialog
from masume.gui.play.token_card import TokenCard
from masume.gui.tokens.edit_token import edit_token
from support.driver import mid
from support.scenes import scene, token


def card(gm, rules, **fields):
    map_ = scene(token("a", 1, 4), rules=rules)
    gm.open(map_.put(replace(map_.tokens["a"], **fields))).click(mid(1, 4))
    QApplication.processEvents()
    return gm.window.findChild(TokenCard)


def test_the_card_shows_a_move_in_whole_metres(gm):
    assert card(gm, "arianrhod", action_value=8).speed.text() == "13 m"


def test_the_sheet_takes_a_number_of_dice_for_each_check(gm):
    card(gm, "arianrhod", stats={"luck-dice": 4})
    edit_token(gm.workspace, "a")
    gm.dialog().check_dice.fields["evasion"].setText("３")
    gm.accept()
    assert gm.map.tokens["a"].stats == {"luck-dice": 4, "evasion-dice": 3}


@pytest.mark.parametrize(
    ("rules", "held", "offered"),
    [
        ("arianrhod", End(), "never main-process clean-up scene scenario"),
        ("kijin", End("rounds", "a", 2), "never own-turn scene scenario rounds"),
    ],
)
def test_the_dialog_offers_the_games_durations_and_keeps_a_stored_one(gm, rules, held, offered):
    table, made = card(gm, rules)._controller, []
    dialog = ConditionDialog(table, gm.map.tokens["a"], Condition("x", end=held), made.append)
    kinds = dialog.end.kind
    assert [kinds.itemData(index) for index in range(kinds.count())] == offered.split()
    dialog.on_accept()
    kinds.setCurrentIndex(kinds.findData("scene"))
    dialog.on_accept()
    assert [each.end for each in made] == [held, End("scene")]


def test_ongoing_damage_keeps_the_type_that_is_typed_with_it(gm):
    table, made = card(gm, "arianrhod")._controller, []
    dialog = ConditionDialog(table, gm.map.tokens["a"], Condition("x"), made.append)
    dialog.dice.setText("1d6 magical")
    dialog.on_accept()
    assert made[0].ongoing == Damage("1d6", "magical")
