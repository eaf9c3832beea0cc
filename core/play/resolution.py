"""Runs an action, and then its consequences until nothing more follows from it."""

from collections.abc import Callable

from masume.core.model.map import Map, in_order
from masume.core.model.questions import AreaQuestion, area_of
from masume.core.model.step_result import StepResult
from masume.core.model.tokens import Token
from masume.core.play.areas import drop_the_dead, judge_totals
from masume.core.play.consequences import after_change, apply_consequences, end_unsustained
from masume.core.play.context import BOARD_DICE, ActionContext, TableDice
from masume.core.play.questions import is_open
from masume.core.play.triggers import run_triggers
from masume.core.play.uses import advance_uses
from masume.core.rules.referee import Referee
from masume.core.rules.status import Status

_MOST_PASSES = 50
"""Consequences have consequences, and house rules could make those go round for ever."""


def command(
    referee: Referee,
    act: Callable[[ActionContext], object],
    last_question: int = 0,
    table_dice: TableDice = BOARD_DICE,
) -> Callable[[Map], StepResult]:
    """Returns the map edit that runs `act` and all that follows from it."""

    def run(map_: Map) -> StepResult:
        context = ActionContext(referee, map_, last_question, table_dice)
        watched = (token for token in map_.tokens.values() if token.conditions or token.spent.struck_at)
        statuses = {token.id: context.referee.status(token) for token in watched}
        act(context)
        # A move is cut short before anybody asks whether the grab that stopped it is in reach.
        _follow_statuses(context, statuses, map_)
        for _pass in range(_MOST_PASSES):
            lines_before = len(context.map.log)
            advance_uses(context)
            run_triggers(context)
            for token in in_order({t.id: t for t in context.map.tokens.values() if _has_consequences(t)}):
                apply_consequences(context, token.id)
            end_unsustained(context)
            _follow_statuses(context, statuses, map_)
            if len(context.map.log) == lines_before and not (context.happenings or context.triggers):
                break
        _tidy_questions(context)
        return StepResult(context.map, tuple(context.walks), tuple(context.lines))

    return run


def _has_consequences(token: Token) -> bool:
    return bool(token.conditions) or token.health.dead or token.mode == "fly"


def _follow_statuses(context: ActionContext, statuses: dict[str, Status], first: Map) -> None:
    for token_id, status in statuses.items():
        if token_id in context.map.tokens:
            statuses[token_id] = after_change(context, status, first)


def _tidy_questions(context: ActionContext) -> None:
    """Withdraws the questions that have lost their point, and the areas that only those kept."""
    if moot := [each for each in context.map.questions.values() if not is_open(context.referee, each)]:
        context.remove(*moot)
    for question in context.questions(AreaQuestion):
        judge_totals(context, question)
        drop_the_dead(context, question.id)
    asked = {area_of(question) for question in context.map.questions.values()}
    if spent := [area for area in context.map.areas.values() if not area.stays and area.id not in asked]:
        context.remove(*spent)
