"""Monte Carlo for a party that works together and has no plan: ordinary or random play."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from affray.games.medievalien.ordinary import worth_tending
from affray.games.medievalien.rules.fatigue import tended
from affray.games.medievalien.rules.turns import next_turn
from affray.games.medievalien.sheet import Knight
from affray.games.medievalien.solver.factors import (
    CLEAN,
    COST,
    FAILURE,
    KO,
    Flags,
    Ints,
    conditions_of,
    draw,
    roll_chances,
)
from affray.games.medievalien.solver.solved_fight import LONGEST, Fought
from affray.games.medievalien.solver.terms import Terms
from affray.kit.solving import Policy

_ATTACK, _TEND, _DEFEND, _PASS = range(4)


@dataclass
class _Fights:
    """The fights still going, as [run] or [seat, run]. One who is `down` has the `condition` of being tended.

    `acted` has a bit for each seat.
    """

    run: Ints
    opening: Ints
    need: Ints
    fatigue: Ints
    defending: Flags
    condition: Ints
    down: Flags
    fell: Flags
    acted: Ints
    tended: Flags
    holding: Flags


def _first(seats: Flags) -> Ints:
    """In each run, the first seat that is set."""
    return np.asarray(
        len(seats) - (seats * np.arange(len(seats), 0, -1, dtype=np.int8)[:, None]).max(axis=0), np.intp
    )


class TeamRuns:
    """Each step takes one turn in every run. The `openings` differ only in their Clues and their Surprise Attack."""

    def __init__(self, openings: Sequence[Terms], policy: Policy) -> None:
        self._openings, self._policy = openings, policy
        self._terms = terms = openings[0]
        self._conditions = conditions = [conditions_of(knight, terms.rulings) for knight in terms.knights]
        seats = len(conditions)
        self._bits = np.array([[1 << seat] for seat in range(seats)], np.min_scalar_type(-1 << seats))
        self._offsets = np.cumsum([0, *map(len, conditions)])
        # [Attribute, condition], with the knights' conditions end to end.
        shape = max(len(each.attributes) for each in conditions), self._offsets[-1]
        self._rating, self._fighting = np.zeros((2, *shape), np.intp)
        # These have FAILURE or COST as a first axis.
        self._left, self._fatigue = np.zeros((2, 2, *shape), np.intp)
        self._falls = np.zeros(self._left.shape, bool)
        for each, offset in zip(conditions, self._offsets, strict=False):
            own = slice(offset, offset + len(each))
            self._rating[: len(each.rating), own] = each.rating
            self._left[:, : len(each.rating), own] = each.left + offset
            self._fatigue[:, : len(each.rating), own] = each.fatigue
            self._falls[:, : len(each.rating), own] = each.marked == KO
            self._fighting[: len(each.fighting), own] = each.fighting[:, None]
        self._highest = np.concatenate([each.highest for each in conditions])
        self._safest = np.concatenate([each.safest for each in conditions])
        chances = np.array(
            [
                [
                    roll_chances(terms.rulings, modifier, terms.top)
                    for modifier in (each.modifier, each.tending_modifier, each.defence_modifier, 0)
                ]
                for each in openings
            ]
        )
        unrolled = [_PASS] if terms.tending_rolled else [_PASS, _TEND]
        chances[:, unrolled] = (np.arange(chances.shape[2]) == CLEAN)[:, None]
        self._chances = np.moveaxis(chances, 2, 0)
        """[result, opening, deed, dice]"""

    def number(self, seat: int, knight: Knight) -> int:
        """The knight's condition once tended, negated if they are KO."""
        condition = int(self._offsets[seat]) + self._conditions[seat].number(tended(knight))
        return -condition if knight.ko else condition

    def play(self, rungs: Ints, random: Generator, opening: Ints | None = None) -> Fought:
        runs = rungs.shape[1]
        opening = np.zeros(runs, np.intp) if opening is None else opening
        fights, fought = self._start(rungs, opening), Fought.none(*rungs.shape)
        undeclared = np.array([each.undeclared for each in self._openings]).take(opening)
        for turns in range(LONGEST + 1):
            over = (fights.need <= 0) | fights.down.all(axis=0) | (turns == LONGEST)
            if over.any():
                ended, going = np.flatnonzero(over), np.flatnonzero(~over)
                run = fights.run.take(ended)
                fought.won[run], fought.fatigue[run] = fights.need[ended] <= 0, fights.fatigue[ended]
                fought.ko[:, run], fought.fell[:, run] = fights.down[:, ended], fights.fell[:, ended]
                fought.length[run] = turns + undeclared.take(run)
                if not len(going):
                    break
                fights = _Fights(*(each.take(going, axis=-1) for each in vars(fights).values()))
            self._turn(fights, random)
        return fought

    def _start(self, rungs: Ints, opening: Ints) -> _Fights:
        terms, (seats, runs) = self._terms, rungs.shape
        acted = [
            (1 << seats) - 1 - sum(1 << seat for seat in each.defenders) if each.defenders else each.acted
            for each in self._openings
        ]
        return _Fights(
            run=np.arange(runs),
            opening=opening,
            need=np.full(runs, terms.need),
            fatigue=np.zeros(runs, np.intp),
            defending=np.array([bool(each.defenders) for each in self._openings]).take(opening),
            condition=np.abs(rungs, order="C"),
            down=np.less(rungs, 0, order="C"),
            fell=np.less(rungs, 0, order="C"),
            acted=np.array(acted, self._bits.dtype).take(opening),
            tended=np.array(terms.tended)[:, None].repeat(runs, axis=1),
            holding=np.array(terms.holding)[:, None].repeat(runs, axis=1),
        )

    def _turn(self, fights: _Fights, random: Generator) -> None:
        terms, runs = self._terms, np.arange(len(fights.run))
        turn, acted = next_turn((self._bits * ~fights.down).sum(axis=0, dtype=self._bits.dtype), fights.acted)
        fights.defending &= acted == fights.acted
        fights.acted, seat = acted | turn, _first(self._bits == turn)
        actor = seat * len(runs) + runs  # its place in a [seat, run] array, taken flat
        now, narrow = fights.condition.take(actor), np.take(terms.narrow, seat)
        # At a Chokepoint, a knight can attack only a foe whom no other knight holds.
        barred = ~fights.holding.take(actor) & (
            fights.holding.sum(axis=0) >= (1 if terms.showdown else fights.need)
        )
        helping = np.take(terms.assistance, (~fights.down).sum(axis=0) - 1)
        if self._policy == "random":
            deed, patient, rolled, paid = self._at_random(fights, seat, now, barred, random)
        else:
            deed, patient, rolled, paid = self._ordinary(fights, now, barred, helping * ~(narrow | barred))
        deed = np.where(fights.defending, _DEFEND, deed)

        attacks = deed == _ATTACK
        dice = self._rating[rolled, now] + helping * ~(attacks & narrow)
        result = draw(self._chances[:, fights.opening, deed, dice], random)
        hurt, achieved = result <= COST, result != FAILURE
        at = np.where(achieved, paid + len(self._rating), rolled) * self._rating.shape[1] + now
        falls = hurt & self._falls.take(at)
        fights.need -= attacks * np.take(terms.hits, result)
        fights.fatigue += hurt * self._fatigue.take(at)
        fights.condition.put(actor, np.where(hurt, self._left.take(at), now))
        fights.holding.put(actor[attacks], (narrow & (terms.showdown | ~achieved))[attacks])
        for flags, value in ((fights.down, True), (fights.fell, True), (fights.holding, False)):
            flags.put(actor[falls], value)
        raised = np.flatnonzero(achieved & (deed == _TEND))
        fights.down[patient[raised], raised], fights.tended[patient[raised], raised] = False, True
        fights.fatigue[raised] -= 1

    def _ordinary(
        self, fights: _Fights, now: Ints, barred: Flags, helping: Ints
    ) -> tuple[Ints, Ints, Ints, Ints]:
        """The deed, its patient, the Attribute to roll, and the one to take a cost."""
        added = helping + np.take([each.modifier for each in self._openings], fights.opening)
        wanted = (
            fights.down & worth_tending(~fights.tended, fights.need, added) & ("tend" in self._terms.tactics)
        )
        deed = np.where(wanted.any(axis=0), _TEND, np.where(barred, _PASS, _ATTACK))
        return deed, _first(wanted), self._highest.take(now), self._safest.take(now)

    def _at_random(
        self, fights: _Fights, seat: Ints, now: Ints, barred: Flags, random: Generator
    ) -> tuple[Ints, Ints, Ints, Ints]:
        """As `_ordinary`, with each move as likely: one for each Attribute that it can be rolled with."""
        terms, sizes = self._terms, [(len(each.fighting), len(each.attributes)) for each in self._conditions]
        fighting, attributes = np.take(sizes, seat, axis=0).T
        fallen = fights.down.cumsum(axis=0) * ("tend" in terms.tactics)
        attacks, tends = fighting * ~barred, fallen[-1] * (fighting if terms.tending_rolled else 1)
        move = random.integers(attacks + tends + (barred | ("pass" in terms.tactics)))
        deed = np.where(move < attacks, _ATTACK, np.where(move < attacks + tends, _TEND, _PASS))
        patient = _first(fallen > random.integers(np.maximum(fallen[-1], 1)))
        return (
            deed,
            patient,
            self._fighting[random.integers(fighting), now],
            random.integers(attributes, size=len(now)),
        )
