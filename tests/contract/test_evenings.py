"""Names, undo and the record hold up in every game and example plug-in. EVENINGS=50 plays more of them."""

import os

import pytest

import affray
from affray.games.built_in import BUILT_IN
from tests.contract.evenings import Evening, meaning, standing_lines
from tests.support import ROOT, scenarios_of

EXAMPLES = sorted((ROOT / "examples" / "games").glob("*.py"))
STEPS = 60


@pytest.fixture(params=[*BUILT_IN, *(path.stem for path in EXAMPLES)])
def scenarios(request, monkeypatch):
    if request.param in BUILT_IN:
        return scenarios_of(request.param)
    monkeypatch.setenv("AFFRAY_PLUGINS", str(EXAMPLES[0].parent))
    return [affray.load(request.param)]


@pytest.mark.parametrize("seed", range(int(os.environ.get("EVENINGS", "3"))))
def test_an_evening_adds_up_and_undoes_to_its_start(campaigns, scenarios, seed):
    evening = Evening(campaigns, scenarios[seed % len(scenarios)], seed)
    start = meaning(evening.position)
    for _ in range(STEPS):
        evening.step()
        evening.require_a_way_on()
    campaign, other = evening.campaign, evening.as_if_nothing_were_undone()
    assert meaning(campaign.position) == meaning(other.position)
    assert standing_lines(campaign.recap()) == standing_lines(other.recap())
    assert (
        campaigns.import_(campaign.export()).recap().partition("\n")[2] == campaign.recap().partition("\n")[2]
    )
    evening.undo_everything()
    assert meaning(campaign.position) == start
