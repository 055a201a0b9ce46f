"""Meeting an attack: the defender's pool, and then the throw."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated

from affray import limits
from affray.dice.pools import show_pool
from affray.errors import Illegal
from affray.games.dawn.moves import habits, pools
from affray.games.dawn.moves.pools import Gathered, gather
from affray.games.dawn.moves.throw import PoolThrow
from affray.games.dawn.moves.who import on_stage
from affray.games.dawn.pool import traits_rolled, usual_dice, usual_traits, with_dice
from affray.games.dawn.rules.contest import Side, Verdict
from affray.games.dawn.sheet import hindering, trait_options
from affray.games.dawn.state import DawnTable
from affray.games.dawn.turns import after_turn
from affray.kit.events import Event
from affray.kit.moves import Exchange, Step
from affray.kit.prompts import Answer, Choice, Option
from affray.kit.references import Refers, Target
from affray.kit.state import sheet_of

_SFX = "SFX "


@dataclass(frozen=True, kw_only=True)
class Opposed(PoolThrow):
    kind = "opposed"
    contest = "opposed"
    takes_turn: bool = False

    def announce(self, table: DawnTable, verdict: Verdict) -> Step[DawnTable]:
        winner, loser = (self.attack, self.defence) if verdict.won else (self.defence, self.attack)
        said = f"{winner.label} wins against {loser.label}."
        told = Event("outcome", said, outcome=verdict.outcome, data={"tone": self.tone(table, verdict.won)})
        return Step(after_turn(table, self.attack.who) if self.takes_turn else table, (told,))


def defend(
    table: DawnTable,
    attack: Side,
    who: str,
    against: tuple[int, ...],
    *,
    takes_turn: bool,
    traits: tuple[str, ...],
    spends: bool,
    all_dice: bool,
) -> Step[DawnTable]:
    """A player builds their own pool. An opponent rolls these `traits`, or else follows its script."""
    sheet = table.characters[who]
    if sheet.party and _options(table, who):
        return Step(table, then=Defend(attack=attack, who=who, against=against, takes_turn=takes_turn))
    bought = habits.foe_purchase(table, who).sfx if spends and not traits else ()
    defended = gather(table, who, traits or usual_traits(sheet), usual_dice(sheet), bought)
    scripted = not (sheet.party or traits or all_dice)
    return _meet(attack, without_harmful_dice(defended) if scripted else defended, against, takes_turn)


def without_harmful_dice(pool: Gathered) -> Gathered:
    side = habits.worth_rolling(pool.table, pool.side)
    left_out = show_pool(list((Counter(pool.side.dice) - Counter(side.dice)).elements()))
    said = f"{side.who} leaves out {left_out}, whose 1s would give the players more than it gains."
    told = (Event("why", said, about=(side.who,)),) if left_out else ()
    return replace(pool, side=side, events=(*pool.events, *told))


def _meet(attack: Side, defended: Gathered, against: Sequence[int], takes_turn: bool) -> Step[DawnTable]:
    """Each side adds the other's complications, and the dice are ready."""
    table, who = defended.table, defended.side.who
    defence = with_dice(replace(defended.side, label=on_stage(table, who)), [("", die) for die in against])
    attack, attacking = pools.facing(table, attack, who, "opposed")
    defence, defending = pools.facing(table, defence, attack.who, "opposed")
    throw = Opposed(attack=attack, defence=defence, takes_turn=takes_turn)
    return Step(table, (*defended.events, attacking, defending), throw)


def _options(table: DawnTable, who: str) -> list[Option]:
    return [
        *trait_options(sheet_of(table.characters, who)),
        *(
            replace(each, value=_SFX + each.value, label=each.value, group="SFX")
            for each in pools.sfx_options(table, who, usual_traits(table.characters[who]))
        ),
        *(replace(each, group=f"Help from {each.owner}") for each in pools.help_options(table, who)),
    ]


def picks_for(table: DawnTable, who: str, way: habits.Way) -> tuple[str, ...]:
    return (*traits_rolled(table, who), *(_SFX + name for name in way.purchase.sfx), *way.help)


@dataclass(frozen=True, kw_only=True)
class Defend(Exchange[DawnTable]):
    """A player who is attacked builds their own pool."""

    kind = "defend"
    attack: Annotated[Side, Refers(role="actor")]
    who: Target
    against: tuple[int, ...] = ()
    takes_turn: bool = False

    def holds(self) -> tuple[str, ...]:
        return self.attack.who, self.who

    def ask(self, state: DawnTable) -> Choice:
        sheet_of(state.characters, self.attack.who)
        sheet = sheet_of(state.characters, self.who)
        if not sheet.can_roll:
            raise Illegal(f"{self.who} is out of the scene.")
        options, default = _options(state, self.who), traits_rolled(state, self.who)
        answers = []
        if "foes_attack" in state.tactics and state.live_fight and sheet.engaged:
            answers = [default, *(picks_for(state, self.who, way) for way in habits.ways(state, self.who))]
        return Choice(
            f"{self.attack.label} attacks {self.who}. Defend with what?",
            self.who,
            tuple(options),
            default,
            least=0,
            most=len(options),
            about=(self.who,),
            answers=tuple(dict.fromkeys(answers)),
        )

    def step(self, state: DawnTable, answer: Answer) -> Step[DawnTable]:
        """A pick that the rules cannot take is left out, and said to be, so that the attack still goes on."""
        sheet = state.characters[self.who]
        offered = {option.value: option for option in _options(state, self.who)}
        picked = [offered[pick] for pick in answer.picks]
        named = [each.value for each in picked if each.die and not each.owner]
        room = limits.POOL_DICE - len(usual_dice(sheet))
        traits = [name for name in named if hindering(name) not in named][:room] or traits_rolled(
            state, self.who
        )
        helpers = {each.owner: each.value for each in sorted(picked, key=lambda e: e.die) if each.owner}
        helped = list(helpers.values())[: min(max(room - len(traits), 0), state.rulings.helpers)]
        defended, used = gather(state, self.who, traits, usual_dice(sheet), (), helped), [*traits, *helped]
        bought: list[str] = []
        for pick in (each.value for each in picked if not each.die):
            with suppress(Illegal):
                wanted = [*bought, pick.removeprefix(_SFX)]
                defended = gather(state, self.who, traits, usual_dice(sheet), wanted, helped)
                bought, used = wanted, [*used, pick]
        left_out = tuple(
            Event("unused", f"{pick} does not fit with the rest, and is left out.", about=(self.who,))
            for pick in answer.picks
            if pick not in used
        )
        defended = replace(defended, events=(*left_out, *defended.events))
        return _meet(self.attack, defended, self.against, self.takes_turn)
