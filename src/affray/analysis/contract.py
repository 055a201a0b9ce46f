"""What every game must get right, found by playing it at random. Each fault says how to mend it."""

import json
import random
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from affray import words
from affray.analysis.simulate import simulate
from affray.analysis.subjects import under_way
from affray.dice.sources import Dice
from affray.engine.forms import form
from affray.engine.position import Position, read_picks
from affray.engine.record_moves import RECORD_MOVES
from affray.engine.saving import restore, save
from affray.errors import AffrayError, Malformed, TooLarge
from affray.games import find_single_roll, scenario_texts
from affray.games.plugin_mistakes import collisions, idle_members, loose_ends, records, unfit_fields
from affray.kit.game import Game
from affray.kit.move_fields import describe, help_line
from affray.kit.prompts import Answer, Roll
from affray.kit.sheet_files import keys_of, sheet_table
from affray.kit.simple.game import SimpleGame
from affray.kit.simple.ordinary import wishes
from affray.kit.simple.throws import Throw, resolved
from affray.scenarios.reading import loads
from affray.scenarios.scenario import Scenario

TERMINAL_WORDS = (
    "roll choose skip undo redo odds advise auto hand state log help quit load private solve rules"
)
CONFLICTS = 10
LONGEST = 2_000
_READINGS_TRIED = 100


class Fault(Exception):
    """A game breaks the contract."""


def checks(game: Game[Any]) -> Iterator[str]:
    """What holds, point by point, until a Fault or an error of the game's own is raised."""
    for mistake in (
        *collisions(game),
        *loose_ends(game),
        *unfit_fields(game),
        *idle_members(type(game), game.rulings, *records(game)),
    ):
        raise Fault(mistake[:1].upper() + mistake[1:])
    _check_moves(game)
    yield "Its moves have verbs of their own, and help."
    _check_single_roll(game.name)
    yield "Its single roll and odds work."
    texts = {stem: text for stem, text in scenario_texts(game.name).items() if stem != "template"}
    if not texts:
        raise Fault('It has no example. Give the game example = """...""", a scenario with a conflict.')
    scenarios = [loads(text, f"the {stem}") for stem, text in texts.items()]
    for scenario in scenarios:
        if not under_way(scenario.position):
            raise Fault(
                f"No conflict is under way in {scenario.source}. Give it a conflict, and somebody to act."
            )
        _check_sheets(scenario)
    yield "Its example loads, and its sheets read back as they are written."
    for seed in range(CONFLICTS):
        start = scenarios[seed % len(scenarios)].position
        _play(start.with_tactics("full" if seed % 2 else "plain"), random.Random(seed))
    yield f"In {CONFLICTS} conflicts of random play, every step was legal, repeatable and within its bounds."
    sampled = simulate(scenarios[0], runs=100, seed=1, policy="simple")
    yield f"Simple play wins {words.percent(sampled.outcomes['win'])} of the example, {sampled.method_text}."


def _check_moves(game: Game[Any]) -> None:
    taken = {*TERMINAL_WORDS.split(), "tactics", *(kind.verb for kind in RECORD_MOVES)}
    for kind in game.moves:
        if kind.verb in taken:
            raise Fault(f'The verb {kind.verb} of {kind.__name__} is taken. Give it another: verb = "...".')
        if not help_line(kind).endswith("."):
            raise Fault(
                f"{kind.__name__} has no help. Give it a docstring of one sentence, with a full stop."
            )
        taken.add(kind.verb)
    for name, times in Counter(exchange.kind for exchange in game.exchanges).items():
        if times > 1:
            raise Fault(f'Two exchanges are saved as {name}. Give one of them another: kind = "...".')


def _check_single_roll(name: str) -> None:
    single = find_single_roll(name)
    options = dict(single.example)
    pool = options.pop("pool")
    first, again = (single.roll(pool, seed=3, **options).to_json() for _ in range(2))
    if first != again or sum(bar.chance for bar in single.odds(pool, **options).charts()[0].bars) != 1:
        raise Fault(
            "The single roll is not repeatable. A rule may read its faces, and must not roll its own."
        )
    single.sheet(single.rulings())


def _check_sheets(scenario: Scenario) -> None:
    game, sheets = scenario.position.game, scenario.position.state.characters
    for name, sheet in sheets.items():
        keys = keys_of(game.scenario, name, sheet)
        table = sheet_table(game.scenario, party=sheet.party)
        again = table.model_validate(keys).sheet(scenario.position.state.rulings)
        if keys_of(game.scenario, name, again) != keys:
            raise Fault(f"The sheet of {name} does not read back as it is written. Check its Params.")


def _play(position: Position[Any], luck: random.Random) -> None:
    for step in range(LONGEST):
        _check_position(position)
        if step % 10 == 0:
            json.dumps(
                [[field.to_json() for field in form(kind, position.state, {})] for kind in position.offered()]
            )
        if position.open:
            position = _answer(position, min(position.open), luck)
        elif position.outcome:
            return
        elif moves := position.game.candidates(position.state):
            _check_ordinary_play(position)
            move = luck.choice(moves)
            try:
                position = position.begin(position.check(move), 1)[0]
            except (Malformed, TooLarge) as error:
                raise Fault(f"{describe(move)} cannot be made. {error}") from None
            except AffrayError as error:
                raise Fault(
                    f"{describe(move)} is offered and then refused: {error} "
                    "Keep it from being offered, with a field's options or `when`, or with allow()."
                ) from None
        else:
            raise Fault(
                "The conflict has not ended and nobody can act. Make ending() cover this table, or acting() "
                f"name someone: {_brief(position)}"
            )
    raise Fault(f"A conflict ran for {LONGEST:,} steps. See that ending() can come true: {_brief(position)}")


def _answer(position: Position[Any], number: int, luck: random.Random) -> Position[Any]:
    prompt, name = position.ask(number), type(position.open[number]).__name__
    if isinstance(prompt, Roll):
        _check_odds(position, number)
        answer = Answer(tuple(tuple(luck.randint(1, size) for size in hand.dice) for hand in prompt.hands))
    else:
        picks = (luck.choice(prompt.options).value,) if prompt.tactical else prompt.default
        try:
            answer = Answer(picks=read_picks(prompt, prompt.default) and picks)
        except AffrayError as error:
            raise Fault(f"The default of {name} is no answer: {error} Unattended play takes it.") from None
    before, (after, _) = save(position), position.answer(number, answer)
    if save(position) != before or position.answer(number, answer)[0] != after:
        raise Fault(
            f"{name} is not repeatable. It must give a new table, change nothing, and roll no dice itself."
        )
    return after


def _check_odds(position: Position[Any], number: int) -> None:
    """The table shows these before each throw, and they try faces that random play would seldom meet."""
    exchange = position.open[number]
    if not isinstance(exchange, Throw):
        return
    reading = exchange.dice(position.state)
    try:
        hash((reading, reading.throw(Dice(0))))
    except TypeError as error:
        if "unhashable" not in str(error):
            raise
        raise Fault(
            f"The roll of {type(exchange).__name__} cannot be weighed ({error}). Its rule's terms and result must be "
            "numbers, bools, words, enums or tuples."
        ) from None
    position.odds(number)
    for read in islice(reading.weighed().chances, _READINGS_TRIED):
        resolved(exchange, position.state, read)


def _check_ordinary_play(position: Position[Any]) -> None:
    """Tactics may rule out all that a side's play wishes, but the rules alone should not."""
    game, state = position.game, position.with_tactics("full").state
    if not (isinstance(game, SimpleGame) and (play := game.play_of(state))):
        return
    # A house rule may drop an action that the play which it inherits still wishes.
    for each in wishes(play, state) if play in vars(type(game)).values() else ():
        if type(each) not in game.moves:
            raise Fault(
                f"{play.__name__} gives {type(each).__name__}, which is not in the game's moves. Add it."
            )
    if not game.wished_move(state):
        raise Fault(
            f"{play.__name__} gives no action that {state.acting()[0]} may take. Let it end with one that is "
            f"allowed here, such as {describe(game.candidates(state)[0])}: {_brief(position)}"
        )


def _check_position(position: Position[Any]) -> None:
    game, state = position.game, position.state
    for exchange in position.open.values():
        if type(exchange) not in game.exchanges:
            raise Fault(f"{type(exchange).__name__} cannot be saved. List it in the game's exchanges.")
    try:
        if restore(game, json.loads(json.dumps(save(position)))) != position:
            raise Fault(
                "The table is not the same once it is saved. Use tuples for lists, and true annotations."
            )
    except AffrayError as error:
        raise Fault(f"A rule leaves a field's bounds. {error} Keep it inside them, or widen them.") from None
    json.dumps([game.board(state, True), game.board(state, False)])


def _brief(position: Position[Any]) -> str:
    return json.dumps(save(position)["state"], ensure_ascii=False)[:400]
