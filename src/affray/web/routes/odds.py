"""The odds of one roll, which need no table and no link."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from affray.formats import replies
from affray.games import find_single_roll, game_name
from affray.table.bodies import Body, Short, Upload, Values
from affray.table.one_roll import odds_of
from affray.web.reception import address_of, stranger
from affray.web.refusals import reply
from affray.web.shapes import Shape, gives

router = APIRouter(prefix="/api", tags=["odds"])


class Question(Body):
    pool: str | int
    options: Values = {}
    """The game's options, under the keys that /api/games lists."""
    rulings: Values = {}
    files: Annotated[dict[Short, Upload], Field(max_length=2)] = {}
    """For a ruling that is a file, such as a Judge's table."""
    as_a_form: bool = False
    """Leave out the options that the others make pointless, such as Clues with no Xeno."""


class Odds(Shape):
    odds: dict[str, Any]
    """The same fields as `affray odds --json`."""
    charts: list[replies.Bars]
    unused: list[str]
    """With `as_a_form`, the options that were left out."""


@router.post("/odds/{game}", responses=gives(Odds))
async def odds(game: str, body: Question, request: Request) -> Response:
    """The odds of one roll."""
    runner, rulings = stranger(request).runner, dict(body.rulings)
    for key, file in body.files.items():
        rulings[key] = await run_in_threadpool(file.document, game_name(game))
    name = game_name(game)
    unused = _unused(name, body.options) if body.as_a_form else []
    options = {key: value for key, value in body.options.items() if key not in unused}
    found = await runner.in_worker(
        address_of(request), "odds", partial(odds_of, name, body.pool, options, rulings)
    )
    return reply(found | {"unused": unused})


def _unused(game: str, options: Values) -> list[str]:
    known = find_single_roll(game).options
    given = {
        key: param.read(options[key], param.offered(None, {}))
        for key, param in known.items()
        if key in options
    }
    return [key for key, param in known.items() if param.when and not param.when(None, given)]
