"""What needs no table and no link: the games, and the odds of one roll."""

from functools import cache, partial
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from pydantic import Field as Limit
from starlette.concurrency import run_in_threadpool

from affray.engine.forms import Field
from affray.formats import replies
from affray.games import TITLES, find_game, find_single_roll, game_name, scenario_texts
from affray.kit.rulings import settings
from affray.scenarios.reading import examples, loads
from affray.table import jobs
from affray.table.requests import Body, Short, Values
from affray.table.uploads import Upload
from affray.web.access import Anyone, address_of
from affray.web.refusals import reply
from affray.web.shapes import Shape, gives

router = APIRouter(prefix="/api", tags=["odds"])


class Question(Body):
    pool: str | int
    options: Values = {}
    """The game's options, under the keys that /api/games lists."""
    rulings: Values = {}
    files: Annotated[dict[Short, Upload], Limit(max_length=2)] = {}
    """For a ruling that is a file, such as a Judge's table."""
    as_a_form: bool = False
    """Leave out the options that the others make pointless, such as Clues with no Xeno."""


class Example(Shape):
    name: str
    title: str
    story: str
    showcased: bool
    """Whether it is a fair fight at a new table, and so offered on the home page."""


class Game(Shape):
    name: str
    title: str
    examples: list[Example]
    odds: list[replies.Field]
    """The pool and the options of one roll, with an example's values."""
    rulings: list[replies.Ruling]


class Games(Shape):
    games: list[Game]


class Odds(Shape):
    odds: dict[str, Any]
    """The same fields as `affray odds --json`."""
    charts: list[replies.Bars]
    unused: list[str]
    """With `as_a_form`, the options that were left out."""


def showcase(game: str) -> list[str]:
    return [game + stem.removeprefix("example") for stem in find_game(game).showcase or scenario_texts(game)]


@cache
def catalogue() -> list[dict[str, Any]]:
    ready = {name: loads(text, name) for name, text in examples().items()}
    games = []
    for game, title in TITLES.items():
        single = find_single_roll(game)
        fields = [
            Field(key, param, single.shown().get(key), param.offered(None, {})).to_json()
            for key, param in {"pool": single.pool, **single.options}.items()
        ]
        own = [
            {"name": name, "title": s.title, "story": s.file.story, "showcased": name in showcase(game)}
            for name, s in ready.items()
            if s.game == game
        ]
        rulings = [setting.to_json() for setting in settings(single.rulings).values()]
        games.append({"name": game, "title": title, "examples": own, "odds": fields, "rulings": rulings})
    return games


@router.get("/games", responses=gives(Games))
async def games() -> Response:
    """The games, with their examples, their rulings and the options of one roll."""
    return reply({"games": catalogue()})


@router.post("/odds/{game}", responses=gives(Odds))
async def odds(game: str, body: Question, request: Request, hosting: Anyone) -> Response:
    """The odds of one roll."""
    rulings = dict(body.rulings)
    for key, file in body.files.items():
        rulings[key] = await run_in_threadpool(file.document, game_name(game))
    name = game_name(game)
    unused = _unused(name, body.options) if body.as_a_form else []
    options = {key: value for key, value in body.options.items() if key not in unused}
    found = await hosting.runner.in_worker(
        address_of(request), "odds", partial(jobs.odds, name, body.pool, options, rulings)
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
