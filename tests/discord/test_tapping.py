"""Forms, help, approval, undo and the other things that a seat does at a table."""

import pytest

import affray

ENCOUNTER = """
game = "dawn"
title = "Rats in the cellar"
conflict = "fight"
[[foes]]
name = "Rats"
kind = "mob"
dice = "3d6"
"""


def test_the_board_shows_the_odds_and_one_tap_rolls(club):
    _, ann = club.table("donjons", "Sergeant Maud")
    board = club.board
    assert "6d6 at Challenge Level 1 (exact)" in board and "26.3%` Partial Success" in board
    assert board.green.startswith("Sergeant Maud: ")
    ann.tap(board, board.green)
    assert any("faces" in entry.command for entry in club.campaign.entries())
    assert "🎲" in club.messages()[-1]


def test_the_odds_follow_each_pick_and_real_dice_are_typed(club):
    _, ann = club.table("dawn", "Wren")
    form = ann.pick(ann.tap(club.board, "Play"), "Traits", "Agility", "Lore")
    assert "2d8 against" in form
    form = ann.type_in(form, "Plain dice", "d7")
    assert "d7" in form and form.buttons[form.green]["disabled"]
    form = ann.type_in(form, "Plain dice", "d12")
    assert "2d8 d12 against" in form
    assert "9" in ann.fill(ann.tap(form, "Real dice"), "9 1 1") and club.campaign.revision == 1
    ann.fill(ann.tap(form, "Real dice"), "8 7 12")
    assert "Real dice for Wren, typed in by Ann." in club.said and "Wren: 20, " in club.said


def test_words_and_numbers_reach_the_move(club):
    _, ann = club.table("dragons", "Ysolde")
    form = ann.pick(ann.slash("play"), "Exertion", "Exertion, in dice: 2")
    form = ann.fill(ann.tap(form, "Describe"), "She folds her wings.")
    ann.tap(form, "Roll")
    made = club.campaign.entries()[1].command["values"]
    assert (made["dice"], made["description"]) == (2, "She folds her wings.")


def test_a_helper_can_come_first_and_everyone_sees_the_new_odds(club):
    _, ann, bo = club.table("dawn", "Wren", "Osric")
    before, form = club.board, ann.slash("play")
    assert bo.pick(bo.tap(before, "Help"), "Add your help", "Osric's Strength") is None
    board, form = club.board, ann.again(form)
    odds = form.foot[-1].splitlines()[1]
    assert "Bo helps: Osric's Strength" in board and odds in board.markdown and odds not in before.markdown
    assert "Osric's Strength (from Bo)" in form
    assert not any("Osric" in option["label"] for menu in form.menus.values() for option in menu["options"])
    bo.pick(bo.tap(board, "Help"), "Add your help", "Take back")
    assert "from Bo" not in ann.again(form) and "Bo helps" not in club.board
    # Her phone still showed the pool with his die.
    assert "moved on" in ann.send(board, board.buttons["Wren: Attack"]["custom_id"])
    assert "has changed since you looked" in ann.send(form, form.buttons["Roll"]["custom_id"])
    bo.pick(bo.tap(board, "Help"), "Add your help", "Osric's Boathook")
    ann.tap(club.board, "Wren: Attack")
    assert "and Osric's Boathook d6." in club.said


def test_a_friend_who_is_asked_for_help_is_called_and_may_decline(club):
    _, ann, bo = club.table("dawn", "Wren", "Osric", mentions=True)
    form = ann.tap(ann.slash("play"), "Ask for help")
    assert "Wren asks Osric for help." in club.board and club.mentions(bo) == 1
    bo.pick(bo.tap(club.board, "Help"), "Add your help", "Decline")
    assert "Osric declines to help." in ann.again(form) and "asks Osric" not in club.board


def test_a_defence_is_picked_and_rolled_from_one_form(club):
    gm, ann, _ = club.table("dawn", "Wren", "Osric")
    gm.do('strike "The Drowned Sexton" Wren')
    form = ann.pick(ann.tap(club.board, "Play"), "Your picks", "Agility", "Lore")
    assert "2d8" in form and "(exact)" in form
    revision = club.campaign.revision
    assert (
        "Wren" not in (ann.fill(ann.tap(form, "Real dice"), "9 9").text)
        and club.campaign.revision == revision
    )
    ann.fill(ann.tap(form, "Real dice"), "8 8")
    assert "Wren: 16, " in club.said


def test_a_choice_takes_a_button_or_ones_own_words(club):
    gm, _ = club.table("dawn", "Wren")
    assert gm.fill(gm.tap(gm.do("attack Wren"), "Real dice"), "2 2 2", "8 8 8 8 8 8") is None
    gm.fill(gm.tap(gm.tap(club.board, "Loose ends"), "Write your own"), "Deafened")
    assert "Deafened" in club.board


def test_the_gm_rules_on_an_action_and_approves_it(club):
    gm, ann = club.table("donjons", "Sergeant Maud", mentions=True)
    assert "approves each action: on" in gm.slash("table settings", approval=True)
    form = ann.tap(ann.tap(club.board, club.board.green), "Ask the GM")
    assert "The GM has been asked." in form and "Waiting for the GM" in club.board
    assert gm.actor.mention in club.messages()[-1]
    gm.fill(gm.tap(gm.tap(club.board, "Play"), "Send back"), "The ford is deeper.")
    assert "sent it back. The ford is deeper." in ann.again(form)
    form = ann.tap(ann.again(form), "Ask the GM")
    judged = gm.type_in(gm.slash("play"), "Challenge Level", "3")
    gm.tap(judged, "Approve")
    form = ann.again(form)
    assert "Challenge Level: 3 (from GM)" in form and "approved" in form
    ann.tap(form, "Roll")
    assert club.campaign.entries()[1].command["values"]["level"] == 3


def test_undo_takes_back_the_whole_exchange_and_is_the_gms_once_rolled(club):
    gm, ann = club.table("dragons", "Ysolde")
    before = club.board.foot
    ann.tap(club.board, "Ysolde: Assault")
    board = club.board
    assert board.foot != before and "Only the GM" in ann.tap(board, "Undo")
    gm.tap(board, "Undo")
    assert club.board.foot == before and "Undone: " in club.board and "-# Undone." in club.messages()[-2]
    assert "moved on" in gm.send(board, board.buttons["Undo"]["custom_id"])
    gm.do("redo")
    gm.slash("undo")
    assert club.board.foot == before


def test_a_sheet_is_shown_and_edited_without_losing_the_gms_change(club):
    gm, ann = club.table("dawn", "Wren")
    sheet = ann.tap(club.board, "Sheet")
    assert "Agility d8, Strength d6" in sheet
    form = ann.tap(sheet, "Edit")
    opened = ann.tap(ann.pick(form, "Change something", "Assets"), "Assets")
    form = ann.fill(opened, "Copper staff d6\nTide tables d6\nRope d8")
    gm.do('edit Wren assets="Copper staff d10, Tide tables d6"')
    form = ann.tap(form, form.green)
    if form:
        ann.tap(form, form.green)
    assert "Copper staff d10, Tide tables d6, Rope d8" in ann.slash("sheet")
    assert "Edit…" not in ann.slash("sheet", character="Osric").buttons


def test_a_player_makes_a_character_at_a_blank_table(club):
    club.table(game="donjons", name="Retreat")
    ann = club.member("Ann")
    assert "no seat" in ann.tap(club.board, "Play")
    ann.pick(ann.tap(club.board, "Characters"), "Pick a character", "A character of my own")
    form = ann.pick(ann.slash("play"), "Pick a move", "Add")
    form = ann.fill(ann.tap(form, "Type"), "Piper Una", "Thews 3, Saavy 2, Dexterity 4")
    ann.tap(form, form.green)
    assert "Ann plays Piper Una" in club.board and "Retreat" in club.board
    ann.pick(ann.tap(club.board, "Characters"), "Pick a character", "Give up")
    assert "Take Piper Una" in club.board.buttons


def test_an_encounter_starts_from_the_shelf_once(club):
    gm, ann = club.table("dawn", "Wren")
    gm.do("end")
    assert "shelf is empty" in gm.slash("table bring")
    club.campaign.shelf.add(affray.loads(ENCOUNTER))
    assert gm.complete("table bring", "encounter", "rat") == ["Rats in the cellar"]
    assert ann.complete("table bring", "encounter", "") == [] and ann.complete("do", "line", "load ") == [
        "load"
    ]
    shown = gm.pick(gm.tap(gm.slash("play"), "Start from the shelf"), "Pick an encounter", "Rats")
    assert "Rats" not in club.said
    gm.tap(shown, "Start it")
    revision = club.campaign.revision
    gm.send(shown, shown.buttons["Start it"]["custom_id"])
    assert club.campaign.revision == revision and "Rats" in club.board


def test_advice_and_affrays_own_play(club):
    gm, ann = club.table("dragons", "Ysolde", mentions=True)
    assert "advice switched off" in ann.slash("advice") and "advice switched off" in ann.do("solve")
    gm.slash("table settings", advice=True)
    advice = ann.tap(club.board, "Advice")
    assert "Chance to win for Ysolde's side" in advice and "Assault" in advice
    assert "The party's chances" in gm.do("solve")
    assert "Only the GM" in ann.do("auto") and "Only the GM" in ann.do("hand Maugrim")
    gm.do("auto all")
    assert club.campaign.outcome and "Assault" in club.said
    assert not club.mentions(ann) and "waits for you" not in club.said


@pytest.mark.parametrize("example", ["dawn", "dragons", "donjons", "medievalien"])
def test_every_move_has_a_form_and_every_form_its_modals(club, example):
    (gm,), opened = club.table(example), set()
    for verb in club.campaign.moves:
        form = gm.do(f"odds {verb}")
        assert form.green and club.campaign.position.moves[verb].title in form, (verb, form)
        for label, button in form.buttons.items():
            if button["custom_id"].startswith("type:") and (label == "Type…" or label not in opened):
                opened.add(label)
                assert gm.tap(form, label).result.modal
    assert club.campaign.revision == 1


def test_a_cancelled_box_can_be_opened_again(club):
    """Discord sends nothing when a menu's chosen option is picked again, so no pick may leave it chosen."""
    _, ann = club.table("dawn", "Wren")
    form = ann.pick(ann.slash("play"), "Change something", "Plain dice")
    assert form.result.modal is None and ann.tap(form, "Plain dice").result.modal
    form = ann.fill(ann.tap(form, "Plain dice"), "d12")
    assert "Plain dice: d12" in form

    club.hosting.requests = type(club.hosting.requests)("requests", 0.001, 0)
    since = len(club.env.http_requests)
    ann.pick(form, "Change something", "Private")
    (redrawn,) = (each for each in club.env.http_requests[since:] if each.method == "PATCH")
    assert len(redrawn.json["components"]) == len(form.rows) and "Too many" in club.private(ann)[-1]


def test_a_form_goes_when_it_is_played_or_taken_back_in_some_other_way(club):
    gm, ann = club.table("dawn", "Wren")
    for ending in ("undo", "roll"):
        form = ann.do("attack")
        assert club.private(ann)[-1].message.id == form.message.id
        gm.do(ending)
        assert len(club.private(ann)) == 1
