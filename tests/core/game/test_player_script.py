"""`masume play --as` has one player's rights, and says only what that player may know."""

import json
from dataclasses import replace

import pytest

from masume.core.game.action import GM
from masume.core.game.player_script import PlayerScript
from masume.core.game.script import answer_line
from masume.core.game.turn_actions import EndTurn
from masume.core.model.features import Feature
from masume.core.model.fight import Area
from masume.core.model.grid import to_point
from masume.core.model.sheet import Condition
from support import secrets
from support.game import SIXES_STATS
from support.lasting import ability
from support.sketch import wall
from support.table import BOW, SWORD, Table, foe, hero

BLAST = ability(
    "Blast",
    target={"shape": "sphere", "size": 10, "range": 60},
    do=[{"save": "dex", "dc": 13, "fail": [{"damage": "2d6", "type": "fire"}]}],
)
BLINK = ability("Blink", do=[{"move": "teleport", "distance": 30, "on": "self"}])


class Playing:
    """A player's script on a table."""

    def __init__(self, table, token_id="a", own_dice=False):
        table.game.own_dice = frozenset([token_id] if own_dice else [])
        self.script = PlayerScript(table.game, token_id)

    def ask(self, name, /, **fields):
        return self.script.answer_line({"ask": name, **fields})

    def do(self, name, /, **fields):
        return self.script.answer_line({"do": name, **fields})


def codes(reply):
    return [line["code"] for line in reply["log"]]


def gm_lines(table):
    return [table.say(entry.message) for entry in table.map.log.values() if entry.message.audience == "gm"]


LASH = ability("Lash", target={"reach": 15}, do=[{"attack": 4, "hit": [{"damage": "1d6"}]}])
"""It is no ranged attack, which an unseen foe close by would put at a disadvantage."""


def transcript(table, secret):
    """Returns all that the player of `a` is told as they pry, and then play a turn."""
    table.put(replace(table["a"], abilities=(LASH, BLAST)), table["c"].with_stats({"ac": 17}))
    player, told = Playing(table, own_dice=True), []
    for other in ("a", "b", "c", "x", "g1", "g2", "g3", "up1", "nobody"):
        told += [player.ask(name, token=other) for name in ("status", "abilities")]
        told += [player.ask(name, **{"from": "a", "to": other}) for name in ("sight", "attack")]
        told.append(player.do("use", token="a", ability="melee", targets=[other]))
        told.append(player.do("mount", token="a", mount=other))
    told += [player.ask(name, token=each) for name in ("view", "range") for each in "ac"]
    for floor in range(4):
        told += [player.ask("move", token="a", to=to, floor=floor) for to in ([5, 3], [3, 3], [12, 4])]
        told.append(player.do("door", at=[7, 3.5], floor=floor))
        told.append(player.do("move", token="a", to=[13, 7], floor=floor))
    told += [player.do("dismiss", question=f"q{number}") for number in range(1, 5)]
    told += [player.do("initiative", slot=f"p{number}") for number in range(1, 5)]
    if not table["c"].hidden:
        told.append(player.do("move", token="a", to=table["c"].at))
    told.append(player.do("move", token="a", to=[4, 4]))
    told.append(blast := player.do("use", token="a", ability="Blast", at=[3, 0.5]))
    told.append(shot := player.do("use", token="a", ability="Lash", targets=["c"]))
    assert blast["ok"] and shot["ok"] != table["c"].hidden
    told += [player.do("answer", question=each["id"], total=30) for each in shot.get("questions", ())]
    if secret is not secrets.numbers_of_a_visible_effect:  # Its bearer would have to roll a save.
        told += [player.do("end-turn"), player.do("end-turn"), player.ask("questions")]
    return [json.dumps(each) for each in told]


ALL_SECRETS = [*secrets.SECRETS, *secrets.NEVER_DRAWN, *secrets.UNSEEN_FLOORS]


@pytest.mark.parametrize(("seed", "secret"), [*enumerate(ALL_SECRETS), (1, secrets.hidden_token)])
def test_a_secret_changes_nothing_that_a_players_script_is_told(secret, seed):
    tables = secrets.pair(secret, secrets.SETTINGS[seed % len(secrets.SETTINGS)], seed)
    plain, with_secret = (transcript(table, secret) for table in tables)
    assert plain == with_secret


def test_the_gms_script_does_tell_of_a_secret():
    tables = secrets.pair(secrets.hidden_token, secrets.SETTINGS[0], 0)
    for line in ({"ask": "status", "token": "x"}, {"ask": "range", "token": "a"}):
        assert answer_line(tables[0].game, line) != answer_line(tables[1].game, line)


def test_a_hidden_token_is_answered_as_one_that_does_not_exist():
    player = Playing(Table(hero(attacks=[SWORD]), foe("x", (2, 1), hidden=True)))
    assert player.do("use", token="a", ability="Sword", targets=["x"]) == {
        "ok": False,
        "code": "no-token",
        "reason": "There is no token “x”.",
    }
    assert player.ask("status", token="x")["error"] == "There is no token “x”."


def test_a_player_knows_their_own_figures_and_not_an_enemys():
    table = Table(hero(hp=20, attacks=[SWORD]), foe(hp=9, attacks=[BOW]), enemy_hp="rough")
    player = Playing(table.give("a", "Lycanthropy").give("a", "poisoned"))
    own, other = (player.ask("status", token=each) for each in "ab")
    assert (own["hp"], own["points"], own["conditions"]) == (20, 6, ["poisoned"])
    assert (other["hp"], other["max_hp"], other["points"], other["at"]) == (None, None, None, [2, 1])
    names = [[each["name"] for each in player.ask("abilities", token=key)["abilities"]] for key in "ab"]
    assert names == [["Sword"], []]
    assert player.ask("range", token="b")["code"] == "bad-query"


def test_a_refusal_says_why():
    table = Table(hero(attacks=[SWORD]), foe(at=(9, 1)), hero("c", (1, 5))).fight("a", "b", "c")
    player = Playing(table)
    assert player.do("move", token="a", to=[15, 7])["reason"] == "That is too far: 60 ft at most."
    assert player.do("move", token="c", to=[2, 5])["reason"] == "That is not your character."
    assert player.do("heal", token="a", amount=3)["reason"] == "Only the GM may do that."
    assert "reach" in player.do("use", token="a", ability="Sword", targets=["b"])["reason"]
    assert player.do("undo")["code"] == "not-permitted"
    assert [line["text"] for line in player.do("end-turn")["log"]] == ["b starts a turn"]
    assert player.do("move", token="a", to=[2, 1])["reason"] == "It is not your turn."


@pytest.mark.parametrize("lurker", [(2, 0), (4, 0), (5, 0)])
def test_walking_into_an_unseen_creature_stops_the_move_and_only_the_gm_is_told_why(lurker):
    table = Table(hero(at=(1, 0)), foe("x", lurker, hidden=True), rows="........").fight("a")
    reply = Playing(table).do("move", token="a", to=[5, 0])
    assert table["a"].at == (lurker[0] - 1, 0) and table["a"].spent.movement == lurker[0] - 2
    assert codes(reply)[-1] == "move.stops-short" and '"x"' not in json.dumps(reply)
    assert gm_lines(table) == ["The player was not told why a stopped: x bars the way"]


def test_a_stopped_move_does_not_end_on_an_ally_or_on_a_hidden_bystander():
    lurker = replace(foe("x", (4, 0), hidden=True), side="neutral")
    table = Table(hero(at=(1, 0)), hero("b", (3, 0)), lurker, rows="........")
    assert Playing(table).do("move", token="a", to=[4, 0])["ok"]
    assert table["a"].at == (2, 0)


def test_secret_difficult_ground_never_takes_a_dash_that_was_not_planned():
    mire = Area("a1", "sphere", to_point((5, 0.5)), 3, stays=True, secret=True, difficult=True)
    table = Table(hero(at=(0, 0)), mire, rows="." * 12).fight("a")
    reply = Playing(table).do("move", token="a", to=[6, 0])
    assert table["a"].at == (3, 0) and table["a"].spent.actions == ()
    assert codes(reply) == ["move.moves", "move.stops-short"]


def test_a_secret_trap_stops_a_move_and_is_not_named():
    table = Table(
        hero(at=(0, 0)), Feature("f", "prop", (2, 0), "Pit", prop="trap", secret=True), rows="......"
    )
    reply = Playing(table).do("move", token="a", to=[5, 0])
    assert table["a"].at == (2, 0) and codes(reply) == ["move.moves"] and not reply["questions"]


def test_a_teleport_lands_beside_an_unseen_creature_and_keeps_to_its_range():
    table = Table(hero(abilities=[BLINK]), foe("x", (5, 1), hidden=True), foe("y", (3, 3)))
    player = Playing(table)
    for at in ([12.5, 1.5], [3.5, 3.5]):
        assert player.do("use", token="a", ability="Blink", at=at)["code"] == "not-permitted"
    assert player.do("use", token="a", ability="Blink", at=[5.5, 1.5])["ok"]
    assert table["a"].at == (4, 1)


def test_a_point_on_a_secret_door_opens_only_the_plain_door_beside_it():
    doors = wall("plain", (1, 1), (1, 2), kind="door"), wall("secret", (1, 1), (2, 1), kind="secret-door")
    table = Table(hero(), *doors)
    player = Playing(table)
    assert player.do("door", at=[1.9, 1])["code"] == "not-permitted"
    assert codes(player.do("door", at=[1.3, 1])) == ["door.opens"]
    assert (table.map.walls["plain"].open, table.map.walls["secret"].open) == (True, False)
    table.put(replace(table.map.walls["plain"], open=False, locked=True))
    assert player.do("door", at=[1, 1.5])["code"] == "locked"


def test_a_secret_door_that_stands_open_is_a_door_until_it_is_shut():
    table = Table(hero(), replace(wall("secret", (1, 1), (2, 1), kind="secret-door"), open=True))
    assert [Playing(table).do("door", at=[1.5, 1])["ok"] for _twice in range(2)] == [True, False]
    assert not table.map.walls["secret"].open


def test_no_cause_is_given_for_ground_that_nobody_has_seen():
    player = Playing(secrets.World(0, *secrets.SETTINGS[0]).table(door="wall"))
    for reply in (player.ask("move", token="a", to=[12, 4]), player.do("move", token="a", to=[12, 4])):
        assert reply["reason"] == "You know no way there"


def test_floors_go_by_the_players_numbers():
    _plain, table = secrets.pair(secrets.floor_numbered_before_a_seen_one, secrets.SETTINGS[0], 0)
    player = Playing(table.next(2), "b")
    assert (table["b"].floor, player.ask("status", token="b")["floor"]) == (2, 1)
    assert player.do("move", token="b", to=[5, 6], floor=2)["code"] == "no-floor"
    assert player.do("move", token="b", to=[5, 6], floor=1)["ok"]
    assert (table["b"].at, table["b"].floor) == ((5, 6), 2)


def test_acting_in_the_turn_that_is_shown_passes_over_an_unseen_creatures():
    table = Table(hero(), foe("x", (9, 6), hidden=True)).fight("x", "a")
    assert Playing(table).do("move", token="a", to=[3, 1])["ok"]
    assert table.turn == (1, "a") and table["a"].spent.movement == 2
    assert "A player has gone ahead, so the turn of x is passed over" in gm_lines(table)


def test_a_hidden_character_still_has_its_turn():
    table = Table(hero(hidden=True), foe(at=(9, 6))).fight("b", "a")
    player = Playing(table)
    assert not player.do("move", token="a", to=[3, 1])["ok"]
    table.game.submit(GM, EndTurn())
    assert player.do("move", token="a", to=[3, 1])["ok"] and table["a"].at == (3, 1)


def test_a_player_answers_with_faces_a_total_or_the_boards_dice_and_never_a_verdict():
    table = Table(hero(attacks=[SWORD]), foe(hp=30, stats={"ac": 12}))
    player = Playing(table, own_dice=True)
    (attack,) = player.do("use", token="a", ability="Sword", targets=["b"])["questions"]
    assert (attack["purpose"], attack["dice"], attack["target"]) == ("attack", [20], "b")
    assert attack["text"] == "a: Attack\nSword on b\n1d20 + 4"
    assert player.do("answer", question=attack["id"], verdict=True)["code"] == "not-permitted"
    assert player.do("answer", question=attack["id"], choice="hit")["code"] == "bad-answer"
    assert not player.do("answer", question=attack["id"], faces=[21])["ok"]
    reply = player.do("answer", question=attack["id"], faces=[15])
    assert codes(reply) == ["attack.hits"] and "12" not in json.dumps(reply)
    assert player.do("answer", question=attack["id"], faces=[20])["code"] == "no-question"
    assert player.do("answer", question=reply["questions"][0]["id"])["questions"] == []
    assert table.hp("b") == 30 and table.apply().hp("b") < 30


def test_a_save_against_an_unseen_caster_names_neither_it_nor_the_dc():
    table = Table(hero(hp=20, stats={"dex": 2}), foe("x", (9, 1), Condition("invisible"), abilities=[BLAST]))
    player = Playing(table, own_dice=True)
    table.use("x", "Blast", at=(1, 1))
    (save,) = player.ask("questions")["questions"]
    assert save == {
        "id": "q0-1",
        "token": "a",
        "kind": "roll",
        "purpose": "save",
        "dice": [20],
        "text": "a: Dexterity save\n1d20 + 2",
    }


@pytest.mark.parametrize("in_sight", [(), ("b",)])
@pytest.mark.parametrize("rules", ["dnd4e-house", "arianrhod", "kijin"])
def test_an_area_attack_tells_of_no_unseen_creature_in_it(rules, in_sight):
    stats = {**SIXES_STATS, "ac": 12}
    volley = ability(
        "Volley",
        target={"shape": "burst", "size": 2, "range": 60},
        do=[{"attack": 4, "hit": [{"damage": "2d6"}]}],
    )

    def told(*more):
        tokens = (
            hero(hp=20, abilities=[volley], stats=stats),
            *(foe(key, (6, 1), hp=20, stats=stats) for key in in_sight),
        )
        player = Playing(Table(*tokens, *more, rules=rules), own_dice=True)
        replies = [player.do("use", token="a", ability="Volley", at=[6.5, 1.5])]
        while asked := replies[-1]["questions"]:
            given = {"total": 40} if asked[0]["kind"] == "roll" else {"choice": "pass"}
            replies.append(player.do("answer", question=asked[0]["id"], **given))
        return replies

    plain = told()
    assert plain == told(foe("x", (6, 2), hp=20, stats=stats, hidden=True)) and len(plain) == 1 + 2 * len(
        in_sight
    )


def test_an_area_that_catches_only_an_unseen_creature_asks_nothing():
    lurker = foe("x", (9, 1), hp=9, hidden=True, stats={"dex": -20})
    tables = Table(hero(abilities=[BLAST])), Table(hero(abilities=[BLAST]), lurker)
    plain, secret = (
        Playing(each, own_dice=True).do("use", token="a", ability="Blast", at=[9, 1]) for each in tables
    )
    assert plain == secret and plain["questions"] == []
    assert tables[1].apply().hp("x") < 9
