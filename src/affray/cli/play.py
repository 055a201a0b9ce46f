"""`affray play`: finding the campaign to play, and feeding the referee its lines."""

import os
import sys
from collections.abc import Iterator
from itertools import chain, dropwhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from affray import limits, words
from affray.cli.options import Data, Json, MaybeFile, Rules, Seed, TacticsOption
from affray.cli.output import console, print_json, say
from affray.errors import AffrayError, Malformed, Missing, Unknown
from affray.games.roll_line import read_rules

if TYPE_CHECKING:
    from affray.campaign.campaign import Campaign
    from affray.campaign.campaigns import Campaigns, Listing


def play(
    file: MaybeFile = None,
    campaign: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The campaign to go on with, or to start under this name."),
    ] = None,
    resume: Annotated[
        bool | None, typer.Option("--resume/--new", help="Whether to go on where FILE was last left.")
    ] = None,
    blank: Annotated[
        bool, typer.Option("--blank", help="Take FILE as a game's name and start with nobody.")
    ] = False,
    auto: Annotated[bool, typer.Option("--auto", help="Play the conflict to its end by best play.")] = False,
    seed: Seed = None,
    rule: Rules = None,
    tactics: TacticsOption = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Referee a conflict at the terminal, or from commands piped in. Every action is saved."""
    from affray.campaign.campaigns import Campaigns
    from affray.cli.referee import Terminal
    from affray.games import find_game, game_name
    from affray.kit.tactics import read_tactics
    from affray.scenarios.reading import blank_scenario, read_scenario, tell

    if json and not auto and sys.stdin.isatty():
        raise Malformed("--json needs --auto, or commands piped in.")
    console().quiet = json
    rulings, lines = read_rules(rule), None if auto or sys.stdin.isatty() else _piped()
    scenario = (
        None if file is None else blank_scenario(file, rulings) if blank else read_scenario(file, rulings)
    )
    if scenario and tactics is not None:  # a misspelt one is refused before any campaign is made
        read_tactics(find_game(scenario.game).tactics, tactics)
    origin = "" if file is None else f"blank {game_name(file)}" if blank else _origin(file)
    with Campaigns(data) as campaigns:
        earlier = _earlier(campaigns, campaign, origin, file is None)
        if earlier and scenario and not campaign and resume is None:
            resume, lines = (False, None) if auto else _wants_to_resume(earlier, lines)
        elif lines is not None and not auto and not earlier:
            lines = dropwhile(lambda line: words.fold(line[1]) == "new", lines)
        remarks = []
        if scenario and (not earlier or resume is False):
            if resume:
                raise Unknown(
                    f"No campaign was started from {file}, so there is none to resume. Leave out --resume."
                )
            playing = campaigns.start(scenario, name=campaign or "", seed=seed, origin="" if auto else origin)
            remarks = scenario.remarks
        else:
            playing = _reopen(campaigns, earlier, seed)
            if scenario and earlier and earlier.origin != origin:
                playing.bring(scenario)
                remarks = scenario.remarks_at(playing.position)
        terminal = Terminal(playing, keep_events=json)
        terminal.open(rulings, tactics)
        tell(remarks)  # After the table, which would push them off the screen.
        if auto:
            terminal.auto(limits.EXCHANGES)
        elif lines is None:
            from affray.cli.prompting import converse

            converse(terminal)
        else:
            for number, line in lines:
                try:
                    if not terminal.obey(line):
                        break
                except AffrayError as error:
                    raise Malformed(f"Line {number}: {error} The lines before it are saved.") from None
        terminal.close()
        if json:
            events, tactics_now = (
                [event.to_json() for event in terminal.events],
                playing.position.state.tactics,
            )
            print_json({"outcome": playing.outcome, "events": events, "tactics": list(tactics_now)})


def _origin(file: str) -> str:
    return str(Path(file).resolve()) if os.path.isfile(file) else words.fold(file)  # noqa: PTH113 (never raises)


def _earlier(campaigns: "Campaigns", name: str | None, origin: str, needed: bool) -> "Listing | None":
    """The campaign that was named or, failing that, the latest from this file or the latest of all."""
    listed = campaigns.list()
    if name and needed:
        return campaigns.find(name)
    if name:
        return next((each for each in listed if words.matches(name, (each.name, each.id))), None)
    return next((each for each in listed if needed or each.origin == words.plain(origin)), None)


def _reopen(campaigns: "Campaigns", listing: "Listing | None", seed: int | None) -> "Campaign":
    if listing is None:
        raise Missing("No campaign is saved yet. Give a scenario file or an example's name: affray play dawn")
    return campaigns.open(listing.id, seed=seed)


def _piped() -> Iterator[tuple[int, str]]:
    for number, line in enumerate(sys.stdin, 1):
        typed = line.lstrip("\ufeff").strip()
        if typed and not f"{typed} ".startswith("# "):
            yield number, typed


def _wants_to_resume(
    earlier: "Listing", lines: Iterator[tuple[int, str]] | None
) -> tuple[bool, Iterator[tuple[int, str]] | None]:
    """The answer, and the lines still to be read. A pipe resumes unless its first line is `new`."""
    say(f"{earlier.name} was last played on {earlier.played[:10]}. Resume it, or start a new one beside it?")
    if lines is not None:
        first = next(lines, None)
        answer = words.fold(first[1]) if first else "resume"
        return answer != "new", chain([first], lines) if first and answer not in ("new", "resume") else lines
    while True:
        answer = typer.prompt("resume or new", default="resume")
        if found := words.matches(answer, ("resume", "new", "yes"), loose=True):
            return found != ["new"], None
