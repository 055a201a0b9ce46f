"""The `affray` command."""

import atexit
import gc
import os
import re
import sys

from affray import words
from affray.cli import streams
from affray.errors import AffrayError
from affray.games.built_in import VARIABLE


def _dispatch(name: str = "", *typed: str) -> None:
    if name == "roll":
        # One roll leaves nothing worth collecting. Looking for it, now and at exit, is a sixth of its time.
        gc.disable()
        atexit.register(gc.freeze)
    if name in ("roll", "odds"):
        from affray.cli import single_roll

        getattr(single_roll, name)(typed)
    else:
        from affray.cli.commands import application

        application(name)(prog_name="affray")


def _take_plugins(typed: list[str]) -> list[str]:
    """Load the plug-ins, wherever on the line they are named, and give the other words."""
    from argparse import ArgumentParser

    if not (os.environ.get(VARIABLE) or any(word.partition("=")[0] == "--plugin" for word in typed)):
        return typed
    from affray.games import plugins

    flags = ArgumentParser("affray", add_help=False, allow_abbrev=False)
    flags.add_argument("--plugin", action="append", default=[])
    named, rest = flags.parse_known_args(typed)
    for path in named.plugin:
        plugins.add_plugin(path)
    plugins.loaded()
    return rest


def _as_meant(word: str) -> str:
    """Phones and word processors make one long dash of the two before an option."""
    flag, equals, value = word.partition("=")
    if flag.isascii():
        return word
    found = re.fullmatch(r"--?([a-z][a-z-]+)", words.plain_keys(flag))
    return f"--{found[1]}{equals}{value}" if found else word


def main() -> None:
    streams.set_up()
    sys.argv[1:] = map(_as_meant, sys.argv[1:])
    try:
        try:
            sys.argv[1:] = _take_plugins(sys.argv[1:])
            _dispatch(*sys.argv[1:])
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except AffrayError as error:
        print(words.plain(str(error)), file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        # Whatever is still buffered can go nowhere, and Python would complain of that on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(1)
        print(words.plain(f"{error.filename or 'Output'}: {error.strerror}."), file=sys.stderr)
        sys.exit(2)
    except Exception as error:
        from affray.games.plugins import culprit

        if not (said := culprit(error)):
            raise
        print(*map(words.plain, said.splitlines()), sep="\n", file=sys.stderr)
        sys.exit(2)
