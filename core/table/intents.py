"""This module turns what a phone asks for into the actions of the game, and words the replies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Protocol

from cachetools import FIFOCache

from masume.core.errors import Refusal
from masume.core.game.action import Action, Player
from masume.core.game.door_actions import LOCKED, SwingDoor
from masume.core.game.game import Game, Refused
from masume.core.game.move_actions import Move
from masume.core.game.player.deeds import Deed, deeds_of, deeds_toward
from masume.core.game.player.known_map import KnownMap
from masume.core.game.player.moves import true_route
from masume.core.game.player.questions import PASS, PlayerQuestions
from masume.core.game.player.rights import is_early, permitted
from masume.core.game.turn_actions import EndTurn
from masume.core.game.use_actions import UseAbility
from masume.core.i18n import _
from masume.core.model.map import Map
from masume.core.model.message import Message, Phrase
from masume.core.model.questions import CheckQuestion
from masume.core.model.tokens import Token
from masume.core.placement.movement import Route
from masume.core.placement.positions import as_told
from masume.core.play.moves import STOPPED_BY, STOPS_SHORT
from masume.core.play.possible_totals import TotalRange
from masume.core.play.rolls import RollAnswer
from masume.core.rules.narrator import Narrator
from masume.core.table.aliases import Aliases, SeatAliases
from masume.core.table.previews import choices_reply, planned_reply, targeted_reply
from masume.core.table.protocol import (
    ActIntent,
    AimedIntent,
    AnswerIntent,
    ChangingIntent,
    DoneReply,
    DoorIntent,
    EndTurnIntent,
    GameIntent,
    IntentReply,
    MoveIntent,
    PendingReply,
    PlanIntent,
    RefusedReply,
    RouteIntent,
    TargetedReply,
    TargetIntent,
)

WANTS_TO_MOVE = Phrase(
    "seat.wants-to-move", "{player} wants to move {who:token} {cost:distance}, to {to:square}"
)
WANTS_TO_GO = Phrase("seat.wants-to-go", "{who:token} wants to move {cost:distance}, to {to:square}")
LETS_IT_GO = Phrase("seat.lets-it-go", "{who:token} lets it go by")
KEEPS_THE_ROLL = Phrase("seat.keeps-the-roll", "{who:token} keeps the roll")
GIVES_UNLIKELY_TOTAL = Phrase(
    "seat.unlikely-total",
    "{who:token} gives {total} for a roll that can only come to between {least} and {most}",
)
TRIES_LOCKED_DOOR = Phrase("seat.tries-locked-door", "{who:token} tries a door, and finds it locked")
STALE = "stale"
"""An intent whose premise no longer holds is refused with this code."""
_REPLIES_KEPT = 256


class IntentSender(Protocol):
    """This is as much of a seat as its intents need."""

    @property
    def name(self) -> str: ...

    @property
    def token_ids(self) -> Sequence[str]: ...


@dataclass(frozen=True)
class MoveRequest:
    """A player's move waits for the GM's approval."""

    id: str
    intent_id: str
    player: Player
    move: Move | UseAbility
    route: Route
    """The player planned this. Its floors are the true ones, for the GM's map."""
    premise: object
    game: Game
    summary: Message

    @property
    def token(self) -> str:
        return self.player.token_id

    def text(self) -> str:
        """Returns the request in words, for the GM."""
        return Narrator(self.game.document.settled).say(self.summary)


def _premise(known: KnownMap, token_id: str) -> object:
    """Returns what must stay as it is for a planned move still to mean the same."""
    token, fight = known.map.tokens.get(token_id), known.true_referee.map.fight
    return token and (token.at, token.floor, known.true_floors, fight and (fight.round, fight.active))


def _stale() -> Refusal:
    return Refusal(_("Things have changed since you chose that. Try again."), STALE)


def _refused(intent_id: str, refusal: Refusal) -> RefusedReply:
    return RefusedReply(id=intent_id, code=refusal.code, reason=str(refusal))


class SeatIntents:
    """This class carries out the intents of one seat. It outlives the seat's connections."""

    _request_numbers = count(1)

    def __init__(self) -> None:
        self.questions = PlayerQuestions()
        self.request: MoveRequest | None = None
        self._toward = Aliases[str]("d")
        """These name the options toward a target, which are in no seat view."""
        self._replies: FIFOCache[str, IntentReply] = FIFOCache(_REPLIES_KEPT)
        self._notices: list[tuple[Map, Message]] = []

    def must_wait(self, game: Game, seat: IntentSender, intent: GameIntent) -> bool:
        """Returns whether an intent is to be held: while the GM drags, or plays an unseen creature's turn."""
        if isinstance(intent, PlanIntent | TargetIntent) or intent.id in self._replies:
            return False
        is_dragging = game.document.dragging or game.gm_holds_token
        return is_dragging or (not isinstance(intent, AnswerIntent) and bool(self.holder(game, seat)))

    def holder(self, game: Game, seat: IntentSender) -> str:
        """Tells the GM that a player is shown as having a turn which has not begun, or returns nothing."""
        known = game.known_map(seat.token_ids)
        if not any(is_early(known, token_id) for token_id in known.token_ids):
            return ""
        return _("{player} is waiting for you to end a turn that the players do not know of.").format(
            player=seat.name
        )

    def reply(
        self,
        game: Game,
        seat: IntentSender,
        aliases: SeatAliases,
        intent: GameIntent,
        approving: bool = False,
    ) -> IntentReply:
        """Carries an intent out, or refuses it. While the GM is `approving`, a move becomes the `request`."""
        known = game.known_map(seat.token_ids)
        if isinstance(intent, PlanIntent | TargetIntent):
            try:
                return self._preview(known, aliases, intent)
            except Refusal as refusal:
                return _refused(intent.id, refusal)
        if intent.id not in self._replies:
            try:
                self._replies[intent.id] = self._change(game, seat, known, aliases, intent, approving)
            except Refusal as refusal:
                self._replies[intent.id] = _refused(intent.id, refusal)
        return self._replies[intent.id]

    def decide(self, game: Game, allow: bool) -> IntentReply | None:
        """Makes or turns down the move that waits, and returns the last reply to its intent."""
        request, self.request = self.request, None
        if request is None:
            return None
        reply: IntentReply
        try:
            if not allow:
                raise Refusal(_("The GM has turned that move down."), "declined")
            if (
                game is not request.game
                or _premise(game.known_map([request.token]), request.token) != request.premise
            ):
                raise _stale()
            reply = self._submit(game, request.player, request.move, request.intent_id)
        except Refusal as refusal:
            reply = _refused(request.intent_id, refusal)
        self._replies[request.intent_id] = reply
        return reply

    def foresee(
        self, game: Game, seat: IntentSender, aliases: SeatAliases, plan: PlanIntent
    ) -> Iterator[None]:
        """Works out, a piece at a time, what a planned move would show. It changes and tells nothing."""
        token = game.document.settled.tokens.get(aliases.tokens.find(plan.token) or "")
        if token is None or token.id not in seat.token_ids:
            return
        foreseen = game.foresee(_move(token, plan), Player(token.id, seat.name))
        yield
        # `yield from` would close the pieces when this is dropped, and the move may want to finish them.
        for _piece in foreseen.pieces if foreseen else ():
            yield

    def stored_reply(self, intent_id: str) -> IntentReply | None:
        """Returns the reply to an intent that has been dealt with already."""
        return self._replies.get(intent_id)

    def take_notices(self) -> list[str]:
        """Returns, once, what only the GM is to be told of the seat's latest intents."""
        notices, self._notices = self._notices, []
        return [Narrator(map_).say(message) for map_, message in notices]

    def _preview(
        self, known: KnownMap, aliases: SeatAliases, intent: PlanIntent | TargetIntent
    ) -> IntentReply:
        token = _own_token(known, aliases, intent.token)
        if isinstance(intent, PlanIntent):
            return planned_reply(known, aliases, intent.id, _move(token, intent))
        return self._target(known, aliases, token, intent)

    def _target(
        self, known: KnownMap, aliases: SeatAliases, token: Token, intent: TargetIntent
    ) -> TargetedReply:
        if intent.ability is None:
            target = _only_target(known, aliases, intent)
            return choices_reply(known, aliases, self._toward, intent.id, token, target)
        deed = _ability(known, aliases, token, intent.ability)
        return targeted_reply(known, aliases, intent.id, deed, _aimed(known, aliases, token, deed, intent))

    def _change(
        self,
        game: Game,
        seat: IntentSender,
        known: KnownMap,
        aliases: SeatAliases,
        intent: ChangingIntent,
        approving: bool,
    ) -> IntentReply:
        if isinstance(intent, AnswerIntent):
            question = self.questions.find(known, aliases.questions.find(intent.question) or "")
            choice = None if intent.option is None else _option_code(aliases, intent.option)
            answer = self.questions.answer(question, RollAnswer(intent.faces or (), intent.total), choice)
            if choice == PASS:
                is_check = isinstance(game.document.settled.questions.get(question.true_id), CheckQuestion)
                self._tell_the_gm(game, KEEPS_THE_ROLL if is_check else LETS_IT_GO, question.token)
            if answer is None:
                return DoneReply(id=intent.id)
            reply = self._submit(game, Player(question.token, seat.name), answer, intent.id)
            if intent.total is not None and question.totals:
                self._question_the_total(
                    known.true_referee.map, question.token, intent.total, question.totals
                )
            return reply
        token = _own_token(known, aliases, intent.token)
        player, action = Player(token.id, seat.name), self._action(known, aliases, token, intent)
        moves = isinstance(action, Move) or (isinstance(action, UseAbility) and bool(action.via))
        if approving and moves and isinstance(action, Move | UseAbility):
            return self._ask_the_gm(game, known, player, action, intent.id)
        reply = self._submit(game, player, action, intent.id)
        if moves or isinstance(action, EndTurn):
            self._withdraw_request()
        return reply

    def _action(
        self,
        known: KnownMap,
        aliases: SeatAliases,
        token: Token,
        intent: MoveIntent | DoorIntent | ActIntent | EndTurnIntent,
    ) -> Action:
        """Returns the action that an intent stands for, or refuses one whose premise no longer holds."""
        match intent:
            case MoveIntent() | ActIntent() if intent.start != token.at:
                raise _stale()
            case MoveIntent():
                return _move(token, intent)
            case ActIntent(ability=str(alias)):
                use = _aimed(known, aliases, token, _ability(known, aliases, token, alias), intent)
                return use.model_copy(update={"via": (intent.walk_to,)}) if intent.walk_to else use
            case ActIntent():
                return self._option(known, aliases, token, intent).action
            case DoorIntent():
                swing = SwingDoor(at=intent.at, floor=token.floor)
                if swing.door(known.referee).open == intent.open:
                    raise _stale()
                return swing
            case EndTurnIntent():
                if known.map.fight is None or known.map.fight.round != intent.round:
                    raise _stale()
                return EndTurn()

    def _option(self, known: KnownMap, aliases: SeatAliases, token: Token, intent: ActIntent) -> Deed:
        if key := self._toward.find(intent.option or ""):
            return _deed(deeds_toward(known, token.id, _only_target(known, aliases, intent).id), key)
        return _deed(deeds_of(known, token.id), aliases.options.find(intent.option or ""))

    def _ask_the_gm(
        self, game: Game, known: KnownMap, player: Player, move: Move | UseAbility, intent_id: str
    ) -> PendingReply:
        permitted(known, player, move)
        token, rules = known.map.tokens[player.token_id], known.referee.rules
        planned = move.route(known.referee, token)
        assert planned is not None
        route = true_route(known, token.id, planned)
        summary = (WANTS_TO_GO if player.name == token.label else WANTS_TO_MOVE)(
            player=player.name,
            who=token,
            cost=rules.whole_move(route.cost or 0),
            to=as_told(route.end, route.floor),
        )
        self._withdraw_request()
        request_id = f"m{next(self._request_numbers)}"
        self.request = MoveRequest(
            request_id, intent_id, player, move, route, _premise(known, token.id), game, summary
        )
        return PendingReply(id=intent_id, text=_("Waiting for the GM to approve the move"))

    def _tell_the_gm(self, game: Game, phrase: Phrase, token_id: str) -> None:
        true = game.document.settled
        self._notices.append((true, phrase(who=true.tokens[token_id])))

    def _question_the_total(self, map_: Map, token_id: str, total: int, totals: TotalRange) -> None:
        least, most = totals
        if not least <= total <= most:
            doubt = GIVES_UNLIKELY_TOTAL(who=map_.tokens[token_id], total=total, least=least, most=most)
            self._notices.append((map_, doubt))

    def _withdraw_request(self) -> None:
        if self.request:
            self._replies[self.request.intent_id] = _refused(self.request.intent_id, _stale())
            self.request = None

    def _submit(self, game: Game, player: Player, action: Action, intent_id: str) -> DoneReply:
        result = game.submit(player, action)
        if isinstance(result, Refused):
            if result.code == LOCKED:
                self._tell_the_gm(game, TRIES_LOCKED_DOOR, player.token_id)
            raise Refusal(result.reason, result.code)
        messages = {entry.message.code: entry.message for entry in result.log}
        if STOPS_SHORT.code not in messages:
            return DoneReply(id=intent_id)
        self._notices.append((game.document.settled, messages[STOPPED_BY.code]))
        return DoneReply(id=intent_id, text=game.known_map([player.token_id]).say(messages[STOPS_SHORT.code]))


def _token(known: KnownMap, aliases: SeatAliases, alias: str) -> Token:
    token = known.map.tokens.get(aliases.tokens.find(alias) or "")
    if token is None:
        raise Refusal(_("That creature is not in sight."), "no-token")
    return token


def _own_token(known: KnownMap, aliases: SeatAliases, alias: str) -> Token:
    token = _token(known, aliases, alias)
    if token.id not in known.token_ids:
        raise Refusal(_("That is not your character."), "not-permitted")
    return token


def _only_target(known: KnownMap, aliases: SeatAliases, intent: AimedIntent) -> Token:
    if len(intent.targets) != 1:
        raise Refusal(_("It needs a target."), "bad-target")
    return _token(known, aliases, intent.targets[0])


def _option_code(aliases: SeatAliases, alias: str) -> str:
    if (code := aliases.options.find(alias)) is None:
        raise Refusal(_("That is not on offer now."), "bad-answer")
    return code


def _move(token: Token, intent: RouteIntent) -> Move:
    return Move(token=token.id, to=intent.to, floor=intent.floor, via=intent.via)


def _deed(deeds: list[Deed], key: str | None) -> Deed:
    for deed in deeds:
        if deed.key == key and deed.aim != "passive":
            return deed
    raise Refusal(_("That is not on offer now."), "no-ability")


def _ability(known: KnownMap, aliases: SeatAliases, token: Token, alias: str) -> Deed:
    owner_id, key = aliases.abilities.find(alias) or ("", "")
    return _deed(deeds_of(known, token.id) if owner_id == token.id else [], key)


def _aimed(
    known: KnownMap, aliases: SeatAliases, token: Token, deed: Deed, intent: AimedIntent
) -> UseAbility:
    assert isinstance(deed.action, UseAbility)
    if intent.level is not None and intent.level not in deed.levels:
        raise Refusal(
            _("It cannot be cast with a slot of level {level}.").format(level=intent.level), "bad-level"
        )
    aim = {
        "targets": tuple(_token(known, aliases, alias).id for alias in intent.targets),
        "at": intent.at,
        "floor": token.floor if intent.at else None,
        "level": intent.level,
        "choice": intent.choice or 0,
    }
    return deed.action.model_copy(update=aim)
