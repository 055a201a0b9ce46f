"""Changing messages that are posted. Discord may hold an edit up for long, so each message has a queue of its own."""

import asyncio
from collections.abc import Callable, Coroutine

import discord

from affray.discord import sending
from affray.discord.cards import Card
from affray.discord.outages import OUTAGES, may_pass


class Edits:
    """Of those that wait for one message, only the last is sent. `heard` is told how each went."""

    def __init__(
        self,
        channel: discord.PartialMessageable,
        begin: Callable[[Coroutine[None, None, bool]], asyncio.Task[bool]],
        heard: Callable[[Exception | None, int], None],
    ) -> None:
        self._channel, self._begin, self._heard = channel, begin, heard
        self._wanted: dict[int, Card | None] = {}
        self._sending: dict[int, asyncio.Task[bool]] = {}

    def ask(self, message: int, card: Card | None) -> asyncio.Task[bool]:
        """With no `card`, the message is deleted. The task says whether it went through."""
        self._wanted[message] = card
        return self._start(message)

    @property
    def pending(self) -> list[tuple[int, bool]]:
        """Each message that is not yet as it should be, with whether it is to be deleted."""
        return [(message, card is None) for message, card in self._wanted.items()]

    def retry(self) -> None:
        for message in self._wanted:
            self._start(message)

    def _start(self, message: int) -> asyncio.Task[bool]:
        if message not in self._sending:
            self._sending[message] = self._begin(self._send(message))
        return self._sending[message]

    async def _send(self, message: int) -> bool:
        posted, done = self._channel.get_partial_message(message), False
        try:
            while message in self._wanted:
                card = self._wanted[message]
                try:
                    await (posted.edit(**sending.changed(card)) if card else posted.delete())
                except OUTAGES as error:
                    done = False
                    self._heard(error, message)
                    if may_pass(error):
                        break
                else:
                    done = True
                    self._heard(None, message)
                if self._wanted[message] is card:
                    del self._wanted[message]
        finally:
            del self._sending[message]
        return done
