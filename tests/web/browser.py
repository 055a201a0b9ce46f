"""People at the table, each in a browser context of their own."""

import os
import re
import shutil
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect, sync_playwright

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1440, "height": 900}}

# A name that is not localhost, so that the page is as insecure a context as it is on a home network.
HOME_NAME = "table.test"

WAIT = """async (selector) => {
  for (let tries = 0; tries < 1000 && !document.querySelector(selector); tries++) {
    await new Promise((resume) => setTimeout(resume, 20));
  }
  return Boolean(document.querySelector(selector));
}"""
VIOLATIONS = "async (options) => (await axe.run(options)).violations"

expect.set_options(timeout=20_000)


@contextmanager
def chromium(profile=None, **options):
    """The browser or, given a folder for its profile, its one context."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
    found = os.environ.get("AFFRAY_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        found = found or playwright.chromium.executable_path
        if not Path(found).exists():
            missing = "No Chromium. Put one on PATH, or name it in AFFRAY_CHROMIUM."
            (pytest.fail if os.environ.get("CI") else pytest.skip)(missing)
        rules = f"MAP {HOME_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE 127.0.0.2"
        engine = playwright.chromium
        launch = partial(engine.launch_persistent_context, profile) if profile else engine.launch
        browser = launch(
            executable_path=found, args=["--disable-quic", f"--host-resolver-rules={rules}"], **options
        )
        yield browser
        browser.close()


def in_sight(*locators):
    for each in locators:
        expect(each).to_be_in_viewport(ratio=0.99)


class Person:
    """Does what a user does: finds a control by its name, and taps it."""

    def __init__(self, browser, url, screen=DESKTOP, **options):
        self.context = browser.new_context(**screen, **{"reduced_motion": "reduce", **options})
        self.context.set_default_timeout(20_000)
        self.page = self.context.new_page()
        self.faults = []
        self.page.on("pageerror", lambda error: self.faults.append(error.stack or str(error)))
        self.page.on(
            "console", lambda said: "Content Security" in said.text and self.faults.append(said.text)
        )
        self.page.goto(url)

    @property
    def form(self):
        return self.page.locator("form.composer")

    @property
    def play(self):
        return self.page.locator(".pane.play")

    @property
    def dock(self):
        """The odds and the buttons, below the form."""
        return self.page.locator(".dock")

    def draft_of(self, who):
        """Another seat's pool, opened."""
        card = self.page.locator(f'.draft[data-who="{who}"]')
        if card.get_attribute("open") is None:
            card.locator("summary").first.click()
        return card

    @property
    def prompt(self):
        """The latest prompt that is this person's to answer."""
        return self.page.locator("form.prompt.mine").first

    @property
    def latest(self):
        return self.page.locator(".latest.newest")

    @property
    def board(self):
        return self.page.locator(".pane.board")

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=isinstance(name, str))

    def seated(self):
        expect(self.page.locator('.table[data-status="live"]')).to_be_visible()
        return self

    def tab(self, name):
        """On a phone, turn to Play, Table or Log."""
        tabs = self.page.locator("nav.tabs")
        if tabs.is_visible():
            self.button(re.compile(f"^{name}"), tabs).click()

    def open(self, verb):
        """Open a move's form."""
        self.go_on()
        chip = self.page.locator(f'.moves [data-verb="{verb}"]')
        if not chip.count() and self.button("More moves").is_visible():
            self.button("More moves").click()
        chip.click()
        return self.until(f'form.composer[data-verb="{verb}"][aria-busy="false"]')

    def go_on(self):
        """On a phone, put away one's own last result."""
        self.tab("Play")
        if (button := self.button(re.compile("^Continue"), self.dock)).count():
            button.click()
        return self

    def more(self):
        if self.form.locator("details.more").get_attribute("open") is None:
            self.form.get_by_text("More options").click()
        return self

    def pick(self, field, option):
        """Tap the chip that starts with `option`, in the field with this label."""
        group = self.form.get_by_role("group", name=field, exact=isinstance(field, str))
        self.button(re.compile(f"^{re.escape(option)}"), group).first.click()
        return self.settled()

    def fill(self, field, text):
        self.form.get_by_role("textbox", name=field, exact=isinstance(field, str)).fill(str(text))
        return self.settled()

    def settled(self):
        return self.until('form.composer[aria-busy="false"]')

    def until(self, selector):
        """Playwright's own waits back off to whole seconds, which adds minutes to the suite."""
        assert self.page.evaluate(WAIT, selector), f"Nothing matches {selector}"
        return self

    def submit(self):
        """Tap the form's main button: Roll, or the move's title."""
        self.settled()
        return self.act(self.dock.locator(".primary"))

    def real(self, *hands):
        """Make the open move with real dice: a string of faces for each pool that this person types in."""
        self.settled().act(self.button("Real dice", self.dock))
        return self.type_dice(*hands)

    def type_dice(self, *hands):
        self.until(".prompt.mine .hand")
        if not self.prompt.locator(".faces").count():
            self.prompt_button("Real dice").click()
        for place, hand in enumerate(hands):
            for die, face in enumerate(hand.split()):
                self.prompt.locator(".faces").nth(place).locator("input").nth(die).fill(face)
        return self.act(self.prompt_button("Use these dice"))

    def prompt_button(self, name):
        """It is in the prompt's card or, on a phone, perhaps in the dock."""
        return self.button(name, self.page.locator(".prompt.mine, .dock")).first

    def for_them(self):
        """As the GM, take over a question that waits for a player."""
        self.button("Answer for them").first.click()
        return self

    def answer(self, name):
        """Tap the button of the waiting prompt that starts with this name."""
        self.tab("Play")
        return self.act(self.prompt_button(re.compile(f"^{re.escape(name)}")))

    def write(self, text):
        """Answer the waiting prompt in one's own words."""
        self.tab("Play")
        self.prompt.get_by_role("textbox").fill(text)
        return self.answer("Confirm")

    def act(self, button):
        """Tap something that changes the table, and wait until this page shows the change."""
        table = self.page.locator(".table")
        expect(button).to_be_enabled()
        before = table.get_attribute("data-revision")
        button.click()
        self.until(f'.table:not([data-revision="{before}"]), .alert')
        assert not self.page.locator(".alert").count(), self.page.locator(".alert").inner_text()
        return self.until('body:not(:has([aria-disabled="true"]))')

    def undo(self):
        return self.act(self.button("Undo", self.page.locator("header")))

    def menu(self, page=None):
        self.button("Menu").click()
        dialog = self.page.get_by_role("dialog")
        if page:
            self.button(page, dialog).click()
        return dialog

    def close_menu(self):
        self.button("Close").click()

    def link(self, label="Players' invitation"):
        """As the GM, read a link from the Invite page."""
        url = self.menu("Invite").get_by_label(label, exact=True).input_value()
        self.close_menu()
        return url

    def sees(self, text):
        """Wait until the log holds this text."""
        expect(self.page.locator(".pane.log")).to_contain_text(text)
        return self

    def check_page(self):
        """axe-core finds nothing serious, in light or dark, and nothing scrolls sideways."""
        if not self.page.evaluate('"axe" in window'):
            self.page.evaluate(AXE_SCRIPT)
        for scheme in ("dark", "light"):
            self.page.emulate_media(color_scheme=scheme)
            only = {"runOnly": ["color-contrast"]} if scheme == "dark" else {}
            found = self.page.evaluate(VIOLATIONS, {"resultTypes": ["violations"], **only})
            serious = [v for v in found if v["impact"] in ("serious", "critical")]
            assert not serious, [
                (v["id"], scheme, [(n["html"], n["failureSummary"]) for n in v["nodes"][:3]]) for v in serious
            ]
        panes = self.page.locator("html, .pane, .scroll")
        assert not panes.evaluate_all("all => all.some((each) => each.scrollWidth > each.clientWidth + 1)")
        return self


class Room:
    """A server, and the people who come to it."""

    def __init__(self, browser, server):
        self.browser, self.server, self.people = browser, server, []

    def person(self, url, screen=DESKTOP, **options):
        self.people.append(Person(self.browser, url, screen, **options))
        return self.people[-1]

    def host(self, screen=DESKTOP, **options):
        return self.person(self.server.link, screen, **options)

    def gm(self, example, screen=DESKTOP, **options):
        """An example's table, begun as the front page begins one, and on the host's own device."""
        gm = self.host(screen, **options).until(".games")
        table = self.server.host.post("/tables", {"example": example, "tactics": "full"})
        gm.page.goto(f"{self.server.url}/table#{table['token']}")
        return gm.seated()

    def player(self, gm, name, character=None, screen=PHONE, **options):
        player = self.person(gm.link(), screen, **options)
        player.page.get_by_label("Your name").fill(name)
        player.button(character or re.compile("^Join without")).click()
        return player.seated()

    def seat(self, caller, screen=PHONE, **options):
        """Straight to the page of a seat that was made through the API."""
        return self.person(f"{self.server.url}/table#{caller.token}", screen, **options).seated()

    def screen(self, gm, **options):
        return self.person(gm.link("Shared screen's link"), DESKTOP, **options).seated()

    def restart(self):
        """Kill the server, start it again, and wait for every open table to find its way back."""
        tables = [person for person in self.people if person.page.locator(".table").count()]
        self.server.kill()
        for person in tables:
            expect(person.page.locator('.table[data-status="offline"]')).to_be_visible()
        self.server.start()
        for person in tables:
            person.seated()

    def close(self):
        for person in self.people:
            person.context.close()
        faults = [fault for person in self.people for fault in person.faults]
        assert not faults, faults
