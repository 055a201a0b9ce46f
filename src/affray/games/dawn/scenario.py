"""A Dawn scenario file."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import BeforeValidator, Field, WithJsonSchema

from affray import words
from affray.dice.pools import show_pool
from affray.errors import Illegal, Malformed
from affray.games.dawn.distinctions import distinction_name
from affray.games.dawn.moves import paying
from affray.games.dawn.moves.conflicts import require_peace, start_fight, start_timed
from affray.games.dawn.moves.scenes import new_scene
from affray.games.dawn.moves.timed_tests import read_stage
from affray.games.dawn.moves.writing import checked_sfx, with_pool
from affray.games.dawn.notation import read_group_dice
from affray.games.dawn.rules import sfx
from affray.games.dawn.rules.difficulty import DIFFICULTIES
from affray.games.dawn.rules.experience import NEW_ABILITY
from affray.games.dawn.rules.sfx import Effect, Sfx
from affray.games.dawn.rulings import MOST_BEATS
from affray.games.dawn.sheet import Character, Kind, counted, trait_names
from affray.games.dawn.state import DawnTable, TimedTest
from affray.kit.files import (
    Die,
    FileModel,
    Name,
    Problem,
    Prose,
    ScenarioFile,
    Switch,
    attempt,
    listed,
    namesakes,
    whole,
    word,
)
from affray.kit.moves import Step
from affray.kit.params import read_items, read_pairs
from affray.kit.references import Refers
from affray.kit.rulings import Rules
from affray.kit.sheet_files import Hidden, Keys, SheetKeys, admit, with_keys

_TEXT_OR_LIST = WithJsonSchema(
    {"type": ["string", "integer", "array"], "items": {"type": ["string", "integer"]}}
)


def _names_or_pairs(alone: object) -> BeforeValidator:
    """Annotates a dict that may also be written as a list of its names, each then given the value `alone`."""

    def read(raw: object) -> object:
        if isinstance(raw, Mapping):
            return read_pairs(raw, "This")
        pairs: list[str] = []
        for item in (words.prose(item, "This") for item in read_items(raw, "This")):
            valued = "=" in item or ":" in item or (alone and words.plain_keys(item)[-1:].isdigit())
            pairs.append(item if valued else f"{item} = {alone}")
        return read_pairs(pairs, "This")

    return BeforeValidator(read)


def _pool_items(raw: object) -> list[str]:
    typed = raw.partition("!")[0] if isinstance(raw, str) and _has_comment(raw) else raw
    return [words.prose(item, "A pool") for item in read_items(typed, "A pool")]


def _has_comment(typed: str) -> bool:
    """Whether a ! follows dice, and so starts a comment, as opposed to ending a distinction's name."""
    return words.plain_keys(typed).partition("!")[0].rstrip()[-1:].isdigit()


@with_keys(Sfx)
class SfxFile(Keys):
    name: Name
    effect: Annotated[Effect, word(*paying.EFFECTS, what="effect")]
    """What it does. The last three pay CP, and the others cost CP."""

    def problems(self) -> Iterable[Problem]:
        if self.effect in sfx.PAYING and "cost" in self.model_fields_set and self.parts()["cost"]:
            yield ("cost",), f"An SFX with the effect {self.effect} pays CP. Leave out its cost."


def _sfx_items(raw: object) -> list[Any]:
    """Tables or, as in a CSV cell, text such as "Feed the flame: double Blazecasting"."""

    def table(item: object) -> object:
        if isinstance(item, Mapping) and isinstance(item.get("trait"), list) and "one_of" not in item:
            return {"one_of" if key == "trait" else key: value for key, value in item.items()}
        if not isinstance(item, str):
            return item
        name, _, rest = item.rpartition(":")
        effect, _, trait = rest.strip().partition(" ")
        if not name:
            raise Malformed(f"{words.quoted(item)} is not an SFX. Write it as 'Name: effect trait'.")
        return {"name": name, "effect": effect} | ({"trait": trait} if trait else {})

    return [raw] if isinstance(raw, Mapping) else [table(item) for item in read_items(raw, "This list")]


@with_keys(Character)
class SheetFile(SheetKeys):
    loose_columns = "attributes"
    spellings: ClassVar[Mapping[str, str]] = {"character points": "cp"}

    abilities: Annotated[dict[str, Die], _names_or_pairs(f"d{NEW_ABILITY}")] = Field(default_factory=dict)
    """Each ability's die."""
    distinctions: Annotated[tuple[Annotated[Name, BeforeValidator(distinction_name)], ...], listed] = ()
    """Each gives a d8 when it helps and, as "Hindered by NAME", a d4."""
    sfx: Annotated[tuple[SfxFile, ...], BeforeValidator(_sfx_items)] = ()
    limits: Annotated[dict[str, Prose], _names_or_pairs("")] = Field(default_factory=dict)
    """For each ability that has a limit, what shuts it down."""
    pool: Annotated[tuple[str, ...], BeforeValidator(_pool_items), _TEXT_OR_LIST] = ()
    """What they roll unless told otherwise: traits' names, plain dice or both. By default, the best of each kind."""

    def _bare_sheet(self) -> Character:
        sheet: Character = self.loosely()
        return replace(sheet, sfx={}, pool=())

    def _ability(self, name: str) -> str:
        return words.match(name, self.abilities, f"ability of {self.name}")

    def sheet(self, rulings: Rules) -> Character:
        sheet = with_pool(self._bare_sheet(), self.pool)
        return replace(
            sheet,
            magical=self.parts()["magical"],
            sfx={each.name: _checked_sfx(sheet, each) for each in self.sfx},
            limits={self._ability(name): text for name, text in self.limits.items()},
        )

    @classmethod
    def written(cls, name: str, sheet: Character) -> dict[str, Any]:
        own = {
            "abilities": {ability: f"d{die}" for ability, die in sheet.abilities.items()},
            "sfx": [
                {"name": title, "effect": each.effect} | SfxFile.keys_of(each)
                for title, each in sheet.sfx.items()
            ],
            "distinctions": list(sheet.distinctions),
            "limits": dict(sheet.limits),
            "pool": [*sheet.pool, *filter(None, [show_pool(sheet.pool_dice)])],
            "kind": sheet.kind if sheet.loses_dice else "",
            "dice": show_pool(sheet.group_dice),
        }
        return super().written(name, sheet) | {key: value for key, value in own.items() if value}

    def problems(self) -> Iterable[Problem]:
        sheet = self._bare_sheet()
        unread = list(attempt(("pool",), partial(with_pool, sheet, self.pool)))
        yield from unread
        if not (self.pool or trait_names(sheet) or sheet.loses_dice):
            yield ("pool",), f'{self.name} has nothing to roll. Add some traits, or dice: pool = "d10 2d8".'
        sheet = sheet if unread else with_pool(sheet, self.pool)
        for place, each in enumerate(self.sfx):
            yield from attempt(("sfx", place), partial(_checked_sfx, sheet, each))
            if words.matches(each.name, (other.name for other in self.sfx[:place])):
                yield ("sfx", place, "name"), f"Two SFX are named {words.quoted(each.name)}. Rename one."
        for name in self.limits:
            yield from attempt(("limits",), partial(self._ability, name))
        yield from super().problems()


def _checked_sfx(sheet: Character, file: SfxFile) -> Sfx:
    return checked_sfx(sheet, Sfx(**file.parts()))


class FoeFile(SheetFile):
    kind: Annotated[Kind, word(*get_args(Kind), what="kind")] = "character"
    """A character takes complications. A mob or a boss loses `dice`, and a faction sends them out as mobs."""
    dice: Annotated[tuple[int, ...], BeforeValidator(read_group_dice), _TEXT_OR_LIST] = ()
    """The dice of a mob, a boss or a faction, such as "5d6" or "crowd d6"."""
    hidden: Hidden = False
    reserve: Switch = False
    """Wait outside the fight until the GM brings them in."""

    def _bare_sheet(self) -> Character:
        return replace(super()._bare_sheet(), dice=counted(self.dice))

    @property
    def fights(self) -> bool:
        return self.kind != "faction" and not self.reserve

    def problems(self) -> Iterable[Problem]:
        if self.kind == "character" and self.dice:
            yield ("dice",), 'Only a mob, a boss or a faction has dice. Add kind = "mob", or call this pool.'
            return
        yield from super().problems()
        if self.kind != "character" and not self.dice:
            yield ("dice",), f'A {self.kind} needs dice, such as dice = "4d6".'
        if self.kind != "character" and vars(self)["complications"]:
            yield ("complications",), f"A {self.kind} loses dice in place of complications. Leave these out."


class StageFile(FileModel):
    difficulty: Prose = Field(examples=list(DIFFICULTIES))
    """very easy, easy, challenging, hard or very hard, and then any more dice: "hard d6"."""
    deed: Name = ""
    """What must be done."""

    def problems(self) -> Iterable[Problem]:
        return attempt(("difficulty",), partial(read_stage, self.difficulty))


def _stage_items(raw: object) -> list[Any]:
    items = [raw] if isinstance(raw, Mapping) else read_items(raw, "This list")
    return [item if isinstance(item, Mapping) else {"difficulty": item} for item in items]


_CONFLICTS = {"timed test": "timed", "opposed": "fight", "opposed conflict": "fight"}


class DawnFile(ScenarioFile):
    progress = ("opportunities",)

    conflict: Annotated[
        Literal["fight", "timed"] | None, word("fight", "timed", what="conflict", also=_CONFLICTS)
    ] = None
    beats: Annotated[int, whole(1, MOST_BEATS)] = 0
    """The beats of a timed test."""
    tests: Annotated[
        tuple[StageFile, ...], BeforeValidator(_stage_items, json_schema_input_type=list[str | StageFile])
    ] = ()
    """The tests of a timed test, in order."""
    who: Annotated[Name, Refers("character")] = ""
    """Who takes those tests, if not the first of the party."""
    opportunities: Annotated[int, whole()] = 0
    """The GM's 1s that the players have banked."""
    party: Annotated[tuple[SheetFile, ...], listed] = ()
    foes: Annotated[tuple[FoeFile, ...], listed] = ()

    def problems(self) -> Iterable[Problem]:
        yield from namesakes(party=self.party, foes=self.foes)
        for key, given in (("beats", self.beats), ("tests", self.tests)):
            if self.conflict == "timed" and not given:
                yield (key,), f'A timed test needs {key}, as in beats = 4 and tests = ["easy", "hard"].'
            elif self.conflict != "timed" and given:
                yield (key,), f'Only a timed test has {key}. Write conflict = "timed", or leave this out.'
        if self.who and self.conflict != "timed":
            yield ("who",), 'Only a timed test has a taker. Write conflict = "timed", or leave this out.'
        elif self.who:
            yield from attempt(("who",), self.taker)
        if self.conflict and not self.party:
            yield ("party",), "A conflict needs at least one [[party]] character."
        if self.conflict == "fight" and not any(foe.fights for foe in self.foes):
            yield ("foes",), "A fight needs one of [[foes]] that is neither a faction nor in reserve."

    def taker(self) -> str:
        return words.match(self.who, [each.name for each in self.party], "party member")


def enter(table: DawnTable, file: DawnFile) -> Step[DawnTable]:
    """A scenario's conflict is a new scene for those who are already at the table."""
    fresh = Step(table)
    if file.conflict:
        require_peace(table)
        fresh = new_scene(table)
    seated, names = admit(fresh.state, file.party, file.foes, conflict=bool(file.conflict))
    table = replace(seated.state, opportunities=seated.state.opportunities + file.opportunities)
    if not file.conflict:
        return Step(table, seated.events)
    able = [names[each.name] for each in file.party if table.characters[names[each.name]].can_roll]
    if not any(table.characters[name].party for name in able):
        raise Illegal("The whole party is out of the scene. Step a d12 complication down first.")
    everyone = file.coming or [name for name, sheet in table.characters.items() if sheet.party]
    if file.conflict == "fight":
        begun = start_fight(table, everyone, [names[foe.name] for foe in file.foes if foe.fights])
    else:
        tests = tuple(read_stage(stage.difficulty, stage.deed) for stage in file.tests)
        who = names[file.taker()] if file.who else able[0]
        if who not in able:
            raise Illegal(f"{who} is out of the scene. Let someone else take the tests.")
        begun = start_timed(table, TimedTest(who=who, beats=file.beats, tests=tests), everyone)
    return Step(begun.state, (*fresh.events, *seated.events, *begun.events))
