"""A scenario's keys as they were written, which may be in any case."""

from collections.abc import Mapping
from typing import Any

from affray import words
from affray.games import find_game

Keys = Mapping[str, Any]


def value_of(keys: Keys, key: str) -> Any:
    return next((value for typed, value in keys.items() if words.fold(str(typed)) == words.fold(key)), None)


def without(keys: Keys, *dropped: str) -> dict[str, Any]:
    folded = {words.fold(str(key)) for key in dropped}
    return {key: value for key, value in keys.items() if words.fold(str(key)) not in folded}


def tables_of(keys: Keys, key: str) -> list[Any]:
    """The items under a key such as "foes", where one alone needs no brackets."""
    listed = value_of(keys, key) or []
    return list(listed) if isinstance(listed, (list, tuple)) else [listed]


def is_encounter(keys: Keys) -> bool:
    model = find_game(keys["game"]).scenario
    given = {model.key(str(typed)) or "": value for typed, value in keys.items()}
    return not given.get("party") and model.starts_conflict(given)


def with_foes_hidden(keys: Keys) -> dict[str, Any]:
    model = find_game(keys["game"]).scenario
    return {
        key: [without(foe, "hidden") | {"hidden": True} for foe in tables_of(keys, key)]
        if model.key(key) == "foes"
        else value
        for key, value in keys.items()
    }
