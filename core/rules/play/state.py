"""One step of play, while it is being worked out."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any

from masume.core.model.fight import Automation, Question, QuestionKind
from masume.core.model.map import Item, Map, fresh_ids
from masume.core.model.message import LogEntry, Message, Outcome
from masume.core.model.tokens import Token
from masume.core.rules.dice import Dice, RandomDice
from masume.core.rules.engine import Engine, engine_of
from masume.core.rules.referee import Referee


class Play:
    """`map` is replaced as the step goes on. If the step raises, it is simply dropped."""

    def __init__(self, referee: Referee, map_: Map) -> None:
        self._referee, self.map = referee, map_

    @property
    def referee(self) -> Referee:
        return self._referee.at(self.map)

    @property
    def engine(self) -> Engine:
        return engine_of(self.map.rules)

    @cached_property
    def dice(self) -> Dice:
        """With a seed, the same play on the same map rolls the same."""
        seed = self.map.options.seed
        return RandomDice(None if seed is None else f"{seed}:{len(self.map.log)}")

    def automates(self, automation: Automation) -> bool:
        return automation not in self.map.options.manual

    def token(self, name: str) -> Token:
        return self.map.tokens[name]

    def put(self, *items: Item) -> None:
        self.map = self.map.put(*items)

    def remove(self, *items: Item) -> None:
        self.map = self.map.with_items(remove=items)

    def change(self, name: str, /, **fields: Any) -> Token:
        self.put(token := replace(self.token(name), **fields))
        return token

    def log(self, message: Message, *details: Message, figure: int | None = None) -> LogEntry:
        self.put(entry := LogEntry(next(fresh_ids("", self.map.log)), message, details, figure))
        return entry

    @contextmanager
    def reversible(
        self, name: str, message: Message, *details: Message, figure: int | None = None
    ) -> Iterator[None]:
        """Log a line that remembers what the block does to a token's health and conditions."""
        before, entry = self.token(name), self.log(message, *details, figure=figure)
        yield
        after = self.token(name)
        outcome = Outcome(
            name,
            added=tuple(each for each in after.conditions if each not in before.conditions),
            removed=tuple(each for each in before.conditions if each not in after.conditions),
        )
        if before.health != after.health:
            outcome = replace(outcome, before=before.health, after=after.health)
        if outcome != Outcome(name):
            self.put(replace(entry, outcome=outcome))

    def ask(self, kind: QuestionKind, **fields: Any) -> Question:
        """Numbered past every open question, so that they stay in the order in which they were asked."""
        numbers = (int(name[1:]) for name in self.map.questions if name[1:].isdecimal())
        self.put(question := Question(f"q{max(numbers, default=0) + 1}", kind, **fields))
        return question
