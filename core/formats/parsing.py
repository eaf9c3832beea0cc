"""This module decodes text, parses JSON and validates it, with errors in plain words."""

import codecs
import gc
import json
import math
import re
import unicodedata
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError
from pydantic_core import ErrorDetails, PydanticKnownError

from masume.core.errors import Refusal
from masume.core.formats.limits import MAX_DEPTH, check_json_size
from masume.core.i18n import _
from masume.core.progress import report
from masume.core.spelling import shortened

ModelT = TypeVar("ModelT", bound=BaseModel)

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32"),
    (codecs.BOM_UTF32_BE, "UTF-32"),
    (codecs.BOM_UTF8, "UTF-8"),
    (codecs.BOM_UTF16_LE, "UTF-16"),
    (codecs.BOM_UTF16_BE, "UTF-16"),
)
_XML_DECLARATION = re.compile(rb"""\s*<\?xml\s[^>]*?encoding\s*=\s*["']([A-Za-z][\w.-]{0,40})["']""")
LONGEST_MESSAGE = 600
"""A message may quote a file, whose words can be of any length."""
_MOST_ERRORS = 3


def decode(data: bytes) -> str:
    """Reads text in the encoding that its byte-order mark or XML declaration states, and else as UTF-8."""
    encoding = _stated_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise _not_text(encoding, data.count(b"\n", 0, error.start) + 1) from error
    except (LookupError, UnicodeError) as error:
        cause = _("It declares the unknown encoding {encoding}. Save it again as UTF-8, and declare that.")
        raise Refusal(cause.format(encoding=encoding)) from error
    # UTF-16 without its mark passes as UTF-8 that is full of NULs, and would be refused for the wrong cause.
    if "\0" in text[:2]:
        raise _not_text(encoding, 1)
    return text.removeprefix("\ufeff")


def _stated_encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    declared = _XML_DECLARATION.match(data[:200])
    encoding = declared[1].decode("ascii") if declared else "UTF-8"
    if encoding.upper().startswith(("UTF-16", "UTF-32")):
        # The declaration has just been read a byte at a time, so it cannot be true.
        cause = _("It declares the encoding {encoding}, but is not written in it. Declare UTF-8 instead.")
        raise Refusal(cause.format(encoding=encoding))
    return encoding


def _not_text(encoding: str, line: int) -> Refusal:
    text = _("It is not text in {encoding}; see line {line}. Open it in a text editor and save it as UTF-8.")
    return Refusal(text.format(encoding=encoding, line=line))


def _finite(text: str) -> float:
    value = float(text)
    if not math.isfinite(value):
        raise Refusal(_("It holds {value}, which is not a number that can be used.").format(value=text[:20]))
    return value


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    report()
    found = dict(pairs)
    if len(found) < len(pairs):
        for key, value in pairs:
            if found[key] != value:
                raise Refusal(_("“{key}” is given twice, with different values.").format(key=shortened(key)))
    return found


def parse_json(text: str) -> Any:
    """Parses JSON within the limits. It refuses NaN, infinity, and a key that has two values."""
    text = text.lstrip("\ufeff").rstrip("\x1a\0 \t\r\n")
    if not text:
        raise Refusal(_("It is empty."))
    check_json_size(text)
    try:
        content = json.loads(
            text, parse_constant=_finite, parse_float=_finite, object_pairs_hook=_unique_keys
        )
    except json.JSONDecodeError as error:
        cause = _(
            "It is not valid JSON at line {line}, column {column}. "
            "Look there, or just before, for a comment, or for a missing or extra comma, bracket or quote."
        )
        raise Refusal(cause.format(line=error.lineno, column=error.colno)) from error
    except RecursionError as error:
        raise Refusal(_("It is nested too deeply.")) from error
    except ValueError as error:
        raise Refusal(_("It holds a number with too many digits.")) from error
    if _is_too_deep(content):
        raise Refusal(_("It is nested too deeply."))
    return content


def _is_too_deep(content: Any) -> bool:
    """Tells whether it passes `MAX_DEPTH`. Python can parse more than it can compare or write again."""
    level = [content]
    for _depth in range(MAX_DEPTH):
        # This lists what the lists and the objects hold, ten times as fast as a loop does.
        level = gc.get_referents(*level)
    return any(isinstance(value, dict | list) for value in level)


def number(value: Any) -> Any:
    """Lets a number be typed as text, in full-width digits too. It raises a `ValueError` for a boolean."""
    if isinstance(value, str):
        return unicodedata.normalize("NFKC", value).replace("−", "-")
    if value is True or value is False:
        raise PydanticKnownError("float_type")
    return value


def without_point(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


TextOrNumber = Annotated[str, BeforeValidator(without_point)]
"""This is text that may come as a number. 6.0 reads as 6."""


class NewerVersion(Refusal):
    """The file is sound, but a later Masume wrote it."""


def check_version(data: Any, known: int) -> None:
    """Refuses a file of a later version. Call it first, since no more can be said of an unknown format."""
    found = number(str(data.get("version"))) if isinstance(data, dict) else ""
    if re.fullmatch(r"[0-9]+(\.[0-9]*)?", found.strip()) and float(found) > known:
        text = _(
            "It was saved by a newer Masume (format {found}; this one reads up to {known}). Update Masume."
        )
        raise NewerVersion(text.format(found=found[:20], known=known))


def validate(model: type[ModelT], data: Any) -> ModelT:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems = dict.fromkeys(map(_describe, error.errors(include_url=False)[:_MOST_ERRORS]))
        raise Refusal(" ".join(problems)) from error


def place_name(path: tuple[int | str, ...]) -> str:
    """Returns a place in a file as a script would write it: tokens[2].size."""
    # A step of an ability is told from the others by a tag in angle brackets, which is no key of the file.
    keys = (part for part in path if not re.fullmatch(r"<[a-z]+>", str(part)))
    steps = (f"[{part}]" if isinstance(part, int) else f".{shortened(part)}" for part in keys)
    return "".join(steps).lstrip(".")


def _describe(error: ErrorDetails) -> str:
    kind, context, place = error["type"], error.get("ctx", {}), place_name(error["loc"]) or _("The content")
    if kind == "missing":
        return _("{place} is missing.").format(place=place)
    sentences = {
        "literal": _("{place} must be one of {expected}; found {found}."),
        "int": _("{place} must be a whole number; found {found}."),
        "float": _("{place} must be a number; found {found}."),
        "finite": _("{place} must be a number; found {found}."),
        "bool": _("{place} must be true or false; found {found}."),
        "string": _("{place} must be text; found {found}."),
        "list": _("{place} must be a list; found {found}."),
        "tuple": _("{place} must be a list; found {found}."),
        "dict": _("{place} must be an object; found {found}."),
        "model": _("{place} must be an object; found {found}."),
        "greater_than_equal": _("{place} must be at least {ge}; found {found}."),
        "greater_than": _("{place} must be more than {gt}; found {found}."),
        "less_than": _("{place} must be less than {lt}; found {found}."),
        "less_than_equal": _("{place} must be at most {le}; found {found}."),
        "too_short": _("{place} needs at least {min_length} items; found {found}."),
        "too_long": _("{place} may have at most {max_length} items; found {found}."),
        "string_too_short": _("{place} must not be empty; found {found}."),
        "string_pattern_mismatch": _("{place} must match {pattern}; found {found}."),
        "step": _("{place} must be a step, which has one of the keys {expected}; found {found}."),
        "ability": _("{place} cannot be used. {cause}"),
        "unusable": _("{place} cannot be used. {cause}"),
        "union_tag_invalid": _("{place} must have one of the types {expected_tags}; found {found}."),
        "union_tag_not_found": _("{place} needs a type; found {found}."),
        "extra_forbidden": _("{place} is not a known key; found {found}."),
    }
    sentence = sentences.get(kind) or sentences.get(kind.split("_")[0])
    sentence = sentence or _("{place} is not valid; found {found}.")
    found = shortened(json.dumps(error["input"], ensure_ascii=False, default=str), 40)
    return sentence.format(**context, place=place, found=found)
