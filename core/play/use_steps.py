"""This module applies the plan of a use: its damage first, and then its other steps in order."""

from collections import Counter
from dataclasses import replace

from masume.core.model.abilities import (
    AlterStep,
    ApplyStep,
    BecomeStep,
    DamageStep,
    GainStep,
    HealStep,
    MoveStep,
    RemoveStep,
    UseStep,
    ZoneStep,
)
from masume.core.model.effects import Occasion, StatEffect
from masume.core.model.grid import FEET_PER_SQUARE
from masume.core.model.message import Message, Phrase
from masume.core.model.questions import DamageQuestion, UseQuestion
from masume.core.model.sheet import Condition, Damage
from masume.core.model.tokens import Token
from masume.core.placement.forced import ForcedMove
from masume.core.play import health, moves
from masume.core.play.abilities import naming
from masume.core.play.budget import give_extra_action, grant_movement, is_spending, take_free_manoeuvre
from masume.core.play.conditions import grant_immunity, remove_condition
from masume.core.play.context import ActionContext, TableDice
from masume.core.play.counters import gain, most_of, pay_counters
from masume.core.play.damage_ruling import PART, damage_due
from masume.core.play.hit_points import MOST_HP, TEMPORARY
from masume.core.play.initiative_slots import follow_changed_initiative
from masume.core.play.lasting import apply_step, use_up_condition, with_stat_dice_rolled
from masume.core.play.prompts import remind
from masume.core.play.rolls import roll_dice, sides_of
from masume.core.play.use_alterations import alter
from masume.core.play.use_damage import DamageDue, due_from_use
from masume.core.play.use_plan import DEALT, PartPlan, PlannedDamage, PlannedStep, first_parts
from masume.core.play.zones import move_zone, place_zone, zone_area
from masume.core.rules.action_economy import is_fighting
from masume.core.rules.factors import roll_effects
from masume.core.rules.referee import Referee
from masume.core.rules.tags import Situation
from masume.core.spelling import slug

FROM = Phrase("use.from", "{name:word} ({who:token})")
REGAINS = Phrase("use.regains", "{who:token} gains an extra action: {action:term}")
EXTRA_ACTION = Phrase("use.extra-action", "{who:token} gains an extra action")
MAY_MOVE = {
    "walk": Phrase("use.may-walk", "{who:token} may move up to {distance:distance}"),
    "fly": Phrase("use.may-fly", "{who:token} may fly up to {distance:distance}"),
    "shift": Phrase("use.may-shift", "{who:token} may move up to {distance:distance}, and provokes nothing"),
    "slide": Phrase("use.may-slide", "Slide {who:token} up to {distance:distance}"),
    "teleport": Phrase("use.may-teleport", "Teleport {who:token} up to {distance:distance}"),
}

DRAINED = "Drained"
MOST_PARTS = 100
_MOST_DRAINED = 999


def plan_use(referee: Referee, use: UseQuestion) -> list[PartPlan]:
    """Returns the plan of each part of a use, on the map as the parts before it would leave it."""
    return run_parts(
        ActionContext(referee, referee.map, table_dice=TableDice(all_real=True)), use, is_trial=True
    )


def run_parts(context: ActionContext, use: UseQuestion, is_trial: bool = False) -> list[PartPlan]:
    """Plans and applies each part in turn. A trial applies neither the last nor any that waits."""
    before, parts, is_blocked = context.map.tokens, first_parts(context.referee, use), False
    plans: list[PartPlan] = []
    while parts and len(plans) < MOST_PARTS:
        part = parts.pop(0)
        felled = [key for key in part.targets if _is_felled(before.get(key), context.map.tokens.get(key))]
        plans.append(plan := PartPlan(context.referee, use, part, felled))
        parts = [*plan.further_parts, *parts]
        plan.is_blocked, is_blocked = is_blocked, is_blocked or (is_trial and plan.waits)
        if not is_trial or (parts and not is_blocked):
            _apply_part(context, plan)
    plans[0].reminders += use.notes
    return plans


def _is_felled(before: Token | None, now: Token | None) -> bool:
    if before is None or now is None:
        return False
    return (now.health.dead and not before.health.dead) or (now.health.hp == 0 != before.health.hp)


def _apply_part(context: ActionContext, plan: PartPlan) -> None:
    part, user = plan.part, plan.user
    source = [FROM(who=user, **naming(part.ability))] if part.ability.name and plan.use.forced else []
    if part.within and plan.standing_targets:
        pay_counters(context, user.id, part.ability, part.level)
    for (_step, payer_id), spend in plan.payments.items():
        for key, amount in spend.items():
            if context.referee.stat(context.token(payer_id), key) is not None:
                gain(context, payer_id, key, -amount)
    for target in plan.standing_targets if part.area else ():
        context.queue_trigger(target.id, "caught")
    dues = _deal_damage(context, plan, source)
    taken: Counter[str] = Counter()
    by_type: Counter[str] = Counter()
    for each in dues:
        taken[each.hit.target] += each.amount
        by_type.update(each.by_type if each.hit.target != user.id else {})
    for token_id in plan.immunities:
        grant_immunity(context, token_id, user.id, part.ability.name)
    dealt = sum(amount for token_id, amount in taken.items() if token_id != user.id)
    targets = (each.formulas.target for each in plan.steps)
    damages = [taken.get(target.id) if target else None for target in targets]
    due = [
        each for each, damage in zip(plan.steps, damages, strict=True) if each.holds(context.referee, damage)
    ]
    for planned in due:
        formulas = replace(planned.formulas, dealt=dealt, dealt_by_type=by_type)
        _run_step(context, plan, replace(planned, formulas=formulas), source)


def _deal_damage(context: ActionContext, plan: PartPlan, source: list[Message]) -> list[DamageDue]:
    """Returns what each creature took. All is worked out first, since an area's damage comes at once."""
    dues = []
    for planned, due in [(each, due_from_use(plan, each)) for each in plan.damage.values()]:
        if due is None:
            continue
        shown = (line for amount, _half in planned.shares if amount.record for line in amount.record.working)
        rolled = list(shown) if plan.use.forced else []
        # The working of a single roll ends in its amount and its type, which need not be said again.
        repeats = len(rolled) == len(due.hit.amounts) == 1 and not (planned.additions or planned.multipliers)
        details = [
            *source,
            *rolled,
            *(each for each in due.reasons if not (repeats and each.code == PART.code)),
        ]
        health.hurt(context, due.hit.target, due.amount, *details, hit=due.hit, tags=planned.tags)
        dues.append(due)
        if planned.is_hit:
            _use_up_damage_effects(context, plan, planned)
        if drained := sum(amount for kind, amount in due.by_type.items() if kind in planned.drains):
            _drain(context, plan, due.hit.target, drained)
    return dues


def _use_up_damage_effects(context: ActionContext, plan: PartPlan, planned: PlannedDamage) -> None:
    """Ends each condition that lasts for one roll and has added to this damage."""
    sides: tuple[tuple[Token, Occasion, Token], ...] = (
        (plan.user, "damage", planned.target),
        (planned.target, "damaged", plan.user),
    )
    for bearer, occasion, other in sides:
        for held, _effect in roll_effects(plan.referee, bearer, occasion, Situation(other, planned.tags)):
            use_up_condition(context, bearer.id, held.name)


def _drain(context: ActionContext, plan: PartPlan, token_id: str, amount: int) -> None:
    """Effects of one name never stack, so one condition holds all that has been drained."""
    token = context.token(token_id)
    earlier = [each for each in token.conditions if each.name == DRAINED]
    lost = (effect.plus for each in earlier for effect in each.effects if isinstance(effect, StatEffect))
    amount -= sum(plus for plus in lost if isinstance(plus, int))
    most = token.health.max_hp
    if token.health.dead:
        return
    if most is not None and amount >= most:
        health.die(context, token_id)
        return
    for condition in earlier:
        remove_condition(context, token_id, condition)
    effect = StatEffect(type="stat", stat="max-hp", plus=-min(amount, _MOST_DRAINED))
    step = ApplyStep(apply=DRAINED, name_ja="最大HP減少", ends_on=("long-rest",), effects=(effect,))
    apply_step(context, step, plan.user.id, token_id, plan.part.ability.name)


def _run_step(context: ActionContext, plan: PartPlan, planned: PlannedStep, source: list[Message]) -> None:
    step, subject, formulas = planned.step, context.token(planned.subject.id), planned.formulas
    match step:
        case AlterStep():
            alter(context, plan.use, step, planned)
        case ZoneStep():
            area = zone_area(context.referee, step, subject, plan.part.area, formulas.target)
            if step.distance is None:
                place_zone(context, formulas.fixed(step), area, plan.user.id, plan.part.ability)
            else:
                move_zone(context, step, area, subject)
        case BecomeStep():
            _become(context, subject, step)
        case _ if subject.health.dead:
            return
        case ApplyStep():
            save, dc = (planned.save.save, formulas.number(planned.save.dc)) if planned.save else ("", None)
            step = with_stat_dice_rolled(context, formulas.fixed(step), plan.user)
            apply_step(context, step, plan.user.id, subject.id, plan.part.ability.name, save, dc)
            follow_changed_initiative(context, step.effects)
        case RemoveStep():
            for condition in removed_by(context.referee, subject, step):
                remove_condition(context, subject.id, condition, *source)
        case HealStep():
            _heal(context, subject, step, planned, source)
        case DamageStep():
            amounts = (_after_damage(context, planned, step.damage),)
            hit = DamageQuestion(target=subject.id, damage=(Damage("", step.type),), amounts=amounts)
            amount, reasons = damage_due(context.referee, hit, tags=planned.tags)
            health.hurt(context, subject.id, amount, *source, *reasons, hit=hit, tags=planned.tags)
        case GainStep():
            _gain(context, subject, step, planned, source)
        case MoveStep():
            _move(context, plan, subject, step)
        case UseStep():
            take_free_manoeuvre(context, plan.user.id, step.use)


def removed_by(referee: Referee, token: Token, step: RemoveStep) -> list[Condition]:
    """Returns those of a token's conditions that a step names, by their own names or by their tags."""

    def names(condition: Condition) -> set[str]:
        rule = referee.rules.conditions.get(condition.name)
        return {slug(condition.name), *(rule.tags if rule else ())}

    ended = set(map(slug, step.remove))
    return [condition for condition in token.conditions if names(condition) & ended]


def _become(context: ActionContext, token: Token, step: BecomeStep) -> None:
    if step.become == "1-hp":
        if token.health.dead:
            health.revive(context, token.id)
        health.set_hp(context, token.id, 1)
    elif token.health.dead:
        return
    elif step.become == "dead":
        health.die(context, token.id)
    elif step.become == "0-hp":
        health.set_hp(context, token.id, 0)
    elif token.health.hp == 0:
        health.stabilise(context, token.id)


def _after_damage(context: ActionContext, planned: PlannedStep, amount: str) -> int:
    """Returns an amount that hangs on the damage dealt."""
    if amount in DEALT:
        return (planned.formulas.dealt or 0) // (2 if amount == "half" else 1)
    text = planned.formulas.amount(amount)
    return max(0, roll_dice(context, [text])[0].total) if sides_of(context.referee, [text]) is not None else 0


def _heal(
    context: ActionContext, token: Token, step: HealStep, planned: PlannedStep, source: list[Message]
) -> None:
    rolled = planned.amount
    amount = min(sum(rolled.values or ()) if rolled else _after_damage(context, planned, step.heal), MOST_HP)
    details = [*source, *(rolled.record.working if rolled and rolled.record else ())]
    if rolled and rolled.takes_off:
        return
    if not step.temp:
        health.heal(context, token.id, amount, *details)
    elif amount > token.health.temp_hp and not context.referee.status(token).having("no-temp-hp"):
        changed = replace(token, health=replace(token.health, temp_hp=amount))
        context.record(changed, TEMPORARY(who=token), *details, total=amount)


def _gain(
    context: ActionContext, token: Token, step: GainStep, planned: PlannedStep, source: list[Message]
) -> None:
    rules, rolled = context.referee.rules, planned.amount
    if rolled is None:
        if is_fighting(context.map, token) and context.automates("spending"):
            give_extra_action(context, token.id, step.gain)
            context.log(
                EXTRA_ACTION(who=token) if step.gain == "action" else REGAINS(who=token, action=step.gain)
            )
        return
    amount, held = sum(rolled.values or ()), rules.stat(token, step.gain) or 0
    most = most_of(rules, token, step.gain)
    if rolled.takes_off:
        amount = -min(amount, max(held, 0))
    elif most is not None:
        amount = min(amount, max(0, most - held))
    gain(context, token.id, step.gain, amount, *source)


def squares_moved(referee: Referee, token: Token, step: MoveStep) -> float:
    if isinstance(step.distance, str):
        status = referee.status(token)
        flight = status.speeds.fly / FEET_PER_SQUARE if step.move == "fly" else 0
        return (flight or status.points) / (2 if step.distance == "half-speed" else 1)
    return step.distance / referee.rules.per_square


def _move(context: ActionContext, plan: PartPlan, token: Token, step: MoveStep) -> None:
    """A push or a pull has one way to go. For any other move the GM is told how far it may go."""
    squares, to = squares_moved(context.referee, token, step), plan.use.to
    if step.move in ("push", "pull"):
        moves.push_or_pull(context, token.id, plan.user.id, round(squares), step.move)
    elif step.move == "teleport" and to and context.map.bounds.encloses(replace(token, at=to).footprint):
        moves.force(context, token.id, "teleport", ForcedMove([to]), plan.use.floor)
    else:
        shift = context.referee.rules.manoeuvres.get("shift") if step.move == "shift" else None
        if shift and is_spending(context.map, token):
            # The manoeuvre is what provokes nothing, and it brings some of the way with it.
            take_free_manoeuvre(context, token.id, "shift")
            grant_movement(context, token.id, max(0, squares - shift.squares))
        elif step.move in ("walk", "fly", "shift"):
            grant_movement(context, token.id, squares)
        remind(context, token, MAY_MOVE[step.move](who=token, distance=squares))
