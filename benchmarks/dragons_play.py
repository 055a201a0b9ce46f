"""How good Dragons' good play is: matches against the simple policy, and against best play where that is known."""

from affray.games.dragons.solver.interval_iteration import SmallMelee
from affray.games.dragons.solver.lookahead import Lookahead
from affray.games.dragons.solver.monte_carlo import Simple
from affray.games.dragons.solver.snapshot import snapshot_of
from tests.dragons.matches import dragon, scenario, share_won, teams

RUNS = 1_000
UNEVEN = (("party", "Red", 40, 0), ("party", "Gold", 35, 0), ("foes", "Blue", 70, 3))
SHEETS = [dragon(*each, {"stat": "technique", "amount": lead, "on": "always"}) for *each, lead in UNEVEN]
MELEES = {
    "three a side": (teams((55, 50, 47), (54, 52, 46)), False),
    "three a side, with Buffs": (teams((55, 50, 47), (54, 52, 46), ["Spell"]), False),
    "two against one": (teams((40, 35), (70,)), True),
    "two against one, who has the advantage": (scenario(*SHEETS), True),
    "three a side, in power": (teams((6, 5, 7), (7, 6, 5), edition="power"), True),
}

if __name__ == "__main__":
    for name, (melee, solvable) in MELEES.items():
        snapshot = snapshot_of(melee.position.with_tactics("full").state)
        good = Lookahead(snapshot)
        line = f"{name}: {share_won(snapshot, good, Simple(good.arena), RUNS):.0%} against the simple policy"
        if solvable:
            best = SmallMelee(snapshot)
            best.solve()
            line += f", {share_won(snapshot, good, best, RUNS):.0%} against best play"
        print(line)
