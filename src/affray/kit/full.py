"""What a game needs besides `affray.kit` once it outgrows `SimpleGame`. These names are public too."""

from typing import TYPE_CHECKING

from affray.kit.lazy import exports

if TYPE_CHECKING:
    from affray.dice.pools import read_d6 as read_d6
    from affray.dice.sources import Dice as Dice
    from affray.dice.weights import Distribution as Distribution
    from affray.dice.weights import binomial as binomial
    from affray.dice.weights import show_fraction as show_fraction
    from affray.formats.documents import Rows as Rows
    from affray.formats.documents import read_rows as read_rows
    from affray.kit.cast_moves import Editing as Editing
    from affray.kit.cast_moves import Joining as Joining
    from affray.kit.cast_moves import Removing as Removing
    from affray.kit.correcting import PickedExchange as PickedExchange
    from affray.kit.display import Bar as Bar
    from affray.kit.display import Bars as Bars
    from affray.kit.display import OddsSheet as OddsSheet
    from affray.kit.display import Panel as Panel
    from affray.kit.display import Row as Row
    from affray.kit.display import Tone as Tone
    from affray.kit.events import Face as Face
    from affray.kit.files import Problem as Problem
    from affray.kit.files import ScenarioFile as ScenarioFile
    from affray.kit.files import attempt as attempt
    from affray.kit.files import listed as listed
    from affray.kit.files import namesakes as namesakes
    from affray.kit.files import word as word
    from affray.kit.game import Game as Game
    from affray.kit.gauges import Gauge as Gauge
    from affray.kit.gauges import Gauges as Gauges
    from affray.kit.gauges import points as points
    from affray.kit.moves import Exchange as Exchange
    from affray.kit.moves import OpenTo as OpenTo
    from affray.kit.notebook import ShownOdds as ShownOdds
    from affray.kit.parts import Part as Part
    from affray.kit.prompts import GM as GM
    from affray.kit.prompts import Answer as Answer
    from affray.kit.prompts import Choice as Choice
    from affray.kit.prompts import Hand as Hand
    from affray.kit.prompts import Roll as Roll
    from affray.kit.readings import Unordered as Unordered
    from affray.kit.rulings import amend as amend
    from affray.kit.rulings import leaned_on as leaned_on
    from affray.kit.sheet_files import Hidden as Hidden
    from affray.kit.sheet_files import Keys as Keys
    from affray.kit.sheet_files import SheetKeys as SheetKeys
    from affray.kit.sheet_files import admit as admit
    from affray.kit.sheet_files import with_keys as with_keys
    from affray.kit.single_rolls import SingleRoll as SingleRoll
    from affray.kit.solving import Advice as Advice
    from affray.kit.solving import Analyst as Analyst
    from affray.kit.solving import Batch as Batch
    from affray.kit.solving import Knob as Knob
    from affray.kit.solving import Plan as Plan
    from affray.kit.solving import Policies as Policies
    from affray.kit.solving import Ranked as Ranked
    from affray.kit.solving import Runs as Runs
    from affray.kit.solving import Solution as Solution
    from affray.kit.state import Member as Member
    from affray.kit.state import State as State
    from affray.kit.state import require_somebody as require_somebody
    from affray.kit.state import sheet_of as sheet_of

_HOMES = {
    "dice.pools": "read_d6",
    "dice.sources": "Dice",
    "dice.weights": "Distribution binomial show_fraction",
    "formats.documents": "Rows read_rows",
    "kit.cast_moves": "Editing Joining Removing",
    "kit.correcting": "PickedExchange",
    "kit.display": "Bar Bars OddsSheet Panel Row Tone",
    "kit.events": "Face",
    "kit.files": "Problem ScenarioFile attempt listed namesakes word",
    "kit.game": "Game",
    "kit.gauges": "Gauge Gauges points",
    "kit.moves": "Exchange OpenTo",
    "kit.notebook": "ShownOdds",
    "kit.parts": "Part",
    "kit.prompts": "Answer Choice GM Hand Roll",
    "kit.readings": "Unordered",
    "kit.rulings": "amend leaned_on",
    "kit.sheet_files": "Hidden Keys SheetKeys admit with_keys",
    "kit.single_rolls": "SingleRoll",
    "kit.solving": "Advice Analyst Batch Knob Plan Policies Ranked Runs Solution",
    "kit.state": "Member State require_somebody sheet_of",
}
__all__ = [name for names in _HOMES.values() for name in names.split()]

if not TYPE_CHECKING:
    __getattr__ = exports(globals(), _HOMES)
