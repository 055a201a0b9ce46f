"""Files sent from a browser. The server never follows a path that one of them names."""

from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Annotated

from pydantic import Base64Bytes, Field

from affray import words
from affray.campaign.commands import Bring, Command, Make
from affray.errors import Malformed
from affray.games import find_game
from affray.kit.documents import decode
from affray.scenarios.reading import (
    TABLE_SUFFIXES,
    blank_scenario,
    document_columns,
    examples,
    is_party,
    loads,
    loads_party,
    read_document,
)
from affray.scenarios.scenario import Scenario
from affray.web.messages import Body


class Upload(Body):
    name: Annotated[str, Field(max_length=255)]
    content: Base64Bytes
    """The file's bytes as they are on disk, in base64."""

    @property
    def text(self) -> str:
        return decode(self.content, self.name)

    def document(self, game: str) -> str:
        """What a ruling of this game keeps of the table in this file."""
        return read_document([game], self.content, self.name)[2]

    @property
    def is_table(self) -> bool:
        return PurePosixPath(self.name).suffix.lower() in TABLE_SUFFIXES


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

    def opening(self, game: str, tactics: str) -> tuple[Scenario, dict[str, str]]:
        """What a new table starts from, and what each column was read as. Its own tactics come first."""
        if not (self.example or self.files or game):
            raise Malformed("Give an example, some files, or a game for a blank table.")
        scenario = self.scenario(game) if self.example or self.files else blank_scenario(game)
        columns = dict(scenario.columns)
        if tactics and "tactics" not in scenario.data and find_game(scenario.game).tactics:
            scenario = scenario.vary({"tactics": tactics})
        return scenario, columns

    def command(self, game: str) -> tuple[Command, Mapping[str, str]]:
        """What brings this to a table, and what each column of a spreadsheet was read as."""
        only = self.files[0] if len(self.files) == 1 and self.files[0].is_table else None
        if only and not is_party(only.content, only.name):
            _, key, kept = read_document([game], only.content, only.name)
            return Make("rule", {"ruling": key, "to": kept}), document_columns(kept)
        scenario = self.scenario(game)
        return Bring(scenario), scenario.columns


def _uploaded(files: Sequence[Upload], game: str) -> Scenario:
    scenarios = [file for file in files if not file.is_table]
    if len(scenarios) == 1:
        beside = {file.name: file.content for file in files if file.is_table}
        return loads(scenarios[0].text, scenarios[0].name, beside=beside)
    if game and len(files) == 1:
        return loads_party(game, files[0].content, files[0].name)
    raise Malformed(
        "Send one scenario (.toml) with any spreadsheets that it names, or a party's spreadsheet with a name column."
    )
