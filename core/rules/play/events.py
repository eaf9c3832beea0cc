"""What conditions do when something befalls their bearer: they end, they harm, or they remind the GM."""

from contextlib import suppress

from masume.core.errors import Refusal
from masume.core.model.message import Phrase
from masume.core.model.sheet import Condition, Damage
from masume.core.model.tokens import Token
from masume.core.rules.effects import HarmEffect, ReminderEffect
from masume.core.rules.play.conditions import remove_condition
from masume.core.rules.play.damage import deal
from masume.core.rules.play.prompts import remind
from masume.core.rules.play.state import Play
from masume.core.rules.play.throws import BOARD_ROLLS

HAS = Phrase("event.has", "{who:token}: {condition:term}")
TEXT = Phrase("event.text", "{text:word}")

_MOST_EVENTS = 10_000
"""House rules can make damage beget damage."""


def work_through(play: Play) -> None:
    for _event in range(_MOST_EVENTS):
        if not play.events:
            return
        token, event, cause = play.events.pop(0)
        if token.id in play.map.tokens and not play.token(token.id).health.dead:
            with play.because(cause):
                _hear(play, token, event)
    play.events.clear()


def _hear(play: Play, token: Token, event: str) -> None:
    status, rules = play.referee.status(token), play.referee.rules
    if status.having("timeless") and not event.startswith("gained"):
        return
    # One who is down is neither hurt further, where it has no HP left, nor told how to stand up.
    reminds = play.automates("reminders")
    for held, harm in (
        status.effects(HarmEffect) if reminds and not (status.down and token.health.hp == 0) else ()
    ):
        if harm.at == event:
            question = play.ask(
                "damage",
                token=token.id,
                damage=(Damage(harm.dice),),
                cause="harm",
                condition=Condition(held.name),
            )
            if harm.dice.isdecimal() or play.automates("rolls"):
                with suppress(Refusal):  # Mistyped dice leave the question waiting for a total.
                    deal(play, question.id, BOARD_ROLLS)
    for held, reminder in status.effects(ReminderEffect) if reminds else ():
        heard = event == (f"gained {held.cause}" if reminder.at == "gained" else reminder.at)
        heard &= not status.down or rules.conditions[held.name].gives("no-turn")
        if heard and reminder.when <= {*held.switches, *["direct"] * (not held.implied_by)}:
            remind(play, token, HAS(who=token, condition=held.name), TEXT(text=reminder.text))
    for condition in token.conditions if play.automates("expiry") else ():
        if (rule := rules.conditions.get(condition.name)) and event in rule.ends_on:
            remove_condition(play, token.id, condition)
