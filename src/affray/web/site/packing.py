"""Compile packages into bundles. It runs under Pyodide, since bytecode suits only the Python that made it.

Compiling takes most of a cold start, so a visitor is sent no source. A bundle is its files by path, marshalled
and gzipped, which unpacks several times faster than a zip. The .bin ending keeps a host from unpacking it on the way.
"""

import gzip
import io
import json
import marshal
import re
import zipfile
from collections.abc import Iterable
from importlib.util import MAGIC_NUMBER
from pathlib import Path

Files = dict[str, bytes]

_NEEDLESS = re.compile(r"\.(pyi|pxd|pyx|h|c|a|pc|ini)$|/RECORD$|\.data/|^numpy/(.*/)?(tests|f2py|_examples)/")
_READ_THEMSELVES = ("anyio/__init__.py",)
"""Without its source, this would import all of its package at once, and some of that a browser lacks."""
_SELDOM = re.compile(
    r"(_pydatetime|_pyio|_pyrepl|bdb|doctest|ftplib|imaplib|mailbox|modulefinder|optparse|pdb|pickletools|plistlib"
    r"|pstats|pydoc|smtplib|tarfile|trace|unittest|wave|wsgiref|xml|xmlrpc)[/.]"
)
"""A quarter of the standard library, which no first visit need wait for."""
_LICENCE = re.compile(r"\.dist-info/(licenses/|LICEN[CS]E|COPYING)")


def pack_runtime() -> None:
    """The standard library and each wheel, with a list of the names that each can import, and their licences."""
    python, licences = Path("/runtime/python"), []
    standard = _compiled(_unzipped(Path("/runtime/package/python_stdlib.zip")), optimize=2)
    seldom = {name: standard.pop(name) for name in filter(_SELDOM.match, list(standard))}
    _write(python / "seldom.bin", marshal.dumps(seldom))
    homes = dict.fromkeys(_top_names(seldom), "seldom")
    with zipfile.ZipFile(library := io.BytesIO(), "w") as archive:
        for name, content in standard.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    _write(python / "library.bin", library.getvalue())
    for wheel in sorted(Path("/wheels").iterdir()):
        files, (name, version, *_) = _unzipped(wheel), wheel.name.split("-")
        for path in filter(_LICENCE.search, list(files)):
            licences.append(f"==== {name} {version}: {path}\n\n{files.pop(path).decode()}\n")
        _write(python / f"{name}.bin", marshal.dumps(_compiled(files)))
        homes |= dict.fromkeys(_top_names(files), name)
    Path("/runtime/homes.json").write_text(json.dumps(homes))
    Path("/runtime/licences.txt").write_text("\n".join(licences))


def pack_affray() -> None:
    """Plug-ins keep their source, from which they are run and blamed."""
    own, added = (_unzipped(Path(f"/work/{name}.zip")) for name in ("affray", "plugins"))
    _write(Path("/python/affray.bin"), marshal.dumps(_compiled(own) | added))


def _unzipped(file: Path) -> Files:
    with zipfile.ZipFile(file) as archive:
        names = (name for name in archive.namelist() if not (name.endswith("/") or _NEEDLESS.search(name)))
        return {name: archive.read(name) for name in names}


def _compiled(files: Files, optimize: int = 0) -> Files:
    done = {}
    for name, content in files.items():
        if name.endswith(".py") and name not in _READ_THEMSELVES:
            code = compile(content, name, "exec", dont_inherit=True, optimize=optimize)
            done[f"{name}c"] = MAGIC_NUMBER + bytes(12) + marshal.dumps(code)  # The rest dates its source.
        else:
            done[name] = content
    return done


def _top_names(paths: Iterable[str]) -> list[str]:
    return sorted({re.split("[/.]", path)[0] for path in paths if ".dist-info/" not in path})


def _write(file: Path, content: bytes) -> None:
    file.write_bytes(gzip.compress(content, 6, mtime=0))
