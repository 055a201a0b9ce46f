"""Files to and from a table: scenarios, parties, a ruling's document, the recap and the export."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import FileResponse
from starlette.concurrency import run_in_threadpool

from affray.campaign.database import scratch_in
from affray.table import long_files
from affray.table.uploads import Source
from affray.web import shapes
from affray.web.access import GameMaster, Sitting, Watcher, hosting_of
from affray.web.routes.play import result
from affray.web.shapes import gives

router = APIRouter(prefix="/api/table", tags=["files"])

PIECE_BYTES = 2**20
"""Each piece of a file costs the event loop a trip to a thread and back, so they are few."""


def _scratch(request: Request) -> Iterator[Path]:
    with scratch_in(hosting_of(request).campaigns.database.path.parent) as folder:
        yield folder / "export"


Scratch = Annotated[Path, Depends(_scratch)]
"""A private file that lasts until the reply has been sent."""


class Bringing(Source):
    private: bool = False
    """Players are not told of it, and its foes arrive hidden."""


class Brought(shapes.Brought):
    remarks: list[str]
    """What was assumed in reading the files, such as a value for a blank cell."""


@router.post("/files", responses=gives(Brought))
async def bring(body: Bringing, at: GameMaster) -> Response:
    """Bring in a scenario, or a spreadsheet of a party or of a Judge's table. No sheet is overwritten."""
    at.hosting.commands.spend(at.link.token)
    table = await at.room.work(lambda: at.room.campaign.position)
    command, columns, remarks = await run_in_threadpool(body.command, table)
    entries = await at.room.submit(replace(command, private=body.private), at.seat)
    return result(at, entries, columns=dict(columns), remarks=remarks)


@router.get("/recap", response_class=Response, responses={200: {"content": {"text/markdown": {}}}})
async def recap(at: Watcher, file: Scratch, players: bool = False, since: str | None = None) -> Response:
    """A summary and the log as Markdown, `since` a day, a session's number or "last".

    Only the GM's has the secrets, unless they ask for the `players`' copy.
    """
    await _write(at, long_files.write_recap, file, players or at.seat.role != "gm", since)
    return download(file, "text/markdown; charset=utf-8", f"{file_name(at)}.md")


@router.get("/export", response_class=Response, responses={200: {"content": {"application/json": {}}}})
async def export(at: GameMaster, file: Scratch) -> Response:
    """The whole campaign, secrets included, for /api/imports or `affray import`."""
    await _write(at, long_files.write_export, file)
    return download(file, "application/json", f"{file_name(at)}.json")


async def _write(at: Sitting, job: Callable[..., None], *args: object) -> None:
    at.hosting.commands.spend(at.link.token)
    id = at.room.campaign.id
    await at.hosting.runner.in_worker(id, "files", partial(job, at.room.database, id, *args))


def download(file: Path, kind: str, name: str) -> Response:
    sent = FileResponse(file, media_type=kind, filename=name)
    sent.chunk_size = PIECE_BYTES
    return sent


def file_name(at: Sitting) -> str:
    return long_files.stem(at.room.campaign.name)
