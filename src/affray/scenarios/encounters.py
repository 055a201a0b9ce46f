"""Parting a scenario's opposition from its party, and putting either with another."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from affray import words
from affray.engine.position import Position
from affray.engine.saving import save
from affray.errors import Illegal
from affray.games import find_game
from affray.kit.sheet_files import sheet_table
from affray.scenarios.keys import Keys, tables_of, value_of, without
from affray.scenarios.landing import coming, party_of, sheet_keys
from affray.scenarios.scenario import Scenario, check, require_game


def party_keys(table: Position[Any]) -> dict[str, Any]:
    """A scenario with no conflict that gives this party as it stands, with its rulings and tactics."""
    game = table.game
    now, blank = (save(each)["state"] for each in (table, Position(game, game.state())))
    standing = {key: now[key] for key in ("tactics", *game.scenario.progress) if now[key] != blank[key]}
    rulings = {key: value for key, value in now["rulings"].items() if value != blank["rulings"][key]}
    party = [sheet_keys(table, name) for name in party_of(table)]
    return {"game": game.name, **standing, **({"rulings": rulings} if rulings else {}), "party": party}


def with_party(scenario: Scenario, party: Scenario, only: Sequence[str] | str = ()) -> Scenario:
    """A whole scenario with another's party in place of any of its own. Where both give a key, its own stands."""
    if party.game != scenario.game:
        raise Illegal(f"{party.source} is for {party.game}, and {scenario.source} is for {scenario.game}.")
    if party.columns and "rulings" not in party.data:  # A ruling can decide what a blank stands for.
        party = replace(party, data={**party.data, "rulings": scenario.data.get("rulings", {})})
    if party.is_encounter or not party_of(table := party.position):
        raise Illegal(f"{party.source} has no party. Give a file with [[party]] tables, or a spreadsheet.")
    theirs, own = party_keys(table), without(scenario.data, "party", "coming")
    present = coming(table, {"coming": only} if only else scenario.data)
    own |= opposition_of(scenario, table, present) if value_of(scenario.data, "party") else {}
    filled = {
        "rulings": theirs.get("rulings", {}) | own.get("rulings", {}),
        "party": [sheet_keys(table, name) for name in present],
    }
    whole = check(without(theirs, *own) | own | filled, scenario.source)
    return replace(whole, columns=party.columns, assumed=scenario.assumed.but_for_party(party.remarks))


def for_a_new_table(scenario: Scenario) -> Scenario:
    """With the rulings that its game begins a table with, unless it names those itself."""
    fresh = find_game(scenario.game).fresh_rulings.items()
    rulings = {f"rulings.{key}": value for key, value in fresh if key not in scenario.data.get("rulings", {})}
    return scenario.vary(rulings) if rulings else scenario


def spoken_of(party: Scenario) -> list[str]:
    """What a party's file has a say in: whatever has a column or, in TOML, any key that some sheet gives."""
    model = sheet_table(type(party.file), party=True)
    if party.columns:
        return [read_as for read_as in party.columns.values() if model.key(read_as.partition(":")[0])]
    given = [key for sheet in tables_of(party.data, "party") for key in sheet]
    return list(dict.fromkeys(filter(None, map(model.key, given))))


def opposition_of(scenario: Scenario, table: Position[Any], only: Sequence[str] | str = ()) -> dict[str, Any]:
    """The keys of an encounter with this scenario's opposition alone: no party, progress, rulings or tactics.

    Whatever names one of its party, as a task does, is handed to the table's own, in order; or `only` to these.
    """
    require_game(scenario, table.game.name)
    if scenario.is_encounter:
        return dict(scenario.data)
    theirs = ("party", "coming", "rulings", "tactics", *table.game.scenario.progress)
    own, others = scenario.position, [sheet_keys(table, name) for name in coming(table, {"coming": only})]
    here = {words.fold(sheet["name"]): sheet for sheet in others}
    heirs = {
        name: (sheet_keys(own, name), here.get(words.fold(name), others[place % len(others)]))
        for place, name in enumerate(party_of(own) if others else ())
    }
    return {
        key: [_handed(item, heirs) for item in tables_of(scenario.data, key)]
        if isinstance(value, list)
        else value
        for key, value in without(scenario.data, *theirs).items()
    }


def _handed(item: object, heirs: Mapping[str, tuple[Keys, Keys]]) -> object:
    """What only the first character's sheet had, such as a Trade, cannot go with it."""
    if not isinstance(item, Mapping) or not (who := words.matches(str(value_of(item, "who") or ""), heirs)):
        return item
    old, new = heirs[who[0]]
    lost = set(_names(old)) - set(_names(new))
    kept = {key: value for key, value in without(item, "who").items() if lost.isdisjoint(_names(value))}
    return {"who": new["name"], **kept}


def _names(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield words.fold(value)
    elif isinstance(value, (Mapping, list, tuple)):
        for item in (*value, *value.values()) if isinstance(value, Mapping) else value:
            yield from _names(item)
