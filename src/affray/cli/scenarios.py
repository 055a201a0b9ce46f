"""The commands for writing scenarios: `rules`, `examples`, `new`, `check` and `schema`."""

import json as json_text
from pathlib import Path
from typing import Annotated, Any

import typer

from affray import words
from affray.cli.options import GameName, Json, Out, Rules, write_new
from affray.cli.output import print_json, say, show_table
from affray.errors import Missing
from affray.games import TITLES, find_game, find_single_roll, game_name
from affray.games.roll_line import read_rules
from affray.kit.rulings import amend, settings, shown_rulings


def rules(game: GameName, rule: Rules = None, json: Json = False) -> None:
    """List a game's rulings: the points that its text leaves open, and what Affray does about each; and its tactics."""
    rulings = amend(find_single_roll(game).rulings(), read_rules(rule), Path())
    tactics = find_game(game).tactics
    if json:
        listed = [
            each.to_json() | {"value": getattr(rulings, key)} for key, each in settings(type(rulings)).items()
        ]
        print_json({"game": game_name(game), "rulings": listed, "tactics": [vars(each) for each in tactics]})
        return
    say(f"{TITLES[game_name(game)]}: these rulings are Affray's, not the author's.", "bold")
    show_rulings(rulings)
    say("\nSwitch one with --rule KEY=VALUE, under `rulings` in a scenario, or with `rule` in play.", "dim")
    if tactics:
        say("\nTactics, which odds and advice can take the table to use", "bold")
        rows = ((each.name, each.about + ("" if each.in_full else " (not in full)")) for each in tactics)
        show_table(rows, first="cyan")
        say("Choose with --tactics, under `tactics` in a scenario, or with `tactics` in play.", "dim")


def show_rulings(rulings: Any) -> None:
    now = shown_rulings(rulings)
    for key, setting in settings(type(rulings)).items():
        say(f"\n{key} = {now[key]}", "bold cyan")
        say(f"  {setting.ruling.about}.")
        if setting.ruling.choices:
            show_table(setting.ruling.choices.items(), first="cyan")
        else:
            say(f"  One of: {setting.allowed()}.", "dim")


def examples(json: Json = False) -> None:
    """List the ready scenarios, which any command takes by name in place of a file."""
    from affray.scenarios import reading

    listed = {name: reading.loads(text, name) for name, text in reading.examples().items()}
    if json:
        print_json(
            {"examples": [{"name": name, "game": s.game, "title": s.title} for name, s in listed.items()]}
        )
    else:
        show_table([(name, s.title, TITLES[s.game]) for name, s in listed.items()], ("Name", "Title", "Game"))


def new(
    game: GameName,
    file: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="Where to write it; else it is printed.")
    ] = None,
    out: Out = None,
) -> None:
    """Write a commented scenario to edit."""
    from affray.scenarios.reading import template

    write_new(file or out, template(game))


def check(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A scenario, an export, a party or a Judge's table.")
    ],
    game: Annotated[str | None, typer.Option("--game", metavar="GAME", help="For a party: its game.")] = None,
    rule: Rules = None,
    json: Json = False,
    foes: Annotated[bool, typer.Option("--foes", help="With --game: the spreadsheet is a bestiary.")] = False,
) -> None:
    """Report every problem in a file at once, and change nothing."""
    ruled = read_rules(rule)
    found, columns, remarks = _bestiary(Path(file), game, ruled) if foes else _checked(file, game, ruled)
    if json:
        print_json({"file": file, "ok": True, "found": found, "columns": columns, "remarks": remarks})
        return
    say(f"{file} {'can be read' if remarks else 'is fine'}: {found}.", "green")
    if columns:
        show_table(columns.items(), ("Column", "Read as"))
    for remark in remarks:
        say(remark, "yellow")


Checked = tuple[str, dict[str, str], list[str]]
"""What a file is, what each of its columns was read as, and remarks."""


def _bestiary(path: Path, game: str | None, rulings: dict[str, str]) -> Checked:
    from affray.formats.documents import read_bytes
    from affray.scenarios.bestiary import read_bestiary
    from affray.scenarios.reading import blank_scenario

    if game is None:
        raise Missing(f"Say whose foes these are with --game. {words.choices(TITLES)}")
    read = read_bestiary(blank_scenario(game, rulings).position, read_bytes(path), path.name)
    names = words.series((foe["name"] for foe in read["foes"]), most=12)
    return f"foes for {TITLES[game_name(game)]}: {names}", read["columns"], read["remarks"]


def _checked(file: str, game: str | None, rulings: dict[str, str]) -> Checked:
    from affray import limits
    from affray.formats.documents import encoding_remarks, read_bytes, read_text
    from affray.scenarios import reading

    path = Path(file)
    if path.suffix.lower() == ".json":
        from affray.campaign.export import read_export

        export = read_export(read_text(path, limits.EXPORT_BYTES), path.name)
        entries = words.count(len(export.entries), "entry", "entries")
        return f"a campaign of {TITLES[export.game]} with {entries}", {}, []
    sheet = ""
    if path.suffix.lower() not in reading.TABLE_SUFFIXES:
        scenario = reading.read_scenario(file, rulings)
    elif reading.is_party(contents := read_bytes(path), path.name):
        if game is None:
            raise Missing(f"{path.name} looks like a party. Say whose with --game. {words.choices(TITLES)}")
        scenario = reading.loads_party(game_name(game), contents, path.name)
        sheet = scenario.source.removeprefix(path.name)
    else:
        game, key, kept = reading.read_document([game_name(game)] if game else TITLES, contents, path.name)
        return (
            f"a {key} for {TITLES[game]}",
            reading.document_columns(kept),
            [*encoding_remarks(contents, path.name)],
        )
    if scenario.is_encounter:
        found = f"an encounter for {TITLES[scenario.game]}, to be checked against a party when it has one"
        return found, {}, scenario.remarks
    remarks = scenario.remarks_at(reading.blank_scenario(scenario.game, rulings).position)
    cast = scenario.position.game.cast(scenario.position.state)
    names = words.series(member.name for member in cast) or "nobody yet"
    return f"{TITLES[scenario.game]}{sheet}, with {names}", dict(scenario.columns), remarks


def schema(game: Annotated[str | None, typer.Argument(metavar="[GAME]")] = None, out: Out = None) -> None:
    """Print the JSON Schema of scenarios, for one game or all, so that an editor can complete them."""
    from affray.scenarios.schema import json_schema

    write_new(out, json_text.dumps(json_schema([game_name(game)] if game else list(TITLES)), indent=2) + "\n")
