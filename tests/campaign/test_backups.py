"""Getting a campaign back: clean stops, daily backups and restoring one."""

import itertools
import multiprocessing
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from pathlib import PureWindowsPath

import pytest

import affray
from affray.campaign.backups import keep_daily, put_back
from affray.campaign.database import FILE_NAME, require_local, scratch_in
from affray.errors import BadFile, Illegal, StorageError
from tests.support import run
from tests.web.server import Server


def notes(folder):
    with affray.Campaigns(folder) as campaigns:
        return [entry.told[0]["text"] for entry in campaigns.open("donjons").entries()[1:]]


def at_the_terminal(folder, note):
    """A game that has just saved a note, and waits for more."""
    command = [sys.executable, "-u", "-m", "affray", "play", "--campaign", "donjons", "--data", folder]
    playing = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    print(f"note {note}", file=playing.stdin, flush=True)
    assert any(note in line for line in playing.stdout)
    return playing


@pytest.fixture
def backup(data_folder, tmp_path):
    with affray.Campaigns(data_folder) as campaigns:
        campaigns.start("donjons", name="donjons").do("note Old")
        return campaigns.backup(tmp_path / "old.sqlite3")


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_a_server_that_is_stopped_leaves_one_whole_file_and_a_backup(data_folder, tmp_path, stop):
    with Server(data_folder) as server:
        gm = server.table(game="donjons")
        gm.move("note", text="Saved")
        assert gm.request("GET", "/table/export").is_success, "a worker has the database open too"
        server.process.send_signal(stop)
        assert server.process.wait(30) == 0
    assert not list(data_folder.glob("*-wal"))
    (daily,) = (data_folder / "backups").iterdir()
    put_back(daily, tmp_path / "elsewhere")
    assert notes(data_folder) == notes(tmp_path / "elsewhere") == ["Saved"]


def test_a_closed_terminal_leaves_one_whole_file(backup, data_folder):
    with at_the_terminal(data_folder, "New") as playing:
        playing.send_signal(signal.SIGHUP)
        playing.wait(30)
    assert not list(data_folder.glob("*-wal")) and notes(data_folder) == ["Old", "New"]


def test_a_restore_waits_for_play_to_stop_works_after_a_crash_and_can_be_taken_back(backup, data_folder):
    with at_the_terminal(data_folder, "New") as playing:
        with pytest.raises(StorageError, match="Affray is running"):
            put_back(backup, data_folder)
        playing.kill()
    assert (data_folder / f"{FILE_NAME}-wal").stat().st_size
    said = run("backup", "--restore", backup).stdout
    assert notes(data_folder) == ["Old"]
    (kept,) = (data_folder / "backups").iterdir()
    assert kept.name in said.replace("\n", "")
    put_back(kept, data_folder)
    assert notes(data_folder) == ["Old", "New"]


def test_a_restore_replaces_a_damaged_database_and_keeps_its_bytes(backup, data_folder):
    (data_folder / FILE_NAME).write_text("Scrambled " * 500)
    assert put_back(backup, data_folder).read_text() == "Scrambled " * 500
    assert notes(data_folder) == ["Old"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[:20_000], "is damaged"),
        (lambda data: data[:8192] + b"\xff" * 4096 + data[12288:], "is damaged"),
        (lambda data: data[:-1], "is damaged"),
        (lambda data: b"", "not a backup"),
        (lambda data: b'{"format": "affray-campaign"}' * 9, "affray import"),
        (lambda data: data[:63] + b"\x63" + data[64:], "newer Affray"),
    ],
)
def test_a_bad_backup_is_refused_and_nothing_changes(backup, data_folder, spoil, message):
    backup.write_bytes(spoil(backup.read_bytes()))
    before = {file.name: file.read_bytes() for file in data_folder.iterdir()}
    with pytest.raises(BadFile, match=message):
        put_back(backup, data_folder)
    assert {file.name: file.read_bytes() for file in data_folder.iterdir()} == before


def test_seven_daily_backups_are_kept_and_idle_days_push_none_out(campaigns, data_folder):
    campaigns.start("donjons")
    folder = data_folder / "backups"
    folder.mkdir()
    old = [folder / f"daily-2020-01-0{day}.sqlite3" for day in range(1, 8)]
    for file in (*old, folder / "mine.sqlite3"):
        file.touch()
    os.utime(old[-1], (2**32, 2**32))
    keep_daily(campaigns.database)
    assert sorted(folder.glob("daily-*")) == old
    os.utime(old[-1], (0, 0))
    keep_daily(campaigns.database)
    *earlier, today, mine = sorted(folder.iterdir())
    assert earlier == old[1:] and today.stat().st_size and mine.name == "mine.sqlite3"


def test_commits_ask_macos_to_flush_the_drive(campaigns):
    with campaigns.database.transaction() as connection:
        assert connection.execute("PRAGMA fullfsync").fetchone() == (1,)
        assert connection.execute("PRAGMA synchronous").fetchone() == (2,)


def test_a_threads_connection_closes_when_it_ends(campaigns):
    used = []
    thread = threading.Thread(target=lambda: used.append(campaigns.database.connection))
    thread.start()
    thread.join()
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        used[0].execute("SELECT 1")


def test_writes_that_meet_share_a_commit_and_one_refusal_spoils_no_other(campaigns):
    tables, outcomes, statements = [campaigns.start("donjons") for _ in range(5)], {}, []
    campaigns.delete(tables[2].id)

    def play(table):
        try:
            outcomes[table.id] = table.do("note Together")[0].text
        except Illegal:
            outcomes[table.id] = "refused"

    threads = [threading.Thread(target=play, args=(table,)) for table in tables]
    with campaigns.database.transaction() as connection:
        for thread in threads:
            thread.start()
        while len(campaigns.database._queued) < len(tables):
            threads[0].join(0.01)
        assert not outcomes, "nobody hears of a result before it is saved"
        connection.set_trace_callback(statements.append)
    for thread in threads:
        thread.join()
    assert [outcomes[table.id] for table in tables] == [
        "Together",
        "Together",
        "refused",
        "Together",
        "Together",
    ]
    assert statements.count("BEGIN IMMEDIATE") == 1


def restore_until_killed(backup, folder, steps):
    left = iter(range(steps))

    def before(event, args):
        if event in ("open", "os.remove", "os.rename", "sqlite3.connect") and next(left, None) is None:
            os._exit(9)

    sys.addaudithook(before)
    put_back(backup, folder)


def test_a_restore_that_is_killed_at_any_step_leaves_the_old_database_or_the_backup(
    backup, data_folder, tmp_path
):
    with at_the_terminal(data_folder, "New") as playing:
        playing.kill()
    found, fork = [], multiprocessing.get_context("fork")
    for step in itertools.count():
        folder = shutil.copytree(data_folder, tmp_path / f"killed-{step}")
        restoring = fork.Process(target=restore_until_killed, args=(backup, folder, step))
        restoring.start()
        restoring.join()
        found.append(notes(folder))
        assert not list(folder.glob("affray-scratch-*")), "opening it clears what was left"
        for kept in folder.glob("backups/*"):
            put_back(kept, tmp_path / "elsewhere")
            assert notes(tmp_path / "elsewhere") == ["Old", "New"]
        if restoring.exitcode == 0:
            break
        assert restoring.exitcode == 9
    assert step > 8 and [each for each, _ in itertools.groupby(found)] == [["Old", "New"], ["Old"]]


def test_a_file_on_its_way_is_kept_while_affray_runs(campaigns, data_folder):
    with scratch_in(data_folder) as scratch:
        run("campaigns")
        assert scratch.exists()


@pytest.mark.parametrize("share", [r"\\nas\games\affray", "//nas/games", r"\\?\UNC\nas\games\affray"])
def test_a_network_share_is_named_as_the_cause(share):
    with pytest.raises(StorageError, match="network share") as refusal:
        require_local(PureWindowsPath(share))
    assert "backup" not in str(refusal.value)
    for local in (r"C:\affray", r"\\?\C:\affray"):
        require_local(PureWindowsPath(local))


def test_no_path_is_taken_for_an_address(tmp_path):
    folder = f"/{tmp_path}/50% of #1?mode=rw"
    with affray.Campaigns(folder) as campaigns:
        campaigns.start("donjons", name="donjons").do("note Here")
    assert notes(folder) == ["Here"]
