"""What the channel reads: one message for each exchange, with people's own words, and the board at its foot."""

import pytest

from affray.cli.output import console
from affray.cli.table_view import show_log
from affray.discord import news
from tests.discord.group import Group
from tests.support import ROOT


def at_a_cost(club, knight):
    """Real dice make it a Success at a Cost. Gives the question of where the Fatigue goes."""
    form = knight.slash("play")
    return knight.fill(
        knight.tap(form, "Real dice"), "4 " * int(form.text.rpartition(": ")[2].partition("d")[0])
    )


def test_a_success_at_a_cost_is_one_message_that_unfolds(club):
    gm, ann, _ = club.table("medievalien", "Dame Isaut", "Brother Odo")
    start = len(club.env.http_requests)
    question = at_a_cost(club, ann)
    first = club.board
    assert "Success at a Cost." in first and question.message.id > first.message.id
    assert ann.tap(question, question.green) is None
    board = club.board
    assert board.message.id == first.message.id and len(club.sent("POST", start)) == 1
    assert board.text.count("🎲") == 1 and "marks 1 Fatigue" in board and "Brother Odo to act" in board
    assert {"Sheet", "Advice", "Take Wren"} <= set(board.buttons) and len(club.private(ann)) == 1

    # The GM's question has waited, and its answer joins the result that it belongs to.
    gm.do("note Dust falls.")
    tag = gm.tap(club.board, "Loose ends (1)")
    gm.fill(gm.tap(tag, "Write your own"), "#Winded")
    *_, result, newest = club.messages()
    assert "with Clapper Tongue" in result and "#Winded" in result and len(club.sent("POST", start)) == 2
    assert "Added above\nDame Isaut is #Winded" in newest and "Loose ends" not in str(newest)


@pytest.mark.parametrize("why", ["a mention", "a pause", "other play"])
def test_an_exchange_moves_to_the_foot_when_an_edit_would_go_unseen(club, monkeypatch, why):
    gm, ann, bo = club.table("dawn", "Wren", "Osric", mentions=why == "a mention")
    gm.do("attack Wren")
    first = club.board.message.id
    if why == "a pause":
        monkeypatch.setattr(news, "_PAUSE", -news._PAUSE)
    if why == "other play":
        bo.do("note Careful.")
    club.restart()
    ann.tap(club.board, "Wren: Roll")
    newest = club.messages()[-1]
    assert "Wren attacks" in newest and "🎲" in newest and club.said.count("Wren attacks") == 1
    assert newest.message.id != first and club.mentions(bo) == (why == "a mention")


def test_people_narrate_an_action_and_a_result_in_their_own_names(club):
    gm, ann, bo = club.table("medievalien", "Dame Isaut", "Brother Odo")
    ann.tap(ann.fill(ann.tap(ann.slash("play"), "Narrate"), "She sets her spear."), "Roll")
    while "Decide" in str(club.board):
        ann.do("choose")
    bo.do("attack ! The censer swings.")
    bo.do("roll ! Smoke!")
    hers = next(each for each in club.messages() if "Dame Isaut attacks" in each)
    assert list(hers.buttons) == ["Narrate…"] and "> Ann: She sets her spear.\n🎲" in hers
    assert gm.fill(gm.tap(hers, "Narrate"), "It *howls*.") is None
    ann.do("! I cheer.")
    *_, hers, his = club.messages()
    assert hers.text.endswith("> GM: It *howls*.") and not hers.rows
    said = ["Bo: The censer swings.", "Bo: Smoke!", "Ann: I cheer."]
    assert all(f"> {each}" in his for each in said)
    recap = ann.slash("table recap").everything
    assert all(f"*{each.replace(':', ':*')}" in recap for each in (*said, "Ann: She sets her spear."))
    assert "no seat" in club.member("Cy").tap(his, "Narrate")


def test_one_loose_end_leads_to_the_next_and_the_green_button_keeps_the_best_die(club):
    group = Group(club, "medievalien", players=1)
    question = group.players[0].tap(club.board, "Aude: Attack")
    assert "`2` `5`" in club.board and "Where does the Fatigue go?" in question
    group.players[0].tap(question, "Wits")
    assert "None of the loose ends is yours" in group.players[0].tap(club.board, "Loose ends")
    tag = group.gm.tap(group.gm.tap(club.board, "Loose ends"), "Swallow")
    assert group.gm.tap(tag, tag.green) is None and "strikes Aude with Swallow" in club.board


def test_a_loose_end_takes_no_mistyped_move_for_its_answer(club):
    (gm,) = club.table("dawn")
    gm.do("attack Wren")
    gm.do("2 2 2 / 8 8 8 8 8 8")
    assert "Did you mean" in gm.do("atack Osric") and "d10" in gm.do("Odds attack Osric")
    assert "start with /do choose" in gm.do("Atack") and club.campaign.waiting
    gm.do("Choose Deafened ! The bell cracks.")
    assert "complication is Deafened.\n> GM: The bell cracks." in club.board and not club.campaign.waiting
    assert "Which" not in club.said and not any("attack" in each.buttons for each in club.private(gm))


def test_the_gms_buttons_are_the_gms_alone(club):
    group = Group(club, "dragons", players=1)
    assert "for the GM" in group.players[0].tap(club.board, "GM: Usual move") and club.campaign.revision == 1


def test_a_channel_of_an_earlier_release_plays_on(club):
    _, ann = club.table("dawn", "Wren")
    board, table = club.board, club.announcer.table
    cue = club.run(club.bot.get_channel(club.channel.id).send("A result.", embeds=board.message.embeds))
    table.cue, table.posts = cue.id, ()
    club.run(club.announcer.keep())
    club.restart()
    ann.send(board, f"usual:{table.campaign}::ae7fe854218c")  # as that release drew the green button
    earlier, newest = club.messages()
    assert earlier.text == "A result." and "Wren attacks" in newest


def test_an_end_that_waited_for_an_old_question_is_told_at_the_foot(club):
    (gm,) = club.table("dawn")
    for who, faces in (("Wren", "1 1 1"), ("Osric", "1 1 1 1")):
        gm.do(f"attack {who}")
        gm.do(f"{faces} / 6 6 6 6 6 6")
    gm.tap(club.board, "GM: Usual answer")
    assert club.board.text.startswith("The whole party is out") and not club.campaign.waiting


def test_long_words_are_cut_and_the_result_stays(club):
    gm, ann = club.table("dragons", "Ysolde")
    assert "no result to add words to" in ann.do("! Early.") and "private note" in ann.do("private ! Hush.")
    gm.do(f"assault Ysolde ! {'word ' * 380}")
    ann.do(f"roll ! {'more ' * 380}")
    content = club.board.message.content
    assert "> **GM:** word" in content and "> **Ann:** more" in content and "🎲" in content
    assert "**Assault" in content and club.board.everything.count("more") > 380
    assert "*GM:* “word" in ann.slash("table recap").everything


def test_every_throw_of_an_exploding_die_is_shown(club, monkeypatch):
    monkeypatch.setenv("AFFRAY_PLUGINS", str(ROOT / "examples" / "games"))
    (gm,) = club.table("standoff")
    for line in ("shoot June Cobb", "8 / 1", "8", "8", "2"):
        gm.do(line)
    assert club.board.text.count("`d8:8`") == 3


def test_undo_means_the_same_typed_as_tapped_and_signs_a_note(club):
    gm, ann = club.table("dawn", "Wren")
    for line in ("attack Wren", "2 2 2 / 8 8 8 8 8 8"):
        gm.do(line)
    ann.do("note Ouch.")
    gm.do("choose Deafened")
    gm.slash("undo")
    assert "Undone: Ann: Ouch." in club.board and "Deafened" in club.board.foot[0]


def test_a_channel_is_told_when_its_table_changes_hands_moves_or_closes(club):
    gm, ann = club.table("dawn", "Wren")
    gm.slash("table handover", to=ann.actor)
    assert "Ann is now the GM" in club.said and club.board.message.id == club.messages()[-1].message.id
    other = club.call(club.guild.create_text_channel, "other")
    ann.slash("table resume", channel=other)
    assert "has moved" in club.messages()[-1] and not any(each.foot for each in club.messages())
    club.channel = other
    ann.slash("table close")
    assert [each.text for each in club.messages()] == ["Ann has closed this table. Its campaign is kept."]


def test_a_large_party_can_be_taken_from_the_board(club):
    sheets = "Name,Fervor,Vigor,Wits\n" + "".join(f"Knight {n},2,3,2\n" for n in "ABCDEF")
    club.table(game="medievalien", file=("party.csv", sheets.encode()))
    ann = club.member("Ann")
    assert "Take Knight A" in club.board.buttons
    assert "You play Knight F" in ann.pick(ann.tap(club.board, "Take another"), "Pick a", "Knight F")


def test_the_terminals_log_signs_words_from_chat(club):
    _, ann = club.table("dawn", "Wren")
    ann.do("attack ! Over the wall.")
    with console().capture() as printed:
        show_log(club.campaign.entries())
    assert "Ann: Over the wall." in printed.get()
