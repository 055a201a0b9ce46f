"""Who is waited for and for what, and what the green button does with a pool that others have a part in."""

from tests.discord.group import Group


def waits(club):
    """The places of the messages that say so, counted from the foot."""
    return [n for n, each in enumerate(reversed(club.messages())) if "waits for you" in each]


def test_the_gm_rolls_a_players_pool_as_she_has_it_and_that_spends_her_form(club):
    group = Group(club, "dawn", players=2)
    gm, (ann, bo) = group.gm, group.players
    gm.slash("table settings", approval=True)
    form = ann.pick(ann.slash("play"), "Against", "Crew")
    gm.do("rename Crew Rats")
    assert "Against whom: Rats" in ann.again(form)
    ann.tap(ann.again(form), "Ask the GM")
    gm.tap(gm.slash("play"), "Approve")
    assert "Rats: 4d6" in club.board
    form = gm.tap(club.board, "Aude: Attack")
    assert "as Ann has it" in form
    gm.tap(form, "Roll")
    assert "Aude attacks Rats" in club.board and "approve" not in club.board
    assert club.board.green == "Bors: Attack" and club.mentions(bo) == 1
    assert "Rats" not in ann.slash("play")


def test_an_asker_hears_when_the_answers_are_in_and_a_friend_of_their_own_turn(club):
    _, ann, bo = club.table("dawn", "Wren", "Osric", mentions=True)
    form = ann.tap(ann.slash("play"), "Ask for help")
    bo.pick(bo.tap(club.board, "Help"), "Add your help", "Decline")
    assert (club.mentions(ann), club.mentions(bo)) == (1, 1)
    ann.tap(ann.again(form), "Ask for help")
    ann.tap(club.board, "Wren: Attack")
    assert (club.mentions(ann), club.mentions(bo)) == (1, 3) and waits(club) == [0]


def test_the_gms_verdict_reaches_whoever_asked_and_nobody_else(club):
    gm, ann, bo = club.table("dawn", "Wren", "Osric", mentions=True)
    gm.slash("table settings", approval=True)
    bo.tap(bo.do("attack"), "Ask the GM")
    gm.tap(gm.slash("play"), "Approve")
    assert "has approved Osric's action" in club.board
    assert [club.mentions(each) for each in (gm, ann, bo)] == [1, 0, 1]
    ann.tap(ann.slash("play"), "Ask the GM")
    gm.fill(gm.tap(gm.slash("play"), "Send back"), "No.")
    assert "sent Wren's action back" in club.board
    assert [club.mentions(each) for each in (gm, ann, bo)] == [2, 1, 1]


def test_private_play_does_not_answer_a_mention(club):
    gm, ann = club.table("dawn", "Wren")
    gm.slash("table settings", mentions=True)
    ann.do("private note Hush.")
    assert waits(club) == [0]


def test_a_table_of_an_earlier_release_calls_nobody_twice(club):
    _, ann = club.table("dawn", "Wren", mentions=True)
    with club.campaigns.database.transaction() as connection:
        connection.execute("UPDATE discord_tables SET waited = ?", (f"[{ann.actor.id}]",))
    club.restart()
    assert club.mentions(ann) == 0 and club.announcer.table.waited == [(ann.actor.id, "")]
