"""Actions that put tokens on the map, take them off, hide them and change their side."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Literal

from masume.core.editing.tokens import add_token, duplicate_tokens, put_token
from masume.core.editing.updated_sheet import with_new_sheet
from masume.core.encounters.rewards import with_foes_kept
from masume.core.encounters.spreading import spread
from masume.core.errors import Refusal
from masume.core.formats.part import FloorNumber, Id, Slug
from masume.core.game.action import (
    Action,
    ActionOnTokens,
    AsInFile,
    SquareField,
    check_floor,
    check_on_map,
    find_token,
    find_tokens,
    tokens_label,
)
from masume.core.game.sheet_actions import PictureField
from masume.core.i18n import _
from masume.core.model.features import Picture
from masume.core.model.floors import floor_view
from masume.core.model.grid import Rect, Square
from masume.core.model.layers import Obstacle, Surface
from masume.core.model.map import Map, in_order
from masume.core.model.names import name_of
from masume.core.model.tokens import Side, Token
from masume.core.play import order, removal
from masume.core.play.context import ActionContext
from masume.core.play.joining import reveal
from masume.core.rules.built_in_creatures import english_names, find_creature
from masume.core.rules.loading import rules_of
from masume.core.rules.referee import Referee
from masume.core.rules.status import is_beaten
from masume.core.spelling import shortened, slug

_NEARBY = 16
"""An imported character looks this many squares around for free ground."""


class Add(Action):
    """Places one of the rule set's built-in creatures, which `entry` names in English."""

    do: Literal["add"] = "add"
    entry: str
    at: SquareField
    floor: FloorNumber = 0
    id: Id | None = None
    side: Annotated[Side, Slug] | None = None
    hidden: bool = False

    def label(self, map_: Map) -> str:
        return _("Place {name}").format(name=self._creature(map_).name)

    def run(self, context: ActionContext) -> None:
        creature = self._creature(context.map)
        creature = replace(
            creature,
            at=self.at,
            side=self.side or creature.side,
            hidden=self.hidden,
            floor=check_floor(context.map, self.floor),
        )
        for square in creature.footprint.squares():
            check_on_map(context.map, square)
        if self.id in context.map.tokens:
            text = _("There is already a token “{id}”.")
            raise Refusal(text.format(id=shortened(str(self.id))), "id-taken")
        context.map, token = add_token(context.map, creature, self.at)
        if self.id is not None:
            context.remove(token)
            context.put(replace(token, id=self.id))
            _forget_outcomes(context, self.id)

    def _creature(self, map_: Map) -> Token:
        rules = rules_of(map_).based_on
        for name in english_names(rules):
            if slug(name) == slug(self.entry) and (creature := find_creature(rules, name)):
                return creature
        text = _("There is no built-in creature “{name}” under this rule set.")
        raise Refusal(text.format(name=shortened(self.entry)), "no-entry")


def _forget_outcomes(context: ActionContext, token_id: str) -> None:
    """Keeps the log lines about an earlier token with this id from being reversed on the new one."""
    stale = [line for line in context.map.log.values() if line.outcome and line.outcome.token == token_id]
    context.put(*(replace(line, outcome=None) for line in stale))


class ImportCharacters(Action):
    """Places new tokens with these sheets together, on the free ground that is nearest to a square.

    Each of `updates` is the new sheet of the token with its id, which keeps its place and its wounds.
    """

    do: Literal["import-characters"] = "import-characters"
    sheets: tuple[Annotated[Token, AsInFile], ...]
    at: SquareField
    floor: FloorNumber = 0
    portraits: tuple[PictureField, ...] = ()
    updates: tuple[Annotated[Token, AsInFile], ...] = ()

    def label(self, map_: Map) -> str:
        return _("Import creatures")

    def run(self, context: ActionContext) -> None:
        check_on_map(context.map, self.at)
        check_floor(context.map, self.floor)
        portraits: dict[str | None, Picture] = {picture.id: picture for picture in self.portraits}
        for sheet in self.updates:
            token = find_token(context.map, sheet.id)
            portrait = None if token.picture else portraits.get(sheet.picture)
            context.map = put_token(context.map, with_new_sheet(token, sheet), portrait)
        first: Square | None = None
        for sheet in self.sheets:
            at = self._place_for(context.referee, sheet, first)
            first = first or at
            context.map, _token = add_token(
                context.map, replace(sheet, floor=self.floor), at, portraits.get(sheet.picture)
            )

    def _place_for(self, referee: Referee, sheet: Token, first: Square | None) -> Square:
        """While there is room, nobody lands beyond a wall or a shut door from the first one's square."""
        if first:
            with suppress(Refusal):
                return spread(referee, [sheet], Rect(*first, 1, 1), self.floor)[0].at
        return _free_ground(floor_view(referee.map, self.floor), self.at, sheet.span)


def _free_ground(map_: Map, wanted: Square, span: int) -> Square:
    """Returns the nearest place with ground to stand on and nobody there, or else the wanted one."""
    taken = {square for token in map_.tokens.values() for square in token.footprint.squares()}
    for at in sorted(Rect(*wanted, 1, 1).grown(_NEARBY).squares(), key=lambda at: math.dist(at, wanted)):
        area = Rect(*at, span, span)
        if map_.bounds.encloses(area) and taken.isdisjoint(area.squares()):
            is_impassable = map_.terrain.obstacle[area.slices] == Obstacle.IMPASSABLE
            is_void = map_.terrain.surface[area.slices] == Surface.VOID
            if not (is_impassable | is_void).any():
                return at
    return wanted


class Remove(ActionOnTokens):
    """Takes tokens off the map. Whoever they held goes free."""

    do: Literal["remove"] = "remove"

    def label(self, map_: Map) -> str:
        return _("Remove {name}").format(name=tokens_label(map_, self.tokens))

    def run(self, context: ActionContext) -> None:
        context.map = with_foes_kept(context.referee, find_tokens(context.map, self.tokens))
        removal.remove(context, self.token_ids(context.map))


def beaten_enemies(referee: Referee) -> list[Token]:
    """Returns the enemies that are dead or down, and are still on the map."""
    enemies = (token for token in in_order(referee.map.tokens) if token.side == "enemy")
    return [token for token in enemies if is_beaten(referee.status(token))]


class Duplicate(ActionOnTokens):
    """Puts a copy of each token on the nearest free place."""

    do: Literal["duplicate"] = "duplicate"

    def label(self, map_: Map) -> str:
        return _("Copy {name}").format(name=tokens_label(map_, self.tokens))

    def run(self, context: ActionContext) -> None:
        context.map, _copy_ids = duplicate_tokens(context.map, self.token_ids(context.map))


class Hide(ActionOnTokens):
    """Hides tokens from the players."""

    do: Literal["hide"] = "hide"

    def label(self, map_: Map) -> str:
        return _("Hide from the players")

    def run(self, context: ActionContext) -> None:
        for token_id in self.token_ids(context.map):
            context.change(token_id, hidden=True)


class Reveal(ActionOnTokens):
    """Shows hidden tokens to the players. They join any fight that is under way."""

    do: Literal["reveal"] = "reveal"

    def label(self, map_: Map) -> str:
        return _("Reveal")

    def run(self, context: ActionContext) -> None:
        hidden = [token_id for token_id in self.token_ids(context.map) if context.token(token_id).hidden]
        reveal(context, hidden)


class RevealGroup(Action):
    """Reveals all the hidden tokens of a group at once, as when an ambush is sprung."""

    do: Literal["reveal-group"] = "reveal-group"
    group: str

    def label(self, map_: Map) -> str:
        return _("Reveal the group “{name}”").format(name=self.group)

    def run(self, context: ActionContext) -> None:
        hidden = order.hidden_groups(context.map).get(self.group)
        if not hidden:
            text = _("The group “{name}” has no hidden token.")
            raise Refusal(text.format(name=shortened(self.group)), "no-group")
        reveal(context, hidden)


class SetSide(ActionOnTokens):
    """Puts tokens in the party, among its enemies, or on neither side."""

    do: Literal["set-side"] = "set-side"
    side: Annotated[Side, Slug]

    def label(self, map_: Map) -> str:
        return name_of("side", self.side)

    def run(self, context: ActionContext) -> None:
        for token_id in self.token_ids(context.map):
            context.change(token_id, side=self.side)
