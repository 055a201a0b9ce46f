"""`affray roll` and `affray odds`."""

from collections.abc import Sequence

from affray import words
from affray.cli.flags import HELP, Flags
from affray.errors import Malformed
from affray.games import find_single_roll
from affray.games.roll_line import read_rules, split
from affray.kit.params import Name

_FACES = {"faces": Name("Real dice, in the order of the pool")}


def roll_flags() -> Flags:
    flags = Flags("roll", roll.__doc__)
    flags.add_argument("--seed", type=int, metavar="N", help=HELP["seed"])
    return flags


def odds_flags() -> Flags:
    flags = Flags("odds", odds.__doc__)
    flags.add_argument("--table", action="store_true", help="The whole sheet of pools by difficulty.")
    saving = "With --table: save it as .csv, .json, .png or .svg."
    flags.add_argument("--out", action="append", default=[], metavar="FILE", help=saving)
    return flags


def roll(line: Sequence[str]) -> None:
    """Roll once and explain the result. --faces "5 3 1" reads real dice."""
    game, typed, flags = roll_flags().read(line)
    single = find_single_roll(game)
    pool, raw = split(game, "roll", typed, {**single.options, **single.roll_options, **_FACES})
    faces, rulings = raw.pop("faces", None), read_rules(flags.rule)
    rolled = single.roll(
        pool, seed=flags.seed, faces=faces, rulings=rulings, **single.read(raw, rolling=True)
    )
    notes = single.notes(pool, raw)
    if flags.json:
        _print_json(rolled.to_json() | {"real": faces is not None} | ({"notes": notes} if notes else {}))
        return
    from affray.cli.output import say, show_events

    if faces is not None:
        say("Real dice, as typed in.", "dim")
    show_events(rolled.events)
    for note in notes:
        say(note, "yellow")


def odds(line: Sequence[str]) -> None:
    """The odds of one roll, or with --table the game's sheet of them."""
    game, typed, flags = odds_flags().read(line)
    single, rulings = find_single_roll(game), read_rules(flags.rule)
    if flags.table and typed:
        raise Malformed(f"--table covers every pool, so leave out {words.quoted(' '.join(typed))}.")
    if flags.out and not flags.table:
        raise Malformed("--out saves a sheet, so add --table. For one pool, use --json.")
    if flags.table:
        from affray.cli.odds_sheet import odds_sheet

        odds_sheet(game, rulings, flags.out, flags.json)
        return
    pool, raw = split(game, "odds", typed, single.options)
    chances = single.odds(pool, rulings=rulings, **single.read(raw, rolling=False))
    notes = single.notes(pool, raw)
    if flags.json:
        _print_json({"method": "exact"} | chances.to_json() | ({"notes": notes} if notes else {}))
        return
    from affray.cli.output import say, show_bars

    for place, bars in enumerate(chances.charts()):
        if place:
            say()
        show_bars(bars)
    for note in notes:
        say(note, "yellow")


def _print_json(data: object) -> None:
    """Without `output`, whose import of Rich would take as long as the rest."""
    import json

    print(json.dumps(data))
