"""Solutions and advice at the terminal."""

from rich.text import Text

from affray import words
from affray.cli.output import OUTCOME_TONES, say, show_amounts, show_chances, show_table, styled
from affray.kit.solving import Advice, Solution

_SHOWN_MOVES = 8


def show_solution(solution: Solution) -> None:
    say(Text.assemble(styled("The party's chances", "bold"), styled(f" ({solution.method_text})", "dim")))
    chances = solution.outcomes.items()
    show_chances(
        [(name, chance, OUTCOME_TONES[name]) for name, chance in chances if chance or name != "draw"]
    )
    for title, details in solution.details.items():
        say(f"\n{title}", "bold")
        show_chances([(name, chance, "plain") for name, chance in details.items() if chance])
    if solution.length is not None or solution.toll:
        say("\nOn average", "bold")
        show_amounts({**({} if solution.length is None else {"Exchanges": solution.length}), **solution.toll})
    if solution.best_text:
        say(Text.assemble(styled("\nNext move: ", "bold"), styled(solution.best_text)))
    say("\nThis assumes", "bold")
    show_table([("-", assumption) for assumption in solution.assumptions], first="dim")


def show_advice(advice: Advice) -> None:
    title = f"Chance to win for {advice.who}'s side" if advice.who else "Chance to win"
    say(Text.assemble(styled(title, "bold"), styled(f" ({advice.method_text})", "dim")))
    ranked = advice.ranked[:_SHOWN_MOVES]
    show_chances([(each.label, each.win, "plain" if place else "good") for place, each in enumerate(ranked)])
    for what, win in advice.worth.items():
        say(f"  {what}: {words.percent(win)}, {100 * (win - advice.win):+.1f} points.")
    if advice.ignored:
        say(f"  Ignored: {'; '.join(advice.ignored)}", "dim")
