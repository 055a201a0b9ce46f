"""A solved Final Showdown or combat, and the advice that is read off it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from affray.games.medievalien.moves.aftermath import PlaceFatigue
from affray.games.medievalien.moves.surprise import Defend
from affray.games.medievalien.moves.turns import Attack
from affray.games.medievalien.rules.fatigue import fatigued, safest_attribute
from affray.games.medievalien.rules.turns import acting, foes_left, rolled_over, to_act, turn_taken
from affray.games.medievalien.rules.zones import chokepoint
from affray.games.medievalien.solver.factors import Floats, Ladder, roll_chances, rung_of, worth_rolling
from affray.games.medievalien.solver.fight_values import Costs, Defence, FightValues
from affray.games.medievalien.solver.lattice import Lattice, require_budget
from affray.games.medievalien.solver.terms import FATIGUE, KNIGHTS_KO, Terms, fight_assumptions, terms_of
from affray.games.medievalien.state import Table
from affray.games.medievalien.tactics import candidates
from affray.kit.forms import given_values
from affray.kit.game import with_sheet
from affray.kit.moves import Exchange, Move
from affray.kit.solving import Advice, Plan, Ranked, Solution

ONE_MORE_CLUE = "One more Clue"
SUREST = 1 - 2**-53
"""Any roll can fail, so rounding must not make a win that is still to be rolled for look certain."""


def plan_fight(table: Table) -> "FightPlan":
    terms = terms_of(table)
    ladders: list[Ladder] = []
    for knight in terms.knights:
        ladders.append(Ladder(knight))
        require_budget(ladders, terms.need)
    return FightPlan(terms, Lattice(ladders))


def rank_placements(table: Table, who: str, win: Callable[[Table], float]) -> tuple[Ranked, ...]:
    """Each place for a cost's Fatigue, by the chance to win after it. The usual one wins a tie."""
    knight = table.knight(who)
    usual = safest_attribute(knight)
    ranked = [
        Ranked(f"Fatigue on {name}", win(with_sheet(table, who, fatigued(knight, name))), picks=(name,))
        for name in sorted(knight.attributes, key=lambda name: name != usual)
    ]
    return best_first(ranked)


def best_first(ranked: list[Ranked]) -> tuple[Ranked, ...]:
    """Sorted, except that the first keeps its place unless another is better by more than rounding."""
    first = ranked[0]
    return tuple(sorted(ranked, key=lambda each: -each.win - 1e-12 * (each is first)))


def written_tags(table: Table) -> Iterator[str]:
    if table.season or any(zone.tags for zone in table.zones) or any(k.tags for k in table.knights.values()):
        yield "Tags that the GM may invoke"


class FightPlan(Plan[Table]):
    def __init__(self, terms: Terms, lattice: Lattice, *, rough: bool = False) -> None:
        self.terms, self.lattice = terms, lattice
        self._top = int(lattice.rating.max())
        chances = roll_chances(terms.rulings, terms.modifier, self._top)
        self.values = FightValues(lattice, chances, terms.need, terms.critical_hits, rough=rough)
        self._defence: tuple[int, Defence] | None = None

    def covers(self, state: Table) -> bool:
        if state.combat is None:
            return False
        ours, theirs = self.terms, terms_of(state)
        return (
            (theirs.rulings, theirs.modifier, theirs.critical_hits)
            == (ours.rulings, ours.modifier, ours.critical_hits)
            and theirs.need <= ours.need
            and len(theirs.knights) == len(ours.knights)
            and all(
                rung_of(k) in each.index for k, each in zip(theirs.knights, self.lattice.ladders, strict=True)
            )
        )

    def defence(self, terms: Terms) -> tuple[Defence, int]:
        """The Surprise Attack that these terms are part of, and how many of its defenders have rolled."""
        if self._defence:
            modifier, known = self._defence
            done = len(known.defenders) - len(terms.defenders)
            if (modifier, known.need, known.defenders[done:]) == (
                terms.defence_modifier,
                terms.need,
                terms.defenders,
            ):
                return known, done
        chances = roll_chances(terms.rulings, terms.defence_modifier, self._top)
        self._defence = terms.defence_modifier, Defence(self.values, chances, terms.defenders, terms.need)
        return self._defence[1], 0

    def party(self, terms: Terms) -> int:
        places = zip(terms.knights, self.lattice.ladders, self.lattice.strides, strict=True)
        return sum(ladder.index[rung_of(knight)] * stride for knight, ladder, stride in places)

    def win(self, terms: Terms) -> float:
        if terms.defenders:
            defence, done = self.defence(terms)
            return float(defence.win[done, self.party(terms)])
        return float(self.values.win[terms.need, self.lattice.node[terms.turn, self.party(terms)]])

    def follow(self, terms: Terms, parties: Floats, costs: Costs) -> None:
        """Add up what best play costs, from the chance of each party."""
        if terms.defenders:
            defence, done = self.defence(terms)
            parties = defence.follow(parties, done, costs)
        mass = np.bincount(self.lattice.node[terms.turn], parties, self.lattice.nodes).astype(
            float, copy=False
        )
        self.values.follow(mass, terms.need, costs)

    def solution(self, state: Table) -> Solution:
        terms, costs, parties = terms_of(state), Costs(), np.zeros(self.lattice.parties)
        parties[self.party(terms)] = 1
        self.follow(terms, parties, costs)
        win, best = min(SUREST, self.win(terms)), self._ranked_moves(rolled_over(state), terms)[0]
        falls = costs.ko + [knight.ko for knight in terms.knights]
        return Solution(
            {"win": win, "lose": 1 - win, "draw": 0.0},
            "exact",
            assumptions=fight_assumptions(state, "best"),
            best=best_json(best),
            best_text=best.label,
            length=costs.rolls + terms.undeclared,
            toll={FATIGUE: costs.fatigue, KNIGHTS_KO: float(falls.sum())},
            details={
                "Who ends up KO": dict(zip(state.fight.order, np.minimum(falls, 1).tolist(), strict=True))
            },
        )

    def advice(self, state: Table, exchange: Exchange[Table] | None) -> Advice | None:
        if isinstance(exchange, PlaceFatigue) and exchange.deed.who in state.fight.order:
            who = exchange.deed.who
            ranked = rank_placements(state, who, lambda table: self.win(terms_of(table)))
            pending = ("the Clue Die that is still to be read",) * bool(exchange.clue_die)
            return Advice(who, ranked[0].win, ranked, "exact", ignored=(*_ignored(state), *pending))
        if exchange:
            return None
        table, terms = rolled_over(state), terms_of(state)
        worth = {}
        if table.fight.xeno:
            clued = terms_of(replace(table, clues=table.clues + 1))
            worth[ONE_MORE_CLUE] = min(SUREST, self._with_a_clue.win(clued))
        ranked = self._ranked_moves(table, terms)
        return Advice(acting(table), ranked[0].win, ranked, "exact", worth, tuple(_ignored(table)))

    @cached_property
    def _with_a_clue(self) -> "FightPlan":
        rough = self.values.win.size > 10_000_000
        return FightPlan(replace(self.terms, modifier=self.terms.modifier + 1), self.lattice, rough=rough)

    def _ranked_moves(self, table: Table, terms: Terms) -> tuple[Ranked, ...]:
        moves = candidates(table)
        rolls = [move for move in moves if isinstance(move, (Attack, Defend))]
        if not rolls or not terms.need:
            return (Ranked(moves[0].title, self.win(terms), moves[0]),)
        who = rolls[0].who
        knight, party = table.knight(who), self.party(terms)
        if terms.defenders:
            defence, done = self.defence(terms)
            by_rating, option = defence.by_rating, defence.option[done, party]
        else:
            by_rating = self.values.by_rating
            option = self.values.option[terms.need, self.lattice.node[terms.turn, party]]
        after = turn_taken(table, who)

        def win_after(attribute: str, hits: int) -> float:
            marked = terms_of(with_sheet(after, who, fatigued(knight, attribute)) if attribute else after)
            return self.win(replace(marked, need=max(0, terms.need - hits * (not terms.defenders))))

        successes = [
            win_after(safest_attribute(knight), 1),
            win_after("", 1),
            win_after("", terms.critical_hits),
        ]
        ranked = []
        for move in sorted(rolls, key=lambda move: move.attribute != worth_rolling(knight)[option]):
            rating = knight.ratings[move.attribute]
            win = float(by_rating[:, rating] @ [win_after(move.attribute, 0), *successes])
            ranked.append(
                Ranked(f"{who} {move.verb}s with {move.attribute} {rating}", min(SUREST, win), move)
            )
        return best_first(ranked)


def best_json(best: Ranked) -> dict[str, object]:
    move: Move[Table] | None = best.move
    given = given_values(move) if move else {}
    return {"action": move and move.verb} | {
        key: given[key] for key in ("who", "attribute", "clue") if given.get(key)
    }


def _ignored(table: Table) -> Iterator[str]:
    combat, foes = table.fight, foes_left(table)
    standing = [name for name in combat.order if not table.knight(name).ko]
    yield from written_tags(table)
    if len(standing) < len(combat.order):
        yield "tending those who are KO"
    if combat.xeno and len(foes) > 1:
        yield "the ordinary opponents"
    if len(standing) > 1 and any(chokepoint(table, name, foe) for name in standing for foe in foes):
        yield "the #Chokepoint"
    waiting = to_act(table)
    if waiting and not combat.surprise and waiting != standing[-len(waiting) :]:
        yield "turns that were taken out of order"
