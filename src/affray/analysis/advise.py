"""The legal moves, ranked by the chance to win."""

from dataclasses import replace
from typing import Any

from affray.analysis.planner import Planner
from affray.analysis.playout import Playout
from affray.analysis.simulate import half_width
from affray.analysis.subjects import Subject, require_conflict
from affray.kit.forms import describe
from affray.kit.position import Position
from affray.kit.prompts import Choice
from affray.kit.solving import Advice, Ranked

_SAMPLED_MOVES = 6
_SAMPLED_EXCHANGES = 12_000


class Advisor:
    """Gives advice through a conflict from one solution, and solves again only when its terms change."""

    def __init__(self) -> None:
        self._planners: dict[str, Planner] = {}

    def planner(self, position: Position[Any]) -> Planner:
        return self._planners.setdefault(position.game.name, Planner())

    def advise(self, subject: Subject) -> Advice:
        """Rank the answers to the choice that is waiting, if the solver knows it, or else the next moves."""
        position = subject.position
        planner = self.planner(position)
        require_conflict(position)
        for number in sorted(position.open, reverse=True):
            if isinstance(position.ask(number), Choice) and (advice := planner.advice(position, number)):
                return advice
        advice = planner.advice(position) or _sampled(replace(position, open={}), planner.reason)
        return (
            replace(advice, ignored=(*advice.ignored, "the exchange that is still open"))
            if position.open
            else advice
        )


def advise(subject: Subject) -> Advice:
    """Advice on one position. Through a whole conflict, keep an `Advisor`."""
    return Advisor().advise(subject)


def _sampled(position: Position[Any], reason: str) -> Advice:
    """Try each of the first few moves, on the same dice, and play on under the simple policy."""
    moves = position.game.candidates(position.state)[:_SAMPLED_MOVES]
    who = getattr(position.check(moves[0]), "who", "")
    cast = position.game.cast(position.state)
    goal = "lose" if any(member.name == who and not member.party for member in cast) else "win"
    length = max(1.0, Playout("simple", 0).tally(position, 1).length) * max(1.0, len(cast) / 5)
    runs = max(1, min(400, int(_SAMPLED_EXCHANGES / length / len(moves))))
    wins = [Playout("simple", 1).tally(position, runs, move).outcomes.get(goal, 0) for move in moves]
    ranked = sorted(
        (Ranked(describe(move), won / runs, move) for move, won in zip(moves, wins, strict=True)),
        key=lambda each: -each.win,
    )
    later = (
        f"better play later on: the rest follows the simple policy, in {runs} runs a move. {reason}".strip()
    )
    error = max(half_width(won, runs) for won in wins)
    return Advice(who, ranked[0].win, tuple(ranked), "sampled", ignored=(later,), error=error)
