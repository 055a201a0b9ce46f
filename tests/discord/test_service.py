"""Where Discord is stricter than the stand-in. Each refusal is injected, with the code that Discord documents."""

import asyncio

import discord

from affray.campaign.commands import Make, ThrowDice
from affray.discord import announcer

DAY = 24 * 3600


def thread_of(club, kind):
    made = club.run(club.bot.get_channel(club.channel.id).create_thread(name="side", type=kind))
    club.run(club.env.settle())
    (club.channel,) = (each for each in club.channel.threads if each.id == made.id)
    return made


def requests_in_a_day(club):
    club.settle()
    before = len(club.env.http_requests)
    club.run(club.env.advance_time(DAY))
    club.settle()
    return len(club.env.http_requests) - before


def test_in_a_private_thread_the_gm_is_told_to_let_the_bot_in(club):
    thread = thread_of(club, discord.ChannelType.private_thread)
    club.env.inject_error("POST", "/channels/*/messages", status=403, code=50001, times=None)
    gm = club.member("Gwen")
    club.call(club.env.backend.add_thread_member, thread.id, gm.actor.id)
    reply = gm.slash("table start", example="dawn")
    assert (
        f"Mention @{club.bot.user.name} here" in reply and "not posted yet" in reply and not club.messages()
    )
    assert "Mention @" in gm.do("note Anyone?")
    club.env.backend.faults.clear()
    club.call(club.bot.dispatch, "thread_join", thread)
    club.run(club.env.settle())
    assert "Anyone?" in club.board and gm.do("note There.") is None


def test_an_archived_thread_is_left_asleep_until_there_is_a_result(club):
    thread_of(club, discord.ChannelType.public_thread)
    gm, ann = club.table("dawn", "Wren")
    gm.do("attack Wren")
    club.env.inject_error("PATCH", "/channels/*/messages/*", status=400, code=50083, times=None)
    posts = len(club.sent("POST"))
    club.restart()
    assert requests_in_a_day(club) == 0 and len(club.sent("POST")) == posts
    club.page.send("roll", exchange=2)
    assert "🎲" in club.board and club.said.count("Wren attacks") == 1 and requests_in_a_day(club) == 0
    assert ann.do("note Awake.") is None


def test_a_deleted_channel_is_given_up_and_its_gm_takes_the_campaign_elsewhere(club, caplog):
    gm, ann = club.table("dawn", "Wren", name="The Bell")
    page, gone = club.page, club.announcer
    club.env.inject_error("*", f"/channels/{club.channel.id}/*", status=404, code=10003, times=None)
    page.move("note", text="Into the void.")
    club.run(gone.idle())
    assert requests_in_a_day(club) == 0 and "channel is gone" in caplog.text and not club.bot.tables.saved
    club.channel = club.call(club.guild.create_text_channel, "new")
    club.restart()
    assert ann.complete("table resume", "link", "") == [] and "GM link" in ann.slash(
        "table resume", link="The Bell"
    )
    assert gm.complete("table resume", "link", "bell") == ["The Bell"]
    assert "You are the GM of The Bell" in gm.slash("table resume") and "Ann plays Wren" in club.board

    gm.slash("table handover", to=ann.actor)
    assert gm.complete("table resume", "link", "") == [] and ann.complete("table resume", "link", "")
    club.page.post("/table/links/gm/renew")
    assert "GM link" in ann.slash("table resume", link="The Bell")


def test_a_scenario_finds_its_spreadsheet_by_the_name_that_discord_took_from_it(club):
    cdn = club.env.backend.cdn
    store = cdn.store_attachment

    def renamed(id, channel, name, *rest):
        title = {"title": name.rpartition(".")[0]} if not name.isascii() else {}
        return store(id, channel, name.replace("É", "E").replace(" [1]", "_1"), *rest) | title

    cdn.store_attachment = renamed
    scenario = ("ford.toml", 'game = "donjons"\nparty = "Équipe [1].csv"'.encode())
    club.member("Gwen").slash("table start", file=scenario, beside=("Équipe [1].csv", b"name,Thews\nUna,3\n"))
    assert "Take Una" in club.board.buttons


def test_no_result_waits_for_an_edit(club, monkeypatch):
    club.table("dawn", "Wren")
    monkeypatch.setattr(announcer, "_EDIT_SECONDS", 0.05)
    released, edit = asyncio.Event(), discord.PartialMessage.edit

    async def held_up(message, **keywords):
        await released.wait()
        return await edit(message, **keywords)

    async def posted_meanwhile():
        room, seat = club.announcer.room, club.hosting.links.find(club.announcer.table.token).seat
        for command in (Make("attack", {"who": "Wren"}), ThrowDice(2), Make("note", {"text": "Rain."})):
            await room.submit(command, seat)
            await club.announcer.told(30)
        texts = [each.content for each in club.channel.history() if not each.flags.ephemeral]
        released.set()
        return texts

    monkeypatch.setattr(discord.PartialMessage, "edit", held_up)
    *_, result, note = club.run(posted_meanwhile())
    assert "🎲" in result and "Rain." in note
    assert club.said.count("Wren attacks") == 1 and sum(bool(each.foot) for each in club.messages()) == 1


def test_an_edit_that_failed_is_sent_when_discord_is_back(club):
    club.table("dawn")
    club.env.inject_error("PATCH", "/channels/*/messages/*", status=403, code=50013, times=1)
    club.member("Ann").send(club.board, club.board.buttons["Take Wren"]["custom_id"])
    assert "Ann plays" not in club.board
    club.run(club.env.advance_time(101))
    assert "Ann plays Wren" in club.board
