"""Works the real window with mouse and key events, in map coordinates."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialogButtonBox,
    QFileDialog,
    QMenu,
    QMessageBox,
)

from masume.core.editing.document import Document
from masume.gui.play.stat_delegate import counter_box
from masume.gui.play.stat_list import StatList
from masume.gui.player_view.player_window import PlayerSceneView
from masume.gui.workspace import Tab

NONE, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier
CTRL, ALT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.AltModifier
LEFT, RIGHT, MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.MiddleButton
Answer = QMessageBox.StandardButton


def mid(x, y):
    """Returns the centre of a square."""
    return x + 0.5, y + 0.5


def answer_boxes(monkeypatch, *answers):
    """Answers message boxes in turn. Returns the list that their texts go into."""
    asked, waiting = [], list(answers)

    def reply(box):
        asked.append(box.text())
        return waiting.pop(0)

    monkeypatch.setattr(QMessageBox, "exec", reply)
    return asked


class Driver:
    """A driver sends one window the events that a GM's mouse and keyboard would."""

    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot
        self.workspace, self.canvas = window.workspace, window.canvas
        self._held = Qt.MouseButton.NoButton

    @property
    def map(self):
        return self.workspace.map

    def open(self, map_, mode="play"):
        self.workspace.add(Tab(Document(map_)))
        self.keys("Ctrl+1" if mode == "draw" else "Ctrl+2")
        return self

    def _mouse(self, kind, spot, button, modifiers):
        at = self.canvas.camera.point(spot)
        event = QMouseEvent(kind, at, QPointF(self.canvas.mapToGlobal(at)), button, self._held, modifiers)
        QApplication.sendEvent(self.canvas, event)
        QApplication.processEvents()

    def hover(self, spot, modifiers=NONE):
        self._mouse(QMouseEvent.Type.MouseMove, spot, Qt.MouseButton.NoButton, modifiers)

    def press(self, spot, modifiers=NONE, button=LEFT, double=False):
        self.hover(spot, modifiers)
        self.canvas.setFocus()
        self._held |= button
        kind = QMouseEvent.Type.MouseButtonDblClick if double else QMouseEvent.Type.MouseButtonPress
        self._mouse(kind, spot, button, modifiers)

    def release(self, spot, modifiers=NONE, button=LEFT):
        self._held &= ~button
        self._mouse(QMouseEvent.Type.MouseButtonRelease, spot, button, modifiers)

    def lose_release(self):
        """Lets the button come up unheard, as it does while a dialog covers the map."""
        self._held = Qt.MouseButton.NoButton

    def click(self, spot, modifiers=NONE, button=LEFT):
        self.press(spot, modifiers, button)
        self.release(spot, modifiers, button)

    def double_click(self, spot):
        self.click(spot)
        self.press(spot, double=True)
        self.release(spot)

    def drag(self, *spots, modifiers=NONE, button=LEFT):
        self.press(spots[0], modifiers, button)
        for spot in spots[1:]:
            self.hover(spot, modifiers)
        self.release(spots[-1], modifiers, button)

    def keys(self, *sequences):
        """Sends each key sequence, such as "Ctrl+Z", to whatever has the keyboard."""
        for sequence in sequences:
            QApplication.processEvents()
            QTest.keySequence(self._focused(), QKeySequence(sequence))
        QApplication.processEvents()

    def type(self, text):
        for character in text:
            QTest.keyClicks(self._focused(), character)
        QApplication.processEvents()

    def _focused(self):
        if not QApplication.activeModalWidget() and not QApplication.focusWidget():
            self.window.activateWindow()
            self.qtbot.waitUntil(self.window.isActiveWindow)
        return QApplication.focusWidget() or QApplication.activeModalWidget() or self.window

    def find_button(self, text, within=None):
        """Returns the one visible button whose text or accessible name begins so."""
        QApplication.processEvents()
        found = [
            button
            for button in (within or self.window).findChildren(QAbstractButton)
            if button.isVisible()
            and (button.text().startswith(text) or button.accessibleName().startswith(text))
        ]
        exact = [button for button in found if text in (button.text(), button.accessibleName())] or found
        assert len(exact) == 1, f"{text!r} matches {[button.text() for button in exact]}"
        return exact[0]

    def push(self, text, within=None):
        self.click_widget(self.find_button(text, within))

    def pick_rule(self, name):
        """Chooses one of the bare rules for the painting tools."""
        self.push("Rules only")
        self.push(name)

    def search(self, text):
        """Chooses from the palette of the drawing tool in hand, by typing."""
        self.keys("/")
        field = (QApplication.activePopupWidget() or self.window).focusWidget()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        QApplication.processEvents()

    def field(self, name, within=None):
        """Returns the one visible drop-down or number field that has this caption."""
        QApplication.processEvents()
        holder = within or self.window
        fields = [*holder.findChildren(QComboBox), *holder.findChildren(QAbstractSpinBox)]
        (found,) = [each for each in fields if each.isVisible() and each.accessibleName() == name]
        return found

    def set_field(self, name, value, within=None):
        field = self.field(name, within)
        if isinstance(field, QComboBox):
            assert field.findText(value) >= 0
            field.setCurrentText(value)
            field.activated.emit(field.currentIndex())
        else:
            field.setValue(value)

    def click_widget(self, widget):
        QTest.mouseClick(widget, LEFT)
        QApplication.processEvents()

    def stat_item(self, matches):
        """Scrolls the stat block to the first item that matches. Returns the list, the item and its cell."""
        QApplication.processEvents()
        view = self.window.findChild(StatList)
        numbers = [number for number, item in enumerate(view.items) if matches(item)]
        assert numbers and view.isVisible(), f"it is not among {[item.title for item in view.items]}"
        view.scrollTo(index := view.model().index(numbers[0]))
        return view, view.items[numbers[0]], view.visualRect(index)

    def use(self, name, modifiers=NONE):
        """Clicks an ability on the stat block, by its own name or by the one that is shown."""
        view, _item, cell = self.stat_item(
            lambda item: item.ability and name in (item.ability.name, item.title)
        )
        QTest.mouseClick(view.viewport(), LEFT, modifiers, cell.topLeft() + QPoint(12, 10))
        QApplication.processEvents()

    def set_counter(self, key, text):
        """Types over a counter that the stat block shows as a number, or beside its own name."""
        view, item, cell = self.stat_item(lambda item: item.counter and item.counter.key == key)
        at = cell.topLeft() + QPoint(8, 10) if item.kind == "counter" else counter_box(item, cell).center()
        QTest.mouseClick(view.viewport(), LEFT, pos=at)
        self.type(str(text))
        self.keys("Return")

    def choose(self, *path):
        """Picks from the open menu, through its submenus."""
        root = menu = QApplication.activePopupWidget()
        assert isinstance(menu, QMenu), "no menu is open"
        for text in path:
            menu.aboutToShow.emit()
            matching = [action for action in menu.actions() if action.text().startswith(text)]
            assert matching, f"{text!r} is not among {[action.text() for action in menu.actions()]}"
            action = matching[0]
            menu = action.menu()
        assert action.isEnabled()
        action.trigger()
        root.close()
        QApplication.processEvents()

    def dialog(self):
        QApplication.processEvents()
        assert QApplication.activeModalWidget(), "no dialog is open"
        return QApplication.activeModalWidget()

    def accept(self):
        self.click_widget(
            self.dialog().findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Ok)
        )

    def answer_file_dialogs(self, monkeypatch, path):
        """Makes every file dialog answer with this path, since the platform's own cannot be driven."""
        monkeypatch.setattr(QFileDialog, "exec", lambda dialog: 1)
        monkeypatch.setattr(QFileDialog, "selectedFiles", lambda dialog: [str(path)])
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *arguments: ([str(path)], ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *arguments: (str(path), ""))

    def finished(self, view=None):
        """Returns the view's pixels, once its art is all there."""
        view = view or self.canvas

        def complete():
            view.grab()
            return view.settled

        self.qtbot.waitUntil(complete)
        # A patched frame differs faintly with the order in which the art came.
        if isinstance(view, PlayerSceneView):
            view.scene.still_afresh()
        else:
            view.renderer.forget_ground()
        return view.grab().toImage()
