"""From a path, an example's name or an upload to a checked scenario."""

import os
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from affray import words
from affray.errors import BadFile, Malformed
from affray.games import TITLES, find_game, find_one_off, game_name
from affray.kit.documents import read_rows, read_text
from affray.kit.files import Where
from affray.kit.rulings import settings
from affray.scenarios import toml
from affray.scenarios.party import header_place, read_party
from affray.scenarios.scenario import Scenario, check, game_of, pop_key

TABLE_SUFFIXES = (".csv", ".tsv", ".tab")


def load(path: str | os.PathLike[str], rulings: Mapping[str, object] | None = None) -> Scenario:
    """Read a scenario file or, by its name, one of the examples. `rulings` win over the file's."""
    file = Path(path)
    if file.suffix.lower() == ".json":
        raise BadFile(
            [f"{file.name} is JSON, and a scenario is TOML. Bring in an export with affray import."]
        )
    if name := None if os.path.isfile(file) else _example_named(str(path)):  # noqa: PTH113 (it never raises)
        scenario = loads(examples()[name], name)
    else:
        scenario = loads(read_text(file), file.name, folder=file.parent)
    return scenario.vary({f"rulings.{key}": value for key, value in rulings.items()}) if rulings else scenario


def loads(
    text: str,
    source: str = "the scenario",
    *,
    folder: Path | None = None,
    beside: Mapping[str, str] | None = None,
) -> Scenario:
    """Read a scenario's text. A file that it names is taken from `beside`, or else from `folder` if given."""
    data = toml.parse(text, source)
    rows: list[str] = []
    lines = cache(lambda: toml.Lines(text))

    def locate(where: Where) -> str:
        if rows and len(where) > 1 and where[0] == "party":
            return rows[int(where[1])]
        line = lines().find(where)
        return f"{source}, line {line}" if line else source

    try:
        game = game_of(data)
    except Malformed:
        return check(data, source, folder, locate)
    uploads = {words.fold(name): contents for name, contents in (beside or {}).items()}
    _take_uploaded_rulings(game.name, data, uploads)
    named = pop_key(dict(data), "party")
    if isinstance(named, str):
        contents = uploads.get(_file_name(named))
        if contents is None and folder is None:
            raise BadFile(
                [f"{locate(('party',))}: the party is in {words.quoted(named)}. Upload it as well."]
            )
        party = read_party(
            game, read_text((folder or Path()) / named) if contents is None else contents, named
        )
        rows += [f"{named}, line {line}" for line, _ in party]
        pop_key(data, "party")
        data["party"] = [sheet for _, sheet in party]
    return check(data, source, folder, locate)


def blank_scenario(game: str, rulings: Mapping[str, object] | None = None) -> Scenario:
    return check({"game": game_name(game), "rulings": dict(rulings or {})}, "the blank table", Path())


def is_party(text: str, source: str) -> bool:
    """Whether a CSV holds characters, and not some other table."""
    return header_place(read_rows(text, source)) is not None


def loads_party(game: str, text: str, source: str) -> Scenario:
    """A scenario with no conflict, from a CSV with one character a row."""
    party = read_party(find_game(game), text, source)

    def locate(where: Where) -> str:
        return f"{source}, line {party[int(where[1])][0]}" if len(where) > 1 else source

    return check({"game": game, "party": [sheet for _, sheet in party]}, source, None, locate)


def _file_name(path: str) -> str:
    return words.fold(path.replace("\\", "/").rpartition("/")[2])


def _take_uploaded_rulings(game: str, data: dict[str, Any], uploads: Mapping[str, str]) -> None:
    rulings = pop_key(dict(data), "rulings")
    documents = [
        key for key, found in settings(find_one_off(game).rulings).items() if found.kind == "document"
    ]
    for key, value in rulings.items() if isinstance(rulings, dict) else ():
        if words.matches(key, documents) and isinstance(value, str):
            rulings[key] = uploads.get(_file_name(value), value)


def examples() -> dict[str, str]:
    """The text of each example: "dawn" is a game's `example.toml`, and "dawn-heist" its `example-heist.toml`."""
    found = {}
    for game in TITLES:
        for file in sorted(
            files("affray.games").joinpath(game).iterdir(), key=lambda f: (len(f.name), f.name)
        ):
            if file.name.startswith("example") and file.name.endswith(".toml"):
                found[game + file.name.removeprefix("example").removesuffix(".toml")] = file.read_text(
                    "utf-8"
                )
    return found


def _example_named(typed: str) -> str | None:
    if Path(typed).suffix or Path(typed).name != typed:
        return None
    try:
        return game_name(typed)
    except Malformed:
        return words.match(typed, examples(), "file or example")


def template(game: str) -> str:
    """A commented scenario to edit."""
    return files("affray.games").joinpath(game_name(game), "template.toml").read_text("utf-8")
