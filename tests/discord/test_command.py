"""`affray discord` and `affray serve --discord`, with a stand-in on loopback where one is needed."""

import asyncio
import json
import os
import re
import signal
import ssl
import subprocess
import sys
from unittest.mock import Mock
from urllib.parse import parse_qs, urlsplit

import aiohttp
import discord
import pytest
import yarl

from affray.cli.discord import discord as discord_command
from affray.concurrency.runner import ConcurrentRunner
from affray.discord import running
from affray.table.rooms import Rooms
from tests.discord.offline import loopback_only
from tests.discord.stand_in import StandIn
from tests.support import ROOT

TOKEN = "not.a-real_token"


GOOD_TOKEN = "nor.is-this_one"


@pytest.fixture
def stand_in():
    with StandIn(GOOD_TOKEN) as served:
        yield served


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


def test_the_commands_are_listed_as_discord_takes_them(capsys):
    discord_command(commands=True, as_json=True)
    commands = json.loads(capsys.readouterr().out)["commands"]
    assert {"roll", "odds", "table", "do"} <= {each["name"] for each in commands}

    def check(command):
        assert re.fullmatch("[a-z]{1,32}", command["name"]) and 1 < len(command["description"]) <= 100
        assert not command["description"].endswith("…")
        required = [each.get("required", False) for each in command.get("options", ())]
        assert len(required) <= 25 and required == sorted(required, reverse=True)
        for option in command.get("options", ()):
            check(option)

    for command in commands:
        check(command)
        assert command["contexts"] == ([0, 1] if command["name"] in ("roll", "odds") else [0])


def test_a_bad_token_gets_a_sentence_and_is_written_nowhere(stand_in, data_folder):
    process = affray(stand_in, "discord", token=TOKEN)
    out, err = process.communicate(timeout=60)
    assert (process.returncode, stand_in.heard) == (2, [f"Bot {TOKEN}"])
    assert "Reset Token" in err and len(err.splitlines()) == 1 and TOKEN not in out + err
    assert not any(TOKEN.encode() in file.read_bytes() for file in data_folder.rglob("*") if file.is_file())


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


@pytest.fixture
def connecting(stand_in, campaigns, monkeypatch):
    """Runs the bot in this process, with no pause before a retry, until something is `so`."""
    monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{stand_in.port}")
    gateway = yarl.URL(f"http://127.0.0.1:{stand_in.port}/gateway")
    monkeypatch.setattr(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", gateway)
    monkeypatch.setattr(discord.backoff.ExponentialBackoff, "delay", lambda _: 0)
    monkeypatch.setattr(running, "_RETRY_SECONDS", (0,))

    async def until(so, token):
        async with Rooms(campaigns, ConcurrentRunner()) as rooms, running.beside(token, rooms, str):
            async with asyncio.timeout(30):
                while not so():
                    await asyncio.sleep(0.01)

    return lambda so, token=GOOD_TOKEN: asyncio.run(until(so, token))


def test_a_first_connection_is_retried_and_the_host_hears_of_each_outage(
    connecting, stand_in, caplog, capsys
):
    stand_in.gateway = ["refused", "refused", "dropped", "refused"]
    early = []

    def back():
        if len(stand_in.gateway) > 1:
            early.append(capsys.readouterr().out)
        return "Affray is back in Discord." in caplog.messages

    connecting(back)
    assert not any(early) and capsys.readouterr().out.count("Affray is in Discord as") == 1
    told = [each.getMessage() for each in caplog.records if each.name == "affray"]
    assert ["cannot be reached" in each for each in told] == [True, True, False]


@pytest.mark.parametrize("step", ["_request", "ws_connect"])
def test_an_untrusted_certificate_is_named(connecting, monkeypatch, caplog, capsys, step):
    def untrusted(*args, **options):
        raise aiohttp.ClientConnectorCertificateError(Mock(), ssl.SSLCertVerificationError("unknown issuer"))

    monkeypatch.setattr(aiohttp.ClientSession, step, untrusted)
    connecting(lambda: "Install Certificates.command" in caplog.text + capsys.readouterr().err)


def test_the_page_goes_on_if_the_bot_beside_it_cannot_start_or_breaks(
    connecting, monkeypatch, capsys, caplog
):
    connecting(lambda: "Reset Token" in capsys.readouterr().err, TOKEN)
    monkeypatch.setattr(discord.Client, "connect", Mock(side_effect=RuntimeError))
    connecting(lambda: "The bot has stopped" in caplog.text)
