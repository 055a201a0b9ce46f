"""The Surprise Attack: the GM declares an attack, and each knight rolls to defend."""

from dataclasses import dataclass, replace
from typing import Annotated

from affray.errors import Illegal
from affray.games.medievalien.moves.deed import Deed
from affray.games.medievalien.moves.fight import describe_attack, reveal_attack
from affray.games.medievalien.moves.pools import CLUE, Rolling, assisted_by
from affray.games.medievalien.moves.turns import FIGHTING_ATTRIBUTE, WHO_IS_NEXT, zone_options
from affray.games.medievalien.notation import XenoAttack, out_of_range, show_distances
from affray.games.medievalien.rules.pools import defends_against_xeno
from affray.games.medievalien.rules.turns import acting, to_act
from affray.games.medievalien.rules.zones import distance, moved, zone_of
from affray.games.medievalien.state import KnightsTable, Surprise
from affray.kit.events import Event
from affray.kit.moves import Move, Step
from affray.kit.params import Flag, Given, One
from affray.kit.prompts import Option
from affray.kit.references import Actor


def _surprise(table: KnightsTable) -> Surprise:
    if table.combat is None or table.combat.surprise is None:
        raise Illegal("There is no Surprise Attack. It comes when the last Seal breaks.")
    return table.combat.surprise


def _attack(table: KnightsTable, name: str) -> XenoAttack:
    attacks = table.xeno().attacks
    return next((attack for attack in attacks if attack.name == name), attacks[0])


def _lairs(table: KnightsTable, attack: XenoAttack) -> list[str]:
    """The Zones from which an attack reaches some knight, the Xeno's own first."""
    xeno = table.quarry
    zones = sorted((zone.name for zone in table.zones), key=lambda name: name != zone_of(table, xeno).name)
    return [
        zone
        for zone in zones
        if any(distance(moved(table, xeno, zone), xeno, name) in attack.distances for name in to_act(table))
    ]


def _first_that_reaches(table: KnightsTable, given: Given) -> str:
    attacks = table.xeno().attacks
    return next((attack for attack in attacks if _lairs(table, attack)), attacks[0]).name


def _attacks(table: KnightsTable, given: Given) -> list[Option]:
    return [
        Option(attack.name, hint=f"distance {show_distances(attack.distances)}", secret=not attack.revealed)
        for attack in table.xeno().attacks
    ]


def _lair(table: KnightsTable, given: Given) -> str:
    return next(iter(_lairs(table, _attack(table, given["attack"]))), zone_of(table, table.quarry).name)


@dataclass(frozen=True, kw_only=True)
class Ambush(Move[KnightsTable]):
    """Declare the attack with which the Xeno surprises the knights."""

    verb = "ambush"
    title = "Declare the Surprise Attack"

    attack: Annotated[str, One("Attack", _attacks, required=True, fill=_first_that_reaches)] = ""
    zone: Annotated[
        str, One("From", zone_options, noun="Zone", fill=_lair, when=lambda table, _: len(table.zones) > 1)
    ] = ""
    disadvantage: Annotated[
        bool | None,
        Flag("The knights defend with a Disadvantage", fill=lambda table, _: table.surprise_disadvantage),
    ] = None

    @classmethod
    def allow(cls, state: KnightsTable) -> None:
        if _surprise(state).attack:
            raise Illegal("The Surprise Attack is declared already. Now each knight must defend.")

    def __str__(self) -> str:
        return f"The Xeno makes its Surprise Attack{f' with {self.attack}' if self.attack else ''}"

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        xeno, attack = state.quarry, _attack(state, self.attack)
        table = moved(state, xeno, self.zone) if self.zone else state
        # On a field where nothing at all can reach, the Surprise Attack still has to happen.
        some_can = any(_lairs(table, each) for each in table.xeno().attacks)
        if some_can and zone_of(table, xeno).name not in _lairs(table, attack):
            who = acting(table)
            reason = out_of_range(attack.name, attack.distances, who, distance(table, xeno, who))
            raise Illegal(f"{reason} Choose another attack or Zone.")
        combat = replace(table.fight, surprise=replace(_surprise(table), attack=attack.name))
        table = replace(
            reveal_attack(table, xeno, attack), combat=combat, surprise_disadvantage=bool(self.disadvantage)
        )
        source = f" from {self.zone}" if self.zone else ""
        defence = "Each knight must defend" + (", with a Disadvantage." if self.disadvantage else ".")
        return Step(
            table, (Event("xeno", f"{xeno} strikes{source} with {describe_attack(attack)}. {defence}"),)
        )


@dataclass(frozen=True, kw_only=True)
class Defend(Rolling):
    """Defend against the Surprise Attack. It scores no Hit."""

    verb = "defend"
    title = "Defend"

    who: Annotated[Actor, WHO_IS_NEXT] = ""
    attribute: Annotated[str, FIGHTING_ATTRIBUTE] = ""
    clue: Annotated[bool, replace(CLUE, more=True)] = False

    @classmethod
    def allow(cls, state: KnightsTable) -> None:
        if not _surprise(state).attack:
            raise Illegal("The GM has yet to declare the Surprise Attack, with `ambush`.")

    def __str__(self) -> str:
        return f"{self.who} defends with {self.attribute}{assisted_by(self.helpers)}"

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        xeno, attack = state.quarry, _surprise(state).attack
        against = xeno if defends_against_xeno(state) else ""
        deed = Deed(size=0, purpose="defend", against=against, answered_by=xeno, attack=attack)
        terms = [(-state.surprise_disadvantage, "the ambush")]
        return self.attempt(state, deed, f"{self.who} defends against {attack}.", terms, ["defending"])
