"""Keeping a user's latest form up to date, as friends add their help and the GM rules on it, until it is spent."""

import time
from contextlib import suppress
from contextvars import copy_context

import discord

from affray.discord import sending
from affray.discord.asking import ask, spent
from affray.discord.cards import Card
from affray.discord.forms import draw
from affray.discord.outages import OUTAGES
from affray.discord.tables import Visit
from affray.errors import AffrayError, Stale

TOKEN_SECONDS = 14 * 60
"""A private message can be edited only with its interaction's token, which lasts 15 minutes."""


class Mirror:
    """When it has lapsed the form still works, and shows what changed at the next tap."""

    def __init__(
        self, visit: Visit, card: Card, message: discord.WebhookMessage | discord.InteractionMessage
    ) -> None:
        self._visit, self._card, self._message = visit, card, message
        self._until = time.monotonic() + TOKEN_SECONDS
        # discord.py keeps the means of answering an interaction in its context.
        self._context = copy_context()
        visit.announcer.mirrors[visit.caller.user] = self._wake

    def _wake(self) -> None:
        self._context.copy().run(self._visit.announcer.begin, self._refresh())

    async def _refresh(self) -> None:
        announcer, caller = self._visit.announcer, self._visit.caller
        with suppress(AffrayError, *OUTAGES):
            async with announcer.taps:
                visit = await self._visit.tables.visit(caller)
                if announcer.mirrors.get(caller.user) != self._wake:
                    return
                if time.monotonic() > self._until:
                    del announcer.mirrors[caller.user]
                    return
                card = await visit.room.work(lambda: self._redrawn(visit))
                if card is None:
                    del announcer.mirrors[caller.user]
            if card is None:
                await self._message.delete()
            elif card.embeds != self._card.embeds:
                self._card = card
                await self._message.edit(**sending.changed(card))

    def _redrawn(self, visit: Visit) -> Card | None:
        slips = visit.tables.memory.slips(visit.room.campaign.id, visit.seat.id)
        slip = next((each for each in slips if each.id == self._card.form), None)
        with suppress(Stale):
            if slip and not spent(visit, slip):
                return draw(visit, ask(visit, slip), self._card.text)
        return None
