"""Use the Affray that is installed beside this interpreter: play every example, and fetch every page and asset."""

import json
import re
import subprocess
import sys
import urllib.request
from importlib.resources import files
from pathlib import Path

AFFRAY = str(Path(sys.executable).with_name("affray"))
DATA = ("--data", "campaigns")


def affray(*args: str) -> dict[str, object]:
    answer: dict[str, object] = json.loads(subprocess.check_output([AFFRAY, *args, "--json"]))
    return answer


def play_examples() -> None:
    examples = affray("examples")["examples"]
    assert isinstance(examples, list) and len({example["game"] for example in examples}) >= 4
    for example in examples:
        assert affray("play", example["name"], "--auto", "--seed", "1", *DATA)["outcome"], example
        assert subprocess.check_output([AFFRAY, "new", example["game"]])
    print(f"Played {len(examples)} examples.")


def serve(static: Path) -> None:
    assets = [file for file in static.rglob("*") if file.is_file()]
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    with subprocess.Popen(
        [AFFRAY, "serve", "--port", "0", *DATA], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            url = next(
                found[1] for line in server.stdout or () if (found := re.search(r"(http://\S+)/#", line))
            )
            for page in (
                "/",
                "/table",
                "/join",
                "/odds",
                "/prepare",
                "/healthz",
                "/openapi.json",
                "/api/games",
            ):
                assert fetch(url + page, timeout=60).read(), page
            for file in assets:
                assert (
                    fetch(f"{url}/static/{file.relative_to(static).as_posix()}").read() == file.read_bytes()
                ), file
        finally:
            server.terminate()
    print(f"Served the table with all {len(assets)} assets.")


if __name__ == "__main__":
    assert files("affray").joinpath("py.typed").is_file()
    assert str(files("affray")).startswith(sys.prefix)
    print(f"Python {sys.version.split()[0]}")
    play_examples()
    serve(Path(sys.argv[1]))
