"""Dawn's conflicts by plain recursion, from every way that the dice can fall. It shares no rule with Affray."""

from collections import Counter
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product
from math import prod


@lru_cache(maxsize=2048)
def readings(dice):
    """How many ways there are to each (total, effect, hitches)."""
    ways = Counter()
    for faces in product(*(range(1, die + 1) for die in dice)):
        live = sorted((-face, die) for face, die in zip(faces, dice, strict=True) if face > 1)
        effect = max((die for _, die in live[2:]), default=4)
        ways[-sum(face for face, _ in live[:2]), effect, faces.count(1)] += 1
    return ways


@lru_cache(maxsize=4096)
def contest(attack, defence, by_effect):
    """The chance of each (won, steps, hitches)."""
    chances, rolls = Counter(), prod(attack) * prod(defence)
    for (total, effect, hitches), ours in readings(attack).items():
        for (against, their_effect, _), theirs in readings(defence).items():
            won = (total, effect) > (against, their_effect) if by_effect else total > against
            chances[won, 1 + abs(total - against) // 5, hitches] += ours * theirs / rolls
    return chances


@dataclass(frozen=True)
class Hero:
    """`pools` are (cost, dice), and the first is free."""

    pools: tuple
    complication: int
    cp: int


def raised(die, steps):
    return min(max(die, 4) + 2 * steps, 12) if steps else die


def with_die(dice, die):
    return tuple(sorted((*dice, die) if die else dice))


def hitched(hitches, ruling):
    return hitches if ruling == "each" else min(hitches, 1)


def best(options):
    chosen = options[0]
    for option in options[1:]:
        if option[0] > chosen[0] + 1e-12:
            chosen = option
    return chosen


def mixed(branches):
    """(win, draw, length) of a roll, from the chance and the value of each way that it can go."""
    win, draw, length = (sum(chance * value[part] for chance, value in branches) for part in range(3))
    return win, draw, length + 1


def fight(heroes, pool, group, complication, rulings):
    """(win, draw, length) against an opponent who has `group` dice to lose, or else takes complications."""

    @cache
    def value(party, turn, left, held):
        standing = any(die < 12 for die, _ in party)
        if held == 12 or (group and not left):
            return float(standing), float(not standing), 0
        if not standing:
            return 0, 0, 0
        (die, cp), following = party[turn], (turn + 1) % len(party)
        if die == 12:
            return value(party, following, left, held)
        options = []
        for cost, dice in (each for each in heroes[turn].pools if each[0] <= cp):
            branches = []
            chances = contest(with_die(dice, held), with_die(left + pool, die), True)
            for (won, steps, hitches), chance in chances.items():
                worse = raised(die, hitched(hitches, rulings["hitch_steps"]) + (0 if won else steps))
                now = (
                    *party[:turn],
                    (worse, cp - cost + hitched(hitches, rulings["hitch_cp"])),
                    *party[turn + 1 :],
                )
                foe = (left, held) if not won else (left[:-1], held) if group else (left, raised(held, steps))
                branches.append((chance, value(now, following, *foe)))
            options.append(mixed(branches))
        return best(options)

    return value(
        tuple((hero.complication, hero.cp) for hero in heroes), 0, tuple(sorted(group)), complication
    )


def timed(hero, tests, beats, rulings):
    @cache
    def value(done, beats, die, cp):
        if done == len(tests):
            return float(beats >= 0), 0, 0
        if beats <= 0 or die == 12:
            return 0, 0, 0
        options = []
        against = with_die(tests[done], die if rulings["complications_in_tests"] else 0)
        for cost, dice in (each for each in hero.pools if each[0] <= cp):
            branches = []
            for (won, steps, hitches), chance in contest(with_die(dice, 0), against, False).items():
                after = value(
                    done + (won or rulings["failed_stage"] == "advance"),
                    beats - (2 if not won else 1 if steps == 1 else 0),
                    raised(die, hitched(hitches, rulings["hitch_steps"])),
                    cp - cost + hitched(hitches, rulings["hitch_cp"]),
                )
                branches.append((chance, after))
            options.append(mixed(branches))
        return best(options)

    return value(0, beats, hero.complication, hero.cp)
