import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import httpx
import pytest
from pydantic import TypeAdapter
from websockets.exceptions import ConnectionClosed, InvalidStatus

import affray
from affray.campaign import replies
from affray.scenarios.reading import examples
from affray.table.replies import View
from affray.web import shapes
from affray.web.routes import games, odds, seating
from tests.support import TESTS, run
from tests.web.server import PHONES, Caller, Server, hear, listen, upload

adapter = cache(TypeAdapter)


def shaped(shape, reply):
    return adapter(shape).validate_python(reply, extra="forbid")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as running:
        yield running


@pytest.fixture
def gm(server):
    return server.table(example="donjons")


@pytest.fixture
def ana(gm):
    return gm.invite("Ana", "Sergeant Maud")


@pytest.mark.parametrize("name", examples())
def test_a_bot_plays_from_the_documented_shapes_alone(server, name):
    gm = server.table(example=name)
    shaped(replies.Form, gm.call("PUT", "/table/draft", {"verb": gm.view["moves"][0]}))
    for _ in range(150):
        view = shaped(View, gm.view)
        if view["waiting"]:
            prompt = view["waiting"][0]
            shaped(
                shapes.Entries,
                gm.send("roll" if prompt["kind"] == "roll" else "choose", exchange=prompt["exchange"]),
            )
        elif view["outcome"] or view["revision"] > 6:
            break
        else:
            quick = name != "dawn"  # as the page asks first. The shape is the same, and the full one is slow.
            best = shapes.Advice.model_validate(gm.get(f"/table/advice?quick={quick}")).ranked[0]
            gm.move(best.verb, **{key: value for key, value in best.values.items() if value not in ("", [])})
    assert view["outcome"] or view["revision"] > 6


def test_the_other_replies_match_their_documented_shapes(server, gm):
    shaped(shapes.Tables, server.host.get("/tables"))
    games.Games.model_validate(gm.get("/games"))
    seating.AllLinks.model_validate(gm.get("/table/links"))
    seating.Invitation.model_validate(gm.link("invite").get("/invitation"))
    shaped(shapes.Refusal, gm.move("nonsense", status=400))
    asked = Caller(server, "none").post("/odds/donjons", {"pool": 4, "options": {"level": 2}})
    assert odds.Odds.model_validate(asked).odds["outcomes"]["partial"] == "8/27"
    assert "/api/table/live" in server.http.get("/openapi.json").json()["info"]["description"]


def test_every_seat_hears_each_action_once_and_in_order(gm, ana):
    with listen(gm) as first, listen(ana) as second, ThreadPoolExecutor(6) as senders:
        hear(first, "view"), hear(second, "view")
        list(senders.map(lambda n: (gm, ana)[n % 2].move("note", text=f"line {n}"), range(30)))
        heard = [[hear(channel, "update")["entries"][0] for _ in range(30)] for channel in (first, second)]
    assert heard[0] == heard[1]
    assert [entry["number"] for entry in heard[0]] == list(range(2, 32))


def test_of_two_simultaneous_moves_both_apply_or_the_sender_is_told(gm, ana):
    ben, seen, together = gm.invite("Ben", "Rifleman Tobit"), gm.view["revision"], threading.Barrier(2)

    def send(caller, verb):
        together.wait()
        command = {"type": "move", "verb": verb, "roll": True, "seen": seen}
        return caller.request("POST", "/table/commands", command).status_code

    with ThreadPoolExecutor(2) as senders:
        assert list(senders.map(send, (ana, ben), ("task", "task"))) == [200, 200]
        assert sorted(senders.map(send, (ana, gm), ("next", "next"))) == [200, 409]
    assert sum(task["done"] for task in gm.view["board"]["tasks"]) == 1


def test_a_retry_does_not_roll_twice(gm, ana):
    first, second = (ana.send("move", verb="task", roll=True, retry="tap") for _ in range(2))
    assert first == second and gm.view["revision"] == 3


def test_rejoining_resets_nothing_and_long_text_comes_back_whole(data_folder):
    story = "The mud was deep. " * 1000 + "Fin."
    with Server(data_folder) as server:
        gm = server.table(example="donjons")
        ana = gm.invite("Ana", "Sergeant Maud")
        gm.move("overrule", what="Sergeant Maud attributes Thews", to="9")
        ana.move("note", text=story)
        before = ana.view
        server.restart()
        assert ana.view == before and server.host.get("/tables")
        assert before["log"][-1]["events"][0]["text"] == story
        assert "limit is 20,000" in ana.move("note", status=413, text=story * 2)["message"]


def test_a_request_reaches_no_other_table_and_no_other_seats_character(server, gm, ana):
    ben, other = gm.invite("Ben", "Rifleman Tobit"), server.table(example="donjons")
    seat = ana.view["seat"]["id"]
    ana.move("task")
    ben.move("task", status=403, who="Sergeant Maud")
    ben.move("edit", status=403, who="Sergeant Maud")
    ben.send("roll", status=403, exchange=2)
    ben.send("undo", status=403, exchange=2)
    ben.move("overrule", status=403, what="Rifleman Tobit attributes Thews", to="9")
    ben.call("PUT", f"/table/seats/{seat}", {"characters": []}, status=403)
    ben.call("PUT", f"/table/seats/{ben.view['seat']['id']}", {"characters": ["Sergeant Maud"]}, status=409)
    gm.link("invite").post("/seats", {"character": "Sergeant Maud"}, status=409)
    other.send("roll", status=409, exchange=2)
    other.call("DELETE", f"/table/seats/{seat}", status=400)
    assert (gm.view["revision"], other.view["revision"]) == (2, 1)


def test_each_route_admits_only_the_links_that_it_should(server, gm, ana):
    callers = {
        "host": server.host,
        "gm": gm,
        "player": ana,
        "screen": gm.link("screen"),
        "invite": gm.link("invite"),
    }
    admitted = {}
    for path, methods in server.http.get("/openapi.json").json()["paths"].items():
        for method, about in methods.items():
            if "security" in about:
                route = (
                    method.upper(),
                    path.removeprefix("/api").replace("{purpose}", "x"),
                    {"no": "such key"},
                )
                assert Caller(server, "guess").request(*route).status_code in (401, 429)
                allowed = [
                    role for role, caller in callers.items() if caller.request(*route).status_code != 403
                ]
                admitted.setdefault(" ".join(allowed), set()).add(path.removeprefix("/api"))
    assert admitted["gm player screen"] == {"/table", "/table/log", "/table/recap"}
    assert admitted["gm player"] == {
        f"/table/{each}" for each in ("commands", "draft", "help", "asks", "seats/{seat}")
    }
    assert admitted["invite"] == {"/invitation", "/seats", "/claims", "/claims/{ticket}"}
    assert all(path.startswith("/table/") for path in admitted["gm"]) and "/table/export" in admitted["gm"]
    assert {"/tables", "/imports", "/network"} <= admitted["host"] and len(admitted) == 6
    assert all(path.startswith("/prepare") for path in admitted["host gm"])


def test_a_revoked_link_stops_at_once(gm, ana):
    invitation, screen = gm.link("invite"), gm.link("screen")
    with listen(ana) as channel:
        gm.call("DELETE", f"/table/seats/{hear(channel, 'view')['seat']['id']}")
        with pytest.raises(ConnectionClosed) as closed:
            channel.recv(30)
    assert closed.value.rcvd.code == 4401
    gm.post("/table/links/invite/renew"), gm.post("/table/links/screen/renew")
    ana.get("/table", status=401), invitation.get("/invitation", status=401), screen.get("/table", status=401)
    assert gm.invite("Ana", "Sergeant Maud").view["seat"]["characters"] == ["Sergeant Maud"]


def test_a_deleted_table_is_closed_until_it_is_restored(server, gm, ana):
    table = gm.view["table"]["id"]
    server.host.call("DELETE", f"/tables/{table}")
    ana.get("/table", status=401)
    server.host.post(f"/tables/{table}/restore")
    assert ana.move("task")


def test_other_hosts_and_origins_are_refused(server, gm):
    assert gm.request("GET", "/table", headers={"Host": "evil.example"}).status_code == 403
    assert gm.request("GET", "/table", headers={"Origin": "http://evil.example"}).status_code == 403
    assert gm.request("GET", "/table", headers={"Origin": server.url}).status_code == 200
    with pytest.raises(InvalidStatus), listen(gm, origin="http://evil.example"):
        pass
    policy = server.http.get("/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy


def test_sizes_and_rates_are_limited_with_a_reason(gm, ana):
    assert "limit of 300 kB" in ana.move("note", status=413, text="x" * 400_000)["message"]
    assert (
        ana.request("POST", "/table/commands", content=(b" " * 1000 for _ in range(400))).status_code == 413
    )
    for body in (b"[" * 100_000, b"\xff", b'{"type": "move", "verb": "note", "values": {"text": "\\ud800"}}'):
        sent = ana.request(
            "POST", "/table/commands", content=body, headers={"Content-Type": "application/json"}
        )
        assert sent.status_code == 400, sent.text
    replies = (ana.request("POST", "/table/commands", {"type": "redo"}) for _ in range(3000))
    assert "Too many commands" in next(reply for reply in replies if reply.status_code == 429).text
    assert gm.move("note", text="Others play on")


def test_phones_can_join_only_while_the_switch_is_on(data_folder):
    def reachable():
        with socket.socket() as probe:
            return probe.connect_ex((PHONES, server.port)) == 0

    with Server(data_folder) as server:
        gm = server.table(example="donjons")
        assert not reachable() and not gm.get("/table/links")["reachable"]
        server.host.call("PUT", "/network", {"on": True})
        invitation = gm.get("/table/links")["invite"]["url"]
        assert invitation.startswith(f"http://{PHONES}:{server.port}/join#")
        server.restart()
        assert httpx.get(invitation, trust_env=False).status_code == 200
        server.host.call("PUT", "/network", {"on": False})
        assert not reachable()
        assert "Cannot listen" in run("serve", "--port", server.port, status=2).stderr


def test_uploads_are_decoded_and_never_name_a_file_on_the_server(server, gm, tmp_path):
    (tmp_path / "t.csv").write_text("Successes,1,2\n0,T,T\n")
    scenario = f"rulings.table = '{tmp_path}/t.csv'\n{examples()['donjons']}".encode("utf-16")
    assert (
        "Upload it"
        in server.host.post("/tables", {"files": [upload("s.toml", scenario)]}, status=400)["message"]
    )
    gm.move("rule", status=400, ruling="table", to=str(tmp_path / "t.csv"))
    gm.post("/odds/donjons", {"pool": 3, "rulings": {"table": str(tmp_path / "t.csv")}}, status=400)
    table = upload("t.csv", b"Successes;1;2\n0;BB;BB\n")
    assert server.table(files=[upload("s.toml", scenario), table]).view["board"]["table"]["rows"] == [[0, 0]]
    gm.post("/table/files", {"files": [table]})
    gm.post("/table/files", {"files": [upload("p.csv", "name\tThews\nZoë\t3".encode("cp1252"))]})
    assert (gm.view["rulings"]["table"], gm.view["cast"][-1]["name"]) == ("your own", "Zoë")


def test_a_workbook_goes_wherever_a_csv_does(server, gm):
    book = upload("c.ods", (TESTS / "files/workbooks/company.ods").read_bytes())
    started = server.host.post("/tables", {"game": "donjons", "files": [book]})
    assert started["columns"]["Thews"] == "attributes: Thews"
    assert gm.post("/table/files", {"files": [book]})["columns"] == started["columns"]
    odds = gm.post("/odds/donjons", {"pool": 1, "options": {"level": 2}, "files": {"table": book}})["odds"]
    assert odds["outcomes"]["triumph"] == "1/3"


def test_an_export_comes_back_as_a_new_table(server, gm):
    gm.move("next", roll=True)
    imported = server.host.request(
        "POST", "/imports", content=gm.request("GET", "/table/export").content
    ).json()
    twin = Caller(server, imported["token"]).view
    assert (twin["board"], twin["log"]) == (gm.view["board"], gm.view["log"])
    assert twin["table"]["id"] != gm.view["table"]["id"]


def test_an_upload_that_is_cut_off_imports_nothing(server):
    before = server.host.get("/tables")
    head = f"POST /api/imports HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {server.token}\r\n"
    with socket.create_connection(("127.0.0.1", server.port)) as upload:
        upload.sendall(f"{head}Content-Length: 9000\r\nExpect: 100-continue\r\n\r\n".encode())
        assert b"100 Continue" in upload.recv(100)
    assert server.host.get("/tables") == before and "Traceback" not in server.complaints()


def test_the_terminal_and_the_server_play_one_campaign_at_once(server, gm, ana):
    table = gm.view["table"]["id"]
    typed = "".join(f"overrule Tobit Thews +1\nnote terminal {n}\n" for n in range(20))
    with listen(ana) as channel, ThreadPoolExecutor(1) as beside:
        hear(channel, "view")
        terminal = beside.submit(run, "play", "--campaign", table, "--data", server.data, typed=typed)
        numbers = [entry["number"] for entry in hear(channel, "update")["entries"]]
        for _ in range(20):
            gm.move("overrule", what="Rifleman Tobit attributes Thews", to="+1")
        terminal.result()
        while numbers[-1] < 61:
            numbers += [entry["number"] for entry in hear(channel, "update")["entries"]]
    assert numbers == list(range(2, 62))
    with affray.Campaigns(server.data) as campaigns:
        assert campaigns.open(table).position.state.characters["Rifleman Tobit"].attributes["Thews"] == 42


def test_the_gm_switches_odds_and_advice_for_players(gm, ana):
    def odds_shown():
        return ana.call("PUT", "/table/draft", {"verb": "next"})["roll"]["odds"]

    assert odds_shown() and ana.get("/table/advice", status=403)
    gm.call("PATCH", "/table/settings", {"show_odds": False, "show_advice": True})
    assert odds_shown() is None and ana.get("/table/advice")["ranked"]
    ana.move("next")
    assert ana.view["waiting"][0]["odds"] is None and gm.view["waiting"][0]["odds"]


def test_a_handed_character_moves_by_itself_and_auto_plays_one_exchange(gm):
    with listen(gm) as channel:
        gm.call("PATCH", "/table/settings", {"handed": ["Sergeant Maud"]})
        assert hear(channel, "update")["entries"][0]["by"] == "Affray"
    while gm.view["waiting"]:
        gm.post("/table/auto")
    gm.post("/table/auto")
    assert [task["done"] for task in gm.view["board"]["tasks"]] == [True, True, False]
