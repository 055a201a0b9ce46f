"""Days between taps, restarts, double taps, and Discord failing."""

from affray import Campaigns
from affray.discord import news


def twice(club):
    """From now on Discord delivers each interaction, and at once another just like it."""
    backend, emit = club.env.backend, club.env.backend.emit

    def doubled(event, payload, **options):
        emit(event, payload, **options)
        if event == "INTERACTION_CREATE":
            first = backend.interactions[int(payload["id"])]
            second = backend.new_interaction(first.type, first.channel_id, first.user_id, first.guild_id)
            second.source_message_id = first.source_message_id
            emit(event, payload | {"id": str(second.id), "token": second.token}, **options)

    backend.emit = doubled


def test_whoever_is_waited_for_is_mentioned_once_if_the_table_wants_it(club):
    gm, ann, bo = club.table("donjons", "Sergeant Maud", "Rifleman Tobit")
    assert "<@" not in club.said
    gm.slash("table settings", mentions=True)
    gm.do("note The river rises.")
    club.restart()
    gm.do("note It is still rising.")
    assert (club.mentions(ann), club.mentions(bo), club.mentions(gm)) == (1, 0, 0)
    assert ann.actor.mention in club.said
    ann.tap(club.board, club.board.green)
    assert (club.mentions(ann), club.mentions(bo), club.mentions(gm)) == (1, 1, 0)
    assert ann.actor.mention not in club.said


def test_a_form_and_a_button_work_days_later_and_after_a_restart(club):
    _, ann = club.table("dragons", "Ysolde")
    form = ann.pick(ann.slash("play"), "Exertion", "Exertion, in dice: 2")
    messages = len(club.messages())
    club.run(club.env.advance_time(5 * 24 * 3600))
    club.restart()
    assert len(club.messages()) == messages
    ann.fill(ann.tap(form, "Real dice"), "6 5")
    assert club.campaign.entries()[2].command["faces"] == [[6, 5]]


def test_a_double_tap_acts_once(club):
    (gm,) = club.table("donjons")
    gm.do("end")
    gm.do('plan "Sergeant Maud" Thews 1')
    gm.do('plan "Sergeant Maud" Thews 1')
    board, form, revision = club.board, gm.do("odds note Once only."), club.campaign.revision
    twice(club)
    gm.tap(form, form.green)
    assert club.campaign.revision == revision + 1
    board = club.board
    gm.tap(board, board.green)
    assert [entry.kind for entry in club.campaign.entries()[revision + 1 :]] == ["move", "answer"]
    assert "sent already" in gm.send(form, form.buttons[form.green]["custom_id"])
    assert "moved on" in gm.send(board, board.buttons[board.green]["custom_id"])


def test_a_replayed_interaction_acts_once(club):
    (gm,) = club.table("dawn")
    backend, sent = club.env.backend, []
    emit = backend.emit
    backend.emit = lambda event, payload, **options: (
        sent.append((event, payload)),
        emit(event, payload, **options),
    )
    gm.do("note Once only.")
    replay = next(each for each in sent if each[0] == "INTERACTION_CREATE")
    club.restart()
    club.call(emit, *replay)
    club.run(club.env.settle())
    assert club.campaign.revision == 2 and club.said.count("Once only.") == 1


def test_a_button_works_only_for_its_seat(club):
    _, ann, bo = club.table("dawn", "Wren", "Osric")
    board, stranger = club.board, club.member("Cy")
    assert "whoever plays Wren" in bo.tap(board, "Wren: Attack") and "no seat" in stranger.tap(
        board, "Wren: Attack"
    )
    form = ann.slash("play")
    assert "another seat" in bo.send(board, form.buttons["Roll"]["custom_id"])
    assert "another version" in bo.send(board, "nonsense")
    assert club.campaign.revision == 1


def test_two_who_want_one_character_do_not_both_get_it(club):
    club.table("dawn")
    board, ann, bo = club.board, club.member("Ann"), club.member("Bo")
    ann.tap(board, "Take Wren")
    assert "Ann is playing Wren" in bo.send(board, board.buttons["Take Wren"]["custom_id"])


def test_a_result_that_discord_failed_to_take_is_posted_when_it_is_back(club, monkeypatch, caplog):
    _, ann = club.table("dragons", "Ysolde")
    board = club.board
    club.env.inject_error("*", "/channels/*", status=503, times=None)
    assert "saved, and will be posted" in ann.tap(board, board.green)
    assert club.campaign.revision == 3 and "🎲" not in club.said and "could not be posted" in caplog.text
    club.env.backend.faults.clear()
    club.run(club.env.advance_time(101))
    assert club.said.count("🎲") == 1 and club.board.text != board.text


def test_what_was_played_while_the_bot_was_off_is_posted_once(club):
    club.table("dawn")
    id = club.campaign.id

    def at_the_terminal():
        with Campaigns(club.data) as campaigns:
            campaign = campaigns.open(id)
            for number in range(news.ENTRIES_AT_ONCE + 5):
                campaign.do(f"note Entry {number} of many, each long enough to fill the channel.")

    club.restart(at_the_terminal)
    club.restart()
    told = "".join(next(iter(each.files.values()), b"").decode() or each.text for each in club.messages())
    assert all(told.count(f"Entry {number} of") == 1 for number in range(news.ENTRIES_AT_ONCE + 5))
    assert len(club.messages()) <= 5


def test_the_board_comes_back_if_it_is_deleted_and_can_be_moved(club):
    (gm,) = club.table("dragons")
    club.call(club.env.backend.delete_message, club.channel.id, club.announcer.table.board)
    gm.do("note Rain.")
    first = club.board.message.id
    gm.slash("table board")
    ids = [each.message.id for each in club.messages()]
    assert ids == [first, club.board.message.id] and "Rain." in club.said and not club.messages()[0].rows


def test_slow_work_is_acknowledged_before_it_starts(club):
    (gm,) = club.table("dawn")
    room, seen = club.announcer.room, []
    work = room.work

    def watched(job):
        seen.append(all(each.responded for each in club.env.backend.interactions.values()))
        return work(job)

    room.work = watched
    form = gm.do("odds attack Wren")
    gm.fill(gm.tap(form, "Real dice"), "5 5 5")
    gm.tap(club.board, "Log")
    assert seen and all(seen)


def test_a_form_whose_message_is_gone_comes_back_as_it_was_left_until_it_is_played(club):
    gm, ann = club.table("dawn", "Wren")
    ann.pick(ann.slash("play"), "Traits", "Agility", "Lore")
    gm.type_in(gm.do("odds foe"), "Name", "Ferryman")
    club.restart()
    assert "2d8 against" in ann.slash("play") and "2d8 against" in ann.tap(club.board, "Wren: Attack")
    assert "Ferryman" in gm.pick(gm.slash("play"), "Pick a move", "Go on with")
    ann.do("attack")
    gm.do("undo")
    assert "d10 2d8 against" in ann.slash("play")

    gm.do('strike "The Drowned Sexton" Wren')
    ann.pick(ann.slash("play"), "Your picks", "Lore")
    club.restart()
    assert "Your picks: Lore\n" in ann.slash("play")


def test_edits_that_discord_failed_are_made_after_a_restart(club):
    gm, ann = club.table("dawn", "Wren")
    ann.do("attack")
    for method in ("PATCH", "DELETE"):
        club.env.inject_error(method, "/channels/*/messages/*", status=503, times=None)
    gm.do("note Rain.")
    ann.do("roll")
    club.restart(club.env.backend.faults.clear)
    assert club.said.count("Wren attacks") == 1 and sum(bool(each.foot) for each in club.messages()) == 1
