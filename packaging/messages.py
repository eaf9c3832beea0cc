"""Brings the Japanese catalogue up to date with the source, compiles it, and lists what has no Japanese.

To translate a new message: run this, fill in its empty `msgstr` in the .po file, and run this again.
"""

import ast
import json
import sys
import tomllib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from babel.messages import Catalog, Message
from babel.messages.extract import extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from masume.core.formats.native import masume_file, samples

ROOT = Path(__file__).resolve().parent.parent
PO = Path("assets", "locale", "ja", "LC_MESSAGES", "masume.po")
MO = PO.with_suffix(".mo")
# A browser cannot read the .mo file, so the messages of the players' page are also compiled to JSON.
PAGE_WORDS = Path("assets", "table", "ja.json")
PAGE_CONTEXT = "phone"

# What the leading arguments of each marking call hold.
MARKERS = {
    "_": ("text",),
    "N_": ("text",),
    "ngettext": ("text", "plural"),
    "Nn_": ("text", "plural"),
    "pgettext": ("context", "text"),
    "Phrase": ("context", "text"),
}
# In a rule set: the keys that hold a text, and the tables whose every string is one.
TEXT_KEYS = ("label", "text", "shake_label", "abilities_title", "hp", "element")
TERM_TABLES = ("stats", "more_stats", "abilities", "damage_types", "actions", "tags", "switches", "rests")

COMMENT = """\
# Masume in Japanese. Edit only the translations, then run: python packaging/dev.py messages
# Keep each {field} and {field:kind} as it is; their order is free."""


class Use(NamedTuple):
    """One place where a message is written."""

    file: str
    text: str
    plural: str | None = None
    context: str | None = None


class Catalogue(Catalog):
    """Babel's catalogue without the dates, addresses and version that it puts in the header."""

    def __init__(self) -> None:
        super().__init__(locale="ja", header_comment=COMMENT, fuzzy=False)

    @property  # type: ignore[misc]
    def mime_headers(self) -> list[tuple[str, str]]:
        return [
            ("Project-Id-Version", "Masume"),
            ("Language", "ja"),
            ("Plural-Forms", self.plural_forms),
            ("MIME-Version", "1.0"),
            ("Content-Type", "text/plain; charset=utf-8"),
            ("Content-Transfer-Encoding", "8bit"),
        ]


def uses_in_code(file: str, source: str) -> Iterator[Use]:
    """Read from the syntax tree, because before Python 3.12 Babel's extractor cannot see into f-strings."""
    calls = [node for node in ast.walk(ast.parse(source, file)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
        if not isinstance(call.func, ast.Name) or not (roles := MARKERS.get(call.func.id)):
            continue
        literals = {
            role: argument.value
            for role, argument in zip(roles, call.args, strict=False)
            if isinstance(argument, ast.Constant) and isinstance(argument.value, str)
        }
        if len(literals) == len(roles):
            yield Use(file, **literals)


def uses_in_page(file: str, source: str) -> Iterator[Use]:
    found = extract(
        "javascript", BytesIO(source.encode()), {"_": None}, options={"parse_template_string": True}
    )
    return (Use(file, str(text), context=PAGE_CONTEXT) for _line, text, _comments, _context in found)


def texts_in(data: object, key: str = "", table: str = "") -> Iterator[str]:
    if isinstance(data, dict):
        yield from (text for name, value in data.items() for text in texts_in(value, name, key))
    elif isinstance(data, list):
        yield from (text for value in data if isinstance(value, dict) for text in texts_in(value, key))
    elif isinstance(data, str) and data and (key in TEXT_KEYS or table in TERM_TABLES):
        yield data


def uses_in_rules(file: str, source: str) -> Iterator[Use]:
    """The set's name is the context, since each game has its own Japanese for the same English word."""
    return (Use(file, text, context=Path(file).stem) for text in texts_in(tomllib.loads(source)))


def uses_in_sample(file: str, source: str) -> Iterator[Use]:
    texts: list[str] = []

    def note(text: str) -> str:
        texts.append(text)
        return text

    samples.reworded(masume_file.loads(source).map, note)
    return (Use(file, text, context=samples.CONTEXT) for text in texts)


def uses(root: Path) -> Iterator[Use]:
    for pattern, read in [
        ("assets/rules/*.toml", uses_in_rules),
        ("assets/table/*.js", uses_in_page),
        ("core/**/*.py", uses_in_code),
        ("gui/**/*.py", uses_in_code),
        ("maps/*.masume", uses_in_sample),
    ]:
        for file in sorted(path.relative_to(root).as_posix() for path in root.glob(pattern)):
            yield from read(file, (root / file).read_text(encoding="utf-8"))


def read_catalogue(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def updated(old: Catalog, root: Path) -> Catalog:
    """The messages of the source in its order, with the translations and translators' comments of `old`."""
    new = Catalogue()
    for use in uses(root):
        known = old.get(use.text, use.context)
        message = new.add(
            (use.text, use.plural) if use.plural else use.text,
            locations=[(use.file, 0)],
            user_comments=known.user_comments if known else (),
            context=use.context,
        )
        japanese = translation(known) if known and not known.fuzzy else ""
        message.string = (japanese,) if message.pluralizable else japanese
        message.flags.clear()  # Babel guesses at formats, and takes "100% of" for one.
    return new


def translation(message: Message) -> str:
    """Japanese has one form for any number."""
    return message.string if isinstance(message.string, str) else (message.string or [""])[0]


def untranslated(catalogue: Catalog) -> list[Message]:
    return [message for message in catalogue if message.id and (message.fuzzy or not translation(message))]


def po_bytes(catalogue: Catalog) -> bytes:
    buffer = BytesIO()
    write_po(buffer, catalogue, width=0, include_lineno=False)
    return buffer.getvalue().rstrip() + b"\n"


def mo_bytes(catalogue: Catalog) -> bytes:
    buffer = BytesIO()
    write_mo(buffer, catalogue)
    return buffer.getvalue()


def page_words_bytes(catalogue: Catalog) -> bytes:
    words = {message.id: translation(message) for message in catalogue if message.context == PAGE_CONTEXT}
    return json.dumps(words, ensure_ascii=False, indent=1, sort_keys=True).encode() + b"\n"


def main(root: Path = ROOT) -> int:
    catalogue = updated(read_catalogue(root / PO), root)
    (root / PO).write_bytes(po_bytes(catalogue))
    (root / MO).write_bytes(mo_bytes(catalogue))
    (root / PAGE_WORDS).write_bytes(page_words_bytes(catalogue))
    missing = untranslated(catalogue)
    for message in missing:
        context = f"[{message.context}] " if message.context else ""
        print(f"{message.locations[0][0]}: {context}{message.id!r}")
    print(f"{len(catalogue)} messages, {len(missing)} without Japanese, in {PO.as_posix()}")
    return int(bool(missing))


if __name__ == "__main__":
    sys.exit(main())
