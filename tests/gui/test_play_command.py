"""`masume play`, and that a fight played in the window replays through it to the same map."""

import inspect
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from masume.core.formats.native.saving import save_map
from masume.core.formats.opening import open_map
from masume.core.game.open_questions import open_questions
from masume.core.model.tokens import Token
from masume.core.rules.ruleset import RULESETS
from masume.gui.cli import masume
from masume.gui.map_edits import edit_map
from support.driver import mid
from support.game import SIXES_STATS
from support.scenes import fighter, scene

WITHOUT_QT = "import sys; sys.modules['PySide6'] = None; from masume.gui.cli import main; main()"
HURT = json.dumps({"do": "damage", "token": "a", "amount": 3})


@pytest.fixture
def duel(tmp_path):
    save_map(scene(fighter("a", 1, 1), fighter("b", 2, 1, "enemy")), path := tmp_path / "duel.masume")
    return path


def play(*arguments, stdin=""):
    return CliRunner().invoke(masume, ["play", *map(str, arguments)], input=stdin, catch_exceptions=False)


def test_each_line_is_answered_before_the_next_is_sent_and_without_qt(duel, tmp_path):
    original, out = duel.read_bytes(), tmp_path / "out.masume"
    command = [sys.executable, "-c", WITHOUT_QT, "play", duel, "--real-dice", "--save", out]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:

        def send(line):
            print(line, file=child.stdin, flush=True)
            return json.loads(child.stdout.readline())

        (roll,) = send('{"do": "use", "token": "a", "ability": "Sword", "targets": ["b"]}')["questions"]
        assert (roll["kind"], roll["purpose"], roll["dice"]) == ("roll", "attack", [20])
        assert send("{oops")["code"] == "bad-line"
        assert "error" in send('{"ask": "status", "token": "z"}')
        line = send(json.dumps({"do": "answer", "question": roll["id"], "faces": [14]}))["log"][0]
        assert (line["code"], line["text"], line["total"]) == ("attack.hits", "a hits b", 19)
        assert not out.exists()
    assert child.returncode == 0 and duel.read_bytes() == original
    saved = open_map(out).map
    assert len(saved.questions) == 1 and saved.options == open_map(duel).map.options
    assert sorted(path.name for path in tmp_path.glob("*.*")) == ["duel.masume", "out.masume"]


def test_as_a_player_it_keeps_to_their_rights_and_saves_the_whole_map(tmp_path):
    path, out = tmp_path / "ambush.masume", tmp_path / "out.masume"
    save_map(scene(fighter("a", 1, 1), fighter("x", 5, 5, "enemy", hidden=True)), path)
    lines = [HURT, '{"ask": "status", "token": "x"}', '{"do": "move", "token": "a", "to": [2, 2]}']
    result = play(path, "--as", "a", "--save", out, stdin="\n".join(lines))
    codes = [json.loads(line).get("code") for line in result.stdout.splitlines()]
    assert codes == ["not-permitted", "bad-query", None]
    assert {key: token.at for key, token in open_map(out).map.tokens.items()} == {"a": (2, 2), "x": (5, 5)}
    assert play(path, "--as", "nobody").exit_code == 1


def test_another_map_is_replaced_only_by_force_and_nothing_is_played_first(duel, tmp_path):
    save_map(scene(name="Other"), other := tmp_path / "other.masume")
    for target in (other, tmp_path / "no folder" / "out.masume", tmp_path / "out.png"):
        result = play(duel, "--save", target, stdin=HURT)
        assert (result.exit_code, result.stdout) == (1, "") and target.name in result.stderr
    assert open_map(other).map.name == "Other"
    for arguments in ([other, "--force"], [duel]):
        assert play(duel, "--save", *arguments, stdin=HURT).exit_code == 0
        assert open_map(arguments[0]).map.tokens["a"].health.hp == 17


@pytest.mark.parametrize("language", ["ja"], indirect=True)
def test_a_script_names_creatures_and_attacks_in_english_in_any_language(duel, language):
    lines = [
        {"do": "add", "entry": "Goblin", "id": "g", "at": [1, 2]},
        {"do": "use", "token": "g", "ability": "Scimitar", "targets": ["a"]},
    ]
    replies = play(duel, stdin="\n".join(map(json.dumps, lines))).stdout.splitlines()
    assert [json.loads(reply)["ok"] for reply in replies] == [True, True]


def test_a_map_edit_cannot_change_a_token(gm):
    gm.open(scene())
    with pytest.raises(ValueError, match="tokens"):
        edit_map(gm.workspace, "Place", lambda map_: map_.put(Token("a", (0, 0))))
    assert edit_map(gm.workspace, "Rename", lambda map_: replace(map_, name="Ford")) and not gm.map.tokens


def test_no_module_of_the_window_edits_a_document_past_that_check():
    folder = Path(inspect.getfile(edit_map)).parent
    direct = [path.name for path in folder.rglob("*.py") if "document.do(" in path.read_text("utf-8")]
    assert direct == ["map_edits.py"]


def answer_cards(gm):
    """Presses Enter on each card that has a likely button."""
    for _press in range(8):
        before = gm.map
        if open_questions(gm.workspace.referee):
            gm.canvas.setFocus()
            gm.keys("Return")
        if gm.map is before:
            return


def take_turn(gm):
    """Steps along the other token, attacks it and answers the cards."""
    (token_id,) = gm.map.fight.current.tokens
    x, y = gm.map.tokens[token_id].at
    target = gm.map.tokens["b" if token_id == "a" else "a"]
    gm.drag(mid(x, y), mid(x, 9 - y))
    answer_cards(gm)
    gm.hover(mid(*target.at))
    gm.push("Sword")
    gm.hover(mid(0, 0))
    answer_cards(gm)
    gm.canvas.setFocus()
    gm.keys("N")


@pytest.mark.parametrize("rules", RULESETS)
def test_a_fight_played_in_the_window_replays_to_the_same_map(gm, tmp_path, rules):
    sheets = fighter("a", 3, 4, hp=90, initiative=9), fighter("b", 4, 4, "enemy", hp=90)
    sheets = [{**each, "stats": {**each["stats"], **SIXES_STATS}} for each in sheets]
    start, out = tmp_path / "start.masume", tmp_path / "out.masume"
    save_map(scene(*sheets, rules=rules, options={"seed": 7, "fog": "sight"}), start)
    recorded = []
    gm.open(open_map(start).map)
    gm.workspace.tab.game.listeners.append(lambda _actor, action: recorded.append(action.to_json()))
    gm.push("Start fight")
    gm.push("Begin")
    take_turn(gm)
    gm.keys("Ctrl+Z", "Ctrl+Z", "N")
    while gm.map.fight.round <= 3:
        take_turn(gm)

    done = [action["do"] for action in recorded]
    assert (done.count("move"), done.count("use"), done.count("undo")) == (6, 6, 2)
    assert "apply-use" in done and any(token.health.hp < 90 for token in gm.map.tokens.values())
    result = play(start, "--save", out, stdin="\n".join(map(json.dumps, recorded)))
    assert [json.loads(reply)["ok"] for reply in result.stdout.splitlines()] == [True] * len(recorded)
    assert open_map(out).map == gm.map
