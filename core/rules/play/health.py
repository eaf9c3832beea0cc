"""Hit points: hurting, healing, and reversing a line of the log."""

import re
import unicodedata
from dataclasses import replace
from typing import Any

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.map import in_order
from masume.core.model.message import LogEntry, Message, Phrase
from masume.core.model.sheet import Health
from masume.core.rules.play.conditions import is_same
from masume.core.rules.play.state import Play
from masume.core.rules.play.throws import roll, working

HURT = Phrase("health.hurt", "{who:token} takes damage")
HEALED = Phrase("health.healed", "{who:token} is healed")
SET = Phrase("health.set", "{who:token} has {hp} HP")
TEMPORARY = Phrase("health.temporary", "{who:token} gains temporary HP")
DIES = Phrase("health.dies", "{who:token} dies")
STABLE = Phrase("health.stable", "{who:token} is stable")
REVIVED = Phrase("health.revived", "{who:token} is alive again")
REVERSED = Phrase("health.reversed", "Reversed: {line:message}")

_MOST = 1_000_000
_TALLIES = ("temp_hp", "wounds", "successes", "failures")


def hurt(play: Play, name: str, amount: int, *details: Message, critical: bool = False) -> None:
    token = play.token(name)
    health, amount = token.health, max(0, min(amount, _MOST))
    soaked = min(amount, health.temp_hp)
    health = replace(health, temp_hp=health.temp_hp - soaked)
    if health.hp is None:
        health = replace(health, wounds=min(_MOST, health.wounds + amount - soaked))
    else:
        health = replace(health, hp=max(0, health.hp - amount + soaked))
    with play.reversible(name, HURT(who=token), *details, figure=amount):
        play.change(name, health=health)
        if amount:
            play.engine.after_damage(play, token, amount, critical)


def heal(play: Play, name: str, amount: int, *details: Message) -> None:
    token = play.token(name)
    with play.reversible(name, HEALED(who=token), *details, figure=amount):
        if token.health.hp is None:
            play.change(name, health=replace(token.health, wounds=max(0, token.health.wounds - amount)))
        else:
            _set_hp(play, name, token.health.hp + amount)


def _set_hp(play: Play, name: str, hp: int) -> None:
    token = play.token(name)
    hp = max(0, min(hp, play.referee.status(token).max_hp or _MOST))
    if hp and token.health.hp == 0:
        health = replace(token.health, hp=hp, dead=False, stable=False, successes=0, failures=0)
        play.engine.after_recovery(play, play.change(name, health=health))
    else:
        play.change(name, health=replace(token.health, hp=hp))


def die(play: Play, name: str) -> None:
    token = play.token(name)
    with play.reversible(name, DIES(who=token)):
        play.change(name, health=replace(token.health, dead=True))


def revive(play: Play, name: str) -> None:
    """It keeps its hit points: at 0 it is merely stable."""
    token = play.token(name)
    with play.reversible(name, REVIVED(who=token)):
        stable = token.health.hp == 0
        play.change(name, health=replace(token.health, dead=False, stable=stable, successes=0, failures=0))


def stabilise(play: Play, name: str) -> None:
    token = play.token(name)
    with play.reversible(name, STABLE(who=token)):
        play.change(name, health=replace(token.health, stable=True, successes=0, failures=0))


def adjust(play: Play, names: list[str], text: str) -> None:
    """What the GM typed: `-7`, `-2d6 fire`, `+5`, `t8` for temporary HP, `12` or `12/20` to set."""
    text = unicodedata.normalize("NFKC", text).strip().translate({ord("−"): "-", ord("ー"): "-"})
    if exact := re.fullmatch(r"=?\s*(\d{1,6})\s*(?:/\s*(\d{1,6}))?", text):
        for name in names:
            _set_health(play, name, int(exact[1]), int(exact[2]) if exact[2] else None)
        return
    if text[:1].lower() not in ("-", "+", "t") or len(text) < 2:
        raise Refusal(_("Type -7 to hurt, +5 to heal, t8 for temporary HP, or 12/20 to set the hit points."))
    rolled = roll(play, [text[1:].strip()])[0]
    amount, details = min(max(0, rolled.total), _MOST), [working(rolled)] if rolled.faces else []
    rules, typed = play.referee.rules, rolled.comment.casefold()
    kind = next((kind for kind in rules.damage_types if typed in (kind, rules.term(kind).casefold())), "")
    if typed and not kind:
        raise Refusal(_("“{name}” is not a type of damage.").format(name=rolled.comment))
    for token in map(play.token, names):
        if text[0] == "+":
            heal(play, token.id, amount, *details)
        elif text[0] == "-":
            # A bare number is the GM's last word; a typed one asks the board to apply resistances.
            due, why = play.engine.adjust_damage(play.referee, token, amount, kind) if kind else (amount, [])
            hurt(play, token.id, due, *details, *why)
        else:
            with play.reversible(token.id, TEMPORARY(who=token), *details, figure=amount):
                play.change(token.id, health=replace(token.health, temp_hp=amount))


def _set_health(play: Play, name: str, hp: int, most: int | None) -> None:
    token = play.token(name)
    with play.reversible(name, SET(who=token, hp=hp)):
        play.change(
            name, health=replace(token.health, max_hp=max(hp, most or token.health.max_hp or 0), wounds=0)
        )
        _set_hp(play, name, hp)


def reverse(play: Play, entry_id: str) -> None:
    """Take back what one earlier line did, and leave what has happened since."""
    entry = play.map.log[entry_id]
    outcome = entry.outcome
    if not outcome or entry.reversed or outcome.token not in play.map.tokens:
        raise Refusal(_("That line cannot be reversed."))
    name = outcome.token
    play.put(replace(entry, reversed=True))
    play.log(REVERSED(line=entry.message, secret=entry.message.audience == "gm"), figure=entry.figure)
    kept = [c for c in play.token(name).conditions if not any(is_same(c, each) for each in outcome.added)]
    kept += [each for each in outcome.removed if not any(is_same(c, each) for c in kept)]
    health = play.change(name, conditions=tuple(kept)).health
    before, after = outcome.before, outcome.after
    if not before or not after:
        return
    if health == after:
        play.change(name, health=before)
        return
    undone: dict[str, Any] = {
        key: max(0, getattr(health, key) + getattr(before, key) - getattr(after, key)) for key in _TALLIES
    }
    dead = health.dead if before.dead == after.dead else before.dead
    play.change(name, health=replace(health, dead=dead, **undone))
    if health.hp is not None and before.hp is not None and after.hp is not None:
        change = before.hp - after.hp
        _set_hp(
            play, name, health.hp + (max(0, change - _overkill_since(play, entry)) if change > 0 else change)
        )


def _overkill_since(play: Play, entry: LogEntry) -> int:
    """The later damage that found no hit points left to take, and so would have taken these."""
    entries, lost = in_order(play.map.log), 0
    for later in entries[[each.id for each in entries].index(entry.id) + 1 :]:
        outcome = later.outcome
        if not (outcome and entry.outcome and outcome.token == entry.outcome.token) or later.reversed:
            continue
        if later.message.code == HURT.code and outcome.before and outcome.after:
            lost += (later.figure or 0) - _pool(outcome.before) + _pool(outcome.after)
    return lost


def _pool(health: Health) -> int:
    return (health.hp or 0) + health.temp_hp
