"""Telling the table that a Seal breaks, or that all are mended."""

from dataclasses import replace

from affray.games.medievalien.rules.hunt import last_hunt_won
from affray.games.medievalien.rules.seals import broken
from affray.games.medievalien.state import KnightsTable
from affray.kit.events import Event
from affray.kit.moves import Step
from affray.kit.rulings import leaned_on


def break_seal(table: KnightsTable) -> Step[KnightsTable]:
    if not table.seals_left:
        return Step(table, (Event("seal", "Every Seal is broken already."),))
    left = broken(table.seals_left)
    table = replace(table, seals_broken=table.rulings.seals - left)
    said = f"A Seal breaks: {left} of {table.rulings.seals} left." if left else "The last Seal breaks."
    events = [Event("seal", said, rulings=leaned_on(table.rulings, "seals"), data={"tone": "bad"})]
    if not left and not table.quarry:
        events.append(Event("seal", "Write the Xeno with `xeno`, and it attacks at once.", secret=True))
    return Step(table, tuple(events))


def new_hunt(table: KnightsTable, *, afresh: bool) -> Step[KnightsTable]:
    """From here on the Clues and Seals are the next Xeno's, whether they start `afresh` or as they stand."""
    table = replace(table, spent=False) if table.spent or last_hunt_won(table) else table
    if not afresh:
        return Step(table)
    fresh = replace(table, seals_broken=0, surprised=False, clues=0, liber=(), unwritten=0)
    return Step(
        fresh, (Event("scene", "A new hunt: the Seals are whole, and the Liber Monstrorum turns a page."),)
    )
