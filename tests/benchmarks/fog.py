"""Times a step's fog on a dark 1000x1000 map with 100 tokens and 40 lights. It prints a Markdown table."""

import statistics
import time
from dataclasses import replace

import numpy as np

from masume.core.editing.document import Document
from masume.core.model.features import Light
from masume.core.model.grid import UNIT
from masume.core.model.layers import Obstacle
from masume.core.model.map import Map, Options
from masume.core.model.tokens import Glow, Token
from masume.core.model.walls import Wall

SIDE, ROOM = 1000, 10


def rooms():
    """Ten squares wide, with a gap in each side, all over the map."""
    for x in range(0, SIDE, ROOM):
        for y in range(0, SIDE, ROOM):
            corners = ((x, y + ROOM - 2), (x, y), (x + ROOM - 2, y))
            yield Wall(f"w{x}-{y}", tuple((a * UNIT, b * UNIT) for a, b in corners))


def peopled(map_, light):
    random = np.random.default_rng(1)
    party = [
        Token(
            f"p{n}",
            (502 + n, 509),
            side="party",
            light=Glow() if n < 2 else None,
            senses_ft={"darkvision": 60},
        )
        for n in range(6)
    ]
    foes = [Token(f"e{n}", tuple(random.integers(470, 540, 2).tolist()), side="enemy") for n in range(94)]
    lights = [Light(f"l{n}", tuple((random.integers(470, 540, 2) + 0.5).tolist()), 4, 8) for n in range(40)]
    door = Wall("door", ((510 * UNIT, 508 * UNIT), (510 * UNIT, 510 * UNIT)), "door")
    return replace(map_, options=Options(fog="sight", light=light)).put(*party, *foes, *lights, door)


def measure(map_):
    document = Document(map_)

    def step(change):
        start = time.process_time()
        document.do("", lambda map_: map_.put(change(map_)))
        assert document.players_map.fog
        return (time.process_time() - start) * 1000

    def moved(name, dx, dy):
        return lambda m: replace(m.tokens[name], at=(m.tokens[name].at[0] + dx, m.tokens[name].at[1] + dy))

    return {
        "A torch-bearer is dropped": [step(moved("p0", 3, n % 2)) for n in range(15)],
        "An enemy is dropped": [step(moved("e0", 1, 0)) for _n in range(15)],
        "A door among the party swings": [
            step(lambda m: replace(m.walls["door"], open=not m.walls["door"].open)) for _n in range(6)
        ],
    }


def main():
    blank = Map.blank(SIDE, SIDE)
    trees = np.where(np.random.default_rng(2).random((SIDE, SIDE)) < 0.02, Obstacle.FULL_SOFT, 0)
    dungeon, wood = blank.put(*rooms()), blank.with_layer("obstacle", trees)
    runs = [measure(peopled(map_, light)) for map_ in (dungeon, wood) for light in ("dark", "bright")]
    print("| Median (worst), ms of CPU | 10,000 rooms, dark | bright | A thin wood, dark | bright |")
    print("|---|---|---|---|---|")
    for name in runs[0]:
        cells = (f"{statistics.median(run[name]):.0f} ({max(run[name]):.0f})" for run in runs)
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
