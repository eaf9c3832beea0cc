"""This module hurts, heals, kills and revives."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.message import Message, Phrase
from masume.core.model.questions import DamageQuestion
from masume.core.model.sheet import Health
from masume.core.model.tokens import Token
from masume.core.play.context import ActionContext
from masume.core.play.damage_ruling import damage_due, damage_tags
from masume.core.play.engine import emit_event, engine_of
from masume.core.play.events import Damaged, Dropped, Recovered
from masume.core.play.happening import KILLED, Happening
from masume.core.play.hit_points import HEALED, HURT, MOST_HP, TEMPORARY, damaged, healed, recovered
from masume.core.play.reversal import Reversal, can_reverse
from masume.core.play.rolls import roll_dice, working
from masume.core.rules.factors import cause_of
from masume.core.rules.ruleset import RuleSet
from masume.core.rules.typed_damage import read_damage
from masume.core.spelling import folded

SET = Phrase("health.set", "{who:token} has {hp} HP")
SET_NAMED = Phrase("health.set-named", "{who:token} has {hp} {name:word}")
DIES = Phrase("health.dies", "{who:token} dies")
STABLE = Phrase("health.stable", "{who:token} is stable")
UNTOUCHED = Phrase("health.untouched", "Nothing touches {who:token}: {condition:term}")
UNHEALED = Phrase("health.unhealed", "No hit points are regained: {cause:message}")
REVIVED = Phrase("health.revived", "{who:token} is alive again")
REVERSED = Phrase("health.reversed", "Reversed: {line:message}")
RESTORED = Phrase("health.restored", "{who:token} is fully healed")


def is_bloodied(rules: RuleSet, token: Token) -> bool:
    """Returns whether the rule set marks the token as being at half its hit points or fewer."""
    health = token.health
    at_half = bool(health.hp and health.max_hp and health.hp <= health.max_hp // 2)
    return at_half and not health.dead and engine_of(rules).marks_bloodied


def _is_untouched(context: ActionContext, token: Token) -> bool:
    if held := context.referee.status(token).having("timeless"):
        context.log(UNTOUCHED(who=token, condition=held[0].cause))
    return bool(held)


def hurt(
    context: ActionContext,
    token_id: str,
    amount: int,
    *details: Message,
    hit: DamageQuestion | None = None,
    tags: Collection[str] = (),
) -> None:
    """Deals damage from which resistance has already come off. `tags` are the damage's, for triggers."""
    token, amount = context.token(token_id), max(0, min(amount, MOST_HP))
    if _is_untouched(context, token):
        return
    changed = replace(token, health=damaged(token.health, amount))
    line = context.record(changed, HURT(who=token), *details, total=amount)
    if not amount:
        return
    types = {*tags, *(part.type for part in hit.damage)} if hit else set(tags)
    types &= (
        set(context.referee.rules.damage_types)
        - context.referee.status(token).immunities
        - set(token.immunities)
    )
    if not types <= set(token.spent.damage_types):
        taken = tuple(sorted(types | set(token.spent.damage_types)))
        context.change(token_id, spent=replace(token.spent, damage_types=taken))
    tags = damage_tags(context.referee, hit, {*tags, *types})
    happening = Happening(
        "damaged", hit.attacker if hit else None, token_id, tags, amount, (), line, context.chain
    )
    if not token.health.dead:
        context.happenings.append(happening)
    if token.health.hp and changed.health.hp == 0:
        context.happenings.append(replace(happening, at="dropped"))
    with context.because(line):
        context.queue_trigger(token_id, "damaged")
        emit_event(context, Damaged(token, amount, hit))


def heal(context: ActionContext, token_id: str, amount: int, *details: Message) -> None:
    if _is_untouched(context, token := context.token(token_id)):
        return
    if barring := context.referee.status(token).having("no-healing"):
        context.log(UNHEALED(cause=cause_of(token, barring[0])))
        return
    health = healed(token.health, amount, context.referee.status(token).max_hp)
    _change(context, token_id, health, HEALED(who=token), *details, total=amount)


def restore(context: ActionContext, token_id: str) -> None:
    """Heals a token to its maximum, where that is known, and takes away its temporary hit points."""
    token = context.token(token_id)
    most = context.referee.status(token).max_hp if token.health.hp is not None else None
    health = replace(token.health, hp=most or token.health.hp, temp_hp=0, wounds=0)
    if health != token.health:
        _change(context, token_id, health, RESTORED(who=token))


def set_hp(context: ActionContext, token_id: str, hp: int, most: int | None = None) -> None:
    """Sets hit points.

    A maximum that nobody gave stays unknown, and one that `hp` alone exceeds is raised.
    """
    token = context.token(token_id)
    known = token.health.max_hp
    health = replace(token.health, max_hp=most or (known and max(known, hp)), wounds=0)
    hp = min(hp, context.referee.status(replace(token, health=health)).max_hp or hp)
    _change(context, token_id, replace(health, hp=hp), hit_points_line(context, token, hp))


def hit_points_line(context: ActionContext, token: Token, hp: int) -> Message:
    called, secret = context.referee.rules.sheet.hp, token.side != "party"
    if called:
        return SET_NAMED(who=token, hp=hp, name=called, secret=secret)
    return SET(who=token, hp=hp, secret=secret)


def _change(
    context: ActionContext,
    token_id: str,
    health: Health,
    line: Message,
    *details: Message,
    total: int | None = None,
) -> None:
    """Changes health, with whatever follows from leaving 0 hit points or from reaching them."""
    token = context.token(token_id)
    rises = token.health.hp == 0 and bool(health.hp)
    changed = replace(token, health=recovered(health) if rises else health)
    with context.because(context.record(changed, line, *details, total=total)):
        if rises:
            emit_event(context, Recovered(token_id))
        elif health.hp == 0 != token.health.hp:
            _note_drop(context, token_id)
            emit_event(context, Dropped(token_id))


def die(context: ActionContext, token_id: str) -> None:
    token = context.token(token_id)
    line = context.record(replace(token, health=replace(token.health, dead=True)), DIES(who=token))
    if token.health.hp != 0 and not token.health.dead:
        with context.because(line):
            _note_drop(context, token_id, KILLED)


def _note_drop(context: ActionContext, token_id: str, *tags: str) -> None:
    happening = Happening(
        "dropped", to=token_id, tags=frozenset(tags), line=context.cause, chain=context.chain
    )
    context.happenings.append(happening)


def revive(context: ActionContext, token_id: str) -> None:
    """It keeps its hit points: at 0 it is merely stable."""
    token = context.token(token_id)
    if (fatal := context.referee.status(token).having("dead")) and context.automates("dying"):
        text = _("{name} would die again of “{condition}”. Change or remove that first.")
        raise Refusal(text.format(name=token.label, condition=context.referee.rules.term(fatal[0].name)))
    health = replace(recovered(token.health), stable=token.health.hp == 0)
    with context.because(context.record(replace(token, health=health), REVIVED(who=token))):
        if health.stable:
            emit_event(context, Dropped(token_id))


def stabilise(context: ActionContext, token_id: str) -> None:
    token = context.token(token_id)
    health = replace(token.health, stable=True, successes=0, failures=0)
    context.record(replace(token, health=health), STABLE(who=token))


def sign_of(text: str) -> str:
    """A Japanese input method gives "ー" for the minus key. Further on it is a vowel, as in サンダー."""
    return folded(text.strip()[:1]).replace("−", "-").replace("ー", "-")


def adjust(
    context: ActionContext, token_ids: Sequence[str], text: str, hit: DamageQuestion | None = None
) -> None:
    """Applies what the GM typed: `-7`, `-2d6 fire`, `+5`, `t8` for temporary HP, or `12` or `12/20` to set.

    `hit` is the attack whose damage this is.
    """
    text = text.strip()
    if exact := re.fullmatch(r"[=＝]?\s*(\d{1,6})\s*(?:[/／]\s*(\d{1,6}))?", text):
        for token_id in token_ids:
            set_hp(context, token_id, int(exact[1]), int(exact[2]) if exact[2] else None)
        return
    sign = sign_of(text)
    parts = read_damage(context.referee.rules, text[1:]) if sign in ("-", "+", "t") else ()
    if not (parts and all(part.dice for part in parts)):
        raise Refusal(
            _("Type -7 to hurt, +5 to heal, t8 for temporary HP, or 12/20 to set the hit points."), "bad-dice"
        )
    rolls = roll_dice(context, [part.dice for part in parts])
    amounts = tuple(min(max(0, rolled.total), MOST_HP) for rolled in rolls)
    amount, details = min(sum(amounts), MOST_HP), [working(rolled) for rolled in rolls if rolled.faces]
    for token in map(context.token, token_ids):
        if sign == "+":
            heal(context, token.id, amount, *details)
        elif sign == "-":
            # A bare number is the GM's last word; a typed one asks the board to apply resistances.
            typed = DamageQuestion(target=token.id, damage=parts, amounts=amounts)
            taken, why = damage_due(context.referee, typed) if any(p.type for p in parts) else (amount, [])
            why = why[1:] if len(parts) == 1 else why
            hurt(context, token.id, taken, *details, *why, hit=hit, tags={part.type for part in parts})
        else:
            changed = replace(token, health=replace(token.health, temp_hp=amount))
            context.record(changed, TEMPORARY(who=token), *details, total=amount)


def reverse(context: ActionContext, entry_id: str) -> None:
    """Reverses a log line with what it brought about: a death, unconsciousness, lost concentration."""
    entry = context.map.log.get(entry_id)
    if not (entry and entry.outcome and can_reverse(context.map, entry)):
        raise Refusal(_("That line cannot be reversed."))
    context.log(REVERSED(line=entry.message), total=entry.total)
    reversal, token = Reversal(context), context.token(entry.outcome.token)
    if entry.message.code == DIES.code and token.health.dead and not reversal.died_since(entry):
        # The damage stands, so the creature is spared, not left on its feet at 0 hit points.
        with context.because(entry.cause):
            revive(context, token.id)
    reversal.undo(entry)
