"""Answers the lines of `masume play`. Each is a query, or an action that the GM submits."""

from collections.abc import Callable
from functools import partial
from typing import Any

from masume.core.errors import Refusal
from masume.core.game.action import GM, AnyAction
from masume.core.game.action_types import read_action
from masume.core.game.game import Game, Refused
from masume.core.game.open_questions import open_questions
from masume.core.game.queries import answer, message_json
from masume.core.i18n import _
from masume.core.model.message import LogEntry
from masume.core.rules.narrator import Narrator


def answer_line(game: Game, data: Any) -> dict[str, Any]:
    """Returns the JSON answer to one line, which has been read as JSON."""
    return answer_with(data, partial(answer, game.document.referee), partial(_submit, game))


def answer_with(
    data: Any, query: Callable[[Any], dict[str, Any]], submit: Callable[[AnyAction], dict[str, Any]]
) -> dict[str, Any]:
    """Hands a line to the call that answers its kind, and words any refusal as JSON."""
    if not isinstance(data, dict) or ("do" in data) == ("ask" in data):
        return line_refused(Refusal(_("A line must be an object with either “do” or “ask”.")))
    if "ask" in data:
        try:
            return query(data)
        except Refusal as refusal:
            return line_refused(refusal, "bad-query")
    try:
        return submit(read_action(data))
    except Refusal as refusal:
        return action_refused(refusal.code, str(refusal))


def _submit(game: Game, action: AnyAction) -> dict[str, Any]:
    result = game.submit(GM, action)
    if isinstance(result, Refused):
        return action_refused(result.code, result.reason)
    referee = game.document.referee
    narrator = Narrator(referee.map)
    return {
        "ok": True,
        "log": [log_line_json(narrator, entry) for entry in result.log],
        "questions": [question.to_json() for question in open_questions(referee)],
        "added": list(result.new_token_ids),
    }


def line_refused(refusal: Refusal, code: str = "bad-line") -> dict[str, Any]:
    """Returns the answer to a line that is no action. It also has the `error` that `masume query` gives."""
    return {**action_refused(code, str(refusal)), "error": str(refusal)}


def action_refused(code: str, reason: str) -> dict[str, Any]:
    return {"ok": False, "code": code, "reason": reason}


def log_line_json(narrator: Narrator, entry: LogEntry) -> dict[str, Any]:
    return {
        "id": entry.id,
        **message_json(narrator, entry.message),
        "total": entry.total,
        "details": [message_json(narrator, detail) for detail in entry.details],
    }
