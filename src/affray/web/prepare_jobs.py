"""Prepare's questions, and the work on them, which is done in a worker. The page holds the scenario."""

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from affray import limits, words
from affray.engine.position import Position
from affray.engine.saving import save
from affray.errors import AffrayError, BadFile, Illegal, Malformed
from affray.games import find_game, find_single_roll
from affray.kit.rulings import read_rulings, shown_rulings
from affray.kit.tactics import read_tactics
from affray.scenarios.encounters import opposition_of
from affray.scenarios.landing import party_of
from affray.scenarios.outline import label_of, spelt_out
from affray.scenarios.reading import loads
from affray.scenarios.scenario import Scenario, Snapshot, check
from affray.scenarios.starters import Starters
from affray.scenarios.toml import require_shallow
from affray.table.bodies import Body, Number, Short, Values
from affray.table.uploads import Source

if TYPE_CHECKING:
    from affray.analysis.grid import Grid

_MOST_VARIANTS = 50
_TURN_SECONDS = 0.3
_ROUGH_SHARE = 0.1
_SOURCE = "the scenario"
_WAITS = "A conflict is under way. These odds take it as ended now; end it at the table to start this one."

Turned = Annotated[dict[str, int | str], Field(max_length=limits.ITEMS)]
Coming = Annotated[list[Short], Field(max_length=limits.CHARACTERS)]
Written = Annotated[str, Field(max_length=limits.FILE_BYTES)] | dict[str, Any]


class Opening(Source):
    keys: dict[str, Any] | None = None
    """A scenario's keys, in place of an example or files."""
    coming: Coming = []
    """With a GM's link: who of the party takes over the parts of the scenario's own, if not all."""


class Tonight(Body):
    coming: Coming = []
    """With a GM's link: who of the party takes part, if not all."""
    seen: Number | None = None
    """With a GM's link: the revision to answer for. If the table has moved on, this is refused as stale."""


class Question(Tonight):
    scenario: Written
    """Its TOML or its keys, as /api/prepare/open gave them."""
    rulings: Values = {}
    """Rulings to switch."""


class Played(Body):
    policy: Short = "best"
    """How well both sides play: best, simple (ordinary play) or random."""
    foe_policy: Short | None = None
    """How well the foes play, if not as the party does."""


class Variant(Question):
    values: Turned = {}
    """Knobs' keys, each with one of its values. A knob that is left out stays as it is."""


class Variants(Question, Played):
    variants: Annotated[list[Turned], Field(min_length=1, max_length=_MOST_VARIANTS)]
    """Each is some knobs' keys, with one of the values of each."""
    tactics: Short | None = None
    """Plain, full or a list, in place of those that it would be played with."""
    detail: bool = False
    """Take a little longer, to say how long it lasts and who goes out."""
    rough: bool = False
    """Where it must sample, answer sooner from a smaller sample, with a wider error."""
    cautions: bool = False
    """Take longer still, to say whether a ruling or the lack of tactics decides it."""
    queue: Literal["quick", "teamwork", "rest"] = "quick"
    """A question waits only for those in its own queue."""


@contextmanager
def _in_the_forms_words() -> Iterator[None]:
    """A file's "tasks.1.who" is the form's "Task 2, who"."""

    def place(found: re.Match[str]) -> str:
        counted = re.sub(r"s?\.(\d+)\b", lambda item: f" {int(item[1]) + 1}", found[1] or "")
        return f"{label_of(counted.replace('.', ', '))}: " if counted else ""

    try:
        yield
    except BadFile as error:
        raise BadFile(
            re.sub(rf"^{_SOURCE}(?:, ([^:,]+))?: ", place, each) for each in error.problems
        ) from None


@dataclass(frozen=True)
class Bench:
    """A question's scenario where it would land. If it `waits`, that is once the table's conflict has ended."""

    scenario: Scenario
    waits: bool = False

    @classmethod
    @_in_the_forms_words()
    def of(cls, body: Question, table: Snapshot | None) -> "Bench":
        scenario = read(body.scenario)
        # Read with no folder, so that a ruling can never name a file on this computer.
        if ruled := read_rulings(find_single_roll(scenario.game).rulings, body.rulings):
            scenario = scenario.vary({f"rulings.{key}": value for key, value in ruled.items()})
        if table is None:
            return cls(scenario)
        try:
            return cls(scenario.at(table, body.coming))
        except BadFile:
            if (after := ended(table.position)) is None:
                raise
        return cls(scenario.at(after, body.coming), waits=True)

    @cached_property
    def grid(self) -> "Grid | None":
        from affray.analysis.knobs import knob_grid, opposition_knobs
        from affray.analysis.subjects import require_conflict

        require_conflict(self.scenario.position)
        return knob_grid(self.scenario) if opposition_knobs(self.scenario) else None

    @property
    def knobs(self) -> dict[str, tuple[Any, ...]]:
        return {axis.key: axis.values for axis in self.grid.axes} if self.grid else {}

    def checked(self, values: Turned) -> Turned:
        """Only knobs can be turned."""
        turned = {words.match(key, self.knobs, "knob"): value for key, value in values.items()}
        for key, value in turned.items():
            if value not in self.knobs[key]:
                choices = words.choices(map(str, self.knobs[key]))
                raise Malformed(f"{key} cannot be {words.quoted(value)}. {choices}")
        return turned

    @_in_the_forms_words()
    def turned(self, values: Turned) -> Scenario:
        """After the rulings, one of which a knob may be."""
        return self.scenario.vary(self.checked(values)) if values else self.scenario

    def described(self) -> list[dict[str, Any]]:
        from affray.analysis.knobs import standing

        return [
            {
                "key": a.key,
                "label": a.label,
                "values": list(a.values),
                "value": None if at is None else a.values[at],
            }
            for a, at in (zip(self.grid.axes, standing(self.grid), strict=True) if self.grid else ())
        ]


@_in_the_forms_words()
def read(written: Written) -> Scenario:
    if isinstance(written, str):
        return loads(written)
    require_shallow(written, _SOURCE)
    return check(written, _SOURCE)


def ended(table: Position[Any]) -> Snapshot | None:
    """The table as it would be if the GM stopped its conflict now; None if that takes more than a word."""
    try:
        after, _ = table.begin(table.bind("end", {}), 0)
    except AffrayError:
        return None
    return Snapshot(table.game.name, save(replace(after, open={})))


def _sides(scenario: Scenario) -> dict[str, list[str]]:
    keys = vars(scenario.file)
    return {side: [sheet.name for sheet in keys[side]] for side in ("party", "foes")}


def form(game: str, table: Snapshot | None) -> dict[str, Any]:
    known = find_game(game)
    starters = Starters(table.position if table else Position(known, known.state()))
    return {
        "fields": starters.form(),
        "blanks": starters.blanks(),
        "foes": starters.foes(),
        "words": starters.words,
        "tactics": [{"name": each.name, "title": str(each), "about": each.about} for each in known.tactics],
        "full": list(read_tactics(known.tactics, "full")),
        "fresh_rulings": dict(known.fresh_rulings),
    }


def opened(body: Opening, table: Snapshot | None) -> dict[str, Any]:
    """For a table it is only the opposition, which may yet need mending to suit that party."""
    scenario = body.scenario() if body.keys is None else read(body.keys)
    remarks = scenario.remarks_at(table.position) if table else scenario.remarks
    if table:
        if not vars(scenario.file)["conflict"]:
            raise Illegal(
                f"{scenario.source} has no conflict to prepare. To correct the party, upload sheets."
            )
        scenario = check(opposition_of(scenario, table.position, body.coming), scenario.source)
    shown: Mapping[str, Any] = {"rulings": {}, "knobs": []}
    if not table:
        shown = {
            "knobs": Bench(scenario).described(),
            "rulings": shown_rulings(scenario.position.state.rulings),
        }
    about = {"game": scenario.game, "title": scenario.title, "story": scenario.file.story, "remarks": remarks}
    return {"scenario": scenario.to_toml(), "keys": spelt_out(scenario), **about, **_sides(scenario), **shown}


def looked_at(body: Variant, table: Snapshot | None) -> dict[str, Any]:
    from affray.analysis.briefing import premise
    from affray.analysis.policies import has_choices

    bench = Bench.of(body, table)
    scenario = bench.turned(body.values)
    return {
        "keys": spelt_out(scenario),
        "knobs": bench.described(),
        "changes": scenario.preview,
        "waits": _WAITS if bench.waits else "",
        "premise": premise(scenario.position),
        "choices": has_choices(scenario.position),
        **_sides(scenario),
    }


def solved(body: Variants, table: Snapshot | None) -> list[dict[str, Any]]:
    """It stops early so that a knob turned meanwhile never waits behind a whole chart."""
    bench, began = Bench.of(body, table), time.monotonic()
    solutions: list[dict[str, Any]] = []
    for values in body.variants:
        try:
            solutions.append(_solution(bench.turned(values), body))
        except (BadFile, Illegal) as error:
            solutions.append({"problem": str(error)})
        if time.monotonic() - began > _TURN_SECONDS:
            break
    return solutions


def _solution(scenario: Scenario, body: Variants) -> dict[str, Any]:
    from affray.analysis import briefing
    from affray.analysis.policies import read_policies
    from affray.analysis.solve import solve_position

    position, party = scenario.position.with_tactics(body.tactics), party_of(scenario.position)
    policies, share = read_policies(body.policy, body.foe_policy), _ROUGH_SHARE if body.rough else 1
    solution = solve_position(position, policies, detail=body.detail, share=share)
    unchosen = body.tactics is None and not briefing.tactics_chosen(scenario)
    return solution.to_json() | {
        "method_text": solution.method_text,
        "headline": briefing.headline(solution, party),
        "feel": briefing.feel(solution, party),
        "out": {name: chance for name, chance in solution.out.items() if name in party},
        "averages": solution.averages,
        "caveats": briefing.caveats(solution) if policies.party == "best" else [],
        "cautions": briefing.cautions(position, solution, policies, unchosen=unchosen)
        if body.cautions
        else [],
    }


def finished(body: Variant, table: Snapshot | None) -> Scenario:
    """What is saved or sent: the very scenario that the other questions are about."""
    return Bench.of(body, table).turned(body.values)


def kept(body: Variant, table: Snapshot) -> Scenario:
    """With no knob turned it need not land, so an encounter can be kept for a party that it does not suit yet."""
    return finished(body, table) if body.values or body.rulings else read(body.scenario)
