"""What a chance to win feels like at the table: how long it takes, and who is likely to fall."""

from collections.abc import Collection, Mapping

from affray import words
from affray.kit.solving import Solution

_WORTH_SAYING = 0.05
_NAMED = 3


def feel(solution: Solution, party: Collection[str]) -> str:
    return " ".join(filter(None, (_length(solution), _falls(solution.out, party))))


def _length(solution: Solution) -> str:
    if solution.length is None:
        return ""
    about = f"About {words.count(round(solution.length), 'exchange')}"
    short, long = (solution.lasts(0.1), solution.lasts(0.9)) if solution.lengths else (0, 0)
    return f"{about}, and mostly {short:,} to {long:,}." if short < long else f"{about}."


def _falls(out: Mapping[str, float], party: Collection[str]) -> str:
    """Whole points, since these chances may be sampled where the chance to win is not."""
    ranked = sorted((name for name in out if name in party), key=lambda name: -out[name])
    likely = [
        f"{name} {'>99%' if out[name] > 0.99 else f'{out[name]:.0%}'}"
        for name in ranked
        if out[name] >= _WORTH_SAYING
    ]
    if likely:
        return f"Likeliest to go out: {', '.join(likely[:_NAMED])}."
    return "Nobody is likely to go out." if ranked else ""
