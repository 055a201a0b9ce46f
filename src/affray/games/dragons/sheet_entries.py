"""A character's sheet as it is written, in a file or in a form."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from affray import words
from affray.errors import Malformed
from affray.games.dragons.moves.fields import read_sphere
from affray.games.dragons.rules.technique import NO_SKILL
from affray.games.dragons.state import SPHERES, Character


def read_spheres(written: Mapping[str, int], otherwise: Mapping[str, int]) -> dict[str, int]:
    """All three Spheres, under their usual spellings."""
    spheres = {read_sphere(name): rating for name, rating in written.items()}
    if len(spheres) < len(written):
        raise Malformed("Sophia and Sophis are one Sphere. Keep one.")
    return {name: spheres.get(name, otherwise.get(name, 0)) for name in SPHERES}


def read_skills(written: Mapping[str, str], lifepaths: Iterable[str]) -> dict[str, str]:
    """Each Skill Edge with the lifepath that it belongs to."""
    if words.matches(NO_SKILL, written):
        raise Malformed(f"'{NO_SKILL}' stands for no skill at all. Give the Skill Edge another name.")
    known = list(lifepaths)
    return {
        skill: words.match(lifepath, known, f"lifepath for {skill}") for skill, lifepath in written.items()
    }


def read_skill(written: str, skills: Iterable[str]) -> str:
    return "" if words.fold(written) in ("", NO_SKILL) else words.match(written, skills, "Skill Edge")


def rewritten(
    sheet: Character,
    spheres: Mapping[str, int],
    lifepaths: Mapping[str, int],
    skills: Mapping[str, str],
    attack: str,
    defence: str,
) -> Character:
    edges = read_skills(skills, lifepaths)
    return replace(
        sheet,
        spheres=read_spheres(spheres, sheet.spheres),
        lifepaths=lifepaths,
        skills=edges,
        attack=read_skill(attack, edges),
        defence=read_skill(defence, edges),
    )


def describe(sheet: Character) -> str:
    skills = (f"{skill} +{sheet.lifepaths.get(lifepath, 0)}" for skill, lifepath in sheet.skills.items())
    spheres = (f"{name} {rating}" for name, rating in sheet.spheres.items())
    return "; ".join(filter(None, map(", ".join, (spheres, skills, sheet.sources))))
