"""The terminal referee: the table's typed commands, done on the spot and printed."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from affray import words
from affray.analysis.advise import Advisor
from affray.analysis.subjects import require_conflict
from affray.automatic import adopt, play_on
from affray.campaign.campaign import Campaign
from affray.campaign.commands import Bring, Command, Make
from affray.campaign.entries import Entry
from affray.campaign.stints import Stint
from affray.cli import table_view
from affray.cli.briefing import solve_and_show
from affray.cli.output import say, show_bars, show_events, show_table
from affray.cli.scenarios import show_rulings
from affray.cli.solutions import show_advice
from affray.engine.lines import Line
from affray.errors import Illegal, Missing, Stale
from affray.games import TITLES
from affray.games.built_in import BUILT_IN
from affray.kit.events import Event
from affray.kit.rulings import read_rulings
from affray.scenarios.reading import read_any_party, tell
from affray.table.typed import HELP, Typed, plays


class Terminal:
    """A `Face` for the GM."""

    def __init__(self, campaign: Campaign, *, keep_events: bool = False) -> None:
        self.campaign = campaign
        self.events: list[Event] = []
        self.ask_for: Callable[[Make], Make] = lambda command: command
        self._keep_events = keep_events
        self._advisor = Advisor()
        self._view = table_view.TableView()
        self._playing = True

    def open(self, rulings: Mapping[str, str], tactics: str | None = None) -> None:
        campaign = self.campaign
        say(" - ".join(dict.fromkeys((campaign.name, TITLES[campaign.game]))), "bold")
        for entry in campaign.entries(4):
            self._tell([entry], "dim" if campaign.revision > 1 else "")
        now = campaign.position.state.rulings
        for key, value in read_rulings(type(now), rulings, Path()).items():
            if value != getattr(now, key):
                self.submit(Make("rule", {"ruling": key, "to": str(value) or "default"}))
        self._tell(adopt(campaign, tactics))
        self._play_handed()
        self.state()

    def close(self) -> None:
        plugin = "" if self.campaign.game in BUILT_IN else " (and the same plug-in)"
        say(f"Saved. Go on with: affray play --campaign {self.campaign.id}{plugin}", "dim")

    def obey(self, line: str) -> bool:
        """Carry out one line. False means quit."""
        seen = self.campaign.revision
        if news := self.campaign.refresh():
            before = self._view.asked
            say("Meanwhile, at the shared table:", "dim")
            self._tell(news)
            was = replace(self.typed, asked=dict([before] if before else []))
            if before != table_view.asked(self.campaign) and was.is_answer(line):
                self._view.show(self.campaign)
                raise Stale("What you were asked has changed. Look again, then answer.")
        self.typed.obey(line)
        if self.campaign.revision != seen:
            self._play_handed()
            self._view.show(self.campaign)
        return self._playing

    @property
    def typed(self) -> Typed[None]:
        return Typed(self, self.campaign.position, self.campaign.waiting, self.campaign.settings.handed)

    def nothing(self) -> None:
        pass

    def submit(self, command: Command) -> None:
        self._tell(self.campaign.submit(command, seen=self.campaign.revision))

    def make(self, move: Line, *, private: bool) -> None:
        verb, values = move.verb, _noted(move).values
        if verb == "rule" and "ruling" in values and "to" in values:
            # Only here can a ruling name a file, because only here is the user's own disk at hand.
            rulings = type(self.campaign.position.state.rulings)
            (value,) = read_rulings(rulings, {values["ruling"]: values["to"]}, Path()).values()
            values["to"] = str(value) or "default"
        self.submit(self.ask_for(Make(verb, values, private)))

    def odds(self, of: Line | int) -> None:
        position = self.campaign.position
        if isinstance(of, Line):
            position, of = position.begin(position.bind(of.verb, _noted(of).values), 0)[0], 0
        if (bars := position.odds(of)) is None:
            raise Illegal("That rolls nothing yet, so it has no odds.")
        show_bars(bars)

    def advise(self, who: str) -> None:
        advice = self._advisor.advise(self.campaign, who=who, quick=True)
        show_advice(advice)
        if advice.provisional:
            say("That is a first answer. Working out a better one; Ctrl-C stops.\n", "dim")
            show_advice(self._advisor.advise(self.campaign, who=who))

    def solve(self, tactics: str, *, why: bool) -> None:
        solve_and_show(self.campaign, tactics or None, why=why)

    def auto(self, exchanges: int) -> None:
        if not self.campaign.position.open:
            require_conflict(self.campaign.position)
        self._tell(play_on(Stint(self.campaign, None, exchanges), self._advisor))

    def hand(self, handed: tuple[str, ...]) -> None:
        say(plays(self.campaign.change_settings(handed=handed).handed))
        if handed:
            self._tell(play_on(Stint(self.campaign, handed), self._advisor))

    def state(self) -> None:
        self._view.show(self.campaign, whole=True)

    def log(self, entries: int | None) -> None:
        table_view.show_log(self.campaign.entries(entries or 20))

    def load(self, name: str) -> None:
        if not name:
            raise Missing("Name the scenario file, example, party CSV or shelved encounter to load.")
        shelf = self.campaign.shelf
        shelved = [] if os.path.exists(name) else words.matches(name, shelf)  # noqa: PTH110 (never raises)
        scenario = shelf[shelved[0]] if shelved else read_any_party(self.campaign.game, Path(name))
        self.submit(Bring(scenario))
        tell(scenario.remarks_at(self.campaign.position))
        if scenario.columns:
            show_table(scenario.columns.items(), ("Column", "Read as"))

    def rules(self) -> None:
        show_rulings(self.campaign.position.state.rulings)

    def help(self, verb: str) -> None:
        if verb in HELP:
            say(HELP[verb])
        elif verb:
            table_view.show_move(self.campaign.position, verb)
        else:
            table_view.show_help(self.campaign.position, HELP)

    def quit(self) -> None:
        self._playing = False

    def _play_handed(self) -> None:
        if stint := Stint.of_the_handed(self.campaign):
            self._tell(play_on(stint, self._advisor))

    def _tell(self, entries: Iterable[Entry], style: str = "") -> None:
        for entry in entries:
            events = table_view.signed(entry)
            show_events((e for e in events if (e.kind, e.text) != ("title", self.campaign.name)), style)
            if self._keep_events:
                self.events += entry.events


def _noted(move: Line) -> Line:
    for note in move.notes:
        say(note, "yellow")
    return move
