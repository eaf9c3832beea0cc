"""A seat's view is all that one browser is told of the game, built field by field from what it may know.

Nothing here serialises a map or a token, so a new field of the model starts as a secret.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from masume.core.game.game import Game
from masume.core.game.player.known_map import KnownMap
from masume.core.game.player.questions import PlayerQuestion, PlayerQuestions
from masume.core.i18n import _, in_language
from masume.core.i18n import language as present_language
from masume.core.model.floors import floor_view
from masume.core.model.map import Map
from masume.core.model.tokens import Token
from masume.core.rules.action_economy import is_active
from masume.core.table.ability_wording import AbilityWording
from masume.core.table.aliases import SeatAliases
from masume.core.table.protocol import SeatOption, SeatQuestion, StateValue
from masume.core.table.seat_creatures import seat_order, seat_token
from masume.core.table.seat_ground import seat_areas, seat_map, seat_stairs
from masume.core.table.seat_log import SeatLog
from masume.core.table.seat_sheet import character_state
from masume.core.table.seat_sight import SeatSight
from masume.core.table.viewpoint import Viewpoint


@dataclass(frozen=True)
class SeatView:
    """This is one seat's view at one moment. Only its `state` and its `pending` may be sent."""

    on_map: dict[str, StateValue]
    """These values are the creatures, their order and the marks on the ground."""
    subject: object
    """This tells the scene, the language and whose turn it is among the seat's characters."""
    creatures: Map
    """The seat's tokens are drawn from this. It has the map's own ids, and the players' floors."""
    copy: Map
    """Its ground and its shade are drawn from this, which has only the light that it sees."""
    floor: int
    true_floor: int
    scene: int
    aliases: SeatAliases
    details: dict[str, StateValue] = field(default_factory=dict)
    """These values are the sheets, what can be done, the questions and the log. They take longer to make."""
    pending: str = ""
    """This says what of the player's waits for the GM."""

    @property
    def state(self) -> dict[str, StateValue]:
        """Returns all but the seat's status and the pictures."""
        return self.on_map | self.details

    @property
    def question_ids(self) -> frozenset[str]:
        return frozenset(each.id for each in self.details.values() if isinstance(each, SeatQuestion))


class SeatViewer:
    """A viewer follows one seat through its connections. The seat's intents share its `questions`."""

    def __init__(self, questions: PlayerQuestions) -> None:
        self.aliases = SeatAliases()
        self._questions, self._wording = questions, AbilityWording()
        self._sight, self._log = SeatSight(), SeatLog()
        self._scene, self._scene_key = 0, ("", -1)
        self._latest: tuple[Viewpoint, SeatView] | None = None
        self._latest_focus: str | None = None

    def forget(self) -> None:
        """Lets go of the map that was shown. No alias of it will name anything on the next."""
        self.aliases.forget()
        self._sight, self._log, self._scene_key = SeatSight(), SeatLog(), ("", -1)
        self._latest = None

    def view(self, game: Game, token_ids: Sequence[str], language: str, focus: str | None = None) -> SeatView:
        """Returns the view of the player who owns these tokens. With none, it is what the party sees."""
        with in_language(language):
            viewpoint, shown = self._map_view(game, token_ids, focus)
            details = dict(self._details(viewpoint))
            pending = _("Waiting for the GM") if self._questions.awaits_gm(viewpoint.known) else ""
        return replace(
            shown, copy=self._sight.with_own_light(shown.creatures), details=details, pending=pending
        )

    def quick_view(
        self, earlier: SeatView, game: Game, token_ids: Sequence[str], language: str, focus: str | None = None
    ) -> SeatView | None:
        """Returns the present creatures with the rest of an earlier view, or None if that no longer fits."""
        with in_language(language):
            _viewpoint, shown = self._map_view(game, token_ids, focus)
        if shown.subject != earlier.subject:
            return None
        return replace(shown, copy=earlier.copy, details=earlier.details, pending=earlier.pending)

    def _map_view(
        self, game: Game, token_ids: Sequence[str], focus: str | None
    ) -> tuple[Viewpoint, SeatView]:
        """Returns a view without details. It is kept, since the whole view follows a quick one."""
        known = game.known_map(token_ids)
        if self._latest and self._latest[0].known is known and self._latest_focus == focus:
            return self._latest
        copy = self._sight.without_unseen(game.document.vision, known.map, known.token_ids)
        viewpoint = self._viewpoint(known, copy, focus)
        true_floor = known.true_floors[viewpoint.floor]
        scene_key = floor_view(game.document.settled, true_floor).floor_id, viewpoint.floor
        if scene_key != self._scene_key:
            self._scene, self._scene_key = self._scene + 1, scene_key
        turns = [(token.id, token is viewpoint.focus, is_active(copy, token)) for token in viewpoint.own]
        shown = SeatView(
            on_map=dict(self._on_map(viewpoint)),
            subject=(self._scene, present_language(), turns),
            creatures=copy,
            copy=copy,
            floor=viewpoint.floor,
            true_floor=true_floor,
            scene=self._scene,
            aliases=self.aliases,
        )
        self._latest, self._latest_focus = (viewpoint, shown), focus
        return self._latest

    def _viewpoint(self, known: KnownMap, copy: Map, focus: str | None) -> Viewpoint:
        """Names the tokens in sight by where they stand, since the order of their ids is a secret."""
        own = tuple(copy.tokens[token_id] for token_id in known.token_ids)
        in_sight = sorted(
            copy.tokens.values(), key=lambda each: (each.floor, each.at, each.elevation, each.label)
        )
        self.aliases.tokens.keep_only(token.id for token in (*own, *in_sight))
        focused = _followed(copy, own, focus)
        followed = focused or _followed(copy, [token for token in in_sight if token.side == "party"], None)
        return Viewpoint(known, copy, own, focused, followed.floor if followed else 0, self.aliases)

    def _on_map(self, viewpoint: Viewpoint) -> Iterator[tuple[str, StateValue]]:
        known = viewpoint.known
        yield "map", seat_map(viewpoint, self._scene)
        for token in viewpoint.copy.tokens.values():
            seen = seat_token(viewpoint, token)
            yield f"token/{seen.id}", seen
        if known.map.fight:
            yield "order", seat_order(viewpoint, known.map.fight)
        for stairs in seat_stairs(viewpoint):
            yield f"stairs/{stairs.rect[0]:g},{stairs.rect[1]:g},{stairs.floor}", stairs
        for number, area in enumerate(seat_areas(viewpoint), 1):
            yield f"area/{number}", area

    def _details(self, viewpoint: Viewpoint) -> Iterator[tuple[str, StateValue]]:
        known = viewpoint.known
        for token in viewpoint.own:
            yield from character_state(viewpoint, token, self._wording)
        questions = self._questions.of(known)
        self.aliases.questions.keep_only(question.id for question in questions)
        for question in map(self._question, questions):
            yield f"question/{question.id}", question
        for line in self._log.lines(known):
            yield f"log/{line.number}", line

    def _question(self, question: PlayerQuestion) -> SeatQuestion:
        aliases = self.aliases
        return SeatQuestion(
            id=aliases.questions.alias(question.id),
            number=aliases.questions.number(question.id),
            token=aliases.tokens.alias(question.token),
            title=question.title,
            text="\n".join(filter(None, [question.detail, question.formula])),
            is_roll=bool(question.purpose),
            dice=question.dice,
            totals=question.totals,
            can_roll=question.can_roll,
            options=tuple(
                SeatOption(
                    id=aliases.options.alias(code),
                    label=label,
                    text=question.option_details.get(code, ""),
                    group=question.option_groups.get(code, ""),
                )
                for code, label in question.options.items()
            ),
        )


def _followed(copy: Map, tokens: Sequence[Token], chosen: str | None) -> Token | None:
    """Returns the token that was chosen, or else the one whose turn it is, or else the first."""
    return min(tokens, key=lambda token: (token.id != chosen, not is_active(copy, token)), default=None)
