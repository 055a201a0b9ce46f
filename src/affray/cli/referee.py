"""The terminal referee: what each typed line does."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from affray import words
from affray.analysis.advise import Advisor
from affray.analysis.subjects import require_conflict
from affray.automatic import adopt, play_on
from affray.campaign.campaign import Campaign
from affray.campaign.commands import Bring, Choose, Command, Make, Redo, ThrowDice, Undo
from affray.campaign.entries import Entry
from affray.cli import table_view
from affray.cli.briefing import solve_and_show
from affray.cli.output import say, show_bars, show_events, show_table
from affray.cli.scenarios import show_rulings
from affray.cli.solutions import show_advice
from affray.engine.answers import SPELT, WHOLE_LINE, is_answer, typed_faces, typed_picks
from affray.engine.lines import Line, parse_line
from affray.errors import Illegal, Missing, Stale
from affray.formats.tokens import before_comment, first_word, unquoted
from affray.games import TITLES
from affray.games.built_in import BUILT_IN
from affray.kit.events import Event
from affray.kit.prompts import Choice, Roll
from affray.kit.rulings import read_rulings
from affray.scenarios.reading import read_any_party, tell


class Terminal:
    """Each public method with a docstring is a command, and takes the rest of the line."""

    VERBS = (
        *("roll", "choose", "skip", "undo", "redo", "odds", "advise", "solve", "auto", "hand"),
        *("private", "state", "log", "load", "rules", "help", "quit"),
    )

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
                self._submit(Make("rule", {"ruling": key, "to": str(value) or "default"}))
        self._tell(adopt(campaign, tactics))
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
            if before != table_view.asked(self.campaign) and self._is_answer(line, before):
                self._view.show(self.campaign)
                raise Stale("What you were asked has changed. Look again, then answer.")
        verb, rest = first_word(line)
        waiting = table_view.asked(self.campaign)
        if verb.startswith("!"):
            return True
        if self._is_answer(line, waiting):
            (self.roll if waiting and isinstance(waiting[1], Roll) else self.choose)(line.strip())
        elif verb:
            verb = words.match(SPELT.get(verb, verb), self.verbs(), "command")
            if verb in self.VERBS:
                getattr(self, verb)(rest if verb in WHOLE_LINE else before_comment(rest))
            else:
                self._make(line)
        if self.campaign.revision != seen:
            if verb not in ("undo", "redo"):
                self._play_handed()
            self._view.show(self.campaign)
        return self._playing

    def verbs(self) -> list[str]:
        return [*self.campaign.position.moves, *self.VERBS]

    def roll(self, rest: str) -> None:
        """Roll the dice that wait, or type real ones: roll 5 3 1. Part pools with /; Affray rolls an empty one."""
        self._submit(
            ThrowDice(self._waiting(Roll, "No roll is waiting. Make a move first."), typed_faces(rest))
        )

    def choose(self, rest: str) -> None:
        """Answer the choice that waits, by name or number. Alone, it takes the default."""
        number = self._waiting(Choice, "No choice is waiting.")
        choice = self.campaign.waiting[number]
        assert isinstance(choice, Choice)
        self._submit(Choose(number, typed_picks(choice, rest) if rest else None))

    def skip(self, rest: str) -> None:
        """Answer the choice that waits with nothing, where that is allowed."""
        self._submit(Choose(self._waiting(Choice, "No choice is waiting."), ()))

    def undo(self, rest: str) -> None:
        """Take back the latest exchange, or an earlier one by its number in the log: undo 12."""
        self._submit(
            Undo(
                words.whole(words.plain_keys(rest).lstrip("#"), "The exchange's number", 1) if rest else None
            )
        )

    def redo(self, rest: str) -> None:
        """Bring back what was just undone, with the same dice."""
        self._submit(Redo())

    def odds(self, rest: str) -> None:
        """The exact odds of a move without making it: odds MOVE. Alone, those of the roll that waits."""
        position, number = self.campaign.position, 0
        if rest:
            read = self._read(rest)
            position, _ = position.begin(position.bind(read.verb, read.values), number)
        else:
            number = self._waiting(Roll, "No roll is waiting. Name a move after odds.")
        bars = position.odds(number)
        if bars is None:
            raise Illegal("That rolls nothing yet, so it has no odds.")
        show_bars(bars)

    def advise(self, rest: str) -> None:
        """Rank the next moves, or the answers to a choice, by the chance to win. For one character: advise NAME."""
        cast = self.campaign.position.state.characters
        who = rest and words.match(unquoted(rest), cast, "character", loose=True)
        advice = self._advisor.advise(self.campaign, who=who, quick=True)
        show_advice(advice)
        if advice.provisional:
            say("That is a first answer. Working out a better one; Ctrl-C stops.\n", "dim")
            show_advice(self._advisor.advise(self.campaign, who=who))

    def solve(self, rest: str) -> None:
        """The odds of the whole conflict from here. Name other tactics, or ask for the details: solve full --why."""
        tactics = re.sub(r"(?i)(?<!\S)-*why(?!\S)", "", rest).strip()
        solve_and_show(self.campaign, tactics or None, why=tactics != rest.strip())

    def auto(self, rest: str) -> None:
        """Let Affray play one exchange by best play, or the rest of the conflict: auto all."""
        if not self.campaign.position.open:
            require_conflict(self.campaign.position)
        most: dict[str, Any] = (
            {} if rest and words.match(rest, ["all"], "word after auto") else {"exchanges": 1}
        )
        self._tell(play_on(self.campaign, self._advisor, **most))

    def hand(self, rest: str) -> None:
        """Hand a character to Affray to play from now on, or take them back: hand NAME."""
        handed = self.campaign.settings.handed
        if rest:
            name = words.match(
                unquoted(rest), self.campaign.position.state.characters, "character", loose=True
            )
            handed = tuple(other for other in handed if other != name) if name in handed else (*handed, name)
            self.campaign.change_settings(handed=handed)
        say(f"Affray plays {words.series(handed) or 'nobody'}.")
        self._play_handed()

    def private(self, rest: str) -> None:
        """Make a move that players at the shared table are not told of: private MOVE."""
        if not rest:
            raise Missing("Name the move to keep private, after the word private.")
        self._make(rest, private=True)

    def state(self, rest: str = "") -> None:
        """Show the whole table and the moves on offer."""
        self._view.show(self.campaign, whole=True)

    def log(self, rest: str) -> None:
        """Show the latest entries with their exchange numbers, undone ones too: log 50."""
        table_view.show_log(
            self.campaign.entries(words.whole(rest, "The number of entries", 1) if rest else 20)
        )

    def load(self, rest: str) -> None:
        """Bring in another scenario, an example or a party CSV. Characters who are here keep their sheets."""
        if not rest:
            raise Missing("Name the scenario file, example or party CSV to load.")
        path = Path(unquoted(rest))
        scenario = read_any_party(self.campaign.game, path)
        self._submit(Bring(scenario))
        tell(scenario.remarks_at(self.campaign.position))
        if scenario.columns:
            show_table(scenario.columns.items(), ("Column", "Read as"))

    def rules(self, rest: str) -> None:
        """List the rulings as they stand. Switch one with: rule KEY VALUE."""
        show_rulings(self.campaign.position.state.rulings)

    def help(self, rest: str) -> None:
        """List the commands, or explain one: help VERB."""
        own = {verb: getattr(self, verb).__doc__ or "" for verb in self.VERBS}
        verb = rest and words.match(rest, self.verbs(), "command")
        if verb in own:
            say(own[verb])
        elif verb:
            table_view.show_move(self.campaign.position, verb)
        else:
            table_view.show_help(self.campaign.position, own)

    def quit(self, rest: str) -> None:
        """Leave. Everything is saved already, even in the middle of a choice."""
        self._playing = False

    def _is_answer(self, line: str, waiting: table_view.Asked | None) -> bool:
        return waiting is not None and is_answer(line, waiting[1], (*self.verbs(), *SPELT))

    def _make(self, line: str, *, private: bool = False) -> None:
        position = self.campaign.position
        read = self._read(line)
        verb, values = read.verb, read.values
        if verb == "rule" and "ruling" in values and "to" in values:
            # Only here can a ruling name a file, because only here is the user's own disk at hand.
            (value,) = read_rulings(
                type(position.state.rulings), {values["ruling"]: values["to"]}, Path()
            ).values()
            values["to"] = str(value) or "default"
        self._submit(self.ask_for(Make(verb, values, private)))

    def _read(self, line: str) -> Line:
        read = parse_line(self.campaign.position, line)
        for note in read.notes:
            say(note, "yellow")
        return read

    def _waiting(self, kind: type[Roll | Choice], refusal: str) -> int:
        numbers = [number for number, prompt in self.campaign.waiting.items() if isinstance(prompt, kind)]
        if not numbers:
            raise Illegal(refusal)
        return max(numbers)

    def _play_handed(self) -> None:
        if handed := self.campaign.settings.handed:
            self._tell(play_on(self.campaign, self._advisor, handed))

    def _submit(self, command: Command) -> None:
        self._tell(self.campaign.submit(command, seen=self.campaign.revision))

    def _tell(self, entries: Iterable[Entry], style: str = "") -> None:
        for entry in entries:
            events = entry.events
            show_events((e for e in events if (e.kind, e.text) != ("title", self.campaign.name)), style)
            if self._keep_events:
                self.events += events
