"""Changing what the players cannot know changes not one byte that a browser is sent, pictures included.

`MASUME_SEEDS=8` tries each secret in that many settings, which is all of them.
"""

import os
from dataclasses import replace
from functools import partial
from itertools import zip_longest

import numpy as np
import pytest

from masume.core.game.action import GM
from masume.core.game.dice_actions import RollDice
from masume.core.game.turn_actions import JoinFight, LeaveFight, RollInitiative
from masume.core.game.use_actions import ApplyUse
from masume.core.model.features import Feature
from masume.core.model.grid import to_point
from masume.core.model.sheet import Belonging, Condition, End, Health
from masume.gui.table import intent_queue
from support.lasting import ability
from support.phones import serving
from support.seat_secrets import SEAT_SECRETS, size_of_the_map, with_a_save_asked, with_portraits
from support.secrets import (
    SECRET_MIRE,
    SECRETS,
    SETTINGS,
    UNSEEN_FLOORS,
    World,
    fate_of_one_that_was_met,
    hidden_token,
    notes_and_secret_things,
    numbers_of_a_visible_effect,
    pair,
    secret_door,
    stat_block_and_counters,
    unexplored_ground,
    unexplored_picture,
)
from support.table import SWORD, YES, as_ability, die_shows, foe, hero, total_of

pytestmark = pytest.mark.usefixtures("themed")

SEEDS = range(int(os.environ.get("MASUME_SEEDS", "1")))
ALL_SECRETS = [*SECRETS, stat_block_and_counters, *UNSEEN_FLOORS, *SEAT_SECRETS]
UNDER_OTHER_FOG = [
    (secret_door, "off"),
    (hidden_token, "off"),
    (notes_and_secret_things, "off"),
    (unexplored_ground, "manual"),
    (unexplored_picture, "manual"),
]
UNDER_OTHER_RULES = [hidden_token, fate_of_one_that_was_met, notes_and_secret_things]
BLAST = ability("Blast", target={"shape": "sphere", "size": 15, "range": 60}, do=[{"damage": "1d4"}])
_PICTURE_KEYS = ("picture", "ground", "draft", "over", "grey")


class Recording:
    """A recording holds every message of two phones and a board, and the response to each picture's name."""

    def __init__(self, served):
        self.served, self.pictures = served, {}
        self.phone, self.friend = served.join("Hana", ["a"]), served.join("Ren", ["b"], language="ja")
        self.browsers = [self.phone, self.friend]
        for phone in self.browsers:
            phone.look(width=40, height=16, pixels=32)

    def ask(self, intent_type, **fields):
        reply = self.phone.ask(intent_type, **fields)
        self.fetch_pictures()
        return reply

    def fetch_pictures(self):
        self.served.settle()
        for message in (each for browser in self.browsers for each in browser.messages):
            values = (message.get("state") or message.get("put") or {}).values()
            for name in {value.get(key) for value in values for key in _PICTURE_KEYS} - {
                None,
                *self.pictures,
            }:
                status, headers, data = self.served.fetch(f"/pictures/{name}")
                assert status == 200
                lasting = str({**headers, "Date": ""}).replace(f":{self.served.port}", ":PORT")
                self.pictures[name] = lasting, data

    @property
    def kinds(self):
        """Returns the types of message and the kinds of value that were sent."""
        messages = [each for browser in self.browsers for each in browser.messages]
        values = [
            value for each in messages for value in (each.get("state") or each.get("put") or {}).values()
        ]
        return {each["type"] for each in messages} | {value["kind"] for value in values}

    @property
    def everything(self):
        return [*(browser.traffic for browser in self.browsers), sorted(self.pictures.items())]


def pass_unseen_turns(table):
    while not set(table.map.fight.current.tokens) & set(table.document.players_map.tokens):
        table.next()


def answer_with_ones(recording, table):
    """The player throws a 1 on each die, and the GM then applies whatever is ready."""
    for question in recording.phone.values("question"):
        if question["is_roll"]:
            recording.ask("answer", question=question["id"], faces=[1] * len(question["dice"]))
    for use in table.uses:
        table.game.submit(GM, ApplyUse(question=use.id))
    recording.fetch_pictures()


def try_everything(recording, me, abilities):
    """Previews and attempts that change nothing: at unseen creatures, secret doors and unexplored ground."""
    for to in ([5, 3], [2, 2], [10, 4]):
        recording.ask("plan", token=me, to=to)
    recording.ask("plan", token=me, to=[2, 4], floor=1)
    recording.ask("move", token=me, start=[4, 3], to=[12, 1], floor=2)
    for alias in ("t3", "t9", "x"):
        recording.ask("target", token=me, targets=[alias])
    recording.ask("target", token=me, ability=abilities["Sword"])
    recording.ask("target", token=me, ability=abilities["Blast"], at=[6, 4])
    recording.ask("act", token=me, start=[4, 3], ability=abilities["Sword"], targets=["x"])
    recording.ask("door", token=me, at=[7, 3.5], open=True)
    recording.ask("door", token=me, at=[11, 3.5], open=False)
    recording.ask("answer", question="q7", total=3)
    recording.ask("end-turn", token="x", round=1)


def finish_the_turn(recording, table, me):
    """The player moves and ends the turn, and the GM plays on to the next."""
    recording.ask("move", token=me, start=[4, 3], to=[4, 4])
    recording.ask("end-turn", token=me, round=recording.phone.state["order"]["round"])
    while "a" not in table.map.fight.current.tokens:
        table.next()
        recording.fetch_pictures()


def recorded(table):
    """Plays a hero's turn from a phone, and then lets a board join."""
    table.put(replace(table["a"], abilities=(as_ability(SWORD), BLAST)))
    with serving(table.game) as served:
        recording = Recording(served)
        me = recording.phone.state["map"]["focus"]
        abilities = {each["name"]: each["id"] for each in recording.phone.values("ability")}
        pass_unseen_turns(table)
        answer_with_ones(recording, table)
        try_everything(recording, me, abilities)
        recording.ask("act", token=me, start=[4, 3], ability=abilities["Blast"], at=[4, 2])
        answer_with_ones(recording, table)
        finish_the_turn(recording, table, me)
        recording.browsers.append(served.join_board())
        recording.fetch_pictures()
        return recording


def assert_same(expected, sent):
    for one_browser in zip(expected, sent, strict=True):
        for usual_message, message in zip_longest(*one_browser):
            assert message == usual_message


@pytest.fixture(scope="module")
def traffic_of(themed):
    """Gives all that a table sends. Most pairs begin with the same plain table, which is played only once."""
    played = []

    def traffic(table):
        start = table.map, table.game.own_dice
        if not (same := [sent for earlier, sent in played if earlier == start]):
            same.append(recorded(table).everything)
            played.append((start, same[0]))
        return same[0]

    return traffic


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("secret", "fog"), [*((each, "sight") for each in ALL_SECRETS), *UNDER_OTHER_FOG])
def test_a_secret_changes_no_byte_that_is_sent(traffic_of, secret, fog, seed):
    # The first seed gives a dark drawn map with slanted walls, and the second a bright picture.
    number = seed + (secret in (unexplored_picture, size_of_the_map))
    plain, changed = pair(secret, (*SETTINGS[(5 + 5 * number) % len(SETTINGS)], fog), number)
    assert plain.map != changed.map
    assert_same(traffic_of(plain), recorded(changed).everything)


@pytest.mark.parametrize("secret", UNDER_OTHER_RULES)
@pytest.mark.parametrize("rules", ["dnd4e-house", "arianrhod", "kijin"])
def test_a_secret_changes_no_byte_under_the_other_rule_sets(traffic_of, rules, secret):
    plain, changed = pair(secret, (*SETTINGS[5], "sight", rules), 0)
    assert_same(traffic_of(plain), recorded(changed).everything)
    assert (changed["a"].at, changed.map.rules, changed.turn) == ((4, 4), rules, (2, "a"))


def _world():
    return World(0, "dark", "drawn", "square")


def played(table, play):
    """Returns the recording of a short play, which is given that and the table."""
    with serving(table.game) as served:
        play(recording := Recording(served), table)
        recording.fetch_pictures()
        return recording


def differences(one, other):
    """Returns the keys of the values in which two phones' states differ."""
    return {key for key in one.state | other.state if one.state.get(key) != other.state.get(key)}


def test_walking_on_secret_difficult_ground_tells_only_what_the_step_cost():
    def wade(recording, _table):
        assert recording.ask("move", token="t1", start=[4, 3], to=[3, 3])["type"] == "done"

    web = replace(SECRET_MIRE, id="a7", name="Web", owner="c", origin=to_point((3.5, 4.5)), size=1)
    plain, mired, webbed = (
        played(_world().table(*zones).edit(levelled), wade) for zones in ([], [SECRET_MIRE], [web])
    )
    assert_same(mired.everything, webbed.everything)
    assert differences(plain.phone, mired.phone) == {"turn/t1", "reach"}
    assert [each.phone.state["turn/t1"]["movement"] for each in (plain, mired)] == [
        "25 ft left",
        "20 ft left",
    ]
    assert (plain.friend.traffic, plain.pictures) == (mired.friend.traffic, mired.pictures)


def levelled(map_):
    return map_.with_layer("surface", np.zeros_like(map_.painted.surface))


def test_a_hex_that_asks_for_its_save_tells_only_what_to_roll():
    def end_turn(recording, _table):
        recording.ask("end-turn", token="t1", round=1)

    def fail_the_save(recording, table):
        end_turn(recording, table)
        answer_with_ones(recording, table)

    def hexed(**figures):
        table = numbers_of_a_visible_effect(_world(), None, "a")[1]
        (curse,) = table["a"].conditions
        return table.put(replace(table["a"], conditions=(replace(curse, **{"then": None, **figures}),)))

    plain, asked = (played(table, end_turn) for table in (hexed(end=End()), hexed()))
    assert differences(plain.phone, asked.phone) == {"question/q1"}
    assert plain.friend.traffic == asked.friend.traffic
    mild, dire = (
        played(table, fail_the_save)
        for table in (hexed(), hexed(ability="Doom", escape=25, end=End("save", dc=23)))
    )
    assert_same(mild.everything, dire.everything)
    assert mild.phone.of_type("done")[1:] and not mild.phone.values("question")


def _before_the_friends_turn(unseen):
    """Returns a fight in which the second hero is next, but for an unseen creature that may come between."""
    table = _world().table(*([foe("x", (10, 4))] if unseen else [])).submit(LeaveFight(tokens=("c",)))
    if unseen:
        table.submit(JoinFight(tokens=("x",))).submit(RollInitiative(slot=table.slot_id("x"), total=9))
    return table.put(replace(table["b"], stats={"wis": 1}))


def _lets_the_gm_catch_up(recording, table, replies):
    """The GM ends any unseen turn, and the second phone then has this many replies."""
    if table.turn[1] == "x":
        table.next()
    recording.served.wait_until(lambda: sum("id" in each for each in recording.friend.messages) == replies)
    recording.served.wait_until(lambda: recording.phone.of_type("done"))
    recording.fetch_pictures()


def test_acting_during_an_unseen_turn_sends_the_bytes_of_a_game_without_that_creature(monkeypatch):
    monkeypatch.setattr(intent_queue, "_SILENT_S", 0)

    def play(recording, table):
        friend, heard = recording.friend, []
        recording.served.host.noticed.connect(heard.append)
        me, (x, y) = friend.state["map"]["focus"], table["b"].at
        with_a_save_asked(table, target="b")
        recording.ask("end-turn", token="t1", round=1)
        assert friend.state[f"turn/{me}"]["may_act"] and friend.ask("plan", token=me, to=[x, y + 1])
        (save,) = friend.values("question")
        assert friend.ask("answer", question=save["id"], faces=[20])["type"] == "done"
        moved = friend.ask("move", token=me, start=[x, y], to=[x, y + 1])
        for to in ([x, y], [x + 1, y]):
            friend.ask("plan", token=me, to=to)
        outcomes.append((table.turn[1], moved and moved["type"], set(heard)))
        _lets_the_gm_catch_up(recording, table, 5)
        assert table["b"].at == (x, y + 1)

    outcomes = []
    assert_same(*(played(_before_the_friends_turn(unseen), play).everything for unseen in (False, True)))
    waiting = "Ren is waiting for you to end a turn that the players do not know of."
    assert outcomes == [("b", "done", set()), ("x", None, {waiting})]


STARTS_OF_A_TURN = {
    "a condition ends": lambda table: table.put(
        replace(table["b"], conditions=(Condition("poisoned", end=End("turn-start", "b")),))
    ),
    "a roll is asked for": lambda table: table.edit_sheet("b", health=Health(0, 9)),
}


@pytest.mark.parametrize("start", STARTS_OF_A_TURN)
def test_what_a_turns_start_brings_comes_as_in_a_game_without_the_unseen_creature(start):
    def play(recording, table):
        recording.browsers.append(recording.served.join_board())
        recording.served.host.noticed.connect(notices.append)
        recording.ask("end-turn", token="t1", round=1)
        if table.turn[1] == "x":
            table.place("x", (11, 5))
            recording.served.settle()
        _lets_the_gm_catch_up(recording, table, 0)

    notices = []
    plain, changed, control = (
        played(table, play)
        for table in (
            *(STARTS_OF_A_TURN[start](_before_the_friends_turn(unseen)) for unseen in (False, True)),
            _before_the_friends_turn(True),
        )
    )
    assert_same(plain.everything, changed.everything)
    assert control.friend.messages[-1] != plain.friend.messages[-1]
    assert notices == ["The phones are waiting for you to end a turn that the players do not know of."]


@pytest.mark.parametrize(
    ("rules", "moment"), [("dnd5e", ""), ("arianrhod", ""), ("arianrhod", "round-start")]
)
def test_an_unseen_creature_that_is_last_in_the_round_changes_no_byte_of_the_next(rules, moment):
    def play(recording, table):
        recording.friend.ask("end-turn", token=recording.friend.state["map"]["focus"], round=1)
        if table.map.fight.current and "x" in table.map.fight.current.tokens:
            waited.append(table.next())
        recording.served.wait_until(lambda: recording.friend.of_type("done"))
        assert bool(recording.phone.values("question")) == bool(moment)

    def last_turn(*lurkers):
        table = World(0, "dark", "drawn", "square", rules=rules).table(*lurkers)
        if lurkers:
            table.submit(JoinFight(tokens=("x",))).submit(RollInitiative(slot=table.slot_id("x"), total=1))
        rally = [ability("Rally", trigger={"at": moment}, do=[{"heal": "1"}])] if moment else []
        return table.put(replace(table["a"], abilities=tuple(rally))).next(2)

    waited = []
    assert_same(*(played(table, play).everything for table in (last_turn(), last_turn(foe("x", (10, 4))))))
    assert len(waited) == 1


@pytest.mark.parametrize("withheld", [False, True])
def test_a_save_that_the_unseen_creature_forces_is_asked_and_answered_during_its_turn(withheld):
    def play(recording, table):
        friend, (x, y) = recording.friend, table["b"].at
        me = friend.state["map"]["focus"]
        recording.ask("end-turn", token="t1", round=1)
        assert friend.ask("move", token=me, start=[x, y], to=[x, y + 1]) is None
        with_a_save_asked(table.edit_sheet("x", hidden=True).place("x", (5, 6)), "x", target="b")
        recording.served.settle()
        (save,) = friend.values("question")
        assert friend.ask("answer", question=save["id"], faces=[20])["type"] == "done"
        assert (table.turn[1], table["b"].at) == ("x", (x, y))

    table = _before_the_friends_turn(True)
    played(STARTS_OF_A_TURN["a condition ends"](table) if withheld else table, play)


def _reacting(moment, to, *items, **effect):
    """Returns a table whose first hero has a sword, and a reaction that the GM's dice do not pre-empt."""
    table = _world().table(*items).place("c", (3, 2))
    trigger = {"at": moment, **({"to": to} if to else {"by": "self"})}
    reaction = ability("Retort", action="reaction", trigger=trigger, do=[effect])
    table.game.own_dice = frozenset("ab")
    table.put(replace(table["a"], stats={"ac": 10}, abilities=(as_ability(SWORD), reaction)))
    return table.put(replace(table["b"], stats={"ac": 10}))


def _hit(bonus, total):
    table = _reacting("hit", "self", alter="fail")
    return table.attack(replace(SWORD, bonus=bonus), "c", "a", by_hand=True).roll(die_shows(total - bonus))


def _damage_from_the_unseen(moment, name, at, amount, **effect):
    table = _reacting(moment, "self", foe("x", at, Condition("invisible"), name=name), **effect)
    table.attack(replace(SWORD, name=f"{name}'s claw"), "x", "a", by_hand=True).roll(YES).damage(
        total_of(amount)
    )
    return table.apply() if moment == "damaged" else table


_damage_to_come = partial(_damage_from_the_unseen, "damage-rolled", alter="damage", plus="-1d6")
_damage_taken = partial(_damage_from_the_unseen, "damaged", heal="1")


def _own_damage(resistances, name=""):
    table = _reacting("damage-rolled", None, alter="damage", plus="1d6")
    table.put(replace(table["c"], resistances=resistances, name=name or "c"))
    return table.use("a", "Sword", "c", by_hand=True).roll(YES).damage(total_of(9))


REACTIONS = {
    "c hits a, with a roll of 15.": (_hit, (2, 15), (6, 15), (2, 16)),
    "a is about to take 5 damage from Someone.": (
        _damage_to_come,
        *[("Imp", (5, 3), 5), ("Lich", (4, 4), 5), ("Imp", (5, 3), 6)],
    ),
    "a has taken 5 damage": (_damage_taken, ("Imp", (5, 3), 5), ("Lich", (4, 4), 5), ("Imp", (5, 3), 6)),
    "a hits c.": (_own_damage, [()], [("slashing",)], [(), "Ogre"]),
}
"""Each wording has what sets it off, and then the usual facts, other secrets, and other news."""


@pytest.mark.parametrize("wording", REACTIONS)
def test_the_wording_of_a_reaction_sends_no_secret(wording):
    def let_it_go(recording, _table):
        (question,) = recording.phone.values("question")
        texts.append(question["text"])
        assert recording.ask("answer", question=question["id"], option=question["options"][0]["id"])

    (make, *facts), texts = REACTIONS[wording], []
    plain, changed, control = (played(make(*each), let_it_go) for each in facts)
    assert_same(plain.everything, changed.everything)
    assert wording in texts[0] and wording not in texts[2] and control.phone.traffic != plain.phone.traffic


@pytest.mark.parametrize(("rules", "pool"), [("dnd5e", "slot-1"), ("arianrhod", "mp")])
def test_a_pool_is_sent_only_to_its_own_seat(rules, pool):
    def spending(*token_ids):
        def spend(recording, table):
            for token_id in token_ids:
                table.edit_sheet(token_id, stats={f"max-{pool}": 4, pool: 1})
                recording.served.settle()

        table = World(0, "dark", "drawn", "square", rules=rules).table(hero("h", (1, 1), hp=8))
        for token_id in "abch":
            table.edit_sheet(token_id, stats={f"max-{pool}": 4, pool: 3})
        return played(table, spend)

    plain, others, own = spending(), spending("c", "h"), spending("a")
    assert_same(plain.everything, others.everything)
    pools = [each.phone.values("sheet")[0]["pools"][0]["value"] for each in (plain, own)]
    assert [each[0] for each in pools] == ["3", "1"] and own.friend.traffic == plain.friend.traffic


@pytest.fixture(scope="module")
def usual(themed):
    return recorded(with_portraits(_world().table(), "teal"))


def test_the_recorded_turn_is_played_and_sends_every_kind_of_thing(usual):
    assert usual.kinds >= {
        *("waiting", "snapshot", "patch", "planned", "targeted", "refused", "done"),
        *("token", "order", "sheet", "ability", "turn", "reach", "question", "log"),
        *("tile", "shade", "sprite", "face", "frame"),
    }
    state = usual.phone.state
    assert (state["order"]["round"], state["token/t1"]["at"], state["token/t1"]["health"]["text"]) == (
        2,
        [4, 4],
        "19/20",
    )


SEEN_CHANGES = {
    "an open door": lambda table: table.swing("door"),
    "a creature": lambda table: table.put(foe("x", (5, 3))),
    "a prop": lambda table: table.put(Feature("f1", "prop", (5, 1), prop="altar")),
    "a portrait": lambda table: with_portraits(table, "orange"),
    "a public roll": lambda table: table.submit(RollDice(dice="1d6", faces=(2,))),
    "a question": with_a_save_asked,
    "one's own sheet": lambda table: table.edit_sheet("a", items=(Belonging("Rope"),)),
}


@pytest.mark.parametrize("change", SEEN_CHANGES)
def test_what_a_player_may_know_does_change_the_bytes(usual, change):
    changed = recorded(SEEN_CHANGES[change](with_portraits(_world().table(), "teal")))
    assert changed.phone.traffic != usual.phone.traffic
    if change == "one's own sheet":
        assert (changed.friend.traffic, changed.pictures) == (usual.friend.traffic, usual.pictures)
