"""An opposed conflict: one character against another, whether a player's or the GM's."""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

from affray import words
from affray.errors import Illegal
from affray.games.dawn.moves.conflicts import start_fight
from affray.games.dawn.moves.defence import defend, without_harmful_dice
from affray.games.dawn.moves.habits import worst_off
from affray.games.dawn.moves.pools import AGAINST, DICE, HELP, SFX, TRAITS, gather
from affray.games.dawn.moves.who import CharacterMove, called_on, known, on_stage, rollers, those, who_field
from affray.games.dawn.pool import usual_dice, usual_traits
from affray.games.dawn.sheet import Character, dice_of, trait_options
from affray.games.dawn.state import DawnTable, changed
from affray.kit.events import Event
from affray.kit.moves import OpenTo, Step
from affray.kit.params import Flag, Given, One, Some
from affray.kit.references import Actor, Target
from affray.kit.state import sheet_of


def _side_of(table: DawnTable, *, party: bool) -> list[str]:
    """Those who can fight, the ones already in the fight first."""
    names = those(table, lambda sheet: sheet.can_roll and sheet.party == party)
    return sorted(names, key=lambda name: not table.characters[name].engaged)


def _target_field(party: bool | None) -> One:
    def names(table: DawnTable, given: Given) -> list[str]:
        able = rollers(table)[::-1] if party is None else _side_of(table, party=party)
        return [name for name in able if name != given["who"]]

    def first(table: DawnTable, given: Given) -> str:
        if party and table.live_fight and table.standing(party=True):
            return worst_off(table)
        return next((name for name in names(table, given) if known(table, name)), "")

    return One("Against whom", names, noun="target", required=True, fill=first)


def _target(table: DawnTable, given: Given) -> Character:
    return sheet_of(table.characters, given["target"])


_DEFENCE = Some(
    "The opponent's traits, if not the usual ones",
    lambda table, given: trait_options(_target(table, given), given["target"]),
    noun="trait",
    when=lambda table, given: not _target(table, given).party,
    gm=True,
    more=True,
)


_SAVES_CP = Flag(
    "The opponent spends no CP on this defence",
    when=lambda table, given: "foe_sfx" in table.tactics and not _target(table, given).party,
    gm=True,
    more=True,
)

_ALL_DICE = Flag(
    "The opponent rolls even the dice that only hurt it",
    when=lambda table, _: "opportunities" in table.tactics,
    gm=True,
    more=True,
)


@dataclass(frozen=True, kw_only=True)
class Oppose(CharacterMove):
    """One opposed roll between any two characters, such as an argument or a race. It starts no fight."""

    has_dice = True
    verb = "oppose"
    title = "Opposed roll"

    who: Annotated[Actor, who_field(rollers)] = ""
    target: Annotated[Target, _target_field(None)] = ""
    traits: Annotated[tuple[str, ...], TRAITS] = ()
    sfx: Annotated[tuple[str, ...], SFX] = ()
    dice: Annotated[str, DICE] = ""
    help: Annotated[tuple[str, ...], HELP] = ()
    defence: Annotated[tuple[str, ...], _DEFENCE] = ()
    against: Annotated[str, AGAINST] = ""
    saves_cp: Annotated[bool, _SAVES_CP] = False

    @classmethod
    def allow(cls, state: DawnTable) -> None:
        if sum(known(state, name) for name in rollers(state)) < 2:
            raise Illegal("An opposed roll takes two characters in the scene. Add one with `join` or `foe`.")

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        sides, against = (self.who, self.target), self.target if known(state, self.target) else "the GM"
        said = [Event("action", f"{on_stage(state, self.who)} opposes {against}.")]
        said += [
            Event("why", f"The GM rolls for {who}.", secret=True) for who in sides if not known(state, who)
        ]
        return self._open(state, tuple(said), takes_turn=False, all_dice=True)

    def _open(
        self, table: DawnTable, said: tuple[Event, ...], *, takes_turn: bool, all_dice: bool
    ) -> Step[DawnTable]:
        sheet, dice = table.characters[self.who], dice_of(self.dice)
        attack = gather(table, self.who, self.traits, dice, self.sfx, self.help)
        usual = (self.traits, sorted(dice), self.help) == (usual_traits(sheet), sorted(usual_dice(sheet)), ())
        if usual and not (sheet.party or all_dice):
            attack = without_harmful_dice(attack)
        side = replace(attack.side, label=on_stage(table, self.who))
        step = defend(
            attack.table,
            side,
            self.target,
            dice_of(self.against),
            takes_turn=takes_turn,
            traits=self.defence,
            spends=not self.saves_cp,
            all_dice=all_dice,
        )
        return replace(step, events=(*said, *attack.events, *step.events))


@dataclass(frozen=True, kw_only=True)
class Attack(Oppose):
    """One of the party attacks an opponent, in any order. If there is no conflict, this starts a fight."""

    verb = "attack"
    title = "Attack"

    who: Annotated[Actor, who_field(lambda table: _side_of(table, party=True), acts=True)] = ""
    target: Annotated[Target, _target_field(False)] = ""
    all_dice: Annotated[bool, _ALL_DICE] = False

    @classmethod
    def allow(cls, state: DawnTable) -> None:
        if not _side_of(state, party=True):
            raise Illegal("None of the party is in the scene. Add someone with `join`, or start a new scene.")
        if not any(known(state, name) for name in _side_of(state, party=False)):
            raise Illegal(
                "There is no opponent in view. Make one up with `foe`, or bring one in with `fight`."
            )

    def __str__(self) -> str:
        used = words.series([*self.traits, *filter(None, [self.dice]), *self.sfx])
        helped = f", with help: {', '.join(self.help)}" if self.help else ""
        return f"{self.who} attacks {self.target}{f' with {used}' if used else ''}{helped}"

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        attacks = state.characters[self.who].party
        if state.in_conflict:
            engaged = changed(changed(state, self.who, engaged=True), self.target, engaged=True)
            joined = Step(engaged, called_on(state, self.who, self.target))
        else:
            joined = start_fight(state, _side_of(state, party=True), [self.target if attacks else self.who])
        said = Event("action", f"{self.who} attacks {self.target}.")
        return self._open(joined.state, (*joined.events, said), takes_turn=True, all_dice=self.all_dice)


@dataclass(frozen=True, kw_only=True)
class Strike(Attack):
    """An opponent attacks one of the party, whose player picks the defence."""

    verb = "strike"
    title = "An opponent attacks"
    open_to: ClassVar[OpenTo] = "gm"

    who: Annotated[Actor, who_field(lambda table: _side_of(table, party=False))] = ""
    target: Annotated[Target, _target_field(True)] = ""

    @classmethod
    def allow(cls, state: DawnTable) -> None:
        if not (_side_of(state, party=True) and _side_of(state, party=False)):
            raise Illegal(
                "That takes an opponent and one of the party, both in the scene. See `foe` and `join`."
            )
