"""`/do`: the terminal's lines, from one seat's sight and with no file of the host's at hand."""

from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass, replace

from affray.campaign.commands import Command, Make, Narrate, Undo
from affray.campaign.entries import PLAYED
from affray.campaign.parts import Draft
from affray.discord import forms, hosting, reading, telling
from affray.discord.cards import Card, Embed, lines
from affray.discord.memory import Slip
from affray.discord.playing import afterwards, play
from affray.discord.tables import Visit
from affray.discord.text import bold, escaped, small
from affray.engine.lines import Line
from affray.errors import Missing
from affray.kit.move_fields import help_line, params
from affray.kit.prompts import Choice, Option, Prompt, Roll
from affray.kit.rulings import settings, shown_rulings
from affray.table import playing
from affray.table.typed import HELP, Typed, plays
from affray.table.views import log_page


async def obey(visit: Visit, line: str) -> Card | None:
    await visit.room.catch_up()
    return await (await visit.room.work(lambda: _typed(visit).obey(line)))


def completions(visit: Visit, line: str) -> list[str]:
    """Whole lines that go on from this one."""
    loadable = hosting.bringable(visit) if line.lstrip().startswith("load ") else ()
    word, offers = _typed(visit).completions(line, loadable)
    return [line.lstrip().removesuffix(word) + text for text, _ in offers]


def _typed(visit: Visit) -> Typed[Awaitable[Card | None]]:
    room, position = visit.room, visit.room.campaign.position
    face = _Chat(visit, room.campaign.revision)
    return Typed(face, position, _asked(visit), room.settings.handed, visit.seat.sight(position), chat=True)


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
class _Chat:
    """A `Face`. A line is read in the table's order, and what it asks for is awaited afterwards."""

    visit: Visit
    revision: int

    async def nothing(self) -> Card:
        return await play(self.visit)

    async def submit(self, command: Command, notes: str = "") -> Card | None:
        if isinstance(command, (Undo, Narrate)) and command.exchange is None:
            command = replace(command, exchange=await self.visit.room.work(self._latest))
        entries = await self.visit.submit(command, seen=self.revision)
        return await afterwards(self.visit, entries, notes)

    def _latest(self) -> int | None:
        """As the board's buttons mean it. None leaves it to the referee, if that would pick the same."""
        log = log_page(self.visit.room.campaign, self.visit.seat)
        last = telling.last_played(log)
        live = [each["exchange"] for each in log if each["kind"] in PLAYED and not each["undone"]]
        return last if last and last != live[-1] else None

    async def make(self, move: Line, *, private: bool) -> Card | None:
        """If it lacks a value or the GM's approval, its form opens with the rest filled in."""
        visit, notes = self.visit, lines(map(small, move.notes))
        visit.seated()
        draft = Draft(visit.seat, move.verb, 0, move.values, private)
        if not await visit.room.work(lambda: visit.room.drafts.look(draft).needs_approval):
            with suppress(Missing):
                return await self.submit(Make(move.verb, move.values, private, narration=move.comment), notes)
        return await forms.show(
            visit, Slip(move.verb, values=move.values, private=private, narration=move.comment), notes
        )

    async def odds(self, of: Line | int) -> Card:
        self.visit.seated()
        if isinstance(of, int):
            return await forms.show(self.visit, Slip(exchange=of))
        return await forms.show(
            self.visit, Slip(of.verb, values=of.values, narration=of.comment), lines(map(small, of.notes))
        )

    async def advise(self, who: str) -> Card:
        return await reading.advice(self.visit, who=who)

    async def solve(self, tactics: str, *, why: bool) -> Card:
        return await reading.solution(self.visit, tactics)

    async def auto(self, exchanges: int) -> Card | None:
        visit = self.visit
        visit.spend()
        with visit.announcer.hushed():
            entries = await playing.play_exchange(visit.tables.rooms, visit.room, exchanges=exchanges)
        last = [entry for entry in entries if entry.exchange == entries[-1].exchange]
        return await afterwards(visit, last)

    async def hand(self, handed: tuple[str, ...]) -> Card:
        room = self.visit.room
        await room.reseat(lambda: room.campaign.change_settings(handed=handed))
        return Card(escaped(plays(room.settings.handed)))

    async def state(self) -> Card:
        return await reading.board(self.visit)

    async def log(self, entries: int | None) -> Card:
        return await reading.log(self.visit, most=entries or 8)

    async def load(self, name: str) -> Card | None:
        return await hosting.bring(self.visit, name, [])

    async def rules(self) -> Card:
        rulings = self.visit.room.campaign.position.state.rulings
        about = settings(type(rulings))
        shown = (
            f"{bold(f'{key} = {now}')}\n{small(about[key].ruling.about)}"
            for key, now in shown_rulings(rulings).items()
        )
        return Card(embeds=[Embed("Rulings", lines(shown) or "This game has none.")])

    async def help(self, verb: str) -> Card:
        position = self.visit.room.campaign.position
        kinds = position.moves.values() if verb else position.offered(self.visit.seat.sight(position))
        about = {kind.verb: help_line(kind) for kind in kinds} | HELP
        asked = params(position.moves[verb]) if verb in position.moves else {}
        keys = (small(f"{key}= {param.label}") for key, (param, _) in asked.items() if param.kind != "basis")
        told = (
            f"{bold(each)} {escaped(telling.worded(about[each]))}" for each in ([verb] if verb else about)
        )
        narrating = small(
            "Narrate after a !, as in: attack ! Over the wall. Alone, it tells of the latest result."
        )
        return Card(embeds=[Embed("What /do takes", lines(told, keys, narrating))])

    async def quit(self) -> Card:
        return Card(
            "Everything is saved already. The GM can take the table out of this channel with /table close."
        )
