"""Each of the party as tables, filled in by trying the real moves on their sheet."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from affray import limits
from affray.games.dawn import tactics
from affray.games.dawn.moves import habits
from affray.games.dawn.moves.recovery import SpendOpportunity
from affray.games.dawn.pool import lendable, usual_loan
from affray.games.dawn.rules import sfx
from affray.games.dawn.rules.complications import worsened
from affray.games.dawn.rules.ladder import GONE, LARGEST, step_down
from affray.games.dawn.sheet import Character
from affray.games.dawn.solver.chances import ONE_DIE, Ints, pool_of
from affray.games.dawn.state import DawnTable, changed
from affray.kit.solving import OutOfReach

NO = -1
_MOST_GEARS = 200
_DICE = np.arange(LARGEST + 1)


def gear_of(sheet: Character) -> Hashable:
    """The assets that were made or stepped up in this scene."""
    return frozenset(sheet.scene_assets.items()), frozenset(sheet.asset_steps.items())


class Fighter:
    """Their gears are numbered from 0, the present one, and their purchases from 0, which buys nothing."""

    def __init__(self, table: DawnTable, name: str) -> None:
        self.name, self.sheet = name, table.characters[name]
        # With nothing to heal and plenty to spend, every preparation that is left changes the gear.
        tables = [
            replace(changed(table, name, complications={}, cp=limits.NUMBER), opportunities=limits.NUMBER)
        ]
        self.gears = {gear_of(self.sheet): 0}
        changes: dict[tuple[str, str], dict[int, int]] = {}
        for gear, geared in enumerate(tables):
            for move in tactics.preparations(geared):
                by_sfx, on = ("", move.on) if isinstance(move, SpendOpportunity) else (move.sfx, move.on)
                if move.who == name and (not by_sfx or self.sheet.sfx[by_sfx].effect == "create_asset"):
                    after = changed(move.begin(geared).state, name, complications={})
                    found = self.gears.setdefault(gear_of(after.characters[name]), len(tables))
                    changes.setdefault((by_sfx, on), {})[gear] = found
                    tables += [after] if found == len(tables) else []
            if len(tables) > _MOST_GEARS:
                raise OutOfReach(
                    f"The assets of {name} can stand in over {_MOST_GEARS} ways, past the budget."
                )
        self.outfits = [
            (by_sfx, on, np.array([to.get(gear, NO) for gear in range(len(tables))]))
            for (by_sfx, on), to in changes.items()
        ]
        """Each way to change the gear: the SFX, or else the asset for an opportunity, and the gears that follow."""

        by_gear = [{each.sfx: each for each in habits.purchases(geared, name)} for geared in tables]
        known = {bought: each for purchases in by_gear for bought, each in purchases.items()}
        self.purchases = list(known)
        self.costs, self.pays = np.array([(each.cost, each.pays) for each in known.values()]).T
        self.pools = np.zeros((len(tables), len(known)), dtype=np.int64)
        """By gear and purchase. It is 0 where the SFX find no die to act on."""
        for pools, purchases in zip(self.pools, by_gear, strict=True):
            for bought, each in purchases.items():
                pools[self.purchases.index(bought)] = pool_of(each.side.dice, each.side.effect_steps)
        self.helpers = habits.most_helpers(table, name)
        sides = (each.side for purchases in by_gear for each in purchases.values())
        self.most_dice = (
            max(len(side.dice) for side in sides) + min(self.helpers, len(table.side(party=True))) + 1
        )
        """With the opponent's complication."""
        self.lends: Ints = ONE_DIE[[_lent(geared, name) for geared in tables]]


def _lent(table: DawnTable, name: str) -> int:
    sheet = table.characters[name]
    return lendable(sheet).get(usual_loan(sheet), GONE) if "help" in table.tactics else GONE


@dataclass(frozen=True)
class Prep:
    """Something done before a roll, to the gear or the complication of the fighter it is `on`.

    Each table gives what follows, or NO. The `payer` pays in CP, unless it is NO and an opportunity is spent.
    `name` is that of the SFX, or of the asset that is stepped up.
    """

    on: int
    name: str
    gears: Ints
    complications: Ints
    payer: int = NO
    cost: int = 1
    cp_below: int = limits.NUMBER + 1

    @property
    def heals(self) -> bool:
        return bool(((self.complications != NO) & (self.complications < _DICE)).any())


def preps_of(table: DawnTable, fighters: Sequence[Fighter]) -> Iterator[Prep]:
    """As `tactics.preparations` lists them. Nothing is done by or for someone who is out."""
    unchanged = np.where(_DICE < LARGEST, _DICE, NO)

    def eased(steps: int) -> Ints:
        return np.array([step_down(die, steps) if GONE < die < LARGEST else NO for die in _DICE.tolist()])

    same_gear = [np.arange(len(fighter.gears)) for fighter in fighters]
    for place, fighter in enumerate(fighters):
        sheet = fighter.sheet
        if "opportunities" in table.tactics:
            yield Prep(place, "", same_gear[place], eased(1))
        for by_sfx, asset, gears in fighter.outfits:
            outfit = Prep(place, by_sfx or asset, gears, unchanged)
            yield replace(outfit, payer=place, cost=sheet.sfx[by_sfx].cost) if by_sfx else outfit
        for name in tactics.standalone_sfx(table, sheet):
            each = sheet.sfx[name]
            if each.effect == "step_down_complication":
                yield from (
                    Prep(on, name, same, eased(each.rank), place, each.cost)
                    for on, same in enumerate(same_gear)
                )
            elif each.effect == "take_complication":
                taken = np.where(_DICE == GONE, worsened(GONE, 1), NO)
                yield Prep(
                    place, name, same_gear[place], taken, place, -sfx.cp_change(each), tactics.dearest(sheet)
                )
