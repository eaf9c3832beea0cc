"""What a phone is told of its own damage, before that is applied, depends on no secret."""

from dataclasses import replace

import pytest

from masume.core.model.sheet import Condition
from support.lasting import ability
from support.phones import serving
from support.table import SWORD, Table, foe, hero, total_of

pytestmark = pytest.mark.usefixtures("themed")


def changing_damage(name, on, plus, **fields):
    return ability(name, effects=[{"type": "roll", "on": [on], "plus": plus, **fields}])


TRAITS = (
    changing_damage("Duelling", "damage", 2),
    changing_damage("Bane of the dead", "damage", 4, when=["other:type:undead"]),
    ability("Extra Attack", action="action", do=[{"use": "weapon", "count": 2}]),
    ability("Blast", target={"shape": "sphere", "size": 5, "range": 60}, do=[{"damage": "1d4"}]),
)
CURSE = Condition("Cursed blade", effects=changing_damage("", "damage", -3).effects)
SECRETS = {
    "resistance": {"foe": {"resistances": frozenset({"slashing"})}},
    "type": {"foe": {"creature_type": "undead"}},
    "trait": {"foe": {"abilities": [changing_damage("Brittle", "damaged", 5)]}},
    "curse": {"hero": {"conditions": (CURSE,)}},
}


def duel(**changes):
    own = hero(hp=20, abilities=TRAITS, attacks=[SWORD], **changes.get("hero", {}))
    other = foe(hp=50, stats={"ac": 10}, **changes.get("foe", {}))
    return Table(own, other, style="symbols").fight("a", "b")


def sent_for_a_hit(table, **damage):
    """Returns all that is sent up to the damage roll, the lines of that roll, and what it would deal."""
    with serving(table.game) as served:
        phone = served.join("Hana", ["a"])
        table.use("a", "Sword", "b")
        for answer in ({"faces": [15]}, damage or {"faces": [5]}):
            served.settle()
            (question,) = phone.values("question")
            phone.ask("answer", question=question["id"], **answer)
        served.settle()
        return phone.traffic, phone.values("turn")[0]["rolled"], table.card.parts[0].targets[0].damage


@pytest.fixture(scope="module")
def usual(themed):
    return sent_for_a_hit(duel())


@pytest.mark.parametrize("secret", SECRETS)
def test_what_changes_the_damage_in_secret_changes_no_byte(usual, secret):
    traffic, _rolled, dealt = sent_for_a_hit(duel(**SECRETS[secret]))
    assert traffic == usual[0] and dealt != usual[2]


@pytest.mark.parametrize(("secret", "dealt"), [("type", 13), ("trait", 14), ("curse", 6)])
def test_a_total_that_is_called_out_gains_what_the_player_cannot_know(secret, dealt):
    plain = sent_for_a_hit(duel(), total=9)
    traffic, _rolled, damage = sent_for_a_hit(duel(**SECRETS[secret]), total=9)
    assert (plain[2], damage) == (9, dealt) and traffic == plain[0]


def test_another_face_is_told(usual):
    rolled = [
        lines[0].split("\n")[0] for _traffic, lines, _dealt in (usual, sent_for_a_hit(duel(), faces=[6]))
    ]
    assert rolled == ["Damage: 9", "Damage: 10"]


def test_damage_that_is_rolled_for_the_unseen_alone_is_not_told():
    table = duel().put(replace(foe("x", (8, 5), hp=9), hidden=True))
    with serving(table.game) as served:
        phone = served.join("Hana", ["a"])
        table.use("a", "Blast", at=(8, 5)).damage(total_of(3))
        served.settle()
        assert table.card.parts[0].targets[0].damage == 3
        assert phone.values("turn")[0]["rolled"] == []
