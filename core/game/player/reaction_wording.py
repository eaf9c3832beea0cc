"""This module tells a player what they may react to: who acts, on whom, and for how much.

It says no more than the players' log will. Damage is told only as a member of the party would take it.
"""

from collections.abc import Iterator, Mapping

from masume.core.game.player.known_map import KnownMap
from masume.core.i18n import _
from masume.core.model.questions import AreaQuestion, PromptQuestion, Roll, UseQuestion
from masume.core.play.areas import due_from_area, is_decided
from masume.core.play.rolls import read_roll
from masume.core.play.use_card import CardTarget, UseCard, use_card
from masume.core.play.use_offers import Offer


def use_lines(known: KnownMap, token_id: str, use: UseQuestion) -> list[str]:
    """Returns what a use is doing at each moment at which it offers the token something."""
    card = use_card(known.true_referee, use)
    offers = [offer for offer in card.offers if offer.token == token_id]
    lines = [line for offer in offers for line in _offer_lines(known, card, offer)]
    if not offers:
        # The rule set itself offers something, such as covering for an ally.
        targets = (target for part in card.parts if not part.is_blocked for target in part.targets)
        ours = (each for each in targets if not each.dropped and _is_of_the_party(known, each.token))
        lines = [_target_line(known, use, each, each.damage) for each in ours]
    return list(dict.fromkeys(lines)) or [_("{name} is about to act.").format(name=_name(known, use.user))]


def area_lines(known: KnownMap, area: AreaQuestion) -> Iterator[str]:
    """Yields the damage that an area which the GM has drawn is about to deal to each of the party."""
    for each in area.targets if area.amounts else ():
        is_struck = is_decided(area, each) and not each.spared and _is_of_the_party(known, each.token)
        if is_struck and (amount := due_from_area(known.true_referee, area, each)[0]):
            yield _damage_line(known, area.attacker, each.token, amount)


def prompt_line(known: KnownMap, prompt: PromptQuestion) -> str:
    """Returns the damage that has set an offered ability off, or nothing."""
    args = prompt.title.args
    by, to = (args[key]["id"] if isinstance(args.get(key), Mapping) else None for key in ("by", "to"))
    if not args.get("damage") or to not in known.map.tokens:
        return ""
    text = (
        _("{target} has taken {amount} damage from {name}.")
        if by
        else _("{target} has taken {amount} damage.")
    )
    return text.format(target=_name(known, to), amount=args["damage"], name=_name(known, by))


def roll_line(known: KnownMap, roll: Roll) -> str:
    """Returns what a roll of six-sided dice has come to. A critical's total would tell the bonus."""
    result, name = read_roll(known.true_referee, roll), _name(known, roll.token)
    if result.decided is None:
        return _rolled(name, result.total)
    what = known.referee.rules.term("critical" if result.decided else "fumble")
    return _("{name}: {what}").format(name=name, what=what)


def _offer_lines(known: KnownMap, card: UseCard, offer: Offer) -> Iterator[str]:
    if offer.at == "rolled":
        rolls = card.check.rolls if card.check else ()
        yield from (roll_line(known, each) for each in rolls if each.token == offer.roll)
    targets = (target for part in card.parts if part.key == offer.part for target in part.targets)
    for target in targets:
        if target.dropped or target.token not in known.map.tokens or offer.target not in (None, target.token):
            continue
        rolled = next((each for each in target.rolls if each.key == offer.roll), None)
        if offer.at == "rolled" and rolled and rolled.target not in known.token_ids:
            yield _rolled(_name(known, rolled.token), None if rolled.critical else rolled.total)
        elif rolled and rolled.purpose != "attack":
            yield _rolled(_name(known, rolled.token), rolled.total)
        else:
            damage = target.damage if offer.at == "damage-rolled" else None
            yield _target_line(known, card.question, target, damage)


def _target_line(known: KnownMap, use: UseQuestion, target: CardTarget, damage: int | None) -> str:
    taker = use.covered.get(target.token, target.token)
    if damage is not None and _is_of_the_party(known, taker):
        return _damage_line(known, use.user, taker, damage)
    attack = next((each for each in target.rolls if each.purpose == "attack"), None)
    if attack is None:
        text = _("{name} targets {target}.")
    elif attack.verdict is None:
        text = _("{name} attacks {target}.")
    elif not attack.verdict:
        text = _("{name} misses {target}.")
    elif attack.critical or attack.total is None:
        text = _("{name} hits {target}.")
    else:
        text = _("{name} hits {target}, with a roll of {total}.")
    return text.format(
        name=_name(known, use.user), target=_name(known, target.token), total=attack and attack.total
    )


def _damage_line(known: KnownMap, by: str | None, to: str, amount: int) -> str:
    text = (
        _("{target} is about to take {amount} damage from {name}.")
        if by
        else _("{target} is about to take {amount} damage.")
    )
    return text.format(target=_name(known, to), amount=amount, name=_name(known, by))


def _rolled(name: str, total: int | None) -> str:
    text = _("{name} has rolled.") if total is None else _("{name} has rolled {total}.")
    return text.format(name=name, total=total)


def _is_of_the_party(known: KnownMap, token_id: str) -> bool:
    return token_id in known.map.tokens and known.map.tokens[token_id].side == "party"


def _name(known: KnownMap, token_id: str | None) -> str:
    token = known.map.tokens.get(token_id or "")
    return token.label if token else _("Someone")
