"""This module runs the abilities that a happening sets off: forced ones at once, and others as a prompt.

No chain of them can loop, since a trigger that led to a happening is never set off by it.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from masume.core.i18n import _
from masume.core.model.abilities import Ability, DamageStep
from masume.core.model.edited import matching
from masume.core.model.fight import PHASE_MOMENTS, Area
from masume.core.model.map import in_order
from masume.core.model.message import Phrase
from masume.core.model.questions import PromptQuestion
from masume.core.model.tokens import Token
from masume.core.play.ability_triggers import (
    Triggered,
    keeps_up,
    may_survive,
    restores_hit_points,
    triggered_by,
)
from masume.core.play.action_option import ActionOption
from masume.core.play.context import ActionContext
from masume.core.play.counters import named, shortfall
from masume.core.play.engine import emit_event
from masume.core.play.events import Dropped
from masume.core.play.happening import KILLED, Happening
from masume.core.play.initiative_slots import change_fight
from masume.core.play.lasting import is_immune
from masume.core.play.prompts import OFFERED, choice
from masume.core.play.uses import advance_uses, start_use
from masume.core.play.zones import inside_along, zones_with_triggers
from masume.core.rules.ability_text import ability_name
from masume.core.rules.action_economy import lacks, unable
from masume.core.rules.auras import acts_on
from masume.core.rules.figures import times_over
from masume.core.rules.referee import Referee
from masume.core.rules.tags import Situation, all_hold

MAY_USE = Phrase("trigger.may-use", "{who:token} may use {ability}")
MAY_USE_ON = Phrase("trigger.may-use-on", "{who:token} may use {ability}, in answer to {other:token}")

_ZONE_MOMENTS = ("turn-start", "turn-end", "entered", "moved")


def run_happening(context: ActionContext, happening: Happening, chained: set[str]) -> None:
    """Within a chain each trigger runs once, and `chained` collects the keys of those that have."""
    if any(token_id and token_id not in context.map.tokens for token_id in (happening.by, happening.to)):
        return
    with context.because(happening.line):
        if context.automates("reminders"):
            for found in triggered_by(context.referee, happening):
                if not (happening.chain and found.key in chained):
                    chained.update([found.key] if happening.chain else [])
                    _run_or_offer(context, happening, found)
            if happening.at in _ZONE_MOMENTS and happening.by:
                for zone in zones_with_triggers(context.referee):
                    _run_zone(context, happening, zone, context.token(happening.by))
        if happening.at == "dropped":
            drop_the_unsaved(context)


def _is_at_0_hp(token: Token) -> bool:
    return token.health.hp == 0 and not token.health.dead and any(map(keeps_up, token.abilities))


def drop_the_unsaved(context: ActionContext) -> None:
    """Makes each creature fall whose fall waited for a trigger, once that has not kept it up."""
    for token in in_order({each.id: each for each in matching(context.map.tokens, _is_at_0_hp)}):
        if context.referee.status(token).can_act and not may_survive(context, token.id):
            emit_event(context, Dropped(token.id))


def _is_first_this_turn(context: ActionContext, key: str) -> bool:
    """Notes that a zone or an aura acts on a creature, and returns whether it had not yet in this turn."""
    fight = context.map.fight
    if not (fight and fight.current):
        return True
    if key in fight.triggered:
        return False
    change_fight(context, triggered=(*fight.triggered, key))
    return True


def _can_take(referee: Referee, token: Token, ability: Ability) -> bool:
    """What a creature does as it drops, and what is forced on it, takes no power to act."""
    trigger = ability.trigger
    if shortfall(referee, token, ability):
        return False
    if ability.action in referee.rules.actions:
        return not lacks(referee, token, ability.action)
    return bool(trigger and (trigger.forced or trigger.at == "dropped")) or not unable(referee, token)


def _run_or_offer(context: ActionContext, happening: Happening, found: Triggered) -> None:
    token, ability, other = context.token(found.token.id), found.ability, found.other
    if not (ability.trigger and _can_take(context.referee, token, ability)):
        return
    if other and is_immune(other, token.id, ability.name):
        return
    if happening.at == "entered" and not _is_first_this_turn(context, f"{found.key}:{happening.by}"):
        return
    if KILLED in happening.tags and any(restores_hit_points(step) for step in ability.steps):
        return
    other_id = other.id if other else None
    if ability.trigger.setting == "always":
        chain = (*happening.chain, found.key)
        start_use(
            context, token.id, ability, other=other_id, damage=happening.damage, forced=True, chain=chain
        )
        advance_uses(context)
    elif not (context.referee.rules.phases and happening.at in PHASE_MOMENTS.values()):
        phrase = MAY_USE_ON if other and other.id != token.id else MAY_USE
        by, to = (context.map.tokens.get(each or "") for each in (happening.by, happening.to))
        dealt = {"by": by, "to": to} if happening.damage else {}
        title = phrase(
            who=token, other=other, **named(ability), damage=happening.damage, **dealt, secret=True
        )
        context.remind(
            PromptQuestion(cause=OFFERED, token=token.id, other=other_id, title=title, subject=ability.name)
        )


def _run_zone(context: ActionContext, happening: Happening, zone: Area, token: Token) -> None:
    referee = context.referee
    due = [each for each in zone.triggers if each.trigger and each.trigger.at == happening.at]
    key = f"zone {zone.id}:{token.id}"
    if not (due and zone.owner) or token.health.dead or key in happening.chain:
        return
    if happening.path:
        inside = inside_along(referee, zone, token, happening.path)
        entries = sum(now and not was for was, now in pairwise(inside))
        times = sum(inside[1:]) if happening.at == "moved" else min(1, entries)
    else:
        times = int(acts_on(referee.map_index, zone, token))
    owner = context.token(zone.owner)
    due = [
        each
        for each in due
        if each.trigger and all_hold(referee, owner, each.trigger.when, each.trigger.unless, Situation(token))
    ]
    if not (times and due) or is_immune(token, owner.id, zone.ability):
        return
    if happening.at != "moved" and not _is_first_this_turn(context, key):
        return
    for ability in due:
        start_use(
            context,
            owner.id,
            _for_each_step(ability, times),
            [token.id],
            other=token.id,
            forced=True,
            free=True,
            chain=(*happening.chain, key),
        )
        advance_uses(context)


def _for_each_step(ability: Ability, times: int) -> Ability:
    """A zone that acts on movement deals its damage for each step into one of its squares, as one roll."""
    steps = tuple(
        step.model_copy(update={"damage": times_over(step.damage, times)})
        if isinstance(step, DamageStep)
        else step
        for step in ability.do
    )
    return ability.model_copy(update={"do": steps}) if times > 1 else ability


def _offered(referee: Referee, prompt: PromptQuestion) -> Ability | None:
    """Returns the ability that a prompt offers, while its owner can still use it."""
    token = referee.map.tokens.get(prompt.token or "")
    if token is None or prompt.cause != OFFERED:
        return None
    abilities = (
        each for each in referee.status(token).abilities if each.trigger and each.name == prompt.subject
    )
    return next((ability for ability in abilities if _can_take(referee, token, ability)), None)


def is_lapsed_offer(referee: Referee, prompt: PromptQuestion) -> bool:
    return prompt.cause == OFFERED and _offered(referee, prompt) is None


def offer_choices(referee: Referee, prompt: PromptQuestion) -> Iterator[ActionOption]:
    """The first answer lets the offer go by, since that is what Enter does."""
    if (ability := _offered(referee, prompt)) and prompt.token:
        damage = prompt.title.args.get("damage")
        use = partial(
            start_use,
            user_id=prompt.token,
            ability=ability,
            other=prompt.other,
            damage=damage if isinstance(damage, int) else None,
        )
        label = _("Use {ability}").format(ability=ability_name(ability, referee.rules))
        yield replace(choice(prompt, "pass", _("Let it go by"), lambda _context: None), player=prompt.token)
        yield replace(choice(prompt, "use", label, use), player=prompt.token)
