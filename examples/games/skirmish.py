"""Two sides trade blows: a d20 to hit, and then a die of damage."""

from collections.abc import Mapping
from dataclasses import field, replace
from typing import Annotated

from affray import kit


@kit.record
class Fighter(kit.Sheet):
    hp: Annotated[int, kit.Number("HP", 0, 200)] = 10
    armour: Annotated[int, kit.Number("Armour", 0, 30)] = 12
    bonus: Annotated[int, kit.Number("Bonus", -10, 20)] = 2
    damage: Annotated[int, kit.Die("Damage")] = 6


@kit.record
class Fight(kit.Conflict):
    characters: Mapping[str, Fighter] = field(default_factory=dict)
    line: tuple[kit.Who, ...] = ()
    turn: int = 0

    def standing(self, *, party: bool) -> list[str]:
        return [name for name in self.side(party=party) if self.characters[name].hp]

    def order(self) -> list[str]:
        """The line as it last stood, and then any newcomers."""
        present = self.side(party=True) + self.side(party=False)
        return [name for name in dict.fromkeys((*self.line, *present)) if name in present]

    def acting(self) -> list[str]:
        order = self.order()
        return [name for name in order[self.turn :] + order if self.characters[name].hp][:1]

    def out(self) -> list[str]:
        return [name for name in self.order() if not self.characters[name].hp]

    def ending(self) -> kit.Outcome | None:
        return "lose" if not self.standing(party=True) else None if self.standing(party=False) else "win"


def enemies(fight: Fight, given: kit.Given) -> list[str]:
    return fight.standing(party=given["who"] not in fight.side(party=True))


def hits(faces: kit.Faces, needed: int) -> bool:
    return faces[0] == 20 or faces[0] >= max(needed, 2)


def to_hit(
    bonus: Annotated[int, kit.Number("Bonus", -10, 20)] = 2,
    armour: Annotated[int, kit.Number("Armour", 0, 30)] = 12,
) -> kit.Reading[bool]:
    return kit.Reading([20], hits, armour - bonus)


@kit.record
class Damage(kit.Throw[Fight, int]):
    target: kit.Target
    extra: int

    def dice(self, state: Fight) -> kit.Reading[int]:
        return kit.Reading([kit.Group("weapon", f"d{state.characters[self.who].damage}+{self.extra}")], sum)

    def resolve(self, state: Fight, reading: int) -> Fight:
        return state.change(self.target, hp=max(0, state.characters[self.target].hp - reading))


@kit.record
class Strike(kit.Action[Fight, bool]):
    """Attack a standing enemy."""

    target: Annotated[kit.Target, kit.One("Target", enemies, required=True)] = ""
    lunge: Annotated[bool, kit.Flag("Lunge: -4 to hit, +3 damage")] = False

    def dice(self, state: Fight) -> kit.Reading[bool]:
        bonus = state.characters[self.who].bonus - (4 if self.lunge else 0)
        return to_hit(bonus, state.characters[self.target].armour)

    def resolve(self, state: Fight, reading: bool) -> kit.Step[Fight]:
        wound = Damage(who=self.who, target=self.target, extra=3 if self.lunge else 0) if reading else None
        line = tuple(state.order())
        return kit.Step(replace(state, line=line, turn=(line.index(self.who) + 1) % len(line)), then=wound)


class Skirmish(kit.SimpleGame[Fight]):
    name = "skirmish"
    state = Fight
    moves = (Strike,)
    exchanges = (Damage,)
    single_roll = kit.single_roll(to_hit)
    example = """
        title = "Two against an ogre"
        party = [
            { name = "Hale", hp = 11, armour = 15, bonus = 4, damage = "d8" },
            { name = "Ivy", hp = 7, armour = 12, bonus = 6, damage = "d6" },
        ]
        foes = [{ name = "Ogre", hp = 24, armour = 11, bonus = 5, damage = "d10" }]
    """
