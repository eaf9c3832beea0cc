"""When a condition's reminder has lost its point."""

from masume.core.model.fight import Question
from masume.core.rules.play.events import HAS
from masume.core.rules.referee import Referee


def outlives_its_condition(referee: Referee, question: Question) -> bool:
    token, title = referee.map.tokens.get(question.token or ""), question.result
    if not (token and title and title.code == HAS.code):
        return False
    return str(title.args.get("condition")) not in referee.status(token).conditions
