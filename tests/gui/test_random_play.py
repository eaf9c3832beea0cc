"""Seeded random use of Play mode: nothing raises, and undo goes back to the start."""

import os
import random
from dataclasses import replace

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLineEdit, QMenu
from shiboken6 import isValid

from masume.core.formats.masume_file import dumps, loads
from masume.core.formats.opening import open_map
from masume.core.model.map import in_order
from masume.gui.file_dialogs import sample_paths
from masume.gui.play.cards import Card
from support.driver import CTRL, LEFT, NONE, RIGHT, SHIFT, mid

STEPS = int(os.environ.get("MASUME_STEPS", "120"))
KEYS = [
    "N",
    "N",
    "V",
    "V",
    "A",
    "M",
    "J",
    "P",
    "H",
    "O",
    "Shift+O",
    "C",
    "Esc",
    "Return",
    "Left",
    "Up",
    "PgDown",
]
KEYS += ["Ctrl+Z", "Ctrl+Y", "Ctrl+D", "Del"]
TEXTS = ["-7", "+5", "t3", "12/20", "-2d6 fire", "17", "3", "d14", "3, 5", "8d6", "", "x", "-99"]
FILE_ITEMS = ("Export", "Import", "Save to")


def pick_from_menu(chance, menu):
    usable = [a for a in menu.actions() if a.isEnabled() and a.text() and not a.text().startswith(FILE_ITEMS)]
    action = chance.choice(usable)
    if action.menu():
        pick_from_menu(chance, action.menu())
    else:
        action.trigger()


def one_step(gm, chance):
    tokens = in_order(gm.map.tokens)
    on_token = mid(*chance.choice(tokens).at) if tokens else (1, 1)
    near = (on_token[0] + chance.randint(-5, 5), on_token[1] + chance.randint(-5, 5))
    holders = [gm.window.modes["play"].panel, *gm.canvas.findChildren(Card)]
    match chance.randrange(10):
        case 0:
            gm.click(chance.choice([on_token, near]), chance.choice([NONE, NONE, SHIFT]))
        case 1:
            gm.drag(on_token, near, modifiers=chance.choice([NONE, NONE, CTRL]))
        case 2:
            gm.hover(on_token)
        case 3:
            gm.click(on_token, button=RIGHT)
        case 4:
            gm.canvas.setFocus()
            gm.keys(chance.choice(KEYS))
        case 5:
            fields = [
                f
                for holder in holders
                for f in holder.findChildren(QLineEdit)
                if f.isVisible() and f.isEnabled()
            ]
            field = chance.choice(fields)
            field.setFocus()
            field.selectAll()
            gm.type(chance.choice(TEXTS))
            gm.keys("Return")
        case _:
            groups = [
                [b for b in holder.findChildren(QAbstractButton) if b.isVisible()] for holder in holders
            ]
            QTest.mouseClick(chance.choice(chance.choice([group for group in groups if group])), LEFT)
    QApplication.processEvents()
    if isinstance(menu := QApplication.activePopupWidget(), QMenu):
        pick_from_menu(chance, menu)
        menu.close()
    for dialog in gm.window.findChildren(QDialog):
        if isValid(dialog) and dialog.isVisible():
            gm.push("OK", dialog)
            if isValid(dialog):
                dialog.close()
    gm.window.activateWindow()
    QApplication.processEvents()


@pytest.mark.parametrize(
    ("path", "rules"),
    [*((path, "dnd5e") for path in sample_paths()), (sample_paths()[0], "arianrhod")],
    ids=lambda value: getattr(value, "stem", value),
)
def test_random_play(gm, path, rules):
    opened = replace(open_map(path).map, rules=rules)
    start = gm.open(replace(opened, options=replace(opened.options, seed=1, style="symbols"))).map
    chance = random.Random(path.stem + os.environ.get("MASUME_SEED", ""))
    for _step in range(STEPS):
        one_step(gm, chance)
    assert gm.map != start
    assert loads(dumps(gm.map)).map == gm.map
    gm.workspace.document.cancel_gesture()
    while gm.workspace.document.undo():
        pass
    assert gm.map == start
