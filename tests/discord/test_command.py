"""`affray discord` and `affray serve --discord`, with a stand-in on loopback where one is needed."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import discord
import httpx
import pytest

from affray.discord import running
from tests.discord.offline import loopback_only
from tests.support import ROOT

TOKEN = "not.a-real_token"


@pytest.fixture
def refusing():
    """A Discord that refuses every token. It keeps the headers that it was sent."""

    class Refusal(BaseHTTPRequestHandler):
        def do_GET(self):
            server.heard.append(self.headers["Authorization"])
            self.send_response(401)
            self.send_header("Content-Length", "0")
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Refusal) as server:
        server.heard = []
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


def affray(stand_in, *args, token=""):
    env = {
        **os.environ,
        "AFFRAY_DISCORD_TOKEN": token,
        "STAND_IN": f"http://127.0.0.1:{stand_in.server_port}",
    }
    command = [sys.executable, "-m", "tests.discord.offline", *args]
    return subprocess.Popen(
        command, cwd=ROOT, env=env, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )


def test_the_guard_fails_whatever_would_leave_loopback():
    # Only the announcement that Python makes before a look-up: no socket is opened.
    with pytest.raises(AssertionError, match="leave loopback"), loopback_only(), pytest.raises(RuntimeError):
        sys.audit("socket.getaddrinfo", "elsewhere.invalid", 443, 0, 0, 0)


@pytest.mark.parametrize(
    ("args", "token"), [(["discord"], ""), (["serve", "--discord"], ""), (["discord"], '"a b"')]
)
def test_without_a_token_it_names_the_variable_and_connects_nowhere(refusing, data_folder, args, token):
    process = affray(refusing, *args, token=token)
    out, err = process.communicate(timeout=60)
    assert (process.returncode, out, refusing.heard) == (2, "", [])
    assert "AFFRAY_DISCORD_TOKEN" in err and len(err.splitlines()) == 1 and not data_folder.exists()


def test_the_commands_are_listed_as_discord_takes_them(refusing):
    out, _ = affray(refusing, "discord", "--commands", "--json").communicate(timeout=60)
    commands = json.loads(out)["commands"]
    assert {"roll", "odds", "table", "do"} <= {each["name"] for each in commands} and not refusing.heard

    def check(command):
        assert re.fullmatch("[a-z]{1,32}", command["name"]) and 1 < len(command["description"]) <= 100
        assert not command["description"].endswith("…")
        required = [each.get("required", False) for each in command.get("options", ())]
        assert len(required) <= 25 and required == sorted(required, reverse=True)
        for option in command.get("options", ()):
            check(option)

    for command in commands:
        check(command)


def test_a_bad_token_gets_a_sentence_and_is_written_nowhere(refusing, data_folder):
    process = affray(refusing, "discord", token=TOKEN)
    out, err = process.communicate(timeout=60)
    assert (process.returncode, refusing.heard) == (2, [f"Bot {TOKEN}"])
    assert "Reset Token" in err and len(err.splitlines()) == 1 and TOKEN not in out + err
    assert not any(TOKEN.encode() in file.read_bytes() for file in data_folder.rglob("*") if file.is_file())


def test_the_page_goes_on_if_the_bot_beside_it_cannot_start(refusing):
    process = affray(refusing, "serve", "--discord", "--port", "0", token=TOKEN)
    try:
        url = next(filter(None, (re.search(r"http://[\d.:]+", line) for line in process.stdout)))[0]
        assert "Reset Token" in process.stderr.readline()
        assert httpx.get(f"{url}/healthz", trust_env=False).json()["status"] == "ok"
    finally:
        process.send_signal(signal.SIGTERM)
        assert "Traceback" not in process.communicate(timeout=60)[1]


def test_it_prints_an_invitation_that_asks_for_little(club, capsys):
    async def logged_in(*_):
        pass

    bot = club.bot
    bot.login = bot.connect = bot.close = logged_in
    club.run(running.connect(bot, TOKEN))
    printed = capsys.readouterr().out
    asked = parse_qs(urlsplit(re.search(r"https://\S+", printed)[0]).query)
    granted = {name for name, on in discord.Permissions(int(asked["permissions"][0])) if on}
    assert granted == {
        "read_messages",
        "send_messages",
        "send_messages_in_threads",
        "embed_links",
        "attach_files",
    }
    assert asked["client_id"] == [str(bot.application_id)] and TOKEN not in printed
    assert [name for name, on in bot.intents if on] == ["guilds"]
