"""Every field that takes a number or a die means the same, whichever keyboard made its signs and digits."""

import re
from contextlib import suppress
from functools import cache
from itertools import product

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import affray
from affray import dawn, words
from affray.dice.faces import read_faces
from affray.dice.pools import pool_notes, read_labelled_pool
from affray.engine.lines import read_line
from affray.errors import AffrayError, Illegal, Malformed
from affray.games import find_single_roll
from affray.games.built_in import BUILT_IN
from affray.games.medievalien.notation import read_weapon, read_zones
from affray.kit.move_fields import params
from affray.kit.params import read_pairs
from tests.support import said

SIGNS = {
    "+": "\uff0b\ufe62\u2795\u207a",
    "-": "\uff0d\u2212\u2010\u2011\u2013\u2014\u2796\ufe63\u207b",
    "=": "\uff1d\ufe66",
    ",": "\uff0c\u3001\u060c\ufe50",
    ";": "\uff1b\u061b\ufe54",
    ":": "\uff1a\ufe55",
    "/": "\uff0f",
    "d": "\uff44\U0001d41d",
}
NOUGHTS = "\uff10\u0660\u06f0\u0966\u0e50\U0001d7ce"
"""Full-width, Arabic, Persian, Devanagari, Thai and bold."""
CIRCLED_ONES = "\u2460\u2776\u2780\u24f5"
VALUES = {
    "number": ["1", "2", "10", "+2", "-1"],
    "pool": ["d8", "2d6+d10", "8,12", "+d6", "+2d4", "-d6"],
    "ratings": ["Thews=3,Saavy=10", "Agility:d10;Strength:d6", "Soma=-1", "Wits:+2"],
    "one": ["d8", "d10", "8", "1"],
    "some": ["d8,d6", "+d6"],
}


@st.composite
def keyboards(draw):
    """A way to retype the signs and numbers of a text. Its letters stay, but for the d of a die."""
    signs = {plain: draw(st.sampled_from([plain, *others])) for plain, others in SIGNS.items()}
    nought, one = draw(st.sampled_from(NOUGHTS)), draw(st.sampled_from(CIRCLED_ONES))
    style, mark = (
        draw(st.sampled_from(["script", "circled", "keycap"])),
        draw(st.sampled_from(["", "\u200f"])),
    )

    def retyped(found):
        if found[0] in signs:
            return mark + signs[found[0]]
        if style == "circled" and 1 <= int(found[0]) <= 10:
            return chr(ord(one) + int(found[0]) - 1)
        return "".join(
            f"{n}\ufe0f\u20e3" if style == "keycap" else chr(ord(nought) + int(n)) for n in found[0]
        )

    return lambda text: re.sub(r"\d+|[-+=,;:/]|d(?=\d)", retyped, text)


@cache
def table(game):
    return affray.load(game).position


def result(read, *typed):
    try:
        return read(*typed)
    except AffrayError as error:
        return type(error)


def values_for(param):
    if re.search("(?i)weapons|attacks", param.label):
        return ["Bow:0-1", "Sling=1/2;Axe=0"]
    return [] if getattr(param, "write_in", False) else VALUES.get(param.kind, [])


def played(position, line):
    after, events = position.begin(position.bind(*read_line(position, line)), 1)
    return after.state, dict(after.open), said(events)


@cache
def lines(game):
    """Each field of each move, keyed and bare, in those lines that are legal with only a name before it."""
    position, found = table(game), {}
    who = f'"{next(iter(position.state.characters))}"'
    for verb, kind in position.moves.items():
        for key, (param, _) in params(kind).items():
            for start, keyed, value in product(("Newt", who), (f"{key}=", ""), values_for(param)):
                line = f"{verb} {start} {keyed}{value}"
                with suppress(AffrayError):
                    if value in str(read_line(position, line)[1].get(key)):
                        found[line] = played(position, line)
    return found


@pytest.mark.parametrize("game", BUILT_IN)
@settings(max_examples=8)
@given(retype=keyboards())
def test_every_field_reads_the_same(game, retype):
    single = find_single_roll(game)
    fields = [param for kind in table(game).moves.values() for param, _ in params(kind).values()]
    for param in (single.pool, *single.options.values(), *fields):
        for value in VALUES[param.kind] if param.kind in ("number", "pool", "ratings") else ():
            assert result(param.read, retype(value)) == result(param.read, value), (param.label, value)


@pytest.mark.parametrize("game", BUILT_IN)
@settings(max_examples=4, phases=[Phase.generate])
@given(retype=keyboards())
def test_every_line_plays_the_same(game, retype):
    assert len(lines(game)) > 20
    for line, meant in lines(game).items():
        assert result(played, table(game), retype(line)) == meant, ascii(retype(line))


@settings(max_examples=25)
@given(retype=keyboards())
def test_the_right_values(retype):
    position = table("dawn")
    for typed, cp in (("+1", 4), ("-1", 2), ("- 2", 1), ("1", 1), ("to=+10", 13), ("to==2", 2)):
        assert played(position, f"overrule Wren cp {retype(typed)}")[0].characters["Wren"].cp == cp
    assert read_weapon(retype("Bow 0-2")) == ("Bow", (0, 1, 2))
    assert read_faces(retype("10, 3"), (10, 8)) == (10, 3)
    assert len(read_zones(retype("3"))) == 3


def test_the_minus_key_of_a_japanese_keyboard():
    assert words.whole("\u30fc\uff12", "It", -5) == -2
    assert words.plain_keys("\u30ed\u30fc2") == "\u30ed\u30fc2"


@pytest.mark.parametrize(
    ("pool", "dice"),
    [
        ("Physical⑩ Fight⑧ d6", [10, 8, 6]),
        ("⑩Physical ❽Fight", [10, 8]),
        ("d⑩ ②d⑧ d8⑥ ⑫④", [10, 8, 8, 8, 6, 12, 4]),
    ],
)
def test_a_circled_number_is_a_die_of_its_own(pool, dice):
    assert dawn.odds(pool).to_json()["dice"] == dice


@pytest.mark.parametrize("typed", ["①②", "2²", "1②", "1½"])
def test_two_numbers_never_run_into_one(typed):
    with pytest.raises(Malformed):
        words.whole(typed, "It")


def test_a_word_that_ends_in_a_size_is_a_label_with_a_note():
    assert read_labelled_pool("Physical10 d6")[0] == (6,)
    assert pool_notes("Physical10 d6") == ("'Physical10' is read as a label. If it is a die, add 'd10'.",)


def test_names_keep_their_own_signs_and_digits():
    name = "\u2764\ufe0f Mk\u2013\u2461 O\xb4Hara\u2764\ufe0f"
    assert read_pairs(f"{name}\uff1d\uff13", "It") == {name: "\uff13"}
    assert read_line(table("dawn"), f'asset Wren "{name}" d8')[1]["name"] == name


def test_opponents_in_donjons_are_numbered_and_the_party_is_not(start):
    campaign = start("donjons")
    for _ in range(2):
        campaign.do('join Sentry "Thews 3" npc')
    assert list(campaign.position.state.characters)[-2:] == ["Sentry", "Sentry 2"]
    with pytest.raises(Illegal, match="is taken"):
        campaign.do('join Sentry "Thews 3"')


def test_xp_is_awarded_and_what_it_cannot_buy_has_a_price(start):
    campaign = start("dawn")
    with pytest.raises(Illegal, match="2 for an attribute"):
        campaign.do("advance Wren Agility")
    assert said(campaign.do("xp Wren")) == "Wren gains 1 XP and has 1."
    for line, told in (
        ("Wren Agility", "Agility costs 2 XP, and Wren has 1"),
        ("what=agil", "Agility costs 2 XP"),
        ('Wren A third ability "Diving"', "A third ability costs 3 XP"),
        ("Osric Brawling", "Osric has 0 XP, which buys nothing. A step costs 1 XP for an ability"),
    ):
        with pytest.raises(Illegal, match=told):
            campaign.do(f"advance {line}")
    campaign.do('xp 2 "The bell is silent."')
    campaign.do("advance Wren Agility")
    assert [sheet.xp for sheet in campaign.position.state.characters.values()] == [1, 2, 0]
