"""Drives the players' page in a real Chromium, by touch, against a table on loopback."""

import asyncio
import contextlib
import io
import json
import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from PySide6.QtCore import QCoreApplication

from support.phones import LOOPBACK

HOSTNAME = "table.test"
"""Unlike 127.0.0.1, this is an insecure context, as the address of a GM's computer is."""
PHONE_SIZE = (390, 844)
_PATIENCE_MS = 30_000
_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {HOSTNAME} {LOOPBACK}, MAP * ~NOTFOUND",
]
_UNLOADED_PICTURE = "/pictures/"


@contextlib.contextmanager
def running_chromium():
    """Yields the browser. Qt runs whenever Playwright waits, so the table answers the page meanwhile."""
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not on the PATH. `dev.py test` installs it on Debian.")
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        loop = asyncio.get_running_loop()

        def run_qt():
            QCoreApplication.processEvents()
            loop.call_later(0.005, run_qt)

        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        run_qt()
        yield browser
        browser.close()


class FlakyNetwork:
    """This stands between a page and its sockets, and can fail as Wi-Fi does."""

    def __init__(self, page):
        self._is_cut, self._swallowed, self._sockets = False, None, []
        page.route_web_socket("**/socket", self._connect)

    def _connect(self, page_end):
        if self._is_cut:
            page_end.close()
            return
        self._swallowed = None
        table_end = page_end.connect_to_server()
        self._sockets = [page_end, table_end]
        page_end.on_message(lambda text: self._swallowed == "sent" or table_end.send(text))
        table_end.on_message(lambda text: self._swallowed == "received" or page_end.send(text))

    def cut(self):
        self._is_cut = True
        for end in self._sockets:
            end.close()

    def mend(self):
        self._is_cut = False

    def swallow(self, direction):
        """Has the open socket lose all that is `sent` or `received`, and still look open."""
        self._swallowed = direction


class Device:
    """A device is one browser with its own storage. It keeps each error that the page raises or logs."""

    def __init__(self, browser, table, language="en", size=PHONE_SIZE, density=1):
        self.table, self.errors = table, []
        self.context = browser.new_context(
            viewport=dict(zip(("width", "height"), size, strict=True)),
            device_scale_factor=density,
            has_touch=True,
            is_mobile=True,
            locale=language,
            reduced_motion="reduce",
        )
        self.context.set_default_timeout(_PATIENCE_MS)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("console", self._take_console_line)
        self.dock, self.cover, self.panel = map(self.page.locator, ("#dock", "#cover", "#panel"))

    def _take_console_line(self, line):
        """A socket or a picture that fails is the network's doing, and the page tries it again."""
        is_network = "WebSocket" in line.text or _UNLOADED_PICTURE in line.location["url"]
        if line.type == "error" and not is_network:
            self.errors.append(line.text)

    def wait_until(self, done):
        for _attempt in range(_PATIENCE_MS // 25):
            if done():
                return
            self.page.wait_for_timeout(25)
        raise AssertionError(f"The page waited in vain. It says: {self.page.inner_text('body')}")

    def watch_sockets(self):
        return FlakyNetwork(self.page)

    def knock(self, name):
        self.page.goto(self.table.url)
        self.page.get_by_role("textbox").fill(name)
        self.cover.locator("form button").tap()
        self.wait_until(lambda: self.table.host.seats.waiting)
        (self.seat,) = self.table.host.seats.waiting
        return self

    def join(self, name, *token_ids):
        self.table.host.admit(self.knock(name).seat.id, token_ids)
        expect(self.cover).to_be_hidden()
        return self

    def button(self, name):
        """Finds a button of the topmost screen."""
        topmost = self.page.locator("#dock, #panel:visible, #cover:visible").last
        return topmost.get_by_role("button", name=name, exact=name.isdigit()).first

    def press(self, *names):
        for name in names:
            self.button(name).tap()

    def says(self, text):
        expect(self.page.locator("body")).to_contain_text(text, use_inner_text=True)

    @property
    def view(self):
        """These are the left, top, width and height of what the map shows, in squares."""
        return json.loads(self.page.get_attribute("#map", "data-view"))

    def pixel_of(self, spot):
        left, top, width, _height = self.view
        box = self.page.locator("#map").bounding_box()
        scale = box["width"] / width
        x, y = (spot[0] - left) * scale, (spot[1] - top) * scale
        assert 0 <= x < box["width"] and 0 <= y < box["height"], f"{spot} is out of view"
        return box["x"] + x, box["y"] + y

    def tap_square(self, square):
        self.page.touchscreen.tap(*self.pixel_of((square[0] + 0.5, square[1] + 0.5)))

    def touch(self, *moments, hold_ms=0):
        """Puts fingers down at the first moment's pixels, moves them through the others, and lifts them."""
        session = self.context.new_cdp_session(self.page)
        for index, fingers in enumerate(moments):
            points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(fingers)]
            kind = "touchMove" if index else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        self.page.wait_for_timeout(hold_ms)
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def colour_at(self, pixel):
        clip = {"x": pixel[0], "y": pixel[1], "width": 1, "height": 1}
        return Image.open(io.BytesIO(self.page.screenshot(clip=clip))).convert("RGB").getpixel((0, 0))

    def awkward_parts(self):
        """Returns each button that is too small for a thumb, and whatever spills or is off the screen."""
        return self.page.evaluate(
            """() => [...document.querySelectorAll("button, input, h1, h2, p")].filter((part) => {
                const box = part.getBoundingClientRect();
                const isSmall = part.matches("button") && Math.min(box.width, box.height) < 43.5;
                const isOff = !part.closest(".choices, #order") && (box.left < 0 || box.right > innerWidth);
                const isBelow = part.closest(".card-buttons, .panel-foot") && box.bottom > innerHeight;
                const spills = part.scrollWidth > part.clientWidth + 1;
                return box.width > 0 && (isSmall || isOff || isBelow || spills);
            }).map((part) => part.outerHTML)"""
        )
