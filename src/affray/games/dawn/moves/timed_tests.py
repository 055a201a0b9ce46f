"""A timed test: a list of tests to pass within a number of beats, which helpers can buy more of."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import starmap, zip_longest
from typing import Annotated, cast

from affray import words
from affray.dice.pools import show_pool
from affray.errors import Illegal, Malformed, Unknown
from affray.games.dawn import odds
from affray.games.dawn.moves import pools
from affray.games.dawn.moves.conflicts import require_peace, start_timed
from affray.games.dawn.moves.plain_tests import PlainTest, TakeTest, gm_side, set_test
from affray.games.dawn.moves.pools import AGAINST, DICE, HELP, SFX, TRAITS
from affray.games.dawn.moves.throw import PoolThrow
from affray.games.dawn.moves.who import CharacterMove, called_on, those, who_field
from affray.games.dawn.notation import DIFFICULTY_OPTIONS, read_opposition
from affray.games.dawn.rules.contest import Verdict
from affray.games.dawn.rules.difficulty import DIFFICULTIES
from affray.games.dawn.rulings import MOST_BEATS
from affray.games.dawn.sheet import dice_of
from affray.games.dawn.state import DawnTable, Difficulty, Stage, TimedTest
from affray.games.dawn.telling import matchup
from affray.kit.display import Bar, Bars, Tone
from affray.kit.events import Event
from affray.kit.moves import Move, Step
from affray.kit.params import Number, Some
from affray.kit.prompts import Roll
from affray.kit.references import Actor, Target
from affray.kit.rulings import leaned_on

_TIMED_TEST = "the timed test"


def _is_a_test(typed: str) -> bool:
    """Whether these words are a difficulty, with nothing after it but dice."""
    spelt = re.sub(r"\b\d*d\d+\b|[\s,+]", "", words.fold(typed))
    return any(spelt == name.replace(" ", "") for name in DIFFICULTIES)


def read_stage(typed: object, deed: str = "") -> Stage:
    """A difficulty and any more dice, perhaps after a name: "Cross the deck: hard d6"."""
    named, _, rest = words.prose(typed, "A test").rpartition(":")
    if named and not _is_a_test(named) and _is_a_test(rest):
        typed, deed = rest.strip(), deed or words.name(named, "A test's name")
    difficulty, dice = read_opposition(typed)
    if not difficulty:
        raise Unknown(f"{words.quoted(typed)} names no difficulty. {words.choices(DIFFICULTIES)}")
    return Stage(difficulty=cast("Difficulty", difficulty), dice=dice, deed=deed)


def show_stage(stage: Stage) -> str:
    return f"{stage.difficulty} {show_pool(stage.dice)}".strip()


def _beats(number: int) -> str:
    return words.count(number, "beat") if number else "no beat"


def require_timed(table: DawnTable) -> TimedTest:
    """The timed test, while a test of it is still to be taken."""
    timed = table.live_timed
    if not timed or timed.done >= len(timed.tests):
        raise Illegal("No timed test is under way. The GM starts one with `timed`.")
    return timed


@dataclass(frozen=True, kw_only=True)
class TimedThrow(PoolThrow):
    kind = "timed_test"
    contest = "timed"
    place: int

    def holds(self) -> tuple[str, ...]:
        return *super().holds(), _TIMED_TEST

    def ask(self, state: DawnTable) -> Roll:
        timed = require_timed(state)
        if (timed.done, timed.who) != (self.place, self.attack.who):
            raise Illegal("The timed test has moved on.")
        return super().ask(state)

    def odds(self, state: DawnTable) -> Bars:
        roll = (self.attack, self.defence, self.contest, state.rulings)
        chances, heroic = odds.outcomes(*roll), odds.heroic(*roll)

        def bar(title: str, verdict: Verdict, chance: Fraction, tone: Tone) -> Bar:
            return Bar(f"{title}: {_beats(state.rulings.beats_used(verdict))}", chance, tone, title.lower())

        bars = (
            bar("Heroic", Verdict(True, 2), heroic, "good"),
            bar("Success", Verdict(True, 1), chances["win"] - heroic, "mixed"),
            bar("Failure", Verdict(False, 1), chances["lose"], "bad"),
        )
        return Bars(matchup(self.attack, self.defence), bars, self.risk(state))

    def announce(self, table: DawnTable, verdict: Verdict) -> Step[DawnTable]:
        timed, used = require_timed(table), table.rulings.beats_used(verdict)
        done = timed.done + table.rulings.moves_on(verdict)
        after = replace(timed, beats=max(timed.beats - used, -MOST_BEATS), done=done, tried=())
        outcome = "heroic" if verdict.heroic else "success" if verdict.won else "failure"
        named = "A heroic success" if verdict.heroic else f"A {outcome}"
        left = (
            f"{words.count(max(after.beats, 0), 'beat')} and {words.count(len(timed.tests) - done, 'test')}"
        )
        told = Event(
            "outcome",
            f"{named} uses {_beats(used)}. That leaves {left}.",
            outcome=outcome,
            rulings=() if verdict.won else leaned_on(table.rulings, "failed_stage"),
            data={"tone": "good" if verdict.won else "bad"},
        )
        return Step(replace(table, timed=after), (told,))


def _taker(table: DawnTable) -> list[str]:
    timed = table.live_timed
    able = timed and timed.done < len(timed.tests) and timed.who in table.characters
    return [timed.who] if timed and able and table.characters[timed.who].can_roll else []


_SFX = replace(
    SFX,
    options=lambda table, given: pools.sfx_options(table, given["who"], given["traits"], effect_die=False),
)


@dataclass(frozen=True, kw_only=True)
class NextTest(CharacterMove):
    """Take the next test of the timed test."""

    has_dice = True
    verb = "next"
    title = "Next test"
    nobody = "No test of a timed test is waiting. The GM starts one with `timed`."

    who: Annotated[Actor, who_field(_taker)] = ""
    traits: Annotated[tuple[str, ...], TRAITS] = ()
    sfx: Annotated[tuple[str, ...], _SFX] = ()
    dice: Annotated[str, DICE] = ""
    help: Annotated[tuple[str, ...], HELP] = ()
    against: Annotated[str, AGAINST] = ""

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        timed = require_timed(state)
        stage = timed.tests[timed.done]
        against = gm_side(stage.difficulty, (*stage.dice, *dice_of(self.against)))
        own, gm = set_test(state, self, against, "timed")
        which = f"test {timed.done + 1} of {len(timed.tests)}: {stage.deed or stage.difficulty}"
        throw = TimedThrow(attack=own.side, defence=gm, place=timed.done)
        return Step(own.table, (Event("action", f"{self.who} takes {which}."), *own.events), throw)


@dataclass(frozen=True, kw_only=True)
class BeatsTest(PlainTest):
    kind = "beats_test"

    def ask(self, state: DawnTable) -> Roll:
        require_timed(state)
        return super().ask(state)

    def reward(self, table: DawnTable) -> Step[DawnTable]:
        timed, bought = require_timed(table), table.rulings.beats_bought
        after = replace(timed, beats=min(timed.beats + bought, MOST_BEATS))
        said = f"That buys {words.count(bought, 'beat')}, which makes {after.beats}."
        told = Event("beats", said, rulings=leaned_on(table.rulings, "beats_bought"))
        return Step(replace(table, timed=after), (told,))


def _helpers(table: DawnTable) -> list[str]:
    timed = table.live_timed
    able = those(table, lambda sheet: sheet.party and sheet.can_roll) if _taker(table) else []
    return [name for name in able if timed and name not in (timed.who, *timed.tried)]


@dataclass(frozen=True, kw_only=True)
class BuyBeats(TakeTest):
    """Pass a test of your own to add beats to another's timed test. Each may try once between tests."""

    verb = "buy"
    title = "Buy time"
    nobody = "Nobody can buy time now. In a timed test, each of the others may try once between tests."

    who: Annotated[Actor, who_field(_helpers, acts=True)] = ""

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        timed = require_timed(state)
        tried = replace(state, timed=replace(timed, tried=(*timed.tried, self.who)))
        own, gm = set_test(tried, self, gm_side(self.difficulty, dice_of(self.against)))
        said = Event("action", f"{self.who} tries to buy time for {timed.who}: {self.difficulty}.")
        return Step(
            own.table,
            (*called_on(state, self.who), said, *own.events),
            BeatsTest(attack=own.side, defence=gm),
        )


def _party(table: DawnTable) -> list[str]:
    return those(table, lambda sheet: sheet.party and sheet.can_roll)


@dataclass(frozen=True, kw_only=True)
class StartTimed(Move[DawnTable]):
    """Start a timed test: who takes it, each test in order (easy, or "Climb: hard d6"), and the beats."""

    verb = "timed"
    title = "Start a timed test"
    group = "scene"

    who: Annotated[Target, who_field(_party)] = ""
    tests: Annotated[
        tuple[str, ...],
        Some(
            "Tests, in order",
            DIFFICULTY_OPTIONS,
            noun="difficulty",
            repeat=True,
            write_in=True,
            required=True,
        ),
    ] = ("easy", "challenging", "hard")
    beats: Annotated[
        int | None, Number("Beats", 1, MOST_BEATS, fill=lambda _, given: len(given["tests"]) + 1)
    ] = None
    deeds: Annotated[
        tuple[str, ...], Some("What each test is, in the same order", write_in=True, repeat=True)
    ] = ()

    @classmethod
    def allow(cls, state: DawnTable) -> None:
        require_peace(state)
        if not _party(state):
            raise Illegal("None of the party is in the scene. Add someone with `join`, or start a new scene.")

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        if len(self.deeds) > len(self.tests):
            counts = f"{words.count(len(self.deeds), 'name')} for {words.count(len(self.tests), 'test')}"
            raise Malformed(f"That is {counts}. Give each a difficulty, or leave a name out.")
        tests = tuple(starmap(read_stage, zip_longest(self.tests, self.deeds, fillvalue="")))
        return start_timed(state, TimedTest(who=self.who, beats=self.beats or 1, tests=tests))
