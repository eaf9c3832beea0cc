"""What a player does with one thumb."""

import pytest
from playwright.sync_api import expect

from masume.core.editing.document import Document
from masume.core.game.action_types import read_action
from masume.core.game.game import Game
from support.game import SIXES_STATS
from support.lasting import ability
from support.sketch import wall
from support.srd_table import CASTER, shipped
from support.storeys import house
from support.table import SWORD, Table, foe, hero

SPELLS = ("Burning Hands", "Magic Missile", "Shield")


@pytest.fixture
def play():
    spells = [shipped(name) for name in SPELLS]
    aria = hero("a", (3, 3), name="Aria", hp=50, stats=CASTER, abilities=spells, attacks=[SWORD])
    orc = foe("b", (4, 3), name="Orc", hp=50, stats={"ac": 12, "dex": -20}, attacks=[SWORD])
    return Table(aria, orc, foe("c", (6, 5), name="Wolf", hp=50), style="symbols").fight("a", "b", "c")


@pytest.fixture
def table(serve, play):
    return serve(play.game)


@pytest.fixture
def phone(table, device):
    return device(table).join("Hana", "a")


def test_one_finger_pans_two_pinch_and_neither_plans_a_move(phone):
    left, top, width, _height = phone.view
    phone.touch([(200, 400)], [(164, 400)], [(128, 400)])
    assert phone.view[:3] == pytest.approx([left + 2, top, width])
    phone.touch([(170, 400), (230, 400)], [(155, 400), (245, 400)], [(140, 400), (260, 400)])
    assert phone.view[2] == pytest.approx(width / 2)
    expect(phone.dock).to_contain_text("Your turn")


def test_holding_a_finger_pings_for_everyone_and_so_does_the_button(phone, table):
    pings = []
    table.host.pinged.connect(lambda spot, _floor: pings.append(tuple(map(int, spot))))
    phone.touch([phone.pixel_of((5.5, 1.5))], hold_ms=800)
    phone.page.get_by_role("button", name="Point at the map").tap()
    phone.tap_square((2, 5))
    phone.wait_until(lambda: len(pings) == 2)
    assert pings == [(5, 1), (2, 5)]
    expect(phone.dock).to_contain_text("Your turn")


def test_a_plan_names_whom_it_provokes_and_one_too_long_cannot_be_made(phone, play):
    phone.tap_square((0, 3))
    expect(phone.dock).to_contain_text("Provokes an attack from Orc")
    phone.press("Go via here")
    phone.tap_square((0, 7))
    expect(phone.button("Move 35 ft")).to_be_enabled()
    play.submit(read_action({"do": "spend", "token": "a", "action": "action"}))
    expect(phone.button("Move 35 ft")).to_be_disabled()


def test_a_double_tap_on_cancel_or_move_does_not_end_the_turn(phone, play):
    phone.tap_square((3, 4))
    expect(phone.button("Move 5 ft")).to_be_enabled()
    expect(phone.page.locator(".holding-off")).to_have_count(0)
    for _tap in range(2):
        phone.page.touchscreen.tap(350, 810)
        phone.page.wait_for_timeout(80)
    expect(phone.button("End turn")).to_be_enabled()
    assert (play["a"].at, play.turn) == ((3, 4), (1, "a"))
    phone.press("End turn")
    phone.says("Orc’s turn")


def test_a_move_waits_for_the_gms_approval_and_a_refusal_is_shown(phone, table, play):
    table.host.approve_moves(True)
    phone.tap_square((3, 4))
    phone.press("Move 5 ft")
    phone.says("Your move waits for the GM.")
    (request,) = table.host.move_requests
    table.host.decide(request.id, False)
    phone.says("The GM has turned that move down.")
    assert play["a"].at == (3, 3)


def test_a_door_beside_the_character_is_worked_by_its_button_or_by_a_tap(serve, device, play):
    play.put(wall("door", (3, 3), (3, 4), kind="door"))
    phone = device(serve(play.game)).join("Hana", "a")
    phone.press("Open the door")
    expect(phone.button("Shut the door")).to_be_visible()
    assert play.map.walls["door"].open
    phone.page.touchscreen.tap(*phone.pixel_of((2.9, 3.5)))
    expect(phone.button("Cancel")).to_be_visible()
    phone.press("Shut the door")
    phone.wait_until(lambda: not play.map.walls["door"].open)


def test_a_player_with_two_characters_is_handed_the_one_whose_turn_it_is(table, device, play):
    play.put(hero("d", (1, 1), name="Borin", hp=9)).submit(read_action({"do": "end-fight"})).fight(
        "a", "d", "b"
    )
    phone = device(table).join("Hana", "a", "d")
    phone.press("End turn")
    expect(phone.page.locator(".identity")).to_contain_text("Borin")
    phone.says("Your turn")
    phone.page.get_by_role("button", name="Play Aria").tap()
    phone.says("Borin’s turn")


def test_an_attack_takes_a_real_die_and_then_a_total(phone, play):
    phone.tap_square((4, 3))
    phone.press("Sword", "Sword", "Enter my dice", "17", "Send 17")
    phone.press("Enter a total", "1", "9", "Erase", "0", "Send 10")
    phone.wait_until(lambda: play.card.amounts[0].total == 10)
    play.apply()
    assert play.hp("b") == 40
    expect(phone.page.locator("#news .total").last).to_have_text("10")


def test_a_foe_out_of_reach_is_walked_up_to(phone, play):
    phone.tap_square((6, 5))
    phone.press("Move first")
    phone.press("ft → Sword")
    phone.says("Sword on Wolf")
    assert play["a"].at == (5, 4)


def test_a_move_can_begin_with_the_manoeuvre_that_makes_it_safe(phone, play):
    phone.tap_square((1, 3))
    phone.press("Avoid it: Disengage", "Disengage → Move 10 ft")
    phone.wait_until(lambda: play["a"].at == (1, 3))
    assert not play.map.questions


def test_stairs_to_an_unseen_floor_take_one_move(serve, device):
    game = Game(Document(house(fog="sight").put(hero(at=(8, 3)))))
    phone = device(serve(game)).join("Hana", "a")
    phone.tap_square((10, 3))
    phone.press("Go up", "→ Go up")
    phone.wait_until(lambda: game.document.map.tokens["a"].floor == 1)


def test_fate_is_not_spent_where_the_roll_button_was(serve, device):
    own = hero(hp=20, attacks=[SWORD], stats={**SIXES_STATS, "fate": 3, "luck": 3})
    play = Table(own, foe(hp=20, stats=SIXES_STATS), rules="arianrhod", style="symbols")
    phone = device(serve(play.game)).join("Hana", "a")
    expect(phone.page.locator("#header")).to_contain_text("Fate 3")
    play.use("a", "Sword", "b")
    expect(phone.button("Roll for me")).to_be_enabled()
    roll = phone.button("Roll for me").bounding_box()
    phone.press("Roll for me")
    expect(phone.button("Roll again")).to_be_enabled()
    again = phone.button("Roll again").bounding_box()
    assert again["y"] + again["height"] < roll["y"]
    phone.press("Roll again")
    expect(phone.page.locator("#header")).to_contain_text("Fate 2")


def test_a_skill_of_the_set_up_is_picked_before_its_target(serve, device):
    haste = ability("Haste", trigger={"at": "round-start"}, target={"range": 20}, do=[{"heal": "3"}])
    play = Table(hero(abilities=[haste]), hero("c", (3, 1), name="Borin", hp=9), foe(), rules="arianrhod")
    phone = device(serve(play.game)).join("Hana", "a")
    play.submit(read_action({"do": "start", "order": ["a", "c", "b"]}))
    expect(phone.dock.locator(".entry")).to_have_count(1)
    phone.press("Haste…", "Haste on Borin")
    phone.wait_until(lambda: play.map.fight.acted_between)


def test_the_keys_take_nothing_while_a_roll_is_on_its_way(table, device, play):
    phone = device(table)
    sockets = phone.watch_sockets()
    phone.join("Hana", "a")
    play.use("a", "Sword", "b")
    phone.press("Enter my dice", "17")
    sockets.swallow("sent")
    phone.press("Send 17")
    expect(phone.button("Sending…")).to_be_disabled()
    phone.button("3").tap(force=True)
    expect(phone.button("17")).to_have_attribute("aria-pressed", "true")


def test_a_reply_that_is_slow_is_waited_for_and_a_new_question_can_still_be_answered(table, device, play):
    phone = device(table)
    sockets = phone.watch_sockets()
    phone.join("Hana", "a")
    sockets.swallow("sent")
    phone.press("End turn")
    phone.says("Waiting for the GM")
    expect(phone.button("End turn")).to_be_disabled()
    sockets.swallow(None)
    play.submit(read_action({"do": "ask-for-saves", "token": "a", "ability": "dex"}))
    phone.press("Enter a total", "9", "Send 9")
    phone.says("Your turn")
    phone.says("Waiting for the GM")


def test_an_impossible_total_is_questioned_and_the_weapon_stays_chosen_for_a_second_attack(phone, play):
    twice = ability("Extra Attack", action="action", do=[{"use": "weapon", "count": 2}])
    play.edit_sheet("a", abilities=[twice, SWORD])
    phone.says("Your turn")
    phone.tap_square((4, 3))
    phone.press("Sword", "Sword", "Enter a total", "3", "0")
    phone.says("It can be 5 to 24")
    phone.press("Send 30 anyway")
    phone.says("Damage roll")
    phone.press("7", "Send 7")
    phone.says("Damage: 7")
    play.apply()
    phone.says("Attacks left: 1")
    phone.press("Attack again: Sword", "Sword")
    phone.says("Sword on Orc")


def test_a_turn_that_was_put_off_is_taken_from_the_dock(phone, play):
    phone.press("Actions", "Delay", "Delay")
    phone.says("Orc’s turn")
    phone.press("Act now")
    expect(phone.button("Cancel")).to_be_visible()
    phone.press("Act now")
    phone.says("Your turn")


def test_the_header_is_that_of_the_character_who_is_asked(table, device, play):
    play.put(hero("d", (1, 1), name="Borin", hp=9, stats={"dex": 1}))
    phone = device(table).join("Hana", "a", "d")
    play.submit(read_action({"do": "ask-for-saves", "token": "d", "ability": "dex"}))
    expect(phone.page.locator(".identity")).to_contain_text("Borin")
    phone.press("Roll for me")
    expect(phone.page.locator(".identity")).to_contain_text("Aria")


def test_a_fallen_hero_is_not_told_to_move(phone, play):
    play.type("a", "-50")
    phone.says("Unconscious")
    expect(phone.dock).not_to_contain_text("Tap a square")
    expect(phone.dock.locator(".primary")).to_have_text("End turn")


def test_large_dice_are_typed_in_digits(phone, play):
    play.edit_sheet("a", abilities=[ability("Surge", target={"range": 60}, do=[{"damage": "4d100"}])])
    play.use("a", "Surge", "b")
    phone.press("Enter my dice")
    keys = phone.dock.locator(".keys")
    for key in ["4", "2", "7", "Next die", "0", "0", "0", "5"]:
        keys.get_by_role("button", name=key).tap()
    expect(phone.dock.locator(".die")).to_have_text(["42", "7", "100", "5"])
    phone.press("Send")
    phone.wait_until(lambda: play.card.amounts[0].total == 154)


def test_the_round_stays_in_view_in_a_long_order(phone, play):
    many = [foe(f"m{number}", (number, 7)) for number in range(12)]
    play.put(*many).submit(read_action({"do": "end-fight"})).fight("a", *(each.id for each in many)).next(12)
    phone.says("m11’s turn")
    assert phone.page.locator("#order").evaluate("order => order.scrollLeft") > 0
    assert phone.page.locator(".round-number").bounding_box()["x"] == 0


def test_darts_are_shared_among_targets_at_a_higher_level(phone, play):
    phone.press("Actions", "Magic Missile")
    phone.dock.locator(".choices").first.get_by_role("button").nth(1).tap()
    phone.says("Targets: 0 of 4")
    phone.press("Orc", "Orc", "Orc", "Wolf", "Magic Missile")
    phone.wait_until(lambda: play.uses)
    assert (play.uses[0].targets, play.uses[0].level) == (("b", "b", "b", "c"), 2)


def test_an_area_is_aimed_by_a_tap_and_several_dice_can_be_corrected(phone, play):
    phone.press("Actions", "Burning Hands")
    expect(phone.button("Tap the map to aim")).to_be_disabled()
    phone.tap_square((5, 3))
    phone.press("Burning Hands", "Enter my dice")
    keys = phone.dock.locator(".keys")
    for face in "651":
        keys.get_by_text(face).tap()
    phone.dock.locator(".die").first.tap()
    keys.get_by_text("2").tap()
    phone.press("Send")
    phone.wait_until(lambda: play.card.amounts[0].total == 8)
    play.apply()
    assert (play.hp("b"), play.hp("c")) == (42, 50)


def test_a_question_closes_the_sheet_and_goes_when_the_gm_answers_it(phone, play):
    phone.press("Sheet")
    play.submit(read_action({"do": "ask-for-saves", "token": "a", "ability": "dex"}))
    expect(phone.button("Roll for me")).to_be_visible()
    (question,) = play.map.questions
    play.submit(read_action({"do": "answer-save", "question": question, "total": 12}))
    phone.says("Your turn")


@pytest.mark.parametrize(("language", "size"), [("en", (390, 844)), ("ja", (320, 568)), ("ja", (844, 390))])
def test_every_screen_fits_a_thumb_and_the_screen(table, device, play, language, size):
    phone = device(table, language=language, size=size).join("Hana", "a")
    tools, tabs = phone.dock.locator(".tool"), phone.panel.locator(".panel-foot button")
    steps = [
        tools.first,
        tabs.nth(1),
        tabs.nth(2),
        phone.panel.locator(".entry").filter(has_text="Sword"),
        phone.dock.locator(".choices button").first,
        phone.dock.locator(".primary"),
        phone.dock.locator(".choices button").first,
        phone.dock.locator(".choices button").last,
    ]
    for step in steps:
        step.tap()
        assert phone.awkward_parts() == []
        for keys in phone.dock.locator(".keys").all():
            expect(keys).to_be_in_viewport(ratio=1)
    expect(phone.dock.locator(".typed")).to_be_visible()
