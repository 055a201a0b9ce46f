"""Solutions and advice at the terminal."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.text import Text

from affray import words
from affray.analysis.assumed import tactics_line
from affray.analysis.policies import play_text
from affray.cli.output import OUTCOME_TONES, say, show_amounts, show_chances, show_table, styled
from affray.kit.game import Game
from affray.kit.solving import UNKNOWN, Advice, Solution

_SHOWN_MOVES = 8


def show_solution(solution: Solution, game: Game[Any]) -> None:
    _show_outcomes(solution, game)
    _show_rest(solution, game)


def _show_outcomes(solution: Solution, game: Game[Any]) -> None:
    under = f" {solution.tactics_text}" if game.tactics else ""
    if not solution.conflicts:
        _heading(f"The party's chances{under}", solution.method_text, gap=False)
        _show_each_outcome(solution.outcomes)
    for place, (name, outcomes) in enumerate(solution.conflicts.items()):
        _heading(f"{name}: the party's chances{under}", solution.methods[name], gap=place > 0)
        _show_each_outcome(outcomes)


def _show_each_outcome(outcomes: Mapping[str, float]) -> None:
    show_chances([(name, p, OUTCOME_TONES[name]) for name, p in outcomes.items() if p or name != "draw"])


def _show_rest(solution: Solution, game: Game[Any]) -> None:
    for title, chances in solution.further_chances().items():
        _show_chances(title, chances)
    if solution.averages:
        _heading("On average")
        show_amounts(solution.averages)
    if len(solution.lengths) > 1:
        short, middle, long = (solution.lasts(share) for share in (0.1, 0.5, 0.9))
        usual = f"at least 8 in 10 take {short:,} to {long:,}" + solution.sample_note("lengths")
        say(f"  Half are over within {words.count(middle, 'exchange')}, and {usual}.")
    if solution.best_text:
        say(Text.assemble(styled("\nNext move: ", "bold"), styled(solution.best_text)))
    _show_list(play_text(solution.policy).capitalize(), solution.strategy)
    assumed = tactics_line(game, solution.tactics).removeprefix("This assumes ").capitalize()
    _show_list("This assumes", [*filter(None, [assumed]), *solution.assumptions])


def _show_chances(title: str, chances: Mapping[str, float]) -> None:
    if rows := [(name, chance, "plain") for name, chance in chances.items() if chance]:
        _heading(title)
        show_chances(rows)


def _show_list(title: str, sentences: Sequence[str]) -> None:
    if sentences:
        _heading(title)
        show_table([("-", sentence) for sentence in sentences], first="dim")


def _heading(title: str, note: str = "", *, gap: bool = True) -> None:
    say(
        Text.assemble("\n" if gap else "", styled(title, "bold"), styled(f" ({note})" if note else "", "dim"))
    )


def show_advice(advice: Advice) -> None:
    title = f"Chance to win for {advice.who}'s side" if advice.who else "Chance to win"
    _heading(f"{title} in {advice.conflict}" if advice.conflict else title, advice.method_text, gap=False)
    ranked = advice.ranked[:_SHOWN_MOVES]
    if advice.error < UNKNOWN:
        show_chances([(each.label, each.win, "plain" if n else "good") for n, each in enumerate(ranked)])
    else:
        show_table([(each.label,) for each in ranked], first="")
    if len(advice.ranked) > len(ranked):
        say(f"  and {len(advice.ranked) - len(ranked)} more", "dim")
    if ranked and ranked[0].reason:
        say(f"  Why the first: {ranked[0].reason.rstrip('.')}.")
    for what, win in advice.worth.items():
        say(f"  {what}: {words.percent(win)}, {100 * (win - advice.win):+.1f} points.")
    if advice.ignored:
        say(f"  Ignored: {'; '.join(advice.ignored)}", "dim")
    if advice.left_out:
        every = ",".join((*advice.tactics, *advice.left_out))
        say(f"  Left out: {words.series(advice.left_out)}. To count them: tactics {every}", "dim")
