"""The site in a second engine."""

import json

import pytest

from tests.web.test_firefox import FIREFOX, tab  # noqa: F401

pytestmark = pytest.mark.skipif(not FIREFOX, reason="Firefox is not installed.")

FOUND = """async (selector, text) => {
  for (let tries = 0; tries < 1000; tries++) {
    const all = document.querySelector("iframe").contentDocument.querySelectorAll(selector);
    const found = [...all].find((each) => each.textContent.includes(text));
    if (found) return found;
    await new Promise((resume) => setTimeout(resume, 100));
  }
  throw new Error(`Nothing matches ${selector}. ${document.body.innerText}`);
}"""


def test_a_roll_is_there_offline_and_advised_on(host, tab):  # noqa: F811
    def find(selector, text="", then="textContent"):
        return tab.evaluate(f"({FOUND})({json.dumps(selector)}, {json.dumps(text)}).then((it) => it.{then})")

    tab.call("browsingContext.navigate", context=tab.id, url=host.url, wait="complete")
    find("summary", "It now works offline")
    find('.game[data-game="dragons"] .example', then="click()")
    find('.commit[aria-busy="false"] .primary:not([aria-disabled="true"])', then="click()")
    dice = find(".latest .throws")
    host.stop()
    tab.call("browsingContext.reload", context=tab.id, wait="complete")
    assert find(".latest .throws") == dice
    token = """document.querySelector("iframe").contentWindow.location.hash.slice(1)"""
    asking = f"""new Promise((done) => {{
      const opening = {{ type: "http", url: "/api/table/advice?quick=true", method: "GET",
        headers: [["authorization", "Bearer " + {token}]] }};
      shell.connect(opening, ({{ body }}) => body && done(new TextDecoder().decode(body)))({{ type: "http.request" }});
    }})"""
    assert json.loads(tab.evaluate(asking))["ranked"]
