"""The duel by plain value iteration, with the rules written out again and nothing taken from the solver."""

from collections import Counter
from dataclasses import dataclass
from itertools import product


@dataclass(frozen=True)
class Attack:
    """One side's Assault or Finisher: its Technique less the defender's, and its modifiers."""

    lead: int
    effect: int = 0
    cost: int = 0
    need: int = 1


def throws(attack, dice, rulings):
    """(success, size, cost) -> chance, from every way that the dice can fall."""
    power = rulings.edition == "power"
    target = (6 if attack.lead < 0 else 5 if attack.lead == 0 else 4) - power
    found = Counter()
    for faces in product(range(1, 7), repeat=dice):
        hits = sum(face >= target for face in faces)
        success = hits >= attack.need
        size = hits if power else sum(faces)
        cost = {"dice": dice, "hits": hits, "sum": sum(faces)}[rulings.power_cost] if power else sum(faces)
        paid = max(0, cost + attack.cost) if success or rulings.cost_on_failure else 0
        found[success, max(0, size + attack.effect) if success else 0, paid] += 1
    return {result: ways / 6**dice for result, ways in found.items()}


def graph(most, sides, rulings):
    """state -> move -> [(chance, next state)] for all pairs of Energies up to `most`, and where they lead.

    `sides` has each side's {"assault": Attack, "finisher": Attack}, the party's first.
    """
    exertions = range(1, rulings.max_exertion + 1)
    moves = [
        {
            (action, dice): throws(attack, dice, rulings)
            for action, attack in side.items()
            for dice in exertions
        }
        for side in sides
    ]
    found, waiting = {}, set(product(range(most[0] + 1), range(most[1] + 1)))
    while waiting:
        state = waiting.pop()
        actor = int(state[1] > state[0])
        own, other = state[actor], state[1 - actor]
        found[state] = {}
        for move, results in moves[actor].items():
            after = Counter()
            for (success, size, cost), chance in results.items():
                if move[0] == "finisher" and success and size >= other:
                    after["lose" if actor else "win"] += chance
                else:
                    pair = abs(own - cost), abs(other - size) if move[0] == "assault" else other
                    after[pair[::-1] if actor else pair] += chance
            found[state][move] = [(chance, following) for following, chance in after.items()]
            waiting.update(each for each in after if each not in found and each not in ("win", "lose"))
    return dict(sorted(found.items(), key=lambda item: max(item[0])))


def worth(transitions, values):
    return sum(chance * values[following] for chance, following in transitions)


def bounds(moves, width=1e-9, sweeps=20_000):
    """The party's chance to win in each state, from below and from above. Sweeps go upward, in place."""
    lower, upper = ({**dict.fromkeys(moves, guess), "win": 1.0, "lose": 0.0} for guess in (0.0, 1.0))
    for _ in range(sweeps):
        for state, options in moves.items():
            best = min if state[1] > state[0] else max
            for values in (lower, upper):
                values[state] = best(worth(transitions, values) for transitions in options.values())
        if max(upper[state] - lower[state] for state in moves) <= width:
            return lower, upper
    raise AssertionError("The bounds do not meet, so play can stall.")
