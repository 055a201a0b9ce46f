"""`/do`: the terminal's lines, from one seat's sight and with no file of the host's at hand."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass

from affray import limits, words
from affray.analysis.default_analyst.walk import LONGEST
from affray.campaign.commands import Choose, Command, Make, Redo, ThrowDice, Undo
from affray.campaign.parts import Draft
from affray.discord import forms, hosting, reading, telling
from affray.discord.cards import Card, Embed, lines
from affray.discord.memory import Slip
from affray.discord.playing import afterwards, done, play
from affray.discord.tables import Visit
from affray.discord.text import bold, escaped, small
from affray.engine.answers import SPELT, WHOLE_LINE, is_answer, typed_faces, typed_picks
from affray.engine.completion import Offer, begun_by, next_words
from affray.engine.lines import Line, parse_line
from affray.errors import AffrayError, Illegal, Missing
from affray.formats.tokens import before_comment, first_word, unquoted
from affray.kit.move_fields import help_line, params
from affray.kit.prompts import Choice, Option, Prompt, Roll
from affray.kit.rulings import settings, shown_rulings
from affray.table import playing


async def obey(visit: Visit, line: str) -> Card:
    await visit.room.catch_up()
    asked, revision = await visit.room.work(lambda: (_asked(visit), visit.room.campaign.revision))
    return await _Typed(visit, asked, revision).obey(line)


def completions(visit: Visit, line: str) -> list[str]:
    """Whole lines that go on from this one."""
    before, _, word = line.lstrip().rpartition(" ")
    first, _, rest = before.partition(" ")
    offers = _offers(visit, rest if first in ("odds", "private") else before, word)
    return [f"{before} {text}".lstrip() for text, _ in begun_by(word, offers)]


def _offers(visit: Visit, before: str, word: str) -> Iterable[Offer]:
    position = visit.room.campaign.position
    sight, names = visit.seat.sight(position), list[str]()
    if before in ("", "choose"):
        names += [
            o.value for each in _asked(visit).values() if isinstance(each, Choice) for o in each.options
        ]
    if before in ("", "help"):
        names += [*(kind.verb for kind in position.offered(sight)), *_VERBS]
    elif before in ("hand", "advise"):
        names += reading.cast(visit)
    elif before == "load":
        names += hosting.bringable(visit)
    elif before.partition(" ")[0] not in _VERBS:
        return sight.mask(list(next_words(position, before, word, sight)))
    return [(name, "") for name in names]


def _asked(visit: Visit) -> dict[int, Prompt]:
    """The prompts that are this seat's to answer, with only the options that it is shown."""
    asked: dict[int, Prompt] = {}
    for each in visit.room.shown.own(visit.seat)["waiting"]:
        if each["mine"] and each["kind"] == "roll":
            asked[each["exchange"]] = Roll(each["text"], each["who"], ())
        elif each["mine"]:
            options = tuple(Option(option["value"]) for option in each["options"])
            asked[each["exchange"]] = Choice(
                each["text"], each["who"], options, most=each["most"], write_in=each["write_in"]
            )
    return asked


@dataclass(frozen=True)
class _Typed:
    """Each public method with a docstring is a command, and takes the rest of the line."""

    visit: Visit
    asked: dict[int, Prompt]
    revision: int

    async def obey(self, line: str) -> Card:
        (verb, rest), verbs = first_word(line), [*self.visit.room.campaign.position.moves, *_VERBS]
        latest = self.asked[max(self.asked)] if self.asked else None
        if not verb or verb.startswith("!"):
            return await play(self.visit)
        if latest and is_answer(line, latest, (*verbs, *SPELT)):
            return await (self.roll if isinstance(latest, Roll) else self.choose)(line.strip())
        verb = words.match(SPELT.get(verb, verb), verbs, "command")
        if verb not in _VERBS:
            return await self._make(line)
        return await _VERBS[verb](self, rest if verb in WHOLE_LINE else before_comment(rest))

    async def roll(self, rest: str) -> Card:
        """Roll the dice that wait, or type real ones: roll 5 3 1. Part pools with /."""
        return await self._submit(ThrowDice(self._waiting(Roll), typed_faces(rest)))

    async def choose(self, rest: str) -> Card:
        """Answer the choice that waits, by name or number. Alone, it takes the default."""
        number = self._waiting(Choice)
        choice = self.asked[number]
        assert isinstance(choice, Choice)
        return await self._submit(Choose(number, typed_picks(choice, rest) if rest else None))

    async def skip(self, rest: str) -> Card:
        """Answer the choice that waits with nothing, where that is allowed."""
        return await self._submit(Choose(self._waiting(Choice), ()))

    async def undo(self, rest: str) -> Card:
        """Take back the latest exchange, or an earlier one by its number in the log: undo 12."""
        number = words.whole(words.plain_keys(rest).lstrip("#"), "The exchange's number", 1) if rest else None
        return await self._submit(Undo(number))

    async def redo(self, rest: str) -> Card:
        """Bring back what was just undone, with the same dice."""
        return await self._submit(Redo())

    async def odds(self, rest: str) -> Card:
        """A move's form and exact odds, without making it: odds MOVE. Alone, the roll that waits."""
        if not rest:
            return await forms.show(self.visit, Slip(exchange=self._waiting(Roll)))
        read = await self._read(rest)
        return await forms.show(
            self.visit, Slip(read.verb, values=read.values), lines(map(small, read.notes))
        )

    async def advise(self, rest: str) -> Card:
        """Rank the next moves by the chance to win. For one character: advise NAME."""
        return await reading.advice(self.visit, who=unquoted(rest))

    async def solve(self, rest: str) -> Card:
        """The odds of the whole conflict from here, or under other tactics: solve full."""
        return await reading.solution(self.visit, rest)

    async def auto(self, rest: str) -> Card:
        """Let Affray play one exchange by best play, or the rest of the conflict: auto all."""
        visit, room = self.visit, self.visit.room
        visit.require_gm()
        visit.spend()
        most = LONGEST if rest and words.match(rest, ["all"], "word after auto") else 1
        entries = await playing.play_exchange(visit.tables.rooms, room)
        for _ in range(most - 1):
            if not await room.work(lambda: room.shown.common(True)["under_way"]):
                break
            entries = await playing.play_exchange(visit.tables.rooms, room)
        return await afterwards(visit, entries) or done(visit)

    async def hand(self, rest: str) -> Card:
        """Hand a character to Affray to play from now on, or take them back: hand NAME."""
        self.visit.require_gm()
        room = self.visit.room
        if rest:
            name = words.match(unquoted(rest), reading.cast(self.visit), "character", loose=True)
            handed = tuple(sorted({*room.settings.handed} ^ {name}))
            await room.reseat(lambda: room.campaign.change_settings(handed=handed))
        return Card(escaped(f"Affray plays {words.series(room.settings.handed) or 'nobody'}."))

    async def private(self, rest: str) -> Card:
        """Make a move that only you and the GM are told of: private MOVE."""
        if not rest:
            raise Missing("Name the move to keep private, after the word private.")
        return await self._make(rest, private=True)

    async def state(self, rest: str) -> Card:
        """Show the whole table, as you may see it."""
        return await reading.board(self.visit)

    async def log(self, rest: str) -> Card:
        """Show the latest entries with their exchange numbers: log 20."""
        most = words.whole(rest, "The number of entries", 1, limits.ITEMS) if rest else 8
        return await reading.log(self.visit, most=most)

    async def load(self, rest: str) -> Card:
        """Bring in an encounter from the shelf, or an example. For a file, use /table bring."""
        return await hosting.bring(self.visit, unquoted(rest), [])

    async def rules(self, rest: str) -> Card:
        """List the rulings as they stand. Switch one with: rule KEY VALUE."""
        rulings = self.visit.room.campaign.position.state.rulings
        about = settings(type(rulings))
        shown = (
            f"{bold(f'{key} = {now}')}\n{small(about[key].ruling.about)}"
            for key, now in shown_rulings(rulings).items()
        )
        return Card(embeds=[Embed("Rulings", lines(shown) or "This game has none.")])

    async def help(self, rest: str) -> Card:
        """List the commands, or explain one: help VERB."""
        position = self.visit.room.campaign.position
        kinds = position.moves.values() if rest else position.offered(self.visit.seat.sight(position))
        about = {kind.verb: help_line(kind) for kind in kinds} | {
            v: f.__doc__ or "" for v, f in _VERBS.items()
        }
        keys: Iterable[str] = ()
        if rest:
            verb = words.match(rest, about, "command")
            about, asked = {verb: about[verb]}, params(position.moves[verb]) if verb in position.moves else {}
            keys = (
                small(f"{key}= {param.label}") for key, (param, _) in asked.items() if param.kind != "basis"
            )
        told = (f"{bold(verb)} {escaped(telling.worded(text))}" for verb, text in about.items())
        return Card(embeds=[Embed("What /do takes", lines(told, keys))])

    async def quit(self, rest: str) -> Card:
        """There is no need: everything is saved already."""
        return Card(
            "Everything is saved already. The GM can take the table out of this channel with /table close."
        )

    async def _read(self, line: str) -> Line:
        self.visit.seated()

        def read() -> Line:
            position = self.visit.room.campaign.position
            sight = self.visit.seat.sight(position)
            try:
                return parse_line(position, line, sight)
            except AffrayError as error:
                raise sight.having_sent(line).refusal(error) from None

        return await self.visit.room.work(read)

    async def _make(self, line: str, *, private: bool = False) -> Card:
        """If it lacks a value or the GM's approval, its form opens with the rest filled in."""
        visit, read = self.visit, await self._read(line)
        notes, draft = lines(map(small, read.notes)), Draft(visit.seat, read.verb, 0, read.values, private)
        if not await visit.room.work(lambda: visit.room.drafts.look(draft).needs_approval):
            try:
                return await self._submit(Make(read.verb, read.values, private), notes)
            except Missing:
                pass
        return await forms.show(visit, Slip(read.verb, values=read.values, private=private), notes)

    def _waiting(self, kind: type[Roll | Choice]) -> int:
        numbers = [number for number, prompt in self.asked.items() if isinstance(prompt, kind)]
        if not numbers:
            raise Illegal(f"No {'roll' if kind is Roll else 'choice'} is waiting for you. Try /play.")
        return max(numbers)

    async def _submit(self, command: Command, notes: str = "") -> Card:
        entries = await self.visit.submit(command, seen=self.revision)
        return await afterwards(self.visit, entries, notes) or done(self.visit)


_VERBS: dict[str, Callable[[_Typed, str], Awaitable[Card]]] = {
    each.__name__: each
    for each in (
        *(_Typed.roll, _Typed.choose, _Typed.skip, _Typed.undo, _Typed.redo, _Typed.odds, _Typed.advise),
        *(_Typed.solve, _Typed.auto, _Typed.hand, _Typed.private, _Typed.state, _Typed.log, _Typed.load),
        *(_Typed.rules, _Typed.help, _Typed.quit),
    )
}
