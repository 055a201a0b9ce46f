"""Correcting a table's party from a file: what it would change, and whom it may only have renamed."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from affray import words
from affray.engine.position import Position
from affray.errors import BadFile, Illegal
from affray.formats.documents import TABLE_SUFFIXES, read_bytes
from affray.scenarios.encounters import spoken_of
from affray.scenarios.keys import Keys, tables_of, value_of
from affray.scenarios.landing import called, corrected, land_sheets, party_of
from affray.scenarios.party import read_party
from affray.scenarios.preview import Change, sheet_changes
from affray.scenarios.reading import party_scenario, read_scenario
from affray.scenarios.scenario import Scenario, require_game


@dataclass(frozen=True)
class Update:
    changes: list[Change]
    remarks: list[str]
    renames: dict[str, str]
    """Each of the party whom the file leaves out, with the newcomer in it whose name is nearly theirs."""


def load_update(table: Position[Any], path: str) -> Scenario:
    file = Path(path)
    is_table = file.suffix.lower() in TABLE_SUFFIXES
    return loads_update(table, read_bytes(file), file.name) if is_table else read_scenario(path)


def loads_update(table: Position[Any], contents: str | bytes, source: str) -> Scenario:
    """A spreadsheet's party, with the table's own values where it has no column. So Name and CP are enough."""
    party, here = read_party(table.game, contents, source), party_of(table)

    def whole(sheet: dict[str, Any]) -> dict[str, Any]:
        name = called(table, sheet.get("name"), here)
        return corrected(table, name, sheet, party.columns.values()) if name else sheet

    sheets = [(line, whole(sheet)) for line, sheet in party.sheets]
    try:
        return party_scenario(table.game.name, replace(party, sheets=sheets))
    except BadFile as error:
        hints = [
            words.plain(
                f"{new} is read as someone new. If that is {old}, correct the file or rename {old} first."
            )
            for old, new in _renames(table, [sheet for _, sheet in sheets]).items()
        ]
        raise BadFile([*error.problems, *hints]) from None


def compare(table: Position[Any], party: Scenario) -> Update:
    """What correcting the table's party from this file would do."""
    require_game(party, table.game.name)
    if not (sheets := tables_of(party.data, "party")):
        raise Illegal(f"{party.source} has no party, so it corrects no sheet.")
    after = land_sheets(table, party.data, spoken_of(party)).position
    remarks = party.assumed.told(table.game, table.state.rulings, party.data)
    return Update(sheet_changes(table, after), remarks, _renames(table, sheets))


def is_correction(table: Position[Any], party: Scenario) -> bool:
    """Whether bringing this file would make a twin: it has no conflict, and one of its party is here."""
    keys, here = vars(party.file), {words.fold(name) for name in table.state.names_taken()}
    namesake = any(words.fold(sheet.name) in here for sheet in keys["party"])
    return not keys["conflict"] and (namesake or bool(_renames(table, tables_of(party.data, "party"))))


def _renames(table: Position[Any], sheets: list[Keys]) -> dict[str, str]:
    here = party_of(table)
    known = {str(name): called(table, name, here) for sheet in sheets if (name := value_of(sheet, "name"))}
    taken = {words.fold(name) for name in table.state.names_taken()}
    absent, renames = [name for name in here if name not in known.values()], {}
    for new in (name for name in known if words.fold(name) not in taken and "rename" in table.moves):
        longer = (old for old in absent if words.matches(old, [new], loose=True))
        near = [*words.matches(new, absent, loose=True), *longer, words.nearest(new, absent, cutoff=0.75)]
        if old := near[0]:
            renames[old] = new
            absent.remove(old)
    return renames
