"""What Play mode's tools and panels share."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from PySide6.QtCore import QObject, Signal

from masume.core.editing.patch import Patch
from masume.core.game.action import Action
from masume.core.game.game import Accepted, Refused
from masume.core.game.unlikely_totals import doubt_about
from masume.core.model.abilities import Ability
from masume.core.model.grid import Spot, to_spot
from masume.core.model.map import Map
from masume.core.model.tokens import Token
from masume.core.placement.positions import Position
from masume.core.play.abilities import abilities_of, common_abilities, named, use_name
from masume.core.play.approach import approach
from masume.core.play.initiative_slots import members
from masume.core.play.preview import Focus, TacticalPreview
from masume.core.rules.action_economy import has_yet_to_act
from masume.core.rules.referee import Referee
from masume.core.rules.ruleset import RuleSet
from masume.gui.canvas.canvas import Canvas
from masume.gui.sight.shading import Shading
from masume.gui.tool import TokenMenuFiller
from masume.gui.workspace import Workspace

Overlay = Literal["none", "cover", "threats"]


def _pair_of(focus: Focus) -> Focus:
    return Focus(focus.token, focus.waypoints, target=focus.target)


class PlayController(QObject):
    """Play mode's widgets read the map through this, and submit their actions through it."""

    destination_wanted = Signal(str, str)
    """A token is to be slid or teleported. The arguments are `slide` or `teleport`, and the token's id."""
    initiative_wanted = Signal()
    ability_wanted = Signal(str, object)
    """The token with this id is to use this `Ability`, once it has been aimed."""

    def __init__(
        self, workspace: Workspace, canvas: Canvas, token_menu_fillers: Sequence[TokenMenuFiller]
    ) -> None:
        super().__init__(workspace)
        self.workspace, self.canvas = workspace, canvas
        self.token_menu_fillers = token_menu_fillers
        self.overlay: Overlay = "none"
        self._preview = TacticalPreview()
        self.shading = Shading(workspace)
        self.foreseen_preview: TacticalPreview | None = None
        """This has answers for a map that may come next. It takes over only if that very map does."""
        self._approach: tuple[Map, Focus, Position] | None = None
        """On this map and with this focus, the attack that is being weighed needs a move to this place."""
        self._turn: tuple[int, str | None] | None = None
        self._passed: set[str] = set()
        """The GM has ended these tokens' part of the turn under way."""
        workspace.changed.connect(self._follow_turn)
        workspace.switched.connect(self._resume)

    @property
    def map(self) -> Map:
        return self.workspace.map

    @property
    def floor(self) -> int:
        return self.workspace.floor

    @property
    def tokens_in_view(self) -> list[Token]:
        """Returns the tokens that are drawn: those of the floor that is shown, and some of others."""
        return [token for token, _disc in self.canvas.renderer.places]

    @property
    def referee(self) -> Referee:
        return self.workspace.referee

    @property
    def rules(self) -> RuleSet:
        return self.workspace.referee.rules

    @property
    def preview(self) -> TacticalPreview:
        """Returns the range, the route and the sight line of the token in focus."""
        focus = self.workspace.focus
        if self.foreseen_preview and self.foreseen_preview.referee.whole is self.map:
            self._preview, self.foreseen_preview = self.foreseen_preview, None
        if self._approach and self._approach[0] is self.map and self._approach[1] == _pair_of(focus):
            focus = replace(focus, waypoints=(self._approach[2],))
        return self._preview.consider(self.workspace.referee, focus)

    def weigh(self, ability: Ability, may_approach: bool = True) -> None:
        """Has the preview show the move that brings the target in focus within an attack's reach.

        A move that the GM has planned stands.
        """
        self._approach = None
        preview = self.preview
        user, target = preview.token, preview.target
        if may_approach and user and target and not preview.focus.waypoints:
            key = (
                "approach",
                user.id,
                target.id,
                ability.name,
                ability.attack_step and ability.attack_step.kind,
            )
            if square := preview.kept(key, lambda: approach(self.referee, user, ability, target)):
                self._approach = self.map, _pair_of(preview.focus), square
        self.workspace.repaint()

    def naming(self, user: Token, ability: Ability) -> dict[str, Any]:
        """Returns the fields by which a use names an ability, which may share its name with another."""
        name = use_name(ability)
        namesakes = named([*abilities_of(self.referee, user), *common_abilities(self.referee)], name)
        alike = [(each.do, each.spend, each.target) for each in namesakes]
        own = ability.do, ability.spend, ability.target
        return {"ability": name, "namesake": alike.index(own) if own in alike else 0}

    def planned_move(self) -> dict[str, Any]:
        """Returns the fields by which a use first makes the previewed move, if it can be made."""
        preview = self.preview
        if preview.route is None or not preview.route.steps or preview.route.stop:
            return {}
        return {"via": preview.focus.waypoints, "drops": preview.focus.drops}

    def submit(self, action: Action) -> Accepted | None:
        """Submits the GM's action. A refusal is shown as a notice, and returns None."""
        doubt = doubt_about(self.referee, action)
        accepted = self.workspace.submit(action)
        if accepted and doubt:
            self.workspace.notify(self.workspace.say(doubt))
        return accepted

    def submitter(self, action: Action) -> Callable[[], object]:
        """Returns the call by which a button or a menu item submits this action."""
        return partial(self.submit, action)

    def submit_with_hint(self, action: Action, code: str, hint: str) -> None:
        """Submits an action. A refusal with this code is shown as `hint`, which may quote its `{reason}`."""
        result = self.workspace.submit_quietly(action)
        if isinstance(result, Refused):
            self.workspace.notify(hint.format(reason=result.reason) if result.code == code else result.reason)

    @property
    def acting(self) -> list[Token]:
        """Returns the tokens whose turn it is."""
        slot = self.map.fight.current if self.map.fight else None
        return members(self.map, slot) if slot else []

    @property
    def chosen(self) -> Token | None:
        """Returns the selected token, if there is exactly one."""
        selected = self.workspace.selected
        return selected[0] if len(selected) == 1 else None

    def token_at(self, spot: Spot) -> Token | None:
        hidden = "tokens" in self.workspace.viewing.hidden
        return None if hidden else self.canvas.renderer.token_at(spot)

    def nearest_tokens(self, token: Token) -> list[Token]:
        """Returns the other tokens: whoever has the turn first, and then by distance."""
        acting, referee = {each.id for each in self.acting}, self.referee
        others = (other for other in self.map.tokens.values() if other.id != token.id)
        return sorted(
            others, key=lambda other: (other.id not in acting, referee.apart(token, other), other.label)
        )

    def _whose_turn(self) -> tuple[int, str | None] | None:
        fight = self.map.fight
        return (fight.round, fight.active) if fight else None

    def _resume(self) -> None:
        self._turn, self._passed = self._whose_turn(), set()
        if not self.workspace.tab.selection:
            waiting = [token for token in self.acting if has_yet_to_act(self.referee, token)]
            self.workspace.select(token.id for token in (waiting or self.acting)[:1])

    def _follow_turn(self, patch: Patch) -> None:
        """Selects the token of each new turn, and brings it into view."""
        turn = self._whose_turn()
        if patch.touches("fight") and turn != self._turn:
            self._turn, self._passed = turn, set()
            for token in self.acting[:1]:
                self.workspace.select([token.id])
                self.bring_into_view(token)

    def pass_within_group(self) -> bool:
        """Selects the next token that shares the turn and has yet to act. Returns whether there is one."""
        if len(self.acting) < 2:
            return False
        self._passed.update(self.workspace.tab.selection)
        for token in self.acting:
            if token.id not in self._passed and has_yet_to_act(self.referee, token):
                self.workspace.select([token.id])
                self.bring_into_view(token)
                return True
        return False

    def bring_into_view(self, token: Token) -> None:
        self.workspace.show_floor(token.floor)
        camera = self.canvas.camera
        if not camera.visible.encloses(token.footprint.grown(1).clip(self.map.bounds)):
            self.canvas.aim(replace(camera, centre=to_spot(token.footprint.centre)))

    def toggle_selected(self, token: Token) -> None:
        selection = self.workspace.tab.selection
        if token.id in selection:
            self.workspace.select(token_id for token_id in selection if token_id != token.id)
        else:
            self.workspace.select([*selection, token.id])
