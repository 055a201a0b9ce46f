"""An opposed conflict: one character against another, whether a player's or the GM's."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

from affray import limits
from affray.errors import Illegal
from affray.games.dawn.moves import pools
from affray.games.dawn.moves.pools import AGAINST, DICE, HELP, SFX, TRAITS, Gathered, dice_of, gather
from affray.games.dawn.moves.throw import Throw
from affray.games.dawn.moves.who import CharacterMove, known, rollers, those, who_field
from affray.games.dawn.rules.conflicts import next_after, start_fight
from affray.games.dawn.rules.contest import Side, Verdict
from affray.games.dawn.rules.traits import hindering, trait_options, usual_dice, usual_traits
from affray.games.dawn.state import Character, Table, changed
from affray.kit.events import Event
from affray.kit.game import sheet_of
from affray.kit.moves import Exchange, OpenTo, Step
from affray.kit.params import Given, One, Some
from affray.kit.prompts import Answer, Choice, Option


@dataclass(frozen=True, kw_only=True)
class Opposed(Throw):
    kind = "opposed"
    contest = "opposed"
    takes_turn: bool = False

    def announce(self, table: Table, verdict: Verdict) -> Step[Table]:
        winner, loser = (self.attack, self.defence) if verdict.won else (self.defence, self.attack)
        if self.takes_turn and (fight := table.live_fight):
            turn = next_after(table, self.attack.who, table.side(party=True))
            table = replace(table, fight=replace(fight, turn=turn))
        said = f"{winner.label} wins against {loser.label}."
        tone = self.tone(table, verdict.won)
        return Step(table, (Event("outcome", said, outcome=verdict.outcome, data={"tone": tone}),))


def _meet(attack: Side, defended: Gathered, against: Sequence[int], takes_turn: bool) -> Step[Table]:
    """Each side adds the other's complications, and the dice are ready."""
    table, defence = defended.table, pools.with_dice(defended.side, [("", die) for die in against])
    attack, defence = pools.facing(table, attack, defence.who), pools.facing(table, defence, attack.who)
    told = (
        pools.explain_pool(attack, pools.complication_rulings(table, defence.who)),
        pools.explain_pool(defence, pools.complication_rulings(table, attack.who)),
    )
    return Step(
        table, (*defended.events, *told), Opposed(attack=attack, defence=defence, takes_turn=takes_turn)
    )


def _defence_options(table: Table, who: str) -> list[Option]:
    sheet = sheet_of(table.characters, who)
    return [
        *trait_options(sheet),
        *(replace(each, value=f"SFX {each.value}", group="SFX") for each in pools.sfx_options(sheet)),
        *(
            replace(each, label="", group=f"Help from {each.owner}")
            for each in pools.help_options(table, who)
        ),
    ]


@dataclass(frozen=True, kw_only=True)
class Defend(Exchange[Table]):
    """A player who is attacked builds their own pool."""

    kind = "defend"
    attack: Side
    who: str
    against: tuple[int, ...] = ()

    def holds(self) -> tuple[str, ...]:
        return self.attack.who, self.who

    def ask(self, state: Table) -> Choice:
        sheet_of(state.characters, self.attack.who)
        if not sheet_of(state.characters, self.who).can_roll:
            raise Illegal(f"{self.who} is out of the scene.")
        options = _defence_options(state, self.who)
        text = (
            f"{self.attack.label} attacks. What does {self.who} defend with? No traits means the usual ones."
        )
        default = usual_traits(state.characters[self.who])
        return Choice(text, self.who, tuple(options), default, least=0, most=len(options), about=(self.who,))

    def step(self, state: Table, answer: Answer) -> Step[Table]:
        """A pick that the rules cannot take is left out, and said to be, so that the attack still goes on."""
        sheet = state.characters[self.who]
        offered = {option.value: option for option in _defence_options(state, self.who)}
        picked = [offered[pick] for pick in answer.picks]
        named = [each.value for each in picked if each.die and not each.owner]
        room = limits.POOL_DICE - len(usual_dice(sheet))
        traits = [name for name in named if hindering(name) not in named][:room] or usual_traits(sheet)
        helpers = {each.owner: each.value for each in sorted(picked, key=lambda e: e.die) if each.owner}
        helped = list(helpers.values())[: max(room - len(traits), 0)]
        defended, used = gather(state, self.who, traits, usual_dice(sheet), (), helped), [*traits, *helped]
        bought: list[str] = []
        for pick in (each.value for each in picked if not each.die):
            with suppress(Illegal):
                wanted = [*bought, pick.removeprefix("SFX ")]
                defended = gather(state, self.who, traits, usual_dice(sheet), wanted, helped)
                bought, used = wanted, [*used, pick]
        left_out = tuple(
            Event("hint", f"{pick} does not fit with the rest, and is left out.", about=(self.who,))
            for pick in answer.picks
            if pick not in used
        )
        return _meet(
            self.attack, replace(defended, events=(*left_out, *defended.events)), self.against, False
        )


def _side_of(table: Table, *, party: bool) -> list[str]:
    """Those who can fight, the ones already in the fight first."""
    names = those(table, lambda sheet: sheet.can_roll and sheet.party == party)
    return sorted(names, key=lambda name: not table.characters[name].engaged)


def _target_field(party: bool | None) -> One:
    def names(table: Table, given: Given) -> list[str]:
        able = rollers(table)[::-1] if party is None else _side_of(table, party=party)
        return [name for name in able if name != given["who"]]

    def first(table: Table, given: Given) -> str:
        return next((name for name in names(table, given) if known(table, name)), "")

    return One("Against whom", names, noun="target", required=True, fill=first)


def _target(table: Table, given: Given) -> Character:
    return sheet_of(table.characters, given["target"])


_DEFENCE = Some(
    "The opponent's traits, if not the usual ones",
    lambda table, given: trait_options(_target(table, given), given["target"]),
    noun="trait",
    when=lambda table, given: not _target(table, given).party,
    gm=True,
    more=True,
)


@dataclass(frozen=True, kw_only=True)
class Oppose(CharacterMove):
    """One opposed roll between any two characters, such as an argument or a race. It starts no fight."""

    verb = "oppose"
    title = "Opposed roll"

    who: Annotated[str, who_field(rollers)] = ""
    target: Annotated[str, _target_field(None)] = ""
    traits: Annotated[tuple[str, ...], TRAITS] = ()
    sfx: Annotated[tuple[str, ...], SFX] = ()
    dice: Annotated[str, DICE] = ""
    help: Annotated[tuple[str, ...], HELP] = ()
    defence: Annotated[tuple[str, ...], _DEFENCE] = ()
    against: Annotated[str, AGAINST] = ""

    @classmethod
    def allow(cls, state: Table) -> None:
        if sum(known(state, name) for name in rollers(state)) < 2:
            raise Illegal("An opposed roll takes two characters in the scene. Add one with join or foe.")

    def begin(self, state: Table) -> Step[Table]:
        return self._open(state, (Event("action", f"{self.who} opposes {self.target}."),), takes_turn=False)

    def _open(self, table: Table, said: tuple[Event, ...], *, takes_turn: bool) -> Step[Table]:
        attack = gather(table, self.who, self.traits, dice_of(self.dice), self.sfx, self.help)
        table, target, against = attack.table, table.characters[self.target], dice_of(self.against)
        if target.party and _defence_options(table, self.target):
            step = Step(table, then=Defend(attack=attack.side, who=self.target, against=against))
        else:
            defended = gather(table, self.target, self.defence or usual_traits(target), usual_dice(target))
            step = _meet(attack.side, defended, against, takes_turn)
        return replace(step, events=(*said, *attack.events, *step.events))


@dataclass(frozen=True, kw_only=True)
class Attack(Oppose):
    """One of the party attacks an opponent, in any order. If there is no conflict, this starts a fight."""

    verb = "attack"
    title = "Attack"

    who: Annotated[str, who_field(lambda table: _side_of(table, party=True))] = ""
    target: Annotated[str, _target_field(False)] = ""

    @classmethod
    def allow(cls, state: Table) -> None:
        if not _side_of(state, party=True):
            raise Illegal("None of the party is in the scene. Add someone with join, or start a new scene.")
        if not any(known(state, name) for name in _side_of(state, party=False)):
            raise Illegal("There is no opponent in view. Make one up with foe, or bring one in with fight.")

    def begin(self, state: Table) -> Step[Table]:
        attacks = state.characters[self.who].party
        if state.in_conflict:
            joined = Step(changed(changed(state, self.who, engaged=True), self.target, engaged=True))
        else:
            joined = start_fight(state, _side_of(state, party=True), [self.target if attacks else self.who])
        said = Event("action", f"{self.who} attacks {self.target}.")
        return self._open(joined.state, (*joined.events, said), takes_turn=attacks)


@dataclass(frozen=True, kw_only=True)
class Strike(Attack):
    """An opponent attacks one of the party, whose player picks the defence."""

    verb = "strike"
    title = "An opponent attacks"
    open_to: ClassVar[OpenTo] = "gm"

    who: Annotated[str, who_field(lambda table: _side_of(table, party=False))] = ""
    target: Annotated[str, _target_field(True)] = ""

    @classmethod
    def allow(cls, state: Table) -> None:
        if not (_side_of(state, party=True) and _side_of(state, party=False)):
            raise Illegal("That takes an opponent and one of the party, both in the scene. See foe and join.")
