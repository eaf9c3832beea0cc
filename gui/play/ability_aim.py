"""Aims an ability on the map, from the click on its button to the action that uses it."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from masume.core.game.aiming import aim_ability
from masume.core.game.use_actions import ApplyUse, UseAbility
from masume.core.model.abilities import Ability, Choice
from masume.core.model.fight import Area
from masume.core.model.grid import Spot, to_spot
from masume.core.model.map import in_order
from masume.core.model.questions import UseQuestion
from masume.core.model.tokens import Token
from masume.core.play.abilities import first_choices, is_attack, slot_levels
from masume.core.play.preview import Focus
from masume.core.play.targeting import Aim, aim_of
from masume.core.play.upcasting import gains_from_a_higher_slot
from masume.core.play.use_card import use_card
from masume.gui.play.answers import shift_is_held
from masume.gui.play.controller import PlayController

_EDGE = 1 / 64
"""A point beyond the map counts as this far inside it."""


class AbilityAim(QObject):
    """This holds the ability that is being aimed, if any, with its slot and the targets picked so far."""

    changed = Signal()
    """An aim has begun or ended, or its slot, its choice or its targets have changed."""

    def __init__(self, controller: PlayController) -> None:
        super().__init__(controller)
        self._controller = controller
        self._user_id: str | None = None
        self.ability = Ability()
        self.number = 0
        """Each aim has the next number, by which what is worked out about it can be kept."""
        self.level: int | None = None
        self.choice = 0
        self.picked: list[str] = []
        self.spot: Spot | None = None
        """The pointer is here on the map."""
        workspace = controller.workspace
        controller.ability_wanted.connect(self.begin)
        for signal in (workspace.changed, workspace.switched, workspace.selection_changed):
            signal.connect(self.cancel)

    @property
    def user(self) -> Token | None:
        """Returns the token that is aiming, or None while nothing is being aimed."""
        return self._controller.map.tokens.get(self._user_id or "")

    @property
    def aim(self) -> Aim:
        assert self.user
        return aim_of(self._controller.referee, self.user, self.ability, self.level)

    @property
    def levels(self) -> list[int]:
        return slot_levels(self._controller.referee, self.user, self.ability) if self.user else []

    @property
    def choices(self) -> tuple[Choice, ...]:
        return first_choices(self.ability)

    def begin(self, token_id: str, ability: Ability) -> None:
        """Starts to aim. An ability about which there is nothing to choose is used at once."""
        workspace = self._controller.workspace
        if self._controller.canvas.tool.name != "select":
            workspace.use_tool("select")
        self._controller.canvas.setFocus()
        self._user_id, self.ability, self.number = token_id, ability, self.number + 1
        self.level, self.choice, self.picked, self.spot = next(iter(self.levels), None), 0, [], None
        grows = len(self.levels) > 1 and gains_from_a_higher_slot(ability)
        if self.can_finish and not grows and len(self.choices) < 2:
            self.use()
            return
        keeps_route = workspace.focus.token == token_id and self.aim.kind == "tokens"
        workspace.set_focus(replace(workspace.focus, target=None) if keeps_route else Focus(token_id))
        self._show_change()

    def cancel(self) -> bool:
        """Stops aiming, and returns whether anything was being aimed."""
        if self._user_id is None:
            return False
        self._user_id = None
        chosen = self._controller.chosen
        self._controller.workspace.set_focus(Focus(chosen.id if chosen else None))
        self._show_change()
        return True

    def _show_change(self) -> None:
        self.changed.emit()
        self._controller.workspace.repaint()

    def set_level(self, level: int) -> None:
        self.level = level
        del self.picked[self.aim.count :]
        self._show_change()

    def set_choice(self, choice: int) -> None:
        self.choice = choice
        self._show_change()

    def area(self) -> Area | None:
        """Returns the area that a click would place. One that surrounds its user needs no pointer."""
        user = self.user
        if user is None or self.aim.shape is None or (self.spot is None and self.aim.kind == "area"):
            return None
        at = self.spot or to_spot(user.footprint.centre)
        return aim_ability(self._controller.referee, user, self.ability, at, self.level, self._floor)

    @property
    def _floor(self) -> int:
        """Returns the floor that is aimed at: the one shown, or that of a token drawn from another."""
        controller, user = self._controller, self.user
        if self.spot is None or (user and self.aim.kind != "area" and not self.aim.teleport):
            return user.floor if user else controller.floor
        pointed = controller.token_at(self.spot)
        return pointed.floor if pointed and pointed is not user else controller.floor

    @property
    def can_finish(self) -> bool:
        """Returns whether the ability can be used as it stands, without a further click on the map."""
        return bool(self.picked) or (self.aim.kind == "none" and not self.aim.teleport)

    def point_at(self, spot: Spot | None) -> None:
        controller, bounds = self._controller, self._controller.map.bounds
        self.spot = spot and (
            min(max(spot[0], 0), bounds.width - _EDGE),
            min(max(spot[1], 0), bounds.height - _EDGE),
        )
        under = controller.token_at(spot) if spot and self.aim.kind == "tokens" else None
        target = under if under and under.id != self._user_id else None
        area = self.area()
        # The players' board draws the party's aim from the focus, and is told no name.
        focus = replace(
            controller.workspace.focus,
            target=target.id if target else None,
            area=area and replace(area, name="", name_ja=""),
        )
        controller.workspace.set_focus(focus)
        controller.weigh(self.ability, may_approach=set(self.picked) <= {focus.target})

    def click(self, spot: Spot) -> None:
        """Places the area, or picks the token that is there. The last pick uses the ability."""
        self.point_at(spot)
        aim, token = self.aim, self._controller.token_at(spot)
        if aim.kind != "tokens":
            self.use()
        elif token and token.id in self.picked and not aim.repeats:
            self.picked.remove(token.id)
            self._show_change()
        elif token and not (token.id == self._user_id and is_attack(self.ability)):
            self.picked.append(token.id)
            if len(self.picked) >= aim.count:
                self.use()
            else:
                self._show_change()

    def finish(self) -> None:
        """Uses the ability on those picked so far, or else as a click where the pointer is would."""
        if self.can_finish:
            self.use()
        elif self.spot:
            self.click(self.spot)

    def use(self, by_hand: bool = False) -> None:
        user = self.user
        if user is None:
            return
        at = self.spot if self.aim.kind == "area" or self.aim.teleport else None
        action = UseAbility(
            token=user.id,
            **self._controller.naming(user, self.ability),
            targets=tuple(self.picked),
            at=at,
            floor=self._floor if at else None,
            level=self.level,
            choice=self.choice,
            by_hand=by_hand or shift_is_held(),
            **(self._controller.planned_move() if self.picked else {}),
        )
        self.cancel()
        before = set(self._controller.map.questions)
        if self._controller.submit(action) and self.choices:
            self._apply_if_only_a_choice(before)

    def _apply_if_only_a_choice(self, earlier_questions: set[str]) -> None:
        """Applies the new use if its card would ask only for the choice that has just been made."""
        for question in in_order(self._controller.map.questions):
            if question.id not in earlier_questions and isinstance(question, UseQuestion):
                card = use_card(self._controller.referee, question)
                has_more = card.rolls or card.amounts or card.offers or card.waiting or card.warnings
                if not has_more and [(len(part.choices), part.reminders) for part in card.parts] == [(1, ())]:
                    self._controller.submit(ApplyUse(question=question.id))
                return
