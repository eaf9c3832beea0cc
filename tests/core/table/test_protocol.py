"""The protocol refuses what it does not declare, and its generated files are current."""

import json
from importlib import resources
from threading import Thread

import jsonschema
import pytest
from pydantic import ValidationError

from masume.core.i18n import _, in_language, language
from masume.core.table.aliases import Aliases
from masume.core.table.protocol import BROWSER_MESSAGES, SeatReach
from masume.core.table.protocol_files import protocol_files, protocol_schema
from masume.core.table.state_stream import StateStream

MOVE = {"type": "move", "id": "x", "token": "t1", "start": [1, 1], "to": [2, 3]}
ACT = {"type": "act", "id": "x", "token": "t1", "start": [1, 1]}
ANSWER = {"type": "answer", "id": "x", "question": "q1"}


def test_the_schema_and_the_pages_types_are_current():
    for path, text in protocol_files().items():
        shipped = resources.files("masume.assets").joinpath(path).read_text("utf-8")
        assert shipped == text, "run python packaging/dev.py schema"


def test_the_schema_takes_what_the_models_take():
    validator = jsonschema.Draft202012Validator(protocol_schema())
    snapshot = StateStream().message_for({"reach": SeatReach(squares=((1, 2),))})
    assert BROWSER_MESSAGES.validate_json(json.dumps(MOVE)).to == (2, 3)
    assert validator.is_valid(MOVE)
    assert validator.is_valid(snapshot.model_dump(mode="json"))
    assert not validator.is_valid({**MOVE, "to": "C4"})


@pytest.mark.parametrize(
    "message",
    [
        [],
        {"type": "undo", "id": "x"},
        {**MOVE, "to": ["2", 3]},
        {**MOVE, "to": [2.5, 3]},
        {**MOVE, "to": [10**9, 3]},
        {**MOVE, "or_place": True},
        {**MOVE, "via": [[1, 1]] * 33},
        ACT,
        {**ACT, "ability": "a1", "option": "o1"},
        {**ANSWER, "verdict": True},
        {**ANSWER, "faces": [3], "total": 3},
        {**ANSWER, "faces": [0]},
        {"type": "ping", "at": [float("nan"), 0]},
        {"type": "look", "at": [0, 0], "width": 5000, "height": 1},
        {"type": "hello", "version": 1, "name": "x" * 41},
        {"type": "language", "language": "../en"},
    ],
)
def test_a_malformed_message_is_refused(message):
    with pytest.raises(ValidationError):
        BROWSER_MESSAGES.validate_json(json.dumps(message))


def test_a_stream_sends_only_what_changed_and_counts_only_what_it_sent():
    one, other, stream = SeatReach(squares=()), SeatReach(squares=((0, 0),)), StateStream()
    snapshot = stream.message_for({"c": one, "b": one, "a": one})
    assert (snapshot.rev, list(snapshot.state)) == (0, ["a", "b", "c"])
    assert stream.message_for({"a": one, "b": one, "c": one}) is None
    patch = stream.message_for({"d": one, "b": other, "a": one})
    assert (patch.rev, list(patch.put.items()), patch.drop) == (1, [("b", other), ("d", one)], ("c",))


def test_an_alias_is_never_given_twice():
    aliases = Aliases("t")
    aliases.keep_only(["t9", "t7"])
    assert [aliases.find(each) for each in ("t1", "t2", "t7")] == ["t9", "t7", None]
    aliases.keep_only(["t7"])
    aliases.keep_only(["t9", "t7"])
    assert [aliases.find(each) for each in ("t1", "t2", "t3")] == [None, "t7", "t9"]


def test_a_scoped_language_ends_with_its_block_and_reaches_no_other_thread():
    elsewhere = []
    with pytest.raises(KeyError), in_language("ja"):
        thread = Thread(target=lambda: elsewhere.append(_("Dead")))
        thread.start()
        thread.join()
        inside = _("Dead")
        raise KeyError
    assert (inside, elsewhere, language()) == ("死亡", ["Dead"], "en")
