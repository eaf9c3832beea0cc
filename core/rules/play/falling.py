"""Falling, alone or with those that a creature carries."""

from dataclasses import replace

from masume.core.model.layers import Surface
from masume.core.model.message import Phrase
from masume.core.model.sheet import Condition, Damage
from masume.core.model.tokens import Token
from masume.core.placement.heights import LEVELS_PER_SQUARE
from masume.core.rules.play.damage import offer
from masume.core.rules.play.state import Play
from masume.core.rules.referee import Referee

FALLS = Phrase("damage.falls", "{who:token} falls {height:distance}")
FALLS_INTO_VOID = Phrase("damage.void", "{who:token} falls into the void")


def carried_by(play: Play, name: str) -> list[Token]:
    """Its riders, and theirs."""
    found = [play.token(name)]
    for beneath in found:
        found += [token for token in play.map.tokens.values() if token.mount == beneath.id]
    return found[1:]


def is_over_void(referee: Referee, token: Token) -> bool:
    ground = referee.travel(replace(token, mode="walk")).ground(token.at).surface
    return bool((ground[: token.span, : token.span] == Surface.VOID).all())


def fall(play: Play, name: str, levels: int, void: bool = False, ordered: bool = False) -> None:
    """Its riders fall with it. Nobody has said how deep the void is, so its damage is left to be typed."""
    if not (ordered or play.automates("falling")):
        return
    void = void or is_over_void(play.referee, play.token(name))
    damage = Damage() if void else play.engine.fall_damage(levels)
    prone = play.referee.rules.condition_with("lies")
    for falling in (play.token(name), *carried_by(play, name)):
        token = play.change(falling.id, elevation=0, mode="walk")
        play.log(FALLS_INTO_VOID(who=token) if void else FALLS(who=token, height=levels / LEVELS_PER_SQUARE))
        if damage and not token.health.dead:
            left = Condition(prone) if prone else None
            offer(play, token=token.id, damage=(damage,), cause="fall", condition=left)
