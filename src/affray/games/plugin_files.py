"""Running a plug-in's file, with the files beside it that it imports, and again once any of them is edited."""

import os
import sys
import zlib
from importlib import invalidate_caches
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from affray.errors import Malformed

_modules: dict[Path, ModuleType] = {}
_beside: dict[Path, dict[str, Path]] = {}
"""For each plug-in's folder, the modules that were imported from it, by name."""
_as_run: dict[Path, bytes] = {}


def run_file(path: Path) -> ModuleType:
    if path not in _modules:
        _modules[path] = _run(path)
    return _modules[path]


def with_imports(path: Path) -> list[Path]:
    """A plug-in's file, and then those that have been imported from its folder."""
    return list(dict.fromkeys([path, *_beside.get(path.parent, {}).values()]))


def with_packages(path: Path) -> list[Path]:
    """The same, and the rest of any package among them, which may be imported only later, as a solver often is."""
    files = with_imports(path)
    tops = sorted({path.parent / file.relative_to(path.parent).parts[0] for file in files})
    rest = (
        file for top in tops for file in sorted(top.rglob("*")) if file.suffix in (".py", ".toml", ".csv")
    )
    return list(dict.fromkeys([*files, *rest]))


def forget_if_edited(path: Path) -> None:
    if any(
        _as_run.get(file) != (file.is_file() and file.read_bytes())
        for file in with_imports(path)
        if file in _as_run
    ):
        for name in _beside.pop(path.parent, ()):
            sys.modules.pop(name, None)
        for file in [file for file in _modules if file.parent == path.parent]:
            del _modules[file]


def _run(path: Path) -> ModuleType:
    # Named after its path, and its folder searched last, so that a plug-in called random.py hides nothing.
    spec = spec_from_file_location(f"affray_plugin_{zlib.crc32(os.fsencode(path)):x}", path)
    if not (spec and path.is_file()):
        raise Malformed("There is no Python file there. Check the path.")
    folder, _as_run[path] = path.parent, path.read_bytes()
    module = sys.modules[spec.name] = module_from_spec(spec)
    _put_away_namesakes(folder)
    known, wrote = set(sys.modules), sys.dont_write_bytecode
    # Bytecode is matched to its source by the second, which a quick edit can beat.
    sys.dont_write_bytecode = True
    sys.path.append(str(folder))
    invalidate_caches()
    try:
        exec(compile(_as_run[path], path, "exec", dont_inherit=True), vars(module))
    finally:
        del sys.path[len(sys.path) - 1 - sys.path[::-1].index(str(folder))]
        sys.dont_write_bytecode = wrote
        for name in sys.modules.keys() - known:
            file, top = Path(getattr(sys.modules[name], "__file__", None) or ""), name.partition(".")[0]
            if top != "affray" and (file == folder / f"{top}.py" or file.is_relative_to(folder / top)):
                _beside.setdefault(folder, {})[name], _as_run[file] = file, file.read_bytes()
    return module


def _put_away_namesakes(folder: Path) -> None:
    """Two plug-ins may each have a helpers.py of their own."""
    for other, names in _beside.items():
        for name in names if other != folder else ():
            top = name.partition(".")[0]
            theirs = getattr(sys.modules.get(name), "__file__", None) == str(names[name])
            if theirs and ((folder / f"{top}.py").exists() or (folder / top).is_dir()):
                del sys.modules[name]
