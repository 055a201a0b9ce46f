"""Playing at a table: the view, commands, drafts and advice."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from starlette.concurrency import run_in_threadpool

from affray import limits, words
from affray.campaign import replies
from affray.campaign.commands import Make
from affray.campaign.entries import Entry
from affray.campaign.parts import Draft
from affray.campaign.preview import Preview
from affray.campaign.seats import ONLOOKER
from affray.errors import AffrayError, Forbidden, Illegal
from affray.web import shapes
from affray.web.access import GameMaster, Player, Sitting, Watcher
from affray.web.messages import AnyCommand, DraftBody, HelpBody, SetBody, SettingsBody
from affray.web.refusals import reply
from affray.web.shapes import gives
from affray.web.telling import log_page, seen_by

router = APIRouter(prefix="/api/table", tags=["play"])

_STEPS_IN_AN_EXCHANGE = 200


def result(at: Sitting, entries: list[Entry], **more: object) -> Response:
    return reply(
        {**shapes.Entries(revision=at.room.campaign.revision, entries=seen_by(at.seat, entries)), **more}
    )


@router.post("/commands", responses=gives(shapes.Entries))
async def command(body: AnyCommand, at: Player) -> Response:
    """Do something. It is saved before this returns, and every seat hears of it on the live channel."""
    at.hall.commands.spend(at.link.token)
    sent, cast = body.root, at.room.campaign.saved["state"]["characters"]
    made = sent.command()
    entries = await at.room.submit(made, at.seat, sent.retry, sent.seen)
    if at.seat.role == "player" and isinstance(made, Make):
        await _keep_own_creation(at, entries, set(cast))
    return result(at, entries)


async def _keep_own_creation(at: Sitting, entries: list[Entry], before: set[str]) -> None:
    """A player who makes a character gets to play it."""
    added = (change["path"] for entry in entries for change in entry.changes if "old" not in change)
    if new := [path[2] for path in added if path[:-1] == ["state", "characters"] and path[2] not in before]:
        await at.room.reseat(lambda: at.hall.links.give(at.link, (*at.seat.characters, *new)))


@router.get("", responses=gives(shapes.View))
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
    """Try a move without making it: its fields and their options, what is wrong with it, and its exact odds."""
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
            at.room.drafts.decide(body.seat, approve=body.approve, why=body.why)

    await at.room.redraft(change)


@router.post("/help", status_code=204)
async def help_out(body: HelpBody, at: Player) -> None:
    """Add your character's help to a seat's draft, or take it back."""
    await at.room.redraft(lambda: at.room.drafts.help(at.seat, body.seat, body.key, body.value, on=body.on))


@router.get("/advice", responses=gives(shapes.Advice))
async def advice(at: Player, quick: bool = False) -> Response:
    """The next moves, or the answers to a choice, ranked by the chance to win.

    A `quick` answer may be `provisional`. The GM is advised first on a character that is handed to Affray.
    """
    campaign, gm = at.room.campaign, at.seat.role == "gm"
    revision, onlooker = campaign.revision, ONLOOKER.sight(campaign.position)
    if not gm and not at.room.settings.show_advice:
        raise Forbidden("The GM has advice switched off for players.")
    if not gm and any(member.hidden and member.present for member in onlooker.cast):
        raise Forbidden("There is no advice against a hidden opponent, since it would give its numbers away.")
    own = at.room.settings.handed if gm else sorted(at.seat.sight(campaign.position).own)
    try:
        given = await at.hall.advice(at.room, own, quick=quick)
    except AffrayError as error:
        raise (error if gm else onlooker.refusal(error)) from None
    if not gm and given["who"] not in ("", *(member.name for member in onlooker.cast if member.party)):
        raise Illegal("It is not the party's move.")
    return reply({"revision": revision} | (given if gm else onlooker.mask(given)))


@router.post("/auto", responses=gives(shapes.Entries))
async def auto(at: GameMaster, who: Annotated[str, Query(max_length=limits.NAME_CHARS)] = "") -> Response:
    """Let Affray play one exchange by best play, or finish those that are open; with `who`, only theirs."""
    at.hall.commands.spend(at.link.token)
    only = [words.match(who, at.room.campaign.position.state.characters, "character")] if who else None
    entries = await at.hall.play_best(at.room, only)
    if not entries and only:
        raise Illegal(f"It is not {only[0]}'s move.")
    if not entries:
        raise Illegal("No conflict is under way, so there is nothing for Affray to play.")
    while at.room.campaign.position.open and len(entries) < _STEPS_IN_AN_EXCHANGE:
        if not (more := await at.hall.play_best(at.room, only, begin=False)):
            break
        entries += more
    return result(at, entries)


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
