"""Resolving a Conflict at the table: the request for a Clue, the roll, the chosen die and what it achieves."""

from dataclasses import dataclass, replace

from affray.dice.faces import Faces
from affray.errors import Illegal
from affray.games.medievalien.moves.aftermath import follow
from affray.games.medievalien.moves.clues import ClueDie
from affray.games.medievalien.moves.deed import Deed, after
from affray.games.medievalien.moves.fatigue import require_standing, tend
from affray.games.medievalien.moves.fight import require_turn, strike
from affray.games.medievalien.narration import RESULT_WORDS, explain_result, explain_roll
from affray.games.medievalien.odds import Odds
from affray.games.medievalien.rules.clue_die import may_reroll
from affray.games.medievalien.rules.conflict import Pool, choices, pool_of
from affray.games.medievalien.rules.readings import PoolReading
from affray.games.medievalien.rules.turns import foes_left, to_act, turn_taken
from affray.games.medievalien.rules.zones import chokepoint
from affray.games.medievalien.rulings import Result
from affray.games.medievalien.state import KnightsTable
from affray.kit.display import Bars
from affray.kit.events import Event
from affray.kit.moves import Exchange, Step
from affray.kit.prompts import GM, Answer, Choice, Hand, Option, Roll
from affray.kit.rulings import leaned_on
from affray.kit.state import with_sheet


def require_possible(table: KnightsTable, deed: Deed) -> None:
    """One check for starting a deed and for going on with it, since the table may change in between."""
    if deed.who and deed.attribute not in require_standing(table, deed.who).attributes:
        raise Illegal(f"{deed.who} has no Attribute {deed.attribute} now.")
    if deed.planned is not None and (table.combat or not table.hunt or table.hunt.done != deed.planned):
        raise Illegal("That Conflict is no longer the next of the hunt.")
    if deed.purpose == "defend" and not (table.fight.surprise and deed.who in to_act(table)):
        raise Illegal(f"{deed.who} has no Surprise Attack to defend against.")
    if deed.purpose in ("attack", "tend"):
        require_turn(table, deed.who)
    if deed.purpose == "attack" and deed.target not in foes_left(table):
        raise Illegal(f"{deed.target} is out of the fight.")
    if deed.purpose == "tend" and not table.knight(deed.target).ko:
        raise Illegal(f"{deed.target} is not KO.")


def call_for_roll(table: KnightsTable, deed: Deed, *, clue_die: bool) -> Step[KnightsTable]:
    pool = pool_of(deed.size, table.rulings, clue_die=clue_die)
    if not pool.thrown:
        return _resolve(table, deed, pool, (), "failure")
    return Step(table, then=DeedThrow(deed=deed, pool=pool))


def succeed_unrolled(table: KnightsTable, deed: Deed) -> Step[KnightsTable]:
    granted = Event(
        "outcome", "The GM lets it succeed without a roll.", outcome="clean", data={"tone": "good"}
    )
    achieved = _achieve(table, deed, "clean")
    return Step(achieved.state, (granted, *achieved.events))


def _resolve(
    table: KnightsTable, deed: Deed, pool: Pool, faces: Faces, result: Result, said: str = ""
) -> Step[KnightsTable]:
    reroll = may_reroll(result, granted=deed.reroll_granted)
    clue_die = ClueDie(face=faces[-1], may_reroll=reroll) if pool.clue_die else None
    achieved = _achieve(table, deed, result)
    rolled = explain_roll(deed.who, faces, pool, table.rulings, result)
    told = (
        replace(rolled, text=said) if said else rolled,
        explain_result(result, table.rulings),
        *achieved.events,
    )
    return after(told, follow(achieved.state, deed, result, clue_die))


def _achieve(table: KnightsTable, deed: Deed, result: Result) -> Step[KnightsTable]:
    if table.hunt and deed.planned is not None:
        table = replace(table, hunt=replace(table.hunt, done=deed.planned + 1))
    if deed.purpose != "conflict":
        table = turn_taken(table, deed.who)
    if deed.purpose == "attack" and chokepoint(table, deed.who, deed.target):
        table = with_sheet(table, deed.target, replace(table.foe(deed.target), engaged_with=deed.who))
    if result != "failure" and deed.purpose == "attack":
        return strike(table, deed.who, deed.target, result)
    if result != "failure" and deed.purpose == "tend":
        return tend(table, deed.who, deed.target, leaned_on(table.rulings, "tending"))
    return Step(table)


@dataclass(frozen=True, kw_only=True)
class Attempt(Exchange[KnightsTable]):
    deed: Deed

    def holds(self) -> tuple[str, ...]:
        return self.deed.holds()

    def involves(self, state: KnightsTable) -> tuple[str, ...]:
        return (self.deed.against,) if self.deed.against else ()


@dataclass(frozen=True, kw_only=True)
class RequestClue(Attempt):
    """A request made `alone` is a Conflict only if the GM accepts it."""

    kind = "request_clue"
    alone: bool = False
    expected: bool = True

    def ask(self, state: KnightsTable) -> Choice:
        require_possible(state, self.deed)
        options = (
            Option("accept", "Accept", "add the Clue Die"),
            Option("refuse", "Refuse", "nothing is rolled" if self.alone else "roll without it"),
        )
        default = "accept" if self.expected else "refuse"
        return Choice(f"{self.deed.who} asks to Discover a Clue.", GM, options, (default,))

    def step(self, state: KnightsTable, answer: Answer) -> Step[KnightsTable]:
        accepted = answer.pick == "accept"
        said = (Event("clue", f"The GM {'accepts' if accepted else 'refuses'} the request for a Clue."),)
        if self.alone and not accepted:
            return Step(state, said)
        return after(said, call_for_roll(state, self.deed, clue_die=accepted))


@dataclass(frozen=True, kw_only=True)
class DeedThrow(Attempt):
    kind = "throw"
    pool: Pool

    def ask(self, state: KnightsTable) -> Roll:
        require_possible(state, self.deed)
        deed, pool = self.deed, self.pool
        name = deed.who or "The knight"
        names = (deed.attribute or "Pool",) * pool.dice + ("Clue Die",) if pool.clue_die else ()
        notes = " The lowest die counts." if pool.lowest else ""
        notes += " The last is the Clue Die." if pool.clue_die else ""
        return Roll(
            f"Roll {deed.attribute or 'the dice'}.{notes}",
            deed.who,
            (Hand(name, deed.who, pool.thrown, names, PoolReading(pool, state.rulings)),),
        )

    def odds(self, state: KnightsTable) -> Bars:
        return Odds(self.pool, state.rulings).result_bars()

    def own_odds(self, state: KnightsTable) -> Bars:
        """Nobody else rolls, so the odds tell no more than the dice in the player's hand."""
        return self.odds(state)

    def step(self, state: KnightsTable, answer: Answer) -> Step[KnightsTable]:
        (faces,) = answer.faces
        best, *others = choices(faces, self.pool, state.rulings)
        if not others:
            return _resolve(state, self.deed, self.pool, faces, best)
        fallen = explain_roll(self.deed.who, faces, self.pool, state.rulings)
        return Step(state, (fallen,), ChooseDie(deed=self.deed, pool=self.pool, faces=faces))


@dataclass(frozen=True, kw_only=True)
class ChooseDie(Attempt):
    kind = "choose_die"
    pool: Pool
    faces: Faces

    def midway(self, state: KnightsTable) -> bool:
        return True

    def _offered(self, table: KnightsTable) -> dict[str, Result]:
        return {
            str(self.faces[places[0]]): result
            for result, places in choices(self.faces, self.pool, table.rulings).items()
        }

    def ask(self, state: KnightsTable) -> Choice:
        require_possible(state, self.deed)
        options = tuple(
            Option(face, RESULT_WORDS[result].title, f"the {face}")
            for face, result in self._offered(state).items()
        )
        return Choice("Choose one die.", self.deed.who, options, (options[0].value,), routine=True)

    def step(self, state: KnightsTable, answer: Answer) -> Step[KnightsTable]:
        said = f"{self.deed.who or 'The knight'} takes the {answer.pick}."
        return _resolve(state, self.deed, self.pool, self.faces, self._offered(state)[answer.pick], said)
