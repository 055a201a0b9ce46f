"""The Prepare page's routes. The page holds the scenario, and all the work is done in the `prepare` lane."""

import time
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any

from fastapi import APIRouter, Response
from pydantic import Field

from affray import limits, words
from affray.errors import AffrayError, Malformed
from affray.games import find_one_off
from affray.kit.rulings import read_rulings, shown_rulings
from affray.scenarios.reading import loads
from affray.scenarios.scenario import Scenario
from affray.web.access import Host
from affray.web.messages import Body, Short, Values
from affray.web.refusals import reply
from affray.web.shapes import Shape, gives
from affray.web.uploads import Source

if TYPE_CHECKING:
    from affray.analysis.grid import Grid

router = APIRouter(prefix="/api/prepare", tags=["prepare"])

_MOST_VARIANTS = 50
_TURN_SECONDS = 0.3
_EFFORT = 400

Turned = Annotated[dict[str, int | str], Field(max_length=limits.ITEMS)]


class _Question(Body):
    scenario: Annotated[str, Field(max_length=limits.FILE_BYTES)]
    """As /api/prepare/open gave it."""
    rulings: Values = {}
    """Rulings to switch."""


class Variant(_Question):
    values: Turned = {}
    """Knobs' keys, each with one of its values. A knob that is left out stays as it is."""


class Variants(_Question):
    variants: Annotated[list[Turned], Field(min_length=1, max_length=_MOST_VARIANTS)]
    """Each is some knobs' keys, with one of the values of each."""


class Target(Variant):
    target: float | Short
    """The party's chance to win, such as 0.7 or "70%"."""
    keep: Annotated[list[str], Field(max_length=limits.ITEMS)] = []
    """The keys of knobs that must stay as they are in `values`."""


class Knob(Shape):
    key: str
    label: str
    values: list[int | str]
    value: int | str | None


class Opened(Shape):
    scenario: str
    """Its TOML, with the contents of any file that it named."""
    game: str
    title: str
    story: str
    party: list[str]
    foes: list[str]
    rulings: dict[str, str]
    knobs: list[Knob]


class Solved(Shape):
    solutions: list[dict[str, Any]]
    """The fields of `affray solve --json` and `method_text` or, for an impossible variant, only its `problem`."""


class Written(Shape):
    scenario: str


@router.post("/open", responses=gives(Opened))
async def open_encounter(body: Source, hall: Host) -> Response:
    """Read an example or an uploaded scenario, and list the knobs of its opposition."""
    return reply(await hall.workers.run("prepare", _opened, body))


@router.post("/solve", responses=gives(Solved))
async def solve_variants(body: Variants, hall: Host) -> Response:
    """Solve the first variant, and as many more as a moment allows. Ask again for the rest."""
    return reply({"solutions": await hall.workers.run("prepare", _solved, body)})


@router.post("/balance")
async def balance_encounter(body: Target, hall: Host) -> Response:
    """The encounters nearest a target, with the fields of `affray balance --json`."""
    return reply(await hall.workers.run("prepare", _balanced, body))


@router.post("/scenario", responses=gives(Written))
async def write_encounter(body: Variant, hall: Host) -> Response:
    """A variant as a scenario file, to keep or to upload to /api/tables or /api/table/files."""
    return reply({"scenario": await hall.workers.run("prepare", _written, body)})


@dataclass(frozen=True)
class _Encounter:
    """Only knobs can be turned, so no request can make a conflict larger than its game offers."""

    scenario: Scenario
    grid: "Grid | None"

    @property
    def knobs(self) -> dict[str, tuple[Any, ...]]:
        return {axis.key: axis.values for axis in self.grid.axes} if self.grid else {}

    def changes(self, rulings: Values, values: Turned) -> dict[str, object]:
        knobs = self.knobs
        turned = {words.match(key, knobs, "knob"): value for key, value in values.items()}
        for key, value in turned.items():
            if value not in knobs[key]:
                raise Malformed(
                    f"{key} cannot be {words.quoted(value)}. {words.choices(map(str, knobs[key]))}"
                )
        # Read with no folder, so that a ruling can never name a file on this computer.
        ruled = read_rulings(find_one_off(self.scenario.game).rulings, rulings)
        return {**{f"rulings.{key}": value for key, value in ruled.items()}, **turned}


@lru_cache(maxsize=2)
def _encounter(text: str) -> _Encounter:
    from affray.analysis.grid import knobs_of
    from affray.analysis.knobs import knob_grid
    from affray.analysis.subjects import require_conflict

    scenario = loads(text)
    require_conflict(scenario.position)
    return _Encounter(scenario, knob_grid(scenario) if knobs_of(scenario) else None)


def _opened(source: Source) -> dict[str, Any]:
    from affray.analysis.knobs import standing

    encounter = _encounter(text := source.scenario().to_toml())
    scenario, grid = encounter.scenario, encounter.grid
    cast = scenario.position.game.cast(scenario.position.state)
    return {
        "scenario": text,
        "game": scenario.game,
        "title": scenario.title,
        "story": scenario.file.story,
        "party": [member.name for member in cast if member.party],
        "foes": [member.name for member in cast if not member.party],
        "rulings": shown_rulings(scenario.position.state.rulings),
        "knobs": [
            Knob(
                key=axis.key,
                label=axis.label,
                values=list(axis.values),
                value=None if at is None else axis.values[at],
            )
            for axis, at in (zip(grid.axes, standing(grid), strict=True) if grid else ())
        ],
    }


def _solved(body: Variants) -> list[dict[str, Any]]:
    """It stops early so that a knob turned meanwhile never waits behind a whole chart."""
    from affray.analysis.solve import solve

    encounter, began = _encounter(body.scenario), time.monotonic()
    solutions: list[dict[str, Any]] = []
    for changes in [encounter.changes(body.rulings, values) for values in body.variants]:
        try:
            solution = solve(encounter.scenario.vary(changes))
            solutions.append(solution.to_json() | {"method_text": solution.method_text})
        except AffrayError as error:
            solutions.append({"problem": str(error)})
        if time.monotonic() - began > _TURN_SECONDS:
            break
    return solutions


def _balanced(body: Target) -> dict[str, Any]:
    from affray.analysis.balance import balance

    encounter = _encounter(body.scenario)
    kept = {words.match(key, encounter.knobs, "knob") for key in body.keep}
    if not (vary := {key: values for key, values in encounter.knobs.items() if key not in kept}):
        raise Malformed("Everything is kept as it is, so there is nothing to tune. Let one thing change.")
    scenario = encounter.scenario.vary(encounter.changes(body.rulings, body.values))
    return balance(scenario, body.target, vary=vary, effort=_EFFORT, workers=1).to_json()


def _written(body: Variant) -> str:
    encounter = _encounter(body.scenario)
    return encounter.scenario.vary(encounter.changes(body.rulings, body.values)).to_toml()
