"""From a path, an example's name or an upload to a checked scenario.

`load` logs the file's remarks. The caller of any other function here must show them.
"""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from affray import limits, words
from affray.errors import BadFile, Malformed
from affray.formats.documents import (
    TABLE_SUFFIXES,
    decode,
    encoding_remarks,
    read_bytes,
    read_fitting,
    read_rows,
    read_tables,
    tell,
)
from affray.games import TITLES, find_game, find_single_roll, game_name, scenario_texts
from affray.kit.files import ScenarioFile, Where
from affray.kit.game import Game
from affray.kit.rulings import settings
from affray.kit.sheet_files import sheet_table
from affray.scenarios import toml
from affray.scenarios.encounters import with_party
from affray.scenarios.party import NO_NAME_COLUMN, Party, name_place, read_party
from affray.scenarios.remarks import Remarks
from affray.scenarios.scenario import InPlay, Scenario, check, game_of, pop_key

__all__ = [
    "TABLE_SUFFIXES",
    "blank_scenario",
    "document_columns",
    "examples",
    "is_party",
    "load",
    "loads",
    "loads_party",
    "party_scenario",
    "read_any_party",
    "read_document",
    "read_file",
    "read_scenario",
    "tell",
    "template",
]


def load(
    path: str | os.PathLike[str],
    rulings: Mapping[str, object] | None = None,
    *,
    party: InPlay | str | os.PathLike[str] | None = None,
) -> Scenario:
    """Read a scenario file or, by its name, one of the examples. `rulings` win over the file's.

    With a campaign as `party`, it is the file as it would land there. A party's file takes the place of any own.
    Its `remarks` are also logged as warnings, which go to standard error unless logging is set up otherwise.
    """
    scenario = read_scenario(path, rulings)
    if isinstance(party, (str, os.PathLike, Scenario)):
        other = party if isinstance(party, Scenario) else read_any_party(scenario.game, party)
        scenario = with_party(scenario, other)
    elif party is not None:
        scenario = scenario.at(party)
    tell(scenario.remarks)
    return scenario


def read_scenario(path: str | os.PathLike[str], rulings: Mapping[str, object] | None = None) -> Scenario:
    file = Path(path)
    if file.suffix.lower() == ".json":
        raise BadFile(
            [f"{file.name} is JSON, and a scenario is TOML. Bring in an export with affray import."]
        )
    if name := None if os.path.isfile(file) else _example_named(str(path)):  # noqa: PTH113 (it never raises)
        if name not in (texts := examples()):
            raise Malformed(f"The game {name} has no example. Write a scenario with affray new {name}.")
        scenario = loads(texts[name], name)
    else:
        scenario = read_file(read_bytes(file), file.name, folder=file.parent)
    if not rulings:
        return scenario
    ruled = scenario.vary({f"rulings.{key}": value for key, value in rulings.items()})
    return replace(ruled, columns=scenario.columns, assumed=scenario.assumed)


def read_file(
    contents: bytes, source: str, *, folder: Path | None = None, beside: Mapping[str, bytes] | None = None
) -> Scenario:
    scenario = loads(decode(contents, source), source, folder=folder, beside=beside)
    return replace(scenario, assumed=Remarks(encoding_remarks(contents, source)) + scenario.assumed)


def loads(
    text: str,
    source: str = "the scenario",
    *,
    folder: Path | None = None,
    beside: Mapping[str, str | bytes] | None = None,
) -> Scenario:
    """Read a scenario's text. A file that it names is taken from `beside`, or else from `folder` if given."""
    data = toml.parse(text, source)
    tables: dict[str, Party] = {}
    lines = cache(lambda: toml.Lines(text))

    def locate(where: Where) -> str:
        if len(where) > 1 and where[0] in tables:
            return tables[str(where[0])].locate(where)
        line = lines().find(where)
        return f"{source}, line {line}" if line else source

    try:
        game = game_of(data)
    except Malformed:
        return check(data, source, folder, locate)
    uploads = {words.fold(name): contents for name, contents in (beside or {}).items()}
    _take_uploaded_rulings(game.name, data, uploads)
    for side, verb in (("party", "is"), ("foes", "are")):
        if isinstance(named := pop_key(dict(data), side), str) and (named or side == "party"):
            contents = uploads.get(_file_name(named))
            if contents is None and folder is None:
                raise BadFile(
                    [f"{locate((side,))}: the {side} {verb} in {words.quoted(named)}. Upload it as well."]
                )
            contents = read_bytes((folder or Path()) / named) if contents is None else contents
            tables[side] = read_party(game, contents, named, side)
            pop_key(data, side)
            data[side] = [sheet for _, sheet in tables[side].sheets]
    scenario = check(data, source, folder, locate)
    if not tables:
        return scenario
    assumed = sum((each.assumed for each in tables.values()), Remarks())
    return replace(scenario, columns=tables["party"].columns if "party" in tables else {}, assumed=assumed)


def blank_scenario(game: str, rulings: Mapping[str, object] | None = None) -> Scenario:
    return check({"game": game_name(game), "rulings": dict(rulings or {})}, "the blank table", Path())


def is_party(contents: str | bytes, source: str) -> bool:
    """Whether a CSV, or any sheet of a workbook, holds characters."""
    return any(name_place(read_rows(text, source)) for text in read_tables(contents, source).values())


def loads_party(game: str, text: str | bytes, source: str) -> Scenario:
    """A scenario with no conflict, from a CSV or a workbook with one character a row."""
    return party_scenario(game, read_party(find_game(game), text, source))


def party_scenario(game: str, party: Party) -> Scenario:
    keys = {"game": game, "party": [sheet for _, sheet in party.sheets]}
    return replace(
        check(keys, party.source, None, party.locate), columns=party.columns, assumed=party.assumed
    )


def read_any_party(game: str, path: str | os.PathLike[str]) -> Scenario:
    """From a spreadsheet, a scenario file or an example."""
    file = Path(path)
    is_table = file.suffix.lower() in TABLE_SUFFIXES
    return loads_party(game, read_bytes(file), file.name) if is_table else read_scenario(path)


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
