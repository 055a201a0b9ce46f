"""What a seat's open form asks as the table now stands. Call it in the room's order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from affray import limits
from affray.campaign import replies
from affray.campaign.entries import Entry
from affray.campaign.parts import Draft
from affray.discord.memory import Slip
from affray.discord.tables import Visit
from affray.discord.text import digest
from affray.errors import Stale
from affray.formats.replies import Field


@dataclass(frozen=True)
class Asked:
    """It has a `form` for a move or a choice of several, and the `draft` if the GM is looking at another's.

    With neither, the `prompt` is a roll, or a choice that one tap answers.
    """

    slip: Slip
    revision: int
    title: str
    fields: Sequence[Field] = ()
    roll: replies.Prompt | None = None
    prompt: replies.Prompt | None = None
    form: replies.Form | None = None
    draft: replies.Draft | None = None

    @property
    def held(self) -> Sequence[replies.Held]:
        shown = self.form or self.draft
        return shown["held"] if shown else ()

    @property
    def stamp(self) -> str:
        """Differs if it would now do something else than it showed, as after a friend has added a die."""
        values = [field["value"] for field in self.fields if field["kind"] != "basis"]
        return digest(values, self.held, self.roll, self.prompt)

    def field(self, key: str) -> Field:
        """By the digest of its key."""
        for field in self.fields:
            if digest(field["key"]) == key:
                return field
        raise Stale("That no longer applies. Look again.")


def ask(visit: Visit, slip: Slip, *, keep: bool = False, ready: bool = False) -> Asked:
    """With `keep` it becomes the seat's draft, which the GM and helpers can add to. That needs `Room.redraft`."""
    room, seat, revision = visit.room, visit.seat, visit.room.campaign.revision
    if slip.draft:
        draft = next((each for each in room.drafts.seen_by(seat) if each["seat"] == slip.draft), None)
        if draft is None:
            raise Stale("That action has been rolled or put away.")
        title = f"{draft['who'] or draft['name']}: {draft['title']}"
        return Asked(slip, revision, title, draft.get("fields", ()), draft["roll"], draft=draft)
    prompt = _prompt(visit, slip.exchange) if slip.exchange else None
    if prompt and prompt["kind"] == "roll":
        return Asked(slip, revision, prompt["text"], roll=prompt, prompt=prompt)
    if prompt and prompt["most"] < 2:
        return Asked(slip, revision, prompt["who"] or "GM", prompt=prompt)
    slip = renamed(visit, slip)
    wanted = _draft(visit, slip)
    preview = room.drafts.put(wanted, ready=ready) if keep else room.drafts.look(wanted)
    form = preview.form(revision)
    values = {key: value for key, value in slip.values.items() if key not in form["dropped"]} | form["kept"]
    fields = [_own(field, form["helpers"]) if not visit.gm else field for field in form["fields"]]
    title = (prompt["who"] or "GM") if prompt else preview.subject.title
    return Asked(
        replace(slip, verb=form["verb"], values=values), revision, title, fields, form["roll"], prompt, form
    )


def spent(visit: Visit, slip: Slip) -> bool:
    """Whether what a form is for has been played in some other way since it was drawn."""
    draft, position = _draft(visit, slip), visit.room.campaign.position
    return any(draft.spent_by(entry, position) for entry in _since(visit, slip))


def renamed(visit: Visit, slip: Slip) -> Slip:
    draft = reduce(Draft.renamed_by, _since(visit, slip), _draft(visit, slip))
    return replace(slip, values=draft.values)


def _draft(visit: Visit, slip: Slip) -> Draft:
    return Draft(visit.seat, slip.verb, slip.exchange, slip.values, slip.private, shared=not slip.private)


def _since(visit: Visit, slip: Slip) -> Sequence[Entry]:
    campaign = visit.room.campaign
    missed = min(campaign.revision - slip.revision, limits.UNDO_DEPTH)
    return campaign.entries(missed) if slip.revision and missed else ()


def _prompt(visit: Visit, exchange: int) -> replies.Prompt:
    for prompt in visit.room.shown.own(visit.seat)["waiting"]:
        if prompt["exchange"] == exchange and prompt["mine"]:
            return prompt
    raise Stale("That has been answered already. Use /play to see what is next.")


def _own(field: Field, others: Sequence[str]) -> Field:
    """Without the help that other players add themselves."""
    theirs = {option["value"] for option in field["options"] if option.get("owner") in others}
    if not (field.get("helpers") and theirs):
        return field
    return {
        **field,
        "options": [option for option in field["options"] if option["value"] not in theirs],
        "value": [pick for pick in field["value"] if pick not in theirs],
    }
