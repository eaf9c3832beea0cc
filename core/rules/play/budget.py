"""What a token has left of its turn. Outside a fight nothing is spent."""

from dataclasses import dataclass, replace

from masume.core.model.map import Map
from masume.core.model.message import Phrase
from masume.core.model.sheet import Condition, End
from masume.core.model.tokens import SIZES, Token
from masume.core.rules.play.conditions import add_condition, remove_condition
from masume.core.rules.play.state import Play
from masume.core.rules.referee import Referee

MANOEUVRE = Phrase("turn.manoeuvre", "{who:token}: {manoeuvre:term}")


def is_fighting(map_: Map, token: Token) -> bool:
    return bool(map_.fight and map_.fight.round and map_.fight.place_of(token.id))


def is_active(map_: Map, token: Token) -> bool:
    return bool(map_.fight and map_.fight.current and token.id in map_.fight.current.tokens)


def is_spending(map_: Map, token: Token) -> bool:
    """Whether its moves are counted: only on its own turn, so that the GM can tidy others freely."""
    return is_active(map_, token) and "spending" not in map_.options.manual


def victims(referee: Referee, holder: Token) -> list[Token]:
    """Those that it has grappled, and drags along."""
    if "grapples" in referee.map.options.manual:
        return []
    afflicted = (token for token in referee.map.tokens.values() if token.conditions)
    return [token for token in afflicted if holder.id in referee.status(token).sources("held-by-source")]


@dataclass(frozen=True)
class Budget:
    """In movement points."""

    move: float
    """One whole move."""
    left: float
    spent: float
    dash: str | None
    """The manoeuvre that would give it another move, if it still has the action for one."""

    @property
    def with_dash(self) -> float:
        return self.left + (self.move if self.dash else 0)


def budget(referee: Referee, token: Token) -> Budget:
    map_, rules, status = referee.map, referee.rules, referee.status(token)
    move = 0 if referee.is_surprised(token) else status.points
    if any(SIZES.index(token.size) - SIZES.index(victim.size) < 2 for victim in victims(referee, token)):
        move = move // 1 / 2
    spent, used = (token.spent.movement, token.spent.actions) if is_spending(map_, token) else (0, ())
    moves = 1 + sum(rules.manoeuvres[name].moves for name in used if name in rules.manoeuvres)
    counted = spent // 1 if referee.board.diagonal == "alternating" else spent
    dashes = (name for name, each in rules.manoeuvres.items() if each.moves and each.spends not in used)
    return Budget(move, max(0, move * moves - counted), spent, next(dashes, None) if status.can_act else None)


def spend_movement(play: Play, name: str, points: float) -> None:
    token = play.token(name)
    if is_spending(play.map, token):
        play.change(name, spent=replace(token.spent, movement=token.spent.movement + points))


def spend(play: Play, name: str, *actions: str | None) -> None:
    """An action is noted as often as it is spent: whether a second attack is allowed is the GM's business."""
    token = play.token(name)
    if is_fighting(play.map, token) and play.automates("spending"):
        play.change(name, spent=replace(token.spent, actions=(*token.spent.actions, *filter(None, actions))))


def toggle_action(play: Play, name: str, action: str) -> None:
    """Spend an action or a manoeuvre, or give it back with the action that it took."""
    token, manoeuvre = play.token(name), play.referee.rules.manoeuvres.get(action)
    if action in token.spent.actions:
        kept = [each for each in token.spent.actions if each != action]
        if manoeuvre and manoeuvre.spends in kept:
            kept.remove(manoeuvre.spends)
        play.change(name, spent=replace(token.spent, actions=tuple(kept)))
        if manoeuvre and manoeuvre.condition:
            remove_condition(play, name, Condition(manoeuvre.condition))
        return
    taken = (manoeuvre.spends, action) if manoeuvre else (action,)
    play.change(name, spent=replace(token.spent, actions=(*token.spent.actions, *taken)))
    if manoeuvre and manoeuvre.condition:
        add_condition(play, name, Condition(manoeuvre.condition, end=End("turn-start", name)))
    elif manoeuvre:
        play.log(MANOEUVRE(who=token, manoeuvre=action))
