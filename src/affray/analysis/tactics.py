"""What the tactics change: plain and full play side by side."""

from dataclasses import dataclass

from affray import words
from affray.analysis.assumed import full_tactics
from affray.analysis.solve import solve
from affray.analysis.subjects import Named, Subject, Supposed, position_of
from affray.kit.solving import Solution
from affray.scenarios.scenario import Scenario

_WORTH_TELLING = 0.005


def tactics_chosen(subject: Subject) -> bool:
    """Whether anyone has said how the group plays. A campaign that is set to plain is as one never set."""
    named = isinstance(subject, Scenario) and subject.file.tactics is not None
    return named or bool(subject.position.state.tactics)


@dataclass(frozen=True)
class Span:
    """A conflict under plain play and under full tactics."""

    subject: Subject
    plain: Solution
    full: Solution

    def lever(self) -> str:
        """In a line, the tactic that makes most of the difference. It solves once more for each tactic."""
        plain, names = self.plain.outcomes["win"], self.full.tactics
        gap = self.full.outcomes["win"] - plain
        if abs(gap) <= max(_WORTH_TELLING, self.plain.error + self.full.error):
            return "Tactics make little difference here."
        alone = {name: solve(self.subject, tactics=name) if len(names) > 1 else self.full for name in names}
        name = max(names, key=lambda name: (alone[name].outcomes["win"] - plain) / gap)
        win = alone[name].outcomes["win"]
        share = "Most" if (win - plain) / gap > 0.5 else "The largest part"
        about = next(each.about for each in self.subject.position.game.tactics if each.name == name)
        figure = ("about " if alone[name].method == "sampled" else "") + words.percent(win)
        return f"{share} of the difference is {name}, which alone gives {figure}: {about}."


def plain_and_full(subject: Subject | Named, plain: Solution | None = None) -> Span | None:
    """Both solutions, or None in a game that has no tactics. Give the `plain` one if it is solved already."""
    position = position_of(subject)
    if not full_tactics(position.game):
        return None
    table = Supposed(position)
    return Span(table, plain or solve(table, tactics="plain"), solve(table, tactics="full"))
