"""The seeded maps. Each has 100 tokens and 40 lights within one 60x60 stretch, and fog that follows sight.

A 1000x1000 map is its 200x200 one repeated, with the same crowd in the middle copy. So the two differ in
size alone.
"""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from masume.core.editing.check import walkable_parts, without_doors
from masume.core.editing.drawing.transform import shifted
from masume.core.editing.generate import generate
from masume.core.formats.opening import open_map
from masume.core.model.features import Light
from masume.core.model.grid import UNIT, Rect
from masume.core.model.layers import LAYERS, Obstacle, Terrain
from masume.core.model.sheet import Health
from masume.core.model.tokens import Glow, Token
from masume.core.model.walls import Wall
from masume.core.placement.ground import Mover
from masume.core.placement.map_index import MapIndex
from masume.gui.file_dialogs import sample_paths

SEED = 7
SETTINGS = {"dungeon": "dungeon", "forest": "wilderness", "cave": "cave"}
TOMB = Path(__file__).resolve().parents[3] / "shared" / "samples" / "uvtt" / "litch-tomb-webp.dd2vtt"
PARTY, TOKENS, LIGHTS = 6, 100, 40
FREE_WALLS = 20_000


def floor(map_):
    """The squares of the largest part that can be walked once the doors are open."""
    parts = walkable_parts(MapIndex(without_doors(map_)), Mover())
    return np.argwhere(parts == np.bincount(parts[parts > 0]).argmax())[:, ::-1]


def peopled(map_):
    random, squares = np.random.default_rng(SEED), floor(map_)
    middle = np.array([map_.width, map_.height]) // 2
    squares = squares[(np.abs(squares - middle) < 30).all(axis=1)]
    lead = squares[((squares - middle) ** 2).sum(axis=1).argmin()]
    near = squares[np.argsort(((squares - lead) ** 2).sum(axis=1), kind="stable")]
    places = [tuple(at) for at in [*near[:PARTY].tolist(), *random.permutation(near[4 * PARTY :]).tolist()]]
    party = [
        Token(f"p{n}", at, f"Hero {n}", side="party", light=Glow() if n < 2 else None, health=Health(30, 30))
        for n, at in enumerate(places[:PARTY])
    ]
    party[-2:] = [replace(token, senses_ft={"darkvision": 60}) for token in party[-2:]]
    foes = [
        Token(f"e{n}", at, f"Orc {n}", side="enemy", health=Health(900, 999))
        for n, at in enumerate(places[PARTY:TOKENS])
    ]
    lights = [Light(f"l{n}", (x + 0.5, y + 0.5), 4, 8) for n, (x, y) in enumerate(places[-LIGHTS:])]
    x, y = places[0]
    gate = Wall("gate", (((x + 1) * UNIT, y * UNIT), ((x + 1) * UNIT, (y + 1) * UNIT)), "door")
    light = "bright" if map_.options.setting == "wilderness" and not map_.background else "dark"
    options = replace(map_.options, fog="sight", fog_chosen=True, light=light, seed=SEED)
    return replace(map_, tokens={}, lights={}, options=options).put(*party, *foes, *lights, gate)


def repeated(map_, times):
    side = map_.width
    shifts = [(x * side, y * side) for x, y in Rect(0, 0, times, times).squares()]

    middle, items = len(shifts) // 2, []
    scenery = replace(map_, tokens={}, lights={})
    for number, (dx, dy) in enumerate(shifts):
        copy = shifted(map_ if number == middle else scenery, dx, dy)
        prefix = "" if number == middle else f"{number}-"
        for each in (*copy.walls.values(), *copy.features.values(), *copy.shapes.values()):
            owned = {"owner": prefix + each.owner} if getattr(each, "owner", "") else {}
            items.append(replace(each, id=prefix + each.id, **owned))
        items += [*copy.tokens.values(), *copy.lights.values()]
    painted = Terrain(*(np.tile(map_.painted[layer], (times, times)) for layer in LAYERS))
    return replace(scenery, painted=painted, walls={}, features={}, shapes={}).put(*items)


def free_walled():
    """The 200x200 cave with no rock: its outline is crooked walls instead, each a single segment."""
    cave, random = generate("cave", SEED, 200, 200), np.random.default_rng(SEED)
    rock = np.pad(cave.terrain.obstacle == Obstacle.IMPASSABLE, 1, constant_values=True)
    sides = [(x, y, x, y + 1) for y, x in np.argwhere(rock[1:-1, 1:] != rock[1:-1, :-1])]
    sides += [(x, y, x + 1, y) for y, x in np.argwhere(rock[1:, 1:-1] != rock[:-1, 1:-1])]
    corners = (np.indices((201, 201)).T * UNIT + random.integers(-300, 300, (201, 201, 2))).clip(
        0, 200 * UNIT
    )
    walls = []
    for n, (x, y, to_x, to_y) in enumerate(sides):
        pieces = (n + 1) * FREE_WALLS // len(sides) - n * FREE_WALLS // len(sides)
        points = np.linspace(corners[y, x], corners[to_y, to_x], pieces + 1).astype(int)
        points[1:-1] += random.integers(-60, 60, points[1:-1].shape)
        ends = [tuple(point) for point in points.clip(0, 200 * UNIT).tolist()]
        walls += [Wall(f"w{n}-{piece}", tuple(ends[piece : piece + 2])) for piece in range(pieces)]
    bare = np.where(rock[1:-1, 1:-1], Obstacle.NONE, cave.terrain.obstacle)
    crowd = built("cave-200")
    return replace(crowd, walls={}).with_layer("obstacle", bare).put(*walls, crowd.walls["gate"])


def generated(kind, side):
    if side > 200:
        return repeated(built(f"{kind}-200"), side // 200)
    return peopled(generate(SETTINGS[kind], SEED, side, side))


MAKERS = {f"{kind}-{side}": partial(generated, kind, side) for kind in SETTINGS for side in (60, 200, 1000)}
MAKERS["walls"] = free_walled
if TOMB.exists():
    MAKERS["tomb"] = lambda: peopled(open_map(TOMB).map)


def inn():
    """The sample, without fog, and with the hero that the window's rows look at in its middle."""
    map_ = open_map(next(path for path in sample_paths() if path.stem == "wayside-inn")).map
    hero = Token("p0", (10, 7), "Hero", side="party", health=Health(30, 30))
    return replace(map_, memory=None, options=replace(map_.options, fog="off", fog_chosen=True)).put(hero)


MAKERS["inn"] = lambda: peopled(inn())
PLACES = {"empty inn": inn}
"""These have art of every kind, and no crowd."""


@cache
def built(name):
    return replace(PLACES.get(name, MAKERS.get(name))(), name=name)
