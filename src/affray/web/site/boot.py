"""The first Python that a browser runs. Each bundle is unpacked when it is first imported, and not before."""

import json
import marshal
import os
import sys
import sysconfig
import zlib
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

_PACKAGES = Path(sysconfig.get_path("purelib"))
_GZIP = 16 + zlib.MAX_WBITS


class _Bundles:
    def __init__(self, homes: dict[str, str], read: Callable[[str], bytes]) -> None:
        self._homes, self._read = homes, read

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in self._homes:
            return None
        files = marshal.loads(zlib.decompress(self._read(f"{self._homes[name]}.bin"), _GZIP))
        for folder in {path.rpartition("/")[0] for path in files}:
            (_PACKAGES / folder).mkdir(parents=True, exist_ok=True)
        for path, content in files.items():
            (_PACKAGES / path).write_bytes(content)
        sys.path_importer_cache.pop(str(_PACKAGES), None)
        return PathFinder.find_spec(name)


def boot(index: str, read: Callable[[str], bytes]) -> None:
    """`index` is the site's python/index.json, and `read` gives a file that is beside it."""
    listed = json.loads(index)
    os.environ["AFFRAY_PLUGINS"] = os.pathsep.join(str(_PACKAGES / path) for path in listed["plugins"])
    sys.meta_path.append(_Bundles(listed["homes"], read))
