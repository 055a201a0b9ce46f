"""What a GM can turn in an encounter. Each knob runs from easy to hard."""

from affray import limits
from affray.games.dragons.rules.conflict import read_type
from affray.games.dragons.rulings import Rulings
from affray.games.dragons.scenario import DragonsFile
from affray.games.dragons.sheet import SPHERE_OF, read_sphere
from affray.kit.rulings import amend
from affray.kit.solving import Knob

_MOST_MINIONS = 4


def knobs(scenario: DragonsFile) -> list[Knob]:
    """The Sphere of the first foe and of the strongest, the first's usual Arete, and how many of the weakest."""
    if not scenario.foes or not scenario.conflict:
        return []
    foes, rulings = scenario.foes, amend(Rulings(), scenario.rulings)
    sphere, stride = SPHERE_OF[read_type(scenario.conflict)], rulings.average // 10 or 1
    ratings = [foe.sheet(rulings).spheres[sphere] for foe in foes]
    party = sum(each.sheet(rulings).spheres[sphere] for each in scenario.party) or rulings.average
    found = []
    for place in sorted({0, ratings.index(max(ratings))}):
        written = next((key for key in foes[place].parts()["spheres"] if read_sphere(key) == sphere), sphere)
        key, label = f"foes.{place}.spheres.{written}", f"{sphere} of {foes[place].name}"
        found.append(Knob(key, label, _ratings(ratings[place], party)))
    sheet = foes[0].sheet(rulings)
    edges, used = sheet.skills, (sheet.attack, sheet.defence)
    for lifepath in dict.fromkeys(edges[skill] for skill in used if skill and "." not in edges[skill]):
        own = sheet.lifepaths[lifepath]
        near = range(own - 4 * stride, own + 4 * stride + 1, stride)
        aretes = tuple(arete for arete in near if 0 <= arete <= limits.ENERGY)
        found.append(Knob(f"foes.0.lifepaths.{lifepath}", f"{lifepath} Arete of {foes[0].name}", aretes))
    if len(foes) > 1:
        minion = min(reversed(range(1, len(foes))), key=ratings.__getitem__)
        most = min(_MOST_MINIONS, limits.CHARACTERS - len(scenario.party) - len(foes) + 1)
        found.append(Knob(f"foes.{minion}", f"Number of {foes[minion].name}", tuple(range(most + 1))))
    return found


def _ratings(own: int, party: int) -> tuple[int, ...]:
    """From well below a foe's `own` rating and the sum of the `party`'s to well above both, by fiftieths."""
    ratings, top = [max(1, min(own, party) // 3)], min(max(own * 3 // 2, party * 2), limits.ENERGY)
    while ratings[-1] < top:
        ratings.append(min(top, ratings[-1] + max(1, ratings[-1] // 50)))
    return tuple(sorted({own, *ratings}))
