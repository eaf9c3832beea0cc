"""This module rolls, as a creature's turn starts, to see whether its spent abilities come back."""

from masume.core.model.abilities import Ability
from masume.core.model.message import Phrase
from masume.core.model.questions import PromptQuestion
from masume.core.model.tokens import Token
from masume.core.play.context import ActionContext
from masume.core.play.counters import named, set_used, uses_left
from masume.core.play.rolls import roll_dice
from masume.core.rules.referee import Referee

ASKED = Phrase("recharge.asked", "{who:token}: {ability} recharges on {least} or more")
RECHARGES = Phrase("recharge.back", "{who:token}: {ability} recharges")
STAYS_SPENT = Phrase("recharge.spent", "{who:token}: {ability} does not recharge")

RECHARGE = "recharge"
"""This is the cause of the prompt that waits for a real die."""
_DIE = "1d6"


def spent_abilities(referee: Referee, token: Token) -> dict[str, Ability]:
    """Returns the abilities that wait for their recharge, by the counter that each has or shares."""
    abilities = reversed(referee.status(token).abilities)
    return {each.used_key: each for each in abilities if each.recharge and uses_left(token, each) == 0}


def roll_recharges(context: ActionContext, token_id: str) -> None:
    token = context.token(token_id)
    for key, ability in spent_abilities(context.referee, token).items() if token.used else ():
        if context.rolls_for(token_id):
            settle_recharge(context, token_id, key, roll_dice(context, [_DIE])[0].total)
        else:
            title = ASKED(who=token, **named(ability), least=ability.recharge, secret=True)
            context.remind(
                PromptQuestion(cause=RECHARGE, token=token_id, title=title, subject=key, number=_DIE)
            )


def settle_recharge(context: ActionContext, token_id: str, used_key: str, face: int) -> None:
    token = context.token(token_id)
    if ability := spent_abilities(context.referee, token).get(used_key):
        is_back = face >= (ability.recharge or 0)
        if is_back:
            set_used(context, token_id, used_key, 0)
        context.log(
            (RECHARGES if is_back else STAYS_SPENT)(who=token, **named(ability), secret=True), total=face
        )
