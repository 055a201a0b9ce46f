"""The Prepare page's questions. With a GM's link they are about that table; with the host's, about a blank one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, Request, Response

from affray.errors import Forbidden, Stale
from affray.games import game_name
from affray.scenarios.scenario import Snapshot
from affray.table.room import Room
from affray.table.runner import Lane
from affray.web import piecemeal_jobs, prepare_jobs
from affray.web.access import Bearer, hosting_of, link_for, token_of
from affray.web.hosting import Hosting
from affray.web.piecemeal_jobs import Encounters, Target
from affray.web.prepare_jobs import Opening, Tonight, Variant, Variants
from affray.web.refusals import reply
from affray.web.shapes import Shape, gives

router = APIRouter(prefix="/api/prepare", tags=["prepare"])

B = TypeVar("B")
T = TypeVar("T")

_LANES: dict[str, Lane] = {"reading": "reading", "quick": "prepare", "teamwork": "teamwork", "rest": "search"}


class Knob(Shape):
    key: str
    label: str
    values: list[int | str]
    value: int | str | None


class _Sides(Shape):
    keys: dict[str, Any]
    """The scenario's keys, in the shapes of the form's fields."""
    party: list[str]
    foes: list[str]
    knobs: list[Knob]


class Opened(_Sides):
    scenario: str
    """Its TOML, with the contents of any file that it named."""
    game: str
    title: str
    story: str
    rulings: dict[str, str]
    remarks: list[str]
    """What was assumed in reading the files, such as a value for a blank cell."""


class Looked(_Sides):
    changes: list[str]
    """What would change at the table."""
    waits: str
    """Why it cannot be started yet, if it cannot."""
    premise: str
    """What the party brings that its odds hang on, such as its Clues."""
    choices: bool
    """Whether anybody has any, so that policies differ."""


class Solved(Shape):
    solutions: list[dict[str, Any]]
    """The fields of `affray solve --json`, and the same in words; for an impossible variant, only `problem`."""


class Written(Shape):
    scenario: str


@dataclass(frozen=True)
class Desk:
    hosting: Hosting
    room: Room | None

    async def table(self, seen: int | None = None) -> Snapshot | None:
        return await snapshot(self.room, seen) if self.room else None

    async def ask(self, job: Callable[[B, Any], T], body: B, queue: str = "reading") -> T:
        table = await self.table(body.seen if isinstance(body, Tonight) else None)
        asker = self.room.campaign.id if self.room else ""
        return await self.hosting.runner.in_worker(asker, _LANES[queue], partial(job, body, table))


async def snapshot(room: Room, seen: int | None) -> Snapshot:
    await room.catch_up()
    revision, saved = await room.work(lambda: (room.campaign.revision, room.campaign.saved))
    if seen not in (None, revision):
        raise Stale("The table has changed since you looked. Look at the new odds, and then try again.")
    return Snapshot(room.campaign.game, saved)


class _Preparer(Bearer):
    async def __call__(self, request: Request) -> Desk:  # type: ignore[override]
        link, hosting = link_for(request, token_of(request)), hosting_of(request)
        if link.purpose == "host":
            return Desk(hosting, None)
        if link.campaign and link.seat and link.seat.role == "gm":
            return Desk(hosting, await hosting.room(link.campaign))
        raise Forbidden(
            "Only a GM or the host can prepare. Use the GM's link, or the one that affray serve printed."
        )


Preparer = Annotated[Desk, Depends(_Preparer())]


@router.get("/forms/{game}")
async def encounter_form(game: str, desk: Preparer) -> Response:
    """A game's scenario keys as form fields, with blank encounters, foes to borrow, and its tactics."""
    return reply(await desk.ask(prepare_jobs.form, desk.room.campaign.game if desk.room else game_name(game)))


@router.post("/open", responses=gives(Opened))
async def open_encounter(body: Opening, desk: Preparer) -> Response:
    """Read an example or an uploaded scenario, and list its knobs. A GM is given its opposition alone."""
    return reply(await desk.ask(prepare_jobs.opened, body))


@router.post("/look", responses=gives(Looked))
async def look_at_encounter(body: Variant, desk: Preparer) -> Response:
    """Check a variant, and say what it would change at the table."""
    return reply(await desk.ask(prepare_jobs.looked_at, body))


@router.post("/solve", responses=gives(Solved))
async def solve_variants(body: Variants, desk: Preparer) -> Response:
    """Solve the first variant, and as many more as a moment allows. Ask again for the rest."""
    return reply({"solutions": await desk.ask(prepare_jobs.solved, body, body.queue)})


@router.post("/balance")
async def balance_encounter(body: Target, desk: Preparer) -> Response:
    """The smallest changes that reach a target, with the fields of `affray balance --json`."""
    return reply(await desk.ask(piecemeal_jobs.balanced, body, "rest"))


@router.post("/evening")
async def play_evening(body: Encounters, desk: Preparer) -> Response:
    """Some encounters in a row, with the fields of `affray simulate FILE FILE --json`."""
    return reply(await desk.ask(piecemeal_jobs.evening, body, "rest"))


@router.post("/scenario", responses=gives(Written))
async def write_encounter(body: Variant, desk: Preparer) -> Response:
    """A variant as a scenario file, to keep or to upload to /api/tables or /api/table/files."""
    return reply({"scenario": (await desk.ask(prepare_jobs.finished, body)).to_toml()})
