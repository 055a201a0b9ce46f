"""From a path, an example's name or an upload to a checked scenario."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from affray import limits, words
from affray.errors import BadFile, Malformed
from affray.games import TITLES, find_game, find_single_roll, game_name, scenario_texts
from affray.kit.documents import TABLE_SUFFIXES, read_bytes, read_fitting, read_rows, read_tables, read_text
from affray.kit.files import ScenarioFile, Where
from affray.kit.game import Game
from affray.kit.rulings import settings
from affray.kit.sheet_files import sheet_table
from affray.scenarios import toml
from affray.scenarios.encounters import with_party
from affray.scenarios.party import NO_NAME_COLUMN, name_place, read_party
from affray.scenarios.scenario import Scenario, Table, check, game_of, pop_key

__all__ = [
    "TABLE_SUFFIXES",
    "blank_scenario",
    "document_columns",
    "examples",
    "is_party",
    "load",
    "load_any_party",
    "load_party",
    "loads",
    "loads_party",
    "read_document",
    "template",
]


def load(
    path: str | os.PathLike[str],
    rulings: Mapping[str, object] | None = None,
    *,
    party: Table | str | os.PathLike[str] | None = None,
) -> Scenario:
    """Read a scenario file or, by its name, one of the examples. `rulings` win over the file's.

    With a campaign as `party`, it is the file as it would land there. A party's file takes the place of any own.
    """
    if isinstance(party, (str, os.PathLike, Scenario)):
        own = load(path, rulings)
        return with_party(own, party if isinstance(party, Scenario) else load_any_party(own.game, party))
    if party is not None:
        return load(path, rulings).at(party)
    file = Path(path)
    if file.suffix.lower() == ".json":
        raise BadFile(
            [f"{file.name} is JSON, and a scenario is TOML. Bring in an export with affray import."]
        )
    if name := None if os.path.isfile(file) else _example_named(str(path)):  # noqa: PTH113 (it never raises)
        scenario = loads(examples()[name], name)
    else:
        scenario = loads(read_text(file), file.name, folder=file.parent)
    if not rulings:
        return scenario
    ruled = scenario.vary({f"rulings.{key}": value for key, value in rulings.items()})
    return replace(ruled, columns=scenario.columns)


def loads(
    text: str,
    source: str = "the scenario",
    *,
    folder: Path | None = None,
    beside: Mapping[str, str | bytes] | None = None,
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
            game, read_bytes((folder or Path()) / named) if contents is None else contents, named
        )
        rows += [f"{party.source}, line {line}" for line, _ in party.sheets]
        pop_key(data, "party")
        data["party"] = [sheet for _, sheet in party.sheets]
        return replace(check(data, source, folder, locate), columns=party.columns)
    return check(data, source, folder, locate)


def blank_scenario(game: str, rulings: Mapping[str, object] | None = None) -> Scenario:
    return check({"game": game_name(game), "rulings": dict(rulings or {})}, "the blank table", Path())


def is_party(contents: str | bytes, source: str) -> bool:
    """Whether a CSV, or any sheet of a workbook, holds characters."""
    return any(name_place(read_rows(text, source)) for text in read_tables(contents, source).values())


def loads_party(game: str, text: str | bytes, source: str) -> Scenario:
    """A scenario with no conflict, from a CSV or a workbook with one character a row."""
    party = read_party(find_game(game), text, source)

    def locate(where: Where) -> str:
        return f"{party.source}, line {party.sheets[int(where[1])][0]}" if len(where) > 1 else party.source

    scenario = check(
        {"game": game, "party": [sheet for _, sheet in party.sheets]}, party.source, None, locate
    )
    return replace(scenario, columns=party.columns)


def load_party(game: str, path: Path) -> Scenario:
    return loads_party(game, read_bytes(path), path.name)


def load_any_party(game: str, path: str | os.PathLike[str]) -> Scenario:
    """From a spreadsheet, a scenario file or an example."""
    return load_party(game, Path(path)) if Path(path).suffix.lower() in TABLE_SUFFIXES else load(path)


def read_document(games: Iterable[str], contents: str | bytes, source: str) -> tuple[str, str, str]:
    """For a table with no name column: the game and the ruling that it is for, and what that ruling keeps."""
    problems = []
    for game in games:
        for key, document in _documents(game).items():
            try:
                return game, key, read_fitting(contents, source, document, named=key)
            except BadFile as error:
                problems += [f"Nor is it a {key} for {TITLES[game]}:", *error.problems]
    tables = read_tables(contents, source)
    sheets = f" (sheets {words.series(map(words.quoted, tables), most=12)})" if len(tables) > 1 else ""
    raise BadFile([f"{source}{sheets}: {NO_NAME_COLUMN}", *problems])


def document_columns(kept: str) -> dict[str, str]:
    """Each column of a ruling's table, with the first of the cells that were read in it."""
    header, *body = (row for _, row in read_rows(kept, "The table"))
    body = [row for row in body if row[0].isdecimal()]
    return {
        heading: words.series((row[column] for row in body), most=8) for column, heading in enumerate(header)
    }


def _documents(game: str) -> dict[str, Callable[[str, str], str]]:
    known = settings(find_single_roll(game).rulings)
    return {key: found.ruling.document for key, found in known.items() if found.ruling.document}


def _file_name(path: str) -> str:
    return words.fold(path.replace("\\", "/").rpartition("/")[2])


def _take_uploaded_rulings(game: str, data: dict[str, Any], uploads: Mapping[str, str | bytes]) -> None:
    rulings, documents = pop_key(dict(data), "rulings"), _documents(game)
    for typed, value in list(rulings.items())[: limits.ITEMS] if isinstance(rulings, dict) else ():
        for key in words.matches(typed, documents):
            if isinstance(value, str) and _file_name(value) in uploads:
                rulings[typed] = read_fitting(uploads[_file_name(value)], value, documents[key], named=key)


def examples() -> dict[str, str]:
    """The text of each example: "dawn" is a game's `example.toml`, and "dawn-heist" its `example-heist.toml`."""
    texts = ((game, stem, text) for game in TITLES for stem, text in scenario_texts(game).items())
    return {game + stem.removeprefix("example"): text for game, stem, text in texts if stem != "template"}


def _example_named(typed: str) -> str | None:
    if Path(typed).suffix or Path(typed).name != typed:
        return None
    try:
        return game_name(typed)
    except Malformed:
        return words.match(typed, examples(), "file or example")


def _key_comments(game: Game[Any]) -> str:
    """For a game whose example has no comments of its own."""
    tables = {
        "The conflict's keys": game.scenario,
        "A character's keys": sheet_table(game.scenario, party=True),
    }
    lines = []
    for title, table in tables.items():
        own = {
            key: field for key, field in table.model_fields.items() if key not in ScenarioFile.model_fields
        }
        about = [f"#   {key}: {field.description}" for key, field in own.items() if field.description]
        lines += ["", f"# {title}:", *about]
    return "\n".join([*lines, "", f"# affray rules {game.name} lists the rulings.", ""])


def template(game: str) -> str:
    """A commented scenario to edit. It begins with full tactics, since that is how most groups play."""
    text, tactics = scenario_texts(game_name(game))["template"], find_game(game).tactics
    text = text if "\n#" in f"\n{text}" else text + _key_comments(find_game(game))
    if not tactics or "tactics" in toml.parse(text, "the template"):
        return text
    names = ", ".join(f'"{tactic.name}"' for tactic in tactics)
    key = f'# How the group plays: "full", "plain", or some of [{names}].\ntactics = "full"\n'
    # After the first paragraph, unless a table has begun by then.
    head, gap, rest = text.partition("\n\n")
    return f"{head}\n\n{key}\n{rest}" if gap and "[" not in head else f"{key}\n{text}"
