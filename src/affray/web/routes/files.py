"""Files to and from a table: scenarios, parties, a ruling's document, the recap and the export."""

import re

from fastapi import APIRouter, Response
from starlette.concurrency import run_in_threadpool

from affray.campaign.campaign import Campaign
from affray.campaign.commands import Bring, Command, Make
from affray.kit.rulings import settings
from affray.scenarios.reading import is_party
from affray.web import shapes
from affray.web.access import GameMaster, Sitting, Watcher
from affray.web.routes.play import result
from affray.web.shapes import gives
from affray.web.uploads import Source

router = APIRouter(prefix="/api/table", tags=["files"])


@router.post("/files", responses=gives(shapes.Entries))
async def bring(body: Source, at: GameMaster) -> Response:
    """Bring in a scenario, a party CSV, or the CSV for a ruling such as a Judge's table. No sheet is overwritten."""
    at.hall.commands.spend(at.link.token)
    return result(
        at, await at.room.submit(await run_in_threadpool(_command, body, at.room.campaign), at.seat)
    )


def _command(body: Source, campaign: Campaign) -> Command:
    only = body.files[0] if len(body.files) == 1 and body.files[0].is_table else None
    for key, setting in settings(type(campaign.position.state.rulings)).items():
        if only and setting.ruling.document and not is_party(only.text, only.name):
            return Make("rule", {"ruling": key, "to": setting.ruling.document(only.text, only.name)})
    return Bring(body.scenario(campaign.game))


@router.get("/recap", response_class=Response, responses={200: {"content": {"text/markdown": {}}}})
async def recap(at: Watcher, players: bool = False) -> Response:
    """The log as Markdown. Only the GM's has the secrets, unless they ask for the `players`' copy."""
    text = await run_in_threadpool(lambda: _own_copy(at).recap(players=players or at.seat.role != "gm"))
    return _download(at, text, "text/markdown; charset=utf-8", "md")


@router.get("/export", response_class=Response, responses={200: {"content": {"application/json": {}}}})
async def export(at: GameMaster) -> Response:
    """The whole campaign, secrets included, for /api/imports or `affray import`."""
    return _download(at, await run_in_threadpool(lambda: _own_copy(at).export()), "application/json", "json")


def _own_copy(at: Sitting) -> Campaign:
    """A long read happens in a thread, which must not share the room's campaign."""
    at.hall.commands.spend(at.link.token)
    return Campaign(at.hall.campaigns.database, at.room.campaign.id)


def _download(at: Sitting, text: str, kind: str, suffix: str) -> Response:
    name = re.sub(r"[^a-z0-9]+", "-", at.room.campaign.name.lower()).strip("-") or "campaign"
    return Response(
        text, media_type=kind, headers={"Content-Disposition": f'attachment; filename="{name}.{suffix}"'}
    )
