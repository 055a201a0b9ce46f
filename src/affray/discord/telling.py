"""Results, pools, odds and panels as Markdown. All that comes here is already as its reader may see it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from affray import words
from affray.campaign import replies
from affray.dice.pools import show_pool
from affray.discord.cards import lines
from affray.discord.text import bold, escaped, small
from affray.formats.replies import Bars, Die, Event
from affray.kit.display import Panel, Row
from affray.kit.events import REASONING

_BAR = 10
_PEOPLES_WORDS = ("note", "title", "action")


def worded(text: str) -> str:
    """A sentence of Affray's, with each verb that it cites as Discord takes it."""
    return re.sub(r"`([a-z]+)`", r"/do \1", text)


def exchanges(entries: Iterable[replies.Entry], *, numbered: bool = False) -> list[tuple[int, str]]:
    """Each run of entries from one exchange as one text, after the number of its last entry."""
    told = []
    for (exchange, _), group in groupby(entries, lambda entry: (entry["exchange"], entry["undone"])):
        run = list(group)
        first = run[0]
        marks = [word for word, on in (("undone", first["undone"]), ("private", first["private"])) if on]
        head = small(", ".join([f"No. {exchange} by {first['by']}", *marks])) if numbered else ""
        told.append(
            (run[-1]["number"], lines(head, events(each for entry in run for each in entry["events"])))
        )
    return told


def events(told: Iterable[Event]) -> Iterator[str]:
    """The verdict stands out, and the reasoning is in small print."""
    for event in told:
        kind = event["kind"]
        text = event["text"] if kind in _PEOPLES_WORDS else worded(event["text"])
        if dice := event.get("dice"):
            caption = event.get("data", {}).get("caption", "")
            yield f"\U0001f3b2 {' '.join(map(_die, dice))} {escaped(caption)}".rstrip()
        if event.get("outcome") or kind in ("title", "end"):
            yield lines(map(bold, text.splitlines()))
        else:
            yield small(text) if kind in REASONING else escaped(text)


def _die(die: Die) -> str:
    shown = f"`{die['face']}`" if die["size"] == 6 else f"`d{die['size']}:{die['face']}`"
    marked = {"counted": f"**{shown}**", "special": f"**{shown}**", "replaced": f"~~{shown}~~"}
    return marked.get(die["mark"], shown)


def chance(label: str, share: float, percent: str) -> str:
    full = round(share * _BAR)
    drawn = "\u2588" * full + "\u2591" * (_BAR - full)
    return f"`{drawn} {percent:>7}` {escaped(label)}"


def odds(bars: Bars) -> str:
    drawn = (chance(bar["label"], bar["chance"], bar["percent"]) for bar in bars["bars"] if bar["chance"])
    return lines(f"{bold(bars['title'])} ({bars['method']})", drawn, small(bars["note"]))


def roll(prompt: replies.Prompt | None) -> str:
    """The odds, if this reader may know them, and then each pool, which may be too long to show."""
    if prompt is None:
        return ""
    bars = prompt.get("odds")
    return lines(odds(bars) if bars else "", map(_hand, prompt.get("hands", ())))


def _hand(hand: replies.Hand) -> str:
    names = ", ".join(filter(None, hand["names"]))
    dice = show_pool(hand["dice"]) or "no dice to see"
    return escaped(f"{hand['label']}: {dice}" + (f" ({names})" if names else ""))


def panels(shown: Sequence[Panel]) -> str:
    return "\n\n".join(lines(bold(panel.title), map(row, panel.rows)) for panel in shown if panel.rows)


def row(each: Row) -> str:
    name = f"\u25b6 {bold(each.name)}" if each.acting else escaped(each.name)
    meter = ""
    if each.meter:
        now, most = each.meter
        width = min(max(most, 1), _BAR)
        full = min(width, max(0, -(-now * width // max(most, 1))))
        meter = "\u25b0" * full + "\u25b1" * (width - full) + f" {now}/{most}"
    return " \u00b7 ".join(filter(None, (name, meter, escaped(each.text))))


def ranked(title: str, method: str, chances: Iterable[tuple[str, float]]) -> str:
    return lines(
        f"{bold(title)} ({escaped(method)})", (chance(name, win, words.percent(win)) for name, win in chances)
    )
