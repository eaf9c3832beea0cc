"""This module holds what conditions do on a trigger, such as damage to their bearer: they end, they harm, or
they remind the GM.
"""

from contextlib import suppress

from masume.core.errors import Refusal
from masume.core.model.abilities import Moment
from masume.core.model.effects import HarmEffect, ReminderEffect
from masume.core.model.message import Phrase
from masume.core.model.questions import DamageQuestion, SaveQuestion
from masume.core.model.sheet import Condition, Damage
from masume.core.model.tokens import Token
from masume.core.play.conditions import remove_condition
from masume.core.play.context import ActionContext
from masume.core.play.damage import deal
from masume.core.play.happening import Happening
from masume.core.play.prompts import remind
from masume.core.play.rolls import BOARD_ROLLS
from masume.core.play.saves import answer_save, save_spec
from masume.core.play.trigger_uses import drop_the_unsaved, run_happening
from masume.core.rules.factors import cause_of, naming
from masume.core.rules.status import InForce, Status
from masume.core.rules.tags import Situation, all_hold

HAS = Phrase("event.has", "{who:token}: {condition:term}")
TEXT = Phrase("event.text", "{text:word}")

SOURCE_TURN_START = "source-turn-start"

_OWN_MOMENTS: tuple[Moment, ...] = (
    "turn-start",
    "turn-end",
    "round-start",
    "round-end",
    "caught",
    "rest",
    "scene",
)
"""When one of these is queued for a token's conditions, it is a happening for abilities too."""
_MOST_TRIGGERS = 10_000
"""House rules can make damage beget damage."""


def run_triggers(context: ActionContext) -> None:
    """Runs what is queued for conditions, and then the abilities that are set off, until none is left."""
    chained: set[str] = set()
    for _trigger in range(_MOST_TRIGGERS):
        if context.triggers:
            token, trigger, cause = context.triggers.pop(0)
            if token.id in context.map.tokens and not context.token(token.id).health.dead:
                with context.because(cause):
                    _run_trigger(context, token, trigger)
        elif context.happenings:
            run_happening(context, context.happenings.pop(0), chained)
        else:
            drop_the_unsaved(context)
            return
    context.triggers.clear()
    context.happenings.clear()


def save_again(context: ActionContext, token_id: str, condition: Condition) -> None:
    """Asks for the save that ends a condition. The board makes it, if an ability gave all its figures."""
    end = condition.end
    context.remind(SaveQuestion(token=token_id, ability=end.ability, dc=end.dc, condition=condition))
    save = context.questions(SaveQuestion)[-1]
    if condition.ability and context.rolls_for(token_id):
        spec = save_spec(context.referee, save)
        if spec.bonus is not None and spec.target is not None:
            answer_save(context, save.id, BOARD_ROLLS)


def _run_trigger(context: ActionContext, token: Token, trigger: str) -> None:
    status, rules = context.referee.status(token), context.referee.rules
    if status.having("timeless") and not trigger.startswith("gained"):
        return
    for moment in _OWN_MOMENTS:
        if moment == trigger:
            context.happenings.append(
                Happening(moment, token.id, token.id if moment == "caught" else None, line=context.cause)
            )
    if context.automates("reminders"):
        _harm(context, status, trigger)
        _remind(context, status, trigger)
    for condition in token.conditions if context.automates("expiry") else ():
        rule = rules.conditions.get(condition.name)
        if trigger in (*condition.ends_on, *(rule.ends_on if rule else ())):
            remove_condition(context, token.id, condition)
        elif trigger == "damaged" and "damaged-save" in condition.ends_on:
            save_again(context, token.id, condition)


def _is_at(moment: str, held: InForce, trigger: str) -> bool:
    if moment == SOURCE_TURN_START:
        return any(trigger == f"{moment} {source}" for source in held.sources)
    return trigger == (f"gained {held.cause}" if moment == "gained" else moment)


def _harm(context: ActionContext, status: Status, trigger: str) -> None:
    """One who is down is not hurt further, where it has no hit points left."""
    token = status.token
    for held, harm in () if status.down and token.health.hp == 0 else status.effects(HarmEffect):
        if _is_at(harm.at, held, trigger):
            damage = Damage(harm.dice, harm.damage_type)
            question = DamageQuestion(
                target=token.id, damage=(damage,), cause="harm", condition=Condition(held.name)
            )
            question = context.ask(question)
            if harm.dice.isdecimal() or context.automates("rolls"):
                with suppress(Refusal):  # Mistyped dice leave the question waiting for a total.
                    deal(context, question.id, BOARD_ROLLS)


def _remind(context: ActionContext, status: Status, trigger: str) -> None:
    """One who is down is told only of the state that keeps it so, and not how to stand up."""
    token = status.token
    for held, reminder in status.effects(ReminderEffect):
        rule = status.rules.conditions.get(held.name)
        if not _is_at(reminder.at, held, trigger) or (status.down and not (rule and rule.gives("no-turn"))):
            continue
        situation = Situation(tags=() if held.implied_by else ("direct",), held=held)
        if all_hold(context.referee, token, reminder.when, reminder.unless, situation):
            title = cause_of(token, held) if held.passive else HAS(who=token, **naming(held))
            remind(context, token, title, TEXT(text=reminder.text))
