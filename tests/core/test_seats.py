"""Devices, their passes, the tokens that they are given, and the table's address."""

from dataclasses import replace
from random import Random

import pytest

from masume.core.editing.document import Document
from masume.core.errors import Refusal
from masume.core.table.invitation import Invitation, read_address
from masume.core.table.seats import MAX_DEVICES, MAX_WAITING, Seats
from support.scenes import scene, token


def knock(seats, name="Hana", role="player"):
    seat = seats.knock(role, name, "en", seats.secret if role == "player" else "")
    seat.connected = True
    return seat


def refusal_code(call, *arguments):
    with pytest.raises(Refusal) as caught:
        call(*arguments)
    return caught.value.code


def named(token_id, name, x=0, side="party", **more):
    return {**token(token_id, x, 0, side, **more), "name": name}


def seated(*tokens, given=("t1",)):
    seats, document = Seats(Random(0)), Document(scene(*tokens))
    seats.follow(document)
    document.settled_listeners.append(lambda _patch: seats.follow(document))
    return seats, seats.admit(knock(seats).id, given), document


def without(token_id):
    return lambda map_: replace(map_, tokens={k: v for k, v in map_.tokens.items() if k != token_id})


def test_secrets_and_passes_have_128_bits_and_differ():
    seats = Seats(Random(0))
    first, passes = seats.secret, [knock(seats).device_pass for _number in range(3)]
    seats.renew_secret()
    secrets = {first, seats.secret, *passes}
    assert len(secrets) == 5 and {len(bytes.fromhex(each)) for each in secrets} == {16}


@pytest.mark.parametrize("secret", ["", "0" * 32, "ひみつ", "\ud800"])
def test_a_player_needs_the_secret(secret):
    seats = Seats(Random(0))
    assert refusal_code(seats.knock, "player", "Hana", "en", secret) == "bad-invitation"
    assert not list(seats) and seats.with_pass(secret, "player") is None


def test_a_boards_pass_is_no_players_pass_and_a_board_takes_no_character():
    seats, _seat, _document = seated(named("t1", "Aria"))
    board = knock(seats, "Admit me as the GM", "board")
    assert board.name == "Board" and seats.with_pass(board.device_pass, "player") is None
    assert refusal_code(seats.admit, board.id, ["t1"]) == "not-permitted" and not board.admitted


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("  Hana\n\tSato ", "Hana Sato"),
        ("\u202eanaH\x1b[2J", "anaH[2J"),
        ("\u200b", "Player"),
        ("<b>花</b>", "<b>花</b>"),
        ("x" * 40, "x" * 23 + "…"),
    ],
)
def test_a_name_is_one_short_line_of_text(typed, shown):
    assert knock(Seats(Random(0)), typed).name == shown


def test_a_second_device_cannot_pass_for_the_first():
    seats = Seats(Random(0))
    assert [knock(seats).name for _number in range(3)] == ["Hana", "Hana (2)", "Hana (3)"]


def test_the_waiting_list_is_bounded_and_boards_cannot_fill_it():
    seats = Seats(Random(0))
    for role in ("board", "player"):
        waiting = [knock(seats, role=role) for _number in range(MAX_WAITING[role])]
        assert refusal_code(knock, seats, "Late", role) == "full"
    waiting[3].connected = False
    assert knock(seats, "Late") in seats.waiting and waiting[3] not in seats.waiting


def test_sixteen_devices_are_admitted_and_no_more():
    seats = Seats(Random(0))
    for _number in range(MAX_DEVICES):
        last = seats.admit(knock(seats).id)
    late = knock(seats)
    assert MAX_DEVICES == 16 and refusal_code(seats.admit, late.id) == "full"
    seats.admit(last.id)
    seats.remove(last.id)
    assert seats.admit(late.id).admitted and seats.with_pass(last.device_pass, "player") is None


def test_a_mistyped_token_admits_nobody():
    seats, _seat, _document = seated(named("t1", "Aria"))
    late = knock(seats)
    assert refusal_code(seats.admit, late.id, ["t1", "t9"]) == "no-token" and not late.admitted


def test_a_character_is_kept_through_a_new_name_and_through_a_removal_that_is_undone():
    _seats, seat, document = seated(named("t1", "Aria"))
    document.do("Rename", lambda map_: map_.put(replace(map_.tokens["t1"], name="Aria the Bold")))
    assert seat.token_ids == ("t1",)
    document.do("Remove", without("t1"))
    assert seat.token_ids == ()
    document.undo()
    assert seat.token_ids == ("t1",)


@pytest.mark.parametrize("side", ["party", "enemy"])
def test_a_newcomer_that_takes_a_dead_tokens_id_is_not_the_players(side):
    _seats, seat, document = seated(named("t1", "Wolf", side=side))
    wolf = document.map.tokens["t1"]
    document.do("Remove", without("t1"))
    document.do("Add", lambda map_: map_.put(replace(wolf, side="enemy", at=(5, 5))))
    assert seat.token_ids == ()


def test_on_another_map_a_seat_has_its_character_and_never_the_creature_with_its_id():
    seats, seat, first = seated(named("t1", "Aria"), named("t2", "Imp", 1, "enemy"), given=("t1", "t2"))
    strangers = named("t1", "Lich", 0, "enemy"), named("t2", "Imp", 1, "enemy")
    doubles = named("t4", "Aria", 3, "enemy"), named("t5", "Aria", 4, hidden=True)
    seats.follow(second := Document(scene(*strangers, named("t3", "Aria", 2), *doubles)))
    assert seat.token_ids == ("t3",) and seats.owner_of("t3") is seat and second
    seats.follow(None)
    assert seat.token_ids == ()
    seats.follow(first)
    assert seat.token_ids == ("t1", "t2")


def test_two_players_whose_characters_share_a_name_keep_one_each():
    seats, first, _document = seated(named("t1", "Wolf"), named("t2", "Wolf", 1))
    second = seats.admit(knock(seats).id, ["t2"])
    seats.follow(Document(scene(named("t7", "Wolf"), named("t8", "Wolf", 1))))
    assert (first.token_ids, second.token_ids) == (("t7",), ("t8",))


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("192.168.1.5", ("192.168.1.5", None)),
        (" 127.0.0.1:0 ", ("127.0.0.1", 0)),
        ("LocalHost:8000", ("127.0.0.1", 8000)),
    ],
)
def test_an_address_is_read(text, address):
    assert read_address(text) == address


@pytest.mark.parametrize(
    "text",
    [
        "",
        "0",
        "0.0.0.0",
        "::",
        ":80",
        "224.0.0.1",
        "255.255.255.255",
        "table.test",
        "10.0.0.1:",
        "10.0.0.1:65536",
    ],
)
def test_what_is_not_one_address_is_refused(text):
    assert refusal_code(read_address, text) == "bad-address"


def test_the_secret_is_only_in_the_fragment_of_the_phones_link():
    invitation = Invitation("10.0.0.2", 8737, "abc")
    assert (invitation.url, invitation.board_url) == ("http://10.0.0.2:8737/#abc", "http://10.0.0.2:8737/tv")
    assert "abc" not in repr(invitation) and replace(invitation, port=80).address == "10.0.0.2"
