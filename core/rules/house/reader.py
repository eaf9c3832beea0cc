"""Reading a house rule set. A mistake is reported with its place, and the rest is in force."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from masume.core.i18n import _
from masume.core.model.map import Cover, Map
from masume.core.model.tokens import SIZES
from masume.core.placement.tables import ROWS, grades
from masume.core.rules.effects import Data
from masume.core.rules.house.conditions import read_conditions
from masume.core.rules.house.source import MAX_PROBLEMS, Path, Problem, Source, with_slugs
from masume.core.rules.house.values import Mistake, field_of, one_of, table_of, value_of
from masume.core.rules.ruleset import RULESETS, RuleSet, load_ruleset, standard_data
from masume.core.spelling import slug

FIXED_ROWS = ("void", "impassable")
"""Falling, rock and the map check all rest on what these are."""
PARTIAL_COVERS: tuple[Cover, ...] = ("half", "three-quarters")
MOST_BONUS = 99
_KEYS = ("based_on", "label", "conditions", "terrain", "cover_defence")


class House(NamedTuple):
    rules: RuleSet
    problems: tuple[Problem, ...]


class _Values(Data):
    label: str
    bonus: Annotated[int, Field(ge=-MOST_BONUS, le=MOST_BONUS)]


def choices(table: str) -> tuple[str, ...]:
    """What a house rule may put in a table's cells. Only a surface can be swum."""
    return tuple(grade for grade in grades(table) if grade != "swim" or table == "surface")


def _each(source: Source, path: Path, given: Any, read: Callable[[str, Any], object]) -> dict[str, Any]:
    """The keys of a table that can be read."""
    found, here = {}, path
    for key, value in table_of(given).items():
        try:
            here = (*path, key)
            found[key] = read(key, value)
        except Mistake as mistake:
            source.report(here, str(mistake))
    return found


def _row(table: str, row: str, given: Any) -> str | list[str]:
    if one_of(row, ROWS[table]) in FIXED_ROWS:
        raise Mistake(_("House rules cannot change this."))
    if not isinstance(given, list) or table == "vehicle":
        return one_of(given, choices(table))
    if len(given) != len(SIZES):
        cause = _("It has {count} values. Give one for each of the six sizes, or one word for all.")
        raise Mistake(cause.format(count=len(given)))
    return [one_of(cell, choices(table)) for cell in given]


def _terrain(source: Source, given: Any) -> dict[str, Any]:
    def part(key: str, value: Any) -> Any:
        if field_of(key, [*ROWS, "hard_cover_damage"]) in ROWS:
            return _each(source, ("terrain", key), value, partial(_row, key))
        return value_of(_Values, "bonus", value)

    return {key.replace("-", "_"): value for key, value in _each(source, ("terrain",), given, part).items()}


def _bonus(cover: str, value: Any) -> Any:
    one_of(cover, PARTIAL_COVERS)
    return value_of(_Values, "bonus", value)


def _base(source: Source, name: str) -> RuleSet:
    fallback = name if name in RULESETS else Map.rules
    try:
        if "based-on" not in source.data and name not in RULESETS:
            raise Mistake(_("“{key}” is missing.").format(key="based_on"))
        return load_ruleset(one_of(source.data.get("based-on", name), RULESETS))
    except Mistake as mistake:
        source.report(("based-on",), f"{mistake} " + _("{name} is taken instead.").format(name=fallback))
        return load_ruleset(fallback)


@lru_cache(maxsize=16)
def read_house(name: str, text: str) -> House:
    """Never refuses: at worst it gives the set that the text is based on."""
    source = Source(text)
    base = _base(source, name)
    standard = with_slugs(standard_data(base.name))

    def part(key: str, value: Any) -> Any:
        if key in standard and key.replace("-", "_") not in _KEYS:
            # A copy of the whole of the set's own file says much that is no change.
            if value != standard[key]:
                raise Mistake(_("House rules cannot change this."))
            return None
        match field_of(key, _KEYS):
            case "label":
                return " ".join(value_of(_Values, "label", value).split())
            case "conditions":
                return read_conditions(source, base, table_of(value))
            case "terrain":
                return _terrain(source, value)
            case "cover_defence":
                return base.cover_defence | _each(source, (key,), value, _bonus)
        return None

    found = {k.replace("-", "_"): v for k, v in _each(source, (), source.data, part).items() if v is not None}
    conditions = found.get("conditions", base.conditions)
    problems = tuple(sorted(dict.fromkeys(source.problems), key=lambda each: each.line)[:MAX_PROBLEMS])
    changes: dict[str, Any] = found | {
        "name": name,
        "label": found.get("label") or name or _("House rules"),
        "manoeuvres": {
            key: each if each.condition in conditions else each.model_copy(update={"condition": None})
            for key, each in base.manoeuvres.items()
        },
        "problems": tuple(_("House rules: {problem}").format(problem=each.text) for each in problems),
    }
    return House(
        RuleSet.model_construct(**{key: getattr(base, key) for key in RuleSet.model_fields} | changes),
        problems,
    )


def name_for(text: str) -> str:
    """What a map's `rules` calls the set. It is never the name of one of Masume's own."""
    label = Source(text).data.get("label")
    name: str = slug(slug(label)[:60]) if isinstance(label, str) else ""
    return f"{name}-copy" if name in RULESETS else name or "house-rules"
