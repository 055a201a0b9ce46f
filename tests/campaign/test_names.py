"""A name is followed, and a secret kept, by what each string is declared to be and never by its spelling."""

import pytest

import affray
from affray.campaign.commands import Make
from affray.campaign.seats import ONLOOKER, Seat
from affray.errors import Forbidden
from affray.games.built_in import BUILT_IN
from affray.kit.references import strings_in
from affray.table.views import views
from tests.contract.evenings import Evening, meaning
from tests.support import ROOT, scenarios_of

SMITHY = """game = "donjons"
conflict = "tasks"
tasks = [{ who = "Tom", attribute = "Thews", level = 2, trade = "Smith" }]
party = [
    { name = "Tom", attributes = { Thews = 4 }, trades = { Smith = 1 } },
    { name = "Smith", attributes = { Thews = 3 } },
]"""
OGRE = 'game = "dawn"\nconflict = "fight"\ntitle = "Bridge"\nfoes = [{ name = "Ogre", pool = "2d12" }]'


def read_by_players(campaign):
    return " ".join(event["text"] for entry in campaign.entries() for event in entry.shown)


def test_a_dragon_that_takes_the_name_of_a_side_leaves_the_sides_alone(start):
    campaign = start("dragons-melee")
    campaign.do('rename Quill to="the wild"')
    campaign.do('rename "the wild" to=party')
    (conflict,) = campaign.position.state.conflicts.values()
    sides = {who: part.side for who, part in conflict.participants.items()}
    assert sides == {"Brannoch": "party", "party": "party", "Vashti": "foes", "Wyvern": "the wild"}


def test_a_trade_is_not_the_character_of_that_name(start):
    campaign = start(SMITHY)
    before = affray.solve(campaign).outcomes["win"]
    campaign.do("rename Smith Jones")
    assert campaign.position.state.conflict.tasks[0].trade == "Smith"
    assert affray.solve(campaign).outcomes["win"] == before


def test_a_shelved_encounter_follows_renamed_characters_and_traits_and_their_undoing(start, campaigns):
    campaign = start(SMITHY)
    title = campaign.shelf.add(affray.loads(SMITHY.partition("party")[0]))
    campaign.do("rename Tom Thomas")
    campaign.do("rename Thomas what=Smith to=Farrier")
    campaign.do("rename Thomas what=Thews to=Brawn")
    for each in (campaigns.import_(campaign.export()), campaign):
        each.do("end")
        each.bring(each.shelf[title])
        (task,) = each.position.state.conflict.tasks
        assert (task.who, task.attribute, task.trade) == ("Thomas", "Brawn", "Farrier")
    for _ in range(5):
        campaign.undo()
    assert campaign.shelf.written()[title]["tasks"][0]["who"] == "Tom"


@pytest.mark.parametrize("shelved", ["before", "after", "never"])
def test_a_former_name_means_the_renamed_foe_only_if_it_was_written_before(start, shelved):
    campaign, encounter = start("dawn"), affray.loads(OGRE)
    campaign.do("end")
    campaign.do("foe Ogre dice=2d6")
    if shelved == "before":
        campaign.shelf.add(encounter)
    campaign.do("rename Ogre Grok")
    if shelved == "after":
        campaign.shelf.add(encounter)
    campaign.bring(campaign.shelf.get("Bridge", encounter))
    state = campaign.position.state
    assert state.side(party=False) == ["Grok" if shelved == "before" else "Ogre 2"]
    assert state.characters["Grok"].pool_dice == ((12, 12) if shelved == "before" else (6, 6))


@pytest.mark.parametrize("then", ["", "note Later", "overrule Wrenna xp +1"])
def test_an_attack_with_a_rename_in_its_middle_is_undone_whole(start, then):
    campaign = start(
        'game = "dawn"\nconflict = "fight"\nparty = [{ name = "Wren", pool = "2d8 d6" }]\n'
        + OGRE.splitlines()[-1]
    )
    before = meaning(campaign.position)
    campaign.do("attack")
    campaign.roll("1 2 3", "9 9")
    campaign.do("rename Wren Wrenna")
    while campaign.waiting:
        campaign.choose()
    assert meaning(campaign.position) != before
    for _ in range(2 + bool(then and campaign.do(then))):
        campaign.undo()
    assert meaning(campaign.position) == before


def test_a_hidden_foe_may_be_called_as_the_program_calls_things(start):
    campaign = start("dragons")
    campaign.do("foe Assault", private=True)
    campaign.do("assault Ysolde Maugrim 3")
    campaign.roll("5 4 1")
    assert "Ysolde: Assault on Maugrim" in read_by_players(campaign)
    assert "unseen" not in read_by_players(campaign) + str(views(campaign, campaign.settings).of(ONLOOKER))
    campaign.do("note The Assault stirs")
    assert ". Someone unseen stirs" in read_by_players(campaign)


def test_an_event_says_who_did_what_to_whom(start):
    campaign = start("dragons")
    campaign.do("assault Ysolde Maugrim 3")
    loss = next(event for event in campaign.roll("5 4 1") if event.target == "Maugrim" and event.changes)
    (change,) = loss.changes
    assert (loss.actor, change.who, change.what, change.tone) == (
        "Ysolde",
        "Maugrim",
        "physical Energy",
        "bad",
    )
    assert int(change.before) - int(change.after) == 10


def test_players_get_no_changes_of_someone_hidden(start):
    campaign = start("dragons")
    campaign.do("hide Maugrim")
    campaign.do("assault Ysolde Maugrim 3")
    campaign.roll("5 4 1")
    shown = campaign.entries(1)[0].shown
    assert {change["who"] for event in shown for change in event.get("changes", ())} == {"Ysolde"}
    assert "Maugrim" not in str(shown)


def test_a_foe_who_was_struck_cannot_be_undone_alone(start, monkeypatch):
    monkeypatch.setenv("AFFRAY_PLUGINS", str(ROOT / "examples" / "games"))
    campaign = start("skirmish")
    campaign.do("foe Rat")
    campaign.do("strike target=Rat")
    campaign.roll("19")
    with pytest.raises(affray.errors.Illegal, match="later ones depend on it"):
        campaign.undo(2)


def test_a_player_acts_only_as_their_own_whatever_the_actors_field_is_called(start, tmp_path, monkeypatch):
    waving = """
from typing import Annotated
from affray import dragons, kit

@kit.record
class Wave(kit.Move):
    "Wave."
    verb, title, open_to = "wave", "Wave", "actor"
    waver: Annotated[kit.Actor, kit.One("Who", lambda table, _: list(table.characters), required=True)] = ""

    def begin(self, state):
        return kit.Step(state, (kit.Event("action", f"{self.waver} waves."),))

class Waving(dragons.Game):
    name = "waving"
    moves = (*dragons.Game.moves, Wave)
"""
    (tmp_path / "waving.py").write_text(waving)
    monkeypatch.setenv("AFFRAY_PLUGINS", str(tmp_path / "waving.py"))
    campaign, ana = start("waving"), Seat("ana", "player", "Ana", ("Ysolde",))
    assert campaign.submit(Make("wave", {"waver": "Ysolde"}), ana)[0].events[0].actor == "Ysolde"
    with pytest.raises(Forbidden):
        campaign.submit(Make("wave", {"waver": "Maugrim"}), ana)


@pytest.mark.parametrize("game", BUILT_IN)
def test_a_built_in_game_declares_every_string_that_it_keeps(campaigns, game):
    for seed, scenario in enumerate(scenarios_of(game)[:3]):
        evening = Evening(campaigns, scenario, seed)
        for _ in range(25):
            evening.step()
            kept = strings_in((evening.position.state, *evening.position.open.values()))
            assert [text for text, place in kept if place.meaning == "undeclared"] == []


def test_a_shelved_foe_is_never_one_of_the_party(start):
    campaign = start("dawn")
    campaign.shelf.add(affray.loads(OGRE))
    for line, foe in (("rename Wren Ogre", "Ogre 2"), ("rename Ogre Wren", "Ogre 3")):
        campaign.do("end")
        campaign.do(line)
        campaign.bring(campaign.shelf["Bridge"])
        assert campaign.position.state.side(party=False) == [foe]


def test_a_plug_ins_meter_says_whether_a_change_is_good(start, monkeypatch):
    monkeypatch.setenv("AFFRAY_PLUGINS", str(ROOT / "examples" / "games"))
    campaign = start("score")
    campaign.do("act push")
    assert [(each.what, each.tone) for event in campaign.roll() for each in event.changes] == [
        ("Stress", "bad")
    ]
