"""This module holds the state of one action while it is being worked out."""

from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.fight import Automation
from masume.core.model.floors import floor_view, with_floor
from masume.core.model.map import Item, Map, fresh_ids, in_order
from masume.core.model.message import LogEntry, Message, Outcome
from masume.core.model.questions import OpportunityQuestion, PromptQuestion, Question, SaveQuestion
from masume.core.model.step_result import LoggedLine, Walk
from masume.core.model.tokens import Token
from masume.core.play.happening import Happening
from masume.core.rules.dice import Dice, RandomDice
from masume.core.rules.referee import Referee

QuestionT = TypeVar("QuestionT", bound=Question)


@dataclass(frozen=True)
class TableDice:
    """This says which rolls wait for the table, whatever the map's options say."""

    all_real: bool = False
    """The board rolls nothing unasked."""
    players: Container[str] = ()
    """The players of these tokens answer their own rolls."""
    seen: Container[str] = ()
    """The players see these tokens."""


BOARD_DICE = TableDice()


class ActionContext:
    """Rules change `map` through this as an action goes on. If the action raises, it is simply dropped."""

    def __init__(
        self, referee: Referee, map_: Map, last_question: int = 0, table_dice: TableDice = BOARD_DICE
    ) -> None:
        """Questions are numbered past `last_question`."""
        self._referee, self.map = referee, map_
        self._last_question, self._table_dice = last_question, table_dice
        self.latest: dict[str, str] = {}
        """By token, this holds the action's last line that changed its health or its conditions."""
        self.triggers: list[tuple[Token, str, str | None]] = []
        """Each entry is a token, a trigger that its conditions have yet to act on, and the line that caused
        it.
        """
        self.walks: list[Walk] = []
        self.lines: list[LoggedLine] = []
        """The document works out from the walks and the lines what the party saw."""
        self.happenings: list[Happening] = []
        """The triggers of abilities and zones have yet to act on these."""
        self.chain: tuple[str, ...] = ()
        """While a use is applied, these are the triggers that led to it."""
        self._cause: str | None = None

    @property
    def referee(self) -> Referee:
        """Returns the referee of the map as it is now. One that was read earlier does not follow changes."""
        self._referee = self._referee.at(self.map)
        return self._referee

    @property
    def cause(self) -> str | None:
        """Returns the id of the line from which whatever is logged now follows."""
        return self._cause

    @cached_property
    def dice(self) -> Dice:
        """With a seed, the same play on the same map rolls the same."""
        seed = self.map.options.seed
        return RandomDice(None if seed is None else f"{seed}:{len(self.map.log)}")

    def automates(self, automation: Automation) -> bool:
        if automation == "rolls" and self._table_dice.all_real:
            return False
        return automation not in self.map.options.manual

    def rolls_for(self, token_id: str | None, against: Iterable[str] = ()) -> bool:
        """Returns whether the board makes a token's roll unasked.

        A player is not asked to roll only `against` unseen creatures, since that would tell of them.
        """
        asks_its_player = token_id in self._table_dice.players and not self.are_all_unseen(against)
        return self.automates("rolls") and not asks_its_player

    def are_all_unseen(self, token_ids: Iterable[str]) -> bool:
        """Returns whether there are such tokens, and the players saw none of them as the action began."""
        dice, others = self._table_dice, list(token_ids)
        return bool(others) and not any(each in dice.seen or each in dice.players for each in others)

    def token(self, token_id: str) -> Token:
        """A card or a dialog may outlive its token, so one that is gone is refused."""
        if token_id not in self.map.tokens:
            raise Refusal(_("There is no token “{id}”.").format(id=token_id), "no-token")
        return self.map.tokens[token_id]

    def question(self, question_id: str, kind: type[QuestionT]) -> QuestionT:
        """Returns the open question of this class. An answer to any other is refused."""
        question = self.any_question(question_id)
        if not isinstance(question, kind):
            raise Refusal(_("That question takes another kind of answer."), "bad-answer")
        return question

    def any_question(self, question_id: str) -> Question:
        if question_id not in self.map.questions:
            raise Refusal(_("That question is no longer open."), "no-question")
        return self.map.questions[question_id]

    def questions(self, kind: type[QuestionT]) -> list[QuestionT]:
        """Returns the open questions of this class, the oldest first."""
        return [each for each in in_order(self.map.questions) if isinstance(each, kind)]

    def put(self, *items: Item) -> None:
        self.map = self.map.put(*items)

    def put_on(self, floor: int, *items: Item) -> None:
        """Puts walls, props or lights on one floor."""
        self.map = with_floor(self.map, floor, floor_view(self.map, floor).put(*items))

    def remove_from(self, floor: int, *items: Item) -> None:
        self.map = with_floor(self.map, floor, floor_view(self.map, floor).with_items(remove=items))

    def remove(self, *items: Item) -> None:
        self.map = self.map.with_items(remove=items)

    def change(self, token_id: str, /, **fields: Any) -> Token:
        self.put(token := replace(self.token(token_id), **fields))
        return token

    def log(
        self, message: Message, *details: Message, total: int | None = None, about: Iterable[str] = ()
    ) -> LogEntry:
        """Writes a line. `about` holds the ids of tokens that it tells of without naming them."""
        self.put(entry := self._next_entry(message, details, total, about))
        return entry

    def _next_entry(
        self, message: Message, details: tuple[Message, ...], total: int | None, about: Iterable[str] = ()
    ) -> LogEntry:
        """Returns the entry that is about to be put in the log, and notes the map at this moment."""
        entry = LogEntry(next(fresh_ids("", self.map.log)), message, details, total, cause=self._cause)
        self.lines.append(LoggedLine(self.map.without_log(), entry.id, tuple(about)))
        return entry

    def queue_trigger(self, token_id: str, trigger: str) -> None:
        """Notes a trigger, such as `damaged`, for the conditions that the token has now."""
        self.triggers.append((self.token(token_id), trigger, self._cause))

    @contextmanager
    def because(self, line: str | None) -> Iterator[None]:
        """What the block logs and asks follows from this line, and is reversed with it."""
        outer, self._cause = self._cause, line
        try:
            yield
        finally:
            self._cause = outer

    def record(self, changed: Token, message: Message, *details: Message, total: int | None = None) -> str:
        """Changes a token's health or conditions with a line that can reverse it, and returns the
        line's id.
        """
        before, entry = self.token(changed.id), self._next_entry(message, details, total)
        outcome = Outcome(
            changed.id,
            added=tuple(each for each in changed.conditions if each not in before.conditions),
            removed=tuple(each for each in before.conditions if each not in changed.conditions),
        )
        # Damage that found no hit points to take still counts, once an earlier line is reversed.
        if total or before.health != changed.health:
            outcome = replace(outcome, before=before.health, after=changed.health)
        if outcome == Outcome(changed.id):
            self.put(entry)
        else:
            self.put(changed, replace(entry, outcome=outcome))
            self.latest[changed.id] = entry.id
        return entry.id

    def ask(self, question: QuestionT) -> QuestionT:
        """Opens a question under a new id. If it was open, its old id closes against late answers."""
        open_numbers = (int(key[1:]) for key in self.map.questions if key[1:].isdecimal())
        number = max(self.map.last_question, self._last_question, *open_numbers) + 1
        asked = replace(question, id=f"q{number}", line=question.line or self._cause)
        earlier = [question] if question.id in self.map.questions else []
        self.map = replace(self.map.with_items([asked], earlier), last_question=number)
        return asked

    def remind(self, question: OpportunityQuestion | SaveQuestion | PromptQuestion) -> None:
        """Asks in place of the same question left unanswered, so that ignored reminders never pile up."""
        for earlier in self.questions(type(question)):
            if replace(earlier, id="", at=question.at, floor=question.floor, line=None) == question:
                self.remove(earlier)
        self.ask(question)
