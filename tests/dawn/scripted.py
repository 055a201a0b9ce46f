"""A fight under every tactic, die by die, with ordinary play and the foes' script as the manual tells them.

It shares no code with Affray. Heroes and foes are plain dicts, which `fight` changes.
"""

from functools import cache
from math import prod

from tests.dawn.oracle import raised


def throw(dice, luck):
    """(total, effect) and the 1s."""
    faces = [luck.randint(1, die) for die in dice]
    live = sorted((-face, die) for face, die in zip(faces, dice, strict=True) if face > 1)
    return (-sum(face for face, _ in live[:2]), max((die for _, die in live[2:]), default=4)), faces.count(1)


@cache
def mean(dice):
    """Of the two highest faces, from how often at least one die, and at least two, reach each face."""
    total = 0
    for face in range(1, 13):
        reach = [max(die - max(face, 2) + 1, 0) / die for die in dice]
        miss = [1 - each for each in reach]
        one = sum(each * prod(miss[:at] + miss[at + 1 :]) for at, each in enumerate(reach))
        total += 2 * (1 - prod(miss)) - one
    return total


def useful(dice):
    dice, count = tuple(sorted(dice, reverse=True)), 2
    while count < len(dice) and mean(dice[: count + 1]) - mean(dice[:count]) >= 3 / dice[count]:
        count += 1
    return [*dice[:count]]


def standing(side):
    return [each for each in side if each["hurt"] < 12 and each.get("group") != []]


def foe_pool(foe):
    own = foe.get("group", []) + foe["pool"]
    if foe["cp"] and useful([*own, max(own)]) != useful(own):
        foe["cp"] -= 1
        own.append(max(own))
    return useful(own)


def hero_pool(hero, party):
    dice = [hero["skill"], hero["attribute"], *filter(None, [hero["asset"]])]
    if hero["doubles"] and hero["cp"]:
        hero["cp"], hero["doubles"] = hero["cp"] - 1, hero["doubles"] - 1
        dice.append(hero["skill"])
    lent = sorted(each["skill"] for each in standing(party) if each is not hero and each["skill"] > 4)
    return dice + lent[-2:]


def roll(hero, foe, party, luck, *, attacks):
    """Returns the opportunities that it banks."""
    ours, hitches = throw(hero_pool(hero, party) + [foe["hurt"]] * (foe["hurt"] > 0), luck)
    theirs, ones = throw(foe_pool(foe) + [hero["hurt"]] * (hero["hurt"] > 0), luck)
    won, steps = ours > theirs if attacks else ours >= theirs, 1 + abs(ours[0] - theirs[0]) // 5
    hero["cp"], hero["hurt"] = hero["cp"] + hitches, raised(hero["hurt"], hitches + (0 if won else steps))
    if won and "group" in foe:
        foe["group"].remove(max(foe["group"]))
    elif won:
        foe["hurt"] = raised(foe["hurt"], steps)
    return ones


def worst(party):
    return max(standing(party), key=lambda each: each["hurt"])


def prepare(hero, party, bank):
    while (patient := worst(party))["hurt"] > 4:
        healers = [each for each in standing(party) if each["heals"] and each["cp"]]
        if bank:
            bank -= 1
        elif healers:
            healers[0]["cp"] -= 1
        else:
            break
        patient["hurt"] -= 2
    while bank and 0 < hero["asset"] < 12:
        bank, hero["asset"] = bank - 1, hero["asset"] + 2
    return bank


def successes_left(foe):
    return len(foe["group"]) if "group" in foe else (12 - max(foe["hurt"], 4)) / 3


def fight(party, foes, luck):
    """Whether the party wins, and how many rolls it takes."""
    bank = rolls = 0
    while True:
        for each in (*party, *foes):
            if not (standing(party) and standing(foes)):
                return bool(standing(party)), rolls
            if not standing([each]):
                continue
            if "skill" in each:
                bank = prepare(each, party, bank)
                bank += roll(each, min(standing(foes), key=successes_left), party, luck, attacks=True)
            else:
                bank += roll(worst(party), each, party, luck, attacks=False)
            rolls += 1
