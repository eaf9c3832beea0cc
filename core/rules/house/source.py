"""TOML read one statement at a time, so that each value has its line and a slip costs only itself."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

from masume.core.i18n import _
from masume.core.spelling import shortened, slug

MAX_LENGTH = 200_000
"""In characters."""
MAX_PROBLEMS = 100
_MAX_LINE = 2000
_MAX_DEPTH = 8

Path = tuple[str | int, ...]

STRING_OR_COMMENT = re.compile(
    r""" "{3}(?:[^"\\]|\\[\s\S]|"(?!""))*+"{3,5} | '{3}[\s\S]*?'{3,5}
       | "(?:[^"\\\n]|\\.)*+"? | '[^'\n]*+'? | \#.* | \\. """,
    re.VERBOSE,
)
_BEGINS = re.compile(r"\s*+(\[|[^{}\[\]=,]*+=)")


class Problem(NamedTuple):
    line: int
    key: str
    cause: str

    @property
    def text(self) -> str:
        place = _("Line {line}, {key}: {cause}") if self.key else _("Line {line}: {cause}")
        return place.format(line=self.line, key=self.key, cause=self.cause)


class _TooDeep(ValueError):
    pass


def with_slugs(value: Any, depth: int = 0) -> Any:
    """With every key as its slug."""
    if depth > _MAX_DEPTH:
        raise _TooDeep
    if isinstance(value, dict):
        return {slug(key): with_slugs(inner, depth + 1) for key, inner in value.items()}
    return [with_slugs(inner, depth + 1) for inner in value] if isinstance(value, list) else value


def _parsed(lines: list[str]) -> dict[str, Any] | tuple[int, str]:
    """The data; or the index of the line that is wrong, and the cause."""
    if long := [index for index, line in enumerate(lines) if len(line) > _MAX_LINE]:
        return long[0], _("The line is longer than {limit} characters.").format(limit=_MAX_LINE)
    try:
        data: dict[str, Any] = with_slugs(tomllib.loads("\n".join(lines) + "\n"))
    except (RecursionError, _TooDeep):
        return 0, _("It is nested too deeply.")
    except ValueError as error:
        at = re.search(r"at line (\d+)", str(error))
        index = min(int(at[1]), len(lines)) - 1 if at else 0
        return index, _cause(str(error), lines[index])
    return data


def _cause(error: str, line: str) -> str:
    if not (bare := STRING_OR_COMMENT.sub("", line)).isascii():
        return _("Outside straight quotes, only half-width letters, digits and signs may stand.")
    causes = {
        ("Illegal character '\\n'", "Unterminated", 'Expected "', "Found invalid"): _(
            "A closing quote is missing."
        ),
        ("Unclosed", "Expected ']"): _("A comma or a closing bracket is missing."),
        ("Expected '='", "Invalid statement", "Invalid initial"): _("It should read: key = value."),
        ("Invalid value",): _("A value is missing, or text lacks its quotes."),
        ("Duplicate", "Cannot"): _("It is given twice. The first counts."),
        ("Expected newline",): _("More follows the end of the value."),
    }
    if bare.count("{") > bare.count("}") and not error.startswith(("Illegal", "Invalid value")):
        return _("A comma or a closing bracket is missing.")
    known = (cause for starts, cause in causes.items() if error.startswith(starts))
    return next(known, _("It is not valid TOML."))


def _statements(text: str) -> Iterator[tuple[int, list[str], list[str]]]:
    """The number of each one's first line, its lines, and those without their strings and comments."""

    def blanked(found: re.Match[str]) -> str:
        return "" if found[0].startswith("#") else "s" + "\n," * found[0].count("\n")

    lines, bare = text.split("\n"), STRING_OR_COMMENT.sub(blanked, text).split("\n")
    starts = sorted({0, *(index for index, line in enumerate(bare) if _BEGINS.match(line))})
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        yield start + 1, lines[start:end], bare[start:end]


class Source:
    """`data` has slugs for keys. What could not be read is left out of it, and is among the `problems`."""

    def __init__(self, text: str) -> None:
        self.data: dict[str, Any] = {}
        self.problems: list[Problem] = []
        self._lines: dict[Path, int] = {}
        self._table: tuple[Path, dict[str, Any]] = (), self.data
        if len(text) > MAX_LENGTH:
            text = text[: text.rfind("\n", 0, MAX_LENGTH) + 1]
            cause = _("A rule set may have {limit} characters. The rest is left out.")
            self.problems.append(Problem(text.count("\n") + 1, "", cause.format(limit=MAX_LENGTH)))
        for number, lines, bare in _statements(re.sub(r"\r\n?", "\n", text.lstrip("\ufeff"))):
            self._read(number, lines, bare)

    def report(self, path: Path, cause: str, line: int | None = None) -> None:
        nearest = (self._lines[path[:end]] for end in range(len(path), 0, -1) if path[:end] in self._lines)
        self.problems.append(Problem(line or next(nearest, 1), _key(path), cause))

    def _read(self, number: int, lines: list[str], bare: list[str]) -> None:
        is_header, data = bare[0].lstrip().startswith("["), _parsed(lines)
        item_lines = [number + index for index, line in enumerate(bare) for _each in range(line.count("{"))]
        if isinstance(data, tuple):
            key = [slug(lines[0].partition("=")[0])] if "=" in bare[0] and not is_header else []
            path = () if is_header else (*self._table[0], *key)
            index, cause = data
            if bare[0].rstrip().endswith("[") and not is_header and "{" in "".join(bare):
                data, item_lines = self._sound_items(number, lines, bare, path, data)
            else:
                self.report(path, cause, number + index)
                data = _parsed(lines[:index]) if index else data
        if is_header:
            # The keys under a header that cannot be read must not fall into the table before it.
            self._table = self._enter(data, number) if isinstance(data, dict) else ((), {})
        elif isinstance(data, dict):
            self._merge(*self._table, data, number, item_lines)

    def _sound_items(
        self, number: int, lines: list[str], bare: list[str], path: Path, slip: tuple[int, str]
    ) -> tuple[dict[str, Any] | tuple[int, str], list[int]]:
        """Of a list of tables with a slip in it, those that stand well on a line of their own."""
        sound, before = [], len(self.problems)
        for index in (index for index, line in enumerate(bare) if "{" in line and index):
            item = _parsed([lines[0], lines[index], "]"])
            if isinstance(item, tuple):
                self.report(path, item[1], number + index)
            else:
                sound.append(index)
        if len(self.problems) == before:
            self.report(path, slip[1], number + slip[0])
        items = (STRING_OR_COMMENT.sub(lambda m: m[0] * (m[0][0] != "#"), lines[index]) for index in sound)
        return _parsed([lines[0], *(item.rstrip(" \t,") + "," for item in items), "]"]), [
            number + index for index in sound
        ]

    def _enter(self, header: dict[str, Any], number: int) -> tuple[Path, dict[str, Any]]:
        path: Path = ()
        table: Any = self.data
        inner: Any = header
        while inner and isinstance(inner, dict):
            ((key, inner),) = inner.items()
            path, table = (*path, key), table.setdefault(key, type(inner)())
            self._lines.setdefault(path, number)
            if isinstance(inner, list) and isinstance(table, list):
                table.append({})
                path, table = (*path, len(table) - 1), table[-1]
                self._lines[path] = number
            elif isinstance(inner, list) or not isinstance(table, dict):
                self.report(path, _("It is given twice. The first counts."), number)
                return path, {}
        return path, table

    def _merge(
        self, path: Path, table: dict[str, Any], new: dict[str, Any], number: int, item_lines: list[int]
    ) -> None:
        for key, value in new.items():
            self._lines.setdefault(here := (*path, key), number)
            if isinstance(value, dict) and isinstance(table.setdefault(key, {}), dict):
                self._merge(here, table[key], value, number, item_lines)
            elif key in table:
                self.report(here, _("It is given twice. The first counts."), number)
            else:
                table[key] = value
                if isinstance(value, list) and len(value) == len(item_lines):
                    self._lines |= {(*here, index): line for index, line in enumerate(item_lines)}


def _key(path: Path) -> str:
    """Items are counted from 1. Fields have underscores, and names have hyphens."""
    is_field = {0, 1} if path[:1] == ("terrain",) else {0, 2, 4} if path[:1] == ("conditions",) else {0}
    parts = (
        f"[{part + 1}]"
        if isinstance(part, int)
        else "." + (part.replace("-", "_") if at in is_field else part)
        for at, part in enumerate(path)
    )
    return shortened("".join(parts).lstrip("."), 80)
