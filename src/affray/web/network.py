"""Where the table listens: on loopback alone, until the host lets phones join.

The site has no sockets, so what needs them is imported where it is used.
"""

import asyncio
import ipaddress
import os
import re
import socket
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from starlette.types import ASGIApp

from affray import words
from affray.errors import Illegal, Malformed, Unavailable

if TYPE_CHECKING:
    from affray.web.listening import SecondListener

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::\d{1,5})?")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_EVERYWHERE = ("0.0.0.0", "::")
_VIRTUAL = re.compile(
    "docker|podman|veth|br-|bridge|virbr|lx[cd]br|vmnet|vmenet|vmware|vnic|vbox|virtual|hyper-v|parallels|wsl"
    "|tun|tap|vpn|tailscale|zerotier|wireguard|^(?:wg|zt|cni)",
    re.IGNORECASE,
)
_WIRELESS = re.compile("^wl|wi-?fi|wireless|wlan|802.11", re.IGNORECASE)


class Network:
    def __init__(self, host: str, port: int, public_url: str = "") -> None:
        self.host, self.port = host, port
        self.public_url = _origin(public_url) if public_url else ""
        self.lan = ""
        self._second: tuple[SecondListener, asyncio.Task[None]] | None = None
        machine = socket.gethostname().lower()
        self._names = {
            *_LOOPBACK,
            host.lower(),
            machine,
            f"{machine}.local",
            urlsplit(self.public_url).hostname,
        }

    @property
    def fixed(self) -> bool:
        """Whether the command line has settled who can join, which leaves nothing to switch."""
        return bool(self.public_url) or self.host not in _LOOPBACK

    @property
    def local_url(self) -> str:
        return self._url("127.0.0.1" if self.host in _EVERYWHERE else self.host)

    @property
    def join_url(self) -> str:
        """The address that links and QR codes carry."""
        everywhere = self.addresses()[:1] if self.host in _EVERYWHERE else []
        return self.public_url or next(
            (self._url(found) for found in (self.lan, *everywhere) if found), self.local_url
        )

    def answers_to(self, host: str, local_address: str) -> bool:
        found = _HOST.fullmatch(host)
        return found is not None and (found[1] or found[2]) in {*self._names, local_address}

    def addresses(self) -> list[str]:
        """This computer's addresses on home networks, the likeliest first."""
        import ifaddr

        if chosen := os.environ.get("AFFRAY_LAN_ADDRESS"):
            return [chosen]
        found = [
            (_doubts(adapter.nice_name, ip.ip), ip.ip)
            for adapter in ifaddr.get_adapters()
            for ip in adapter.ips
            if isinstance(ip.ip, str) and _at_home(ipaddress.ip_address(ip.ip))
        ]
        return [address for _, address in sorted(found)]

    async def open(self, app: ASGIApp, address: str = "") -> None:
        from affray.web.listening import SecondListener, configured, listen

        addresses = self.addresses()
        if self.fixed:
            raise Illegal(
                "--host or --public-url has settled who can join. Restart without it to use the switch."
            )
        if not addresses:
            raise Unavailable("This computer is on no home network. Connect it to the Wi-Fi, then try again.")
        address = words.match(address, addresses, "address") if address else addresses[0]
        if address != self.lan:
            listening = listen(address, self.port)
            await self.close()
            server = SecondListener(configured(app, lifespan=False))
            self._second, self.lan = (server, asyncio.create_task(server.serve([listening]))), address

    async def close(self) -> None:
        second, self._second, self.lan = self._second, None, ""
        if second:
            second[0].should_exit = True
            await second[1]

    def _url(self, host: str) -> str:
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}"


def _doubts(adapter: str, address: str) -> tuple[bool, ...]:
    """Reasons why phones may not reach this address, the weightiest first."""
    return (
        bool(_VIRTUAL.search(adapter)),
        address.endswith(".1"),  # At home that is the router. This computer has it on a network that it made.
        not _WIRELESS.search(adapter),
        not address.startswith("192.168."),
    )


def _at_home(address: ipaddress.IPv4Address | ipaddress.IPv6Address) -> bool:
    return address.is_private and not address.is_loopback and not address.is_link_local


def _origin(url: str) -> str:
    scheme, _, host = url.lower().rstrip("/").partition("://")
    if scheme not in ("http", "https") or not _HOST.fullmatch(host):
        raise Malformed(
            f"--public-url {words.quoted(url)} must be a scheme and a host, as in https://table.example.org"
        )
    return f"{scheme}://{host}"
