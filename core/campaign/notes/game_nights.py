"""This module keeps the log of each game night, across its maps, for the GM and for the players."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from difflib import SequenceMatcher
from pathlib import Path

from masume.core.campaign.notes.files import read_note, write_note
from masume.core.campaign.notes.markup import as_markdown
from masume.core.editing.document import Document
from masume.core.formats.files import is_file
from masume.core.model.map import changed_ids, in_order
from masume.core.model.message import LogEntry
from masume.core.rules.narrator import Narrator
from masume.core.vision.players_log import for_players

GM_LOGS, PLAYERS_LOGS = "log", "log/players"
_DAY_TURNS = timedelta(hours=6)
"""A night lasts until this hour of the next morning."""


@dataclass(eq=False)
class _Line:
    entry: LogEntry
    watched: bool
    """This says that the players were shown the map. Any other line may have been only a trial of it."""
    for_gm: str = ""
    for_players: str = ""
    undone: bool = False

    def text(self, players: bool) -> str:
        if self.undone:
            return ""
        return self.for_players if players else self.for_gm


@dataclass(eq=False)
class _Scene:
    """A scene is a run of lines on one map."""

    map_log: "FollowedLog"
    title: str
    began: datetime
    lines: list[_Line] = field(default_factory=list)

    @property
    def night(self) -> date:
        return (self.began - _DAY_TURNS).date()

    def rows(self, players: bool) -> Iterator[tuple[object, str]]:
        """Yields each row of the file, with a key. The players are not told the map's name."""
        if rows := [(line, f"- {text}") for line in self.lines if (text := line.text(players))]:
            yield (self, "gap"), ""
            yield self, f"## {self.began:%H:%M}" + ("" if players else f" {self.title}")
            yield from rows


class GameNights:
    """This object holds the lines that were played in one campaign since it was opened."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._scenes: list[_Scene] = []
        self._written: dict[Path, dict[object, str]] = {}

    def add(self, map_log: "FollowedLog", line: _Line, title: str, now: datetime) -> None:
        standing = (each for each in reversed(self._scenes) if not all(line.undone for line in each.lines))
        scene, fresh = next(standing, None), _Scene(map_log, title, now)
        if not (scene and scene.map_log is map_log and scene.night == fresh.night):
            self._scenes.append(scene := fresh)
        scene.lines.append(line)

    def write(self) -> bool:
        """Brings the files up to date, and says whether any changed. Whatever else they hold stays."""
        wanted: dict[Path, dict[object, str]] = {}
        for scene in self._scenes:
            for subfolder in (GM_LOGS, PLAYERS_LOGS):
                path = self._folder / subfolder / f"{scene.night}.md"
                wanted.setdefault(path, {}).update(scene.rows(subfolder == PLAYERS_LOGS))
        changed = {path: rows for path, rows in wanted.items() if rows != self._written.get(path, {})}
        for path, rows in changed.items():
            text, line_ending = read_note(path) if is_file(path) else (f"# {path.stem}", "\n")
            lines = _merged(text.rstrip("\n").split("\n"), self._written.get(path, {}), rows)
            write_note(path, "\n".join([*lines, ""]), line_ending)
            self._written[path] = rows
        return bool(changed)


def _merged(lines: list[str], written: Mapping[object, str], wanted: Mapping[object, str]) -> list[str]:
    """Turns the rows that were written into those wanted, among lines that the GM may have edited."""
    merged: list[str | None] = [*lines[::-1]]
    if any(wanted.get(key) != text for key, text in written.items()):
        # Of two lines that read the same, the later is ours, so both lists are matched from their ends.
        keys = [*written][::-1]
        matcher = SequenceMatcher(None, [written[key] for key in keys], lines[::-1], autojunk=False)
        for ours, theirs, size in matcher.get_matching_blocks():
            merged[theirs : theirs + size] = [wanted.get(key) for key in keys[ours : ours + size]]
    kept = [line for line in reversed(merged) if line is not None]
    return kept + [text for key, text in wanted.items() if key not in written]


class FollowedLog:
    """This object follows the log of one open map. The lines that the map came with are not tonight's."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._log = document.settled.log
        self._lines: dict[str, _Line] = {}
        self._gone: dict[str, list[_Line]] = {}

    def follow(self, nights: GameNights | None, title: str, watched: bool, now: datetime) -> None:
        """Takes in the latest step. `title` is the Markdown by which the GM's log names the map."""
        document = self._document
        before, self._log = self._log, document.settled.log
        changed, step = changed_ids(before, self._log), document.step_just_taken
        # A use that is taken back, or reopened, drops its lines in a step that merges with it.
        cleared = not self._log and document.retraced != "undo" and not (step and step.merge)
        for key in changed:
            if key not in self._log and (line := self._lines.pop(key, None)):
                line.undone = not cleared
                self._gone.setdefault(key, []).append(line)
        for entry in in_order({key: self._log[key] for key in changed if key in self._log}):
            if line := self._lines.get(entry.id):
                self._word(line, entry)
            elif document.retraced:
                self._bring_back(entry)
            elif nights and entry.id not in before:
                line = self._lines[entry.id] = _Line(entry, watched)
                self._word(line, entry)
                nights.add(self, line, title, now)

    def _bring_back(self, entry: LogEntry) -> None:
        gone = self._gone.get(entry.id, [])
        if line := next((line for line in reversed(gone) if line.entry == entry), None):
            gone.remove(line)
            line.undone = False
            self._lines[entry.id] = line

    def _word(self, line: _Line, entry: LogEntry) -> None:
        map_, line.entry, line.for_players = self._document.settled, entry, ""
        line.for_gm = as_markdown(Narrator(map_).recount(entry))
        if line.watched:
            copy = self._document.players_map
            if told := for_players(entry, map_, copy.tokens):
                line.for_players = as_markdown(Narrator(copy).recount(told))
