"""The one translation catalogue, for core and gui alike."""

import gettext
import locale
import os
from importlib import resources

LANGUAGES = {"en": "English", "ja": "日本語"}

_catalogue = gettext.NullTranslations()
_language = "en"


def system_language() -> str:
    """The user's language if we have it, else English."""
    names = [
        os.environ.get(name) for name in ("MASUME_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
    ]
    chosen = next((name for name in names if name), None) or locale.getlocale()[0] or ""
    return "ja" if chosen.lower().startswith("ja") else "en"


def set_language(code: str) -> None:
    global _catalogue, _language
    _language = code
    if code == "en":
        _catalogue = gettext.NullTranslations()
        return
    with resources.files("masume.assets").joinpath(f"locale/{code}/LC_MESSAGES/masume.mo").open("rb") as file:
        _catalogue = gettext.GNUTranslations(file)


def language() -> str:
    return _language


def _(text: str) -> str:
    return _catalogue.gettext(text)


def ngettext(one: str, many: str, count: int) -> str:
    return _catalogue.ngettext(one, many, count)


def pgettext(context: str, text: str) -> str:
    return _catalogue.pgettext(context, text)


def N_(text: str) -> str:
    """Mark text for the catalogue where it is written; `_` translates it where it is shown."""
    return text


def Nn_(one: str, many: str) -> tuple[str, str]:
    """`N_` for a text with a plural."""
    return one, many
