"""The default analyst's plan for a conflict that is too large to solve."""

from affray.analysis.default_analyst.lookahead import LookAhead
from affray.analysis.default_analyst.opposition import strongest, told
from affray.analysis.default_analyst.playout import Player, Playout
from affray.analysis.default_analyst.tally import Tally
from affray.analysis.default_analyst.value_regression import ValueRegression
from affray.analysis.default_analyst.walk import Point, Walk, branches, party_picks, pick_label
from affray.dice.sources import Dice
from affray.kit.game import Game
from affray.kit.move_fields import describe
from affray.kit.moves import Exchange, Move
from affray.kit.prompts import Choice
from affray.kit.references import actor_of
from affray.kit.simple.game import SimpleGame
from affray.kit.solving import Advice, Plan, Policies, Ranked
from affray.kit.state import S

_STEPS_TO_SOLVE = 250_000
_STEPS_TO_ADVISE = 25_000
_LOOKING = Policies("good", "good")


class GoodPlay(Player[S], Plan[S]):
    """Looks ahead to a value that is fitted over trial conflicts. Its figures are those of a sample."""

    best = False

    def __init__(self, game: Game[S], state: S) -> None:
        super().__init__(game)
        self._start = state
        self._ahead = LookAhead(game, ValueRegression(Walk(game), state))
        self._playing = _LOOKING
        runs = self.runs((state, None, None), _STEPS_TO_ADVISE)
        # A long fight affords few trial runs, and a designer's own play usually beats so rough a value.
        written = (
            (bool(game.party_play), bool(game.foe_play)) if isinstance(game, SimpleGame) else (False, False)
        )
        self._playing = strongest(_LOOKING, self._trial, runs, trusted=written)
        self.assumptions = (
            "Everyone looks one exchange ahead over the real moves, and judges the result by a rough value learned "
            "from trial conflicts. That is good play, and the best may do better.",
            *told(_LOOKING, self._playing),
        )

    def _trial(self, policies: Policies, runs: int, seed: int) -> Tally:
        self._playing = policies
        return Tally.of(Playout(self, 2 * seed).runs((self._start, None, None), runs))

    def covers(self, state: S) -> bool:
        start = self._start
        return (state.rulings, state.tactics, *state.characters) == (
            start.rulings,
            start.tactics,
            *start.characters,
        )

    def move(self, state: S) -> Move[S] | None:
        simple = super().move(state)
        return (
            self._ahead.moves(state)[0][0] if simple and self._looks(self.game.party_moves(state)) else simple
        )

    def picks(self, state: S, exchange: Exchange[S], choice: Choice) -> tuple[str, ...]:
        looks = self._looks(party_picks(state, choice))
        return (
            self._ahead.picks(state, exchange, choice)[0][0]
            if looks
            else super().picks(state, exchange, choice)
        )

    def _looks(self, party: bool) -> bool:
        return self._playing.of(party) == "good"

    def luck(self, point: Point[S], after: Point[S], dice: Dice) -> float:
        return self._ahead.luck(point, after, dice)

    def first(self, state: S, exchange: Exchange[S] | None) -> Ranked | None:
        return next(iter(self._ranked(state, exchange)), None)

    def advice(self, state: S, exchange: Exchange[S] | None) -> Advice | None:
        """The chance is sampled, and the other moves are set below it by what looking ahead makes of them."""
        if not (ranked := self._ranked(state, exchange)):
            return None
        choice = exchange.ask(state) if exchange else None
        if isinstance(choice, Choice):
            who, party = choice.who, party_picks(state, choice)
        else:
            who, party = actor_of(ranked[0].move) if ranked[0].move else "", self.game.party_moves(state)
        start = state, exchange, choice
        shares, error = self._sample(start, self.runs(start, _STEPS_TO_ADVISE), 1)
        win = shares["win" if party else "lose"]
        lower = [max(0.0, win - abs(ranked[0].win - each.win)) for each in ranked]
        return Advice(
            who,
            win,
            tuple(
                Ranked(each.label, low, each.move, each.picks)
                for each, low in zip(ranked, lower, strict=True)
            ),
            "sampled",
            ignored=("what only a longer look would show: moves are compared one exchange ahead",),
            error=error,
        )

    def _sample(self, start: Point[S], runs: int, seed: int) -> tuple[dict[str, float], float]:
        return Tally.of(Playout(self, seed).runs(start, runs)).less_luck()

    def runs(self, start: Point[S], steps: int = _STEPS_TO_SOLVE) -> int:
        """How many runs take about so many steps of the rules, by a trial with nothing remembered."""
        self._ahead.forget()
        before = self._ahead.walk.steps
        Playout(self, 0).runs(start, 1)
        return max(4, min(4_000, steps // max(1, self._ahead.walk.steps - before)))

    def _ranked(self, state: S, exchange: Exchange[S] | None) -> list[Ranked]:
        if exchange is None:
            made = self.move(state)
            played = made and self._ahead.walk.filled(state, made)
            moves = sorted(self._ahead.moves(state), key=lambda each: each[0] != played)
            return [Ranked(describe(move), value, move) for move, value in moves]
        choice = exchange.ask(state)
        if not isinstance(choice, Choice) or not branches(choice):
            return []
        picked = self.picks(state, exchange, choice)
        each = sorted(self._ahead.picks(state, exchange, choice), key=lambda each: each[0] != picked)
        return [Ranked(pick_label(choice, picks), value, picks=picks) for picks, value in each]
