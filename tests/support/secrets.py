"""Random maps with a hidden half, and every kind of change to them that the players cannot know."""

from dataclasses import replace
from random import Random

import numpy as np
import shapely
from PIL import Image

from masume.core.editing.drawing.shape_edits import add_shape, new_shape, rectangle
from masume.core.editing.floors.arrange import add_floor
from masume.core.editing.floors.stair_ends import edit_floor, link_floors
from masume.core.game.condition_actions import AddCondition
from masume.core.game.dice_actions import RollDice
from masume.core.game.sight_actions import ChangeFog
from masume.core.game.token_actions import Hide
from masume.core.game.turn_actions import JoinFight, RollInitiative
from masume.core.model.features import PROPS, Background, Feature, Light, Link, Picture, Pose
from masume.core.model.fight import Area
from masume.core.model.grid import to_point
from masume.core.model.laid_rules import cliff_width
from masume.core.model.layers import GroundMaterial, Obstacle, Surface
from masume.core.model.prop_rules import PropLight, PropRule
from masume.core.model.shapes import Shape
from masume.core.model.sheet import Condition, End, Health
from masume.core.model.tokens import Glow
from support.lasting import ability, trait
from support.pictures import encoded
from support.sketch import wall
from support.table import SWORD, Table, die_shows, foe, hero

WIDTH, HEIGHT = 14, 8
SETTINGS = [
    (light, ground, walls)
    for light in ("bright", "dark")
    for ground in ("drawn", "picture")
    for walls in ("square", "slanted")
]
TORCH = Glow(10, 25, "#ffc178")
SECRET_MIRE = Area("a1", "sphere", to_point((2.5, 3.5)), 1.5, stays=True, secret=True, difficult=True)
"""This difficult ground begins one square to the left of the first hero."""
_INITIATIVE = {"x": 19, "a": 15, "c": 11, "b": 4}
_FLOORS = (Surface.FLAT, Surface.PAVED, Surface.ROUGH, Surface.WATER_1)


class World:
    """The party is left of a wall from top to bottom, whose middle piece is a door, and `behind` is right."""

    def __init__(self, seed, light, ground, walls, fog="sight", rules="dnd5e"):
        self.fog, self.rules = fog, rules
        self.seed, self.light, self.pictured = seed, light, ground == "picture"
        dice, self.slanted = Random(seed), walls == "slanted"
        sway = 1 if self.slanted else 0
        self.line = [(7 + sway * dice.uniform(-1.4, 1.4), y) for y in (0, 2, 3, 4, 6, HEIGHT)]
        self.behind = shapely.Polygon([*self.line, (WIDTH, HEIGHT), (WIDTH, 0)])
        squares = [(x, y) for x in range(WIDTH) for y in range(HEIGHT)]
        self.far = [(x, y) for x, y in squares if self.behind.covers(shapely.box(x, y, x + 1, y + 1))]
        self.grain = dice.choice([9, 40, 90])

    def table(self, *items, door="door", first=()):
        """Returns a fight in which a hero has the turn, after those who go `first`."""
        dice = Random(self.seed)
        table = Table(
            hero("a", (4, 3), hp=20, light=TORCH),
            hero("b", (dice.randrange(4), 6), hp=9, senses_ft={"darkvision": 30}),
            foe("c", (3, 1), hp=12),
            wall("w1", *self.line[:3]),
            wall("door", *self.line[2:4], kind=door),
            wall("w2", *self.line[3:]),
            Feature("stairs", "prop", (2, 4), prop="stairs-down"),
            *items,
            rows=" ".join(["." * WIDTH] * HEIGHT),
            rules=self.rules,
            light=self.light,
            style=dice.choice(["illustrated", "ink"]),
            enemy_hp="rough",
        )
        surface = np.array([[dice.choice(_FLOORS) for _x in range(WIDTH)] for _y in range(HEIGHT)])
        obstacle = np.zeros_like(surface)
        obstacle[dice.choice([0, 5]), dice.randrange(1, 5)] = Obstacle.FULL_HARD
        map_ = table.map.with_layer("surface", surface).with_layer("obstacle", obstacle)
        map_ = self.with_picture(map_) if self.pictured else map_
        table.edit(lambda _map: replace(map_, options=replace(map_.options, fog=self.fog)))
        if self.fog == "manual":
            table.submit(ChangeFog(lift=True, room=(4, 3)))
        names = (*first, "a", "c", "b")
        table.submit(JoinFight(tokens=names))
        for name in names:
            table.submit(RollInitiative(slot=table.slot_id(name), total=_INITIATIVE[name]))
        return table.next()

    def with_picture(self, map_, repainted=None):
        """Gives the map a picture, as WebP to be smoothed. Each pixel that touches `repainted` differs."""
        grain, size = self.grain, (WIDTH * self.grain, HEIGHT * self.grain)
        coarse = np.random.default_rng(self.seed).integers(60, 200, (HEIGHT * 3, WIDTH * 3, 3), np.uint8)
        pixels = np.array(Image.fromarray(coarse).resize(size, Image.Resampling.NEAREST))
        if repainted:
            y, x = (np.indices(size[::-1]) + 0.5) / grain
            pixels[shapely.contains_xy(repainted.buffer(0.49 / grain), x, y)] = (255, 0, 255)
        picture = Picture.of(
            encoded(Image.fromarray(pixels), "WEBP", lossless=True, quality=0, method=0), size
        )
        background = Background(picture.id, (0, 0), (WIDTH, HEIGHT))
        return replace(map_, background=background, pictures={picture.id: picture})


def _lurker(world, dice, at, *held, **fields):
    """Adds an unseen enemy that joins the fight, is hurt, and attacks unless that would give it away."""
    lurker = foe("x", at, *held, hp=30, **fields)
    table = world.table(lurker, first=["x"]).type("x", "-3")
    if not lurker.hidden:
        table.attack(replace(SWORD, damage=()), "x", "a", by_hand=True).roll(die_shows(2))
    return world.table(), table.next(dice.randrange(2))


def hidden_token(world, dice):
    return _lurker(world, dice, (dice.choice([3, 5]), 3), hidden=True, light=TORCH)


def invisible_token(world, dice):
    return _lurker(world, dice, (dice.choice([3, 5]), 3), Condition("invisible"))


def token_out_of_sight_with_a_light(world, dice):
    return _lurker(world, dice, min(world.far, key=lambda at: at[0] + dice.random()), light=Glow(30, 60))


def hidden_copy(world, dice):
    """Adds a hidden goblin between two that are in view."""
    first, lurker, last = (
        replace(foe(name, (x, 2), hidden=name == "g2"), name="Goblin")
        for name, x in (("g1", 3), ("g2", dice.choice([4, 5])), ("g3", 2))
    )
    return world.table(first, last), world.table(first, lurker, last)


def free_text_condition(world, dice):
    curse = Condition("Lycanthropy")
    return world.table(), world.table().submit(AddCondition(token=dice.choice("abc"), condition=curse))


def stat_block_and_counters(world, dice):
    """Gives an enemy in view a sheet, and plays a round in which it recharges and is offered things."""
    aura = {
        "type": "aura",
        "within": 30,
        "side": "any",
        "effects": [{"type": "stat", "stat": "ac", "plus": 2}],
    }
    abilities = (
        trait("Dread", **aura),
        ability("Breath", recharge=dice.randint(2, 6), do=[{"heal": 1}]),
        ability("Tail", spend={"legendary": 1}, do=[{"heal": 1}]),
        ability("Rebuke", trigger={"at": "turn-end", "by": "enemy"}, do=[{"heal": 1}]),
    )
    table = world.table()
    stats = {"ac": 17, "max-legendary": 3, "legendary": 1, "max-slot-3": 2}
    sheet = {"abilities": abilities, "stats": stats, "used": {"Breath": 1}, "switches": ("sunlight",)}
    table.put(replace(table["c"], creature_type="undead", immune_to=(("a", "Turn"),), **sheet))
    return world.table().next(3), table.next(3)


def numbers_of_a_visible_effect(world, dice, bearer=None):
    """The players see the same condition and the same zone, with and without all that is in them.

    Its bearer rolls a save at the end of its turn, and whoever enters the zone is hurt.
    """
    plain, table, bearer = world.table(), world.table(), bearer or dice.choice("abc")
    hexed = Condition("Hexed", "c", shown=True)
    zone = Area("a1", "sphere", to_point((4, 4)), 2, stays=True)
    effects = trait("Hex", type="roll", on=["save"], plus="-1d4").effects
    worse = Condition("petrified")
    full = replace(hexed, ability="Hex", effects=effects, escape=15, then=worse, end=End("save", dc=17))
    bite = ability("Hex", trigger={"at": "entered"}, do=[{"damage": "3d8"}])
    plain.put(replace(plain[bearer], conditions=(hexed,)), zone)
    table.put(replace(table[bearer], conditions=(full,)))
    return plain, table.put(
        replace(zone, name="Hex", owner="c", ability="Hex", effects=effects, triggers=(bite,))
    )


def fate_of_one_that_was_met(world, dice):
    """Moves and kills a hidden enemy, which keeps its row in the players' turn order."""
    plain, table = (world.table().submit(Hide(token="c")) for _each in range(2))
    table.place("c", dice.choice(world.far)).give("c", "prone")
    return plain, table.edit_sheet("c", health=Health(0, 12, dead=True))


def secret_door(world, _dice):
    return world.table(door="wall"), world.table(door="secret-door")


def notes_and_secret_things(world, dice):
    def near():
        return dice.randrange(5), dice.randrange(HEIGHT)

    table = world.table(
        Feature("f1", "note", near(), "Pit"),
        Feature("f2", "label", near(), "Vault", secret=True),
        Feature("f3", "prop", near(), prop=dice.choice(PROPS), secret=True),
        Feature("f4", "arrival", near(), "From above"),
        Feature("stairs", "prop", (2, 4), prop="stairs-down", link=Link("crypt.masume", "f1")),
        SECRET_MIRE,
        Area("a2", "sphere", to_point((9.5, 4.5)), 1, stays=True, secret=world.fog == "off"),
    )
    locked = replace(table.map.walls["door"], locked=True)
    return world.table(), table.put(locked).edit_sheet("c", notes="Flees")


def _illustrated(table):
    """Gives a table the style that has shadows and firelight."""
    return table.edit(lambda map_: replace(map_, options=replace(map_.options, style="illustrated")))


def _fire(name, at, **fields):
    rule = PropRule(light=PropLight(4, 8))
    return Feature(name, "prop", (0, 0), prop="campfire", free=Pose(at, (1.6, 1.6)), rule=rule, **fields)


def secret_props_in_firelight(world, dice):
    """Adds a fire, and a statue beside one that all can see. Being secret, neither may glow or shade."""
    seen = _fire("seen", (2.5, 2.5))
    pose = Pose((3.6 + dice.random(), 1.6), (1, 1), dice.uniform(0, 360))
    statue = Feature(
        "f1", "prop", (0, 0), prop="statue", free=pose, rule=PropRule(Obstacle.IMPASSABLE), secret=True
    )
    hidden = _fire("f2", (2 + 2 * dice.random(), 6.5), secret=True)
    return _illustrated(world.table(seen)), _illustrated(world.table(seen, statue, hidden))


def secret_door_in_firelight(world, dice):
    fire, material = _fire("seen", (4.5, 4.6)), dice.choice(["stone", "timber", "brick", "cave"])

    def built(map_):
        return map_.put(*(replace(each, material=material) for each in map_.walls.values()))

    return [_illustrated(world.table(fire, door=kind).edit(built)) for kind in ("wall", "secret-door")]


def fire_and_shapes_behind_the_wall(world, dice):
    """Builds a lit room, a hill and a tall statue behind the wall, as near as their shadows could show."""
    x, y = min(world.far, key=lambda at: at[0] + dice.random())
    left = max(across for across, _down in world.line) + 0.1
    corners = ((left, 1), (13, 1), (13, 4), (left, 4))
    # A hill any nearer would have its cliff on the party's side, and so be no secret.
    level = dice.choice([1, 1, 3])
    foot = left + float(cliff_width(level))
    things = (
        _fire("f1", (max(x, left) + 0.9, y + 0.5)),
        Feature("f2", "prop", dice.choice(world.far), prop="statue", rule=PropRule(Obstacle.IMPASSABLE)),
        Shape("s1", "room", corners, closed=True, material=GroundMaterial.PLANKS),
        Shape("s2", "plateau", ((foot, 4.5), (14, 4.5), (14, 7.5), (foot, 7.5)), closed=True, level=level),
    )
    return _illustrated(world.table()), _illustrated(world.table()).edit(lambda map_: map_.put(*things))


def secret_rolls(world, dice):
    plain, table = world.table(), world.table().submit(RollDice(dice="S1d20", faces=(dice.randint(1, 20),)))
    for each in (plain, table):
        each.submit(RollDice(dice="2d6", faces=(3, 4)))
    return plain, table.submit(RollDice(dice="S1d6", faces=(1,)))


def _rebuilt(world, dice, map_):
    """Returns the map with other terrain, walls, lights and props behind the wall, right up to it."""
    for layer, values in (("surface", Surface), ("obstacle", Obstacle), ("height", range(-3, 4))):
        grid = map_.terrain[layer].copy()
        for x, y in world.far:
            grid[y, x] = dice.choice(list(values))
        map_ = map_.with_layer(layer, grid)
    inside, walls = world.behind.buffer(-0.004), []
    for number in range(8):
        y, x = dice.uniform(0, HEIGHT), dice.choice([8, 9, 10.3])
        line = shapely.LineString([(4, y), (x, dice.choice([y, dice.uniform(0, HEIGHT)]))]) & inside
        if line.geom_type == "LineString" and line.length > 0.01:
            walls.append(wall(f"more{number}", *line.coords, kind=dice.choice(["wall", "door", "window"])))
    close = wall("close", *((x + 0.05, y) for x, y in world.line))
    x, y = dice.choice(world.far)
    return map_.put(
        *walls,
        close,
        Light("l1", (x + 0.5, y + 0.5), 6, 12, "#ff0000"),
        Feature("f1", "prop", dice.choice(world.far), prop="altar"),
        Feature("f2", "label", min(world.far), "The lich's phylactery is here"),
    )


def unexplored_ground(world, dice):
    return world.table(), world.table().edit(lambda map_: _rebuilt(world, dice, map_))


def unexplored_picture(world, _dice):
    """Repaints the unseen picture or, on a drawn map, the surface of every unseen square."""
    if world.pictured:
        return world.table(), world.table().edit(lambda map_: world.with_picture(map_, world.behind))

    def flooded(map_):
        return map_.with_layer("surface", np.where(map_.memory.known, map_.terrain.surface, Surface.WATER_3))

    return world.table(), world.table().edit(flooded)


def changes_since_the_party_looked(world, dice):
    plain, table = world.table(), world.table()
    for each in (plain, table):
        for at in ((10, 4), (4, 3)):
            each.place("a", at)
    assert plain.map.memory.known[:, 10].any()

    def rebuilt(map_):
        changed = _rebuilt(world, dice, map_)
        return changed.put(foe("x", (10, 4), light=TORCH))

    return plain, table.edit(rebuilt)


def door_opened_out_of_sight(world, _dice):
    far = wall("far", (11, 3), (11, 4), kind="door")
    plain, table = (world.table(far).place("a", (10, 4)).place("a", (4, 3)) for _each in range(2))
    return plain, table.swing("far")


def _with_unseen_floor(map_, dice, beside, below, room):
    """Adds a floor with one closed room, in which are a lamp, an altar, an area and an enemy with a torch."""

    def built(view):
        view = add_shape(view, new_shape("room", room))
        x, y = dice.randrange(room[0][0], room[2][0]), dice.randrange(room[0][1], room[2][1])
        return view.put(
            Light("l1", (x + 0.5, y + 0.5), 6, 12, "#ff0000"),
            Feature("altar", "prop", (x, y), prop="altar"),
            Area(f"up{view.view_of}", "sphere", to_point((x + 0.5, y + 0.5)), 0.5, stays=True),
            foe(f"up{view.view_of}", (x, y), light=TORCH),
        )

    map_, number = add_floor(map_, beside, below, outline=False, name="The lich's study")
    return edit_floor(map_, number, built), number


def storey_overhead(world, dice):
    """Puts a storey over the whole party, whose enemy joins the fight."""
    whole = rectangle((0, 0), (WIDTH, HEIGHT))
    table = world.table().edit(lambda map_: _with_unseen_floor(map_, dice, 0, False, whole)[0])
    return world.table(), table.submit(JoinFight(tokens=("up1",)))


def cellar_under_the_stairs(world, dice):
    def dug(map_):
        map_, cellar = _with_unseen_floor(map_, dice, 0, True, rectangle((1, 2), (6, 7)))
        return link_floors(map_, 0, "stairs", cellar)

    return world.table(), world.table().edit(dug)


def storeys_under_a_roof(world, dice):
    """Gives a hut that the party stands beside two more storeys beneath the same roof."""
    corners = rectangle((0, 0), (2, 2))
    roof = new_shape("roof", corners, overhead=True, style="slate")

    def hut(map_, storeys):
        map_, top = add_shape(map_, new_shape("room", corners)), 0
        for _each in range(storeys):
            map_, top = _with_unseen_floor(map_, dice, top, False, corners)
        return edit_floor(map_, top, lambda view: add_shape(view, roof))

    plain, table = (world.table().edit(lambda map_, n=n: hut(map_, n)) for n in (0, 2))
    assert plain.document.players_map.roofs
    return plain, table


def floor_numbered_before_a_seen_one(world, dice):
    """One hero is in a cellar, which an unseen storey makes floor 2 in place of floor 1."""
    whole = rectangle((0, 0), (WIDTH, HEIGHT))

    def with_cellar(map_):
        map_, cellar = add_floor(map_, 0, below=True, outline=False)
        map_ = edit_floor(map_, cellar, lambda view: add_shape(view, new_shape("room", whole)))
        return map_.put(replace(map_.tokens["b"], floor=cellar))

    plain, table = (world.table().edit(with_cellar) for _each in range(2))
    assert plain.document.players_map.floors
    return plain, table.edit(lambda map_: _with_unseen_floor(map_, dice, 0, False, whole)[0])


UNSEEN_FLOORS = [storey_overhead, cellar_under_the_stairs, storeys_under_a_roof]
UNSEEN_FLOORS += [floor_numbered_before_a_seen_one]
UNDER_ANY_FOG = [hidden_token, invisible_token, secret_door, notes_and_secret_things, secret_rolls]
UNDER_ANY_FOG += [hidden_copy, free_text_condition, fate_of_one_that_was_met]
UNDER_ANY_FOG += [secret_props_in_firelight, secret_door_in_firelight]
UNDER_MANUAL_FOG = [*UNDER_ANY_FOG, token_out_of_sight_with_a_light, unexplored_ground, unexplored_picture]
UNDER_MANUAL_FOG += [fire_and_shapes_behind_the_wall]
SECRETS = [*UNDER_MANUAL_FOG, changes_since_the_party_looked, door_opened_out_of_sight]
NEVER_DRAWN = [stat_block_and_counters, numbers_of_a_visible_effect]
"""No board draws these, so it is the players' copy and their log that must not change."""


def pair(secret, setting, seed):
    """Returns two tables that differ only in the secret."""
    return secret(World(seed, *setting), Random(seed))
