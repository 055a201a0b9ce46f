"""The list of games, which needs no table and no link."""

from functools import cache
from typing import Any

from fastapi import APIRouter, Response

from affray.engine.forms import Field
from affray.formats import replies
from affray.games import TITLES, find_game, find_single_roll, scenario_texts
from affray.kit.rulings import settings
from affray.scenarios.reading import examples, loads
from affray.web.refusals import reply
from affray.web.shapes import Shape, gives

router = APIRouter(prefix="/api", tags=["odds"])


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
