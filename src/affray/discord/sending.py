"""A card as discord.py sends it. Every message passes through here, and so fits Discord's limits."""

import io
from collections.abc import Sequence
from typing import Any

import discord
from discord import ui

from affray.discord.cards import BOX_CHARS, Box, Card, Menu, Row, lines
from affray.discord.text import escaped, label, length, unmarked, within

CONTENT_CHARS = 2_000
FILE_BYTES = 10 * 2**20
_BODY_CHARS = 4_096
_EMBEDS_CHARS = 6_000
_TITLE_CHARS = 256
_CONTINUED = "Too long for Discord. All of it is in the attached file."


def new(card: Card) -> dict[str, Any]:
    """The keywords of a `send`."""
    content, embeds, whole = _fitted(card)
    users = [discord.Object(user) for user in card.mentions]
    return {
        "content": content or None,
        "embeds": embeds,
        "view": _view(card.rows),
        "files": [discord.File(io.BytesIO(data), name) for name, data in (*card.files, *whole)],
        "allowed_mentions": discord.AllowedMentions(
            everyone=False, users=users, roles=False, replied_user=False
        ),
    }


def changed(card: Card) -> dict[str, Any]:
    """The keywords of an `edit`."""
    keywords = new(card)
    keywords["attachments"] = keywords.pop("files")
    return keywords


def as_it_was(message: discord.Message) -> ui.View:
    """A message's own components, to clear a pick that was refused. A menu does not send the same one twice."""
    view = ui.View.from_message(message, timeout=None)
    view.stop()
    assert isinstance(view, ui.View)
    return view


def modal(title: str, id: str, boxes: Sequence[Box]) -> ui.Modal:
    made = ui.Modal(title=label(title, 45), custom_id=id)
    for box in boxes:
        typed: ui.TextInput[ui.Modal] = ui.TextInput(
            custom_id=box.key,
            style=discord.TextStyle.long if box.long else discord.TextStyle.short,
            default=box.value or None,
            required=False,
            max_length=BOX_CHARS,
        )
        hint = label(box.hint, 100) if box.hint else None
        made.add_item(ui.Label(text=label(box.label, 45), description=hint, component=typed))
    made.stop()
    return made


def _fitted(card: Card) -> tuple[str, list[discord.Embed], list[tuple[str, bytes]]]:
    """What does not fit is cut short, and then the whole is attached."""
    content = within(card.text, CONTENT_CHARS, _CONTINUED)
    titles = [label(escaped(each.title), _TITLE_CHARS) if each.title else "" for each in card.embeds]
    left, bodies = _EMBEDS_CHARS - sum(map(length, titles)), {}
    # The shortest first, so that what one leaves of its share goes to the others.
    order = sorted(range(len(card.embeds)), key=lambda place: length(card.embeds[place].body))
    for done, place in enumerate(order):
        bodies[place] = within(
            card.embeds[place].body, min(_BODY_CHARS, left // (len(order) - done)), _CONTINUED
        )
        left -= length(bodies[place])
    embeds = [
        discord.Embed(title=title or None, description=bodies[n] or None) for n, title in enumerate(titles)
    ]
    if content == card.text and all(bodies[place] == each.body for place, each in enumerate(card.embeds)):
        return content, embeds, []
    whole = lines(
        unmarked(card.text), (lines(each.title, unmarked(each.body)) for each in card.embeds)
    ).encode()
    pieces = [whole[start : start + FILE_BYTES] for start in range(0, len(whole), FILE_BYTES)]
    return content, embeds, [(f"in-full{n or ''}.txt", piece) for n, piece in enumerate(pieces)]


def _view(rows: Sequence[Row]) -> ui.View:
    view = ui.View(timeout=None)
    for place, row in enumerate(filter(None, rows)):
        if isinstance(row, Menu):
            view.add_item(_select(row, place))
            continue
        for each in row:
            style = discord.ButtonStyle[each.style]
            view.add_item(
                ui.Button(
                    label=label(each.label, 80),
                    custom_id=each.id,
                    style=style,
                    disabled=each.disabled,
                    row=place,
                )
            )
    # A tap is understood from its id alone, so discord.py need keep nothing, and a restart loses nothing.
    view.stop()
    return view


def _select(menu: Menu, row: int) -> ui.Select[ui.View]:
    options = [
        discord.SelectOption(
            label=label(item.label, 100),
            value=item.value,
            description=label(item.hint, 100) if item.hint else None,
            default=item.picked,
        )
        for item in menu.items
    ]
    return ui.Select(
        custom_id=menu.id,
        placeholder=label(menu.label, 150),
        options=options,
        min_values=0 if menu.optional else 1,
        max_values=len(options) if menu.several else 1,
        row=row,
    )
