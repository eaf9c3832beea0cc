"""This module makes and judges the rolls of a use, through the one pipeline of `rolls.py`."""

from dataclasses import replace
from typing import Any

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.abilities import AttackStep, CheckStep, SaveStep
from masume.core.model.message import Message, Phrase
from masume.core.model.questions import CheckQuestion, UseQuestion
from masume.core.model.use_state import Alteration, UseAmount, UseModifier, UseRoll
from masume.core.placement.sight import reasons_naming_props
from masume.core.play import checks
from masume.core.play.abilities import in_both_languages, naming
from masume.core.play.context import ActionContext
from masume.core.play.damage import LESS, PART_ROLLED, ROLLED, ROLLED_FOR
from masume.core.play.hit_points import MOST_HP
from masume.core.play.lasting import spend_once
from masume.core.play.rolls import (
    CALLED,
    RollAnswer,
    RollVerdict,
    prepare_defence,
    prepare_roll,
    resolve_roll,
    roll_dice,
    working,
)
from masume.core.play.saves import CHECK_VERDICTS, SAVE_VERDICTS, WITH
from masume.core.play.use_alterations import VERDICTS as DECIDING
from masume.core.play.use_alterations import bears_on
from masume.core.play.use_plan import PartPlan, WantedAmount, WantedRoll, source_of
from masume.core.play.use_records import put_amount, put_roll
from masume.core.play.use_rulings import (
    attack_ruling,
    best_stat,
    check_spec,
    step_save_spec,
    with_step_edges,
)
from masume.core.play.use_steps import FROM
from masume.core.rules.factors import STAT, Factor, Odds, RollSpec

VERDICTS = {
    True: Phrase("attack.hits", "{who:token} hits {target:token}"),
    False: Phrase("attack.misses", "{who:token} misses {target:token}"),
    None: Phrase("attack.open", "{who:token} attacks {target:token}"),
}
CRITICAL = Phrase("attack.critical", "{who:token} hits {target:token} critically")
NAMED_ROLL = Phrase("attack.with", "{attack}: {roll:message}")
CHANGED_ROLL = Phrase("use.changed-roll", "{plus:signed}: {name:word}")
CHANGED_DEFENCE = Phrase("use.changed-defence", "{plus:signed} to its defence: {name:word}")
CHANGED_EDGE = Phrase("use.changed-edge", "{edge:roll}: {name:word}")
DECIDED_BY = Phrase("use.decided-by", "Decided by {name:word}")

_OWN_CHANGES = (CHANGED_ROLL.code, CHANGED_DEFENCE.code, CHANGED_EDGE.code)
_NARROW_MISS = 5


def modifier_key(reason: Message) -> str:
    """Returns what names one modifier of a roll, in every language."""
    named = (
        str(value.get("id", value.get("args"))) if isinstance(value, dict) else str(value)
        for value in reason.args.values()
    )
    return ":".join([reason.code, *named])


def _present_spec(plan: PartPlan, wanted: WantedRoll) -> RollSpec:
    """Returns the roll as the map now has it."""
    referee, step, target = plan.referee, wanted.step, wanted.target
    formulas, cover = plan.formulas(target), plan.covers.get(target.id, "none") if plan.part.area else None
    if isinstance(step, SaveStep):
        return step_save_spec(formulas, step, target, wanted.tags, cover)
    if isinstance(step, AttackStep):
        assert wanted.attack is not None
        also = [each.id for each in plan.standing_targets]
        spec = attack_ruling(referee, plan.user, target, wanted.attack, cover, also).spec
        return with_step_edges(formulas, step, target, wanted.attack.tags, spec)
    if wanted.is_opposing:
        return check_spec(referee, wanted.roller, step.against, target)
    dc = formulas.number(step.dc)
    if wanted.opposing:
        # A tie changes nothing, so the check must beat the other.
        theirs = wanted.opposing.record
        dc = None if theirs is None or theirs.total is None else theirs.total + 1
    return check_spec(referee, plan.user, step.check, target, formulas.number(step.plus) or 0, dc)


def _is_the_defence(modifier: Factor | UseModifier) -> bool:
    return bool(modifier.to_defence or modifier.to_damage) or modifier.reason.code == STAT.code


def _changes(use: UseQuestion, wanted: WantedRoll) -> list[Alteration]:
    return [change for change in use.alterations if bears_on(change, wanted.key)]


def _changed_by_reactions(use: UseQuestion, wanted: WantedRoll) -> list[Factor]:
    factors = []
    for change in _changes(use, wanted):
        plus = int(change.plus) if change.plus.removeprefix("-").isdecimal() else 0
        if change.kind == "roll":
            factors.append(Factor(CHANGED_ROLL(plus=plus, **source_of(change)), to_roll=plus))
        elif change.kind == "defence":
            factors.append(Factor(CHANGED_DEFENCE(plus=plus, **source_of(change)), to_defence=plus))
        elif change.kind in ("advantage", "disadvantage"):
            gives: Any = change.kind
            factors.append(Factor(CHANGED_EDGE(edge=change.kind, **source_of(change)), gives))
    return factors


def full_spec(plan: PartPlan, wanted: WantedRoll) -> RollSpec:
    """Returns a roll with all its modifiers, even those that the GM has dropped.

    One that has been made keeps its own modifiers, whatever has ended since. The defence is as it is now.
    """
    spec, record = _present_spec(plan, wanted), wanted.record
    factors = list(spec.odds.factors)
    if record and record.modifiers:
        own = (each for each in record.modifiers if not _is_the_defence(each))
        factors = [
            *(_as_factor(each) for each in own if each.reason.code not in _OWN_CHANGES),
            *filter(_is_the_defence, factors),
        ]
    elif record and record.working and record.faces:
        factors = list(filter(_is_the_defence, factors))
    return spec.with_factors([*factors, *_changed_by_reactions(plan.use, wanted)])


def _as_factor(modifier: UseModifier) -> Factor:
    gives: Any = modifier.gives
    return Factor(modifier.reason, gives, modifier.to_roll, rolled=modifier.rolled)


def without_ignored(spec: RollSpec, record: UseRoll | None) -> RollSpec:
    ignored = record.ignored if record else ()
    return spec.with_factors(each for each in spec.odds.factors if modifier_key(each.reason) not in ignored)


def _decided_by(use: UseQuestion, wanted: WantedRoll) -> Alteration | None:
    return next((each for each in reversed(_changes(use, wanted)) if each.kind in DECIDING), None)


def try_roll(context: ActionContext, plan: PartPlan, wanted: WantedRoll, may_roll: bool) -> bool:
    """Judges a roll by what was given for it or, if it `may_roll`, by the board's dice.

    It returns whether anything has changed.
    """
    record = wanted.record or UseRoll(wanted.key)
    if wanted.is_judged and not record.stale:
        return False
    decided = _decided_by(plan.use, wanted)
    if context.referee.rules.checks:
        if record.called is None and decided is None:
            return _forget_judgement(context, plan.use, record)
        shown = record.working or CALLED()
        _conclude(context, plan, wanted, RollVerdict((shown,), record.success, record.total), Odds(), record)
        return True
    theirs = wanted.opposing.record if wanted.opposing else None
    if wanted.opposing and (theirs is None or theirs.stale) and record.called is None:
        return False
    whole = full_spec(plan, wanted)
    spec = without_ignored(whole, record)
    is_called = record.called is not None or decided is not None
    if record.faces or record.given is not None or spec.odds.gives("failure"):
        verdict = resolve_roll(context, spec, _answer_for(context, spec, record))
    elif is_called:
        verdict = RollVerdict((record.working or CALLED(),), total=record.total)
    elif may_roll and spec.bonus is not None:
        verdict = resolve_roll(context, spec, RollAnswer())
    else:
        return _forget_judgement(context, plan.use, record)
    modifiers = tuple(
        UseModifier(each.reason, each.gives, each.to_roll, each.to_defence, each.to_damage, each.rolled)
        for each in whole.odds.factors
    )
    record = replace(record, modifiers=modifiers, flat=spec.odds.to_damage, tags=_tags_of(spec, verdict))
    if verdict.roll:
        record = replace(record, faces=verdict.roll.faces, rolled=verdict.roll.added)
    if not wanted.is_judged:
        spend_once(context, spec.odds)
    _conclude(context, plan, wanted, verdict, spec.odds, record)
    return True


def _forget_judgement(context: ActionContext, use: UseQuestion, record: UseRoll) -> bool:
    """A roll that failed at once, by a modifier that the GM has since dropped, waits for its dice again."""
    if record.stale:
        put_roll(context, use.id, UseRoll(record.key, ignored=record.ignored))
    return record.stale


def _answer_for(context: ActionContext, spec: RollSpec, record: UseRoll) -> RollAnswer:
    """Returns the dice of a roll that is judged again. It may since have gained or lost its advantage."""
    count, faces = prepare_roll(context.referee, spec).dice, record.faces
    if faces and len(faces) < count and not record.by_hand:
        faces += roll_dice(context, ["1d20"])[0].faces
    return RollAnswer(faces[:count], record.given, added=record.rolled)


def _tags_of(spec: RollSpec, verdict: RollVerdict) -> tuple[str, ...]:
    tags = {spec.odds.roll, spec.defence, spec.ability} - {"normal", ""}
    if spec.odds.gives("combat-advantage"):
        tags.add("combat-advantage")
    if verdict.total is not None and spec.target is not None and verdict.total <= spec.target - _NARROW_MISS:
        tags.add("failed-by-5")
    return tuple(sorted(tags))


def _conclude(
    context: ActionContext,
    plan: PartPlan,
    wanted: WantedRoll,
    verdict: RollVerdict,
    odds: Odds,
    record: UseRoll,
) -> None:
    """Stores how a roll went, and logs that unless it went as before."""
    decided, success, overruled = _decided_by(plan.use, wanted), verdict.success, []
    if record.called is not None:
        success = record.called
        is_flipped = wanted.success is not None and wanted.success != success
        overruled = [CALLED()] if is_flipped and verdict.details[0] != CALLED() else []
    elif decided:
        success, overruled = DECIDING[decided.kind], [DECIDED_BY(**source_of(decided))]
    is_critical = (
        verdict.critical
        or _is_in_critical_range(plan, verdict)
        or record.called_critical
        or odds.gives("critical")
    )
    is_critical |= decided is not None and decided.kind == "critical"
    critical = bool(success and wanted.attack and is_critical)
    tags = {*record.tags} - {"critical", "failed", *(["failed-by-5"] if success else [])}
    tags |= {*(["critical"] if critical else []), *(["failed"] if success is False else [])}
    judged = replace(
        record,
        stale=False,
        success=success,
        critical=critical,
        total=verdict.total,
        working=verdict.details[0],
        tags=tuple(sorted(tags)),
    )
    put_roll(context, plan.use.id, judged)
    was = wanted.record if wanted.is_judged else None
    if was is None or (was.success, was.critical, was.total) != (success, critical, verdict.total):
        _log(context, plan, wanted, judged, [*overruled, *verdict.details[1:]])


def _is_in_critical_range(plan: PartPlan, verdict: RollVerdict) -> bool:
    """A lasting effect on the stat `critical-range` makes lower faces than 20 critical."""
    wider = plan.referee.status(plan.user).changed("critical-range", 0) or 0
    return wider > 0 and verdict.natural is not None and verdict.natural >= 20 - wider


def _log(
    context: ActionContext, plan: PartPlan, wanted: WantedRoll, roll: UseRoll, reasons: list[Message]
) -> None:
    ability, step, shown = plan.part.ability, wanted.step, roll.working or CALLED()
    roller, target = context.token(wanted.roller.id), context.token(wanted.target.id)
    if wanted.attack:
        line = (CRITICAL if roll.critical else VERDICTS[roll.success])(who=roller, target=target)
        names = in_both_languages("attack", ability.name, ability.name_ja)
        shown = NAMED_ROLL(roll=shown, **names) if ability.name else shown
        if not plan.part.area and not context.referee.rules.checks:
            seen = plan.referee.sight(plan.user, wanted.target, wanted.attack.kind)
            reasons = [*reasons, *reasons_naming_props(plan.referee.map, plan.user, wanted.target, seen)]
    else:
        line = (SAVE_VERDICTS if isinstance(step, SaveStep) else CHECK_VERDICTS)[roll.success](who=roller)
        shown = WITH(ability=stat_rolled(plan, wanted), roll=shown) if stat_rolled(plan, wanted) else shown
        reasons = [*reasons, *([FROM(who=plan.user, **naming(ability))] if ability.name else [])]
    context.log(line, shown, *reasons, total=roll.total)


def stat_rolled(plan: PartPlan, wanted: WantedRoll) -> str:
    """Returns the stat with which a save or a check is made."""
    step = wanted.step
    if isinstance(step, CheckStep):
        return best_stat(plan.referee, wanted.roller, step.against if wanted.is_opposing else step.check)
    return step.save if isinstance(step, SaveStep) else ""


def check_name(plan: PartPlan, wanted: WantedRoll) -> str:
    """Returns what a roll is called: by its stat, or a magic check in a game that has those."""
    is_magic = isinstance(wanted.step, CheckStep) and not wanted.is_opposing and "magic" in plan.tags
    return "magic" if is_magic and plan.referee.rules.check_dice else stat_rolled(plan, wanted)


def check_for(plan: PartPlan, first: WantedRoll) -> CheckQuestion:
    """Returns the check of six-sided dice that decides a step. The user rolls once; each target reacts."""
    referee, user, step = plan.referee, plan.user, first.step
    formulas = plan.formulas(first.target)
    check = CheckQuestion(
        cause="skill",
        subject=plan.part.ability.name,
        use=plan.use.id,
        step=first.step_key,
        aimed=(first.target.id,),
        token=first.roller.id,
    )
    if isinstance(step, SaveStep):
        roll = checks.roll_for(referee, first.target, step.save)
        return replace(check, rolls=(roll,), dc=formulas.number(step.dc), other=user.id)
    together = [
        each for each in plan.rolls.values() if each.step_key == first.step_key and not each.is_judged
    ]
    able = [each for each in together if each.target.id != user.id and referee.status(each.target).can_act]
    check = replace(check, aimed=tuple(each.target.id for each in together), area=plan.use.area)
    if isinstance(step, CheckStep):
        own = checks.roll_for(
            referee, user, stat_rolled(plan, first), formulas.number(step.plus) or 0, step.dice
        )
        own = replace(own, ability=check_name(plan, first))
        against = (
            (each.target, best_stat(referee, each.target, step.against)) for each in able if step.against
        )
        rolls = (own, *(checks.roll_for(referee, target, stat) for target, stat in against))
        other = first.target.id if first.target.id != user.id else None
        return replace(check, rolls=rolls, dc=formulas.number(step.dc), other=other)
    spec = _present_spec(plan, first)
    reacting = (prepare_defence(_present_spec(plan, each), each.target.id) for each in able)
    return replace(
        check,
        cause="attack",
        rolls=(prepare_roll(referee, spec, user.id), *reacting),
        token=first.target.id,
        other=user.id,
        attack=first.attack,
        flat=spec.odds.to_damage,
    )


def give_amount(
    context: ActionContext, plan: PartPlan, wanted: WantedAmount, answer: RollAnswer, damage_type: str = ""
) -> None:
    """Rolls damage or healing, or takes its faces or its total. `-19` is 19."""
    use, by_hand = plan.use, answer.by_hand
    if answer.total is not None:
        kind = damage_type or (wanted.record.type if wanted.record else "")
        put_amount(context, use.id, UseAmount(wanted.key, (min(abs(answer.total), MOST_HP),), kind, by_hand))
        return
    if wanted.sides is None:
        raise Refusal(_("Its damage dice are not known. Type the total."), "bad-answer")
    if not wanted.sides and not answer.faces:
        return
    rolls = roll_dice(context, [part.dice for part in wanted.parts], answer.faces, wanted.doubled)
    amounts = tuple(min(max(0, rolled.total), MOST_HP) for rolled in rolls)
    shown = tuple(
        PART_ROLLED(dice=rolled.command, roll=working(rolled), type=part.type)
        for rolled, part in zip(rolls, wanted.parts, strict=True)
    )
    put_amount(context, use.id, UseAmount(wanted.key, amounts, "", by_hand, shown))
    if wanted.purpose == "damage" and not use.forced:
        struck = [each.target for each in plan.damage.values()]
        secret = plan.user.hidden
        for_one = LESS if wanted.takes_off else ROLLED_FOR
        line = for_one(who=struck[0], secret=secret) if len(struck) == 1 else ROLLED(secret=secret)
        is_added = any(wanted.key == added.key for each in plan.damage.values() for added in each.additions)
        total = -sum(amounts) if wanted.takes_off else sum(amounts)
        context.log(line, *shown, *([wanted.label] if is_added else []), total=total)
