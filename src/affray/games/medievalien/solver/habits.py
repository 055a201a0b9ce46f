"""What a solved fight's play is seen to do."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from affray import words
from affray.games.medievalien.rules.chances import results
from affray.games.medievalien.rules.conflict import marks_for, pool_of
from affray.games.medievalien.rules.fatigue import safest_attribute, tended, with_fatigue
from affray.games.medievalien.rules.hits import fight_outcome, struck
from affray.games.medievalien.rules.turns import acting, foes_left, rolled_over, turn_taken
from affray.games.medievalien.rulings import Result
from affray.games.medievalien.solver.solved_fight import ATTACK, SolvedFight
from affray.games.medievalien.solver.terms import terms_of
from affray.games.medievalien.state import KnightsTable
from affray.kit.solving import Habit
from affray.kit.state import with_sheet

_ROLLS = 200


def _watch(start: KnightsTable, solved: SolvedFight) -> Counter[str]:
    """Play the rounds of some fights, and count the kinds of choice."""
    seen: Counter[str] = Counter()
    dice, table = Random(0), start
    while seen["attack"] + seen["tend"] < _ROLLS:
        table = start if fight_outcome(table) else rolled_over(table)
        terms, order, who = terms_of(table), table.fight.order, acting(table)
        actor, patient, rating = solved.intent(terms)
        table = turn_taken(table, who)
        if order[actor] != who:
            seen["pass"] += 1
            continue
        knight, attacks = table.knight(who), patient == ATTACK
        rolled = next(name for name in knight.fighting if knight.ratings[name] == rating)
        seen["attack" if attacks else "tend"] += 1
        seen["highest"] += attacks and rating == max(knight.ratings[name] for name in knight.fighting)
        seen["could tend"] += any(each.ko for each in terms.knights)
        helping = terms.assistance[sum(not k.ko for k in terms.knights) - 1] * (
            terms.helped[actor] or not attacks
        )
        pool = pool_of(
            rating + helping + (terms.modifier if attacks else terms.tending_modifier), table.rulings
        )
        ways = results(pool, table.rulings).weights
        result: Result = dice.choices(list(ways), list(ways.values()))[0]
        result = result if attacks or terms.tending_rolled else "clean"
        if result == "failure":
            table = with_fatigue(table, who, rolled, marks_for(result, table.rulings))
        elif attacks:
            table = struck(table, table.fight.xeno or foes_left(table)[0], result)
        else:
            table = with_sheet(table, order[patient], tended(table.knight(order[patient])))
        if result == "cost" and not fight_outcome(table):
            usual = safest_attribute(knight)
            wins = {
                name: solved.win(terms_of(with_fatigue(table, who, name)))
                for name in (usual, *knight.attributes)
            }
            paid = max(wins, key=lambda name: round(wins[name], 10))
            seen["cost"] += 1
            seen["feigned"] += knight.ratings[paid] == 1 < knight.ratings[usual]
            table = with_fatigue(table, who, paid)
    return seen


def habits(table: KnightsTable, solved: SolvedFight) -> Iterator[Habit]:
    table = rolled_over(table)
    start = replace(table, combat=replace(table.fight, surprise=None))
    if fight_outcome(start):
        return
    seen, tactics = _watch(start, solved), solved.terms.tactics

    def share(part: str, *whole: str) -> float:
        return seen[part] / max(1, sum(seen[each] for each in whole))

    if "assist" in tactics:
        yield Habit(
            "Assist every roll: the others add up to",
            what=words.count(max(solved.terms.assistance), "Advantage"),
        )
    if seen["highest"] == seen["attack"]:
        yield Habit("Attack with the highest Attribute")
    elif not seen["highest"]:
        yield Habit("Attack with a lower Attribute, and spare the highest")
    else:
        sparing = "Make {share} of the attacks with the highest Attribute, and spare it in the rest"
        yield Habit(sparing, share("highest", "attack"))
    paying = "Put a cost's Fatigue on the lowest Attribute that can bear it"
    feigning = ", but in {share} of cases on a 1, since tending undoes a KO with no dice lost"
    yield Habit(paying + feigning, share("feigned", "cost")) if seen["feigned"] else Habit(paying)
    yield Habit("While a knight is KO, spend {share} of the turns on tending", share("tend", "could tend"))
    yield Habit(
        "Pass {share} of the turns, to a knight who is better placed", share("pass", "pass", "attack", "tend")
    )
