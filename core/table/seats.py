"""Keeps the devices that have asked to join, and what the GM has allowed each of them."""

import hmac
import unicodedata
import weakref
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from random import Random

from masume.core.editing.document import Document
from masume.core.errors import Refusal
from masume.core.game.action import find_token
from masume.core.i18n import _
from masume.core.spelling import shortened
from masume.core.table.given_tokens import GivenToken, follow_tokens
from masume.core.table.protocol import DeviceRole

MAX_DEVICES = 16
MAX_WAITING: dict[DeviceRole, int] = {"player": 8, "board": 2}
"""A board needs no invitation, so boards wait apart and cannot crowd the players out."""
MAX_NAME = 24
_SECRET_BYTES = 16
_CODES = range(1000, 10000)


@dataclass(eq=False)
class Seat:
    """A seat is one device's place at the table. It lasts while the device sleeps or is out of reach."""

    id: str
    role: DeviceRole
    name: str
    """The player typed this, so it must be shown as plain text."""
    typed_name: str
    """This is its name without the number that tells it from another device's."""
    code: str
    """The device shows these digits while it waits, and the GM compares them."""
    language: str
    device_pass: str = field(repr=False)
    admitted: bool = False
    connected: bool = False
    given: tuple[GivenToken, ...] = ()

    @property
    def token_ids(self) -> tuple[str, ...]:
        """Returns the ids of its tokens on the map that is shown."""
        return tuple(each.token.id for each in self.given if each.present)


class Seats:
    """The seats of one table, with the secret of its invitation. None of it is ever written to a file."""

    def __init__(self, random: Random) -> None:
        """Secrets and passes are drawn from `random`, which outside tests is the system's."""
        self._random = random
        self._seats: dict[str, Seat] = {}
        self._numbers = count(1)
        self._document: Document | None = None
        self.secret = self._new_secret()

    def __iter__(self) -> Iterator[Seat]:
        return iter(list(self._seats.values()))

    @property
    def waiting(self) -> list[Seat]:
        return [seat for seat in self if not seat.admitted]

    @property
    def admitted(self) -> list[Seat]:
        return [seat for seat in self if seat.admitted]

    def owner_of(self, token_id: str) -> Seat | None:
        """Returns the seat that has this token. Of several, it prefers one that is connected."""
        owners = [seat for seat in self.admitted if token_id in seat.token_ids]
        return max(owners, key=lambda seat: seat.connected, default=None)

    def find(self, seat_id: str) -> Seat:
        if seat_id not in self._seats:
            raise Refusal(_("There is no device “{id}”.").format(id=shortened(seat_id)), "no-such-device")
        return self._seats[seat_id]

    def renew_secret(self) -> None:
        """Makes the last invitation useless. Devices that have a seat keep it."""
        self.secret = self._new_secret()

    def with_pass(self, device_pass: str, role: DeviceRole) -> Seat | None:
        """Returns the seat of a device that is coming back."""
        return next(
            (seat for seat in self if _same_secret(seat.device_pass, device_pass) and seat.role == role), None
        )

    def knock(self, role: DeviceRole, name: str, language: str, secret: str) -> Seat:
        """Puts a new device on the waiting list, or raises a `Refusal`."""
        if role == "player" and not _same_secret(self.secret, secret):
            raise Refusal(_("This invitation is out of date. Scan the code again."), "bad-invitation")
        self._make_room_to_wait(role)
        codes = {seat.code for seat in self}
        # Anyone on the network can knock as a board, so a board may put no words on the GM's screen.
        name = (_plain_name(name) or _("Player")) if role == "player" else _("Board")
        seat = Seat(
            id=f"d{next(self._numbers)}",
            role=role,
            name=self._unused_name(name),
            typed_name=name,
            code=next(code for _try in count() if (code := str(self._random.choice(_CODES))) not in codes),
            language=language,
            device_pass=self._new_secret(),
        )
        self._seats[seat.id] = seat
        return seat

    def admit(self, seat_id: str, token_ids: Iterable[str] = ()) -> Seat:
        """Admits a device and gives it these tokens, in place of any that it had."""
        seat, token_ids = self.find(seat_id), list(dict.fromkeys(token_ids))
        if token_ids and seat.role == "board":
            raise Refusal(_("A board only watches, and takes no character."), "not-permitted")
        given = tuple(self._given(token_id) for token_id in token_ids)
        if not seat.admitted:
            if former := self._former_seat(seat, given):
                seat.name = self.remove(former.id).name
            elif len(self.admitted) >= MAX_DEVICES:
                reason = _("A table takes at most {count} devices. Remove one first.")
                raise Refusal(reason.format(count=MAX_DEVICES), "full")
        seat.given, seat.admitted = given, True
        return seat

    def remove(self, seat_id: str) -> Seat:
        """Forgets a device, so that its pass is worth nothing."""
        return self._seats.pop(self.find(seat_id).id)

    def follow(self, document: Document | None) -> None:
        """Finds each seat's tokens on the map that is shown. It must be called after every step there."""
        self._document = document
        follow_tokens((each for seat in self for each in seat.given), document)

    def _given(self, token_id: str) -> GivenToken:
        if self._document is None:
            raise Refusal(_("The players are not being shown any map."), "no-map")
        token = find_token(self._document.settled, token_id)
        shared = (each for seat in self for each in seat.given if each.present and each.token.id == token.id)
        return next(shared, None) or GivenToken(token, weakref.ref(self._document))

    def _former_seat(self, seat: Seat, given: tuple[GivenToken, ...]) -> Seat | None:
        """Returns the empty seat of the same player and tokens, whose browser must have lost its pass."""
        alike = (each for each in self.admitted if each.typed_name == seat.typed_name and not each.connected)
        return next((each for each in alike if each.given and set(each.given) <= set(given)), None)

    def _make_room_to_wait(self, role: DeviceRole) -> None:
        waiting = [seat for seat in self.waiting if seat.role == role]
        if len(waiting) >= MAX_WAITING[role]:
            gone = next((seat for seat in waiting if not seat.connected), None)
            if gone is None:
                raise Refusal(_("Too many devices are waiting. Try again in a moment."), "full")
            self.remove(gone.id)

    def _unused_name(self, name: str) -> str:
        """Numbers a name that is taken, so that the GM can tell a second device from the first."""
        taken = {seat.name for seat in self}
        numbered = (f"{name} ({number})" if number > 1 else name for number in count(1))
        return next(each for each in numbered if each not in taken)

    def _new_secret(self) -> str:
        return self._random.randbytes(_SECRET_BYTES).hex()


def _same_secret(known: str, offered: str) -> bool:
    return hmac.compare_digest(known.encode(), offered.encode(errors="replace"))


def _plain_name(typed: str) -> str:
    """Returns a name on one line, without the characters that steer a terminal or turn text around."""
    words = " ".join(typed.split())
    shown = (letter for letter in words if unicodedata.category(letter) not in ("Cc", "Cf", "Cs"))
    return shortened("".join(shown).strip(), MAX_NAME)
