"""Undo and redo as commands: who may, which exchange, and the entry that tells of it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from affray import limits
from affray.campaign import corrections, retelling, undo
from affray.campaign.changes import Change
from affray.campaign.entries import PLAYED, Entry, Kind, Told, headline
from affray.campaign.entry_writer import EntryWriter
from affray.engine.attribution import attributed
from affray.engine.masking import NO_MASK, Mask
from affray.engine.position import Turn
from affray.errors import Illegal, Stale
from affray.kit.events import Event

_REVERSALS = {"undo": ("Undone", "Without it"), "redo": ("Redone", "With it")}


def take_back(writer: EntryWriter, exchange: int | None) -> None:
    if exchange is not None:
        _reverse(writer, exchange, careful=True)
        return
    live = writer.log.last_live(limits.OPEN_EXCHANGES)
    if not live:
        raise Illegal("There is nothing to undo.")
    if writer.seen is not None and writer.seen != writer.revision:
        raise Stale("Something has happened since you looked, so the latest exchange is another. Look again.")
    # When exchanges overlap, the one that ended last may have to wait for the one that began last.
    for latest in dict.fromkeys((live[0], max(live))):
        try:
            _reverse(writer, latest, careful=True)
        except Illegal:
            continue
        return
    _reverse(writer, live[0], careful=False)


def _reverse(writer: EntryWriter, exchange: int, *, careful: bool) -> None:
    first = writer.log.after(exchange - 1, 1) if 0 < exchange <= writer.revision else []
    if writer.seat.role != "gm" and not (first and first[0].seat == writer.seat.id):
        writer.require_gm("undo that")
    if not first or first[0].exchange != exchange or first[0].kind not in PLAYED:
        raise Illegal(f"There is no exchange {exchange} to undo. The log shows their numbers.")
    if first[0].undone:
        raise Illegal(f"Exchange {exchange} is undone already.")
    if careful and writer.log.live_after(exchange) > limits.UNDO_DEPTH:
        raise Illegal(f"Exchange {exchange} is too far back to undo alone. Overrule its numbers.")
    history = undo.History(writer.log, writer.now, exchange)
    own = [entry for entry in history.entries if entry.exchange == exchange]
    if any("faces" in entry.command for entry in own):
        writer.require_gm("undo an exchange once its dice are rolled")
    made, later = history.without(exchange)
    try:
        undo.require_independent(exchange, later if careful else ())
    except Illegal:
        writer.require_gm("undo this now, because later play depends on it")
        raise
    _add_reversal(writer, "undo", own, made, retelling.restatements(later, history.entries))


def bring_back(writer: EntryWriter) -> None:
    writer.require_gm("redo")
    undone = writer.log.to_redo(writer.revision)
    if undone is None:
        raise Illegal("There is nothing to redo. Redo follows an undo, until play goes on.")
    history = undo.History(writer.log, writer.now, undone.exchange)
    own = [entry for entry in history.entries if entry.exchange == undone.exchange]
    _add_reversal(writer, "redo", own, history.changes_to(history.before(undone.number).position), ([], []))


def _add_reversal(
    writer: EntryWriter,
    kind: Kind,
    own: Sequence[Entry],
    made: list[Change],
    later: tuple[list[Told], list[Told]],
) -> None:
    (word, opening), number, before = _REVERSALS[kind], own[0].exchange, writer.now.position
    played = [entry for entry in own if entry.kind in PLAYED]
    after = writer.now.after(made).position

    def moved(mask: Mask) -> Turn[Any]:
        left, reached = mask.over_position(before), mask.over_position(after)
        return reached, attributed(
            left.state, reached.state, tuple(corrections.moved(left, reached, opening))
        )

    writer.add(kind, number, {}, made, moved(NO_MASK)[1], own[0].private, moved)
    entry, seen = writer.entries[-1], headline(played, gm=False, signed=True)

    def said(text: str) -> Told:
        return Event(
            kind, f"{word}: {text} (exchange {number})" if text else f"{word}: exchange {number}."
        ).to_json()

    told = [said(headline(played, signed=True)), *entry.told, *later[0]]
    writer.entries[-1] = replace(
        entry, told=told, shown=[said(seen), *entry.shown, *later[1]] if seen else []
    )
