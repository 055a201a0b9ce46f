"""The real bot and the real web server on one set of rooms, as `serve --discord` has them, with simcord as Discord.

The loop has a thread of its own, so that tests are plain functions and can drive a browser too.
"""

import asyncio
import contextvars
import logging
import re
import threading
from concurrent.futures import Future
from contextlib import ExitStack

import httpx
import simcord
import uvicorn

from affray import Campaigns
from affray.discord.bot import Bot
from affray.web.app import application
from affray.web.hosting import Hosting
from affray.web.listening import configured, listen
from affray.web.network import Network
from tests.discord import rules
from tests.discord.offline import loopback_only
from tests.web.server import Caller


class Club:
    def __init__(self, data):
        self.data, self.port, self.errors = data, 0, []
        self._stack, self._context, self._loop = (
            ExitStack(),
            contextvars.copy_context(),
            asyncio.new_event_loop(),
        )

    def __enter__(self):
        self._stack.enter_context(loopback_only())
        handler = logging.Handler(logging.ERROR)
        handler.emit = lambda record: self.errors.append(handler.format(record))
        logging.getLogger().addHandler(handler)
        self._stack.callback(logging.getLogger().removeHandler, handler)
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._thread.start()
        self.run(self._open())
        self.env = simcord.Env(self.bot, settle_timeout=60)
        self.run(self.env.start())
        self.guild = self.call(self.env.create_guild)
        self.channel = self.call(self.guild.create_text_channel, "game")
        return self

    def __exit__(self, failure, *_):
        with self._stack:
            try:
                self.run(self.bot.tables.stop())
                self.run(self.env.shutdown())
                self.run(self._close())
            finally:
                self._loop.call_soon_threadsafe(self._loop.stop)
                self._thread.join()
                self._loop.close()
        assert not self.errors, "\n".join(self.errors)
        self.env.raise_errors()
        for request in self.env.http_requests:
            rules.check(request)

    async def _open(self):
        self.campaigns, self._socket = Campaigns(self.data), listen("127.0.0.1", self.port)
        self.port = self._socket.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.hosting = await Hosting(self.campaigns, Network("127.0.0.1", self.port, "")).__aenter__()
        self.bot, self._web = Bot(self.hosting, lambda: self.url), None

    async def _close(self):
        if self._web:
            self._http.close()
            self._web.should_exit = self._web.force_exit = True
            await self._serving
        await self.hosting.__aexit__()
        self._socket.close()
        self.campaigns.close()

    @property
    def http(self):
        """The web server starts when it is first wanted."""
        if not self._web:
            self._web = uvicorn.Server(configured(application(self.hosting), lifespan=False))
            self._serving = self.call(asyncio.create_task, self._web.serve([self._socket]))
            self._http = httpx.Client(base_url=self.url, timeout=60, trust_env=False, verify=False)
        return self._http

    def restart(self, meanwhile=lambda: None):
        """Nothing is kept but the database, and what Discord itself holds."""
        self.run(self.bot.tables.stop())
        self.run(self._close())
        meanwhile()
        self.run(self._open())
        self.run(self.env.restart_bot(self.bot))
        self.settle()

    def run(self, work):
        done = Future()

        def finish(task):
            done.set_exception(task.exception()) if task.exception() else done.set_result(task.result())

        def begin():
            self._loop.create_task(work, context=self._context).add_done_callback(finish)

        self._loop.call_soon_threadsafe(begin)
        return done.result(180)

    def call(self, function, *args, **options):
        async def on_the_loop():
            return function(*args, **options)

        return self.run(on_the_loop())

    def settle(self):
        for announcer in list(self.bot.tables.announcers.values()):
            self.run(announcer.idle())

    def member(self, name, **options):
        return Member(self, self.call(lambda: self.guild.add_member(self.env.create_user(name), **options)))

    def table(self, example="", *characters, **options):
        """The GM of a new table, and a player for each of these characters."""
        gm = self.member("Gwen")
        assert "You are the GM" in gm.slash(
            "table start", **({"example": example} if example else {}), **options
        )
        players = [self.member(name) for name, _ in zip(("Ann", "Bo", "Cy"), characters, strict=False)]
        for player, character in zip(players, characters, strict=True):
            assert "You play" in player.tap(self.board, f"Take {character}")
        return gm, *players

    @property
    def announcer(self):
        return self.bot.tables.announcers[self.channel.id]

    @property
    def campaign(self):
        return self.announcer.room.campaign

    @property
    def page(self):
        """The GM in a browser."""
        return Caller(self, self.announcer.table.token)

    def messages(self, viewer=None):
        """What anyone in the channel sees, or one member."""
        self.settle()
        history = self.call(self.channel.history, **({"viewer": viewer.actor} if viewer else {}))
        return [Shown(self, each) for each in history if viewer or not each.flags.ephemeral]

    @property
    def board(self):
        return next(each for each in self.messages() if each.message.id == self.announcer.table.board)

    def sent(self, method, since=0):
        """The bot's requests to channels."""
        self.settle()
        return [
            e
            for e in self.env.http_requests[since:]
            if e.method == method and e.path.startswith("/channels/")
        ]

    def mentions(self, member):
        """How often they have been notified. Only a new message does that."""
        return sum(member.actor.mention in str(each.json) for each in self.sent("POST"))

    def private(self, member):
        return [each for each in self.messages(member) if each.message.flags.ephemeral]

    @property
    def said(self):
        return "\n".join(each.text for each in self.messages())


class Shown:
    """A message as it was at one moment. `in` looks in its text, without the Markdown."""

    def __init__(self, club, message, result=None):
        self.message, self.result = message, result
        self.rows = [[each.to_dict() for each in row.children] for row in message.components]
        self.files = {each.filename: club.env.backend.cdn.get(each.url) for each in message.attachments}
        parts = [
            message.content,
            *(part for each in message.embeds for part in (each.title, each.description)),
        ]
        self.foot = [each.description for each in message.embeds]
        self.markdown = "\n".join(filter(None, parts))
        self.text = re.sub(r"\\(.)|\*\*", lambda found: found[1] or "", self.markdown)

    def __contains__(self, text):
        return text in self.text

    def __repr__(self):
        menus = (
            f"<{name}: {' | '.join(o['label'] for o in menu['options'])}>"
            for name, menu in self.menus.items()
        )
        return "\n".join([self.text, *menus, " ".join(f"[{label}]" for label in self.buttons)])

    @property
    def buttons(self):
        return {each["label"]: each for row in self.rows for each in row if "label" in each}

    @property
    def menus(self):
        return {each["placeholder"]: each for row in self.rows for each in row if "options" in each}

    @property
    def green(self):
        """The label of the button that does the usual thing, if there is one."""
        return next((label for label, each in self.buttons.items() if each["style"] == 3), None)

    @property
    def everything(self):
        """All that a reader could get from it, for a search for secrets."""
        return f"{self.text} {self.rows} {[data.decode(errors='replace') for data in self.files.values()]}"


def _starting(start, names):
    found = [name for name in names if name == start] or [name for name in names if name.startswith(start)]
    assert found, f"{start!r} is not among {list(names)}"
    return found[0]


class Member:
    """Each action gives the reply that this member got, if any. `heard` has everything that they were sent."""

    def __init__(self, club, actor):
        self.club, self.actor, self.heard = club, actor, []

    def slash(self, command, /, channel=None, **options):
        return self._reply(self.actor.slash(channel or self.club.channel, command, **options))

    def again(self, shown):
        """A private message as it is now."""

        return next(each for each in self.club.messages(self) if each.message.id == shown.message.id)

    def do(self, line):
        return self.slash("do", line=line)

    def complete(self, command, option, typed, **filled):
        found = self.club.run(self.actor.autocomplete(self.club.channel, command, option, typed, **filled))
        self.heard += [each["value"] for each in found]
        return [each["value"] for each in found]

    def tap(self, shown, label):
        id = shown.buttons[_starting(label, shown.buttons)]["custom_id"]
        return self._reply(self.actor.click(shown.message, custom_id=id), shown)

    def pick(self, shown, menu, *labels):
        found = shown.menus[_starting(menu, shown.menus)]
        values = {option["label"]: option["value"] for option in found["options"]}
        picks = [values[_starting(label, values)] for label in labels]
        return self._reply(self.actor.select(shown.message, picks, custom_id=found["custom_id"]), shown)

    def type_in(self, form, field, text):
        """A field that has no box of its own on the form."""
        return self.fill(self.tap(self.pick(form, "Change something", field), field), text)

    def fill(self, opened, *texts, **by_label):
        """Type into the modal that a tap has just opened."""
        boxes = {each["label"]: each["component"] for each in opened.result.modal["components"]}
        values = {box["custom_id"]: box.get("value") or "" for box in boxes.values()}
        values |= dict(zip(values, texts, strict=False))
        values |= {boxes[_starting(label, boxes)]["custom_id"]: text for label, text in by_label.items()}
        return self._reply(self.actor.submit_modal(opened.result, values), opened)

    def send(self, shown, id):
        """A tap that Discord passes on although the message has changed since, as a slow phone's is."""
        from simcord.actors import _component_interaction

        there = {each.message.id for each in self.club.messages(self)}
        shown = shown if shown.message.id in there else self.club.board
        stored = self.club.env.backend.get_message(shown.message.channel.id, shown.message.id)
        return self._reply(
            _component_interaction(self.actor, stored, {"custom_id": id, "component_type": 2}), shown
        )

    def _reply(self, acting, source=None):
        club, result = self.club, self.club.run(acting)
        club.settle()
        assert result.acknowledged
        assert not club.errors, "\n".join(club.errors)
        if result.modal:
            self.heard.append(str(result.modal))
            return Shown(club, source.message, result)
        private = source is None or source.message.flags.ephemeral
        sent = club.call(
            lambda: [each.message for each in (private and result.response, *result.followups) if each]
        )
        replies = [Shown(club, each, result) for each in sent]
        self.heard += [each.everything for each in replies]
        return replies[-1] if replies else None
