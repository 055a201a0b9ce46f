"""The static site in Chromium, beside the installed server. Each run is a first visit, with nothing cached."""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

import affray
from benchmarks.measure import Ratio, duration
from tests.site.hosts import Host, built_once
from tests.site.visitors import Device, device_with
from tests.web.server import Server

_RUNS = 3
_SOLVED = ("dawn", "dragons", "medievalien")
_WARMING = "donjons"

Opened = Callable[[str], Any]
"""Goes to a page by its name, and gives what finds things on it."""


@contextmanager
def _device(**options: str) -> Iterator[Device]:
    with tempfile.TemporaryDirectory() as profile, device_with(Path(profile), **options) as device:
        yield device


def _odds(opened: Opened) -> None:
    opened("odds").locator(".gist").get_by_text("74.2%").wait_for()


def _roll(opened: Opened) -> None:
    page = opened("")
    page.locator('.game[data-game="dawn"] .example').first.click()
    page.locator('.commit[aria-busy="false"] .primary').click()
    page.locator(".latest .die").first.wait_for()


def _on_site(device: Device, host: Host) -> Opened:
    return lambda name: device.visit(f"{host.url}{name or 'index'}.html").window.frame_locator("iframe")


def _first(visit: Callable[[Opened], None], host: Host) -> tuple[float, float]:
    """The site's seconds, and the server's from its own start."""
    with _device() as device:
        began = time.perf_counter()
        visit(_on_site(device, host))
        ours = time.perf_counter() - began
    with _device() as device, tempfile.TemporaryDirectory() as data:
        began = time.perf_counter()
        with Server(data, warm=False) as server:
            visit(lambda name: device.visit(f"{server.url}/{name}" if name else server.link).window)
            return ours, time.perf_counter() - began


def _solves(ask: Callable[..., Any]) -> Iterator[tuple[float, float]]:
    """The seconds and the chance to win for each example, in a worker that has started."""
    for example in (_WARMING, *_SOLVED):
        scenario = affray.load(example).vary({"tactics": "full"}).to_toml()
        began = time.perf_counter()
        (solution,) = ask({"scenario": scenario, "variants": [{}], "policy": "best"})["solutions"]
        if example != _WARMING:
            yield time.perf_counter() - began, solution["outcomes"]["win"]


def _megabytes(work: str, ours: float, budget: int) -> Ratio:
    return Ratio(
        work, "the budget", f"{ours / 1e6:.0f} MB", f"{budget} MB", ours / 1e6 / budget, 1, None, True
    )


def _beside_server(work: str, ours: float, theirs: float) -> Ratio:
    return Ratio(work, "the server", duration(ours), duration(theirs), ours / theirs, 4, 2, True)


def rows() -> Iterator[Ratio]:
    with tempfile.TemporaryDirectory() as scratch, Host(built_once(Path(scratch, "site"))) as host:
        # The service worker would fetch the rest meanwhile.
        with _device(service_workers="block") as device:
            _roll(_on_site(device, host))
            files = {host.folder / path for path, status in host.asked if status == 200}
            yield _megabytes("Download, to a first roll", sum(file.stat().st_size for file in files), 15)
        whole = sum(file.stat().st_size for file in host.folder.rglob("*") if file.is_file())
        yield _megabytes("Download, to work offline", whole, 20)
        for work, visit in (("First odds", _odds), ("First roll", _roll)):
            runs = [_first(visit, host) for _ in range(_RUNS)]
            yield _beside_server(work, *map(median, zip(*runs, strict=True)))
        with _device() as device:
            gm = device.visit(host.url).wait_for("text=It now works offline").start("dawn").roll()

            def memory() -> int:
                return max(each.memory_info().rss for each in device.processes())

            yield _megabytes("The tab's memory at a table", memory(), 360)
            ours = list(_solves(lambda body: gm.call("POST", "/prepare/solve", body, token="host")))
            yield _megabytes("The same after the solves below", memory(), 530)
        with Server(Path(scratch, "data")) as server:
            theirs = list(_solves(lambda body: server.host.post("/prepare/solve", body)))
        for example, (mine, win), (native, native_win) in zip(_SOLVED, ours, theirs, strict=True):
            if abs(win - native_win) > 0.02:
                raise AssertionError(f"{example}: the site gives {win}, and the server {native_win}.")
            yield _beside_server(f"Solving `{example}` under `full`", mine, native)
