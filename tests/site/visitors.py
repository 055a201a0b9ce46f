"""Someone at the site, in a browser that keeps its storage on disk."""

import time
from contextlib import contextmanager, suppress

import psutil
from playwright.sync_api import expect

from tests.web.browser import PHONE, Person, chromium

SLOW_MS = 120_000
"""For whatever waits for a Python to start."""

_CALL = """async ([token, ...asked]) => {
  const { call } = await import("./static/lib/api.js");
  return call(token || location.hash.slice(1), ...asked).catch(({ kind, message }) => ({ kind, message }));
}"""


class Visitor(Person):
    """One tab. `window` is its shell, and `page` the page in the frame."""

    def __init__(self, device, url):
        self.device, self.window = device, device.context.new_page()
        self.window.on("pageerror", lambda error: device.faults.append(error.stack or str(error)))
        self.window.on(
            "console", lambda said: "Content Security" in said.text and device.faults.append(said.text)
        )
        self.window.goto(url)

    @property
    def page(self):
        return self.window.locator("iframe").element_handle().content_frame()

    def wait_for(self, selector):
        self.window.frame_locator("iframe").locator(selector).filter(visible=True).first.wait_for(
            timeout=SLOW_MS
        )
        return self

    def seated(self):
        return self.wait_for('.table[data-status="live"]')

    def ask(self, *asked, token=""):
        """A route's reply or refusal, by the page's own code. The token is by default the address's."""
        return self.page.evaluate(_CALL, [token, *asked])

    def call(self, *asked, token=""):
        reply = self.ask(*asked, token=token)
        assert "message" not in (reply or {}), reply["message"]
        return reply

    def go(self, name):
        """By the masthead or the menu, which leaves Python running."""
        if self.page.locator(".table").count():
            self.menu()
        self.page.get_by_role("link", name=name).first.click()
        return self

    def start(self, game):
        self.wait_for(".games .example").page.locator(f'.game[data-game="{game}"] .example').first.click()
        return self.seated()

    def roll(self):
        self.wait_for('.commit[aria-busy="false"] .primary').act(self.dock.locator(".primary"))
        expect(self.latest.locator(".die").first).to_be_visible()
        return self

    def stopped(self, title):
        expect(self.window.get_by_role("heading", name=title)).to_be_visible(timeout=SLOW_MS)
        return self.window

    def saved(self, button):
        with self.window.expect_download() as download:
            button.click()
        return download.value.path()


class Device:
    def __init__(self, context, profile):
        self.context, self.profile, self.faults = context, profile, []
        context.set_default_timeout(SLOW_MS)

    def visit(self, url):
        return Visitor(self, url)

    def processes(self):
        """Those that run its tabs."""
        (browser, *_) = _running(psutil.Process(), str(self.profile))
        return _running(browser, "--type=renderer")

    def kill_tabs(self):
        killed = self.processes()
        assert killed
        # A tab that is opened before the browser has noticed may be given to a process that is gone.
        with self.context.pages[-1].expect_event("crash"):
            for each in killed:
                each.kill()
        psutil.wait_procs(killed, 10)
        time.sleep(1)


def _running(parent, argument):
    found = []
    for each in parent.children(recursive=True):
        with suppress(psutil.Error):
            found += [each] if argument in " ".join(each.cmdline()) else []
    return found


@contextmanager
def device_with(profile, screen=PHONE, **options):
    with chromium(profile, **screen, **options, reduced_motion="reduce") as context:
        yield (device := Device(context, profile))
    assert not device.faults, device.faults
