"""The real command in a process of its own, forked from one that has done the imports.

Those take a second or two, which is most of a short command. Elsewhere than on Linux it starts afresh.
"""

import atexit
import gc
import json
import os
import pkgutil
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

_WARMED = ("affray.cli", "affray.games", "affray.analysis", "affray.table", "affray.web.routes")
_LEFT_COLD = ("affray.cli.discord", "affray.analysis.cluster", "affray.analysis.charts")
"""They need extras, which take long to import and are seldom used."""
_asking = threading.Lock()


def launch(args, *, stdin, stdout, stderr, env, cwd=None, warm=True):
    """Start `affray`. The streams are files, and what comes back can be signalled and waited for as a Popen can."""
    if warm and sys.platform == "linux":
        return _Forked(args, (stdin, stdout, stderr), env, cwd)
    command = [sys.executable, "-m", "affray", *args]
    return subprocess.Popen(command, stdin=stdin, stdout=stdout, stderr=stderr, env=env, cwd=cwd)


class _Forked:
    def __init__(self, args, streams, env, cwd):
        self.args, self.returncode = args, None
        hears, tells = os.pipe()
        request = json.dumps([args, env, str(Path(cwd or ".").resolve())]).encode()
        with _asking:
            socket.send_fds(_warm(), [request], [*(each.fileno() for each in streams), tells])
        os.close(tells)
        self._report = os.fdopen(hears, "rb", buffering=0)
        self.pid = int(self._report.readline())

    def wait(self, timeout=None):
        if self.returncode is None:
            if not select.select([self._report], [], [], timeout)[0]:
                raise subprocess.TimeoutExpired(self.args, timeout)
            with self._report:
                self.returncode = int(self._report.readline())
        return self.returncode

    def send_signal(self, number):
        with suppress(subprocess.TimeoutExpired):
            self.wait(0)
        if self.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


@cache
def _warm():
    """The line to the process that forks, which ends when the line is closed."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    env = {name: value for name, value in os.environ.items() if not name.startswith("AFFRAY_")}
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", __file__, str(theirs.fileno())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            env=env | {"PYTHONIOENCODING": "utf-8"},
        )
    atexit.register(process.wait)
    atexit.register(ours.close)
    return ours


def _import_ahead():
    import affray.web.server

    for package in map(import_module, _WARMED):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if module.name not in _LEFT_COLD:
                import_module(module.name)
    affray.web.server.catalogue()  # which builds every game's validators
    affray.web.server.catalogue.cache_clear()
    affray.games.plugins._load.cache_clear()  # installed plug-ins depend on the command's own folder
    gc.freeze()


def _await_request(line):
    """This returns only in a new process, whose parent reports its id and then how it ended."""
    while True:
        request, files, _, _ = socket.recv_fds(line, 2**18, 4)
        if not request:
            sys.exit()
        if not os.fork():
            break
        for file in files:
            os.close(file)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    line.close()
    *streams, report = files
    if child := os.fork():
        for file in streams:
            os.close(file)
        with suppress(BrokenPipeError):
            os.write(report, b"%d\n" % child)
            os.write(report, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        os._exit(0)
    for number, file in enumerate(streams):
        os.dup2(file, number)
    for file in files:
        os.close(file)
    return json.loads(request)


def _become_the_command(args, env, cwd):
    import affray.cli

    # Python's own streams remember that they could seek.
    sys.stdin = sys.__stdin__ = os.fdopen(0, encoding="utf-8", closefd=False)
    sys.stdout = sys.__stdout__ = os.fdopen(1, "w", encoding="utf-8", closefd=False)
    sys.stderr = sys.__stderr__ = os.fdopen(2, "w", 1, "utf-8", "backslashreplace", closefd=False)
    os.environ.clear()
    os.environ.update(env)
    time.tzset()
    os.chdir(cwd)
    sys.path.insert(0, cwd)  # as python -m does
    sys.argv = ["affray", *args]
    affray.cli.main()


if __name__ == "__main__":
    _import_ahead()
    _become_the_command(*_await_request(socket.socket(fileno=int(sys.argv[1]))))
