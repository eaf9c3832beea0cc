"""This module turns an ability's `apply` step into conditions, and uses up those that last for one roll."""

from dataclasses import replace

from masume.core.model.abilities import ApplyStep, LastingEffect, ZoneStep
from masume.core.model.effects import StatEffect
from masume.core.model.map import in_order
from masume.core.model.message import Phrase
from masume.core.model.sheet import Condition, Damage, End
from masume.core.model.tokens import Token
from masume.core.play.conditions import (
    add_condition,
    begin_concentration,
    is_same,
    remove_condition,
    spell_of,
)
from masume.core.play.context import ActionContext
from masume.core.play.rolls import roll_dice, sides_of, working
from masume.core.rules.factors import Odds
from masume.core.rules.ruleset import RuleSet
from masume.core.spelling import slug

USED_UP = Phrase("lasting.used-up", "It has been used")
STAT_ROLLED = Phrase("lasting.stat-rolled", "{who:token} rolls the change to {stat:term}")
TOO_MANY = Phrase("lasting.too-many", "{who:token} can keep it on no more than {most}")

_LONGEST_FIGHT = 100
"""What lasts more rounds than this outlasts the fight, and ends with a rest."""
_ROUNDS_IN_AN_HOUR = 600


def end_of(step: ApplyStep | ZoneStep, source_id: str, target_id: str) -> tuple[End, tuple[str, ...]]:
    """Returns the end that a step gives, and the events that also end it."""
    kind, rounds = step.end or "never", step.rounds
    if kind in ("turn-start", "turn-end"):
        return End(kind, source_id if step.whose == "source" else target_id), step.ends_on
    if kind in ("never", "rounds") and rounds and rounds > _LONGEST_FIGHT:
        rest = "long-rest" if rounds > _ROUNDS_IN_AN_HOUR else "rest"
        return End("never", source_id, limit=rounds), (*step.ends_on, rest)
    if kind == "rounds" or (kind == "never" and rounds):
        return End("rounds", source_id, rounds or 1), step.ends_on
    return End(kind, source_id if rounds or kind == "concentration" else None, limit=rounds), step.ends_on


def _number(figure: int | str) -> int | None:
    return figure if isinstance(figure, int) else None


def _known_name(rules: RuleSet, name: str) -> str:
    return slug(name) if slug(name) in rules.conditions else name


def _condition_of(
    rules: RuleSet, step: ApplyStep, source_id: str, target_id: str, ability: str, save: str, dc: int | None
) -> Condition:
    name = _known_name(rules, step.apply)
    rule = rules.conditions.get(name)
    end, ends_on = end_of(step, source_id, target_id)
    save, dc = step.save or save, _number(step.dc) or dc
    if end.kind == "save" or {"save", "damaged-save"} & set(ends_on):
        # Where saves have no ability, the one that ends a condition is not the roll that brought it.
        end = (
            replace(end, ability=save, dc=dc) if rules.save_dc is None else replace(end, dc=_number(step.dc))
        )
    condition = Condition(
        name,
        source_id,
        step.level,
        end,
        ongoing=Damage(step.ongoing, step.type) if step.ongoing else None,
        switches=step.switches,
        shown=rule is None,
        ability=ability,
        name_ja="" if rule else step.name_ja,
        effects=step.effects,
        ends_on=ends_on,
        once=step.once,
        escape=_number(step.escape),
        escape_with=step.escape_with if step.escape else "",
        then=_condition_of(rules, step.then, source_id, target_id, ability, save, dc) if step.then else None,
        immune=step.immune,
    )
    is_plain = condition == Condition(name, source_id, step.level, switches=step.switches, ability=ability)
    if rule and is_plain and not (rule.sourced or rule.ends_with_source or step.also or step.most):
        # A creature that two others have knocked prone need stand up only once.
        return replace(condition, source=None)
    return condition


def with_stat_dice_rolled(context: ActionContext, step: ApplyStep, user: Token) -> ApplyStep:
    """Rolls the dice by which a step changes a stat, once for as long as it lasts."""

    def rolled(effect: LastingEffect) -> LastingEffect:
        if not (isinstance(effect, StatEffect) and sides_of(context.referee, [str(effect.plus)])):
            return effect
        (result,) = roll_dice(context, [str(effect.plus)])
        context.log(STAT_ROLLED(who=user, stat=effect.stat), working(result), total=result.total)
        return effect.model_copy(update={"plus": max(-999, min(result.total, 999))})

    return step.model_copy(update={"effects": tuple(map(rolled, step.effects))})


def apply_step(
    context: ActionContext,
    step: ApplyStep,
    source_id: str,
    target_id: str,
    ability_name: str,
    save: str = "",
    dc: int | None = None,
) -> None:
    """Puts on the conditions of a step whose figures are filled in. `save` and `dc` are the failed save."""
    rules = context.referee.rules
    if context.token(target_id).health.dead:
        return
    condition = _condition_of(rules, step, source_id, target_id, ability_name, save, dc)
    if condition.end.dc or condition.end.kind == "save":
        condition = replace(condition, tags=_save_tags(context, source_id, ability_name))
    condition = _added_to_earlier(rules, context.token(target_id), condition)
    if condition.end.kind == "concentration" and spell_of(context.referee, context.token(source_id)) is None:
        begin_concentration(context, source_id, ability_name)
    before = context.latest.get(target_id)
    add_condition(context, target_id, condition, same_spell=True)
    if not any(is_same(each, condition) for each in context.token(target_id).conditions):
        return
    line = context.latest.get(target_id)
    with context.because(line if line != before else context.cause):
        for name in step.also:
            name = _known_name(rules, name)
            companion = Condition(name, source_id, ability=ability_name, along_with=condition.name)
            add_condition(context, target_id, replace(companion, shown=condition.shown))
        if step.most:
            _let_go_of_others(context, condition, target_id, step.most)


def _save_tags(context: ActionContext, source_id: str, ability_name: str) -> tuple[str, ...]:
    """A repeated save is against magic if the first was, so that Magic Resistance helps it too."""
    for ability in context.referee.status(context.token(source_id)).abilities:
        if ability.name == ability_name:
            magic = ("spell", "magical") if ability.listed_kind == "spell" else ()
            return tuple(dict.fromkeys((*ability.tags, *magic)))
    return ()


def _added_to_earlier(rules: RuleSet, token: Token, condition: Condition) -> Condition:
    """Levels of a condition add up, and so do losses of maximum HP. Nothing else of one name does."""
    rule = rules.conditions.get(condition.name)
    for earlier in token.conditions:
        if is_same(earlier, condition):
            level = min(earlier.level + condition.level, rule.levels) if rule else condition.level
            lost = sum(map(_max_hp_lost, earlier.effects))
            effects = tuple(
                each.model_copy(update={"plus": max(-999, -_max_hp_lost(each) - lost)})
                if _max_hp_lost(each)
                else each
                for each in condition.effects
            )
            return replace(condition, level=level, effects=effects)
    return condition


def _max_hp_lost(effect: LastingEffect) -> int:
    if isinstance(effect, StatEffect) and effect.stat == "max-hp" and isinstance(effect.plus, int):
        return max(0, -effect.plus)
    return 0


def _let_go_of_others(context: ActionContext, condition: Condition, newest_id: str, most: int) -> None:
    """Those who have had the condition longest are let go."""
    bearers = [
        token.id
        for token in in_order(context.map.tokens)
        for each in token.conditions
        if is_same(each, condition) and each.ability == condition.ability and token.id != newest_id
    ]
    if len(bearers) < most or condition.source is None:
        return
    gained = {
        entry.outcome.token: number
        for number, entry in enumerate(in_order(context.map.log))
        if entry.outcome and any(is_same(each, condition) for each in entry.outcome.added)
    }
    for token_id in sorted(bearers, key=lambda bearer: gained.get(bearer, -1))[: len(bearers) - most + 1]:
        remove_condition(
            context, token_id, condition, TOO_MANY(who=context.token(condition.source), most=most)
        )


def spend_once(context: ActionContext, odds: Odds) -> None:
    """Ends each condition that lasts for one roll and has changed this one, whoever bears it."""
    for token_id, name in dict.fromkeys(factor.cause for factor in odds.factors if factor.cause):
        use_up_condition(context, token_id, name)


def use_up_condition(context: ActionContext, token_id: str, name: str) -> None:
    token = context.map.tokens.get(token_id)
    for condition in token.conditions if token and context.automates("expiry") else ():
        if condition.once and condition.name == name:
            remove_condition(context, token_id, condition, USED_UP())


def is_immune(token: Token, source_id: str, ability_name: str) -> bool:
    """Returns whether a creature has shaken off this ability of this source since it last rested."""
    return (source_id, ability_name) in token.immune_to
