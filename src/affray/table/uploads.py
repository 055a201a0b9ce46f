"""Files sent from a browser. The server never follows a path that one of them names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Annotated, Any

from pydantic import Field

from affray import words
from affray.campaign.commands import Bring, Make
from affray.engine.position import Position
from affray.errors import Malformed
from affray.formats.documents import encoding_remarks
from affray.games import find_game
from affray.scenarios.reading import (
    TABLE_SUFFIXES,
    blank_scenario,
    document_columns,
    examples,
    is_party,
    loads,
    loads_party,
    read_document,
    read_file,
)
from affray.scenarios.scenario import Scenario
from affray.scenarios.updates import loads_update
from affray.table.bodies import Body, Upload


def _is_table(file: Upload) -> bool:
    return PurePosixPath(file.name).suffix.lower() in TABLE_SUFFIXES


class Source(Body):
    """Where a scenario comes from: an example, or a file with any others that it names."""

    example: str = ""
    files: Annotated[list[Upload], Field(max_length=8)] = []

    def scenario(self, game: str = "") -> Scenario:
        """A party's CSV or workbook alone is a scenario too, once the `game` is known."""
        if self.example:
            name = words.match(self.example, examples(), "example")
            return loads(examples()[name], name)
        return _uploaded(self.files, game)

    def opening(self, game: str, tactics: str) -> Scenario:
        """What a new table starts from. Its own tactics come first."""
        if not (self.example or self.files or game):
            raise Malformed("Give an example, some files, or a game for a blank table.")
        read = self.scenario(game) if self.example or self.files else blank_scenario(game)
        if tactics and "tactics" not in read.data and find_game(read.game).tactics:
            return replace(read.vary({"tactics": tactics}), columns=read.columns, assumed=read.assumed)
        return read

    def command(self, table: Position[Any]) -> tuple[Bring | Make, Mapping[str, str], list[str]]:
        """What brings this to a table, what each column of a spreadsheet was read as, and remarks."""
        only, game = self._spreadsheet, table.game.name
        if only and not is_party(only.content, only.name):
            _, key, kept = read_document([game], only.content, only.name)
            remarks = list(encoding_remarks(only.content, only.name))
            return Make("rule", {"ruling": key, "to": kept}), document_columns(kept), remarks
        scenario = self.scenario(game)
        return Bring(scenario), scenario.columns, scenario.remarks_at(table)

    def correction(self, table: Position[Any]) -> Scenario:
        only = self._spreadsheet
        return loads_update(table, only.content, only.name) if only else self.scenario(table.game.name)

    @property
    def _spreadsheet(self) -> Upload | None:
        return (
            self.files[0] if len(self.files) == 1 and _is_table(self.files[0]) and not self.example else None
        )


def _uploaded(files: Sequence[Upload], game: str) -> Scenario:
    scenarios = [file for file in files if not _is_table(file)]
    if len(scenarios) == 1:
        beside = {file.name: file.content for file in files if _is_table(file)}
        return read_file(scenarios[0].content, scenarios[0].name, beside=beside)
    if game and len(files) == 1:
        return loads_party(game, files[0].content, files[0].name)
    if len(files) == 1:
        raise Malformed(
            f"{files[0].name} is a spreadsheet, so give its game. On the front page, use From a file under it."
        )
    raise Malformed(
        "Send one scenario (.toml) with any spreadsheets that it names, or a party's spreadsheet with a name column."
    )
