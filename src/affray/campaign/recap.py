"""The log as a Markdown page that people would read: a short summary, then each game session."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from affray import words
from affray.campaign.entries import FIGURE, PLAYED, RESTATED, Entry
from affray.campaign.seats import Seat
from affray.campaign.sessions import Session, local, read_since
from affray.kit.events import Event, show_faces
from affray.kit.game import Game

_MARKUP = re.compile(r"[\\`*_\[\]|~$]|(?<!\w)#(?!\w)|^[-+=#]")
_RESULTS = {"win": "won", "lose": "lost", "draw": "drawn"}
_MOST_HIGHLIGHTS = 10


@dataclass
class _Told(Session):
    """`highlights` are its events that go in the summary, each as its heading and its line."""

    lines: list[str] = field(default_factory=list)
    highlights: list[tuple[str, str]] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    figures: dict[str, dict[int, int]] = field(default_factory=dict)
    """For each figure, the places of the lines in which a reversal gave it, each with its entry's number."""


def recap(
    name: str, game: Game[Any], entries: Iterable[Entry], seat: Seat, since: str | int | date | None = None
) -> str:
    wanted, headings = read_since(since), {"end": "Conflicts", **game.highlights}
    every = _sessions(entries, seat, headings)
    sessions = [session for session in every if wanted(session, len(every))]
    lines = [
        f"# {_text(name)}",
        "",
        f"A campaign of {game.title}, refereed by Affray.",
        "",
        "## In short",
        "",
    ]
    if sessions:
        lines += _summary(sessions, headings)
    else:
        lines.append(
            f"Nothing has been played since then. The last was {every[-1].title}."
            if every
            else "Nothing yet."
        )
    for session in sessions:
        lines += ["", f"## {session.title}", "", *session.lines]
    return "\n".join(lines) + "\n"


def _sessions(entries: Iterable[Entry], seat: Seat, headings: Mapping[str, str]) -> list[_Told]:
    sessions: list[_Told] = []
    exchange, scene = 0, ""
    for entry in entries:
        seen, time = entry.seen_by(seat), local(entry.time)
        if not seen:
            continue
        if not (sessions and sessions[-1].takes(time)):
            sessions.append(_Told(len(sessions) + 1, time, time))
            exchange = 0
        session = sessions[-1]
        for event in map(Event.from_json, seen["events"]):
            if event.kind == RESTATED:
                continue
            if event.kind == FIGURE:
                _strike_false_figures(sessions, str(event.data.get("of")), entry.exchange)
                session.figures.setdefault(str(event.data.get("of")), {})[len(session.lines)] = entry.number
            if event.kind == "title" and not entry.undone:
                scene = _text(event.text)
                gap = [""] if session.lines and session.lines[-1] else []
                session.lines += [*gap, f"### {scene}", ""]
                continue
            opens = entry.exchange != exchange or event.kind in ("undo", "redo")
            session.lines.append(_item(event, entry, opens))
            exchange = entry.exchange
            if event.kind in headings and not entry.undone:
                where = f"{scene}: " if scene and event.kind == "end" else ""
                session.highlights.append((headings[event.kind], where + _text(event.text)))
            if event.kind == "end" and not entry.undone:
                session.results.append(str(event.data.get("result")))
    return sessions


def _strike_false_figures(sessions: list[_Told], figure: str, exchange: int) -> None:
    """Reversals since this exchange gave the figure for a history that has now changed under them."""
    for session in sessions:
        given = session.figures.get(figure, {})
        for place in [place for place, number in given.items() if number > exchange]:
            session.lines[place] = f"  - ~~{session.lines[place].removeprefix('  - ')}~~"
            del given[place]


def _summary(sessions: list[_Told], headings: Mapping[str, str]) -> list[str]:
    results = [result for session in sessions for result in session.results]
    score = words.series(f"{results.count(key)} {word}" for key, word in _RESULTS.items() if key in results)
    conflicts = f"{words.count(len(results), 'conflict')} ended: {score}" if results else "no conflict ended"
    lines = [f"In {words.count(len(sessions), 'session')}, {conflicts}."]
    for heading in dict.fromkeys(headings.values()):
        told = [
            f"- {line}" + (f" *(session {session.number})*" if len(sessions) > 1 else "")
            for session in sessions
            for under, line in session.highlights
            if under == heading
        ]
        if told:
            which = f" (the last {_MOST_HIGHLIGHTS} of {len(told):,})" if len(told) > _MOST_HIGHLIGHTS else ""
            lines += ["", f"**{_text(heading)}**{which}", "", *told[-_MOST_HIGHLIGHTS:]]
    return lines


def _item(event: Event, entry: Entry, opens: bool) -> str:
    line = f"~~{_line(event)}~~" if entry.undone else _line(event)
    line += " *(restated after an undo)*" if event.data.get(RESTATED) and not entry.undone else ""
    if not opens:
        return f"  - {line}"
    line += f" *(exchange {entry.exchange})*" if entry.kind in PLAYED else ""
    return f"- {line}{' *(undone)*' if entry.undone else ''}{' *(private)*' if entry.private else ''}"


def _line(event: Event) -> str:
    text = _text(event.text)
    if event.outcome or event.kind == "end":
        text = f"**{text}**"
    dice = f" Dice: {_text(show_faces(event.dice))}." if event.dice else ""
    return text + dice + (f" *Ruling: {_text(', '.join(event.rulings))}.*" if event.rulings else "")


def _text(text: str) -> str:
    """Users' words, with nothing left in them that Markdown or HTML would act on."""
    flat = " ".join(words.plain(text).split()).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", _MARKUP.sub(lambda found: f"\\{found[0]}", flat))
