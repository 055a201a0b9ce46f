"""Playing at a table: the view, commands, drafts and advice."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from starlette.concurrency import run_in_threadpool

from affray import limits, words
from affray.campaign import replies
from affray.campaign.entries import Entry
from affray.campaign.parts import Draft
from affray.campaign.preview import Preview
from affray.table import playing
from affray.table.replies import View
from affray.table.requests import AnyCommand, AskBody, DraftBody, HelpBody, SetBody, SettingsBody
from affray.table.views import log_page, seen_by
from affray.web import shapes
from affray.web.access import GameMaster, Player, Sitting, Watcher
from affray.web.refusals import reply
from affray.web.shapes import gives

router = APIRouter(prefix="/api/table", tags=["play"])


def result(at: Sitting, entries: list[Entry], **more: object) -> Response:
    return reply(
        {**shapes.Entries(revision=at.room.campaign.revision, entries=seen_by(at.seat, entries)), **more}
    )


@router.post("/commands", responses=gives(shapes.Entries))
async def command(body: AnyCommand, at: Player) -> Response:
    """Do something. It is saved before this returns, and every seat hears of it on the live channel."""
    at.hosting.commands.spend(at.link.token)
    sent = body.root
    return result(
        at, await playing.submit(at.room, at.link, sent.command(), sent.retry, sent.seen, sent.pool)
    )


@router.get("", responses=gives(View))
async def view(at: Watcher) -> Response:
    """All that this seat sees."""
    return reply(await at.room.view(at.seat))


@router.get("/log", responses=gives(shapes.Entries))
async def log(at: Watcher, before: Annotated[int | None, Query(ge=1, le=10**9)] = None) -> Response:
    """A page of the log, oldest first, ending just `before` an entry or else at the latest."""
    page = await at.room.work(lambda: log_page(at.room.campaign, at.seat, before))
    return reply(shapes.Entries(revision=at.room.campaign.revision, entries=page))


@router.put("/draft", responses=gives(replies.Form))
async def draft(body: DraftBody, at: Player) -> Response:
    """Try a move without making it: its fields and their options, what is wrong with it, and its odds."""
    room = at.room
    if not (body.verb or body.exchange):
        await room.redraft(lambda: room.drafts.discard(at.seat))
        return Response(status_code=204)
    wanted = Draft(at.seat, body.verb, body.exchange, body.values, body.private, body.shared)

    def keep() -> tuple[int, Preview]:
        preview = room.drafts.look(wanted) if body.look else room.drafts.put(wanted, ready=body.ready)
        return room.campaign.revision, preview

    revision, preview = await room.redraft(keep)
    return reply(await run_in_threadpool(preview.form, revision))


@router.patch("/draft", status_code=204)
async def set_draft(body: SetBody, at: GameMaster) -> None:
    """Fix some fields of a player's draft, such as Tags or more dice against; approve it, or send it back."""

    def change() -> None:
        at.room.drafts.rule(body.seat, body.values)
        if body.approve is not None:
            at.room.drafts.decide(body.seat, approve=body.approve, why=body.why, pool=body.pool)

    await at.room.redraft(change)


@router.post("/asks", status_code=204)
async def ask_for_help(body: AskBody, at: Player) -> None:
    """Ask every friend who could help with your draft, or stop asking."""
    await at.room.redraft(lambda: at.room.drafts.ask(at.seat, body.seat, on=body.on))


@router.post("/help", status_code=204)
async def help_out(body: HelpBody, at: Player) -> None:
    """Add your character's help to a seat's draft, or take it back or decline."""
    await at.room.redraft(lambda: at.room.drafts.help(at.seat, body.seat, body.key, body.value, on=body.on))


@router.get("/advice", responses=gives(shapes.Advice))
async def advice(at: Player, quick: bool = False) -> Response:
    """The next moves, or the answers to a choice, ranked by the chance to win.

    A `quick` answer may be `provisional`. The GM is advised first on a character that is handed to Affray.
    """
    revision = at.room.campaign.revision
    return reply({"revision": revision} | await playing.advice(at.hosting, at.room, at.seat, quick=quick))


@router.post("/auto", responses=gives(shapes.Entries))
async def auto(at: GameMaster, who: Annotated[str, Query(max_length=limits.NAME_CHARS)] = "") -> Response:
    """Let Affray play one exchange by best play, or finish those that are open; with `who`, only theirs."""
    at.hosting.commands.spend(at.link.token)
    return result(at, await playing.play_exchange(at.hosting, at.room, who))


@router.patch("/settings", status_code=204)
async def change_settings(body: SettingsBody, at: GameMaster) -> None:
    """Switch odds or advice for the players, hand characters to Affray, or rename the table."""
    changes, cast = (
        body.model_dump(exclude_none=True, exclude={"name"}),
        at.room.campaign.position.state.characters,
    )
    if body.handed is not None:
        changes["handed"] = tuple(words.match(name, cast, "character") for name in body.handed)

    def change() -> None:
        if body.name is not None:
            at.room.campaign.rename(body.name)
        at.room.campaign.change_settings(**changes)

    await at.room.reseat(change)
