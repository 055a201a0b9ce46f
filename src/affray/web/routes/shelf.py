"""A table's encounters and its party's sheets. All of it is the GM's alone."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Response
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from affray.campaign.campaign import Campaign
from affray.campaign.commands import Bring
from affray.errors import Illegal
from affray.games import TITLES
from affray.kit.rulings import shown_rulings
from affray.scenarios.landing import party_of
from affray.scenarios.printing import Part, printed
from affray.scenarios.sheets import MEDIA_TYPES, write_sheets
from affray.scenarios.updates import compare, is_correction
from affray.table.bodies import Number, Short
from affray.table.uploads import Source
from affray.web import prepare_jobs, shapes
from affray.web.access import GameMaster
from affray.web.prepare_jobs import Variant
from affray.web.refusals import reply
from affray.web.routes.files import Bringing, file_name
from affray.web.routes.play import result
from affray.web.routes.prepare import Desk, snapshot
from affray.web.shapes import Shape, gives

router = APIRouter(prefix="/api/table", tags=["prepare"])


class Shelving(Variant):
    replacing: Short = ""
    """The title of the encounter whose place it takes."""


class Starting(Variant):
    retry: Annotated[str, Field(max_length=64)] = ""
    """Any text unique to this command. Sending it again starts nothing more."""
    private: bool = False
    """Players are not told of it, and its foes arrive hidden."""


class Correction(Bringing):
    seen: Number | None = None
    """The revision that the differences were for. If the table has moved on, this is refused as stale."""


class Shelved(Shape):
    title: str


class OnTheShelf(Shelved):
    keys: dict[str, Any]


class Shelf(Shape):
    id: str
    name: str
    game: str
    revision: int
    party: list[str]
    rulings: dict[str, str]
    tactics: list[str]
    shelf: list[OnTheShelf]


class Differences(Shape):
    revision: int
    changes: list[str]
    correction: bool
    """Whether it is a party with no conflict, some of whom are at the table: /api/table/files would number them."""
    removals: list[str]
    """Those of the changes that take something off a sheet."""
    renames: dict[str, str]
    """Each of the party whom the file leaves out, with a newcomer of nearly that name, for the move `rename`."""
    remarks: list[str]
    """What was assumed in reading the file, such as a value for a blank cell."""


class Updated(shapes.Entries):
    remarks: list[str]


class PrintedSheet(Shape):
    name: str
    parts: list[Part]


class Printed(Shape):
    table: str
    game: str
    sheets: list[PrintedSheet]


@router.get("/shelf", responses=gives(Shelf))
async def shelf(at: GameMaster) -> Response:
    """The encounters that are ready, and the table that they are for. /api/prepare/solve gives their odds."""
    await at.room.catch_up()
    return reply(await at.room.work(lambda: _shelf(at.room.campaign)))


def _shelf(campaign: Campaign) -> dict[str, Any]:
    state = campaign.position.state
    return {
        "id": campaign.id,
        "name": campaign.name,
        "game": campaign.game,
        "revision": campaign.revision,
        "party": party_of(campaign.position),
        "rulings": shown_rulings(state.rulings),
        "tactics": list(state.tactics),
        "shelf": [{"title": title, "keys": keys} for title, keys in campaign.shelf.written().items()],
    }


@router.post("/shelf", responses=gives(Shelved))
async def shelve(body: Shelving, at: GameMaster) -> Response:
    """Keep an encounter with the campaign. No seat is told."""
    at.hosting.commands.spend(at.link.token)
    encounter = await Desk(at.hosting, at.room).ask(prepare_jobs.kept, body)
    title = await at.room.work(lambda: at.room.campaign.shelf.add(encounter, replacing=body.replacing))
    return reply({"title": title})


@router.delete("/shelf", status_code=204)
async def unshelve(title: str, at: GameMaster) -> None:
    """Take an encounter off the shelf."""
    at.hosting.commands.spend(at.link.token)
    await at.room.work(lambda: at.room.campaign.shelf.remove(title))


@router.post("/encounters", responses=gives(shapes.Entries))
async def start_encounter(body: Starting, at: GameMaster) -> Response:
    """Start the variant that /api/prepare was asked about. With `seen`, only if the table is as it was then."""
    at.hosting.commands.spend(at.link.token)
    scenario = await Desk(at.hosting, at.room).ask(
        prepare_jobs.finished, body.model_copy(update={"seen": None})
    )
    command = Bring(scenario, private=body.private)
    return result(at, await at.room.submit(command, at.seat, body.retry, body.seen))


@router.get(
    "/sheets", response_class=Response, responses={200: {"content": {t: {} for t in MEDIA_TYPES.values()}}}
)
async def sheets(at: GameMaster, kind: Literal["toml", "csv", "xlsx"] = "xlsx") -> Response:
    """The party as it stands, in a file that reads back the same."""
    at.hosting.commands.spend(at.link.token)
    table = await snapshot(at.room, None)
    written = await run_in_threadpool(lambda: write_sheets(table.position, kind))
    named = {"Content-Disposition": f'attachment; filename="{file_name(at)}-party.{kind}"'}
    return Response(written, media_type=MEDIA_TYPES[kind], headers=named)


@router.get("/sheets/printed", responses=gives(Printed))
async def printed_sheets(at: GameMaster) -> Response:
    """The party as it stands, in words to lay out on paper."""
    at.hosting.commands.spend(at.link.token)
    table = await snapshot(at.room, None)
    if not (party := await run_in_threadpool(lambda: printed(table.position))):
        raise Illegal("This campaign has no party yet, so there are no sheets to print.")
    sheets = [{"name": name, "parts": parts} for name, parts in party.items()]
    return reply({"table": at.room.campaign.name, "game": TITLES[table.game], "sheets": sheets})


@router.post("/sheets/differences", responses=gives(Differences))
async def sheet_differences(body: Source, at: GameMaster) -> Response:
    """How an uploaded party differs from the table's. Nothing changes."""
    at.hosting.commands.spend(at.link.token)
    revision, table = await at.room.work(lambda: (at.room.campaign.revision, at.room.campaign.position))
    party = await run_in_threadpool(body.correction, table)
    update = await run_in_threadpool(compare, table, party)
    return reply(
        {
            "revision": revision,
            "changes": [change.text for change in update.changes],
            "correction": is_correction(table, party),
            "removals": [change.text for change in update.changes if change.removal],
            "renames": update.renames,
            "remarks": update.remarks,
        }
    )


@router.post("/sheets", responses=gives(Updated))
async def update_sheets(body: Correction, at: GameMaster) -> Response:
    """Correct the party from an upload, in one step that can be undone. Nobody is numbered, and nobody leaves."""
    at.hosting.commands.spend(at.link.token)
    table = await at.room.work(lambda: at.room.campaign.position)
    party = await run_in_threadpool(body.correction, table)
    remarks = (await run_in_threadpool(compare, table, party)).remarks
    command = Bring(party, updating=True, private=body.private)
    return result(at, await at.room.submit(command, at.seat, seen=body.seen), remarks=remarks)
