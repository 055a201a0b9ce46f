"""A GM and two phones tap at random among what is on screen. TAPS=400 TAP_SEEDS="1 2" goes on for longer."""

import os
import random
import re
from collections import Counter

import pytest

from tests.support import ROOT
from tests.web.browser import DESKTOP
from tests.web.server import Server

TAPS = int(os.environ.get("TAPS", "24"))
KEYS = re.compile(r"\b[a-z]+_[a-z_]+\b|\b[a-z]{3,}\.\d|\b(?:undefined|null|NaN)\b|\[object")
QUIET = (
    'body:not(:has([aria-busy="true"], [aria-disabled="true"], [data-settling])) .table[data-status="live"]'
)
TAPPABLE = """() => [...document.querySelectorAll("main :is(button, summary, input, textarea), nav.tabs button")]
  .filter((each) => !each.disabled && each.checkVisibility() && !each.closest(".pane.log"))"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data"), "--plugin", str(ROOT / "examples" / "games")) as running:
        yield running


def sizes(notation):
    return sorted(int(size) for n, size in re.findall(r"(\d*)d(\d+)", notation) for _ in range(int(n or 1)))


class Tappers:
    def __init__(self, room, server, example, luck):
        self.table, self.luck = server.table(example=example, tactics="full"), luck
        party = [each["name"] for each in self.table.view["cast"] if each["party"]][:2]
        self.gm = room.seat(self.table, DESKTOP)
        self.phones = {name: room.seat(self.table.invite(f"P{n}", name)) for n, name in enumerate(party)}
        self.people, self.done = [self.gm, *self.phones.values()], []

    def quiet(self):
        """Every page has caught up. A phone's revision may pass over what it is not told."""
        for person in self.people:
            person.until(QUIET)
        view = self.table.view
        for person in self.people:
            person.until(f'.table[data-revision="{view["revision"]}"]').until(QUIET)
        return view

    def step(self, before):
        ready = [
            each for each in self.people if each.page.locator(".pane.play .primary:enabled:visible").count()
        ]
        purposeful = ready and self.luck.random() < 0.45
        person = self.luck.choice(ready if purposeful else self.people)
        main = person.page.locator(".pane.play .primary:enabled:visible").last if purposeful else None
        shown = (
            person.dock.locator(".pool b").all_inner_texts() if main and main.inner_text() == "Roll" else []
        )
        typed = (
            main and main.inner_text() == "Use these dice"
        )  # refused for the tapper's faces, not the page's
        own_form = self.tap(person, main)
        after = self.quiet()
        news = [entry for entry in after["log"] if entry["number"] > before["revision"]]
        if main and not typed:
            assert not person.page.locator(".alert").count(), person.page.locator(".alert").inner_text()
        if shown and news:
            self.require_thrown(shown, news)
        if not news and not own_form:
            self.require_parts_kept(before, after, person)
        self.require_changes_shown(news)
        for each in self.people:
            assert not KEYS.findall(each.page.locator("body").inner_text())
        return after

    def tap(self, person, main):
        """Whether it was in the person's own form, where a tap may rightly change what applies."""
        page = person.page
        page.evaluate('document.querySelector(".alert")?.remove()')
        if not main and self.luck.random() < 0.05:
            self.done.append("reload")
            page.reload()
            person.seated()
            return False
        found = page.evaluate_handle(TAPPABLE).get_properties().values()
        target = main.element_handle() if main else self.luck.choice(list(found)).as_element()
        self.done.append(
            f"{self.people.index(person)}: {target.evaluate('e => e.outerHTML')[:60]} {target.inner_text()}"
        )
        own_form = target.evaluate(
            '(each) => Boolean(each.closest("form, .moves, .pane.board, .glance, .own-sheet"))'
        )
        if target.evaluate('(each) => each.matches("textarea, input:not([type=checkbox])")'):
            target.fill(self.luck.choice(["2", "Ash wand", "d8", ""]))
            return own_form
        target.scroll_into_view_if_needed()
        box = target.bounding_box()
        for _ in range(2 if self.luck.random() < 0.25 else 1):
            page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            page.wait_for_timeout(120)
        return own_form

    def require_thrown(self, pools, news):
        """The log has how many dice each hand threw, and its events their sizes."""
        logged = self.table.get("/table/export")["entries"]
        counts = [
            len(hand)
            for entry in logged[news[0]["number"] - 1 :]
            for hand in entry["command"].get("faces", ())
        ]
        told = [Counter(die["size"] for die in e.get("dice", ())) for entry in news for e in entry["events"]]
        for pool in map(sizes, pools):
            assert len(pool) in counts and any(Counter(pool) <= each for each in told), (pool, counts, told)

    def require_parts_kept(self, before, after, person):
        tapper = "GM" if person is self.gm else f"P{self.people.index(person) - 1}"
        now = {(each["seat"], each["title"], each["who"]): each["held"] for each in after["drafts"]}
        for draft in before["drafts"]:
            held = now.get((draft["seat"], draft["title"], draft["who"]), draft["held"])
            assert all(part in held or tapper in (part["by"], "GM") for part in draft["held"]), (draft, held)

    def require_changes_shown(self, news):
        for name, phone in self.phones.items():
            events = [
                e
                for entry in news
                for e in entry["events"]
                if entry["kind"] != "undo" and not entry["undone"]
            ]
            mine = [(e["text"], c["what"]) for e in events for c in e.get("changes", ()) if c["who"] == name]
            if mine:
                phone.tab("Play")
                read = " ".join(phone.page.locator(".news").inner_text().split())
                assert all(text in read or what in read for text, what in mine), (mine, read)


@pytest.mark.parametrize("seed", os.environ.get("TAP_SEEDS", "1").split())
@pytest.mark.parametrize("example", ["dawn", "dragons-melee", "donjons", "medievalien", "skirmish"])
def test_whatever_is_tapped_the_page_keeps_its_word(room, server, example, seed):
    tappers = Tappers(room, server, example, random.Random(f"{example} {seed}"))
    view = tappers.quiet()
    try:
        for _ in range(TAPS):
            view = tappers.step(view)
    finally:
        print(*tappers.done[-8:], sep="\n")
    assert view["revision"] > 1
