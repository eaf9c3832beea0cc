"""What a phone shows while newly seen ground is on its way."""

import threading

from masume.core.model.grid import Rect
from masume.core.vision.explored import with_revealed
from masume.gui.table.picture_steps import PictureDrawing
from support.table import Table, foe, hero

PLAIN_GROUND = (0x5F, 0x5D, 0x50)


def test_a_creature_stands_on_a_plain_colour_and_then_on_a_draft_until_sharp_ground_comes(
    serve, device, monkeypatch
):
    play = Table(hero("a", (3, 3), name="Aria"), foe("b", (6, 3), name="Orc"), fog="manual")
    play.document.do("Reveal", lambda map_: with_revealed(map_, Rect(0, 0, 5, 8), True))
    table = serve(play.game)
    phone, held = device(table).join("Hana", "a"), []
    may_sharpen, draw_sharp = threading.Event(), PictureDrawing._ground

    def colour(spot):
        return phone.colour_at(phone.pixel_of(spot))

    def is_grass(spot):
        _red, green, blue = colour(spot)
        return green > blue + 30

    def release_pictures():
        while held:
            held.pop().continue_()

    def draw_sharp_later(*arguments):
        may_sharpen.wait(60)
        return draw_sharp(*arguments)

    phone.wait_until(lambda: is_grass((1.5, 1.5)) and not table.host.busy)
    monkeypatch.setattr(PictureDrawing, "_ground", draw_sharp_later)
    phone.page.route("**/pictures/*", lambda route: held.append(route))
    play.document.do("Reveal", lambda map_: with_revealed(map_, Rect(0, 0, 8, 8), True))
    phone.wait_until(lambda: colour((7.2, 3.5)) == PLAIN_GROUND)
    assert max(colour((7.5, 6.5))) < 16 and is_grass((1.5, 1.5))

    phone.wait_until(lambda: len(held) >= 3)
    release_pictures()
    phone.wait_until(lambda: is_grass((7.5, 6.5)) and is_grass((7.2, 3.5)))
    drafted = phone.page.screenshot()

    may_sharpen.set()
    phone.wait_until(lambda: held and not table.host.busy)
    assert is_grass((7.5, 6.5))
    release_pictures()
    phone.wait_until(lambda: phone.page.screenshot() != drafted)
