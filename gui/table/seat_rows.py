"""Builds the rows in which the GM answers a device: its wish to join, its move, and its seat."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from functools import partial
from typing import cast

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import QAbstractButton, QFrame, QLabel, QMenu, QPushButton, QWidget

from masume.core.errors import Refusal
from masume.core.game.action import GM, AnyAction
from masume.core.game.game import Game, Refused
from masume.core.game.player.questions import PlayerQuestion
from masume.core.i18n import _
from masume.core.rules.action_economy import is_active
from masume.core.spelling import shortened
from masume.core.table.seats import Seat
from masume.gui import theme
from masume.gui.table.characters import GivableCharacters, has_name_of
from masume.gui.table.host import TableHost
from masume.gui.widgets import (
    ElidedLabel,
    button,
    column,
    configured,
    flow,
    icon_button,
    label,
    literal,
    open_beneath,
    row,
    show_new_children,
    tip,
)

_MOST_OFFERED, _LONGEST_NAME = 8, 18
_FACE = QSize(20, 20)
_CHARACTER_WIDTH = 168

Rows = dict[Hashable, Callable[[], QWidget]]
"""Each row has a key that holds all that it shows, and a function that builds it."""


class RowList(QWidget):
    """This list rebuilds only the rows that have changed, so that no button goes from under a click."""

    def __init__(self, spacing: int, grows_upward: bool = False) -> None:
        """A list that `grows_upward` puts a new row first, so that the others keep their places."""
        super().__init__()
        self._grows_upward = grows_upward
        self._rows: dict[Hashable, QWidget] = {}
        self._layout = column(spacing=spacing)
        self.setLayout(self._layout)

    def show_rows(self, rows: Mapping[Hashable, Callable[[], QWidget]]) -> None:
        for key in [key for key in self._rows if key not in rows]:
            gone = self._rows.pop(key)
            self._layout.removeWidget(gone)
            gone.hide()
            gone.deleteLater()
        for index, (key, build) in enumerate(rows.items()):
            if key not in self._rows:
                self._rows[key] = build()
                self._layout.insertWidget(0 if self._grows_upward else index, self._rows[key])
                for each in self._rows[key].findChildren(QAbstractButton):
                    each.installEventFilter(self)
                show_new_children(self._rows[key])
        self.setVisible(bool(rows))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Drops the second half of a double click, which would answer whoever's row had moved up."""
        return event.type() == QEvent.Type.MouseButtonDblClick


def _seat_name(seat: Seat) -> str:
    return seat.name if seat.connected else _("{name} (away)").format(name=seat.name)


class SeatRows:
    """This class gives the rows for the table as it now is."""

    def __init__(self, host: TableHost, characters: GivableCharacters, notify: Callable[[str], None]) -> None:
        self._host, self._characters, self._notify = host, characters, notify

    def knocks(self, width: int) -> Rows:
        """Returns a row for each device that is waiting. One that sleeps keeps its place unseen."""
        rows: Rows = {}
        for seat in (seat for seat in self._host.seats.waiting if seat.connected):
            free = [(token.id, token.label) for token in self._characters.free_for(seat)]
            rows["knock", seat.id, *free] = partial(self._knock, seat, width)
        return rows

    def moves(self) -> Rows:
        return {
            ("move", request.id): partial(self._move, request.id, request.text())
            for request in self._host.move_requests
        }

    def questions(self, game: Game) -> Rows:
        """Returns a row for each player on whom play waits, so that the GM can see it and roll for them."""
        rows: Rows = {}
        map_ = game.document.settled
        for seat in self._host.seats.admitted if map_.questions or map_.fight else ():
            for question in self._host.questions_of(seat.id)[:1]:
                key = "question", seat.id, seat.connected, question.title, repr(question.true_roll)
                rows[key] = partial(self._question, game, seat, question)
            if not seat.connected and any(is_active(map_, token) for token in self._characters.of(seat)):
                rows["away", seat.id] = partial(self._away, seat)
        return rows

    def seats(self) -> Rows:
        rows: Rows = {}
        for seat in self._host.seats.admitted:
            names = [token.label for token in self._characters.of(seat)]
            rows[seat.id, seat.connected, *names] = partial(self._seat, seat)
        return rows

    def _remove(self, seat: Seat) -> None:
        # A row outlives its seat or its move for a moment, in which a second click must do nothing.
        with suppress(Refusal):
            self._host.remove(seat.id)

    def _decide(self, request_id: str, allow: bool) -> None:
        with suppress(Refusal):
            self._host.decide(request_id, allow)

    def _knock(self, seat: Seat, width: int) -> QWidget:
        admit, onlooker = partial(self._characters.admit, seat), list[QWidget]()
        if seat.role == "board":
            text = _("A browser asks to be the board. Admit it only if it shows {code}.").format(
                code=seat.code
            )
            choices = [button(_("It shows {code}").format(code=seat.code), admit, "primary")]
        else:
            choices = []
            free, party = self._characters.free_for(seat), self._characters.party
            # A taken character keeps its place, so that the others do not move under the pointer.
            in_place = sorted(party, key=lambda token: not has_name_of(token, seat))
            for token in in_place if free and len(party) <= _MOST_OFFERED else free[:_MOST_OFFERED]:
                role = "primary" if has_name_of(token, seat) and token in free else ""
                choice = button(shortened(token.label, _LONGEST_NAME), partial(admit, [token.id]), role, True)
                choice.setEnabled(token in free)
                choices.append(configured(choice, icon=self._characters.icon(token), iconSize=_FACE))
            text = _("{name} asks to join. Admit as:") if choices else _("{name} asks to join.")
            text = text.format(name=seat.name)
            onlooker = [button(_("Onlooker"), admit, small=True)]
        heading = configured(label(text, wrap=True), styleSheet="font-weight: 600")
        top = row(heading, *onlooker, icon_button("mdi6.close", _("Turn away"), partial(self._remove, seat)))
        top.setStretch(0, 1)
        box = configured(QFrame(), role="box")
        box.setLayout(column(top, flow(choices, width - 16), margin=8, spacing=4))
        return box

    def _move(self, request_id: str, text: str) -> QWidget:
        decide = partial(self._decide, request_id)
        choices = (
            button(_("Allow the move"), partial(decide, True), "primary"),
            button(_("Refuse"), partial(decide, False)),
        )
        box = configured(QFrame(), role="box")
        box.setLayout(column(label(text, wrap=True), row(*choices, None), margin=8))
        return box

    def _question(self, game: Game, seat: Seat, question: PlayerQuestion) -> QWidget:
        def roll() -> None:
            if question.true_roll and isinstance(
                result := game.submit(GM, cast(AnyAction, question.true_roll)), Refused
            ):
                self._notify(result.reason)

        waiting, title = ElidedLabel("secondary"), ElidedLabel()
        waiting.setText(_("Waiting for {name}").format(name=_seat_name(seat)))
        title.setText(question.title)
        line = row(column(waiting, title, spacing=0), margin=6)
        line.setStretch(0, 1)
        if question.can_roll:
            line.addWidget(button(_("Roll for them"), roll, small=True))
        box = configured(QFrame(), role="box", toolTip=tip(question.title))
        box.setLayout(line)
        return box

    def _away(self, seat: Seat) -> QWidget:
        text = _("It is the turn of {name}, whose phone is asleep or out of reach.").format(name=seat.name)
        box = configured(QFrame(), role="box")
        box.setLayout(column(label(text, wrap=True), margin=8))
        return box

    def _seat(self, seat: Seat) -> QWidget:
        state = _("Connected") if seat.connected else _("Asleep or out of reach. It comes back by itself.")
        icon = "mdi6.television" if seat.role == "board" else "mdi6.cellphone"
        picture = theme.icon(icon, "good") if seat.connected else theme.icon(f"{icon}-off", "secondary")
        mark = configured(QLabel(), toolTip=tip(state), accessibleName=state)
        mark.setPixmap(picture.pixmap(QSize(18, 18), mark.devicePixelRatioF()))
        name = ElidedLabel("" if seat.connected else "secondary")
        name.setText(_seat_name(seat))

        def offer_removal(menu: QMenu) -> None:
            text = _("Remove {name} from the table").format(name=seat.name)
            menu.addAction(literal(text), partial(self._remove, seat))

        # A removed player has to ask again, so that takes a second click.
        more = icon_button(
            "mdi6.dots-vertical",
            _("More about {name}").format(name=seat.name),
            lambda: open_beneath(more, offer_removal),
        )
        line = row(mark, name, *([self._character_button(seat)] if seat.role == "player" else []), more)
        line.setStretch(1, 1)
        made = QWidget()
        made.setLayout(line)
        return made

    def _character_button(self, seat: Seat) -> QPushButton:
        tokens = self._characters.of(seat)
        made = button(
            "", lambda: open_beneath(made, lambda menu: self._characters.fill_seat_menu(menu, seat))
        )
        names = _(", ").join(token.label for token in tokens) or _("Onlooker")
        shown = made.fontMetrics().elidedText(names, Qt.TextElideMode.ElideRight, _CHARACTER_WIDTH - 62)
        made.setText(f"{literal(shown)} ▾")
        made.setFixedSize(_CHARACTER_WIDTH, 28)
        if tokens:
            configured(made, icon=self._characters.icon(tokens[0]), iconSize=_FACE)
        text = _("Choose the characters of {name}").format(name=seat.name)
        return configured(made, small=True, toolTip=tip(text), accessibleName=text)
