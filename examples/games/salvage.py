"""A crew strips a wreck before the tide turns. Three groups of d6 and a push, after Year Zero games."""

from collections.abc import Mapping
from dataclasses import field, replace
from typing import Annotated, NamedTuple

from affray import kit


class Marks(NamedTuple):
    sixes: int
    ones: int


class Haul(NamedTuple):
    successes: int
    base_banes: int
    gear_banes: int


def marks(face: int) -> Marks:
    return Marks(face == 6, face == 1)


def six(face: int) -> bool:
    return face == 6


def haul(groups: tuple[Marks, int, Marks]) -> Haul:
    base, skill, gear = groups
    return Haul(base.sixes + skill + gear.sixes, base.ones, gear.ones)


def groups(base: int, skill: int, gear: int) -> list[kit.Group]:
    return [
        kit.Group("base", [6] * base, score=marks),
        kit.Group("skill", [6] * skill, score=six),
        kit.Group("gear", [6] * gear, score=marks),
    ]


def pool(
    base: Annotated[int, kit.Number("Base dice", 1, 10)] = 3,
    skill: Annotated[int, kit.Number("Skill dice", 0, 10)] = 2,
    gear: Annotated[int, kit.Number("Gear dice", 0, 10)] = 1,
) -> kit.Reading[Haul]:
    return kit.Reading(groups(base, skill, gear), haul)


@kit.record
class Diver(kit.Sheet):
    strength: Annotated[int, kit.Number("Strength", 0, 6), kit.Meter(6, good=True)] = 3
    skill: Annotated[int, kit.Number("Skill", 0, 5)] = 1
    gear: Annotated[int, kit.Number("Gear", 0, 3)] = 1


@kit.record
class Wreck(kit.Conflict):
    characters: Mapping[str, Diver] = field(default_factory=dict)
    needed: Annotated[int, kit.Number("Finds needed", 1, 20)] = 5
    tide: Annotated[int, kit.Number("Dives before the tide", 1, 10)] = 3
    finds: Annotated[int, kit.Meter("needed")] = 0
    dives: Annotated[int, kit.Meter("tide")] = 0

    def acting(self) -> list[str]:
        return [who for who in self.side(party=True) if self.characters[who].strength]

    def out(self) -> list[str]:
        return [who for who in self.side(party=True) if not self.characters[who].strength]

    def ending(self) -> kit.Outcome | None:
        if self.finds >= self.needed:
            return "win"
        return "lose" if self.dives >= self.tide or not self.acting() else None

    def found(self, successes: int) -> "Wreck":
        return replace(self, finds=min(self.needed, self.finds + successes))


class First(NamedTuple):
    """A push needs more of the first throw than its Haul: how many dice of each group stay on the table."""

    base: Marks
    skill: int
    gear: Marks

    def __str__(self) -> str:
        successes = haul(self).successes
        return "1 success" if successes == 1 else f"{successes} successes"


@kit.record
class Dive(kit.Action[Wreck, First]):
    """Roll Strength, Skill and Gear. Each 6 is a find."""

    def dice(self, state: Wreck) -> kit.Reading[First]:
        diver = state.characters[self.who]
        return kit.Reading(groups(diver.strength, diver.skill, diver.gear), First._make)

    def resolve(self, state: Wreck, reading: First) -> kit.Step[Wreck]:
        after = replace(state, dives=state.dives + 1).found(haul(reading).successes)
        return kit.Step(
            after, then=None if after.finds >= after.needed else Dare(who=self.who, first=reading)
        )


@kit.record
class Dare(kit.Decision[Wreck]):
    """Push the roll? All but the 6s and the banes are thrown again, and then each bane costs a point."""

    first: First

    def options(self, state: Wreck) -> list[str]:
        last_chance = state.dives >= state.tide
        return ["push", "keep"] if last_chance or not self.first.base.ones else ["keep", "push"]

    def resolve(self, state: Wreck, pick: str) -> kit.Step[Wreck]:
        return kit.Step(state, then=Push(who=self.who, first=self.first) if pick == "push" else None)


@kit.record
class Push(kit.Throw[Wreck, Haul]):
    first: First

    def dice(self, state: Wreck) -> kit.Reading[Haul]:
        diver, (base, skill, gear) = state.characters[self.who], self.first
        return pool(diver.strength - sum(base), diver.skill - skill, diver.gear - sum(gear))

    def resolve(self, state: Wreck, reading: Haul) -> Wreck:
        diver = state.characters[self.who]
        strength = max(0, diver.strength - self.first.base.ones - reading.base_banes)
        gear = max(0, diver.gear - self.first.gear.ones - reading.gear_banes)
        return state.change(self.who, strength=strength, gear=gear).found(reading.successes)


class Salvage(kit.SimpleGame[Wreck]):
    name = "salvage"
    state = Wreck
    moves = (Dive,)
    exchanges = (Dare, Push)
    foes = False
    single_roll = kit.single_roll(pool)
    example = """
        title = "The ferry on the sandbar"
        needed = 4
        tide = 3
        party = [{ name = "Marl", strength = 3, skill = 2, gear = 1 }]
    """
