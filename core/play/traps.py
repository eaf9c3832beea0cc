"""Finds the trap that a move springs, and tells the GM."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from masume.core.model.edited import matching
from masume.core.model.features import Feature
from masume.core.model.floors import all_floors, floor_at
from masume.core.model.grid import Rect
from masume.core.model.map import Map, in_order
from masume.core.model.message import Phrase
from masume.core.model.tokens import Token
from masume.core.placement.positions import (
    Position,
    Waypoint,
    as_told,
    positions_along,
)
from masume.core.play.context import ActionContext
from masume.core.play.prompts import TEXT, prompt
from masume.core.rules.referee import Referee

SPRINGS = Phrase("trap.springs", "{who:token} springs a trap at {at:square}")
AHEAD = Phrase("trap.ahead", "It stops on the trap at {at:square}")

SPRUNG = "sprung-trap"
"""This is the cause of the prompt. `at` is where the move was going, and `subject` is the trap's id, after
its floor's on a map with floors.
"""


class Sprung(NamedTuple):
    """A move springs this trap."""

    trap: Feature
    steps: int
    """This many steps bring the creature onto the trap."""
    floor: int


def first_trap(referee: Referee, token: Token, path: Sequence[Waypoint], span: int) -> Sprung | None:
    """Returns the first trap on a path, after its start.

    A flyer springs none, and none springs that is stood on.
    """
    if referee.status(token).flying or referee.mover(token).mode == "fly":
        return None
    places = positions_along(path, token.floor)
    floors = {floor: referee.map_index.on(floor).map for floor in {place.floor for place in places}}
    traps = {
        floor: in_order({each.id: each for each in matching(map_.features, _is_trap)})
        for floor, map_ in floors.items()
    }
    for steps, (left, place) in enumerate(pairwise(places), 1):
        for trap in traps[place.floor]:
            was_on_it = left.floor == place.floor and Rect(*left.at, span, span).overlaps(trap.footprint)
            entered = Rect(*place.at, span, span).overlaps(trap.footprint) and not was_on_it
            others = (each for each in floors[place.floor].tokens.values() if each.id != token.id)
            if entered and not any(_stands_on(referee, other, trap) for other in others):
                return Sprung(trap, steps, place.floor)
    return None


def _is_trap(feature: Feature) -> bool:
    return feature.prop == "trap"


def _stands_on(referee: Referee, token: Token, trap: Feature) -> bool:
    if not token.footprint.overlaps(trap.footprint) or token.mount or token.hidden:
        return False
    status = referee.status(token)
    return not (status.flying or status.unplaced)


def spring(context: ActionContext, token_id: str, sprung: Sprung, goal: Position | None = None) -> None:
    """A secret trap stays a secret, on the board and in the log, until the GM shows it."""
    token, trap = context.token(token_id), sprung.trap
    line = SPRINGS(who=token, at=as_told(Position(*trap.at, sprung.floor), token.floor), secret=trap.secret)
    notes = [TEXT(text=trap.text, secret=True)] if trap.text.strip() else []
    context.log(line, *notes)
    subject = f"{floor_at(context.map, sprung.floor).id}:{trap.id}" if context.map.floors else trap.id
    at, floor = (goal.at, goal.floor) if goal else (None, 0)
    prompt(context, SPRUNG, token, line, *notes, subject=subject, at=at, floor=floor)


def sprung_trap(map_: Map, subject: str) -> tuple[int, Feature] | None:
    """Returns the floor and the trap that a prompt is about, if it is still there."""
    for number, floor in enumerate(all_floors(map_)):
        named = subject.startswith(f"{floor.id}:")
        if (named or not number) and (trap := floor.features.get(subject.removeprefix(f"{floor.id}:"))):
            return number, trap
    return None
