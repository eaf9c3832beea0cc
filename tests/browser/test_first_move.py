"""The shortest whole path, which is the only browser test of the first tier."""

from playwright.sync_api import expect

from support.table import Table, hero


def test_a_player_joins_sees_the_ground_and_moves_by_touch(serve, device):
    play = Table(hero("a", (3, 3), name="Aria", hp=20), style="symbols")
    phone = device(serve(play.game)).join("Hana", "a")
    assert phone.page.evaluate("isSecureContext") is False
    assert "#" not in phone.page.url
    expect(phone.page.locator("#header")).to_contain_text("Aria")
    phone.wait_until(lambda: max(phone.colour_at(phone.pixel_of((5.5, 5.5)))) > 60)

    phone.tap_square((6, 3))
    expect(phone.button("Move 15 ft")).to_be_enabled()
    assert play["a"].at == (3, 3)
    phone.press("Move 15 ft")
    phone.wait_until(lambda: play["a"].at == (6, 3))
