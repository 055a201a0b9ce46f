"""A conflict as the solvers read it: what holds throughout, and the numbers that play changes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

from affray.games.dragons.moves.sourced import usual_way
from affray.games.dragons.rules.conflict import standing
from affray.games.dragons.rules.initiative import energies, initiative
from affray.games.dragons.rulings import Rulings
from affray.games.dragons.sheet import Modifier
from affray.games.dragons.state import Conflict, DragonsTable
from affray.games.dragons.tactics import ATTACKS, STATS, Play, may_cast, usual_terms


class Numbers(NamedTuple):
    """The terms of one deed against one target. `lead` is the actor's Technique less the other."""

    lead: int = 0
    effect: int = 0
    cost: int = 0
    need: int = 1


@dataclass(frozen=True)
class Lineup:
    """`sides` is in the order that breaks ties, and `numbers` has each (deed, actor, target) that can be tried."""

    rulings: Rulings
    tactics: tuple[str, ...]
    party_side: str
    sides: Mapping[str, str]
    numbers: Mapping[tuple[str, str, str], Numbers]
    buffing: bool

    def covers(self, later: "Lineup") -> bool:
        """Whether that is this one, perhaps with some gone."""
        return (
            (later.rulings, later.tactics, later.party_side) == (self.rulings, self.tactics, self.party_side)
            and list(later.sides.items()) == [each for each in self.sides.items() if each[0] in later.sides]
            and later.numbers
            == {aim: each for aim, each in self.numbers.items() if {*aim[1:]} <= {*later.sides}}
        )


@dataclass(frozen=True)
class Snapshot:
    """`gains` is what Buffs and Debuffs of the tactic's kind add to each stat of each dragon."""

    table: DragonsTable
    name: str
    lineup: Lineup
    energy: Mapping[str, int]
    gains: Mapping[str, Mapping[str, int]]
    actor: str

    @property
    def conflict(self) -> Conflict:
        return self.table.conflicts[self.name]


def ignored(conflict: Conflict) -> tuple[str, ...]:
    held = (conflict.situation, *(part.buffs for part in conflict.participants.values()))
    short = any(modifier.actions_left is not None for group in held for modifier in group.values())
    found = {
        "the way that short buffs and debuffs will wear off": short,
        "the GM's ruling on the next action": conflict.judgement is not None,
    }
    return tuple(text for text, holds in found.items() if holds)


def casters(table: DragonsTable, conflict: Conflict) -> list[str]:
    return [who for who in standing(conflict) if may_cast(table, who)]


def snapshot_of(table: DragonsTable, buffing: bool | None = None) -> Snapshot:
    """The oldest conflict. Unless somebody is `buffing`, buffs are modifiers like any other."""
    name, conflict = next(iter(table.conflicts.items()))
    energy = energies(table, conflict)
    sides = {who: conflict.participants[who].side for who in energy}
    casting = casters(table, conflict)
    buffing = bool(casting) if buffing is None else buffing
    gains = {stat: dict.fromkeys(energy, 0) for stat in STATS}
    bare = _without_gains(conflict, gains) if buffing else conflict
    opposed = (*ATTACKS, "escape") if "escape" in table.tactics else ATTACKS
    aims = [aim for aim in product(opposed, sides, sides) if sides[aim[1]] != sides[aim[2]]]
    numbers = {}
    for deed, who, target in (*aims, *product(STATS, casting, sides)):
        terms = usual_terms(table, bare, who, Play(deed, target, 1))
        # While Technique cannot change only the advantage matters, and like match-ups then compare equal.
        lead = terms.technique - terms.vs if buffing else table.rulings.advantage(terms.technique, terms.vs)
        numbers[deed, who, target] = Numbers(lead, terms.effect, terms.cost, terms.need)
    lineup = Lineup(table.rulings, table.tactics, conflict.party_side, sides, numbers, buffing)
    return Snapshot(table, name, lineup, energy, gains, initiative(table, conflict))


def _without_gains(conflict: Conflict, gains: dict[str, dict[str, int]]) -> Conflict:
    participants = dict(conflict.participants)
    for who, part in conflict.participants.items():
        kept = {}
        for name, buff in part.buffs.items():
            general = Modifier(stat=buff.stat, amount=buff.amount, on=usual_way(buff.stat))
            if buff == general and who in gains.get(buff.stat, ()):
                gains[buff.stat][who] += buff.amount
            else:
                kept[name] = buff
        participants[who] = replace(part, buffs=kept)
    return replace(conflict, participants=participants)
