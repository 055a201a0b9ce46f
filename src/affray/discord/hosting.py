"""What the GM does with `/table`."""

import gzip
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import discord

from affray import limits, words
from affray.campaign.commands import Bring, Command
from affray.campaign.database import scratch_in
from affray.campaign.seats import GM_SEAT
from affray.discord.cards import Button, Card, Embed, Item, Menu, lines, page_of, turned_to
from affray.discord.memory import ChannelTable, Wait
from affray.discord.playing import afterwards
from affray.discord.sending import FILE_BYTES
from affray.discord.tables import Caller, Tables, Visit
from affray.discord.taps import Act, Tap
from affray.discord.text import bold, digest, escaped, small
from affray.errors import Forbidden, Illegal, Stale, TooLarge, Unavailable, Unknown
from affray.games import game_name
from affray.scenarios.encounters import for_a_new_table
from affray.scenarios.reading import examples
from affray.table import long_files
from affray.table.bodies import Upload
from affray.table.uploads import Source

_FIRST_POST_SECONDS = 10
_NO_SHELF = "The shelf is empty. Encounters are put there on the page, under Prepare."


async def start(
    tables: Tables, caller: Caller, source: Source, game: str, name: str, *, mentions: bool
) -> Card:
    _require_free(tables, caller)
    tables.rooms.commands.spend(caller.key)

    def begin() -> tuple[ChannelTable, str]:
        scenario = source.opening(game and game_name(game), "full")
        id = tables.rooms.campaigns.start(for_a_new_table(scenario), name=name).id
        return ChannelTable(
            caller.channel, id, caller.user, tables.rooms.links.standing(id, "gm").token, mentions
        ), _read_as(scenario.columns, scenario.remarks)

    table, notes = await tables.rooms.runner.in_thread(begin)
    return await _open(tables, table, notes)


def resumable(tables: Tables, caller: Caller) -> dict[str, str]:
    """The GM's link of each campaign that this user last ran here, by its name."""
    return {name: link for name, link in tables.memory.run_by(caller.user) if tables.rooms.links.find(link)}


async def resume(tables: Tables, caller: Caller, typed: str, *, mentions: bool) -> Card:
    """Only a GM's own link opens a campaign, or its name if it is theirs. All else is refused in the same words."""
    tables.rooms.commands.spend(caller.key)
    own = resumable(tables, caller)
    names = words.matches(typed, own, loose=True) if typed else list(own)
    link = tables.rooms.links.find(
        own[names[0]] if len(names) == 1 else re.split("[#/]", typed.strip(" <>"))[-1]
    )
    if link is None or link.purpose != "gm" or link.campaign is None:
        yours = f" Or name one of your own: {words.series(own, 'or', most=8)}." if own else ""
        raise Forbidden(f"Give a table's GM link. Open the table on the page, and copy it there.{yours}")
    _require_free(tables, caller, link.campaign)
    room = await tables.rooms.room(link.campaign)
    await room.catch_up()
    table = ChannelTable(
        caller.channel, link.campaign, caller.user, link.token, mentions, room.campaign.revision
    )
    return await _open(tables, table)


def _require_free(tables: Tables, caller: Caller, but_for: str = "") -> None:
    table = tables.saved.get(caller.channel)
    if table and table.campaign != but_for and tables.rooms.links.find(table.token):
        raise Illegal(
            "This channel has a table already. Use another channel or a thread, or /table close first."
        )


async def _open(tables: Tables, table: ChannelTable, notes: str = "") -> Card:
    table.waited = [Wait(table.gm)]  # They are here, and need no mention.
    announcer = await tables.open(table)
    await announcer.told(_FIRST_POST_SECONDS)
    campaign = announcer.room.campaign
    told = (
        "Players take a character with a button on the board."
        if table.board
        else "Its board is not posted yet."
    )
    text = f"You are the GM of {bold(campaign.name)}. {told}"
    return Card(lines(text, notes), rows=[[Button("Play\u2026", Tap(Act.PLAY, campaign.id).id, "primary")]])


def _read_as(columns: Mapping[str, str], remarks: Sequence[str]) -> str:
    """Remarks come first, since a long message loses its end."""
    return lines(
        [*map(escaped, remarks), *(small(f"Column {name}: {read}") for name, read in columns.items())]
    )


async def uploads(attached: Sequence[discord.Attachment | None]) -> list[Upload]:
    files = [each for each in attached if each]
    if large := next((each for each in files if each.size > limits.FILE_BYTES), None):
        raise TooLarge(f"{_as_named(large)} is over the limit of {limits.FILE_BYTES // 10**6} MB.")
    return [Upload.model_construct(name=_as_named(each), content=await each.read()) for each in files]


def _as_named(file: discord.Attachment) -> str:
    """Discord strips accents and signs from a name, and keeps the original as the title, perhaps with no suffix."""
    suffix = f".{file.filename.rpartition('.')[2]}" if "." in file.filename else ""
    return (
        unicodedata.normalize("NFC", file.title.removesuffix(suffix) + suffix)
        if file.title
        else file.filename
    )


async def close(tables: Tables, caller: Caller, *, manages: bool) -> Card:
    """Whoever manages the channel may close it too, in case the GM has gone. Only the GM is told the link."""
    table = tables.saved.get(caller.channel)
    if table is None:
        raise Illegal("There is no table in this channel.")
    if caller.user != table.gm and not manages:
        raise Forbidden("Only the GM, or someone who may manage this channel, can close its table.")
    await tables.close(table, f"{escaped(caller.name)} has closed this table. Its campaign is kept.")
    again = f"To go on anywhere, use /table resume. Its GM's link, to keep to yourself, is `{table.token}`"
    return Card(
        lines("The table is closed here. Its campaign is kept.", again if caller.user == table.gm else "")
    )


async def change_settings(visit: Visit, mentions: bool | None, **switches: bool | None) -> Card:
    visit.require_gm()
    room, table = visit.room, visit.announcer.table
    if mentions is not None:
        table.mentions = mentions
        await visit.announcer.keep()
    now = await room.reseat(
        lambda: room.campaign.change_settings(**{key: on for key, on in switches.items() if on is not None})
    )
    told = {
        "Mention whoever is waited for": table.mentions,
        "Players see the odds": now.show_odds,
        "Players may ask for advice": now.show_advice,
        "The GM approves each action": now.approve,
    }
    return Card(lines(f"{what}: {bold('on' if on else 'off')}" for what, on in told.items()))


async def hand_over(visit: Visit, to: discord.Member) -> Card:
    visit.require_gm()
    if to.bot:
        raise Illegal("A bot cannot be the GM. Name a person.")
    room, table = visit.room, visit.announcer.table
    seat = visit.tables.memory.seats(table.campaign).get(to.id)
    table.gm = to.id
    await visit.announcer.keep()

    def unseat() -> None:
        for link in room.players():
            if link.id == seat:
                room.links.revoke(link)

    await room.reseat(unseat)
    visit.announcer.move_board(told := f"{bold(to.display_name)} is now the {GM_SEAT.name}.")
    return Card(f"{told} You can take a character on the board.")


def players(visit: Visit) -> list[str]:
    return [link.name for link in visit.room.players()]


async def free(visit: Visit, player: str) -> Card:
    visit.require_gm()
    room = visit.room
    seats = {link.name: link for link in room.players()}
    if not seats:
        raise Unknown("No player has a seat yet.")
    link = seats[words.match(player, seats, "player", loose=True)]
    await room.reseat(lambda: room.links.revoke(link))
    return Card(f"{bold(link.name)}'s seat is free. Their characters stay at the table.")


async def links(visit: Visit) -> Card:
    visit.require_gm()
    room, page = visit.room, visit.tables.page
    if page is None:
        token = visit.announcer.table.token
        return Card(
            f"The page is not running. The GM's link, for /table resume, is `{token}`. Keep it to yourself."
        )
    invite = await room.work(lambda: room.links.standing(room.campaign.id, "invite"))
    return Card(
        lines(
            f"For players in a browser: <{page()}/join#{invite.token}>",
            f"Your own, to keep to yourself: <{page()}/table#{visit.announcer.table.token}>",
        )
    )


async def recap(visit: Visit, since: str, *, players: bool) -> Card:
    public = players or not visit.gm
    file = await _written(visit, "md", long_files.write_recap, public, since or None)
    return Card(
        "The recap, with no secrets." if public else "The recap, with your secrets in it.", files=[file]
    )


async def export(visit: Visit) -> Card:
    visit.require_gm()
    file = await _written(visit, "json", long_files.write_export)
    return Card("The whole campaign, secrets included. `affray import` reads it.", files=[file])


async def _written(visit: Visit, suffix: str, job: Callable[..., None], *args: object) -> tuple[str, bytes]:
    visit.spend()
    rooms, campaign = visit.tables.rooms, visit.room.campaign
    with scratch_in(rooms.campaigns.database.path.parent) as folder:
        file = Path(folder, f"{long_files.stem(campaign.name)}.{suffix}")
        await rooms.runner.in_worker(
            campaign.id, "files", partial(job, rooms.campaigns.database, campaign.id, file, *args)
        )
        return await rooms.runner.in_thread(_attachable, file)


def _attachable(file: Path) -> tuple[str, bytes]:
    data = file.read_bytes()
    if len(data) <= FILE_BYTES:
        return file.name, data
    if len(packed := gzip.compress(data, 6)) > FILE_BYTES:
        raise Unavailable(
            "That is too large for Discord. The host can write it with affray export or affray recap."
        )
    return f"{file.name}.gz", packed


def bringable(visit: Visit) -> list[str]:
    """The shelf is the GM's secret."""
    campaign = visit.room.campaign
    return (
        [*campaign.shelf, *(name for name in examples() if name.split("-")[0] == campaign.game)]
        if visit.gm
        else []
    )


async def bring(visit: Visit, title: str, files: list[Upload]) -> Card | None:
    """A title is looked for on the shelf and among the examples, and never on the disk."""
    visit.require_gm()
    if not (title or files):
        return await shelf(visit)
    campaign = visit.room.campaign
    table = await visit.room.work(lambda: campaign.position)

    def find() -> tuple[Command, str]:
        found = "" if files else words.match(title, bringable(visit), "encounter or example", loose=True)
        if found in campaign.shelf:
            return Bring(campaign.shelf[found]), ""
        command, columns, remarks = Source(example=found, files=files).command(table)
        return command, _read_as(columns, remarks)

    command, notes = await visit.tables.rooms.runner.in_thread(find)
    return await afterwards(visit, await visit.submit(command), notes)


async def shelf(visit: Visit, tap: Tap | None = None) -> Card:
    """A pick shows what the encounter would change, and a button starts it."""
    visit.require_gm()
    campaign, picks = visit.room.campaign, tap.picks if tap else ()

    def draw() -> Card:
        items = [Item(title, digest(title), picked=digest(title) in picks) for title in campaign.shelf]
        if not items:
            return Card(_NO_SHELF)
        picked = next((item for item in items if item.picked), None)
        if picked is None:
            menu = Menu("Pick an encounter", visit.id(Act.SHELF), page_of(items, turned_to(picks) or 0))
            return Card("What is on the shelf.", rows=[menu])
        preview = lines(map(escaped, campaign.shelf[picked.label].at(campaign).preview))
        begin = Button("Start it", visit.id(Act.BRING, picked.value, campaign.revision), "success")
        return Card(
            embeds=[Embed(picked.label, preview)], rows=[[begin, Button("Back", visit.id(Act.SHELF))]]
        )

    return await visit.room.work(draw)


async def start_encounter(visit: Visit, tap: Tap) -> Card | None:
    visit.require_gm()
    shelved, (wanted, revision) = visit.room.campaign.shelf, tap.args
    found = await visit.room.work(lambda: [shelved[title] for title in shelved if digest(title) == wanted])
    if not found:
        raise Stale("That encounter is no longer on the shelf.")
    entries = await visit.submit(Bring(found[0]), f"bring {wanted} {revision}", int(revision))
    return await afterwards(visit, entries)
