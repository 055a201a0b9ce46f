"""`affray discord` and `affray serve --discord`, with a stand-in on loopback where one is needed."""

import json
import os
import re
import signal
import subprocess
import sys
from urllib.parse import parse_qs, urlsplit

import discord
import httpx
import pytest

from tests.discord.offline import loopback_only
from tests.discord.stand_in import StandIn
from tests.support import ROOT

TOKEN = "not.a-real_token"


GOOD_TOKEN = "nor.is-this_one"


@pytest.fixture
def stand_in():
    with StandIn(GOOD_TOKEN) as running:
        yield running


def affray(stand_in, *args, token=""):
    env = {
        **os.environ,
        "AFFRAY_DISCORD_TOKEN": token,
        "STAND_IN": f"http://127.0.0.1:{stand_in.port}",
    }
    command = [sys.executable, "-m", "tests.discord.offline", *args]
    return subprocess.Popen(
        command, cwd=ROOT, env=env, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )


def stopped(process):
    process.send_signal(signal.SIGTERM)
    try:
        return process.communicate(timeout=60)
    finally:
        process.kill()


def test_the_guard_fails_whatever_would_leave_loopback():
    # Only the announcement that Python makes before a look-up: no socket is opened.
    with pytest.raises(AssertionError, match="leave loopback"), loopback_only(), pytest.raises(RuntimeError):
        sys.audit("socket.getaddrinfo", "elsewhere.invalid", 443, 0, 0, 0)


@pytest.mark.parametrize(
    ("args", "token"), [(["discord"], ""), (["serve", "--discord"], ""), (["discord"], '"a b"')]
)
def test_without_a_token_it_names_the_variable_and_connects_nowhere(stand_in, data_folder, args, token):
    process = affray(stand_in, *args, token=token)
    out, err = process.communicate(timeout=60)
    assert (process.returncode, out, stand_in.heard) == (2, "", [])
    assert "AFFRAY_DISCORD_TOKEN" in err and len(err.splitlines()) == 1 and not data_folder.exists()


def test_the_commands_are_listed_as_discord_takes_them(stand_in):
    out, _ = affray(stand_in, "discord", "--commands", "--json").communicate(timeout=60)
    commands = json.loads(out)["commands"]
    assert {"roll", "odds", "table", "do"} <= {each["name"] for each in commands} and not stand_in.heard

    def check(command):
        assert re.fullmatch("[a-z]{1,32}", command["name"]) and 1 < len(command["description"]) <= 100
        assert not command["description"].endswith("…")
        required = [each.get("required", False) for each in command.get("options", ())]
        assert len(required) <= 25 and required == sorted(required, reverse=True)
        for option in command.get("options", ()):
            check(option)

    for command in commands:
        check(command)


def test_a_bad_token_gets_a_sentence_and_is_written_nowhere(stand_in, data_folder):
    process = affray(stand_in, "discord", token=TOKEN)
    out, err = process.communicate(timeout=60)
    assert (process.returncode, stand_in.heard) == (2, [f"Bot {TOKEN}"])
    assert "Reset Token" in err and len(err.splitlines()) == 1 and TOKEN not in out + err
    assert not any(TOKEN.encode() in file.read_bytes() for file in data_folder.rglob("*") if file.is_file())


def test_the_page_goes_on_if_the_bot_beside_it_cannot_start(stand_in):
    process = affray(stand_in, "serve", "--discord", "--port", "0", token=TOKEN)
    try:
        url = next(filter(None, (re.search(r"http://[\d.:]+", line) for line in process.stdout)))[0]
        assert "Reset Token" in process.stderr.readline()
        assert httpx.get(f"{url}/healthz", trust_env=False).json()["status"] == "ok"
    finally:
        assert "Traceback" not in stopped(process)[1]


@pytest.mark.parametrize("args", [["discord"], ["serve", "--discord", "--port", "0"]])
def test_it_logs_in_asks_for_little_and_stops_in_good_order(stand_in, data_folder, args):
    process = affray(stand_in, *args, token=GOOD_TOKEN)
    try:
        link = next(filter(None, (re.search(r"https://\S+", line) for line in process.stdout)))[0]
        identified = stand_in.identified.get(timeout=60)
    finally:
        out, err = stopped(process)
    asked = parse_qs(urlsplit(link).query)
    granted = {name for name, on in discord.Permissions(int(asked["permissions"][0])) if on}
    assert granted == {
        "read_messages",
        "send_messages",
        "send_messages_in_threads",
        "embed_links",
        "attach_files",
    }
    assert asked["client_id"] == ["7"] and identified["intents"] == discord.Intents(guilds=True).value
    assert "table" in [command["name"] for command in stand_in.commands]
    assert err == "" and GOOD_TOKEN not in out and not list(data_folder.glob("*-wal"))
    assert not any(
        GOOD_TOKEN.encode() in file.read_bytes() for file in data_folder.rglob("*") if file.is_file()
    )
