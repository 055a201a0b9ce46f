"""What a typed line asks for, at the terminal and in chat alike. How that is done and shown is up to the `Face`."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from affray import limits, words
from affray.campaign.commands import Choose, Command, Narrate, Redo, ThrowDice, Undo
from affray.engine.answers import SPELT, WHOLE_LINE, is_answer, typed_faces, typed_picks
from affray.engine.completion import Offer, begun_by, next_words
from affray.engine.lines import Line, parse_line
from affray.engine.position import Position
from affray.engine.sight import GM_SIGHT, Sight
from affray.errors import AffrayError, Forbidden, Illegal, Missing, Unknown
from affray.formats.tokens import before_comment, comment_in, first_word, unquoted
from affray.kit.move_fields import help_line
from affray.kit.prompts import Choice, Prompt, Roll

R = TypeVar("R")
R_co = TypeVar("R_co", covariant=True)
P = TypeVar("P", Roll, Choice)

_WHY = re.compile(r"(?i)(?<!\S)-*why(?!\S)")
_ANSWERS = ("roll", "skip")


class Face(Protocol[R_co]):
    """Each method is given a command that has been read and checked."""

    def nothing(self) -> R_co: ...
    def submit(self, command: Command) -> R_co: ...
    def make(self, move: Line, *, private: bool) -> R_co: ...
    def odds(self, of: Line | int) -> R_co: ...
    def advise(self, who: str) -> R_co: ...
    def solve(self, tactics: str, *, why: bool) -> R_co: ...
    def auto(self, exchanges: int) -> R_co: ...
    def hand(self, handed: tuple[str, ...]) -> R_co: ...
    def state(self) -> R_co: ...
    def log(self, entries: int | None) -> R_co: ...
    def load(self, name: str) -> R_co: ...
    def rules(self) -> R_co: ...
    def help(self, verb: str) -> R_co: ...
    def quit(self) -> R_co: ...


@dataclass(frozen=True)
class Typed(Generic[R]):
    """One seat's lines on one position. `asked` has the prompts that it may answer, as it is shown them.

    Each method in `COMMANDS` takes the rest of the line, and its docstring is its help.
    In `chat`, what follows a ! is narration, where at the terminal it is only a remark.
    """

    face: Face[R]
    position: Position[Any]
    asked: Mapping[int, Prompt]
    handed: Sequence[str] = ()
    sight: Sight = GM_SIGHT
    chat: bool = False

    def obey(self, line: str) -> R:
        verb, rest = first_word(line)
        if verb.startswith("!"):
            said = self._narration(line)
            return self.face.submit(Narrate(narration=said)) if said else self.face.nothing()
        if self.is_answer(line):
            return (self.roll if isinstance(self._latest, Roll) else self.choose)(line.strip())
        if not verb:
            return self.face.nothing()
        try:
            verb = words.match(SPELT.get(verb, verb), self._verbs, "command")
        except Unknown as error:
            if self._aside:
                raise Unknown(f"{error} To answer a loose end, start with `choose`.") from None
            raise
        if verb not in COMMANDS:
            return self.face.make(self._read(line), private=False)
        done: R = COMMANDS[verb](self, rest if verb in (*WHOLE_LINE, *_ANSWERS) else before_comment(rest))
        return done

    def is_answer(self, line: str) -> bool:
        prompt, verbs = self._latest, (*self._verbs, *SPELT)
        if prompt is None or not is_answer(line, prompt, verbs):
            return False
        if not self.chat or isinstance(prompt, Roll):
            return True
        listed = words.matches(before_comment(line), (option.value for option in prompt.options))
        # A phone capitalises a verb. An aside is out of sight, so a mistyped move must not be taken for its answer.
        command = bool(words.matches(first_word(line)[0], verbs))
        return bool(listed) and not command if self._aside else bool(listed) or not command

    def completions(self, line: str, loadable: Iterable[str] = ()) -> tuple[str, list[Offer]]:
        """The word that is being typed, and what could stand in its place."""
        before, _, word = line.lstrip().rpartition(" ")
        first, _, rest = before.partition(" ")
        offers = self._offers(rest if first in ("odds", "private") else before, word, loadable)
        return word, list(begun_by(word, offers))

    def roll(self, rest: str) -> R:
        """Roll the dice that wait, or type real ones: roll 5 3 1. Part pools with /; Affray rolls an empty one."""
        number, faces = self._waiting(Roll, " Make a move first.")[0], typed_faces(before_comment(rest))
        return self.face.submit(ThrowDice(number, faces, narration=self._narration(rest)))

    def choose(self, rest: str) -> R:
        """Answer the choice that waits, by name or number. Alone, it takes the default."""
        number, choice = self._waiting(Choice)
        answer = before_comment(rest)
        said = self._narration(rest.removeprefix(answer)) if unquoted(rest) == rest else ""
        answer = answer if said else rest
        return self.face.submit(
            Choose(number, typed_picks(choice, answer) if answer else None, narration=said)
        )

    def skip(self, rest: str) -> R:
        """Answer the choice that waits with nothing, where that is allowed."""
        return self.face.submit(Choose(self._waiting(Choice)[0], (), narration=self._narration(rest)))

    def undo(self, rest: str) -> R:
        """Take back the latest exchange, or an earlier one by its number in the log: undo 12."""
        number = words.whole(words.plain_keys(rest).lstrip("#"), "The exchange's number", 1) if rest else None
        return self.face.submit(Undo(number))

    def redo(self, rest: str) -> R:
        """Bring back what was just undone, with the same dice."""
        return self.face.submit(Redo())

    def odds(self, rest: str) -> R:
        """The odds of a move without making it: odds MOVE. Alone, those of the roll that waits."""
        return self.face.odds(
            self._read(rest) if rest else self._waiting(Roll, " Name a move after odds.")[0]
        )

    def advise(self, rest: str) -> R:
        """Rank the next moves, or the answers to a choice, by the chance to win. For one character: advise NAME."""
        return self.face.advise(rest and self._character(rest))

    def solve(self, rest: str) -> R:
        """The odds of the whole conflict from here. Name other tactics, or ask for the details: solve full --why."""
        return self.face.solve(_WHY.sub("", rest).strip(), why=bool(_WHY.search(rest)))

    def auto(self, rest: str) -> R:
        """Let Affray play one exchange by best play, or the rest of the conflict: auto all."""
        self._require_gm("let Affray play")
        return self.face.auto(
            limits.EXCHANGES if rest and words.match(rest, ["all"], "word after auto") else 1
        )

    def hand(self, rest: str) -> R:
        """Hand a character to Affray to play from now on, or take them back: hand NAME."""
        self._require_gm("hand a character to Affray")
        name = rest and self._character(rest)
        others = tuple(other for other in self.handed if other != name)
        return self.face.hand((*others, name) if name and name not in self.handed else others)

    def private(self, rest: str) -> R:
        """Make a move that only you and the GM are told of: private MOVE."""
        if not before_comment(rest):
            hint = " For words alone: private note TEXT." if self._narration(rest) else ""
            raise Missing(f"Name the move to keep private, after the word private.{hint}")
        return self.face.make(self._read(rest), private=True)

    def state(self, rest: str) -> R:
        """Show the whole table."""
        return self.face.state()

    def log(self, rest: str) -> R:
        """Show the latest entries with their exchange numbers, undone ones too: log 50."""
        return self.face.log(words.whole(rest, "The number of entries", 1) if rest else None)

    def load(self, rest: str) -> R:
        """Bring in an encounter from the shelf, an example or, at the terminal, a file. Nobody's sheet is lost."""
        return self.face.load(unquoted(rest))

    def rules(self, rest: str) -> R:
        """List the rulings as they stand. Switch one with: rule KEY VALUE."""
        return self.face.rules()

    def help(self, rest: str) -> R:
        """List the commands, or explain one: help VERB."""
        return self.face.help(rest and words.match(rest, self._verbs, "command"))

    def quit(self, rest: str) -> R:
        """Leave. Everything is saved already, even in the middle of a choice."""
        return self.face.quit()

    @property
    def _verbs(self) -> list[str]:
        return [*self.position.moves, *COMMANDS]

    @property
    def _latest(self) -> Prompt | None:
        return self.asked[max(self.asked)] if self.asked else None

    @property
    def _aside(self) -> bool:
        """Whether the latest prompt is one that chat does not show."""
        return (
            self.chat
            and bool(self.asked)
            and not self.position.open[max(self.asked)].waits(self.position.state)
        )

    def _narration(self, typed: str) -> str:
        return comment_in(typed) if self.chat else ""

    def _character(self, typed: str) -> str:
        return words.match(unquoted(typed), cast_seen(self.position, self.sight), "character", loose=True)

    def _require_gm(self, deed: str) -> None:
        if not self.sight.gm:
            raise Forbidden(f"Only the GM can {deed}. Ask them.")

    def _read(self, line: str) -> Line:
        try:
            return parse_line(self.position, line, self.sight)
        except AffrayError as error:
            raise self.sight.having_sent(line).refusal(error) from None

    def _waiting(self, kind: type[P], advice: str = "") -> tuple[int, P]:
        for number in sorted(self.asked, reverse=True):
            if isinstance(prompt := self.asked[number], kind):
                return number, prompt
        whom = "" if self.sight.gm else " for you"
        raise Illegal(f"No {'roll' if kind is Roll else 'choice'} is waiting{whom}.{advice}")

    def _offers(self, before: str, word: str, loadable: Iterable[str]) -> Iterable[Offer]:
        if before in ("", "choose") and isinstance(self._latest, Choice):
            yield from ((option.value, option.hint) for option in self._latest.options)
        if before in ("", "help"):
            yield from ((kind.verb, help_line(kind)) for kind in self.position.offered(self.sight))
            yield from HELP.items()
        elif before in ("hand", "advise", "load"):
            yield from (
                (name, "")
                for name in (loadable if before == "load" else cast_seen(self.position, self.sight))
            )
        elif before.partition(" ")[0] not in COMMANDS:
            yield from self.sight.mask(list(next_words(self.position, before, word, self.sight)))


COMMANDS: Mapping[str, Callable[[Typed[Any], str], Any]] = {
    each.__name__: each
    for each in (
        *(
            Typed.roll,
            Typed.choose,
            Typed.skip,
            Typed.undo,
            Typed.redo,
            Typed.odds,
            Typed.advise,
            Typed.solve,
        ),
        *(Typed.auto, Typed.hand, Typed.private, Typed.state, Typed.log, Typed.load, Typed.rules, Typed.help),
        Typed.quit,
    )
}
HELP = {verb: command.__doc__ or "" for verb, command in COMMANDS.items()}


def plays(handed: Sequence[str]) -> str:
    return f"Affray plays {words.series(handed) or 'nobody'}."


def cast_seen(position: Position[Any], sight: Sight) -> list[str]:
    return [name for name in position.state.characters if sight.sees([name])]
