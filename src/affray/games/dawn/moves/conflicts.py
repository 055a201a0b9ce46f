"""How a fight or a timed test begins and ends."""

from collections.abc import Collection
from dataclasses import replace

from affray import words
from affray.errors import Illegal
from affray.games.dawn.rules.conflicts import fight_outcome, timed_outcome
from affray.games.dawn.state import DawnTable, Fight, TimedTest
from affray.kit.events import Event
from affray.kit.moves import Exchange, Step
from affray.kit.state import Outcome


def settle(table: DawnTable) -> Step[DawnTable]:
    if table.live_fight:
        return _settle_fight(table)
    return _settle_timed(table, table.live_timed) if table.live_timed else Step(table)


def _settle_fight(table: DawnTable) -> Step[DawnTable]:
    if not table.side(party=True) or not table.side(party=False):
        return ended(table, "draw", "One side has left, so the fight is over.")
    outcome = fight_outcome(bool(table.standing(party=True)), bool(table.standing(party=False)))
    said = {
        "win": "The party wins the fight.",
        "lose": "The whole party is out, and the fight is lost.",
        "draw": "Both sides go out together, and the fight is a draw.",
    }
    return ended(table, outcome, said[outcome]) if outcome else Step(table)


def _settle_timed(table: DawnTable, timed: TimedTest) -> Step[DawnTable]:
    taker = table.characters.get(timed.who)
    if taker is None:
        return ended(table, "draw", "Nobody is left to take the timed test.")
    to_go = len(timed.tests) - timed.done
    outcome = timed_outcome(to_go, timed.beats, not taker.can_roll)
    if outcome == "win":
        return ended(
            table, "win", f"The timed test is won, with {words.count(timed.beats, 'beat')} to spare."
        )
    if outcome is None:
        return Step(table)
    cause = "Time runs out" if timed.beats <= 0 else f"{timed.who} is out"
    hint = "The GM may hand out CP and complications, with `gain` and `complicate`."
    return ended(table, "lose", f"{cause}, and the timed test is lost. {hint}")


def ended(table: DawnTable, outcome: Outcome, said: str) -> Step[DawnTable]:
    told = Event("end", said, data={"result": outcome})
    return Step(table.closed(outcome), (told,), others=_unless_an_attack)


def _unless_an_attack(exchange: Exchange[DawnTable]) -> Exchange[DawnTable] | None:
    """One that is not yet rolled ends with its fight."""
    return None if getattr(exchange, "takes_turn", False) else exchange


def require_peace(table: DawnTable) -> None:
    if table.in_conflict:
        raise Illegal("A conflict is under way. Finish it, or close it with `end`.")


def engage(table: DawnTable, names: Collection[str]) -> DawnTable:
    """The table with these, and nobody else, in the conflict."""
    sheets = {name: replace(sheet, engaged=name in names) for name, sheet in table.characters.items()}
    return replace(table, characters=sheets)


def start_fight(table: DawnTable, party: Collection[str], foes: Collection[str]) -> Step[DawnTable]:
    table = replace(engage(table, {*party, *foes}), fight=Fight(), timed=None)
    sides = (words.series(table.side(party=side)) for side in (True, False))
    title = {"title": f"A fight with {words.series(table.side(party=False))}"}
    return Step(table, (Event("scene", f"A fight begins: {' against '.join(sides)}.", data=title),))


def start_timed(table: DawnTable, timed: TimedTest, party: Collection[str] = ()) -> Step[DawnTable]:
    party = party or [name for name, sheet in table.characters.items() if sheet.party]
    said = (
        f"A timed test begins: {timed.who} has {words.count(timed.beats, 'beat')} "
        f"to pass {words.count(len(timed.tests), 'test')}."
    )
    begun = Event("scene", said, data={"title": f"A timed test for {timed.who}"})
    return Step(replace(engage(table, party), fight=None, timed=timed), (begun,))
