"""Ordinary play, written from the rules alone. It has its own dice, and imports nothing of Affray's."""

import random
from dataclasses import dataclass
from functools import cache
from itertools import product


@dataclass
class Dragon:
    party: bool
    energy: int
    technique: int
    source: bool
    buffs: int = 0
    debuffs: int = 0


def target_number(technique, against, power):
    return (4 if technique > against else 5 if technique == against else 6) - power


def size_of(dice, target, power):
    """None for a failure."""
    hits = sum(die >= target for die in dice)
    return None if not hits else hits if power else sum(dice)


@cache
def successes(target, power):
    sizes = (size_of(dice, target, power) for dice in product(range(1, 7), repeat=3))
    return sorted((size for size in sizes if size), reverse=True)


def reached_by(part, target, power):
    """The size that one success in `part` comes to."""
    sizes = successes(target, power)
    return sizes[(len(sizes) - 1) // part]


def choose(actor, enemy, power):
    """The action, and its target number."""
    attack = target_number(actor.technique, enemy.technique, power)
    if reached_by(4, attack, power) >= enemy.energy:
        return "finisher", attack
    if actor.source and actor.buffs + enemy.debuffs < 2:
        buff = target_number(actor.technique, 5 if power else 50, power)
        for action, target in sorted([("debuff", attack), ("buff", buff)], key=lambda cast: cast[1]):
            if target_number(actor.technique + reached_by(2, target, power), enemy.technique, power) < attack:
                return action, target
    return "assault", attack


def play(sheets, power, dice):
    """Whether the party wins, and in how many actions. The party is listed first."""
    standing, actions = [Dragon(*sheet) for sheet in sheets], 0
    while len({each.party for each in standing}) > 1:
        actor = max(standing, key=lambda each: each.energy)
        enemy = min((each for each in standing if each.party != actor.party), key=lambda each: each.energy)
        action, target = choose(actor, enemy, power)
        thrown = dice.choices(range(1, 7), k=3)
        size = size_of(thrown, target, power)
        if size and action == "assault":
            enemy.energy = abs(enemy.energy - size)
        elif size and action == "buff":
            actor.technique, actor.buffs = actor.technique + size, actor.buffs + 1
        elif size and action == "debuff":
            enemy.technique, enemy.debuffs = enemy.technique - size, enemy.debuffs + 1
        elif size and size >= enemy.energy:
            standing = [each for each in standing if each is not enemy]
        actor.energy, actions = abs(actor.energy - (3 if power else sum(thrown))), actions + 1
    return standing[0].party, actions


def figures(sheets, power, runs):
    """The party's share of wins, and the mean length."""
    dice = random.Random(1)
    wins, lengths = zip(*(play(sheets, power, dice) for _ in range(runs)), strict=True)
    return sum(wins) / runs, sum(lengths) / runs
