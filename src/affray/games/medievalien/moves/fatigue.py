"""Telling the table of Fatigue, a KO and a tending."""

from dataclasses import replace

from affray import words
from affray.errors import Illegal
from affray.games.medievalien.rules.fatigue import tended, with_fatigue
from affray.games.medievalien.sheet import Knight
from affray.games.medievalien.state import KnightsTable
from affray.kit.events import Event
from affray.kit.moves import Step
from affray.kit.state import with_sheet


def require_standing(table: KnightsTable, who: str) -> Knight:
    knight = table.knight(who)
    if knight.ko:
        raise Illegal(f"{who} is KO, and can neither act nor react until someone tends them.")
    return knight


def mark_fatigue(table: KnightsTable, who: str, attribute: str, marks: int = 1) -> Step[KnightsTable]:
    marked = with_fatigue(table, who, attribute, marks)
    before, after = table.knight(who), marked.knight(who)
    falls = f"{attribute} falls from {before.ratings[attribute]} to {after.ratings[attribute]}"
    changes = marked.changes_to(who, table)
    events = [Event("fatigue", f"{who} marks {marks} Fatigue: {falls}.", changes=changes[:1])]
    if after.ko and not before.ko:
        said = f"{who} is KO, with a Hindrance, until someone tends them."
        events.append(Event("ko", said, data={"tone": "bad"}, changes=changes[1:]))
    return Step(marked, tuple(events))


def tend(table: KnightsTable, who: str, patient: str, rulings: tuple[str, ...] = ()) -> Step[KnightsTable]:
    knight = table.knight(patient)
    lifted = words.series(name for name, rating in knight.ratings.items() if not rating)
    said = f"{who} tends {patient}, who loses the Hindrance and has {lifted} at 1."
    if (combat := table.combat) and patient not in combat.tended:
        table = replace(table, combat=replace(combat, tended=(*combat.tended, patient)))
    return Step(
        with_sheet(table, patient, tended(knight)), (Event("tend", said, rulings=rulings, target=patient),)
    )
