"""The row that shows how a change to one token, and to all, grows with their number."""

from dataclasses import replace
from functools import partial

import numpy as np

from masume.core.game.health_actions import DealDamage
from masume.core.model.sheet import Health
from masume.core.model.tokens import Token

from .maps import SEED, floor

SIZES = (100, 1000)


def _crowded(map_, size):
    """The newcomers stand anywhere on the map that can be walked to."""
    taken = {token.at for token in map_.tokens.values()}
    squares = map(tuple, np.random.default_rng(SEED).permutation(floor(map_)).tolist())
    free = (at for at in squares if at not in taken)
    newcomers = (
        Token(f"c{number}", at, f"Goblin {number}", side="enemy", health=Health(900, 999))
        for number, at in zip(range(len(map_.tokens), size), free, strict=False)
    )
    hardy = (replace(token, health=Health(900, 999)) for token in map_.tokens.values())
    return map_.put(*hardy, *newcomers)


def crowd(gm):
    """Damage is dealt to one hero, and then to every token, until both windows show it."""
    gm.look_at("p0")
    gm.workspace.select(["p0"])
    for size in SIZES:
        gm.workspace.document.do("Gather", partial(_crowded, size=size))
        assert len(gm.map.tokens) == size
        for figure, victims, times in (("hit", ("p1",), 7), ("damage all", tuple(gm.map.tokens), 3)):
            for _number in range(times):
                gm.rest()
                damage = DealDamage(tokens=victims, amount=1)
                gm.time(f"{figure} {size}", partial(gm.workspace.submit, damage), gm.canvas)
        assert {token.health.hp for token in gm.map.tokens.values()} == {890, 897}
