"""Why a move is worth making, in a few of the game's own words."""

from affray import words
from affray.games.medievalien.moves.pools import strongest
from affray.games.medievalien.moves.recovery import Tend
from affray.games.medievalien.moves.surprise import Defend
from affray.games.medievalien.moves.turns import Attack
from affray.games.medievalien.notation import CHOKEPOINT
from affray.games.medievalien.rules.chances import results, results_and_clues
from affray.games.medievalien.rules.conflict import Pool, marks_for
from affray.games.medievalien.rules.fatigue import fatigued
from affray.games.medievalien.rules.pools import willing_helpers
from affray.games.medievalien.rules.seals import broken
from affray.games.medievalien.rules.turns import acting, foes_left
from affray.games.medievalien.rules.zones import rival
from affray.games.medievalien.state import KnightsTable


def _succeeds(table: KnightsTable, pool: Pool) -> str:
    return words.percent(1 - results(pool, table.rulings)["failure"])


def why_rolled(table: KnightsTable, move: Attack | Defend | Tend, pool: Pool | None) -> str:
    if isinstance(move, Tend):
        gain = f"{move.patient} is back up to fight{' and assist' if willing_helpers(table, move.patient) else ''}"
    elif isinstance(move, Attack):
        gain = "a Hit" if move.target == table.fight.xeno else f"{move.target} is defeated"
    else:
        gain = "the defence holds"
    if pool is None:
        return f"no roll: {gain}"
    knight = table.knight(move.who)
    rating, best = knight.ratings[move.attribute], strongest(knight, knight.fighting)
    left = max(0, rating - marks_for("failure", table.rulings))
    risk = f"leaves {move.attribute} at {left}" if left else "is a KO"
    spared = f" and spares {best}" if knight.ratings[best] > rating else ""
    return f"{pool}: {gain} {_succeeds(table, pool)} of the time; a failure {risk}{spared}"


def why_pass(table: KnightsTable, waited_for: str) -> str:
    if waited_for:
        return f"the next roll is better made by {waited_for}"
    holder = rival(table, acting(table), foes_left(table)[0])
    return (
        f"{holder} holds the {CHOKEPOINT}" if holder else "it risks nothing, but there is nothing to wait for"
    )


def why_placed(table: KnightsTable, who: str, attribute: str) -> str:
    after = fatigued(table.knight(who), attribute)
    if after.ko:
        mended = len(table.standing_company) > 1 and ("tend" in table.tactics or not table.combat)
        return "a KO, which tending undoes with no dice lost" if mended else "a KO"
    best = max(after.ratings[name] for name in after.fighting)
    return f"{attribute} falls to {after.ratings[attribute]}, and {who} can still fight with {best}"


def why_taken(table: KnightsTable, pool: Pool) -> str:
    said = f"{pool}: succeeds {_succeeds(table, pool)} of the time"
    if not pool.clue_die:
        return f"{said}, and no Seal is at risk"
    found = results_and_clues(pool, table.rulings).chance(lambda reading: reading[1])
    seal = "the last Seal" if table.seals_left == 1 else "a Seal"
    return f"{said}; a Clue {words.percent(found)}, or else {seal} breaks"


def why_rest(table: KnightsTable) -> str:
    fatigue, left = sum(sum(k.fatigue.values()) for k in table.hunters.values()), broken(table.seals_left)
    cost = f"leaves {words.count(left, 'Seal')}" if left else "brings the Surprise Attack"
    return f"lifts {fatigue} Fatigue and {cost}"


def why_face(table: KnightsTable) -> str:
    return f"with {words.count(table.clues, 'Clue')}, and before it can surprise them"
