"""The Dawn workloads in icepool and in dyce. Each answer is an object of the library's, read off the clock."""

from fractions import Fraction

import dyce
import icepool

SIZES = (4, 6, 8, 10, 12)
# The hitches, the effect die, and the two dice in the total as (face, size), the higher first.
NOTHING = (0, 4, 0, 4, 0, 4)


def take(held, die):
    """Add a die no larger than any so far, so that it takes the place of an equal face in the total."""
    hitches, effect, first, first_size, second, second_size = held
    face, size = die
    if face == 1:
        return hitches + 1, effect, first, first_size, second, second_size
    if face < second:
        dropped = size
    elif face < first:
        dropped, second, second_size = second_size, face, size
    else:
        dropped, second, second_size, first, first_size = second_size, first, first_size, face, size
    if dropped > effect:
        effect = dropped
    # A size below the effect die can never matter again. Forgetting it leaves far fewer states.
    if first_size < effect:
        first_size = effect
    if second_size < effect:
        second_size = effect
    return hitches, effect, first, first_size, second, second_size


def take_any(held, die):
    """The same, for a question that does not count hitches."""
    return held if die[0] == 1 else take(held, die)


def reading(held):
    return held[2] + held[4], held[1], held[0]


def sized_faces(pool):
    return [[(face, size) for face in range(1, size + 1)] for size in sorted(pool)[::-1]]


def counting_faces(size):
    return [0, *range(2, size + 1)]


class Icepool:
    @staticmethod
    def joint(pool, step=take):
        dice = map(icepool.Die, sized_faces(pool))
        return icepool.reduce(step, dice, initial=icepool.Die([NOTHING])).map(reading, star=False)

    @staticmethod
    def opposed(attack, defence):
        ours, theirs = (Icepool.joint(pool, take_any) for pool in (attack, defence))
        return icepool.map(lambda one, other: one > other, ours, theirs, star=False)

    @staticmethod
    def table(pools):
        dice = {size: icepool.Die(counting_faces(size)) for size in SIZES}
        beaten = {size: [(2 @ die).quantity("<", total) for total in range(25)] for size, die in dice.items()}
        rows = []
        for pool in pools:
            totals = icepool.Pool([dice[size] for size in pool]).highest(2).sum()
            ways, rolls = totals.items(), totals.denominator()
            rows.append(
                [
                    Fraction(sum(count * below[total] for total, count in ways), rolls * size**2)
                    for size, below in beaten.items()
                ]
            )
        return rows


class Dyce:
    @staticmethod
    def joint(pool, step=take):
        held = dyce.H({NOTHING: 1})
        for faces in sized_faces(pool):
            held = held.apply(step, dyce.H(faces))
        return held.apply(reading)

    @staticmethod
    def opposed(attack, defence):
        ours, theirs = (Dyce.joint(pool, take_any) for pool in (attack, defence))
        return ours.apply(lambda one, other: one > other, theirs)

    @staticmethod
    def table(pools):
        dice = {size: dyce.H(counting_faces(size)) for size in SIZES}
        against = {size: (2 @ die).items() for size, die in dice.items()}
        beaten = {
            size: [sum(count for rolled, count in ways if rolled < total) for total in range(25)]
            for size, ways in against.items()
        }
        rows = []
        for pool in pools:
            totals = dyce.P(*(dice[size] for size in pool)).at(-2, -1)
            ways, rolls = list(totals.items()), totals.total
            rows.append(
                [
                    Fraction(sum(count * below[total] for total, count in ways), rolls * size**2)
                    for size, below in beaten.items()
                ]
            )
        return rows
