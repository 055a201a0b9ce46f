"""The host's routes: listing and making tables, and letting phones join."""

from functools import partial

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool

from affray import limits
from affray.errors import TooLarge
from affray.scenarios.encounters import for_a_new_table
from affray.table import long_files
from affray.table.bodies import Body, Short
from affray.table.uploads import Source
from affray.web import shapes
from affray.web.access import Host
from affray.web.hosting import Hosting
from affray.web.refusals import reply
from affray.web.routes.files import PIECE_BYTES, Scratch, download
from affray.web.shapes import gives

router = APIRouter(prefix="/api", tags=["host"])

LAN_PREFERENCE = "lan_address"


class NewTable(Source):
    game: Short = ""
    """Alone, this starts a blank table. A party CSV needs it too."""
    name: Short = ""
    tactics: Short = ""
    """What odds and advice assume, unless the scenario says: "plain", "full" or a list."""
    fresh: bool = False
    """Begin with the rulings that the game recommends for a new table, unless the scenario names those."""


class Started(shapes.Seated):
    remarks: list[str]
    """What was assumed in reading the files, such as a value for a blank cell."""


class Phones(Body):
    on: bool
    address: Short = ""
    """One of this computer's addresses; by default the likeliest."""


def seated(hosting: Hosting, id: str, name: str, game: str) -> shapes.Seated:
    return {"id": id, "name": name, "game": game, "token": hosting.links.standing(id, "gm").token}


@router.get("/tables", responses=gives(shapes.Tables))
def list_tables(hosting: Host) -> Response:
    """Every campaign, last played first, each with its GM's token. Deleted ones come last."""
    with hosting.campaigns.database.transaction():
        tables: list[shapes.Listed] = [
            {
                **seated(hosting, each.id, each.name, each.game),
                "played": each.played,
                "entries": each.entries,
                "deleted": each.deleted,
            }
            for each in (*hosting.campaigns.list(), *hosting.campaigns.list(deleted=True))
        ]
    return reply(shapes.Tables(tables=tables))


@router.post("/tables", responses=gives(Started))
def start_table(body: NewTable, hosting: Host) -> Response:
    """Start a table from an example, from files, or blank."""
    scenario = body.opening(body.game, body.tactics)
    campaign = hosting.campaigns.start(for_a_new_table(scenario) if body.fresh else scenario, name=body.name)
    read = {"columns": dict(scenario.columns), "remarks": scenario.remarks}
    return reply({**seated(hosting, campaign.id, campaign.name, campaign.game), **read})


@router.post(
    "/imports",
    responses=gives(shapes.Seated),
    openapi_extra={"requestBody": {"required": True, "content": {"application/octet-stream": {}}}},
)
async def import_table(request: Request, hosting: Host, file: Scratch) -> Response:
    """Start a table from an export, sent as the whole body. It never overwrites one."""
    with file.open("wb") as received:
        piece = bytearray()
        async for chunk in request.stream():
            piece += chunk
            if len(piece) >= PIECE_BYTES or not chunk:  # The stream ends with an empty one.
                await run_in_threadpool(received.write, piece)
                piece.clear()
            if received.tell() > limits.EXPORT_BYTES:
                raise TooLarge(f"The export is over the limit of {limits.EXPORT_BYTES // 1_000_000} MB.")
    made = await hosting.runner.in_worker("", "files", partial(long_files.import_, hosting.campaigns, file))
    return reply(await run_in_threadpool(seated, hosting, *made))


@router.get(
    "/tables/{id}/export", response_class=Response, responses={200: {"content": {"application/json": {}}}}
)
async def export_table(id: str, hosting: Host, file: Scratch) -> Response:
    """A table's export, even if its game is not loaded."""
    listing = await hosting.runner.in_thread(hosting.campaigns.find, id)
    job = partial(long_files.write_export, hosting.campaigns.database, listing.id, file)
    await hosting.runner.in_worker(listing.id, "files", job)
    return download(file, "application/json", f"{long_files.stem(listing.name)}.json")


@router.delete("/tables/{id}")
async def delete_table(id: str, hosting: Host) -> dict[str, str]:
    """Put a table out of sight. Its links stop working until it is restored."""
    listing = await hosting.runner.in_thread(hosting.campaigns.delete, id)
    if room := hosting.rooms.get(listing.id):
        await room.catch_up()
    return {"id": listing.id}


@router.post("/tables/{id}/restore")
async def restore_table(id: str, hosting: Host) -> dict[str, str]:
    """Bring back a deleted table."""
    return {"id": (await hosting.runner.in_thread(hosting.campaigns.restore, id)).id}


@router.get("/network")
async def network(hosting: Host) -> shapes.Reach:
    """Whether phones can join (`on`), at which `url`, the `addresses` to pick from, and if that is `fixed`."""
    found = hosting.network
    on = found.fixed or bool(found.lan)
    return {
        "on": on,
        "fixed": found.fixed,
        "url": found.join_url,
        "address": found.lan,
        "addresses": found.addresses(),
    }


@router.put("/network")
async def let_phones_join(body: Phones, request: Request, hosting: Host) -> shapes.Reach:
    """Open the tables to the home network, or close them. It is remembered for this address."""
    await (hosting.network.open(request.app, body.address) if body.on else hosting.network.close())
    hosting.campaigns.database.prefer(LAN_PREFERENCE, hosting.network.lan)
    return await network(hosting)
