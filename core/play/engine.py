"""This module holds the data and the hooks by which a rule set plugs into play.

The defaults leave each ruling to the GM.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from typing import NamedTuple

from masume.core.model.abilities import Ability
from masume.core.model.map import Map
from masume.core.model.message import Message
from masume.core.model.questions import AreaQuestion, CheckQuestion, DamageQuestion, PromptQuestion
from masume.core.model.sheet import Attack
from masume.core.model.tokens import Token
from masume.core.placement.movement import Route
from masume.core.play.action_option import ActionOption, OptionScope
from masume.core.play.context import ActionContext
from masume.core.play.events import Event
from masume.core.rules.factors import RollSpec
from masume.core.rules.referee import Referee
from masume.core.rules.ruleset import RuleSet


class FallDamage(NamedTuple):
    """A fall deals one such die for every 10 ft."""

    sides: int
    most_dice: int
    type: str = ""


class Engine:
    """An engine decides in code what a rule set's TOML cannot say. It holds no state."""

    die_sides: int
    attack_action: str
    """An attack spends this kind of action."""
    reaction: str | None = None
    """An attack out of the attacker's turn spends this kind of action."""
    cover_abilities: frozenset[str] = frozenset()
    """Cover helps the saves of these abilities."""
    initiative_stat: str = ""
    initiative_ability: str = ""
    """Conditions that bear on checks of this ability bear on initiative."""
    rolls_initiative = True
    """Where initiative is not rolled, turns go by `initiative_stat` alone."""
    fall_damage: FallDamage | None = None
    """Without it, the GM types the damage of a fall."""
    standing_cost = 0.0
    """Standing up or mounting takes this share of a move."""
    marks_bloodied = False

    def decided_by_dice(self, map_: Map, faces: Sequence[int], is_attack: bool) -> bool | None:
        """Returns True or False where the kept faces succeed or fail whatever the total is."""
        return None

    def attacks(
        self, referee: Referee, attacker: Token, target: Token, usual: list[Ability]
    ) -> list[Ability]:
        """Returns the abilities to offer against a foe, the likeliest first. A variant has further tags."""
        return usual

    def action_kinds(self, referee: Referee, token: Token, ability: Ability) -> tuple[str, ...]:
        """Returns the kinds of action that can pay for an ability, the cheapest first."""
        if ability.action:
            return (ability.action,) if ability.action in referee.rules.actions else ()
        is_plain_attack = ability.attack_step and not ability.trigger and "legendary" not in ability.spend
        return (self.attack_action,) if is_plain_attack else ()

    def use_objection(
        self, referee: Referee, token: Token, ability: Ability, occasion: str = ""
    ) -> Message | None:
        """Returns what the rule set says against using an ability now, whatever its target.

        A reaction's `occasion` names the use and the moment that it answers.
        """
        return None

    def surcharge(
        self, referee: Referee, token: Token, ability: Ability, occasion: str = ""
    ) -> Message | None:
        """Returns what using an ability now costs beside its own price. That is no objection."""
        return None

    def wielded(self, referee: Referee, attacker: Token, attack: Attack) -> Attack:
        """Returns the attack with whatever the attacker's state makes of its damage."""
        return attack

    def attack_spends(self, referee: Referee, attacker: Token, attack: Attack) -> tuple[str, ...]:
        """Returns the kinds of action that can pay for an attack on the attacker's own turn."""
        return (self.attack_action,)

    def attack_bonus(self, attacker: Token, attack: Attack) -> int | None:
        return attack.bonus

    def reaches(self, referee: Referee, attacker: Token, target: Token) -> bool:
        """Returns whether melee reaches the target, even beyond the weapon's reach."""
        return False

    def attack_roll(
        self, referee: Referee, attacker: Token, target: Token, attack: Attack, spec: RollSpec
    ) -> RollSpec:
        """Returns an attack's roll, given the one that cover and conditions make."""
        return spec

    def bonus_damage_dice(self, check: CheckQuestion) -> int:
        """Returns how many dice the check that hit adds to the damage."""
        return 0

    def damage_type(self, kind: str) -> str:
        """Returns what the rule set makes of a type of damage, which may be another rule set's."""
        return kind

    def adjust_damage(
        self, referee: Referee, target: Token, amount: int, kind: str
    ) -> tuple[int, list[Message]]:
        """Returns the damage of one type after resistance and its like, with the reasons."""
        return amount, []

    def armour(self, hit: DamageQuestion) -> str | None:
        """Returns the key of the target's stat that comes off the whole of this damage."""
        return None

    def is_dying(self, referee: Referee, token: Token) -> bool:
        """Returns whether the token makes death saves."""
        return False

    def moves(self, referee: Referee, token: Token, route: Route | None = None) -> list[str]:
        """Returns the manoeuvres that moving takes by itself, in the order in which they are tried."""
        return [name for name, each in referee.rules.manoeuvres.items() if each.moves][:1]

    def route_notes(self, referee: Referee, token: Token, route: Route) -> list[Message]:
        """Returns what the GM should know before the token goes this way."""
        return []

    def options(self, referee: Referee, scope: OptionScope) -> Iterable[ActionOption]:
        """Returns what the rule set offers to a token, toward a target, to the table or on a question."""
        return ()

    def hints(self, referee: Referee, check: CheckQuestion) -> Iterable[Message]:
        """Returns what the GM should know before a check is decided."""
        return ()

    def is_moot(self, referee: Referee, prompt: PromptQuestion) -> bool:
        """Returns whether one of the rule set's own prompts has lost its point."""
        return False

    def holds_up_move(self, context: ActionContext, token: Token, route: Route) -> bool:
        """Runs before a move, and returns whether the move must wait for a roll that this has asked for."""
        return False

    def roll_area(self, context: ActionContext, question: AreaQuestion) -> bool:
        """Rolls an area as one opposed check, and returns False to have each target roll by itself."""
        return False

    def on_event(self, context: ActionContext, event: Event) -> None:
        """Does whatever the rule set has follow from an event."""


def engine_of(rules: RuleSet) -> Engine:
    return _engine_named(rules.engine)


@cache
def _engine_named(name: str) -> Engine:
    engine: Engine = import_module(f"masume.core.engines.{name}").ENGINE
    return engine


def emit_event(context: ActionContext, event: Event) -> None:
    engine_of(context.referee.rules).on_event(context, event)
