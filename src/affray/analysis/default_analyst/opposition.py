"""Good play is only an estimate's play. Each side keeps to it unless its own rule of thumb does better in a trial."""

from collections.abc import Callable
from functools import cache
from math import hypot

from affray.analysis.default_analyst.tally import Tally
from affray.kit.solving import Policies, Policy

Trial = Callable[[Policies, int, int], Tally]
"""Plays so many runs under some policies, from a seed."""

_STAGES = (16, 4, 1)
"""A trial's runs are divided by each of these in turn, until two policies can be told apart."""
_ALIKE = 0.005


def strongest(asked: Policies, trial: Trial, runs: int, *, foes_choose: bool = True) -> Policies:
    """The party's best against the foes' best reply, of "good" and "simple", for each side that is only good."""

    @cache
    def played(policies: Policies, stage: int) -> Tally:
        return trial(policies, max(4, runs // stage), stage)

    def higher(one: Policies, other: Policies) -> bool:
        for stage in _STAGES:
            (ours, our_error), (theirs, their_error) = (
                played(each, stage).less_luck() for each in (one, other)
            )
            lead, error = ours["win"] - theirs["win"], hypot(our_error, their_error)
            # The same dice give the very same runs only where the two policies never differ.
            if abs(lead) > error or error < _ALIKE or played(one, stage) == played(other, stage):
                break
        return lead > error / 2

    def opposed(party: Policy) -> Policies:
        usual, by_thumb = Policies(party, asked.foes if foes_choose else party), Policies(party, "simple")
        return by_thumb if foes_choose and asked.foes == "good" and higher(usual, by_thumb) else usual

    kept = opposed(asked.party)
    return by_thumb if asked.party == "good" and higher(by_thumb := opposed("simple"), kept) else kept


def told(asked: Policies, played: Policies, *, foes_choose: bool = True) -> tuple[str, ...]:
    """Who kept to their rule of thumb."""
    party = (
        "The party did better in a trial by ordinary play than by looking ahead, so it plays that way here."
    )
    foes = (
        "The foes did better in a trial by ordinary play than by looking ahead, so they play that way here."
    )
    return (party,) * (asked.party != played.party) + (foes,) * (foes_choose and asked.foes != played.foes)
