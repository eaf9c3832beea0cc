"""This module runs the use of an ability: it is declared and paid for, goes on, and is applied.

`use_plan` says what a use needs and does, `use_rolls` makes its rolls, and `use_steps` applies it.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.abilities import (
    Ability,
    ApplyStep,
    GainStep,
    HealStep,
    RemoveStep,
    SaveStep,
    ZoneStep,
    branches,
)
from masume.core.model.fight import Area
from masume.core.model.map import fresh_ids
from masume.core.model.message import Phrase
from masume.core.model.questions import PromptQuestion, UseQuestion
from masume.core.model.sheet import Attack
from masume.core.model.tokens import Token
from masume.core.play import checks
from masume.core.play.abilities import is_attack, is_spell, naming, usual_level
from masume.core.play.budget import ANYWAY
from masume.core.play.conditions import begin_concentration, end_concentration
from masume.core.play.context import ActionContext
from masume.core.play.counters import pay_counters
from masume.core.play.engine import emit_event
from masume.core.play.events import AttackMade, UseStarting
from masume.core.play.extra_attacks import pay_for_use
from masume.core.play.joining import reveal
from masume.core.play.prompts import remind
from masume.core.play.rolls import BOARD_ROLLS
from masume.core.play.targeting import aim_of, area_at, resolve_targets
from masume.core.play.use_alterations import cancel_use
from masume.core.play.use_offers import Offer, could_react_to_rolls, offers_of
from masume.core.play.use_plan import PartPlan, WantedRoll
from masume.core.play.use_records import check_under_way, judge_again, update_use, withdraw_misses
from masume.core.play.use_rolls import check_for, give_amount, try_roll
from masume.core.play.use_rulings import FROM_HIDING, action_costs, aim_warnings, price_warnings
from masume.core.play.use_steps import plan_use, run_parts
from masume.core.rules.referee import Referee

USES = Phrase("use.uses", "{who:token} uses {name:word}")
NAMED_NOTE = Phrase("use.named-note", "{name:word}: {note:message}")
AT_LEVEL = Phrase("use.at-level", "With a slot of level {level}")

_MOST_ROUNDS = 1000
"""A use goes on in rounds, and each makes a roll or takes a reaction. None needs nearly so many."""
_LONGEST_CHAIN = 12


def start_use(
    context: ActionContext,
    user_id: str,
    ability: Ability,
    targets: Sequence[str] | None = None,
    *,
    level: int | None = None,
    area: Area | None = None,
    other: str | None = None,
    tags: Collection[str] = (),
    occasion: str = "",
    spends: Sequence[str] | None = None,
    **fields: Any,
) -> None:
    """Declares an ability and pays for it. Whatever the rules say against that is logged, and stops nothing.

    Without `targets` it is used on those that it implies. `spends` are kinds of action that pay in place of
    its own. The further fields are those of `UseQuestion`.
    """
    ability = ability.in_unit(context.referee.rules.unit)
    level = level or usual_level(context.referee, context.token(user_id), ability)
    use = UseQuestion(
        user=user_id, ability=ability, level=level, other=other, tags=tuple(sorted(tags)), **fields
    )
    if len(use.chain) > _LONGEST_CHAIN:
        return
    if not (use.forced or use.parent):
        withdraw_misses(context)
        apply_unanswered(context)
    user = context.token(user_id)
    if targets is None or not use.free:
        picked = [context.token(each) for each in (_implied(context, use) if targets is None else targets)]
        aimed_at = picked[0] if picked and picked[0].id != user.id else None
        area = area or area_at(context.referee, user, ability, aimed_at, level)
        targets = [each.id for each in resolve_targets(context.referee, user, ability, picked, area, level)]
    if area:
        context.put(area := replace(area, id=next(fresh_ids("a", context.map.areas)), secret=user.hidden))
    use = replace(use, targets=tuple(targets), area=area.id if area else None)
    if not use.free:
        _pay(context, use, area, occasion, spends)
    if user.hidden and not area and _attacks(context.referee, use):
        reveal(context, [user_id])
        use = replace(use, tags=(*use.tags, FROM_HIDING))
    advance_use(context, context.ask(use).id)


def apply_unanswered(context: ActionContext) -> None:
    """Carrying on declines the reactions to each use that is open for them alone, and so applies it."""
    for use_id in [each.id for each in context.questions(UseQuestion) if not each.parent]:
        use = context.map.questions.get(use_id)
        if isinstance(use, UseQuestion) and not reactions_to(context.referee, use):
            plans = plan_use(context.referee, use)
            if not (any(plan.waits for plan in plans) or _needs_a_card(context.referee, use, plans)):
                apply_use(context, use.id)


def _implied(context: ActionContext, use: UseQuestion) -> list[str]:
    """Returns whom a trigger's ability is aimed at: the other party, unless it is meant for its user."""
    ability = use.ability
    is_own_deed = ability.trigger is not None and ability.trigger.by == "self" and not ability.trigger.to
    is_aimed = aim_of(context.referee, context.token(use.user), ability, use.level).kind != "none"
    if use.other in context.map.tokens and use.other and (is_aimed or (is_own_deed and not ability.target)):
        return [use.other]
    is_for_any = ability.target is not None and ability.target.who == "chosen" and not ability.target.shape
    return [use.user] if is_for_any and ability.target and ability.target.side == "ally" else []


def _attacks(referee: Referee, use: UseQuestion) -> bool:
    return any(roll.attack for plan in plan_use(referee, use) for roll in plan.rolls.values())


def _pay(
    context: ActionContext, use: UseQuestion, area: Area | None, occasion: str, spends: Sequence[str] | None
) -> None:
    referee, user, ability = context.referee, context.token(use.user), use.ability
    kinds = action_costs(referee, user, ability) if spends is None else spends
    is_automatic = use.forced and not use.parent
    against = (
        []
        if is_automatic or spends is not None
        else price_warnings(referee, user, ability, use.level, occasion)
    )
    if not (is_attack(ability) or ability.trigger):
        against += aim_warnings(
            referee, user, ability, [context.token(each) for each in use.targets], use.level, area
        )
    emit_event(context, UseStarting(user.id, ability, occasion))
    # A plain attack has the line of its roll, and what runs by itself has the line of what it does.
    if ability.name and not is_automatic and (not is_attack(ability) or is_spell(ability) or use.parent):
        slot = [AT_LEVEL(level=use.level)] if "slot" in ability.spend else []
        context.log(USES(who=user, **naming(ability)), *slot, *(ANYWAY(reason=each) for each in against))
    elif against and ability.name and (ability.spend or ability.uses or ability.recharge):
        context.log(USES(who=user, **naming(ability)), *(ANYWAY(reason=each) for each in against))
    pay_for_use(context, user.id, ability, kinds)
    pay_counters(context, user.id, ability, use.level)
    if ability.concentrates:
        begin_concentration(context, user.id, ability.name)


def advance_uses(context: ActionContext) -> None:
    """Takes each open use as far as it goes without the GM. A reaction goes before what it answers."""
    for use in reversed(context.questions(UseQuestion)):
        advance_use(context, use.id)


def reactions_to(referee: Referee, use: UseQuestion) -> list[UseQuestion | PromptQuestion]:
    """Returns the open questions that must be settled before a use can be applied."""
    asked = referee.map.questions.values()
    return [
        each
        for each in asked
        if (isinstance(each, UseQuestion) and each.parent == use.id)
        or (isinstance(each, PromptQuestion) and each.use == use.id)
    ]


def advance_use(context: ActionContext, use_id: str, roll_all: bool = False) -> None:
    """Makes a use's rolls and its standing reactions. With `roll_all`, also those that wait for real dice."""
    for _round in range(_MOST_ROUNDS):
        use = context.map.questions.get(use_id)
        if not isinstance(use, UseQuestion) or use.user not in context.map.tokens:
            return
        if reactions_to(context.referee, use):
            return
        plans = plan_use(context.referee, use)
        offers = offers_of(context.referee, use, plans)
        standing = (
            each for each in offers if each.ability.trigger and each.ability.trigger.setting == "always"
        )
        with context.because(use.line):
            if offer := next(standing, None):
                take_offer(context, use, offer)
            elif not any(_go_on(context, plan, offers, roll_all) for plan in plans if not plan.is_blocked):
                _pause_or_apply(context, use, plans, offers)
                return


def _go_on(context: ActionContext, plan: PartPlan, offers: list[Offer], roll_all: bool) -> bool:
    """Does the next thing that one part needs, and returns whether there was any."""
    use, rolls = plan.use, list(plan.rolls.values())

    def may_roll(roll: WantedRoll) -> bool:
        board_rolls = context.rolls_for(roll.roller.id, [roll.target.id])
        return roll_all or (board_rolls and not (use.by_hand and roll.roller.id == use.user))

    judged = [try_roll(context, plan, roll, may_roll(roll)) for roll in rolls]
    if any(judged) or _open_check(context, plan, offers, roll_all) or _announce(context, plan):
        return True
    waiting = [each for each in plan.amounts.values() if each.values is None and each.sides is not None]
    undecided = (roll.target.id for roll in rolls if not roll.is_judged)
    board_rolls = context.rolls_for(use.user, [*plan.damage, *undecided])
    if not (waiting and (roll_all or (board_rolls and not use.by_hand))):
        return False
    for amount in waiting:
        give_amount(context, plan, amount, BOARD_ROLLS)
    return True


def _open_check(context: ActionContext, plan: PartPlan, offers: list[Offer], roll_all: bool) -> bool:
    """In a game of six-sided dice, opens the check that the part waits for, or rolls what that lacks."""
    if not context.referee.rules.checks:
        return False
    if check := check_under_way(context.map, plan.use):
        if not roll_all or all(roll.made for roll in check.rolls):
            return False
        checks.roll_the_rest(context, check.id)
        return True
    first = next((each for each in plan.rolls.values() if not each.is_judged), None)
    if first is None:
        return False
    check = check_for(plan, first)
    check = replace(check, held=could_react_to_rolls(context.referee, plan, check))
    is_own = check.rolls[0].token == plan.use.user
    waits = (plan.use.by_hand and is_own) or any(offer.at == "declared" for offer in offers)
    _announce(context, plan)
    checks.open_check(context, check, by_hand=waits)
    return True


def _announce(context: ActionContext, plan: PartPlan) -> bool:
    """Tells the rule set and the user's conditions, once, that a part's attack or spell has been made."""
    key, ability = f"announced:{plan.part.key}", plan.part.ability
    use = context.question(plan.use.id, UseQuestion)
    attack = next((roll.attack for roll in plan.rolls.values() if roll.attack), None)
    is_harmful_area = plan.part.area is not None and bool(plan.rolls or plan.damage)
    if key in use.answered or use.free or not (attack or is_harmful_area or is_spell(ability)):
        return False
    # Being unseen, which attacking ends, still counts for a roll that waits for real dice.
    if not context.referee.rules.checks and any(
        roll.attack and not roll.is_judged for roll in plan.rolls.values()
    ):
        return False
    update_use(context, use.id, answered=(*use.answered, key))
    user = context.token(use.user)
    if is_spell(ability):
        context.queue_trigger(user.id, "casts")
    if attack or is_harmful_area:
        context.queue_trigger(user.id, "attacks")
        targets = tuple(context.token(each.id) for each in plan.standing_targets)
        emit_event(context, AttackMade(user, targets, attack or Attack(ability.name, tags=("area",))))
    return True


def _pause_or_apply(
    context: ActionContext, use: UseQuestion, plans: list[PartPlan], offers: list[Offer]
) -> None:
    waits = any(plan.waits for plan in plans) or check_under_way(context.map, use) is not None
    rolls = [roll for plan in plans for roll in plan.rolls.values()]
    is_empty = not waits and all(plan.is_empty for plan in plans)
    if not (waits or offers or _needs_a_card(context.referee, use, plans)):
        if use.forced and not use.parent and _would_go_unnamed(plans):
            context.log(USES(who=context.token(use.user), **naming(use.ability)))
        _apply(context, use, shows_reminders=True)
        return
    has_news = use.ability.concentrates or any(
        plan.reminders for plan in plans if not plan.part.ability.attack_step
    )
    missed = is_empty and bool(rolls) and not has_news
    if missed != use.missed:
        update_use(context, use.id, missed=missed)


def _would_go_unnamed(plans: list[PartPlan]) -> bool:
    """Returns whether a use does something, and has no roll, damage or healing whose line would name it."""
    steps = [each.step for plan in plans for each in plan.steps if each.holds(plan.referee, None)]
    is_named = any(plan.rolls or plan.damage for plan in plans)
    is_named |= any(isinstance(step, HealStep | GainStep | RemoveStep) for step in steps)
    return bool(steps) and not is_named


def _needs_a_card(referee: Referee, use: UseQuestion, plans: list[PartPlan]) -> bool:
    """Returns whether there is anything for the GM to look over before a use is applied."""
    if use.dropped or any(plan.choices for plan in plans):
        return True
    if use.forced:
        return False
    rolls = [roll for plan in plans for roll in plan.rolls.values() if _is_to_look_over(referee, roll)]
    if referee.rules.checks and all(plan.is_empty for plan in plans):
        # Such a check has had its own card, on which the GM could call it.
        return any(roll.attack for roll in rolls)
    return bool(rolls) or any(each.sides != () for plan in plans for each in plan.amounts.values())


def _is_to_look_over(referee: Referee, roll: WantedRoll) -> bool:
    """A roll on which nothing hangs is shown only if the board made it for a player, who may call another."""
    is_called = bool(referee.rules.checks or (roll.record and roll.record.by_hand))
    return any(branches(roll.step)) or (roll.roller.side == "party" and not is_called)


def take_offer(context: ActionContext, use: UseQuestion, offer: Offer, level: int | None = None) -> None:
    """Takes a reaction. It is a use of its own, which applies itself unless it has a check to look over."""
    update_use(context, use.id, answered=(*use.answered, offer.key), missed=False)
    ability = offer.ability
    has_check = ability.attack_step is not None or any(isinstance(step, SaveStep) for step in ability.steps)
    start_use(
        context,
        offer.token,
        ability,
        level=level,
        other=offer.other,
        occasion=offer.occasion,
        damage=offer.damage,
        forced=not has_check or (ability.trigger is not None and ability.trigger.forced),
        chain=(*use.chain, f"{offer.token}:{ability.name}"),
        parent=use.id,
        parent_part=offer.part,
        parent_roll=offer.roll,
        parent_target=offer.target,
    )


def apply_use(context: ActionContext, use_id: str) -> None:
    """Applies a use, declining its offers. The board first makes any rolls that are missing."""
    before = context.map
    for reaction in reactions_to(context.referee, context.question(use_id, UseQuestion)):
        if isinstance(reaction, UseQuestion):
            apply_use(context, reaction.id)
    advance_use(context, use_id, roll_all=True)
    for _part in range(_MOST_ROUNDS):
        use = context.map.questions.get(use_id)
        check = check_under_way(context.map, use) if isinstance(use, UseQuestion) else None
        if check is None or checks.verdict(context.referee, check) is None:
            break
        checks.close_check(context, check.id)
        advance_use(context, use_id, roll_all=True)
    if not isinstance(use := context.map.questions.get(use_id), UseQuestion):
        return
    if not (reactions_to(context.referee, use) or any(plan.waits for plan in plan_use(context.referee, use))):
        with context.because(use.line):
            _apply(context, use, shows_reminders=False)
    elif context.map is before:
        raise Refusal(_("It still waits for a verdict, a total or another answer."), "bad-answer")


def _apply(context: ActionContext, use: UseQuestion, shows_reminders: bool) -> None:
    """A use that had no card `shows_reminders` afterwards."""
    parent = context.map.questions.get(use.parent or "")
    could_act = isinstance(parent, UseQuestion) and context.referee.status(context.token(parent.user)).can_act
    outer, context.chain = context.chain, use.chain
    plans = run_parts(context, use)
    context.chain = outer
    context.remove(use)
    user, reminders = context.token(use.user), [note for plan in plans for note in plan.reminders]
    reminders = [note for index, note in enumerate(reminders) if note not in reminders[:index]]
    parent = context.map.questions.get(use.parent or "")
    if reminders and isinstance(parent, UseQuestion):
        notes = [NAMED_NOTE(note=note, secret=True, **naming(use.ability)) for note in reminders]
        for note in notes:
            context.log(note)
        update_use(context, parent.id, notes=(*parent.notes, *notes))
    elif reminders and (shows_reminders or use.forced):
        remind(context, user, USES(who=user, **naming(use.ability)), *reminders)
    if _has_nothing_to_keep_up(use, plans):
        end_concentration(context, user.id)
    if isinstance(parent, UseQuestion):
        _after_reaction(context, context.question(parent.id, UseQuestion), could_act)


def _has_nothing_to_keep_up(use: UseQuestion, plans: list[PartPlan]) -> bool:
    """Returns whether a spell of concentration has left nothing behind, as when every target has saved."""
    if use.free or use.ability.concentration or not use.ability.concentrates:
        return False
    steps = (each.step for plan in plans for each in plan.steps)
    return not any(isinstance(step, ApplyStep | ZoneStep) and step.end == "concentration" for step in steps)


def _after_reaction(context: ActionContext, use: UseQuestion, could_act: bool) -> None:
    """A use whose user has just been stopped comes to nothing. Any other is judged again."""
    user: Token = context.token(use.user)
    if could_act and not use.forced and not context.referee.status(user).can_act:
        cancel_use(context, use)
    else:
        judge_again(context, use.id)
