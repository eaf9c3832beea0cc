"""Finds where two versions of a floor differ in what the ground's art shows."""

from masume.core.model.grid import Rect, square_at
from masume.core.model.layers import extent
from masume.core.model.map import Map, changed_ids
from masume.core.model.map_parts import replaced_parts
from masume.core.vision.seen_shapes import pieces_of, source_id
from masume.gui.render.fires import FIRE_REACH, bare_fires
from masume.gui.render.scene import Look
from masume.gui.render.scene_changes import changed_shape_areas

_PARTS_OF_PLAY = {
    *("tokens", "overrules", "areas", "fight", "questions", "last_question"),
    *("log", "memory", "ink", "removed_foes"),
}


def has_same_ground(old: Map, new: Map) -> bool:
    """Says at a glance that two maps differ only in what no ground shows, as after most steps of play."""
    return replaced_parts(old, new) <= _PARTS_OF_PLAY


def changed_areas(old: Map, new: Map, look: Look) -> list[Rect]:
    """Returns where two maps of one size differ in anything that is drawn but walls and fires."""
    if old.grounds != new.grounds:
        return [new.bounds]
    before, after = (each.painted if look.pictured else each.terrain for each in (old, new))
    areas = [area] if (area := before.changed_area(after)) else []
    known = [each.fog.known for each in (old, new) if each.fog]
    if known and known[0] is not known[1] and (area := extent(known[0] != known[1])):
        areas.append(area)
    for key in changed_ids(old.features, new.features):
        areas += [each.features[key].area for each in (old, new) if key in each.features]
    keys = changed_ids(old.shapes, new.shapes)
    return areas + changed_shape_areas(
        each.shapes[key] for each in (old, new) for key in keys if key in each.shapes
    )


def changed_fires(old: Map, new: Map, touched: list[Rect]) -> list[Rect]:
    """Returns the areas of the fires that have changed, or that shine on something that may block them."""
    alike = (
        old.walls is new.walls
        and old.features is new.features
        and old.painted.obstacle is new.painted.obstacle
    )
    fires = (
        set()
        if alike
        else {fire for area in touched for each in (old, new) for fire in bare_fires(each, area)}
    )
    areas = [fire.area.grown(1) for fire in fires]
    if old.options.light != new.options.light:
        areas += [new.bounds] if any(lamp.only_in_dark for lamp in new.lights.values()) else []
    for key in changed_ids(old.lights, new.lights):
        lamps = (each.lights[key] for each in (old, new) if key in each.lights)
        areas += [Rect(*square_at(lamp.at), 1, 1).grown(FIRE_REACH + 1) for lamp in lamps if not lamp.owner]
    return areas


def withdrawn_areas(old: Map, new: Map) -> list[Rect]:
    """Returns where a players' copy has lost ground, a prop, a shape or a door, which may now be secret."""
    areas: list[Rect] = []
    if old.fog and new.fog and old.fog.known is not new.fog.known:
        areas += filter(None, [extent(old.fog.known & ~new.fog.known)])
    areas += [
        old.features[key].area for key in changed_ids(old.features, new.features) if key not in new.features
    ]
    # The pieces of a shape join up as the ground between them is explored, and nothing is lost by that.
    gone = (old.shapes[key] for key in changed_ids(old.shapes, new.shapes) if key not in new.shapes)
    areas += [piece.area for piece in gone if not pieces_of(new.shapes, source_id(piece))]
    keys = changed_ids(old.walls, new.walls)
    before, after = ([each.walls[key] for key in keys if key in each.walls] for each in (old, new))
    kept = {(wall.kind, wall.points) for wall in after}
    return areas + [
        wall.area for wall in before if wall.kind != "wall" and (wall.kind, wall.points) not in kept
    ]
