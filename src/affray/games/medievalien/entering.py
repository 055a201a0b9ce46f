"""Bringing a scenario to the table."""

from dataclasses import replace

from affray import words
from affray.errors import Illegal
from affray.games.medievalien.moves.deed import after
from affray.games.medievalien.moves.fight import open_combat, open_showdown
from affray.games.medievalien.moves.seals import new_hunt
from affray.games.medievalien.rules.hunt import last_hunt_won
from affray.games.medievalien.scenario import FoeFile, KnightFile, MedievAlienFile
from affray.games.medievalien.sheet import MOST_KNIGHTS
from affray.games.medievalien.state import MOST_CLUES, Hunt, KnightsTable
from affray.kit.events import Event
from affray.kit.moves import Step
from affray.kit.sheet_files import admit
from affray.kit.state import with_sheet


def enter(table: KnightsTable, file: MedievAlienFile) -> Step[KnightsTable]:
    if file.conflict and (table.combat or (table.hunt and file.conflict == "hunt")):
        raise Illegal(
            f"A {'fight' if table.combat else 'hunt'} is under way. Finish it, or stop it with `end`."
        )
    xenos = [foe for foe in file.foes if foe.lethality]
    onward = xenos or file.liber or file.clues is not None or file.seals_broken is not None
    before = new_hunt(table, afresh=last_hunt_won(table)) if onward else Step(table)
    seated, names = admit(before.state, file.party, file.foes, conflict=bool(file.conflict))
    table, events = _set_scene(seated.state, file, names), (*before.events, *seated.events)
    if xenos:
        table = _sort_clues(table, names[xenos[0].name], counted=file.clues is not None)
    if not file.conflict:
        return Step(table, events)
    everyone = file.coming or (*dict.fromkeys((*(names[each.name] for each in file.party), *table.knights)),)
    knights = everyone[:MOST_KNIGHTS] if file.conflict == "showdown" else everyone
    if left_out := everyone[len(knights) :]:
        said = f"A Showdown takes {MOST_KNIGHTS} knights at most, which leaves out {words.series(left_out)}."
        events += (Event("scene", said),)
    if all(table.knight(name).ko for name in knights):
        raise Illegal(f"Every knight is KO, so there can be no {file.conflict}. Lift some Fatigue first.")
    opponents = [names[foe.name] for foe in file.foes if not foe.lethality]
    if file.conflict == "combat":
        return after(events, open_combat(table, seated.state, opponents, file.coming))
    xeno, hits = names[xenos[0].name], file.hits_taken
    if hits >= (needed := table.rulings.hits_needed(len(knights), table.xeno(xeno).lethality)):
        raise Illegal(f"This party brings the Xeno down with {needed} Hits. Make hits_taken less than that.")
    if file.conflict == "showdown":
        surprise = file.surprise or not (table.seals_left or table.surprised)
        return after(events, open_showdown(table, xeno, knights, opponents, surprise=surprise, hits=hits))
    conflicts = tuple(
        replace(each, who=names.get(each.who, "")) for each in map(file.planned, file.conflicts)
    )
    begun = Event(
        "scene",
        f"The hunt is on, with {words.count(table.seals_left, 'Seal')} unbroken.",
        data={"title": "A hunt"},
    )
    riding = file.coming if len(everyone) < len(table.knights) else ()
    hunt = Hunt(conflicts=conflicts, knights=riding, xeno=xeno, hits_taken=hits)
    return Step(replace(table, hunt=hunt, outcome=None), (*events, begun))


def _sort_clues(table: KnightsTable, name: str, *, counted: bool) -> KnightsTable:
    """Each Clue is either found or still to find. Those written beyond a lower count go back to the Xeno."""
    found = table.clues if counted else len(table.liber)
    liber, xeno = table.liber[:found], table.xeno(name)
    to_find = [clue for clue in dict.fromkeys((*table.liber[found:], *xeno.clues)) if clue not in liber]
    return replace(with_sheet(table, name, replace(xeno, clues=tuple(to_find[:MOST_CLUES]))), liber=liber)


def _set_scene(table: KnightsTable, file: MedievAlienFile, names: dict[str, str]) -> KnightsTable:
    """A conflict is fought on its own field. Anything else that the file leaves out stays as it is."""
    if file.zones or file.conflict:
        table = replace(table, zones=file.field(), places={})
    sheets: tuple[KnightFile | FoeFile, ...] = (*file.party, *file.foes)
    return replace(
        table,
        places={**table.places, **{names[sheet.name]: file.place(sheet) for sheet in sheets if sheet.zone}},
        clues=(len(file.liber) or table.clues) if file.clues is None else file.clues,
        liber=file.liber or table.liber,
        seals_broken=table.seals_broken if file.seals_broken is None else file.seals_broken,
        season=file.season or table.season,
        surprise_disadvantage=file.surprise_disadvantage
        or (table.surprise_disadvantage and file.conflict in (None, "combat")),
    )
