"""The bar beneath the stat block that says what is being aimed, and takes its slot and its choice."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from masume.core.i18n import _, ngettext, pgettext
from masume.core.model.abilities import MOST_TARGETS
from masume.core.play.use_rulings import use_warnings
from masume.core.play.wording import choice_name, concentration_warning
from masume.core.rules.ability_text import describe_ability
from masume.core.spelling import shortened
from masume.gui.play.ability_aim import AbilityAim
from masume.gui.play.controller import PlayController
from masume.gui.widgets import (
    ElidedLabel,
    button,
    clear,
    column,
    configured,
    flow,
    icon_button,
    label,
    row,
    show_new_children,
)

_MARGIN = 10
_LONGEST_TEXT = 240


class AimBar(QFrame):
    """The bar shows only while an ability is being aimed."""

    def __init__(self, controller: PlayController, aiming: AbilityAim, width: int) -> None:
        super().__init__()
        self._controller, self._aiming, self._width = controller, aiming, width - 2 * _MARGIN
        self.setProperty("role", "banner")
        self.title = configured(ElidedLabel(), styleSheet="font-weight: 600")
        self.summary = label(role="secondary", wrap=True)
        self.warnings, self.hint = label(role="warning", wrap=True), label(wrap=True)
        self._finish = button(_("Use"), aiming.use, "primary", small=True)
        self._chips = column(spacing=4)
        top = row(self.title, self._finish, icon_button("mdi6.close", _("Cancel"), aiming.cancel))
        top.setStretch(0, 1)
        self.setLayout(column(top, self.summary, self.warnings, self.hint, self._chips, spacing=3))
        self.setContentsMargins(_MARGIN, 4, _MARGIN, 8)
        self.hide()
        aiming.changed.connect(self._refresh)

    def _refresh(self) -> None:
        controller, aiming, user = self._controller, self._aiming, self._aiming.user
        self.setVisible(user is not None)
        if user is None:
            return
        text = describe_ability(aiming.ability, controller.rules, user)
        self.title.setText(_("{name}: {what}").format(name=user.label, what=text.name))
        # A spell's button has only its name, so this is where it is read.
        words = " ".join(sentence.text for sentence in text.sentences)
        self.summary.setText(
            shortened(words, _LONGEST_TEXT) if aiming.ability.listed_kind == "spell" else text.summary
        )
        warnings = use_warnings(controller.referee, user, aiming.ability, level=aiming.level)
        ends = concentration_warning(controller.referee, user, aiming.ability)
        self.warnings.setText("\n".join(filter(None, [*map(controller.workspace.say, warnings), ends])))
        self.hint.setText(self._what_next())
        for each in (self.summary, self.warnings):
            each.setVisible(bool(each.text()))
        self._finish.setVisible(aiming.can_finish)
        clear(self._chips)
        if len(aiming.choices) > 1:
            chips = [
                self._chip(
                    choice_name(choice, controller.rules, user),
                    number == aiming.choice,
                    partial(aiming.set_choice, number),
                )
                for number, choice in enumerate(aiming.choices)
            ]
            self._chips.addLayout(flow(chips, self._width))
        if len(aiming.levels) > 1:
            chips = [
                self._chip(str(level), level == aiming.level, partial(aiming.set_level, level))
                for level in aiming.levels
            ]
            self._chips.addLayout(flow([label(_("Slot level"), "secondary"), *chips], self._width))
        show_new_children(self._chips.parentWidget() or self)

    def _chip(self, text: str, is_chosen: bool, choose: Callable[[], object]) -> QPushButton:
        chip = button(text, choose, "chip")
        chip.setCheckable(True)
        chip.setChecked(is_chosen)
        chip.setMaximumWidth(self._width)
        chip.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return chip

    def _what_next(self) -> str:
        aim, picked = self._aiming.aim, len(self._aiming.picked)
        if aim.kind == "none" and not aim.teleport:
            return _("Click the map or press Enter. Esc cancels.")
        if aim.kind == "area":
            return pgettext("an area", "Click where it goes. Esc cancels.")
        if aim.kind == "none":
            return _("Click where it goes. Esc cancels.")
        if aim.count == 1:
            return _("Click its target. Esc cancels.")
        if aim.count == MOST_TARGETS:
            return _("Click each target, and then press Enter.")
        more = aim.count - picked
        if picked == 1 and aim.repeats:
            return _("Click the next target, or press Enter to aim them all at this one.")
        if not picked:
            return _("Click up to {count} targets. Esc cancels.").format(count=more)
        return ngettext(
            "Click {count} more target, or press Enter.", "Click {count} more targets, or press Enter.", more
        ).format(count=more)
