"""Two pools thrown together, and what every such roll leaves behind: hitches, opportunities and steps."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

from affray import limits, words
from affray.games.dawn import odds
from affray.games.dawn.moves import conflicts
from affray.games.dawn.moves.complicating import lose_dice, take_steps
from affray.games.dawn.moves.naming import NameComplication, Taken
from affray.games.dawn.rules.complications import UNNAMED
from affray.games.dawn.rules.contest import Contest, Side, Verdict, costs_the_loser
from affray.games.dawn.rules.ladder import GONE
from affray.games.dawn.rules.reading import ENOUGH_DICE, Result
from affray.games.dawn.rulings import Rulings
from affray.games.dawn.state import DawnTable, with_cp
from affray.games.dawn.telling import (
    FEW_DICE,
    explain_hitches,
    explain_margin,
    explain_roll,
    matchup,
    total_bars,
)
from affray.kit.display import Bar, Bars, Tone
from affray.kit.events import Event
from affray.kit.moves import Exchange, Step
from affray.kit.prompts import Answer, Hand, Roll
from affray.kit.references import Refers
from affray.kit.state import sheet_of


def hand(side: Side, rulings: Rulings) -> Hand:
    return Hand(side.label, side.who, side.dice, side.names, odds.reading(side, rulings))


@dataclass(frozen=True)
class _Judged:
    """All that a throw depends on: the verdict, and each side's 1s."""

    contest: Contest
    rulings: Rulings

    def __call__(self, attack: Result, defence: Result) -> tuple[Verdict, int, int]:
        return self.rulings.judge(attack, defence, self.contest), attack.hitches, defence.hitches


def is_player(table: DawnTable, who: str) -> bool:
    return bool(who) and table.characters[who].party


@dataclass(frozen=True, kw_only=True)
class PoolThrow(Exchange[DawnTable]):
    """The pools are fixed, and their SFX paid for, when the move is made."""

    contest: ClassVar[Contest]
    attack: Annotated[Side, Refers(role="actor")]
    defence: Annotated[Side, Refers(role="target")]

    def announce(self, table: DawnTable, verdict: Verdict) -> Step[DawnTable]:
        """The result, and what this kind of roll does with it."""
        raise NotImplementedError

    def labels(self) -> tuple[str, str]:
        return f"{self.attack.label} wins", f"{self.defence.label} wins"

    def holds(self) -> tuple[str, ...]:
        return tuple(side.who for side in (self.attack, self.defence) if side.who)

    def involves(self, state: DawnTable) -> tuple[str, ...]:
        return tuple(side.who for side in (self.attack, self.defence) if side.who)

    def ask(self, state: DawnTable) -> Roll:
        for who in self.involves(state):
            sheet_of(state.characters, who)
        # A player who is attacked may as well call for the throw; the GM always can.
        caller = next((who for who in self.involves(state) if is_player(state, who)), self.attack.who)
        text = f"{self.attack.label} against {self.defence.label if self.defence.who else 'the GM'}."
        hands = (hand(self.attack, state.rulings), hand(self.defence, state.rulings))
        return Roll(text, caller, hands, _Judged(self.contest, state.rulings))

    def tone(self, table: DawnTable, won: bool) -> Tone:
        players = is_player(table, self.attack.who), is_player(table, self.defence.who)
        return "plain" if players[0] == players[1] else "good" if won == players[0] else "bad"

    def odds(self, state: DawnTable) -> Bars:
        roll = (self.attack, self.defence, self.contest, state.rulings)
        chances = odds.outcomes(*roll)
        bars = tuple(
            Bar(label, chances[outcome], self.tone(state, outcome == "win"), outcome)
            for label, outcome in zip(self.labels(), ("win", "lose"), strict=True)
        )
        heroic = f"By 5 or more {words.percent(odds.heroic(*roll))}."
        return Bars(matchup(self.attack, self.defence), bars, f"{heroic} {self.risk(state)}".strip())

    def risk(self, table: DawnTable) -> str:
        if not is_player(table, self.attack.who):
            return ""
        hitch = f"A hitch {words.percent(1 - odds.hitches(self.attack, table.rulings).get(0, 0))}."
        return (
            f"{hitch} {FEW_DICE}"
            if len(self.attack.dice) < ENOUGH_DICE and self.contest != "timed"
            else hitch
        )

    def own_odds(self, state: DawnTable) -> Bars | None:
        own = (side for side in (self.attack, self.defence) if is_player(state, side.who))
        return next(
            (total_bars(side, state.rulings) for side in own if not state.characters[side.who].hidden), None
        )

    def _in_the_open(self, table: DawnTable) -> bool:
        """Whether the players may bank this throw's 1s, which would otherwise tell of a secret roll."""
        sides = self.involves(table)
        if any(is_player(table, who) for who in sides):
            return True
        return not any(table.characters[who].hidden for who in sides)

    def step(self, state: DawnTable, answer: Answer) -> Step[DawnTable]:
        sides = list(zip((self.attack, self.defence), answer.faces, strict=True))
        attack, defence = (odds.reading(side, state.rulings).of(faces) for side, faces in sides)
        verdict = state.rulings.judge(attack, defence, self.contest)
        events = [
            # The GM's dice in a test may hold the roller's complications, so they are the roller's secret too.
            replace(
                explain_roll(
                    side,
                    faces,
                    state.rulings,
                    player=is_player(state, side.who),
                    effect=self.contest != "timed",
                ),
                about=(side.who or self.attack.who,),
            )
            for side, faces in sides
        ]
        margin = explain_margin(attack, defence, self.contest, state.rulings)
        announced = self.announce(state, verdict)
        table, steps = announced.state, Counter[str]()
        events += [replace(margin, about=self.involves(state)), *announced.events]
        loser = self.defence.who if verdict.won else self.attack.who
        if loser and costs_the_loser(self.contest):
            if table.characters[loser].loses_dice:
                lost = lose_dice(table, loser, verdict)
                table, events = lost.state, [*events, *lost.events]
            else:
                steps[loser] += verdict.steps
                said = f"{loser} takes {words.count(verdict.steps, 'step')} of complication for losing."
                events.append(Event("steps", said, about=(loser,)))
        for side, reading in ((self.attack, attack), (self.defence, defence)):
            if reading.hitches and is_player(table, side.who):
                was, table = table, with_cp(table, side.who, table.rulings.cp_for(reading.hitches))
                steps[side.who] += table.rulings.steps_for(reading.hitches)
                hitched = explain_hitches(side.who, reading.hitches, table.rulings)
                changes = table.changes_to(side.who, was)
                events.append(
                    replace(
                        hitched, about=(side.who,), changes=changes, data={**hitched.data, "tone": "mixed"}
                    )
                )
            elif reading.hitches and self._in_the_open(table):
                table = replace(
                    table, opportunities=min(table.opportunities + reading.hitches, limits.NUMBER)
                )
                banked = words.count(reading.hitches, "opportunity", "opportunities")
                events.append(
                    Event("opportunity", f"The players bank {banked}, and have {table.opportunities}.")
                )
        done = _complicate(table, events, steps)
        winner = self.attack.who if verdict.won else self.defence.who
        # An attacker who loses is hurt by the defender.
        hurt = [
            replace(e, actor=winner) if any(c.who == loser for c in e.changes) else e
            for e in done.events[len(events) :]
        ]
        return replace(done, events=(*events, *hurt))


def _complicate(table: DawnTable, events: list[Event], steps: Counter[str]) -> Step[DawnTable]:
    taken = []
    for who, number in (+steps).items():
        sheet = table.characters[who]
        name = sheet.worst or UNNAMED
        taken.append(Taken(who=who, name=name, before=sheet.complications.get(name, GONE), steps=number))
        step = take_steps(table, who, name, number)
        table, events = step.state, [*events, *step.events]
    if not taken or table.rulings.complication_choice == "largest":
        return Step(table, tuple(events))
    naming = NameComplication(taken=tuple(taken))
    settled = Step(table) if naming.midway(table) else conflicts.settle(table)
    return Step(settled.state, (*events, *settled.events), naming)
