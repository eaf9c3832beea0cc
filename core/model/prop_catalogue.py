"""This module lists the built-in props: their names, sizes and usual rules."""

from typing import Literal, NamedTuple

from masume.core.i18n import N_
from masume.core.model.layers import Obstacle
from masume.core.model.prop_rules import NO_RULE, PropLight, PropRule

PropLayer = Literal["flat", "standing", "overhead"]
PropFit = Literal["scale", "stretch", "grow"]
USUAL_FIRE_POWER = 0.5

PROP_GROUPS: dict[str, str] = {
    "inn": N_("Inn and kitchen"),
    "home": N_("Home"),
    "store": N_("Stores and workshops"),
    "dungeon": N_("Dungeon"),
    "temple": N_("Temple and crypt"),
    "camp": N_("Camp"),
    "farm": N_("Farm and village"),
    "ship": N_("Ship and dock"),
    "wild": N_("Trees and plants"),
    "rock": N_("Rocks and ground"),
    "japan": N_("Japanese"),
}


class PropKind(NamedTuple):
    """This describes a built-in prop. Unturned, it has its back to the north, or its bow to the east."""

    name: str
    """What files call it."""
    label: str
    """Its English name, marked for translation."""
    words: str
    """Other words that find it, marked for translation."""
    size: tuple[float, float]
    """Its natural width and depth in squares, before it is turned."""
    height: float
    """How high it stands in the way of firelight, in squares."""
    rule: PropRule = NO_RULE
    layer: PropLayer = "standing"
    fit: PropFit = "scale"
    """How it takes another size. It is scaled in proportion, and repeated along a long footprint; or it is
    stretched, with more planks or pattern; or it is grown in proportion, with more leaves or stones."""
    round: bool = False
    group: str = ""
    fire_power: float = USUAL_FIRE_POWER
    """How strongly the art shows its light, if it has one. The rules are the same for any."""

    @property
    def turns(self) -> bool:
        """Says whether the scatter brush turns it. What grows looks alike from every side."""
        return self.fit != "grow"


def _boxed(
    name: str,
    label: str,
    words: str,
    size: tuple[float, float],
    height: float,
    rule: PropRule = NO_RULE,
    layer: PropLayer = "standing",
) -> PropKind:
    return PropKind(name, label, words, size, height, rule, layer)


def _stretching(
    name: str,
    label: str,
    words: str,
    size: tuple[float, float],
    height: float,
    rule: PropRule = NO_RULE,
    layer: PropLayer = "standing",
) -> PropKind:
    return PropKind(name, label, words, size, height, rule, layer, "stretch")


def _round(
    name: str,
    label: str,
    words: str,
    across: float,
    height: float,
    rule: PropRule = NO_RULE,
    layer: PropLayer = "standing",
) -> PropKind:
    return PropKind(name, label, words, (across, across), height, rule, layer, round=True)


def _growing(
    name: str,
    label: str,
    words: str,
    across: float,
    height: float,
    rule: PropRule = NO_RULE,
    layer: PropLayer = "standing",
) -> PropKind:
    return PropKind(name, label, words, (across, across), height, rule, layer, "grow", round=True)


_LOW = PropRule(Obstacle.SMALL_HARD)
_CLIMBED = PropRule(Obstacle.SMALL_HARD, difficult=True)
"""Low furniture that fills its squares has to be climbed over. A barrel or a crate leaves room to pass."""
_CLIMBED_MIDDLE = PropRule(Obstacle.SMALL_HARD, difficult=True, share=0.6)
_BAR = PropRule(Obstacle.SMALL_HARD, difficult=True, share=0.85)
_HIGH = PropRule(Obstacle.LARGE_HARD)
_HIGH_MIDDLE = PropRule(Obstacle.LARGE_HARD, share=0.7)
_BLOCKS = PropRule(Obstacle.IMPASSABLE)
_SOFT = PropRule(Obstacle.SMALL_SOFT)
_BUSHY = PropRule(Obstacle.LARGE_SOFT)
_TREE = PropRule(Obstacle.FULL_SOFT, share=0.6)
_TENT = PropRule(Obstacle.FULL_SOFT, share=0.7)
_TRUNK = PropRule(Obstacle.LARGE_HARD, share=0.2)
_MAST = PropRule(Obstacle.IMPASSABLE, share=0.1)
_DIFFICULT = PropRule(difficult=True)
_DIFFICULT_MIDDLE = PropRule(difficult=True, share=0.5)
_CANDLE = PropRule(light=PropLight(1, 2))
_LAMP = PropRule(light=PropLight(2, 4))
_HEARTH = PropRule(light=PropLight(4, 8))
_BRAZIER = PropRule(Obstacle.SMALL_HARD, light=PropLight(4, 8))
_FORGE = PropRule(Obstacle.SMALL_HARD, light=PropLight(2, 4))
_STONE_LANTERN = PropRule(Obstacle.SMALL_HARD, light=PropLight(1, 3))

_GROUPED: dict[str, tuple[PropKind, ...]] = {
    "inn": (
        _stretching("table", N_("Table"), N_("wooden board"), (2, 1), 0.34, _CLIMBED),
        _stretching("laid-table", N_("Laid table"), N_("feast dinner meal"), (2.6, 0.9), 0.34, _CLIMBED),
        _stretching(
            "table-with-benches",
            N_("Table with benches"),
            N_("tavern feast set"),
            (2.6, 1.65),
            0.34,
            _CLIMBED,
        ),
        _round("round-table", N_("Round table"), N_("tavern drinks"), 1.1, 0.34, _CLIMBED),
        _round(
            "table-with-stools",
            N_("Table with stools"),
            N_("tavern round cards set"),
            2.1,
            0.34,
            _CLIMBED_MIDDLE,
        ),
        _round("side-table", N_("Side table"), N_("small round"), 0.62, 0.34),
        _stretching("kitchen-table", N_("Kitchen table"), N_("cooking food"), (1.9, 0.85), 0.34, _CLIMBED),
        _stretching("counter", N_("Counter"), N_("tavern shop bar"), (3, 0.6), 0.42, _CLIMBED),
        _stretching("bar", N_("Curved bar with stools"), N_("tavern counter set"), (1.9, 4.4), 0.42, _BAR),
        _round("stool", N_("Stool"), N_("seat chair"), 0.42, 0.22),
        _boxed("fallen-stool", N_("Fallen stool"), N_("seat brawl"), (0.45, 0.4), 0.2),
        _stretching("bench", N_("Bench"), N_("long seat"), (2, 0.28), 0.2),
        _stretching(
            "bottle-shelf", N_("Shelf of bottles"), N_("tavern wine potions"), (1.8, 0.42), 0.5, _LOW
        ),
        _stretching(
            "crockery-shelf", N_("Shelf of crockery"), N_("dresser jugs plates"), (1.9, 0.4), 0.5, _LOW
        ),
        _boxed("keg", N_("Keg"), N_("barrel cask ale beer"), (0.72, 0.95), 0.5, _LOW),
        _stretching("keg-row", N_("Row of kegs"), N_("barrels casks ale set"), (2.25, 0.95), 0.5, _CLIMBED),
        _boxed("hearth", N_("Hearth"), N_("fireplace fire"), (2.2, 1.5), 0.1, _HEARTH),
        _boxed("cooking-hearth", N_("Cooking hearth"), N_("fireplace fire pot stew"), (1.9, 1.5), 0.1, _LAMP),
        _boxed("oven", N_("Bread oven"), N_("bakery kiln stove"), (1.4, 1.5), 0.8, _BLOCKS),
        _boxed("tableware", N_("Mug and bowl"), N_("cup dish meal"), (0.5, 0.35), 0.1),
        _boxed("spilt-drink", N_("Spilt drink"), N_("mug stain"), (0.5, 0.55), 0, layer="flat"),
        _boxed("lute", N_("Lute"), N_("bard music instrument"), (0.75, 0.3), 0.1),
    ),
    "home": (
        _boxed("chair", N_("Chair"), N_("seat"), (1, 1), 0.3),
        _boxed("armchair", N_("Armchair"), N_("cushioned seat"), (0.65, 0.65), 0.4),
        _boxed("throne", N_("Throne"), N_("king seat chair"), (1, 1), 0.5, _LOW),
        _stretching("bed", N_("Bed"), N_("bedroom sleep"), (1.15, 1.8), 0.28, _DIFFICULT),
        _stretching("double-bed", N_("Double bed"), N_("bedroom sleep wide"), (1.8, 2), 0.28, _DIFFICULT),
        _boxed("bedside-table", N_("Bedside table"), N_("bedroom candle nightstand"), (0.62, 0.45), 0.34),
        _stretching("chest", N_("Chest"), N_("treasure trunk box"), (1, 1), 0.3),
        _stretching("wardrobe", N_("Wardrobe"), N_("cupboard cabinet closet"), (1.3, 0.55), 0.8, _HIGH),
        _stretching("shelf", N_("Shelf"), N_("bookcase books library"), (2, 0.5), 0.7, _HIGH),
        _stretching("desk", N_("Desk"), N_("study writing table"), (1.5, 0.75), 0.34, _CLIMBED),
        _stretching("rug", N_("Rug"), N_("carpet mat"), (2, 1.4), 0, layer="flat"),
        _stretching("runner", N_("Long rug"), N_("carpet runner aisle"), (2.9, 1.3), 0, layer="flat"),
        _round("round-rug", N_("Round rug"), N_("carpet braided mat"), 1.6, 0, layer="flat"),
        _boxed("bearskin", N_("Bearskin"), N_("rug pelt fur hide"), (1.4, 1.8), 0, layer="flat"),
        _boxed("bathtub", N_("Bathtub"), N_("wash tub water"), (0.85, 1.4), 0.3, _CLIMBED),
        _round("potted-plant", N_("Potted plant"), N_("flower pot"), 0.6, 0.35),
        _round("candle", N_("Candle"), N_("light flame"), 0.25, 0.1, _CANDLE),
        _round("lantern", N_("Lantern"), N_("lamp light"), 0.3, 0.1, _LAMP),
        _round("spiral-stair", N_("Spiral stair"), N_("tower steps stairs"), 3.7, 0.1, layer="flat"),
        _boxed("chimney", N_("Chimney"), N_("roof smoke"), (0.75, 0.75), 0.1, layer="overhead"),
        _boxed("dormer", N_("Dormer"), N_("roof window gable"), (1.15, 1.35), 0.1, layer="overhead"),
    ),
    "store": (
        _round("barrel", N_("Barrel"), N_("cask tun"), 0.6, 0.42, _LOW),
        _round("water-barrel", N_("Water barrel"), N_("rain butt bucket"), 0.6, 0.42, _LOW),
        _round("fruit-barrel", N_("Barrel of apples"), N_("fruit food"), 0.6, 0.42, _LOW),
        _boxed("barrels", N_("Barrels"), N_("casks group set"), (1.45, 1.35), 0.42, _CLIMBED),
        _boxed("crate", N_("Crate"), N_("box cargo"), (0.72, 0.72), 0.42, _LOW),
        _boxed("produce-crate", N_("Crate of produce"), N_("box fruit vegetables"), (0.6, 0.6), 0.38, _LOW),
        _boxed("fish-crate", N_("Crate of fish"), N_("box catch harbour"), (0.68, 0.68), 0.38, _LOW),
        _boxed("sack", N_("Sack"), N_("bag grain flour"), (0.65, 0.42), 0.22),
        _boxed("sacks", N_("Sacks"), N_("bags grain flour set"), (1, 0.9), 0.3, _SOFT),
        _boxed("cargo", N_("Pile of cargo"), N_("crates barrels sacks set"), (3.2, 2.1), 0.6, _HIGH),
        _boxed("supplies", N_("Supplies"), N_("crate barrel provisions set"), (1.4, 1.15), 0.42, _CLIMBED),
        _boxed("jars", N_("Jars"), N_("pots urns amphorae"), (0.85, 0.8), 0.35, _LOW),
        _round("basket", N_("Basket"), N_("wicker bread fruit"), 0.48, 0.2),
        _boxed("anvil", N_("Anvil"), N_("smith hammer"), (0.8, 0.6), 0.4, _LOW),
        _boxed("forge", N_("Forge"), N_("smith furnace fire"), (1.9, 1.2), 0.1, _FORGE),
        _stretching("workbench", N_("Workbench"), N_("tools carpenter table"), (1.9, 0.75), 0.36, _CLIMBED),
        _stretching(
            "alchemy-table",
            N_("Alchemist's table"),
            N_("potions wizard laboratory"),
            (1.9, 0.8),
            0.34,
            _CLIMBED,
        ),
        _stretching("weapon-rack", N_("Weapon rack"), N_("armoury swords spears"), (1.5, 0.75), 0.4, _LOW),
        _stretching("market-stall", N_("Market stall"), N_("shop awning booth"), (2, 1.7), 0.9, _CLIMBED),
    ),
    "dungeon": (
        _stretching("stairs-up", N_("Stairs up"), N_("steps staircase"), (2, 2), 0, layer="flat"),
        _stretching("stairs-down", N_("Stairs down"), N_("steps staircase cellar"), (2, 2), 0, layer="flat"),
        _stretching("stone-steps", N_("Stone steps"), N_("stairs dais"), (1, 1), 0, layer="flat"),
        _stretching("ladder", N_("Ladder"), N_("climb rungs"), (1, 1), 0.1),
        _stretching("trapdoor", N_("Trapdoor"), N_("hatch cellar"), (1, 1), 0, layer="flat"),
        _round("trap", N_("Trap"), N_("jaws snare"), 1, 0, layer="flat"),
        _stretching(
            "spike-pit", N_("Spiked pit"), N_("trap hole spikes"), (1.9, 1.9), 0, _DIFFICULT, layer="flat"
        ),
        _round("pillar", N_("Pillar"), N_("stone column"), 0.9, 1.1, _BLOCKS),
        _round("broken-pillar", N_("Broken pillar"), N_("column ruin"), 0.6, 0.4, _LOW),
        _boxed("fallen-column", N_("Fallen column"), N_("pillar ruin"), (1.3, 0.7), 0.25, _CLIMBED),
        _stretching(
            "rubble", N_("Rubble"), N_("debris ruin stones"), (1.3, 1.1), 0.1, _DIFFICULT, layer="flat"
        ),
        _round("brazier", N_("Brazier"), N_("fire bowl light"), 0.75, 0.1, _BRAZIER),
        _boxed("torch", N_("Wall torch"), N_("sconce fire light"), (0.3, 0.5), 0.1, _HEARTH),
        _round("cauldron", N_("Cauldron"), N_("witch pot potion"), 0.85, 0.4, _LOW),
        _stretching("cage", N_("Cage"), N_("prison cell bars"), (1.2, 1.2), 0.1, _LOW),
        _boxed("chains", N_("Chains"), N_("shackles prison"), (0.9, 0.7), 0, layer="flat"),
        _stretching("grate", N_("Floor grate"), N_("drain sewer"), (0.85, 0.85), 0, layer="flat"),
        _boxed("lever", N_("Lever"), N_("switch mechanism"), (0.4, 0.65), 0.2),
        _round("treasure", N_("Hoard"), N_("treasure gold coins gems"), 1.4, 0.15),
        _growing("web", N_("Web"), N_("spider cobweb"), 1.4, 0, _DIFFICULT),
        _round("magic-circle", N_("Magic circle"), N_("ritual runes summoning"), 3, 0, layer="flat"),
        _round("bloodstain", N_("Bloodstain"), N_("blood gore"), 0.9, 0, layer="flat"),
    ),
    "temple": (
        _stretching("altar", N_("Altar"), N_("shrine church"), (2, 1), 0.4, _CLIMBED),
        _round("statue", N_("Statue"), N_("knight idol"), 1, 0.9, _BLOCKS),
        _stretching("pew", N_("Pew"), N_("church bench seat"), (2.6, 0.5), 0.3, _CLIMBED),
        _boxed("lectern", N_("Lectern"), N_("book stand pulpit"), (0.6, 0.55), 0.5),
        _round("candelabra", N_("Candelabra"), N_("candles light"), 0.6, 0.1, _LAMP),
        _round("fountain", N_("Fountain"), N_("water pool font"), 2.2, 0.3, _CLIMBED),
        _boxed("sarcophagus", N_("Sarcophagus"), N_("tomb stone coffin"), (0.95, 1.9), 0.42, _CLIMBED),
        _boxed("coffin", N_("Coffin"), N_("casket vampire"), (0.7, 1.6), 0.28, _CLIMBED),
        _boxed("grave", N_("Grave"), N_("headstone cemetery"), (0.8, 1.6), 0.15),
        _round("bones", N_("Bones"), N_("skull remains"), 1, 0, layer="flat"),
        _boxed("skeleton", N_("Skeleton"), N_("bones corpse remains"), (0.8, 1.4), 0, layer="flat"),
    ),
    "camp": (
        _round("campfire", N_("Campfire"), N_("fire pit"), 1, 0.1, _HEARTH),
        _boxed("tent", N_("Tent"), N_("canvas shelter"), (2.3, 1.9), 0.7, _TENT),
        _round("pavilion", N_("Round tent"), N_("pavilion army"), 3, 1, _TENT),
        _boxed("bedroll", N_("Bedroll"), N_("blanket sleep"), (0.7, 1.1), 0, layer="flat"),
        _boxed("backpack", N_("Backpack"), N_("pack gear bag"), (0.55, 0.55), 0.2),
        _stretching("log", N_("Log seat"), N_("timber trunk"), (1.15, 0.26), 0.22),
        _stretching("woodpile", N_("Woodpile"), N_("firewood logs"), (1.2, 0.65), 0.27, _LOW),
        _boxed("chopping-block", N_("Chopping block"), N_("axe stump firewood"), (1.2, 0.9), 0.25),
        _boxed("sledge", N_("Sledge"), N_("sled snow"), (2, 0.7), 0.3, _CLIMBED_MIDDLE),
    ),
    "farm": (
        _round("well", N_("Well"), N_("water bucket"), 1.4, 0.35, _CLIMBED_MIDDLE),
        _boxed("cart", N_("Cart"), N_("wagon wheels"), (3, 1.6), 0.5, _CLIMBED_MIDDLE),
        _boxed("wagon", N_("Covered wagon"), N_("caravan cart"), (3.8, 1.7), 0.9, _HIGH_MIDDLE),
        _boxed("wheelbarrow", N_("Wheelbarrow"), N_("barrow garden"), (1.3, 0.55), 0.25),
        _stretching("trough", N_("Trough"), N_("water stable manger"), (1.2, 0.42), 0.25, _LOW),
        _boxed("stall", N_("Stable stall"), N_("horse straw trough set"), (1.7, 2), 0.1, layer="flat"),
        _boxed("hay-bale", N_("Hay bale"), N_("straw block"), (0.75, 0.46), 0.32, _SOFT),
        _boxed("hay-bales", N_("Hay bales"), N_("straw stack set"), (1.25, 1.35), 0.5, _BUSHY),
        _growing("haystack", N_("Haystack"), N_("straw rick"), 1.5, 0.7, _BUSHY),
        _stretching("straw", N_("Loose straw"), N_("hay litter bedding"), (1.6, 1.6), 0, layer="flat"),
        _boxed("pitchfork", N_("Pitchfork"), N_("tool hay"), (1.1, 0.22), 0.06),
        _stretching(
            "vegetable-bed",
            N_("Vegetable bed"),
            N_("garden cabbages pumpkins set"),
            (2.5, 3.1),
            0,
            _DIFFICULT,
            layer="flat",
        ),
        _round("cabbage", N_("Cabbage"), N_("vegetable garden"), 0.38, 0.14),
        _round("pumpkin", N_("Pumpkin"), N_("vegetable squash"), 0.32, 0.18),
        _boxed("scarecrow", N_("Scarecrow"), N_("field straw man"), (1.1, 0.5), 0.1),
        _round("post", N_("Wooden post"), N_("pole pile stake"), 0.24, 0.6),
        _boxed("signpost", N_("Signpost"), N_("road sign"), (1, 0.8), 0.1),
    ),
    "ship": (
        _stretching(
            "mast", N_("Mast"), N_("sail yard shrouds rigging"), (2.6, 5.9), 0.1, _MAST, layer="overhead"
        ),
        _stretching(
            "mainmast", N_("Mainmast"), N_("sail yard crow's nest"), (2.6, 7.2), 0.1, _MAST, layer="overhead"
        ),
        _boxed("bowsprit", N_("Bowsprit"), N_("prow jib spar"), (3.4, 2.6), 0.1, layer="overhead"),
        _boxed("ship-wheel", N_("Ship's wheel"), N_("helm steering"), (0.6, 1.25), 0.4),
        _round("capstan", N_("Capstan"), N_("winch windlass"), 1.45, 0.4, _CLIMBED_MIDDLE),
        _boxed("cannon", N_("Cannon"), N_("gun artillery"), (0.85, 1.15), 0.32, _LOW),
        _boxed("cannonballs", N_("Cannonballs"), N_("round shot"), (0.42, 0.32), 0.1),
        _stretching("hatch", N_("Hatch grating"), N_("deck hold"), (1.6, 1.6), 0, layer="flat"),
        _stretching(
            "open-hatch", N_("Open hatch"), N_("deck hold cargo"), (1.5, 1.6), 0, _DIFFICULT, layer="flat"
        ),
        _stretching("wooden-steps", N_("Wooden steps"), N_("deck stairs"), (0.76, 0.85), 0, layer="flat"),
        _stretching("chart-table", N_("Chart table"), N_("map captain"), (1.15, 0.72), 0.34, _CLIMBED),
        _boxed("rowing-boat", N_("Rowing boat"), N_("rowboat dinghy oars"), (2.7, 1.2), 0.3),
        _boxed("anchor", N_("Anchor"), N_("iron mooring"), (1.45, 1.05), 0.12),
        _round("rope-coil", N_("Coil of rope"), N_("line hawser"), 0.6, 0.14),
        _boxed("net", N_("Fishing net"), N_("floats fisher"), (1.7, 1), 0, layer="flat"),
        _boxed("fish", N_("Fish"), N_("catch herring"), (0.6, 0.45), 0),
        _round("bollard", N_("Bollard"), N_("mooring post"), 0.38, 0.35),
        _boxed("crane", N_("Crane"), N_("hoist derrick cargo"), (1.5, 5.2), 0.1, _MAST, layer="overhead"),
    ),
    "wild": (
        _growing("tree", N_("Tree"), N_("oak forest wood"), 3, 1.9, _TREE, layer="overhead"),
        _growing("pale-tree", N_("Pale tree"), N_("birch lime forest"), 2.4, 1.5, _TREE, layer="overhead"),
        _growing(
            "autumn-tree", N_("Autumn tree"), N_("orange fall forest"), 2.7, 1.7, _TREE, layer="overhead"
        ),
        _growing("conifer", N_("Conifer"), N_("pine fir tree snow forest"), 2, 1.1, _TREE, layer="overhead"),
        _growing("dead-tree", N_("Dead tree"), N_("bare winter swamp"), 2.4, 0.1, _TRUNK, layer="overhead"),
        _growing("palm", N_("Palm tree"), N_("tropical beach desert"), 2.4, 0.1, _TRUNK, layer="overhead"),
        _growing("bush", N_("Bush"), N_("shrub green"), 1, 0.6, _BUSHY),
        _growing("berry-bush", N_("Berry bush"), N_("shrub red fruit"), 0.95, 0.6, _BUSHY),
        _growing("flowering-bush", N_("Flowering bush"), N_("shrub rose blossom"), 0.85, 0.6, _BUSHY),
        _growing("bare-shrub", N_("Bare shrub"), N_("twigs winter bush"), 0.8, 0.1, _SOFT),
        _growing("fern", N_("Fern"), N_("bracken undergrowth"), 0.8, 0.15, _SOFT),
        _growing("reeds", N_("Reeds"), N_("rushes tall grass marsh"), 0.9, 0.2, _SOFT),
        _stretching("flowers", N_("Wild flowers"), N_("meadow daisies"), (1, 1), 0, layer="flat"),
        _stretching("lily-pads", N_("Lily pads"), N_("pond lotus water"), (1.2, 1.2), 0, layer="flat"),
        _stretching("ivy", N_("Ivy"), N_("vine creeper wall"), (1.5, 0.6), 0.1),
        _stretching("fallen-leaves", N_("Fallen leaves"), N_("autumn litter"), (3, 2.4), 0, layer="flat"),
        _round("stump", N_("Tree stump"), N_("roots felled"), 0.9, 0.25, _LOW),
        _stretching("fallen-tree", N_("Fallen tree"), N_("log trunk moss"), (3, 0.8), 0.35, _CLIMBED),
        _round("mushrooms", N_("Mushrooms"), N_("fungi toadstools"), 0.7, 0.15),
        _growing("giant-mushroom", N_("Giant mushroom"), N_("fungus cave"), 1.6, 0.9, _BUSHY),
    ),
    "rock": (
        _growing("boulder", N_("Boulder"), N_("rock stone"), 0.9, 0.4, _HIGH),
        _growing("stones", N_("Stones"), N_("rocks pebbles"), 0.8, 0.15, _LOW),
        _growing("rocks", N_("Outcrop"), N_("rocks boulders reef set"), 3.2, 0.8, _HIGH),
        _growing("stalagmites", N_("Stalagmites"), N_("cave spires"), 1.1, 0.7, _HIGH),
        _round("crystals", N_("Crystals"), N_("cave gems glow"), 1, 0.5, _LOW),
        _stretching("puddle", N_("Puddle"), N_("rain water mud"), (1.3, 0.5), 0, layer="flat"),
        _stretching("footprints", N_("Footprints"), N_("tracks trail"), (2.5, 0.4), 0, layer="flat"),
    ),
    "japan": (
        _stretching("torii", N_("Torii"), N_("shrine gate"), (3, 0.7), 0.1, layer="overhead"),
        _round("stone-lantern", N_("Stone lantern"), N_("toro shrine garden"), 0.75, 0.1, _STONE_LANTERN),
        _boxed("wayside-shrine", N_("Small shrine"), N_("hokora shinto"), (1.3, 1.4), 0.9, _BLOCKS),
        _boxed("offering-box", N_("Offering box"), N_("saisen shrine"), (1.05, 0.6), 0.35, _LOW),
        _boxed("water-basin", N_("Water basin"), N_("chozubachi shrine ladle"), (1.05, 0.8), 0.3, _LOW),
        _boxed("irori", N_("Irori"), N_("sunken hearth fire kettle"), (1.3, 1.3), 0.1, _LAMP, layer="flat"),
        _boxed("futon", N_("Futon"), N_("bed sleep"), (1, 1.8), 0, layer="flat"),
        _boxed("low-table", N_("Low table"), N_("chabudai tea cushions"), (1.9, 1.9), 0.2, _DIFFICULT_MIDDLE),
        _boxed("zabuton", N_("Floor cushion"), N_("zabuton seat"), (0.52, 0.52), 0, layer="flat"),
        _stretching("folding-screen", N_("Folding screen"), N_("byobu partition"), (2, 0.45), 0.7, _BUSHY),
        _round("paper-lantern", N_("Paper lantern"), N_("andon lamp light"), 0.4, 0.1, _LAMP),
        _boxed("sword-stand", N_("Sword stand"), N_("katana samurai"), (1, 0.4), 0.2),
        _boxed("taiko", N_("Taiko drum"), N_("festival music"), (0.9, 0.9), 0.5, _LOW),
        _boxed("rice-bales", N_("Rice bales"), N_("tawara straw store"), (1.2, 0.8), 0.45, _LOW),
        _stretching("stepping-stones", N_("Stepping stones"), N_("garden path"), (2.6, 0.7), 0, layer="flat"),
        _growing("bamboo", N_("Bamboo"), N_("grove thicket"), 1.9, 1.2, _TREE, layer="overhead"),
        _growing(
            "cherry-tree", N_("Cherry tree"), N_("sakura blossom spring"), 2.8, 1.7, _TREE, layer="overhead"
        ),
        _growing("maple", N_("Red maple"), N_("momiji autumn tree"), 2.3, 1.4, _TREE, layer="overhead"),
    ),
}
_GREAT_FIRES = {"hearth": 1.09, "cooking-hearth": 0.83, "forge": 0.83, "irori": 0.57, "campfire": 0.525}
"""These have more than the usual power."""
CATALOGUE: dict[str, PropKind] = {
    kind.name: kind._replace(group=group, fire_power=_GREAT_FIRES.get(kind.name, USUAL_FIRE_POWER))
    for group, kinds in _GROUPED.items()
    for kind in kinds
}
