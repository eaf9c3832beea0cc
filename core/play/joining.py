"""This module brings tokens into a fight, and gives them their initiative. It starts no turn."""

from collections.abc import Sequence
from dataclasses import replace

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.fight import Fight, InitiativeSlot
from masume.core.model.map import fresh_ids
from masume.core.model.message import Phrase
from masume.core.model.sheet import Spent
from masume.core.play.context import ActionContext
from masume.core.play.initiative_slots import (
    change_slot,
    fight_of,
    fixed_initiative,
    initiative_spec,
    members,
    set_order,
    slot_named,
    sort_by_fixed_initiative,
)
from masume.core.play.rolls import BOARD_ROLLS, RollAnswer, resolve_roll

STARTS = Phrase("fight.starts", "A fight begins")
INITIATIVE = Phrase("fight.initiative", "Initiative: {who:token}")
REVEALED = Phrase("fight.revealed", "{who:token} appears")


def join(context: ActionContext, token_ids: Sequence[str], ask_party: bool = False) -> None:
    """Starts a fight if there is none. Initiative is rolled only where the bonus is known.

    With `ask_party` the party's is left blank, for its players to roll.
    """
    living = [token_id for token_id in token_ids if not context.token(token_id).health.dead]
    if not living:
        raise Refusal(_("Select the tokens that fight."))
    if context.map.fight is None:
        context.map = replace(context.map, fight=Fight())
        context.log(STARTS())
    for token_id in living:
        if fight_of(context).slot_of(token_id):
            continue
        token, order = context.change(token_id, spent=Spent()), fight_of(context).order
        mates = (
            p
            for p in order
            if token.group
            and any((token.group, token.side) == (t.group, t.side) for t in members(context.map, p))
        )
        if slot := next(mates, None):
            change_slot(context, slot.id, tokens=(*slot.tokens, token_id))
            continue
        slot = InitiativeSlot(next(fresh_ids("p", {each.id: each for each in order})), (token_id,))
        set_order(context, (*order, slot))
        if fixed_initiative(context.referee, token) is not None:
            sort_by_fixed_initiative(context)
        elif ask_party and token.side == "party":
            continue
        elif initiative_spec(context.referee, token).bonus is not None and context.rolls_for(token_id):
            give_initiative(context, slot.id, BOARD_ROLLS)


def reveal(context: ActionContext, token_ids: Sequence[str]) -> None:
    """Reveals hidden tokens, which join any fight that is under way."""
    for token_id in token_ids:
        context.log(REVEALED(who=context.change(token_id, hidden=False)))
    if context.map.fight and not all(context.token(token_id).health.dead for token_id in token_ids):
        join(context, token_ids)


def give_initiative(context: ActionContext, slot_id: str, answer: RollAnswer) -> None:
    """Asked to roll for a token with no bonus, the board gives the bare die, and says so."""
    if not (living := members(context.map, slot_named(context, slot_id))):
        raise Refusal(_("That turn is no longer in the order."))
    if (fixed := fixed_initiative(context.referee, living[0])) is not None and answer.total is None:
        answer = RollAnswer(total=fixed)
    elif fixed is not None and answer.total is not None:
        # Every round sorts by the sheets again, so a typed figure goes there, less what lasting effects add.
        own = answer.total - (fixed - living[0].action_value)
        context.put(*(replace(token, action_value=own) for token in living))
    result = resolve_roll(context, initiative_spec(context.referee, living[0]), answer)
    total = result.natural if result.total is None else result.total
    # A total that was typed is not repeated as its own working.
    details = result.details if answer.total is None else result.details[1:]
    # A group's line names one whom the players know, since its absence would tell of one whom they do not.
    named = min(living, key=lambda token: (token.hidden, not (token.met or token.number)))
    context.log(INITIATIVE(who=named), *details, total=total)
    change_slot(context, slot_id, initiative=total)
    set_order(
        context, sorted(fight_of(context).order, key=lambda p: (p.initiative is None, -(p.initiative or 0)))
    )
