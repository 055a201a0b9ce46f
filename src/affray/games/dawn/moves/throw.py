"""Two pools thrown together, and what every such roll leaves behind: hitches, opportunities and steps."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import ClassVar

from affray import limits, words
from affray.games.dawn.rules import conflicts, weights
from affray.games.dawn.rules.complications import UNNAMED, NameComplication, Taken, largest, take_steps
from affray.games.dawn.rules.contest import (
    Contest,
    Side,
    Verdict,
    effect_breaks_ties,
    explain_margin,
    explain_roll,
    judge,
)
from affray.games.dawn.rules.hitches import explain_hitches, hitch_cp, hitch_steps
from affray.games.dawn.rules.ladder import GONE, LARGEST
from affray.games.dawn.rules.mobs import lose_die
from affray.games.dawn.rules.reading import ENOUGH_DICE, FEW_DICE
from affray.games.dawn.single_roll import matchup, total_bars
from affray.games.dawn.state import Table, with_cp
from affray.kit.display import Bar, Bars, Tone
from affray.kit.events import Event
from affray.kit.game import sheet_of
from affray.kit.moves import Exchange, Step
from affray.kit.prompts import Answer, Hand, Roll


def hand(side: Side) -> Hand:
    return Hand(side.label, side.who, side.dice, side.names)


def is_player(table: Table, who: str) -> bool:
    return bool(who) and table.characters[who].party


@dataclass(frozen=True, kw_only=True)
class Throw(Exchange[Table]):
    """The pools are fixed, and their SFX paid for, when the move is made."""

    contest: ClassVar[Contest]
    attack: Side
    defence: Side

    def announce(self, table: Table, verdict: Verdict) -> Step[Table]:
        """The result, and what this kind of roll does with it."""
        raise NotImplementedError

    def loser(self, verdict: Verdict) -> str:
        """Whose sheet pays for the result, if anyone's."""
        return self.defence.who if verdict.won else self.attack.who

    def labels(self) -> tuple[str, str]:
        return f"{self.attack.label} wins", f"{self.defence.label} wins"

    def holds(self) -> tuple[str, ...]:
        return tuple(side.who for side in (self.attack, self.defence) if side.who)

    def involves(self, state: Table) -> tuple[str, ...]:
        return tuple(side.who for side in (self.attack, self.defence) if side.who)

    def ask(self, state: Table) -> Roll:
        for who in self.involves(state):
            sheet_of(state.characters, who)
        # A player who is attacked may as well call for the throw; the GM always can.
        caller = next((who for who in self.involves(state) if is_player(state, who)), self.attack.who)
        text = f"{self.attack.label} against {self.defence.label}."
        return Roll(text, caller, (hand(self.attack), hand(self.defence)))

    def tone(self, table: Table, won: bool) -> Tone:
        players = is_player(table, self.attack.who), is_player(table, self.defence.who)
        return "plain" if players[0] == players[1] else "good" if won == players[0] else "bad"

    def odds(self, state: Table) -> Bars:
        chances = weights.outcomes(self.attack, self.defence, effect_breaks_ties(self.contest, state.rulings))
        bars = tuple(
            Bar(label, chances[outcome], self.tone(state, outcome == "win"), outcome)
            for label, outcome in zip(self.labels(), ("win", "lose"), strict=True)
        )
        heroic = f"By 5 or more {words.percent(weights.heroic(self.attack.dice, self.defence.dice))}."
        return Bars(matchup(self.attack, self.defence), bars, f"{heroic} {self.risk(state)}".strip())

    def risk(self, table: Table) -> str:
        if not is_player(table, self.attack.who):
            return ""
        hitch = f"A hitch {words.percent(1 - weights.hitches(self.attack.dice)[0])}."
        return hitch + f" {FEW_DICE}" * (len(self.attack.dice) < ENOUGH_DICE and self.contest != "timed")

    def own_odds(self, state: Table) -> Bars | None:
        own = (side for side in (self.attack, self.defence) if is_player(state, side.who))
        return next((total_bars(side.dice) for side in own if not state.characters[side.who].hidden), None)

    def step(self, state: Table, answer: Answer) -> Step[Table]:
        sides = list(zip((self.attack, self.defence), answer.faces, strict=True))
        attack, defence = (side.read(faces) for side, faces in sides)
        verdict = judge(attack, defence, effect_breaks_ties(self.contest, state.rulings))
        events = [
            # The GM's dice in a test may hold the roller's complications, so they are the roller's secret too.
            replace(
                explain_roll(side, faces, player=is_player(state, side.who), effect=self.contest != "timed"),
                about=(side.who or self.attack.who,),
            )
            for side, faces in sides
        ]
        margin = explain_margin(attack, defence, self.contest, state.rulings)
        announced = self.announce(state, verdict)
        table, steps = announced.state, Counter[str]()
        events += [replace(margin, about=self.involves(state)), *announced.events]
        if loser := self.loser(verdict):
            if table.characters[loser].loses_dice:
                lost = lose_die(table, loser)
                table, events = lost.state, [*events, *lost.events]
            else:
                steps[loser] += verdict.steps
                said = f"{loser} takes {words.count(verdict.steps, 'step')} of complication for losing."
                events.append(Event("steps", said, about=(loser,)))
        for side, reading in ((self.attack, attack), (self.defence, defence)):
            if reading.hitches and is_player(table, side.who):
                table = with_cp(table, side.who, hitch_cp(reading.hitches, table.rulings))
                steps[side.who] += hitch_steps(reading.hitches, table.rulings)
                hitched = explain_hitches(side.who, reading.hitches, table.rulings)
                events.append(replace(hitched, about=(side.who,)))
            elif reading.hitches:
                table = replace(
                    table, opportunities=min(table.opportunities + reading.hitches, limits.NUMBER)
                )
                banked = words.count(reading.hitches, "opportunity", "opportunities")
                events.append(
                    Event("opportunity", f"The players bank {banked}, and have {table.opportunities}.")
                )
        return _complicate(table, events, steps)


def _complicate(table: Table, events: list[Event], steps: Counter[str]) -> Step[Table]:
    taken = []
    for who, number in steps.items():
        sheet = table.characters[who]
        name = largest(sheet) or UNNAMED
        taken.append(Taken(who=who, name=name, before=sheet.complications.get(name, GONE), steps=number))
        step = take_steps(table, who, name, number)
        table, events = step.state, [*events, *step.events]
    if not taken or table.rulings.complication_choice == "largest":
        return Step(table, tuple(events))
    # The GM's answer may keep someone in the scene, and so the conflict open. Otherwise its end need not wait.
    settled = Step(table) if any(each.after == LARGEST for each in taken) else conflicts.settle(table)
    return Step(settled.state, (*events, *settled.events), NameComplication(taken=tuple(taken)))
