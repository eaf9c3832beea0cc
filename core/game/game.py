"""Runs the actions that the window, a script or a player submits."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from masume.core.editing.document import Document
from masume.core.editing.foreseen_step import ForeseenStep
from masume.core.editing.history import HistoryState, LinkedUndoStep
from masume.core.errors import Refusal
from masume.core.game.action import Action, Actor, AnyAction, Player, Redo, ReopenUse, Undo
from masume.core.game.player.known_map import KnownMap, KnownMaps
from masume.core.i18n import _, in_language
from masume.core.model.map import Map, changed_ids, in_order
from masume.core.model.message import LogEntry
from masume.core.model.questions import CheckQuestion, PromptQuestion, Question, UseQuestion
from masume.core.model.step_result import StepResult
from masume.core.play.context import ActionContext, TableDice
from masume.core.play.resolution import command
from masume.core.rules.referee import Referee


@dataclass(frozen=True)
class Accepted:
    """An action was accepted, and led to this."""

    log: tuple[LogEntry, ...]
    """These lines of the log are new."""
    questions: tuple[Question, ...]
    """These are all the open questions, the oldest first."""
    new_token_ids: tuple[str, ...]
    changed: bool
    """An action that left the map as it was has no undo step."""


@dataclass(frozen=True)
class Refused:
    """An action was refused for this reason, and nothing has changed."""

    code: str
    reason: str


@dataclass(frozen=True)
class _ClosedUse:
    """A use was open on this map, and the action that closed it led to this state of the history."""

    use_id: str
    map: Map
    state: HistoryState


def _use_continued(map_: Map, question_id: str | None) -> str | None:
    """Returns the id of the outermost open use that a question belongs to. One use is one undo step."""
    found = None
    for _depth in map_.questions:
        match map_.questions.get(question_id or ""):
            case UseQuestion() as use:
                found, question_id = use.id, use.parent
            case CheckQuestion(use=use_id) | PromptQuestion(use=use_id):
                question_id = use_id
    return found


class Game:
    """A game checks and runs actions. It is the one way to change the fight on its document."""

    def __init__(self, document: Document, real_dice: bool = False) -> None:
        """With `real_dice` the board rolls nothing unasked, whatever the map's options say."""
        self.document = document
        self._real_dice = real_dice
        self.own_dice: frozenset[str] = frozenset()
        """The players of these tokens answer their own rolls, so the board does not make those unasked."""
        self.gm_holds_token = False
        """The GM is dragging a token. Nothing changes until it is dropped, but players must wait."""
        self._known_maps = KnownMaps(document)
        self._last_question = document.settled.last_question
        """No question has had a higher number. Undo does not lower this, as it does the map's."""
        self._closed_use: _ClosedUse | None = None
        self.listeners: list[Callable[[Actor, AnyAction], None]] = []
        """Each is told of every accepted action, in order, so that a fight can be recorded."""

    @property
    def can_reopen_use(self) -> bool:
        """Returns whether the latest step closed a use, so that `ReopenUse` can bring its card back."""
        return self._closed_use is not None and self._closed_use.state is self.document.history_state

    def known_map(self, token_ids: Iterable[str]) -> KnownMap:
        """Returns the map as the player who owns these tokens knows it."""
        return self._known_maps.of(token_ids)

    def known_map_after(self, run: Callable[[ActionContext], None], token_ids: tuple[str, ...]) -> KnownMap:
        """Returns the map as that player would know it after `run` and its consequences. Nothing changes."""
        referee = self.document.referee.at(self.document.settled)
        step = command(referee, run, self._last_question, self._table_dice())(referee.map)
        return self._known_maps.after(step, token_ids)

    def submit(
        self, actor: Actor, action: AnyAction, linked: LinkedUndoStep | None = None
    ) -> Accepted | Refused:
        """Checks an action against the map as it now is, and runs it as one undo step.

        `linked` ties that step to one on another map, as when tokens travel. A player's action numbers the
        floors as the players' copy does, and its refusal tells of nothing that the player cannot know.
        """
        before = self.document.settled
        try:
            if isinstance(actor, Player):
                commit = self._prepare_for_player(actor, action)
            else:
                commit = self._prepare(action, linked)
        except Refusal as refusal:
            return Refused(refusal.code, str(refusal))
        # A phone's action comes in its own language, which must not reach the GM's window.
        with in_language(None):
            commit()
        self._last_question = max(self._last_question, self.document.settled.last_question)
        accepted = self._accepted(before)
        for listener in self.listeners:
            listener(actor, action)
        return accepted

    def foresee(self, action: Action, player: Player | None = None) -> ForeseenStep | None:
        """Returns the work that would make the GM's or a player's action quick, or None if it is refused.

        Nothing changes, and no roll is kept: the action runs afresh when it is submitted.
        """
        document = self.document
        try:
            action, run = (
                _permitted(self.known_map([player.token_id]), player, action)
                if player
                else (action, action.run)
            )
            return document.foresee(self._result_of(action, run, document.referee.at(document.settled)))
        except Refusal:
            return None

    def _prepare_for_player(self, player: Player, action: AnyAction) -> Callable[[], object]:
        if self.document.dragging:
            raise Refusal(_("The GM is changing the map. Try again in a moment."), "busy")
        true_action, run = _permitted(self.known_map([player.token_id]), player, action)
        return self._prepare_step(true_action, run, player_name=player.name)

    def _prepare(self, action: AnyAction, linked: LinkedUndoStep | None) -> Callable[[], object]:
        """Does everything that can be refused, and returns the call that changes the document."""
        document = self.document
        if isinstance(action, Undo):
            if document.undo_label is None:
                raise Refusal(_("There is nothing to undo."), "nothing-to-undo")
            return document.undo
        if isinstance(action, Redo):
            if document.redo_label is None:
                raise Refusal(_("There is nothing to redo."), "nothing-to-redo")
            return document.redo
        if isinstance(action, ReopenUse):
            return self._prepare_reopening()
        return self._prepare_step(action, action.run, linked)

    def _table_dice(self) -> TableDice:
        return TableDice(self._real_dice, self.own_dice, self.document.vision.shown)

    def _result_of(
        self, action: Action, run: Callable[[ActionContext], None], referee: Referee
    ) -> StepResult:
        if action.has_consequences:
            return command(referee, run, self._last_question, self._table_dice())(referee.map)
        context = ActionContext(referee, referee.map, self._last_question, self._table_dice())
        run(context)
        return StepResult(context.map, tuple(context.walks), tuple(context.lines))

    def _prepare_step(
        self,
        action: Action,
        run: Callable[[ActionContext], None],
        linked: LinkedUndoStep | None = None,
        player_name: str = "",
    ) -> Callable[[], object]:
        document = self.document
        before = document.settled
        referee = document.referee.at(before)
        with in_language(None):
            label = action.ruled_label(referee)
            if player_name:
                label = _("{step} (by {player})").format(step=label, player=player_name)
        result = self._result_of(action, run, referee)
        use_id = _use_continued(before, action.question_id(referee))
        if action.starts_use(referee):
            opened = (each.id for each in in_order(result.map.questions) if isinstance(each, UseQuestion))
            use_id = next((key for key in opened if key not in before.questions), None)
        merge = f"use:{use_id}" if use_id else action.merge_key()
        latest = next(document.steps(backward=True), None)
        if use_id and latest and latest.merge == merge:
            label = latest.label

        def commit() -> None:
            document.do(label, lambda _map: result, merge, linked)
            if use_id in before.questions and use_id and use_id not in result.map.questions:
                self._closed_use = _ClosedUse(use_id, before, document.history_state)

        return commit

    def _prepare_reopening(self) -> Callable[[], object]:
        closed, label = self._closed_use, self.document.undo_label
        if not (closed and label and self.can_reopen_use):
            raise Refusal(_("No use has just been applied."), "nothing-to-undo")
        return lambda: self.document.do(label, lambda _map: closed.map, f"use:{closed.use_id}")

    def _accepted(self, before: Map) -> Accepted:
        after = self.document.settled
        lines = {key: after.log[key] for key in changed_ids(before.log, after.log) if key not in before.log}
        tokens = {
            key: after.tokens[key]
            for key in changed_ids(before.tokens, after.tokens)
            if key not in before.tokens
        }
        return Accepted(
            log=tuple(in_order(lines)),
            questions=tuple(in_order(after.questions)),
            new_token_ids=tuple(token.id for token in in_order(tokens)),
            changed=after is not before,
        )


def _permitted(
    known: KnownMap, player: Player, action: AnyAction
) -> tuple[Action, Callable[[ActionContext], None]]:
    """The players' rights know every action, so they are loaded only once a player acts."""
    from masume.core.game.player.rights import permitted

    return permitted(known, player, action)
