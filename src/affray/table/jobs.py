"""What the worker processes do. Positions travel as their saved JSON, and NumPy loads only here."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from affray.campaign.changes import Saved
from affray.campaign.commands import Command
from affray.engine.saving import restore
from affray.games import find_game

if TYPE_CHECKING:
    from affray.analysis.advise import Advisor


@lru_cache(maxsize=4)
def _advisor(campaign: str) -> "Advisor":
    """The tables that asked last keep their solutions."""
    from affray.analysis.advise import Advisor

    return Advisor()


def advice(
    campaign: str, game: str, saved: Saved, own: Sequence[str], quick: bool, solve: bool = True
) -> dict[str, Any]:
    from affray.analysis.advise import SamplingAdvisor, to_move
    from affray.analysis.subjects import Supposed

    position = restore(find_game(game), saved)
    who = next(filter(to_move(position).__contains__, own), "")
    advisor = _advisor(campaign) if solve else SamplingAdvisor()
    given = advisor.advise(Supposed(position), who=who, quick=quick)
    return given.to_json() | {"method_text": given.method_text}


def solution(game: str, saved: Saved, tactics: str | None) -> dict[str, Any]:
    """Ordinary play and best play, in words."""
    from affray.analysis import briefing
    from affray.analysis.policies import BEST, ORDINARY, has_choices, play_text
    from affray.analysis.solve import solve_position
    from affray.analysis.subjects import require_conflict
    from affray.scenarios.landing import party_of

    position, plays = restore(find_game(game), saved).with_tactics(tactics), []
    require_conflict(position)
    for policies in (ORDINARY, BEST) if (choices := has_choices(position)) else (BEST,):
        solved = solve_position(position, policies, detail=policies == ORDINARY)
        told = briefing.headline(solved, party_of(position))
        out = f", somebody out {told['any_out']}" if told["any_out"] else ""
        label = f"{play_text(*policies).capitalize() if choices else 'Win'} ({told['method']}{out})"
        plays.append({"label": label, "win": solved.outcomes["win"], "text": told["win"]})
    title = "; ".join(["The party's chances", *briefing.terms(position)])
    return {"title": title, "plays": plays, "notes": briefing.caveats(solved)}


def best_command(
    campaign: str, game: str, saved: Saved, only: Collection[str] | None, hurry: bool, solve: bool = True
) -> Command | None:
    from affray.analysis.advise import SamplingAdvisor
    from affray.automatic import next_command

    position = restore(find_game(game), saved)
    return next_command(
        position, _advisor(campaign) if solve else SamplingAdvisor(), only, hurry=hurry or not solve
    )
