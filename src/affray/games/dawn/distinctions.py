"""Distinctions as players write them, often with the die beside the name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from affray import limits, words
from affray.errors import Malformed
from affray.kit.params import Some, read_items
from affray.kit.prompts import Option

# A die before or after a name, as in "Quiet type (d8)" or "d4/d8: Quiet type".
_DIE = r"[(\[\uff08]?(?<!\w)1?[d\uff44](?:[468\uff18]|1[02])(?: ?/ ?d\d{1,2})?(?!\w)[)\]\uff09]?"
_GAP = r"[ :=\-\u2013\u2014\uff1a]*"
_WITH_DIE = re.compile(rf"^{_DIE}{_GAP}(?=.)|(?<=.){_GAP}(?<!\bthe )(?<!\ba ){_DIE}$", re.IGNORECASE)


def distinction_name(typed: object) -> str:
    """Without the d8 that players write beside it."""
    name = words.name(typed, "A distinction")
    found = _WITH_DIE.search(name)
    if found and "d8" not in words.fold(found[0]):
        raise Malformed(
            "A distinction gives a d8, or a d4 when it hinders. "
            f"Leave the die out of {words.quoted(name)}, or make it an ability."
        )
    return name.replace(found[0], "", 1) if found else name


@dataclass(frozen=True)
class Distinctions(Some):
    def read(self, raw: object, options: Sequence[Option] = ()) -> tuple[str, ...]:
        """A comma parts names, but not the halves of a phrase such as "Quick to anger, slow to forgive"."""
        if not isinstance(raw, str) or re.search("[;\n]", raw):
            return super().read(raw, options)
        names: list[str] = []
        for piece in read_items(raw, self.label):
            goes_on = names and piece[:1].islower() and names[-1][:1].isupper() and " " in names[-1]
            names.append(f"{names.pop()}, {piece}" if goes_on else piece)
        return super().read(names, options)

    def pick(self, raw: object, options: Sequence[Option]) -> str:
        return distinction_name(raw)


def trait_meant(typed: str, distinctions: Sequence[str]) -> str:
    """A trait's name as typed or, if that is one of these distinctions with its d8, the distinction."""
    found = _WITH_DIE.search(typed) if len(typed) <= limits.NAME_CHARS else None
    if not found or "d8" not in words.fold(found[0]):
        return typed
    return next(iter(words.matches(distinction_name(typed), distinctions)), typed)
