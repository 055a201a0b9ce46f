"""Undo and redo as commands: who may, which exchange, and the entry that tells of it."""

from collections.abc import Sequence
from dataclasses import replace

from affray import limits
from affray.campaign import corrections, undo
from affray.campaign.changes import Change
from affray.campaign.entries import PLAYED, Entry, Kind, Told, headline
from affray.campaign.scribe import Scribe
from affray.errors import Illegal, Stale
from affray.kit.events import Event

_REVERSALS = {"undo": ("Undone", "Without it"), "redo": ("Redone", "With it")}


def take_back(scribe: Scribe, exchange: int | None) -> None:
    if exchange is not None:
        _reverse(scribe, exchange, careful=True)
        return
    live = scribe.log.last_live(limits.OPEN_EXCHANGES)
    if not live:
        raise Illegal("There is nothing to undo.")
    if scribe.seen is not None and scribe.seen != scribe.revision:
        raise Stale("Something has happened since you looked, so the latest exchange is another. Look again.")
    # When exchanges overlap, the one that ended last may have to wait for the one that began last.
    for latest in dict.fromkeys((live[0], max(live))):
        try:
            _reverse(scribe, latest, careful=True)
        except Illegal:
            continue
        return
    _reverse(scribe, live[0], careful=False)


def _reverse(scribe: Scribe, exchange: int, *, careful: bool) -> None:
    first = scribe.log.after(exchange - 1, 1) if 0 < exchange <= scribe.revision else []
    if scribe.seat.role != "gm" and not (first and first[0].seat == scribe.seat.id):
        scribe.require_gm("undo that")
    if not first or first[0].exchange != exchange or first[0].kind not in PLAYED:
        raise Illegal(f"There is no exchange {exchange} to undo. The log shows their numbers.")
    if first[0].undone:
        raise Illegal(f"Exchange {exchange} is undone already.")
    if careful and scribe.log.live_after(exchange) > limits.UNDO_DEPTH:
        raise Illegal(f"Exchange {exchange} is too far back to undo alone. Overrule its numbers.")
    since = undo.as_of_today(scribe.now, scribe.log.after(exchange - 1))
    own = [entry for entry in since if entry.exchange == exchange]
    if any("faces" in entry.command for entry in own):
        scribe.require_gm("undo an exchange once its dice are rolled")
    try:
        replays = undo.replayed(scribe.now, exchange, since) if careful else []
    except Illegal:
        scribe.require_gm("undo this now, because later play depends on it")
        raise
    _add_reversal(
        scribe, "undo", own, undo.reversal(scribe.now, own), corrections.restatements(replays, since)
    )


def bring_back(scribe: Scribe) -> None:
    scribe.require_gm("redo")
    undone = scribe.log.to_redo(scribe.revision)
    if undone is None:
        raise Illegal("There is nothing to redo. Redo follows an undo, until play goes on.")
    since = undo.as_of_today(scribe.now, scribe.log.after(undone.exchange - 1))
    again = scribe.now.whole.before(since[undone.number - undone.exchange].changes)
    own = [entry for entry in since if entry.exchange == undone.exchange]
    _add_reversal(scribe, "redo", own, scribe.now.to(again.position), ([], []))


def _add_reversal(
    scribe: Scribe, kind: Kind, own: Sequence[Entry], made: list[Change], later: tuple[list[Told], list[Told]]
) -> None:
    (word, opening), number, before = _REVERSALS[kind], own[0].exchange, scribe.now.position
    played = [entry for entry in own if entry.kind in PLAYED]
    moved = list(corrections.moved(before, scribe.now.after(made).position, opening))
    scribe.add(kind, number, {}, made, moved, own[0].private)
    entry, seen = scribe.entries[-1], headline(played, gm=False)

    def said(text: str) -> Told:
        return Event(
            kind, f"{word}: {text} (exchange {number})" if text else f"{word}: exchange {number}."
        ).to_json()

    told = [said(headline(played)), *entry.told, *later[0]]
    scribe.entries[-1] = replace(
        entry, told=told, shown=[said(seen), *entry.shown, *later[1]] if seen else []
    )
