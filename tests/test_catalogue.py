"""The Japanese catalogue is whole, safe to format, and compiled."""

import gettext
import json
import os
import re
import runpy
import subprocess
import sys
from collections import Counter
from io import BytesIO
from pathlib import Path
from string import Formatter
from types import SimpleNamespace

import pytest

from masume.core import i18n
from masume.core.rules import loading, ruleset

ROOT = Path(__file__).parent.parent
messages = SimpleNamespace(**runpy.run_path(str(ROOT / "packaging" / "messages.py")))
ADVICE = "Run: python packaging/dev.py messages"
KANA_OR_KANJI = re.compile("[ぁ-ヶ一-龠]")


@pytest.fixture(scope="module")
def catalogue():
    return messages.read_catalogue(ROOT / messages.PO)


@pytest.fixture(scope="module")
def current(catalogue):
    return messages.updated(catalogue, ROOT)


def keys(catalogue):
    return {(message.context, message.id) for message in catalogue if message.id}


def pairs(catalogue):
    """Each English text, both forms of a plural, with its Japanese."""
    return [
        (english, messages.translation(message))
        for message in catalogue
        if message.id and messages.translation(message)
        for english in (message.id if message.pluralizable else [message.id])
    ]


def fields(text):
    return Counter(parts[1:] for parts in Formatter().parse(text) if parts[1] is not None)


def test_it_holds_exactly_the_messages_of_the_source(catalogue, current):
    assert keys(catalogue) == keys(current), ADVICE
    assert not catalogue.obsolete


def test_every_message_has_japanese(catalogue):
    assert [message.id for message in messages.untranslated(catalogue)] == []


def test_no_english_is_passed_off_as_japanese(catalogue):
    def has_words(text):
        return re.search("[a-z]{3}", re.sub("{.*?}", "", text))

    english = {en for en, ja in pairs(catalogue) if has_words(ja) and not KANA_OR_KANJI.search(ja)}
    assert english <= {"Roll20", "Owlbear Rodeo", "Universal VTT"}


def test_each_translation_has_the_fields_of_its_source(catalogue):
    """Of either form, where a plural has two."""
    for message in (each for each in catalogue if each.id and messages.translation(each)):
        forms = message.id if message.pluralizable else [message.id]
        assert fields(messages.translation(message)) in map(fields, forms), message.id


@pytest.mark.parametrize(
    "stray",
    ["〜", "フォルダ(?!ー)", "擬似", "ハード遮蔽", "取り込", "トークン", r"コマ\{count\}個", "状態状態"],
)
def test_each_thing_is_written_one_way(catalogue, stray):
    assert [ja for _en, ja in pairs(catalogue) if re.search(stray, ja)] == []


def test_menus_keep_their_access_keys(catalogue):
    menus = [(key[1].upper(), ja) for en, ja in pairs(catalogue) if (key := re.search(r"&(?!amp;)(\w)", en))]
    menus = [(key, ja) for key, ja in menus if "D&D" not in ja]
    assert menus
    assert [ja for key, ja in menus if not ja.endswith(f"(&{key})")] == []


def test_the_compiled_file_is_that_of_the_translations(current):
    assert (ROOT / messages.MO).read_bytes() == messages.mo_bytes(current), ADVICE
    assert (ROOT / messages.PAGE_WORDS).read_bytes() == messages.page_words_bytes(current), ADVICE


@pytest.mark.parametrize("name", ruleset.RULESETS)
def test_all_that_a_rule_set_shows_is_extracted(name, catalogue, monkeypatch):
    rules, asked = loading.load_ruleset(name), set()
    monkeypatch.setattr(ruleset, "pgettext", lambda context, text: asked.add((context, text)))
    for _field, table in rules:
        for key in table if isinstance(table, dict) else ():
            rules.term(key)
    for text in (rules.label, *(condition.text for condition in rules.conditions.values())):
        rules.word(text)
    assert {(context, text) for context, text in asked if not catalogue.get(text, context)} == set()


def test_terms_that_are_typed_differ_in_japanese(monkeypatch):
    """An immunity is read back from its name, so poison and poisoned cannot share one."""
    compiled = gettext.GNUTranslations(BytesIO((ROOT / messages.MO).read_bytes()))
    monkeypatch.setattr(i18n, "_catalogue", lambda _code: compiled)
    for rules in map(loading.load_ruleset, ruleset.RULESETS):
        names = Counter(map(rules.term, {*rules.damage_types, *rules.conditions}))
        assert [name for name, count in names.items() if count > 1] == []


SOURCE = """
TITLE = N_("Title")
HIT = Phrase("attack.hit", "{who:token} hits")
print(f"{_('In an f-string')}: {_(TITLE)}", pgettext("file", "Title"), ngettext("One", "Many", 2))
"""
PAGE = """show(_("Move {far}", { far }), `${_("In a template")}`, "Unmarked");"""
OLD = """
msgctxt "phone"
msgid "Move {far}"
msgstr "{far}移動"

# A translator's note.
msgid "Title"
msgstr "題"

#, fuzzy
msgid "In an f-string"
msgstr "推測"

msgid "Gone"
msgstr "なし"
"""


def test_updating_keeps_translations_and_drops_guesses_and_what_is_gone(tmp_path, capsys):
    files = {Path("gui", "page.py"): SOURCE, Path("assets", "table", "page.js"): PAGE, messages.PO: OLD}
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(parents=True)
        (tmp_path / path).write_text(text, encoding="utf-8")
    assert messages.main(tmp_path) == 1
    written = messages.read_catalogue(tmp_path / messages.PO)
    assert [(each.context, each.id, messages.translation(each)) for each in written if each.id] == [
        ("phone", "Move {far}", "{far}移動"),
        ("phone", "In a template", ""),
        (None, "Title", "題"),
        ("attack.hit", "{who:token} hits", ""),
        (None, "In an f-string", ""),
        ("file", "Title", ""),
        (None, ("One", "Many"), ""),
    ]
    assert (written["Title"].user_comments, written.obsolete) == (["A translator's note."], {})
    assert json.loads((tmp_path / messages.PAGE_WORDS).read_bytes())["Move {far}"] == "{far}移動"
    assert "gui/page.py: [file] 'Title'" in capsys.readouterr().out

    first = [(tmp_path / path).read_bytes() for path in (messages.PO, messages.MO)]
    compiled = gettext.GNUTranslations(BytesIO(first[1]))
    assert (compiled.gettext("Title"), compiled.pgettext("file", "Title")) == ("題", "Title")
    assert not any(b"Date" in content for content in first)
    messages.main(tmp_path)
    assert [(tmp_path / path).read_bytes() for path in (messages.PO, messages.MO)] == first


def masume(language, *arguments):
    return subprocess.run(
        [sys.executable, "-c", "from masume.gui.cli import main; main()", *map(str, arguments)],
        env={**os.environ, "MASUME_LANGUAGE": language, "PYTHONIOENCODING": "utf-8"},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )


def test_json_keeps_its_keys_and_codes_in_japanese(tmp_path):
    tokens = [{"id": name, "name": name, "at": [1, 1]} for name in "ab"]
    path = tmp_path / "crowded.masume"
    path.write_text(json.dumps({"format": "masume", "version": 1, "width": 4, "height": 4, "tokens": tokens}))
    (english,), (japanese,) = (
        json.loads(masume(language, "check", path, "--json").stdout)["findings"] for language in ("en", "ja")
    )
    assert japanese == {**english, "text": "aとbがB2で重なっています"}


def test_the_command_line_refuses_in_japanese():
    done = masume("ja", "roll", "2D6+")
    assert (done.returncode, done.stderr) == (
        1,
        "masume: 「2D6+」は途中で終わっています。数値か閉じ括弧が足りません。\n",
    )


@pytest.mark.parametrize(
    "arguments",
    [
        "--help",
        "roll -h",
        "roll",
        "roll 1d6 --sed",
        "roll 1d6 --seed",
        "roll 1d6 --seed x",
        "info a b",
        "convert a b --view x",
    ],
)
def test_usage_is_explained_in_japanese(arguments):
    done = masume("ja", *arguments.split())
    said = done.stdout + done.stderr
    assert KANA_OR_KANJI.search(said)
    assert not re.findall(r"\b(Usage|Error|Options?|Try|Missing|Show|Got|Invalid|Did|is not|No such)\b", said)
