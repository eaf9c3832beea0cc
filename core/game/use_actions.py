"""Actions that use an ability, and that answer or change the open use on its card."""

import unicodedata
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from masume.core.errors import Refusal
from masume.core.formats.part import Coordinate, FloorNumber, Id, NonNegativeInteger, Numeric, Slug, Word
from masume.core.game.action import (
    Action,
    ActionWithVerdict,
    Player,
    Selection,
    check_floor,
    check_on_map,
    checked_waypoints,
    find_token,
)
from masume.core.game.aiming import aim_ability
from masume.core.game.move_actions import Waypoints, blocked, has_movement_for, previewed_route
from masume.core.game.question_actions import QuestionAction
from masume.core.i18n import _
from masume.core.model.abilities import Ability, ChooseStep, MoveStep, TriggerSetting
from masume.core.model.fight import Area
from masume.core.model.grid import to_spot
from masume.core.model.map import Map
from masume.core.model.message import Message
from masume.core.model.questions import FIRST_PART, UseQuestion
from masume.core.model.tokens import Token
from masume.core.placement.movement import Route
from masume.core.placement.positions import (
    Position,
    position_of,
)
from masume.core.play import use_answers, uses
from masume.core.play.abilities import find_ability, first_choices, is_attack, named
from masume.core.play.between_turns import offers
from masume.core.play.context import ActionContext
from masume.core.play.moves import arrived, move
from masume.core.play.targeting import aim_of
from masume.core.play.triggers import run_triggers
from masume.core.play.use_answers import wrong_answer
from masume.core.play.use_card import use_card
from masume.core.play.use_offers import Offer
from masume.core.play.use_records import update_use
from masume.core.play.use_rulings import UNFIT, abilities_against, teleport_warnings, use_warnings
from masume.core.rules.ability_text import ability_name
from masume.core.rules.loading import rules_of
from masume.core.rules.referee import Referee
from masume.core.rules.typed_damage import damage_type
from masume.core.spelling import shortened

SpellLevel = Annotated[int, Field(ge=0, le=9), Numeric]


def _use_label(map_: Map, user: Token, ability: Ability) -> str:
    if not ability.name:
        return _("{name} attacks").format(name=user.label)
    return _("{name}: {what}").format(name=user.label, what=ability_name(ability, rules_of(map_)))


def _no_ability(token: Token, name: str) -> Refusal:
    text = _("{name} has no ability “{ability}”.")
    return Refusal(text.format(name=token.label, ability=shortened(name)), "no-ability")


def _check_level(ability: Ability, level: int | None) -> None:
    lowest = ability.spend.get("slot", ability.level)
    if (
        level is not None
        and level != lowest
        and not ("slot" in ability.spend and level > ability.spend["slot"])
    ):
        raise Refusal(_("It cannot be cast with a slot of level {level}.").format(level=level), "bad-level")


def _goes_on_after_moving(context: ActionContext, token_id: str) -> bool:
    """Runs what a move has set off, such as a zone. Returns False if that stops the mover or waits."""
    before, earlier = context.token(token_id), set(context.map.questions)
    could_act = context.referee.status(before).can_act
    run_triggers(context)
    after = context.token(token_id)
    is_stopped = could_act and not context.referee.status(after).can_act
    waits = any(use.id not in earlier and not use.missed for use in context.questions(UseQuestion))
    return not (is_stopped or waits) and position_of(after) == position_of(before)


class UseAbility(Action):
    """Uses an ability by its name, after moving through any waypoints. A nameless attack goes by its kind.

    The GM's use goes ahead even where the rules bar it, since the GM has the last word.
    """

    do: Literal["use"] = "use"
    token: Id
    ability: Id
    targets: Selection = ()
    at: tuple[Coordinate, Coordinate] | None = None
    """An area is centred on this point or aimed at it, and a teleport goes to its square."""
    floor: FloorNumber | None = None
    """This is the floor of `at`: by default that of the first target, or else of the user."""
    level: SpellLevel | None = None
    via: Waypoints = ()
    drops: bool = False
    by_hand: bool = False
    """The user's rolls wait for dice that were really thrown."""
    tags: Annotated[tuple[Word, ...], Field(max_length=40)] = ()
    """These are true of this use alone, as `advantage` or `charge` may be."""
    choice: NonNegativeInteger = 0
    """This is the pick of the ability's first `choose` step."""
    namesake: NonNegativeInteger = 0
    """Of several abilities with one name, this one is meant, from 0."""

    def label(self, map_: Map) -> str:
        return self.ability

    def starts_use(self, referee: Referee) -> bool:
        return True

    def ruled_label(self, referee: Referee) -> str:
        return _use_label(referee.map, find_token(referee.map, self.token), self.used_ability(referee))

    def permits(self, player: Player, referee: Referee) -> bool:
        """A player may use only what the token has, and only if nothing bars that."""
        is_offered = self.token == player.token_id and not self.via and self._is_offered(referee)
        if not (is_offered or player.may_act(referee.map, self.token)):
            return False
        user, ability = referee.map.tokens[self.token], self.used_ability(referee)
        targets = [find_token(referee.map, each) for each in self.targets]
        if route := self.route(referee, user):
            if not has_movement_for(referee, user, route):
                return False
            user = arrived(referee, user, route)
        if ability.trigger and not is_offered:
            return False
        if aim_of(referee, user, ability, self.level).kind == "none" and {*self.targets} - {user.id}:
            return False
        if self.tags or not (ability.name or ability in user.abilities):
            offered = abilities_against(referee, user, targets[0]) if targets else []
            if not any({*each.tags} == {*ability.tags} for each in named(offered, self.ability)):
                return False
        return not self.objections(referee, user)

    def _is_offered(self, referee: Referee) -> bool:
        """Returns whether the phase of the round that is under way offers the ability."""
        in_phase = offers(referee) if referee.map.fight and referee.map.fight.phase else []
        own = (offer.abilities for offer in in_phase if offer.token.id == self.token)
        return any(each.name == self.used_ability(referee).name for abilities in own for each in abilities)

    def objections(self, referee: Referee, user: Token) -> list[Message]:
        """Returns what bars a player from the use, for a user that has made any move.

        A player cannot know what kind of creature another is, so that is left to the GM's card.
        """
        ability, targets = (
            self.used_ability(referee),
            [find_token(referee.map, each) for each in self.targets],
        )
        warnings = use_warnings(referee, user, ability, targets, self.level, self.area(referee, user))
        found = [each for each in warnings if each.code != UNFIT.code or each.args["who"]["id"] == user.id]
        if goal := self.destination(referee, user):
            found += teleport_warnings(referee, user, ability, goal, self.level)
        return found

    def run(self, context: ActionContext) -> None:
        self.check_aim(context.referee)
        route = self.route(context.referee, context.token(self.token))
        if route and route.steps:
            move(context, self.token, route)
            if position_of(context.token(self.token)) != route.end:
                return  # The move has stopped short, on a trap or to wait for a roll.
        user = context.token(self.token)
        self.start(context, self.area(context.referee, user), self.destination(context.referee, user))

    def start(self, context: ActionContext, area: Area | None, destination: Position | None) -> None:
        """Starts the use, once its user has moved and it has been aimed."""
        if self.via and not _goes_on_after_moving(context, self.token):
            return
        ability = self.used_ability(context.referee)
        first = next((index for index, step in enumerate(ability.do) if isinstance(step, ChooseStep)), None)
        uses.start_use(
            context,
            self.token,
            ability,
            self.targets,
            level=self.level,
            area=area,
            by_hand=self.by_hand,
            to=destination.at if destination else None,
            floor=destination.floor if destination else 0,
            picks={f"{FIRST_PART}:{first}": self.choice} if self.choice else {},
        )

    def used_ability(self, referee: Referee) -> Ability:
        """Returns the ability with the tags of this use, or refuses."""
        token = find_token(referee.map, self.token)
        ability = find_ability(referee, token, self.ability, self.namesake)
        if ability is None:
            raise _no_ability(token, self.ability)
        return ability.model_copy(update={"tags": tuple(dict.fromkeys((*ability.tags, *self.tags)))})

    def check_aim(self, referee: Referee) -> None:
        """Refuses a use that cannot be understood. One that the rules merely bar goes ahead."""
        ability, user = self.used_ability(referee), referee.map.tokens[self.token]
        for target_id in self.targets:
            find_token(referee.map, target_id)
        _check_level(ability, self.level)
        aim = aim_of(referee, user, ability, self.level)
        choices = first_choices(ability)
        if ability.is_passive and not ability.text:
            raise Refusal(_("That trait is always in force, so there is nothing to use."), "no-ability")
        if self.choice and self.choice >= len(choices):
            raise Refusal(_("It has no such choice."), "bad-action")
        if is_attack(ability) and self.token in self.targets:
            raise Refusal(_("A token cannot attack itself."), "bad-target")
        if aim.kind == "tokens" and not self.targets:
            raise Refusal(_("It needs a target."), "bad-target")
        if aim.kind == "area" and not (self.at or self.targets):
            raise Refusal(_("It needs a point to aim at."), "bad-target")
        if self.floor is not None:
            check_floor(referee.map, self.floor)
        bounds = referee.map.bounds
        if self.at and not (0 <= self.at[0] <= bounds.width and 0 <= self.at[1] <= bounds.height):
            check_on_map(referee.map, (int(self.at[0] // 1), int(self.at[1] // 1)))

    def _floor(self, map_: Map, user: Token) -> int:
        if self.floor is not None:
            return check_floor(map_, self.floor)
        return find_token(map_, self.targets[0]).floor if self.targets else user.floor

    def area(self, referee: Referee, user: Token) -> Area | None:
        """Returns the area that the use is aimed at, if it is one that is aimed."""
        ability, first = self.used_ability(referee), next(iter(self.targets), None)
        point = self.at or (to_spot(find_token(referee.map, first).footprint.centre) if first else None)
        if aim_of(referee, user, ability, self.level).kind != "area" or not point:
            return None
        return aim_ability(referee, user, ability, point, self.level, self._floor(referee.map, user))

    def destination(self, referee: Referee, user: Token) -> Position | None:
        """Returns where the use teleports to, if it does."""
        ability = self.used_ability(referee)
        teleports = any(isinstance(step, MoveStep) and step.move == "teleport" for step in ability.steps)
        if not (self.at and teleports) or (ability.target is not None and ability.target.is_area):
            return None
        return Position(int(self.at[0]), int(self.at[1]), self._floor(referee.map, user))

    def route(self, referee: Referee, user: Token) -> Route | None:
        """Returns the route of the move that comes first, if any."""
        if not self.via:
            return None
        route = previewed_route(referee, user, checked_waypoints(referee.map, user, self.via), self.drops)
        if route.stop:
            raise blocked(referee.map, route.stop)
        return route


class _UseAction(QuestionAction):
    def use(self, map_: Map) -> UseQuestion:
        """Returns the open use, or refuses."""
        return self.asked(map_, UseQuestion)

    def label(self, map_: Map) -> str:
        use = self.use(map_)
        return _use_label(map_, find_token(map_, use.user), use.ability)


class AnswerUse(_UseAction, ActionWithVerdict):
    """Gives one roll of a use its faces, its total or its verdict, whether or not it has been made."""

    do: Literal["answer-use"] = "answer-use"
    roll: str
    type: str = ""
    """Damage whose dice are not known is of this type."""

    def permits(self, player: Player, referee: Referee) -> bool:
        """A player makes only the token's own rolls, and each only once."""
        if self.verdict is not None:
            return False
        card = use_card(referee, self.use(referee.map))
        own = [each.key for each in card.rolls if each.token == player.token_id and each.working is None]
        own += [each.key for each in card.amounts if each.token == player.token_id and each.waiting]
        return self.roll in own

    def run(self, context: ActionContext) -> None:
        kind = damage_type(context.referee.rules, self.type) if self.type else ""
        use_answers.answer_roll(context, self.use(context.map), self.roll, self.roll_answer, kind)


class RollUse(_UseAction):
    """Has the board make every roll of a use that is still missing."""

    do: Literal["roll-use"] = "roll-use"

    def run(self, context: ActionContext) -> None:
        uses.advance_use(context, self.use(context.map).id, roll_all=True)


class ApplyUse(_UseAction):
    """Applies a use, and so declines its offers. The board first makes any rolls that are missing."""

    do: Literal["apply-use"] = "apply-use"

    def run(self, context: ActionContext) -> None:
        uses.apply_use(context, self.use(context.map).id)


class DropTarget(_UseAction):
    """Leaves a creature out of a use or of one part of it, or takes it in again."""

    do: Literal["drop-target"] = "drop-target"
    token: Id
    dropped: bool = True
    part: str | None = None

    def run(self, context: ActionContext) -> None:
        use_answers.drop_target(context, self.use(context.map), self.token, self.dropped, self.part)


class Retarget(_UseAction):
    """Sends one attack of a Multiattack, or one dart of a spell, at another creature. It keeps its dice."""

    do: Literal["retarget"] = "retarget"
    part: str
    token: Id

    def run(self, context: ActionContext) -> None:
        use_answers.retarget(context, self.use(context.map), self.part, context.token(self.token).id)


class PickChoice(_UseAction):
    """Picks one of the options of a `choose` step, by its place from 0."""

    do: Literal["pick-choice"] = "pick-choice"
    key: str
    index: NonNegativeInteger

    def permits(self, player: Player, referee: Referee) -> bool:
        """Once dice have been rolled, another pick would be a second try."""
        use = self.use(referee.map)
        return use.user == player.token_id and not (use.rolls or use.amounts)

    def run(self, context: ActionContext) -> None:
        use_answers.pick_choice(context, self.use(context.map), self.key, self.index)


class IgnoreModifier(_UseAction):
    """Drops one modifier of a roll, or counts it again. The roll is judged anew with the same dice."""

    do: Literal["ignore-modifier"] = "ignore-modifier"
    roll: str
    modifier: str
    ignored: bool = True

    def run(self, context: ActionContext) -> None:
        use = self.use(context.map)
        rolls = (each for each in use_card(context.referee, use).rolls if each.key == self.roll)
        if self.modifier not in [modifier.key for roll in rolls for modifier in roll.modifiers]:
            raise wrong_answer()
        use_answers.ignore_modifier(context, use, self.roll, self.modifier, self.ignored)


class AdjustDamage(_UseAction):
    """Adds to a use's damage or takes from it, as `+2d6` or `-3`. `half` halves it, or undoes that."""

    do: Literal["adjust-damage"] = "adjust-damage"
    text: Annotated[str, Field(max_length=200)] = ""
    half: bool = False
    token: Id | None = None
    """Only this creature's damage changes."""

    def run(self, context: ActionContext) -> None:
        use = self.use(context.map)
        if self.half:
            use_answers.halve_damage(context, use, self.token)
        if self.text or not self.half:
            text = unicodedata.normalize("NFKC", self.text).strip()
            use_answers.change_damage(context, use, text, self.token)


class React(_UseAction):
    """Takes one of the reactions that a use offers."""

    do: Literal["react"] = "react"
    offer: str
    level: SpellLevel | None = None

    def permits(self, player: Player, referee: Referee) -> bool:
        offer = self.offered(referee)
        return offer.token == player.token_id and self.level in (None, *offer.levels)

    def run(self, context: ActionContext) -> None:
        offer = self.offered(context.referee)
        _check_level(offer.ability, self.level)
        uses.take_offer(context, self.use(context.map), offer, self.level)

    def offered(self, referee: Referee) -> Offer:
        """Returns the offer, or refuses if it is not made now."""
        for offer in use_card(referee, self.use(referee.map)).offers:
            if offer.key == self.offer:
                return offer
        raise Refusal(_("“{option}” is not on offer now.").format(option=shortened(self.offer)), "bad-answer")


class DeclineReactions(_UseAction):
    """Lets all that a use now offers to one token go by."""

    do: Literal["decline-reactions"] = "decline-reactions"
    token: Id

    def permits(self, player: Player, referee: Referee) -> bool:
        return self.token == player.token_id

    def run(self, context: ActionContext) -> None:
        use = self.use(context.map)
        keys = [each.key for each in use_card(context.referee, use).offers if each.token == self.token]
        if not keys:
            raise wrong_answer()
        update_use(context, use.id, answered=(*use.answered, *keys))


class SetTrigger(Action):
    """Says whether an ability's trigger is offered, always taken or never taken."""

    do: Literal["set-trigger"] = "set-trigger"
    token: Id
    ability: Id
    mode: Annotated[TriggerSetting, Slug]

    def label(self, map_: Map) -> str:
        return _("Change a trigger")

    def permits(self, player: Player, referee: Referee) -> bool:
        """A player has no say in a trigger that the rules force."""
        if self.token != player.token_id:
            return False
        found = named(referee.map.tokens[self.token].abilities, self.ability)
        return not any(each.trigger and each.trigger.forced for each in found)

    def run(self, context: ActionContext) -> None:
        token = context.token(self.token)
        found = [each for each in named(token.abilities, self.ability) if each.trigger]
        if not found:
            raise _no_ability(token, self.ability)
        changed = tuple(self._changed(each) if each in found else each for each in token.abilities)
        context.put(replace(token, abilities=changed))

    def _changed(self, ability: Ability) -> Ability:
        assert ability.trigger is not None
        usual = "always" if ability.trigger.forced else "offer"
        trigger = ability.trigger.model_copy(update={"mode": None if self.mode == usual else self.mode})
        return ability.model_copy(update={"trigger": trigger})
