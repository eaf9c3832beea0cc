"""The row for an attack. `released.py` runs this same file on the released commit, which has no such row."""

from dataclasses import replace
from functools import partial

from support.driver import mid
from support.scenes import fighter, scene, under_way


def attack(gm):
    """Enter rolls an attack on the foe under the pointer, and Enter again applies its damage."""
    hero, foe = gm.map.tokens["p0"], gm.map.tokens["p1"]
    duel = scene(
        fighter("p0", 0, 0, bonus=30), fighter("p1", 1, 0, "enemy", hp=900), fight=under_way("p0", "p1")
    )
    fighters = [replace(duel.tokens[each.id], at=each.at, light=each.light) for each in (hero, foe)]
    gm.workspace.document.do("Fight", lambda map_: replace(map_, fight=duel.fight).put(*fighters))
    gm.look_at("p0")
    gm.workspace.select(["p0"])
    gm.window.activateWindow()
    for _number in range(5):
        gm.hover(mid(hero.at[0] - 5, hero.at[1] - 5))
        gm.hover(mid(*foe.at))
        gm.rest()
        gm.time("attack", partial(gm.keys, "Return"), gm.canvas)
        gm.rest()
        gm.wait(600)
        if gm.map.questions:
            gm.time("attack applied", partial(gm.keys, "Return"), gm.canvas)
            gm.rest()
            gm.wait(600)
    assert gm.map.tokens["p1"].health.hp < 900 and not gm.map.questions
