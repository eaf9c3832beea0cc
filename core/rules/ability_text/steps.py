"""This module words an ability's steps as clauses. Reminders are left out, to be shown apart."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from masume.core.i18n import N_, _, pgettext
from masume.core.model.abilities import (
    Ability,
    AbilityStep,
    AlterStep,
    ApplyStep,
    AttackStep,
    BecomeStep,
    CheckStep,
    Choice,
    ChooseStep,
    DamageStep,
    GainStep,
    GrantEffect,
    HealStep,
    LastingEffect,
    MoveStep,
    RemindStep,
    RemoveStep,
    RollStep,
    SaveStep,
    Targeting,
    UseStep,
    ZoneStep,
    all_steps,
    branches,
)
from masume.core.model.effects import ReminderEffect, RuleData
from masume.core.rules.ability_text.costs import cost_text, scaling_text, spending_text
from masume.core.rules.ability_text.effects import creatures_text, effect_text
from masume.core.rules.ability_text.moments import end_details, save_text, trigger_text
from masume.core.rules.ability_text.tags import (
    ROLL_TAGS,
    moment_only_when,
    only_when,
    roll_tag_name,
    target_only_when,
)
from masume.core.rules.ability_text.targets import attack_kinds, is_one_creature, reach_text, target_text
from masume.core.rules.ability_text.terms import (
    Terms,
    ability_name,
    all_of,
    any_of,
    counter_name,
    english_or_japanese,
    in_turn,
    listed,
    uncapitalised,
    with_details,
)
from masume.core.rules.ruleset import USUAL_DICE

_ATTACKS = {
    (): N_("attack {bonus}"),
    ("melee",): N_("melee attack {bonus}"),
    ("ranged",): N_("ranged attack {bonus}"),
    ("sky",): N_("attack from the sky {bonus}"),
    ("melee", "ranged"): N_("melee or ranged attack {bonus}"),
}
BECOMES = {
    "dead": N_("dies"),
    "0-hp": N_("drops to 0 HP"),
    "1-hp": N_("is left with 1 HP"),
    "stable": N_("is stabilised"),
}
MOVES = {
    "push": N_("pushed {distance}"),
    "pull": N_("pulled {distance}"),
    "slide": N_("slid {distance}"),
    "walk": N_("moves {distance}"),
    "shift": N_("shifts {distance}"),
    "fly": N_("flies {distance}"),
    "teleport": N_("teleports {distance}"),
}
ALTERATIONS = {
    "pass": N_("the roll succeeds"),
    "fail": N_("the roll fails instead"),
    "hit": N_("the attack hits"),
    "miss": N_("the attack misses"),
    "critical": N_("the hit is critical"),
    "roll": N_("{change} to the roll"),
    "defence": N_("{change} to the defence"),
    "reroll": N_("the roll is made again"),
    "advantage": N_("the roll gains advantage"),
    "disadvantage": N_("the roll gains disadvantage"),
    "damage": N_("{change} to the damage"),
    "healing": N_("{change} to the healing"),
    "spare": N_("up to {change} allies are spared"),
    "cover": N_("it takes the target's place"),
    "cancel": N_("that ability has no effect"),
}
_CHECK_ALTERATIONS = {
    "roll": N_("{change} to the check"),
    "defence": N_("{change} to the reaction check"),
    "reroll": N_("the check is rolled again"),
}
"""A game of six-sided dice has these words instead, since its defences are what comes off damage."""


def steps_text(steps: Sequence[AbilityStep], terms: Terms, target: Targeting | None = None) -> str:
    """Returns the steps as one clause. Parts of damage that stand together are joined, and so are uses."""
    clauses, has_dealt_damage = [], False
    for kind, run in groupby(steps, key=lambda step: type(step) if _is_plain(step) else None):
        texts = [
            _extra_damage(step, terms)
            if has_dealt_damage and kind is None and isinstance(step, DamageStep) and step.on != "self"
            else step_text(step, terms, target)
            for step in run
        ]
        if kind is DamageStep:
            has_dealt_damage = True
            clauses.append(_(" plus ").join(texts))
        elif kind is UseStep:
            clauses.append(_("uses {abilities}").format(abilities=all_of(texts)))
        else:
            clauses += texts
    return in_turn(clauses)


def _is_plain(step: AbilityStep) -> bool:
    return not (step.when or step.unless or step.spend or step.on == "self")


def step_text(step: AbilityStep, terms: Terms, target: Targeting | None = None) -> str:
    """Returns one step with its branches as a clause. A reminder gives an empty one."""
    if isinstance(step, SaveStep):
        return _save(step, terms)
    return limited(_clause(step, terms, target), step, terms)


def limited(clause: str, step: AbilityStep, terms: Terms) -> str:
    """Returns a step's clause with whom it is run on, what it costs and when it is run."""
    if not clause or (tags := terms.open_tags(step.when, step.unless)) is None:
        return ""
    when, unless = tags
    if isinstance(step, UseStep) and not _is_plain(step):
        clause = _("uses {abilities}").format(abilities=clause)
    elif step.on == "self":
        clause = _("for itself, {clause}").format(clause=clause)
    if step.spend:
        text = _("{clause} (spends {cost})")
        clause = text.format(clause=clause, cost=spending_text(step.spend, terms))
    clause = only_when(clause, when - {"critical"}, unless, terms)
    if "critical" in step.when:
        return _("on a critical hit, {clause}").format(clause=clause)
    return clause


def _clause(step: AbilityStep, terms: Terms, target: Targeting | None) -> str:
    match step:
        case AttackStep() | CheckStep():
            return in_turn([roll_text(step, terms, target), *outcome_texts(step, terms)])
        case DamageStep():
            return _damage(step, terms)
        case HealStep():
            return with_details(_healing(step, terms), [scaling_text(step.scale, terms)])
        case BecomeStep():
            return _(BECOMES[step.become])
        case GainStep():
            return _gain(step, terms)
        case ApplyStep():
            return condition_text(step, terms, step.effects)
        case ZoneStep():
            return _zone(step, terms)
        case RemoveStep():
            names = all_of(_removed(name, terms) for name in step.remove)
            return _("ends {conditions}").format(conditions=names)
        case MoveStep():
            return _(MOVES[step.move]).format(distance=_distance(step, terms))
        case UseStep():
            return used_text(step, terms)
        case ChooseStep() if alike := as_one_with_either_type(step):
            return steps_text(alike, terms, target)
        case ChooseStep() if is_short_choice(step):
            return _short_choice(step, terms)
        case ChooseStep():
            options = (choice_text(choice, terms, target) for choice in step.choose)
            numbered = [f"({number}) {text}" for number, text in enumerate(options, 1)]
            return _("one of: {options}").format(options=" ".join(numbered))
        case AlterStep():
            return with_details(_alteration(step, terms), [scaling_text(step.scale, terms)])
    return ""


def roll_text(step: RollStep, terms: Terms, target: Targeting | None = None) -> str:
    """Words a roll without what follows from it."""
    if isinstance(step, SaveStep):
        return _with_odds(save_text(step.save, step.dc, terms), step, terms)
    if isinstance(step, AttackStep):
        kinds = (step.kind,) if step.kind else tuple(attack_kinds(target, terms))
        template = N_("magic attack {bonus}") if _is_magic(terms) else _ATTACKS[kinds]
        text = terms.rules.shared(template).format(bonus=attack_bonus(step, terms)).strip()
        if len(terms.rules.defences) > 1:
            defence = terms.stat_name(step.defence or terms.rules.defences[0])
            text = _("{roll} vs {defence}").format(roll=text, defence=defence)
        if target and is_one_creature(target):
            text = target_only_when(
                listed([text, reach_text(target, terms)]), target.when, target.unless, terms
            )
        return _with_odds(text, step, terms)
    bonus = terms.extra_dice(step.dice) + (terms.bonus(step.plus) if step.plus else "")
    text = _("{ability} check {bonus}").format(ability=terms.stat_name(step.check), bonus=bonus).strip()
    if _is_magic(terms):
        text = _("magic check ({roll})").format(roll=f"{terms.stat_name(step.check)}{bonus}")
    if step.against and terms.rules.checks:
        return _("{roll}, opposed by {ability}").format(roll=text, ability=terms.stat_name(step.against))
    if step.against:
        return _("{roll} vs {defence}").format(roll=text, defence=terms.stat_name(step.against))
    if step.dc not in ("", 0):
        return _("{roll}, DC {dc}").format(roll=text, dc=terms.figure(step.dc))
    return text


def _is_magic(terms: Terms) -> bool:
    """Tells whether the ability's rolls are magic checks, which a sheet gives dice of their own."""
    return bool(terms.rules.check_dice and terms.described and "magic" in terms.described.tags)


def _with_odds(roll: str, step: AttackStep | SaveStep, terms: Terms) -> str:
    odds = {_("advantage"): step.advantage, _("disadvantage"): step.disadvantage}
    return with_details(
        roll, (only_when(name, ["|".join(sorted(tags))], (), terms) for name, tags in odds.items() if tags)
    )


def attack_bonus(step: AttackStep, terms: Terms) -> str:
    """Where a sheet numbers the dice of its accuracy, this is the whole roll."""
    rules, owner = terms.rules, terms.owner
    if owner and "accuracy" in rules.check_dice:
        bonus = rules.stat(owner, "accuracy") if step.attack == "" else step.attack
        if bonus is not None:
            dice = max(1, USUAL_DICE + rules.extra_dice(owner, "accuracy") + step.dice)
            return f"{dice}D6{terms.bonus(bonus)}"
    return terms.bonus(step.attack) + terms.extra_dice(step.dice)


def outcome_templates(step: RollStep) -> tuple[str, str]:
    """Returns how each of a roll's branches is introduced, in the order of `branches`."""
    success, failure = _("success: {clause}"), _("failure: {clause}")
    if isinstance(step, AttackStep):
        return _("hit: {clause}"), _("miss: {clause}")
    return (failure, success) if isinstance(step, SaveStep) else (success, failure)


def outcome_texts(step: AttackStep | CheckStep, terms: Terms) -> list[str]:
    outcomes = (step.hit, step.miss) if isinstance(step, AttackStep) else (step.pass_, step.fail)
    clauses = (steps_text(steps, terms) for steps in outcomes)
    return [
        template.format(clause=clause)
        for template, clause in zip(outcome_templates(step), clauses, strict=True)
        if clause
    ]


def _save(step: SaveStep, terms: Terms) -> str:
    if not (text := limited(roll_text(step, terms), step, terms)):
        return ""
    if failure := steps_text(step.fail, terms):
        text = _("{save}, or {failure}").format(save=text, failure=failure)
    success = [steps_text(step.pass_, terms)]
    if step.immune:
        success.append(_("immune until it rests"))
    if any(success):
        return _("{save}; on a success, {success}").format(save=text, success=listed(success))
    return text


def _damage(step: DamageStep, terms: Terms) -> str:
    text = _("half damage") if step.damage == "half" else terms.damage(step.damage, step.type)
    drains = _("maximum HP fall by as much") if step.drains else ""
    return with_details(text, [scaling_text(step.scale, terms), drains])


def _extra_damage(step: DamageStep, terms: Terms) -> str:
    """Words damage that has a condition, so that it is not read as replacing the damage before it."""
    return limited(_("an extra {damage}").format(damage=_damage(step, terms)), step, terms)


def _healing(step: HealStep, terms: Terms) -> str:
    if step.heal == "dealt":
        amount = terms.figure("{dealt}")
    elif step.heal == "half":
        amount = terms.figure("{dealt}") + "÷2"
    else:
        amount = terms.figure(step.heal)
    if step.temp:
        text = _("gains {amount} temporary HP").format(amount=amount)
    else:
        points = terms.rules.word(terms.rules.sheet.hp) or _("HP")
        text = _("regains {amount} {points}").format(amount=amount, points=points)
    return " ".join(text.split())


def _gain(step: GainStep, terms: Terms) -> str:
    if step.gain == "action":
        return _("gains an extra action")
    if step.gain in terms.rules.actions:
        return _("gains an extra action: {action}").format(action=terms.word(step.gain))
    counter = uncapitalised(counter_name(step.gain, terms.rules))
    return _("{stat} {change}").format(stat=counter, change=terms.bonus(step.amount))


def condition_text(step: ApplyStep, terms: Terms, effects: Iterable[LastingEffect] = ()) -> str:
    """Words a condition with these of its effects, and with how it ends."""
    name = terms.condition(step.apply, step.name_ja)
    if step.level > 1:
        name = f"{name} {step.level}"
    details = [effects_text(effects, terms)]
    if step.ongoing:
        details.append(_("ongoing {damage}").format(damage=terms.damage(step.ongoing, step.type)))
    details += end_details(step, terms)
    if step.escape != "":
        escape = _("escape DC {dc}").format(dc=terms.figure(step.escape))
        details.append(listed([escape, terms.stat_name(step.escape_with)]))
    if step.once:
        details.append(_("one roll only"))
    if step.then and step.end != "save" and "save" not in step.ends_on:
        details.append(_("then {condition}").format(condition=step_text(step.then, terms)))
    elif step.then:
        details.append(_("worsens to {condition}").format(condition=step_text(step.then, terms)))
    if step.immune:
        details.append(_("immune afterwards"))
    if step.most:
        details.append(_("{count} at a time").format(count=step.most))
    return with_details(all_of([name, *map(terms.condition, step.also)]), details)


def _zone(step: ZoneStep, terms: Terms) -> str:
    if step.distance is not None:
        return _("the area moves up to {distance}").format(distance=terms.length(step.distance))
    details = [
        _("moves with it") if step.follows else "",
        _("difficult terrain") if step.difficult else "",
        _("blocks sight") if step.obscured else "",
        "" if step.side == "any" else _("{kinds} only").format(kinds=creatures_text(step.side)),
        *end_details(step, terms),
    ]
    clauses = [with_details(_("the area stays"), details)]
    if effects := effects_text(step.effects, terms):
        clauses.append(_("inside it, {effects}").format(effects=effects))
    for steps, alike in groupby(step.triggers, key=lambda ability: ability.do):
        moments = any_of(zone_moment(ability, terms) for ability in alike)
        if clause := steps_text(steps, terms):
            clauses.append(_("{when}: {clause}").format(when=moments, clause=clause))
    return in_turn(clauses)


def zone_moment(ability: Ability, terms: Terms) -> str:
    """Words when one of a zone's triggers runs on a creature."""
    if ability.trigger is None:
        return ""
    moments = {
        "entered": _("on entering"),
        "turn-start": _("on starting a turn there"),
        "turn-end": _("on ending a turn there"),
    }
    if moment := moments.get(ability.trigger.at):
        return moment_only_when(moment, ability.trigger.when, ability.trigger.unless, terms)
    return trigger_text(ability.trigger, terms)


def effects_text(effects: Iterable[LastingEffect], terms: Terms) -> str:
    """Returns lasting effects as one clause, without those that are reminders."""
    return in_turn(
        _granted(effect, terms) if isinstance(effect, GrantEffect) else effect_text(effect, terms)
        for effect in effects
        if not isinstance(effect, ReminderEffect)
    )


def _granted(effect: GrantEffect, terms: Terms) -> str:
    ability = effect.ability.in_unit(terms.rules.unit)
    costs = [uncapitalised(cost_text(ability, terms))]
    if (
        terms.described
        and ability.do
        and terms.described.do[: len(ability.do)] == ability.do
        and not ability.trigger
    ):
        return with_details(_("can do that again"), costs)
    is_said_by_attack = ability.attack_step is not None and is_one_creature(ability.target)
    clause = in_turn(
        [
            "" if is_said_by_attack else target_text(ability.target, terms),
            steps_text(ability.do, terms, ability.target),
            effects_text(ability.effects, terms),
        ]
    )
    if ability.trigger:
        lead = trigger_text(ability.trigger, terms)
    else:
        lead = _("can use {ability}").format(ability=ability_name(ability, terms.rules))
    lead = with_details(lead, costs)
    text = _("{when}: {clause}").format(when=lead, clause=clause) if clause else lead
    return only_when(text, effect.when, effect.unless, terms)


def _removed(name: str, terms: Terms) -> str:
    return roll_tag_name(name, terms) if name in ROLL_TAGS else terms.condition(name)


def _distance(step: MoveStep, terms: Terms) -> str:
    if step.distance == "speed":
        return _("up to its speed")
    if step.distance == "half-speed":
        return _("up to half its speed")
    return terms.length(step.distance)


def used_text(step: UseStep, terms: Terms) -> str:
    """Words the ability that a step uses, with how many times."""
    name = terms.ability(step.use)
    if not name and step.use in terms.rules.manoeuvres:
        name = terms.rules.term(step.use)
    elif not name and step.use in ("weapon", "melee", "ranged", "unarmed"):
        name = _("a {kind} attack").format(kind=roll_tag_name(step.use, terms))
    name = name or roll_tag_name(step.use, terms)
    return name if step.count == 1 else _("{ability} ×{count}").format(ability=name, count=step.count)


def is_short_choice(step: ChooseStep) -> bool:
    """Tells whether no option has branches or effects of its own, so that the choice fits in one clause."""
    steps = (each for choice in step.choose for each in choice.do)
    return not any(
        any(branches(each))
        or isinstance(each, ZoneStep | RemindStep)
        or (isinstance(each, ApplyStep) and each.effects)
        for each in steps
    )


def _short_choice(step: ChooseStep, terms: Terms) -> str:
    """An option without steps makes the others optional."""
    steps = [choice.do[0] for choice in step.choose if len(choice.do) == 1]
    cures = [
        each.remove[0]
        for each in steps
        if isinstance(each, RemoveStep) and len(each.remove) == 1 and _is_plain(each)
    ]
    if len(cures) == len(step.choose):
        return _("ends {conditions}").format(conditions=any_of(_removed(name, terms) for name in cures))
    options = []
    for choice in step.choose:
        if all(isinstance(each, UseStep) for each in choice.do):
            options.append(all_of(used_text(each, terms) for each in choice.do if isinstance(each, UseStep)))
        else:
            name, clause = (
                uncapitalised(english_or_japanese(choice.name, choice.name_ja)),
                steps_text(choice.do, terms),
            )
            options.append(clause if name.casefold() in clause.casefold() else with_details(clause, [name]))
    either = pgettext("between options", ", or ").join(filter(None, options))
    if not all(isinstance(each, UseStep) for choice in step.choose for each in choice.do):
        return either if all(options) else _("optionally, {clause}").format(clause=either)
    if all(options):
        return _("uses {abilities}").format(abilities=either)
    return either and _("may use {abilities}").format(abilities=either)


def as_one_with_either_type(step: ChooseStep) -> tuple[AbilityStep, ...]:
    """Returns the first option's steps with every option's damage type, if only that differs."""
    types = [{each.type for each in _damage_steps(choice.do)} for choice in step.choose]
    if any(len(each) != 1 for each in types):
        return ()
    either = "|".join(dict.fromkeys(each.pop() for each in types))
    first, *others = (_with_damage_type(choice.do, either) for choice in step.choose)
    return first if all(other == first for other in others) else ()


def _damage_steps(steps: Iterable[AbilityStep]) -> Iterator[DamageStep]:
    for step in all_steps(steps):
        if isinstance(step, DamageStep) and step.damage != "half":
            yield step
        elif isinstance(step, ZoneStep):
            for trigger in step.triggers:
                yield from _damage_steps(trigger.do)


def _with_damage_type(part: Any, damage_type: str) -> Any:
    if isinstance(part, DamageStep):
        return part.model_copy(update={"type": damage_type})
    if isinstance(part, tuple):
        return tuple(_with_damage_type(each, damage_type) for each in part)
    if isinstance(part, RuleData):
        return part.model_copy(update={key: _with_damage_type(held, damage_type) for key, held in part})
    return part


def choice_text(choice: Choice, terms: Terms, target: Targeting | None = None) -> str:
    name, clause = english_or_japanese(choice.name, choice.name_ja), steps_text(choice.do, terms, target)
    if name and clause:
        return _("{when}: {clause}").format(when=name, clause=clause)
    return name or clause or _("see the reminder")


def _alteration(step: AlterStep, terms: Terms) -> str:
    change = terms.extra_dice(step.dice) + terms.bonus(step.plus)
    if step.alter == "spare":
        change = terms.figure(step.plus or 1)
    if change and step.type:
        change = _("{amount} {type}").format(amount=change, type=terms.word(step.type))
    if step.alter != "damage" or step.times == 1:
        templates = ALTERATIONS | (_CHECK_ALTERATIONS if terms.rules.checks else {})
        if terms.rules.defences == ("ac",):
            templates["defence"] = N_("{change} to AC")
        clause = _(templates[step.alter]).format(change=change or "+0")
        return clause if not change or change in clause else with_details(clause, [change])
    if step.times == 0:
        return _("the damage is negated")
    scaled = (
        _("the damage is halved")
        if step.times == 0.5
        else _("the damage is ×{times}").format(times=f"{step.times:g}")
    )
    return listed([_(ALTERATIONS["damage"]).format(change=change) if change else "", scaled])
