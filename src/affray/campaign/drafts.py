"""The drafts at one table. They are outside the log, and each part belongs to whoever put it there.

A face calls `put` after each tap, shows each seat `seen_by`, and passes each command through `completed` and then
`made`. After any change at the table it calls `follow`.
"""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from affray import words
from affray.campaign import replies
from affray.campaign.commands import Choose, Command, Make
from affray.campaign.entries import Entry
from affray.campaign.fitting import takes_help
from affray.campaign.parts import Draft, Part, Parts, Stage
from affray.campaign.preview import Preview
from affray.campaign.seats import GM_SEAT, Seat
from affray.campaign.subjects import helpers_of
from affray.campaign.views import Views
from affray.engine.forms import fields_of
from affray.engine.sight import GM_SIGHT
from affray.errors import AffrayError, Forbidden, Illegal, Stale
from affray.kit.move_fields import params
from affray.kit.params import Some
from affray.kit.prompts import Choice

_GONE = "That pool has been rolled or put away."


@dataclass
class Saved:
    """What others have had a hand in, as of a revision. A seat's own values are kept by its face."""

    revision: int
    drafts: Sequence[Draft]
    parts: Parts


class Drafts:
    def __init__(
        self, views: Views, seats: Sequence[Seat], saved: Saved | None = None, since: Sequence[Entry] = ()
    ) -> None:
        saved = saved or Saved(0, (), Parts())
        self._drafts, self._parts = {draft.id: draft for draft in saved.drafts}, saved.parts
        self._sent: dict[str, tuple[str, Command]] = {}
        self._previews: dict[str, Preview] = {}
        self.follow(views, seats, since)

    def saved(self, revision: int) -> Saved | None:
        drafts = [each for each in self._drafts.values() if each.stage != "building"]
        return Saved(revision, drafts, self._parts) if drafts or self._parts != Parts() else None

    def follow(self, views: Views, seats: Sequence[Seat] | None = None, news: Sequence[Entry] = ()) -> None:
        """Take up a new position and the entries that led to it, or new settings or seats."""
        self._views, self._previews = views, {}
        if seats is not None:
            self._seats = seats
            self._drafts = {k: d for k, d in self._drafts.items() if d.seat.role == "gm" or d.seat in seats}
        position = views.position
        called = position.state.now_called
        self._players = {name: seat for seat in self._seats for name in called(seat.characters)}
        if self._parts != Parts():
            self._parts.follow(position, news)
        for entry in news:
            left = (each for each in self._drafts.values() if not each.spent_by(entry, position))
            self._drafts = {each.id: each.renamed_by(entry) for each in left}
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
            draft = replace(draft, stage=was.stage, why=was.why, pool=was.pool)
        try:
            return Preview(draft, self._views, self._players, self._parts.held)
        except AffrayError as error:
            raise self._views.sight(draft.seat).having_sent(draft.verb).refusal(error) from None

    def as_helped(self, draft: Draft, views: Views) -> Preview:
        """Try a draft on a table as players know it, with their help in it and nothing of the GM's."""
        held = self._parts.held.items()
        helps = {key: [p for p in parts if p.helper and p.by != GM_SEAT.name] for key, parts in held}
        return Preview(draft, views, self._players, helps)

    def put(self, draft: Draft, *, ready: bool = False) -> Preview:
        """Keep a seat's draft in place of its last. `ready` asks the GM to approve it.

        To pick a friend's help is to ask them for it.
        """
        preview = self.look(draft)
        if preview.wanted and not draft.private:
            self._replace_help(preview, {part.helper for part in preview.wanted}, preview.wanted)
            preview = self.look(draft)
        if ready and preview.stage != "approved":
            preview.draft = replace(preview.draft, stage="asking", why="")
        self._drafts[draft.id], self._previews[draft.id] = preview.draft, preview
        return preview

    def kept(self, id: str) -> Draft | None:
        return self._drafts.get(id)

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

    def ask(self, seat: Seat, id: str, *, on: bool = True) -> None:
        """Ask every friend who could help with this seat's draft, or stop asking."""
        preview = self._preview(id)
        if preview is None or preview.draft.private or not self._views.sight(seat).owns(preview.who):
            raise Illegal(_GONE)
        idle = set(preview.friends) - {part.helper for part in preview.parts}
        keys = {option.owner: key for key, options in preview.offers.items() for option in options}
        asks = [Part(keys[name], "", preview.subject.verb, seat.name, name, "asked") for name in sorted(idle)]
        self._replace_help(preview, idle, asks if on else ())

    def help(self, helper: Seat, id: str, key: str, value: str, *, on: bool = True) -> None:
        """Add one pick to a draft, or take it back or decline. A helper's new pick replaces their last."""
        preview, sight = self._preview(id), self._views.sight(helper)
        if preview is None or not preview.glimpse(helper):
            raise Illegal(_GONE)
        fields = preview.gm_fields if sight.gm else preview.fields
        field = next((each for each in fields if each.key == key and each.applies and takes_help(each)), None)
        offered = () if field is None else preview.offers.get(key, field.options) if on else field.options
        option = next((o for o in offered if o.value == value and sight.option(o)), None)
        if field is None or option is None:
            raise Illegal("That help is no longer on offer. Look again.")
        if sight.gm and (field.param.gm or not option.owner):
            others = [pick for pick in field.value if pick != value]
            self.rule(id, {key: [*others, value] if on else others})
            return
        unplayed = helper.id == preview.draft.seat.id and option.owner not in self._players
        if not (option.owner and (sight.owns(option.owner) or unplayed)):
            raise Forbidden("You can add only your own character's help.")
        given = Part(key, value, preview.subject.verb, helper.name, option.owner)
        asked = any(part.helper == option.owner for part in preview.asks)
        if on or asked or any((part.helper, part.value) == (option.owner, value) for part in preview.parts):
            answer = [given] if on else [replace(given, state="declined")] if asked else []
            self._replace_help(preview, {option.owner}, answer)

    def rule(self, id: str, values: Mapping[str, Any]) -> None:
        """As the GM, fix some fields of a draft. None gives one back to its player."""
        preview = self._preview(id)
        if preview is None or not preview.is_action:
            raise Illegal(_GONE)
        asked, state = preview.subject.params, self._views.position.state
        settable = [key for key in asked if key != preview.subject.whose]
        values = {words.match(key, settable, "field"): value for key, value in values.items()}
        now = {each.key: each.value for each in preview.gm_fields if each.applies and not each.problem}
        kept = [
            part for part in self._parts.held.get(preview.holder, ()) if part.helper or part.key not in values
        ]
        for each in fields_of(asked, state, now | values, GM_SIGHT):
            if values.get(each.key) is None:
                continue
            if each.problem:
                raise each.problem
            part = Part(each.key, each.value, preview.subject.verb, GM_SEAT.name)
            if each.param.gm and isinstance(each.param, Some):
                unset = fields_of(asked, state, now | values | {each.key: None}, GM_SIGHT)
                ruled = next(other.value for other in unset if other.key == each.key)
                added = tuple(pick for pick in each.value if pick not in ruled)
                part = replace(part, value=added, removed=tuple(p for p in ruled if p not in each.value))
            kept.append(part)
        self._keep_parts(preview, kept)
        if preview.stage == "approved" and (changed := self._preview(id)):
            self._stage(id, replace(changed.draft, pool=changed.whole_pool))  # the GM need not ask the GM

    def decide(self, id: str, *, approve: bool, why: str = "", pool: str = "") -> None:
        """As the GM, let a player roll their draft as it stands, or send it back. `pool` is the one that was seen."""
        if (preview := self._preview(id)) is None:
            raise Illegal(_GONE)
        if approve and (preview.stage != "asking" or pool not in ("", preview.whole_pool)):
            raise Illegal("That action has changed since you were asked. Look again.")
        stage: Stage = "approved" if approve else "returned"
        self._stage(
            id,
            replace(preview.draft, stage=stage, why=words.prose(why, "The reason"), pool=preview.whole_pool),
        )

    def completed(self, command: Command, seat: Seat, retry: str = "", pool: str = "") -> Command:
        """A command with the GM's and the helpers' parts in it.

        It is refused if it takes what is not its sender's, or if its dice are not the `pool` that was shown.
        """
        sent = self._sent.get(seat.id)
        if retry and sent and sent[0] == retry:
            return sent[1]
        preview = self._as_draft(command, seat, always=bool(pool))
        if preview is None:
            return command
        # A move that is sent whole, with no draft behind it, says what the table has agreed aloud.
        if preview.wanted and (preview.draft.id in self._drafts or preview.parts):
            raise Forbidden(f"{preview.wanted[0].helper}'s help is their own player's to add. Ask them.")
        if pool and pool != preview.pool and preview.allows():
            raise Stale("The pool has just changed. Look at it, then roll again.")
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
        """After `completed`'s command has been carried out, so that a retry is the same one."""
        self._sent[seat.id] = retry, command

    def _as_draft(self, command: Command, seat: Seat, *, always: bool) -> Preview | None:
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
                if always or self._parts.held or helped or command.private or self._views.settings.approve:
                    draft = Draft(seat, kind.verb, values=values, private=command.private)
                    return Preview(draft, self._views, self._players, self._parts.held)
            elif isinstance(command, Choose) and f"exchange {command.exchange}" in self._drafts:
                choice = position.ask(command.exchange)
                if isinstance(choice, Choice):
                    friends = helpers_of(position, choice)
                    owners = {option.value: option.owner for option in choice.options}
                    picks = [words.match(pick, owners, "choice", loose=True) for pick in command.picks or ()]
                    values = {"help": [pick for pick in picks if owners[pick] in friends]}
                    values |= (
                        {"picks": [p for p in picks if owners[p] not in friends]}
                        if command.picks is not None
                        else {}
                    )
                    draft = Draft(seat, exchange=command.exchange, values=values)
                    return Preview(draft, self._views, self._players, self._parts.held)
        return None

    def _approved(self, sent: Preview) -> bool:
        kept = self._drafts.get(sent.draft.id)
        return kept is not None and (kept.stage, kept.verb, kept.pool) == (
            "approved",
            sent.draft.verb,
            sent.whole_pool,
        )

    def _stage(self, id: str, draft: Draft) -> None:
        self._drafts[id] = draft
        del self._previews[id]

    def _replace_help(self, preview: Preview, helpers: Collection[str], parts: Sequence[Part]) -> None:
        others = (part for part in self._parts.held.get(preview.holder, ()) if part.helper not in helpers)
        self._keep_parts(preview, [*others, *parts])

    def _keep_parts(self, preview: Preview, parts: Sequence[Part]) -> None:
        self._parts.held = {**self._parts.held, preview.holder: tuple(parts)}
        self._previews = {}

    def _preview(self, id: str) -> Preview | None:
        if id in self._drafts and id not in self._previews:
            try:
                self._previews[id] = Preview(self._drafts[id], self._views, self._players, self._parts.held)
            except AffrayError:
                del self._drafts[id]  # Its move is no longer on offer, or its choice is made.
        return self._previews[id] if id in self._drafts else None
