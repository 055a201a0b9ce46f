"""Nothing may leave loopback. As a module, this runs `affray` under that guard, with Discord at a local address."""

import ipaddress
import os
import sys
from contextlib import contextmanager

_watching: list[list[str]] = []


def _is_local(host):
    host = host.decode() if isinstance(host, bytes) else host
    try:
        return host in (None, "localhost") or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _audit(event, args):
    if not _watching:
        return
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = args[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(args[1], tuple):
        host = args[1][0]
    else:
        return
    if not _is_local(host):
        _watching[-1].append(host)
        raise RuntimeError(f"Tests stay on loopback, and this is for {host}.")


sys.addaudithook(_audit)


@contextmanager
def loopback_only():
    """An attempt is stopped before it is made, and fails the test even if the code under test swallows the error."""
    _watching.append(tried := [])
    try:
        yield
    finally:
        _watching.pop()
        assert not tried, f"A connection was about to leave loopback, for {tried}."


if __name__ == "__main__":
    import discord
    import yarl

    from affray.cli import main

    discord.http.Route.BASE = os.environ["STAND_IN"]
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(os.environ["STAND_IN"] + "/gateway")
    with loopback_only():
        main()
