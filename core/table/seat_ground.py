"""This module builds a seat's state of the shown floor: its extent, its stairs and what is marked on it.

The ground itself, its walls and its light travel only as pictures.
"""

from collections.abc import Iterator

from masume.core.i18n import _
from masume.core.model.edited import matching
from masume.core.model.features import EITHER_WAY, GOING_DOWN, WAYS, Feature
from masume.core.model.floors import base_of, floor_view
from masume.core.model.grid import Rect, Spot, to_spot
from masume.core.model.layers import extent
from masume.core.model.stairs import stairways
from masume.core.placement.areas import covered
from masume.core.rules.engagements import engagements
from masume.core.table.protocol import SeatArea, SeatMap, SeatStairs
from masume.core.table.viewpoint import Viewpoint


def seat_map(viewpoint: Viewpoint, scene: int) -> SeatMap:
    """Describes the shown floor. Its bounds are those of the explored ground, so they hide the map's size."""
    view, tokens = floor_view(viewpoint.copy, viewpoint.floor), viewpoint.aliases.tokens
    bounds = (extent(view.fog.known) or Rect(0, 0, 1, 1)) if view.fog else view.bounds
    return SeatMap(
        scene=scene,
        floor=viewpoint.floor,
        bounds=bounds[:],
        centre=_centre(viewpoint, bounds),
        characters=tuple(tokens.alias(token.id) for token in viewpoint.own),
        focus=tokens.alias(viewpoint.focus.id) if viewpoint.focus else None,
    )


def _centre(viewpoint: Viewpoint, bounds: Rect) -> Spot:
    if viewpoint.focus:
        return to_spot(viewpoint.focus.footprint.centre)
    here = floor_view(viewpoint.copy, viewpoint.floor).tokens.values()
    party = [token.at for token in here if token.side == "party"]
    return to_spot((Rect.around(party) if party else bounds).centre)


def seat_stairs(viewpoint: Viewpoint) -> Iterator[SeatStairs]:
    """Yields the stairs of which the party knows both ends, and then any others that it has seen whole."""
    copy, floor = viewpoint.copy, viewpoint.floor
    for way in stairways(copy):
        if floor in (way.floor, way.other_floor):
            other = way.other_floor if way.floor == floor else way.floor
            place = way.prop.footprint.clip(copy.bounds)
            label = _("Go up") if base_of(copy, other) > base_of(copy, floor) else _("Go down")
            yield SeatStairs(rect=place[:], floor=other, label=label)
    view = floor_view(copy, floor)
    if view.fog is None:
        return
    # These are judged by their looks alone, since whether they lead anywhere is a secret.
    for prop in sorted(matching(view.features, _looks_like_stairs), key=lambda each: each.footprint):
        place = prop.footprint.clip(copy.bounds)
        if view.fog.known[place.slices].all():
            usual = _("Go down") if prop.prop in GOING_DOWN else _("Go up")
            yield SeatStairs(
                rect=place[:], floor=None, label=_("Climb it") if prop.prop in EITHER_WAY else usual
            )


def _looks_like_stairs(feature: Feature) -> bool:
    return feature.prop in WAYS and feature.link is None


def seat_areas(viewpoint: Viewpoint) -> list[SeatArea]:
    """Returns the areas and engagements of the shown floor, in an order that their ids do not decide."""
    referee, floor, found = viewpoint.referee, viewpoint.floor, []
    fog = floor_view(viewpoint.copy, floor).fog
    for area in viewpoint.copy.areas.values():
        squares = covered(referee.map_index.on(floor), area, floor).squares()
        known = tuple((x, y) for x, y in squares if not fog or fog.known[y, x])
        found.append(SeatArea(style="zone" if area.stays else "effect", squares=known))
    for engaged in engagements(referee) if referee.map.fight else ():
        seen = [token for token in engaged if token.id in viewpoint.copy.tokens and token.floor == floor]
        if len(seen) > 1:
            underfoot = {square for token in seen for square in token.footprint.squares()}
            found.append(SeatArea(style="engagement", squares=tuple(sorted(underfoot))))
    return sorted((area for area in found if area.squares), key=lambda area: (area.style, area.squares))
