"""Changing what the players cannot know changes not one byte that a browser is sent, pictures included.

`MASUME_SEEDS=8` tries each secret in that many settings, which is all of them.
"""

import os
from dataclasses import replace
from itertools import zip_longest

import pytest

from masume.core.game.action import GM
from masume.core.game.dice_actions import RollDice
from masume.core.game.use_actions import ApplyUse
from masume.core.model.features import Feature
from masume.core.model.sheet import Belonging
from support.lasting import ability
from support.phones import serving
from support.seat_secrets import SEAT_SECRETS, size_of_the_map, with_a_save_asked, with_portraits
from support.secrets import (
    NEVER_DRAWN,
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
    unexplored_ground,
    unexplored_picture,
)
from support.table import SWORD, as_ability, foe

pytestmark = pytest.mark.usefixtures("themed")

SEEDS = range(int(os.environ.get("MASUME_SEEDS", "1")))
ALL_SECRETS = [*SECRETS, *NEVER_DRAWN, *UNSEEN_FLOORS, *SEAT_SECRETS]
UNDER_OTHER_FOG = [
    (secret_door, "off"),
    (hidden_token, "off"),
    (notes_and_secret_things, "off"),
    (unexplored_ground, "manual"),
    (unexplored_picture, "manual"),
]
FELT_IN_PLAY = [notes_and_secret_things, numbers_of_a_visible_effect, fate_of_one_that_was_met]
"""Playing on finds these out: a zone slows the walker, a hex asks for a save, and the dead take no turn."""
BLAST = ability("Blast", target={"shape": "sphere", "size": 15, "range": 60}, do=[{"damage": "1d4"}])
_PICTURE_KEYS = ("picture", "ground", "draft", "over", "grey")


class Recording:
    """A recording holds every message of two phones and a board, and the response to each picture's name."""

    def __init__(self, served):
        self.served, self.pictures = served, {}
        self.phone, self.friend = served.join("Hana", ["a"]), served.join("Ren", ["b"], language="ja")
        self.browsers = [self.phone, self.friend]
        for phone in self.browsers:
            phone.look(width=24, height=16, pixels=32)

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


def recorded(table, whole_turn=True):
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
        if whole_turn:
            finish_the_turn(recording, table, me)
        recording.browsers.append(served.join_board())
        recording.fetch_pictures()
        return recording


@pytest.fixture(scope="module")
def traffic_of(themed):
    """Gives all that a table sends. Most pairs begin with the same plain table, which is played only once."""
    played = []

    def traffic(table, whole_turn=True):
        start = table.map, table.game.own_dice, whole_turn
        if not (same := [sent for earlier, sent in played if earlier == start]):
            same.append(recorded(table, whole_turn).everything)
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
    whole_turn = secret not in FELT_IN_PLAY
    expected, sent = traffic_of(plain, whole_turn), recorded(changed, whole_turn).everything
    for one_browser in zip(expected, sent, strict=True):
        for usual_message, message in zip_longest(*one_browser):
            assert message == usual_message


def _world():
    return World(0, "dark", "drawn", "square")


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
