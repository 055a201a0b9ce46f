"""The ways in which a character rolls under the table's tactics: which traits, which SFX, and whose help."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice
from typing import NamedTuple

from affray import limits
from affray.games.dawn import weights
from affray.games.dawn.moves.pools import help_pick
from affray.games.dawn.pool import lendable, own_side, traits_rolled, usual_dice, usual_loan, usual_traits
from affray.games.dawn.rules import sfx
from affray.games.dawn.rules.contest import Side
from affray.games.dawn.rules.reading import Counting
from affray.games.dawn.rules.sfx import Effect
from affray.games.dawn.state import DawnTable

MOST_HELPERS = 6
"""Beyond so many lent dice, the hitches cost more than the total gains."""
MOST_PURCHASES = 32
"""Sets of SFX, the smallest first. Five SFX make that many."""
OPPORTUNITY_WORTH = 3
"""In points of an opponent's total. Found by trial: at less, a small die that it rolls can still help the party."""

ON_THE_TOTAL: tuple[Effect, ...] = ("double", "step_up")
_IN_ORDER: tuple[Effect, ...] = ("step_up", "double", "step_up_effect", "step_down")


class Purchase(NamedTuple):
    """Some SFX for one roll, and the pool that they make. The CP that they pay cannot be spent on that roll."""

    sfx: tuple[str, ...]
    cost: int
    pays: int
    side: Side


class Loan(NamedTuple):
    helper: str
    pick: str
    die: int


class Way(NamedTuple):
    purchase: Purchase
    loans: tuple[Loan, ...]

    @property
    def help(self) -> tuple[str, ...]:
        return tuple(loan.pick for loan in self.loans)


def _bare(table: DawnTable, who: str) -> Purchase:
    sheet = table.characters[who]
    return Purchase((), 0, 0, own_side(who, sheet, traits_rolled(table, who), usual_dice(sheet)))


def purchases(table: DawnTable, who: str) -> list[Purchase]:
    """Each that fits the pool, whatever it costs. The first buys nothing, and single SFX come next.

    Whether a condition holds is for the table to judge, so an SFX that has one is never counted on.
    """
    sheet, bare, free_hand = table.characters[who], _bare(table, who), "sfx" in table.tactics
    effects = (sfx.ON_A_DIE if table.live_timed else sfx.ON_A_ROLL) if free_hand else ON_THE_TOTAL
    names = [
        name
        for name, each in sheet.sfx.items()
        if each.effect in effects and sfx.belongs_to(each) not in sheet.shut_down
        if sheet.applied(bare.side, each) and not each.condition
    ]
    sizes = range(2, len(names) + 1) if free_hand else ()
    together = (chosen for size in sizes for chosen in combinations(names, size))
    found = [bare]
    for chosen in (*zip(names), *islice(together, max(MOST_PURCHASES - 1 - len(names), 0))):
        bought = tuple(sorted(chosen, key=lambda name: _IN_ORDER.index(sheet.sfx[name].effect)))
        side: Side | None = bare.side
        for name in bought:
            side = side and sheet.applied(side, sheet.sfx[name])
        changes = [sfx.cp_change(sheet.sfx[name]) for name in bought]
        if side and side.dice:
            cost = -sum(change for change in changes if change < 0)
            found.append(Purchase(bought, cost, sum(changes) + cost, side))
    return found


def loans(table: DawnTable, who: str) -> list[Loan]:
    """The die that each of the others in the conflict would lend, largest first."""
    if "help" not in table.tactics or not table.rulings.helpers:
        return []
    others = ((name, table.characters[name]) for name in table.standing(party=True) if name != who)
    lent = [
        Loan(name, help_pick(name, trait), lendable(sheet)[trait])
        for name, sheet in others
        if (trait := usual_loan(sheet))
    ]
    return sorted(lent, key=lambda loan: -loan.die)


def most_helpers(table: DawnTable, who: str) -> int:
    room = (
        limits.POOL_DICE
        - len(usual_traits(table.characters[who]))
        - len(usual_dice(table.characters[who]))
        - 1
    )
    return max(min(table.rulings.helpers, MOST_HELPERS, room), 0) if "help" in table.tactics else 0


def _loan_sets(offered: Sequence[Loan], most: int) -> Iterator[tuple[Loan, ...]]:
    """Each different handful of lent dice."""
    seen = set()
    for count in range(most + 1):
        for chosen in combinations(offered[:MOST_HELPERS], count):
            if (dice := tuple(loan.die for loan in chosen)) not in seen:
                seen.add(dice)
                yield chosen


def ways(table: DawnTable, who: str) -> list[Way]:
    """What one of the party can do with a roll now. Single SFX that cost CP come first."""
    sheet = table.characters[who]
    # An SFX that is readied changes the pool first, and a second might then find no die to act on.
    bare, *bought = purchases(table, who)
    affordable = [each for each in bought if each.cost <= sheet.cp and not sheet.readied]
    ordered = sorted((*affordable, bare), key=lambda each: each.pays > 0 or len(each.sfx) > 1)
    lent = list(_loan_sets(loans(table, who), most_helpers(table, who)))
    return [Way(purchase, chosen) for purchase in ordered for chosen in lent]


def spender(table: DawnTable, foe: str) -> str:
    """Whose CP this opponent rolls with, if anyone's: a boss's own, or those of a mob's faction."""
    sheet = table.characters[foe]
    payer = foe if sheet.kind == "boss" else sheet.faction
    return payer if "foe_sfx" in table.tactics and payer in table.characters else ""


def foe_purchase(table: DawnTable, foe: str) -> Purchase:
    """For each roll, an opponent that spends CP buys the first SFX that it can pay for and that changes its pool."""
    bare, payer = _bare(table, foe), spender(table, foe)
    rolled = worth_rolling(table, bare.side)
    if payer and not table.characters[payer].readied and not table.characters[foe].readied:
        for name, (holder, each) in table.sfx_at_hand(foe).items():
            fits = holder == payer and each.effect in sfx.ON_A_ROLL and each.effect not in sfx.PAYING
            if fits and not each.condition and (side := table.characters[payer].applied(bare.side, each)):
                side = worth_rolling(table, side)
                if (sorted(side.dice), side.effect_steps) != (sorted(rolled.dice), 0):
                    return Purchase((name,), each.cost, 0, side)
    return bare._replace(side=rolled)


def worth_rolling(table: DawnTable, side: Side) -> Side:
    """An opponent's pool without the dice that only hurt it, where the party spends its 1s."""
    if "opportunities" not in table.tactics:
        return side
    largest_first = sorted(range(len(side.dice)), key=lambda place: -side.dice[place])
    count = _dice_worth_rolling(tuple(sorted(side.dice, reverse=True)), table.rulings.counting)
    kept = sorted(largest_first[:count])
    return replace(
        side, dice=tuple(side.dice[place] for place in kept), names=tuple(side.names[place] for place in kept)
    )


def _dice_worth_rolling(dice: tuple[int, ...], counting: Counting) -> int:
    """Of dice that are largest first, each must add more to the mean total than its chance of a 1 gives away."""
    for count in range(2, len(dice)):
        gain = weights.mean_total(dice[: count + 1], counting) - weights.mean_total(dice[:count], counting)
        if gain < OPPORTUNITY_WORTH * counting.hitch_chance(dice[count]):
            return count
    return len(dice)


def worst_off(table: DawnTable) -> str:
    """Whom an opponent strikes at: the first of those with the largest complication."""
    return max(table.standing(party=True), key=lambda name: table.characters[name].worst_die)
