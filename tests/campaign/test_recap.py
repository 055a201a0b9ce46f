import json
import time

import pytest

import affray
from affray.campaign import arriving
from affray.errors import BadFile, Malformed
from tests.support import run

TIMES = {
    "Eve": "2026-03-06T22:30:00+00:00",
    "Late": "2026-03-07T00:15:00+00:00",
    "Next": "2026-03-13T18:00:00+00:00",
}


@pytest.fixture
def berlin(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1")
        time.tzset()
        yield
    time.tzset()


@pytest.fixture
def two_evenings(campaigns, berlin):
    campaign = campaigns.start("donjons")
    for word in TIMES:
        campaign.do(f"note {word}")
    export = json.loads(campaign.export())
    for entry, when in zip(export["entries"], [TIMES["Eve"], *TIMES.values()], strict=True):
        entry["time"] = when
    return campaigns.import_(json.dumps(export))


def test_a_session_runs_past_midnight_and_its_times_are_local(two_evenings):
    assert [line for line in two_evenings.recap().splitlines() if line.startswith("## ")] == [
        "## In short",
        "## Session 1: Friday 6 March 2026, 23:30 to 01:15 CET",
        "## Session 2: Friday 13 March 2026, 19:00 CET",
    ]
    assert "2026-03-13 19:00" in run("campaigns").stdout


def test_since_takes_a_day_a_number_or_last(two_evenings):
    def told(since):
        return [word for word in TIMES if f"- {word}" in two_evenings.recap(since=since)]

    assert told("last") == told(2) == told("2026-03-08") == ["Next"]
    assert told("2026-03-07") == told("1") == list(TIMES)
    assert (
        "Nothing has been played since then" in run("recap", two_evenings.id, "--since", "2027-01-01").stdout
    )
    with pytest.raises(Malformed, match="a session's number, or last"):
        told("3/7")


def test_the_summary_has_what_stands_and_not_what_was_undone(campaigns):
    campaign = campaigns.start(affray.load("dawn"), seed=1)
    affray.autoplay(campaign)
    summary = campaign.recap().partition("## Session")[0]
    events = [event for entry in campaign.entries() for event in entry.events]
    result = {"win": "won", "lose": "lost", "draw": "drawn"}[campaign.outcome]
    assert f"1 conflict ended: 1 {result}." in summary
    assert "**Who went out**" in summary
    assert all(event.text in summary for event in events if event.kind in ("out", "end"))
    campaign.undo()
    assert "no conflict ended" in campaign.recap()


def test_an_export_named_like_a_spreadsheet_points_to_sheets(campaigns, tmp_path):
    campaign = campaigns.start("donjons")
    said = run("export", campaign.id, "--out", tmp_path / "party.csv").stdout
    assert f"affray sheets {campaign.id} --out party.csv" in " ".join(said.split())
    assert json.loads((tmp_path / "party.csv").read_text())["format"] == "affray-campaign"


def test_a_long_import_lets_others_write_and_is_unseen_until_whole(campaigns, data_folder, monkeypatch):
    campaign, listed = campaigns.start("donjons"), []
    for day in range(9):
        campaign.do(f"note Day {day}")
    text, keep = campaign.export(), arriving.Arriving.keep
    monkeypatch.setattr(arriving, "_BATCH", 2)
    with affray.Campaigns(data_folder) as beside:

        def keep_and_play(self, entry):
            keep(self, entry)
            beside.open(campaign.id).do("note Meanwhile")
            listed.append(len(beside.list()) + len(beside.list(deleted=True)))

        monkeypatch.setattr(arriving.Arriving, "keep", keep_and_play)
        with pytest.raises(BadFile, match="cut or edited"):
            campaigns.import_(text.replace('"number": 10', '"number": 11'))
        with campaigns.database.transaction() as connection:
            assert connection.execute("SELECT DISTINCT campaign FROM entries").fetchall() == [(campaign.id,)]
            assert connection.execute("SELECT id FROM campaigns").fetchall() == [(campaign.id,)]
        assert campaigns.import_(text).entries() == campaign.entries()[:10]
    assert listed == [1] * 19
    with campaigns.database.transaction() as connection:
        assert connection.execute("PRAGMA synchronous").fetchone() == (2,), (
            "later commits wait for the disk again"
        )
