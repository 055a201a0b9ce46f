"""What a GM reads first: a few round figures, and the sentences that should never be parted from them."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from affray import words
from affray.analysis.assumed import full_tactics, idle_rulings
from affray.analysis.default_analyst.toll import bookkeeper
from affray.analysis.policies import ORDINARY, has_choices
from affray.analysis.solve import solve_position
from affray.analysis.subjects import Subject
from affray.engine.position import Position
from affray.errors import AffrayError
from affray.kit.rulings import Setting, Value, settings
from affray.kit.solving import Policies, Solution
from affray.kit.tactics import titles
from affray.scenarios.scenario import Scenario

_EVENING_EXCHANGES = 150
_DECISIVE = 0.10
_GLANCE, _SECOND_LOOK = 0.03, 0.3
"""Shares of the usual sample: for every rival of every ruling, and then for the few that moved the figure most."""
_LOOKED_AT_TWICE = 3
_WORTH_SAYING = 0.05
_NAMED = 3


def rounded(chance: float, *, sampled: bool = True) -> str:
    """Whole points. Only a chance that was worked out is ever 0% or 100%."""
    if 0.005 <= chance <= 0.995 or (chance in (0, 1) and not sampled):
        return f"{min(max(chance, 0.01), 0.99) if 0 < chance < 1 else chance:.0%}"
    return "<1%" if chance < 0.5 else ">99%"


def _about(chance: float) -> str:
    told = rounded(chance)
    return f"about {told}" if told[0].isdigit() else told


def headline(solution: Solution, party: Collection[str]) -> dict[str, str]:
    """One kind of play in the words that every face shows. Whatever does not apply is empty."""
    sampled, draw = solution.method == "sampled", solution.outcomes["draw"]
    apart = bool(solution.out) and "any_out" in solution.spread_of
    any_out = rounded(solution.any_out or 0, sampled=sampled or apart) if solution.out else ""
    method = f"sampled \u00b1{max(1, round(100 * solution.error))}" if sampled else solution.method
    return {
        "win": rounded(solution.outcomes["win"], sampled=sampled),
        "draw": rounded(draw) if draw >= 0.005 else "",
        "any_out": any_out,
        "length": "" if solution.length is None else f"{solution.length:,.0f}",
        "method": method + "; out sampled" * apart,
        "falls": _falls(solution.out, party),
    }


def caveats(best: Solution) -> list[str]:
    """What the figure for best play must not be read without."""
    told = []
    if best.length is None or best.length > _EVENING_EXCHANGES:
        length = "can go on for ever" if best.length is None else f"takes about {best.length:,.0f} exchanges"
        told.append(f"Best play {length}, far more than an evening allows.")
    if best.policy != "best":
        found = "nothing better than ordinary play" if best.policy == "simple" else "good play in its place"
        told.append(f"The very best is out of reach. Affray found {found}.")
    return told


def cautions(position: Position[Any], solved: Solution, policies: Policies, *, unchosen: bool) -> list[str]:
    """What else the figure hangs on. This solves the conflict again, several times."""
    ruling = "" if policies.planned and has_choices(position) else deciding_ruling(position, solved, policies)
    thoughtless = _worse_than_chance(position, solved) if policies == ORDINARY else ""
    return list(filter(None, (thoughtless, without_tactics(position) if unchosen else "", ruling)))


def _worse_than_chance(position: Position[Any], solved: Solution) -> str:
    """For a game that leaves ordinary play as its first move, which may be a poor one."""
    if position.game.plays_by_rule() or not has_choices(position):
        return ""
    win = solve_position(position, Policies("random", "simple"), share=_SECOND_LOOK).outcomes["win"]
    if win - solved.outcomes["win"] <= _DECISIVE:
        return ""
    return f"Ordinary play here is only the game's first move. Moving at random does better: {_about(win)}."


def tactics_chosen(subject: Subject) -> bool:
    """Whether anyone has said how the group plays. A campaign that is set to plain is as one never set."""
    named = isinstance(subject, Scenario) and subject.file.tactics is not None
    return named or bool(subject.position.state.tactics)


def premise(position: Position[Any]) -> str:
    return bookkeeper(position.game).premise(position.state)


def terms(position: Position[Any]) -> list[str]:
    """The premise and the tactics, in a few words each."""
    tactics, named = position.state.tactics, "tactics: " + ", ".join(position.state.tactics)
    told = "full tactics" if tactics == full_tactics(position.game) else named if tactics else "no tactics"
    return list(filter(None, (premise(position), told if position.game.tactics else "")))


def without_tactics(position: Position[Any]) -> str:
    """For a table that has not said how it plays, where plain play alone would mislead."""
    if not (full := full_tactics(position.game)):
        return ""
    win = solve_position(position.with_tactics("full"), ORDINARY, share=_SECOND_LOOK).outcomes["win"]
    return (
        f"No tactics are chosen, so this has no {titles(position.game.tactics, full, 'or')}. "
        f"With full tactics, ordinary play wins {_about(win)}."
    )


def deciding_ruling(position: Position[Any], solved: Solution, policies: Policies = ORDINARY) -> str:
    """The ruling that moves the chance to win furthest, if that is over ten points."""
    win, rulings = solved.outcomes["win"], position.state.rulings

    def furthest(
        rivals: Collection[tuple[str, Value]], share: float
    ) -> list[tuple[float, tuple[str, Value]]]:
        wins = []
        for key, value in rivals:
            with suppress(AffrayError):  # this conflict may be impossible under it
                other = solve_position(position.under({key: value}), policies, share=share)
                wins.append((other.outcomes["win"], (key, value)))
        return sorted(wins, key=lambda each: -abs(each[0] - win))

    known = settings(type(rulings))
    rivals = [
        (key, value)
        for key, setting in known.items()
        if not idle_rulings(position.game, position.state.tactics, [key])
        for value in _rivals(setting)
        if value != vars(rulings)[key]
    ]
    likely = [rival for other, rival in furthest(rivals, _GLANCE) if abs(other - win) > _DECISIVE / 2]
    for other, (key, value) in furthest(likely[:_LOOKED_AT_TWICE], _SECOND_LOOK)[:1]:
        if abs(other - win) > _DECISIVE:
            now, then = (known[key].meaning(each) for each in (vars(rulings)[key], value))
            figures = f'{rounded(win)} with "{now}", {_about(other)} with "{then}"'
            return f"Our own ruling decides much of this. {known[key].ruling.about}: {figures}."
    return ""


def _rivals(setting: Setting) -> Collection[Value]:
    ruling = setting.ruling
    if ruling.rivals is not None:
        return ruling.rivals
    if setting.kind == "number":
        near = range(int(setting.default) - 1, int(setting.default) + 2)
        return [value for value in near if ruling.low <= value <= ruling.high]
    return (False, True) if setting.kind == "flag" else ruling.choices or ()


def feel(solution: Solution, party: Collection[str]) -> str:
    """How long it takes, and who is likely to fall."""
    return " ".join(filter(None, (_length(solution), _falls(solution.out, party))))


def _length(solution: Solution) -> str:
    if solution.length is None:
        return ""
    about = f"About {words.count(round(solution.length), 'exchange')}"
    short, long = (solution.lasts(0.1), solution.lasts(0.9)) if solution.lengths else (0, 0)
    return f"{about}, and mostly {short:,} to {long:,}." if short < long else f"{about}."


def _falls(out: Mapping[str, float], party: Collection[str]) -> str:
    ranked = sorted((name for name in out if name in party), key=lambda name: -out[name])
    likely = [f"{name} {rounded(out[name])}" for name in ranked if out[name] >= _WORTH_SAYING]
    if likely:
        return f"Likeliest to go out: {', '.join(likely[:_NAMED])}."
    return "Nobody is likely to go out." if ranked else ""
