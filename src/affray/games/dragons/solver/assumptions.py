"""What the figures take for granted, in plain words."""

from affray import words
from affray.games.dragons.solver.footing import Footing
from affray.games.dragons.solver.sampler import longest
from affray.games.dragons.tactics import SIMPLE
from affray.kit.solving import Policy

_PLAYED: dict[Policy, str] = {
    "best": "Both sides play their best, at any exertion. Endless play is a draw, worth half a win to each.",
    "good": "Every side plays well, which may fall short of best: it tries each move and each way that the dice "
    "can fall, and estimates what follows from solved duels.",
    "simple": SIMPLE,
    "random": "The random policy picks any enemy, action and exertion, each as likely.",
}
_MANY_SIDES = (
    "Each side makes the most of its own chance, given how the others play. None can gain by changing alone, "
    "but two could by a pact."
)


def assumptions(footing: Footing, policy: Policy, *, sampled: bool = False) -> tuple[str, ...]:
    lineup, ignored = footing.lineup, footing.ignored
    tried = ["Assaults", "Finishers"]
    if policy != "simple":
        tried += [
            *(["Buffs", "Debuffs"] if lineup.buffing else []),
            *(["Escapes"] if "escape" in lineup.tactics else []),
        ]
    most = longest(footing, costly=policy == "good")
    notes = {
        _MANY_SIDES if policy == "best" and len({*lineup.sides.values()}) > 2 else _PLAYED[policy]: True,
        f"While more than two stand, attacks follow the simple policy. {SIMPLE}": (
            policy == "good" and len(lineup.sides) > 2 and "targets" not in lineup.tactics
        ),
        f"Only {words.series(tried)} are tried, with the conflict's Sphere and each sheet's usual attack, themes "
        "and defence. Modifiers count; automatic results are off.": True,
        "A Buff or Debuff is to Technique or to the size of a success, counts for all actions and lasts the "
        f"conflict. A Buff is rolled against Difficulty {lineup.rulings.average}.": "Buffs" in tried,
        "The enemy with the most Energy opposes an Escape.": "Escapes" in tried,
        "Players' characters win tied initiative.": True,
        f"A run that passes {most:,} actions counts as a draw.": sampled,
        f"This is approximate, because it ignores {words.series(ignored)}.": bool(ignored),
    }
    return tuple(note for note, holds in notes.items() if holds)
