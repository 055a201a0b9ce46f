"""The legal moves, ranked by the chance to win."""

import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from affray import words
from affray.analysis.default_analyst.playout import Player, Playout
from affray.analysis.default_analyst.toll import bookkeeper
from affray.analysis.default_analyst.walk import Walk
from affray.analysis.planner import Planner
from affray.analysis.subjects import Named, Subject, Tactics, conflicts_of, position_of, require_conflict
from affray.dice.weights import half_width
from affray.engine.position import Position
from affray.errors import Illegal
from affray.kit.game import Game
from affray.kit.move_fields import describe
from affray.kit.moves import Exchange, Move
from affray.kit.prompts import Choice
from affray.kit.references import actor_of
from affray.kit.solving import UNKNOWN, Advice, OutOfReach, Plan, Ranked
from affray.kit.state import State

_ORDINARY = "ordinary play's move"
_SAMPLED_MOVES, _FEWEST_RUNS = 6, 5
# A sample aims at so many exchanges, and stops at twice that. The seconds are only for a game with slow exchanges.
_SAMPLED_EXCHANGES, _SAMPLED_SECONDS = 6_000, 30.0
_QUICK_EXCHANGES, _QUICK_SECONDS = 1_500, 4.0
_worked = getattr(time, "thread_time", time.process_time)  # a browser has one thread, and no clock for it


class Advisor:
    """Gives advice through a conflict from one solution, and solves again only when its terms change."""

    _planner = Planner

    def __init__(self) -> None:
        self._planners: dict[tuple[str, str], Planner] = {}

    def conflicts(self, position: Position[Any]) -> list[tuple[str, Position[Any], Planner]]:
        """Each conflict under way, oldest first, with the planner that is kept for it."""
        game, found = position.game, conflicts_of(position)
        keys = [(game.name, name) for name in found]
        self._planners = {
            key: self._planners.get(key) or self._planner(game) for key in keys
        } or self._planners
        return [(name, each, self._planners[game.name, name]) for name, each in found.items()]

    def advise(
        self, subject: Subject | Named, *, who: str = "", tactics: Tactics = None, quick: bool = False
    ) -> Advice:
        """Rank the answers to the choice that is waiting, if the solver knows it, or else the next moves.

        `who` asks for one character's own. A `quick` answer takes about a second, and may be `provisional`.
        """
        position = position_of(subject, tactics)
        require_conflict(position)
        who = who and words.match(who, position.state.characters, "character")
        conflicts = self.conflicts(position)
        advice = _on_a_choice(conflicts, who, quick) or _on_moves(conflicts, who, quick)
        in_force = position.state.tactics
        left_out = tuple(tactic.name for tactic in position.game.tactics if tactic.name not in in_force)
        return replace(advice, tactics=in_force, left_out=left_out)


class _Planless(Planner):
    def plan(self, state: State, exchange: Exchange[Any] | None = None) -> None:
        self.reason = "The solver ran out of time."

    def quick_plan(self, state: State, exchange: Exchange[Any] | None = None) -> tuple[None, bool]:
        self.plan(state)
        return None, True


class SamplingAdvisor(Advisor):
    """Asks no solver, for when one has run out of time."""

    _planner = _Planless


def advise(subject: Subject | Named, *, who: str = "", tactics: Tactics = None) -> Advice:
    """Advice on one position, or for one character there. Through a whole conflict, keep an `Advisor`."""
    return Advisor().advise(subject, who=who, tactics=tactics)


def movers(position: Position[Any]) -> set[str]:
    """Who could make the next move. A move that is nobody's is open to the whole party."""
    game, state = position.game, position.state
    moves = game.candidates(state)
    found = {actor_of(position.check(moves[0])), *(actor_of(move) for move in moves[1:])}
    party = {name for name, sheet in state.characters.items() if sheet.party}
    return found - {""} | (party if "" in found and game.party_moves(state) else set())


def to_move(position: Position[Any]) -> set[str]:
    """Everyone with a move to make in some conflict, or a choice to answer."""
    asked = (prompt.who for prompt in map(position.ask, position.open) if isinstance(prompt, Choice))
    return set(asked).union(*map(movers, conflicts_of(position).values()))


Conflicts = list[tuple[str, Position[Any], Planner]]


def _plan(
    planner: Planner, position: Position[Any], number: int, quick: bool
) -> tuple[Plan[Any] | None, bool]:
    exchange = position.open.get(number)
    if quick:
        return planner.quick_plan(position.state, exchange)
    return planner.plan(position.state, exchange), False


def _on_a_choice(conflicts: Conflicts, who: str, quick: bool) -> Advice | None:
    if len(conflicts) > 1:  # nothing says which of them an exchange belongs to
        return None
    _, position, planner = conflicts[0]
    for number in sorted(position.open, reverse=True):
        prompt = position.ask(number)
        if isinstance(prompt, Choice) and who in ("", prompt.who):
            plan, provisional = _plan(planner, position, number, quick)
            if plan and (advice := plan.advice(position.state, position.open[number])):
                return replace(advice, provisional=provisional)
    return None


def _on_moves(conflicts: Conflicts, who: str, quick: bool) -> Advice:
    theirs = [each for each in conflicts if not who or who in movers(each[1])]
    if not theirs and who in to_move(conflicts[0][1]):
        return _on_moves(conflicts, "", quick)  # theirs is a choice that the solver does not know
    if not theirs:
        raise Illegal(f"It is not {who}'s move.")
    name, position, planner = theirs[0]
    plan, provisional = _plan(planner, position, 0, quick)
    advice = plan.advice(position.state, None) if plan else None
    if advice is None:
        advice, provisional = sampled_advice(position, planner.reason, quick=quick), quick
    if who:
        own = tuple(each for each in advice.ranked if not each.move or actor_of(each.move) in ("", who))
        advice = replace(advice, who=who, ranked=own, win=own[0].win) if own else advice
    waits = any(each.waits(position.state) for each in position.open.values())
    still_open = ("the exchange that is still open",) if waits else ()
    return replace(advice, ignored=(*advice.ignored, *still_open), conflict=name, provisional=provisional)


class _Bounded(Player[Any]):
    """The simple policy, which raises OutOfReach after so many moves, or seconds of this thread's work."""

    def __init__(self, game: Game[Any], moves: float, seconds: float) -> None:
        super().__init__(game)
        self._moves, self._deadline = moves, _worked() + seconds

    def move(self, state: State) -> Move[Any] | None:
        self._moves -= 1
        if self._moves < 0 or _worked() > self._deadline:
            raise OutOfReach
        return super().move(state)


def sampled_advice(position: Position[Any], reason: str, *, quick: bool = False) -> Advice:
    """Try each of the first few moves, on the same dice, and play on under the simple policy."""
    game, state = position.game, position.state
    exchanges, seconds = (
        (_QUICK_EXCHANGES, _QUICK_SECONDS) if quick else (_SAMPLED_EXCHANGES, _SAMPLED_SECONDS)
    )
    crowd = max(1.0, sum(member.present for member in game.cast(state)) / 5)
    walk, player, keeper = Walk(game), _Bounded(game, 2 * exchanges / crowd, seconds), bookkeeper(game)
    simple = game.ordinary_move(state)
    tried = [*filter(None, [simple]), *(move for move in game.candidates(state) if move != simple)]
    moves = [walk.filled(state, move) for move in tried[:_SAMPLED_MOVES]]
    who, goal = actor_of(moves[0]), "win" if game.party_moves(state) else "lose"

    def wins(end: State) -> bool:
        won = keeper.won(state, end, who)
        return game.outcome(end) == goal if won is None else won

    rounds: list[list[bool]] = []  # [run][move]
    with suppress(OutOfReach):
        length = max(1, Playout(player, 0).conflict((state, None, None)).length) * crowd
        for run in range(max(_FEWEST_RUNS, min(400, int(exchanges / length / len(moves))))):
            rounds.append(
                [wins(Playout(player, 2 * run).conflict(walk.make(state, move)).end) for move in moves]
            )
    if len(rounds) < _FEWEST_RUNS:
        only = Ranked(describe(moves[0]), UNKNOWN, moves[0], reason=f"{_ORDINARY}; its chance is unknown")
        why = f"the odds: this conflict is too long to sample in the time allowed. {reason}"
        return Advice(who, only.win, (only,), "sampled", ignored=(why.strip(),), error=UNKNOWN)
    runs, counts = len(rounds), [sum(results) for results in zip(*rounds, strict=True)]
    error = max(half_width(won, runs) for won in counts)
    ranked = [Ranked(describe(move), won / runs, move) for move, won in zip(moves, counts, strict=True)]
    ranked[0] = replace(ranked[0], reason=_ORDINARY)
    ranked.sort(key=lambda each: -each.win)
    later = f"better play later on: the rest is ordinary play, in {runs} runs a move. {reason}".strip()
    return Advice(who, ranked[0].win, tuple(ranked), "sampled", ignored=(later,), error=error)
