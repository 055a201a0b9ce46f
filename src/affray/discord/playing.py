"""The buttons that play: the usual action, whatever is asked of this seat, the other moves, and undo."""

from collections.abc import Sequence

from affray.campaign import replies
from affray.campaign.commands import Make, Undo
from affray.campaign.entries import Entry
from affray.campaign.parts import Draft
from affray.campaign.seats import ONLOOKER
from affray.discord import forms, telling
from affray.discord.board import Usual, cue
from affray.discord.cards import Button, Card, Item, Menu, Row, lines, page_of, turned_to
from affray.discord.memory import Slip
from affray.discord.tables import Visit
from affray.discord.taps import Act, Tap
from affray.discord.text import digest, small
from affray.errors import Forbidden, Stale
from affray.kit.move_fields import help_line
from affray.table import seating
from affray.table.views import seen_by

_MOVED_ON = "The table has moved on since that button was drawn, so it did nothing. The board has the latest."


def done(visit: Visit, text: str = "Done.") -> Card:
    return Card(text, rows=[[Button("Play\u2026", visit.id(Act.PLAY), "primary")]])


async def afterwards(visit: Visit, entries: Sequence[Entry], notes: str = "") -> Card | None:
    """What a seat's command leaves to say to it alone: its secrets, and the next question if that is its own."""
    secret = [entry for entry in entries if entry.seen_by(visit.seat) != entry.seen_by(ONLOOKER)]
    told = [text for _, text in telling.exchanges(seen_by(visit.seat, secret))]
    text = lines(notes, small("Only you see all of this.") if told else "", told)
    began = bool(entries) and entries[-1].kind == "move"
    waiting = await visit.room.work(lambda: _waiting_for(visit, any_roll=began))
    if entries and any(prompt["exchange"] == entries[-1].exchange for prompt in waiting):
        return await forms.show(visit, Slip(exchange=entries[-1].exchange), text)
    return done(visit, text) if text else None


async def usual(visit: Visit, tap: Tap) -> Card | None:
    visit.seated()

    def look() -> tuple[Usual, bool, int]:
        now = cue(visit.room)
        if now.usual is None or now.stamp != tap.args[0]:
            raise Stale(_MOVED_ON)
        who, position = now.usual.who, visit.room.campaign.position
        if who and not visit.seat.sight(position).owns(who):
            raise Forbidden(f"That button is for whoever plays {who}. Tap Play for your own moves.")
        return now.usual, _is_as_shown(visit, now.usual), visit.room.campaign.revision

    found, as_shown, revision = await visit.room.work(look)
    if isinstance(found.command, Make) and not as_shown:
        return await forms.show(visit, Slip(found.command.verb, values=found.command.values))
    return await afterwards(visit, await visit.submit(found.command, f"usual {tap.args[0]}", revision))


def _is_as_shown(visit: Visit, usual: Usual) -> bool:
    """If anyone has added to it, or it lacks something, its player sees the form first."""
    if not isinstance(usual.command, Make):
        return True
    preview = visit.room.drafts.look(Draft(visit.seat, usual.command.verb, values=usual.command.values))
    return not (preview.parts or preview.needs_approval or preview.form(0)["problem"])


async def play(visit: Visit, tap: Tap | None = None) -> Card:
    """Whatever the table waits for from this seat, or else its other moves."""
    visit.seated()
    slip = await visit.room.work(lambda: _next_for(visit))
    return await (forms.show(visit, slip) if slip else moves(visit))


def _waiting_for(visit: Visit, *, any_roll: bool = False) -> list[replies.Prompt]:
    """The GM may answer for anyone, but is asked only what no player is, or to roll a move just made."""
    played = {name for name, link in seating.party(visit.room).items() if link and visit.gm}
    waiting = visit.room.shown.own(visit.seat)["waiting"]
    return [
        each
        for each in waiting
        if each["mine"] and (each["who"] not in played or (any_roll and each["kind"] == "roll"))
    ]


def _next_for(visit: Visit) -> Slip | None:
    room, shown = visit.room, visit.room.shown
    if waiting := _waiting_for(visit):
        return Slip(exchange=waiting[-1]["exchange"])
    drafts = room.drafts.seen_by(visit.seat)
    if asking := [each["seat"] for each in drafts if each["stage"] == "asking" and "fields" in each]:
        return Slip(draft=asking[0])
    own = shown.own(visit.seat)
    begun = next(iter(visit.tables.memory.slips(room.campaign.id, visit.seat.id)), None)
    touched = any(each["seat"] == visit.seat.id and each["touched"] for each in drafts)
    if begun and begun.verb in own["moves"] and touched and not visit.gm:
        return begun
    sight, party = shown.sight(visit.seat), seating.party(room)
    for turn in () if own["waiting"] else shown.common(visit.gm)["turns"]:
        who = turn["who"]
        if (
            turn["verb"] in own["moves"]
            and (not who or sight.owns(who))
            and not (visit.gm and party.get(who))
        ):
            return Slip(turn["verb"], values={"who": who} if who else {})
    return None


async def moves(visit: Visit, tap: Tap | None = None) -> Card:
    visit.seated()
    offers = await visit.room.work(lambda: _offers(visit))
    picks = tap.picks if tap else ()
    page = turned_to(picks)
    if picks and page is None:
        for item, slip in offers:
            if item.value == picks[0]:
                return await forms.show(visit, slip)
        raise Stale("That is no longer on offer. Look again.")
    items = page_of([item for item, _ in offers], page or 0)
    others = [Button("Sheet", visit.id(Act.SHEET)), Button("Advice", visit.id(Act.ADVICE))]
    others += [Button("Start from the shelf\u2026", visit.id(Act.SHELF))] if visit.gm else []
    menu: Row = Menu("Pick a move", visit.id(Act.MOVES), items) if items else []
    return Card("What will you do?" if items else "You have no move now.", rows=[menu, others])


def _offers(visit: Visit) -> list[tuple[Item, Slip]]:
    room = visit.room
    own, kinds = room.shown.own(visit.seat), room.campaign.position.moves
    offers = [
        (f"Answer for {each['who'] or 'the GM'}", each["text"], Slip(exchange=each["exchange"]))
        for each in own["waiting"]
        if each["mine"]
    ]
    offers += [
        (f"Judge {each['who'] or each['name']}'s action", each["title"], Slip(draft=each["seat"]))
        for each in room.drafts.seen_by(visit.seat)
        if "fields" in each
    ]
    offers += [
        (kinds[verb].title, telling.worded(help_line(kinds[verb])), Slip(verb)) for verb in own["moves"]
    ]
    return [(Item(label, digest(s.verb, s.exchange, s.draft), hint), s) for label, hint, s in offers]


async def undo(visit: Visit, tap: Tap) -> Card | None:
    visit.seated()
    mark, exchange = map(int, tap.args)
    if (await visit.room.work(lambda: cue(visit.room))).mark != mark:
        raise Stale(_MOVED_ON)
    return await afterwards(visit, await visit.submit(Undo(exchange), f"undo {mark}"))
