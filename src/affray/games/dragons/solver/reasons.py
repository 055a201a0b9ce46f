"""A move's name in a list of advice, and what it stands to do, in the game's words."""

from collections.abc import Callable

from affray import words
from affray.games.dragons.dice_text import show_dice
from affray.games.dragons.moves.modifier_text import stat_name
from affray.games.dragons.rules.conflict import rivals
from affray.games.dragons.rules.exertion import Result, results
from affray.games.dragons.solver.snapshot import Snapshot
from affray.games.dragons.state import ACTIONS
from affray.games.dragons.tactics import ATTACKS, STATS, Play, action_of, move_of, usual_terms
from affray.kit.solving import Ranked


def explained(snapshot: Snapshot, play: Play, win: float, draw: float = 0) -> Ranked:
    named = label(snapshot, play) + (f" (draws {words.percent(draw)})" if draw else "")
    move = move_of(snapshot.table, snapshot.name, snapshot.actor, play)
    return Ranked(named, win, move, reason=reason(snapshot, play))


def label(snapshot: Snapshot, play: Play) -> str:
    kind = action_of(snapshot.table, snapshot.conflict, snapshot.actor, play).type
    deed = ACTIONS[kind]
    if play.deed in STATS:
        whose = "own" if play.target == snapshot.actor else f"{play.target}'s"
        deed += f" {whose} {stat_name(play.deed, snapshot.table.rulings)}"
    elif play.deed in ATTACKS and len(snapshot.energy) > 2:
        deed += f" on {play.target}"
    return f"{deed}, {show_dice(play.dice)}"


def reason(snapshot: Snapshot, play: Play) -> str:
    table, who, rulings = snapshot.table, snapshot.actor, snapshot.table.rulings
    thrown, theirs = (
        results(usual_terms(table, snapshot.conflict, who, play), rulings),
        snapshot.energy[play.target],
    )

    def often(holds: Callable[[Result], bool]) -> str:
        return f"{round(100 * thrown.chance(holds))}%"

    def keeps(result: Result) -> bool:
        after = {**snapshot.energy, who: rulings.after_loss(snapshot.energy[who], result.cost)}
        if play.deed == "assault":
            after[play.target] = rulings.after_loss(theirs, result.effect)
        return max(after, key=after.__getitem__) == who

    hits = {result: ways for result, ways in thrown.weights.items() if result.success}
    if not hits:
        return "cannot succeed"
    success, size = (
        often(hits.__contains__),
        round(sum(hit.effect * hits[hit] for hit in hits) / sum(hits.values())),
    )
    if play.deed == "escape":
        return f"{success} to get away, and be spared the Defeat Condition"
    if play.deed == "finisher" and any(rulings.finishes(hit.effect, theirs) for hit in hits):
        fatal = often(lambda result: result.success and rulings.finishes(result.effect, theirs))
        return f"{fatal} to defeat {play.target}, who has {theirs} Energy"
    if play.deed == "finisher":
        return f"cannot defeat {play.target} yet, and only marks time"
    if play.deed == "assault":
        return f"{success} to drain about {size} Energy, and {often(keeps)} to keep the initiative"
    friendly = snapshot.lineup.sides[play.target] == snapshot.lineup.sides[who]
    gain = f"{success} for about {size if friendly else -size:+} {stat_name(play.deed, rulings)}"
    if play.deed == "effect":
        return f"{gain} on every later action"
    if won_over := _won_over(snapshot, play.target, size, friendly=friendly):
        return f"{gain}, enough to {'win' if friendly else 'lose'} the advantage against {words.series(won_over)}"
    return f"{gain}, in attack and defence"


def _won_over(snapshot: Snapshot, who: str, size: int, *, friendly: bool) -> list[str]:
    """The enemies against whom so much Technique, given or taken, would change the target of an Assault."""
    table, changed = snapshot.table, []
    for enemy in rivals(snapshot.conflict, who):
        terms = usual_terms(table, snapshot.conflict, who, Play("assault", enemy, 1))
        after = terms.technique + (size if friendly else -size)
        if (table.rulings.advantage(terms.technique, terms.vs) > 0) != (
            table.rulings.advantage(after, terms.vs) > 0
        ):
            changed.append(enemy)
    return changed
