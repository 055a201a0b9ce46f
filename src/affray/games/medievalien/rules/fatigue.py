"""Fatigue and its Tags, going KO, and being tended."""

from dataclasses import replace

from affray import limits, words
from affray.errors import Illegal
from affray.games.medievalien.sheet import Knight, Tag
from affray.games.medievalien.state import Table
from affray.kit.events import Event
from affray.kit.game import with_sheet
from affray.kit.moves import Step


def require_standing(table: Table, who: str) -> Knight:
    knight = table.knight(who)
    if knight.ko:
        raise Illegal(f"{who} is KO, and can neither act nor react until someone tends them.")
    return knight


def safest_attribute(knight: Knight) -> str:
    """Where a cost hurts least in a fight: never on a 1, and away from the Attributes that they fight best with."""
    ratings, fighting = knight.ratings, knight.fighting
    return min(ratings, key=lambda name: (ratings[name] <= 1, name in fighting, ratings[name]))


def fatigued(knight: Knight, attribute: str) -> Knight:
    marked = min(knight.fatigue.get(attribute, 0) + 1, knight.attributes[attribute])
    return replace(knight, fatigue={**knight.fatigue, attribute: marked})


def mark_fatigue(table: Table, who: str, attribute: str) -> Step[Table]:
    before = table.knight(who)
    after = fatigued(before, attribute)
    falls = f"{attribute} falls from {before.ratings[attribute]} to {after.ratings[attribute]}"
    events = [Event("fatigue", f"{who} marks 1 Fatigue: {falls}.")]
    if after.ko and not before.ko:
        events.append(
            Event("ko", f"{who} is KO, with a Hindrance, until someone tends them.", data={"tone": "bad"})
        )
    return Step(with_sheet(table, who, after), tuple(events))


def tagged(knight: Knight, tag: Tag) -> Knight:
    if tag in knight.tags:
        return knight
    return replace(knight, tags=(*knight.tags, tag)[-limits.ITEMS :])


def rested(knight: Knight) -> Knight:
    """Back to full ratings, with no Fatigue Tags."""
    kept = tuple(tag for tag in knight.tags if not tag.attribute)
    return replace(knight, fatigue=dict.fromkeys(knight.attributes, 0), tags=kept)


def tended(knight: Knight) -> Knight:
    marks = {name: min(knight.fatigue.get(name, 0), full - 1) for name, full in knight.attributes.items()}
    return replace(knight, fatigue=marks)


def tend(table: Table, who: str, patient: str, rulings: tuple[str, ...] = ()) -> Step[Table]:
    knight = table.knight(patient)
    lifted = words.series(name for name, rating in knight.ratings.items() if not rating)
    said = f"{who} tends {patient}, who loses the Hindrance and has {lifted} at 1."
    return Step(with_sheet(table, patient, tended(knight)), (Event("tend", said, rulings=rulings),))
