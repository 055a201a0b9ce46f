"""A character's sheet."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated

from affray import limits, words
from affray.errors import Malformed
from affray.games.donjons.rules.task import MOST_REROLLS
from affray.kit import Ratings, Sheet, Some, Trait
from affray.kit.full import Part

ATTRIBUTES = ("Dexterity", "Saavy", "Thews")


def _attributes(sheet: "Character") -> Mapping[str, int]:
    if not sheet.attributes:
        raise Malformed("A sheet needs at least one Attribute, such as Dexterity = 3.")
    return sheet.attributes


def _disadvantages(sheet: "Character") -> tuple[str, ...]:
    for name in sheet.advantages:
        if words.matches(name, sheet.disadvantages):
            raise Malformed(f"{words.quoted(name)} is both an Advantage and a Disadvantage. Rename one.")
    return sheet.disadvantages


@dataclass(frozen=True, kw_only=True)
class Character(Sheet):
    attributes: Annotated[
        Mapping[Trait, int],
        Ratings("Attributes", 0, limits.D6, names=ATTRIBUTES, fill=lambda *_: dict.fromkeys(ATTRIBUTES, 3)),
        Part(about="Each Attribute's rating, in d6.", check=_attributes),
    ]
    advantages: Annotated[tuple[Trait, ...], Some("Standing Advantages", write_in=True)] = ()
    disadvantages: Annotated[
        tuple[Trait, ...], Some("Standing Disadvantages", write_in=True), Part(check=_disadvantages)
    ] = ()
    trades: Annotated[Mapping[Trait, int], Ratings("Trades, with their rerolls", 0, MOST_REROLLS)] = field(
        default_factory=dict
    )
