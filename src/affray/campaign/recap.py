"""The log as a Markdown page that people would read: a short summary, each game session, and how everyone stands."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from affray import words
from affray.campaign.entries import FIGURE, NARRATION, PLAYED, RESTATED, Entry, described
from affray.campaign.seats import GM_SEAT, Seat
from affray.campaign.sessions import Session, local, read_since
from affray.campaign.standing import brought, standing
from affray.engine.position import Position
from affray.kit.events import Event, show_faces
from affray.kit.game import Game

_MARKUP = re.compile(r"[\\`*_\[\]|~$]|(?<!\w)#(?!\w)|^[-+=#]")
_RESULTS = {"win": "won", "lose": "lost", "draw": "drawn"}
_MOST_HIGHLIGHTS = 10
_SESSION_VERB = "session"


@dataclass(eq=False)
class _Highlight:
    """An event that goes in the summary. An end has its conflict's `title`."""

    event: Event
    title: str = ""

    @property
    def line(self) -> str:
        return f"{self.title}: " * bool(self.title) + _text(self.event.text)


@dataclass
class _Told(Session):
    lines: list[str] = field(default_factory=list)
    highlights: list[_Highlight] = field(default_factory=list)
    figures: dict[str, dict[int, int]] = field(default_factory=dict)
    """For each figure, the places of the lines in which a reversal gave it, each with its entry's number."""
    played: bool = False


def recap(
    name: str, now: Position[Any], entries: Iterable[Entry], seat: Seat, since: str | int | date | None = None
) -> str:
    game = now.game
    wanted, headings = read_since(since), {"end": "Conflicts", **game.highlights}
    every = _Reader(game, seat, headings).sessions_of(entries)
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
    if stands := standing(now, seat):
        lines += ["", "## How everyone stands", "", *(f"- {_text(line)}" for line in stands)]
    return "\n".join(lines) + "\n"


class _Reader:
    """Goes through the log once."""

    def __init__(self, game: Game[Any], seat: Seat, headings: Mapping[str, str]) -> None:
        self._game, self._seat, self._headings = game, seat, headings
        self._sessions: list[_Told] = []
        self._exchange = 0
        self._titles: dict[object, str] = {}
        """Of each conflict under way, by its name where a game has several at once."""
        self._amending: tuple[_Told, str] | None = None
        """The session and title of a conflict whose outcome is about to be given again."""

    def sessions_of(self, entries: Iterable[Entry]) -> list[_Told]:
        for entry in entries:
            if seen := entry.seen_by(self._seat):
                events = [Event.from_json(each) for each in seen["events"] if each["kind"] != RESTATED]
                self._tell(self._session_of(entry), entry, events)
        return self._sessions

    def _session_of(self, entry: Entry) -> _Told:
        time, last = local(entry.time), self._sessions[-1] if self._sessions else None
        declares = entry.command.get("verb") == _SESSION_VERB and not entry.undone
        # To declare the first session just after setting the table does not make it the second.
        if not (last and not (declares and (last.played or last.declared)) and last.takes(time)):
            last, self._exchange = _Told(len(self._sessions) + 1, time, time), 0
            self._sessions.append(last)
        last.declared |= declares
        last.played |= entry.kind == "answer"
        return last

    def _tell(self, session: _Told, entry: Entry, events: Sequence[Event]) -> None:
        if not entry.undone:
            self._entitle(session, events)
        for event in events:
            if event.kind == FIGURE:
                _strike_false_figures(self._sessions, str(event.data.get("of")), entry.exchange)
                session.figures.setdefault(str(event.data.get("of")), {})[len(session.lines)] = entry.number
            if entry.undone or event.kind != "title":
                opens = entry.exchange != self._exchange or event.kind in ("undo", "redo")
                session.lines.append(_item(event, entry, opens))
                self._exchange = entry.exchange
            if not entry.undone:
                self._count(session, event)
        if self._seat.role == "gm" and "scenario" in entry.command and not entry.undone:
            indent = "  " * (entry.exchange == self._exchange)
            session.lines += [
                f"{indent}- From the file: {_text(each)}" for each in brought(self._game, entry)
            ]

    def _entitle(self, session: _Told, events: Sequence[Event]) -> None:
        """A scenario's own title goes before the one that the rules make up."""
        begun = next((event.data for event in events if "title" in event.data), {})
        given = (event.text for event in events if event.kind == "title")
        if title := _text(next(given, str(begun.get("title", "")))):
            self._titles[begun.get("conflict")] = title
            session.lines += [*([""] if session.lines and session.lines[-1] else []), f"### {title}", ""]

    def _count(self, session: _Told, event: Event) -> None:
        if event.kind == "reopened" and (found := self._withdraw("end")):
            earlier, end = found
            if event.data.get("goes_on"):
                self._titles[end.event.data.get("conflict")] = end.title
            else:
                self._amending = earlier, end.title
        elif kind := event.data.get("withdraws"):
            self._withdraw(kind, event.target)
        elif event.kind == "end":
            (session, title), self._amending = self._amending or (session, self._title_of(event)), None
            session.highlights.append(_Highlight(event, title))
        elif event.kind in self._headings:
            session.highlights.append(_Highlight(event))

    def _title_of(self, end: Event) -> str:
        return self._titles.pop(end.data.get("conflict"), "") or self._titles.pop(None, "")

    def _withdraw(self, kind: str, target: str = "") -> tuple[_Told, _Highlight] | None:
        for session in reversed(self._sessions):
            for each in reversed(session.highlights):
                if each.event.kind == kind and target in ("", each.event.target):
                    session.highlights.remove(each)
                    return session, each
        return None


def _strike_false_figures(sessions: list[_Told], figure: str, exchange: int) -> None:
    """Reversals since this exchange gave the figure for a history that has now changed under them."""
    for session in sessions:
        given = session.figures.get(figure, {})
        for place in [place for place, number in given.items() if number > exchange]:
            session.lines[place] = f"  - ~~{session.lines[place].removeprefix('  - ')}~~"
            del given[place]


def _summary(sessions: list[_Told], headings: Mapping[str, str]) -> list[str]:
    ends = (each.event for session in sessions for each in session.highlights if each.event.kind == "end")
    results = [end.data.get("result") for end in ends]
    score = words.series(f"{results.count(key)} {word}" for key, word in _RESULTS.items() if key in results)
    conflicts = f"{words.count(len(results), 'conflict')} ended: {score}" if results else "no conflict ended"
    lines = [f"In {words.count(len(sessions), 'session')}, {conflicts}."]
    for heading in dict.fromkeys(headings.values()):
        told = [
            f"- {each.line}" + (f" *(session {session.number})*" if len(sessions) > 1 else "")
            for session in sessions
            for each in session.highlights
            if headings[each.event.kind] == heading
        ]
        if told:
            which = f" (the last {_MOST_HIGHLIGHTS} of {len(told):,})" if len(told) > _MOST_HIGHLIGHTS else ""
            lines += ["", f"**{_text(heading)}**{which}", "", *told[-_MOST_HIGHLIGHTS:]]
    return lines


def _item(event: Event, entry: Entry, opens: bool) -> str:
    # The GM's own notes are the voice of the record.
    record = event.kind == "note" and NARRATION not in entry.command and entry.seat == GM_SEAT.id
    deed, story = described(event.kind, event.text)
    line = _line(event)
    if story and entry.kind == "move" and not record:
        own = replace(event, text=event.text.removeprefix(deed))
        line = f"{_text(deed)} *{_text(entry.by)}:* {_line(own)}".lstrip()
    line = f"~~{line}~~" if entry.undone else line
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
