"""Tactics: what the people at a table do beyond the plainest play. Odds and advice take them for granted."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated

from affray import words
from affray.errors import Malformed
from affray.kit.events import Event
from affray.kit.moves import Move, Step
from affray.kit.params import Some, read_items
from affray.kit.prompts import Option
from affray.kit.state import S, State

_ALL_OR_NONE = {"plain": "none of them", "full": "all the usual ones"}


@dataclass(frozen=True)
class Tactic:
    """`about` finishes "With it, ...". The `rulings` matter only under it, and `foes` says that they use it too.

    One that is not `in_full` must be asked for by name.
    """

    name: str
    about: str
    rulings: tuple[str, ...] = ()
    foes: bool = False
    in_full: bool = True
    title: str = ""
    """What people call it, if its name will not do."""

    def __str__(self) -> str:
        return self.title or words.of_key(self.name)


def read_tactics(known: Sequence[Tactic], raw: object) -> tuple[str, ...]:
    """The names in "plain", "full" or a list, in the game's order."""
    names = [tactic.name for tactic in known]
    items = (words.prose(item, "A tactic") for item in read_items(raw, "The tactics"))
    typed = [word for item in items for word in re.split(r"[\s,+]+", item) if word]
    chosen = {words.match(word, [*_ALL_OR_NONE, *names], "tactic") for word in typed}
    if "plain" in chosen and len(chosen) > 1:
        raise Malformed("Plain play has no tactics. Give plain alone, or list the tactics without it.")
    return tuple(each.name for each in known if each.name in chosen or ("full" in chosen and each.in_full))


def titles(known: Sequence[Tactic], names: Collection[str], last: str = "and") -> str:
    """These tactics, as people call them."""
    return words.series((str(each) for each in known if each.name in names), last)


def switch(known: Sequence[Tactic], state: S, raw: object) -> Step[S]:
    tactics = read_tactics(known, raw)
    assumed = f"these tactics: {titles(known, tactics)}" if tactics else "plain play"
    return Step(
        replace(state, tactics=tactics), (Event("tactics", f"Odds and advice now assume {assumed}."),)
    )


@cache
def tactics_move(known: tuple[Tactic, ...]) -> type[Move[State]]:
    options = [Option(name, hint=hint) for name, hint in _ALL_OR_NONE.items()]
    options += [Option(tactic.name, str(tactic), tactic.about) for tactic in known]

    @dataclass(frozen=True, kw_only=True)
    class SetTactics(Move[State]):
        """Say how this group plays, so that odds and advice fit it."""

        verb = "tactics"
        title = "Set the tactics"
        group = "record"

        using: Annotated[tuple[str, ...], Some("Tactics", options, noun="tactic", required=True)]

        def begin(self, state: State) -> Step[State]:
            return switch(known, state, self.using)

    return SetTactics
