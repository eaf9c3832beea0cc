"""Answers the lines with which a script runs a table, and announces what the devices do."""

from collections.abc import Callable
from typing import Any, Literal

from masume.core.errors import Refusal
from masume.core.formats.parsing import validate
from masume.core.game.action import ActionData, Actor, AnyAction, Player
from masume.core.game.game import Game
from masume.core.game.open_questions import open_questions
from masume.core.game.script import action_refused, answer_line
from masume.core.model.grid import Spot
from masume.core.spelling import slug
from masume.core.table.intents import MoveRequest
from masume.core.table.invitation import Invitation
from masume.core.table.seats import Seat
from masume.gui.table.host import TableHost
from masume.gui.table.script_board import ScriptBoard

JsonLine = dict[str, Any]


class _Admit(ActionData):
    device: str
    token: str | None = None
    tokens: tuple[str, ...] = ()


class _RemoveDevice(ActionData):
    device: str


class _Switch(ActionData):
    do: Literal["pause", "approve-moves", "blackout", "freeze"]
    on: bool = True


class _DecideMove(ActionData):
    request: str
    allow: bool


class _Plain(ActionData):
    do: Literal["show-anyway", "invite"]


TABLE_LINES: dict[str, type[ActionData]] = {
    "admit": _Admit,
    "remove-device": _RemoveDevice,
    "decide-move": _DecideMove,
    **dict.fromkeys(("pause", "approve-moves", "blackout", "freeze"), _Switch),
    **dict.fromkeys(("show-anyway", "invite"), _Plain),
}


class TableScript:
    """The script is the GM of a table with no window. A line that is not about devices goes to the game."""

    def __init__(
        self, host: TableHost, board: ScriptBoard, game: Game, announce: Callable[[JsonLine], None]
    ) -> None:
        """`announce` is given each line that answers nothing. Every such line has the key `event`."""
        self._host, self._board, self._game, self._announce = host, board, game, announce
        self._requests: list[MoveRequest] = []
        host.knocked.connect(lambda seat: announce({"event": "knock", **_device_json(seat)}))
        host.noticed.connect(lambda text: announce({"event": "notice", "text": text}))
        host.pinged.connect(self._announce_ping)
        host.changed.connect(self._announce_requests)
        board.withheld_changed.connect(self._announce_withheld)
        game.listeners.append(self._announce_action)

    def begin(self, invitation: Invitation) -> None:
        self._announce({"event": "invitation", **_invitation_json(invitation), "withheld": self._withheld})

    def answer_line(self, data: Any) -> JsonLine:
        """Returns the JSON answer to one line, which has been read as JSON."""
        if isinstance(data, dict) and ("do" in data) != ("ask" in data):
            if slug(data.get("ask")) == "devices":
                return self._devices()
            if isinstance(name := slug(data.get("do")), str) and name in TABLE_LINES:
                return self._answer_table_line(name, data)
        return answer_line(self._game, data)

    def _answer_table_line(self, name: str, data: JsonLine) -> JsonLine:
        try:
            line = validate(TABLE_LINES[name], {**data, "do": name})
        except Refusal as refusal:
            return action_refused("bad-action", str(refusal))
        try:
            more = self._carry_out(line)
        except Refusal as refusal:
            return action_refused(refusal.code, str(refusal))
        return {"ok": True, "log": [], "questions": self._questions(), **more}

    def _carry_out(self, line: ActionData) -> JsonLine:
        host, board = self._host, self._board
        match line:
            case _Admit():
                host.admit(line.device, (*filter(None, [line.token]), *line.tokens))
            case _RemoveDevice():
                host.remove(line.device)
            case _DecideMove():
                host.decide(line.request, line.allow)
            case _Switch():
                switches = {
                    "pause": host.pause,
                    "approve-moves": host.approve_moves,
                    "blackout": board.black_out,
                    "freeze": board.freeze,
                }
                switches[line.do](line.on)
            case _Plain(do="invite"):
                return _invitation_json(host.renew_invitation())
            case _Plain():
                board.show_anyway()
        return {}

    @property
    def _withheld(self) -> str | None:
        return self._board.withheld or None

    def _devices(self) -> JsonLine:
        return {
            "devices": [_device_json(seat) for seat in self._host.seats],
            "requests": [_request_json(request) for request in self._host.move_requests],
            "withheld": self._withheld,
        }

    def _questions(self) -> list[JsonLine]:
        return [question.to_json() for question in open_questions(self._game.document.referee)]

    def _announce_action(self, actor: Actor, action: AnyAction) -> None:
        if isinstance(actor, Player):
            played = {"token": actor.token_id, "action": action.to_json(), "questions": self._questions()}
            self._announce({"event": "played", **played})

    def _announce_ping(self, spot: Spot, _floor: int, name: str) -> None:
        self._announce({"event": "ping", "name": name, "at": list(spot)})

    def _announce_requests(self) -> None:
        known, self._requests = {request.id for request in self._requests}, self._host.move_requests
        for request in self._requests:
            if request.id not in known:
                self._announce({"event": "move-request", **_request_json(request)})

    def _announce_withheld(self) -> None:
        self._announce({"event": "withheld", "withheld": self._withheld})


def _invitation_json(invitation: Invitation) -> JsonLine:
    return {
        "url": invitation.url,
        "board_url": invitation.board_url,
        "host": invitation.host,
        "port": invitation.port,
    }


def _device_json(seat: Seat) -> JsonLine:
    return {
        "device": seat.id,
        "name": seat.name,
        "role": seat.role,
        "code": seat.code,
        "admitted": seat.admitted,
        "connected": seat.connected,
        "tokens": list(seat.token_ids),
    }


def _request_json(request: MoveRequest) -> JsonLine:
    return {"request": request.id, "token": request.token, "text": request.text()}
