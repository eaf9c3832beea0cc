"""This module writes the protocol's JSON Schema, and from that the page's types.

`python -m masume.core.table.protocol_files assets` writes both files.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from masume.core.table.protocol import BROWSER_MESSAGES, PROTOCOL_VERSION, ServerMessage, StateValue

_PLAIN_TYPES = {
    "string": "string",
    "integer": "number",
    "number": "number",
    "boolean": "boolean",
    "null": "null",
}


def protocol_schema() -> dict[str, Any]:
    """Returns the schema. What Masume sends has every key, and a browser may leave out defaults."""
    unions, schema = TypeAdapter.json_schemas(
        [
            ("BrowserMessage", "validation", BROWSER_MESSAGES),
            ("ServerMessage", "serialization", TypeAdapter(ServerMessage)),
            ("StateValue", "serialization", TypeAdapter(StateValue)),
        ]
    )
    definitions = schema["$defs"] | {
        name: {"oneOf": union["oneOf"]} for (name, _mode), union in unions.items()
    }
    for definition in definitions.values():
        if "type" in definition.get("properties", ()):
            definition["required"] = list(dict.fromkeys(["type", *definition.get("required", ())]))
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"The messages between Masume and a browser, version {PROTOCOL_VERSION}",
        "anyOf": [{"$ref": "#/$defs/BrowserMessage"}, {"$ref": "#/$defs/ServerMessage"}],
        "$defs": definitions,
    }


def protocol_files() -> dict[str, str]:
    """Returns the text of each generated file, by its path within `assets`."""
    schema = protocol_schema()
    lines = [
        "// `python packaging/dev.py schema` generates this file from core/table/protocol.py.",
        "",
        f"export type ProtocolVersion = {PROTOCOL_VERSION};",
    ]
    for name, definition in schema["$defs"].items():
        lines += ["", *_declaration(name, definition)]
    return {
        "table-protocol.schema.json": json.dumps(schema, indent=1, ensure_ascii=False) + "\n",
        "table/protocol.d.ts": "\n".join(lines) + "\n",
    }


def _declaration(name: str, definition: dict[str, Any]) -> Iterator[str]:
    yield from _comment(definition, "")
    if "properties" not in definition:
        yield f"export type {name} = {_typescript(definition)};"
        return
    yield f"export interface {name} {{"
    for key, field in definition["properties"].items():
        yield from _comment(field, "  ")
        yield f"  {key}{'' if key in definition['required'] else '?'}: {_typescript(field)};"
    yield "}"


def _comment(schema: dict[str, Any], indent: str) -> Iterator[str]:
    if "description" in schema:
        yield f"{indent}/** {' '.join(schema['description'].split())} */"


def _typescript(schema: dict[str, Any]) -> str:
    match schema:
        case {"$ref": str(reference)}:
            return reference.rpartition("/")[2]
        case {"const": value}:
            return json.dumps(value)
        case {"enum": values}:
            return " | ".join(map(json.dumps, values))
        case {"discriminator": {"propertyName": "kind"}}:
            return "StateValue"
        case {"oneOf": members} | {"anyOf": members}:
            return " | ".join(map(_typescript, members))
        case {"prefixItems": members}:
            return f"[{', '.join(map(_typescript, members))}]"
        case {"items": member}:
            return f"Array<{_typescript(member)}>"
        case {"additionalProperties": member}:
            return f"Record<string, {_typescript(member)}>"
    return _PLAIN_TYPES[schema["type"]]


if __name__ == "__main__":
    for path, text in protocol_files().items():
        Path(sys.argv[1], path).write_text(text, encoding="utf-8", newline="\n")
