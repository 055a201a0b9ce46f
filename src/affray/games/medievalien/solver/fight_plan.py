"""A solved Final Showdown or combat, and the advice that is read off it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from affray.games.medievalien.moves.aftermath import PlaceFatigue
from affray.games.medievalien.moves.pools import assisted_by
from affray.games.medievalien.moves.recovery import Tend
from affray.games.medievalien.moves.surprise import Defend
from affray.games.medievalien.moves.turns import Attack, Pass
from affray.games.medievalien.rules.chances import results
from affray.games.medievalien.rules.conflict import marks_for, pool_of
from affray.games.medievalien.rules.fatigue import safest_attribute, tended, with_fatigue
from affray.games.medievalien.rules.turns import acting, foes_left, rolled_over, to_act, turn_taken
from affray.games.medievalien.rules.zones import chokepoint, rival
from affray.games.medievalien.solver.assumptions import fight_assumptions, sampled_toll
from affray.games.medievalien.solver.factors import CLEAN, COST, CRITICAL
from affray.games.medievalien.solver.habits import habits
from affray.games.medievalien.solver.plain_fight import plain_fight, suits
from affray.games.medievalien.solver.reasons import why_pass, why_placed, why_rolled
from affray.games.medievalien.solver.solved_fight import ATTACK, Costs, SolvedFight
from affray.games.medievalien.solver.team_fight import team_fight
from affray.games.medievalien.solver.terms import FATIGUE, KNIGHTS_KO, Terms, terms_of
from affray.games.medievalien.state import KnightsTable
from affray.games.medievalien.tactics import candidates
from affray.kit.move_fields import given_values
from affray.kit.moves import Exchange, Move
from affray.kit.solving import Advice, Habit, Plan, Ranked, Solution
from affray.kit.state import with_sheet

ONE_MORE_CLUE = "One more Clue"
SUREST = 1 - 2**-53
"""Any roll can fail, so rounding must not make a win that is still to be rolled for look certain."""
MAY_NOT_PASS = "the fact that the knights may not pass, so each chance is an upper bound"


def solve_fight(terms: Terms, tables: int = 1, *, quick: bool = False) -> SolvedFight:
    """`tables` is how many numbers of Clues will be solved for."""
    return plain_fight(terms, tables) if suits(terms, tables) else team_fight(terms, tables, quick=quick)


def rank_placements(
    table: KnightsTable, who: str, win: Callable[[KnightsTable], float]
) -> tuple[Ranked, ...]:
    """Each place for a cost's Fatigue, by the chance to win after it. The usual one wins a tie."""
    knight = table.knight(who)
    usual = safest_attribute(knight)
    ranked = [
        Ranked(
            f"Fatigue on {name}",
            min(SUREST, win(with_fatigue(table, who, name))),
            picks=(name,),
            reason=why_placed(table, who, name),
        )
        for name in sorted(knight.attributes, key=lambda name: name != usual)
    ]
    return best_first(ranked)


def best_first(ranked: list[Ranked]) -> tuple[Ranked, ...]:
    """Sorted, except that the first keeps its place unless another is better by more than rounding."""
    first = ranked[0]
    return tuple(sorted(ranked, key=lambda each: -each.win * (1 + 2e-10 * (each is first))))


def written_tags(table: KnightsTable) -> Iterator[str]:
    if table.season or any(zone.tags for zone in table.zones) or any(k.tags for k in table.knights.values()):
        yield "Tags that the GM may invoke"


def best_json(best: Ranked) -> dict[str, object]:
    given = given_values(best.move) if best.move else {}
    keys = ("who", "attribute", "clue", "patient", "helpers")
    return {"action": best.move and best.move.verb} | {key: given[key] for key in keys if given.get(key)}


class FightPlan(Plan[KnightsTable]):
    def __init__(self, solved: SolvedFight) -> None:
        self.solved, self.best = solved, solved.best

    def covers(self, state: KnightsTable) -> bool:
        return state.combat is not None and self.solved.covers(terms_of(state))

    def win(self, table: KnightsTable) -> float:
        return self.solved.win(terms_of(table))

    def solution(self, state: KnightsTable) -> Solution:
        terms, costs = terms_of(state), Costs()
        self.solved.follow(terms, self.solved.rungs(terms), np.ones(1), costs)
        win, best = min(SUREST, self.solved.win(terms)), self._ranked_moves(rolled_over(state), terms)[0]
        out = dict(zip(state.fight.order, np.minimum(costs.ko, 1).tolist(), strict=True))
        return Solution(
            {"win": win, "lose": 1 - win, "draw": 0.0},
            "exact",
            assumptions=(*fight_assumptions(state, "best"), *sampled_toll(costs.runs)),
            best=best_json(best),
            best_text=best.label,
            length=costs.length + terms.undeclared,
            toll={FATIGUE: costs.fatigue, KNIGHTS_KO: float(costs.ko.sum())},
            details={"Who ends up KO": out},
            out={} if costs.runs else out,
        )

    def advice(self, state: KnightsTable, exchange: Exchange[KnightsTable] | None) -> Advice | None:
        ignored = (*_ignored(state), *(() if self.best else (MAY_NOT_PASS,)))
        if isinstance(exchange, PlaceFatigue) and exchange.deed.who in state.fight.order:
            ranked = rank_placements(state, exchange.deed.who, self.win)
            pending = ("the Clue Die that is still to be read",) if exchange.clue_die else ()
            return Advice(exchange.deed.who, ranked[0].win, ranked, "exact", ignored=(*ignored, *pending))
        if exchange:
            return None
        table, terms = rolled_over(state), terms_of(state)
        worth = {}
        if table.fight.xeno:
            clued = terms_of(replace(table, clues=table.clues + 1))
            worth[ONE_MORE_CLUE] = min(SUREST, self._with_a_clue.win(clued))
        ranked = self._ranked_moves(table, terms)
        return Advice(acting(table), ranked[0].win, ranked, "exact", worth, ignored)

    def habits(self, state: KnightsTable) -> Iterator[Habit]:
        return habits(state, self.solved)

    def first(self, state: KnightsTable, exchange: Exchange[KnightsTable] | None) -> Ranked | None:
        """Play has no use for what one more Clue would buy, which takes a second solve."""
        if exchange:
            return super().first(state, exchange)
        return self._ranked_moves(rolled_over(state), terms_of(state))[0]

    @cached_property
    def _with_a_clue(self) -> SolvedFight:
        return self.solved.with_clues(1, rough=True)

    def _ranked_moves(self, table: KnightsTable, terms: Terms) -> tuple[Ranked, ...]:
        moves = candidates(table)
        if terms.undeclared or not terms.need:
            first = moves[0] if moves else None
            return (Ranked(first.title if first else "Finish the exchange", self.solved.win(terms), first),)
        who, order, intent = acting(table), table.fight.order, self.solved.intent(terms)
        taken, attributes = turn_taken(table, who), table.knight(who).attributes
        waited_for = order[intent.actor] if order[intent.actor] != who else ""
        if waited_for and intent.patient == ATTACK and rival(table, waited_for, foes_left(table)[0]):
            waited_for = ""

        @cache
        def after(attribute: str, patient: str, marks: int) -> Terms:
            done = with_sheet(taken, patient, tended(taken.knight(patient))) if patient else taken
            return terms_of(with_fatigue(done, who, attribute, marks) if attribute else done)

        @cache
        def win(attribute: str = "", patient: str = "", hits: int = 0, marks: int = 1) -> float:
            return self.solved.win(replace(after(attribute, patient, marks), need=max(0, terms.need - hits)))

        def rank(move: Move[KnightsTable]) -> tuple[bool, Ranked]:
            """Whether the solved play makes this move, and what it is worth."""
            if not isinstance(move, (Attack, Defend, Tend)):
                return bool(waited_for), Ranked(
                    str(move), min(SUREST, win()), move, reason=why_pass(table, waited_for)
                )
            patient = move.patient if isinstance(move, Tend) else ""
            meant = not waited_for and intent.patient == (order.index(patient) if patient else ATTACK)
            if not move.attribute:
                return meant, Ranked(str(move), win("", patient), move, reason=why_rolled(table, move, None))
            rating, scores = table.knight(who).ratings[move.attribute], int(isinstance(move, Attack))
            modifier = (
                terms.modifier if scores else terms.tending_modifier if patient else terms.defence_modifier
            )
            pool = pool_of(rating + table.rulings.assistance(len(move.helpers)) + modifier, table.rulings)
            wins = {
                "failure": win(move.attribute, marks=marks_for("failure", table.rulings)),
                "cost": max(win(name, patient, scores * terms.hits[COST]) for name in attributes),
                "clean": win("", patient, scores * terms.hits[CLEAN]),
                "critical": win("", patient, scores * terms.hits[CRITICAL]),
            }
            odds = results(pool, table.rulings)
            worth = sum(ways / odds.total * wins[result] for result, ways in odds.weights.items())
            deed = f"tends {patient}" if patient else f"{move.verb}s"
            label = f"{who} {deed} with {move.attribute} {rating}{assisted_by(move.helpers)}"
            return meant and rating == intent.rating, Ranked(
                label, min(SUREST, worth), move, reason=why_rolled(table, move, pool)
            )

        meant, ranked = zip(*map(rank, moves), strict=True)
        if any(meant):
            return best_first(sorted(ranked, key=lambda each: each is not ranked[meant.index(True)]))
        # The solved play is barred by a Chokepoint. Passing in its place could go round for ever.
        return tuple(
            sorted(ranked, key=lambda each: (isinstance(each.move, Pass) and len(ranked) > 1, -each.win))
        )


def _ignored(table: KnightsTable) -> Iterator[str]:
    combat, foes = table.fight, foes_left(table)
    standing = table.standing_company
    yield from written_tags(table)
    if len(standing) < len(combat.order) and "tend" not in table.tactics:
        yield "tending those who are KO"
    if combat.xeno and len(foes) > 1:
        yield "the ordinary opponents"
    able = combat.order if "tend" in table.tactics else standing
    if len(able) > 1 and any(chokepoint(table, name, foe) for name in able for foe in foes):
        yield "the #Chokepoint"
    waiting = to_act(table)
    in_turn = combat.surprise or not {"tend", "pass"}.isdisjoint(table.tactics)
    if waiting and not in_turn and waiting != standing[-len(waiting) :]:
        yield "turns that were taken out of order"
