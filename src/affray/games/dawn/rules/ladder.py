"""Stepping a die up or down: d4, d6, d8, d10, d12."""

SMALLEST, LARGEST = 4, 12
AVERAGE = 6
GONE = 0


def step_up(die: int, steps: int = 1) -> int:
    return min(die + 2 * steps, LARGEST)


def step_down(die: int, steps: int = 1) -> int:
    """A d4 stepped down is gone."""
    return die - 2 * steps if die - 2 * steps >= SMALLEST else GONE
