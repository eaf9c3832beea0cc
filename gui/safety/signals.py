"""A signal to end the process asks about unsaved work, as closing the window does."""

import contextlib
import signal
import socket
from collections.abc import Callable, Iterator

from PySide6.QtCore import QSocketNotifier

_ENDINGS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextlib.contextmanager
def ending_by(leave: Callable[[], object]) -> Iterator[None]:
    """Until `leave` returns, a second signal ends the process at once."""
    before = {number: signal.getsignal(number) for number in _ENDINGS}
    # One that is ignored, as under nohup, stays so.
    heeded = [number for number, handler in before.items() if handler is not signal.SIG_IGN]

    def stand_down(*_signal: object) -> None:
        for number in heeded:
            signal.signal(number, signal.SIG_DFL)

    def stand_by() -> None:
        for number in heeded:
            signal.signal(number, stand_down)

    def woken() -> None:
        if set(inlet.recv(64)) & set(heeded):
            try:
                leave()
            finally:
                stand_by()

    # Python's handlers run only once Python code does, so the signal has to wake Qt's loop first.
    inlet, outlet = socket.socketpair()
    outlet.setblocking(False)
    notifier = QSocketNotifier(inlet.fileno(), QSocketNotifier.Type.Read)
    notifier.activated.connect(woken)
    earlier = signal.set_wakeup_fd(outlet.fileno())
    stand_by()
    try:
        yield
    finally:
        notifier.setEnabled(False)
        signal.set_wakeup_fd(earlier)
        for number in heeded:
            signal.signal(number, before[number])
        inlet.close()
        outlet.close()
