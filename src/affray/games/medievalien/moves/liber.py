"""The GM's moves on the Liber Monstrorum: preparing a Clue in secret, and writing one in without a roll."""

from dataclasses import dataclass, replace
from typing import Annotated

from affray import words
from affray.errors import Illegal, TooLarge
from affray.games.medievalien.moves.clues import (
    CLUE_CHARS,
    count_clue,
    prepared,
    prepared_options,
    write_clue,
)
from affray.games.medievalien.rules.hunt import last_hunt_won
from affray.games.medievalien.state import MOST_CLUES, KnightsTable
from affray.kit.events import Event
from affray.kit.moves import Move, Step
from affray.kit.params import Flag, One, Text
from affray.kit.state import with_sheet


@dataclass(frozen=True, kw_only=True)
class PrepareClue(Move[KnightsTable]):
    """Prepare a Clue about the Xeno. The players see nothing until it is revealed."""

    verb = "prepare"
    title = "Prepare a Clue"
    group = "scene"

    text: Annotated[str, Text("The Clue", rest=True, required=True)]

    @classmethod
    def allow(cls, state: KnightsTable) -> None:
        state.xeno()

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        xeno, text = state.xeno(), words.prose(self.text, "A Clue", CLUE_CHARS)
        if text in xeno.clues:
            raise Illegal("That Clue is prepared already.")
        if len(xeno.clues) >= MOST_CLUES:
            raise TooLarge(f"A Xeno has at most {MOST_CLUES} prepared Clues. Reveal some first.")
        kept = with_sheet(state, state.quarry, replace(xeno, clues=(*xeno.clues, text)))
        return Step(kept, (Event("clue", f"A Clue is prepared: {text}", secret=True),))


@dataclass(frozen=True, kw_only=True)
class RevealClue(Move[KnightsTable]):
    """Give the knights a Clue without a roll: your own words, or a prepared one."""

    verb = "reveal"
    title = "Reveal a Clue"
    group = "scene"

    text: Annotated[str, Text("A new Clue")] = ""
    prepared: Annotated[
        str,
        One(
            "Or a prepared one",
            lambda table, _: prepared_options(table),
            noun="prepared Clue",
            when=lambda table, given: not given["text"],
            fill=lambda table, _: "1" if prepared(table) else "",
        ),
    ] = ""
    counted: Annotated[
        bool | None,
        Flag(
            "These are the words for a Clue that is counted already",
            when=lambda table, _: table.clues > len(table.liber),
            fill=lambda table, _: table.unwritten > 0 and not last_hunt_won(table),
        ),
    ] = None

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        text = self.text or (prepared(state)[int(self.prepared) - 1] if self.prepared else "")
        if not text:
            raise Illegal('No Clue is prepared. Write its words, such as "It fears bells".')
        counted = Step(state) if self.counted else count_clue(state)
        written = write_clue(counted.state, text)
        return replace(written, events=(*counted.events[:-1], *written.events, *counted.events[-1:]))
