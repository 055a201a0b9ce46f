"""Files sent from a browser. The server never follows a path that one of them names."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Annotated

from pydantic import Base64Bytes, Field

from affray import words
from affray.errors import Malformed
from affray.kit.documents import decode
from affray.scenarios.reading import TABLE_SUFFIXES, examples, is_party, loads, loads_party
from affray.scenarios.scenario import Scenario
from affray.web.messages import Body


class Upload(Body):
    name: Annotated[str, Field(max_length=255)]
    content: Base64Bytes
    """The file's bytes as they are on disk, in base64."""

    @property
    def text(self) -> str:
        return decode(self.content, self.name)

    @property
    def is_table(self) -> bool:
        return PurePosixPath(self.name).suffix.lower() in TABLE_SUFFIXES


class Source(Body):
    """Where a scenario comes from: an example, or a file with any others that it names."""

    example: str = ""
    files: Annotated[list[Upload], Field(max_length=8)] = []

    def scenario(self, game: str = "") -> Scenario:
        """A party CSV alone is a scenario too, once the `game` is known."""
        if self.example:
            name = words.match(self.example, examples(), "example")
            return loads(examples()[name], name)
        return _uploaded(self.files, game)


def _uploaded(files: Sequence[Upload], game: str) -> Scenario:
    scenarios = [file for file in files if not file.is_table]
    if len(scenarios) == 1:
        beside = {file.name: file.text for file in files if file.is_table}
        return loads(scenarios[0].text, scenarios[0].name, beside=beside)
    if game and len(files) == 1 and is_party(files[0].text, files[0].name):
        return loads_party(game, files[0].text, files[0].name)
    raise Malformed(
        "Send one scenario (.toml) with any CSV files that it names, or a party CSV with a name column."
    )
