"""The two plans for a conflict, the best and a good one, and the advice that each gives."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from affray.games.dawn import ordinary, tactics
from affray.games.dawn.moves.defence import Defend
from affray.games.dawn.solver.assumptions import assumptions, counted_so_far, ignored
from affray.games.dawn.solver.chances import pool_of
from affray.games.dawn.solver.fighters import NO
from affray.games.dawn.solver.forward_pass import UNSETTLED, forecast
from affray.games.dawn.solver.habits import habits
from affray.games.dawn.solver.lookahead import HASTES, WORTH_PREPARING, Lookahead, trial_runs
from affray.games.dawn.solver.model import Standing, Terms
from affray.games.dawn.solver.monte_carlo import Batch, Field, Player
from affray.games.dawn.solver.offers import Offer, defences, offers
from affray.games.dawn.solver.players import Best, Ordinary
from affray.games.dawn.solver.value_iteration import DELAY, SETTLED, WORTH_DOING, Problem, ValueIteration
from affray.games.dawn.state import DawnTable
from affray.games.dawn.tactics import TACTICS
from affray.games.dawn.turns import acting
from affray.kit.move_fields import move_to_json
from affray.kit.moves import Exchange
from affray.kit.solving import Advice, Habit, Method, OutOfReach, Plan, Ranked, Solution
from affray.kit.tactics import titles

_ADVICE_ROLLS = 40_000
"""Good play's advice samples about so many."""
_ONLY_RUN = np.zeros(1, dtype=np.intp)
_NORMAL = NormalDist()


class DawnPlan(Plan[DawnTable]):
    """A subclass scores what is on offer, and turns scores into chances to win."""

    terms: Terms
    method: Method

    def player(self) -> Player:
        raise NotImplementedError

    def _holds(self, standing: Standing) -> bool:
        return True

    def _score(self, offer: Offer) -> float:
        raise NotImplementedError

    def _wins(self, standing: Standing, scores: list[float]) -> tuple[list[float], float]:
        """The chance for each score, of which the first is the best, and the error."""
        raise NotImplementedError

    def _win(self, standing: Standing) -> tuple[float, float]:
        raise NotImplementedError

    def _worth(self, standing: Standing, richer: dict[str, Standing], win: float) -> dict[str, float]:
        raise NotImplementedError

    def covers(self, state: DawnTable) -> bool:
        standing = self.terms.locate(state)
        return standing is not None and self._holds(standing)

    def standing(self, state: DawnTable) -> Standing:
        if (standing := self.terms.locate(state)) is None:
            raise OutOfReach("This plan is for another conflict.")
        return standing

    def _offers(self, state: DawnTable, exchange: Exchange[DawnTable] | None) -> list[tuple[float, Offer]]:
        """The party's, the best first. Of two that are as good, the one that spends and risks less leads."""
        standing, found = self.standing(state), []
        if isinstance(exchange, Defend):
            struck = self._struck(standing, exchange)
            found = defences(self.terms, state, struck, exchange) if struck else []
        elif exchange is None and self.terms.round[standing.front.turn].kind != "defend":
            found = offers(self.terms, state, standing)
        scored = [(self._score(offer), offer) for offer in found]

        def rank(item: tuple[float, Offer]) -> float:
            score, offer = item
            extras = (offer.action.purchase > 0) + (offer.action.lent > 0) + (offer.who != acting(state))
            return extras * WORTH_DOING - score

        return sorted(scored, key=rank)

    def _struck(self, standing: Standing, exchange: Defend) -> Standing | None:
        """Where things stood as the strike began, if it is one that this plan foresaw."""
        terms, attack = self.terms, exchange.attack
        names = [fighter.name for fighter in terms.fighters]
        if attack.who not in terms.foes or exchange.who not in names or len(terms.round) == len(names):
            return None
        front, target = standing.front._replace(turn=terms.turn_of(attack.who)), terms.foes.index(attack.who)
        if not terms.targets(front):
            return None
        fronts = [
            each
            for each in (*terms.before_paying(front), front)
            if self._holds(standing._replace(front=each))
        ]
        thrown = pool_of(attack.dice, attack.effect_steps)
        fronts.sort(key=lambda each: terms.pools("defend")[terms.armed(each, target)] != thrown)
        return standing._replace(front=fronts[0]) if fronts else None

    def first(self, state: DawnTable, exchange: Exchange[DawnTable] | None) -> Ranked | None:
        """With no figure, which can cost far more than the choice."""
        for _, offer in self._offers(state, exchange):
            return Ranked(offer.told, 0.0, offer.move, offer.picks)
        return (
            None
            if exchange
            else Ranked(f"{acting(state)}: Strike", 0.0, tactics.strike(state, acting(state)))
        )

    def advice(self, state: DawnTable, exchange: Exchange[DawnTable] | None) -> Advice | None:
        scored = self._offers(state, exchange)
        if not scored:
            return None if exchange else self._strike(state)
        first = scored[0][1]
        standing = first.standing if exchange else self.standing(state)
        wins, error = self._wins(standing, [score for score, _ in scored])
        ranked = tuple(offer.ranked(self.terms, win) for win, (_, offer) in zip(wins, scored, strict=True))
        who = first.who if exchange else acting(state)
        worth = {} if exchange else self._worth(standing, _with_more(self.terms, standing, who), wins[0])
        return Advice(who, wins[0], ranked, self.method, worth, self._ignored(state), error)

    def habits(self, state: DawnTable) -> Iterator[Habit]:
        return habits(self.terms, self.standing(state), self.player())

    def _ignored(self, state: DawnTable) -> tuple[str, ...]:
        return ignored(state)

    def _strike(self, state: DawnTable) -> Advice:
        move, (win, error) = tactics.strike(state, acting(state)), self._win(self.standing(state))
        label = f"Strike at {move.target}{f' with {move.sfx[0]}' if move.sfx else ''}"
        ranked = Ranked(
            label, 1 - win, move, reason=f"{move.target} is the worst off. A draw counts for the opponents"
        )
        return Advice(move.who, 1 - win, (ranked,), self.method, ignored=self._ignored(state), error=error)


def _with_more(terms: Terms, standing: Standing, who: str) -> dict[str, Standing]:
    (party, bank, front), place = standing, terms.turn_of(who)
    richer = tuple(own._replace(cp=own.cp + 1) if at == place else own for at, own in enumerate(party))
    found = {"One more CP": standing._replace(party=richer)}
    if terms.banks:
        found["One more opportunity"] = standing._replace(bank=bank + 1)
    if terms.timed and (clock := terms.with_a_beat(front.obstacles[0])) != front.obstacles[0]:
        found["One more beat"] = standing._replace(front=front._replace(obstacles=(clock,)))
    return found


class BestPlan(DawnPlan):
    def __init__(self, problem: Problem) -> None:
        self.terms, self.solved = problem.terms, ValueIteration(problem)
        self.method = "exact" if self.terms.only_worsens else "bounded"

    def player(self) -> Player:
        return Best(self.solved)

    def _holds(self, standing: Standing) -> bool:
        return self.solved.holds(standing)

    def _score(self, offer: Offer) -> float:
        solved, standing = self.solved, offer.standing
        if offer.action.prep == NO:
            return solved.win_by(standing, self.terms.turn_of(offer.who), offer.action)
        after = solved.space.prepared[offer.action.prep][solved.index(standing)]
        return DELAY * float(solved.values[standing.front].flat[after]) - SETTLED

    def _win(self, standing: Standing) -> tuple[float, float]:
        return self.solved.win(standing), 0.0 if self.method == "exact" else UNSETTLED

    def _wins(self, standing: Standing, scores: list[float]) -> tuple[list[float], float]:
        return [max(score, 0.0) for score in scores], self._win(standing)[1]

    def _worth(self, standing: Standing, richer: dict[str, Standing], win: float) -> dict[str, float]:
        return {more: self.solved.win(each) for more, each in richer.items() if self._holds(each)}

    def solution(self, state: DawnTable) -> Solution:
        ahead = forecast(self.solved, self.standing(state))
        first = next((offer for _, offer in self._offers(state, None)), None)
        who, label = (first.who, first.told) if first else (acting(state), f"{acting(state)}: Strike")
        move = move_to_json((first and first.move) or tactics.strike(state, who))
        bought = move["values"].get("sfx", [])
        return Solution(
            ahead.outcomes,
            self.method,
            ahead.error,
            (*assumptions(state, "best"), *counted_so_far(self.solved.space, self.method)),
            {"who": who, "action": move["verb"], "sfx": bought if isinstance(bought, list) else [bought]}
            | (move if state.tactics else {}),
            label,
            ahead.length,
            ahead.toll,
            out=ahead.out,
        )


class NarrowerPlan(BestPlan):
    """The best play without one of the table's tactics, where that beats good play with them all."""

    best = False

    def _narrowed(self, state: DawnTable) -> DawnTable:
        return replace(state, tactics=self.terms.tactics)

    def covers(self, state: DawnTable) -> bool:
        return super().covers(self._narrowed(state))

    def standing(self, state: DawnTable) -> Standing:
        return super().standing(self._narrowed(state))

    def _offers(self, state: DawnTable, exchange: Exchange[DawnTable] | None) -> list[tuple[float, Offer]]:
        return super()._offers(self._narrowed(state), exchange)

    def _ignored(self, state: DawnTable) -> tuple[str, ...]:
        dropped = titles(TACTICS, set(state.tactics) - set(self.terms.tactics))
        return (
            *ignored(self._narrowed(state)),
            f"the tactic {dropped}, since no better play was found with it",
        )


class GoodPlan(DawnPlan):
    """Its first move's chance is sampled. The others' follow from how far their scores fall short."""

    best = False
    method = "sampled"
    sample = 1_500_000

    def __init__(self, terms: Terms, table: DawnTable) -> None:
        """Where ordinary play wins more in a trial, that is played, and the scores only rank the other moves."""
        self.terms, self.good, by_thumb = terms, Lookahead(terms, terms.start), Ordinary(terms, table)
        trial = Batch(terms, terms.start, by_thumb)(2 * trial_runs(terms), np.random.default_rng(0))
        rival, _ = trial.chance_to_win()
        self._player, self.win = by_thumb if rival > self.good.win else self.good, max(rival, self.good.win)
        self._batch = Batch(terms, terms.start, self._player)

    def player(self) -> Player:
        return self._player

    def _score(self, offer: Offer) -> float:
        good, standing, action = self.good, offer.standing, offer.action
        field, place = Field(self.terms, standing, 1), self.terms.turn_of(offer.who)
        if action.prep != NO:
            if action.prep not in good.considered(standing.front.turn):
                return -WORTH_PREPARING
            return float(good.gains(field, _ONLY_RUN, [action.prep])[0, 0]) - WORTH_PREPARING
        kind = self.terms.round[standing.front.turn].kind
        best_rolls, (gear, held, cp) = good.best_rolls[place, kind], standing.party[place]
        worths, progress = best_rolls.options(
            gear, int(field.armed(action.target, _ONLY_RUN)[0]), [action.lent]
        )
        at = (action.purchase, 0, best_rolls.track.state(0, held, cp))
        own = good.worth.own[place][
            good.worth.row(place, field.obstacles[0])[0], 0, best_rolls.track.state(gear, held, cp)
        ]
        return float(worths[at] + HASTES[good.haste] * progress[at] - own)

    def _offers(self, state: DawnTable, exchange: Exchange[DawnTable] | None) -> list[tuple[float, Offer]]:
        """A prep's score is its gain over the best roll. Those who can buy time decide before the next test."""
        scored = super()._offers(state, exchange)
        best = {offer.who: score for score, offer in reversed(scored) if offer.action.prep == NO}
        if not best:
            return scored
        *buyers, taker = sorted(best, key=self.terms.turn_of)
        roller = next((who for who in buyers if best[who] > 0), taker)
        # A buyer's score is the gain over passing. So that is what buying out of turn, or not at all, gives up.
        given_up = {who: abs(best[who]) for who in buyers} | {taker: best[roller], roller: 0.0}
        behind = {who: best[who] + given_up[who] for who in best}
        gaps = [
            (score - behind[each.who] if each.action.prep == NO else score, each) for score, each in scored
        ]
        gaps.sort(key=lambda item: -round(item[0], 11))
        if self._player is not self.good:
            chosen = ordinary.defence(state, roller) if exchange else ordinary.move(state)
            gaps.sort(key=lambda item: (item[1].move or item[1].picks) != chosen)
        return gaps

    def _win(self, standing: Standing) -> tuple[float, float]:
        terms = self.terms
        runs = max(_ADVICE_ROLLS // (3 * (len(terms.fighters) + len(terms.foes))), 200)
        self._batch.start = standing
        return self._batch(runs, np.random.default_rng(0)).chance_to_win()

    def _shifted(self, standing: Standing, win: float, gaps: list[float]) -> list[float]:
        within = min(max(win, 1e-4), 1 - 1e-4)
        _, spread = self.good.lead(Field(self.terms, standing, 1), _ONLY_RUN)
        scale = _NORMAL.pdf(0) if self.terms.timed else float(spread[0]) * (1 + HASTES[self.good.haste])
        moved = (win - within + _NORMAL.cdf(_NORMAL.inv_cdf(within) + gap / scale) for gap in gaps)
        return [min(max(each, 0.0), 1.0) for each in moved]

    def _wins(self, standing: Standing, scores: list[float]) -> tuple[list[float], float]:
        win, error = self._win(standing)
        return [
            win,
            *self._shifted(standing, win, [min(score - scores[0], 0) for score in scores[1:]]),
        ], error

    def _worth(self, standing: Standing, richer: dict[str, Standing], win: float) -> dict[str, float]:
        now, *leads = (
            self.good.lead(Field(self.terms, each, 1), _ONLY_RUN)[0][0]
            for each in (standing, *richer.values())
        )
        return dict(
            zip(richer, self._shifted(standing, win, [max(lead - now, 0) for lead in leads]), strict=True)
        )

    def _ignored(self, state: DawnTable) -> tuple[str, ...]:
        estimated = (
            "better play than this, which looks one roll ahead; only the first move's chance is sampled"
        )
        return (*ignored(state), estimated)
