"""The controls that take a roll in any of its forms."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QBoxLayout, QLineEdit, QPushButton, QWidget

from masume.core.errors import Refusal
from masume.core.game.action import Action
from masume.core.game.game import Accepted
from masume.core.i18n import _, pgettext
from masume.core.play.rolls import BOARD_ROLLS, RollAnswer
from masume.core.rules.dice import parse_faces
from masume.gui.play.cards import press_likely_button
from masume.gui.play.controller import PlayController
from masume.gui.widgets import button, column, configured, row, tip

_MOST = 1_000_000
TakeRoll = Callable[[RollAnswer], object]


def shift_is_held() -> bool:
    """Returns whether the GM is holding Shift, which asks to give dice that were really thrown."""
    return bool(QApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier)


def submit_typed(controller: PlayController, build: Callable[[str], Action], text: str) -> Accepted | None:
    """Submits the action that is built from typed text. Text that cannot be read is shown as a notice."""
    try:
        action = build(text)
    except Refusal as refusal:
        controller.workspace.notify(str(refusal))
        return None
    return controller.submit(action)


def whole_number(text: str) -> int:
    plain = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    if not plain.removeprefix("-").isdecimal() or len(plain) > 7 or abs(int(plain)) > _MOST:
        raise Refusal(_("“{text}” is not a whole number.").format(text=text))
    return int(plain)


def typed_roll(text: str) -> RollAnswer:
    """Reads any form of roll: a total, `d14` or `3 5` for thrown dice, or nothing to let the board roll."""
    text = unicodedata.normalize("NFKC", text).strip().lower()
    if text.startswith("d"):
        return RollAnswer(faces=tuple(parse_faces(text[1:])))
    if re.search(r"\d[\s,、]+\d", text):
        return RollAnswer(faces=tuple(parse_faces(text)))
    return RollAnswer(total=whole_number(text)) if text else BOARD_ROLLS


class _NumberField(QLineEdit):
    """A card hands this field the keyboard unasked, so while it is empty a letter is still a shortcut."""

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Only the field with the keyboard reads its events in Python, since a card may have dozens."""
        self.installEventFilter(self)
        super().focusInEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.removeEventFilter(self)
        super().focusOutEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.ShortcutOverride or self.text():
            return False
        letter = event.text().lower()
        # One Backspace too many must not remove the selected token.
        erases = event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete)
        return not (erases or letter == "d" or letter.isdigit())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Esc drops what was typed, which would otherwise pass for the roll's figure."""
        if event.key() == Qt.Key.Key_Escape:
            self.clear()
        super().keyPressEvent(event)


def _card_of(widget: QWidget | None) -> QWidget | None:
    while widget and widget.objectName() != "question":
        widget = widget.parentWidget()
    return widget


def entry(
    controller: PlayController, name: str, hint: str, tooltip: str, take: Callable[[str], object]
) -> QLineEdit:
    """Returns a field that acts on Enter. If it is empty, Enter presses its card's likely button."""
    field = configured(
        _NumberField(placeholderText=hint), objectName=name, toolTip=tip(tooltip), accessibleName=hint
    )

    def taken() -> None:
        try:
            if field.text().strip():
                before = controller.map
                take(field.text())
                if controller.map is not before:
                    field.clear()
            elif card := _card_of(field):
                press_likely_button(card)
        except Refusal as refusal:
            controller.workspace.notify(str(refusal))

    field.returnPressed.connect(taken)
    return field


def typed_in(widget: QWidget) -> list[QLineEdit]:
    """Returns the fields on a widget's card that hold a number for which Enter has not been pressed."""
    card = _card_of(widget)
    return [
        field
        for field in (card.findChildren(_NumberField) if card else ())
        if field.isVisible() and field.text().strip()
    ]


def step_button(text: str, run: Callable[[], object], likely: bool = True) -> QPushButton:
    """Returns a button such as Roll or Apply. A number that has been typed on its card is taken instead."""

    def pressed() -> None:
        typed = typed_in(made)
        for field in typed:
            field.returnPressed.emit()
        if not typed:
            run()

    made = button(text, pressed, "primary" if likely else "", small=True)
    return made


def total_entry(controller: PlayController, give: TakeRoll) -> QLineEdit:
    tooltip = _("The total that was called out. Press Enter.")
    return entry(
        controller, "total", _("Total"), tooltip, lambda text: give(RollAnswer(total=whole_number(text)))
    )


def faces_entry(controller: PlayController, give: TakeRoll) -> QLineEdit:
    tooltip = _("The dice that were thrown, such as 14 or 3, 5. Press Enter.")
    return entry(
        controller,
        "faces",
        pgettext("thrown", "Dice"),
        tooltip,
        lambda text: give(RollAnswer(faces=tuple(parse_faces(text)))),
    )


def answer_rows(
    controller: PlayController,
    give: TakeRoll,
    verdicts: Sequence[tuple[str, RollAnswer]],
    rolls: bool,
) -> QBoxLayout:
    """`rolls` says whether the board knows enough for its own roll to be the obvious choice."""
    roll = step_button(_("Roll"), lambda: give(BOARD_ROLLS), rolls)
    calls = [button(text, partial(give, answer), small=True) for text, answer in verdicts]
    return column(
        row(total_entry(controller, give), faces_entry(controller, give), roll, spacing=4),
        row(*calls, spacing=4),
        spacing=4,
    )
