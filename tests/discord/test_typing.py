"""`/roll`, `/odds` and `/do`."""

from affray.games.donjons.table_file import table_of
from affray.table.typed import COMMANDS
from tests.support import ROOT


def test_one_roll_needs_no_table(club, monkeypatch):
    monkeypatch.setenv("AFFRAY_PLUGINS", str(ROOT / "examples" / "games"))
    ann = club.member("Ann")
    odds = ann.slash("odds", game="dawn", dice="d12 d10 2d8 d6 vs d10 2d8 d6")
    assert "71.5%" in odds and "(exact)" in odds and not odds.message.flags.ephemeral
    for line in (
        "d10 2d8 faces 9 8 1",
        "d10 2d8 --faces 9 8 1",
        "d10 2d8 \u2014faces 9 8 1 ! vs the door",
        "d10 2d8 faces=9 8 1",
    ):
        assert "total 17" in ann.slash("roll", game="dawn", dice=line)
    typo = ann.slash("roll", game="dawn", dice="d7")
    assert "d7" in typo and typo.message.flags.ephemeral
    assert "dawn, dragons" in ann.slash("roll", game="chess", dice="2")
    assert ann.slash(
        "roll", game="dragons", dice="3 technique 60 vs 50", private=True
    ).message.flags.ephemeral

    assert ann.complete("roll", "game", "age of") == ["dragons"]
    for game in ann.complete("roll", "game", ""):
        for line in ann.complete("roll", "dice", "", game=game):
            assert "🎲" in ann.slash("roll", game=game, dice=line), (game, line)
    assert "3 level" in ann.complete("odds", "dice", "3 le", game="donjons")
    assert "There is no table" in ann.slash("play")


def test_plain_dice_roll_anywhere_and_a_tables_own_need_no_game(club, monkeypatch):
    ann = club.member("Ann")
    rolled = ann.slash("roll", dice="1d20+5 faces 12 ! For the door")
    assert "Total: 17" in rolled and "> Ann: For the door" in rolled and not rolled.message.flags.ephemeral
    assert "name a game" in ann.slash("roll", dice="3 technique 60")
    club.table("dawn")
    for dice, game in {
        "2d8": "dawn",
        "d10 2d8 vs hard": "dawn",
        "d8+4": "plain",
        "d8+4 faces 3": "plain",
        "d20": "plain",
    }.items():
        assert ann.slash("roll", dice=dice).text.startswith(f"-# {game} {dice}\n🎲")
    assert "-# plain" in ann.slash("roll", dice="2d8", game="plain") and "d8 vs" in ann.complete(
        "roll", "dice", "d8 v"
    )

    # Slow work is acknowledged in public, and still refused in private.
    monkeypatch.setattr("affray.discord.replying._QUICK_SECONDS", 0)
    public = len(club.messages())
    assert "5.0%` 25" in ann.slash("odds", dice="1d20+5")
    assert ann.slash("roll", dice="d10 2d7").message.flags.ephemeral and len(club.messages()) == public + 1


def test_one_roll_follows_the_rulings_of_the_channels_table(club):
    (gm,) = club.table("dawn")

    def result(more=""):
        return gm.slash(
            "roll", game="dawn", dice=f"3d8 faces 1 1 8 vs 2d6 vs_faces 2 2 {more}"
        ).text.partition("\n")[2]

    usual, ruled = result(), result("rule hitch_cp=once")
    gm.do("rule hitch_cp once")
    assert usual != ruled == result()


def test_do_takes_the_terminals_lines(club):
    gm, ann = club.table("dawn", "Wren")
    helped = gm.do("help").text
    assert all(f"\n{verb} " in helped for verb in COMMANDS)
    assert "d12 2d8 against" in ann.do("odds attack Footnote") and club.campaign.revision == 1
    assert "d12 2d8 against" in ann.do("attack Footnote")
    assert "only your own dice" in ann.do("11 7 1 / 2 3 4 5 1 2")
    gm.do("11 7 1 / 2 3 4 5 1 2")
    assert "No choice is waiting for you" in ann.do("skip")
    gm.do("choose Deafened")
    assert "Deafened" in club.board and "No. 2 by Ann" in ann.do("log")
    assert "hitch_cp = each" in ann.do("rules") and "traits=" in ann.do("help attack")
    assert "Did you mean" in ann.do("atack") and "Only the GM" in ann.do("end")
    assert "Osric" in ann.do("state") and "saved" in ann.do("quit")
    assert "Still needed" in gm.do("foe")


def test_do_completes_whole_lines_that_it_then_takes(club):
    _, ann = club.table("dawn", "Wren")
    assert ann.complete("do", "line", "att") == ["att", "attack"]
    assert "end" not in ann.complete("do", "line", "e")
    (_, line) = ann.complete("do", "line", "attack Foot")
    assert line == 'attack "Footnote 12"' and "d12" in ann.do(line)


def test_no_line_reads_a_file_of_the_hosts(club, tmp_path):
    (gm,) = club.table("donjons")
    scenario, table = tmp_path / "mine.toml", tmp_path / "table.csv"
    scenario.write_text('game = "donjons"\ntitle = "Only on the disk"\n')
    table.write_text("successes,0,1\n0,failure,failure\n1,success,success\n")
    assert table_of(table.read_text())
    replies = [
        gm.do(f"load {scenario}"),
        gm.do(f'rule table "{table}"'),
        gm.slash("table bring", encounter=str(scenario)),
        gm.slash("roll", game="donjons", dice=f"3 rule table={table}"),
        gm.slash(
            "table start", channel=club.call(club.guild.create_text_channel, "other"), example=str(scenario)
        ),
    ]
    assert club.campaign.revision == 1 and len(club.campaigns.list()) == 1
    assert not any("Only on the disk" in each or "🎲" in each for each in replies), replies
    gm.slash("table bring", file=("table.csv", table.read_bytes()))
    assert club.campaign.position.state.rulings.table
    assert "stand-in" not in (odds := gm.slash("odds", game="donjons", dice="1")) and "(exact)" in odds


def test_dice_that_are_not_plain_are_told_why(club):
    ann = club.member("Ann")
    causes = {"1d20+1d4-1d6": "only a number taken away", "1d20+5 attack": "after a !", "1000d6": "at most"}
    assert all(cause in ann.slash("roll", dice=dice) for dice, cause in causes.items())
    assert "no target" in ann.slash("odds", dice="1d20+5 vs 15")
