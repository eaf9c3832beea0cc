"""Putting conditions on tokens, and taking them off."""

from dataclasses import replace

from masume.core.model.map import Map
from masume.core.model.message import Message, Phrase
from masume.core.model.sheet import Condition, End
from masume.core.model.tokens import Token
from masume.core.rules.effects import Trait
from masume.core.rules.play.state import Play
from masume.core.rules.referee import Referee

GAINS = Phrase("condition.gains", "{who:token} is {condition:term}")
LOSES = Phrase("condition.loses", "{who:token} is no longer {condition:term}")
IMMUNE = Phrase("condition.immune", "{who:token} is immune: not {condition:term}")
SOURCE = Phrase("condition.source", "From {who:token}")
ATTENTION = Phrase("condition.attention", "{who:token} holds its attention")
LEVEL = Phrase("condition.level", "Level {level}")
ONGOING = Phrase("condition.ongoing", "{dice} {type:term} damage as each turn starts")
_ENDS = {
    "turn-start": Phrase("end.turn-start", "Until the next turn of {who:token} starts"),
    "turn-end": Phrase("end.turn-end", "Until the next turn of {who:token} ends"),
    "concentration": Phrase("end.concentration", "While {who:token} concentrates"),
}
END_ROUNDS = Phrase("end.rounds", "Rounds left: {rounds}")
END_SAVE = Phrase("end.save", "Until it saves, as its turn ends")
END_SAVE_DC = Phrase("end.save-dc", "Until it makes a DC {dc} {ability:term} save, as its turn ends")
END_ENCOUNTER = Phrase("end.encounter", "Until the fight ends")


def describe_end(map_: Map, end: End) -> list[Message]:
    if end.kind in _ENDS and end.token and end.token in map_.tokens:
        return [_ENDS[end.kind](who=map_.tokens[end.token])]
    if end.kind == "save":
        return [END_SAVE_DC(dc=end.dc, ability=end.ability) if end.dc and end.ability else END_SAVE()]
    if end.kind == "rounds":
        return [END_ROUNDS(rounds=end.rounds)]
    return [END_ENCOUNTER()] if end.kind == "encounter" else []


def describe(map_: Map, condition: Condition) -> list[Message]:
    """Its level, source, damage and end."""
    lines = [LEVEL(level=condition.level)] if condition.level > 1 else []
    if condition.source and condition.source in map_.tokens:
        lines.append(SOURCE(who=map_.tokens[condition.source]))
    if condition.attention in map_.tokens and condition.attention:
        lines.append(ATTENTION(who=map_.tokens[condition.attention]))
    if condition.ongoing:
        lines.append(ONGOING(dice=condition.ongoing.dice, type=condition.ongoing.type))
    return lines + describe_end(map_, condition.end)


def anchored(play: Play, end: End, source: str | None, bearer: str | None) -> End:
    """Say whose turn counts or who concentrates, where the GM did not; and make that one concentrate."""
    if end.kind == "rounds" and not end.token:
        now = play.map.fight and play.map.fight.current
        return replace(end, token=now.tokens[0] if now and now.tokens else bearer)
    if end.kind in _ENDS:
        end = replace(end, token=end.token or source or bearer)
    name = play.referee.rules.condition_with("concentrates")
    if end.kind == "concentration" and name and end.token in play.map.tokens and end.token:
        caster = play.token(end.token)
        if not play.referee.status(caster).having("concentrates"):
            play.record(having(caster, Condition(name)), GAINS(who=caster, condition=name))
    return end


def add_condition(play: Play, name: str, condition: Condition) -> None:
    """It replaces one of the same name and source. Without an end of its own it takes its rule's."""
    token, rule = play.token(name), play.referee.rules.conditions.get(condition.name)
    status, known_as = play.referee.status(token), {condition.name, *(rule.tags if rule else ())}
    stopped = status.having("timeless") and not (rule and rule.gives("timeless"))
    if condition.ongoing and condition.ongoing.type in status.immunities and play.automates("resistance"):
        # What a condition shields it from would only lie paused, and start when that one ends.
        known_as |= set() if rule else {condition.ongoing.type}
        condition = replace(condition, ongoing=None)
    if stopped or (known_as & {*token.immunities, *status.immunities} and play.automates("resistance")):
        play.log(IMMUNE(who=token, condition=condition.name))
        return
    if rule and rule.follows == "flying":
        play.log(GAINS(who=play.change(name, mode="fly"), condition=condition.name))
        return
    end = rule.usual_end if rule and condition.end == End() else condition.end
    condition = replace(condition, end=anchored(play, end, condition.source, name))
    token = play.token(name)
    if rule and rule.single:
        token = replace(
            token, conditions=tuple(each for each in token.conditions if each.name != condition.name)
        )
    line = play.record(
        having(token, condition), GAINS(who=token, condition=condition.name), *describe(play.map, condition)
    )
    with play.because(line):
        play.befall(name, f"gained {condition.name}")
        play.engine.after_condition(play, name, condition)


def change_condition(play: Play, name: str, condition: Condition) -> None:
    """In place, and without a line: its end has run on, or the like."""
    held = play.token(name).conditions
    play.change(name, conditions=tuple(condition if is_same(each, condition) else each for each in held))


def with_trait(referee: Referee, token: Token, trait: Trait) -> list[Condition]:
    """Those put on it that give this trait, themselves or by what they imply."""
    causes = {held.cause for held in referee.status(token).having(trait)}
    return [condition for condition in token.conditions if condition.name in causes]


def having(token: Token, condition: Condition) -> Token:
    others = (each for each in token.conditions if not is_same(each, condition))
    return replace(token, conditions=(*others, condition))


def is_same(one: Condition, other: Condition) -> bool:
    """Whether two are one condition, perhaps at different moments of its run."""
    return (one.name, one.source) == (other.name, other.source)


def remove_condition(play: Play, name: str, condition: Condition, *why: Message) -> None:
    """What it leaves behind stays: the unconscious wake up prone."""
    token, rule = play.token(name), play.referee.rules.conditions.get(condition.name)
    kept = [each for each in token.conditions if not is_same(each, condition)]
    if len(kept) < len(token.conditions):
        needless = {*token.immunities, *(each.name for each in kept)}
        kept += [Condition(left) for left in (rule.leaves if rule else ()) if left not in needless]
        play.record(replace(token, conditions=tuple(kept)), LOSES(who=token, condition=condition.name), *why)


def end_concentration(play: Play, name: str, *why: Message) -> None:
    token = play.token(name)
    held = {each.name for each in play.referee.status(token).having("concentrates")}
    for condition in token.conditions:
        if condition.name in held:
            remove_condition(play, name, condition, *why)
