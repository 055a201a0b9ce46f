"""A checked scenario, and the changes that can be made to one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

from pydantic import ValidationError

from affray import limits, words
from affray.caching import per_class
from affray.engine.position import Position
from affray.engine.saving import restore, save
from affray.errors import AffrayError, BadFile, Illegal, Malformed
from affray.games import TITLES, find_game, find_single_roll
from affray.kit.files import FileModel, Problem, ScenarioFile, Where, attempt, sentence
from affray.kit.game import Game
from affray.kit.rulings import amend, read_rulings
from affray.kit.sheet_files import sheet_table
from affray.scenarios.keys import is_encounter, tables_of, value_of, without
from affray.scenarios.landing import Landing, completed, land
from affray.scenarios.preview import preview
from affray.scenarios.remarks import Remarks
from affray.scenarios.varying import varied

_MOST_PROBLEMS = 50


class InPlay(Protocol):
    """A campaign, or anything else with a party that stands somewhere."""

    @property
    def position(self) -> Position[Any]: ...


@dataclass(frozen=True)
class Snapshot:
    """A table at one moment, in the form that can be sent to another process."""

    game: str
    saved: Mapping[str, Any]

    def __reduce__(self) -> tuple[Any, ...]:
        return Snapshot, (self.game, self.saved)

    @cached_property
    def position(self) -> Position[Any]:
        return restore(find_game(self.game), self.saved)


@dataclass(frozen=True)
class Scenario:
    """A scenario that has passed every check. It holds the contents of any file that it named.

    An encounter's keys are checked one by one, and against each other once it has a party.
    """

    game: str
    data: Mapping[str, Any]
    """The keys as they were written, with the game and the rulings in their proper form."""
    source: str = "the scenario"
    columns: Mapping[str, str] = field(default_factory=dict, compare=False)
    """If the party came from a spreadsheet: each heading, and what its column was read as."""
    table: Snapshot | None = None
    """Where it would land, if not on a blank table."""
    assumed: Remarks = field(default_factory=Remarks, compare=False, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Scenario, (self.game, self.data, self.source, dict(self.columns), self.table)

    @cached_property
    def file(self) -> ScenarioFile:
        model = find_game(self.game).scenario
        if self.table:
            return self._landing.file
        return _unseated(model, self.data) if self.is_encounter else model.model_validate(self.data)

    @property
    def title(self) -> str:
        return self.file.title or TITLES[self.game]

    @property
    def is_encounter(self) -> bool:
        """Whether it has a conflict and no party."""
        return is_encounter(self.data)

    @property
    def position(self) -> Position[Any]:
        """The table as this scenario sets it."""
        return self._landing.position

    @property
    def preview(self) -> list[str]:
        """What would change at the table, in lines for the GM."""
        return preview(self._before, self._landing)

    @property
    def remarks(self) -> list[str]:
        """What was assumed in reading it, such as a value for a blank cell, in lines for whoever gave the file."""
        return self.remarks_at(self._before)

    def remarks_at(self, table: Position[Any]) -> list[str]:
        """The same for a table that it is brought to, whose rulings may give a blank another value."""
        if table.game.name != self.game or not self.assumed.blanks:
            return list(map(words.plain, self.assumed.said))
        return self.assumed.told(
            table.game, amend(table.state.rulings, self.data.get("rulings", {})), self.data
        )

    @property
    def _before(self) -> Position[Any]:
        game = find_game(self.game)
        return self.table.position if self.table else Position(game, game.state())

    @cached_property
    def _landing(self) -> Landing:
        return land(self._before, self.data, None if self.table or self.is_encounter else self.file)

    def at(self, campaign: InPlay, coming: Sequence[str] | str = ()) -> "Scenario":
        """This scenario as it would land in a campaign now, perhaps with only some of the party. Nothing changes."""
        position = campaign.position
        require_game(self, position.game.name)
        table = Snapshot(self.game, save(position))
        data = completed(table.position, self.data)
        if coming:
            data = without(data, "coming") | {"coming": coming if isinstance(coming, str) else list(coming)}
        return replace(check(data, self.source, table=table), assumed=self.assumed)

    def vary(self, changes: Mapping[str, object]) -> "Scenario":
        """A copy with other values under keys such as "clues", "foes.0.lethality" or a ruling's name.

        "party" or "foes" with a number sets how many there are, repeating the sheets if it must, and "foes.1"
        how many there are of that one. In a table of names, such as `attributes`, only a key with a plus adds an
        entry: "party.0.attributes.+Luck".
        """
        return check(varied(self.data, changes), self.source, Path(), table=self.table)

    def to_toml(self) -> str:
        import tomli_w

        return tomli_w.dumps(dict(self.data), multiline_strings=True)


def check(
    raw: Mapping[str, Any],
    source: str,
    folder: Path | None = None,
    locate: Callable[[Where], str] | None = None,
    *,
    table: Snapshot | None = None,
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
    scenario = Scenario(game.name, data, source, table=table)
    try:
        if (table or scenario.file) and not problems and (table or not scenario.is_encounter):
            _ = scenario.position
    except ValidationError as error:
        problems += [(found["loc"], sentence(found)) for found in error.errors()]
    except AffrayError as error:
        problems.append(((), str(error)))
    if problems:
        raise refusal(problems)
    return scenario


def require_game(scenario: Scenario, game: str) -> None:
    if scenario.game != game:
        raise Illegal(f"{scenario.source} is for {scenario.game}, and this campaign plays {game}.")


@per_class
def _keys_alone(model: type[FileModel]) -> Any:
    return type(model.__name__, (model,), {"problems": lambda _: (), "__module__": __name__})


def _part_of_a_sheet(model: type[FileModel], foe: object) -> bool:
    """Whether each key that a foe has is sound, whatever is left out."""
    if not isinstance(foe, Mapping) or value_of(foe, "name") is None:
        return False
    try:
        return bool(_keys_alone(model).model_validate(foe))
    except ValidationError as error:
        left_out = model.model_fields.keys() - {model.key(str(key)) for key in foe}
        return all(each["loc"][:1] and each["loc"][0] in left_out for each in error.errors())


def _unseated(model: type[ScenarioFile], data: Mapping[str, Any]) -> ScenarioFile:
    """A foe with only part of a sheet may be one whom some table has met, so the rest is checked at a table."""
    foes = tables_of(data, "foes")
    alone: type[ScenarioFile] = _keys_alone(model)
    try:
        return alone.model_validate(data)
    except ValidationError as error:
        blamed = {each["loc"][:2] for each in error.errors()}
        named = {
            place
            for place, foe in enumerate(foes)
            if ("foes", place) in blamed and _part_of_a_sheet(sheet_table(model, party=False), foe)
        }
        if len(named) < len(blamed):
            raise
    others = [foe for place, foe in enumerate(foes) if place not in named]
    file = alone.model_validate(without(data, "foes") | {"foes": others})
    read, unknown = iter(vars(file)["foes"]), sheet_table(model, party=False).model_construct
    names = (words.name(value_of(foe, "name"), "A foe's name") for foe in foes)
    both = (unknown(name=name) if place in named else next(read) for place, name in enumerate(names))
    return file.model_copy(update={"foes": tuple(both)})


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
        one = read_rulings(find_single_roll(game.name).rulings, {key: raw[key]}, folder)
        if one.keys() <= rulings.keys():
            raise Malformed("This ruling is given twice. Keep one.")
        rulings.update(one)

    for key in list(raw)[: limits.ITEMS]:
        problems += attempt(("rulings", key), lambda key=key: read(key))  # type: ignore[misc]
    return rulings, problems
