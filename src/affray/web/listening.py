"""Sockets, and Uvicorn on them."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

from affray.errors import Unavailable

_MESSAGE_BYTES = 4096


def listen(host: str, port: int) -> socket.socket:
    try:
        listening = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        reason = os.strerror(number) if number > 0 else "no such address"
        raise Unavailable(
            f"Cannot listen on {host} port {port}: {reason}. If Affray is running already, use that one; "
            "otherwise choose another --port or --host."
        ) from None
    # Connections inherit this. Without it, each reply waits 40 ms for an acknowledgement of its headers.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def configured(app: ASGIApp, *, lifespan: bool) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        lifespan="on" if lifespan else "off",
        # Windows' default loop closes the listening socket if one phone drops off while it is being accepted.
        loop="asyncio:SelectorEventLoop",
        log_level="warning",
        access_log=False,
        server_header=False,
        ws="websockets-sansio",
        ws_max_size=_MESSAGE_BYTES,
        ws_per_message_deflate=False,  # a compressor for each phone would cost more memory than its table
        timeout_keep_alive=30,
        timeout_graceful_shutdown=2,
    )


class SecondListener(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # The first listener hears Ctrl-C, and closes this one.
