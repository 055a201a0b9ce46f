"""Who is waited for and what one tap would do, as the whole channel may know it. Call it in `Room.work`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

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
_STAGES = {
    "asking": "**Waiting for the GM** to approve {}'s action.",
    "approved": "The GM has approved {}'s action.",
    "returned": "The GM has sent {}'s action back.",
}
_MOST_BARS = 8


@dataclass(frozen=True)
class Usual:
    """What one tap does for the character `who`. With no `command` it is the GM's move, which players are not told."""

    label: str
    who: str
    command: Make | ThrowDice | Choose | None


@dataclass(frozen=True)
class Cue:
    """A `question` is one that its own seat must open, and `asides` wait for nobody.

    `waited` has each seat's id with what is wanted of it, and `helped` those whose friends have nothing more to answer.
    `drafts` gives the id of the one that is shown for a character.
    """

    text: str
    waited: Sequence[tuple[str, str]] = ()
    usuals: Sequence[Usual] = ()
    question: replies.Prompt | None = None
    asides: Sequence[replies.Prompt] = ()
    help: Sequence[replies.Held] = ()
    log: Sequence[replies.Entry] = ()
    helped: Sequence[tuple[str, str]] = ()
    drafts: Mapping[str, str] = field(default_factory=dict)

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
            telling.roll(self.shown["roll"], _MOST_BARS),
        )


def cue(room: Room) -> Cue:
    prompts, drafts = room.shown.own(ONLOOKER)["waiting"], room.drafts.seen_by(ONLOOKER)
    holding = [each for each in prompts if not each["aside"]]
    found, pools = _on_prompts(room, holding) if holding else _on_turn(room)
    waited, stages, shown = list(found.waited), [], {}
    for draft in drafts:
        who, stage = draft["who"], draft["stage"] if room.settings.approve else "building"
        pool = _Pool(who, f"{who}: {draft['title'] or 'to roll'}", draft)
        # A pool that its player is changing is shown as it stands, once others have a part in it.
        if pool.help or pool.asked or stage in ("asking", "approved"):
            pools[who] = replace(pool, title=pools.get(who, pool).title) if draft["exchange"] else pool
            shown[who] = draft["seat"]
        if stage in _STAGES:
            stages.append(_STAGES[stage].format(escaped(who)))
            waited.append((GM_SEAT.id if stage == "asking" else draft["seat"], f"{stage} {draft['seat']}"))
    answered = {each["who"] for each in drafts if each["asked"]}
    answered |= {who for who, pool in pools.items() if pool.help or pool.shown["asked"]}
    asked = {who: pools[who].asked if who in pools else [] for who in sorted(answered)}
    waited += [wait for who in asked for friend in asked[who] for wait in _waits(room, friend, f"help {who}")]
    return replace(
        found,
        text=lines(stages, (pool.text for pool in pools.values()), found.text),
        waited=waited,
        asides=[each for each in prompts if each["aside"]],
        help=[each for pool in pools.values() for each in pool.help],
        log=log_page(room.campaign, ONLOOKER),
        helped=[wait for who in asked if not asked[who] for wait in _waits(room, who, f"help {who}")],
        drafts=shown,
    )


def _waits(room: Room, who: str, why: str = "") -> list[tuple[str, str]]:
    """For whoever decides for a character: its player, or else the GM, unless Affray does. Play itself has no `why`."""
    holder = seating.party(room).get(who)
    return [] if who in room.settings.handed else [((holder or GM_SEAT).id, why)]


def _on_prompts(room: Room, prompts: Sequence[replies.Prompt]) -> tuple[Cue, dict[str, _Pool]]:
    last, pools = prompts[-1], {}
    who, number = last["who"], last["exchange"]
    waited = [wait for each in prompts for wait in _waits(room, each["who"])]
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
    text = lines(dict.fromkeys(lines(bold(each["text"]), telling.roll(each, _MOST_BARS)) for each in prompts))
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
        return Cue(text, _waits(room, who), [Usual("GM: Usual move", "", None)]), {}
    who = offers[0][0].who
    waited = [] if who else [(link.id, "") for link in room.players()]
    pools = {
        each.who: _Pool(each.who, f"{each.who or 'The party'} to act: {each.subject.title}", each.form(0))
        for _, each in offers
        if each.who == who or each.parts or each.asks
    }
    return Cue("", waited or _waits(room, who), [usual for usual, _ in offers]), pools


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
