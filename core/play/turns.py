"""This module starts, ends, delays and resumes turns and rounds."""

from collections.abc import Callable
from dataclasses import replace

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.fight import InitiativeSlot, Phase
from masume.core.model.map import in_order
from masume.core.model.message import Phrase
from masume.core.model.questions import (
    DamageQuestion,
    OpportunityQuestion,
    PromptQuestion,
)
from masume.core.model.sheet import Spent
from masume.core.model.tokens import Token
from masume.core.play.between_turns import phase_offers
from masume.core.play.conditions import remove_condition, with_trait
from masume.core.play.context import ActionContext
from masume.core.play.counters import LEGENDARY, refill, refill_pool
from masume.core.play.damage import offer_damage
from masume.core.play.engine import emit_event, engine_of
from masume.core.play.events import RoundEnded, RoundStarted, TurnEnded, TurnStarted
from masume.core.play.expiry import repeats_save, round_ends, turn_ends, turn_starts
from masume.core.play.initiative_slots import (
    TURN,
    change_fight,
    change_slot,
    fight_of,
    members,
    put_before,
    set_order,
    slot_named,
    sort_by_fixed_initiative,
)
from masume.core.play.prompts import PASSING
from masume.core.play.recharge import roll_recharges
from masume.core.play.triggers import SOURCE_TURN_START, run_triggers, save_again
from masume.core.play.use_records import withdraw_misses
from masume.core.rules.referee import Referee

SURPRISED = Phrase("fight.surprised", "Surprised: no move or action, and no reaction until this turn ends")
DELAYS = Phrase("fight.delays", "{who:token} delays")
WAITS = Phrase("fight.waits", "{who:token} waits until the others have acted")
SUSPENDED = Phrase("fight.suspended", "The turn of {who:token} is suspended until time moves again")
HAS_WAITED = Phrase("fight.has-waited", "{who:token} takes the turn that it waited for")
STEPS_IN = Phrase("fight.steps-in", "{who:token} steps in")
ONLY_SEEMS_TO_ACT = Phrase(
    "fight.only-seems-to-act", "{who:token} cannot act, but the players do not know that. End the turn"
)


def end_turn(context: ActionContext) -> None:
    """Ends the turn, or begins the first round. No open question holds it up."""
    withdraw_misses(context)
    context.remove(*(each for each in context.questions(PromptQuestion) if each.cause in PASSING))
    if fight_of(context).phase == "set-up":
        change_fight(context, phase=None, acted_between=())
        hand_over(context, 0)
        return
    if current := fight_of(context).current:
        for token in members(context.map, current) if current.begun and _is_stopped(context, current) else ():
            context.log(SUSPENDED(who=token))
        if context.referee.rules.opportunity == "moving-in-reach":
            # They are so many that those of the turn before, which nobody took, must not pile up.
            context.remove(
                *(q for q in context.questions(OpportunityQuestion) if q.target not in current.tokens)
            )
        _finish(context, current)
        change_fight(context, last_turn=current.id, acted_between=())
    _advance(context)


def _advance(context: ActionContext) -> None:
    fight = fight_of(context)
    in_line = fight.current and not fight.current.waited
    hand_over(
        context, fight.order.index(fight.current) + 1 if fight.current and in_line else len(fight.order)
    )


def _running(context: ActionContext, slot: InitiativeSlot) -> list[Token]:
    """Returns the slot's living tokens for whom time passes."""
    return [
        token for token in members(context.map, slot) if not context.referee.status(token).having("timeless")
    ]


def _is_stopped(context: ActionContext, slot: InitiativeSlot) -> bool:
    return bool(members(context.map, slot)) and not _running(context, slot)


def _whose(context: ActionContext, slot: InitiativeSlot) -> Callable[[str | None], bool]:
    stopped = {token.id for token in members(context.map, slot)} - {
        token.id for token in _running(context, slot)
    }
    return lambda token_id: token_id in slot.tokens and token_id not in stopped


def hand_over(context: ActionContext, index: int) -> None:
    """The turn goes to the first place with anybody to take it, from this index on and round again."""
    if not any(members(context.map, slot) for slot in fight_of(context).order):
        raise Refusal(_("Nobody is left in the fight."))
    rounds = 0
    while True:
        if index == len(fight_of(context).order):
            if _call_a_waiter(context):
                return
            if (
                fight_of(context).round
                and fight_of(context).phase is None
                and _stops_for(context, "clean-up")
            ):
                return
            new_round(context)
            if _stops_for(context, "set-up"):
                return
            index, rounds = 0, rounds + 1
        slot = fight_of(context).order[index]
        change_fight(context, active=slot.id, phase=None)
        index += 1
        # Where nobody can take a turn, each click still lets a round go by.
        if _take_turn(context, slot) or (
            rounds and index == len(fight_of(context).order) and not fight_of(context).ambush
        ):
            return


def begin_turns(context: ActionContext) -> None:
    """Goes on from the start of a round to its set-up, if it has one, or else to its first turn."""
    if not _stops_for(context, "set-up"):
        hand_over(context, 0)


def _stops_for(context: ActionContext, phase: Phase) -> bool:
    """Stops the round at a phase in which somebody has an ability to use, and returns whether it did."""
    has_phase = context.referee.rules.phases and not fight_of(context).ambush
    if not (has_phase and context.automates("reminders") and phase_offers(context.referee, phase)):
        return False
    change_fight(context, phase=phase, active=None, acted_between=())
    return True


def _take_turn(context: ActionContext, slot: InitiativeSlot) -> bool:
    """Returns whether there is anybody to stop for."""
    caught_out = fight_of(context).ambush and all(
        is_surprised(context, t) for t in members(context.map, slot)
    )
    if _is_stopped(context, slot):
        return _stops_for_show(context, slot)
    if caught_out:
        return not slot.surprised and _stops_for_show(context, slot)
    if slot.delayed:
        _finish(context, slot)
    if slot.delayed or not slot.begun:
        _begin(context, slot_named(context, slot.id))
    if any(not context.referee.status(token).down for token in members(context.map, slot)):
        return True
    if _stops_for_show(context, slot):
        return True
    _finish(context, slot)
    return False


def _stops_for_show(context: ActionContext, slot: InitiativeSlot) -> bool:
    """Stops for a turn that nobody can take, and says so, if skipping it would tell of an unseen fate."""
    tokens = context.map.tokens
    expected = [tokens[key] for key in slot.tokens if key in tokens and tokens[key].last_seen]
    for token in expected[:1]:
        context.log(ONLY_SEEMS_TO_ACT(who=token, secret=True))
    return bool(expected)


def _call_a_waiter(context: ActionContext) -> bool:
    """Among those who wait, the slowest goes first."""
    waiting = [
        slot for slot in fight_of(context).order if slot.delayed and context.referee.rules.delay == "wait"
    ]
    for slot in sorted(waiting, key=lambda slot: (slot.initiative or 0, -waiting.index(slot))):
        change_slot(context, slot.id, delayed=False, waited=True)
        change_fight(context, active=slot.id)
        if able := [t for t in members(context.map, slot) if not context.referee.status(t).down]:
            for token in able:
                context.log(HAS_WAITED(who=token))
            return True
        if _stops_for_show(context, slot):
            return True
        _finish(context, slot)
    return False


def _begin(context: ActionContext, slot: InitiativeSlot) -> None:
    rules = context.referee.rules
    change_slot(context, slot.id, begun=True)
    context.remove(*(each for each in context.questions(OpportunityQuestion) if each.target in slot.tokens))
    surprised = slot.surprised and rules.surprise == "turn"
    lost = tuple(rules.actions) if surprised and context.automates("spending") else ()
    change_fight(context, triggered=())
    refill(context, "turn", [token.id for token in context.map.tokens.values() if token.used])
    for token in _running(context, slot):
        # The types of damage that it has taken are kept until the triggers of this turn's start have run.
        spent = Spent(actions=lost, damage_types=token.spent.damage_types)
        context.change(
            token.id, spent=replace(spent, legendary_left=max(0, rules.stat(token, LEGENDARY) or 0))
        )
        refill_pool(context, token.id, LEGENDARY)
        if not context.referee.status(token).down:
            context.log(TURN(who=token), *([SURPRISED()] if surprised else []))
    if rules.opportunity == "moving-in-reach":
        _renew_reactions(context)
    turn_starts(context, _whose(context, slot))
    for token in _running(context, slot):
        roll_recharges(context, token.id)
        for condition in token.conditions if context.automates("reminders") else ():
            if condition.ongoing and not context.referee.status(token).is_paused(condition):
                offer_damage(
                    context,
                    DamageQuestion(
                        target=token.id, damage=(condition.ongoing,), cause="ongoing", condition=condition
                    ),
                )
        context.queue_trigger(token.id, "turn-start")
        for bearer in in_order({key: each for key, each in context.map.tokens.items() if each.conditions}):
            if any(condition.source == token.id for condition in bearer.conditions):
                context.queue_trigger(bearer.id, f"{SOURCE_TURN_START} {token.id}")
        emit_event(context, TurnStarted(token))
    run_triggers(context)
    for token in members(context.map, slot):
        if token.spent.damage_types:
            context.change(token.id, spent=replace(token.spent, damage_types=()))


def _renew_reactions(context: ActionContext) -> None:
    """Each creature has one opportunity attack on every turn of another."""
    for token in in_order(context.map.tokens):
        if engine_of(context.referee.rules).reaction in token.spent.actions:
            kept = tuple(
                each for each in token.spent.actions if each != engine_of(context.referee.rules).reaction
            )
            context.change(token.id, spent=replace(token.spent, actions=kept))


def _finish(context: ActionContext, slot: InitiativeSlot) -> None:
    """A turn in which time stopped is left under way."""
    slot = slot_named(context, slot.id)
    if _is_stopped(context, slot) or not slot.begun:
        return
    change_slot(context, slot.id, begun=False, delayed=False, surprised=False, acted=True)
    # Harm that is due as the turn ends comes even from a condition that runs out then.
    for token in _running(context, slot):
        context.queue_trigger(token.id, "turn-end")
    turn_ends(context, _whose(context, slot))
    for token in _running(context, slot):
        if slot.surprised:
            context.change(token.id, spent=Spent())
        for condition in token.conditions if context.automates("reminders") else ():
            if repeats_save(condition) and not context.referee.status(token).is_paused(condition):
                save_again(context, token.id, condition)
        emit_event(context, TurnEnded(context.token(token.id)))
    run_triggers(context)


def may_delay(referee: Referee) -> bool:
    """One who has begun to act can no longer wait for the others."""
    slot, how = referee.map.fight and referee.map.fight.current, referee.rules.delay
    if not slot or how == "never" or slot.waited:
        return False
    return how != "wait" or not any(token.spent.actions for token in members(referee.map, slot))


def may_step_in(referee: Referee, slot: InitiativeSlot) -> bool:
    """Returns whether its turn was delayed, or suspended by a time stop that is over."""
    fight, living = referee.map.fight, members(referee.map, slot)
    able = any(not referee.status(token).having("timeless") for token in living)
    return bool(
        fight and slot.begun and slot.id != fight.active and able and referee.rules.delay == "step-in"
    )


def delay(context: ActionContext) -> None:
    """The turn waits. If it is not taken before it comes round again, it is lost."""
    if current := fight_of(context).current:
        if not may_delay(context.referee):
            raise Refusal(_("This turn cannot wait."))
        change_slot(context, current.id, delayed=True)
        for token in members(context.map, current):
            context.log((WAITS if context.referee.rules.delay == "wait" else DELAYS)(who=token))
        _advance(context)


def step_in(context: ActionContext, slot_id: str) -> None:
    """A delayed or suspended turn is taken now, ahead of the one that was starting, and keeps that place."""
    slot = slot_named(context, slot_id)
    if not slot.begun or slot.id == fight_of(context).active:
        raise Refusal(_("It has not delayed its turn."))
    put_before(context, slot_id, fight_of(context).active)
    change_slot(context, slot_id, delayed=False)
    change_fight(context, active=slot_id)
    for token in members(context.map, slot):
        context.log(STEPS_IN(who=token))


ROUND = Phrase("fight.round", "Round {round}")
AMBUSH = Phrase("fight.ambush", "Surprise round")


def is_surprised(context: ActionContext, token: Token) -> bool:
    """Returns whether a token is surprised, by its slot in the order or by a condition of its own."""
    return context.referee.is_surprised(token) or bool(context.referee.status(token).having("surprised"))


def new_round(context: ActionContext) -> None:
    fight, by_round = fight_of(context), context.referee.rules.surprise == "round"

    def outsider(token_id: str | None) -> bool:
        """Whatever counts the turns of a token that has none counts rounds."""
        return token_id is None or fight.slot_of(token_id) is None

    turn_ends(context, outsider)
    if fight.round and by_round:
        _end_surprise(context)
    if fight.round and not fight.ambush:
        emit_event(context, RoundEnded())
        for token in in_order(context.map.tokens):
            if token.conditions or token.abilities:
                context.queue_trigger(token.id, "round-end")
        run_triggers(context)
        round_ends(context)
    set_order(context, (replace(slot, waited=False, acted=False) for slot in fight_of(context).order))
    sort_by_fixed_initiative(context)
    fighters = (token for slot in fight.order for token in members(context.map, slot))
    ambush = by_round and not fight.round and any(is_surprised(context, token) for token in fighters)
    # The surprise round bears the number of the round that follows it.
    number = fight.round if fight.ambush else fight.round + 1
    change_fight(context, round=number, ambush=ambush, phase=None)
    context.log(AMBUSH() if ambush else ROUND(round=number))
    turn_starts(context, outsider)
    refill(context, "round")
    if not ambush:
        emit_event(context, RoundStarted())
        for slot in fight_of(context).order:
            for token in members(context.map, slot):
                if token.conditions or token.abilities:
                    context.queue_trigger(token.id, "round-start")
        run_triggers(context)


def _end_surprise(context: ActionContext) -> None:
    set_order(context, (replace(slot, surprised=False) for slot in fight_of(context).order))
    for token in in_order(context.map.tokens):
        for condition in with_trait(context.referee, token, "surprised") if token.conditions else ():
            remove_condition(context, token.id, condition)
