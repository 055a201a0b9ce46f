"""Whatever comes in, only Affray's own errors come out."""

import copy
import json
import tomllib
from contextlib import suppress

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

import affray
from affray.dice.faces import read_faces
from affray.dice.pools import SIZES, read_d6, read_pool, show_pool
from affray.engine.lines import read_line
from affray.errors import AffrayError
from affray.formats.documents import decode
from affray.games import TITLES
from affray.games.donjons.table_file import table_of, tidy_table
from affray.scenarios.reading import examples, loads_party


def soup(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=25).map("".join)


DICE = soup(*"dD0123468 ,+!-", "12", "10", "9" * 5000, "²", "٣")
CELLS = soup(
    *',,;\t\n\n"012+', "name", "Thews", "Soma", "cp", "F", "PS", "Results", "Pass", "d8", "attributes", "."
)
SCALARS = st.integers(-(10**30), 10**30) | st.floats() | st.booleans() | st.text(max_size=5) | DICE
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=5,
)


@settings(max_examples=400)
@given(DICE | VALUES)
def test_the_pool_parser(typed):
    for read in (
        read_pool,
        lambda pool: read_d6(pool, "the rating"),
        lambda faces: read_faces(faces, (6, 12)),
    ):
        with suppress(AffrayError):
            read(typed)


@given(st.lists(st.sampled_from(SIZES), min_size=1, max_size=60))
def test_a_pool_is_read_as_it_is_echoed(dice):
    assert read_pool(show_pool(dice)) == tuple(dice)


@pytest.mark.parametrize(
    "token", ["d7", "0d6", "d", "2d", "d8x", "-d6", "3x8", "d6-1", "1.5", "d%", "d-8", "7"]
)
def test_a_token_that_looks_like_a_die_is_refused_and_never_dropped(token):
    with pytest.raises(AffrayError, match=token):
        read_pool(f"d8 {token}")


@settings(max_examples=300)
@given(
    st.binary(max_size=40)
    | soup(*"[]{}=\"'.,\n#", "game", "party", '"dawn"', "1").map(lambda t: t.encode(errors="ignore"))
)
def test_the_scenario_reader_on_any_bytes(data):
    with suppress(AffrayError):
        affray.loads(decode(data, "f"))


def mutated(data, draw, values):
    """A copy with one value, at any depth, replaced or taken out."""
    holder = data = copy.deepcopy(data)
    while True:
        key = draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if isinstance(holder[key], (dict, list)) and holder[key] and draw(st.integers(0, 4)):
            holder = holder[key]
        elif draw(st.integers(0, 4)):
            holder[key] = draw(values)
            return data
        else:
            del holder[key]
            return data


@pytest.mark.parametrize("name", examples())
@settings(max_examples=120)
@given(data=st.data())
def test_the_scenario_reader_on_a_spoilt_example(name, data):
    spoilt = mutated(tomllib.loads(examples()[name]), data.draw, VALUES | st.dates() | st.integers(0, 13))
    with suppress(AffrayError):
        position = affray.loads(tomli_w.dumps(spoilt)).position
        position.game.panels(position.state)
        json.dumps(position.game.board(position.state, True))


@settings(max_examples=400)
@given(CELLS, st.sampled_from(list(TITLES)))
def test_the_csv_readers(text, game):
    with suppress(AffrayError):
        loads_party(game, text, "f.csv")
    with suppress(AffrayError):
        table_of(tidy_table(text, "f.csv"))


def test_the_export_reader(campaigns):
    campaign = campaigns.start(affray.load("donjons"), seed=1)
    campaign.do("next")
    campaign.roll("1 5 5 2 2 2")
    campaign.do("note One")
    campaign.undo()
    export = json.loads(campaign.export())

    @settings(max_examples=300)
    @given(data=st.data())
    def check(data):
        with suppress(AffrayError):
            imported = campaigns.import_(json.dumps(mutated(export, data.draw, VALUES | st.none())))
            imported.recap()
            imported.undo()
            imported.redo()

    check()


@pytest.mark.parametrize("game", TITLES)
@settings(max_examples=150)
@given(data=st.data())
def test_the_reader_of_typed_moves(game, data):
    position = affray.load(game).position
    words = [*position.state.characters, "who=", "name=", "3", "d8", '"', '"a b"', "'", "=", " ", " ", " "]
    with suppress(AffrayError):
        line = f"{data.draw(st.sampled_from(list(position.moves)))} {data.draw(soup(*words))}"
        position.begin(position.bind(*read_line(position, line)), 1)
