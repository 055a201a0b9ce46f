"""A draft's values, fitted to the table as it stands. Nothing is taken out or swapped without a word."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from affray import words
from affray.campaign.parts import Draft, Part
from affray.campaign.seats import Seat
from affray.campaign.subjects import ChoiceSubject, MoveSubject, Subject
from affray.campaign.views import Views
from affray.engine.forms import Field, fields_of
from affray.engine.sight import Sight
from affray.errors import AffrayError, Missing, TooLarge
from affray.kit.params import Pick, Some


def takes_help(field: Field) -> bool:
    return isinstance(field.param, Some) and field.param.helpers


class Fitted:
    """`own` and `parts` are what is left, and `lost` says what is not. `players` gives each character's seat.

    Other seats' parts are filed under `holder`, the character, so that trying another move does not shed them.
    """

    def __init__(
        self, draft: Draft, views: Views, players: Mapping[str, Seat], parts: Mapping[str, Sequence[Part]]
    ) -> None:
        self.draft, self._views, self._players = draft, views, players
        self._sight = self._sight_of(draft.seat)
        self.subject: Subject = (ChoiceSubject if draft.exchange else MoveSubject)(views, draft)
        asked = self.subject.params
        self.own = {key: value for key, value in draft.values.items() if key in asked and value is not None}
        if draft.private and self._sight.gm and "hidden" in asked:
            self.own.setdefault("hidden", True)
        self.lost: list[str] = []
        self.wanted: list[Part] = []
        """The help that the seat has picked and that is another's to give."""
        self.parts: list[Part] = []
        whose = (each for each in self._fields() if each.key == self.subject.whose)
        self.who = self.subject.who or next((str(each.value or "") for each in whose), "")
        self.holder = draft.id if draft.exchange or not self.who else f"character {self.who}"
        applying = [part for part in parts.get(self.holder, ()) if self._applies(part)]
        self.parts = [part for part in applying if part.state == "given"]
        self.asks = [part for part in applying if part.state != "given"]
        self.fields = self._fitted()
        self._drop_barred_help()

    @property
    def values(self) -> dict[str, Any]:
        """The seat's own values, with the helpers' added and the GM's laid over them."""
        values = dict(self.own)
        for part in self.parts:
            if part.helper:
                picks = _listed(values.get(part.key, ()))
                values[part.key] = [*(pick for pick in picks if pick != part.value), part.value]
        return values | {part.key: part.ruled for part in self.parts if not part.helper}

    def allows(self, **changes: Any) -> bool:
        """Whether the rules would take it, perhaps with other values."""
        try:
            self.subject.after({each.key: each.value for each in self.fields} | changes)
        except AffrayError:
            return False
        return True

    def _drop_barred_help(self) -> None:
        """Help that was lent to another attack must not stop this one."""
        lent = [part for part in self.parts if part.helper]
        if not lent or any(each.problem for each in self.fields) or self.allows():
            return
        kept, fields = self.parts, self.fields
        self.parts = [part for part in kept if not part.helper]
        self.fields = list(self._fields())
        if self.allows():
            self.lost += [f"{part.helper} cannot help with this." for part in lent]
        else:
            self.parts, self.fields = kept, fields

    def _sight_of(self, seat: Seat) -> Sight:
        sight, draft = self._views.sight(seat), self.draft
        return sight if draft.seat.role == "gm" else sight.having_sent(list(draft.values.values()))

    def _applies(self, part: Part) -> bool:
        """What only the GM may set follows a character from move to move, unless the GM now sets it afresh."""
        param, _ = self.subject.params.get(part.key, (None, None))
        if param is None or (self._sight.gm and not part.helper and part.key in self.own):
            return False
        return param.gm or part.verb == self.subject.verb

    def _anothers(self, character: str) -> bool:
        return character in self._players and self._players[character].id != self.draft.seat.id

    def _fields(self) -> Iterator[Field]:
        state, subject = self._views.position.state, self.subject
        return fields_of(subject.params, state, self.values, self._sight, actor=subject.actor)

    def _fitted(self) -> list[Field]:
        """The fields, without the values that an earlier field or a change at the table has made void."""
        fields = list(self._fields())
        # A field is fitted at most twice, for others' parts and for its own. A game's odd reader must not loop.
        for _ in range(2 * len(fields)):
            if not any(self._fit(each) for each in fields):
                break
            fields = list(self._fields())
        return fields

    def _fit(self, field: Field) -> bool:
        """Take out whatever is void in one field, and say so. True if there was anything."""
        key, param = field.key, field.param
        if key not in self.values or isinstance(field.problem, (Missing, TooLarge)):
            return False
        ruled = [part for part in self.parts if part.key == key and not part.helper]
        picks = isinstance(param, Pick) and not param.write_in
        if ruled:
            return bool(field.problem) and self._fit_ruled(field, ruled[0])
        if not field.applies:
            if field.problem:
                was = self.own.pop(key, None)
                self._lose(field, [was] if key in self.draft.values else [])
                self.parts = [part for part in self.parts if part.key != key]
            return bool(field.problem)
        if not picks:
            return False
        owners = {option.value: option.owner for option in field.options}
        if gone := [part for part in self.parts if part.key == key and part.value not in owners]:
            self.parts = [part for part in self.parts if part not in gone]
            self.lost += [f"{part.helper} can no longer help." for part in gone]
            return True
        return key in self.own and self._fit_own(field)

    def _fit_own(self, field: Field) -> bool:
        """In the words that the seat was shown, since what is kept and lost goes back to it."""
        key, given, mask = field.key, self.own[field.key], self._sight.mask
        options = tuple(replace(option, value=mask(option.value)) for option in field.options)
        owners = {option.value: option.owner for option in options}
        if not isinstance(field.param, Some):
            # A value that is only the start of an option's would be taken for it without a word.
            if given == "" or (not field.problem and words.matches(str(given), owners)):
                return False
            if not field.problem:
                self.own[key] = mask(field.value)
                self.lost.append(f"{field.param.label}: {given} is taken to mean {self.own[key]}.")
            else:
                self._lose(field, [self.own.pop(key)])
            return True
        offered = {mask(part.value) for part in self.parts if part.key == key}
        meant, void = [], []
        for item in _listed(given):
            try:
                picks = field.param.read([item] if isinstance(given, (list, tuple)) else item, options)
            except AffrayError:
                void.append(item)
                continue
            for pick in picks:
                if takes_help(field) and not self._sight.gm and self._anothers(owners[pick]):
                    if pick not in offered:
                        wish = Part(key, pick, self.subject.verb, self.draft.seat.name, owners[pick], "asked")
                        self.wanted.append(wish)
                    continue
                if isinstance(given, (list, tuple)) and not words.matches(str(item), [pick]):
                    self.lost.append(f"{field.param.label}: {item} is taken to mean {pick}.")
                meant.append(pick)
        if meant == _listed(given):
            return False
        self._lose(field, void)
        if meant or not void:
            self.own[key] = meant
        else:
            del self.own[key]
        return True

    def _fit_ruled(self, field: Field, part: Part) -> bool:
        """Of the GM's picks, those that are still on offer stay."""
        offered = {option.value for option in field.options}
        many = isinstance(field.param, Some)
        still = (
            tuple(pick for pick in _listed(part.value) if pick in offered)
            if many and part.removed is None
            else ()
        )
        self.parts.remove(part)
        if still and len(still) < len(part.value):
            self.parts.append(Part(part.key, still, part.verb, part.by))
        self.lost.append(f"Not all that the GM set under “{field.param.label}” applies now.")
        return True

    def _lose(self, field: Field, values: Sequence[object]) -> None:
        said = [str(each)[:60] for value in values for each in _listed(value) if not isinstance(each, bool)]
        if values and values != [None]:
            self.lost.append(f"Could not keep {field.param.label}{': ' if said else ''}{', '.join(said)}.")


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, (list, tuple)) else [] if value in (None, "") else [value]
