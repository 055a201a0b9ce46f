"""What the figures take for granted, in plain words."""

from affray import words
from affray.games.dragons.rules.conflict import standing
from affray.games.dragons.solver.monte_carlo import longest
from affray.games.dragons.solver.snapshot import casters, ignored
from affray.games.dragons.state import DragonsTable
from affray.kit.solving import Policies, Policy

_PLAYED: dict[Policy, str] = {
    "best": "Best play takes any exertion. Endless play is a draw, worth half a win to each side.",
    "good": "Good play may fall short of best. It leaves the rule of thumb only for a move that looks clearly "
    "better, by an estimate from solved duels.",
    "random": "The random policy picks any enemy, action and exertion, each as likely.",
}
_MANY_SIDES = (
    "Each side makes the most of its own chance, given how the others play. None can gain by changing alone, "
    "but two could by a pact."
)


def rule_of_thumb(table: DragonsTable) -> tuple[str, ...]:
    attacks = (
        "Everyone attacks the enemy with the least Energy, at full exertion.",
        "They try a Finisher once a quarter of its successes would defeat that enemy, and until then they Assault.",
    )
    casts = (
        "Whoever has a source first Buffs or Debuffs Technique, if a typical success would lower their Assault's "
        "target number.",
        "They take the easier roll, and stop once two are working for them against that enemy.",
    )
    escapes = ("Nobody tries to Escape.",) if "escape" in table.tactics else ()
    return (
        *attacks,
        *(casts if any(casters(table, each) for each in table.conflicts.values()) else ()),
        *escapes,
    )


def assumptions(table: DragonsTable, policies: Policies, *, sampled: bool = False) -> tuple[str, ...]:
    conflict = next(iter(table.conflicts.values()))
    sides, left_out = [conflict.participants[who].side for who in standing(conflict)], ignored(conflict)
    tried = ["Assaults", "Finishers", *(["Buffs", "Debuffs"] if casters(table, conflict) else [])]
    if "escape" in table.tactics and {*policies} != {"simple"}:
        tried.append("Escapes")
    played = _PLAYED | ({"best": _MANY_SIDES} if len({*sides}) > 2 else {})
    notes = {
        **{played[policy]: True for policy in policies if policy in played},
        "While more than two stand, attacks follow the rule of thumb.": (
            "good" in policies and len(sides) > 2 and "targets" not in table.tactics
        ),
        f"Only {words.series(tried)} are tried, with the conflict's Sphere and each sheet's usual attack, themes "
        "and defence. Modifiers count; automatic results are off.": True,
        "A Buff or Debuff is to Technique or to the size of a success, counts for all actions and lasts the "
        f"conflict. A Buff is rolled against Difficulty {table.rulings.average}.": "Buffs" in tried,
        "The enemy with the most Energy opposes an Escape.": "Escapes" in tried,
        "Players' characters win tied initiative.": True,
        f"A run that passes {longest(table, costly='good' in policies):,} actions counts as a draw.": sampled,
        f"This is approximate, because it ignores {words.series(left_out)}.": bool(left_out),
    }
    return tuple(note for note, holds in notes.items() if holds)
