"""What a game's examples say of its form: which fields are usual, and what a new encounter or a new foe starts as."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any

from affray.engine.position import Position
from affray.errors import AffrayError
from affray.games import scenario_texts
from affray.kit.sheet_files import sheet_table
from affray.scenarios.keys import Keys, without
from affray.scenarios.landing import foes_at, party_of, sheet_keys
from affray.scenarios.outline import Field, outline, record_of, spelt_out
from affray.scenarios.reading import loads
from affray.scenarios.scenario import Scenario, check

_ALWAYS_USUAL = ("title", "conflict", "hidden")

Records = Mapping[object, Sequence[Keys]]
"""For each kind of conflict, the examples' tables at one place in the file."""


class Starters:
    """For one table, which may be a blank one."""

    def __init__(self, table: Position[Any]) -> None:
        self._table, self._model = table, table.game.scenario
        self._fields = outline(self._model)
        conflict = next(field for field in self._fields if field.key == "conflict")
        self._kinds: Sequence[object] = conflict.options or (True,)

    def form(self) -> list[dict[str, Any]]:
        """A field is `usual` in the kinds of conflict whose examples use it. A list has a `fresh` item for each."""
        theirs = ("party", *self._model.progress)
        fields = (each for each in self._fields if each.key != "conflict" or len(each.options) > 1)
        return [self._described(each, self._written) | {"party": each.key in theirs} for each in fields]

    def blanks(self) -> list[dict[str, Any]]:
        """For each kind of conflict, the least that can be played."""
        return [
            {"game": self._table.game.name, "conflict": kind, **self._least(kind)} for kind in self._kinds
        ]

    def _least(self, kind: object) -> dict[str, Any]:
        """What this kind's first example cannot do without, with one fresh item to a list."""
        fresh = {each.key: [self._fresh(each, self._written, kind)] for each in self._fields if each.fields}
        if not self._written[kind]:
            return {"foes": fresh["foes"]}
        example = dict(self._written[kind][0])
        example |= {"foes": fresh["foes"]} if "foes" in example else {}
        own = without(example, "game", "conflict", "party", "rulings")
        return {
            key: fresh.get(key, value) for key, value in own.items() if not _stands(without(example, key))
        }

    def foes(self) -> list[dict[str, Any]]:
        """Foes to borrow: those whom the table has met, and then the examples'."""
        field = next(field for field in self._fields if field.key == "foes")
        model = sheet_table(self._model, party=False)
        places = [(self._table, "at the table"), *((each.position, each.title) for each in self._examples)]
        return [
            {
                "label": f"{name} ({where})",
                "met": table is self._table,
                "keys": record_of(field.fields, keys := sheet_keys(table, name), model.model_validate(keys)),
            }
            for table, where in places
            for name in foes_at(table)
        ]

    @cached_property
    def words(self) -> dict[str, list[str]]:
        """What a key such as `who` or `attribute` can be, from the party's names and their `attributes`."""
        party = party_of(self._table)
        found = {"who": dict.fromkeys(party)} if party else {}
        for sheet in (sheet_keys(self._table, name) for name in party):
            for key, names in sheet.items():
                if isinstance(names, Mapping) and key.endswith("s"):
                    found.setdefault(key[:-1], {}).update(dict.fromkeys(names))
        return {key: list(names) for key, names in found.items()}

    @cached_property
    def _examples(self) -> list[Scenario]:
        """First those that are played most like this table, since a ruling can set the scale of every number."""
        game, ours = self._table.game.name, vars(self._table.state.rulings).items()
        found = [loads(text, game) for stem, text in scenario_texts(game).items() if stem != "template"]
        return sorted(found, key=lambda each: len(vars(each.position.state.rulings).items() - ours))

    @cached_property
    def _written(self) -> Records:
        written = [spelt_out(each) for each in self._examples]
        return {kind: [keys for keys in written if keys.get("conflict") == kind] for kind in self._kinds}

    def _described(self, field: Field, records: Records) -> dict[str, Any]:
        top = records is self._written
        usual = [
            kind
            for kind in self._kinds
            if field.key in _ALWAYS_USUAL
            or ((top or not field.fields) and any(field.key in each for each in _like(records, kind)))
        ]
        described = asdict(field) | {"usual": usual}
        if not field.fields:
            return described
        return described | {
            "item": _item(field),
            "fields": [self._described(each, _within(records, field)) for each in field.fields],
            "fresh": {str(kind).lower(): self._fresh(field, records, kind) for kind in self._kinds},
        }

    def _fresh(self, field: Field, records: Records, kind: object) -> dict[str, Any]:
        """What an item needs and, if this kind of conflict has an example, the numbers of its first."""
        items = _within(records, field)
        model: Keys = next(iter(_like(items, kind)), {})
        fresh: dict[str, Any] = {}
        for each in field.fields:
            value = model.get(each.key)
            counts = each.kind in ("number", "choice") or (each.kind == "name" and str(value)[:1].isdigit())
            if each.key == "name":
                fresh["name"] = _item(field)
            elif each.required and each.key in self.words:
                fresh[each.key] = self.words[each.key][0]
            elif value is not None and (each.required or (counts and items[kind])):
                fresh[each.key] = value
        return fresh


def _within(records: Records, field: Field) -> Records:
    return {
        kind: [item for each in found for item in each.get(field.key, ())] for kind, found in records.items()
    }


def _like(records: Records, kind: object) -> Sequence[Keys]:
    """A kind of conflict with no example goes by the first that has one."""
    return records[kind] or next(filter(None, records.values()), ())


def _item(field: Field) -> str:
    return "Character" if field.key == "party" else field.label.removesuffix("s")


def _stands(keys: Keys) -> bool:
    try:
        check(keys, "")
    except AffrayError:
        return False
    return True
