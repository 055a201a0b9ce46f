"""What the odds take for granted, in plain words."""

from collections.abc import Iterator

from affray import words
from affray.games.medievalien.state import KnightsTable
from affray.games.medievalien.tactics import TACTICS
from affray.kit.rulings import explained, leaned_on
from affray.kit.solving import Policy

_FIGHTING: dict[Policy, str] = {
    "best": "Each knight picks the Attribute to roll, and where a cost's Fatigue goes, to make the win most likely.",
    "good": "Each knight does what would be best if the party could pass from then on. That may not be the best.",
    "random": "Each knight picks the Attribute to roll, and where a cost's Fatigue goes, at random.",
}
_HUNTING: dict[Policy, str] = {
    "best": "They choose each of these, and where a cost's Fatigue goes once the Clue Die is seen, to win most often.",
    "good": "They choose each of these, and where a cost's Fatigue goes, as if they could pass in the Showdown.",
    "random": "They choose each of these at random.",
}


def clues_in_hand(table: KnightsTable) -> str:
    """They count only against a Xeno."""
    clues = words.count(table.clues, "Clue") if table.clues else "no Clue"
    if not table.combat:
        return f"starting with {clues}"
    return f"with {clues}" if table.combat.xeno else ""


def rule_of_thumb(table: KnightsTable) -> tuple[str, ...]:
    combat, others = table.combat, len(table.company) - 1
    helpers = table.rulings.assistance(others) if "assist" in table.tactics else 0
    helped = f", with up to {words.count(helpers, 'Advantage')} from those who assist" if helpers else ""
    chosen = any(table.knight(name).fights_with for name in table.company)
    spared = ", and first on one that the knight does not fight with" if chosen else ""
    tending = (
        "A fallen friend is tended once, and again only while helpers and Clues outweigh the Lethality, but never "
        "when the Xeno is a Hit from falling."
    )
    if combat and not combat.xeno:
        often = "each time, as long as somebody is left to assist" if helpers else "once"
        tending = f"A fallen friend is tended {often}, but never when one opponent is left."
    said = {
        "The knight who is best at each Conflict takes it, and seeks a Clue.": not combat,
        "They go on while the Clues are two or more short of the Lethality, and then while they can keep a Seal in "
        "hand and one for a Lull, which they take before they face the Xeno.": not combat,
        "A knight alone takes no Conflict on an Attribute at 1.": not combat and not others,
        f"Each knight attacks with their highest Attribute{helped}, and nobody passes.": True,
        f"A cost's Fatigue goes on the lowest Attribute that can bear it{spared}.": True,
        tending: others and "tend" in table.tactics,
    }
    return tuple(sentence for sentence, holds in said.items() if holds)


def _teamwork(table: KnightsTable, policy: Policy) -> Iterator[str]:
    rulings, tactics = table.rulings, table.tactics
    if "assist" not in tactics:
        yield "Nobody assists."
    elif dice := rulings.assistance(len(table.company) - 1):
        yield (
            f"Every other standing knight assists each roll, for up to {words.count(dice, 'Advantage')}, but not an "
            "attack at a #Chokepoint. What assisting adds is Affray's ruling, not the author's, and it decides most "
            "fights."
        )
    else:
        yield "At this table, assisting adds no dice."
    if "tend" in tactics:
        price = "a turn and a success, on a roll that is not against the Xeno"
        yield f"A knight who is KO may be tended, for {price if rulings.tending == 'conflict' else 'a turn'}."
    else:
        yield "Nobody is tended in the fight."
    if "pass" in tactics and policy != "simple":
        yield "A knight may pass, which counts as an exchange."


def fight_assumptions(table: KnightsTable, policy: Policy) -> tuple[str, ...]:
    combat = table.combat
    showdown, surprise = combat is None or bool(combat.xeno), combat is None or bool(combat.surprise)
    leaning = {"empty_pool": showdown, "critical_hits": showdown, "defending": surprise}
    leaning |= {key: tactic.name in table.tactics for tactic in TACTICS for key in tactic.rulings}
    rulings = leaned_on(table.rulings, *(key for key, used in leaning.items() if used))
    hindered = "a Disadvantage" if table.surprise_disadvantage else "no added Disadvantage"
    unplanned = policy in ("simple", "random") and table.tactics
    tags = "No Tag is invoked" if unplanned else "No Tag is invoked or bars an attack"
    if table.invoked:
        tags = "Of the Tags that stay invoked, only those that touch every knight alike are counted"
    free = "A knight with no fights_with may roll any Attribute. That is optimistic: at the table it must fit the deed."
    said = {
        f"The knights face the Xeno {clues_in_hand(table)}.": combat and showdown,
        "In the fight, knights act in their listed order, are always in range and take the best die.": True,
        _FIGHTING.get(policy, ""): policy in _FIGHTING,
        free: not all(table.knight(name).fights_with for name in table.company),
        " ".join(_teamwork(table, policy)): True,
        f"{tags}, and no Clue is sought once the fight is on.": True,
        "This is the chance to win this combat alone, and not the hunt.": table.hunt and not showdown,
        "Ordinary opponents at the Xeno's side are left alone.": combat and showdown and len(combat.foes) > 1,
        f"In a Surprise Attack each knight defends once, with {hindered}, before the first round.": surprise,
        f"Rulings: {explained(table.rulings, rulings)}": rulings,
    }
    return tuple(sentence for sentence, holds in said.items() if holds)


def sampled_toll(runs: int) -> tuple[str, ...]:
    said = f"The chance to win is solved. The length and the fight's toll are sampled, from {runs:,} runs of that play."
    return (said,) if runs else ()


def hunt_assumptions(table: KnightsTable, policy: Policy) -> tuple[str, ...]:
    return (
        f"The knights hunt with {words.count(table.seals_left, 'Seal')} unbroken, {clues_in_hand(table)}.",
        "The Conflicts come in their listed order. Before each, and after the last, the knights may take a Lull or "
        "face the Xeno. If they go on, they choose who takes the Conflict and whether to seek a Clue in it.",
        *([_HUNTING[policy]] if policy in _HUNTING else []),
        "A lost Conflict costs its Fatigue and nothing else. The GM accepts every request for a Clue, except where "
        "the Conflict is marked as having none, and a critical rerolls a Clue Die of 1 or 2.",
        "A knight who goes KO is tended at once by another, unless the last Seal has just broken. So Fatigue on an "
        "Attribute at 1 does no lasting harm before the Showdown, but it loses the hunt for a knight alone.",
        f"Rulings: {explained(table.rulings, ('seals', 'clue_die_in_pool'))}",
        *fight_assumptions(table, policy),
    )
