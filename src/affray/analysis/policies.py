"""How well each side plays, as it is asked for and as it is told."""

from collections.abc import Mapping
from typing import Any

from affray import words
from affray.engine.position import Position
from affray.kit.solving import POLICIES, Policies, Policy

BEST, ORDINARY = Policies("best", "best"), Policies("simple", "simple")

PLAY: Mapping[Policy, str] = {"best": "best", "good": "good", "simple": "ordinary", "random": "random"}
"""What people read before the word "play"."""

_FIRST_MOVE = "Each side makes the first move that the game puts forward, and takes each default."


def read_policy(typed: object) -> Policy:
    word = words.name(typed, "The policy")
    meant = {"ordinary": "simple", "good": "best"}.get(words.fold(word), word)
    return POLICIES[POLICIES.index(words.match(meant, POLICIES, "policy"))]


def read_policies(policy: object, foe_policy: object = None) -> Policies:
    return Policies(read_policy(policy), read_policy(policy if foe_policy is None else foe_policy))


def play_text(party: Policy, foes: Policy | None = None) -> str:
    against = f" against {PLAY[foes]} foes" if foes not in (None, party) and foes else ""
    return f"{PLAY[party]} play{against}"


def chooses(position: Position[Any], *, party: bool) -> bool:
    analyst = position.game.analyst()
    return analyst is None or analyst.chooses(position.state, party=party)


def has_choices(position: Position[Any]) -> bool:
    return chooses(position, party=True) or chooses(position, party=False)


def rule_of_thumb(position: Position[Any]) -> tuple[str, ...]:
    """Ordinary play in words. A house rule leaves its game's as it is."""
    solver = position.game.fast_solver()
    return (solver and solver.rule_of_thumb(position.state)) or (_FIRST_MOVE,)
