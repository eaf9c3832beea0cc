"""How a browser comes to its seat, keeps it and loses it."""

import pytest
from playwright.sync_api import expect

from support.table import Table, foe, hero

MARKUP = "<img src=x><b>{name}</b>"
GOLD_PIXELS = """() => {
    const canvas = document.getElementById("board");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Uint32Array(data.buffer).filter((pixel) => pixel === 0xff5ab8e8).length;
}"""


@pytest.fixture
def play():
    return Table(hero("a", (3, 3), name="Aria", hp=20), foe("b", (5, 5), name=MARKUP), style="symbols")


@pytest.fixture
def table(serve, play):
    return serve(play.game)


def test_without_a_good_invitation_the_page_says_to_scan_and_a_scan_then_works(table, device):
    phone = device(table)
    address = table.url.partition("#")[0]
    phone.page.goto(address)
    phone.says("Scan the GM’s code")
    phone.page.goto(f"{address}#stale")
    phone.page.get_by_role("textbox").fill("Hana")
    phone.press("Join")
    phone.says("This invitation has run out")
    assert table.host.seats.waiting == []
    phone.join("Hana", "a").says("Aria")


def test_names_stay_text(table, device, play):
    play.fight("b", "a")
    phone = device(table).knock(MARKUP)
    phone.says(f"You have asked to join as {MARKUP}.")
    assert "Aria" not in phone.page.content()
    table.host.admit(phone.seat.id, ["a"])
    phone.says(f"{MARKUP}’s turn")
    assert phone.page.locator("img[src=x]").count() == 0


def test_a_reload_and_a_lost_connection_both_come_back_to_the_seat(table, device, play):
    phone = device(table)
    sockets = phone.watch_sockets()
    phone.join("Hana", "a").page.reload()
    phone.says("Aria")

    sockets.cut()
    phone.says("Connection lost")
    play.type("a", "-7")
    sockets.mend()
    phone.says("13")
    expect(phone.page.locator("#offline")).to_be_hidden()
    assert [seat.name for seat in table.host.seats] == ["Hana"]


@pytest.mark.parametrize("lost", ["sent", "received"])
def test_a_move_that_a_dead_socket_swallowed_is_made_once_on_waking(table, device, play, lost):
    play.fight("a", "b")
    phone = device(table)
    sockets = phone.watch_sockets()
    phone.join("Hana", "a").tap_square((5, 3))
    expect(phone.button("Move 10 ft")).to_be_enabled()
    sockets.swallow(lost)
    phone.press("Move 10 ft")
    expect(phone.button("Sending…")).to_be_disabled()
    phone.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(phone.dock).to_contain_text("20 ft")
    expect(phone.button("End turn")).to_be_enabled()
    assert play["a"].at == (5, 3)


def test_a_socket_that_falls_silent_is_replaced(table, device, play):
    phone = device(table)
    phone.page.clock.install()
    sockets = phone.watch_sockets()
    phone.join("Hana", "a")
    sockets.swallow("received")
    play.type("a", "-7")
    phone.page.clock.fast_forward(12_000)
    phone.says("13")


def test_a_removed_phone_keeps_nothing_of_the_game_and_may_ask_again(table, device):
    phone = device(table).join("Hana", "a")
    table.host.remove(phone.seat.id)
    phone.says("The GM has removed this device.")
    assert "Aria" not in phone.page.content()
    assert list(table.host.seats) == []
    phone.press("Ask again")
    phone.says("Waiting for the GM")


def test_a_second_tab_takes_the_seat_and_the_first_can_take_it_back(table, device):
    phone = device(table).join("Hana", "a")
    other = phone.context.new_page()
    other.goto(table.url)
    phone.says("Your seat is in another tab")
    phone.press("Play here")
    expect(other.locator("#cover")).to_contain_text("Your seat is in another tab")
    expect(phone.cover).to_be_hidden()


def test_each_phone_has_its_own_language_and_remembers_a_change(table, device, play):
    play.fight("a", "b").give("a", "poisoned")
    english, japanese = device(table).join("Hana", "a"), device(table, language="ja-JP").join("ミカ", "a")
    expect(japanese.dock).to_contain_text("あなたのターン")
    expect(japanese.dock).to_contain_text("毒")
    expect(english.dock).to_contain_text("Poisoned")
    japanese.page.get_by_role("button", name="English").tap()
    expect(japanese.dock).to_contain_text("Poisoned")
    japanese.page.reload()
    expect(japanese.dock).to_contain_text("Your turn")


def test_pause_and_blackout_reach_the_phone_and_end(table, device, play):
    play.fight("a", "b")
    phone = device(table).join("Hana", "a")
    table.host.pause(True)
    phone.says("The GM has paused play")
    table.host.pause(False)
    expect(phone.button("End turn")).to_be_enabled()
    table.board.black_out(True)
    phone.says("Eyes on the GM")
    assert "Aria" not in phone.page.content()
    table.board.black_out(False)
    expect(phone.cover).to_be_hidden()
    phone.wait_until(lambda: max(phone.colour_at(phone.pixel_of((4.5, 2.5)))) > 60)


def test_a_board_shows_its_code_then_the_map_and_pings_and_goes_black_in_a_blackout(table, device):
    board = device(table, size=(960, 540))
    board.page.goto(table.board_url)
    board.says("Waiting for the GM")
    (seat,) = table.host.seats.waiting
    board.says(seat.code)
    table.host.admit(seat.id)
    expect(board.cover).to_be_hidden()
    board.wait_until(lambda: max(board.colour_at((600, 200))) > 60)
    player, before = table.join("Hana", ["a"]), board.page.evaluate(GOLD_PIXELS)
    ping = {"type": "ping", "at": [9.5, 4.5]}
    board.wait_until(lambda: player.send(ping) or board.page.evaluate(GOLD_PIXELS) > before + 100)
    table.board.black_out(True)
    board.wait_until(lambda: board.colour_at((600, 200)) == (0, 0, 0))


def test_the_farewell_keeps_its_logo_though_nothing_more_can_be_fetched(table, device):
    phone = device(table).join("Hana", "a")
    phone.page.route("**/icon.svg", lambda route: route.abort())
    table.host.remove(phone.seat.id)
    phone.says("The GM has removed this device.")
    assert phone.cover.locator("img").evaluate("logo => logo.complete && logo.naturalWidth > 0")
