"""Actions that start and end a fight, set its order, and pass and spend its turns."""

from dataclasses import replace
from typing import Annotated, Literal

from masume.core.errors import Refusal
from masume.core.formats.part import Id, Slug, Word
from masume.core.game.action import (
    Action,
    ActionOnTokens,
    ActionWithRoll,
    Player,
    Selection,
    TokenIds,
    find_tokens,
)
from masume.core.i18n import N_, _
from masume.core.model.fight import Fight, InitiativeSlot
from masume.core.model.map import Map, in_order
from masume.core.model.message import Message
from masume.core.model.sheet import Spent
from masume.core.model.tokens import Side, Token
from masume.core.play import endings, joining, order, turns
from masume.core.play.budget import is_taken, toggle_action
from masume.core.play.context import ActionContext
from masume.core.play.initiative_slots import fight_of, members, set_order, slot_named
from masume.core.play.rolls import BOARD_ROLLS
from masume.core.play.uses import apply_unanswered
from masume.core.rules.action_economy import barred, is_active, objection
from masume.core.rules.loading import rules_of
from masume.core.rules.referee import Referee
from masume.core.rules.ruleset import RuleSet
from masume.core.spelling import shortened
from masume.core.vision.party_vision import PartyVision


def _check_no_fight(map_: Map) -> None:
    if map_.fight is not None:
        raise Refusal(_("A fight is already under way."), "fight-under-way")


def _has_the_turn(player: Player, map_: Map) -> bool:
    return is_active(map_, map_.tokens[player.token_id])


def _own_slot(player: Player, map_: Map, slot_id: str) -> InitiativeSlot | None:
    """Returns the slot with this id if the player's token is in it."""
    slot = map_.fight.slot_of(player.token_id) if map_.fight else None
    return slot if slot and slot.id == slot_id else None


class StartFight(Action):
    """Starts a fight in the given order, with no roll for initiative, and begins the first turn."""

    do: Literal["start"] = "start"
    order: TokenIds

    def label(self, map_: Map) -> str:
        return _("Start fight")

    def run(self, context: ActionContext) -> None:
        _check_no_fight(context.map)
        tokens = find_tokens(context.map, self.order)
        if len(tokens) < len(self.order):
            raise Refusal(_("The order names a token twice."), "bad-order")
        for token in tokens:
            if token.health.dead:
                raise Refusal(_("{name} is dead, and cannot fight.").format(name=token.label), "bad-order")
            context.change(token.id, spent=Spent())
        slots = tuple(InitiativeSlot(f"p{number}", (token.id,)) for number, token in enumerate(tokens, 1))
        context.map = replace(context.map, fight=Fight(slots))
        context.log(joining.STARTS())
        turns.new_round(context)
        # A rule set that sorts each round by the sheets has just done so. The given order holds for this one.
        set_order(context, [slot_named(context, slot.id) for slot in slots])
        turns.begin_turns(context)


class PrepareFight(Action):
    """Gathers the fighters and rolls their initiative. `end-turn` then begins the first round.

    A selection of two sides fights alone. Otherwise the party does, with the enemies that are seen or near.
    `ask_party` leaves the party's initiatives blank.
    """

    do: Literal["prepare-fight"] = "prepare-fight"
    selected: Selection = ()
    ask_party: bool = False

    def label(self, map_: Map) -> str:
        return _("Start fight")

    def _chooses_the_fighters(self, map_: Map) -> bool:
        """One side alone is selected because it has just been placed or moved, and has nobody to fight."""
        return len({token.side for token in find_tokens(map_, self.selected)}) > 1

    def run(self, context: ActionContext) -> None:
        _check_no_fight(context.map)
        if self._chooses_the_fighters(context.map):
            joining.join(context, self.selected, self.ask_party)
            return
        likely, seen = order.likely_fighters(context.map), PartyVision(context.referee).shown_ids()
        joining.join(context, order.in_the_fray(context.map, likely, seen), self.ask_party)

    def left_out(self, map_: Map) -> list[str]:
        """Returns the enemies that were too far off to join, given the map after this action."""
        if self._chooses_the_fighters(map_) or map_.fight is None:
            return []
        return [token_id for token_id in order.likely_fighters(map_) if not map_.fight.slot_of(token_id)]


class JoinFight(ActionOnTokens):
    """Adds tokens to the fight, and starts one if there is none. `ask_party` is as in `prepare-fight`."""

    do: Literal["join-fight"] = "join-fight"
    ask_party: bool = False

    def label(self, map_: Map) -> str:
        return _("Join the fight") if map_.fight else _("Start fight")

    def run(self, context: ActionContext) -> None:
        joining.join(context, self.token_ids(context.map), self.ask_party)


class LeaveFight(ActionOnTokens):
    """Takes tokens out of the turn order. They stay on the map."""

    do: Literal["leave-fight"] = "leave-fight"

    def label(self, map_: Map) -> str:
        return _("Leave the fight")

    def run(self, context: ActionContext) -> None:
        order.leave(context, self.token_ids(context.map))


class RollInitiative(ActionWithRoll):
    """Gives a slot of the turn order its initiative."""

    do: Literal["initiative"] = "initiative"
    slot: Id

    def label(self, map_: Map) -> str:
        return _("Initiative")

    def permits(self, player: Player, referee: Referee) -> bool:
        slot = _own_slot(player, referee.map, self.slot)
        return slot is not None and slot.initiative is None and not slot.begun

    def run(self, context: ActionContext) -> None:
        order.roll_initiative(context, self.slot, self.roll_answer)


def slots_without_initiative(map_: Map) -> list[InitiativeSlot]:
    """Returns the slots with a living token that have no initiative yet."""
    slots = map_.fight.order if map_.fight else ()
    return [slot for slot in slots if slot.initiative is None and members(map_, slot)]


class RollMissingInitiatives(Action):
    """Has the board roll every initiative that is still missing."""

    do: Literal["roll-initiatives"] = "roll-initiatives"

    def label(self, map_: Map) -> str:
        return _("Initiative")

    def run(self, context: ActionContext) -> None:
        fight_of(context)
        for slot in slots_without_initiative(context.map):
            order.roll_initiative(context, slot.id, BOARD_ROLLS)


class MoveSlot(Action):
    """Puts a slot of the turn order before another, or last."""

    do: Literal["move-slot"] = "move-slot"
    slot: Id
    before: Id | None = None

    def label(self, map_: Map) -> str:
        return _("Reorder the turns")

    def run(self, context: ActionContext) -> None:
        if self.before is not None:
            slot_named(context, self.before)
        order.move_slot(context, self.slot, self.before)


def _set_surprised(context: ActionContext, token_ids: list[str], surprised: bool) -> None:
    if context.referee.rules.surprise == "never":
        raise Refusal(_("This rule set has no surprise."), "no-such-rule")
    order.set_surprised(context, token_ids, surprised)


class SetSurprised(ActionOnTokens):
    """Says that tokens in the fight are surprised, or that they are not."""

    do: Literal["set-surprised"] = "set-surprised"
    surprised: bool = True

    def label(self, map_: Map) -> str:
        return rules_of(map_).shared(N_("Surprised") if self.surprised else N_("Not surprised"))

    def run(self, context: ActionContext) -> None:
        _set_surprised(context, self.token_ids(context.map), self.surprised)


def is_preparing(map_: Map) -> bool:
    """Returns whether a fight has been started whose first round has not begun."""
    return map_.fight is not None and map_.fight.round == 0


class SurpriseSide(Action):
    """Surprises a whole side, before the first round begins."""

    do: Literal["surprise-side"] = "surprise-side"
    side: Annotated[Side, Slug]

    def label(self, map_: Map) -> str:
        return rules_of(map_).shared(N_("Surprised"))

    def run(self, context: ActionContext) -> None:
        if fight_of(context).round:
            raise Refusal(_("A side can be surprised only before the first round."), "fight-under-way")
        token_ids = [token.id for token in context.map.tokens.values() if token.side == self.side]
        _set_surprised(context, token_ids, True)


class EndTurn(Action):
    """Ends the turn under way and begins the next, or begins the first round."""

    do: Literal["end-turn"] = "end-turn"

    def label(self, map_: Map) -> str:
        return _("Begin") if is_preparing(map_) else rules_of(map_).shared(N_("End turn"))

    def permits(self, player: Player, referee: Referee) -> bool:
        return _has_the_turn(player, referee.map)

    def run(self, context: ActionContext) -> None:
        apply_unanswered(context)
        turns.end_turn(context)


def delay_label(rules: RuleSet) -> str:
    """Returns the rule set's word for putting a turn off. It is empty where no turn can be."""
    return {"step-in": _("Delay"), "wait": _("Wait"), "never": ""}[rules.delay]


class DelayTurn(Action):
    """Puts the turn under way off until later in the round."""

    do: Literal["delay"] = "delay"

    def label(self, map_: Map) -> str:
        return delay_label(rules_of(map_))

    def permits(self, player: Player, referee: Referee) -> bool:
        return _has_the_turn(player, referee.map)

    def run(self, context: ActionContext) -> None:
        fight_of(context)
        if not turns.may_delay(context.referee):
            raise Refusal(_("This turn cannot wait."), "cannot-delay")
        turns.delay(context)


class StepIn(Action):
    """Takes a delayed turn now."""

    do: Literal["step-in"] = "step-in"
    slot: Id

    def label(self, map_: Map) -> str:
        return _("Act now")

    def permits(self, player: Player, referee: Referee) -> bool:
        return _own_slot(player, referee.map, self.slot) is not None

    def run(self, context: ActionContext) -> None:
        if not turns.may_step_in(context.referee, slot_named(context, self.slot)):
            raise Refusal(_("It has not delayed its turn."), "not-delayed")
        turns.step_in(context, self.slot)


def objection_to_spending(referee: Referee, token: Token, name: str) -> Message | None:
    """Returns what the rules say against spending this kind of action, or taking this manoeuvre."""
    manoeuvre = referee.rules.manoeuvres.get(name)
    return barred(referee, token, name) or objection(
        referee, token, manoeuvre.spends if manoeuvre else (name,)
    )


class ToggleSpent(Action):
    """Spends a token's action or takes a manoeuvre, such as `dash`. One that is spent comes back."""

    do: Literal["spend"] = "spend"
    token: Id
    action: Word

    def label(self, map_: Map) -> str:
        return rules_of(map_).term(self.action)

    def permits(self, player: Player, referee: Referee) -> bool:
        """A player may spend what the token still has, and may take nothing back."""
        rules, token = referee.rules, referee.map.tokens[player.token_id]
        if self.token != token.id or is_taken(rules, token, self.action):
            return False
        if self.action not in rules.reactions and not player.may_act(referee.map, token.id):
            return False
        return objection_to_spending(referee, token, self.action) is None

    def run(self, context: ActionContext) -> None:
        rules = context.referee.rules
        if self.action not in rules.actions and self.action not in rules.manoeuvres:
            text = _("This rule set has no action or manoeuvre “{name}”.")
            raise Refusal(text.format(name=shortened(self.action)), "no-such-rule")
        toggle_action(context, self.token, self.action)


class EndFight(Action):
    """Ends the fight, and whatever lasts only as long as it."""

    do: Literal["end-fight"] = "end-fight"

    def label(self, map_: Map) -> str:
        return _("End fight")

    def run(self, context: ActionContext) -> None:
        endings.end_fight(context)


RestLength = Literal["short", "long"]


class Rest(Action):
    """Ends any fight and has the party rest, or only the selected tokens if there are several."""

    do: Literal["rest"] = "rest"
    length: Annotated[RestLength, Slug]
    selected: Selection = ()

    def label(self, map_: Map) -> str:
        return _("Long rest") if self.length == "long" else _("Short rest")

    def run(self, context: ActionContext) -> None:
        if self.length not in context.referee.rules.rests:
            raise Refusal(_("This rule set has no such rest."), "no-such-rule")
        if len(self.selected) > 1:
            resting = find_tokens(context.map, self.selected)
        else:
            resting = [token for token in in_order(context.map.tokens) if token.side == "party"]
        endings.rest(context, [token.id for token in resting], self.length == "long")
