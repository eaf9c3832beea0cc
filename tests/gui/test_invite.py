"""The GM invites phones from the window, admits them and runs the table. All of it is on loopback."""

import socket
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
import segno
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtNetwork import QNetworkInterface
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QPushButton, QToolButton
from shiboken6 import isValid

from masume.core.editing.floors.arrange import add_floor
from masume.core.game.script import answer_line
from masume.core.model.map import Map
from masume.gui.play.order_list import OrderList
from masume.gui.render.export import to_pillow
from masume.gui.settings import Settings
from masume.gui.table import addresses, hosting
from masume.gui.table.addresses import LOOPBACK, LocalAddress, adapter_kind, ranked, usual_address
from masume.gui.table.host import TableHost
from support.clipping import clipped
from support.driver import LEFT, NONE, RIGHT, mid
from support.phones import ServedTable
from support.sketch import wall
from support.table import foe, hero

NO_BUTTON = Qt.MouseButton.NoButton
WIFI, WIRED = LocalAddress("192.168.1.5", "wifi", "wlan0"), LocalAddress("10.0.0.7", "wired", "eth0")
VPN, PUBLIC = LocalAddress("10.8.0.2", "virtual", "tun0"), LocalAddress("203.0.113.9", "wired", "eth1")


def room(name="Crypt", fog_chosen=True):
    map_ = Map.blank(8, 6).put(
        hero("a", (1, 1), name="Aria"),
        hero("b", (1, 3), name="Borin", stats={"initiative": 2}),
        foe("c", (6, 4)),
    )
    return replace(map_, name=name, options=replace(map_.options, style="symbols", fog_chosen=fog_chosen))


@pytest.fixture
def any_port(monkeypatch):
    """Keeps a test off the usual port, which another program or another test may hold."""
    open_on = TableHost.open
    monkeypatch.setattr(TableHost, "open", lambda host, ip, port=0: open_on(host, ip, port))


@pytest.fixture
def table(gm, any_port):
    gm.open(room()).keys("F9")
    served = ServedTable(gm.window.phones.hosting.host)
    yield served
    served.close()


def dialog_of(gm):
    return gm.window.phones.hosting.dialog


def texts(widget):
    QApplication.processEvents()
    return "\n".join(each.text() for each in widget.findChildren(QLabel) if each.isVisible())


def put_away(gm):
    gm.push("Done", dialog_of(gm))
    gm.window.activateWindow()
    gm.canvas.setFocus()
    QApplication.processEvents()


def toolbar_texts(gm):
    return [each.text() for each in gm.window.toolbar.findChildren(QToolButton) if each.isVisible()]


def scanned(image, side):
    """Reads the modules of a QR code from the largest white square of a picture."""
    white = np.asarray(to_pillow(image)).min(axis=2) == 255
    rows, columns = (np.flatnonzero(white.sum(axis=axis) > side) for axis in (1, 0))
    module = (columns[-1] - columns[0] + 1) / (side + 8)
    places = ((np.arange(side) + 4.5) * module).astype(int)
    return (~white[np.ix_(rows[0] + places, columns[0] + places)]).tolist()


def code_of(url):
    return [list(map(bool, row)) for row in segno.make_qr(url, error="m").matrix]


def test_the_likeliest_address_comes_first_and_only_a_home_network_is_opened_unasked():
    offered = ranked([PUBLIC, VPN, WIRED, WIFI])
    assert offered == [WIFI, WIRED, PUBLIC, VPN, LOOPBACK]
    remembered = ("", WIRED.ip, LOOPBACK.ip, "192.168.9.9", "nonsense")
    assert [usual_address(offered, each) for each in remembered] == [WIFI, WIRED, LOOPBACK, WIFI, WIFI]
    assert usual_address(ranked([PUBLIC, VPN]), "") == LOOPBACK


def test_a_virtual_adapter_is_known_by_its_name_or_its_link():
    kinds = QNetworkInterface.InterfaceType
    names = ("docker0", "vEthernet (WSL)", "VirtualBox Host-Only Network", "utun3", "Ethernet 2", "enp3s0")
    assert [adapter_kind(name, kinds.Ethernet, False) for name in names] == ["virtual"] * 4 + ["wired"] * 2
    assert [adapter_kind("en0", kinds.Wifi, linked) for linked in (False, True)] == ["wifi", "virtual"]


def test_the_window_imports_no_server_until_invite():
    code = "import sys, masume.gui.window.main_window; print(*{'aiohttp', 'segno'} & {*sys.modules}, end='')"
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == ""
    )


def test_one_click_admits_a_phone_as_a_character(gm, table):
    dialog = dialog_of(gm)
    phone = table.connect().greet("<b>borin</b>")
    assert "<b>borin</b> asks to join" in texts(dialog) and not phone.state
    gm.push("Aria", dialog)
    table.settle()
    assert phone.seat.token_ids == ("a",) and phone.token("Aria")
    assert "1" in toolbar_texts(gm) and gm.window.board.window is None

    second = table.connect().greet("borin")
    assert gm.find_button("Borin", dialog).property("role") == "primary"
    gm.push("Turn away", dialog)
    table.settle()
    assert second.closed_with == "removed"

    gm.push("Choose the characters", dialog)
    gm.choose("Borin")
    assert phone.seat.token_ids == ("a", "b")
    phone.close()
    assert "(away)" in texts(dialog) and "0/1" in toolbar_texts(gm)
    gm.push("More about", dialog)
    assert table.host.seats.admitted
    gm.choose("Remove")
    assert not table.host.seats.admitted


def test_both_screens_show_the_code_until_it_is_put_away(gm, table):
    dialog, board = dialog_of(gm), gm.window.board
    on_board = gm.find_button("Show the code on the board", dialog)
    assert not on_board.isChecked()
    on_board.click()
    first = code_of(table.url)
    assert scanned(dialog.code.grab().toImage(), len(first)) == first
    assert scanned(board.window.grab().toImage(), len(first)) == first
    gm.push("New code", dialog)
    gm.push("Copy the link", dialog)
    assert QApplication.clipboard().text() == table.url
    assert scanned(board.window.grab().toImage(), len(first)) == code_of(table.url) != first
    gm.push("Done", dialog)
    QApplication.processEvents()
    assert board.scene.invitation is None


def test_a_late_device_is_admitted_from_the_map_and_a_board_by_its_code(gm, table):
    put_away(gm)
    card, television = gm.window.phones.hosting.card, table.connect().greet(role="board")
    (waiting,) = television.of_type("waiting")
    gm.push(f"It shows {waiting['code']}", card)
    table.settle()
    assert television.values("frame") and not card.isVisible()
    phone = table.connect().greet("Ken")
    gm.push("Onlooker", card)
    gm.click(mid(1, 3), button=RIGHT)
    gm.choose("Played by", "Ken")
    assert phone.seat.token_ids == ("b",)


def test_the_gm_approves_or_refuses_a_move_and_pauses_the_phones(gm, table):
    phone, card = table.join("Hana", ["a"]), gm.window.phones.hosting.card
    gm.find_button("Ask me before each move", dialog_of(gm)).click()
    put_away(gm)
    move = {"token": phone.token("Aria")["id"], "start": [1, 1], "to": [4, 1]}
    plain = gm.finished()
    for answer, square in (("Refuse", (1, 1)), ("Allow the move", (4, 1))):
        assert phone.ask("move", **move)["type"] == "pending"
        assert "Hana" in texts(card) and gm.finished().pixel(*on_the_way(gm)) != plain.pixel(*on_the_way(gm))
        gm.push(answer, card)
        table.settle()
        assert gm.map.tokens["a"].at == square and not card.isVisible()
    gm.keys("Shift+F9")
    assert phone.ask("move", **move | {"start": [4, 1], "to": [5, 1]})["type"] == "refused"
    assert "Paused" in toolbar_texts(gm)


def test_the_gm_sees_whom_play_waits_for_and_rolls_for_them(gm, table):
    hana, card = table.join("Hana", ["a"]), gm.window.phones.hosting.card
    table.join("Ken", ["b"]).close()
    put_away(gm)
    gm.push("Start fight")
    table.wait_until(lambda: "Waiting for Ken (away)" in texts(card) and "Waiting for Hana" in texts(card))
    order = gm.window.findChild(OrderList)
    assert order.edited_slot_id == gm.map.fight.slot_of("c").id, "only the enemy has no phone to answer on"
    gm.workspace.notify("A notice that is long enough to reach from one side of the map to the other. " * 2)
    notice = gm.window.notice
    assert notice.mapTo(gm.window, QPoint()).x() > card.mapTo(gm.window, card.rect().topRight()).x()
    (question,) = hana.values("question")
    assert hana.ask("answer", question=question["id"], total=30)["type"] == "done"
    table.wait_until(lambda: "Hana" not in texts(card))
    assert order.editor.y() == order.row_rect("c").y()
    gm.push("Roll for them", card)
    table.wait_until(card.isHidden)
    rolled = {slot.tokens[0]: slot.initiative for slot in gm.map.fight.order}
    assert rolled["a"] == 30 and 3 <= rolled["b"] <= 22


def test_the_waiting_card_leaves_the_floors_uncovered(gm, any_port):
    map_ = room()
    for storey in range(4):
        map_, _floor = add_floor(map_, 0, below=True, name=f"A long way down {storey}")
    gm.open(map_).keys("F9")
    with closing(ServedTable(gm.window.phones.hosting.host)) as table:
        table.join("Hana", ["a"])
        put_away(gm)
        gm.push("Start fight")
        card, strip = gm.window.phones.hosting.card, gm.window.floor_strip
        table.wait_until(lambda: "Waiting for Hana" in texts(card))
        assert strip.x() < card.geometry().right() and card.geometry().bottom() < strip.y()


def test_enter_puts_the_code_away(gm, table):
    dialog = dialog_of(gm)
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    assert not dialog.isVisible() and table.host.invitation


def test_a_double_click_admits_one_device(gm, table):
    first, second = (table.connect().greet(name) for name in ("Hana", "Ken"))
    dialog = dialog_of(gm)
    QApplication.processEvents()
    aria = next(each for each in dialog.findChildren(QPushButton) if each.text() == "Aria")
    place = aria.mapTo(dialog, aria.rect().center())
    gm.click_widget(aria)
    table.settle()
    taken = dialog.childAt(place)
    assert taken.text() == "Aria" and not taken.isEnabled()
    moved_up = gm.find_button("Borin", dialog)
    middle = QPointF(moved_up.rect().center())
    for kind, held in ((QEvent.Type.MouseButtonDblClick, LEFT), (QEvent.Type.MouseButtonRelease, NO_BUTTON)):
        QApplication.sendEvent(moved_up, QMouseEvent(kind, middle, middle, LEFT, held, NONE))
    assert first.seat.admitted and not second.seat.admitted


@pytest.mark.parametrize("language", ["en", "ja"], indirect=True)
def test_no_label_of_the_invitation_is_clipped(gm, table):
    table.join("A player with a long name", ["a"])
    table.connect().greet("とても長い名前のプレイヤーがここにいます")
    table.connect().greet(role="board")
    QApplication.processEvents()
    assert not clipped()


def on_the_way(gm):
    """Returns a pixel on the frame round the square to which the move is asked."""
    return (
        gm.canvas.camera.point((4.5, 1)).toPoint().x(),
        gm.canvas.camera.point((4.5, 1)).toPoint().y() + 2,
    )


def test_phones_stay_on_their_map_whatever_becomes_of_the_boards_window(gm, table):
    phone, board = table.join("Hana", ["a"]), gm.window.board
    put_away(gm)
    board.toggle()
    board.black_out(True)
    board.toggle()
    table.settle()
    assert board.window is None and not phone.values("token")
    board.black_out(False)
    gm.open(room("Secret").put(foe("d", (3, 3), name="Lich")))
    table.settle()
    assert phone.token("Aria") and "Lich" not in "".join(phone.traffic)
    gm.workspace.close(gm.workspace.tabs[0])
    board.preview(True)
    table.settle()
    assert not phone.values("token")
    board.toggle()
    table.settle()
    assert phone.token("Lich") and board.window is None


def test_the_fog_is_asked_for_before_the_code_is_shown(gm, any_port):
    gm.open(room(fog_chosen=False).put(wall("w", (5, 0), (5, 6)))).keys("F9")
    assert gm.window.board.withheld and not dialog_of(gm).isVisible()
    gm.keys("Return")
    gm.qtbot.waitUntil(dialog_of(gm).isVisible)


def test_freezing_a_map_that_is_withheld_shows_the_phones_none_of_it(gm, table):
    phone, board = table.join("Hana", ["a"]), gm.window.board
    gm.open(room("Vault", fog_chosen=False).put(wall("w", (5, 0), (5, 6)), foe("d", (7, 1), name="Lich")))
    board.toggle()
    board.freeze(True)
    table.settle()
    assert board.withheld and not phone.values("token") and "Lich" not in "".join(phone.traffic)


def test_disconnecting_everyone_closes_the_port_and_leaves_the_window_as_it_was(gm, any_port):
    before = toolbar_texts(gm.open(room()))
    gm.keys("F9")
    table = ServedTable(gm.window.phones.hosting.host)
    phone = table.join("Hana", ["a"])
    gm.push("Disconnect everyone", dialog_of(gm))
    table.wait_until(lambda: phone.ended)
    table.close()
    assert phone.closed_with == "ended" and toolbar_texts(gm) == before
    assert not (gm.window.board.is_open or gm.window.board.tab or gm.workspace.tab.game.own_dice)
    with socket.socket() as probe:
        assert probe.connect_ex((LOOPBACK.ip, table.port))


def test_play_goes_on_after_disconnecting_everyone_while_the_board_stays_open(gm, any_port):
    gm.open(room()).window.board.toggle()
    gm.keys("F9")
    game, host = gm.workspace.tab.game, gm.window.phones.hosting.host
    gm.push("Disconnect everyone", dialog_of(gm))
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert gm.window.board.is_open and not isValid(host)
    assert answer_line(game, {"do": "hide", "token": "a"})["ok"]


def test_if_nobody_arrives_the_gm_is_told_what_to_check(gm, any_port, monkeypatch):
    monkeypatch.setattr(hosting, "PATIENCE_MS", 150)
    gm.open(room()).window.phones.invite()
    assert "firewall" not in dialog_of(gm).guidance.text() and "no network" in texts(dialog_of(gm))
    gm.qtbot.waitUntil(lambda: "firewall" in texts(dialog_of(gm)))


def test_the_table_follows_the_network_and_remembers_the_gms_choice(gm, monkeypatch):
    opened, open_on = [], TableHost.open

    def open_on_loopback(host, ip):
        opened.append(ip)
        return open_on(host, LOOPBACK.ip, 0)

    monkeypatch.setattr(TableHost, "open", open_on_loopback)
    gm.open(room()).keys("F9")
    monkeypatch.setattr(addresses, "network_addresses", lambda: [WIRED, WIFI])
    gm.window.phones.hosting.check_networks()
    assert dialog_of(gm).address.currentText() == "Wi-Fi · 192.168.1.5"
    gm.set_field("Network", "This computer only", dialog_of(gm))
    assert opened == [LOOPBACK.ip, WIFI.ip, LOOPBACK.ip] and Settings.load().invite_address == LOOPBACK.ip
    monkeypatch.setattr(addresses, "network_addresses", lambda: [WIFI])
    gm.window.phones.hosting.check_networks()
    assert len(opened) == 3 and "Only browsers on this computer" in texts(dialog_of(gm))
