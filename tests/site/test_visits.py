"""The site as plain files under a path, in a real browser. Each start of Python is slow, so each test goes far."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

import affray
from affray.analysis.briefing import rounded
from tests.files.test_spreadsheets import ASH, cells, xlsx
from tests.site.conftest import PLUGINS
from tests.site.hosts import Host
from tests.site.visitors import SLOW_MS
from tests.support import TESTS, run
from tests.web.server import upload

GAMES = ("dawn", "dragons", "donjons", "medievalien", "skirmish")

# In the worker: how many files had writes that were not flushed, each time that the page was told anything.
WATCH_FLUSHES = """() => {
  const [{ write, flush }, post, dirty] = [FileSystemSyncAccessHandle.prototype, postMessage, new Set()];
  Object.assign(self, { writes: 0, unflushed: 0 });
  Object.assign(FileSystemSyncAccessHandle.prototype, {
    write(...given) { self.writes++; dirty.add(this); return write.apply(this, given); },
    flush() { flush.call(this); dirty.delete(this); },
  });
  self.postMessage = (message) => { self.unflushed += dirty.size; post(message); };
}"""


def fetched(host):
    return {path for path, status in host.asked if status == 200}


def worker_names(visitor):
    return [worker.evaluate("self.name") for worker in visitor.window.workers]


def test_an_exchange_in_each_game_outlives_a_killed_tab_and_is_whole_offline(
    device, host, campaigns, tmp_path
):
    outside, played = [], {}
    device.context.on("request", lambda asked: host.url not in asked.url and outside.append(asked.url))
    gm = device.visit(host.url)
    expect(gm.wait_for(".games .example").page.locator("main")).to_contain_text(
        "Safari clears them after a week"
    )
    gm.wait_for("text=It now works offline")
    for game in GAMES:
        gm.start(game)
        if game == GAMES[-1]:
            gm.window.workers[0].evaluate(WATCH_FLUSHES)
        played[game] = gm.roll().call("GET", "/table")
        assert gm.window.url.startswith(f"{host.url}table.html#")
        address = gm.window.url
        if game != GAMES[-1]:
            gm.go("All tables")
    writes, unflushed = gm.window.workers[0].evaluate("[self.writes, self.unflushed]")
    assert writes and not unflushed
    assert worker_names(gm) == ["table"]

    device.kill_tabs()
    host.stop()
    gm = device.visit(address).seated()
    for table in gm.call("GET", "/tables", token="host")["tables"]:
        view, was = gm.call("GET", "/table", token=table["token"]), played.pop(table["game"])
        assert (view["log"], view["board"], view["waiting"]) == (was["log"], was["board"], was["waiting"])
    assert not played

    assert gm.call("GET", "/table/advice?quick=true")["ranked"]
    assert worker_names(gm) == ["table", "solver"]
    gm.go("All tables").wait_for('li[data-game="dawn"]')
    row = gm.page.locator('li[data-game="dawn"]')
    export = gm.saved(gm.button(re.compile("^Export"), row))
    expect(gm.button(re.compile("^Export"), row)).to_have_count(0)
    row.get_by_role("link").click()
    assert (
        campaigns.import_(export.read_text("utf-8")).revision == gm.seated().call("GET", "/table")["revision"]
    )
    sheets = gm.saved(gm.button("The party's sheets", gm.menu("Files")))
    assert sheets.read_bytes().startswith(b"PK")

    native = campaigns.start(affray.load("medievalien"), name="Équipe", seed=1)
    affray.autoplay(native)
    (file := tmp_path / "evening.json").write_text(native.export(), "utf-8")
    gm.close_menu()
    gm.go("All tables").wait_for(".saved").page.get_by_label("Open an export").set_input_files(file)
    assert gm.seated().call("GET", "/table")["revision"] == native.revision
    back = gm.saved(gm.button("Export Équipe"))
    assert json.loads(back.read_bytes())["entries"] == json.loads(file.read_bytes())["entries"]
    assert not [url for url in outside if not url.startswith(("blob:", "data:"))]
    assert {status for _, status in host.asked} <= {200, 304}


def test_one_tab_keeps_the_campaigns_and_an_update_loses_none(device, site, tmp_path, campaigns, monkeypatch):
    with Host(shutil.copytree(site, tmp_path / "www")) as host:
        first = device.visit(host.url).wait_for("text=It now works offline").start("donjons").roll()
        log = first.call("GET", "/table")["log"]

        link = f"{host.url}odds.html?game=donjons&pool=4&level=1"
        second = device.visit(link).wait_for("text=80.2%")
        first.go_on().call("PATCH", "/table/settings", {"name": "Still here"})
        second.go("Tables").stopped("Affray is open in another tab").get_by_text("Use this tab").click()
        first.stopped("Affray is open in another tab")
        second.wait_for("text=Still here")
        first.window.close()
        second.start("skirmish").go("All tables").wait_for(".saved")

        (host.folder / "CNAME").write_text("kept")
        assert "Skirmish is no longer on the site" in run("site", host.folder).stdout
        assert (host.folder / "CNAME").exists() and not list(host.folder.rglob("skirmish*"))
        host.asked.clear()
        second.window.evaluate("navigator.serviceWorker.ready.then((found) => void found.update())")
        expect(second.window.get_by_text("A new version is ready")).to_be_visible(timeout=SLOW_MS)
        expect(second.page.locator(".game")).to_have_count(10)
        assert "python/affray.bin" in fetched(host) and "python/wasm.bin" not in fetched(host)
        with second.window.expect_navigation():
            second.window.get_by_role("button", name="Update").click()
        second.wait_for("text=Still here")
        expect(second.page.locator(".game")).to_have_count(4)
        stranded = second.saved(
            second.button(re.compile("^Export"), second.page.locator('li[data-game="skirmish"]'))
        )
        monkeypatch.setenv("AFFRAY_PLUGINS", str(PLUGINS))
        assert campaigns.import_(stranded.read_text("utf-8")).game == "skirmish"
        second.page.get_by_text("Still here").click()
        assert second.seated().call("GET", "/table")["log"] == log


def test_a_gm_prepares_passes_the_device_round_and_runs_out_of_room(device, host):
    ford = affray.load("donjons").vary({"tactics": "full"})
    gm = device.visit(f"{host.url}prepare.html").wait_for(".pick")
    gm.button(ford.title).click()
    gm.wait_for(f"text={rounded(affray.solve(ford, policy='simple').outcomes['win'])}")
    gm.button("Send to a new table").click()
    gm.seated()

    def bring(name, content):
        return gm.ask("POST", "/table/files", {"files": [upload(name, content)], "private": True})

    assert bring("party.xlsx", xlsx(Party=cells(ASH)))["columns"]
    assert "damaged" in bring("party.xlsx", xlsx(Party=cells(ASH))[:-30])["message"]
    for stray, told in (
        ("CL1000000", "limit of 20 MB"),
        ("AX1000000", "started again, and nothing was lost"),
    ):
        far = f'<row><c r="{stray}"><v>1</v></c></row>'
        assert told in bring("party.xlsx", xlsx(Party=cells(ASH) + far))["message"]
    note = {"type": "move", "verb": "note", "values": {"text": "The sergeant is a spy"}, "private": True}
    gm.call("POST", "/table/commands", note)
    gm.sees("The sergeant is a spy")
    assert all("wasm-function" in fault for fault in device.faults)
    device.faults.clear()

    for seat, role in (("The players", "player"), ("Sergeant Maud", "player"), ("The GM", "gm")):
        with gm.page.expect_navigation():
            gm.button(seat, gm.menu().get_by_role("group", name="Pass to")).click()
        expect(gm.page.locator(".names")).to_contain_text(seat.removeprefix("The "))
        view = gm.seated().call("GET", "/table")
        assert view["seat"]["role"] == role
        assert ("is a spy" in json.dumps(view)) == (role == "gm")
        if seat == "Sergeant Maud":
            assert [each["characters"] for each in view["seats"]] == [[], [seat]]
            gm.go("All tables").wait_for(".saved").page.locator("a.about").click()
            expect(gm.seated().page.locator(".names")).to_contain_text(seat)
    assert not any(each["characters"] for each in view["seats"])

    quota = {"origin": host.url.split("/some")[0]}
    tools = device.context.new_cdp_session(gm.window)
    tools.send("Storage.overrideQuotaForOrigin", quota | {"quotaSize": 1})
    start = ("POST", "/tables", {"example": "dawn-siege"})
    replies = [gm.ask(*start, token="host")]
    while "kind" not in replies[-1] and len(replies) < 200:
        replies.append(gm.ask(*start, token="host"))
    assert "no room to save that" in replies[-1]["message"]
    assert len(gm.call("GET", "/tables", token="host")["tables"]) == len(replies)
    assert json.loads(gm.saved(gm.button("Export the campaign", gm.menu("Files"))).read_bytes())["entries"]
    tools.send("Storage.overrideQuotaForOrigin", quota)
    assert "token" in gm.call(*start, token="host")


def test_a_long_question_gives_way_to_a_short_one_and_is_ended_when_nobody_waits(device, host):
    """The solver is stood in for by a loop, since any real question's length depends on the machine."""
    gm = device.visit(host.url).start("donjons")
    fight = affray.load("donjons").to_toml()
    asked = {"scenario": fight, "variants": [{}], "queue": "rest"}
    assert gm.call("POST", "/prepare/solve", asked, token="host")["solutions"]

    def stall():
        (solver,) = (each for each in gm.window.workers if each.evaluate("self.name") == "solver")
        solver.evaluate("void (onmessage = () => { for (;;); })")
        return solver

    ask = """async (body) => {
      const { call } = await import("./static/lib/api.js");
      window.stop = new AbortController();
      window.long = call("host", "POST", "/prepare/solve", body, 0, window.stop.signal).catch(({ kind }) => kind);
      await new Promise((resume) => setTimeout(resume, 500));
    }"""
    with stall().expect_event("close"):
        gm.page.evaluate(ask, asked)
        assert gm.roll().call("GET", "/table/advice?quick=true")["ranked"]
    assert gm.page.evaluate("window.long")["solutions"]
    with stall().expect_event("close"):
        gm.page.evaluate(ask, asked)
        gm.page.evaluate("window.stop.abort()")


def test_with_no_storage_a_table_is_refused_and_the_odds_wait_for_none_of_it(device, host):
    # Chromium gives a page that is not secure no private files, no locks and no service worker.
    visitor = device.visit(host.url.replace("127.0.0.1", "table.test"))
    visitor.stopped("This browser will not keep campaigns").get_by_text("The odds of one roll").click()
    visitor.wait_for(".question").button("Dawn of the Merciless").click()
    visitor.wait_for("text=74.2%")
    assert not {"numpy", "seldom", "segno"} & {re.sub(r"python/|\.bin", "", path) for path in fetched(host)}


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({"www/index.html": "mine"}, "index.html is not from an Affray site"),
        ({"www": "mine"}, "www is a file"),
        ({"game.py": "1 / 0"}, "ZeroDivisionError"),
        ({"game.py": "import psutil\n{skirmish}"}, "No module named 'psutil'. On the site"),
    ],
)
def test_a_site_that_cannot_be_written_leaves_the_folder_as_it_was(site, tmp_path, files, told):
    skirmish = (TESTS.parent / "examples" / "games" / "skirmish.py").read_text("utf-8")
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text.replace("{skirmish}", skirmish), "utf-8")
    before = sorted(tmp_path.rglob("*"))
    added = ["--plugin", tmp_path / "game.py"] if "game.py" in files else []
    assert told in run("site", tmp_path / "www", *added, status=2).stderr
    assert sorted(tmp_path.rglob("*")) == before


def test_a_plugin_brings_its_whole_package_and_its_fault_is_told_with_its_line(device, tmp_path):
    skirmish = (PLUGINS / "skirmish.py").read_text("utf-8")
    late = (
        "def _late(*_):\n    from parts import late\n\n    return late.fail()\n\n\nStrike.resolve = _late\n"
    )
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "__init__.py").write_text("")
    (tmp_path / "parts" / "late.py").write_text("def fail():\n    return 1 / 0\n")
    (tmp_path / "mine.py").write_text(f"{skirmish}\nimport parts\n\n\n{late}", "utf-8")
    run("site", tmp_path / "www", "--plugin", tmp_path / "mine.py")
    (tmp_path / "www" / "python" / "xlsxwriter.bin").unlink()
    with Host(tmp_path / "www") as host:
        gm = device.visit(host.url).start("skirmish")
        told = gm.ask("POST", "/table/commands", {"type": "move", "verb": "strike", "roll": True})["message"]
        assert re.match(r"The plug-in mine.py fails, at line \d+. ZeroDivisionError", told)
        gm.button("The party's sheets", gm.menu("Files")).click()
        gm.stopped("A part of Affray is still to come")
