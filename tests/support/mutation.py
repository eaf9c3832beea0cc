"""Seeded damage to JSON values, of the kinds that hand edits and other programs do."""

import copy
import os
import random

_ODD = [
    None,
    True,
    "",
    " ",
    "x",
    "nan",
    "６",
    "\ud800",
    -1,
    0,
    0.5,
    2001,
    1e300,
    -1e9,
    10**30,
    [],
    [[]],
    [0],
    {},
    {"a": 1},
]
COUNT = 5 * int(os.environ.get("MASUME_EXAMPLES", "60"))


def places(value):
    """Each holder and key."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


def mutants(value, count=COUNT):
    for seed in range(count):
        chance, mutant = random.Random(seed), copy.deepcopy(value)
        found = list(places(mutant))
        (holder, key), (other, other_key) = chance.choice(found), chance.choice(found)
        if (kind := chance.random()) < 0.15:
            del holder[key]
        else:
            holder[key] = copy.deepcopy(other[other_key] if kind < 0.4 else chance.choice(_ODD))
        yield mutant
