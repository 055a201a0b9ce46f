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


def strongest(
    asked: Policies,
    trial: Trial,
    runs: int,
    *,
    foes_choose: bool = True,
    trusted: tuple[bool, bool] = (False, False),
) -> Policies:
    """The party's best against the foes' best reply, of "good" and "simple", for each side that is only good.

    A trial that cannot tell goes to good play, unless the party's or the foes' rule of thumb is `trusted`.
    """

    @cache
    def played(policies: Policies, stage: int) -> Tally:
        return trial(policies, max(4, runs // stage), stage)

    def higher(one: Policies, other: Policies, in_doubt: bool) -> bool:
        for stage in _STAGES:
            (ours, our_error), (theirs, their_error) = (
                played(each, stage).less_luck() for each in (one, other)
            )
            lead, error = ours["win"] - theirs["win"], hypot(our_error, their_error)
            # The same dice give the very same runs only where the two policies never differ.
            if abs(lead) > error or error < _ALIKE or played(one, stage) == played(other, stage):
                break
        return lead > (-error if in_doubt else error) / 2

    def opposed(party: Policy) -> Policies:
        usual, by_thumb = Policies(party, asked.foes if foes_choose else party), Policies(party, "simple")
        return (
            by_thumb
            if foes_choose and asked.foes == "good" and higher(usual, by_thumb, trusted[1])
            else usual
        )

    kept = opposed(asked.party)
    return (
        by_thumb
        if asked.party == "good" and higher(by_thumb := opposed("simple"), kept, trusted[0])
        else kept
    )


def told(asked: Policies, played: Policies, *, foes_choose: bool = True) -> tuple[str, ...]:
    """Who kept to their rule of thumb."""
    party = "A trial did not show the party gaining by looking ahead, so it keeps to ordinary play here."
    foes = "A trial did not show the foes gaining by looking ahead, so they keep to ordinary play here."
    return (party,) * (asked.party != played.party) + (foes,) * (foes_choose and asked.foes != played.foes)
