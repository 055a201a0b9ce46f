"""The text of `solve`: what a GM needs on one screen, with each figure shown as soon as it is known."""

from collections.abc import Collection
from typing import Any

from rich.text import Text

from affray.analysis import briefing
from affray.analysis.policies import PLAY, has_choices, play_text, read_policies
from affray.analysis.solve import solve_position
from affray.analysis.subjects import Subject, position_of, require_conflict
from affray.cli.output import bar, console, say, styled
from affray.cli.progress import progress_bar
from affray.cli.solutions import show_solution
from affray.engine.position import Position
from affray.kit.solving import Policies, Solution
from affray.scenarios.landing import party_of

_BAR = 16
_ROOM_FOR_A_BAR = 76
_NO_GAIN = 0.005
_ROUGH, _CLOSER = 0.025, 6
"""Without a fast solver the first sample is small. If its error is over this, one of so many times the size follows."""


def solve_and_show(
    subject: Subject,
    tactics: str | None,
    policy: str | None = None,
    foe_policy: str | None = None,
    *,
    why: bool = False,
) -> None:
    """Ordinary play leads and best play follows, unless one `policy` is asked for."""
    position = position_of(subject, tactics)
    require_conflict(position)
    kinds = [
        read_policies(each, foe_policy) for each in (("simple", "best") if policy is None else (policy,))
    ]
    choices, party = has_choices(position), party_of(position)
    _show_title(getattr(subject, "title", "The party's chances"), position, kinds[0] if foe_policy else None)
    solved: list[Solution] = []
    for policies in kinds if choices else kinds[:1]:
        with progress_bar(f"Working out {play_text(policies.party)}"):
            solved.append(solve_position(position, policies, detail=True, workers=None))
        label = f"{PLAY[policies.party].capitalize()} play" if choices else "No choices"
        _show_row(label, solved[-1], party, headings=len(solved) == 1)
        if not policies.planned and solved[-1].error > _ROUGH and position.game.analyst() is None:
            with progress_bar("Playing more runs"):
                solved[-1] = solve_position(position, policies, detail=True, share=_CLOSER, workers=None)
            _show_row("  more runs", solved[-1], party, headings=False)
    first, last = solved[0], solved[-1]
    say()
    _show_others(first)
    if falls := briefing.headline(first, party)["falls"]:
        say(falls)
    for caveat in briefing.caveats(last) if kinds[-1].party == "best" and choices else ():
        say(caveat, "yellow")
    with progress_bar("Trying other rulings"):
        unchosen = tactics is None and not briefing.tactics_chosen(subject)
        cautions = briefing.cautions(position, first, kinds[0], unchosen=unchosen)
    for caution in cautions:
        say(caution, "yellow")
    if not why:
        _show_play(first, last, choices=choices)
        return
    for each in solved:
        say()
        show_solution(each, position.game)


def _show_title(title: str, position: Position[Any], against: Policies | None) -> None:
    told = "; ".join(
        [*briefing.terms(position), *([f"{play_text(against.foes)} by the foes"] if against else [])]
    )
    say(Text.assemble(styled(title, "bold"), styled(f" ({told})" if told else "", "dim")))
    say()


def _show_row(label: str, solution: Solution, party: Collection[str], *, headings: bool) -> None:
    """The columns have fixed widths, since the first row is printed before the second is known."""
    told, width = briefing.headline(solution, party), _BAR * (console().width >= _ROOM_FOR_A_BAR)
    if headings:
        say(f"  {'':13} {'Win':>4} {'':{width}} Somebody out  Exchanges", "dim")
    say(
        Text.assemble(
            f"  {label:13} ",
            (f"{told['win']:>4} ", "bold"),
            (f"{bar(solution.outcomes['win'], width):{width}}", "green"),
            f" {told['any_out'] or '-':>12}  {told['length'] or 'endless':>9}  ",
            (told["method"], "dim"),
            (f", draw {told['draw']}" if told["draw"] else "", "yellow"),
        )
    )


def _show_others(solution: Solution) -> None:
    wins = {name: outcomes["win"] for name, outcomes in solution.conflicts.items()}
    for lead, chances in (
        ("That is the newest conflict. To win each", wins),
        ("Each side's chance", solution.sides),
    ):
        if chances:
            say(f"{lead}: {', '.join(f'{name} {briefing.rounded(each)}' for name, each in chances.items())}.")


def _show_play(first: Solution, last: Solution, *, choices: bool) -> None:
    # For a gain too small to show, best play will spend any amount of time and blood.
    advised = first if abs(last.outcomes["win"] - first.outcomes["win"]) < _NO_GAIN else last
    if choices and advised.best_text:
        say(Text.assemble(styled("Next move: ", "bold"), styled(advised.best_text)))
    if first.policy == "simple" and first.strategy:
        say(Text.assemble(styled("\nOrdinary play: ", "bold"), styled(" ".join(first.strategy))))
    say("Ask with --why for the toll, the method and all that this assumes.", "dim")
