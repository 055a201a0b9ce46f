"""Undo and redo across an upgrade. Fields that have come since have defaults, which are nobody's deed."""

import json

import pytest

from affray.campaign.changes import deeds
from affray.campaign.entries import PLAYED
from affray.campaign.snapshots import Snapshot
from affray.engine.figures import figures
from affray.kit.prompts import Roll
from tests.release.saved import holds
from tests.release.test_fixtures import EXPORTS, HERE
from tests.support import said

EDITED = sorted(HERE.glob("edited-1/*.json"))
"""Written by release 1 too: an overrule, a removal that is undone, a scenario, joins, edits and an exchange."""

every_export = pytest.mark.parametrize(
    "export", [*EXPORTS, *EDITED], ids=lambda path: f"{path.parent.name} {path.stem}"
)


def standing(campaign):
    return {entry.exchange for entry in campaign.entries() if entry.kind in PLAYED and not entry.undone}


def play_on(campaign):
    """Finish what was open, and then play one more exchange."""
    for begin in (False, True):
        if begin:
            campaign.do(campaign.position.game.candidates(campaign.position.state)[0])
        while campaign.waiting:
            prompt = campaign.waiting[max(campaign.waiting)]
            if isinstance(prompt, Roll):
                campaign.roll(*([2] * len(hand.dice) for hand in prompt.hands))
            else:
                campaign.choose()


def sorted_keys(saved):
    return json.loads(json.dumps(saved, sort_keys=True))


def history(campaign):
    """The table before each entry, by that entry's number."""
    now, tables = Snapshot(campaign.position.game, {}), {}
    for entry in campaign.entries():
        tables[entry.number], now = now, now.after(entry.changes)
    return tables


@every_export
def test_everything_is_undone_back_to_the_start_and_redone(campaigns, export):
    campaign = campaigns.import_(export.read_text("utf-8"))
    play_on(campaign)
    passed = []
    while standing(campaign):
        passed.append(campaign.position)
        campaign.undo()
    assert campaign.position == history(campaign)[2].position
    for position in reversed(passed):
        campaign.redo()
        assert campaign.position == position
    assert campaigns.import_(campaign.export()).position == campaign.position


@every_export
def test_each_old_command_still_does_what_the_log_says(campaigns, export):
    """Today's rules may also set fields that have come since."""
    campaign = campaigns.import_(export.read_text("utf-8"))
    tables = history(campaign)
    for entry in campaign.entries()[1:]:
        if entry.kind in PLAYED:
            before = tables[entry.number]
            after = before.whole.replay(entry.command, entry.exchange)[1]
            logged = before.after(entry.changes).saved
            assert holds(sorted_keys(after.saved["state"]), sorted_keys(logged["state"])), entry.number


@every_export
def test_defaults_are_no_change_and_make_nothing_dependent(campaigns, export):
    campaign = campaigns.import_(export.read_text("utf-8"))
    before, seen = campaign.position, campaign.revision
    campaign.do("note The first entry since the upgrade")
    assert not campaign.entries()[-1].changes
    other = "plain" if before.state.tactics else "full"
    campaign.do(f"tactics {other}" if "tactics" in campaign.moves else "join Newcomer")
    (change,) = deeds(campaign.entries()[-1].changes)
    assert change["path"] in (["state", "tactics"], ["state", "characters", "Newcomer"])
    assert len(campaign.undo(seen + 2)) == (1 if "old" in change else 2)
    assert campaign.position == before


@pytest.mark.parametrize("export", EDITED, ids=lambda path: path.stem)
def test_an_old_exchange_is_undone_alone_under_old_edits_and_scenarios(campaigns, export):
    campaign = campaigns.import_(export.read_text("utf-8"))
    campaign.do("rename Late to=Later")
    late = campaign.position.state.characters["Later"]
    assert said(campaign.undo(2)).startswith("Undone: The GM overrules")
    campaign.redo()
    assert campaign.position.state.characters["Later"] == late


def opened(campaigns, name):
    return campaigns.import_(next(each for each in EXPORTS if each.stem == name).read_text("utf-8"))


def test_an_old_exchange_is_undone_alone_under_old_and_new_ones(campaigns):
    campaign = opened(campaigns, "dawn")
    play_on(campaign)
    cp = campaign.position.state.characters["Osric"].cp
    assert f"Osric's CP: {cp - 1}, not {cp}." in said(campaign.undo(15))
    campaign.undo(2)
    campaign.redo()
    campaign.redo()
    assert campaign.position.state.characters["Osric"].cp == cp


def test_an_undo_from_before_the_upgrade_is_redone_after_it(campaigns):
    saved = json.loads(next(each for each in EXPORTS if each.stem == "dragons").read_text("utf-8"))
    whole = campaigns.import_(json.dumps(saved))
    tables = history(whole)
    campaign = campaigns.import_(
        json.dumps(saved | {"entries": saved["entries"][:8], "position": tables[9].saved})
    )
    campaign.undo()
    campaign.redo()
    campaign.redo()
    assert campaign.position == tables[8].position


@pytest.mark.parametrize("export", EDITED, ids=lambda path: path.stem)
def test_overrule_takes_each_name_that_it_took(campaigns, export):
    campaign = campaigns.import_(export.read_text("utf-8"))
    names = json.loads((HERE / "edited-1" / "overruled.txt").read_text("utf-8"))[export.stem]
    assert set(names) <= figures(campaign.position.state).keys()
