"""A host of plain files."""

import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

UNDER = "some/path"


def built_once(folder, *options):
    """However many test processes ask."""
    with closing(sqlite3.connect(folder.with_suffix(".lock"), timeout=900)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        if not folder.exists():
            command = [sys.executable, "-m", "affray", "site", folder, *options]
            done = subprocess.run(command, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
    return folder


class _Plain(SimpleHTTPRequestHandler):
    """It knows no type but those of the oldest host, and compresses nothing."""

    def guess_type(self, path):
        known = {"html": "text/html", "js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
        return known.get(path.rpartition(".")[2], "application/octet-stream")

    def translate_path(self, path):
        return super().translate_path(path[len(UNDER) + 1 :]) if path.startswith(f"/{UNDER}/") else ""

    def log_request(self, code="-", size="-"):
        self.server.asked.append((self.path.removeprefix(f"/{UNDER}/").partition("?")[0], int(code)))

    def log_message(self, *_):
        pass


class Host:
    def __init__(self, folder):
        self.folder, self.port, self.asked = folder, 0, []
        self.start()

    def start(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), partial(_Plain, directory=self.folder))
        self._server.asked, self._server.handle_error = self.asked, lambda *_: None
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}/{UNDER}/"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
