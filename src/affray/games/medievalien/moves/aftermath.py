"""What follows a result: where the Fatigue goes, which of the Xeno's attacks it is, and its Tag."""

from dataclasses import dataclass

from affray import limits, words
from affray.games.medievalien.moves.clues import ClueDie, read_clue_die
from affray.games.medievalien.moves.deed import Deed, after
from affray.games.medievalien.moves.fatigue import mark_fatigue
from affray.games.medievalien.moves.fight import reveal_attack, settle
from affray.games.medievalien.notation import XenoAttack, read_tag, show_distance, show_distances
from affray.games.medievalien.rules.conflict import RESULTS, marks_for
from affray.games.medievalien.rules.fatigue import safest_attribute, tagged
from affray.games.medievalien.rules.zones import distance
from affray.games.medievalien.rulings import Result
from affray.games.medievalien.sheet import Tag, Xeno
from affray.games.medievalien.state import KnightsTable
from affray.kit.events import Event
from affray.kit.moves import Exchange, Step
from affray.kit.prompts import GM, Answer, Choice, Option
from affray.kit.references import Actor, Target, Trait, Words
from affray.kit.state import with_sheet


def follow(table: KnightsTable, deed: Deed, result: Result, clue_die: ClueDie | None) -> Step[KnightsTable]:
    marks = marks_for(result, table.rulings) if deed.who else 0
    if not marks:
        settled = settle(table)
        return after(settled.events, read_clue_die(settled.state, deed.who, clue_die))
    if RESULTS[result].fatigue == "any" and len(table.knight(deed.who).attributes) > 1:
        return Step(table, then=PlaceFatigue(deed=deed, clue_die=clue_die))
    return _suffer(table, deed, deed.attribute, clue_die, marks)


def _suffer(
    table: KnightsTable, deed: Deed, attribute: str, clue_die: ClueDie | None, marks: int = 1
) -> Step[KnightsTable]:
    # The numbers are settled first, so that the next knight need not wait for the GM's words.
    marked = mark_fatigue(table, deed.who, attribute, marks)
    wound = Wound(who=deed.who, attribute=attribute, clue_die=clue_die)
    told = _xeno_answers(marked.state, deed, wound)
    settled = settle(told.state)
    return Step(settled.state, (*marked.events, *told.events, *settled.events), told.then)


@dataclass(frozen=True, kw_only=True)
class PlaceFatigue(Exchange[KnightsTable]):
    kind = "place_fatigue"
    deed: Deed
    clue_die: ClueDie | None = None

    def holds(self) -> tuple[str, ...]:
        return self.deed.holds()

    def midway(self, state: KnightsTable) -> bool:
        return True

    def ask(self, state: KnightsTable) -> Choice:
        knight = state.knight(self.deed.who)
        options = tuple(
            Option(name, hint=f"{rating} to {rating - 1}" if rating > 1 else f"{rating} to 0: KO")
            for name, rating in knight.ratings.items()
        )
        text = "Where does the Fatigue go?"
        return Choice(text, self.deed.who, options, (safest_attribute(knight),), tactical=True)

    def step(self, state: KnightsTable, answer: Answer) -> Step[KnightsTable]:
        return _suffer(state, self.deed, answer.pick, self.clue_die)


@dataclass(frozen=True, kw_only=True)
class Wound:
    """Fatigue that is marked and not yet told."""

    who: Target
    attribute: Trait
    clue_die: ClueDie | None = None


def _in_range(table: KnightsTable, xeno: str, apart: int) -> list[XenoAttack]:
    sheet = table.characters.get(xeno)
    return (
        [attack for attack in sheet.attacks if apart in attack.distances] if isinstance(sheet, Xeno) else []
    )


def _xeno_answers(table: KnightsTable, deed: Deed, wound: Wound) -> Step[KnightsTable]:
    xeno = table.characters.get(deed.answered_by)
    if not isinstance(xeno, Xeno):
        return Step(table, then=WriteTag(wound=wound))
    apart = distance(table, deed.answered_by, deed.who)
    declared = [attack for attack in xeno.attacks if attack.name == deed.attack]
    attacks = declared or _in_range(table, deed.answered_by, apart)
    if len(attacks) > 1:
        return Step(table, then=PickAttack(wound=wound, xeno=deed.answered_by, apart=apart))
    return _land(table, deed.answered_by, attacks[0] if attacks else None, wound)


def _land(table: KnightsTable, xeno: str, attack: XenoAttack | None, wound: Wound) -> Step[KnightsTable]:
    if attack is None:
        beyond = f"No attack of {xeno} reaches {wound.who}, so the GM tells where the Fatigue comes from."
        return Step(table, (Event("xeno", beyond, secret=True),), WriteTag(wound=wound))
    table = reveal_attack(table, xeno, attack)
    if attack.tag:
        table = _with_tag(table, wound, attack.tag)
    inflicts = f", which inflicts {attack.tag}" if attack.tag else ""
    # The GM may name the attack only after the roll that it answered has ended the fight.
    when = "Before it fell" if table.xeno(xeno).defeated else "Before the fight ended"
    blow = f"{xeno} strikes" if table.combat else f"{when}, {xeno} struck"
    landed = Event("xeno", f"{blow} {wound.who} with {attack.name}{inflicts}.", actor=xeno, target=wound.who)
    return Step(table, (landed,), WriteTag(wound=wound, inflicted=attack.tag))


def _with_tag(table: KnightsTable, wound: Wound, tag: str) -> KnightsTable:
    return with_sheet(
        table, wound.who, tagged(table.knight(wound.who), Tag(name=tag, attribute=wound.attribute))
    )


@dataclass(frozen=True, kw_only=True)
class PickAttack(Exchange[KnightsTable]):
    """Only attacks that reach are offered, and by number, so that an unrevealed one is in no default."""

    kind = "pick_attack"
    wound: Wound
    xeno: Actor
    apart: int

    def ask(self, state: KnightsTable) -> Choice:
        state.knight(self.wound.who)
        options = tuple(
            Option(
                str(place),
                attack.name,
                f"distance {show_distances(attack.distances)} {attack.tag}".strip(),
                owner=self.xeno,
                secret=not attack.revealed,
            )
            for place, attack in enumerate(_in_range(state, self.xeno, self.apart), 1)
        )
        text = (
            f"Which attack lands on {self.wound.who}, {show_distance(self.apart)}? Only those in range can."
        )
        return Choice(text, GM, options, ("1",) if options else (), least=min(len(options), 1))

    def step(self, state: KnightsTable, answer: Answer) -> Step[KnightsTable]:
        attack = _in_range(state, self.xeno, self.apart)[int(answer.pick) - 1] if answer.picks else None
        return _land(state, self.xeno, attack, self.wound)


@dataclass(frozen=True, kw_only=True)
class WriteTag(Exchange[KnightsTable]):
    """`inflicted` is the attack's own Tag, which can stand for the Fatigue as well."""

    kind = "write_tag"
    wound: Wound
    inflicted: Words = ""

    def ask(self, state: KnightsTable) -> Choice:
        wound = self.wound
        state.knight(wound.who)
        usual = self.inflicted or read_tag(f"Strained {wound.attribute[: limits.NAME_CHARS // 4]}")
        text = f"Write a Tag for the Fatigue on {wound.who}'s {wound.attribute}, such as #InjuredHand."
        return Choice(text, GM, (Option(usual),), (usual,), write_in=True)

    def step(self, state: KnightsTable, answer: Answer) -> Step[KnightsTable]:
        wound, tag = self.wound, read_tag(answer.pick)
        events: tuple[Event, ...] = ()
        # A Lull may have lifted the Fatigue while the GM was thinking.
        if state.knight(wound.who).fatigue.get(wound.attribute) and not words.matches(tag, [self.inflicted]):
            state = _with_tag(state, wound, tag)
            events = (Event("tag", f"{wound.who} is {tag}, beside {wound.attribute}."),)
        return after(events, read_clue_die(state, wound.who, wound.clue_die))
