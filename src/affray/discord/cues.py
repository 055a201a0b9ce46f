"""Who is waited for and what one tap would do, as the whole channel may know it. Call it in `Room.work`."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from affray import words
from affray.campaign import replies
from affray.campaign.commands import Choose, Make, ThrowDice
from affray.campaign.parts import Draft
from affray.campaign.preview import Preview
from affray.campaign.seats import GM_SEAT, ONLOOKER, Seat
from affray.campaign.views import Views
from affray.discord import telling
from affray.discord.cards import BUTTONS, lines
from affray.discord.text import bold, digest, escaped
from affray.errors import AffrayError
from affray.table import seating
from affray.table.room import Room
from affray.table.views import log_page

_ENDINGS = {"win": "The party won.", "lose": "The party lost.", "draw": "It ended in a draw."}


@dataclass(frozen=True)
class Usual:
    """What one tap does for the character `who`. With no `command` it is the GM's move, which players are not told."""

    label: str
    who: str
    command: Make | ThrowDice | Choose | None


@dataclass(frozen=True)
class Cue:
    """`waited` holds seats' ids. A `question` is one that its own seat must open, and `asides` wait for nobody."""

    text: str
    waited: Sequence[str] = ()
    usuals: Sequence[Usual] = ()
    question: replies.Prompt | None = None
    asides: Sequence[replies.Prompt] = ()
    help: Sequence[replies.Held] = ()
    log: Sequence[replies.Entry] = ()

    @property
    def mark(self) -> int:
        """The latest entry that the channel may know of, which dates its buttons."""
        return self.log[-1]["number"] if self.log else 0

    def stamp(self, usual: Usual) -> str:
        return digest(self.mark, usual, *self.help)


@dataclass(frozen=True)
class _Pool:
    """An action that is about to be rolled, and what friends have put into it."""

    who: str
    title: str
    shown: replies.Form | replies.Draft

    @property
    def help(self) -> list[replies.Held]:
        return [each for each in self.shown["held"] if each["by"] != GM_SEAT.name]

    @property
    def asked(self) -> list[str]:
        return [each["who"] for each in self.shown["asked"] if not each["declined"]]

    @property
    def text(self) -> str:
        return lines(
            bold(self.title),
            (escaped(f"{each['by']} helps: {each['text']}") for each in self.help),
            escaped(f"{self.who} asks {words.series(self.asked)} for help.") if self.asked else "",
            telling.roll(self.shown["roll"]),
        )


def cue(room: Room) -> Cue:
    prompts, drafts = room.shown.own(ONLOOKER)["waiting"], room.drafts.seen_by(ONLOOKER)
    holding = [each for each in prompts if not each["aside"]]
    found, pools = _on_prompts(room, holding) if holding else _on_turn(room)
    # A pool that its player is changing is shown as it stands, once friends have a part in it.
    for draft in drafts:
        pool = _Pool(draft["who"], f"{draft['who']}: {draft['title'] or 'to roll'}", draft)
        if pool.help or pool.asked:
            pools[pool.who] = (
                replace(pool, title=pools.get(pool.who, pool).title) if draft["exchange"] else pool
            )
    if asking := [each["who"] for each in drafts if each["stage"] == "asking"]:
        found = Cue(f"{bold('Waiting for the GM')} to approve {escaped(asking[0])}'s action.", [GM_SEAT.id])
        pools = {}
    asked = [seat for pool in pools.values() for who in pool.asked for seat in _seats_of(room, who)]
    return replace(
        found,
        text=lines((pool.text for pool in pools.values()), found.text),
        waited=[*found.waited, *asked],
        asides=[each for each in prompts if each["aside"]],
        help=[each for pool in pools.values() for each in pool.help],
        log=log_page(room.campaign, ONLOOKER),
    )


def _seats_of(room: Room, who: str) -> list[str]:
    """Whoever decides for a character: its player, or else the GM, unless Affray does."""
    holder = seating.party(room).get(who)
    return [] if who in room.settings.handed else [(holder or GM_SEAT).id]


def _on_prompts(room: Room, prompts: Sequence[replies.Prompt]) -> tuple[Cue, dict[str, _Pool]]:
    last, pools = prompts[-1], {}
    who, number = last["who"], last["exchange"]
    waited = [seat for each in prompts for seat in _seats_of(room, each["who"])]
    usuals, question = [Usual(f"{who or 'GM'}: Roll", who, ThrowDice(number))], 0
    if last["kind"] == "choice":
        # Only a choice of several picks, such as a defence, can be tried.
        tried = _tried(room, Draft(_anyone(room), exchange=number))
        if tried and (form := tried.form(0))["roll"]:
            pools, prompts = {who: _Pool(who, f"{who} to roll", form)}, prompts[:-1]
            usuals = [replace(usuals[0], command=Choose(number))]
        else:
            names = not who and room.shown.position.open[number].aside
            usuals, question = [Usual("GM: Usual answer", "", Choose(number))] if names else [], number
    text = lines(dict.fromkeys(lines(bold(each["text"]), telling.roll(each)) for each in prompts))
    return Cue(text, waited, usuals, last if question else None), pools


def _on_turn(room: Room) -> tuple[Cue, dict[str, _Pool]]:
    common = room.shown.common(False)
    if not common["turns"]:
        return Cue(
            bold(_ENDINGS[common["outcome"]]) if common["outcome"] else "No conflict is under way."
        ), {}
    first = common["turns"][0]
    offers = list(_usual_moves(room, common["turns"][:BUTTONS])) if first["verb"] else []
    if not offers:
        who = first["who"]
        text = f"{bold('Waiting for the GM')}{f': it is the turn of {escaped(who)}' if who else ''}."
        return Cue(text, _seats_of(room, who), [Usual("GM: Usual move", "", None)]), {}
    who = offers[0][0].who
    waited = _seats_of(room, who) if who else [link.id for link in room.players()] or [GM_SEAT.id]
    pools = {
        each.who: _Pool(each.who, f"{each.who or 'The party'} to act: {each.subject.title}", each.form(0))
        for _, each in offers
        if each.who == who or each.parts or each.asks
    }
    return Cue("", waited, [usual for usual, _ in offers]), pools


def _usual_moves(room: Room, turns: Sequence[replies.Turn]) -> Iterator[tuple[Usual, Preview]]:
    for turn in turns:
        verb = turn["verb"]
        if verb and (tried := _tried(room, Draft(_anyone(room), verb, values={"who": turn["who"] or None}))):
            who, title = tried.who, tried.subject.title
            move = Make(verb, {"who": who} if who else {}, roll=True)
            yield Usual(f"{who}: {title}" if who else title, who, move), tried


def _anyone(room: Room) -> Seat:
    return Seat("", "player", "", tuple(seating.party(room)))


def _tried(room: Room, draft: Draft) -> Preview | None:
    """As any player would see it, with no private exchange in its way."""
    with suppress(AffrayError):
        return room.drafts.as_helped(draft, Views(room.shown.known_to(ONLOOKER), room.settings, {}))
    return None
