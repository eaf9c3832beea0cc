"""This module holds checks to which players may add dice: alone or opposed, with dice that points buy and
rolls made again.
"""

from collections.abc import Iterable
from dataclasses import replace

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.message import Message, Phrase
from masume.core.model.names import signed
from masume.core.model.questions import CheckQuestion, Roll
from masume.core.model.tokens import Token
from masume.core.play.action_option import ForQuestion
from masume.core.play.context import ActionContext
from masume.core.play.counters import use_up
from masume.core.play.engine import emit_event, engine_of
from masume.core.play.events import CheckDecided
from masume.core.play.prompts import remind
from masume.core.play.rolls import (
    BOARD_ROLLS,
    CALLED,
    MOST_DICE,
    RollAnswer,
    RollResult,
    beats,
    check_dice,
    prepare_roll,
    reaches_dc,
    read_roll,
    throw,
)
from masume.core.play.use_records import record_check
from masume.core.rules.factors import REMINDER, Factor, Odds, RollSpec, condition_factors
from masume.core.rules.referee import Referee
from masume.core.rules.ruleset import USUAL_DICE

ROLLS = Phrase("check.rolls", "{who:token} rolls {ability:term}")
AGAIN = Phrase("check.again", "To roll again")
BUYS = Phrase("check.buys", "For a die")
ALTERED = Phrase("check.altered", "{change}: {reason:message}")
VERSUS = Phrase("check.versus", "{roll:message} against {other:message}")
AGAINST_DC = Phrase("check.against", "{roll:message} against {target}")
GREAT = Phrase("check.great", "{roll:message} ({name:term})")
DIRE = Phrase("check.dire", "{roll:message} ({name:term})")
MORE_DICE = Phrase("check.more-dice", "Add {dice} to the damage")
REACTIONS = "reactions"
"""This is the cause of a check in which nobody acts: each roll reacts to the DC."""


def roll_for(
    referee: Referee,
    token: Token,
    ability: str,
    bonus: int = 0,
    dice: int = 0,
    more: Iterable[Factor] = (),
    check: str = "",
) -> Roll:
    """Returns a token's roll of an ability. A special `check` may have a number of dice of its own."""
    own = referee.stat(token, ability)
    spec = RollSpec(
        None if own is None else own + bonus,
        None,
        Odds((*condition_factors(referee, token, "check", {ability, check} - {""}), *more)),
        dice=referee.rules.extra_dice(token, check, ability) + dice,
        ability=ability,
    )
    return prepare_roll(referee, spec.as_rolled(referee), token.id)


def in_words(result: RollResult) -> Message:
    if result.decided is None:
        return result.words
    if result.decided:
        return GREAT(roll=result.words, name="critical")
    return DIRE(roll=result.words, name="fumble")


def reactions(referee: Referee, check: CheckQuestion) -> list[tuple[Roll, bool | None]]:
    """Returns each roll that reacts, and whether it is beaten."""
    if check.cause == REACTIONS:
        acting, is_made, reacting = RollResult(check.dc, None, CALLED()), True, check.rolls
    else:
        acting, is_made, reacting = read_roll(referee, check.rolls[0]), check.rolls[0].made, check.rolls[1:]
    return [
        (each, beats(acting, read_roll(referee, each)) if is_made and each.made else None)
        for each in reacting
    ]


def is_against_each(check: CheckQuestion) -> bool:
    """Returns whether a check has a verdict for each of several creatures, and not one for all."""
    return check.area is not None or len(check.aimed) > 1


def _unopposed(referee: Referee, check: CheckQuestion) -> bool | None:
    """Judges the first roll alone. Against a creature that cannot react, only a fumble fails."""
    result, aimed = read_roll(referee, check.rolls[0]), (referee.map.tokens[each] for each in check.aimed)
    has_helpless_target = any(not referee.status(token).can_act for token in aimed)
    if check.attack or (check.dc is None and has_helpless_target):
        return result.decided is not False
    return reaches_dc(result, check.dc)


def verdict(referee: Referee, check: CheckQuestion) -> bool | None:
    """Returns whether the first roll beats all the others, or else reaches the DC.

    Where each creature has a verdict of its own, this only says that the rolls are in.
    """
    if not all(roll.made for roll in check.rolls):
        return None
    if is_against_each(check):
        return True
    if beaten := {each for _roll, each in reactions(referee, check)}:
        if False in beaten:
            return False
        return None if None in beaten else True
    return _unopposed(referee, check)


def _verdicts_by_target(referee: Referee, check: CheckQuestion, called: bool) -> dict[str, bool]:
    """Returns whether the first roll succeeds against each target. It is as `called` where no dice say."""
    if not (called and is_against_each(check) and check.rolls[0].made):
        return {"": called}
    found = {"": _unopposed(referee, check)} | {
        roll.token: beaten for roll, beaten in reactions(referee, check)
    }
    return {token_id: called if success is None else success for token_id, success in found.items()}


def lands(referee: Referee, check: CheckQuestion) -> bool:
    """Returns whether the rolls are in, and the first has succeeded against anybody."""
    if not verdict(referee, check):
        return False
    by_target = _verdicts_by_target(referee, check, True)
    return any(by_target.get(token_id, by_target[""]) for token_id in check.aimed or [""])


def summary(referee: Referee, check: CheckQuestion) -> Message:
    rolls = [check.rolls[0], *(roll for roll in check.rolls[1:] if roll.made)]
    words, *others = (in_words(read_roll(referee, roll)) for roll in rolls)
    for other in others:
        words = VERSUS(roll=words, other=other)
    return words if others or not check.dc else AGAINST_DC(roll=words, target=check.dc)


def points_of(referee: Referee, token_id: str) -> int:
    checks = referee.rules.checks
    return (checks and referee.rules.stat(referee.map.tokens[token_id], checks.points)) or 0


def spendable(referee: Referee, token_id: str) -> int:
    """One who cannot act keeps its points, but can spend none."""
    return points_of(referee, token_id) if referee.status(referee.map.tokens[token_id]).can_act else 0


def most_bought(referee: Referee, token_id: str) -> int:
    """Returns how many dice its points may add to one roll."""
    checks, token = referee.rules.checks, referee.map.tokens[token_id]
    limit = referee.stat(token, checks.most_bought) if checks and checks.most_bought else None
    return MOST_DICE if limit is None else min(limit, MOST_DICE)


def may_buy(referee: Referee, roll: Roll) -> bool:
    """A roll that is made again has no bought dice."""
    again = roll.pushed and not roll.bought
    room = roll.bought < most_bought(referee, roll.token)
    return not (roll.made or again) and room and spendable(referee, roll.token) > 0


def _has_a_say(referee: Referee, check: CheckQuestion, roll: Roll) -> bool:
    """Returns whether the roll's player has points, a way to get some, dice to choose, or a reminder to
    read.
    """
    checks = referee.rules.checks
    held = referee.rules.stat(referee.map.tokens[roll.token], checks.points) if checks else None
    reminded = not roll.made and any(each.code == REMINDER.code for each in roll.reasons)
    if spendable(referee, roll.token) or roll.kept or reminded:
        return True
    return held is not None and any(engine_of(referee.rules).options(referee, ForQuestion(check)))


def open_check(context: ActionContext, check: CheckQuestion, by_hand: bool = False) -> None:
    """Asks for a check, and rolls what it can. With `by_hand` the first roll waits for the table."""
    check = context.ask(replace(check, token=check.token or check.rolls[0].token))
    if not by_hand:
        _roll_unasked(context, check.id, 0)
    _go_on(context, check.id)


def _roll_unasked(context: ActionContext, question_id: str, index: int) -> None:
    check = context.question(question_id, CheckQuestion)
    roll = check.rolls[index]
    board_rolls = context.rolls_for(roll.token, () if index else check.aimed)
    ready = not roll.made and roll.bonus is not None and board_rolls
    if ready and not _has_a_say(context.referee, check, roll):
        _throw(context, question_id, index, BOARD_ROLLS)


def _go_on(context: ActionContext, question_id: str) -> None:
    """Goes as far as it can without a player. Reactions wait, so that none is known as dice are bought."""
    check = context.question(question_id, CheckQuestion)
    if check.rolls[0].made or check.cause == REACTIONS:
        for index in range(1, len(check.rolls)):
            _roll_unasked(context, question_id, index)
    check = context.question(question_id, CheckQuestion)
    asked = check.held or any(_has_a_say(context.referee, check, roll) for roll in check.rolls)
    known = all(read_roll(context.referee, roll).total is not None for roll in check.rolls)
    if not asked and (known or not is_against_each(check)) and verdict(context.referee, check) is not None:
        close_check(context, question_id)


def _roll_at(context: ActionContext, question_id: str, index: int) -> Roll:
    rolls = context.question(question_id, CheckQuestion).rolls
    if index not in range(len(rolls)):
        raise Refusal(_("That question takes another kind of answer."), "bad-answer")
    return rolls[index]


def _put_roll(context: ActionContext, question_id: str, index: int, roll: Roll) -> None:
    check = context.question(question_id, CheckQuestion)
    context.put(replace(check, rolls=(*check.rolls[:index], roll, *check.rolls[index + 1 :])))


def _use_point(context: ActionContext, token_id: str, why: Message) -> None:
    if not (checks := context.referee.rules.checks) or not spendable(context.referee, token_id):
        raise Refusal(_("It can spend no point now."))
    use_up(context, token_id, checks.points, 1, why)


def buy_die(context: ActionContext, question_id: str, index: int) -> None:
    roll = _roll_at(context, question_id, index)
    if not may_buy(context.referee, roll):
        raise Refusal(_("It can add no more dice to this roll."))
    _use_point(context, roll.token, BUYS())
    _put_roll(context, question_id, index, replace(roll, bought=roll.bought + 1, pushed=True))


def add_dice(context: ActionContext, question_id: str, index: int, more: int) -> None:
    """Adds dice for whatever the board does not apply, such as a skill. It costs no point."""
    roll = _roll_at(context, question_id, index)
    _put_roll(context, question_id, index, replace(roll, dice=check_dice(roll.dice - USUAL_DICE + more)))


def _index_of(context: ActionContext, question_id: str, token_id: str) -> int:
    return [roll.token for roll in context.question(question_id, CheckQuestion).rolls].index(token_id)


def alter_roll(
    context: ActionContext, question_id: str, token_id: str, dice: int, plus: int, reason: Message
) -> None:
    """Adds a reaction's dice and its bonus to a token's roll. If that is made, they are thrown at once."""
    index = _index_of(context, question_id, token_id)
    roll = _roll_at(context, question_id, index)
    if roll.made and dice:
        plus += sum(context.dice.throw(6) for _die in range(abs(dice))) * (1 if dice > 0 else -1)
        dice = 0
    changes = [f"{signed(dice)}D6" if dice else "", signed(plus) if plus else ""]
    change = " ".join(filter(None, changes))
    altered = replace(
        roll,
        dice=check_dice(roll.dice - USUAL_DICE + dice),
        modifier=roll.modifier + plus,
        reasons=(*roll.reasons, ALTERED(change=change, reason=reason)),
    )
    _put_roll(context, question_id, index, altered)


def set_dc(context: ActionContext, question_id: str, dc: int) -> None:
    context.put(replace(context.question(question_id, CheckQuestion), dc=dc))


def _throw(context: ActionContext, question_id: str, index: int, answer: RollAnswer) -> None:
    roll = throw(context, _roll_at(context, question_id, index), answer)
    _put_roll(context, question_id, index, roll)
    result = read_roll(context.referee, roll)
    line = ROLLS(who=context.token(roll.token), ability=roll.ability)
    check = context.question(question_id, CheckQuestion)
    # An area that catches nobody has no roll, so the roll would tell of those that it has caught unseen.
    about = check.aimed if check.area and context.are_all_unseen(check.aimed) else ()
    # A total that was typed is not repeated as its own working.
    worked = [in_words(result)] if roll.faces or roll.modifier else []
    context.log(line, *worked, *roll.reasons, total=result.total, about=about)


def make_roll(context: ActionContext, question_id: str, index: int, answer: RollAnswer) -> None:
    _throw(context, question_id, index, answer)
    _go_on(context, question_id)


def roll_the_rest(context: ActionContext, question_id: str) -> None:
    for index, roll in enumerate(context.question(question_id, CheckQuestion).rolls):
        if not roll.made:
            _throw(context, question_id, index, BOARD_ROLLS)
    _go_on(context, question_id)


def roll_again(context: ActionContext, question_id: str, index: int) -> None:
    """Spends a point to ask for the roll anew, without the dice that points had added."""
    roll = _roll_at(context, question_id, index)
    _use_point(context, roll.token, AGAIN())
    _put_roll(context, question_id, index, replace(roll, pushed=True))
    ask_again(context, question_id, roll.token)


def ask_again(context: ActionContext, question_id: str, token_id: str) -> None:
    """Asks for a token's roll anew, under a new id so that a late answer to the first cannot land."""
    index = _index_of(context, question_id, token_id)
    roll = replace(_roll_at(context, question_id, index), bought=0, faces=(), kept=(), total=None, added=())
    _put_roll(context, question_id, index, roll)
    context.ask(context.question(question_id, CheckQuestion))


def keep_die(context: ActionContext, question_id: str, index: int, place: int) -> None:
    """Keeps the die at this place among the faces, instead of the one that has been kept longest."""
    roll = _roll_at(context, question_id, index)
    if roll.kept and place in range(len(roll.faces)) and place not in roll.kept:
        _put_roll(context, question_id, index, replace(roll, kept=(*roll.kept[1:], place)))


def close_check(context: ActionContext, question_id: str, called: bool | None = None) -> None:
    """Decides a check by its dice, or as the GM has `called` it."""
    check = context.question(question_id, CheckQuestion)
    success = verdict(context.referee, check) if called is None else called
    if success is None:
        raise Refusal(_("The rolls do not decide it yet. Give the missing figure, or call it."))
    shown = summary(context.referee, check) if any(roll.made for roll in check.rolls) else CALLED()
    context.remove(check)
    due = engine_of(context.referee.rules).bonus_damage_dice(check)
    added = added_damage_dice(context.referee, check)
    if check.use or check.cause == "attack":
        _record(context, check, success, shown)
    emit_event(context, CheckDecided(check, success, shown))
    if success and check.attack and due and not added:
        remind(context, context.token(check.rolls[0].token), MORE_DICE(dice=f"{due}D6"))


def _record(context: ActionContext, check: CheckQuestion, success: bool, shown: Message) -> None:
    """Tells a check's use how it went. Of several targets, each is shown against its own reaction alone."""
    referee, result = context.referee, read_roll(context.referee, check.rolls[0])
    verdicts, added = _verdicts_by_target(referee, check, success), added_damage_dice(referee, check)
    critical = bool(result.decided and engine_of(referee.rules).bonus_damage_dice(check))
    if len(check.aimed) < 2 or not check.rolls[0].made:
        record_check(context, check, verdicts, shown, result.total, critical, added)
        return
    for index, target_id in enumerate(check.aimed):
        reaction = (roll for roll in check.rolls[1:] if roll.token == target_id)
        own = replace(check, aimed=(target_id,), rolls=(check.rolls[0], *reaction))
        record_check(
            context, own, verdicts, summary(referee, own), result.total, critical, 0 if index else added
        )


def added_damage_dice(referee: Referee, check: CheckQuestion) -> int:
    """Returns how many dice a check adds to its attack's damage. It adds none to dice that are not known."""
    is_known = check.attack is not None and bool(check.attack.damage and check.attack.damage[0].dice)
    return engine_of(referee.rules).bonus_damage_dice(check) if is_known else 0
