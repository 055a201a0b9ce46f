"""Affray: a referee for tabletop role-playing conflicts.

What is named here, in `affray.errors`, `affray.kit`, `affray.kit.full` and the four games' modules is public.
The rest may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from affray.version import __version__ as __version__

if TYPE_CHECKING:
    from affray import dawn as dawn
    from affray import donjons as donjons
    from affray import dragons as dragons
    from affray import kit as kit
    from affray import medievalien as medievalien
    from affray.analysis.advise import Advisor as Advisor
    from affray.analysis.advise import advise as advise
    from affray.analysis.balance import Balance as Balance
    from affray.analysis.balance import Encounter as Encounter
    from affray.analysis.balance import balance as balance
    from affray.analysis.compare import Comparison as Comparison
    from affray.analysis.compare import compare as compare
    from affray.analysis.evening import Evening as Evening
    from affray.analysis.evening import evening as evening
    from affray.analysis.grid import Cell as Cell
    from affray.analysis.odds_table import OddsTable as OddsTable
    from affray.analysis.odds_table import odds_table as odds_table
    from affray.analysis.simulate import simulate as simulate
    from affray.analysis.solve import solve as solve
    from affray.analysis.sweep import Sweep as Sweep
    from affray.analysis.sweep import sweep as sweep
    from affray.automatic import autoplay as autoplay
    from affray.campaign.campaign import Campaign as Campaign
    from affray.campaign.campaigns import Campaigns as Campaigns
    from affray.errors import AffrayError as AffrayError
    from affray.games.any_roll import odds as odds
    from affray.games.any_roll import roll as roll
    from affray.games.plugins import add_plugin as add_plugin
    from affray.kit.events import Event as Event
    from affray.kit.prompts import Choice as Choice
    from affray.kit.prompts import Roll as Roll
    from affray.kit.solving import Advice as Advice
    from affray.kit.solving import Solution as Solution
    from affray.scenarios.reading import load as load
    from affray.scenarios.reading import loads as loads
    from affray.scenarios.scenario import Scenario as Scenario

# Imported on first use, so that one roll does not wait for NumPy, Pydantic or SQLite.
_HOMES = {
    "Advice": "kit.solving",
    "Advisor": "analysis.advise",
    "AffrayError": "errors",
    "Balance": "analysis.balance",
    "Campaign": "campaign.campaign",
    "Campaigns": "campaign.campaigns",
    "Cell": "analysis.grid",
    "Choice": "kit.prompts",
    "Comparison": "analysis.compare",
    "Encounter": "analysis.balance",
    "Event": "kit.events",
    "Evening": "analysis.evening",
    "OddsTable": "analysis.odds_table",
    "Roll": "kit.prompts",
    "Scenario": "scenarios.scenario",
    "Solution": "kit.solving",
    "Sweep": "analysis.sweep",
    "add_plugin": "games.plugins",
    "advise": "analysis.advise",
    "autoplay": "automatic",
    "balance": "analysis.balance",
    "compare": "analysis.compare",
    "evening": "analysis.evening",
    "load": "scenarios.reading",
    "loads": "scenarios.reading",
    "odds": "games.any_roll",
    "odds_table": "analysis.odds_table",
    "roll": "games.any_roll",
    "simulate": "analysis.simulate",
    "solve": "analysis.solve",
    "sweep": "analysis.sweep",
}
_MODULES = ("dawn", "donjons", "dragons", "errors", "kit", "medievalien")
__all__ = list(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name in _MODULES:
            return import_module(f"affray.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'affray' has no attribute {name!r}")
        return getattr(import_module(f"affray.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES, *_MODULES})
