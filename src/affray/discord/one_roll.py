"""`/roll` and `/odds`, which need no table."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from affray import words
from affray.discord import telling
from affray.discord.cards import Card, Embed, lines
from affray.discord.tables import Caller, Tables
from affray.discord.text import small
from affray.engine.completion import begun_by
from affray.errors import Missing
from affray.formats.tokens import before_comment
from affray.games import find_single_roll, game_name
from affray.games.roll_line import example_line, read_rules, split
from affray.kit.params import Name, Param, Text
from affray.kit.rulings import read_rulings
from affray.table.one_roll import odds_of

_RULE: dict[str, Param] = {"rule": Text("Rulings, each as KEY=VALUE")}
_FACES: dict[str, Param] = {"faces": Name("Real dice, in the order of the pool")}


async def roll(tables: Tables, caller: Caller, game: str, line: str) -> Card:
    tables.rooms.commands.spend(caller.key)

    def throw() -> Card:
        single = find_single_roll(game)
        pool, raw, rulings = _read(tables, caller, game, line, rolling=True)
        faces = raw.pop("faces", None)
        # Read here first, with no folder, so that a ruling can never name a file on this computer.
        ruled = read_rulings(single.rulings, rulings)
        rolled = single.roll(pool, seed=None, faces=faces, rulings=ruled, **single.read(raw, rolling=True))
        notes = [*single.notes(pool, raw), *(["Real dice, as typed in."] if faces is not None else [])]
        told = telling.events(event.to_json() for event in rolled.events)
        return Card(lines(small(f"{game_name(game)} {line}"), told, map(small, notes)))

    return await tables.rooms.runner.in_thread(throw)


async def odds(tables: Tables, caller: Caller, game: str, line: str) -> Card:
    rooms = tables.rooms
    rooms.commands.spend(caller.key)
    pool, raw, rulings = await rooms.runner.in_thread(
        lambda: _read(tables, caller, game, line, rolling=False)
    )
    found = await rooms.runner.in_worker(
        caller.key, "odds", partial(odds_of, game_name(game), pool, raw, rulings)
    )
    return Card(embeds=[Embed("", "\n\n".join(map(telling.odds, found["charts"])))])


def completions(game: str, line: str, *, rolling: bool) -> list[str]:
    """The game's example at first, and then each option or value that could come next."""
    single, known = find_single_roll(game), _known(game, rolling=rolling)
    if not line.strip():
        return [str(single.example["pool"]), re.sub('"|--', "", example_line("", single))]
    before, _, word = line.lstrip().rpartition(" ")
    last = known.get(_key(before.rpartition(" ")[2]))
    offers = [option.value for option in last.offered(None, {})] if last else []
    offers += [key for key in known if before and not last and key not in map(_key, before.split())]
    return [f"{before} {text}" for text, _ in begun_by(word, ((offer, "") for offer in offers))]


def _known(game: str, *, rolling: bool) -> dict[str, Param]:
    single = find_single_roll(game)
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
    if not typed:
        raise Missing("Give the dice. The command suggests some as you type.")
    pool, raw = split(game_name(game), "roll", list(filter(None, typed)), known)
    return pool, raw, _table_rulings(tables, caller, game) | read_rules(raw.pop("rule", "").split())


def _table_rulings(tables: Tables, caller: Caller, game: str) -> dict[str, Any]:
    """In a channel that plays this game, its own rulings hold."""
    announcer = tables.announcers.get(caller.channel)
    if announcer is None or announcer.room.campaign.game != game_name(game):
        return {}
    rulings = announcer.room.campaign.position.state.rulings
    usual = vars(type(rulings)())
    return {key: value for key, value in vars(rulings).items() if value != usual[key]}
