"""Starting and closing a fight, and the resets of a new scene and a new game session."""

from dataclasses import dataclass, replace
from typing import Annotated, cast

from affray import limits
from affray.dice.pools import SIZES
from affray.errors import Illegal
from affray.games.dawn.moves.complicating import ease
from affray.games.dawn.moves.conflicts import ended, require_peace, start_fight
from affray.games.dawn.moves.recovery import Rest
from affray.games.dawn.moves.who import those
from affray.games.dawn.rules.experience import SESSION_XP
from affray.games.dawn.rules.ladder import LARGEST
from affray.games.dawn.sheet import STARTING_CP
from affray.games.dawn.state import DawnTable, changed
from affray.kit.events import Event
from affray.kit.moves import Move, Step
from affray.kit.params import Flag, Given, One, Some
from affray.kit.references import Who
from affray.kit.rulings import leaned_on
from affray.kit.state import OUTCOMES, Outcome


def _party(table: DawnTable, given: Given) -> tuple[str, ...]:
    return tuple(those(table, lambda sheet: sheet.party and sheet.can_roll))


def _foes(table: DawnTable, given: Given) -> tuple[str, ...]:
    return tuple(those(table, lambda sheet: not sheet.party and sheet.can_roll))


def _foes_in_view(table: DawnTable, given: Given) -> tuple[str, ...]:
    foes = _foes(table, given)
    return tuple(name for name in foes if not table.characters[name].hidden) or foes


@dataclass(frozen=True, kw_only=True)
class StartFight(Move[DawnTable]):
    """Start a fight. Unless you say who, it is the whole party against every opponent in view."""

    verb = "fight"
    title = "Start a fight"
    group = "scene"

    foes: Annotated[
        tuple[Who, ...], Some("Opponents", _foes, noun="opponent", required=True, fill=_foes_in_view)
    ] = ()
    party: Annotated[
        tuple[Who, ...], Some("Party", _party, noun="character", required=True, fill=_party)
    ] = ()

    @classmethod
    def allow(cls, state: DawnTable) -> None:
        require_peace(state)
        if not (_party(state, {}) and _foes(state, {})):
            raise Illegal(
                "A fight takes an opponent and one of the party, both in the scene. See `foe` and `join`."
            )

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        return start_fight(state, self.party, self.foes)


@dataclass(frozen=True, kw_only=True)
class EndConflict(Move[DawnTable]):
    """Close the fight or the timed test now, as when someone flees or yields."""

    verb = "end"
    title = "End the conflict"
    group = "scene"
    interrupts = True

    result: Annotated[str, One("For the party it is a", OUTCOMES, noun="result", required=True)] = "draw"

    @classmethod
    def allow(cls, state: DawnTable) -> None:
        if not state.in_conflict:
            raise Illegal("No conflict is under way. Start one with `fight` or `timed`.")

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        result = {"win": "a win for the party", "lose": "a loss for the party", "draw": "a draw"}[self.result]
        return ended(state, cast("Outcome", self.result), f"The GM ends the conflict as {result}.")


def new_scene(table: DawnTable) -> Step[DawnTable]:
    """What lasted for the scene is gone, as are beaten mobs, and those of the party who were out may come back."""
    events = []
    for who, sheet in table.characters.items():
        if sheet.kind == "mob" and sheet.out:
            table = replace(table, characters={n: s for n, s in table.characters.items() if n != who})
            events.append(Event("cast", f"{who} is gone from the table.", about=(who,)))
            continue
        table = changed(
            table,
            who,
            engaged=False,
            scene_assets={},
            asset_steps={},
            magic_used={},
            shut_down=(),
            readied=(),
        )
        for name in (name for name, die in sheet.complications.items() if die == LARGEST and sheet.party):
            steps = {"step_down": 1, "clear": len(SIZES), "stay": 0}[table.rulings.after_out]
            stays = Event("complication", f"{who} is still out, with {name} d12.", about=(who,))
            eased = ease(table, who, name, steps) if steps else Step(table, (stays,))
            table = eased.state
            events += [replace(each, rulings=leaned_on(table.rulings, "after_out")) for each in eased.events]
    return Step(table, tuple(events))


@dataclass(frozen=True, kw_only=True)
class _BetweenConflicts(Move[DawnTable]):
    group = "scene"

    @classmethod
    def allow(cls, state: DawnTable) -> None:
        require_peace(state)
        if not state.characters:
            raise Illegal("Nobody is at the table yet. Add a character with `join`.")


@dataclass(frozen=True, kw_only=True)
class NewScene(_BetweenConflicts):
    """Start a new scene: scene assets go, abilities come back, and so do those of the party who were out."""

    verb = "scene"
    title = "New scene"

    rest: Annotated[bool, Flag("The party also rests and eats", more=True)] = False

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        fresh = new_scene(state)
        hurt = tuple(those(fresh.state, lambda sheet: sheet.party and sheet.complications))
        rested = Rest(who=hurt).begin(fresh.state) if self.rest else Step(fresh.state)
        said = "A new scene begins. Scene assets are gone, and abilities are restored."
        return Step(rested.state, (Event("scene", said), *fresh.events, *rested.events))


@dataclass(frozen=True, kw_only=True)
class NewSession(_BetweenConflicts):
    """Start a new game session: the party has 3 CP and gains 1 XP, and all complications clear."""

    verb = "session"
    title = "New game session"

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        table = replace(state, opportunities=0)
        for who, sheet in state.characters.items():
            if sheet.party or not sheet.out:
                table = changed(table, who, complications={})
            if sheet.party:
                table = changed(table, who, cp=STARTING_CP, xp=min(sheet.xp + SESSION_XP, limits.NUMBER))
        fresh = new_scene(table)
        said = (
            f"A new game session begins. Each of the party has {STARTING_CP} CP and gains {SESSION_XP} XP. "
            "Complications and opportunities clear."
        )
        return Step(fresh.state, (Event("scene", said), *fresh.events))
