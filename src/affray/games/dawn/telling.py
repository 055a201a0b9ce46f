"""A roll in words and marked dice."""

from collections.abc import Sequence

from affray import words
from affray.dice.faces import Faces
from affray.dice.pools import show_pool
from affray.games.dawn import odds
from affray.games.dawn.rules.contest import Contest, Side
from affray.games.dawn.rules.reading import ENOUGH_DICE, Kept, Result, result_of
from affray.games.dawn.rulings import Rulings
from affray.kit.display import Bars
from affray.kit.events import Event, Face
from affray.kit.rulings import leaned_on

FEW_DICE = "With fewer than three dice, the effect die is always a d4."


def matchup(ours: Side, theirs: Side) -> str:
    return f"{show_pool(ours.dice) or 'No dice'} against {show_pool(theirs.dice) or 'no dice'}"


def total_bars(side: Side, rulings: Rulings) -> Bars:
    note = FEW_DICE if len(side.dice) < ENOUGH_DICE else ""
    return Bars.of(f"Total of {show_pool(side.dice) or 'no dice'}", odds.totals(side, rulings), note=note)


def explain_pool(side: Side, rulings: tuple[str, ...] = ()) -> Event:
    named = [f"{name} d{die}" for name, die in zip(side.names, side.dice, strict=True) if name]
    plain = show_pool(die for name, die in zip(side.names, side.dice, strict=True) if not name)
    said = f"{side.label} gathers {words.series(filter(None, (plain, *named))) or 'no dice'}."
    hint = f" {FEW_DICE}" if side.who and len(side.dice) < ENOUGH_DICE else ""
    return Event("pool", said + hint, rulings=rulings, about=(side.who,) if side.who else ())


def _marked(dice: Sequence[int], faces: Faces, kept: Kept, one: str, effect: bool) -> tuple[Face, ...]:
    def shown(place: int) -> Face:
        size, face = dice[place], faces[place]
        if place in kept.hitches:
            return Face(size, face, "bad", one)
        if place in kept.total:
            return Face(size, face, "counted", "total")
        return Face(size, face, "special", "effect") if effect and place == kept.effect else Face(size, face)

    return tuple(map(shown, range(len(dice))))


def explain_roll(side: Side, faces: Faces, rulings: Rulings, *, player: bool, effect: bool = True) -> Event:
    """A player's 1 is a hitch, and the GM's an opportunity."""
    kept = rulings.keep(side.dice, faces)
    result = result_of(side.dice, faces, kept, side.effect_steps)
    ones = ("hitch", "hitches") if player else ("opportunity", "opportunities")
    parts = [f"total {result.total}"]
    if effect:
        parts.append(f"effect d{result.effect}{' (stepped up)' if side.effect_steps else ''}")
    if result.hitches:
        parts.append(words.count(result.hitches, *ones))
    return Event(
        "roll",
        f"{side.label} ({show_pool(side.dice) or 'no dice'}): {', '.join(parts)}.",
        _marked(side.dice, faces, kept, ones[0], effect),
        about=(side.who,) if side.who else (),
        data={"caption": f"{side.label}: {result.total}{f', effect d{result.effect}' if effect else ''}"},
    )


def explain_margin(attack: Result, defence: Result, contest: Contest, rulings: Rulings) -> Event:
    score = f"{attack.total} against {defence.total}"
    if attack.total != defence.total:
        return Event("margin", f"{score}: a margin of {abs(attack.total - defence.total)}.")
    if type(rulings).judge is not Rulings.judge:
        return Event("margin", f"{score}: the house rule decides.")
    mattered = contest == "test" and attack.effect > defence.effect
    if not rulings.effect_breaks_ties(contest):
        reason = "equal totals fail"
    elif attack.effect == defence.effect:
        reason = f"both effect dice are d{attack.effect}, so the defender has it"
    else:
        reason = f"the effect dice decide, d{attack.effect} against d{defence.effect}"
    return Event("margin", f"{score}: {reason}.", rulings=leaned_on(rulings, "test_tie") if mattered else ())


def explain_hitches(who: str, hitches: int, rulings: Rulings) -> Event:
    steps = words.count(rulings.steps_for(hitches), "step")
    return Event(
        "hitch",
        f"{who} gets {rulings.cp_for(hitches)} CP and {steps} of complication "
        f"for {words.count(hitches, 'hitch', 'hitches')}.",
        rulings=leaned_on(rulings, "hitch_cp", "hitch_steps") if hitches > 1 else (),
    )
