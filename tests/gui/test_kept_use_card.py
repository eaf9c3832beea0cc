"""The card of one use is kept for the next."""

from PySide6.QtWidgets import QApplication, QLineEdit

from masume.core.game.use_actions import UseAbility
from masume.gui.play.questions import Questions
from support.scenes import fighter, scene, under_way

LONG_NAME = "A foe whose name goes on for long enough to take a second line of the title"


def attack(gm, weapon, target, by_hand=False):
    assert gm.workspace.submit(UseAbility(token="a", ability=weapon, targets=(target,), by_hand=by_hand))
    QApplication.processEvents()
    stack = gm.canvas.findChild(Questions)
    (card,) = stack.cards.values()
    return stack, card


def open_fight(gm):
    foes = [
        fighter("b", 2, 4, "enemy", hp=900),
        fighter("c", 2, 5, "enemy", hp=900, resistances=["slashing"]) | {"name": LONG_NAME},
        fighter("d", 1, 5, "enemy", ac=99),
    ]
    gm.open(scene(fighter("a", 1, 4, bonus=30), *foes, fight=under_way("a", "b"), options={"seed": 1}))


def test_a_kept_card_looks_like_a_new_one_from_its_first_frame(gm):
    open_fight(gm)
    _stack, last = attack(gm, "Sword", "b")
    for use in (("Bow", "c"), ("Sword", "b"), ("Sword", "d"), ("Sword", "b", True), ("Sword", "c")):
        gm.push("Dismiss")
        stack, card = attack(gm, *use)
        gm.canvas.setFocus()
        kept = stack.grab().toImage()
        assert card is last
        gm.keys("Ctrl+1")
        stack._spare = None
        gm.keys("Ctrl+2")
        gm.canvas.setFocus()
        (last,) = stack.cards.values()
        assert last is not card and stack.grab().toImage() == kept, use


def test_a_kept_card_forgets_what_was_typed_and_acts_on_the_new_use(gm):
    open_fight(gm)
    _stack, first = attack(gm, "Sword", "c")
    for field in first.findChildren(QLineEdit):
        field.setText("77")
    gm.push("Dismiss")
    _stack, card = attack(gm, "Sword", "b")
    fields = [field for field in card.findChildren(QLineEdit) if field.isVisible()]
    assert card is first and [field.text() for field in fields] == ["", ""]
    damage = max(fields, key=lambda field: field.mapToGlobal(field.rect().center()).y())
    amount = int(damage.placeholderText())
    gm.push("Apply")
    assert [gm.map.tokens[name].health.hp for name in "bc"] == [900 - amount, 900]
