"""Discovering a Clue: the Clue Die's reroll, its effect, and the Liber Monstrorum."""

from dataclasses import dataclass, replace

from affray import words
from affray.games.medievalien.moves.deed import after
from affray.games.medievalien.moves.seals import break_seal, new_hunt
from affray.games.medievalien.narration import FINDING_WORDS, explain_clue_die
from affray.games.medievalien.rules.clue_die import finds_a_clue
from affray.games.medievalien.rules.hunt import last_hunt_won
from affray.games.medievalien.rules.readings import read_alone
from affray.games.medievalien.state import MOST_CLUES, KnightsTable
from affray.kit.events import Event, Face
from affray.kit.moves import Exchange, Step
from affray.kit.prompts import GM, Answer, Choice, Hand, Option, Roll
from affray.kit.readings import Reading
from affray.kit.references import Actor
from affray.kit.state import with_sheet

CLUE_CHARS = 1_000


@dataclass(frozen=True, kw_only=True)
class ClueDie:
    """A Clue Die that has fallen and waits for its Conflict to be resolved."""

    face: int
    may_reroll: bool = False


def prepared(table: KnightsTable) -> tuple[str, ...]:
    return table.xeno().clues if table.quarry else ()


def prepared_options(table: KnightsTable) -> tuple[Option, ...]:
    """By number, so that a prepared Clue is quick to pick and its words are in no default or command."""
    return tuple(Option(str(place), clue, secret=True) for place, clue in enumerate(prepared(table), 1))


def count_clue(table: KnightsTable) -> Step[KnightsTable]:
    """The first Clue after a victory begins the next hunt."""
    begun = new_hunt(table, afresh=last_hunt_won(table))
    clues = min(begun.state.clues + 1, MOST_CLUES)
    table = replace(begun.state, clues=clues, unwritten=min(begun.state.unwritten + 1, clues))
    return Step(table, (*begun.events, Event("clue", f"The knights have {words.count(clues, 'Clue')}.")))


def write_clue(table: KnightsTable, text: str) -> Step[KnightsTable]:
    """Put words to a Clue that is counted already. A prepared one stops being a secret."""
    text = words.prose(text, "A Clue", CLUE_CHARS)
    if text in prepared(table):
        unrevealed = tuple(clue for clue in prepared(table) if clue != text)
        table = with_sheet(table, table.quarry, replace(table.xeno(), clues=unrevealed))
    written = Event("clue", f"Written in the Liber Monstrorum: {text}", data={"tone": "good"})
    liber = (*table.liber, text)[-MOST_CLUES:]
    return Step(replace(table, liber=liber, unwritten=max(0, table.unwritten - 1)), (written,))


def read_clue_die(table: KnightsTable, who: str, die: ClueDie | None) -> Step[KnightsTable]:
    """Offer the reroll if there is one, since the die takes effect only after that choice."""
    if die is None:
        return Step(table)
    if die.may_reroll:
        return Step(table, then=OfferReroll(who=who, face=die.face))
    finding = table.rulings.finding_of(die.face)
    effect = count_clue(table) if finds_a_clue(die.face, table.rulings) else break_seal(table)
    told = (explain_clue_die(die.face, table.rulings), *effect.events)
    return Step(effect.state, told, telling_of(finding, who))


def telling_of(finding: str, who: str) -> Exchange[KnightsTable]:
    return {"no_clue": XenoLearns(who=who), "gm_clue": GiveClue(), "player_clue": InventClue(who=who)}[
        finding
    ]


def _seat(table: KnightsTable, who: str) -> str:
    """A Clue Die outlives its knight, and is then the GM's to answer for."""
    return who if who in table.characters else GM


@dataclass(frozen=True, kw_only=True)
class OfferReroll(Exchange[KnightsTable]):
    kind = "offer_reroll"
    who: Actor
    face: int

    def ask(self, state: KnightsTable) -> Choice:
        options = (
            Option("keep", "Keep it", FINDING_WORDS[state.rulings.finding_of(self.face)].title),
            Option("reroll", "Reroll it", "the new face stands"),
        )
        default = "keep" if finds_a_clue(self.face, state.rulings) else "reroll"
        text = f"The Clue Die shows {self.face}, and may be rerolled once."
        return Choice(text, _seat(state, self.who), options, (default,))

    def step(self, state: KnightsTable, answer: Answer) -> Step[KnightsTable]:
        if answer.pick == "reroll":
            return Step(state, then=RerollClueDie(who=self.who, face=self.face))
        return read_clue_die(state, self.who, ClueDie(face=self.face))


@dataclass(frozen=True, kw_only=True)
class RerollClueDie(Exchange[KnightsTable]):
    kind = "reroll_clue_die"
    who: Actor
    face: int

    def ask(self, state: KnightsTable) -> Roll:
        who = _seat(state, self.who)
        hand = Hand("the Clue Die", who, (6,), ("Clue Die",), Reading((6,), read_alone, state.rulings))
        return Roll("Reroll the Clue Die.", who, (hand,))

    def step(self, state: KnightsTable, answer: Answer) -> Step[KnightsTable]:
        rerolled = Event(
            "clue_die", "The Clue Die is rerolled.", (Face(6, self.face, "replaced", "rerolled"),)
        )
        return after((rerolled,), read_clue_die(state, self.who, ClueDie(face=answer.faces[0][0])))


@dataclass(frozen=True, kw_only=True)
class XenoLearns(Exchange[KnightsTable]):
    kind = "xeno_learns"
    aside = True
    who: Actor

    def ask(self, state: KnightsTable) -> Choice:
        text = "What does the Xeno learn of the knight or the Fortress? Write a line, or skip."
        return Choice(text, _seat(state, self.who), least=0, write_in=True)

    def step(self, state: KnightsTable, answer: Answer) -> Step[KnightsTable]:
        return Step(state, (Event("xeno", f"The Xeno learns: {answer.pick}"),) if answer.picks else ())


@dataclass(frozen=True, kw_only=True)
class InventClue(Exchange[KnightsTable]):
    kind = "invent_clue"
    aside = True
    who: Actor

    def ask(self, state: KnightsTable) -> Choice:
        text = "Write a Clue of your own, or have the GM reveal one."
        reveal = Option("reveal", "Have the GM reveal it")
        return Choice(text, _seat(state, self.who), (reveal,), ("reveal",), write_in=True)

    def step(self, state: KnightsTable, answer: Answer) -> Step[KnightsTable]:
        return Step(state, then=GiveClue()) if answer.pick == "reveal" else write_clue(state, answer.pick)


@dataclass(frozen=True, kw_only=True)
class GiveClue(Exchange[KnightsTable]):
    kind = "give_clue"
    aside = True

    def ask(self, state: KnightsTable) -> Choice:
        options = prepared_options(state)
        text = "Give the Clue: pick a prepared one or write a new one. It counts even if you skip."
        return Choice(text, GM, options, ("1",) if options else (), least=0, write_in=True)

    def step(self, state: KnightsTable, answer: Answer) -> Step[KnightsTable]:
        if not answer.picks:
            return Step(state)
        numbered = {option.value: option.label for option in prepared_options(state)}
        return write_clue(state, numbered.get(answer.pick, answer.pick))
