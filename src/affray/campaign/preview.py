"""A draft tried on the table as it stands: what it would roll, and what each seat sees of it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from hashlib import sha256
from typing import Any

from pydantic_core import to_json

from affray.campaign import replies
from affray.campaign.fitting import Fitted, takes_help
from affray.campaign.parts import Stage, in_words
from affray.campaign.seats import Seat
from affray.campaign.views import Views
from affray.engine.forms import Field, fields_of, option_to_json
from affray.engine.position import Position
from affray.engine.sight import GM_SIGHT, Sight
from affray.errors import AffrayError, Missing
from affray.formats.replies import Field as ShownField
from affray.kit.prompts import Option, Roll


class Preview(Fitted):
    """It changes nothing, so any thread may ask it."""

    @cached_property
    def is_action(self) -> bool:
        return self.subject.has_dice or self._opens

    @property
    def needs_approval(self) -> bool:
        return (
            self._views.settings.approve and bool(self.subject.actor) and not self._sight.gm and self._opens
        )

    @property
    def stage(self) -> Stage:
        """An approval is for one pool. With another, the GM is asked again."""
        return (
            "asking"
            if self.draft.stage == "approved" and self.draft.pool != self.whole_pool
            else self.draft.stage
        )

    @cached_property
    def whole_pool(self) -> str:
        return _digest([[each.value for each in self.fields], _dice(self._roll(GM_SIGHT))])

    @cached_property
    def pool(self) -> str:
        """Of the dice as the draft's own seat is shown them, and so with no secret in it."""
        return _digest(_dice(self._roll(self._sight)))

    @cached_property
    def offers(self) -> dict[str, list[Option]]:
        """For each field that takes help, the picks of those whom the rules would let join in."""
        offers, sound = {}, not self._tried[1]
        for each in self.fields:
            if takes_help(each) and not each.param.gm and each.applies:
                helping = {option.owner for option in each.options if option.value in each.value}
                trials = {option.owner: option.value for option in reversed(each.options)}
                barred = {
                    owner
                    for owner, pick in trials.items()
                    if sound and owner not in helping and not self.allows(**{each.key: (*each.value, pick)})
                }
                offers[each.key] = [option for option in each.options if option.owner not in barred]
        return offers

    @cached_property
    def friends(self) -> list[str]:
        """Other seats' characters who could help."""
        return [
            name
            for name in dict.fromkeys(o.owner for each in self.offers.values() for o in each)
            if self._anothers(name)
        ]

    def form(self, revision: int) -> replies.Form:
        """What the draft's own seat is shown."""
        sight, draft = self._sight, self.draft
        shown = (each for each in self.fields if each.applies and (sight.gm or each.key not in self._ruled))
        given = [key for key, value in draft.values.items() if value is not None]
        return {
            "revision": revision,
            "fields": [self._masked(each) for each in shown],
            "held": sight.mask(self._held(sight)),
            "helpers": sight.mask(self.friends),
            "asked": self._asked,
            "action": self.is_action,
            "pool": self.pool,
            "problem": self._tried[1],
            # These echo what the seat sent, and masking a name in that would confirm a guess.
            "verb": self.subject.verb,
            "dropped": [key for key in given if key not in self.own],
            "kept": {
                key: self.own[key] for key in self.own if key in given and self.own[key] != draft.values[key]
            },
            "lost": self.lost,
            "roll": self._roll(sight),
            "needs_approval": self.needs_approval,
            "stage": self.stage,
            "why": draft.why,
            "shows": self._shows(),
        }

    def glimpse(self, seat: Seat) -> replies.Draft | None:
        """What a seat sees of the pool as it forms, if anything."""
        draft, sight, own = self.draft, self._sight_of(seat), seat.id == self.draft.seat.id
        if not (sight.gm or own or self._shown_to(seat, sight)) or not self.is_action:
            return None
        seen: replies.Draft = {
            "seat": draft.id,
            "name": draft.seat.name,
            "exchange": draft.exchange,
            "stage": self.stage,
            "touched": bool(draft.values),
            "private": draft.private,
            "roll": self._roll(sight),
            # A choice's question is for the one who answers it.
            "title": self._title(sight) if sight.owns(self.who) or not draft.exchange else "",
            "who": sight.mask(self.who),
            "help": sight.mask(list(self._help(sight))),
            "held": sight.mask(self._held(sight)),
            "asked": self._asked,
        }
        if sight.gm and not own and not draft.exchange:
            seen["says"], seen["fields"] = self._for_gm
            seen["pool"] = self.whole_pool
        return seen

    @property
    def _asked(self) -> list[replies.Asked]:
        asks = (part for part in self.asks if part.helper in self.friends)
        return [{"who": part.helper, "declined": part.state == "declined"} for part in asks]

    def _help(self, sight: Sight) -> Iterator[replies.Help]:
        for each in self.fields:
            if mine := [o for o in self.offers.get(each.key, ()) if sight.owns(o.owner) and sight.option(o)]:
                asks = (part for part in self.asks if (part.key, part.state) == (each.key, "asked"))
                wished = (
                    max(own, key=lambda option: (option.value == part.value, option.die)).value
                    for part in asks
                    if not sight.gm and (own := [option for option in mine if option.owner == part.helper])
                )
                yield {
                    "key": each.key,
                    "options": list(map(option_to_json, mine)),
                    "picked": [option.value for option in mine if option.value in each.value],
                    "asked": list(wished),
                }

    @cached_property
    def gm_fields(self) -> list[Field]:
        """The same draft, with the fields that only the GM may set."""
        set_so = {
            each.key: each.value for each in self.fields if not each.problem and each.key in self.values
        }
        values = set_so | ({self.subject.actor: self.who} if self.subject.actor and self.who else {})
        state = self._views.position.state
        return list(fields_of(self.subject.params, state, values, GM_SIGHT))

    @cached_property
    def _for_gm(self) -> tuple[str, list[ShownField]]:
        said = [each.value for each in self.fields if each.param.kind == "text" and each.value]
        settable = (
            each
            for each in self.gm_fields
            if each.applies and each.key != self.subject.whose and each.param.kind != "text"
            if each.param.gm or not takes_help(each)
        )
        return " ".join(said), [each.to_json() for each in settable]

    def _title(self, sight: Sight) -> str:
        return sight.mask(self.subject.title) if self.draft.exchange else self.subject.title

    def _masked(self, field: Field) -> ShownField:
        """What the seat wrote comes back as it was written, and a label is the program's own."""
        offered = replace(field, options=tuple(self.offers.get(field.key, field.options)))
        shown: ShownField = self._sight.mask(offered.to_json())
        shown["label"] = field.param.label
        if field.key in self.own and field.param.kind in ("name", "text"):
            shown["value"] = field.value
        return shown

    @property
    def _ruled(self) -> set[str]:
        return {part.key for part in self.parts if not part.helper}

    def _shown_to(self, seat: Seat, sight: Sight) -> bool:
        draft = self.draft
        if not any(member.name == self.who and member.party and not member.hidden for member in sight.cast):
            return False
        if draft.exchange:
            return self._views.knows(seat, draft.exchange)
        asked = any(sight.owns(part.helper) for part in (*self.asks, *self.parts) if part.helper)
        return (draft.shared or asked) and not draft.private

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
            return None, f"Still needed: {asked[0].label}." if asked else self._sight.mask(str(error))
        except AffrayError as error:
            return None, str(self._sight.refusal(error))

    @property
    def _opens(self) -> bool:
        return (after := self._tried[0]) is not None and self.subject.number in after.open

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


def _dice(roll: replies.Prompt | None) -> list[list[int]]:
    return [sorted(hand["dice"]) for hand in roll["hands"]] if roll else []


def _digest(value: object) -> str:
    return sha256(to_json(value, fallback=str)).hexdigest()[:12]
