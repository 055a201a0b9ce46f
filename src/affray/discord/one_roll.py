"""`/roll` and `/odds`, which need no table."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from affray import words
from affray.campaign.seats import ONLOOKER
from affray.dice.formulas import read_formula
from affray.discord import plain_dice, telling
from affray.discord.cards import Card, Embed, lines
from affray.discord.tables import Caller, Tables
from affray.discord.text import bold, signed, small
from affray.engine.completion import begun_by
from affray.errors import AffrayError, Missing
from affray.formats.tokens import before_comment, comment_in
from affray.games import find_single_roll, game_name
from affray.games.roll_line import example_line, read_rules, split
from affray.kit.params import Formula, Name, Param, Text
from affray.kit.rulings import read_rulings
from affray.kit.single_rolls import SingleRoll
from affray.table.one_roll import odds_of

_RULE: dict[str, Param] = {"rule": Text("Rulings, each as KEY=VALUE")}
_FACES: dict[str, Param] = {"faces": Name("Real dice, in the order of the pool")}


async def roll(tables: Tables, caller: Caller, named: str, line: str) -> Card:
    tables.rooms.commands.spend(caller.key)

    def throw() -> Card:
        game = _game(tables, caller, named, line)
        single = _single(game)
        pool, raw, rulings = _read(tables, caller, game, line, rolling=True)
        faces = raw.pop("faces", None)
        # Read here first, with no folder, so that a ruling can never name a file on this computer.
        ruled = read_rulings(single.rulings, rulings)
        rolled = single.roll(pool, seed=None, faces=faces, rulings=ruled, **single.read(raw, rolling=True))
        notes = ["Real dice, as typed in."] if faces is not None else []
        told = [telling.line(event.to_json()) for event in rolled.events]
        if game == plain_dice.NAME:
            thrown, total = rolled.events
            told = [f"{telling.faces(thrown.to_json())} Total: {bold(total.text)}"]
        else:
            notes[:0] = single.notes(pool, raw)
        said = signed(_aloud(tables, caller, comment), caller.name) if (comment := comment_in(line)) else ""
        return Card(lines(small(f"{game} {before_comment(line)}"), said, told, map(small, notes)))

    return await tables.rooms.runner.in_thread(throw)


def _aloud(tables: Tables, caller: Caller, said: str) -> str:
    """The GM's words lose their hidden names. A player's keep them, or a guess would be confirmed."""
    announcer = tables.announcers.get(caller.channel)
    if announcer is None or announcer.table.gm != caller.user:
        return said
    return ONLOOKER.sight(announcer.room.campaign.position).mask(said)


async def odds(tables: Tables, caller: Caller, named: str, line: str) -> Card:
    tables.rooms.commands.spend(caller.key)

    def question() -> Callable[[], dict[str, Any]]:
        game = _game(tables, caller, named, line)
        pool, raw, rulings = _read(tables, caller, game, line, rolling=False)
        return (
            partial(plain_dice.odds, pool)
            if game == plain_dice.NAME
            else partial(odds_of, game, pool, raw, rulings)
        )

    runner = tables.rooms.runner
    found = await runner.in_worker(caller.key, "odds", await runner.in_thread(question))
    return Card(embeds=[Embed("", "\n\n".join(map(telling.odds, found["charts"])))])


def completions(tables: Tables, caller: Caller, named: str, line: str, *, rolling: bool) -> list[str]:
    """The game's example at first, and then each option or value that could come next."""
    game = _meant(tables, caller, named)
    single, known = _single(game), _known(game, rolling=rolling)
    if not line.strip():
        return [str(single.example["pool"]), re.sub('"|--', "", example_line("", single)), "1d20+5"]
    before, _, word = line.lstrip().rpartition(" ")
    last = known.get(_key(before.rpartition(" ")[2]))
    offers = [option.value for option in last.offered(None, {})] if last else []
    offers += [key for key in known if before and not last and key not in map(_key, before.split())]
    return [f"{before} {text}" for text, _ in begun_by(word, ((offer, "") for offer in offers))]


def _meant(tables: Tables, caller: Caller, named: str) -> str:
    """The game that is named, or else the channel's."""
    if named:
        return plain_dice.NAME if words.fold(named) == plain_dice.NAME else game_name(named)
    announcer = tables.announcers.get(caller.channel)
    return announcer.room.campaign.game if announcer else plain_dice.NAME


def _game(tables: Tables, caller: Caller, named: str, line: str) -> str:
    """Whose rules read the line. Dice that a game would misread, or that the channel's has not got, are plain."""
    game = _meant(tables, caller, named)
    dice = re.split(r"(?i)\s\W*faces\b", before_comment(line))[0]
    pool = _single(game).pool
    # A pool has spaces between its dice, where a sum has signs.
    if isinstance(pool, Formula) or not plain_dice.are_dice(dice) or re.search(r"(?i)\d\s+d?\d", dice):
        return game
    if read_formula(dice)[1]:
        return plain_dice.NAME
    try:
        _single(game).roll(dice)
    except AffrayError:
        return game if named else plain_dice.NAME
    return game


def _single(game: str) -> SingleRoll:
    return plain_dice.ROLL if game == plain_dice.NAME else find_single_roll(game)


def _known(game: str, *, rolling: bool) -> dict[str, Param]:
    single = _single(game)
    return {**single.options, **({**single.roll_options, **_FACES} if rolling else {}), **_RULE}


def _key(word: str) -> str:
    return words.plain_keys(word).partition("=")[0].lstrip("-").replace("-", "_").casefold()


def _read(
    tables: Tables, caller: Caller, game: str, line: str, *, rolling: bool
) -> tuple[str, dict[str, Any], Mapping[str, object]]:
    """The terminal's words, but an option needs no dashes, which are hard to type on a phone."""
    known, typed = _known(game, rolling=rolling), []
    for word in before_comment(words.prose(line, "The dice")).split():
        key, value = _key(word), words.plain_keys(word).partition("=")[2]
        if key not in known:
            typed.append(word)
        else:
            flag = f"--{key.replace('_', '-')}"
            typed += [f"{flag}={value}"] if value and known[key].kind == "flag" else [flag, value]
    if not typed or (typed[0].startswith("--") and game == plain_dice.NAME):
        raise Missing("Give the dice. The command suggests some as you type.")
    pool, raw = split(game, "roll", list(filter(None, typed)), known)
    if game == plain_dice.NAME:
        plain_dice.require_dice(pool)
    return pool, raw, _table_rulings(tables, caller, game) | read_rules(raw.pop("rule", "").split())


def _table_rulings(tables: Tables, caller: Caller, game: str) -> dict[str, Any]:
    """In a channel that plays this game, its own rulings hold."""
    announcer = tables.announcers.get(caller.channel)
    if announcer is None or announcer.room.campaign.game != game:
        return {}
    rulings = announcer.room.campaign.position.state.rulings
    usual = vars(type(rulings)())
    return {key: value for key, value in vars(rulings).items() if value != usual[key]}
