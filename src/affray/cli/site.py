"""`affray site`."""

from pathlib import Path
from typing import Annotated

import typer

from affray import words
from affray.cli.output import say


def site(folder: Annotated[str, typer.Argument(metavar="FOLDER", help="It is made if need be.")]) -> None:
    """Write a static site that runs Affray in the visitor's browser. With --plugin, it has your game too."""
    from affray.web.site.writing import write_site

    titles = write_site(Path(folder), lambda line: say(line, "yellow"))
    say(f"Wrote the site to {folder}, with {words.series(titles)}.")
    say("Put that folder on any host with HTTPS. To try it first, at http://localhost:8000:", "dim")
    say(f'  python -m http.server -b localhost -d "{folder}"', "dim")
