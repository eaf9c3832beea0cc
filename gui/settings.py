"""Reads and writes the JSON files in the user's own folder, and holds the user's settings."""

import contextlib
import json
import os
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, Self

import platformdirs
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    field_validator,
)
from pydantic_core import PydanticUseDefault

from masume.core.errors import Refusal
from masume.core.formats.files import reading, write_atomically
from masume.core.formats.parsing import decode, parse_json
from masume.core.i18n import LANGUAGES, _
from masume.core.rules.rule_presets import RulePreset
from masume.core.spelling import slug

SCALES = (80, 90, 100, 110, 125, 150, 175, 200)
_MOST_RECENT = 12
_AnySpelling = BeforeValidator(slug)


def user_folder() -> Path:
    """Returns the folder for the settings, the token library, the recovery data and the logs."""
    return Path(os.environ.get("MASUME_HOME") or platformdirs.user_config_dir("Masume", appauthor=False))


def cache_folder() -> Path:
    """Returns the folder for what is kept only to save time, and may be deleted."""
    home = os.environ.get("MASUME_HOME")
    return Path(home, "cache") if home else platformdirs.user_cache_path("Masume", appauthor=False)


def save_plans_folder() -> Path:
    """Returns the folder in which a save of several files lists them, until all are in place."""
    return user_folder() / "saving"


class StoredSettings(BaseModel):
    """Every stored setting is checked by this base class.

    A value that makes no sense takes its default, and the rest are kept. So are unknown keys, which a later
    version may have written.
    """

    model_config = ConfigDict(extra="allow", allow_inf_nan=False, defer_build=True)

    @field_validator("*", mode="wrap")
    @classmethod
    def _valid_or_default(
        cls, value: Any, validate: ValidatorFunctionWrapHandler, info: ValidationInfo
    ) -> Any:
        try:
            return validate(value)
        except ValidationError:
            if value is not None and info.context is not None:
                info.context.append(info.field_name)
            raise PydanticUseDefault from None

    @classmethod
    def read(cls, path: Path) -> tuple[Self, list[str]]:
        """Returns what the file holds, and a sentence for each thing that was wrong with it.

        An unreadable file is set aside, so that it is not written over.
        """
        if not path.exists():
            return cls(), []
        senseless: list[str] = []
        try:
            with reading(path) as data:
                try:
                    stored = cls.model_validate(parse_json(decode(data)), context=senseless)
                except ValidationError as error:
                    raise Refusal(_("It does not hold settings.")) from error
        except Refusal as refusal:
            with contextlib.suppress(OSError):
                path.replace(path.with_suffix(".unreadable.json"))
            return cls(), [str(refusal)]
        text = _("The setting “{name}” in {file} makes no sense, so its default is used.")
        return stored, [text.format(name=name, file=path) for name in dict.fromkeys(senseless)]

    def write(self, path: Path) -> None:
        """Replaces the file, or raises a `Refusal` that names the cause."""
        with contextlib.suppress(OSError):  # Writing then names the cause.
            path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, json.dumps(self.model_dump(), indent=1).encode())


def _one_of(choices: Collection[object]) -> AfterValidator:
    def check(value: object) -> object:
        if value not in choices:
            raise ValueError(value)
        return value

    return AfterValidator(check)


class Settings(StoredSettings):
    """The user's settings last from one start to the next, in `settings.json`."""

    version: int = 1
    theme: Annotated[str, _AnySpelling, _one_of(("dark", "light"))] = "dark"
    scale: Annotated[int, _AnySpelling, _one_of(SCALES)] = 100
    """The size of the whole interface, in percent."""
    language: Annotated[str, _AnySpelling, _one_of(("", *LANGUAGES))] = ""
    """An empty one follows the system."""
    rulers: bool = True
    welcomed: bool = False
    """Whether the first start, with its sample map and its hints, has taken place."""
    rule_preset: Annotated[RulePreset | None, _AnySpelling] = None
    """The preset for new, generated and imported D&D maps. It is None until the GM has been asked."""
    geometry: str = ""
    layout: str = ""
    recent: list[str] = Field(default_factory=list)
    campaign: str = ""
    """The folder of the open campaign, which the next start opens again."""
    board: dict[str, Any] = Field(default_factory=dict)
    """The players' board: its display, camera and calibrations."""
    export: dict[str, Any] = Field(default_factory=dict)
    """The last choices for exporting and printing."""
    invite_address: str = ""
    """The address that the GM last chose to invite phones at. With none, the likeliest is taken."""
    _problem: str = ""

    @property
    def problem(self) -> str:
        """Says what could not be read of the stored settings, if anything."""
        return self._problem

    @staticmethod
    def load() -> "Settings":
        """Reads the user's settings. It never fails; see `problem`."""
        settings, problems = Settings.read(user_folder() / "settings.json")
        settings._problem = "\n".join(problems)
        return settings

    def save(self) -> None:
        """Writes the user's settings, or raises a `Refusal`."""
        self.write(user_folder() / "settings.json")

    def remember(self, path: Path) -> None:
        """Puts a file first among the recent ones."""
        self.recent = list(dict.fromkeys([str(path), *self.recent]))[:_MOST_RECENT]
