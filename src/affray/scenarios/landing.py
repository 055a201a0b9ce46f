"""How a scenario lands on a table. Odds, previews and the campaign's log all go through `land`, so they agree.

An encounter is a scenario with a conflict and no party. It is completed from the table's own sheets, and then
enters as a whole scenario would: a game needs no code for encounters.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from pydantic import ValidationError

from affray import words
from affray.engine.position import Position
from affray.errors import BadFile, Malformed, Missing
from affray.kit.cast_moves import rewrite
from affray.kit.events import Event
from affray.kit.files import ScenarioFile, sentence
from affray.kit.params import read_items
from affray.kit.parts import in_old_order
from affray.kit.sheet_files import SheetKeys, entry_name, keys_of, sheet_table
from affray.scenarios.keys import Keys, is_encounter, tables_of, value_of, without

NO_PARTY = (
    "This is an encounter, which has no party of its own. Give it one with --campaign NAME or --party FILE "
    "(in Python, load it with party=), or bring it to a table where somebody has joined."
)


@dataclass(frozen=True)
class Landing:
    """`file` is the scenario as it entered, with all that the table supplied."""

    file: ScenarioFile
    position: Position[Any]
    events: tuple[Event, ...]


def land(table: Position[Any], keys: Keys, read: ScenarioFile | None = None) -> Landing:
    """Pydantic's own error says which keys do not suit this table. A whole scenario may be `read` already."""
    model = table.game.scenario
    if not is_encounter(keys):
        if value_of(keys, "coming"):
            raise Malformed("Only an encounter says who is coming. Take out that key, or else the party.")
        return _entered(table, read or model.model_validate(keys))
    if not party_of(table):
        try:
            file = model.model_validate(keys)  # foes on different sides can fight without one
        except ValidationError:
            raise Missing(NO_PARTY) from None
        return _entered(table, file)
    party, (foes, met) = coming(table, keys), _foes(table, keys)
    filled = {"party": [sheet_keys(table, name) for name in party], "coming": party}
    file = model.model_validate(without(keys, "foes", *filled) | filled | ({"foes": foes} if foes else {}))
    for name, place in met.items():
        foe: SheetKeys = vars(file)["foes"][place]
        table, _ = _rewritten(table, name, foe)
        foe.meet()
    for member in vars(file)["party"]:
        member.meet()
    return _entered(table, file)


def land_sheets(table: Position[Any], keys: Keys, spoken_of: Collection[str]) -> Landing:
    """Correct the party from a file. Of each sheet, only the keys that are `spoken_of` are the file's.

    Whoever is not at the table joins it, and nobody leaves.
    """
    model, newcomers = sheet_table(table.game.scenario, party=True), []
    events: list[Event] = []
    for sheet in tables_of(keys, "party"):
        name = called(table, value_of(sheet, "name"), party_of(table))
        if name is None:
            newcomers.append(sheet)
            continue
        with explained(name):
            table, told = _rewritten(
                table, name, model.model_validate(corrected(table, name, sheet, spoken_of))
            )
        events += told
    joined = land(table, {"game": keys["game"], "party": newcomers})
    return replace(joined, events=(*events, *joined.events))


def corrected(table: Position[Any], name: str, sheet: Keys, spoken_of: Iterable[str]) -> dict[str, Any]:
    """A party member's keys, with a file's for those `spoken_of`: "cp", or one entry as "attributes: Thews"."""
    model, keys = sheet_table(table.game.scenario, party=True), sheet_keys(table, name)
    given = {model.key(key) or key: value for key, value in sheet.items()}
    spoken = [each.partition(": ") for each in spoken_of]
    whole = [key for key, _, item in spoken if not item and key != "name"]
    for key, _, item in spoken:
        if item and key not in whole:
            entries, own = dict(keys.get(key, {})), entry_name(model, key, item)
            own = next(iter(words.matches(own, entries)), own)
            values = [value_of(given.get(key, {}), each) for each in (item, own)]
            entries[own] = next((value for value in values if value is not None), None)
            keys[key] = {each: value for each, value in entries.items() if value is not None}
    return without(keys, *whole) | {key: given[key] for key in whole if key in given}


@contextmanager
def explained(*within: str) -> Iterator[None]:
    """Pydantic's error as Affray's own."""
    try:
        yield
    except ValidationError as error:
        told = (f"{'.'.join(map(str, (*within, *each['loc'])))}: {sentence(each)}" for each in error.errors())
        raise BadFile([words.plain(problem.removeprefix(": ")) for problem in told]) from None


def sheet_keys(table: Position[Any], name: str) -> dict[str, Any]:
    return keys_of(table.game.scenario, name, table.state.characters[name])


def party_of(table: Position[Any]) -> list[str]:
    return [name for name, sheet in table.state.characters.items() if sheet.party]


def foes_at(table: Position[Any]) -> list[str]:
    """Those whom an encounter can name."""
    out = table.game.beaten(table.state)
    return [name for name, sheet in table.state.characters.items() if not sheet.party and name not in out]


def coming(table: Position[Any], keys: Keys) -> list[str]:
    """Who takes part, in the table's order."""
    party = party_of(table)
    typed = (words.name(name, "A name") for name in read_items(value_of(keys, "coming") or party, "coming"))
    chosen = {words.match(name, party, "party member", loose=True) for name in table.state.now_called(typed)}
    return [name for name in party if name in chosen]


def completed(table: Position[Any], keys: Keys) -> dict[str, Any]:
    """An encounter with the whole sheet of each foe whom the table has met, so that any of it can be changed."""
    foes, met = _foes(table, keys) if is_encounter(keys) else ([], {})
    return without(keys, "foes") | {"foes": foes} if met else dict(keys)


def _foes(table: Position[Any], keys: Keys) -> tuple[list[Any], dict[str, int]]:
    """A foe who is at the table is that foe, changed only by the keys that are given, and never hidden anew.

    A name that somebody has given up means a new foe.
    """
    foes, here, met = tables_of(keys, "foes"), foes_at(table), {}
    for place, foe in enumerate(foes):
        for name in words.matches(str(value_of(foe, "name")), here)[:1] if isinstance(foe, Mapping) else ():
            model = sheet_table(table.game.scenario, party=False)
            given = without(foe, "name", "hidden")
            foes[place] = without(sheet_keys(table, name), *(model.key(key) or key for key in given)) | given
            met[name] = place
    return foes, met


def called(table: Position[Any], written: object, among: Collection[str]) -> str | None:
    """Which of these characters goes, or once went, by a name."""
    same = (name for name in table.state.names_taken() if words.fold(name) == words.fold(str(written)))
    return next((name for name in table.state.now_called(same) if name in among), None)


def _rewritten(
    table: Position[Any], name: str, written: SheetKeys
) -> tuple[Position[Any], tuple[Event, ...]]:
    """Only the parts that differ are replaced, since a part may hold more than a file can say of it."""
    state, old = table.state, table.state.characters[name]
    as_it_is = type(written).model_validate(sheet_keys(table, name))
    was, now = (vars(each.over(old, state.rulings)) for each in (as_it_is, written))
    if not (parts := {key: part for key, part in now.items() if part != was[key]}):
        return table, ()
    step = rewrite(state, name, replace(old, **parts))
    return replace(table, state=step.state), step.events


def _entered(table: Position[Any], file: ScenarioFile) -> Landing:
    position, events = table.enter(file)
    ordered = in_old_order(table.state.characters, position.state.characters)
    return Landing(file, replace(position, state=replace(position.state, characters=ordered)), events)
