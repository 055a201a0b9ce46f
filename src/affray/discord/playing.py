"""The buttons that play: the usual action, whatever is asked of this seat, the other moves, and undo."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from affray import limits
from affray.campaign.commands import Choose, Make, Narrate, ThrowDice, Undo
from affray.campaign.entries import Entry
from affray.campaign.parts import Draft
from affray.campaign.seats import GM_SEAT, ONLOOKER
from affray.discord import forms, telling
from affray.discord.cards import Button, Card, Item, Menu, Row, lines, page_of, turned_to
from affray.discord.cues import Cue, cue
from affray.discord.memory import Slip
from affray.discord.resuming import left_open, next_form, resumed, waiting_for
from affray.discord.tables import Visit
from affray.discord.taps import Act, Tap
from affray.discord.text import digest, small
from affray.engine.sight import GM_SIGHT
from affray.errors import Forbidden, Stale
from affray.kit.move_fields import help_line
from affray.kit.prompts import Roll
from affray.table import seating
from affray.table.views import seen_by

_Opening = tuple[Slip, str]
"""A form, and a notice to go above it."""

_MOVED_ON = "The table has moved on since that button was drawn, so it did nothing. The board has the latest."


async def afterwards(
    visit: Visit, entries: Sequence[Entry], notes: str = "", *, asides: bool = False
) -> Card | None:
    """What a seat's command leaves to say to it alone: its secrets, and the next question if that is its own."""
    secret = [entry for entry in entries if entry.seen_by(visit.seat) != entry.seen_by(ONLOOKER)]
    told = [telling.in_full(run) for run in telling.exchanges(seen_by(visit.seat, secret))]
    text = lines(notes, small("Only you see all of this.") if told else "", told)
    began = bool(entries) and entries[-1].kind == "move"
    waiting = await visit.room.work(lambda: waiting_for(visit, any_roll=began))
    if entries and any(p["exchange"] == entries[-1].exchange and (asides or not p["aside"]) for p in waiting):
        return await forms.show(visit, Slip(exchange=entries[-1].exchange), text)
    return Card(text) if text else None


async def usual(visit: Visit, tap: Tap) -> Card | None:
    visit.seated()
    room, retry = visit.room, f"usual {tap.args[0]}"

    def look() -> tuple[Make | ThrowDice | Choose | _Opening, int]:
        now = cue(room)
        found = next((each for each in now.usuals if now.stamp(each) == tap.args[0]), None)
        if found is None:
            raise Stale(_MOVED_ON)
        command, who = found.command, found.who
        if (who or not isinstance(command, Make)) and not room.shown.sight(visit.seat).owns(who):
            raise _not_yours(who)
        if command is None:
            turn = room.shown.common(True)["turns"][0]
            command = Make(turn["verb"], {"who": turn["who"]} if turn["who"] else {}, roll=True)
        return _to_look_at(visit, now, who, command) or command, room.campaign.revision

    found, revision = await room.work(look)
    if isinstance(found, tuple):
        return await forms.show(visit, *found)
    entries = list(await visit.submit(found, retry, revision))
    while command := await room.work(partial(_usual_next, visit, entries)):
        entries += await visit.submit(command, f"{retry} {len(entries)}")
    return await afterwards(visit, entries)


def _usual_next(visit: Visit, entries: Sequence[Entry]) -> ThrowDice | Choose | None:
    """What the same tap goes on to: the roll of a pool just picked, a routine choice, or the GM's next usual answer."""
    shown, only_picks = visit.room.shown, all("picks" in entry.command for entry in entries)
    mine = [each for each in shown.own(visit.seat)["waiting"] if each["mine"] and not each["aside"]]
    for each in reversed(mine) if len(entries) < limits.OPEN_EXCHANGES else ():
        number = each["exchange"]
        prompt, same = shown.position.ask(number), number == entries[-1].exchange
        if isinstance(prompt, Roll):
            if same and only_picks:
                return ThrowDice(number)
        elif (same and prompt.routine) or (
            only_picks and not each["who"] and shown.position.open[number].aside
        ):
            return Choose(number)
    return None


def _not_yours(who: str) -> Forbidden:
    whose = f"whoever plays {who}" if who else "the GM"
    return Forbidden(f"That button is for {whose}. Tap Play for your own moves.")


def _to_look_at(visit: Visit, now: Cue, who: str, command: Make | ThrowDice | Choose) -> _Opening | None:
    """The form comes first if its player or the GM has changed it, or if it lacks something."""
    slip = (
        Slip(command.verb, values=command.values)
        if isinstance(command, Make)
        else Slip(exchange=command.exchange)
    )
    if (begun := resumed(visit, slip)) is not slip:
        return begun, ""
    if theirs := _as_its_player_has_it(visit, now, who, slip):
        return theirs
    if not slip.verb:
        return None
    preview = visit.room.drafts.look(Draft(visit.seat, slip.verb, values=slip.values))
    ruled = any(part.by == GM_SEAT.name for part in preview.parts)
    return (slip, "") if ruled or preview.needs_approval or preview.form(0)["problem"] else None


def _as_its_player_has_it(visit: Visit, now: Cue, who: str, usual: Slip) -> _Opening | None:
    """A copy of the pool on the board, which may be from the page, or else of their own form."""
    link = seating.party(visit.room).get(who)
    player = replace(visit, link=link)
    begun = resumed(player, usual) if link else usual
    if draft := visit.room.drafts.kept(now.drafts.get(who, "")):
        shown = Slip(draft.verb, draft.exchange, values=draft.values)
        begun = shown if shown.touched or shown.verb != usual.verb else begun
    if begun is usual or (begun.exchange != usual.exchange):
        return None
    sight = visit.room.shown.sight(ONLOOKER) if visit.gm else GM_SIGHT
    values = {key: sight.unmask(value) for key, value in begun.values.items()}
    own = usual.values if begun.verb == usual.verb else {}
    copy = Slip(begun.verb, begun.exchange, values={**own, **values}, private=begun.private)
    notice = f"This is as {player.seat.name} has it. Their own words go with it only if they roll it."
    return copy, small(notice) if link and visit.gm else ""


async def play(visit: Visit, tap: Tap | None = None) -> Card:
    """Whatever the table waits for from this seat, or else its other moves."""
    visit.seated()
    slip = await visit.room.work(lambda: next_form(visit))
    return await (forms.show(visit, slip) if slip else moves(visit))


async def question(visit: Visit, tap: Tap) -> Card:
    """The question of one exchange or, for 0, the latest that is this seat's to answer in its own time."""
    visit.seated()

    def find() -> Slip:
        if number := int(tap.args[0]):
            waiting = {each["exchange"]: each for each in visit.room.shown.own(visit.seat)["waiting"]}
            if number in waiting and not waiting[number]["mine"]:
                raise _not_yours(waiting[number]["who"])
        elif not (number := max((p["exchange"] for p in waiting_for(visit) if p["aside"]), default=0)):
            raise Stale("None of the loose ends is yours.")
        return resumed(visit, Slip(exchange=number))

    return await forms.show(visit, await visit.room.work(find))


async def narrate(visit: Visit, tap: Tap) -> Card | None:
    said = "".join(tap.typed.values())
    return await afterwards(visit, await visit.submit(Narrate(int(tap.args[0]), narration=said)))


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

    def answers(*, aside: bool) -> list[tuple[str, str, Slip]]:
        return [
            (f"Answer for {each['who'] or 'the GM'}", each["text"], Slip(exchange=each["exchange"]))
            for each in own["waiting"]
            if each["mine"] and each["aside"] == aside
        ]

    begun, offers = left_open(visit), answers(aside=False)
    if begun and begun.verb:
        offers.append((f"Go on with {kinds[begun.verb].title}", "As you left it", begun))
    offers += [
        (f"Judge {each['who'] or each['name']}'s action", each["title"], Slip(draft=each["seat"]))
        for each in room.drafts.seen_by(visit.seat)
        if "fields" in each
    ]
    offers += [
        (kinds[verb].title, telling.worded(help_line(kinds[verb])), Slip(verb)) for verb in own["moves"]
    ]
    return [
        (Item(label, "begun" if s is begun else digest(s.verb, s.exchange, s.draft), hint), s)
        for label, hint, s in (*offers, *answers(aside=True))
    ]


async def undo(visit: Visit, tap: Tap) -> Card | None:
    visit.seated()
    mark, exchange = map(int, tap.args)
    if (await visit.room.work(lambda: cue(visit.room))).mark != mark:
        raise Stale(_MOVED_ON)
    return await afterwards(visit, await visit.submit(Undo(exchange), f"undo {mark}"))
