"""A list of tasks, which is won when every one passes."""

from dataclasses import replace

from affray.games.donjons.state import Table
from affray.kit.events import Event
from affray.kit.game import Outcome
from affray.kit.moves import Step


def settle(table: Table) -> Step[Table]:
    """Close the list after its last task. One that fails does not stop the rest from being tried."""
    tasks = table.conflict
    if tasks is None or tasks.to_go or tasks.outcome == "draw":
        return Step(table)
    passed = sum(done.passed for done in tasks.done)
    outcome: Outcome = "draw" if not tasks.done else "win" if passed == len(tasks.done) else "lose"
    if outcome == tasks.outcome:
        return Step(table)
    verdict = {"win": "The party is through", "lose": "The party falls short", "draw": "The list is empty"}
    ended = Event(
        "end", f"{verdict[outcome]}: {passed} of {len(tasks.done)} passed.", data={"result": outcome}
    )
    return Step(replace(table, conflict=replace(tasks, outcome=outcome)), (ended,))
