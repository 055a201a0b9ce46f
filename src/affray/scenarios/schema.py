"""The JSON Schema of scenario files, drawn from the models that read them.

It describes the usual spelling, which is what an editor should offer. The reader accepts more.
"""

from collections.abc import Sequence
from typing import Any

from affray.games import TITLES, find_game, find_single_roll
from affray.kit.rulings import Setting, settings


def json_schema(games: Sequence[str]) -> dict[str, Any]:
    definitions: dict[str, Any] = {}
    for game in games:
        own = find_game(game).scenario.model_json_schema(ref_template=f"#/definitions/{game}.{{model}}")
        definitions |= {f"{game}.{name}": part for name, part in own.pop("$defs", {}).items()}
        keys = own["properties"]
        keys["party"] = {
            "anyOf": [keys["party"], {"type": "string", "description": "A CSV, one character a row."}]
        }
        keys["rulings"] = {
            "type": "object",
            "description": keys["rulings"]["description"],
            "properties": {
                key: _ruling(each) for key, each in settings(find_single_roll(game).rulings).items()
            },
            "additionalProperties": False,
        }
        definitions[game] = own | {"title": TITLES[game]}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Affray scenario",
        "type": "object",
        "required": ["game"],
        "properties": {"game": {"enum": list(games)}},
        "allOf": [
            {"if": {"properties": {"game": {"const": game}}}, "then": {"$ref": f"#/definitions/{game}"}}
            for game in games
        ],
        "definitions": definitions,
    }


def _ruling(setting: Setting) -> dict[str, Any]:
    kinds: dict[str, dict[str, Any]] = {
        "choice": {"enum": list(setting.ruling.choices or ())},
        "flag": {"type": "boolean"},
        "number": {"type": "integer", "minimum": setting.ruling.low, "maximum": setting.ruling.high},
        "document": {"type": "string"},
    }
    return kinds[setting.kind] | {"description": setting.ruling.about, "default": setting.default}
