"""Redraw the table of rulings in each game's page, from its Rulings record: rulings_tables.py [GAME...]"""

import re
import sys
from pathlib import Path

from affray.games import TITLES, find_single_roll
from affray.kit.rulings import Setting, settings

DOCS = Path(__file__).parent.parent / "docs"


def row(setting: Setting) -> str:
    choices = setting.ruling.choices
    values = (
        "; ".join(f"`{word}`: {meaning}" for word, meaning in choices.items())
        if choices
        else setting.allowed()
    )
    default = "none" if setting.kind == "document" else f"`{setting.show(setting.default)}`"
    return f"| `{setting.key}` | {default} | {values} | {setting.ruling.about} |\n"


def redrawn(game: str) -> str:
    rows = "".join(map(row, settings(find_single_roll(game).rulings).values()))
    table = f"<!-- rulings -->\n| Key | Default | Values | Open point |\n|---|---|---|---|\n{rows}<!-- /rulings -->"
    page = (DOCS / f"{game}.md").read_text(encoding="utf-8")
    return re.sub(r"<!-- rulings -->.*<!-- /rulings -->", lambda _: table, page, flags=re.DOTALL)


if __name__ == "__main__":
    for game in sys.argv[1:] or TITLES:
        (DOCS / f"{game}.md").write_text(redrawn(game), encoding="utf-8")
