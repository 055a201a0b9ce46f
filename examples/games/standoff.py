"""Shots across a dusty street. Every die explodes, and heroes add a wild die, after Savage Worlds."""

from collections.abc import Mapping
from dataclasses import field, replace
from enum import Enum
from typing import Annotated

from affray import kit


class Shot(Enum):
    MISS = 0
    HIT = 1
    RAISE = 2

    @property
    def tone(self) -> str:
        return "good" if self.value else "bad"


def shot(totals: tuple[int, ...], target: int) -> Shot:
    best = max(totals)
    return Shot.RAISE if best >= target + 4 else Shot.HIT if best >= target else Shot.MISS


def trait_roll(
    die: Annotated[int, kit.Die("Trait die", sizes=(4, 6, 8, 10, 12))] = 8,
    target: Annotated[int, kit.Number("Target number", 1, 30)] = 4,
    wild: Annotated[bool, kit.Flag("With the wild die")] = True,
) -> kit.Reading[Shot]:
    dice = [kit.Group("trait", [die], explode=True), kit.Group("wild", [6] * wild, explode=True)]
    return kit.Reading(dice, shot, target)


def wounds(totals: tuple[int, ...], toughness: int) -> int:
    """One for reaching the toughness, and one for every 4 beyond it, up to 3."""
    return max(0, min(3, 1 + (sum(totals) - toughness) // 4))


@kit.record
class Gunhand(kit.Sheet):
    wounds: Annotated[int, kit.Number("Wounds", 0, 3), kit.Meter(3, good=False)] = 0
    shooting: Annotated[int, kit.Die("Shooting", sizes=(4, 6, 8, 10, 12))] = 6
    gun: Annotated[str, kit.Formula("Gun")] = "2d6"
    toughness: Annotated[int, kit.Number("Toughness", 2, 20)] = 5


@kit.record
class Street(kit.Conflict):
    characters: Mapping[str, Gunhand] = field(default_factory=dict)
    fired: tuple[kit.Who, ...] = ()

    def standing(self, *, party: bool) -> list[str]:
        return [who for who in self.side(party=party) if self.characters[who].wounds < 3]

    def acting(self) -> list[str]:
        order = self.standing(party=True) + self.standing(party=False)
        return ([who for who in order if who not in self.fired] or order)[:1]

    def out(self) -> list[str]:
        return [who for who, each in self.characters.items() if each.wounds >= 3]

    def ending(self) -> kit.Outcome | None:
        return "lose" if not self.standing(party=True) else None if self.standing(party=False) else "win"


def enemies(street: Street, given: kit.Given) -> list[str]:
    return street.standing(party=given["who"] not in street.side(party=True))


@kit.record
class Shoot(kit.Action[Street, Shot]):
    """Fire at a standing enemy. Each of your wounds makes it harder."""

    target: Annotated[kit.Target, kit.One("Target", enemies, required=True)] = ""

    def dice(self, state: Street) -> kit.Reading[Shot]:
        shooter = state.characters[self.who]
        return trait_roll(shooter.shooting, 4 + shooter.wounds, shooter.party)

    def resolve(self, state: Street, reading: Shot) -> kit.Step[Street]:
        fired = (self.who,) if self.who in state.fired else (*state.fired, self.who)
        hurt = Wounds(who=self.who, target=self.target, raised=reading is Shot.RAISE)
        return kit.Step(replace(state, fired=fired), then=None if reading is Shot.MISS else hurt)


@kit.record
class Wounds(kit.Throw[Street, int]):
    target: kit.Target
    raised: bool

    def dice(self, state: Street) -> kit.Reading[int]:
        gun = kit.Group("gun", state.characters[self.who].gun, explode=True)
        bonus = kit.Group("raise", [6] * self.raised, explode=True)
        return kit.Reading([gun, bonus], wounds, state.characters[self.target].toughness)

    def resolve(self, state: Street, reading: int) -> Street:
        return state.change(self.target, wounds=min(3, state.characters[self.target].wounds + reading))


class Standoff(kit.SimpleGame[Street]):
    name = "standoff"
    state = Street
    moves = (Shoot,)
    exchanges = (Wounds,)
    single_roll = kit.single_roll(trait_roll)
    example = """
        title = "Noon at the water tower"
        party = [{ name = "June", shooting = "d8", gun = "2d6+1", toughness = 6 }]
        foes = [{ name = "Cobb", shooting = "d6" }, { name = "Slate", shooting = "d4", gun = "2d8" }]
    """
