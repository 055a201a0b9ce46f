"""The moves that advice ranks, each as the solver knows it and as the players would put it."""

from collections.abc import Iterator
from dataclasses import dataclass

from affray import words
from affray.games.dawn import tactics
from affray.games.dawn.moves import habits, paying
from affray.games.dawn.moves.defence import Defend, picks_for
from affray.games.dawn.moves.recovery import SpendOpportunity, asset_pick
from affray.games.dawn.rules.ladder import LARGEST
from affray.games.dawn.sheet import Character, assets
from affray.games.dawn.solver.chances import pool_of
from affray.games.dawn.solver.fighters import NO
from affray.games.dawn.solver.model import Standing, Terms
from affray.games.dawn.solver.value_iteration import Action
from affray.games.dawn.state import DawnTable
from affray.kit.moves import Move
from affray.kit.solving import Ranked

_DOING = {"attack": "Attack", "defend": "Defend", "next": "Take the test", "buy": "Buy time"}
_WORTH_A_WARNING = 0.005


@dataclass(frozen=True)
class Offer:
    """A roll or a prep that `who` can make from `standing`."""

    who: str
    standing: Standing
    action: Action
    label: str
    move: Move[DawnTable] | None = None
    picks: tuple[str, ...] = ()
    gain: str = ""

    @property
    def told(self) -> str:
        """The label, for where nothing else says whose move it is."""
        named = self.action.prep != NO or self.label.startswith(f"{self.who}: ")
        return self.label if named else f"{self.who}: {self.label}"

    def ranked(self, terms: Terms, win: float) -> Ranked:
        return Ranked(self.label, win, self.move, self.picks, self.gain or _chances(terms, self))


def offers(terms: Terms, table: DawnTable, standing: Standing) -> list[Offer]:
    """For the party's turn."""
    found = []
    for who, target, way in tactics.rolls(table):
        theirs = standing._replace(front=standing.front._replace(turn=terms.turn_of(who)))
        action = _action(terms, who, terms.foes.index(target) if target else 0, way)
        doing = _DOING[terms.round[theirs.front.turn].kind]
        whom = f" {target}" if len(table.standing(party=False)) > 1 and target else ""
        label = f"{who}: {doing}" if tactics.buyers(table) and table.timed else doing + whom
        found.append(
            Offer(who, theirs, action, f"{label} {_with(way)}", tactics.roll_move(table, who, target, way))
        )
    return [*found, *_preparations(terms, table, standing)]


def defences(terms: Terms, table: DawnTable, standing: Standing, exchange: Defend) -> list[Offer]:
    """From a `standing` at the striker's turn."""
    who, striker = exchange.who, terms.round[standing.front.turn].place
    return [
        Offer(
            who,
            standing,
            _action(terms, who, striker, way),
            f"Defend {_with(way)}",
            picks=picks_for(table, who, way),
        )
        for way in habits.ways(table, who)
    ]


def _action(terms: Terms, who: str, target: int, way: habits.Way) -> Action:
    purchase = terms.fighters[terms.turn_of(who)].purchases.index(way.purchase.sfx)
    return Action(NO, target, purchase, pool_of(loan.die for loan in way.loans))


def _with(way: habits.Way) -> str:
    bought, cost, pays, _ = way.purchase
    price = f"pays {pays - cost} CP" if pays > cost else f"{cost - pays} CP"
    spent = f"with {words.series(bought)} ({price})" if bought else "with no SFX"
    return f"{spent}, helped by {words.series(loan.helper for loan in way.loans)}" if way.loans else spent


def _chances(terms: Terms, offer: Offer) -> str:
    (party, _, front), (_, target, purchase, lent) = offer.standing, offer.action
    place, kind = terms.turn_of(offer.who), terms.round[front.turn].kind
    fighter, (gear, held, _) = terms.fighters[place], party[place]
    ours = int(fighter.pools[gear, purchase] + lent + terms.gifts[front.obstacles[target]])
    theirs = int(terms.pools(kind)[terms.armed(front, target)] + terms.given[kind][held])
    chances = terms.matchups[kind].chances([ours], (theirs,), fighter.most_dice, 0)[0, :, 0, :, 0]
    won = float(chances[:, [verdict.won for verdict in terms.verdicts]].sum())
    out = float(chances[terms.worse[kind][held, : len(chances)] == LARGEST].sum())
    said = f"wins the roll {won:.0%} of the time, with a hitch {chances[1:].sum():.0%}"
    return f"{said}; {offer.who} goes out {out:.0%}" if out >= _WORTH_A_WARNING else said


def _preparations(terms: Terms, table: DawnTable, standing: Standing) -> Iterator[Offer]:
    numbers = {(prep.on, prep.payer, prep.name): number for number, prep in enumerate(terms.preps)}
    for move in tactics.preparations(table):
        sheet, on = table.characters[move.who], move.who
        if isinstance(move, SpendOpportunity):
            label = f"{move.who} spends an opportunity on {move.on}"
            payer, name = NO, "" if move.on in sheet.complications else _asset(sheet, move.on)
        else:
            on, payer, name = move.on or on, terms.turn_of(on), move.sfx
            label = f"{move.who} uses {name} ({paying.price(sheet.sfx[name])}){f' on {on}' if on != move.who else ''}"
        action = Action(numbers[terms.turn_of(on), payer, name])
        yield Offer(move.who, standing, action, label, move, gain=_gain(table, move.begin(table).state, on))


def _asset(sheet: Character, pick: str) -> str:
    return next(name for name in assets(sheet) if asset_pick(sheet, name) == pick)


def _gain(table: DawnTable, after: DawnTable, who: str) -> str:
    was, now = table.characters[who], after.characters[who]
    if changed := [name for name, die in assets(now).items() if assets(was).get(name) != die]:
        return f"{who} rolls {changed[0]} as a d{assets(now)[changed[0]]} for the rest of the scene"
    if not was.complications:
        return f"a d6 complication buys {who} the CP for an SFX"
    name = was.worst
    left = (
        f"{name} steps down to a d{now.complications[name]}"
        if name in now.complications
        else f"{name} is gone"
    )
    return f"{left}, so {who} is further from going out"
