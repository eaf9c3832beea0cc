from masume.core.model.map import Map, in_order
from support.driver import mid


def test_each_hint_gives_way_once_it_has_been_followed(gm):
    tour = gm.window.tour
    assert not tour.isVisible()
    gm.window.commands["tour"].trigger()
    assert tour.isVisible() and tour.text.text().startswith("Drag one of the party")
    hero = next(token for token in in_order(gm.map.tokens) if token.side == "party")
    foe = next(token for token in in_order(gm.map.tokens) if token.name == "Ogre")
    gm.drag(mid(*hero.at), mid(hero.at[0] + 1, hero.at[1]))
    assert tour.step == 1
    gm.hover(mid(*foe.at))
    gm.keys("Return")
    assert tour.step == 2
    gm.push("Start fight")
    gm.push("Begin")
    assert tour.step == 3
    gm.keys("F5")
    assert tour.step == 4
    gm.push("Done", tour)
    assert not tour.isVisible()


def test_the_hints_can_be_skipped_and_dismissed(gm):
    gm.window.commands["tour"].trigger()
    gm.push("Next", gm.window.tour)
    assert gm.window.tour.step == 1
    gm.push("Dismiss the hints")
    assert not gm.window.tour.isVisible()


def test_the_hints_show_only_in_play_on_the_map_that_they_began_on(gm):
    gm.window.commands["tour"].trigger()
    tour, sample = gm.window.tour, gm.workspace.tab
    gm.keys("Ctrl+1")
    assert not tour.isVisible()
    gm.open(Map.blank(4, 4))
    assert not tour.isVisible()
    gm.workspace.switch_to(sample)
    assert tour.isVisible()
