import contextlib
import gc

import pytest

from support.browser import HOSTNAME, Device, running_chromium
from support.phones import serving


@pytest.fixture(scope="module")
def browser(qapp):
    """It lasts only for a module, since Playwright holds this thread's event loop while it runs."""
    with running_chromium() as running:
        yield running
    gc.collect()


@pytest.fixture
def cleanup():
    # The Qt objects of the last table must not be collected later, on a thread of this one.
    gc.collect()
    gc.freeze()
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.fixture
def serve(qapp, cleanup):
    return lambda game, **options: cleanup.enter_context(serving(game, hostname=HOSTNAME, **options))


@pytest.fixture
def device(browser, cleanup):
    """Opens devices at a table. An error on any of their pages fails the test."""
    opened = []

    def open_device(table, **options):
        opened.append(Device(browser, table, **options))
        cleanup.callback(opened[-1].context.close)
        return opened[-1]

    yield open_device
    assert [error for each in opened for error in each.errors] == []
