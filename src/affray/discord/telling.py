"""Results, pools, odds and panels as Markdown. All that comes here is already as its reader may see it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from affray import words
from affray.campaign import replies
from affray.campaign.entries import PLAYED, Entry, described
from affray.campaign.seats import ONLOOKER
from affray.dice.pools import show_pool
from affray.discord.cards import lines
from affray.discord.text import bold, escaped, signed, small
from affray.formats.replies import Bars, Die, Event
from affray.kit.display import Panel, Row
from affray.kit.events import REASONING

_BAR = 10
_PEOPLES_WORDS = ("note", "title", "action")
_SMALL_PRINT = ("pool", "real", "hint", "restated")
"""The reasoning that a result keeps."""
_SENTENCE_END = re.compile(r"(?<=\w{3}[.!]) ")


def worded(text: str) -> str:
    """A sentence of Affray's, with each verb that it cites as Discord takes it."""
    return re.sub(r"`([a-z]+)`", r"/do \1", text)


def exchanges(entries: Iterable[replies.Entry]) -> Iterator[list[replies.Entry]]:
    """Each run of entries from one exchange."""
    return (list(run) for _, run in groupby(entries, lambda entry: (entry["exchange"], entry["undone"])))


def in_full(run: Sequence[replies.Entry]) -> str:
    """With its number, and all its reasoning."""
    first = run[0]
    marks = [word for word, on in (("undone", first["undone"]), ("private", first["private"])) if on]
    head = small(", ".join([f"No. {first['exchange']} by {first['by']}", *marks]))
    return lines(head, (line(event, _teller(entry)) for entry in run for event in entry["events"]))


def heard(entries: Iterable[Entry]) -> list[replies.Entry]:
    """As the channel may read them, with each throw's dice once.

    An entry that throws nothing, as the choice of a die, or that rerolls, shows its exchange's last throw again.
    """
    told: list[replies.Entry] = []
    throws: dict[int, list[Event]] = {}
    for entry in entries:
        if seen := entry.seen_by(ONLOOKER):
            events = [event.copy() for event in seen["events"]]
            again = "faces" not in entry.command or any(event["kind"] == "reroll" for event in events)
            if rolls := [event for event in events if event["kind"] == "roll" and "dice" in event]:
                sizes = [len(event["dice"]) for event in rolls]
                for old in throws.get(entry.exchange, ()) if again else ():
                    if len(old["dice"]) in sizes:
                        del old["dice"]
                throws[entry.exchange] = rolls
            told.append({**seen, "events": events})
    return told


def result(run: Sequence[replies.Entry]) -> str:
    """What was done, the pools, the dice, the verdict and what changed. The log has the reasoning."""
    told = [(event, entry) for entry in run for event in entry["events"]]
    shown: list[str] = []
    for kind, group in groupby(told, lambda each: each[0]["kind"]):
        if kind in _SMALL_PRINT:
            shown.append(small(" ".join(event["text"] for event, _ in group)))
            continue
        for event, entry in group:
            if not _explains(event):
                said = line(event, _teller(entry))
                if said not in shown or kind == "note" or event.keys() & {"dice", "outcome", "changes"}:
                    shown.append(said)
            elif "dice" in event and kind != "reroll":
                shown.append(line({**event, "text": event.get("data", {}).get("caption") or event["text"]}))
    # Reasoning is told when there is nothing else to tell.
    return lines(small("Undone.") if run[0]["undone"] else "", shown or [line(event) for event, _ in told])


def last_played(log: Sequence[replies.Entry]) -> int:
    """Words or a name that are added to an earlier exchange do not make it the latest."""
    live = (entry for entry in reversed(log) if entry["kind"] in PLAYED and not entry["undone"])
    return next((e["exchange"] for e in live if e["number"] == e["exchange"] or rolled([e])), 0)


def rolled(run: Iterable[replies.Entry]) -> bool:
    return any("dice" in event or "outcome" in event for entry in run for event in entry["events"])


def _explains(event: Event) -> bool:
    return event["kind"] in REASONING and not event.get("outcome")


def _teller(entry: replies.Entry) -> str:
    """A scenario's story is nobody's."""
    return entry["by"] if entry["kind"] == "move" else ""


def line(event: Event, by: str = "") -> str:
    """The verdict stands out, reasoning is in small print, and people's own words are signed."""
    kind = event["kind"]
    text = event["text"] if kind in _PEOPLES_WORDS else worded(event["text"])
    dice = faces(event)
    deed, story = described(kind, text) if by else (text, "")
    if story:
        return lines(escaped(deed), signed(story, by))
    if kind in ("title", "end"):
        return lines(map(bold, text.splitlines()))
    if event.get("outcome"):
        verdict, *rest = _SENTENCE_END.split(" ".join(text.split()), maxsplit=1)
        return lines(dice, " ".join([bold(verdict), *map(escaped, rest)]))
    return f"{dice} {escaped(text)}" if dice else small(text) if kind in REASONING else escaped(text)


def faces(event: Event) -> str:
    return " ".join(["\U0001f3b2", *map(_die, event["dice"])]) if event.get("dice") else ""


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


def roll(prompt: replies.Prompt | None, most: int = 0) -> str:
    """The odds that this reader may know, in at `most` so many bars. Then each pool, which may be too long to show."""
    if prompt is None:
        return ""
    bars = prompt.get("odds")
    if bars and 0 < most < sum(bool(bar["chance"]) for bar in bars["bars"]):
        likeliest = sorted(bars["bars"], key=lambda bar: -bar["chance"])[: most // 2]
        note = f"These are the likeliest, and the form has the rest. {bars['note']}"
        bars = {**bars, "bars": [bar for bar in bars["bars"] if bar in likeliest], "note": note}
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
