"""What each tap on an open form does."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from affray import words
from affray.campaign.commands import Choose, Make, ThrowDice, Typed
from affray.campaign.parts import Draft
from affray.dice.sources import Dice
from affray.discord import fields, forms
from affray.discord.asking import Asked, ask
from affray.discord.cards import Box, Card, turned_to
from affray.discord.memory import Slip
from affray.discord.playing import afterwards
from affray.discord.tables import Visit
from affray.discord.taps import Act, Tap
from affray.discord.text import bold, digest
from affray.errors import Stale

_CHANGED = bold("This has changed since you looked. Check it, then tap again.")


def modal_for(visit: Visit, tap: Tap) -> tuple[str, Sequence[Box]] | None:
    """The id and the boxes of the modal that a tap opens, if it opens one."""
    if tap.act == Act.NARRATE:
        visit.seated()
        return visit.id(Act.NARRATED, *tap.args), [forms.NARRATION]
    if tap.act != Act.TYPE:
        return None
    boxes = _slip(visit, tap).modals.get(tap.args[-1])
    if not boxes:
        raise Stale("That no longer applies. Use /play for a fresh form.")
    return visit.id(Act.TYPED, *tap.args), boxes


async def set_field(visit: Visit, tap: Tap) -> Card:
    asked = await _asked(visit, tap)
    try:
        field = asked.field(tap.args[1])
        key, pages = field["key"], asked.slip.pages
        value = fields.chosen(field, pages.get(key, 0), tap.picks)
    except Stale:
        return await forms.show(visit, asked.slip, _CHANGED)
    if (page := turned_to(tap.picks)) is not None:
        asked = replace(asked, slip=replace(asked.slip, pages={**pages, key: page}))
        if fields.picks_of({**field, "value": value}) == fields.picks_of(field):
            return await forms.show(visit, asked.slip)
    return await _change(visit, asked, {key: value})


async def other_field(visit: Visit, tap: Tap) -> Card:
    asked = await _asked(visit, tap)
    if (page := turned_to(tap.picks)) is not None:
        return await _turn(visit, asked.slip, page)
    if tap.picks[0] == forms.PRIVATE:
        return await switch_private(visit, tap)
    field = asked.field(tap.picks[0].removeprefix(forms.TYPE_IN))
    if tap.picks[0].startswith(forms.TYPE_IN):
        return await forms.show(visit, replace(asked.slip, focus=forms.TYPE_IN + field["key"]))
    if field["kind"] == "flag":
        return await _change(visit, asked, {field["key"]: not field["value"]})
    return await forms.show(visit, replace(asked.slip, focus=field["key"]))


async def switch_private(visit: Visit, tap: Tap) -> Card:
    slip = _slip(visit, tap)
    return await forms.show(visit, replace(slip, private=not slip.private))


async def ask_help(visit: Visit, tap: Tap) -> Card:
    slip, room = _slip(visit, tap), visit.room

    def change() -> None:
        ask(visit, slip, keep=True)
        room.drafts.ask(visit.seat, Draft(visit.seat, exchange=slip.exchange).id, on=tap.args[1] == "1")

    await room.redraft(change)
    return await forms.show(visit, slip)


async def take_typing(visit: Visit, tap: Tap) -> Card | None:
    asked, modal = await _asked(visit, tap), tap.args[-1]
    if modal == forms.DICE:
        places = range(1 + max(map(int, tap.typed)))
        return await _send(
            visit, tap, asked, faces=[tap.typed.get(str(n), "").strip() or None for n in places]
        )
    if modal == forms.OWN_ANSWER:
        return await _send(visit, tap, asked, picks=[tap.typed[modal]])
    if modal == forms.REASON:
        return await decide(visit, tap)
    were = {box.key: box.value for box in asked.slip.modals.get(modal, ())}
    typed = {key: text for key, text in tap.typed.items() if text != were.get(key)}
    slip, said = asked.slip, typed.pop(forms.NARRATION.key, asked.slip.narration)
    focus = "" if slip.focus.startswith(forms.TYPE_IN) else slip.focus
    asked = replace(asked, slip=replace(slip, narration=said, focus=focus))
    changed = [(asked.field(key), text) for key, text in typed.items()]
    # An emptied number goes back to its default.
    values = {field["key"]: text or (None if field["kind"] == "number" else "") for field, text in changed}
    return await _change(visit, asked, values)


async def send(visit: Visit, tap: Tap) -> Card | None:
    return await _send(visit, tap, await _asked(visit, tap))


async def answer(visit: Visit, tap: Tap) -> Card | None:
    asked, (picked, *_) = await _asked(visit, tap), tap.picks or tap.args[3:]
    if (page := turned_to([picked])) is not None:
        return await _turn(visit, asked.slip, page)
    options = asked.prompt.get("options", ()) if asked.prompt else ()
    picks = [option["value"] for option in options if digest(option["value"]) == picked]
    return await _send(visit, tap, asked, picks=None if picked == forms.DEFAULT else picks)


async def decide(visit: Visit, tap: Tap) -> Card | None:
    visit.require_gm()
    asked, room, approve = await _asked(visit, tap), visit.room, tap.act == Act.DECIDE
    if approve and asked.stamp != tap.args[2]:
        return await forms.show(visit, asked.slip, _CHANGED)
    why = tap.typed.get(forms.REASON, "")
    await room.redraft(lambda: room.drafts.decide(asked.slip.draft, approve=approve, why=why))
    return None


def _slip(visit: Visit, tap: Tap) -> Slip:
    for slip in visit.tables.memory.slips(tap.campaign, visit.seated().id):
        if slip.id == tap.args[0]:
            return slip
    raise Stale("That form has been sent already, or put away. Use /play for a fresh one.")


async def _asked(visit: Visit, tap: Tap) -> Asked:
    return await visit.room.work(lambda: ask(visit, _slip(visit, tap)))


async def _turn(visit: Visit, slip: Slip, page: int) -> Card:
    return await forms.show(visit, replace(slip, pages={**slip.pages, "": page}))


async def _change(visit: Visit, asked: Asked, changes: Mapping[str, Any]) -> Card:
    slip, room = asked.slip, visit.room
    if slip.draft:
        visit.require_gm()
        await room.redraft(lambda: room.drafts.rule(slip.draft, changes))
        return await forms.show(visit, slip)
    values = {**slip.values, **changes}
    # What a field showed when it was first touched lets the move keep what others have changed since.
    for basis in (field for field in asked.fields if field["kind"] == "basis"):
        touched = {key: value for key, value in basis["value"].items() if key in changes}
        values[basis["key"]] = touched | slip.values.get(basis["key"], {})
    return await forms.show(visit, replace(slip, values=values))


async def _send(
    visit: Visit, tap: Tap, asked: Asked, *, faces: Typed = (), picks: Sequence[str] | None = None
) -> Card | None:
    slip, form, (_, revision, stamp, *_) = asked.slip, asked.form, tap.args
    if asked.stamp != stamp:
        return await forms.show(visit, slip, _CHANGED)
    if form and form["needs_approval"] and form["stage"] != "approved":
        return await forms.show(visit, slip, ready=True)
    rolls = asked.roll is not None and asked.roll["mine"]
    command: Make | Choose | ThrowDice
    if slip.verb:
        command = Make(slip.verb, slip.values, slip.private, rolls, faces)
    elif form:
        command = Choose(slip.exchange, [pick for field in asked.fields for pick in fields.picks_of(field)])
    else:
        command = ThrowDice(slip.exchange, faces) if rolls else Choose(slip.exchange, picks)
    then_roll = rolls and isinstance(command, Choose)
    if then_roll:
        _check(asked, faces)
    try:
        entries = await visit.submit(
            replace(command, narration=slip.narration),
            f"form {slip.id}",
            words.whole(revision, "The revision", 1, 10**9),
        )
    except Stale:
        return await forms.show(visit, slip, _CHANGED)
    await visit.room.work(lambda: visit.tables.memory.drop_slip(slip))
    if then_roll:
        entries = [*entries, *await visit.submit(ThrowDice(slip.exchange, faces), f"form {slip.id} roll")]
    return await afterwards(visit, entries, asides=bool(asked.prompt and asked.prompt["aside"]))


def _check(asked: Asked, faces: Typed) -> None:
    """A choice and its roll are two commands, so a slip in the dice is refused before the first."""
    for hand, given in zip(asked.roll["hands"] if asked.roll else (), faces, strict=False):
        if given:
            Dice(None).faces(tuple(hand["dice"]), given)
