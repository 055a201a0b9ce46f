"""What follows a result: where the Fatigue goes, which of the Xeno's attacks it is, and its Tag."""

from dataclasses import dataclass, replace
from typing import Annotated

from affray import limits, words
from affray.games.medievalien.moves.clues import ClueDie, read_clue_die, telling_of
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
from affray.kit.references import Actor, Key, Refers, Target, Trait, Words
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
    aside = True
    wound: Wound
    xeno: Actor
    apart: int

    def waits(self, state: KnightsTable) -> bool:
        return self.wound.clue_die is not None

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
    """`inflicted` is the attack's own Tag, which can stand for the Fatigue as well.

    Once the usual Tag is `written` for now, the Clue Die is read too, and only its `finding` is left to tell.
    """

    kind = "write_tag"
    aside = True
    wound: Wound
    inflicted: Words = ""
    written: Annotated[str, Refers("trait", of="wound.who")] = ""
    finding: Key = ""

    def waits(self, state: KnightsTable) -> bool:
        return self.wound.clue_die is not None

    @property
    def _usual(self) -> str:
        strained = read_tag(f"Strained {self.wound.attribute[: limits.NAME_CHARS // 4]}")
        return self.written or self.inflicted or strained

    def ask(self, state: KnightsTable) -> Choice:
        wound = self.wound
        state.knight(wound.who)
        text = f"Write a Tag for the Fatigue on {wound.who}'s {wound.attribute}, such as #InjuredHand."
        return Choice(text, GM, (Option(self._usual),), (self._usual,), write_in=True)

    def meanwhile(self, state: KnightsTable) -> Step[KnightsTable] | None:
        wound, die = self.wound, self.wound.clue_die
        if self.written or self.finding or (die and die.may_reroll):
            return None
        tagging = self._write(state, self._usual)
        read = read_clue_die(tagging.state, wound.who, die)
        later = replace(
            self,
            wound=replace(wound, clue_die=None),
            written=self._usual if tagging.state != state else "",
            finding=state.rulings.finding_of(die.face) if die else "",
        )
        return Step(read.state, (*tagging.events, *read.events), later)

    def step(self, state: KnightsTable, answer: Answer) -> Step[KnightsTable]:
        wound, tag = self.wound, read_tag(answer.pick)
        tagging = Step(state)
        if tag != self.written:
            knight, mine = state.knight(wound.who), Tag(name=self.written, attribute=wound.attribute)
            kept = tuple(each for each in knight.tags if each != mine)
            tagging = self._write(with_sheet(state, wound.who, replace(knight, tags=kept)), tag)
        if self.written:  # only its name changes
            changes = tuple(
                replace(each, tone="plain") for each in tagging.state.changes_to(wound.who, state)
            )
            tagging = replace(
                tagging, events=tuple(replace(each, changes=changes) for each in tagging.events)
            )
        if self.finding:
            return replace(tagging, then=telling_of(self.finding, wound.who))
        return after(tagging.events, read_clue_die(tagging.state, wound.who, wound.clue_die))

    def _write(self, table: KnightsTable, tag: str) -> Step[KnightsTable]:
        wound = self.wound
        # A Lull may have lifted the Fatigue while the GM was thinking.
        if not table.knight(wound.who).fatigue.get(wound.attribute) or words.matches(tag, [self.inflicted]):
            return Step(table)
        told = Event("tag", f"{wound.who} is {tag}, beside {wound.attribute}.", target=wound.who)
        return Step(_with_tag(table, wound, tag), (told,))
