"""The pages. Each is an empty shell: its link's token is after the #, which a browser never sends."""

from collections.abc import Awaitable, Callable

from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader

router = APIRouter(include_in_schema=False)

_PAGES = {"/": "home", "/table": "table", "/join": "join", "/odds": "odds", "/prepare": "prepare"}
_TEMPLATES = Environment(loader=PackageLoader("affray.web"), autoescape=True, trim_blocks=True)


def rendered(page: str, *, site: bool = False) -> str:
    return _TEMPLATES.get_template(f"{page}.html").render(page=page, site=site)


def _page(name: str) -> Callable[[], Awaitable[HTMLResponse]]:
    async def page() -> HTMLResponse:
        return HTMLResponse(rendered(name))

    return page


for path, name in _PAGES.items():
    router.add_api_route(path, _page(name), methods=["GET", "HEAD"])
