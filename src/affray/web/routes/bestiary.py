"""Foes from a GM's spreadsheet, for Prepare to borrow. The page keeps them."""

from typing import Any

from fastapi import APIRouter, Response

from affray.engine.position import Position
from affray.games import find_game
from affray.scenarios.bestiary import read_bestiary
from affray.scenarios.scenario import Snapshot
from affray.table.bodies import Body, Short, Upload
from affray.web.refusals import reply
from affray.web.routes.prepare import Preparer
from affray.web.shapes import Shape, gives

router = APIRouter(prefix="/api/prepare", tags=["prepare"])


class FoesFile(Body):
    file: Upload
    game: Short = ""
    """With the host's link, which has no table to tell it."""


class Bestiary(Shape):
    foes: list[dict[str, Any]]
    """Each foe's keys, in the shapes of the form's fields."""
    columns: dict[str, str]
    remarks: list[str]


@router.post("/bestiary", responses=gives(Bestiary))
async def open_bestiary(body: FoesFile, desk: Preparer) -> Response:
    """Read a spreadsheet with one foe a row. Nothing is kept or changed."""
    return reply(await desk.ask(_read, body))


def _read(body: FoesFile, table: Snapshot | None) -> dict[str, Any]:
    game = find_game(table.game if table else body.game)
    position = table.position if table else Position(game, game.state())
    return read_bestiary(position, body.file.content, body.file.name)
