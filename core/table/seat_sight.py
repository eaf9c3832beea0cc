"""This module narrows the players' copy to what one seat's characters see at present.

Explored ground stays the whole party's, and so do the places of the party's own members.
"""

from collections.abc import Collection
from dataclasses import replace

from masume.core.model.floors import all_floors, with_ground
from masume.core.model.map import Map
from masume.core.vision.party_vision import PartyVision
from masume.core.vision.seen_floors import seen_floors
from masume.core.vision.sightings import Vision


class SeatSight:
    """This class follows one seat, and works out again only those of its views that a step has changed."""

    def __init__(self) -> None:
        self._looking: PartyVision | None = None

    def without_unseen(self, vision: Vision, copy: Map, token_ids: Collection[str]) -> Map:
        """Returns the players' copy of a vision without the creatures that the seat misses."""
        looking = PartyVision(vision.referee, self._looking, only=token_ids)
        self._looking, true = looking, vision.map
        unseen = {key for key in copy.tokens if key not in token_ids and not looking.shows(true.tokens[key])}
        anchored = (area for area in copy.areas.values() if {area.source, area.follows} & unseen)
        return copy.with_items(remove=[*(copy.tokens[key] for key in unseen), *anchored])

    def with_own_light(self, copy: Map) -> Map:
        """Returns what `without_unseen` has last returned, with only the light that the seat sees."""
        looking = self._looking
        assert looking
        true = looking.referee.map
        if true.options.fog != "sight":
            return copy
        for number, (floor, true_number) in enumerate(zip(all_floors(copy), seen_floors(true), strict=True)):
            if floor.fog:
                views = looking.views_on(true_number)
                fog = replace(
                    floor.fog,
                    views=tuple(view.ground for view in views),
                    pools=tuple(pool for view in views for pool in view.pools),
                    greys=tuple(view.grey for view in views if view.grey),
                )
                copy = with_ground(copy, number, fog=fog)
        return copy
