"""A checked scenario, and the changes that can be made to one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from affray import limits, words
from affray.errors import AffrayError, BadFile, Malformed
from affray.games import TITLES, find_game, find_one_off
from affray.kit.files import Problem, ScenarioFile, Where, attempt, sentence
from affray.kit.game import Game
from affray.kit.position import Position
from affray.kit.rulings import read_rulings
from affray.scenarios.varying import varied

_MOST_PROBLEMS = 50


@dataclass(frozen=True)
class Scenario:
    """A scenario that has passed every check. It holds the contents of any file that it named."""

    game: str
    data: Mapping[str, Any]
    """The keys as they were written, with the game and the rulings in their proper form."""
    source: str = "the scenario"
    columns: Mapping[str, str] = field(default_factory=dict, compare=False)
    """If the party came from a spreadsheet: each heading, and what its column was read as."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Scenario, (self.game, self.data, self.source)

    @cached_property
    def file(self) -> ScenarioFile:
        return find_game(self.game).scenario.model_validate(self.data)

    @property
    def title(self) -> str:
        return self.file.title or TITLES[self.game]

    @cached_property
    def position(self) -> Position[Any]:
        """The table as this scenario sets it."""
        game = find_game(self.game)
        return Position(game, game.state()).enter(self.file)[0]

    def vary(self, changes: Mapping[str, object]) -> "Scenario":
        """A copy with other values under keys such as "clues", "foes.0.lethality" or a ruling's name.

        "party" or "foes" with a number sets how many there are, repeating the sheets if it must. In a table of
        names, such as `attributes`, only a key with a plus adds an entry: "party.0.attributes.+Luck".
        """
        return check(varied(self.data, changes), self.source, Path())

    def to_toml(self) -> str:
        import tomli_w

        return tomli_w.dumps(dict(self.data), multiline_strings=True)


def check(
    raw: Mapping[str, Any],
    source: str,
    folder: Path | None = None,
    locate: Callable[[Where], str] | None = None,
) -> Scenario:
    """The scenario in `raw`, or a refusal that lists every problem. `locate` says where a key was written."""

    def refusal(problems: list[Problem]) -> BadFile:
        told = [
            words.plain(f"{locate(where) if locate else source}{_key(where)}: {message}")
            for where, message in problems[:_MOST_PROBLEMS]
        ]
        rest = len(problems) - len(told)
        return BadFile([*told, f"{source}: and {rest:,} more."] if rest else told)

    data = dict(raw)
    try:
        game = game_of(data)
    except Malformed as error:
        raise refusal([(("game",), str(error))]) from None
    pop_key(data, "game")
    rulings, problems = _rulings(game, pop_key(data, "rulings"), folder)
    data = {"game": game.name, **({"rulings": rulings} if rulings else {}), **data}
    scenario = Scenario(game.name, data, source)
    try:
        if scenario.file and not problems:
            _ = scenario.position
    except ValidationError as error:
        problems += [(found["loc"], sentence(found)) for found in error.errors()]
    except AffrayError as error:
        problems.append(((), str(error)))
    if problems:
        raise refusal(problems)
    return scenario


def game_of(data: Mapping[str, Any]) -> Game[Any]:
    key = _own_key(data, "game")
    if key is None:
        raise Malformed(
            f'The key game is missing. Start the file with game = "dawn". {words.choices(TITLES)}'
        )
    return find_game(data[key])


def _own_key(data: Mapping[str, Any], key: str) -> str | None:
    return next((typed for typed in data if words.fold(str(typed)) == words.fold(key)), None)


def pop_key(data: dict[str, Any], key: str) -> Any:
    typed = _own_key(data, key)
    return None if typed is None else data.pop(typed)


def _key(where: Where) -> str:
    return f", {'.'.join(str(part)[:60] for part in where)}" if where else ""


def _rulings(game: Game[Any], raw: object, folder: Path | None) -> tuple[dict[str, Any], list[Problem]]:
    if not isinstance(raw, Mapping):
        return {}, [] if raw is None else [(("rulings",), "This must be a table: rulings = { key = value }.")]
    rulings: dict[str, Any] = {}
    problems: list[Problem] = []

    def read(key: str) -> None:
        one = read_rulings(find_one_off(game.name).rulings, {key: raw[key]}, folder)
        if one.keys() <= rulings.keys():
            raise Malformed("This ruling is given twice. Keep one.")
        rulings.update(one)

    for key in list(raw)[: limits.ITEMS]:
        problems += attempt(("rulings", key), lambda key=key: read(key))  # type: ignore[misc]
    return rulings, problems
