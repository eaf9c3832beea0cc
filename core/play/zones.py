"""This module makes zones, which are areas that stay and act on those in them."""

from collections.abc import Sequence
from dataclasses import replace
from math import dist

from masume.core.model.abilities import Ability, ZoneStep
from masume.core.model.effects import AuraEffect
from masume.core.model.fight import Area
from masume.core.model.map import fresh_ids, in_order
from masume.core.model.message import Phrase
from masume.core.model.tokens import Token
from masume.core.placement.areas import origin_level, point_of_origin
from masume.core.placement.positions import (
    Position,
    token_at,
)
from masume.core.play.conditions import begin_concentration, describe_end, spell_of
from masume.core.play.context import ActionContext
from masume.core.play.lasting import end_of
from masume.core.rules.auras import acts_on
from masume.core.rules.referee import Referee

ZONE = Phrase("zone.stays", "The area stays: {name}")
ZONE_MOVES = Phrase("zone.moves", "The area moves: {name}")

_NEARBY_MOMENTS = ("turn-start", "turn-end", "entered")


def place_zone(context: ActionContext, step: ZoneStep, area: Area, source_id: str, ability: Ability) -> None:
    """Leaves a zone where an ability's area is. The step's figures are already filled in."""
    end, ends_on = end_of(step, source_id, source_id)
    if end.kind == "never" and "round-end" in ends_on:
        end = replace(end, kind="clean-up")
    elif end.kind == "never" and ends_on:
        end = replace(end, kind="scene")
    if end.kind == "concentration" and spell_of(context.referee, context.token(source_id)) is None:
        begin_concentration(context, source_id, ability.name)
    map_index = context.referee.map_index
    if step.follows:
        source = context.token(source_id)
        area = replace(
            area, follows=source_id, origin=source.footprint.centre, floor=source.floor, level=None
        )
    elif area.source:
        origin, level = point_of_origin(map_index, area), origin_level(map_index, area)
        area = replace(area, origin=origin, source=None, level=level)
    name = step.zone or ability.name
    name_ja = step.name_ja or ("" if step.zone else ability.name_ja)
    tags = (*ability.tags, *(("spell", "magical") if ability.listed_kind == "spell" else ()))
    triggers = tuple(
        each.model_copy(
            update={
                "name": ability.name,
                "name_ja": ability.name_ja,
                "tags": tuple(dict.fromkeys((*each.tags, *tags))),
            }
        )
        for each in step.triggers
    )
    zone = replace(
        area,
        id=next(fresh_ids("a", context.map.areas)),
        name=name,
        name_ja=name_ja,
        stays=True,
        difficult=step.difficult,
        obscured=step.obscured,
        end=end,
        owner=source_id,
        ability=ability.name,
        side=step.side,
        effects=step.effects,
        triggers=triggers,
    )
    context.put(zone)
    context.log(ZONE(name=name, name_ja=name_ja, secret=zone.secret), *describe_end(context.map, end))


def zone_area(referee: Referee, step: ZoneStep, user: Token, area: Area | None, target: Token | None) -> Area:
    """Returns where a step puts its zone: in the ability's area, or else around or beside its target."""
    if area:
        return replace(area, follows=None)
    footprint, floor = (target or user).footprint, (target or user).floor
    if not step.beside:
        return Area("", "burst", footprint.centre, 1, floor=floor)
    moved = zone_moved_by(referee, step, user)
    start = moved.origin if moved else user.footprint.centre
    around = footprint.grown(1).clip(referee.map.bounds).squares()
    centres = (Token("", square).footprint.centre for square in around)
    return Area("", "burst", min(centres, key=lambda centre: dist(centre, start)), 1, floor=floor)


def zone_moved_by(referee: Referee, step: ZoneStep, user: Token) -> Area | None:
    """Returns the user's newest zone of the step's name, if the step is one that moves a zone."""
    zones = (each for each in reversed(in_order(referee.map.areas)) if each.stays and each.owner == user.id)
    return None if step.distance is None else next((each for each in zones if each.name == step.zone), None)


def move_zone(context: ActionContext, step: ZoneStep, area: Area, user: Token) -> None:
    if zone := zone_moved_by(context.referee, step, user):
        context.put(replace(zone, origin=area.origin, angle=area.angle, floor=area.floor, level=area.level))
        context.log(ZONE_MOVES(name=zone.name, name_ja=zone.name_ja, secret=zone.secret))


def zones_with_triggers(referee: Referee) -> list[Area]:
    """A zone whose owner has left the map has nobody to use its triggers."""
    areas = in_order(referee.map.areas)
    return [area for area in areas if area.stays and area.triggers and area.owner in referee.map.tokens]


def inside_along(referee: Referee, zone: Area, token: Token, path: Sequence[Position]) -> list[bool]:
    """Returns, for each place on a path, whether the zone would act on the token there."""
    if zone.follows == token.id:
        return [False] * len(path)
    return [acts_on(referee.map_index, zone, token_at(token, at)) for at in path]


def first_entry(referee: Referee, token: Token, path: Sequence[Position]) -> Position | None:
    """Returns the first place at which a path enters a zone that acts on those who do."""
    entries = []
    for zone in zones_with_triggers(referee):
        if any(each.trigger and each.trigger.at == "entered" for each in zone.triggers):
            inside = inside_along(referee, zone, token, path)
            entries += [index for index in range(1, len(path)) if inside[index] and not inside[index - 1]]
    return path[min(entries)] if entries else None


def aura_areas(referee: Referee) -> list[Area]:
    """Returns the auras as areas to draw for the GM. They are not on the map, so the players have none."""
    found = []
    for token in in_order(referee.map.tokens):
        if not (token.abilities or token.conditions) or token.health.dead or token.health.hp == 0:
            continue
        status = referee.status(token)
        reaches = [(held.name, held.name_ja, aura.within) for held, aura in status.effects(AuraEffect)]
        for ability in status.abilities:
            trigger = ability.trigger
            if trigger and trigger.within and trigger.at in _NEARBY_MOMENTS and trigger.setting != "never":
                reaches.append((ability.name, ability.name_ja, trigger.within))
        for name, name_ja, within in dict.fromkeys(reaches):
            size, centre = within / referee.rules.per_square, token.footprint.centre
            aura = Area(f"aura:{token.id}:{name}", "sphere", centre, size, name=name, name_ja=name_ja)
            found.append(
                replace(aura, stays=True, secret=True, follows=token.id, owner=token.id, floor=token.floor)
            )
    return found
