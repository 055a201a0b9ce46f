"""Starting, taking up and running a table."""

import json

import discord

import affray
from affray import limits

PARTY = b"name,Thews,Saavy,Dexterity\nUna,3,2,4\n"


def test_a_table_starts_from_a_file_and_says_how_its_columns_were_read(club):
    gm = club.member("Gwen")
    assert "Give an example" in gm.slash("table start")
    assert "over the limit" in gm.slash("table start", file=("big.toml", b"#" * (limits.FILE_BYTES + 1)))
    assert "broken.toml" in gm.slash("table start", file=("broken.toml", b"game = "))
    assert "Column Thews" in gm.slash("table start", game="donjons", file=("party.csv", PARTY))
    assert "Take Una" in club.board.buttons
    assert "has a table already" in club.member("Ann").slash("table start", example="dawn")
    assert len(club.campaigns.list()) == 1


def test_a_thread_has_a_table_of_its_own(club):
    gm, ann = club.table("dawn", "Wren")
    made = club.run(
        club.bot.get_channel(club.channel.id).create_thread(
            name="side", type=discord.ChannelType.public_thread
        )
    )
    club.run(club.env.settle())
    (thread,) = [each for each in club.channel.threads if each.id == made.id]
    assert "You are the GM" in ann.slash("table start", channel=thread, example="dragons")
    assert "Only the GM" in gm.slash("table export", channel=thread)
    assert "Ysolde" in club.call(thread.history)[-1].embeds[0].description and "Ysolde" not in club.said


def test_a_saved_campaign_opens_only_with_its_gms_link(club):
    saved, links = club.campaigns.start(affray.load("dawn"), name="Hidden away"), club.hosting.links
    gm = club.member("Gwen")
    others = [
        links.standing(None, "host"),
        links.standing(saved.id, "invite"),
        links.seat_player(saved.id, "P"),
    ]
    tried = [saved.id, saved.name, *(f"{club.url}/table#{link.token}" for link in others)]
    assert (
        len({gm.slash("table resume", link=each).text for each in tried}) == 1 and not club.bot.tables.saved
    )
    token = links.standing(saved.id, "gm").token
    assert "Hidden away" in gm.slash("table resume", link=f"{club.url}/table#{token}")
    assert "Wren" in club.board and token not in club.said

    announcer = club.announcer
    club.page.post("/table/links/gm/renew")
    club.run(announcer.idle())
    assert "closed here" in club.said and "There is no table" in gm.slash("play")


def test_a_closed_table_is_taken_up_again_with_its_seats(club):
    gm, ann = club.table("dawn", "Wren")
    old, token = club.board, club.announcer.table.token
    assert "Only the GM" in ann.slash("table close")
    assert token in gm.slash("table close")
    club.restart()
    gm.slash("table start", example="dawn")
    assert (
        "no longer in this channel" in ann.send(old, old.buttons["Wren: Attack"]["custom_id"])
        and club.campaign.revision == 1
    )
    role = club.call(club.guild.create_role, "Keepers", permissions=discord.Permissions(manage_channels=True))
    other = club.announcer.table.token
    assert other not in club.member("Kit", roles=[role]).slash("table close")
    gm.slash("table resume", link=token)
    assert "Agility d8" in ann.slash("sheet")


def test_the_gm_hands_over_and_frees_a_seat(club):
    gm, ann, bo = club.table("dawn", "Wren", "Osric")
    for command, options in (
        ("handover", {"to": ann.actor}),
        ("free", {"player": "Bo"}),
        ("settings", {}),
        ("links", {}),
    ):
        assert "Only the GM" in ann.slash(f"table {command}", **options)
    form, secret = bo.slash("play"), gm.do("odds end")
    assert gm.complete("table free", "player", "") == ["Ann", "Bo"]
    gm.slash("table free", player="Bo")
    assert (
        "another seat" in bo.send(form, form.buttons["Roll"]["custom_id"])
        and "Take Osric" in club.board.buttons
    )
    gm.slash("table handover", to=ann.actor)
    club.restart()
    assert "another seat" in gm.send(
        secret, secret.buttons[secret.green]["custom_id"]
    ) and "Only the GM" in gm.slash("table export")
    assert "You play Wren" in gm.tap(club.board, "Take Wren")
    ann.do("end")
    assert club.campaign.revision == 2


def test_the_recap_and_the_export_come_in_private(club):
    gm, ann = club.table("dawn", "Wren")
    gm.do("private note The ringer is her father.")
    (exported,) = (reply := gm.slash("table export")).files.values()
    assert reply.message.flags.ephemeral and json.loads(exported)["game"] == "dawn"
    assert club.campaigns.import_(exported.decode()).revision == 2
    assert "her father" in gm.slash("table recap").everything
    assert "A fight begins" in (theirs := ann.slash("table recap").everything) and "her father" not in theirs


def test_a_missing_permission_is_named(club):
    gm = club.member("Gwen")
    real = club.env.backend.compute_permissions  # The stand-in's bot is an administrator.
    club.env.backend.compute_permissions = lambda *asked: (
        real(*asked) & ~discord.Permissions(embed_links=True).value
    )
    reply = gm.slash("table start", example="dawn")
    assert "without Embed Links" in reply and "Edit Channel" in reply and not club.campaigns.list()


def test_each_user_has_a_links_limit_on_commands(club):
    gm, ann = club.table("dawn", "Wren")
    club.hosting.commands = type(club.hosting.commands)("commands", 0.001, 1)
    ann.do("note one")
    assert "Too many commands" in ann.do("note two") and gm.do("note three") is None
    assert "three" in club.said


def test_a_blank_in_a_spreadsheet_is_pointed_out(club):
    gm, head = club.member("Gwen"), b"Name,Thews,Saavy\n"
    assert "cell C2 is blank" in gm.slash("table start", game="donjons", file=("p.csv", head + b"Ash,3,"))
    assert "cell B2 is blank" in gm.slash("table bring", file=("p.csv", head + b"Bo,,3"))
