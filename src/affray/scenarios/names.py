"""An encounter that was written earlier, in the names that the table now uses."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from affray import words
from affray.games import find_game
from affray.kit.references import Place, rewritten_keys
from affray.kit.sheet_files import sheet_table
from affray.kit.state import State
from affray.scenarios.keys import Keys


def in_todays_names(keys: Keys, state: State) -> dict[str, Any]:
    """Keys that are `spelt_out`, with each character and trait that has been renamed since as it is called now.

    Whoever has left the party is no longer coming.
    """
    party = [name for name, sheet in state.characters.items() if sheet.party]
    names = [foe["name"] for foe in keys.get("foes", ())]
    successors = _successors(state)
    # A foe is never one of the party, whatever they have been called since.
    foes = {words.fold(name): name for name in names if successors.get(words.fold(name)) in party}
    clashing = [name for name in names if words.matches(name, party)]
    now = _called(keys, state, successors | foes | _numbered(clashing, [*state.names_taken(), *names]))
    named = (successors.get(words.fold(name), name) for name in now.pop("coming", ()))
    coming = [each for name in named for each in words.matches(name, party, loose=True)]
    return now | {"coming": coming} if coming else now


def with_new_foes_numbered(keys: Keys, state: State) -> dict[str, Any]:
    """A foe who is written today under somebody's former name is another, and must not follow that rename."""
    former, names = _successors(state), [foe["name"] for foe in keys.get("foes", ())]
    again = [name for name in names if words.fold(name) in former]
    return _called(keys, State(), _numbered(again, [*state.names_taken(), *names]))


def _numbered(names: Iterable[str], taken: Sequence[str]) -> dict[str, str]:
    fresh: dict[str, str] = {}
    for name in names:
        fresh[words.fold(name)] = words.fresh_name(name, [*taken, *fresh.values()])
    return fresh


def _successors(state: State) -> dict[str, str]:
    return {
        words.fold(old): name
        for name, sheet in state.characters.items()
        for old in sheet.former
        if not words.matches(old, state.characters)
    }


def _called(keys: Keys, state: State, names: Mapping[str, str]) -> dict[str, Any]:
    def character(name: str) -> str:
        return names.get(words.fold(name), name)

    def called(text: str, place: Place) -> str:
        if place.meaning == "character":
            return character(text)
        owners = words.matches(character(place.owner), state.characters) if place.meaning == "trait" else ()
        renamed = state.characters[owners[0]].former_traits if owners else {}
        return next((renamed[old] for old in words.matches(text, renamed)), text)

    file = find_game(keys["game"]).scenario
    now = rewritten_keys(file, {key: value for key, value in keys.items() if key != "foes"}, called)
    if foes := keys.get("foes"):
        sheet = sheet_table(file, party=False)
        now["foes"] = [
            rewritten_keys(sheet, foe, called, foe["name"]) | {"name": character(foe["name"])} for foe in foes
        ]
    return dict(keys) | now
