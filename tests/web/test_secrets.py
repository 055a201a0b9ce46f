"""A secret must appear in nothing that a player or a shared screen is ever sent."""

import json
import re
from contextlib import ExitStack, contextmanager

import pytest

from tests.prepare.tables import ENCOUNTERS, encounter_text, party_text
from tests.web.server import Server, hear, listen, upload


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as running:
        yield running


@contextmanager
def overheard(gm, *outsiders):
    """Collects, as text, all that these seats hear live and can fetch afterwards."""
    heard = []
    with ExitStack() as stack:
        channels = [stack.enter_context(listen(caller)) for caller in outsiders]
        heard += [json.dumps(hear(channel, "view")) for channel in channels]
        yield heard
        gm.move("note", text="That is all")
        for channel in channels:
            heard.append("")
            while "That is all" not in heard[-1]:
                heard.append(channel.recv(30))
    for caller in outsiders:
        heard += [
            caller.request("GET", f"/table{path}").text
            for path in ("", "/log", "/recap", "/export", "/advice")
        ]
        heard += [caller.request("PUT", "/table/draft", {"verb": verb}).text for verb in gm.view["moves"]]
    heard.append(gm.request("GET", "/table/recap?players=true").text)


def test_a_private_roll_is_known_only_to_its_seat_and_the_gm(server):
    gm = server.table(example="donjons")
    ana, ben = gm.invite("Ana", "Sergeant Maud"), gm.invite("Ben", "Rifleman Tobit")
    with overheard(gm, ben, gm.link("screen")) as heard:
        move = {"verb": "task", "values": {"deed": "Pick the colonel's pocket"}, "private": True}
        ana.call("PUT", "/table/draft", move | {"shared": True})
        ana.send("move", **move)
        ana.send("roll", exchange=2, faces=["6 1 2"])
        gm.send("choose", exchange=2, picks=["The colonel stirs"])
        gm.send("undo"), gm.send("redo")
    assert not [text for text in heard if "colonel" in text or '"mark"' in text or '"exchange":2' in text]
    assert all(
        "Redone: Sergeant Maud: Pick the colonel" in json.dumps(caller.view["log"]) for caller in (ana, gm)
    )


def test_a_hidden_opponent_leaks_through_no_log_undo_export_or_refusal(server):
    gm = server.table(example="donjons")
    ana = gm.invite("Ana", "Sergeant Maud")
    with overheard(gm, ana, gm.link("screen")) as heard:
        gm.move("join", name="Vampyre", attributes={"Guile": 17}, npc=True, hidden=True)
        gm.call("PUT", "/table/draft", {"verb": "task", "values": {"who": "Vampyre"}, "shared": True})
        gm.move("task", who="Vampyre", faces=["5 " * 17])
        gm.move("plan", who="Vampyre")
        gm.move("overrule", what="Vampyre attributes Guile", to="+1")
        heard += [
            ana.request(
                "POST", "/table/commands", {"type": "move", "verb": "task", "values": {"who": who}}
            ).text
            for who in ("Vamp", "Vampire")
        ]
        heard.append(gm.link("invite").request("GET", "/invitation").text)
        gm.move("remove", who="Vampyre")
        gm.send("undo")
    assert not [text for text in heard if "Vampyre" in text or "Guile" in text or "17d6" in text]
    gm.move("unhide")
    assert "Guile" in json.dumps(ana.view["board"])


def test_against_a_hidden_opponent_a_player_sees_only_their_own_pools_distribution(server):
    seen = []
    for pool in ("2d4", "4d12"):
        scenario = f"""game = "dawn"\nconflict = "fight"
            party = [{{ name = "Ash", pool = "d10 2d8" }}]
            foes = [{{ name = "Vampyre", pool = "{pool}", hidden = true }}]"""
        gm = server.table(files=[upload("s.toml", scenario.encode())])
        gm.call("PATCH", "/table/settings", {"show_advice": True})
        ana = gm.invite("Ana", "Ash")
        form = ana.call("PUT", "/table/draft", {"verb": "attack"})
        assert "hidden opponent" in ana.get("/table/advice", status=403)["message"]
        ana.move("attack")
        seen.append([form, ana.view["waiting"], ana.view["board"]])
        assert form["roll"]["odds"] != gm.view["waiting"][0]["odds"]
        ana.send("roll", exchange=2)
        assert "Vampyre" not in json.dumps([seen, ana.view])
        assert len([event for entry in ana.view["log"] for event in entry["events"] if "dice" in event]) == 1
    assert seen[0] == seen[1] and seen[0][0]["roll"]["odds"]


def test_an_unrevealed_clue_leaks_through_no_log_undo_form_or_export(server):
    gm = server.table(example="medievalien")
    ana = gm.invite("Ana", "Dame Isaut")
    with overheard(gm, ana, gm.link("screen")) as heard:
        gm.move("prepare", text="It fears the abbot's goat.")
        gm.send("undo"), gm.send("redo")
        heard.append(ana.request("PUT", "/table/draft", {"verb": "reveal"}).text)
    assert not [text for text in heard if "abbot" in text or "Molten Spit" in text]
    assert json.dumps(gm.view["board"]).count("abbot") == 2


def test_a_players_own_words_are_not_masked_since_that_would_confirm_a_guess(server):
    gm = server.table(example="dawn")
    gm.move("foe", name="Mayor", hidden=True, reserve=True)
    ana = gm.invite("Ana", "Wren")
    ana.move("note", text="I do not trust the Mayor.")
    gm.move("note", text="The Mayor waits.")
    said = [entry["events"][0]["text"] for entry in ana.view["log"][-2:]]
    assert said[0] == "I do not trust the Mayor." and "Mayor" not in said[1]


def test_an_ambush_asks_its_victim_to_defend(server):
    gm = server.table(example="dawn")
    gm.move("foe", name="Vampyre", hidden=True, reserve=True)
    ana = gm.invite("Ana", "Wren")
    gm.move("strike", who="Vampyre", target="Wren")
    (prompt,) = ana.view["waiting"]
    assert prompt["mine"] and prompt["text"].startswith("Hidden opponent attacks")
    assert "Vampyre" not in json.dumps(ana.view)


def test_a_move_that_waits_for_a_private_one_learns_nothing_of_it(server):
    gm = server.table(example="dawn")
    ben = gm.invite("Ben", "Osric")
    gm.send("move", verb="strike", values={"target": "Wren"}, private=True)
    assert gm.view["waiting"][0]["private"] and not ben.view["waiting"]
    told = [
        ben.call("PUT", "/table/draft", {"verb": "attack"})["problem"],
        ben.move("attack", 409)["message"],
    ]
    assert told == ["Another roll or choice must be finished first. Try again in a moment."] * 2


def test_an_overrule_is_told_to_players_only_if_they_can_see_the_number(server):
    gm = server.table(example="medievalien-hunt")
    screen = gm.link("screen")
    gm.move("overrule", what="hunt conflicts 5 clue", to="false")
    gm.move("overrule", what="seals_broken", to="1")
    told = [event["text"] for entry in screen.view["log"][1:] for event in entry["events"]]
    assert told == ["The GM overrules the Seals broken: 0 becomes 1."]


def test_a_players_words_cannot_uncover_the_rest_of_a_hidden_name(server):
    gm = server.table(example="dragons")
    gm.move("foe", name="The Sea Hag", hidden=True)
    gm.move("end"), gm.move("remove", who="Maugrim"), gm.move("recover"), gm.move("start")
    ana = gm.invite("Ana", "Ysolde")
    ana.move("assault", description="on The")
    assert "on Hidden opponent" in json.dumps(ana.view["log"]) and "Sea Hag" not in json.dumps(ana.view)


def lurking(server, name="Moth"):
    gm = server.table(example="dawn")
    gm.move("foe", name=name, hidden=True, reserve=True)
    return gm, gm.invite("Ana", "Wren")


def test_a_refusal_gives_a_guess_back_as_it_was_written(server):
    gm, ana = lurking(server)
    gm.move("foe", name="Wolf", hidden=True)
    assert "Unknown move 'Wolf, Moth'" in ana.move("Wolf, Moth", 400)["message"]
    assert "'Wolf'" in ana.move("attack", 400, target="Wolf")["message"]


@pytest.mark.parametrize(("verb", "key"), [("join", "name"), ("rename", "to")])
def test_a_hidden_namesake_makes_way_and_stays_the_gms(server, verb, key):
    gm, ana = lurking(server)
    gm.move("foe", name="Eel")
    gm.call("PATCH", "/table/settings", {"handed": ["Moth"]})
    taken = ana.move(verb, **{key: "Moth"})["entries"][0]["exchange"]
    assert "Moth" in ana.view["seat"]["characters"] and "Moth 2" not in json.dumps(ana.view)
    assert gm.view["settings"]["handed"] == ["Moth 2"]
    assert "the hidden Moth is now called Moth 2" in json.dumps(gm.view["log"])
    assert ana.view["cast"][-1 if verb == "join" else 0]["name"] == "Moth"
    gm.move("overrule", what="Osric cp", to="1")
    gm.send("undo", exchange=taken)
    assert {"name": "Moth", "party": False, "former": [], "out": False} in gm.view["cast"]
    assert "Moth" not in [member["name"] for member in ana.view["cast"]]
    gm.send("redo")
    assert [len(entry["events"]) for entry in ana.view["log"][-2:]] == [1, 1], "no figure of the namesake's"


def test_a_hidden_name_stays_masked_once_it_is_changed_or_its_bearer_has_left(server):
    gm, ana = lurking(server)
    with overheard(gm, ana) as heard:
        gm.move("complicate", who="Wren", complication="Bitten by Moth")
        gm.move("rename", who="Moth", to="Imago")
        gm.move("note", text="Moth is Imago.")
        gm.move("remove", who="Imago")
        gm.send("undo"), gm.send("redo")
    assert not [text for text in heard if "Moth" in text or "Imago" in text]
    assert "Bitten by Someone unseen" in json.dumps(ana.view["board"])


def test_a_trait_that_shares_a_hidden_name_is_shown_and_rolled_as_ever(server):
    gm = server.table(example="donjons")
    ana = gm.invite("Ana", "Rifleman Tobit")
    gm.move("join", name="Gunsmith", npc=True, hidden=True)
    ana.move("task", trade="Gunsmith")
    assert "Gunsmith" in json.dumps(ana.view["board"]) and "unseen" not in json.dumps(ana.view)


def test_an_opponent_who_is_added_in_private_is_hidden_on_every_face(start):
    campaign = start("dragons")
    campaign.do("foe Moth", private=True)
    campaign.do("join Pip", private=True)
    sheets = campaign.position.state.characters
    assert sheets["Moth"].hidden and not sheets["Pip"].hidden


def test_a_name_that_a_player_takes_in_another_case_is_no_secret_any_more(server):
    _, ana = lurking(server)
    ana.move("join", name="moth", distinctions=["Moth"])
    assert "unseen" not in json.dumps(ana.view)


@pytest.mark.parametrize("game", ENCOUNTERS)
@pytest.mark.parametrize("route", ["files", "encounters"])
def test_an_encounter_brought_in_private_is_not_announced_and_its_foes_are_hidden(server, game, route):
    gm = server.table(files=[upload("party.toml", party_text(game).encode())])
    player, text = gm.invite("Ana", "René"), encounter_text(game)
    source = {"files": [upload("weir.toml", text.encode())]} if route == "files" else {"scenario": text}
    before = player.view["log"]
    with overheard(gm, player) as heard:
        assert "Under the weir" in str(gm.post(f"/table/{route}", source | {"private": True}))
        assert player.view["log"] == before and gm.view["under_way"]
        gm.send("undo")
        gm.send("redo")
    assert not re.search("Under the weir|Eel|Gloam", " ".join(heard))
