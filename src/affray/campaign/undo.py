"""Taking back an exchange without disturbing what came after it."""

from collections.abc import Sequence
from dataclasses import replace

from affray import words
from affray.campaign.changes import Change, effect
from affray.campaign.entries import PLAYED, Entry
from affray.campaign.moments import Moment
from affray.errors import AffrayError, Illegal


def reversal(now: Moment, exchange: int, since: Sequence[Entry]) -> list[Change]:
    """The changes that take an exchange back. `since` is the log from its first entry on."""
    position = now.without(_own_changes(exchange, since)).position
    # A rename in the middle of it leaves the exchange other than it was opened, and it must go all the same.
    others = {number: waiting for number, waiting in position.open.items() if number != exchange}
    return now.to(replace(position, open=others).pruned()[0])


def require_independent(now: Moment, exchange: int, since: Sequence[Entry]) -> None:
    """Refuse if a later entry would have gone differently without this exchange.

    Nobody declares what a move reads. Each later command is run again, with its own dice, as if the
    exchange had not happened; it depends on it if it is then refused, asked otherwise or has another effect.
    """
    dependent: dict[int, str] = {}
    for place in reversed(range(len(since))):
        entry = since[place]
        now = now.before(entry.changes)
        later = entry.exchange != exchange and entry.kind in PLAYED and not entry.undone
        if later and not _same(entry, now, now.without(_own_changes(exchange, since[:place]))):
            dependent[entry.exchange] = summary([e for e in since if e.exchange == entry.exchange], "told")
    if dependent:
        named = [f"{number} ({words.quoted(text)})" for number, text in sorted(dependent.items())]
        listed = words.series(named, most=6)
        raise Illegal(
            f"Exchange {exchange} cannot be undone alone, because later ones depend on it: {listed}. "
            "Undo those first, or overrule the numbers."
        )


def _own_changes(exchange: int, entries: Sequence[Entry]) -> list[Change]:
    return [change for e in entries if e.exchange == exchange and e.kind in PLAYED for change in e.changes]


def _same(entry: Entry, was: Moment, instead: Moment) -> bool:
    if instead.saved == was.saved:
        return True
    try:
        if entry.kind == "answer" and instead.position.ask(entry.exchange) != was.position.ask(
            entry.exchange
        ):
            return False
        return effect(instead.play(entry.command, entry.exchange)[0]) == effect(entry.changes)
    except AffrayError:
        return False


def summary(entries: Sequence[Entry], audience: str) -> str:
    """An exchange's first sentence, from what was "told" to the GM or "shown" to the players."""
    return next((str(event["text"]) for entry in entries for event in getattr(entry, audience)), "")
