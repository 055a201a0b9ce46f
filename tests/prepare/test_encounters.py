"""A scenario with no party, and the table that it lands on."""

import csv
import json
from pathlib import Path

import pytest

import affray
from affray.campaign.commands import Bring
from affray.errors import BadFile, Illegal, Missing, Stale
from affray.scenarios.reading import examples
from tests.prepare.tables import PARTIES, borrowed, encounter, encounter_text, odds, party_text
from tests.support import run, said

GLOAM = """foes = [{ name = "The Gloam", lethality = 4, hidden = true, clues = ["It has a twin."], attacks = [
  { name = "Lash" }, { name = "Smother", distances = [0] } ] }]"""


def names(campaign):
    return list(campaign.position.state.characters)


@pytest.mark.parametrize("example", [name for name in examples() if name.split("-")[0] in PARTIES])
def test_an_examples_opposition_lands_exactly_as_shown_and_one_undo_takes_it_back(table, example):
    campaign = table(example.split("-")[0])
    before, party = campaign.saved, names(campaign)
    scenario = borrowed(example, campaign)
    shown = scenario.at(campaign)
    assert (campaign.revision, campaign.saved) == (1, before)

    told = campaign.bring(scenario)
    assert campaign.position == shown.position
    assert names(campaign) == list(shown.position.state.characters)
    assert [name for name, sheet in campaign.position.state.characters.items() if sheet.party] == party
    assert campaign.saved["state"]["rulings"] == before["state"]["rulings"]
    assert told[-1].text in shown.preview
    campaign.undo()
    assert campaign.saved == before


@pytest.mark.parametrize("game", PARTIES)
def test_the_odds_are_those_of_the_party_as_it_stands_under_its_own_rulings(table, game):
    whole = affray.loads(encounter_text(game) + PARTIES[game])
    Path("party.toml").write_text(party_text(game), "utf-8")
    Path("weir.toml").write_text(encounter_text(game), "utf-8")
    assert odds(affray.load("weir.toml", party=table(game))) == odds(whole)
    assert odds(affray.load("weir.toml", party="party.toml")) == odds(whole)
    assert affray.load("weir.toml", party="party.toml").position.state.rulings == whole.position.state.rulings


@pytest.mark.parametrize(
    ("game", "keys"),
    [
        ("dawn", {}),
        ("dragons", {}),
        ("medievalien", {}),
        ("medievalien", {"conflict": "hunt", "conflicts": [{"attribute": "Wits"}]}),
        ("medievalien", {"conflict": "combat", "foes": [{"name": "Rat"}, {"name": "Bat"}]}),
    ],
)
def test_whoever_is_not_coming_takes_no_part(table, game, keys):
    campaign, scenario = table(game), encounter(game).vary(keys)
    alone = affray.loads(encounter_text(game) + PARTIES[game]).vary({**keys, "party": 1})
    shown = scenario.at(campaign, coming="rene")
    assert odds(shown) == pytest.approx(odds(alone))
    assert odds(shown) != pytest.approx(odds(scenario.at(campaign)))
    assert shown.preview[0].startswith("Sitting this one out: Mags")
    campaign.bring(shown)
    assert odds(campaign) == odds(shown)


def test_the_tables_tactics_apply_unless_the_encounter_has_its_own(table):
    campaign = table("medievalien", 'tactics = "tend"')
    assert encounter("medievalien").at(campaign).position.state.tactics == ("tend",)
    plain = encounter("medievalien").vary({"tactics": "plain"}).at(campaign)
    assert plain.position.state.tactics == ()
    assert "Odds and advice now assume plain play." in plain.preview


def test_a_xeno_that_is_being_hunted_is_that_xeno_and_the_hunt_keeps_its_clues_and_seals(table):
    campaign = table("medievalien", GLOAM)
    campaign.do('unhide "The Gloam"')
    campaign.do('overrule "The Gloam attacks 2 revealed" true')
    before = campaign.position.state
    named = affray.loads('game = "medievalien"\nconflict = "showdown"\nfoes = [{ name = "the gloam" }]')
    harder = named.at(campaign).vary({"foes.0.lethality": 5, "foes.0.hidden": True})
    assert "The Gloam, lethality: 4 \u2192 5." in harder.preview
    assert odds(named.at(campaign)) == odds(encounter("medievalien").at(campaign)) != odds(harder)

    campaign.bring(harder)
    after = campaign.position.state
    assert names(campaign) == ["René", "Mags", "Tam", "The Gloam"]
    assert (after.liber, after.clues, after.seals_broken) == (before.liber, 3, 2)
    xeno = after.xeno()
    assert (xeno.lethality, xeno.hidden, xeno.clues, len(xeno.attacks)) == (5, False, ("It has a twin.",), 2)
    assert xeno.attacks[1].revealed
    assert after.combat.surprise is None


def test_a_beaten_foe_stays_beaten_and_its_namesake_is_new(table):
    campaign = table("medievalien", GLOAM)
    campaign.do('overrule "The Gloam defeated" true')
    shown = encounter("medievalien").at(campaign)
    assert {"New at the table: The Gloam 2.", "Clues: 3 \u2192 0."} <= set(shown.preview)


def test_a_mob_that_was_beaten_makes_way_for_its_namesake_in_the_order_that_was_shown(table):
    campaign = table("dawn")
    campaign.bring(encounter("dawn"))
    campaign.do('overrule "Eels dice d8" 0')
    mobs = [{"name": name, "kind": "mob", "dice": "3d6"} for name in ("Crabs", "Eels")]
    shown = encounter("dawn").vary({"foes": mobs}).at(campaign)
    campaign.bring(shown)
    assert names(campaign) == list(shown.position.state.characters)
    assert (sorted(names(campaign)[3:]), odds(campaign)) == (["Crabs", "Eels"], odds(shown))


def test_a_whole_scenario_still_brings_its_own_party_and_says_whom_a_showdown_leaves_out(table):
    campaign = table("medievalien")
    shown = affray.load("medievalien").at(campaign)
    assert "leaves out Tam" in said(campaign.bring(affray.load("medievalien")))
    assert campaign.position == shown.position
    assert "Joining the party: Dame Isaut, Brother Odo and Wren." in shown.preview


def test_fewer_clues_than_are_written_gives_the_rest_back_to_the_xeno():
    five = affray.load("medievalien")
    table = five.vary({"clues": 3}).position.state
    assert (table.clues, table.liber) == (3, five.position.state.liber[:3])
    assert table.xeno().clues == (*five.position.state.liber[3:], *five.position.state.xeno().clues)


@pytest.mark.parametrize("game", PARTIES)
def test_without_a_party_the_refusal_says_how_to_give_one(campaigns, game):
    for attempt in (affray.solve, campaigns.start, campaigns.start(game).bring):
        with pytest.raises(Missing, match="--campaign NAME or --party FILE"):
            attempt(encounter(game))


def test_foes_on_two_sides_need_no_party():
    rivals = 'foes = [{ name = "A", spheres = {}, side = "east" }, { name = "B", spheres = {} }]'
    assert affray.loads(f'game = "dragons"\nconflict = "soul"\n{rivals}').position.outcome is None


def test_an_encounter_is_checked_alone_and_again_with_its_party(table):
    with pytest.raises(BadFile, match=r"foes\.0\.lethality"):
        encounter("medievalien").vary({"foes.0.lethality": 9})
    campaign, stranger = table("donjons"), encounter("donjons").vary({"tasks.0.who": "Nobody"})
    for attempt in (lambda: stranger.at(campaign), lambda: campaign.bring(stranger)):
        with pytest.raises(BadFile, match=r"tasks\.0: 'Nobody' is not here"):
            attempt()
    with pytest.raises(BadFile, match="Unknown party member 'Zed'"):
        encounter("donjons").at(campaign, coming=["Zed"])
    with pytest.raises(Illegal, match="is for dawn"):
        encounter("dawn").at(campaign)
    assert campaign.revision == 1


def test_nothing_is_sent_to_a_table_that_has_changed_since_it_was_shown(table):
    campaign = table("dawn")
    campaign.do("overrule 'Mags cp' 5")
    with pytest.raises(Stale):
        campaign.submit(Bring(encounter("dawn")), seen=1)


def test_for_a_campaign_balance_turns_the_opposition_and_never_the_clues_or_seals(table):
    campaign = table("medievalien")
    for scenario in (encounter("medievalien"), borrowed("medievalien-hunt", campaign).vary({"conflicts": 1})):
        found = affray.balance(scenario.at(campaign, coming="Mags"), "50%", effort=20, workers=1)
        turned = {key for each in found.nearest for key in each.values}
        assert {"foes.0.lethality"} <= turned <= {"foes.0.lethality", "surprise", "hits_taken", "conflicts"}


def test_the_commands_answer_for_a_campaign_and_leave_it_alone(table):
    campaign = table("donjons")
    Path("weir.toml").write_text(encounter_text("donjons"), "utf-8")
    there, win = ("weir.toml", "--campaign", "tues"), odds(encounter("donjons").at(campaign))["win"]
    assert "--party FILE" in run("solve", "weir.toml", status=2).stderr
    assert json.loads(run("solve", *there, "--json").stdout)["outcomes"]["win"] == win
    sampled = json.loads(run("simulate", *there, "--runs=4000", "--seed=1", "--json").stdout)
    assert sampled["outcomes"]["win"] == pytest.approx(win, abs=2 * sampled["error"])
    run("sweep", *there, "--vary=tasks.0.level=1..2", "--out=grid.csv")
    rows = list(csv.DictReader(Path("grid.csv").read_text("utf-8-sig").splitlines()))
    assert float(rows[1]["win"]) == pytest.approx(win)

    command = (
        "balance",
        "donjons",
        "--campaign=tues",
        "--target=50%",
        "--effort=30",
        "--out=tuned.toml",
        "--json",
    )
    listed = json.loads(run(*command).stdout)["nearest"][0]
    assert not campaign.refresh()
    assert affray.load("tuned.toml").is_encounter
    assert "already at the table" not in run("play", "tuned.toml", "--campaign=tuesdays").stdout
    campaign.refresh()
    assert odds(campaign) == listed["outcomes"]


@pytest.mark.parametrize(
    ("game", "foe", "changed"),
    [
        ("dawn", 'name = "Eels", dice = "4d10"', {"kind": "mob", "dice": "4d10"}),
        ("dawn", 'name = "Eels", sfx = []', {"kind": "mob", "dice": "3d8"}),
        ("dragons", 'name = "Eel", sources = ["Spell"]', {"spheres": {"Soma": 7}, "sources": ["Spell"]}),
        ("medievalien", 'name = "The Gloam", clues = ["Salt"]', {"lethality": 4, "clues": ["Salt"]}),
    ],
)
def test_part_of_a_sheet_changes_a_foe_at_the_table(table, game, foe, changed):
    campaign = table(game)
    campaign.bring(encounter(game))
    campaign.do("end")
    text = f"{encounter_text(game).partition('foes =')[0]}foes = [{{ {foe} }}]"
    (landed,) = affray.loads(text).at(campaign).data["foes"]
    assert all(landed[key] == value or landed[key].items() >= value.items() for key, value in changed.items())
    with pytest.raises(BadFile, match="Unknown key"):
        affray.loads(text.replace("{ name", "{ colour = 1, name"))


def test_a_task_for_someone_who_stays_away_says_so(table):
    with pytest.raises(BadFile, match=r"'Mags'.*René.*someone who is coming"):
        encounter("donjons").at(table("donjons"), "René")


def test_compare_takes_a_party_and_nobody_goes_out_of_a_list_of_tasks():
    Path("party.toml").write_text(party_text("donjons"), "utf-8")
    Path("tasks.toml").write_text(encounter_text("donjons"))
    compared = json.loads(
        run("compare", "tasks.toml", "tasks.0.level=3", "--party=party.toml", "--json").stdout
    )
    alone = json.loads(run("solve", "tasks.toml", "--party=party.toml", "--json").stdout)
    assert compared["outcomes"]["win"]["b"] < compared["outcomes"]["win"]["a"] == alone["outcomes"]["win"]
    refused = run("balance", "tasks.toml", "--party=party.toml", "--aim=out", "--target=30%", status=2)
    assert "Nobody goes out in this game" in refused.stderr
