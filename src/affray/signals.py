"""Stopping in good order when the system asks, so that the database is closed and left as one file."""

import signal
import sys
from types import FrameType


class Stopped(SystemExit):
    """SIGTERM came, or the terminal was closed."""


def stop_in_order() -> None:
    signal.signal(signal.SIGTERM, _stop)
    # Under nohup, a closed terminal is meant to be outlived.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, _hang_up)


def _stop(number: int, frame: FrameType | None) -> None:
    raise Stopped(128 + number)


def _hang_up(number: int, frame: FrameType | None) -> None:
    """As SIGTERM, which the web server knows, and only once: the shell and the system each send one."""
    signal.signal(number, signal.SIG_IGN)
    signal.raise_signal(signal.SIGTERM)
