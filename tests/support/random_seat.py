"""A player who taps at random on what a phone shows. No socket is needed."""

from itertools import count

from masume.core.i18n import LANGUAGES, in_language
from masume.core.model.map import in_order
from masume.core.table.intents import SeatIntents
from masume.core.table.protocol import (
    ActIntent,
    AnswerIntent,
    DoorIntent,
    EndTurnIntent,
    MoveIntent,
    PlanIntent,
    TargetIntent,
)
from masume.core.table.seat_view import SeatViewer
from masume.core.table.state_stream import StateStream
from support.random_actions import NothingToPickError


class RandomSeat:
    """The seat has the party and whoever's turn it is, and knows of the game only what it is sent."""

    name = "Player"

    def __init__(self, game, chance):
        self._game, self._chance = game, chance
        self._intents, self._stream, self._numbers = SeatIntents(), StateStream(), count()
        self._viewer, self._language = SeatViewer(self._intents.questions), chance.choice(list(LANGUAGES))
        self.token_ids, self._state = (), {}

    def ask(self, intent_type):
        """Sends an intent of this type, after any preview that the page would ask for."""
        map_ = self._game.document.settled
        current = map_.fight.current if map_.fight else None
        acting = current.tokens if current else ()
        own = [each.id for each in in_order(map_.tokens) if each.side == "party" or each.id in acting]
        self.token_ids, self._game.own_dice = tuple(own), frozenset(own)
        self._look(self._one_of([each for each in own if each in acting] or own))
        fields = {
            MoveIntent: self._move,
            DoorIntent: self._door,
            ActIntent: self._act,
            AnswerIntent: self._answer,
            EndTurnIntent: self._end_turn,
        }[intent_type]
        self._send(intent_type, **fields())
        self._look(None)

    def _look(self, focus):
        self._state = self._viewer.view(self._game, self.token_ids, self._language, focus).state
        if message := self._stream.message_for(self._state):
            assert message.model_dump_json()

    def _send(self, intent_type, **fields):
        intent = intent_type(id=f"i{next(self._numbers)}", **fields)
        if not self._intents.must_wait(self._game, self, intent):
            with in_language(self._language):
                assert self._intents.reply(self._game, self, self._viewer.aliases, intent).model_dump_json()
            assert all(self._intents.take_notices())

    def _one_of(self, values):
        if not (values := list(values)):
            raise NothingToPickError
        return self._chance.choice(values)

    def _all(self, kind):
        return [value for value in self._state.values() if value.kind == kind]

    @property
    def _token(self):
        return self._one_of(each for each in self._all("token") if each.id == self._state["map"].focus)

    def _near(self):
        return tuple(each + self._chance.randint(-3, 3) for each in self._token.at)

    def _move(self):
        route = {"token": self._token.id, "to": self._near()}
        if self._all("stairs") and self._chance.random() < 0.3:
            stairs = self._one_of(self._all("stairs"))
            route |= {"to": (int(stairs.rect[0]), int(stairs.rect[1])), "floor": stairs.floor}
        self._send(PlanIntent, **route)
        return {**route, "start": self._token.at}

    def _door(self):
        door = self._one_of(self._all("door"))
        return {"token": self._token.id, "at": door.at, "open": not door.open}

    def _act(self):
        token = self._token
        aim = {"token": token.id, "targets": (self._one_of(self._all("token")).id,)}
        self._send(TargetIntent, **aim)
        if self._chance.random() < 0.2:
            option = self._one_of(self._state[f"turn/{token.id}"].options)
            return {"token": token.id, "option": option.id, "start": token.at}
        usable = (each for each in self._all("ability") if each.aim != "passive" and not each.objection)
        ability = self._one_of(each for each in usable if each.token == token.id)
        aim["ability"] = ability.id
        if ability.aim != "creatures":
            aim |= {"targets": (), "at": None if ability.aim == "self" else self._near()}
        if ability.levels:
            aim["level"] = self._one_of(ability.levels).level
        if ability.choices:
            aim["choice"] = self._chance.randrange(len(ability.choices))
        self._send(TargetIntent, **aim)
        return {**aim, "start": token.at}

    def _answer(self):
        question = self._one_of(self._all("question"))
        answers = [{"option": option.id} for option in question.options]
        if question.is_roll:
            faces = tuple(self._chance.randint(1, sides) for sides in question.dice)
            answers += [{}, {"total": self._chance.randint(1, 20)}, {"faces": faces or None}]
        return {"question": question.id, **self._one_of(answers)}

    def _end_turn(self):
        return {"token": self._token.id, "round": self._one_of(self._all("order")).round}
