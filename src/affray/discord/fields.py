"""A form's fields as menus, and as the boxes of a modal."""

from collections.abc import Mapping, Sequence
from typing import Any

from affray.discord.cards import BOX_CHARS, OPTIONS, Box, Item, page_of, turned_to
from affray.discord.text import digest, length
from affray.errors import Stale
from affray.formats.replies import Field, Option

_HINTS = {
    "pool": "Dice, such as d10 2d8",
    "some": "Several go on lines of their own",
    "ratings": "A name and its rating on each line",
}


def name_of(option: Option) -> str:
    """A friend's die goes by its value, which says whose it is."""
    return (
        option["value"] if option.get("owner") and "die" in option else option.get("label", option["value"])
    )


def in_words(field: Field) -> str:
    value = field["value"]
    if isinstance(value, bool):
        return "yes" if value else "no"
    if field["kind"] in ("one", "some"):
        names = {option["value"]: name_of(option) for option in field["options"]}
        return ", ".join(names.get(pick, pick) for pick in picks_of(field))
    return typed(field).replace("\n", ", ") if field["kind"] == "ratings" else typed(field)


def typed(field: Field) -> str:
    """Its value, as it would be typed."""
    value = field["value"]
    if isinstance(value, Mapping):
        return "\n".join(f"{name} {'d' if field.get('dice') else ''}{each}" for name, each in value.items())
    return "\n".join(value) if isinstance(value, (list, tuple)) else "" if value is None else str(value)


def picks_of(field: Field) -> list[Any]:
    value = field["value"]
    return list(value) if isinstance(value, (list, tuple)) else [] if value in (None, "") else [value]


def listed(field: Field) -> list[tuple[Any, Item]]:
    """Each value that a menu can give this field, with its item. There are none if it must be typed."""
    picked, low, high = picks_of(field), field.get("low", 0), field.get("high", 0)
    if field["kind"] == "number":
        numbers = range(low, high + 1) if high - low < OPTIONS else ()
        return [(n, Item(f"{field['label']}: {n}", digest(n), picked=n in picked)) for n in numbers]
    if not field["options"]:
        return []
    known = {option["value"] for option in field["options"]}
    written: list[Option] = [{"value": pick} for pick in dict.fromkeys(picked) if pick not in known]
    options = {option["value"]: option for option in (*field["options"], *written)}
    return [(value, item_of(option, value in picked, field["label"])) for value, option in options.items()]


def item_of(option: Option, picked: bool = False, under: str = "") -> Item:
    name, die = name_of(option), f"d{option['die']}" if "die" in option else ""
    hint = " \u00b7 ".join(filter(None, (option.get("group", under), option.get("hint"))))
    return Item(
        name if die in ("", *name.split()) else f"{name} {die}", digest(option["value"]), hint, picked
    )


def items(field: Field, page: int) -> list[Item]:
    return page_of([item for _, item in listed(field)], page)


def chosen(field: Field, page: int, sent: Sequence[str]) -> Any:
    """The field's value after its menu was used. What is picked on its other pages stays."""
    values = {item.value: value for value, item in listed(field)}
    if any(each not in values and turned_to([each]) is None for each in sent):
        raise Stale("That is no longer on offer. Look again.")
    picks = [values[each] for each in sent if each in values]
    if field["kind"] != "some":
        return picks[0] if picks else field["value"] if sent else ""
    dropped = {item.value for item in items(field, page)} - set(sent)
    kept = [pick for pick in picks_of(field) if digest(pick) not in dropped]
    return [*kept, *(pick for pick in picks if pick not in kept)]


def is_typed(field: Field) -> bool:
    if field["kind"] in ("one", "some"):
        return bool(field.get("write_in") or field.get("repeat"))
    return field["kind"] != "flag" and not listed(field)


def box(field: Field, given: object) -> Box:
    """What the seat itself typed comes back as it was, so that a slip can be mended."""
    kind, value = field["kind"], given if isinstance(given, str) else typed(field)
    hint = f"From {field['low']:,} to {field['high']:,}" if kind == "number" else _HINTS.get(kind, "")
    if kind == "ratings" and not value:
        hint = ", ".join(f"{n} {'d8' if field.get('dice') else 3}" for n in field.get("names") or ["Name"])
    if length(value) > BOX_CHARS:
        value, hint = "", "Too long to show here. It stays unless you type something in its place."
    return Box(digest(field["key"]), field["label"], value, hint, kind in ("text", "some", "ratings"))
