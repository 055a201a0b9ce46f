"""The legal moves, ranked by the chance to win."""

from dataclasses import replace
from typing import Any

from affray import words
from affray.analysis.planner import Planner
from affray.analysis.subjects import Named, Subject, Tactics, conflicts_of, position_of, require_conflict
from affray.errors import Illegal
from affray.kit.forms import describe
from affray.kit.position import Position
from affray.kit.prompts import Choice
from affray.kit.solving import Advice, Plan, Ranked
from affray.search.playout import Player, Playout
from affray.search.reckoning import bookkeeper
from affray.search.tally import half_width
from affray.search.walk import Walk, actor

_SAMPLED_MOVES = 6
_SAMPLED_EXCHANGES = 6_000
_QUICK_EXCHANGES = 1_500


class Advisor:
    """Gives advice through a conflict from one solution, and solves again only when its terms change."""

    def __init__(self) -> None:
        self._planners: dict[tuple[str, str], Planner] = {}

    def conflicts(self, position: Position[Any]) -> list[tuple[str, Position[Any], Planner]]:
        """Each conflict under way, oldest first, with the planner that is kept for it."""
        game, found = position.game, conflicts_of(position)
        keys = [(game.name, name) for name in found]
        self._planners = {key: self._planners.get(key) or Planner(game) for key in keys} or self._planners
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


def advise(subject: Subject | Named, *, who: str = "", tactics: Tactics = None) -> Advice:
    """Advice on one position, or for one character there. Through a whole conflict, keep an `Advisor`."""
    return Advisor().advise(subject, who=who, tactics=tactics)


def movers(position: Position[Any]) -> set[str]:
    """Who could make the next move. A move that is nobody's is open to the whole party."""
    game, state = position.game, position.state
    moves = game.candidates(state)
    found = {actor(position.check(moves[0])), *(actor(move) for move in moves[1:])}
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
        budget = _QUICK_EXCHANGES if quick else _SAMPLED_EXCHANGES
        advice, provisional = sampled_advice(position, planner.reason, budget), quick
    if who:
        own = tuple(each for each in advice.ranked if not each.move or actor(each.move) in ("", who))
        advice = replace(advice, who=who, ranked=own, win=own[0].win) if own else advice
    still_open = ("the exchange that is still open",) if position.open else ()
    return replace(advice, ignored=(*advice.ignored, *still_open), conflict=name, provisional=provisional)


def sampled_advice(position: Position[Any], reason: str, exchanges: int = _SAMPLED_EXCHANGES) -> Advice:
    """Try each of the first few moves, on the same dice, and play on under the simple policy."""
    game, state = position.game, position.state
    walk, player, keeper = Walk(game), Player(game), bookkeeper(game)
    moves = [walk.filled(state, move) for move in game.candidates(state)[:_SAMPLED_MOVES]]
    who, goal = actor(moves[0]), "win" if game.party_moves(state) else "lose"
    crowd = max(1.0, sum(member.present for member in game.cast(state)) / 5)
    length = max(1, Playout(player, 0).conflict((state, None, None))[1]) * crowd
    runs = max(1, min(400, int(exchanges / length / len(moves))))

    def wins(playout: Playout[Any], place: int) -> bool:
        end = playout.conflict(walk.make(state, moves[place]))[0]
        won = keeper.won(state, end, who)
        return game.outcome(end) == goal if won is None else won

    counts = [
        sum(wins(Playout(player, 2 * run), place) for run in range(runs)) for place in range(len(moves))
    ]
    error = max(half_width(won, runs) for won in counts)
    ranked = [Ranked(describe(move), won / runs, move) for move, won in zip(moves, counts, strict=True)]
    ranked[0] = replace(ranked[0], reason="the simple policy's move")
    ranked.sort(key=lambda each: -each.win)
    later = (
        f"better play later on: the rest follows the simple policy, in {runs} runs a move. {reason}".strip()
    )
    return Advice(who, ranked[0].win, tuple(ranked), "sampled", ignored=(later,), error=error)
