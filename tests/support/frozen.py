"""The files that released versions wrote. Never edit or regenerate them: people have such files."""

import os
import shutil
from datetime import UTC, datetime
from pathlib import Path

VERSION_1 = Path(__file__).parent.parent / "frozen" / "version-1"
VERSION_2 = VERSION_1.with_name("version-2")
EVERY_FIELD = VERSION_1 / "maps" / "every-field.masume"
_BEFORE_VERSION_2 = datetime(2026, 12, 31, tzinfo=UTC).timestamp()


def unpack(version, folder):
    """Copies the maps and the user's folder, `home`, and points the paths that they store at the copy."""
    shutil.copytree(version, folder, dirs_exist_ok=True)
    for path in [*folder.glob("home/**/*.json"), *folder.glob("home/recovery/*.checkpoint")]:
        path.write_bytes(path.read_bytes().replace(b"FOLDER", folder.as_posix().encode()))
    # Git keeps no times, and a character's file must be older than the unsaved work that followed it.
    for path in folder.glob("campaign/characters/*.json"):
        os.utime(path, (_BEFORE_VERSION_2, _BEFORE_VERSION_2))
    return folder


def _leaves(value):
    if isinstance(value, dict):
        return [leaf for each in value.values() for leaf in _leaves(each)]
    return [leaf for each in value for leaf in _leaves(each)] if isinstance(value, list) else [value]


def lost_from_abilities(stored, written):
    """Lists each value of a stored sheet's attacks and skills that the written sheet's abilities lack."""
    entries = [*stored.get("attacks", []), *stored.get("skills", [])]
    pairs = zip(entries, written.get("abilities", []), strict=True)
    return [leaf for entry, ability in pairs for leaf in _leaves(entry) if leaf not in _leaves(ability)]


def without_older_attacks(stored, written):
    """Returns stored data without what has become abilities and uses, having checked that those hold it."""
    if isinstance(stored, list) and isinstance(written, list) and len(stored) == len(written):
        return [without_older_attacks(*pair) for pair in zip(stored, written, strict=True)]
    if not (isinstance(stored, dict) and isinstance(written, dict)):
        return stored
    if written.get("kind") == "use":
        use = written["using"]
        assert (use["user"], use["targets"]) == (stored["other"], [stored["token"]])
        assert lost_from_abilities({"attacks": [stored["attack"]]}, {"abilities": [use["ability"]]}) == []
        return written
    kept = {key: without_older_attacks(value, written.get(key)) for key, value in stored.items()}
    if "abilities" in written:
        assert lost_from_abilities(stored, written) == []
        kept = {key: value for key, value in kept.items() if key not in ("attacks", "skills")}
        kept["abilities"] = written["abilities"]
    return kept
