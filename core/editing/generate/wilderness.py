"""A road that crosses a river, with woods, a hill, and a hut or a ruin."""

import math

import numpy as np

from masume.core.editing.drawing.shapes import stroke
from masume.core.editing.generate.site import Site, rounded
from masume.core.model.grid import BLOCK, Rect
from masume.core.model.layers import Ceiling, Grid, Mask, Obstacle, Surface, dilated, extent

_SHRUBS = [Obstacle.SMALL_SOFT, Obstacle.LARGE_SOFT]
_STONES = [Obstacle.SMALL_HARD, Obstacle.LARGE_HARD]
_SQUARES_A_LANDMARK = 1100


def wilderness(site: Site) -> None:
    row = site.roll(site.bounds.height * 3 // 10, site.bounds.height * 6 // 10) // BLOCK * BLOCK
    ground = site.noise(6)
    site.surface[rounded(ground > 0.74)] = Surface.UNEVEN
    site.surface[rounded(ground > 0.92)] = Surface.ROUGH
    water = _river(site, row)
    road = _road(site, water, row)
    landmarks = 1 + site.surface.size // _SQUARES_A_LANDMARK
    for _building in range(landmarks):
        _build(site, water, road)
    for _hill in range(landmarks + site.chance(0.5)):
        _raise_hill(site, water)
    for _camp in range(landmarks):
        if fire := site.prop("campfire", site.squares(~dilated(~site.free) & (site.surface == Surface.FLAT))):
            site.taken[fire.grown(1).clip(site.bounds).slices] = True
    _plant(site, water)
    site.scatter(site.free & (site.surface != Surface.FLAT), 0.07, _STONES)
    site.scatter(site.free, 0.02, _STONES)
    site.scatter(site.surface == Surface.WATER_1, 0.04, _STONES)
    site.seal_pockets()


def _river(site: Site, bridge_row: int) -> Mask:
    """It runs from top to bottom, and spreads into a ford some way from the bridge."""
    width, height = site.bounds.width, site.bounds.height
    rows, (slow, quick) = np.arange(height), site.random.uniform(0, math.tau, 2)
    sway = min(width / 10, 9)
    middle = width * site.random.uniform(0.38, 0.62) + site.random.uniform(-0.15, 0.15) * (rows - height / 2)
    middle += sway * np.sin(rows / (1.6 * sway + 1.5) + slow) + 0.6 * np.sin(rows / 2.3 + quick)
    ford_row = (bridge_row + height + 2) // 2 if bridge_row < height / 2 else bridge_row // 2 - 1
    ford = np.exp(-(((rows - ford_row) / 2.2) ** 2))
    half = min(1.4 + width / 30, 4) + 0.4 * np.sin(rows / 3 + slow) + ford
    out = abs(site.xs + 0.5 - middle[:, None]) / half[:, None]
    water: Mask = out < 1
    depth = (1 - out) * (1 - 0.85 * ford[:, None])
    site.surface[water] = (Surface.WATER_1 + np.digitize(depth, [0.33, 0.62]))[water]
    return water


def _road(site: Site, water: Mask, row: int) -> Mask:
    wet = extent(water[row : row + BLOCK]) or site.bounds
    deck = Rect(wet.x, row, wet.width, BLOCK)
    road = site.within(Rect(deck.x - 3, row, deck.width + 6, BLOCK))
    for x, way in ((deck.x - 2, -1), (deck.right + 2, 1)):
        y, drift = row + 1, site.pick([-1, 1])
        while 0 <= x <= site.bounds.width:
            to = (x + way * site.roll(4, 8), min(max(y + drift * site.roll(0, 2), 3), site.bounds.height - 3))
            leg = stroke((x, y), to, 1, BLOCK).clip(site.bounds)
            road[leg.area.slices] |= leg.mask
            (x, y), drift = to, drift * site.pick([1, 1, -1])
    road &= ~water
    paved = site.chance(0.65)
    site.surface[road] = Surface.PAVED if paved else Surface.UNEVEN
    stone = paved and site.chance(0.5)
    site.obstacle[deck.slices] = Obstacle.BRIDGE_PAVED_EW if stone else Obstacle.BRIDGE_FLAT_EW
    site.taken |= road | site.within(deck)
    return road


def _build(site: Site, water: Mask, road: Mask) -> None:
    """A hut or a ruin with its door to the road, on the dry plot nearest to the road that is found."""
    width, height = site.pick([(6, 4), (6, 4), (8, 6), (4, 4)])
    barred = dilated(water) | site.taken
    plots = [Rect(x // BLOCK * BLOCK, y // BLOCK * BLOCK, width, height) for x, y in site.squares(~barred)]
    plots = [p for p in plots if site.bounds.encloses(p.grown(1)) and not barred[p.grown(1).slices].any()]
    if not plots:
        return
    plot = min(plots, key=lambda each: abs(_road_row(site, road, each) - each.y - height / 2))
    x, right = plot.x, plot.right
    front, back = (plot.bottom, plot.y) if _road_row(site, road, plot) > plot.y else (plot.y, plot.bottom)
    door = x + width // 2
    site.surface[plot.slices] = Surface.PAVED
    site.taken[front - 1 : front + 1, door] = True
    inside, rear = site.within(plot), [(column, min(back, plot.bottom - 1)) for column in range(x, right)]
    site.prop("chest", site.shuffled(rear), 0 if back < front else 2)
    if site.chance(0.5):
        site.ceiling[plot.slices] = Ceiling.FULL
        site.wall([(x + 1, front), (x, front), (x, back), (right, back), (right, front), (door + 1, front)])
        site.wall([(door + 1, front), (door, front)], "door")
        site.wall([(x + 2, front), (x + 1, front)], "window")
        if door > x + 2:
            site.wall([(door, front), (x + 2, front)])
        site.prop("bed", [(x, plot.y), (right - 1, plot.y)])
        site.prop("table", [(door - 1, plot.y + height // 2 - 1)])
    else:
        site.wall([(door - 1, front), (x, front), (x, back), (door, back)])
        site.wall([(door + 1, front), (right, front), (right, (front + back) // 2)])
        site.surface[dilated(inside) & ~road & (site.distance_to((right, back)) < 3)] = Surface.ROUGH
        site.prop("statue", site.shuffled(rear))
    site.scatter(inside, 0.12, _STONES)
    site.taken |= dilated(inside)


def _road_row(site: Site, road: Mask, plot: Rect) -> float:
    columns = slice(plot.x, plot.right)
    rows = site.ys[:, columns][road[:, columns]]
    return float(rows.mean()) if len(rows) else site.bounds.height / 2


def _raise_hill(site: Site, water: Mask) -> None:
    """Terraces, as far from the river, the road and the other hills as can be found."""
    clearance = _clearance(site.taken | water | (site.height > 0), 9)
    x, y = site.squares(clearance >= min(6, clearance.max()))[0]
    radius = max(5.0, float(clearance[y, x])) + 0.5
    rise = 1 - site.distance_to((x, y)) / radius / (0.8 + 0.4 * site.noise(4))
    for tier, level in enumerate((1, 2, 4)):
        terrace = rounded((rise > 0.32 * tier) & (clearance > 1 + 2 * tier))
        site.height[terrace] = np.maximum(site.height[terrace], level)
    site.surface[site.height == 4] = Surface.UNEVEN
    if site.chance(0.5):
        site.obstacle[rounded((rise > 0.78) & (site.height == 4))] = Obstacle.IMPASSABLE


def _clearance(mask: Mask, most: int) -> Grid:
    """How many steps each square is from a true one, up to `most`."""
    steps = np.zeros(mask.shape, int)
    for _step in range(most):
        steps += ~mask
        mask = dilated(mask)
    return steps


def _plant(site: Site, water: Mask) -> None:
    woods = rounded(
        (site.noise(9) > 0.48) & (site.surface <= Surface.UNEVEN) & (site.height == 0) & ~site.taken
    )
    woods &= ~dilated(water)
    site.ceiling[woods] = Ceiling.PARTIAL
    site.surface[woods] = Surface.FLAT
    room = site.free & (site.surface == Surface.FLAT)
    for x, y in Rect(0, 0, site.bounds.width // BLOCK, site.bounds.height // BLOCK).squares():
        block = Rect(x * BLOCK, y * BLOCK, BLOCK, BLOCK).slices
        if (
            room[block].all()
            and not np.ptp(site.height[block])
            and site.chance(0.5 if woods[block].any() else 0.09)
        ):
            site.obstacle[block] = Obstacle.FULL_SOFT
    site.scatter(woods, 0.2, _SHRUBS)
    site.scatter(site.free & dilated(water), 0.1, _SHRUBS)
    site.scatter(site.free & (site.surface == Surface.FLAT), 0.045, _SHRUBS)
