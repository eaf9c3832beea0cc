"""This module says when the seats must be told nothing, because an unseen creature holds up a turn's start.

The players are shown the next turn at once. If its true start would show them more, such as a condition that
ends or a roll to make, then that news coming by itself would tell of the creature.
"""

from functools import partial

from masume.core.game.game import Game
from masume.core.game.player.known_map import KnownMap, party_is_offered
from masume.core.game.player.log import latest_lines
from masume.core.game.player.questions import PlayerQuestions
from masume.core.game.player.rights import is_early
from masume.core.model.map import Map
from masume.core.play.context import ActionContext
from masume.core.play.initiative_slots import fight_of
from masume.core.play.turns import end_turn
from masume.core.rules.action_economy import is_active


def _all_that_is_known(known: KnownMap) -> object:
    return known.map, latest_lines(known, 1), PlayerQuestions().of(known)


def _end_unseen_turns(context: ActionContext, token_id: str) -> None:
    """Ends turns until that of a token begins, or the party may act between two rounds."""
    for _turn in range(len(fight_of(context).order) + 2):
        between_rounds = fight_of(context).phase and party_is_offered(context.referee)
        if between_rounds or is_active(context.map, context.token(token_id)):
            return
        end_turn(context)


class UnseenTurn:
    """This class follows the steps of one game."""

    def __init__(self) -> None:
        self._followed: Map | None = None
        self._turn: tuple[int, str | None] | None = None
        """The players are shown this turn, of this round, before it has begun."""
        self._withheld: object = None
        """This is what the seats have not been told."""

    @property
    def withholds(self) -> bool:
        return self._withheld is not None

    def follow(self, game: Game) -> None:
        """Takes in a step. The news is let out once the turn truly begins, or anything else shows."""
        true, earlier = game.document.settled, self._turn
        if true is self._followed:
            return
        self._followed, self._turn = true, None
        current = true.fight.current if true.fight else None
        if not true.fight or (current and set(current.tokens) <= set(game.document.vision.shown)):
            self._withheld = None
            return
        known = game.known_map(sorted(game.own_dice))
        fight = known.map.fight
        shown = fight.current.tokens if fight and fight.current else ()
        if not (fight and shown and is_early(known, shown[0])):
            self._withheld = None
            return
        self._turn = fight.round, fight.active
        if self._turn != earlier:
            now = _all_that_is_known(known)
            begun = game.known_map_after(partial(_end_unseen_turns, token_id=shown[0]), known.token_ids)
            self._withheld = None if _all_that_is_known(begun) == now else now
        elif self.withholds and self._withheld != _all_that_is_known(known):
            self._withheld = None

    def let_out(self) -> None:
        """Withholds nothing more during this turn."""
        self._withheld = None
