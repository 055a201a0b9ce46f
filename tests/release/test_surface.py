import subprocess
import sys

from affray import kit
from tests.release.surface import library, pinned, surface


def test_nothing_released_has_gone_and_nothing_new_is_an_accident():
    now, released = surface(), pinned()
    assert sorted(released - now) == [], "Programs written against a release lean on these."
    assert sorted(now - released) == [], "If these are meant, run: python -m tests.release.surface"


def test_a_member_is_pinned_only_when_it_is_named_and_only_while_it_is_there(monkeypatch):
    monkeypatch.setattr(kit.Conflict, "newcomer", 0, raising=False)
    monkeypatch.delattr(kit.Conflict, "side")
    assert "affray.kit.Conflict.newcomer" not in set(library(()))
    assert "affray.kit.Conflict.newcomer" in set(library(["affray.kit.Conflict.newcomer"]))
    assert "affray.kit.Conflict.side needs (party)" in pinned() - set(library(()))


def test_a_campaign_has_its_id_name_and_game(campaigns):
    campaign = campaigns.start("donjons", name="The long march")
    assert (campaign.name, campaign.game) == ("The long march", "donjons")
    assert campaigns.open(campaign.id).name == "The long march"


def test_a_games_module_is_there_after_importing_affray_alone():
    code = "import affray; print(affray.dawn.odds('d4').total[4], affray.errors.Illegal.__name__)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "1/4 Illegal\n"
