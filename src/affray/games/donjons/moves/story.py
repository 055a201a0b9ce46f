"""A task's dice and result, as they are told."""

from collections.abc import Sequence

from affray import words
from affray.games.donjons.resolution_table import ResolutionTable, result_name
from affray.games.donjons.rules.task import MISFORTUNE, Terms, reading
from affray.games.donjons.rulings import Rulings
from affray.games.donjons.table_file import table_of
from affray.kit import Event, Faces
from affray.kit.full import Face, leaned_on


def dice_shown(faces: Faces, terms: Terms) -> tuple[Face, ...]:
    def shown(face: int) -> Face:
        if face >= terms.success_on:
            return Face(6, face, "counted", "Success")
        return Face(6, face, "bad", "Misfortune") if face == MISFORTUNE else Face(6, face)

    return tuple(map(shown, faces))


def explain(who: str, faces: Faces, terms: Terms, rulings: Rulings) -> tuple[Event, Event]:
    """The dice, and then their result."""
    table: ResolutionTable = table_of(rulings.table)
    successes, misfortunes = reading(faces, terms)
    result = table.result(successes, terms.level)
    counted = f"{words.count(successes, 'Success', 'Successes')} and {words.count(misfortunes, 'Misfortune')}"
    about = (who,) if who else ()
    rolled = Event(
        "roll",
        f"{who}{': ' if who else ''}{counted} on {terms}.",
        dice_shown(faces, terms),
        rulings=terms.rulings,
        about=about,
        data={"row": table.row(successes), "level": terms.level, "caption": counted},
    )
    verdict = "passes" if result in table.passing else "does not pass"
    told = Event(
        "outcome",
        f"{result_name(result)}: the task {verdict}, by {table.name}.",
        outcome=result,
        rulings=leaned_on(rulings, "table"),
        data={"tone": table.tone(result)},
    )
    return rolled, told


def explain_reroll(who: str, faces: Faces, places: Sequence[int], terms: Terms) -> Event:
    dice = tuple(
        Face(6, die.face, "replaced", "rerolled") if place in places else die
        for place, die in enumerate(dice_shown(faces, terms))
    )
    return Event(
        "reroll", f"The Trade rerolls {words.count(len(places), 'die', 'dice')}.", dice, about=(who,)
    )
