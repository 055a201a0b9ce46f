"""A draft tried on the table as it stands: what it would roll, and what each seat sees of it."""

from functools import cached_property
from typing import Any

from affray.campaign import replies
from affray.campaign.fitting import Fitted, takes_help
from affray.campaign.parts import in_words
from affray.campaign.seats import Seat
from affray.campaign.views import Views
from affray.engine.forms import Field, fields_of, option_to_json
from affray.engine.position import Position
from affray.engine.sight import GM_SIGHT, Sight
from affray.errors import AffrayError, Missing
from affray.formats.replies import Field as ShownField
from affray.kit.prompts import Roll


class Preview(Fitted):
    """It changes nothing, so any thread may ask it."""

    @property
    def needs_approval(self) -> bool:
        asks = self._views.settings.approve and bool(self.subject.actor) and self.subject.is_action
        after = self._tried[0] if asks and not self._sight.gm else None
        return after is not None and self.subject.number in after.open

    def form(self, revision: int) -> replies.Form:
        """What the draft's own seat is shown."""
        sight, draft = self._sight, self.draft
        shown = (each for each in self.fields if each.applies and (sight.gm or each.key not in self._ruled))
        offering = (
            o.owner for each in self.fields if each.applies and takes_help(each) for o in each.options
        )
        changed = {
            key for key in draft.values if key in self.subject.params and draft.values[key] is not None
        }
        return {
            "revision": revision,
            "fields": [self._masked(each) for each in shown],
            "held": sight.mask(self._held(sight)),
            "helpers": sight.mask([name for name in dict.fromkeys(offering) if self._anothers(name)]),
            "problem": self._tried[1],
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
        draft, sight, own = self.draft, self._sight_of(seat), seat.id == self.draft.seat.id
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
            "title": self._title(sight) if sight.owns(self.who) or not draft.exchange else "",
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
        values = set_so | ({self.subject.actor: self.who} if self.subject.actor and self.who else {})
        state = self._views.position.state
        return list(fields_of(self.subject.params, state, values, GM_SIGHT))

    @cached_property
    def _for_gm(self) -> tuple[str, list[ShownField]]:
        said = [each.value for each in self.fields if each.param.kind == "text" and each.value]
        settable = (
            each
            for each in self.gm_fields
            if each.applies and each.key != self.whose and each.param.kind != "text"
            if each.param.gm or not takes_help(each)
        )
        return " ".join(said), [each.to_json() for each in settable]

    def _title(self, sight: Sight) -> str:
        return sight.mask(self.subject.title) if self.draft.exchange else self.subject.title

    def _masked(self, field: Field) -> ShownField:
        """What the seat wrote comes back as it was written, and a label is the program's own."""
        shown: ShownField = self._sight.mask(field.to_json())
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
        return (
            self._views.knows(seat, draft.exchange) if draft.exchange else draft.shared and not draft.private
        )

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
