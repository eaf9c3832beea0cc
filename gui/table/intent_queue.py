"""Runs one seat's intents, and holds back those that would get in the GM's way."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from PySide6.QtWidgets import QApplication

from masume.core.game.game import Game
from masume.core.i18n import N_, _, in_language
from masume.core.model.map import Map
from masume.core.table.protocol import (
    AnswerIntent,
    ChangingIntent,
    GameIntent,
    IntentReply,
    PlanIntent,
    RefusedReply,
)
from masume.gui.table.connection import LATEST_ONLY
from masume.gui.table.seat_feed import SeatFeed
from masume.gui.table.table_mode import TableMode

MAX_HELD = 8
_SILENT_S = 1.0
"""The GM is told of an intent that has been held for this long."""
_SUSPENDED = {
    "paused": N_("The GM has paused the table."),
    "frozen": N_("The GM has frozen the table."),
    "dark": N_("The GM is not showing a map."),
}


@dataclass(eq=False)
class _QueuedIntent:
    intent: GameIntent
    questions: frozenset[str]
    """The seat had these questions when the intent came."""
    since: float = field(default_factory=time.monotonic)
    told: bool = False


class IntentQueue:
    """The queue keeps the order of the intents, so that a wait changes only when their replies come."""

    def __init__(self, feed: SeatFeed, mode: TableMode, notify: Callable[[str], None]) -> None:
        """`notify` is given what only the GM may read."""
        self._feed, self._mode, self._notify = feed, mode, notify
        self._queued: list[_QueuedIntent] = []
        self._warned_of: tuple[int, str | None] | None = None
        """The GM has been told that this turn, of this round, is in the player's way."""
        self._ahead: tuple[Map, Iterator[None]] | None = None
        """This work would make the move that was last planned, on this map, quick."""

    def __bool__(self) -> bool:
        return bool(self._queued)

    def add(self, intent: GameIntent) -> None:
        self._warn_of_unseen_turn()
        self._queued = [each for each in self._queued if each.intent.id != intent.id]
        if len(self._queued) == MAX_HELD and isinstance(intent, LATEST_ONLY):
            self._queued = [each for each in self._queued if each.intent.type != intent.type]
        if len(self._queued) < MAX_HELD:
            view = self._feed.view
            self._queued.append(_QueuedIntent(intent, view.question_ids if view else frozenset()))
        else:
            self._feed.send(self._refusal(intent, "busy", N_("Wait for the GM.")))

    def clear(self) -> None:
        """Forgets what is held. A device that comes back sends again whatever has had no reply."""
        self._queued.clear()

    def run_one(self, show_step: Callable[[], None]) -> bool:
        """Runs the next intent unless it must wait, and returns whether it did.

        `show_step` is called before the seat gets its reply, so that no other seat waits for that.
        """
        game = self._mode.game if self._mode.name == "playing" else None
        if self._mode.unseen_turn.withholds:
            return False
        for queued in filter(self._may_go_next, self._queued):
            if game and self._must_wait(game, queued.intent):
                self._tell_the_gm(game, queued)
                continue
            place, intent = self._queued.index(queued), queued.intent
            del self._queued[place]
            reply = self._reply(game, intent) if game else self._suspended(intent)
            show_step()
            if self._mode.unseen_turn.withholds:
                # It has run, and gets its stored reply when the seats are told of its step.
                self._queued.insert(place, queued)
            else:
                self._finish(reply)
            return True
        return False

    def _may_go_next(self, queued: _QueuedIntent) -> bool:
        """An answer to a question that came during a wait goes ahead, since the GM may be waiting for it."""
        first, intent = self._queued[0], queued.intent
        return queued is first or (
            isinstance(intent, AnswerIntent) and intent.question not in first.questions
        )

    def work_ahead(self) -> bool:
        """Does a piece of the planned move's work, and returns whether there is more."""
        game = self._mode.live_game
        if self._ahead and game and game.document.map is self._ahead[0]:
            for _piece in self._ahead[1]:
                return True
        self._ahead = None
        return False

    def decide_move(self, allow: bool) -> None:
        """Carries out or declines the move that waits for the GM's approval."""
        feed = self._feed
        if request := feed.intents.request:
            with in_language(feed.seat.language):
                reply = feed.intents.decide(request.game, allow)
            if reply:
                self._finish(reply)

    def _warn_of_unseen_turn(self) -> None:
        """Tells the GM at the player's first tap, so that the turn can be ended before any wait is felt."""
        game, feed = self._mode.live_game, self._feed
        fight = game.document.settled.fight if game else None
        turn = (fight.round, fight.active) if fight else None
        if game and turn != self._warned_of and (warning := feed.intents.holder(game, feed.seat)):
            self._warned_of = turn
            self._notify(warning)

    def _must_wait(self, game: Game, intent: GameIntent) -> bool:
        # An open dialog may be about to act on the map as it was when the dialog opened.
        if isinstance(intent, ChangingIntent) and QApplication.activeModalWidget():
            return True
        return self._feed.intents.must_wait(game, self._feed.seat, intent)

    def _tell_the_gm(self, game: Game, queued: _QueuedIntent) -> None:
        """The player is sent nothing, since the cause of a wait may be a secret."""
        if not queued.told and time.monotonic() - queued.since >= _SILENT_S:
            queued.told, seat = True, self._feed.seat
            self._notify(
                self._feed.intents.holder(game, seat)
                or _("{name} is waiting for you.").format(name=seat.name)
            )

    def _reply(self, game: Game, intent: GameIntent) -> IntentReply:
        feed = self._feed
        feed.update_view()
        assert feed.view
        # Passing on a reaction changes the seat's questions, and not the map.
        feed.stale = isinstance(intent, ChangingIntent)
        if isinstance(intent, PlanIntent):
            pieces = feed.intents.foresee(game, feed.seat, feed.view.aliases, intent)
            self._ahead = game.document.settled, pieces
        with in_language(feed.seat.language):
            return feed.intents.reply(game, feed.seat, feed.view.aliases, intent, self._mode.approving_moves)

    def _suspended(self, intent: GameIntent) -> IntentReply:
        """Refuses an intent, unless it was carried out earlier and only its reply was lost."""
        mode = self._mode.name
        return self._feed.intents.stored_reply(intent.id) or self._refusal(intent, mode, _SUSPENDED[mode])

    def _refusal(self, intent: GameIntent, code: str, reason: str) -> RefusedReply:
        with in_language(self._feed.seat.language):
            return RefusedReply(id=intent.id, code=code, reason=_(reason))

    def _finish(self, reply: IntentReply) -> None:
        """Sends the result before the reply, so that the page never shows “done” over the old state.

        New ground is left to the refresh that follows each step, since drawing it would slow the GM's paint.
        """
        self._feed.update_view()
        self._feed.send_changes()
        self._feed.send(reply)
        for notice in self._feed.intents.take_notices():
            self._notify(notice)
