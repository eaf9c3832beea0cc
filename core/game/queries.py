"""Answers the queries of `masume query` and `masume play`. They read the map and change nothing."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from masume.core.formats.native.items import to_json
from masume.core.formats.parsing import validate
from masume.core.formats.part import Distance, FloorNumber, Id, Integer, Part, Slug
from masume.core.game.action import check_floor, find_token
from masume.core.game.open_questions import open_questions
from masume.core.model.abilities import Ability
from masume.core.model.message import Message
from masume.core.model.sheet import Attack, AttackKind
from masume.core.model.tokens import Token
from masume.core.placement.floor_views import views_of_other_floors
from masume.core.placement.movement import reachable_by_floor, route
from masume.core.placement.view import view
from masume.core.play.abilities import abilities_of, common_abilities, use_name
from masume.core.play.attack_ruling import rule_on
from masume.core.play.counters import counters_of
from masume.core.play.engine import engine_of
from masume.core.play.use_rulings import is_ready
from masume.core.rules.ability_text import describe_ability
from masume.core.rules.action_economy import is_active
from masume.core.rules.built_in_creatures import english_names
from masume.core.rules.narrator import Narrator
from masume.core.rules.referee import Referee

QueryAnswer = dict[str, Any]


class _Ask(Part):
    ask: Annotated[
        Literal["sight", "view", "move", "range", "status", "attack", "abilities", "library", "questions"],
        Slug,
    ]


class _Query(_Ask):
    """A misspelt key would give a wrong answer in silence, so none is allowed."""

    model_config = ConfigDict(extra="forbid")


class _Pair(_Query):
    viewer: Id = Field(alias="from")
    to: Id
    attack: Annotated[AttackKind, Slug] = "ranged"


class _One(_Query):
    token: Id


class _View(_One):
    radius: Distance | None = None


class _Move(_One):
    to: tuple[Integer, Integer]
    floor: FloorNumber | None = None


def answer(referee: Referee, data: Any) -> QueryAnswer:
    """Returns the JSON answer to a query, or refuses a bad one."""
    ask = validate(_Ask, data).ask
    found = {
        "sight": _sight,
        "view": _view,
        "move": _move,
        "range": _range,
        "status": _status,
        "attack": _attack,
        "abilities": _abilities,
        "library": _library,
        "questions": _questions,
    }
    result: QueryAnswer = to_json(found[ask](referee, data))
    return result


def queried_token(referee: Referee, data: Any) -> Token:
    """Returns the token that a query about one token names, or refuses."""
    return find_token(referee.map, validate(_One, {key: data[key] for key in ("ask", "token")}).token)


def queried_floor(referee: Referee, data: Any) -> int:
    """Returns the floor of the goal of a `move` query, or refuses."""
    query = validate(_Move, data)
    return (
        find_token(referee.map, query.token).floor
        if query.floor is None
        else check_floor(referee.map, query.floor)
    )


def message_json(narrator: Narrator, message: Message) -> dict[str, Any]:
    """Returns a reason or a log line as its code, its arguments and its text."""
    return {"code": message.code, "args": dict(message.args), "text": narrator.say(message)}


def _reason(referee: Referee, message: Message) -> QueryAnswer:
    return message_json(Narrator(referee.map), message)


def _sight(referee: Referee, data: Any) -> QueryAnswer:
    query = validate(_Pair, data)
    seen = referee.sight(
        find_token(referee.map, query.viewer), find_token(referee.map, query.to), query.attack
    )
    return {
        "visible": seen.visible,
        "cover": seen.cover,
        "hard": seen.hard,
        "distance": seen.distance,
        "squares": seen.squares,
        "reasons": [_reason(referee, reason) for reason in seen.reasons],
    }


def _view(referee: Referee, data: Any) -> QueryAnswer:
    query = validate(_View, data)
    token = find_token(referee.map, query.token)
    index, prone = referee.map_index, bool(referee.prone(token))
    views = views_of_other_floors(index, token, query.radius, prone)
    views[token.floor] = view(index, token.footprint, query.radius, token, prone)
    return _by_floor(referee, token, {floor: seen.squares() for floor, seen in views.items()})


def _by_floor(referee: Referee, token: Token, squares: Mapping[int, Sequence[object]]) -> QueryAnswer:
    """Returns the squares of a token's own floor and, on a map with floors, those of each other."""
    if not referee.map.floors:
        return {"squares": squares[0]}
    others = [
        {"floor": floor, "squares": squares[floor]}
        for floor in sorted(squares)
        if floor != token.floor and squares[floor]
    ]
    return {"squares": squares[token.floor], "floor": token.floor, "other_floors": others}


def _move(referee: Referee, data: Any) -> QueryAnswer:
    query = validate(_Move, data)
    token = find_token(referee.map, query.token)
    found = route(referee.travel(token), (*query.to, queried_floor(referee, data)))
    if found.stop:
        stop = _reason(referee, found.stop)
        return {
            "cost": None,
            "path": [],
            "reason": stop["text"],
            "code": stop["code"],
            "barred": found.barred,
        }
    steps = [
        {"to": step.to, "cost": step.cost, "reasons": [_reason(referee, reason) for reason in step.reasons]}
        for step in found.steps
    ]
    if not referee.map.floors:
        return {"cost": found.cost, "path": found.path, "steps": steps}
    floors = [place.floor for place in found.positions]
    steps = [{**step, "floor": floor} for step, floor in zip(steps, floors[1:], strict=True)]
    return {"cost": found.cost, "path": found.path, "floors": floors, "steps": steps}


def _points(referee: Referee, token: Token) -> float:
    """Returns the points of one move. Where it stands may leave it only a kind of move that is barred."""
    rules, status = referee.rules, referee.status(token)
    kinds = (
        kind for name in engine_of(rules).moves(referee, token) for kind in rules.manoeuvres[name].spends
    )
    return 0 if rules.moves_take_actions and all(map(status.barring, kinds)) else status.points


def _range(referee: Referee, data: Any) -> QueryAnswer:
    token = find_token(referee.map, validate(_One, data).token)
    floors = reachable_by_floor(referee.travel(token), _points(referee, token))
    floors[token.floor].setdefault(token.at, 0.0)
    rows = {
        floor: [[x, y, costs[x, y]] for x, y in sorted(costs, key=lambda at: at[::-1])]
        for floor, costs in floors.items()
    }
    return _by_floor(referee, token, rows)


def _status(referee: Referee, data: Any) -> QueryAnswer:
    token = find_token(referee.map, validate(_One, data).token)
    status, fight = referee.status(token), referee.map.fight
    slot = fight.slot_of(token.id) if fight else None
    return {
        "conditions": sorted(status.conditions),
        "points": _points(referee, token),
        "hp": token.health.hp,
        "max_hp": status.max_hp,
        "at": token.at,
        "floor": token.floor,
        "slot": slot.id if slot else None,
        "active": is_active(referee.map, token),
    }


def _abilities(referee: Referee, data: Any) -> QueryAnswer:
    token = find_token(referee.map, validate(_One, data).token)

    def entry(ability: Ability) -> QueryAnswer:
        return {
            "name": use_name(ability),
            "kind": ability.listed_kind,
            "ready": is_ready(referee, token, ability),
            "runs": ability.runs,
            "text": describe_ability(ability, referee.rules, token).text,
        }

    return {
        "abilities": [entry(each) for each in abilities_of(referee, token)],
        "common": [entry(each) for each in common_abilities(referee)],
        "counters": {
            each.key: {"left": each.left, "most": each.most} for each in counters_of(referee, token)
        },
    }


def _library(referee: Referee, data: Any) -> QueryAnswer:
    validate(_Query, data)
    return {"entries": english_names(referee.rules.based_on)}


def _questions(referee: Referee, data: Any) -> QueryAnswer:
    validate(_Query, data)
    return {"questions": [question.to_json() for question in open_questions(referee)]}


def _attack(referee: Referee, data: Any) -> QueryAnswer:
    query = validate(_Pair, data)
    ruling = rule_on(
        referee,
        find_token(referee.map, query.viewer),
        find_token(referee.map, query.to),
        Attack(kind=query.attack),
    )
    odds = ruling.odds
    return {
        "allowed": odds.allowed,
        "roll": odds.roll,
        "net": odds.to_roll - odds.to_defence,
        "damage": odds.to_damage,
        "reasons": [_reason(referee, reason) for reason in odds.reasons],
    }
