"""What the knights do on their turns, and how everyone moves between Zones."""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

from affray.errors import Illegal
from affray.games.medievalien.moves.deed import Deed
from affray.games.medievalien.moves.fatigue import require_standing
from affray.games.medievalien.moves.fight import require_rounds, require_turn
from affray.games.medievalien.moves.pools import (
    ATTRIBUTE,
    CLUE,
    WHO,
    Acting,
    Rolling,
    assisted_by,
    fighters,
    first_standing,
    strongest,
)
from affray.games.medievalien.notation import CHOKEPOINT, out_of_range, show_distance, show_distances
from affray.games.medievalien.rules.turns import acting, foes_left, turn_taken
from affray.games.medievalien.rules.zones import (
    chokepoint,
    distance,
    moved,
    rival,
    way_into_range,
    weapon_in_range,
    zone_of,
)
from affray.games.medievalien.state import KnightsTable
from affray.kit.events import Event
from affray.kit.moves import Move, OpenTo, Step
from affray.kit.params import Given, One, Some
from affray.kit.prompts import Option
from affray.kit.references import Actor, Target, Who


def _best_in_a_fight(table: KnightsTable, given: Given) -> str:
    knight = table.knight(given["who"])
    return strongest(knight, knight.fighting)


WHO_IS_NEXT = replace(WHO, options=fighters, noun="knight in this fight", fill=lambda table, _: acting(table))
FIGHTING_ATTRIBUTE = replace(ATTRIBUTE, fill=_best_in_a_fight)


def zone_options(table: KnightsTable, given: Given) -> list[Option]:
    return [Option(zone.name, hint=" ".join(zone.tags)) for zone in table.zones]


def _targets(table: KnightsTable, given: Given) -> list[Option]:
    several = len(table.zones) > 1
    return [
        Option(name, hint=show_distance(distance(table, given["who"], name)) if several else "")
        for name in foes_left(table)
    ]


def _weapons(table: KnightsTable, given: Given) -> list[Option]:
    arms = table.knight(given["who"]).arms
    return [Option(name, hint=f"distance {show_distances(reach)}") for name, reach in arms.items()]


def _weapon_to_hand(table: KnightsTable, given: Given) -> str:
    who = given["who"]
    arms = table.knight(who).arms
    return weapon_in_range(
        moved(table, who, given["zone"]) if given["zone"] else table, who, given["target"]
    ) or next(iter(arms))


def _require_one_on_one(table: KnightsTable, who: str, target: str, *, helped: bool) -> None:
    if holder := rival(table, who, target):
        raise Illegal(
            f"{chokepoint(table, holder, target)} is a {CHOKEPOINT}, where {holder} fights {target} one-on-one. "
            f"Pass, or have {holder} move."
        )
    if helped and (narrow := chokepoint(table, who, target)):
        raise Illegal(f"{narrow} is a {CHOKEPOINT}, so the fight is one-on-one. Leave out the helpers.")


@dataclass(frozen=True, kw_only=True)
class _Aiming(Acting):
    who: Annotated[Actor, WHO_IS_NEXT] = ""
    attribute: Annotated[str, FIGHTING_ATTRIBUTE] = ""
    target: Annotated[
        Target, One("Target", _targets, required=True, fill=lambda table, _: next(iter(foes_left(table)), ""))
    ] = ""
    zone: Annotated[
        str, One("Move first to", zone_options, noun="Zone", when=lambda table, _: len(table.zones) > 1)
    ] = ""
    weapon: Annotated[str, One("Weapon", _weapons, required=True, fill=_weapon_to_hand)] = ""


@dataclass(frozen=True, kw_only=True)
class Attack(Rolling, _Aiming):
    """Attack. A success defeats an ordinary opponent, or scores a Hit on the Xeno."""

    verb = "attack"
    title = "Attack"

    clue: Annotated[bool, replace(CLUE, more=True)] = False

    @classmethod
    def allow(cls, state: KnightsTable) -> None:
        require_rounds(state)

    def __str__(self) -> str:
        return f"{self.who} attacks with {self.attribute}{assisted_by(self.helpers)}"

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        require_standing(state, self.who)
        require_turn(state, self.who)
        table = moved(state, self.who, self.zone) if self.zone else state
        reach, apart = table.knight(self.who).arms[self.weapon], distance(table, self.who, self.target)
        if apart not in reach:
            other = weapon_in_range(table, self.who, self.target)
            zone = way_into_range(table, self.who, self.target)
            moving = f"Move to {zone} first, as part of this attack." if zone else "No Zone has it in range."
            fix = f"Use {other}." if other else moving
            raise Illegal(f"{out_of_range(self.weapon, reach, self.target, apart)} {fix}")
        _require_one_on_one(table, self.who, self.target, helped=bool(self.helpers))
        xeno = table.fight.xeno
        deed = Deed(
            size=0,
            purpose="attack",
            target=self.target,
            against=xeno if self.target == xeno else "",
            answered_by=xeno,
        )
        going = f" moves to {self.zone} and" if table is not state else ""
        armed = f" with {self.weapon}" if table.knight(self.who).weapons else ""
        return self.attempt(table, deed, f"{self.who}{going} attacks {self.target}{armed}.")


@dataclass(frozen=True, kw_only=True)
class Pass(Move[KnightsTable]):
    """Let a knight's turn go by."""

    verb = "pass"
    title = "Pass"
    open_to: ClassVar[OpenTo] = "actor"

    who: Annotated[Actor, WHO_IS_NEXT] = ""

    @classmethod
    def allow(cls, state: KnightsTable) -> None:
        require_rounds(state)

    def __str__(self) -> str:
        return f"{self.who} passes"

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        require_standing(state, self.who)
        require_turn(state, self.who)
        return Step(turn_taken(state, self.who), (Event("action", f"{self}."),))


def _movers(table: KnightsTable, given: Given) -> list[Option]:
    names = [*table.standing_company, *(foes_left(table) if table.combat else ())]
    return [Option(name, hint=zone_of(table, name).name) for name in names]


def _other_zones(table: KnightsTable, given: Given) -> list[Option]:
    return [
        option for option in zone_options(table, given) if option.value != zone_of(table, given["who"]).name
    ]


def _next_to_move(table: KnightsTable, given: Given) -> str:
    return acting(table) if table.combat else first_standing(table, given)


@dataclass(frozen=True, kw_only=True)
class ChangeZone(Move[KnightsTable]):
    """Move to another Zone. It takes no turn, but the Xeno moves only between rounds."""

    verb = "move"
    title = "Change Zone"
    open_to: ClassVar[OpenTo] = "actor"

    who: Annotated[Actor, One("Who", _movers, noun="character", required=True, fill=_next_to_move)] = ""
    zone: Annotated[str, One("To", _other_zones, noun="Zone", required=True)] = ""

    @classmethod
    def allow(cls, state: KnightsTable) -> None:
        if len(state.zones) == 1:
            raise Illegal("The field is one Zone. The GM can divide it with `zones`.")
        if not _movers(state, {}):
            raise Illegal("There is nobody who can move.")

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        if state.combat and self.who == state.combat.xeno and state.combat.acted:
            raise Illegal(f"{self.who} moves only after a full round, and {acting(state)} has yet to act.")
        return Step(
            moved(state, self.who, self.zone),
            (Event("move", f"{self.who} moves to {self.zone}.", target=self.who),),
        )


@dataclass(frozen=True, kw_only=True)
class SetOrder(Move[KnightsTable]):
    """Set the order in which the knights act, before a round. Those left out follow as they were."""

    verb = "order"
    title = "Set the order"
    group = "scene"
    open_to = "players"

    order: Annotated[
        tuple[Who, ...],
        Some("First to last", lambda table, _: table.fight.order, noun="knight", required=True),
    ]

    @classmethod
    def allow(cls, state: KnightsTable) -> None:
        if len(state.fight.order) < 2:
            raise Illegal("One knight alone needs no order.")
        if state.fight.acted:
            raise Illegal("The round has begun. Set the order before the next one.")

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        order = tuple(dict.fromkeys((*self.order, *state.fight.order)))
        numbered = ", ".join(f"{place}. {name}" for place, name in enumerate(order, 1))
        said = Event("scene", f"The knights act in this order: {numbered}.")
        return Step(replace(state, combat=replace(state.fight, order=order)), (said,))
