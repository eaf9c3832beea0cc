"""This module runs an `alter` step: a reaction changes the open use that set it off."""

from dataclasses import replace

from masume.core.model.abilities import AlterStep
from masume.core.model.message import Phrase
from masume.core.model.questions import CheckQuestion, UseQuestion
from masume.core.model.use_state import Alteration
from masume.core.play import checks
from masume.core.play.abilities import naming
from masume.core.play.conditions import end_concentration
from masume.core.play.context import ActionContext
from masume.core.play.prompts import remind
from masume.core.play.use_plan import NAME, PlannedStep
from masume.core.play.use_records import (
    add_alteration,
    check_under_way,
    forget_roll,
    redirect,
    update_roll,
    update_use,
)

CANCELLED = Phrase("use.cancelled", "{name:word} of {who:token} comes to nothing")
NOTHING_OPEN = Phrase("use.nothing-open", "{name:word} changes a roll, and none is open: apply it by hand")

VERDICTS = {"pass": True, "hit": True, "critical": True, "fail": False, "miss": False}
"""These kinds of alteration decide a roll, whatever its dice say."""


def bears_on(change: Alteration, key: str) -> bool:
    """Returns whether an alteration changes the roll of this key: its own, or one of its part."""
    if change.kind in ("damage", "healing") or change.roll:
        return change.roll == key
    return key.startswith(f"{change.part}:") and (change.token is None or key.endswith(f":{change.token}"))


def cancel_use(context: ActionContext, use: UseQuestion) -> None:
    context.remove(use)
    context.log(CANCELLED(who=context.token(use.user), **naming(use.ability)))
    if use.ability.concentrates and not use.free:
        end_concentration(context, use.user)


def alter(context: ActionContext, reaction: UseQuestion, step: AlterStep, planned: PlannedStep) -> None:
    parent, ability = context.map.questions.get(reaction.parent or ""), planned.formulas.ability
    if not isinstance(parent, UseQuestion):
        if reaction.parent is None:
            remind(context, context.token(reaction.user), NOTHING_OPEN(**naming(ability)))
        return
    change = Alteration(step.alter, ability.name, reaction.parent_part, token=reaction.parent_target)
    change = replace(change, source_ja=ability.name_ja)
    amount = planned.amount
    plus = sum(amount.values or ()) * (-1 if amount.takes_off else 1) if amount else 0
    if step.alter == "cancel":
        cancel_use(context, parent)
    elif step.alter == "cover":
        if reaction.parent_target and reaction.parent_target != reaction.user:
            redirect(context, parent.id, reaction.parent_target, reaction.user)
    elif step.alter == "damage":
        _alter_damage(context, parent, step, planned, change)
    elif step.alter == "healing":
        add_alteration(context, parent.id, replace(change, plus=str(plus)))
    elif step.alter == "spare":
        _spare_allies(context, parent, reaction, change, plus or 1)
    elif check := check_under_way(context.map, parent):
        _alter_check(context, check, reaction, step, plus)
    else:
        _alter_rolls(
            context, parent, replace(change, roll=reaction.parent_roll, plus=str(plus) if plus else "")
        )


def _spare_allies(
    context: ActionContext, parent: UseQuestion, reaction: UseQuestion, change: Alteration, most: int
) -> None:
    """Leaves the first of the user's allies out of the use. The GM can pick others on its card."""
    user = context.token(reaction.user)
    allies = [each for each in parent.targets if each != user.id and context.token(each).side == user.side]
    spared = {f"{reaction.parent_part}:{each}": True for each in allies[:most]}
    update_use(context, parent.id, dropped=spared | dict(parent.dropped))
    for ally in (each for each in allies[:most] if f"{reaction.parent_part}:{each}" not in parent.dropped):
        add_alteration(context, parent.id, replace(change, token=ally))


def _alter_damage(
    context: ActionContext, parent: UseQuestion, step: AlterStep, planned: PlannedStep, change: Alteration
) -> None:
    """Dice that are added are rolled on the card that they change, so that a critical hit can double them."""
    amounts = [planned.formulas.amount(step.plus, step.scale) or "?"] if step.plus else []
    amounts += [f"{step.dice}D6"] if step.dice else []
    for plus in amounts:
        added = replace(change, plus=plus.removeprefix("+"), type=step.type, doubles=not plus.startswith("-"))
        add_alteration(context, parent.id, added)
    if step.times != 1:
        add_alteration(context, parent.id, replace(change, times=step.times))


def _alter_rolls(context: ActionContext, parent: UseQuestion, change: Alteration) -> None:
    changed = [roll for roll in parent.rolls if bears_on(change, roll.key)]
    if change.kind != "reroll":
        add_alteration(context, parent.id, change)
    for roll in changed:
        if change.kind == "reroll":
            forget_roll(context, parent.id, roll.key)
        elif change.kind in VERDICTS:
            update_roll(context, parent.id, roll.key, called=None, called_critical=False)


def _alter_check(
    context: ActionContext, check: CheckQuestion, reaction: UseQuestion, step: AlterStep, plus: int
) -> None:
    """While a check of six-sided dice is open, a reaction's `parent_roll` is the id of whoever rolls."""
    acting = check.rolls[0].token
    roller = reaction.parent_target if step.alter == "defence" else reaction.parent_roll or acting
    reason = NAME(**naming(reaction.ability))
    if step.alter in VERDICTS:
        is_own_verdict = step.alter in ("pass", "fail") and roller != acting
        checks.close_check(context, check.id, VERDICTS[step.alter] != is_own_verdict)
    elif roller and any(roll.token == roller for roll in check.rolls):
        if step.alter == "reroll":
            checks.ask_again(context, check.id, roller)
        else:
            dice = step.dice + {"advantage": 1, "disadvantage": -1}.get(step.alter, 0)
            checks.alter_roll(context, check.id, roller, dice, plus, reason)
