"""Pairs of tables that differ in what no board would draw, but a careless message could carry."""

from dataclasses import replace
from functools import partial

from PIL import Image, PngImagePlugin

from masume.core.editing.drawing.resize import resized
from masume.core.editing.drawing.shape_edits import add_shape, new_shape
from masume.core.game.map_actions import SwitchRules
from masume.core.game.question_actions import Dismiss
from masume.core.game.turn_actions import JoinFight, LeaveFight, RollInitiative
from masume.core.model.features import Picture
from masume.core.model.grid import Rect
from masume.core.model.sheet import Belonging, Condition, Health
from masume.core.vision.explored import with_revealed
from support.house import HOUSE
from support.lasting import ability
from support.pictures import encoded
from support.secrets import HEIGHT, WIDTH, numbers_of_a_visible_effect
from support.table import SWORD, die_shows, foe, hero


def counted_ids(world, _dice):
    """Gives the same creatures, of which one is nameless, other ids in another order."""
    return [
        world.table(foe(first, (1, 1)), foe(second, (5, 5), name="Orc"), foe(third, (5, 5), name="Rat"))
        for first, second, third in (("t1", "t2", "t3"), ("t19", "t9", "t7"))
    ]


def enemy_initiative(world, _dice):
    def rerolled(map_):
        order = (replace(slot, initiative=14) if "c" in slot.tokens else slot for slot in map_.fight.order)
        return replace(map_, fight=replace(map_.fight, order=tuple(order)))

    return world.table(), world.table().edit(rerolled)


def unseen_turn_later_in_the_round(world, dice):
    table = world.table(foe("x", dice.choice(world.far))).submit(JoinFight(tokens=("x",)))
    return world.table(), table.submit(RollInitiative(slot=table.slot_id("x"), total=dice.choice([13, 1])))


def hidden_member_of_a_group(world, _dice):
    rats = [foe(f"r{n}", (n, 0), name="Rat", group="Pack", hidden=n == 0) for n in range(3)]
    tables = world.table(*rats[1:]), world.table(*rats)
    for table in tables:
        table.submit(JoinFight(tokens=tuple(rat.id for rat in rats if rat.id in table.map.tokens)))
        table.submit(RollInitiative(slot=table.slot_id("r1"), total=2))
    return tables


def house_rules_text(world, _dice):
    longer = f'{HOUSE}\n# The duke did it.\n[conditions.vampirism]\nlabel = "Vampirism"\n'
    return [world.table().submit(SwitchRules(rules="house", house_rules=text)) for text in (HOUSE, longer)]


def names_notes_and_extra_fields(world, _dice):
    extra = {"plot": "The duke did it"}

    def annotated(map_):
        tokens = (
            replace(token, notes="Is the heir", group="Doomed", extra=extra) for token in map_.tokens.values()
        )
        others = (replace(each, extra=extra) for each in (*map_.walls.values(), *map_.features.values()))
        options = replace(map_.options, extra=extra)
        return replace(map_.put(*tokens, *others), name="The duke's trap", options=options, extra=extra)

    return world.table(), world.table().edit(annotated)


def with_portraits(table, colour, caption=""):
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Title", caption)
    portrait = Picture.of(encoded(Image.new("RGB", (32, 32), colour), pnginfo=notes), (32, 32))
    return table.put(portrait, *(replace(table[key], picture=portrait.id) for key in "ac"))


def portraits_original_bytes(world, _dice):
    return [with_portraits(world.table(), "teal", caption) for caption in ("", "The duke in disguise")]


def size_of_the_map(world, _dice):
    return world.table(), world.table().edit(lambda map_: resized(map_, Rect(0, 0, WIDTH + 9, HEIGHT)))


def sheets_of_others(world, _dice):
    """Changes the figures of an enemy, and those of a hero whom another player has."""
    plain, table = (world.table(hero("h", (1, 1), hp=8)) for _each in range(2))
    sheet = {"stats": {"ac": 19}, "attacks": [SWORD], "items": (Belonging("Stolen ring"),)}
    table.edit_sheet("h", **sheet)
    return plain, table.edit_sheet(
        "c", creature_type="fiend", reach_ft=15, health=Health(1200, 1200), **sheet
    )


def with_a_save_asked(table, user="c", name="Gaze", dc=12, target="a"):
    """Has a creature force a save on a hero, whose player is to roll it."""
    gaze = ability(
        name, target={"range": 120}, do=[{"save": "wis", "dc": dc, "fail": [{"apply": "poisoned"}]}]
    )
    table.game.own_dice = frozenset("ab")
    table.put(replace(table[user], abilities=(gaze,)), replace(table[target], stats={"wis": 1}))
    return table.use(user, name, target)


def dc_of_a_save(world, _dice):
    return [with_a_save_asked(world.table(), dc=dc) for dc in (12, 18)]


def who_forces_a_save_unseen(world, _dice):
    return [
        with_a_save_asked(world.table(foe(key, at, Condition("invisible"), name=name)), key, power)
        for key, at, name, power in (("x", (5, 5), "Imp", "Sting"), ("y", (1, 1), "Lich", "Word of death"))
    ]


def questions_asked_of_the_gm(world, _dice):
    """Opens and closes questions about unseen creatures, and leaves one open, before a player's own."""
    table = world.table(foe("x", (10, 4), hidden=True), foe("y", (11, 4), hidden=True, hp=9))
    table.attack(SWORD, "x", "y", by_hand=True).on_card(Dismiss).attack(SWORD, "y", "x", by_hand=True)
    return with_a_save_asked(world.table()), with_a_save_asked(table)


def bonus_behind_an_enemys_total(world, _dice):
    tables = [world.table().place("c", (3, 2)) for _each in range(2)]
    for table, bonus in zip(tables, (2, 6), strict=True):
        table.put(replace(table["a"], stats={"ac": 18}))
        table.attack(replace(SWORD, bonus=bonus), "c", "a", by_hand=True).roll(die_shows(11 - bonus))
    return tables


def hex_whose_save_never_comes(world, dice):
    """Lays the hex on a hero who has a phone, but no turn at whose end to roll against it."""
    return [
        table.submit(LeaveFight(tokens=("b",))) for table in numbers_of_a_visible_effect(world, dice, "b")
    ]


def _revealed(table, area):
    """Has the party know only this area, which the GM has revealed by hand."""

    def change(map_):
        bare = replace(map_, memory=None, walls={}, options=replace(map_.options, fog="manual"))
        return with_revealed(bare, area, True)

    return table.edit(change)


def far_end_of_a_long_roof(world, _dice):
    """Roofs a hall that runs far into the fog, where it ends, or else has a wing just past what shows."""
    ends = [(30, 0), (30, 3)], [(38, 0), (38, 8), (16.2, 8), (16.2, 3)]

    def built(map_, end):
        roof = new_shape("roof", [(6, 0), *end, (6, 3)], form="straight", overhead=True)
        return add_shape(resized(map_, Rect(0, 0, 40, HEIGHT)), roof)

    tables = [_revealed(world.table(), Rect(0, 0, 6, HEIGHT)).edit(partial(built, end=end)) for end in ends]
    assert tables[0].document.players_map.roofs
    return tables


def how_shapes_run_on_in_the_fog(world, _dice):
    """Has a shape of each kind run into the fog, where it goes straight on, or else soon turns or ends."""
    bands = {"road": 3, "river": 7.5, "ramp": 5, "pier": 6, "bridge": 4.5, "counter": 2.5, "rope": 3}
    areas = {"water": (5, 7), "plateau": (0, 0.6), "hull": (5.5, 7.5), "deck": (6, 7), "roof": (0.7, 1.7)}

    def built(map_, turn):
        for kind, y in bands.items():
            rest = [(7.5, y), (9, y + turn)] if turn else [(13, y)]
            map_ = add_shape(map_, new_shape(kind, [(1, y), *rest], form="straight"))
        for kind, (top, bottom) in areas.items():
            rest = [(6.7, top), (8, bottom + turn), (6.7, bottom)] if turn else [(13, top), (13, bottom)]
            fields = {"form": "straight", "wall": None, "level": 1 if kind == "plateau" else None}
            map_ = add_shape(map_, new_shape(kind, [(4, top), *rest, (4, bottom)], **fields))
        return map_

    tables = [_revealed(world.table(), Rect(0, 0, 6, HEIGHT)).edit(partial(built, turn=n)) for n in (0, -1)]
    assert len(tables[0].document.players_map.shapes) == len(bands) + len(areas)
    return tables


SEAT_SECRETS = [
    how_shapes_run_on_in_the_fog,
    hex_whose_save_never_comes,
    far_end_of_a_long_roof,
    counted_ids,
    enemy_initiative,
    unseen_turn_later_in_the_round,
    hidden_member_of_a_group,
    house_rules_text,
    names_notes_and_extra_fields,
    portraits_original_bytes,
    size_of_the_map,
    sheets_of_others,
    dc_of_a_save,
    who_forces_a_save_unseen,
    questions_asked_of_the_gm,
    bonus_behind_an_enemys_total,
]
