"""Moves that are being put together. They live in memory, outside the log."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from affray import words
from affray.campaign.seats import Seat, Settings
from affray.campaign.views import Views
from affray.errors import AffrayError, Forbidden, Illegal, Missing
from affray.kit.forms import Field, form, option_to_json, params
from affray.kit.params import Pick, Some
from affray.kit.position import Position
from affray.kit.prompts import Roll
from affray.kit.sight import Sight

_PREVIEW = 0


@dataclass(frozen=True)
class Draft:
    """`help` holds the fields that other seats add to, apart, so that the owner's next tap cannot wipe them."""

    seat: Seat
    verb: str
    values: dict[str, Any] = field(default_factory=dict)
    help: dict[str, tuple[str, ...]] = field(default_factory=dict)
    private: bool = False
    shared: bool = False


class Preview:
    """A draft tried on a position. It is pure, so it may be worked out off the event loop."""

    def __init__(self, draft: Draft, position: Position[Any], settings: Settings) -> None:
        self.draft, self._position, self._settings = draft, position, settings
        self._kind = position.moves[words.match(draft.verb, position.moves, "move")]
        self._sight = draft.seat.sight(position)
        if self._kind.open_to == "gm" and not self._sight.gm:
            raise Forbidden(f"Only the GM can {self._kind.verb}. Ask them.")
        self._kind.allow(position.state)
        self._values = {
            key: value for key, value in {**draft.values, **draft.help}.items() if key in params(self._kind)
        }
        self._fields, self._dropped = self._cleaned()

    def form(self) -> dict[str, Any]:
        sight = self._sight
        after, problem = self._tried
        return {
            "verb": self._kind.verb,
            "fields": sight.mask([each.to_json() for each in self._fields if each.applies]),
            "dropped": self._dropped,
            "problem": sight.mask(problem),
            "roll": after.prompt(_PREVIEW, sight) if after else None,
        }

    def glimpse(self, seat: Seat) -> dict[str, Any] | None:
        """What another seat sees of the pool as it forms. Of the GM's, players see only their own side's."""
        draft, sight = self.draft, seat.sight(self._position)
        who = next((str(each.value) for each in self._fields if each.key == "who"), "")
        for_party = any(member.name == who and member.party for member in sight.cast)
        if self._kind.group != "act" or not (sight.gm or (for_party and not draft.private)):
            return None
        after, _ = self._tried
        helps = [
            {
                "key": each.key,
                "options": options,
                "picked": [o["value"] for o in options if o["value"] in each.value],
            }
            for each in self._helpable()
            if (
                options := [
                    option_to_json(o) for o in each.options if sight.owns(o.owner) and sight.option(o)
                ]
            )
        ]
        seen = {
            "title": self._kind.title,
            "who": who,
            "roll": after.prompt(_PREVIEW, sight) if after else None,
        }
        masked: dict[str, Any] = sight.mask(seen | {"help": helps})
        return {"seat": draft.seat.id, "name": draft.seat.name} | masked

    def helped(self, helper: Seat, key: str, value: str, on: bool) -> dict[str, tuple[str, ...]]:
        """The draft's help after one tap. A helper has one thing to give, so a new one replaces their last."""
        sight: Sight = helper.sight(self._position)
        found = next((each for each in self._helpable() if each.key == key), None)
        options = {option.value: option for option in found.options if sight.option(option)} if found else {}
        if not found or value not in options:
            raise Illegal("That help is no longer on offer. Look again.")
        owner = options[value].owner
        if helper.id != self.draft.seat.id and not sight.owns(owner):
            raise Forbidden("You can add only your own character's help.")
        owners = {option.value: option.owner for option in found.options}
        kept = tuple(
            pick for pick in found.value if pick != value and not (on and owner and owners.get(pick) == owner)
        )
        return {**self.draft.help, key: (*kept, value) if on else kept}

    def _helpable(self) -> list[Field]:
        return [
            each
            for each in self._fields
            if isinstance(each.param, Some) and each.param.helpers and each.applies
        ]

    def _cleaned(self) -> tuple[list[Field], list[str]]:
        """The fields, without picks that an earlier field or a change at the table has made void."""
        dropped: list[str] = []
        while True:
            fields = list(form(self._kind, self._position.state, self._values, self._sight))
            void = next((each.key for each in fields if self._void(each)), None)
            if void is None:
                return fields, dropped
            dropped.append(void)
            del self._values[void]

    def _void(self, each: Field) -> bool:
        if each.key not in self._values or not each.problem or isinstance(each.problem, Missing):
            return False
        return not each.applies or (isinstance(each.param, Pick) and not each.param.write_in)

    @cached_property
    def _tried(self) -> tuple[Views | None, str]:
        """The table with the move made, if that calls for a roll; or else why it would be refused."""
        try:
            move = self._position.bind(self._kind.verb, self._values, self._sight)
            after, _ = self._position.begin(move, _PREVIEW)
        except Missing as error:
            needed = error.key and f"Still needed: {params(self._kind)[error.key][0].label}."
            return None, needed or str(error)
        except AffrayError as error:
            return None, str(self._sight.refusal(error))
        rolls = _PREVIEW in after.open and isinstance(after.ask(_PREVIEW), Roll)
        return Views(after, self._settings, {}) if rolls else None, ""
