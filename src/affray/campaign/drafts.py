"""The drafts at one table. They live in memory, outside the log, and each part belongs to whoever put it there.

A face calls `put` after each tap, shows each seat `seen_by`, and passes each command through `completed` and then
`made`. After any change at the table it calls `follow`.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from affray import words
from affray.campaign import replies
from affray.campaign.commands import Choose, Command, Make
from affray.campaign.fitting import takes_help
from affray.campaign.parts import Draft, Part
from affray.campaign.preview import Preview
from affray.campaign.seats import GM_SEAT, Seat
from affray.campaign.subjects import helpers_of
from affray.campaign.views import Views
from affray.engine.forms import fields_of
from affray.engine.sight import GM_SIGHT
from affray.errors import AffrayError, Forbidden, Illegal
from affray.kit.move_fields import params
from affray.kit.prompts import Choice

_GONE = "That pool has been rolled or put away."


class Drafts:
    def __init__(self, views: Views, seats: Sequence[Seat]) -> None:
        self._drafts: dict[str, Draft] = {}
        self._parts: dict[str, tuple[Part, ...]] = {}
        self._sent: dict[str, tuple[str, Command]] = {}
        self._previews: dict[str, Preview] = {}
        self.follow(views, seats)

    def follow(self, views: Views, seats: Sequence[Seat] | None = None) -> None:
        """Take up a new position, new settings or new seats."""
        self._views, self._previews = views, {}
        if seats is not None:
            self._seats = seats
            self._drafts = {k: d for k, d in self._drafts.items() if d.seat.role == "gm" or d.seat in seats}
        position = views.position
        called = position.state.now_called
        self._players = {name: seat for seat in self._seats for name in called(seat.characters)}
        live = {f"exchange {number}" for number in position.open}
        live |= {f"character {name}" for name in position.state.characters} | self._drafts.keys()
        self._parts = {holder: parts for holder, parts in self._parts.items() if holder in live}
        # Friends can help with a defence before its own player has so much as looked.
        for number in position.open:
            choice = position.ask(number)
            if isinstance(choice, Choice) and helpers_of(position, choice):
                seat = self._players.get(choice.who, GM_SEAT)
                draft = Draft(seat if views.knows(seat, number) else GM_SEAT, exchange=number)
                self._drafts.setdefault(draft.id, draft)

    def look(self, draft: Draft) -> Preview:
        """Try a draft without keeping it. If it is the one that the GM was asked about, it has their answer."""
        was = self._drafts.get(draft.id)
        if was and (was.verb, was.values) == (draft.verb, draft.values):
            draft = replace(draft, stage=was.stage, why=was.why)
        try:
            return Preview(draft, self._views, self._players, self._parts)
        except AffrayError as error:
            raise self._views.sight(draft.seat).having_sent(draft.verb).refusal(error) from None

    def put(self, draft: Draft, *, ready: bool = False) -> Preview:
        """Keep a seat's draft in place of its last. `ready` asks the GM to approve it."""
        preview = self.look(draft)
        if ready and preview.draft.stage != "approved":
            preview.draft = replace(preview.draft, stage="asking", why="")
        self._drafts[draft.id], self._previews[draft.id] = preview.draft, preview
        return preview

    def discard(self, seat: Seat) -> None:
        self._drafts.pop(seat.id, None)

    def left(self, seat: Seat) -> None:
        """A seat has gone quiet. What it had begun is kept, since a phone may only be asleep."""
        draft = self._drafts.get(seat.id)
        if draft and not draft.values and draft.stage == "building":
            self.discard(seat)

    def seen_by(self, seat: Seat) -> list[replies.Draft]:
        previews = (self._preview(key) for key in sorted(self._drafts))
        return [seen for preview in previews if preview and (seen := preview.glimpse(seat))]

    def help(self, helper: Seat, id: str, key: str, value: str, *, on: bool = True) -> None:
        """Add one pick to a draft, or take it back. A helper's new pick replaces their last."""
        preview, sight = self._preview(id), self._views.sight(helper)
        if preview is None or not preview.glimpse(helper):
            raise Illegal(_GONE)
        fields = preview.gm_fields if sight.gm else preview.fields
        field = next((each for each in fields if each.key == key and each.applies and takes_help(each)), None)
        option = (
            next((o for o in field.options if o.value == value and sight.option(o)), None) if field else None
        )
        if field is None or option is None:
            raise Illegal("That help is no longer on offer. Look again.")
        if sight.gm and (field.param.gm or not option.owner):
            others = [pick for pick in field.value if pick != value]
            self.rule(id, {key: [*others, value] if on else others})
            return
        unplayed = helper.id == preview.draft.seat.id and option.owner not in self._players
        if not (option.owner and (sight.owns(option.owner) or unplayed)):
            raise Forbidden("You can add only your own character's help.")
        kept = [
            part
            for part in self._parts.get(preview.holder, ())
            if (part.key, part.helper) != (key, option.owner) or (not on and part.value != value)
        ]
        added = [Part(key, value, preview.subject.verb, helper.name, option.owner)] if on else []
        self._keep_parts(preview, [*kept, *added])

    def rule(self, id: str, values: Mapping[str, Any]) -> None:
        """As the GM, fix some fields of a draft. None gives one back to its player."""
        preview = self._preview(id)
        if preview is None or not preview.subject.is_action:
            raise Illegal(_GONE)
        asked = preview.subject.params
        values = {words.match(key, [k for k in asked if k != "who"], "field"): v for key, v in values.items()}
        now = {each.key: each.value for each in preview.gm_fields if each.applies and not each.problem}
        fixed = []
        for each in fields_of(asked, self._views.position.state, now | values, GM_SIGHT):
            if values.get(each.key) is not None:
                if each.problem:
                    raise each.problem
                fixed.append(Part(each.key, each.value, preview.subject.verb, GM_SEAT.name))
        kept = [part for part in self._parts.get(preview.holder, ()) if part.helper or part.key not in values]
        self._keep_parts(preview, [*kept, *fixed])

    def decide(self, id: str, *, approve: bool, why: str = "") -> None:
        """As the GM, let a player roll their draft as it stands, or send it back."""
        if self._preview(id) is None:
            raise Illegal(_GONE)
        if approve and self._drafts[id].stage != "asking":
            raise Illegal("Its player has changed that action since they asked. Look again.")
        said = words.prose(why, "The reason")
        self._drafts[id] = replace(self._drafts[id], stage="approved" if approve else "returned", why=said)
        del self._previews[id]

    def completed(self, command: Command, seat: Seat, retry: str = "") -> Command:
        """A command with the GM's and the helpers' parts in it. It is refused if it takes what is not its sender's."""
        sent = self._sent.get(seat.id)
        if retry and sent and sent[0] == retry:
            return sent[1]
        preview = self._as_draft(command, seat)
        if preview is None:
            return command
        # A move that is sent whole, with no draft behind it, says what the table has agreed aloud.
        if preview.unoffered and (preview.draft.id in self._drafts or preview.parts):
            raise Forbidden(f"{preview.unoffered[0]}'s help is their own player's to add. Ask them.")
        if preview.needs_approval and not self._approved(preview):
            raise Forbidden("At this table the GM approves each action before it is rolled. Ask them first.")
        # What the sender got wrong stays in, for the referee to refuse.
        values, parted = preview.values, {part.key for part in preview.parts}
        fitted = parted & values.keys()
        if isinstance(command, Choose):
            own = command.picks if command.picks is not None else preview.fields[0].value
            helped = [pick for pick in values.get("help", ()) if pick not in own]
            return replace(command, picks=[*own, *helped]) if fitted else command
        assert isinstance(command, Make)
        hidden = {"hidden": True} if preview.own.get("hidden") is True else {}
        return replace(command, values={**hidden, **preview.draft.values, **{k: values[k] for k in fitted}})

    def made(self, command: Command, seat: Seat, retry: str = "") -> None:
        """After `completed`'s command has been carried out, and before `follow`: its parts are spent."""
        sent = self._sent.get(seat.id)
        if retry and sent and sent[0] == retry:
            return
        self._sent[seat.id] = retry, command
        if isinstance(command, Choose):
            self._drafts.pop(f"exchange {command.exchange}", None)
            self._parts.pop(f"exchange {command.exchange}", None)
        elif isinstance(command, Make):
            if self._parts and (preview := self._as_draft(command, seat)) and preview.subject.is_action:
                self._parts.pop(preview.holder, None)
            if seat.id in self._drafts and self._drafts[seat.id].verb == command.verb:
                self.discard(seat)

    def _as_draft(self, command: Command, seat: Seat) -> Preview | None:
        """None if drafts have no say in it, or if the referee will refuse it anyway."""
        position = self._views.position
        with suppress(AffrayError):
            if isinstance(command, Make):
                kind = position.moves[words.match(command.verb, position.moves, "move")]
                asked = params(kind)
                values = {words.match(key, asked, "key"): value for key, value in command.values.items()}
                # The GM may add anyone's help, so needs no check on whose it is.
                helped = seat.role != "gm" and any(
                    value and vars(asked[key][0]).get("helpers") for key, value in values.items()
                )
                if self._parts or helped or command.private or self._views.settings.approve:
                    draft = Draft(seat, kind.verb, values=values, private=command.private)
                    return Preview(draft, self._views, self._players, self._parts)
            elif isinstance(command, Choose) and f"exchange {command.exchange}" in self._drafts:
                choice = position.ask(command.exchange)
                if isinstance(choice, Choice):
                    friends = helpers_of(position, choice)
                    owners = {option.value: option.owner for option in choice.options}
                    picks = [words.match(pick, owners, "choice", loose=True) for pick in command.picks or ()]
                    values = {"help": [pick for pick in picks if owners[pick] in friends]}
                    draft = Draft(seat, exchange=command.exchange, values=values)
                    return Preview(draft, self._views, self._players, self._parts)
        return None

    def _approved(self, sent: Preview) -> bool:
        kept = self._preview(sent.draft.id)
        if kept is None or kept.draft.stage != "approved" or kept.subject.verb != sent.subject.verb:
            return False
        return [each.value for each in kept.fields] == [each.value for each in sent.fields]

    def _keep_parts(self, preview: Preview, parts: Sequence[Part]) -> None:
        self._parts = {**self._parts, preview.holder: tuple(parts)}
        self._previews = {}

    def _preview(self, id: str) -> Preview | None:
        if id in self._drafts and id not in self._previews:
            try:
                self._previews[id] = Preview(self._drafts[id], self._views, self._players, self._parts)
            except AffrayError:
                del self._drafts[id]  # Its move is no longer on offer, or its choice is made.
        return self._previews[id] if id in self._drafts else None
