"""A draft tried on the table as it stands: what still fits, what it would roll, and what each seat sees of it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from affray import words
from affray.campaign import replies
from affray.campaign.parts import Draft, Part, in_words
from affray.campaign.seats import Seat
from affray.campaign.subjects import ChoiceSubject, MoveSubject, Subject
from affray.campaign.views import Views
from affray.errors import AffrayError, Missing, TooLarge
from affray.kit.forms import Field, Granted, fields_of, option_to_json
from affray.kit.params import Pick, Some
from affray.kit.position import Position
from affray.kit.prompts import Roll
from affray.kit.replies import Field as ShownField
from affray.kit.sight import GM_SIGHT, Sight


def takes_help(field: Field) -> bool:
    return isinstance(field.param, Some) and field.param.helpers


class Preview:
    """It changes nothing, so any thread may ask it. `players` gives the seat that plays each character.

    Other seats' parts are filed under `holder`, the character, so that trying another move does not shed them.
    """

    def __init__(
        self, draft: Draft, views: Views, players: Mapping[str, Seat], parts: Mapping[str, Sequence[Part]]
    ) -> None:
        self.draft, self._views, self._players = draft, views, players
        self._sight = views.sight(draft.seat)
        self.subject: Subject = (ChoiceSubject if draft.exchange else MoveSubject)(views, draft)
        asked = self.subject.params
        self.own = {key: value for key, value in draft.values.items() if key in asked and value is not None}
        if draft.private and self._sight.gm and "hidden" in asked:
            self.own.setdefault("hidden", True)
        self.lost: list[str] = []
        self.unoffered: list[str] = []
        self.parts: list[Part] = []
        first = next(self._fields(), None)
        self.who = self.subject.who or (str(first.value or "") if first and first.key == "who" else "")
        self.holder = draft.id if draft.exchange or not self.who else f"character {self.who}"
        self.parts = [part for part in parts.get(self.holder, ()) if self._applies(part)]
        self.fields = self._fitted()

    @property
    def values(self) -> dict[str, Any]:
        """The seat's own values, with the helpers' added and the GM's laid over them."""
        values = dict(self.own)
        for part in self.parts:
            if part.helper:
                picks = _listed(values.get(part.key, ()))
                values[part.key] = [*(pick for pick in picks if pick != part.value), part.value]
        return values | {part.key: Granted(part.value) for part in self.parts if not part.helper}

    @property
    def needs_approval(self) -> bool:
        asks = self._views.settings.approve and self.subject.acts and self.subject.is_action
        after = self._tried[0] if asks and not self._sight.gm else None
        return after is not None and self.subject.number in after.open

    def form(self, revision: int) -> replies.Form:
        """What the draft's own seat is shown."""
        sight, draft = self._sight, self.draft
        ruled = {part.key for part in self.parts if not part.helper}
        shown = (each for each in self.fields if each.applies and (sight.gm or each.key not in ruled))
        offering = (
            o.owner for each in self.fields if each.applies and takes_help(each) for o in each.options
        )
        changed = {
            key for key in draft.values if key in self.subject.params and draft.values[key] is not None
        }
        return {
            "revision": revision,
            "fields": sight.mask([each.to_json() for each in shown]),
            "held": sight.mask(self._held(sight)),
            "helpers": sight.mask([name for name in dict.fromkeys(offering) if self._anothers(name)]),
            "problem": sight.mask(self._tried[1]),
            # These echo what the seat sent, and masking a name in that would confirm a guess.
            "verb": self.subject.verb,
            "dropped": [key for key in draft.values if key in changed and key not in self.own],
            "kept": {
                key: self.own[key]
                for key in self.own
                if key in changed and self.own[key] != draft.values[key]
            },
            "lost": self.lost,
            "roll": self._roll(sight),
            "needs_approval": self.needs_approval,
            "stage": draft.stage,
            "why": draft.why,
            "shows": self._shows(),
        }

    def glimpse(self, seat: Seat) -> replies.Draft | None:
        """What a seat sees of the pool as it forms, if anything."""
        draft, sight, own = self.draft, self._views.sight(seat), seat.id == self.draft.seat.id
        if not self.subject.is_action or not (sight.gm or own or self._shown_to(seat, sight)):
            return None
        helps: list[replies.Help] = []
        for each in self.fields:
            if takes_help(each) and not each.param.gm and each.applies:
                mine = [o for o in each.options if sight.owns(o.owner) and sight.option(o)]
                picked = [o.value for o in mine if o.value in each.value]
                helps += [{"key": each.key, "options": list(map(option_to_json, mine)), "picked": picked}]
        seen: replies.Draft = {
            "seat": draft.id,
            "name": draft.seat.name,
            "exchange": draft.exchange,
            "stage": draft.stage,
            "touched": bool(draft.values),
            "private": draft.private,
            "roll": self._roll(sight),
            # A choice's question is for the one who answers it.
            "title": sight.mask(self.subject.title if sight.owns(self.who) or not draft.exchange else ""),
            "who": sight.mask(self.who),
            "help": sight.mask([each for each in helps if each["options"]]),
            "held": sight.mask(self._held(sight)),
        }
        if sight.gm and not own and not draft.exchange:
            seen["says"], seen["fields"] = self._for_gm
        return seen

    @cached_property
    def gm_fields(self) -> list[Field]:
        """The same draft, with the fields that only the GM may set."""
        set_so = {
            each.key: each.value for each in self.fields if not each.problem and each.key in self.values
        }
        values = set_so | ({"who": self.who} if self.subject.acts and self.who else {})
        state = self._views.position.state
        return list(fields_of(self.subject.params, state, values, GM_SIGHT, acts=False))

    @cached_property
    def _for_gm(self) -> tuple[str, list[ShownField]]:
        said = [each.value for each in self.fields if each.param.kind == "text" and each.value]
        settable = (
            each
            for each in self.gm_fields
            if each.applies and each.key != "who" and each.param.kind != "text"
            if each.param.gm or not takes_help(each)
        )
        return " ".join(said), [each.to_json() for each in settable]

    def _shown_to(self, seat: Seat, sight: Sight) -> bool:
        draft = self.draft
        if not any(member.name == self.who and member.party and not member.hidden for member in sight.cast):
            return False
        return (
            self._views.knows(seat, draft.exchange) if draft.exchange else draft.shared and not draft.private
        )

    def _applies(self, part: Part) -> bool:
        """What only the GM may set follows a character from move to move, unless the GM now sets it afresh."""
        param, _ = self.subject.params.get(part.key, (None, None))
        if param is None or (self._sight.gm and not part.helper and part.key in self.own):
            return False
        return param.gm or part.verb == self.subject.verb

    def _anothers(self, character: str) -> bool:
        return character in self._players and self._players[character].id != self.draft.seat.id

    def _held(self, sight: Sight) -> list[replies.Held]:
        held: list[replies.Held] = []
        for each in self.fields:
            shown = Field(each.key, each.param, None, tuple(filter(None, map(sight.option, each.options))))
            parts = [part for part in self.parts if part.key == each.key]
            told = [(in_words(shown, part.value), part.by) for part in parts if part.helper]
            if len(told) < len(parts):
                told = [(in_words(shown, each.value) or ("set" if each.value else "none"), "GM")]
            elif each.param.gm and takes_help(each) and not self._sight.gm:
                told = [(in_words(shown, each.value), "GM")]
            held += [{"key": each.key, "label": each.param.label, "text": t, "by": by} for t, by in told if t]
        return held

    def _fields(self) -> Iterator[Field]:
        state, subject = self._views.position.state, self.subject
        return fields_of(subject.params, state, self.values, self._sight, acts=subject.acts)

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
                self._lose(field, [self.own.pop(key, None)] * (key != "hidden" or key in self.draft.values))
                self.parts = [part for part in self.parts if part.key != key]
            return bool(field.problem)
        if not picks:
            return False
        owners = {option.value: option.owner for option in field.options}
        if gone := [part for part in self.parts if part.key == key and part.value not in owners]:
            self.parts = [part for part in self.parts if part not in gone]
            self.lost += [f"{part.helper} can no longer help." for part in gone]
            return True
        return key in self.own and self._fit_own(field, owners)

    def _fit_own(self, field: Field, owners: Mapping[str, str]) -> bool:
        key, given = field.key, self.own[field.key]
        if not isinstance(field.param, Some):
            # A value that is only the start of an option's would be taken for it without a word.
            if given == "" or (not field.problem and words.matches(str(given), owners)):
                return False
            if not field.problem:
                self.lost.append(
                    f"{field.param.label}: {given} is taken to mean {in_words(field, field.value)}."
                )
                self.own[key] = next((o for o in owners if self._sight.unmask(o) == field.value), None)
            else:
                self._lose(field, [self.own.pop(key)])
            return True
        offered = {part.value for part in self.parts if part.key == key}
        meant, void = [], []
        for item in _listed(given):
            try:
                picks = field.param.read([item] if isinstance(given, (list, tuple)) else item, field.options)
            except AffrayError:
                void.append(item)
                continue
            for pick in picks:
                if takes_help(field) and not self._sight.gm and self._anothers(owners[pick]):
                    if pick not in offered:
                        self.unoffered.append(owners[pick])
                        self.lost.append(f"{owners[pick]}'s help is their own player's to add. Ask them.")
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
        still = tuple(pick for pick in _listed(part.value) if pick in offered) if many else ()
        self.parts.remove(part)
        if still and len(still) < len(part.value):
            self.parts.append(Part(part.key, still, part.verb, part.by))
        self.lost.append(f"Not all that the GM set under “{field.param.label}” applies now.")
        return True

    def _lose(self, field: Field, values: Sequence[object]) -> None:
        said = [str(each)[:60] for value in values for each in _listed(value) if not isinstance(each, bool)]
        if values and values != [None]:
            self.lost.append(f"Could not keep {field.param.label}{': ' if said else ''}{', '.join(said)}.")

    @cached_property
    def _tried(self) -> tuple[Position[Any] | None, str]:
        """The table with the move made, or else why it would be refused."""
        try:
            for each in self.fields:
                if each.problem:
                    raise each.problem
            return self.subject.after({each.key: each.value for each in self.fields}), ""
        except Missing as error:
            asked = self.subject.params.get(error.key)
            return None, f"Still needed: {asked[0].label}." if asked else str(error)
        except AffrayError as error:
            return None, str(self._sight.refusal(error))

    @cached_property
    def _rolling(self) -> Views | None:
        after, number = self._tried[0], self.subject.number
        rolls = after is not None and number in after.open and isinstance(after.ask(number), Roll)
        return Views(after, self._views.settings, {}) if after and rolls else None

    def _roll(self, sight: Sight) -> replies.Prompt | None:
        return self._rolling.prompt(self.subject.number, sight) if self._rolling else None

    def _shows(self) -> bool:
        before, after = self._views.position, self._tried[0] if self.draft.private else None
        return after is not None and before.game.board(before.state, False) != after.game.board(
            after.state, False
        )


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, (list, tuple)) else [] if value in (None, "") else [value]
