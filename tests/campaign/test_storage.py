import json
import os
import resource
import sqlite3
import subprocess
import sys
import tempfile
import threading
from contextlib import closing
from pathlib import Path

import pytest

import affray
from affray import limits
from affray.campaign import database
from affray.errors import BadFile, Illegal, StorageError, TooLarge, Unknown
from affray.games.donjons.moves import attempt
from tests.support import run


@pytest.fixture
def saved(data_folder):
    """The database of a campaign that was played and closed."""
    with affray.Campaigns(data_folder) as campaigns:
        campaign = campaigns.start(affray.load("donjons"), seed=1)
        affray.autoplay(campaign)
        for _ in range(40):
            campaign.do("note " + "Rain. " * 200)
    return data_folder / database.FILE_NAME


def change(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


def test_loading_never_runs_the_rules(saved, monkeypatch):
    with affray.Campaigns() as campaigns:
        played = campaigns.open("ford").position
        monkeypatch.setattr(attempt.TaskThrow, "step", None)
        assert (
            campaigns.open("ford").position
            == campaigns.import_(campaigns.open("ford").export()).position
            == played
        )


def overwritten(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 9000] = b"\xff" * 9000
    path.write_bytes(data)


SPOILT = {
    "damaged": (overwritten, "damaged"),
    "cut short": (lambda path: path.write_bytes(path.read_bytes()[:30_000]), "damaged"),
    "no database": (lambda path: path.write_text("Dear diary, " * 500), "damaged or no database"),
    "newer": (lambda path: change(path, "PRAGMA user_version = 99"), "newer Affray"),
    "another program's": (lambda path: change(path, "PRAGMA application_id = 7"), "another program"),
    "an entry edited": (
        lambda path: change(path, "UPDATE entries SET body = '{' WHERE number > 20"),
        "damaged",
    ),
}


@pytest.mark.parametrize(("spoil", "message"), SPOILT.values(), ids=SPOILT)
def test_a_database_that_cannot_be_trusted_is_refused_and_left_untouched(saved, spoil, message):
    spoil(saved)
    before = saved.read_bytes()
    assert message in run("play", "--campaign", "ford", typed="note More", status=2).stderr
    assert saved.read_bytes() == before


def test_a_full_database_refuses_the_action_and_play_goes_on_when_there_is_room(campaigns):
    campaign = campaigns.start("donjons")
    with campaigns.database.transaction() as connection:
        connection.execute("PRAGMA max_page_count = 1")
    with pytest.raises(StorageError, match="disk is full"):
        campaign.do("note " + "Snow. " * 3000)
    assert campaign.revision == campaigns.open(campaign.id).revision == 1
    connection.execute("PRAGMA max_page_count = 100000")
    assert campaign.do("note Thaw")


def test_a_disk_that_fills_during_play_loses_nothing_that_was_shown(saved):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    typed = "".join(f"note Day {day}. {'Mud. ' * 400}\n" for day in range(500))
    done = run("play", "--campaign", "ford", typed=typed, status=2, preexec_fn=small_disk)
    assert "may be full" in done.stderr
    with affray.Campaigns() as campaigns:
        assert 0 < done.stdout.count("Day ") == campaigns.open("ford").recap().count("Day ")


@pytest.mark.parametrize("existing", [True, False])
def test_a_read_only_folder_is_refused_and_left_untouched(saved, existing):
    # Root may write anywhere, so the command gives that up first, once it has loaded all that it needs.
    script = """if True:
        import os, platformdirs, affray.cli.play, affray.cli.referee, affray.scenarios.reading
        import affray.cli.commands, affray.games.donjons.game, urllib.parse, encodings.utf_8_sig
        affray.scenarios.reading.blank_scenario("donjons")
        if os.getuid() == 0: os.setuid(65534)
        affray.cli.main()"""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if existing:
            (folder / saved.name).write_bytes(saved.read_bytes())
            (folder / saved.name).chmod(0o444)
        folder.chmod(0o555)
        before = {file.name: file.read_bytes() for file in folder.iterdir()}
        command = [sys.executable, "-c", script, "play", "donjons", "--blank", "--data", name]
        done = subprocess.run(command, input="", capture_output=True, text=True, check=False)
        assert (done.returncode, "writable" in done.stderr) == (2, True), done.stderr
        assert {file.name: file.read_bytes() for file in folder.iterdir()} == before


def test_a_migration_backs_up_first_and_a_failed_one_changes_nothing(saved, monkeypatch):
    add = "ALTER TABLE campaigns ADD COLUMN colour TEXT"
    released = database.MIGRATIONS
    monkeypatch.setattr(database, "MIGRATIONS", (*released, (add, "NOT SQL")))
    with pytest.raises(StorageError):
        affray.Campaigns()
    monkeypatch.setattr(database, "MIGRATIONS", (*released, (add,)))
    with affray.Campaigns() as campaigns:
        assert campaigns.open("ford").outcome
    versions = {}
    for file in saved.parent.glob("*.sqlite3"):
        with closing(sqlite3.connect(file)) as connection:
            versions[file.name] = connection.execute("PRAGMA user_version").fetchone()[0]
    was = len(released)
    assert versions == {saved.name: was + 1, **{f"before-upgrade-{was}-{n}.sqlite3": was for n in (1, 2)}}


def test_a_backup_taken_during_play_is_whole(campaigns, tmp_path):
    campaign, stop = campaigns.start(affray.load("donjons")), threading.Event()

    def play():
        while not stop.wait(0.005):
            campaign.do("note Marching")

    player = threading.Thread(target=play)
    player.start()
    try:
        (tmp_path / "copy").mkdir()
        run("backup", tmp_path / "copy" / database.FILE_NAME)
    finally:
        stop.set()
        player.join()
    with affray.Campaigns(tmp_path / "copy") as copy:
        entries = copy.open(campaign.id).entries()
        assert len(entries) > 1
        assert entries == campaign.entries()[: len(entries)]
    assert "never overwrites" in run("backup", tmp_path / "copy" / database.FILE_NAME, status=2).stderr


def test_deleting_a_campaign_can_be_taken_back(campaigns):
    campaign = campaigns.start(affray.load("donjons"))
    assert f"affray restore {campaign.id}" in run("delete", "ford").stdout
    with pytest.raises(Unknown):
        campaigns.open(campaign.id)
    with pytest.raises(Illegal, match="deleted"):
        campaign.do("next")
    run("restore", campaign.id)
    assert campaigns.open("ford").do("next")


def test_importing_one_export_twice_gives_two_campaigns_and_overwrites_none(campaigns, tmp_path):
    campaign = campaigns.start(affray.load("donjons"))
    run("export", "ford", "--out", tmp_path / "ford.json")
    campaign.do("remove Maud")
    for _ in range(2):
        run("import", tmp_path / "ford.json")
    cast = {each.name: len(campaigns.open(each.id).board["characters"]) for each in campaigns.list()}
    assert cast == {"The Ford at Saint Ouen": 1, "The Ford at Saint Ouen 2": 2, "The Ford at Saint Ouen 3": 2}
    assert "already exists" in run("export", campaign.id, "--out", tmp_path / "ford.json", status=2).stderr


BROKEN = {
    "newer": (lambda export: export.update(version=99), "newer Affray"),
    "an entry gone": (lambda export: export["entries"].pop(2), "cut or edited"),
    "the end gone": (lambda export: export["entries"].pop(), "cut or edited"),
    "the position edited": (
        lambda export: export["position"]["state"]["characters"].clear(),
        "cut or edited",
    ),
    "an unknown key": (lambda export: export.update(nmae="x"), "nmae"),
    "an unknown game": (lambda export: export.update(game="chess"), "chess"),
    "another game's table": (lambda export: export.update(game="dragons"), "Nothing was imported"),
    "a misshapen event": (
        lambda export: export["entries"][1]["told"].append({"text": 3}),
        "Nothing was imported",
    ),
}


@pytest.mark.parametrize(("spoil", "message"), BROKEN.values(), ids=BROKEN)
def test_an_import_is_all_or_nothing(campaigns, spoil, message):
    campaign = campaigns.start(affray.load("donjons"), seed=1)
    affray.autoplay(campaign)
    export = json.loads(campaign.export())
    spoil(export)
    with pytest.raises(BadFile, match=message):
        campaigns.import_(json.dumps(export))
    assert len(campaigns.list()) == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_export_imports_the_same_after_an_editor_has_saved_it(campaigns, tmp_path, encoding):
    campaign = campaigns.start(affray.load("donjons"))
    campaign.do("join Zoë")
    pretty = json.dumps(json.loads(campaign.export()), indent=4, ensure_ascii=False)
    (tmp_path / "e.json").write_bytes(pretty.replace("\n", "\r\n").encode(encoding))
    imported = campaigns.open(json.loads(run("import", tmp_path / "e.json", "--json").stdout)["id"])
    assert (imported.position, imported.entries()) == (campaign.position, campaign.entries())


def test_a_full_log_refuses_more_and_still_exports(campaigns, monkeypatch):
    monkeypatch.setattr(limits, "LOG_ENTRIES", 3)
    campaign = campaigns.start("donjons")
    campaign.do("note One")
    campaign.do("note Two")
    with pytest.raises(TooLarge, match="log is full"):
        campaign.do("note Three")
    assert campaigns.import_(campaign.export()).revision == 3


def test_the_data_folder_is_private(data_folder, campaigns):
    assert os.stat(data_folder).st_mode & 0o077 == 0  # noqa: PTH116


def test_an_export_whose_keys_were_sorted_keeps_the_order_of_turns(campaigns, start):
    played = start("dawn")
    again = campaigns.import_(json.dumps(json.loads(played.export()), sort_keys=True, indent=2))
    assert list(again.position.state.characters) == ["Wren", "Osric", "The Drowned Sexton"]
    assert again.do("attack")[0].text.startswith("Wren attacks")
