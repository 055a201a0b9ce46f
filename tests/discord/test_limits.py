"""The largest and the most hostile of everything. `Club` holds each request to Discord's limits as it closes."""

import re

from hypothesis import given
from hypothesis import strategies as st

from affray import limits
from affray.discord.text import escaped, unmarked
from affray.words import plain

HOSTILE = "@everyone <@1> <@&2> <#3> **b** _i_ ||s|| ~~x~~ `c` [a](https://x.test) :smile: \\"


def started(club, text):
    gm = club.member("Gwen")
    reply = gm.slash("table start", file=("large.toml", text.encode()))
    assert "You are the GM" in reply, reply
    return gm


@given(st.text("\\*_~`|<>[]#@:/-+. \n1a\x1b\u202e"))
def test_escaping_leaves_no_markup_and_loses_nothing(text):
    bare = re.sub(r"\\.", "x", escaped(text))
    assert not re.search(r"[\\*_~`|<>\[\]#@]|:[/1a]|^ *(-|\+|1+\.)\s", bare, re.MULTILINE)
    assert unmarked(escaped(text)) == plain(text)


def test_users_text_stays_text_and_mentions_nobody(club):
    (gm,) = club.table("donjons", name=HOSTILE)
    player = club.member("**@here**")
    gm.do(f'rename "Sergeant Maud" to="{HOSTILE}"')
    player.tap(club.board, "Take @everyone")
    gm.do(f"note # {HOSTILE}\n> quoted\n- listed")
    shown = [*club.messages(), player.slash("play"), player.slash("sheet"), player.do(f"task {HOSTILE}")]
    assert f"> GM: # {HOSTILE}\n> > quoted\n> - listed" in club.said and HOSTILE in club.board
    for each in shown:
        assert not re.search(r"(?<!\\)(@everyone|@here|<@|<#|\*\*b|\|\||\[a|://)", each.markdown), (
            each.markdown
        )


def test_the_largest_cast_and_story_are_paged_or_attached(club):
    names = [f"{'🐉' * 30}{'Long name ' * 8}{number:03}" for number in range(limits.CHARACTERS)]
    story = ("All of this is told. " * 1000)[: limits.TEXT_CHARS - 8] + " The end"
    party = "".join(f'[[party]]\nname = "{name}"\nattributes = {{ Thews = 3 }}\n' for name in names)
    gm = started(club, f'game = "donjons"\nstory = "{story}"\n{party}')
    assert story in club.messages()[0].files["in-full.txt"].decode()
    board = club.board
    assert "/do state shows all" in board and names[0] in board

    ann, offered = club.member("Ann"), set()
    menu = ann.tap(board, "Characters")
    for _ in range(5):
        offered |= {option["label"] for option in menu.menus["Pick a character"]["options"]}
        last, menu = menu, ann.pick(menu, "Pick a character", "▶ More")
    assert {label[-3:] for label in offered} >= {name[-3:] for name in names}
    menu = ann.pick(menu, "Pick a character", "◀ Back")
    ann.pick(
        menu,
        "Pick a character",
        next(o["label"] for o in last.menus["Pick a character"]["options"] if o["label"].endswith("099")),
    )
    assert [link.characters for link in club.announcer.room.players()] == [(names[-1],)]
    assert len(gm.complete("sheet", "character", "")) <= 25 and names[-1] in gm.do("state").everything


def test_the_largest_pool_is_picked_across_pages_and_rolled(club):
    assets = ", ".join(f'"{"Heirloom " * 10}{number:02}" = "d6"' for number in range(70))
    gm = started(
        club,
        f'game = "dawn"\n[[party]]\nname = "Wren"\nattributes = {{ Agility = "d8" }}\nassets = {{ {assets} }}',
    )
    form = gm.do("odds test Wren hard Agility")

    def heirlooms(shown):
        return [o["label"] for o in shown.menus["Traits"]["options"] if o["label"].startswith("Heirloom")]

    first = heirlooms(form)[0]
    form = gm.pick(form, "Traits", "Agility", first, "▶ More")
    second = heirlooms(form)[0]
    form = gm.pick(form, "Traits", second)
    assert first != second and "d8 2d6" in form
    form = gm.type_in(form, "Plain dice", f"{limits.POOL_DICE - 3}d12")
    gm.tap(form, "Roll")
    assert len(club.campaign.entries()[2].command["faces"][0]) == limits.POOL_DICE


def test_the_most_dice_and_the_longest_words(club):
    (gm,) = club.table("dragons")
    rolled = gm.slash("roll", game="donjons", dice=str(limits.D6))
    assert len(re.findall(r"\b[1-6]\b", rolled.everything)) >= limits.D6
    form = gm.do(f'odds assault description="{"word " * 1100}"')
    assert "attached file" in form and "87.5%` success" in form
    opened = gm.tap(form, "Describe")
    assert "Too long to show" in str(opened.result.modal)
    gm.tap(gm.fill(opened), form.green)
    assert club.campaign.entries()[1].command["values"]["description"].count("word") == 1100
