"""Letting Affray play: a whole conflict, one exchange, or the characters that the GM has handed to it."""

from collections.abc import Collection, Iterator
from typing import Any

from affray import limits
from affray.analysis.advise import Advisor, Conflicts, movers, sampled_advice
from affray.analysis.default_analyst.toll import bookkeeper
from affray.analysis.subjects import Tactics, position_of, require_conflict
from affray.campaign.campaign import Campaign
from affray.campaign.commands import Choose, Command, Make, ThrowDice
from affray.campaign.entries import Entry
from affray.campaign.seats import AFFRAY_SEAT
from affray.campaign.stints import Stint
from affray.engine.position import Position
from affray.engine.sight import Busy
from affray.errors import Illegal, Malformed
from affray.kit.events import Event
from affray.kit.move_fields import given_values
from affray.kit.moves import Move
from affray.kit.prompts import Roll
from affray.kit.references import actor_of


def next_command(
    position: Position[Any], advisor: Advisor, only: Collection[str] | None = None, *, hurry: bool = False
) -> Command | None:
    """What advice ranks first: for anyone, or `only` for these characters. None if there is nothing to do.

    With no plan, advice samples for each move. In a `hurry` the simple policy is played, as `solve` assumes.
    """
    conflicts = advisor.conflicts(position)
    for number in sorted(position.open):
        prompt = position.ask(number)
        if only is None or prompt.who in only:
            if isinstance(prompt, Roll):
                return ThrowDice(number)
            if len(conflicts) != 1:
                return Choose(number, prompt.default)
            return Choose(number, conflicts[0][2].picks(position.state, position.open[number], prompt))
    if len(conflicts) < 2 and any(each.waits(position.state) for each in position.open.values()):
        return None
    for move in _moves(position, conflicts, only, hurry):
        try:
            position.begin(position.check(move), 0)
        except (Busy, Illegal):
            if not position.open:
                raise
            continue  # its conflict, or its character, waits on somebody
        return Make(move.verb, given_values(move), roll=True)
    return None


def _moves(
    position: Position[Any], conflicts: Conflicts, only: Collection[str] | None, hurry: bool
) -> Iterator[Move[Any]]:
    keeper = bookkeeper(position.game)
    yield from filter(None, (keeper.turn_of(position.state, who) for who in only or ()))
    for _, alone, planner in conflicts:
        able = movers(alone)
        if only is not None and able.isdisjoint(only):
            continue
        planned = hurry or planner.plan(alone.state)
        if move := planner.move(alone.state) if planned else sampled_advice(alone, "").ranked[0].move:
            # A move of the whole party's is left to the players, while any of them has a character.
            who = actor_of(alone.check(move))
            if only is None or (who in only if who else able <= set(only)):
                yield move


def play_on(stint: Stint, advisor: Advisor) -> Iterator[Entry]:
    """Commit best play step by step, thinking on the spot."""
    campaign = stint.campaign
    while not stint.over:
        command = next_command(campaign.position, advisor, stint.only, hurry=stint.hurry)
        if not (command and stint.takes(command)):
            return
        yield from campaign.submit(command, AFFRAY_SEAT)


def autoplay(
    campaign: Campaign, *, exchanges: int = limits.EXCHANGES, tactics: Tactics = None
) -> list[Event]:
    """Play the conflict under way to its end, or for so many exchanges, by best play on every side.

    Other `tactics` than the campaign's become its setting, since the rules may ask what they are.
    """
    if not isinstance(campaign, Campaign):
        raise Malformed(
            f"autoplay needs a campaign, not {type(campaign).__name__}. Start one from a scenario."
        )
    campaign.refresh()
    if not campaign.position.open:
        require_conflict(campaign.position)
    entries = [*adopt(campaign, tactics), *play_on(Stint(campaign, None, exchanges), Advisor())]
    return [event for entry in entries for event in entry.events]


def adopt(campaign: Campaign, tactics: Tactics) -> list[Entry]:
    """Make these the campaign's tactics, if they are not already."""
    wanted = position_of(campaign, tactics).state.tactics
    if wanted == campaign.position.state.tactics:
        return []
    return list(campaign.submit(Make("tactics", {"using": list(wanted) or ["plain"]}), AFFRAY_SEAT))
