"""Uses the real window at random, as a GM might: the pointer, keys, buttons, fields, menus and dialogs."""

from collections import Counter

from PySide6.QtCore import QEvent, QPoint, QThread, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
)
from shiboken6 import isValid

from masume.core.model.map import in_order
from masume.core.model.shapes import Shape
from masume.gui.draw.palette import PicturePalette
from masume.gui.play.cards import Card
from masume.gui.play.stat_list import StatList
from support.clipping import clipped
from support.driver import CTRL, LEFT, NONE, RIGHT, SHIFT, mid
from support.repertoire import DRAWING, EVERYTHING, INTENTS, Repertoire

KEYS = ["Esc", "Return", "Left", "Up", "PgDown", "PgUp", "Space", "Ctrl+Z", "Ctrl+Y"]
TEXTS = [
    "-7",
    "+5",
    "t3",
    "12/20",
    "-2d6 fire",
    "17",
    "3",
    "1",
    "d14",
    "3, 5",
    "6, 6",
    "8d6",
    "",
    "x",
    "-99",
    "<b>&",
]
# These leave the map, the program or this process, or only change the window's own looks.
LEFT_ALONE = ("file", "campaign", "help", "view/")
# These are mostly skipped, or the map would spend the run empty and the fight would never get far.
RARE = (
    "piece-all",
    "token-remove",
    "fight-end",
    "reset-for-play",
    "crop",
    "resize",
    "map-settings",
    "automate-",
)
OFTEN = {
    "play": ["fight-next"] * 10 + ["select"] * 12 + ["fight-start"] * 4 + ["area"] * 2,
    "draw": ["edit"] * 14 + ["path", "room", "prop", "vary"] * 5,
}


class Monkey:
    """A monkey takes random steps in one tab, and notes each text that it finds clipped."""

    def __init__(self, gm, chance, wanted=()):
        """The monkey spends most of its steps on the `wanted` part of the repertoire, until that is done."""
        self.gm, self.chance, self.tab = gm, chance, gm.workspace.tab
        self.done, self.clipped = Counter(), set()
        self.repertoire, self._wanted = Repertoire(gm, chance), set(wanted)
        self._unblock = QTimer(interval=20)
        self._unblock.timeout.connect(self._decline)

    @property
    def left_out(self):
        return self._wanted - set(self.repertoire.done)

    def run(self, steps):
        self._unblock.start()
        try:
            for _step in range(steps):
                self._step()
        finally:
            self._unblock.stop()

    def _decline(self):
        """Rejects a dialog that runs a loop of its own, which would otherwise wait for ever."""
        modal = QApplication.activeModalWidget()
        if QThread.currentThread().loopLevel() and isinstance(modal, QFileDialog | QMessageBox):
            modal.done(QDialog.DialogCode.Rejected)

    def _step(self):
        window, mode = self.gm.window, self.gm.window.mode.name
        weights = {
            self.click: 6,
            self.drag: 6 if mode == "play" else 14,
            self.point: 6 if mode == "play" else 1,
            self.menu: 3,
            self.key: 2,
            self.command: 8,
            self.type: 3,
            self.push: 14 if mode == "play" else 5,
            self.pick_from_palette: 0 if mode == "play" else 4,
            self.drag_handle: 0 if mode == "play" else 4,
            self.use_ability: 6 if mode == "play" else 0,
            self.change_floor: 3 if self.gm.map.floors else 0.2,
            self.drag_between_floors: 3 if self.gm.map.floors else 0,
            self.change_mode: 0.3 if mode == "play" else 1,
            self.submit: 5 if mode == "play" else 0,
            self.play_from_a_seat: 4 if mode == "play" else 0.5,
            self.do_anything: 2 if mode == "play" else 0,
            self.draw_anything: 0 if mode == "play" else 6,
            self.catch_up: 150 if self.left_out else 0,
        }
        act = self.chance.choices(list(weights), list(weights.values()))[0]
        act()
        self.done[mode, act.__name__] += 1
        for _depth in range(4):
            self.clipped |= clipped()
            if not self._answer():
                break
        for dialog in self._dialogs():
            dialog.close()
        for other in [tab for tab in self.gm.workspace.tabs if tab is not self.tab]:
            self.gm.workspace.close(other)
        if self.gm.workspace.tab is not self.tab:
            self.gm.workspace.switch_to(self.tab)
        window.activateWindow()
        QApplication.processEvents()
        # The program's own event loop would do this, and `processEvents` does not.
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _dialogs(self):
        return [each for each in self.gm.window.findChildren(QDialog) if isValid(each) and each.isVisible()]

    def _answer(self):
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            self._pick(menu)
            if isValid(menu):
                menu.close()
            return True
        if popup := QApplication.activePopupWidget():
            self._click_an_entry(popup)
            if isValid(popup):
                popup.close()
            return True
        for dialog in self._dialogs()[-1:]:
            self._fill_in(dialog)
            boxes = dialog.findChildren(QDialogButtonBox) if isValid(dialog) else []
            accepting = QDialogButtonBox.ButtonRole.AcceptRole
            for button in [b for box in boxes for b in box.buttons() if box.buttonRole(b) == accepting][:1]:
                button.click()
            if isValid(dialog):
                dialog.close()
            return True
        return False

    def _pick(self, menu):
        menu.aboutToShow.emit()
        if usable := [
            each for each in menu.actions() if each.isEnabled() and each.isVisible() and each.text()
        ]:
            action = self.chance.choice(usable)
            if action.menu():
                self._pick(action.menu())
            else:
                action.trigger()

    def _shown(self, holders, kind):
        return [
            each
            for holder in holders
            for each in holder.findChildren(kind)
            if each.isVisible() and each.isEnabled()
        ]

    def _fill_in(self, holder):
        """Changes some boxes at random. One choice may delete a box further on."""
        for box in self._shown([holder], QComboBox):
            if isValid(box) and box.isVisible() and box.count() and self.chance.random() < 0.3:
                box.setCurrentIndex(index := self.chance.randrange(box.count()))
                box.activated.emit(index)
        for box in self._shown([holder], QAbstractSpinBox):
            if isValid(box) and self.chance.random() < 0.2:
                box.stepBy(self.chance.randint(-2, 2))

    def _spots(self):
        """Returns the spot of a token, mostly the selected one, and another spot near it."""
        tokens, chance, map_ = in_order(self.gm.map.tokens), self.chance, self.gm.map
        anywhere = (chance.uniform(-1, map_.width + 1), chance.uniform(-1, map_.height + 1))
        chosen = (chance.random() < 0.5 and self.gm.workspace.selected) or tokens
        spot = mid(*chance.choice(chosen).at) if tokens and self.gm.window.mode.name == "play" else anywhere
        return spot, (spot[0] + chance.randint(-5, 5), spot[1] + chance.randint(-5, 5))

    def _holders(self):
        return [self.gm.window.mode.panel, *self.gm.canvas.findChildren(Card)]

    def click(self):
        spot = self.chance.choice(self._spots())
        if self.chance.random() < 0.1:
            self.gm.double_click(spot)
        else:
            self.gm.click(spot, self.chance.choice([NONE, NONE, SHIFT]))

    def drag(self):
        start, end = self._spots()
        self.gm.drag(
            start, (end[0], start[1]), end, modifiers=self.chance.choice([NONE, NONE, NONE, CTRL, SHIFT])
        )

    def point(self):
        tokens = in_order(self.gm.map.tokens)
        self.gm.hover(mid(*self.chance.choice(tokens).at) if tokens else (1, 1))

    def menu(self):
        self.gm.click(self._spots()[0], button=RIGHT)

    def key(self):
        self.gm.canvas.setFocus()
        self.gm.keys(self.chance.choice(KEYS))

    def command(self):
        commands = self.gm.window.commands
        names = [
            each.name
            for each in commands.table
            if not each.menu.startswith(LEFT_ALONE) and each.name not in ("draw", "play")
        ]
        names += [tool.name for tool in self.gm.window.mode.tools] * 3 + OFTEN[self.gm.window.mode.name]
        name = self.chance.choice([name for name in names if commands[name].isEnabled()])
        if not name.startswith(RARE) or self.chance.random() < 0.2:
            commands[name].trigger()

    def type(self):
        if fields := self._shown(self._holders(), QLineEdit):
            field = self.chance.choice(fields)
            field.setFocus()
            field.selectAll()
            self.gm.type(self.chance.choice(TEXTS))
            self.gm.keys("Return")

    def push(self):
        groups = [group for holder in self._holders() if (group := self._shown([holder], QAbstractButton))]
        if self.chance.random() < 0.1:
            self._fill_in(self.chance.choice(self._holders()))
        elif groups:
            QTest.mouseClick(self.chance.choice(self.chance.choice(groups)), LEFT)

    def _click_an_entry(self, holder):
        for palette in self._shown([holder], PicturePalette):
            if rows := palette.found.rows:
                palette.view.scrollTo(index := palette.found.index(self.chance.randrange(len(rows))))
                at, held = palette.view.visualRect(index).center(), self.chance.choice([NONE, NONE, CTRL])
                QTest.mouseClick(palette.view.viewport(), LEFT, held, at)

    def pick_from_palette(self):
        """Chooses a prop or a kind of path, and draws with it."""
        self.gm.window.commands[self.chance.choice(["path", "path", "prop", "scatter"])].trigger()
        QApplication.processEvents()
        self._click_an_entry(self.gm.window.mode.panel)
        self.drag()

    def drag_handle(self):
        """Selects a shape or a feature, and drags one of its points or corners."""
        view = self.gm.workspace.floor_map
        if items := [*in_order(view.shapes), *in_order(view.features)]:
            item = self.chance.choice(items)
            spots = item.points if isinstance(item, Shape) else [item.pose.centre, *item.pose.corners]
            self.gm.window.commands["edit"].trigger()
            self.gm.click(spots[0])
            x, y = self.chance.choice(spots)
            self.gm.drag((x, y), (x + self.chance.randint(-3, 3), y + self.chance.randint(-3, 3)))

    def use_ability(self):
        """Clicks anywhere on an item of the stat block, and then mostly on the map, as an aim needs."""
        for view in self._shown([self.gm.window.mode.panel], StatList):
            if view.items:
                view.scrollTo(index := view.model().index(self.chance.randrange(len(view.items))))
                cell = view.visualRect(index)
                at = cell.topLeft() + QPoint(self.chance.randrange(cell.width()), 12)
                QTest.mouseClick(view.viewport(), LEFT, pos=at)
                if self.gm.map.tokens and self.chance.random() < 0.8:
                    self.gm.click(mid(*self.chance.choice(in_order(self.gm.map.tokens)).at))

    def change_floor(self):
        """Presses a button of the floor strip, or adds the first floor."""
        if buttons := self._shown([self.gm.window.floor_strip], QAbstractButton):
            QTest.mouseClick(self.chance.choice(buttons), LEFT)
        else:
            self.gm.window.commands["floor-add"].trigger()

    def drag_between_floors(self):
        start, end = self._spots()
        self.gm.press(start)
        self.gm.hover(end)
        self.gm.keys(self.chance.choice(["PgUp", "PgDown"]))
        self.gm.release(end, self.chance.choice([NONE, NONE, CTRL, SHIFT]))

    def submit(self):
        self.repertoire.play()

    def play_from_a_seat(self):
        self.repertoire.do(self.chance.choice(list(INTENTS)))

    def do_anything(self):
        self.repertoire.one_of(EVERYTHING)

    def draw_anything(self):
        self.repertoire.do(self.chance.choice(DRAWING))

    def catch_up(self):
        self.repertoire.one_of(self.left_out)

    def change_mode(self):
        self.gm.window.commands["draw" if self.gm.window.mode.name == "play" else "play"].trigger()
