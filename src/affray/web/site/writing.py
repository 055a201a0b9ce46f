"""Writing the site's folder."""

import base64
import hashlib
import json
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from importlib.metadata import distribution
from pathlib import Path, PurePosixPath

import affray
from affray.errors import Malformed, StorageError
from affray.games import plugins
from affray.web.routes import boards, pages
from affray.web.site.runtime import HERE, PYODIDE, run_in, runtime, source_of

Files = dict[str, bytes]

_PACKAGE = Path(affray.__file__).parent
_NOT_SENT = ("cli", "concurrency", "discord")
_TEXT = (".js", ".css", ".svg", ".webmanifest")
_LIST = "affray-site.txt"
"""The files that a build wrote, which the next may replace."""

_CATALOGUE = """
from affray.errors import AffrayError
from affray.games import plugins
from affray.games.built_in import BUILT_IN
from affray.web.routes.games import catalogue
try:
    for file in plugins.files():
        plugins.games_of(file)
    answer = {"games": sorted(catalogue(), key=lambda game: game["name"] in BUILT_IN)}
except AffrayError as error:
    answer = {"failure": str(error).replace(f"{file.parent}/", "")}
Path("/work/games.json").write_text(json.dumps(answer))
"""


def write_site(folder: Path, say: Callable[[str], object]) -> list[str]:
    """Write or update the site, and give its games' titles. Other files in the folder are left alone."""
    if folder.exists() and not folder.is_dir():
        raise StorageError(f"{folder} is a file. Name a folder for the site.")
    earlier = (folder / _LIST).read_text("utf-8", "replace").split() if (folder / _LIST).exists() else []
    _require_ours(folder, ["index.html"], earlier)  # before the wait, for the usual mistake
    for file in plugins.files():
        plugins.games_of(file)
    kept = runtime(say)
    python, games = _python(kept)
    listed = json.loads(games)["games"]
    files = {**python, "app/games.json": games, **_pages([game["name"] for game in listed])}
    files |= {"offline.js": _service_worker(files), "licences.txt": _licences(kept), ".nojekyll": b""}
    _require_ours(folder, [name for name, content in files.items() if content], earlier)
    for title in sorted(_titles_in(folder) - {game["title"] for game in listed}):
        say(
            f"{title} is no longer on the site, so its campaigns there can only be exported. Keep it with --plugin."
        )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _LIST).write_text("\n".join(sorted({*files, *earlier})), "utf-8")  # in case this is cut short
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    for stale in (folder / name for name in earlier if name not in files):
        if stale.is_file() and stale.resolve().is_relative_to(folder.resolve()):
            stale.unlink()
    (folder / _LIST).write_text("\n".join(sorted(files)), "utf-8")
    return [game["title"] for game in listed]


def run_on(python: Path, kept: Path, source: str, mounts: Mapping[str, Path] = {}, before: str = "") -> str:
    """What `source` prints under Pyodide, with the packages in a site's `python` folder."""
    booting = 'boot(Path("/python/index.json").read_text(), lambda name: Path("/python", name).read_bytes())'
    return run_in(
        kept, {"/python": python, **mounts}, "\n".join([before, source_of("boot"), booting, source])
    )


def _titles_in(folder: Path) -> set[str]:
    with suppress(OSError, ValueError):
        return {game["title"] for game in json.loads((folder / "app" / "games.json").read_bytes())["games"]}
    return set()


def _require_ours(folder: Path, names: list[str], earlier: list[str]) -> None:
    for name in names:
        if name not in earlier and (folder / name).exists():
            raise StorageError(
                f"{folder / name} is not from an Affray site, and would be overwritten. Choose another folder."
            )


def _python(kept: Path) -> tuple[Files, bytes]:
    """The `python` folder, and the reply of /api/games with the plug-ins first. Working that out tries each one."""
    sources = [
        {f"affray-plugins/{place}/{name}": content for name, content in files.items()}
        for place, files in enumerate(plugins.sources())
    ]
    homes = {**json.loads((kept / "homes.json").read_bytes()), "affray": "affray"}
    index = {"homes": homes, "plugins": [next(iter(files)) for files in sources]}
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        python = Path(shutil.copytree(kept / "python", work / "python"))
        (python / "index.json").write_text(json.dumps(index), "utf-8")
        _zip(work / "affray.zip", dict(_own_files()))
        _zip(work / "plugins.zip", {name: content for files in sources for name, content in files.items()})
        run_on(python, kept, _CATALOGUE, {"/work": work}, f"{source_of('packing')}\npack_affray()")
        games, files = (work / "games.json").read_bytes(), {f.name: f.read_bytes() for f in python.iterdir()}
    if failure := json.loads(games).get("failure"):
        raise Malformed(
            f"{failure.rstrip('.')}. On the site, a plug-in has only Affray, NumPy and the files that it imports."
        )
    sizes = {name: len(content) for name, content in sorted(files.items())}
    files["index.json"] = json.dumps(index | {"sizes": sizes, "boot": source_of("boot")}).encode()
    return {f"python/{name}": content for name, content in files.items()}, games


def _own_files() -> Iterator[tuple[str, bytes]]:
    for file in sorted(_PACKAGE.rglob("*")):
        name = PurePosixPath(file.relative_to(_PACKAGE).as_posix())
        if file.suffix in (".py", ".toml") and not any(map(name.is_relative_to, _NOT_SENT)):
            yield f"affray/{name}", file.read_bytes()


def _zip(file: Path, files: Files) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)


def _pages(games: list[str]) -> Files:
    """The server's pages go in `app`, with the site's scripts laid over theirs. Each has a shell at the top."""
    files = _tree(_PACKAGE / "web" / "static", "app/static/") | _tree(HERE / "page", "app/")
    files["manifest.webmanifest"] = files.pop("app/manifest.webmanifest")
    del files["app/offline.js"]
    for name in games:
        files[f"app/static/games/{name}.js"] = bytes(boards.script(name).body)
        files[f"app/static/games/{name}.css"] = bytes(boards.styles(name).body)
    for name, page in {"index": "home", "table": "table", "odds": "odds", "prepare": "prepare"}.items():
        files[f"app/{name}.html"] = pages.rendered(page, site=True).encode()
        files[f"{name}.html"] = pages.rendered("shell").encode()
    return files


def _tree(folder: Path, under: str) -> Files:
    """Text gets plain line ends. Git might change others on the way to a host, and their digests with them."""
    return {
        under + file.relative_to(folder).as_posix(): (
            file.read_text("utf-8").encode() if file.suffix in _TEXT else file.read_bytes()
        )
        for file in folder.rglob("*")
        if file.is_file()
    }


def _service_worker(files: Files) -> bytes:
    """It begins with every file's digest, so a browser sees it change whenever anything has."""
    digests = {
        name: base64.b64encode(hashlib.sha256(files[name]).digest()).decode() for name in sorted(files)
    }
    script = (HERE / "page" / "offline.js").read_text("utf-8")
    return script.replace("const DIGESTS = {};", f"const DIGESTS = {json.dumps(digests, indent=0)};").encode()


def _licences(kept: Path) -> bytes:
    own = distribution("affray").read_text("licenses/LICENSE")
    pyodide = (
        f"==== Pyodide {PYODIDE}\n\nUnder the Mozilla Public License 2.0, with Python under its own licence. "
        "The source and both licences are at https://github.com/pyodide/pyodide\n"
    )
    return f"==== Affray\n\n{own}\n{pyodide}\n".encode() + (kept / "licences.txt").read_bytes()
