"""The one translation catalogue, for core and gui alike."""

import gettext
import locale
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib import resources

LANGUAGES = {"en": "English", "ja": "日本語"}

_language = "en"
_scoped_language: ContextVar[str | None] = ContextVar("language", default=None)


def system_language(preferred: str = "") -> str:
    """Returns the user's language if we have it, else English.

    `preferred` is the desktop's own setting. Windows and macOS's Finder put none in the environment.
    """
    names = [
        os.environ.get(name) for name in ("MASUME_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
    ]
    chosen = next((name for name in names if name), None) or preferred or locale.getlocale()[0] or ""
    return "ja" if chosen.lower().startswith("ja") else "en"


def set_language(code: str) -> None:
    """Sets the language of the whole program."""
    global _language
    _language = code


@contextmanager
def in_language(code: str | None) -> Iterator[None]:
    """Words everything within the block in another language, as for a phone. No other thread is affected.

    None stands for the language of the whole program.
    """
    before = _scoped_language.set(code)
    try:
        yield
    finally:
        _scoped_language.reset(before)


def language() -> str:
    return _scoped_language.get() or _language


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    if code == "en":
        return gettext.NullTranslations()
    with resources.files("masume.assets").joinpath(f"locale/{code}/LC_MESSAGES/masume.mo").open("rb") as file:
        return gettext.GNUTranslations(file)


def _(text: str) -> str:
    return _catalogue(language()).gettext(text)


def ngettext(one: str, many: str, count: int) -> str:
    return _catalogue(language()).ngettext(one, many, count)


def pgettext(context: str, text: str) -> str:
    return _catalogue(language()).pgettext(context, text)


def N_(text: str) -> str:
    """Mark text for the catalogue where it is written; `_` translates it where it is shown."""
    return text


def Nn_(one: str, many: str) -> tuple[str, str]:
    """`N_` for a text with a plural."""
    return one, many
