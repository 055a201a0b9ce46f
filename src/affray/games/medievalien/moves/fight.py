"""The course of a combat or the Final Showdown as the table hears it: its opening, Hits, rounds and end."""

from collections.abc import Sequence
from dataclasses import replace

from affray import words
from affray.errors import Illegal
from affray.games.medievalien.notation import XenoAttack, show_zone
from affray.games.medievalien.rules.hits import fight_outcome, hits_needed, struck
from affray.games.medievalien.rules.turns import acting, rolled_over, showdown_party
from affray.games.medievalien.rules.zones import disengaged
from affray.games.medievalien.rulings import Result
from affray.games.medievalien.sheet import Opponent
from affray.games.medievalien.state import Combat, Ground, KnightsTable, Surprise
from affray.kit.events import Event
from affray.kit.moves import Step
from affray.kit.rulings import leaned_on
from affray.kit.state import Outcome, with_sheet


def require_rounds(table: KnightsTable) -> None:
    if surprise := table.fight.surprise:
        first = "The knights must defend" if surprise.attack else "The GM must declare it, with `ambush`,"
        raise Illegal(f"A Surprise Attack is under way. {first} first.")


def require_turn(table: KnightsTable, who: str) -> None:
    """Only the Showdown holds the knights to their order."""
    require_rounds(table)
    if who not in table.fight.order:
        raise Illegal(f"{who} is not in this fight.")
    if table.fight.xeno and who != (due := acting(table)):
        raise Illegal(f"It is not {who}'s turn" + (f": {due} acts next. They may pass." if due else "."))


def strike(table: KnightsTable, who: str, target: str, result: Result) -> Step[KnightsTable]:
    after = struck(table, target, result)
    changes = after.changes_to(target, table)
    if target != table.fight.xeno:
        return Step(
            after, (Event("hit", f"{who} defeats {target}.", data={"tone": "good"}, changes=changes),)
        )
    scored = words.count(table.rulings.hits_for(result), "Hit")
    leaned = leaned_on(table.rulings, "critical_hits") if result == "critical" else ()
    events = (
        Event(
            "hit", f"{who} scores {scored}.", rulings=leaned, data={"tone": "good"}, actor=who, target=target
        ),
        Event(
            "hit",
            f"{target} has taken {after.xeno().hits} of {hits_needed(table)} Hits.",
            about=(target,),
            changes=changes,
        ),
    )
    return Step(after, events)


def reveal_attack(table: KnightsTable, name: str, attack: XenoAttack) -> KnightsTable:
    xeno = table.xeno(name)
    attacks = tuple(replace(each, revealed=True) if each == attack else each for each in xeno.attacks)
    return with_sheet(table, name, replace(xeno, attacks=attacks))


def describe_attack(attack: XenoAttack) -> str:
    reach = f"{attack.name}, at distance {words.series(map(str, attack.distances), 'or')}"
    return f"{reach}, which inflicts {attack.tag}" if attack.tag else reach


def _field(table: KnightsTable) -> tuple[Event, ...]:
    if len(table.zones) == 1 and not table.zones[0].tags:
        return ()
    return (Event("scene", f"Zones: {' | '.join(map(show_zone, table.zones))}."),)


def open_combat(
    table: KnightsTable, before: KnightsTable, foes: Sequence[str], order: Sequence[str] = ()
) -> Step[KnightsTable]:
    """`before` is the table without the field that was laid for this combat."""
    back_to = Ground(zones=before.zones, places=before.places)
    combat = Combat(order=tuple(order or table.hunters), foes=tuple(foes), back_to=back_to)
    title = f"Combat with {words.series(foes)}"
    begun = Event(
        "scene", f"{title}. One success defeats one opponent.", data={} if table.hunt else {"title": title}
    )
    return Step(replace(table, combat=combat, outcome=None), (begun, *_field(table)))


def open_showdown(
    table: KnightsTable,
    name: str,
    order: Sequence[str],
    servitors: Sequence[str] = (),
    *,
    surprise: bool = False,
    hits: int | None = None,
) -> Step[KnightsTable]:
    """Unless its `hits` are given, a Xeno starts with those of its hunt, or with none."""
    xeno = table.xeno(name)
    if hits is None:
        hunted = table.hunt.hits_taken if table.hunt and table.hunt.xeno == name else 0
        hits = min(hunted, table.rulings.hits_needed(len(order), xeno.lethality) - 1)
    ambush = Surprise(defenders=tuple(order)) if surprise else None
    combat = Combat(order=tuple(order), foes=(name, *servitors), xeno=name, surprise=ambush)
    table = with_sheet(table, name, replace(xeno, hits=hits))
    table = replace(table, combat=combat, outcome=None, spent=False, surprised=table.surprised or surprise)
    opening = f"Surprise Attack! {name} finds the knights first." if surprise else f"The knights face {name}."
    taken = f", and has taken {hits} already" if hits else ""
    terms = (
        f"It takes {hits_needed(table)} Hits{taken}. Every roll against it has {xeno.lethality} Disadvantages for "
        f"its Lethality and {words.count(table.clues, 'Advantage')} for the Clues."
    )
    title = {} if table.hunt else {"title": f"The Showdown with {name}"}
    events = (
        Event(
            "scene",
            f"{opening} The Final Showdown begins.",
            data=title,
        ),
        Event("scene", terms, about=(name,)),
        *_field(table),
        Event(
            "xeno", f"Its Basic Attack: {describe_attack(xeno.attacks[0]).removeprefix('Basic Attack, ')}."
        ),
    )
    return Step(reveal_attack(table, name, xeno.attacks[0]), events)


def close(table: KnightsTable, outcome: Outcome, said: str) -> Step[KnightsTable]:
    """End the fight or, with none on, the hunt. A hunt outlasts an ordinary combat and ends with its Showdown."""
    hunt = table.hunt if table.combat and not table.combat.xeno else None
    fallen = [
        name for name, sheet in table.characters.items() if isinstance(sheet, Opponent) and sheet.defeated
    ]
    characters = {name: sheet for name, sheet in disengaged(table).characters.items() if name not in fallen}
    ground = (table.combat and table.combat.back_to) or Ground(zones=table.zones, places={})
    places = {name: zone for name, zone in ground.places.items() if name in characters}
    closed = replace(table, characters=characters, zones=ground.zones, places=places, combat=None, hunt=hunt)
    closed = replace(closed, outcome=None if hunt else outcome)
    return Step(closed, (Event("scene", said) if hunt else Event("end", said, data={"result": outcome}),))


def side_has_left(table: KnightsTable) -> Step[KnightsTable]:
    return close(table, "draw", "One side has left, and the fight is over.")


def settle(table: KnightsTable) -> Step[KnightsTable]:
    events: tuple[Event, ...] = ()
    for consequence in (_end_of_fight, _end_of_hunt, _surprise_attack, _next_round):
        if step := consequence(table):
            table, events = step.state, events + step.events
    return Step(table, events)


def _end_of_fight(table: KnightsTable) -> Step[KnightsTable] | None:
    combat = table.combat
    if combat is None:
        return None
    if not (combat.order and combat.foes):
        return side_has_left(table)
    outcome = fight_outcome(table)
    if outcome == "win" and combat.xeno:
        slain = with_sheet(replace(table, spent=True), combat.xeno, replace(table.xeno(), defeated=True))
        return close(slain, "win", f"{combat.xeno} is brought down. The knights win.")
    if outcome == "win":
        return close(table, "win", "The last opponent is defeated. The knights win.")
    return close(table, "lose", "Every knight in the fight is KO. The knights lose.") if outcome else None


def _end_of_hunt(table: KnightsTable) -> Step[KnightsTable] | None:
    if table.hunt is None or table.combat:
        return None
    if not table.hunters or not table.quarry:
        return close(table, "draw", "One side is gone, and the hunt is over.")
    return None if table.standing_company else close(table, "lose", "Every knight is KO. The hunt is lost.")


def _surprise_attack(table: KnightsTable) -> Step[KnightsTable] | None:
    if table.combat:
        return None
    if table.seals_left:
        return Step(replace(table, surprised=False)) if table.surprised else None
    if table.surprised or not table.quarry or not table.standing_company:
        return None
    return open_showdown(table, table.quarry, showdown_party(table), surprise=True)


def _next_round(table: KnightsTable) -> Step[KnightsTable] | None:
    after = rolled_over(table)
    if after is table:
        return None
    if table.fight.surprise:
        return Step(after, (Event("scene", "The Surprise Attack is spent. Round 1."),))
    may_move = " The GM may move the Xeno." if table.fight.xeno and len(table.zones) > 1 else ""
    return Step(after, (Event("round", f"Round {after.fight.round}.{may_move}"),))
