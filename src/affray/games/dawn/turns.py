"""Whose turn it is."""

from collections.abc import Collection
from dataclasses import replace

from affray.games.dawn.state import DawnTable


def next_after(table: DawnTable, who: str, among: Collection[str]) -> str:
    """The first of `among` who is listed after `who`, going round the table."""
    names = list(table.characters)
    start = names.index(who) + 1 if who in names else 0
    return next((name for name in names[start:] + names[:start] if name in among), "")


def up_next(table: DawnTable) -> str:
    """Who takes the timed test, or attacks next: the party goes in listed order, skipping those who are out."""
    if timed := table.live_timed:
        return timed.who
    fight, standing = table.live_fight, table.standing(party=True)
    if fight is None:
        return ""
    return fight.turn if fight.turn in standing else next_after(table, fight.turn, standing)


def strikers(table: DawnTable) -> list[str]:
    """The opponents who may still answer the party's last round."""
    fight = table.live_fight
    return [name for name in table.standing(party=False) if name in fight.to_strike] if fight else []


def acting(table: DawnTable) -> str:
    """Whose turn it is. Opponents have one where the table's tactics say that they attack."""
    return next(iter(strikers(table) if "foes_attack" in table.tactics else ()), up_next(table))


def after_turn(table: DawnTable, who: str) -> DawnTable:
    """The fight once this one has attacked. The last of the party to do so gives each opponent a turn."""
    fight, party = table.live_fight, table.side(party=True)
    if fight is None:
        return table
    if who not in party:
        waiting = tuple(name for name in fight.to_strike if name != who)
        return replace(table, fight=replace(fight, to_strike=waiting))
    last = set(party[party.index(who) + 1 :]).isdisjoint(table.standing(party=True))
    waiting = tuple(table.standing(party=False)) if last else ()
    return replace(table, fight=replace(fight, turn=next_after(table, who, party), to_strike=waiting))
