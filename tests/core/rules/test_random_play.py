"""Whatever is played, only a refusal is raised, the file holds it, and the history goes both ways."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from masume.core.editing.tokens import remove_tokens
from masume.core.errors import Refusal
from masume.core.formats import masume_file
from masume.core.model.fight import AUTOMATIONS, SHAPES, Area
from masume.core.model.grid import to_point
from masume.core.model.map import DIAGONALS, FOG_MODES
from masume.core.model.sheet import END_KINDS, Attack, Condition, Damage, End
from masume.core.model.tokens import Speeds
from masume.core.placement.forced import slide
from masume.core.rules.advice import plan_route
from masume.core.rules.play import (
    areas,
    attacks,
    budget,
    conditions,
    damage,
    endings,
    health,
    moves,
    order,
    saves,
    turns,
)
from masume.core.rules.play.throws import BOARD_ROLLS, Answer
from masume.core.rules.ruleset import load_ruleset
from support.sketch import wall
from support.table import BOW, NO, SWORD, YES, Table, creature, die_shows, foe, hero

ROWS = "......88 ..S...88 ....v... .~...... ........"
SHEET = {"stats": {"ac": 12, "dex": 1, "con": 1, "initiative": 2}, "attacks": (SWORD, BOW)}
CAST = (
    hero("a", (0, 0), hp=9, **SHEET),
    hero("b", (1, 0)),
    foe("c", (1, 1), hp=6, group="g", **SHEET),
    foe("d", (3, 3), hp=30, size="large", group="g", hidden=True),
    creature("e", (4, 2), hp=5, mode="fly", speed_ft=Speeds(fly=30), elevation=6),
    wall("w", (3, 0), (3, 1), kind="door"),
)
ANSWERS = (BOARD_ROLLS, YES, NO, Answer(total=14), die_shows(1), die_shows(20), die_shows(3, 4))


def act_at_random(play, rng):
    pick, map_ = rng.choice, play.map
    one, other = (pick(list(map_.tokens)) for _each in range(2))
    token, at = play.token(one), (rng.randrange(7), rng.randrange(4))
    place = pick(map_.fight.order).id if map_.fight and map_.fight.order else "none"
    end = End(pick(END_KINDS), pick([None, other]), ability="con", dc=pick([None, 10]))
    name = pick([*load_ruleset("dnd5e").conditions, "Burning"])
    level = rng.randint(1, 6) if name == "exhaustion" else 1
    condition = Condition(name, pick([None, other]), level, end, pick([None, None, Damage("1d4", "fire")]))
    area = Area("", pick(SHAPES), to_point(at), 2, 45, source=pick([None, one]))

    def walk():
        if not (route := plan_route(play.referee, token, (at,), drops=True)).stop:
            moves.move(play, one, route)

    def answer():
        question, given_ = pick(list(map_.questions.values())), pick(ANSWERS)
        q = question.id
        saving = [lambda: saves.answer_save(play, q, given_)]
        striking = [lambda: attacks.answer_attack(play, q, given_)]
        effect = {"ability": "dex", "dc": 12, "damage": (Damage("2d6"),), "condition": condition}
        ways = {
            "attack": striking,
            "miss": striking,
            "opportunity": [lambda: attacks.take_opportunity(play, q)],
            "damage": [lambda: damage.give_amount(play, q, given_), lambda: damage.apply_damage(play, q)],
            "area": [
                lambda: play.put(replace(question, **effect)),
                lambda: areas.roll_all(play, q),
                lambda: areas.save_against(play, q, one, given_, "half"),
                lambda: areas.apply_area(play, q),
                lambda: areas.keep_area(play, replace(map_.areas[question.area], end=end), one),
            ],
        }
        pick(ways.get(question.kind, saving))()

    lines = [entry.id for entry in map_.log.values() if entry.outcome]
    common = [
        walk,
        lambda: turns.end_turn(play),
        lambda: order.join(play, [one, other]),
        lambda: attacks.attack(play, one, other, pick([SWORD, BOW, Attack()]), rng.random() < 0.3),
        lambda: conditions.add_condition(play, one, condition),
        lambda: health.adjust(play, [one], pick(["-4", "-2d6 fire", "+5", "t3", "0", "7/12"])),
        lambda: health.reverse(play, pick(lines or ["none"])),
        *[answer] * 3 * bool(map_.questions),
    ]
    rare = [
        lambda: turns.delay(play),
        lambda: turns.step_in(play, place),
        lambda: pick([endings.end_fight, lambda play: endings.rest(play, [one], True)])(play),
        lambda: order.move_place(play, place, pick([None, "p1", "p2"])),
        lambda: order.roll_initiative(play, place, pick(ANSWERS)),
        lambda: order.set_surprised(play, [one], rng.random() < 0.5),
        lambda: pick([order.leave, order.reveal])(play, [one]),
        lambda: pick([health.die, health.revive])(play, one),
        lambda: conditions.remove_condition(play, one, pick(token.conditions or [condition])),
        lambda: budget.toggle_action(play, one, pick(["action", "dash", "dodge", "disengage"])),
        lambda: attacks.overrule_cover(play, one, other, pick([None, "half", "total"])),
        lambda: areas.place_area(play, area, one),
        lambda: moves.force(play, one, "slide", slide(play.referee.board, token, at)),
        lambda: moves.place(play, [one, other], at[0] - 3, at[1] - 2),
        lambda: moves.mount(play, one, pick([None, other])),
        lambda: moves.set_elevation(play, one, at[0]),
        lambda: moves.swing(play, map_.walls["w"]),
        lambda: setattr(play, "map", remove_tokens(map_, {one} - {"a", "b"})),
    ]
    pick(common * 3 + rare)()


@pytest.mark.parametrize("rules", ["dnd5e", "kijin"])
@settings(max_examples=max(1, settings().max_examples // 8))
@given(seed=st.integers(), manual=st.sets(st.sampled_from(AUTOMATIONS), max_size=3))
def test_random_play(rules, seed, manual):
    rng = random.Random(seed)
    options = {
        "rule": rng.choice(DIAGONALS),
        "fog": rng.choice(FOG_MODES),
        "height_sight": rng.random() < 0.3,
    }
    table = Table(*CAST, rows=ROWS, rules=rules, manual=tuple(sorted(manual)), **options)
    first = table.map
    for _step in range(50):
        with suppress(Refusal):
            table.do(act_at_random, rng)
        assert masume_file.loads(masume_file.dumps(table.map)).map == table.map
        assert not any(table[name].hidden for name in table.document.players_map.tokens)
    last = table.map
    while table.document.undo():
        pass
    assert table.map == first
    while table.document.redo():
        pass
    assert table.map == last
