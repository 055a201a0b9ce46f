"""The record adds up: reversals and corrections say what they touch, and later lines are restated."""

import json
import re

import pytest

from affray.campaign.commands import Make, ThrowDice
from affray.campaign.entries import restated
from affray.campaign.seats import GM_SEAT, ONLOOKER, Seat, Settings
from affray.engine.forms import form
from affray.errors import BadFile
from affray.table.views import views
from tests.support import said

ANA = Seat("ana", "player", "Ana", ("Ysolde",))


@pytest.fixture
def duel(start):
    """Three Assaults, as exchanges 2, 4 and 6, which cost each dragon 10, 7 and 6."""
    campaign = start("dragons")
    for faces in ("5 4 1", "5 1 1", "4 1 1"):
        campaign.do("assault Ysolde Maugrim 3")
        campaign.roll(faces)
    return campaign


def with_a_pencil(recap, who="Maugrim"):
    """Follow one dragon's Energy down the lines that stand. Each must begin where the last left off."""
    standing = [line for line in recap.splitlines() if "~~" not in line]
    energy = int(re.search(rf"{who} \(foes\) enters with (\d+)", recap)[1])
    for line in standing:
        if found := re.search(rf"{who} loses (\d+) Energy: (\d+) to (\d+)", line):
            loss, before, after = map(int, found.groups())
            assert (before, after) == (energy, energy - loss), line
            energy = after
        elif found := re.search(rf"overrules {who}'s physical Energy: (\d+) becomes (\d+)", line):
            assert int(found[1]) == energy, line
            energy = int(found[2])
        elif found := re.search(rf"it, {who}'s physical Energy: (\d+), not", line):
            assert int(found[1]) == energy, line
    return energy


def test_an_undo_names_its_exchange_and_the_figures_before_and_after(duel):
    told = said(duel.undo(2))
    assert told.startswith("Undone: Ysolde: Assault on Maugrim") and "(exchange 2)" in told
    assert "Without it, Maugrim's physical Energy: 41, not 31." in told
    assert "Exchange 6 now reads: Maugrim loses 6 Energy: 47 to 41." in told
    assert "With it, Maugrim's physical Energy: 31, not 41." in said(duel.redo())


@pytest.mark.parametrize("steps", ["2", "2 4", "4 2", "2 redo", "2 4 redo", "6 2 redo redo 4", "2 +3 4"])
def test_a_recaps_standing_lines_can_be_followed_with_a_pencil(duel, campaigns, steps):
    for step in steps.split():
        if step.isdigit():
            duel.undo(int(step))
        else:
            duel.redo() if step == "redo" else duel.do(f"overrule Maugrim energy physical {step}")
        energy = duel.position.state.characters["Maugrim"].energy["physical"]
        assert with_a_pencil(duel.recap()) == with_a_pencil(duel.recap(players=True)) == energy
    assert with_a_pencil(campaigns.import_(duel.export()).recap()) == energy


def test_an_undos_figures_stand_in_the_recap_until_another_moves_them(duel):
    duel.do("join Pip enters=none")
    duel.undo(2)
    duel.undo(8)
    assert "- Without it, Maugrim's physical Energy: 41, not 31." in duel.recap()
    duel.undo(4)
    assert "~~Without it, Maugrim's physical Energy: 41, not 31.~~" in duel.recap()


def test_the_log_keeps_what_was_said_and_is_read_as_restated(duel):
    duel.undo(2)
    assert "44 to 37" in said(duel.entries()[4].events)
    assert "54 to 47" in said(list(restated(duel.entries()))[4].events)


def test_an_export_whose_restated_lines_are_broken_is_refused(duel, campaigns):
    duel.undo(2)
    with pytest.raises(BadFile, match="cut or edited"):
        campaigns.import_(duel.export().replace('"entry":', '"entrée":'))


def test_an_undo_restates_no_hidden_number_and_no_private_line_for_players(start):
    campaign = start("dragons")
    campaign.do("hide Maugrim")
    for private in (False, True, False):
        campaign.submit(Make("assault", {"dice": 1}, private), ANA)
        campaign.submit(ThrowDice(campaign.revision, ["6"]), ANA)
    campaign.undo(3)
    gm, ana, screen = (json.dumps(campaign.entries()[-1].seen_by(seat)) for seat in (GM_SEAT, ANA, ONLOOKER))
    assert "Maugrim loses" in gm and "Maugrim" not in ana and "opponent loses" not in ana
    assert "Exchange 5 now reads" in ana and "Exchange 5" not in screen and "Exchange 7 now reads" in screen


def test_a_correction_names_the_exchange_that_it_corrects(duel):
    told = said(duel.do("overrule Maugrim energy physical +2"))
    assert "Energy: 31 becomes 33. It corrects exchange 6: Ysolde: Assault on Maugrim" in told
    assert "*(exchange 6)*" in duel.recap()
    assert "It corrects" not in said(duel.do("overrule Ysolde Soma 50"))
    told = said(duel.do("edit Ysolde spheres='Soma 51, Sophia 56, Pneuma 48'"))
    assert "Soma goes from 50 to 51" in told and "It corrects exchange 9" in told


def test_undoing_a_fights_first_attack_is_told_as_that_attack(start):
    campaign = start(
        'game = "dawn"\nparty = [{name = "Ash", pool = "2d8"}]\nfoes = [{name = "Wolf", pool = "2d6"}]'
    )
    assert said(campaign.do("attack Ash Wolf")).startswith("A fight begins")
    assert said(campaign.undo()).startswith("Undone: Ash attacks Wolf.")


def test_redo_is_offered_to_the_gm_just_when_it_would_work(duel):
    def offered():
        seen = views(duel, Settings(), duel.entries(1))
        assert not seen.own(ANA)["redo"]
        return seen.own(GM_SEAT)["redo"]

    steps = (duel.undo, lambda: duel.do("note Hm"), duel.redo, duel.undo, lambda: duel.do("assault"))
    assert not offered()
    assert [step() and offered() for step in steps] == [True, True, False, True, False]


@pytest.mark.parametrize("game", ["dawn", "dragons", "donjons", "medievalien"])
def test_overrules_and_rulings_are_offered_and_told_in_words(start, game):
    campaign = start(game)
    for verb in ("overrule", "rule"):
        options = next(form(campaign.position.moves[verb], campaign.position.state, {})).options
        assert not [
            o for o in options if re.search(r"[a-z]_[a-z]|\b(true|false)\b|'s \d", f"{o.label} {o.hint}")
        ]
    assert len({option.label for option in options}) == len(options)


def test_a_ruling_is_told_by_its_meaning(start):
    campaign = start("dragons")
    told = said(campaign.do("rule cost_on_failure false"))
    assert told == "A new ruling. Whether an action that fails still costs Energy: no."
    assert "The GM rules that Maugrim is hidden from the players." in said(
        campaign.do("overrule Maugrim hidden true")
    )
