"""Chambers and winding tunnels, with a pool, ledges and a chasm."""

import math
from itertools import cycle

import numpy as np

from masume.core.editing.drawing.parts import largest_part
from masume.core.editing.drawing.shapes import stroke
from masume.core.editing.generate.site import Site, divided, rounded, routes
from masume.core.model.grid import Rect, Spot
from masume.core.model.layers import Grid, Mask, Obstacle, Surface, dilated

_LONGEST_BRIDGE = 6
_WORTH_A_BRIDGE = 10
"""In squares. A smaller ledge beyond a chasm is left to the rock."""
_STONES = [Obstacle.SMALL_HARD, Obstacle.SMALL_HARD, Obstacle.LARGE_HARD, Obstacle.FULL_HARD]
_FUNGI = [Obstacle.SMALL_SOFT, Obstacle.SMALL_SOFT, Obstacle.LARGE_SOFT]


def cave(site: Site) -> None:
    inland = site.bounds.grown(-1)
    plots = divided(site, inland, min(9, min(inland[2:]) // 2))
    plots.sort(key=lambda plot: (-min(plot[2:]), -plot.width * plot.height))
    middles = [(p.x + p.width / 2 + site.roll(-1, 1), p.y + p.height / 2 + site.roll(-1, 1)) for p in plots]
    wobble = 0.75 + 0.35 * site.noise(3.5) + 0.1 * site.noise(1.5)
    # For each chamber, 0 at its middle and 1 at its wall.
    depths = [
        np.hypot((site.xs + 0.5 - x) / (plot.width * 0.44), (site.ys + 0.5 - y) / (plot.height * 0.44))
        / wobble
        for plot, (x, y) in zip(plots, middles, strict=True)
    ]
    floor = rounded(np.minimum.reduce(depths) < 1)
    for one, other in routes(site, middles, loops=0.6):
        floor |= _tunnel(site, middles[one], middles[other])
    floor &= site.within(inland)
    floor |= (mouth := _tunnel(site, min(middles), (0, min(middles)[1])))
    site.taken |= mouth & (site.xs < 2)
    site.obstacle[~floor] = Obstacle.IMPASSABLE
    ground = site.noise(4)
    site.surface[floor & (ground > 0.6)] = Surface.UNEVEN
    site.surface[floor & (ground > 0.86)] = Surface.ROUGH
    themes = [*site.shuffled([_pool, _ledges]), _chasm, *site.shuffled([_grove, _camp, _pillars])]
    for depth, middle, theme in zip(depths, middles, cycle(themes)):
        theme(site, np.where(floor, depth, 9), middle)
    _bridge_gaps(site)
    site.seal_pockets()
    rock = site.obstacle == Obstacle.IMPASSABLE
    site.scatter(site.free & dilated(rock), 0.07, _STONES[:3])
    site.scatter(site.free & dilated(np.isin(site.surface, Surface.WATER_1)), 0.12, _FUNGI)
    site.scatter(site.free, 0.025, _STONES)
    for _bones in range(len(plots) // 3):
        site.prop("bones", site.squares(site.free))
    site.prop("chest", sorted(site.squares(site.free & dilated(rock)), reverse=True), secret=True)


def _tunnel(site: Site, start: Spot, end: Spot) -> Mask:
    dug = np.zeros_like(site.taken)
    (dx, dy), bend = np.subtract(end, start), site.random.uniform(-0.2, 0.2)
    here, size = start, site.pick([2, 2, 3])
    for part in np.linspace(0, 1, 6)[1:]:
        aside = bend * math.sin(part * math.pi)
        to = (start[0] + dx * part - dy * aside, start[1] + dy * part + dx * aside)
        region = stroke(here, to, 1, size).clip(site.bounds)
        dug[region.area.slices] |= region.mask
        here = to
    return dug


def _pool(site: Site, depth: Grid, _middle: Spot) -> None:
    site.flood(depth < 0.5 + 0.5 * site.noise(4))


def _ledges(site: Site, depth: Grid, middle: Spot) -> None:
    angle = site.random.uniform(0, math.tau)
    uphill = (site.xs - middle[0]) * math.cos(angle) + (site.ys - middle[1]) * math.sin(angle)
    uphill += 2 * site.noise(3)
    dry = (depth < 1.25) & (site.surface < Surface.WATER_1)
    # Rock at the ledge's own level keeps a cliff from being drawn along the cave's wall.
    dry |= dilated(dry) & (site.obstacle == Obstacle.IMPASSABLE)
    site.height[rounded(dry & (uphill > -1))] = 1
    site.height[rounded(dry & (uphill > 2))] = site.pick([2, 3])


def _chasm(site: Site, depth: Grid, middle: Spot) -> None:
    across, along = (site.xs - middle[0], site.ys) if site.chance(0.5) else (site.ys - middle[1], site.xs)
    crack = abs(across + 0.5 + np.sin(along / 2.5 + site.random.uniform(0, math.tau))) < 1.6
    site.surface[crack & (depth < 1.3) & (site.surface < Surface.WATER_1) & (site.height == 0)] = Surface.VOID
    gap = site.surface == Surface.VOID
    if lane := _shortest_lane(site, gap & (depth < 1.3), depth):
        _lay_bridge(site, *lane)


def _grove(site: Site, depth: Grid, _middle: Spot) -> None:
    site.scatter(site.free & (depth < 0.9), 0.28, [*_FUNGI, Obstacle.FULL_SOFT])


def _pillars(site: Site, depth: Grid, _middle: Spot) -> None:
    site.scatter(site.free & (depth < 0.8), 0.16, [Obstacle.LARGE_HARD, Obstacle.FULL_HARD])


def _camp(site: Site, depth: Grid, middle: Spot) -> None:
    nearest = sorted(site.squares(depth < 0.5), key=lambda square: math.dist(square, middle))
    if fire := site.prop("campfire", nearest):
        site.taken[fire.grown(1).clip(site.bounds).slices] = True
    site.prop("bones", site.squares(depth < 0.8))
    site.scatter(site.free & (depth < 0.9), 0.08, _STONES[:3])


def _bridge_gaps(site: Site) -> None:
    """Bridge the chasms to whatever they cut off, for as long as a short bridge will do it."""
    parts = site.parts()
    main = largest_part(parts)
    site.obstacle[(parts > 0) & (np.bincount(parts.ravel())[parts] < _WORTH_A_BRIDGE)] = Obstacle.IMPASSABLE
    while lane := _shortest_lane(site, site.surface == Surface.VOID, np.zeros(parts.shape), main):
        _lay_bridge(site, *lane)
        deck, east_west = lane
        dx, dy = (1, 0) if east_west else (0, 1)
        main |= np.isin(
            parts, [parts[deck.y - dy, deck.x - dx], parts[deck.bottom - 1 + dy, deck.right - 1 + dx]]
        )


def _shortest_lane(
    site: Site, gap: Mask, penalty: Grid, main: Mask | None = None
) -> tuple[Rect, bool] | None:
    """A straight run over the gap between two level banks, one on `main` and one off it if that is given."""
    gap = gap & (site.obstacle == 0)
    bank = (site.obstacle == 0) & (site.surface < Surface.WATER_1)
    lanes = []
    for y, x in np.argwhere(bank & dilated(gap)).tolist():
        for dx, dy in ((1, 0), (0, 1)):
            length = 0
            while site.bounds.holds(end := (x + dx * (length + 1), y + dy * (length + 1))) and gap[end[::-1]]:
                length += 1
            far = end[::-1]
            if not (0 < length <= _LONGEST_BRIDGE and site.bounds.holds(end) and bank[far]):
                continue
            if site.height[y, x] == site.height[far] and (main is None or main[y, x] != main[far]):
                deck = Rect.around([(x + dx, y + dy), (end[0] - dx, end[1] - dy)])
                lanes.append((length + 9 * float(penalty[deck.slices].min()), deck, bool(dx)))
    return min(lanes)[1:] if lanes else None


def _lay_bridge(site: Site, deck: Rect, east_west: bool) -> None:
    site.obstacle[deck.slices] = Obstacle.BRIDGE_NARROW_EW if east_west else Obstacle.BRIDGE_NARROW_NS
    site.taken[deck.grown(1).clip(site.bounds).slices] = True
