"""A conflict can be corrected after its end, counts once, and nothing slips through an exchange that is open."""

import re

import pytest

import affray
from affray.errors import AffrayError, Illegal
from tests.contract.evenings import meaning, standing_lines
from tests.support import said

KNIGHTS = """game = "medievalien"
conflict = "showdown"
party = [
    { name = "Ash", attributes = { Vigor = 4 } },
    { name = "Birch", attributes = { Vigor = 4 } },
    { name = "Cedar", attributes = { Vigor = 4 } },
]
foes = [{ name = "Moth", lethality = 2 }]"""


def summary(campaign):
    return campaign.recap().partition("## Session")[0]


@pytest.mark.parametrize("game", ["dawn", "dragons", "medievalien"])
def test_an_outcome_that_is_corrected_counts_once(start, game):
    campaign = start(game)
    title = campaign.name
    assert "outcome" not in campaign.moves
    campaign.do("end")
    campaign.do("outcome win")
    assert campaign.outcome == "win" and "1 conflict ended: 1 won." in summary(campaign)
    assert summary(campaign).count(f"- {title}: ") == 1
    with pytest.raises(Illegal, match="won already"):
        campaign.do("outcome win")
    campaign.undo()
    assert "1 conflict ended: 1 drawn." in summary(campaign)


def test_a_corrected_task_changes_the_one_result(start):
    campaign = start("donjons")
    affray.autoplay(campaign)
    for result, word in (("failure", "lost"), ("success", "won")):
        for place in range(len(campaign.position.state.conflict.done)):
            campaign.do(f"correct task={place + 1} result={result}")
        assert f"1 conflict ended: 1 {word}." in summary(campaign)


def test_a_defeat_that_is_taken_back_takes_up_the_conflict_with_its_buffs(start):
    campaign = start("dragons")
    campaign.do("buff Ysolde 2")
    campaign.roll("6 6")
    while campaign.waiting:
        campaign.choose()
    buffs = campaign.position.state.conflicts["physical"].participants["Ysolde"].buffs
    campaign.do("overrule Maugrim energy physical 1")
    campaign.do("finisher Ysolde Maugrim 3")
    campaign.roll("6 6 6")
    assert buffs and campaign.outcome == "win"
    campaign.do("correct who=Ysolde energy=40")
    assert campaign.outcome == "win" and "1 won" in summary(campaign)
    campaign.do("correct who=Maugrim back=yes")
    assert campaign.outcome is None and "no conflict ended" in summary(campaign)
    assert "defeated" not in summary(campaign)
    assert campaign.position.state.conflicts["physical"].participants["Ysolde"].buffs.keys() == buffs.keys()
    campaign.do("end")
    assert "1 conflict ended: 1 drawn." in summary(campaign) and f"- {campaign.name}: " in summary(campaign)


def test_the_gm_can_pick_the_exchange_that_is_corrected(start):
    campaign = start("dragons")
    for faces in ("5 4 1", "5 1 1"):
        campaign.do("assault Ysolde Maugrim 3")
        campaign.roll(faces)
    assert "It corrects exchange 2: " in said(campaign.do("overrule Maugrim energy physical +1 exchange=2"))
    with pytest.raises(Illegal, match="no exchange 3 to correct"):
        campaign.do("correct who=Maugrim energy=9 exchange=3")


def test_after_an_undone_buff_the_later_sums_and_the_initiative_are_those_without_it(start):
    campaign, other = start("dragons"), start("dragons")
    for each in (campaign, other):
        each.do("overrule Ysolde energy physical 90")
    campaign.do("buff Ysolde 1")
    campaign.roll("6")
    for each in (campaign, other):
        each.do("assault Ysolde Maugrim 1")
        each.roll("1")
    assert "Suspire of Wind +6" in campaign.recap()
    campaign.undo(3)
    assert standing_lines(campaign.recap()) == standing_lines(other.recap())


def test_a_note_does_not_start_the_next_round(start):
    campaign = start(KNIGHTS)
    for _ in range(2):
        campaign.do("pass")
    before = meaning(campaign.position)
    campaign.do("attack")
    campaign.roll([4] * len(campaign.waiting[4].hands[0].dice))
    assert campaign.waiting and "Round" not in said(campaign.do("note It is getting dark"))
    while campaign.waiting:
        campaign.choose()
    campaign.undo()
    campaign.undo()
    assert meaning(campaign.position) == before and "attack" in campaign.moves


def test_an_alteration_that_has_succeeded_is_not_discarded_by_another_move(start):
    campaign = start("dragons")
    campaign.do("alter Ysolde 2")
    campaign.roll("6 6")
    with pytest.raises(AffrayError, match="has been rolled and is not finished"):
        campaign.do("aside Ysolde cost=1")
    for pick in ("drain", "Maugrim"):
        campaign.choose(pick)
    assert "The GM takes twice the" in said(campaign.choose("twice"))


def test_a_recap_goes_by_declared_sessions_and_titles_each_conflict(start):
    campaign = start("dawn")
    campaign.do("attack")
    campaign.roll()
    while campaign.waiting:
        campaign.choose()
    for line in (
        "end",
        "session",
        "foe Heron dice=2d8",
        "fight foes=Heron",
        "end",
        "foe Moth dice=2d4 hidden",
    ):
        campaign.do(line)
    recap, players = campaign.recap(), campaign.recap(players=True)
    assert "In 2 sessions, 2 conflicts ended" in recap and "- A fight with Heron: " in recap
    assert "### A fight with Heron" in campaign.recap(since="last")
    first = next(iter(campaign.position.state.characters))
    assert f"From the file: {first} (" in recap and "From the file" not in players
    assert re.search(rf"- {first}: .*CP 3", players.partition("## How everyone stands")[2])
    assert "Moth" in recap.partition("## How everyone stands")[2] and "Moth" not in players


def test_an_outcome_that_is_corrected_later_stays_in_its_session(start):
    campaign = start("dawn")
    campaign.do("attack")
    campaign.roll("2 2 2", "2 2 2 2 2")
    for line in ("end", "session", "outcome lose"):
        campaign.do(line)
    assert "The party lost. *(session 1)*" in summary(campaign)


def test_an_attack_that_is_not_yet_rolled_ends_with_its_fight(start):
    campaign = start("dawn")
    campaign.do("attack")
    campaign.do("end")
    assert not campaign.waiting


def test_to_overrule_the_last_blow_says_that_the_conflict_stays_over(start):
    campaign = start(KNIGHTS)
    campaign.do("overrule Moth hits 4")
    campaign.do("attack")
    campaign.roll("6 6")
    assert campaign.outcome == "win"
    assert "stays over. To fight on, `undo` exchange 3." in said(campaign.do("overrule Moth hits 3"))


def test_a_corrected_task_names_its_own_exchange_and_not_the_one_that_ended_the_list(start):
    campaign = start("donjons")
    affray.autoplay(campaign)
    last = campaign.entries(1)[0].exchange
    told = "".join(
        said(campaign.do(f"correct task={task + 1} result=success"))
        for task in reversed(range(len(campaign.position.state.conflict.done)))
    )
    assert "outcome of the list is corrected" in told and told.count(f"corrects exchange {last}:") <= 1
