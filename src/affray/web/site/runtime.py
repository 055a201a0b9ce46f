"""The site's Python: Pyodide from npm and the wheels from pip, compiled once and kept in the user's cache."""

import gzip
import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from platformdirs import user_cache_path

from affray.errors import Unavailable
from affray.extras import require_extra

PYODIDE, _PYTHON, _PLATFORM = "314.0.8", "3.14", "pyemscripten_2026_0_wasm32"

HERE = Path(__file__).parent
_WHEELS = HERE / "wheels.txt"


def runtime(say: Callable[[str], object]) -> Path:
    """A folder with Pyodide as npm gives it in `package`, and the site's share of it and the wheels in `python`."""
    recipe = b"".join(file.read_bytes() for file in (Path(__file__), _WHEELS, HERE / "packing.py"))
    kept = user_cache_path("affray", appauthor=False) / f"site-{hashlib.sha256(recipe).hexdigest()[:12]}"
    if kept.exists():
        return kept
    kept.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=kept.parent) as scratch:
        fresh, wheels = Path(scratch, "runtime"), Path(scratch, "wheels")
        (fresh / "python").mkdir(parents=True)
        say(f"Fetching Pyodide {PYODIDE} and the wheels, and compiling them. This takes a minute, once.")
        _fetch_pyodide(fresh)
        _fetch_wheels(wheels)
        run_in(fresh, {"/runtime": fresh, "/wheels": wheels}, f"{source_of('packing')}\npack_runtime()")
        if not kept.exists():  # Another build may have got there first.
            fresh.rename(kept)
    return kept


def source_of(module: str) -> str:
    return (HERE / f"{module}.py").read_text("utf-8")


def run_in(runtime: Path, mounts: Mapping[str, Path], source: str) -> str:
    """What this Python prints under Pyodide, with these folders of ours at these paths of its own."""
    folders = json.dumps({path: str(folder) for path, folder in mounts.items()})
    command = [_tool("node"), str(HERE / "in_node.mjs"), str(runtime / "package"), folders]
    return _run("Python stopped under Pyodide", command, source)


def _fetch_pyodide(folder: Path) -> None:
    command = [_tool("npm"), "pack", f"pyodide@{PYODIDE}", "--ignore-scripts", "--loglevel=error"]
    _run("npm could not fetch Pyodide. Check the connection, and try again", command, folder=folder)
    packed, package, python = folder / f"pyodide-{PYODIDE}.tgz", folder / "package", folder / "python"
    package.mkdir()
    with tarfile.open(packed) as archive:
        for member in archive:
            if content := archive.extractfile(member):
                (package / Path(member.name).name).write_bytes(content.read())
    packed.unlink()
    # Not every host knows that .mjs is a script, or compresses what it sends.
    for name in ("pyodide", "pyodide.asm"):
        shutil.copyfile(package / f"{name}.mjs", python / f"{name}.js")
    (python / "wasm.bin").write_bytes(gzip.compress((package / "pyodide.asm.wasm").read_bytes(), mtime=0))
    about = json.loads((package / "pyodide-lock.json").read_bytes())["info"]
    (python / "pyodide.json").write_text(json.dumps({"info": about, "packages": {}}), "utf-8")


def _fetch_wheels(folder: Path) -> None:
    require_extra("pip", "site", "Writing the site")
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check", "--no-deps"]
    target = ["--only-binary", ":all:", "--python-version", _PYTHON, "--platform", _PLATFORM]
    command = [*pip, *target, "--requirement", str(_WHEELS), "--dest", str(folder)]
    _run("pip could not fetch the wheels. Check the connection, and try again", command)


def _tool(name: str) -> str:
    if found := shutil.which(name):
        return found
    raise Unavailable(
        f"Writing the site needs {name}, which comes with Node.js. Install Node.js 18 or newer."
    )


def _run(failure: str, command: list[str], given: str = "", folder: Path | None = None) -> str:
    done = subprocess.run(
        command, input=given, cwd=folder, capture_output=True, encoding="utf-8", errors="replace", check=False
    )
    if done.returncode:
        raise Unavailable(f"{failure}. It said: {done.stderr.strip()[-1500:]}")
    return done.stdout
