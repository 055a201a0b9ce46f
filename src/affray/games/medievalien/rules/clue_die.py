"""The Clue Die, which is read after its Conflict."""

from affray.games.medievalien.rulings import Result, Rulings


def finds_a_clue(face: int, rulings: Rulings) -> bool:
    """If it does not, a Seal breaks."""
    return rulings.finding_of(face) != "no_clue"


def may_reroll(result: Result, *, granted: bool = False) -> bool:
    """Once, however many things allow it."""
    return granted or result == "critical"
