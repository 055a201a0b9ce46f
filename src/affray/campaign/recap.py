"""The log as a Markdown page that people would read."""

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from affray import words
from affray.campaign.entries import Entry
from affray.campaign.seats import Seat
from affray.games import TITLES
from affray.kit.events import Event, show_faces

if TYPE_CHECKING:
    from affray.campaign.campaign import Campaign

_MARKUP = re.compile(r"[\\`*_\[\]|~$]|(?<!\w)#(?!\w)|^[-+=#]")


def recap(campaign: "Campaign", entries: Iterable[Entry], seat: Seat) -> str:
    lines = [f"# {_text(campaign.name)}", "", f"A campaign of {TITLES[campaign.game]}, refereed by Affray."]
    day, exchange = "", 0
    for entry in entries:
        seen = entry.seen_by(seat)
        if not seen:
            continue
        if entry.time[:10] != day:
            day, exchange = entry.time[:10], 0
            lines += ["", f"## {_text(day)}", ""]
        for event in seen["events"]:
            if event["kind"] == "title" and not entry.undone:
                lines += [*[""] * bool(lines[-1]), f"### {_text(event['text'])}", ""]
                continue
            opens = entry.exchange != exchange or entry.kind in ("undo", "redo")
            marks = " *(undone)*" * entry.undone + " *(private)*" * bool(entry.private)
            line = _line(event)
            lines.append(f"{'' if opens else '  '}- {f'~~{line}~~' if entry.undone else line}{marks * opens}")
            exchange = entry.exchange
    return "\n".join(lines) + "\n"


def _line(told: Mapping[str, Any]) -> str:
    event = Event.from_json(told)
    text = _text(event.text)
    if event.outcome or event.kind == "end":
        text = f"**{text}**"
    dice = f" Dice: {_text(show_faces(event.dice))}." if event.dice else ""
    return text + dice + (f" *Ruling: {_text(', '.join(event.rulings))}.*" if event.rulings else "")


def _text(text: str) -> str:
    """Users' words, with nothing left in them that Markdown or HTML would act on."""
    flat = " ".join(words.plain(text).split()).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", _MARKUP.sub(lambda found: f"\\{found[0]}", flat))
