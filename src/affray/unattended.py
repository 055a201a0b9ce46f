"""Letting Affray play: a whole conflict, one exchange, or the characters that the GM has handed to it."""

from collections.abc import Collection, Iterator
from typing import Any

from affray.analysis.planner import Planner
from affray.analysis.playout import LONGEST
from affray.analysis.subjects import require_conflict, under_way
from affray.campaign.campaign import Campaign
from affray.campaign.commands import Choose, Command, Make, Throw
from affray.campaign.entries import Entry
from affray.campaign.seats import AFFRAY_SEAT
from affray.kit.events import Event
from affray.kit.forms import given_values
from affray.kit.position import Position
from affray.kit.prompts import Roll


def next_command(
    position: Position[Any], planner: Planner, only: Collection[str] | None = None
) -> Command | None:
    """What best play does next: for anyone, or `only` for these characters. None if it has nothing to do."""
    for number in sorted(position.open):
        prompt = position.ask(number)
        if only is None or prompt.who in only:
            if isinstance(prompt, Roll):
                return Throw(number)
            return Choose(number, planner.best_picks(position, number, prompt))
    if position.open or not under_way(position) or (only is not None and to_act(position) not in only):
        return None
    move = planner.best_move(position)
    return Make(move.verb, given_values(move), roll=True)


def to_act(position: Position[Any]) -> str:
    """Whose move it is in the conflict under way."""
    return str(getattr(position.check(position.game.candidates(position.state)[0]), "who", ""))


def play_on(
    campaign: Campaign, planner: Planner, only: Collection[str] | None = None, exchanges: int = LONGEST
) -> Iterator[Entry]:
    """Commit best play step by step, for at most so many exchanges. One already open counts as the first."""
    begun = int(bool(campaign.position.open))
    while command := next_command(campaign.position, planner, only):
        begun += isinstance(command, Make)
        if begun > exchanges:
            return
        yield from campaign.submit(command, AFFRAY_SEAT)


def autoplay(campaign: Campaign, *, exchanges: int = LONGEST) -> list[Event]:
    """Play the conflict under way to its end, or for so many exchanges, by best play on every side."""
    campaign.refresh()
    if not campaign.position.open:
        require_conflict(campaign.position)
    return [event for entry in play_on(campaign, Planner(), exchanges=exchanges) for event in entry.events]
