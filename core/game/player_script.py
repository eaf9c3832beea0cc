"""Answers the lines of `masume play --as`, with the rights and the knowledge of one token's player."""

from dataclasses import replace
from itertools import count
from typing import Any

from masume.core.errors import Refusal
from masume.core.game.action import AnyAction, Player, find_token
from masume.core.game.attack_actions import TakeOption
from masume.core.game.game import Game, Refused
from masume.core.game.open_questions import AnswerQuestion
from masume.core.game.player.known_map import KnownMap
from masume.core.game.player.log import latest_lines, own_action_lines
from masume.core.game.player.moves import NO_KNOWN_WAY
from masume.core.game.player.questions import PlayerQuestions
from masume.core.game.queries import QueryAnswer, answer, queried_floor, queried_token
from masume.core.game.question_actions import QuestionAction
from masume.core.game.script import action_refused, answer_with, log_line_json
from masume.core.game.turn_actions import RollInitiative, StepIn
from masume.core.i18n import _
from masume.core.model.message import LogEntry
from masume.core.rules.narrator import Narrator
from masume.core.spelling import slug
from masume.core.vision.players_copy import shows_moves


class PlayerScript:
    """This class plays one token by script. Its ids of questions and log lines count no secret ones."""

    def __init__(self, game: Game, token_id: str) -> None:
        map_ = game.document.settled
        self._game, self._player = game, Player(find_token(map_, token_id).id)
        # The lines that the player has read set the ids apart from those of an earlier script on this map.
        lines_read = len(latest_lines(self._known, len(map_.log)))
        self._questions = PlayerQuestions(f"q{lines_read}-")
        self._line_numbers = count(lines_read + 1)

    @property
    def _known(self) -> KnownMap:
        return self._game.known_map([self._player.token_id])

    def answer_line(self, data: Any) -> dict[str, Any]:
        """Returns the JSON answer to one line, which has been read as JSON."""
        return answer_with(data, self._query, self._submit)

    def _query(self, data: dict[str, Any]) -> QueryAnswer:
        known = self._known
        found, ask = answer(known.referee, data), slug(data["ask"])
        if ask == "questions":
            return {"questions": self._open_questions()}
        if ask not in ("status", "view", "range", "move"):
            return found
        token = queried_token(known.referee, data)
        if ask == "move":
            return _unless_unexplored(known, found, queried_floor(known.referee, data), token.span)
        knows_speed = token.id in known.token_ids or shows_moves(token)
        if ask == "status":
            knows_hp = (
                token.id in known.token_ids or token.side == "party" or known.map.options.enemy_hp == "exact"
            )
            unknown = [*(() if knows_hp else ("hp", "max_hp")), *(() if knows_speed else ("points",))]
            return found | dict.fromkeys(unknown)
        if ask == "range" and not knows_speed:
            raise Refusal(_("The players do not know how far {name} can move.").format(name=token.label))
        return _only_explored(known, found, token.floor)

    def _open_questions(self) -> list[dict[str, Any]]:
        return [question.to_json() for question in self._questions.of(self._known)]

    def _submit(self, action: AnyAction) -> dict[str, Any]:
        before, lines = self._known, list[LogEntry]()
        if true_action := self._with_true_ids(action):
            result = self._game.submit(self._player, true_action)
            if isinstance(result, Refused):
                return action_refused(result.code, result.reason)
            lines = own_action_lines(before, self._known, result.log)
        narrator = Narrator(self._known.map)
        log = [log_line_json(narrator, replace(line, id=str(next(self._line_numbers)))) for line in lines]
        return {
            "ok": True,
            "log": log,
            "questions": self._open_questions(),
            "added": [],
            "waits_for_gm": self._questions.awaits_gm(self._known),
        }

    def _with_true_ids(self, action: AnyAction) -> AnyAction | None:
        """Returns the action with the true id of its question or slot, or None if it leaves the map alone."""
        known = self._known
        match action:
            case AnswerQuestion():
                question = self._questions.find(known, action.question)
                return self._questions.answer(question, action.roll_answer, action.choice)
            case QuestionAction(question=question_id) | TakeOption(question=str(question_id)):
                return action.model_copy(
                    update={"question": self._questions.find(known, question_id).true_id}
                )
            case RollInitiative() | StepIn():
                fights = (known.map.fight, known.true_referee.map.fight)
                shown, true = (fight.slot_of(self._player.token_id) if fight else None for fight in fights)
                return action.model_copy(
                    update={"slot": true.id if shown and true and shown.id == action.slot else ""}
                )
        return action


def _unless_unexplored(known: KnownMap, found: QueryAnswer, floor: int, span: int) -> QueryAnswer:
    """Gives no cause for a route that ends at ground which nobody has seen."""
    if not found.get("barred") or known.is_explored(tuple(found["barred"]), floor, span):
        return found
    return {**found, "reason": known.say(NO_KNOWN_WAY()), "code": NO_KNOWN_WAY.code, "barred": None}


def _only_explored(known: KnownMap, found: QueryAnswer, floor: int) -> QueryAnswer:
    """Leaves out the squares that nobody has seen, which the known map takes for open ground."""
    kept = {
        **found,
        "squares": [each for each in found["squares"] if known.is_explored((each[0], each[1]), floor)],
    }
    if "other_floors" in found:
        others = (_only_explored(known, each, each["floor"]) for each in found["other_floors"])
        kept["other_floors"] = [each for each in others if each["squares"]]
    return kept
