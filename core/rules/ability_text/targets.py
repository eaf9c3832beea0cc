"""This module words whom an ability is aimed at."""

from masume.core.i18n import N_, _
from masume.core.model.abilities import MOST_TARGETS, AttackKind, Targeting
from masume.core.rules.ability_text.costs import scaling_text
from masume.core.rules.ability_text.effects import creatures_text
from masume.core.rules.ability_text.tags import target_only_when
from masume.core.rules.ability_text.terms import Terms, any_of, with_details

_SHAPES = {
    "sphere": N_("{size} radius"),
    "cube": N_("{size} cube"),
    "cone": N_("{size} cone"),
    "line": N_("{size} line"),
    "burst": N_("{size} burst"),
    "blast": N_("{size} blast"),
    "engagement": N_("an engagement"),
}
_ONE = {"any": N_("one target"), "ally": N_("one ally"), "enemy": N_("one enemy")}
_SEVERAL = {
    "any": N_("up to {count} targets"),
    "ally": N_("up to {count} allies"),
    "enemy": N_("up to {count} enemies"),
}
_ANY_NUMBER = {
    "any": N_("any number of targets"),
    "ally": N_("any number of allies"),
    "enemy": N_("any number of enemies"),
}


def is_one_creature(target: Targeting | None) -> bool:
    """Tells whether an attack's reach or range says all that there is to say of its target."""
    if target is None or target.who != "chosen":
        return False
    return target.count == 1 and not (target.shape or target.scale)


def attack_kinds(target: Targeting | None, terms: Terms) -> list[AttackKind]:
    """Returns the kinds of attack that a target's reach and range allow. An area has none."""
    if target is None or target.shape or target.who != "chosen":
        return []
    is_ranged = target.range is not None and target.range > terms.rules.per_square
    if is_ranged and target.reach is not None:
        return ["melee", "ranged"]
    return ["ranged"] if is_ranged else ["melee"]


def reach_text(target: Targeting, terms: Terms) -> str:
    """Words an attack's reach and range. The user's own reach goes without saying."""
    reach, ways = target.reach, []
    if "ranged" in attack_kinds(target, terms):
        ways.append(_("range {distance}").format(distance=range_text(target, terms)))
    elif reach is None:
        reach = target.range
    if reach:
        ways.insert(0, _("reach {distance}").format(distance=terms.length(reach)))
    return any_of(ways)


def range_text(target: Targeting, terms: Terms) -> str:
    distance = target.range or target.reach
    if not distance:
        return ""
    if target.long_range:
        return f"{distance:g}/{terms.length(target.long_range)}"
    return terms.length(distance)


def shape_text(target: Targeting, terms: Terms) -> str:
    return (
        terms.rules.shared(_SHAPES[target.shape]).format(size=terms.length(target.size))
        if target.shape
        else ""
    )


def target_text(target: Targeting | None, terms: Terms) -> str:
    """Words the target. The user, and the other party of a trigger, go without saying."""
    if target is None or target.who != "chosen":
        return ""
    details = []
    if target.shape:
        text = shape_text(target, terms)
        if target.width:
            details.append(_("{distance} wide").format(distance=terms.length(target.width)))
        if target.count > 1:
            details.append(_(_SEVERAL[target.side]).format(count=target.count))
        elif target.side != "any":
            details.append(_("{kinds} only").format(kinds=creatures_text(target.side)))
    elif target.count == MOST_TARGETS:
        text = _(_ANY_NUMBER[target.side])
    else:
        text = _((_ONE if target.count == 1 else _SEVERAL)[target.side]).format(count=target.count)
    if distance := range_text(target, terms):
        text = _("{creatures} within {distance}").format(creatures=text, distance=distance)
    elif not (target.shape or target.is_whole_scene):
        text = terms.rules.shared(N_("{creatures} in reach")).format(creatures=text)
    if target.spread:
        details.append(_("within {distance} of the first").format(distance=terms.length(target.spread)))
    if target.pool:
        details.append(
            _("{amount} HP of creatures, the weakest first").format(amount=terms.figure(target.pool))
        )
    if target.repeats:
        details.append(_("repeats allowed"))
    text = with_details(text, [*details, scaling_text(target.scale, terms)])
    return target_only_when(text, target.when, target.unless, terms)
