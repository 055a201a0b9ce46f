"""Encounters kept with a campaign."""

import json
import shutil

import pytest

import affray
from affray import limits
from affray.campaign.database import FILE_NAME
from affray.errors import BadFile, Illegal, TooLarge, Unknown
from tests.prepare.tables import encounter, odds
from tests.support import TESTS


def test_an_encounter_is_kept_replaced_in_its_place_and_removed_without_touching_play(table, campaigns):
    campaign, weir = table("dawn"), encounter("dawn")
    assert [campaign.shelf.add(weir) for _ in range(2)] == ["Under the weir", "Under the weir 2"]
    bigger = weir.at(campaign, coming="Mags").vary({"title": "Eels!", "foes.0.dice": "5d8"})
    campaign.shelf.add(bigger, replacing="Under the weir")

    shelf = campaigns.open("Tuesdays").shelf
    assert list(shelf) == ["Eels!", "Under the weir 2"]
    assert odds(shelf.find("eels").at(campaign)) == odds(
        weir.vary({"foes.0.dice": "5d8"}).at(campaign, "Mags")
    )
    shelf.remove("Eels!")
    assert "Eels!" not in campaign.shelf
    with pytest.raises(Unknown):
        shelf.remove("Eels!")
    assert (campaign.revision, campaign.refresh()) == (1, [])


def test_a_foe_who_is_only_named_stays_on_the_shelf(table):
    campaign = table("dawn", 'foes = [{ name = "Pike", pool = "3d8" }]')
    foes = 'foes = [{ name = "Pike" }, { name = "Eels", kind = "mob", dice = "3d6" }]'
    title = campaign.shelf.add(affray.loads(f'game = "dawn"\nconflict = "fight"\n{foes}'))
    assert "against Pike and Eels" in campaign.bring(campaign.shelf[title])[-1].text


def test_the_shelf_takes_only_this_games_encounters_and_only_so_many(table, monkeypatch):
    shelf = table("dawn").shelf
    for wrong in (affray.load("dawn"), encounter("dragons")):
        with pytest.raises(Illegal):
            shelf.add(wrong)
    monkeypatch.setattr(limits, "SHELF", 1)
    shelf.add(encounter("dawn"), replacing=shelf.add(encounter("dawn")))
    with pytest.raises(TooLarge):
        shelf.add(encounter("dawn"))


def test_exports_and_backups_hold_the_shelf(table, campaigns, tmp_path):
    campaign = table("medievalien")
    assert json.loads(campaign.export()).get("shelf") is None
    campaign.shelf.add(encounter("medievalien"))
    assert campaigns.import_(campaign.export()).shelf.written() == campaign.shelf.written()

    (tmp_path / "copy").mkdir()
    campaigns.backup(tmp_path / "copy" / FILE_NAME)
    with affray.Campaigns(tmp_path / "copy") as copy:
        assert copy.open(campaign.id).shelf.written() == campaign.shelf.written()

    with pytest.raises(BadFile, match=r"(?s)shelf.*lethality.*Nothing was imported"):
        campaigns.import_(campaign.export().replace('"lethality": 4', '"lethality": 40'))
    assert len(campaigns.list()) == 2


def test_a_database_of_the_first_format_gains_an_empty_shelf(tmp_path):
    shutil.copy(TESTS / "release" / "format-1" / FILE_NAME, tmp_path)
    with affray.Campaigns(tmp_path) as campaigns:
        for listing in campaigns.list():
            campaign = campaigns.open(listing.id)
            assert not campaign.shelf
            campaign.shelf.add(encounter(listing.game))
            assert (list(campaign.shelf), campaign.revision) == (["Under the weir"], listing.entries)


def test_who_is_coming_is_kept_and_follows_the_party(table):
    campaign = table("dawn")
    title = campaign.shelf.add(encounter("dawn").at(campaign, coming="Mags, Tam"))
    campaign.do("rename Mags Margery")
    campaign.do("remove Tam")
    assert "begins: Margery against Eels" in campaign.bring(campaign.shelf[title])[-1].text
