"""A d20 fight with rolled initiative, critical hits and healing. It says how each side usually plays."""

from collections.abc import Iterator, Mapping
from dataclasses import field, replace
from enum import Enum
from typing import Annotated, Any

from affray import kit
from affray.errors import Illegal


@kit.record
class Creature(kit.Sheet):
    hp: Annotated[int, kit.Number("HP", 0, 500), kit.Meter("max_hp", good=True)] = 10
    max_hp: Annotated[int, kit.Number("Max HP", 1, 500)] = 10
    armour: Annotated[int, kit.Number("Armour", 0, 30)] = 12
    bonus: Annotated[int, kit.Number("Bonus", -5, 20)] = 3
    damage: Annotated[str, kit.Formula("Damage")] = "d6+1"
    speed: Annotated[int, kit.Number("Initiative bonus", -5, 10)] = 0
    spells: Annotated[int, kit.Number("Healing spells", 0, 9)] = 0


@kit.record
class Fight(kit.Conflict):
    characters: Mapping[str, Creature] = field(default_factory=dict)
    initiative: Mapping[kit.Who, int] = field(default_factory=dict)
    acted: tuple[kit.Who, ...] = ()

    def hp(self, who: str) -> int:
        return self.characters[who].hp

    def standing(self, *, party: bool) -> list[str]:
        return [who for who in self.side(party=party) if self.hp(who)]

    def acting(self) -> list[str]:
        """Whoever has yet to roll initiative, and then the highest who has not acted in this round."""
        up = self.standing(party=True) + self.standing(party=False)
        up.sort(key=lambda who: -self.initiative.get(who, 100))
        return ([who for who in up if who not in self.acted] or up)[:1]

    def after_turn(self, who: str) -> "Fight":
        return replace(self, acted=(who,) if who in self.acted else (*self.acted, who))

    def out(self) -> list[str]:
        return [who for who in self.characters if not self.hp(who)]

    def ending(self) -> kit.Outcome | None:
        return "lose" if not self.standing(party=True) else None if self.standing(party=False) else "win"

    def measures(self) -> dict[str, float]:
        party = [self.characters[who] for who in self.side(party=True)]
        return {"HP left": sum(each.hp for each in party), "Spells left": sum(each.spells for each in party)}


@kit.record
class Initiative(kit.Action[Fight, int]):
    """Roll for your place in the round."""

    @classmethod
    def allow(cls, state: Fight) -> None:
        super().allow(state)
        if state.acting()[0] in state.initiative:
            raise Illegal("Everyone has rolled initiative.")

    def dice(self, state: Fight) -> kit.Reading[int]:
        return kit.Reading([kit.Group("initiative", f"d20{state.characters[self.who].speed:+}")], sum)

    def resolve(self, state: Fight, reading: int) -> Fight:
        return replace(state, initiative={**state.initiative, self.who: reading})


def require_initiative(fight: Fight) -> None:
    if (who := fight.acting()[0]) not in fight.initiative:
        raise Illegal(f"{who} must roll initiative first.")


def enemies(fight: Fight, given: kit.Given) -> list[str]:
    return fight.standing(party=given["who"] not in fight.side(party=True))


def wounded_friends(fight: Fight, given: kit.Given) -> list[str]:
    friends = fight.side(party=given["who"] in fight.side(party=True))
    return [who for who in friends if fight.hp(who) < fight.characters[who].max_hp]


class Blow(Enum):
    MISS = 0
    HIT = 1
    CRITICAL = 2


def blow(faces: kit.Faces, needed: int) -> Blow:
    return Blow.CRITICAL if faces[0] == 20 else Blow.HIT if faces[0] >= max(2, needed) else Blow.MISS


@kit.record
class Attack(kit.Action[Fight, Blow]):
    """Attack a standing enemy. On a 20 the weapon's dice are thrown twice."""

    target: Annotated[kit.Target, kit.One("Target", enemies, required=True)] = ""

    @classmethod
    def allow(cls, state: Fight) -> None:
        super().allow(state)
        require_initiative(state)

    def dice(self, state: Fight) -> kit.Reading[Blow]:
        return kit.Reading(
            [20], blow, state.characters[self.target].armour - state.characters[self.who].bonus
        )

    def resolve(self, state: Fight, reading: Blow) -> kit.Step[Fight]:
        damage = Damage(who=self.who, target=self.target, critical=reading is Blow.CRITICAL)
        return kit.Step(state.after_turn(self.who), then=None if reading is Blow.MISS else damage)


@kit.record
class Damage(kit.Throw[Fight, int]):
    target: kit.Target
    critical: bool

    def dice(self, state: Fight) -> kit.Reading[int]:
        weapon = kit.Group("weapon", state.characters[self.who].damage)
        return kit.Reading([weapon, kit.Group("critical", weapon.dice * self.critical)], sum)

    def resolve(self, state: Fight, reading: int) -> Fight:
        return state.change(self.target, hp=max(0, state.hp(self.target) - max(0, reading)))


@kit.record
class Heal(kit.Action[Fight, int]):
    """Spend a spell to give a friend 2d8+3 HP, even one who is down."""

    tactic = "heal"
    target: Annotated[kit.Target, kit.One("Target", wounded_friends, required=True)] = ""

    @classmethod
    def allow(cls, state: Fight) -> None:
        super().allow(state)
        require_initiative(state)
        if not state.characters[who := state.acting()[0]].spells:
            raise Illegal(f"{who} has no spell left.")

    def dice(self, state: Fight) -> kit.Reading[int]:
        return kit.Reading([kit.Group("healing", "2d8+3")], sum)

    def resolve(self, state: Fight, reading: int) -> Fight:
        hp = min(state.characters[self.target].max_hp, state.hp(self.target) + reading)
        spells = max(0, state.characters[self.who].spells - 1)
        return state.change(self.target, hp=hp).change(self.who, spells=spells).after_turn(self.who)


def heroes(fight: Fight, who: str) -> Iterator[kit.Action[Fight, Any]]:
    """Heal a friend who is down, or else attack the foe with the fewest HP."""
    yield Initiative(who=who)
    for friend in fight.out():
        yield Heal(who=who, target=friend)
    yield Attack(who=who, target=min(fight.standing(party=False), key=fight.hp))


def monsters(fight: Fight, who: str) -> Iterator[kit.Action[Fight, Any]]:
    """Attack the hero with the fewest HP."""
    yield Initiative(who=who)
    yield Attack(who=who, target=min(fight.standing(party=True), key=fight.hp))


class Delve(kit.SimpleGame[Fight]):
    name = "delve"
    state = Fight
    moves = (Initiative, Attack, Heal)
    exchanges = (Damage,)
    tactics = (kit.Tactic("heal", "Spend spells on healing."),)
    party_play = heroes
    foe_play = monsters
    example = """
        title = "The toll bridge"
        tactics = "full"
        party = [
            { name = "Bryn", hp = 28, max_hp = 28, armour = 17, bonus = 5, damage = "2d6+3" },
            { name = "Odo", hp = 24, max_hp = 24, armour = 16, bonus = 4, damage = "d8+2", spells = 3 },
            { name = "Pike", hp = 20, max_hp = 20, armour = 14, bonus = 5, damage = "2d6+3", speed = 3 },
            { name = "Sel", hp = 16, max_hp = 16, armour = 12, bonus = 5, damage = "d10" },
        ]
        foes = [
            { name = "Troll", hp = 55, max_hp = 55, armour = 12, bonus = 6, damage = "2d8+4" },
            { name = "Brigand", hp = 16, max_hp = 16, armour = 13, bonus = 5, damage = "d12+3" },
            { name = "Hound", hp = 24, max_hp = 24, armour = 13, bonus = 5, damage = "2d6+2", speed = 2 },
        ]
    """
