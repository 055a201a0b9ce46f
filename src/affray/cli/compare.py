"""`affray compare`."""

import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.table import Table
from rich.text import Text

from affray import words
from affray.cli.options import (
    CampaignName,
    Data,
    FoePolicy,
    Json,
    PolicyOption,
    Rules,
    TacticsOption,
    policies_of,
)
from affray.cli.output import console, print_json, say, show_table, styled
from affray.cli.parties import Coming, Party, scenario_for
from affray.cli.progress import progress_bar
from affray.errors import Malformed, Missing
from affray.games import find_single_roll
from affray.games.roll_line import read_rules, split
from affray.kit.single_rolls import Odds

if TYPE_CHECKING:
    from affray.analysis.compare import Comparison, Figure, Pair
    from affray.scenarios.scenario import Scenario

COMMAND_SETTINGS: dict[str, Any] = {"context_settings": {"ignore_unknown_options": True}}

_CHANGE = re.compile(r"\s*[^\s=!-](?:(?!\s--)[^=!])*=")
_NEXT_CHANGE = re.compile(r"(?:\s*[,;]\s*(?=[^,;=]+=)|\s+(?=[^\s,;=]+=))")
_RULE = re.compile(r"\s--rule[\s=]+(\S+)")
_TINY = 0.00005


def compare(
    typed: Annotated[list[str] | None, typer.Argument(metavar="[GAME or FILE] A B [GAME'S OPTIONS]")] = None,
    rule: Rules = None,
    tactics: TacticsOption = None,
    policy: PolicyOption = None,
    foe_policy: FoePolicy = None,
    campaign: CampaignName = None,
    party_file: Party = None,
    coming: Coming = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Put two scenarios, two sets of rulings or two pools side by side, with the difference.

    \b
    affray compare ambush.toml siege.toml
    affray compare medievalien empty_pool=lowest empty_pool=fail,critical_hits=2
    affray compare dawn "d10 2d8" "4d6" --vs hard
    affray compare donjons "4 --advantage 1" "4 --rerolls 2" --level 2
    """
    from affray.analysis import compare as comparing

    party, foes = policies_of(policy, foe_policy)
    compare_sides = partial(comparing.compare, policy=party, foe_policy=foes)
    named = list(takewhile(lambda word: not word.startswith("--"), typed or []))
    options, rules = (typed or [])[len(named) :], read_rules(rule)
    if len(named) not in (2, 3):
        raise Missing(
            "Give two scenarios, a scenario and two sets of rulings (KEY=VALUE), or a game and two pools, "
            'each in quotes and before any option: affray compare dawn "d10 2d8" "4d6" --vs hard'
        )
    if len(named) == 3 and not any(map(_CHANGE.match, named[1:])):
        if campaign or party_file or coming:
            raise Malformed("Two pools take no party. Leave out --campaign, --party and --coming.")
        (a, a_rules), (b, b_rules) = (_odds(named[0], side, options, rules) for side in named[1:])
        compared = compare_sides(a, b, tactics=tactics)
        names = [name + own for name, own in zip(compared.names, (a_rules, b_rules), strict=True)]
        compared = replace(compared, names=(names[0], names[1]))
    elif options:
        raise Malformed(
            f"{words.quoted(options[0])} is no option here. Only two pools of a game take its options."
        )
    else:
        read = partial(
            scenario_for, rules=rule, data=data, campaign=campaign, party=party_file, coming=coming
        )
        with progress_bar("Solving"):
            compared = _conflicts(named, read, tactics, compare_sides)
    if json:
        print_json(compared.to_json())
    else:
        _show(compared)


def _odds(game: str, side: str, shared: list[str], rules: Mapping[str, str]) -> tuple[Odds, str]:
    """A side's odds, and its own rulings in words. Its own options win over those that both share."""
    single, own_rules = find_single_roll(game), _RULE.findall(side)
    pool, *own = re.split(r"\s+(?=--)", _RULE.sub("", side), maxsplit=1)
    try:
        typed = shlex.split(own[0]) if own else []
    except ValueError:
        raise Malformed(f"A quote is left open in {words.quoted(side)}. Close it.") from None
    common = split(game, "odds", [pool, *shared], single.options)
    if common[0] != pool:
        raise Malformed("Put both pools before the options, each in its own quotes.")
    pool, raw = split(game, "odds", [pool, *typed], single.options)
    options = single.read(common[1] | raw, rolling=False)
    odds = single.odds(pool, rulings={**rules, **read_rules(own_rules)}, **options)
    return odds, f" [{', '.join(own_rules)}]" if own_rules else ""


def _conflicts(
    named: list[str],
    read: "Callable[[str], Scenario]",
    tactics: str | None,
    compare_sides: "Callable[..., Comparison]",
) -> "Comparison":
    from pathlib import Path

    from affray.analysis.subjects import scenario_of

    if len(named) == 2 and (Path(named[1]).is_file() or not _CHANGE.match(named[1])):
        compared = compare_sides(read(named[0]), read(named[1]), tactics=tactics)
        first, second = (f"{title} ({name})" for title, name in zip(compared.names, named, strict=True))
        return replace(compared, names=(first, second))
    scenario, sides = scenario_of(read(named[0]), tactics), ["", *named[1:]][-2:]
    a, b = (scenario.vary(dict(_changes(side))) for side in sides)
    first, second = (f"{scenario.title}, {f'with {side}' if side else 'as it stands'}" for side in sides)
    return replace(compare_sides(a, b), names=(first, second))


def _changes(side: str) -> Iterator[tuple[str, str]]:
    """KEY=VALUE, parted by commas or spaces. Names in keys and pools in values may have spaces of their own."""
    rest = side.strip()
    while rest:
        key, equals, rest = rest.partition("=")
        if not equals:
            raise Malformed(f"{words.quoted(key)} has no value. Write each change as KEY=VALUE.")
        value, *more = _NEXT_CHANGE.split(rest.strip(), maxsplit=1)
        yield key.strip(), value
        rest = "".join(more)


def _show(compared: "Comparison") -> None:
    sides = zip("AB", compared.names, compared.methods, strict=True)
    show_table(
        (letter, Text.assemble(styled(name), styled(f" ({how})", "dim"))) for letter, name, how in sides
    )
    table = Table(box=None, header_style="bold", padding=(0, 0, 0, 2))
    table.add_column(overflow="fold")
    for heading in ("A", "B", "B - A"):
        table.add_column(heading, justify="right", min_width=8, no_wrap=True)
    for title, pairs in (
        ("", compared.outcomes),
        ("On average", compared.averages),
        *compared.details.items(),
    ):
        if title and pairs:
            table.add_row()
            table.add_row(styled(title, "bold"))
        for label, pair in pairs.items():
            if pairs is compared.averages:
                table.add_row(styled(label), _amount(pair.a), _amount(pair.b), _difference(pair, 1, ""))
            elif float(pair.a or 0) + float(pair.b or 0) >= _TINY or (
                len(pairs) <= 12 and (pair.a or pair.b)
            ):
                chances = (words.percent(chance or 0) for chance in (pair.a, pair.b))
                table.add_row(styled(label), *chances, _difference(pair, 100, " points"))
    console().print(table)
    if compared.error >= _TINY:
        say(f"\nA difference under {100 * compared.error:.2g} points may be luck of the sample.", "yellow")
    for caution in compared.cautions:
        say(f"\n{caution}", "yellow")
    first, second = (
        tuple(note for note in notes if note not in compared.cautions) for notes in compared.notes
    )
    _show_notes(first, second)


def _show_notes(first: tuple[str, ...], second: tuple[str, ...]) -> None:
    notes = [("-" if note in second else "A", note) for note in first]
    notes += [("B", note) for note in second if note not in first]
    if notes:
        say()
        show_table([(mark, styled(note, "dim")) for mark, note in notes], first="dim")


def _amount(amount: "Figure | None") -> str:
    return "" if amount is None else f"{float(amount):,.2f}"


def _difference(pair: "Pair", scale: int, unit: str) -> Text:
    if pair.difference is None:
        return Text()
    difference = float(pair.difference)
    if abs(difference) < 1e-12:
        return Text("same", "dim")
    return Text(f"{difference * scale:+,.2f}{unit}", "cyan" if difference > 0 else "magenta")
