"""Short phrases that several of Play mode's panels use."""

from collections.abc import Sequence

from masume.core.i18n import _, ngettext
from masume.core.model.names import name_of, signed
from masume.core.model.sheet import Attack, Health
from masume.core.model.tokens import Token
from masume.core.rules.engine import Test


def attack_name(attack: Attack) -> str:
    return attack.name or name_of("attack", attack.kind)


def names(tokens: Sequence[Token]) -> str:
    if len(tokens) == 1:
        return tokens[0].label
    return ngettext("{count} token", "{count} tokens", len(tokens)).format(count=len(tokens))


def health_text(health: Health) -> str:
    """19/24 +5; or −9, the damage taken, where the hit points are not known."""
    if health.hp is None:
        text = signed(-health.wounds) if health.wounds else ""
    else:
        text = f"{health.hp}/{health.max_hp}" if health.max_hp else str(health.hp)
    return f"{text} +{health.temp_hp}".strip() if health.temp_hp else text


def roll_text(test: Test) -> str:
    """The figures that are known: +6 against 15 (13 + 2)."""
    odds, parts = test.odds, []
    if test.bonus is not None or odds.to_roll:
        parts.append(f"{(test.bonus or 0) + odds.to_roll:+}".replace("-", "−"))
    if test.target is not None:
        against = (_("against {target}") if parts else _("Needs {target}")).format(
            target=test.target + odds.to_defence
        )
        parts.append(f"{against} ({test.target} + {odds.to_defence})" if odds.to_defence else against)
    text = " ".join(parts)
    return " · ".join(filter(None, [text, name_of("roll", odds.roll) if odds.roll != "normal" else ""]))
