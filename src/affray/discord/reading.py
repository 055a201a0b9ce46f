"""What a seat can look up in private: sheets, the log, advice and the odds of the whole conflict."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from affray import words
from affray.campaign.parts import Draft
from affray.discord import fields, forms, telling
from affray.discord.board import panels
from affray.discord.cards import Button, Card, Embed, lines
from affray.discord.memory import Slip
from affray.discord.tables import Visit
from affray.discord.taps import Act, Tap
from affray.discord.text import bold, digest, escaped, small
from affray.errors import Illegal, Stale
from affray.kit.cast_moves import Editing
from affray.kit.solving import UNKNOWN
from affray.table import jobs, playing
from affray.table.views import log_page

_RANKED = 8


async def board(visit: Visit) -> Card:
    """The GM's has its secrets."""
    shown = await visit.room.work(lambda: panels(visit.room.campaign.position, visit.seat))
    return Card(embeds=[Embed("The table", telling.panels(shown) or "Nobody is at the table yet.")])


async def sheet(visit: Visit, tap: Tap | None = None, who: str = "") -> Card:
    """A character's: by default one's own, or for a seat with none the whole table."""
    own = sorted(visit.seat.sight(visit.room.campaign.position).own)
    names = [words.match(who, visit.cast, "character", loose=True)] if who else own
    if not names:
        return await board(visit)
    return await visit.room.work(lambda: _sheets(visit, names))


def _sheets(visit: Visit, names: list[str]) -> Card:
    rows, sight = panels(visit.room.campaign.position, visit.seat), visit.room.shown.sight(visit.seat)
    body = "\n\n".join(
        lines(
            (
                telling.row(row)
                for panel in rows
                for row in panel.rows
                if name in (row.name, f"{name} (hidden)")
            ),
            _parts(visit, name) if sight.owns(name) else (),
        )
        for name in names
    )
    edit = [Button("Edit\u2026", visit.id(Act.EDIT, digest(names[0])))] if sight.owns(names[0]) else []
    return Card(embeds=[Embed(words.series(names), body)], rows=[edit])


def _parts(visit: Visit, name: str) -> Iterator[str]:
    """The form that edits a sheet lists all of it, in the game's words."""
    with suppress(Illegal):
        form = visit.room.drafts.look(Draft(visit.seat, Editing.verb, values={"who": name})).form(0)
        for field in form["fields"]:
            if (
                field["kind"] != "basis"
                and field["key"] != "who"
                and field["value"]
                and field["value"] != name
            ):
                yield f"{bold(field['label'])}: {escaped(fields.in_words(field))}"


async def edit(visit: Visit, tap: Tap) -> Card:
    for name in visit.cast:
        if digest(name) == tap.args[0]:
            return await forms.show(visit, Slip(Editing.verb, values={"who": name}))
    raise Stale("That character is no longer at the table.")


async def log(visit: Visit, tap: Tap | None = None, most: int = 8) -> Card:
    before = int(tap.args[0]) if tap and tap.args else None
    entries = (await visit.room.work(lambda: log_page(visit.room.campaign, visit.seat, before)))[-most:]
    if not entries:
        return Card("There is nothing earlier.")
    body = lines(map(telling.in_full, telling.exchanges(entries)))
    first = entries[0]["number"]
    earlier = [Button("Earlier", visit.id(Act.LOG, first))] if first > 1 else []
    return Card(embeds=[Embed("The log", body)], rows=[earlier])


async def advice(visit: Visit, tap: Tap | None = None, who: str = "") -> Card:
    """The first answer is quick, and its button asks for the full one."""
    visit.seated()
    visit.spend()
    quick = not (who or (tap and tap.args))
    given = await playing.advice(visit.tables.rooms, visit.room, visit.seat, quick=quick, who=who)
    ranked = given["ranked"]
    title = f"Chance to win for {given['who']}'s side" if given["who"] else "Chance to win"
    chances = {each["label"]: each["win"] for each in ranked[:_RANKED]}
    known = given["error"] < UNKNOWN
    body = lines(
        telling.ranked(title, given["method_text"], chances.items() if known else ()),
        () if known else map(escaped, chances),
        small(f"And {len(ranked) - _RANKED} more, none better.") if len(ranked) > _RANKED else "",
        escaped(f"Why the first: {ranked[0]['reason']}") if ranked and ranked[0]["reason"] else "",
        (small(f"{what}: {words.percent(win)}.") for what, win in given["worth"].items()),
        small(f"Ignored: {'; '.join(given['ignored'])}") if given["ignored"] else "",
        small(f"Left out: {words.series(given['left_out'])}.") if given["left_out"] else "",
    )
    buttons = [Button("Play\u2026", visit.id(Act.PLAY), "primary")]
    buttons += [Button("Work it out in full", visit.id(Act.ADVICE, "full"))] if given["provisional"] else []
    return Card(embeds=[Embed("Advice", body)], rows=[buttons])


async def solution(visit: Visit, tactics: str) -> Card:
    visit.seated()
    visit.spend()
    campaign, runner = visit.room.campaign, visit.room.runner
    solved = await playing.solved_for(
        visit.room,
        visit.seat,
        lambda known: runner.in_worker(
            campaign.id, "advice", partial(jobs.solution, campaign.game, known, tactics or None)
        ),
    )
    body = lines(
        bold(solved["title"]),
        (telling.chance(each["label"], each["win"], each["text"]) for each in solved["plays"]),
        map(small, solved["notes"]),
    )
    return Card(embeds=[Embed("", body)])
