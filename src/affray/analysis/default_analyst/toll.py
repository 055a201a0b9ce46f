"""What conflicts cost, read off their first and last states."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from affray.kit.game import Game
from affray.kit.solving import Analyst
from affray.kit.state import S


@dataclass(frozen=True)
class Reckoning:
    """Each list has an entry for each conflict."""

    toll: Mapping[str, Sequence[float]]
    out: Mapping[str, Sequence[bool]]


def bookkeeper(game: Game[S]) -> Analyst[S]:
    """For the questions that need no odds. A house rule leaves the game's own analyst fit to answer those."""
    return game.fast_solver() or Analyst()


def standing_party(game: Game[S], state: S) -> set[str]:
    return {name for name, sheet in state.characters.items() if sheet.party}.difference(game.out(state))


def reckon(game: Game[S], start: S, ends: Sequence[S]) -> Reckoning:
    keeper, already = bookkeeper(game), game.out(start)
    tolls, fallen = [keeper.toll(start, end) for end in ends], [game.out(end) for end in ends]
    costs = dict.fromkeys(name for toll in tolls for name in toll)
    ever = set().union(*fallen).difference(already)
    return Reckoning(
        {name: [toll.get(name, 0) for toll in tolls] for name in costs},
        {name: [name in out for out in fallen] for name in start.characters if name in ever},
    )
