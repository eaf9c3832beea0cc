"""This package words an ability from its data, in the user's language and the game's terms and units."""

from masume.core.rules.ability_text.describe import (
    AbilityText,
    Sentence,
    describe_ability,
    describe_effects,
    describe_step,
    describe_uses,
)
from masume.core.rules.ability_text.terms import ability_name, counter_name

__all__ = [
    "AbilityText",
    "Sentence",
    "ability_name",
    "counter_name",
    "describe_ability",
    "describe_effects",
    "describe_step",
    "describe_uses",
]
