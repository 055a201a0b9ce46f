"""The Showdown and the hunt by plain recursion. Every choice is tried, and every chance counted from throws."""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement
from math import factorial, prod

from affray.games.medievalien.rules.conflict import RESULTS, best_result, pool_of


def throws(dice):
    """Each throw of so many d6, in no order, with its chance."""
    for faces in combinations_with_replacement(range(1, 7), dice):
        yield faces, factorial(dice) / prod(map(factorial, Counter(faces).values())) / 6**dice


def result_chances(size, rulings):
    pool, chances = pool_of(size, rulings), dict.fromkeys(RESULTS, 0.0)
    for faces, chance in throws(pool.dice):
        chances[best_result(faces, pool, rulings)] += chance
    return tuple(chances.values())


def knight(ratings, fights_with=()):
    """The ratings that a knight fights with and their others, each sorted. None is KO."""
    fighting = sorted(rating for name, rating in ratings.items() if not fights_with or name in fights_with)
    others = sorted(rating for name, rating in ratings.items() if fights_with and name not in fights_with)
    return (tuple(fighting), tuple(others)) if all(ratings.values()) else None


def lowered(ratings):
    for rating in set(ratings):
        place = ratings.index(rating)
        yield rating, (*ratings[:place], rating - 1, *ratings[place + 1 :])


class Showdown:
    def __init__(self, rulings, modifier, defence_modifier=0):
        self.critical_hits, self.known = rulings.critical_hits, {}
        self.attack = cache(lambda rating: result_chances(rating + modifier, rulings))
        self.defence = cache(lambda rating: result_chances(rating + defence_modifier, rulings))
        self.marks = cache(self._marks)

    def _marks(self, one):
        """Each way to take a Fatigue: the rating if it can be rolled, and the knight afterwards."""
        fighting, others = one
        rolled = [(rating, (after, others) if rating > 1 else None) for rating, after in lowered(fighting)]
        return rolled + [(0, (fighting, after) if rating > 1 else None) for rating, after in lowered(others)]

    def win(self, party, turn, need):
        if need <= 0:
            return 1.0
        state = party, turn, need
        if state in self.known:
            return self.known[state]
        if not any(party):
            return 0.0
        onward = (turn + 1) % len(party)
        if party[turn] is None:
            return self.win(party, onward, need)
        marks = [
            (rating, (*party[:turn], one, *party[turn + 1 :])) for rating, one in self.marks(party[turn])
        ]
        paid = max(self.win(after, onward, need - 1) for _, after in marks)
        one_hit, more = self.win(party, onward, need - 1), self.win(party, onward, need - self.critical_hits)
        best = 0.0
        for rating, after in marks:
            if rating:
                failure, cost, clean, critical = self.attack(rating)
                failed = self.win(after, onward, need)
                best = max(best, failure * failed + cost * paid + clean * one_hit + critical * more)
        self.known[state] = best
        return best

    def surprised(self, party, need, turn=0):
        if turn == len(party):
            return self.win(party, 0, need)
        unhurt = self.surprised(party, need, turn + 1)
        if party[turn] is None:
            return unhurt
        marks = [
            (rating, self.surprised((*party[:turn], one, *party[turn + 1 :]), need, turn + 1))
            for rating, one in self.marks(party[turn])
        ]
        paid = max(win for _, win in marks)
        rolls = ((self.defence(rating), failed) for rating, failed in marks if rating)
        return max(p[0] * failed + p[1] * paid + (p[2] + p[3]) * unhurt for p, failed in rolls)


def showdown_of(table, clues):
    against = clues - table.xeno().lethality
    defence = against * (table.rulings.defending == "against_xeno") - table.surprise_disadvantage
    return Showdown(table.rulings, against, defence)


def solve_showdown(table):
    """From the opening of a Showdown."""
    party = tuple(knight(each.ratings, each.fights_with) for each in table.knights.values())
    oracle, need = showdown_of(table, table.clues), len(party) + table.xeno().lethality
    return oracle.surprised(party, need) if table.combat.surprise else oracle.win(party, 0, need)


def solve_hunt(table):
    """From the opening of a hunt. A party is each knight's ratings, in the order of their sheet."""
    sheets, conflicts, rulings = table.knights, table.hunt.conflicts, table.rulings
    rested = tuple(tuple(sheet.attributes.values()) for sheet in sheets.values())
    need, showdown = len(sheets) + table.xeno().lethality, cache(lambda clues: showdown_of(table, clues))

    def fighters(party):
        pairs = zip(sheets.values(), party, strict=True)
        return tuple(knight(dict(zip(s.attributes, now, strict=True)), s.fights_with) for s, now in pairs)

    @cache
    def readings(size, seek):
        pool, chances = pool_of(size, rulings, clue_die=seek), Counter()
        for faces, chance in throws(pool.dice):
            for face in range(1, 7) if seek else [0]:
                chances[best_result((*faces, face), pool, rulings), face] += chance / (6 if seek else 1)
        return chances

    def marked(party, who, place):
        now = party[who]
        return (*party[:who], (*now[:place], now[place] - 1, *now[place + 1 :]), *party[who + 1 :])

    def after_clue_die(step, seals, clues, party, face):
        return win(step + 1, seals - (face in (1, 2)), clues + (face > 2), party)

    def take(step, seals, clues, party, who, place, seek):
        planned, total = conflicts[step], 0.0
        size = party[who][place] + planned.advantage - planned.disadvantage
        for (result, face), chance in readings(size, seek).items():
            places = {"failure": [place], "cost": range(len(party[who]))}.get(result)
            parties = [marked(party, who, each) for each in places] if places else [party]
            best = max(after_clue_die(step, seals, clues, each, face) for each in parties)
            if seek and result == "critical":
                best = max(best, sum(after_clue_die(step, seals, clues, party, f) for f in range(1, 7)) / 6)
            total += chance * best
        return total

    @cache
    def win(step, seals, clues, party):
        if not any(all(now) for now in party):
            return 0.0
        if not seals:
            return showdown(clues).surprised(fighters(party), need)
        party = tuple(tuple(max(rating, 1) for rating in now) for now in party)
        options = [showdown(clues).win(fighters(party), 0, need), win(step, seals - 1, clues, rested)]
        for planned in conflicts[step : step + 1]:
            for who, (name, sheet) in enumerate(sheets.items()):
                if planned.who in ("", name) and planned.attribute in sheet.attributes:
                    place = list(sheet.attributes).index(planned.attribute)
                    options += [
                        take(step, seals, clues, party, who, place, seek) for seek in {False, planned.clue}
                    ]
        return max(options)

    return win(0, table.seals_left, table.clues, tuple(tuple(s.ratings.values()) for s in sheets.values()))
