"""One action's roll or odds, with no campaign."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from affray import limits
from affray.dice.pools import read_d6
from affray.dice.sources import Dice
from affray.dice.weights import Distribution
from affray.errors import Illegal, Missing
from affray.games.dragons import dice_text
from affray.games.dragons.rules import exertion
from affray.games.dragons.rules.exertion import OUTCOMES, Result, Terms
from affray.games.dragons.rulings import MOST_DICE, MOST_NEEDED, Rulings
from affray.kit.display import Bars, OddsSheet
from affray.kit.events import Event
from affray.kit.notebook import ShownOdds
from affray.kit.params import Flag, Number
from affray.kit.rulings import amend
from affray.kit.single_rolls import SingleRoll

TECHNIQUE = Number("The actor's Technique", -limits.NUMBER)
VS = Number("The defender's Technique, or the Difficulty", -limits.NUMBER)
NEED = Number("Dice needed on target", 0, MOST_NEEDED)
AUTOMATIC = Flag("Automatic result at double or half Technique")


@dataclass(frozen=True)
class Rolled:
    """`effect` is the size of a success, which the power edition calls Power."""

    faces: tuple[int, ...]
    target: int
    outcome: str
    effect: int
    cost: int
    events: tuple[Event, ...]

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"events": [event.to_json() for event in self.events]}


@dataclass(frozen=True)
class Odds(ShownOdds):
    _terms: Terms
    _rulings: Rulings

    @cached_property
    def joint(self) -> Distribution[Result]:
        """(success, effect, cost) -> chance."""
        return exertion.results(self._terms, self._rulings)

    @property
    def target(self) -> int:
        return exertion.target_number(self._terms, self._rulings)

    @property
    def outcomes(self) -> Distribution[str]:
        return self.joint.map(lambda read: read.outcome, OUTCOMES)

    @property
    def effect(self) -> Distribution[int]:
        """The size, with 0 for a failure."""
        return self.joint.map(lambda read: read.effect)

    @property
    def cost(self) -> Distribution[int]:
        return self.joint.map(lambda read: read.cost)

    def charts(self) -> tuple[Bars, ...]:
        title = dice_text.show_terms(self._terms, self._rulings)
        return (
            Bars.of(title, self.outcomes, {"success": "good", "failure": "bad"}),
            Bars.of(self._rulings.size_word, self.effect, note="A failure counts as 0."),
            Bars.of("Cost", self.cost),
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "dice": self._terms.dice,
            "target": self.target,
            "outcomes": self.outcomes.to_json(),
            "effect": self.effect.to_json(),
            "cost": self.cost.to_json(),
        }


def odds(
    dice: int | str,
    *,
    technique: int | None = None,
    vs: int | None = None,
    need: int = 1,
    automatic: bool = False,
    rulings: Mapping[str, object] | None = None,
) -> Odds:
    """The exact chances of one action. With neither `technique` nor `vs`, the two are equal."""
    ruled = amend(Rulings(), rulings)
    return Odds(_terms(dice, technique, vs, need, automatic, ruled), ruled)


def roll(
    dice: int | str,
    *,
    technique: int | None = None,
    vs: int | None = None,
    need: int = 1,
    automatic: bool = False,
    rulings: Mapping[str, object] | None = None,
    seed: int | None = None,
    faces: str | Sequence[int] | None = None,
) -> Rolled:
    """Roll one action, or read real dice from `faces`."""
    ruled = amend(Rulings(), rulings)
    terms = _terms(dice, technique, vs, need, automatic, ruled)
    thrown = Dice(seed).faces((6,) * terms.dice, faces)
    read = exertion.result(thrown, terms, ruled)
    events = (dice_text.explain(thrown, terms, ruled), dice_text.verdict(read))
    return Rolled(thrown, exertion.target_number(terms, ruled), read.outcome, read.effect, read.cost, events)


def _terms(
    pool: int | str, technique: int | None, vs: int | None, need: int, automatic: bool, rulings: Rulings
) -> Terms:
    dice = read_d6(pool, "the exertion", 1, MOST_DICE)
    dice_text.require_exertion(dice, rulings)
    if (technique is None) != (vs is None):
        lacking = "vs" if vs is None else "technique"
        raise Missing(
            f"Missing {lacking}: give both technique and vs, or neither for equal Techniques.", lacking
        )
    if AUTOMATIC.read(automatic) and rulings.edition != "power":
        raise Illegal(
            "Only the power edition has automatic results. Change the ruling on the edition to power."
        )
    return Terms(
        dice=dice,
        technique=TECHNIQUE.read(rulings.average if technique is None else technique),
        vs=VS.read(rulings.average if vs is None else vs),
        need=NEED.read(need),
        automatic=AUTOMATIC.read(automatic),
    )


def sheet(rulings: Rulings) -> OddsSheet:
    pools = range(1, rulings.max_exertion + 1)
    needs = range(1, min(MOST_NEEDED, rulings.max_exertion) + 1) if rulings.edition == "effect" else (1,)
    columns = {
        f"{name}, need {need}" if need > 1 else name: (technique, need)
        for need in needs
        for name, technique in (("higher", 1), ("equal", 0), ("lower", -1))
    }
    chances = tuple(
        tuple(
            Odds(Terms(dice=dice, technique=technique, vs=0, need=need), rulings).outcomes["success"]
            for technique, need in columns.values()
        )
        for dice in pools
    )
    rows = tuple(f"{dice}d6" for dice in pools)
    return OddsSheet("Chance of success", "Exertion", "The actor's Technique", rows, tuple(columns), chances)


SINGLE_ROLL = SingleRoll(
    rulings=Rulings,
    pool=Number("Exertion, in d6", 1, MOST_DICE),
    options={"technique": TECHNIQUE, "vs": VS, "need": NEED, "automatic": AUTOMATIC},
    roll=roll,
    odds=odds,
    sheet=sheet,
    example={"pool": 3, "technique": 100, "vs": 70},
)
