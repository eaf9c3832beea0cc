"""What a phone asks for is ruled by `core`, once, and as far as its player can know."""

from dataclasses import replace
from itertools import count
from random import Random

import pytest

from masume.core.editing.document import Document
from masume.core.editing.drawing.shape_edits import add_shape, new_shape
from masume.core.formats.opening import open_map
from masume.core.game.action import GM
from masume.core.game.action_types import read_action
from masume.core.game.game import Game
from masume.core.game.open_questions import AnswerQuestion, open_questions
from masume.core.game.turn_actions import EndTurn, JoinFight, PrepareFight
from masume.core.i18n import in_language, language
from masume.core.model.grid import Rect
from masume.core.model.layers import Obstacle
from masume.core.rules.srd.spells import find_spell
from masume.core.table.intents import SeatIntents
from masume.core.table.protocol import BROWSER_MESSAGES
from masume.core.table.seat_view import SeatViewer
from masume.core.vision.explored import with_revealed
from support.game import SIXES_STATS
from support.lasting import ability
from support.sketch import wall
from support.storeys import house, with_prop
from support.table import BOW, SWORD, YES, Table, die_shows, foe, hero, total_of, unworded
from support.two_d6_table import TwoD6Table

SHIELD = ability("Shield", action="reaction", trigger={"at": "hit", "to": "self"}, do=[{"alter": "fail"}])
BURST = ability(
    "Burst",
    spend={"slot": 1},
    target={"shape": "sphere", "size": 5, "range": 30},
    do=[
        {
            "save": "dex",
            "dc": 30,
            "fail": [{"damage": "2d6", "type": "fire", "scale": {"by": "slot", "dice": "1d6"}}],
        }
    ],
)


class Phone:
    """A seat without a socket, whose rolls wait for it."""

    def __init__(self, game, *token_ids, name="Hana"):
        self.game, self.name, self.token_ids = game, name, token_ids or ("a",)
        game.own_dice |= set(self.token_ids)
        self.intents, self.approving, self._ids = SeatIntents(), False, count()
        self.viewer = SeatViewer(self.intents.questions)
        self._viewed, self._state = None, {}

    @property
    def state(self):
        if self._viewed is not self.game.document.settled:
            self._viewed = self.game.document.settled
            self._state = self.viewer.view(self.game, self.token_ids, "en").state
        return self._state

    def values(self, kind):
        return [value for value in self.state.values() if value.kind == kind]

    def alias(self, token_id):
        assert self.state and token_id in self.viewer.aliases.tokens
        return self.viewer.aliases.tokens.alias(token_id)

    def ability(self, name):
        return next(each.id for each in self.values("ability") if each.name == name)

    def intent(self, kind, **fields):
        usual = {"type": kind, "id": f"i{next(self._ids)}"}
        if kind != "answer":
            usual["token"] = self.alias(self.token_ids[0])
        if kind in ("move", "act"):
            usual["start"] = self.game.document.settled.tokens[self.token_ids[0]].at
        return BROWSER_MESSAGES.validate_python(usual | fields)

    def reply_to(self, intent):
        self._viewed = None if intent.type == "answer" else self._viewed
        return self.intents.reply(self.game, self, self.viewer.aliases, intent, self.approving)

    def send(self, kind, **fields):
        return self.reply_to(self.intent(kind, **fields))

    def pick(self, label):
        (question,) = self.values("question")
        option = next(each for each in question.options if each.label.startswith(label))
        return self.send("answer", question=question.id, option=option.id)


def duel(*more, **fields):
    stats = {"ac": 12, "dex": 0, "initiative": 1}
    own = hero(hp=20, **{"attacks": [SWORD, BOW], "stats": stats, **fields})
    table = Table(own, foe(hp=30, stats=stats, attacks=[SWORD]), *more).fight("a", "b")
    return table, Phone(table.game)


def test_a_plan_tells_its_cost_and_whom_it_provokes_but_nothing_of_an_unseen_foe():
    (table, phone), (_table, watched) = duel(), duel(foe("x", (1, 2), hidden=True))
    plan = phone.send("plan", to=(1, 5))
    assert (plan.label, plan.within_reach, plan.objection) == ("Move 20 ft", 5, "")
    assert plan.provokes == (phone.alias("b"),) and plan.notes == ("Provokes an attack from b",)
    assert watched.send("plan", to=(1, 5)) == plan
    assert "Dash" in phone.send("plan", to=(9, 5)).notes[-1]
    assert phone.send("plan", to=(15, 7)).objection == "That is too far: 60 ft at most."
    assert phone.send("plan", to=(2, 1)).objection == "b is already there"
    assert phone.send("move", to=(15, 7)).type == "refused" and table["a"].at == (1, 1)


def test_a_move_is_one_undo_step_that_names_the_player_and_is_made_once():
    table, phone = duel()
    move = phone.intent("move", to=(1, 2))
    assert phone.reply_to(move).type == "done" and table.document.undo_label == "Move a (by Hana)"
    table.document.undo()
    assert phone.reply_to(move).type == "done" and table["a"].at == (1, 1)


def test_an_intent_whose_premise_has_passed_is_refused():
    table, phone = duel(wall("door", (1, 1), (1, 2), kind="door"))
    (door,) = phone.values("door")
    assert phone.send("door", at=door.at, open=True).type == "done"
    stale = [
        phone.send("door", at=door.at, open=True),
        phone.send("move", start=(0, 0), to=(1, 2)),
        phone.send("act", start=(0, 0), ability=phone.ability("Sword"), targets=(phone.alias("b"),)),
        phone.send("end-turn", round=2),
    ]
    assert [reply.code for reply in stale] == ["stale"] * 4 and table.map.walls["door"].open
    assert [phone.send("end-turn", round=1).type for _twice in range(2)] == ["done", "refused"]
    assert table.turn == (1, "b")


def test_a_seat_acts_for_no_other_token_and_names_only_what_it_was_told_of():
    table, phone = duel(foe("x", (1, 2), hidden=True))
    before, sword = table.map, phone.ability("Sword")
    assert phone.send("move", token=phone.alias("b"), start=(2, 1), to=(3, 1)).code == "not-permitted"
    assert phone.send("act", ability=sword, targets=("x",)).code == "no-token"
    assert phone.send("act", ability=sword, targets=(phone.alias("b"),), level=3).code == "bad-level"
    assert phone.send("act", ability="a99").code == phone.send("act", option="o99").code == "no-ability"
    assert phone.send("answer", question="q1").code == "no-question"
    assert phone.send("plan", to=(1, 2), floor=1).code == "no-floor"
    assert phone.send("plan", to=(-4, 2)).code == "off-map"
    assert table.map is before


def test_an_intent_waits_for_the_gms_drag_and_never_cancels_it():
    table, phone = duel()
    move, gesture = phone.intent("move", to=(1, 2)), table.document.begin("Paint")
    assert phone.intents.must_wait(table.game, phone, move)
    assert not phone.intents.must_wait(table.game, phone, phone.intent("plan", to=(1, 2)))
    assert phone.send("move", to=(1, 2)).code == "busy" and gesture.active
    gesture.commit()
    assert not phone.intents.must_wait(table.game, phone, move)


def test_an_intent_waits_while_an_unseen_creature_has_the_turn():
    table = Table(hero(), foe("x", (9, 6), hidden=True)).fight("x", "a")
    phone = Phone(table.game)
    move = phone.intent("move", to=(1, 2))
    assert phone.intents.must_wait(table.game, phone, move) and "Hana" in phone.intents.holder(
        table.game, phone
    )
    assert not phone.intents.must_wait(table.next().game, phone, move)


def test_only_the_gm_hears_what_stopped_a_move():
    table = Table(hero(at=(0, 0)), foe("x", (3, 0), hidden=True), rows="......")
    phone = Phone(table.game)
    assert phone.send("move", to=(5, 0)).text == "a gets no further" and table["a"].at == (2, 0)
    assert phone.intents.take_notices() == ["The player was not told why a stopped: x bars the way"]
    assert phone.intents.take_notices() == []


def test_the_gm_approves_or_turns_down_a_move():
    table, phone = duel()
    phone.approving = True
    assert phone.send("move", to=(15, 7)).type == "refused" and phone.intents.request is None
    move = phone.intent("move", to=(1, 2))
    assert phone.reply_to(move).type == "pending" and table["a"].at == (1, 1)
    assert phone.intents.request.text() == "Hana wants to move a 5 ft, to B3"
    assert phone.intents.decide(table.game, False).code == phone.reply_to(move).code == "declined"
    phone.send("move", to=(1, 2))
    assert phone.intents.decide(table.game, True).type == "done" and table["a"].at == (1, 2)
    phone.send("move", to=(1, 3))
    assert phone.intents.decide(table.next(2).game, True).code == "stale" and table["a"].at == (1, 2)


def test_stairs_lead_to_a_floor_that_is_seen_from_them():
    game = Game(Document(house(fog="sight").put(hero(at=(8, 3)))))
    phone = Phone(game)
    assert phone.send("move", to=(10, 3), floor=1).code == "no-floor"
    phone.send("move", to=(10, 3))
    (turn,) = phone.values("turn")
    up = next(each for each in turn.options if each.label == "Go up")
    assert phone.send("plan", to=(10, 3), floor=1).label.startswith("Go up")
    assert phone.send("act", option=up.id).type == "done" and game.document.map.tokens["a"].floor == 1


def test_tapping_a_creature_lists_what_reaches_it():
    _table, phone = duel(foe("far", (9, 1)))
    names = {each.id: each.name for each in phone.values("ability")}
    near, far = (phone.send("target", targets=(phone.alias(each),)).abilities for each in ("b", "far"))
    assert [names[each] for each in near[:2]] == ["Sword", "Bow"] and [names[each] for each in far] == ["Bow"]
    assert phone.send("target", ability=phone.ability("Sword")).candidates == (phone.alias("b"),)


def test_a_foe_out_of_reach_is_walked_up_to_and_attacked_in_one_step():
    table, phone = duel(foe("far", (1, 5)))
    aim = {"ability": phone.ability("Sword"), "targets": (phone.alias("far"),)}
    offered = phone.send("target", targets=aim["targets"])
    assert aim["ability"] in offered.after_moving and phone.ability("Bow") not in offered.after_moving
    preview = phone.send("target", **aim)
    assert (preview.label, preview.objection) == ("Move 15 ft → Sword", "")
    assert preview.approach.provokes == (phone.alias("b"),)
    assert phone.send("act", **aim).type == "refused"
    assert phone.send("act", **aim, walk_to=preview.approach.path[-1]).type == "done"
    assert table["a"].at == (1, 4) and table.uses[0].targets == ("far",)
    table.document.undo()
    assert table["a"].at == (1, 1) and not table.uses


def test_a_walk_up_to_a_foe_waits_for_the_gms_approval_as_any_move_does():
    table, phone = duel(foe("far", (1, 5)))
    phone.approving = True
    aim = {"ability": phone.ability("Sword"), "targets": (phone.alias("far"),)}
    assert phone.send("act", **aim, walk_to=(1, 4)).type == "pending" and table["a"].at == (1, 1)
    assert phone.intents.decide(table.game, True).type == "done"
    assert table["a"].at == (1, 4) and table.uses


def test_an_engaged_hero_is_told_why_no_attack_is_offered():
    own = hero(attacks=[SWORD], stats=SIXES_STATS)
    table = Table(own, foe(stats=SIXES_STATS), foe("far", (1, 5)), rules="arianrhod")
    phone = Phone(table.submit(read_action({"do": "start", "order": ["a", "b"]})).game)
    assert "an engagement holds you" in phone.send("target", targets=(phone.alias("far"),)).objection


@pytest.mark.parametrize(
    ("rules", "goal", "safer"),
    [
        ("dnd5e", (1, 5), ["Disengage"]),
        ("dnd5e", (9, 5), []),
        ("dnd4e-house", (0, 1), ["Shift"]),
        ("dnd4e-house", (1, 4), []),
    ],
)
def test_a_move_that_provokes_offers_only_a_manoeuvre_that_would_cover_it(rules, goal, safer):
    phone = Phone(Table(hero(), foe(attacks=[SWORD]), rules=rules).fight("a", "b").game)
    plan = phone.send("plan", to=goal)
    assert plan.provokes and [each.label for each in plan.safer] == safer


def test_a_friend_on_another_floor_is_said_to_be_there():
    game = Game(Document(house(fog="sight").put(hero(at=(8, 3)), hero("c", (6, 3), floor=1))))
    notes = [[each.note for each in Phone(game, own).values("token") if not each.own] for own in "ac"]
    assert notes == [["On a floor above"], ["On a floor below"]]


def test_stairs_that_were_seen_look_the_same_whether_or_not_they_lead_anywhere():
    alone = with_prop(house(storeys=1, fog="sight"), 0, "stairs-up", (10, 3))
    linked, loose = (
        Phone(Game(Document(each.put(hero(at=(8, 3)))))).values("stairs")
        for each in (house(fog="sight"), alone)
    )
    assert linked == loose and [(each.floor, each.label) for each in linked] == [(None, "Go up")]
    assert not Phone(Game(Document(house(fog="sight").put(hero(at=(1, 1)))))).values("stairs")


@pytest.mark.parametrize(
    ("rules", "stats", "pools"),
    [
        ("arianrhod", {"mp": 7, "max-mp": 22, "fate": 5}, [("MP", "7/22"), ("Fate", "5")]),
        ("dnd5e", {"max-slot-1": 4, "slot-1": 1, "max-slot-2": 3}, [("Spell slots", "1 · 3")]),
        ("dnd5e", {}, []),
    ],
)
def test_the_main_pools_are_those_of_the_rule_set(rules, stats, pools):
    (sheet,) = Phone(Table(hero(stats=stats), rules=rules).game).values("sheet")
    assert [(each.label, each.value) for each in sheet.pools] == pools


def test_the_likeliest_targets_come_first():
    dart = ability("Dart", target={"range": 60}, do=[{"damage": 3}])
    _table, phone = duel(foe("far", (6, 1)), abilities=[dart])
    candidates = phone.send("target", ability=phone.ability("Dart")).candidates
    assert candidates == tuple(map(phone.alias, ("b", "far", "a")))


def test_an_area_shows_whom_it_catches_and_is_cast_with_the_slot_that_was_picked():
    more = hero("c", (3, 1)), foe("x", (3, 2), hp=30, hidden=True, stats={"dex": 0})
    table, phone = duel(*more, abilities=[BURST], stats={"slot-1": 1, "slot-2": 1})
    aim = {"ability": phone.ability("Burst"), "at": (3.1, 1.9), "level": 2}
    shown = phone.send("target", **aim)
    assert set(shown.squares) == {(2, 1), (3, 1), (2, 2), (3, 2)} and not shown.objection
    assert shown.targets == (phone.alias("b"), phone.alias("c")) and shown.notes == (
        "c: An ally is caught in it",
    )
    assert phone.send("target", **aim | {"at": (14.0, 6.0)}).objection
    assert phone.send("act", **aim).type == "done"
    assert set(table.uses[0].targets) == {"b", "c", "x"} and table["a"].stats["slot-2"] == 0


def test_a_players_rolls_wait_for_them_and_the_gm_can_answer_instead():
    table, phone = duel()
    phone.send("act", ability=phone.ability("Sword"), targets=(phone.alias("b"),))
    (attack,) = phone.values("question")
    assert (attack.title, attack.dice, attack.can_roll) == ("a: Attack", (20,), True)
    assert phone.send("answer", question=attack.id, total=19).type == "done"
    (damage,) = phone.values("question")
    assert (damage.dice, damage.text) == ((8,), "Sword on b\n1d8+2 slashing")
    assert table.apply().hp("b") < 30 and phone.send("answer", question=damage.id).code == "no-question"
    assert table.document.undo_label == "a: Sword (by Hana)"


def test_each_dart_says_which_it_is_and_whom_it_is_for():
    darts = ability("Darts", target={"range": 60, "count": 2, "repeats": True}, do=[{"damage": "1d4"}])
    _table, phone = duel(foe("far", (6, 1)), abilities=[darts])
    phone.send("act", ability=phone.ability("Darts"), targets=(phone.alias("b"), phone.alias("far")))
    texts = []
    while asked := phone.values("question"):
        texts.append(asked[0].text)
        phone.send("answer", question=asked[0].id)
    assert texts == ["Darts on b (1 of 2)\n1d4", "Darts on far (2 of 2)\n1d4"]


def test_a_higher_slot_is_not_offered_where_it_adds_nothing():
    table, phone = duel(
        abilities=[SHIELD.model_copy(update={"spend": {"slot": 1}})],
        stats={"ac": 12, "slot-1": 1, "slot-2": 1},
    )
    table.next().use("b", "Sword", "a", by_hand=True).roll(die_shows(11))
    assert [each.label for each in phone.values("question")[0].options] == ["Let it go by", "Shield"]


def test_the_board_still_rolls_for_a_character_without_a_phone():
    table, _phone = duel(hero("c", (3, 1), attacks=[SWORD]))
    assert not table.use("c", "Sword", "b").card.waiting


def test_a_player_reacts_to_a_hit_without_learning_the_attackers_bonus():
    table, phone = duel(abilities=[SHIELD])
    table.next().use("b", "Sword", "a", by_hand=True).roll(die_shows(11))
    assert phone.values("question")[0].text == "b hits a, with a roll of 15."
    assert phone.pick("Shield").type == "done" and table.card.is_empty and not phone.values("question")


@pytest.mark.parametrize(("hidden", "name"), [(False, "b"), (True, "Someone")])
def test_a_reaction_to_damage_names_who_is_hit_by_whom_and_for_how_much(hidden, name):
    ward = ability(
        "Ward",
        action="reaction",
        trigger={"at": "damage-rolled", "to": "ally"},
        do=[{"alter": "damage", "plus": "-1d6"}],
    )
    friend = hero("c", (2, 2), hp=20, stats={"ac": 10}, resistances=("slashing",))
    table = Table(hero(abilities=[ward]), friend, foe(attacks=[SWORD]), manual=("rolls",))
    phone = Phone(table.game)
    table.use("b", "Sword", "c").roll(YES).damage(total_of(9))
    table.put(replace(table["b"], hidden=hidden))
    (question,) = phone.values("question")
    assert question.text == f"c is about to take 4 damage from {name}."
    assert "Reaction" in question.options[1].text


def test_a_reaction_to_ones_own_damage_does_not_tell_what_a_foe_would_take():
    smite = ability(
        "Smite", trigger={"at": "damage-rolled", "by": "self"}, do=[{"alter": "damage", "plus": "1d6"}]
    )
    table, phone = duel(abilities=[smite])
    table.use("a", "Sword", "b").roll(YES).damage(total_of(9))
    assert phone.values("question")[0].text == "Sword\na hits b."


def test_a_reaction_with_a_higher_slot_shows_that_slots_dice():
    more = {"alter": "damage", "plus": "2d8", "scale": {"dice": "1d8"}}
    smite = ability("Smite", spend={"slot": 1}, trigger={"at": "damage-roll", "by": "self"}, do=[more])
    _table, phone = duel(abilities=[smite], stats={"slot-1": 1, "slot-2": 1})
    hit_with_sword(phone)
    texts = [option.text for question in phone.values("question") for option in question.options]
    assert [*filter(None, texts)] == ["Level 1 · +2d8 to the damage", "Level 2 · +3d8 to the damage"]


def test_aiming_a_second_concentration_warns_of_the_first():
    spells = [find_spell("Bless"), find_spell("Shield of Faith")]
    table, phone = duel(abilities=spells, stats={"slot-1": 2})
    aim = {"ability": phone.ability("Shield of Faith"), "targets": (phone.alias("a"),)}
    assert phone.send("target", **aim).notes == ()
    table.use("a", "Bless", "a")
    assert phone.send("target", **aim).notes == ("This ends concentration on Bless",)


def test_an_ability_that_damage_has_set_off_names_that_damage():
    rebuke = ability("Rebuke", action="reaction", trigger={"at": "damaged", "to": "self"}, do=[{"heal": "1"}])
    table, phone = duel(abilities=[rebuke])
    table.next().use("b", "Sword", "a", by_hand=True).roll(YES).damage(total_of(9)).apply()
    assert phone.values("question")[0].text == "a has taken 9 damage from b."
    assert phone.values("question")[0].options[1].text.startswith("Reaction · ")


@pytest.mark.parametrize(("faces", "told"), [((6, 6), "b: Great success"), ((2, 3), "b has rolled 9.")])
def test_a_defender_is_told_the_total_to_beat_but_never_that_of_a_critical(faces, told):
    table = TwoD6Table(hero(hp=20, stats=SIXES_STATS), foe(attacks=[SWORD], stats=SIXES_STATS), rules="kijin")
    phone = Phone(table.game)
    table.use("b", "Sword", "a").throw(10 * faces[0] + faces[1])
    assert phone.values("question")[0].text.splitlines()[0] == told
    assert phone.values("log")[-1].text == f"b rolls Melee{' (Great success)' if faces == (6, 6) else ''}"


def test_a_player_takes_an_opportunity_attack():
    table, phone = duel()
    table.next().walk("b", (6, 1))
    assert [each.label for each in phone.values("question")[0].options] == ["Let it go by", "Sword"]
    phone.pick("Sword")
    assert phone.values("question")[0].title == "a: Attack"


def test_the_gm_hears_that_a_reaction_was_let_go_by():
    table, phone = duel(abilities=[SHIELD])
    table.next().use("b", "Sword", "a", by_hand=True).roll(die_shows(11))
    phone.pick("Let it go by")
    assert not table.offers and phone.intents.take_notices() == ["a lets it go by"]


def test_initiative_waits_for_the_player():
    table = Table(hero(stats={"initiative": 2}), foe(stats={"initiative": 0}))
    phone = Phone(table.game)
    table.submit(JoinFight(tokens=("a", "b")))
    (question,) = phone.values("question")
    phone.send("answer", question=question.id, faces=(9,))
    assert table.map.fight.slot_of("a").initiative == 11 and not phone.values("question")


def test_a_player_spends_fate_on_a_check_and_may_let_the_result_stand():
    own = hero(hp=20, attacks=[SWORD], stats={**SIXES_STATS, "fate": 3, "luck": 3})
    table = Table(own, foe(hp=20, stats=SIXES_STATS), rules="arianrhod")
    phone = Phone(table.game)
    phone.send("act", ability=phone.ability("Sword"), targets=(phone.alias("b"),))
    phone.pick("Add a die")
    (roll,) = phone.values("question")
    assert roll.dice == (6, 6, 6) and table["a"].stats["fate"] == 2
    phone.send("answer", question=roll.id, faces=(1, 2, 3))
    before = table.map
    assert [each.label for each in phone.values("question")[0].options][:2] == [
        "Keep this roll",
        "Roll again, for 1 Fate",
    ]
    assert phone.pick("Keep this").type == "done" and table.map is before and not phone.values("question")
    assert phone.intents.take_notices() == ["a keeps the roll"]


def test_replies_are_in_the_seats_language():
    table = Table(hero(), replace(foe(), name="Lich"), mask_names=True)
    phone = Phone(table.game)
    plan = phone.intent("plan", to=(2, 1))
    assert phone.reply_to(plan).objection == "Enemy is already there"
    with in_language("ja"):
        assert phone.reply_to(plan).objection == "そこには敵がいる"


def test_the_gms_window_hears_of_a_move_in_its_own_language():
    table, phone = duel()
    move, heard = phone.intent("move", to=(1, 2)), []
    table.document.listeners.append(lambda _patch: heard.append(language()))
    with in_language("ja"):
        phone.reply_to(move)
    assert set(heard) == {"en"} and table.document.undo_label == "Move a (by Hana)"


def test_the_gm_hears_of_a_locked_door_that_was_tried():
    _table, phone = duel(replace(wall("door", (1, 1), (1, 2), kind="door"), locked=True))
    assert phone.send("door", at=(1.0, 1.5), open=True).code == "locked"
    assert phone.intents.take_notices() == ["a tries a door, and finds it locked"]


def test_a_skill_of_the_set_up_is_offered_to_its_player():
    mend = ability(
        "Mend", trigger={"at": "round-start"}, target={"range": 20, "side": "ally"}, do=[{"heal": 3}]
    )
    own = hero(hp=20, abilities=[mend], stats=SIXES_STATS)
    table = (
        Table(own, hero("c", (1, 2), hp=20), foe(hp=20), rules="arianrhod")
        .type("c", "-5")
        .fight("a", "b", "c")
    )
    phone = Phone(table.game)
    assert [each.label for each in phone.values("question")[0].options] == [
        "Let it go by",
        "Mend on a",
        "Mend on c",
    ]
    assert phone.send("move", to=(3, 3)).type == "refused"
    assert phone.pick("Mend on c").type == "done" and table.hp("c") == 18 and not phone.values("question")


def play_a_turn(phone, rng):
    """Does things that the phone offers, and checks that what was previewed as possible is done."""
    x, y = phone.game.document.map.tokens[phone.token_ids[0]].at
    goal = x + rng.randint(-3, 3), y + rng.randint(-3, 3)
    plan = phone.send("plan", to=goal)
    if plan.type == "planned" and not plan.objection:
        yield phone.send("move", to=goal)
    others = phone.values("token")
    for shown in rng.sample(
        usable := [each for each in phone.values("ability") if each.aim != "passive"], min(4, len(usable))
    ):
        other, aim = rng.choice(others), {"ability": shown.id}
        if shown.aim == "creatures":
            aim["targets"] = getattr(phone.send("target", **aim), "candidates", ())[:1]
        elif shown.aim != "self":
            aim["at"] = other.at[0] + 0.5, other.at[1] + 1.5
        preview = phone.send("target", **aim)
        if preview.type == "targeted" and not preview.objection:
            yield phone.send("act", **aim)
    if options := [each for each in phone.values("turn")[0].options if not each.objection]:
        yield phone.send("act", option=rng.choice(options).id)
    target = (rng.choice(phone.values("token")).id,)
    for option in [each for each in phone.send("target", targets=target).options if not each.objection][:1]:
        yield phone.send("act", option=option.id, targets=target)


def answer_everything(game, phones, rng):
    """The players answer first, and then the GM presses Enter."""
    for _question in range(25):
        for phone in phones:
            for question in phone.values("question")[:1]:
                if question.options and (not question.is_roll or rng.random() < 0.3):
                    yield phone.send("answer", question=question.id, option=rng.choice(question.options).id)
                elif question.dice:
                    faces = tuple(rng.randint(1, sides) for sides in question.dice)
                    yield phone.send("answer", question=question.id, faces=rng.choice([faces, None]))
                else:
                    yield phone.send("answer", question=question.id, total=10)
        if any(phone.values("question") for phone in phones):
            continue
        if not (left := open_questions(game.document.referee)):
            return
        first = {"total": 10} if left[0].purpose else {"choice": next(iter(left[0].options))}
        game.submit(GM, AnswerQuestion(question=left[0].id, **first))


@pytest.mark.parametrize("name", ["drowned-chapel", "bell-foundry", "bellfen-causeway", "lantern-shrine"])
def test_phones_play_two_rounds_of_a_sample(name, request):
    map_ = open_map(request.config.rootpath / "maps" / f"{name}.masume").map
    game, rng = Game(Document(replace(map_, options=replace(map_.options, seed=1)))), Random(1)
    phones = [Phone(game, token.id) for token in map_.tokens.values() if token.side == "party"][:2]
    game.submit(GM, PrepareFight())
    replies = list(answer_everything(game, phones, rng))
    while (fight := game.document.map.fight).round < 3:
        for phone in (each for each in phones if fight.current and each.token_ids[0] in fight.current.tokens):
            for reply in play_a_turn(phone, rng):
                replies += [reply, *answer_everything(game, phones, rng)]
        game.submit(GM, EndTurn())
        replies += answer_everything(game, phones, rng)
    assert len(replies) > 10 and [each for each in replies if each.type != "done"] == []
    assert not unworded(game.document.map)


def test_an_escape_is_offered_only_against_whoever_holds_the_hero():
    table, phone = duel()

    def offered():
        names = {each.id: each.name for each in phone.values("ability")}
        return [names[each] for each in phone.send("target", targets=(phone.alias("b"),)).abilities]

    assert "Grapple" in offered() and "Escape a grapple" not in offered()
    table.give("a", "grappled", "b")
    assert "Escape a grapple" in offered()


def _plans_beside_the_fog(shape):
    """Returns the plan for every square of a map whose first four columns are known."""
    table = Table(hero(at=(0, 1), size="huge"), rows=" ".join(["." * 8] * 6), fog="manual")
    table.edit(lambda map_: with_revealed(add_shape(map_, shape), Rect(0, 0, 4, 6), True))
    phone = Phone(table.game)
    assert table.document.players_map.shapes
    return [phone.send("plan", to=square) for square in Rect(0, 0, 6, 6).squares()]


def test_how_a_building_runs_on_in_the_fog_changes_no_plan_of_a_creature_that_would_reach_into_it():
    plain, winged = (
        _plans_beside_the_fog(new_shape("roof", points, form="straight"))
        for points in ([(2, 4), (7, 4), (7, 6), (2, 6)], [(2, 4), (4, 4), (4, 0), (7, 0), (7, 6), (2, 6)])
    )
    assert plain == winged and {bool(each.objection) for each in plain} == {True, False}


def test_the_height_of_a_bank_in_the_fog_changes_no_cost_on_a_bridge():
    def plans(points):
        table = Table(hero(at=(0, 0)), rows=" ".join(["." * 8] * 6), fog="manual")
        obstacle = table.map.painted.obstacle.copy()
        obstacle[0, 2:4] = Obstacle.BRIDGE_FLAT_NS.along("ew")
        hill = new_shape("plateau", points, form="straight", level=1)
        table.edit(lambda map_: add_shape(map_.with_layer("obstacle", obstacle), hill))
        table.edit(lambda map_: with_revealed(map_, Rect(0, 0, 4, 6), True))
        return table.map.terrain.height[0, 4], Phone(table.game).send("plan", to=(3, 0))

    low, high = map(
        plans, ([(0, 3), (8, 3), (8, 6), (0, 6)], [(0, 3), (4, 3), (4, 0), (8, 0), (8, 6), (0, 6)])
    )
    assert (low[0], high[0]) == (0, 1) and low[1] == high[1] and low[1].label == "Move 15 ft"


DUELLING = ability("Duelling", effects=[{"type": "roll", "on": ["damage"], "plus": 2}])
EXTRA_ATTACK = ability("Extra Attack", action="action", do=[{"use": "weapon", "count": 2}])


def answer(phone, **given):
    (question,) = phone.values("question")
    return phone.send("answer", question=question.id, **given)


def hit_with_sword(phone):
    phone.send("act", ability=phone.ability("Sword"), targets=(phone.alias("b"),))
    answer(phone, faces=(15,))


@pytest.mark.parametrize(
    ("given", "line"),
    [({"faces": (5,)}, "Damage: 9\nd8 (5) + 2 = 7 slashing + 2 (Duelling)"), ({"total": 9}, "Damage: 9")],
)
def test_a_flat_bonus_is_in_the_prompt_and_the_roll_is_shown_until_it_is_applied(given, line):
    table, phone = duel(abilities=[DUELLING])
    hit_with_sword(phone)
    (question,) = phone.values("question")
    assert (question.text, question.totals) == ("Sword on b\n1d8+2 slashing + 2 (Duelling)", (5, 12))
    answer(phone, **given)
    assert phone.values("turn")[0].rolled == (line,)
    table.apply()
    assert (phone.values("turn")[0].rolled, table.hp("b")) == ((), 21)


@pytest.mark.parametrize(
    ("plus", "prompts", "total"),
    [
        ("2d6", ["Sword on b\n1d8+2 slashing", "Sword on b · Smite\n2d6"], 9),
        ("4", ["Sword on b\n1d8+2 slashing\nMasume then adds: + 4 (Smite)"], 9),
    ],
)
def test_what_a_skill_adds_to_damage_is_named_and_counted_once(plus, prompts, total):
    trigger = {"at": "hit", "by": "self", "forced": True}
    table, phone = duel(abilities=[ability("Smite", trigger=trigger, do=[{"alter": "damage", "plus": plus}])])
    hit_with_sword(phone)
    asked = phone.values("question")
    assert [each.text for each in asked] == prompts
    for question, called in zip(asked, (5, 4), strict=False):
        phone.send("answer", question=question.id, total=called)
    assert phone.values("turn")[0].rolled == (f"Damage: {total}\n5 + 4 (Smite)",)
    assert table.apply().hp("b") == 30 - total


@pytest.mark.parametrize(("total", "is_odd"), [(4, True), (5, False), (24, False), (25, True)])
def test_a_total_that_the_dice_cannot_give_stands_and_the_gm_is_told(total, is_odd):
    table, phone = duel()
    phone.send("act", ability=phone.ability("Sword"), targets=(phone.alias("b"),))
    assert phone.values("question")[0].totals == (5, 24)
    answer(phone, total=total)
    assert table.card.rolls[0].total == total
    notice = f"a gives {total} for a roll that can only come to between 5 and 24"
    assert phone.intents.take_notices() == ([notice] if is_odd else [])


def test_the_action_is_not_spent_until_the_last_of_its_attacks():
    table, phone = duel(abilities=[EXTRA_ATTACK])

    def after_an_attack():
        table.use("a", "Sword", "b").roll(die_shows(1))
        (turn,) = phone.values("turn")
        return turn.actions[0].label, turn.actions[0].left, turn.may_attack_again

    assert after_an_attack() == ("Attacks left: 1", 1, True)
    assert after_an_attack() == after_an_attack() == ("Action", 0, False)


def test_extra_attack_is_not_offered_against_a_friend():
    _table, phone = duel(hero("c", (1, 2), hp=9), abilities=[EXTRA_ATTACK])
    offered = [phone.send("target", targets=(phone.alias(each),)).abilities for each in "bc"]
    assert [phone.ability("Extra Attack") in each for each in offered] == [True, False]


def test_a_check_of_any_skill_is_not_summed_up_as_the_first():
    assert next(each for each in duel()[1].values("ability") if each.name == "Ability check").summary == ""


def test_covering_says_what_it_does_and_that_it_was_done():
    fighter = {"hp": 20, "stats": SIXES_STATS}
    table = TwoD6Table(hero(**fighter), hero("c", (1, 2), **fighter), foe(**fighter), rules="arianrhod")
    table.submit(read_action({"do": "start", "order": ["b", "a", "c"]}))
    table.strike(65, 12, attacker="b", target="c")
    phone = Phone(table.game)
    assert phone.values("question")[0].options[1].text == "Takes the damage in the other’s place"
    phone.pick("a covers")
    assert phone.values("log")[-1].text == "a takes the damage for c"


def test_the_aim_says_which_allies_a_trait_will_spare_and_so_does_the_gms_card():
    trigger = {"at": "declared", "by": "self", "to": "ally", "when": ["area"], "forced": True}
    sculpt = ability("Sculpt", trigger=trigger, do=[{"alter": "spare", "plus": "{spell-level}"}])
    allies = hero("c", (6, 3), hp=9), hero("d", (5, 4), hp=9)
    table, phone = duel(*allies, abilities=[BURST, sculpt], stats={"slot-1": 1})
    aim = {"ability": phone.ability("Burst"), "at": (6, 4)}
    assert phone.send("target", **aim).notes == ("c: Spared by Sculpt", "d: An ally is caught in it")
    phone.send("act", **aim)
    outcomes = [(each.token, *map(table.say, each.outcomes)) for each in table.card.parts[0].targets]
    assert outcomes == [("c", "Spared by Sculpt"), ("d",)]


def test_a_player_who_has_nothing_for_the_set_up_is_told_that_it_is_on():
    haste = ability("Haste", trigger={"at": "round-start"}, target="self", do=[{"heal": "3"}])
    table = Table(hero(), hero("c", (3, 1), abilities=[haste]), foe(), rules="arianrhod")
    table.submit(read_action({"do": "start", "order": ["a", "c", "b"]}))
    assert Phone(table.game).values("order")[0].turn_title == "Set-up"
