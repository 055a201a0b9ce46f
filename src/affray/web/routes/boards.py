"""Each game's script and styles, from its own folder. A game that has none gets the plain board."""

import re

from fastapi import APIRouter, Response

from affray.games import find_game

router = APIRouter(prefix="/static/games", include_in_schema=False)

_PLAIN = 'export * from "../table/plain.js";\n'


@router.api_route("/{name}.js", methods=["GET", "HEAD"])
def script(name: str) -> Response:
    folder = find_game(name).page
    text = (folder / "board.js").read_text("utf-8") if folder else _PLAIN
    return Response(text, media_type="text/javascript")


@router.api_route("/{name}.css", methods=["GET", "HEAD"])
def styles(name: str) -> Response:
    game = find_game(name)
    text = (game.page / "board.css").read_text("utf-8") if game.page else ""
    # A house rule wears its base game's styles under its own name.
    return Response(re.sub(r'data-game="[^"]*"', f'data-game="{game.name}"', text), media_type="text/css")
